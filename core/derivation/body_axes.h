// A model with free bodies as a textbook writes it: in each body's angular velocity ω along its own
// axes, and the components of those axes in space, in place of its Euler parameters.
//
// ω is the rate of no coordinate, so Lagrange's equations gain a term (Arnold, Mathematical Methods
// of Classical Mechanics, §29, for a body by itself):
//
//   dp/dt + ω × p = N,   p = ∂L/∂ω
//
// N is the torque. The part of it that comes from L is the slope of L as the body turns.

#ifndef ATWOOD_CORE_DERIVATION_BODY_AXES_H_
#define ATWOOD_CORE_DERIVATION_BODY_AXES_H_

#include <array>
#include <optional>
#include <utility>
#include <vector>

#include "core/formula/graph/derivative.h"
#include "core/mechanics/symmetry/symmetries.h"
#include "core/model/model.h"

namespace atwood::derivation_internal {

struct BodyFrame {
  // The first of its three "coordinates", top_1 to top_3. Their rates are ω, and their positions
  // are in no formula.
  int first = 0;
  // Symbols. top_z3 is axes[2][2], the z component of its third axis.
  std::array<std::array<Expr, 3>, 3> axes;
};

// The calculus of a model whose bodies have `frames`. With none it is the ordinary one.
class Kinematics {
 public:
  Kinematics(const Model& model, std::vector<BodyFrame> frames, Graph& graph)
      : model_(model), frames_(std::move(frames)), g_(graph) {}

  bool has_frames() const { return !frames_.empty(); }
  // The derivative of `formula` by each coordinate, or as a body turns about that axis.
  std::vector<Expr> Slopes(Expr formula) const;
  // The seeds of a time derivative that leaves out the accelerations.
  Seeds Coasting() const;
  // p × ω, and 0 for an ordinary coordinate.
  std::vector<Expr> Gyroscopic(const std::vector<Expr>& momenta) const;
  // The three components along each axis of space that `formulas` use any of.
  std::vector<Expr> ComponentsIn(absl::Span<const Expr> formulas) const;

 private:
  const Model& model_;
  const std::vector<BodyFrame> frames_;
  Graph& g_;
};

// Only its energies, forces, constraints and frictions mean anything.
struct ModelInBodyAxes {
  Model model;
  std::vector<BodyFrame> frames;
  Symmetries symmetries;  // Their graph is a copy of the model's.
};

// Nothing if it has no free body, or if a formula uses the Euler parameters themselves.
std::optional<ModelInBodyAxes> InBodyAxes(const Model& model, const Symmetries& symmetries);

}  // namespace atwood::derivation_internal

#endif  // ATWOOD_CORE_DERIVATION_BODY_AXES_H_
