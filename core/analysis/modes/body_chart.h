// A model in which three angles stand for the four Euler parameters of each free body, so that its
// coordinates are all real freedoms. A body's orientation is then the product of rotations
//
//   (precession about an axis of space) (centre) (tilts) (spin about an axis of its own)
//
// with as many tilts as make three angles. A body has a precession or a spin only if that is a
// cyclic coordinate with a momentum, so that Routh's method finds its steady motion. The tilts are
// modified Rodrigues parameters, which are singular only a whole turn from the centre (Shuster, "A
// survey of attitude representations", J. Astronaut. Sci. 41, 1993).

#ifndef ATWOOD_CORE_ANALYSIS_MODES_BODY_CHART_H_
#define ATWOOD_CORE_ANALYSIS_MODES_BODY_CHART_H_

#include <Eigen/Geometry>
#include <optional>
#include <vector>

#include "absl/types/span.h"
#include "core/analysis/modes/linearisation.h"

namespace atwood::modes_internal {

// Of unit length. `instant` is in the model's own coordinates.
Eigen::Quaterniond OrientationOf(const Body& body, const Instant& instant);
// The angular velocity, in the body's own axes.
Eigen::Vector3d SpinOf(const Body& body, const Instant& instant);

struct BodyChart {
  // What each of the three angles turns the body about at the centre, as columns in its own axes.
  Eigen::Matrix3d Axes() const;

  const Body* body;
  Eigen::Quaterniond centre;
  std::optional<Eigen::Vector3d> precession_axis, spin_axis;  // Of unit length, and not parallel.
  bool has_symmetry = false;  // Whether there is any such axis, even one without a momentum.
  int first = 0;              // The index of its first angle among the charted coordinates.
};

// One for each free body of the model of `equations`, centred on `start`.
std::vector<BodyChart> ChartsAt(Linearisation& equations, const Instant& start);

class ChartedModel {
 public:
  // `original` must outlive this.
  ChartedModel(const Model& original, std::vector<BodyChart> charts);

  const Model& model() const { return model_; }
  const std::vector<BodyChart>& charts() const { return charts_; }
  // For each coordinate, its index in the original. An angle has that of an Euler parameter.
  const std::vector<int>& sources() const { return sources_; }

  // From the original's coordinates, with each body at the centre of its chart, and back.
  Instant Charted(const Instant& instant) const;
  Instant Original(const Instant& instant) const;

 private:
  // Appends the angles to the coordinates, and gives the Euler parameters as formulas of them.
  std::vector<Expr> AddAngles(const BodyChart& chart);

  Model model_;
  std::vector<BodyChart> charts_;
  std::vector<int> sources_;
  std::vector<Expr> original_state_;  // Its coordinates and then their rates, as formulas.
};

}  // namespace atwood::modes_internal

#endif  // ATWOOD_CORE_ANALYSIS_MODES_BODY_CHART_H_
