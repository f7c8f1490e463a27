#include "core/mechanics/symmetry/rigid_motions.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "absl/strings/str_cat.h"
#include "core/formula/graph/derivative.h"
#include "core/mechanics/equations/equations.h"
#include "core/mechanics/symmetry/row_space.h"
#include "core/mechanics/symmetry/variation.h"

namespace atwood::symmetry_internal {
namespace {

// The components of all points, times the size of their formulas: at most some 0.1 s.
constexpr int64_t kMostRigidWork = 20'000'000;

// Up to this many bodies, each is also turned by itself.
constexpr size_t kMostTurnedAlone = 8;

struct RigidMotion {
  enum Kind { kTranslation, kRotation, kSpinInSpace, kSpinOnOwnAxis };

  Kind kind = kTranslation;
  int axis = 0;
  int body = 0;  // For the last two, which turn it about its centre of mass and move nothing else.
};

// What three consecutive formulas are the components of.
struct SpaceVector {
  enum Kind { kPoint, kAxis, kFixed };

  Kind kind = kPoint;
  int body = -1, axis = 0;  // For kAxis.
};

struct Displacement {
  Residues shift, rate;  // ξ and ξ'.
};

class RigidSearch {
 public:
  RigidSearch(const Model& model, Graph& graph)
      : model_(model), g_(graph), coordinates_(EachCoordinate(model, &Coordinate::position)) {
    for (const Particle& particle : model.particles) AddVector({}, particle.position);
    for (const auto kind : {RigidMotion::kTranslation, RigidMotion::kRotation}) {
      for (int axis = 0; axis < 3; ++axis) motions_.push_back({kind, axis});
    }
    for (int b = 0; b < std::ssize(model.bodies); ++b) AddBody(b);
    velocities_ = DerivativeAlong(g_, places_, Coasting(model, g_));
  }

  std::vector<Symmetry> Search() {
    if (std::ssize(places_) * std::ssize(g_.Beneath(velocities_)) > kMostRigidWork) return {};
    std::vector<Expr> formulas = LawsOfMotion(model_);
    formulas.insert(formulas.end(), places_.begin(), places_.end());
    formulas.insert(formulas.end(), velocities_.begin(), velocities_.end());
    RandomPoint point(g_, formulas);
    const Variation at = VariationAt(model_, point, {});
    const std::vector<std::optional<Displacement>> displacements = Displacements(point);
    std::vector<Symmetry> found;
    for (size_t k = 0; k < motions_.size(); ++k) {
      const std::optional<Displacement>& moved = displacements[k];
      if (!moved || !Dot(at.pushes, moved->shift).is_zero()) continue;
      if (!(Dot(at.slopes, moved->shift) + Dot(at.momenta, moved->rate)).is_zero()) continue;
      Symmetry symmetry = Described(motions_[k]);
      // They differ if L has further terms in the rates, such as a magnetic field's.
      RandomPoint check(g_, {symmetry.momentum});
      check.MoveTo({});
      if (check[symmetry.momentum] == Dot(at.momenta, moved->shift))
        found.push_back(std::move(symmetry));
    }
    return found;
  }

 private:
  // For each motion, unless the coordinates cannot make it or it moves nothing.
  std::vector<std::optional<Displacement>> Displacements(RandomPoint& point) const {
    const int n = static_cast<int>(coordinates_.size()), count = static_cast<int>(motions_.size());
    std::vector<bool> possible(count, true);
    std::vector<std::pair<int, Residues>> jacobian;  // The rows that use a coordinate.
    RowSpace for_shifts(n, count), for_rates(n, count);
    for (int row = 0; row < std::ssize(places_); ++row) {
      Residues changes(count);
      for (int k = 0; k < count; ++k) changes[k] = Change(point, motions_[k], row, false);
      if (!g_.Uses(places_[row], kPosition)) {
        for (int k = 0; k < count; ++k) possible[k] = possible[k] && changes[k].is_zero();
        continue;
      }
      point.Pull(places_[row]);
      for_shifts.Add(jacobian.emplace_back(row, point.TakeGradient(coordinates_)).second, changes);
    }
    std::vector<std::optional<Displacement>> found(count);
    for (int k = 0; k < count; ++k) {
      std::optional<Residues> shift = possible[k] ? for_shifts.Solution(k) : std::nullopt;
      if (shift && !std::ranges::all_of(*shift, &Residue::is_zero)) found[k] = {*std::move(shift)};
    }
    if (std::ranges::none_of(found, [](const auto& each) { return each.has_value(); }))
      return found;
    for (const auto& [row, gradient] : jacobian) {
      point.Pull(velocities_[row]);
      const Residues slopes = point.TakeGradient(coordinates_);
      Residues changes(count);
      for (int k = 0; k < count; ++k) {
        if (const auto& moved = found[k])
          changes[k] = Change(point, motions_[k], row, true) - Dot(slopes, moved->shift);
      }
      for_rates.Add(gradient, changes);
    }
    for (int k = 0; k < count; ++k) {
      std::optional<Displacement>& moved = found[k];
      if (!moved) continue;
      const std::optional<Residues> rate = for_rates.Solution(k);
      moved = rate ? std::optional(Displacement{moved->shift, *rate}) : std::nullopt;
    }
    return found;
  }

  void AddVector(SpaceVector vector, Components components) {
    vectors_.push_back(vector);
    components.resize(3);
    places_.insert(places_.end(), components.begin(), components.end());
  }

  void AddBody(int b) {
    const Body& body = model_.bodies[b];
    for (int axis = 0; axis < 3; ++axis) AddVector({SpaceVector::kAxis, b, axis}, body.axes[axis]);
    if (body.is_free()) {
      // The length of its Euler parameters is no part of its orientation.
      const auto e =
          absl::MakeConstSpan(coordinates_).subspan(body.euler_parameters, kEulerParameters);
      AddVector({SpaceVector::kFixed}, {g_.Dot(e, e)});
    }
    if (model_.bodies.size() > kMostTurnedAlone) return;
    for (const auto kind : {RigidMotion::kSpinInSpace, RigidMotion::kSpinOnOwnAxis}) {
      for (int axis = body.in_space() ? 0 : 2; axis < 3; ++axis)
        motions_.push_back({kind, axis, b});
    }
  }

  // One component of δr, or of δv.
  Residue Change(const RandomPoint& point, const RigidMotion& motion, int row,
                 bool of_velocity) const {
    const SpaceVector& vector = vectors_[row / 3];
    const int component = row % 3;
    if (motion.kind == RigidMotion::kTranslation) {
      return Residue(
          vector.kind == SpaceVector::kPoint && !of_velocity && component == motion.axis ? 1 : 0);
    }
    if (vector.kind == SpaceVector::kFixed ||
        (motion.kind != RigidMotion::kRotation && vector.body != motion.body)) {
      return {};
    }
    // A turn about an axis of space mixes components, and one about a body's own mixes its axes.
    const bool own = motion.kind == RigidMotion::kSpinOnOwnAxis;
    const int index = own ? vector.axis : component, partner = 3 - index - motion.axis;
    if (index == motion.axis) return {};
    const Residue other =
        point[(of_velocity ? velocities_ : places_)[row + (own ? 3 : 1) * (partner - index)]];
    return (index == (motion.axis + 1) % 3) == own ? other : -other;
  }

  // The angular momentum of `body` about its centre of mass, along one of its own axes.
  Expr OwnSpin(const Body& body, int axis) {
    if (!body.in_space() && axis != 2) return {};
    return g_.Mul(body.inertia[body.in_space() ? axis : 0], body.spin[axis]);
  }

  // The same along an axis of space.
  Expr SpinInSpace(const Body& body, int axis) {
    Expr sum;
    for (int k = 0; k < 3; ++k) sum = g_.Add(sum, g_.Mul(OwnSpin(body, k), body.axes[k][axis]));
    return sum;
  }

  Expr TotalMomentum(bool angular, int axis) {
    Expr sum;
    for (int a = 0; a < std::ssize(model_.particles); ++a) {
      const int i = 3 * a + (axis + 1) % 3, j = 3 * a + (axis + 2) % 3;
      const Expr each =
          angular ? g_.Sub(g_.Mul(places_[i], velocities_[j]), g_.Mul(places_[j], velocities_[i]))
                  : velocities_[3 * a + axis];
      sum = g_.Add(sum, g_.Mul(model_.particles[a].mass, each));
    }
    for (const Body& body : model_.bodies) {
      if (angular) sum = g_.Add(sum, SpinInSpace(body, axis));
    }
    return sum;
  }

  Symmetry Described(const RigidMotion& motion) {
    using enum Symmetry::Kind;
    const std::string axis(1, "xyz"[motion.axis]);
    if (motion.kind == RigidMotion::kTranslation) {
      return {kTranslation, "P_" + axis, "translation along " + axis,
              TotalMomentum(false, motion.axis)};
    }
    if (motion.kind == RigidMotion::kRotation) {
      return {kRotation, "L_" + axis, "rotation about " + axis, TotalMomentum(true, motion.axis)};
    }
    const Body& body = model_.bodies[motion.body];
    const std::string name = model_.bodies.size() > 1 ? absl::StrCat("S_", body.name, "_") : "S_";
    if (motion.kind == RigidMotion::kSpinInSpace) {
      return {kRotation, name + axis,
              absl::StrCat("turning ", body.name, " about ", axis, " through its centre of mass"),
              SpinInSpace(body, motion.axis)};
    }
    return {kRotation, absl::StrCat(name, motion.axis + 1),
            absl::StrCat("turning ", body.name, " about its own axis ", motion.axis + 1),
            OwnSpin(body, motion.axis)};
  }

  const Model& model_;
  Graph& g_;
  const std::vector<Expr> coordinates_;
  std::vector<SpaceVector> vectors_;  // The particles come first.
  std::vector<Expr> places_, velocities_;
  std::vector<RigidMotion> motions_;
};

}  // namespace

std::vector<Symmetry> RigidSymmetries(const Model& model, Graph& graph) {
  if (model.particles.empty()) return {};
  return RigidSearch(model, graph).Search();
}

}  // namespace atwood::symmetry_internal
