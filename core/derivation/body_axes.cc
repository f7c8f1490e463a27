#include "core/derivation/body_axes.h"

#include <algorithm>
#include <string>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_cat.h"
#include "core/mechanics/equations/equations.h"
#include "core/mechanics/symmetry/random_point.h"

namespace atwood::derivation_internal {
namespace {

using Replacements = absl::flat_hash_map<Expr, Expr>;

// How the components of the axes change as the body turns at `spin`: a₁' = ω₃ a₂ - ω₂ a₃, and so
// on.
void AddTurning(Graph& g, const BodyFrame& frame, const std::array<Expr, 3>& spin, Seeds& seeds) {
  for (int i = 0; i < 3; ++i) {
    const int j = (i + 1) % 3, k = (i + 2) % 3;
    for (int c = 0; c < 3; ++c) {
      seeds[frame.axes[i][c]] =
          g.Sub(g.Mul(frame.axes[j][c], spin[k]), g.Mul(frame.axes[k][c], spin[j]));
    }
  }
}

// A formula is rewritten by putting symbols in place of its parts that are a component of ω, of an
// axis or of an axis's rate. Any Euler parameters that are left should cancel, so they are given
// the values of the standard orientation. The result is then checked against the original.
class Rewriter {
 public:
  Rewriter(const Model& model, const Symmetries& symmetries)
      : old_(model),
        result_{model, {}, {{}, symmetries.found}},
        new_(result_.model),
        g_(new_.graph) {
    g_ = symmetries.graph;
    new_.coordinates.clear();
    for (int i = 0; i < std::ssize(model.coordinates); ++i) {
      const auto body = std::ranges::find(model.bodies, i, &Body::euler_parameters);
      if (body == model.bodies.end()) {
        new_.coordinates.push_back(model.coordinates[i]);
      } else {
        AddFrame(*body);
        i += kEulerParameters - 1;
      }
    }
  }

  std::optional<ModelInBodyAxes> Rewrite() && {
    for (Expr* part : {&new_.kinetic, &new_.potential, &new_.unsplit, &new_.lagrangian})
      *part = Checked(*part);
    for (Constraint& constraint : new_.constraints)
      constraint.function = Checked(constraint.function);
    for (Friction& friction : new_.frictions) {
      for (Expr& slip : friction.slip) slip = Checked(slip);
      friction.kinetic = Checked(friction.kinetic);
      friction.static_limit = Checked(friction.static_limit);
    }
    for (Coordinate& q : new_.coordinates) q.force = Checked(q.force);
    for (size_t b = 0; b < bodies_.size(); ++b) RewriteTorque(*bodies_[b], result_.frames[b]);
    for (Symmetry& symmetry : result_.symmetries.found) RewriteMomentum(symmetry);
    if (!faithful_ || g_.exhausted()) return std::nullopt;
    result_.symmetries.graph = g_;
    return std::move(result_);
  }

 private:
  void AddFrame(const Body& body) {
    bodies_.push_back(&body);
    BodyFrame& frame =
        result_.frames.emplace_back(BodyFrame{static_cast<int>(new_.coordinates.size())});
    const Coordinate* e = &old_.coordinates[body.euler_parameters];
    std::array<Expr, 3> spin;
    for (int k = 0; k < 3; ++k) {
      const std::string name = absl::StrCat(body.name, "_w", k + 1);
      spin[k] = g_.Symbol(name, kRate);
      new_.coordinates.push_back({.name = absl::StrCat(body.name, "_", k + 1),
                                  .position = g_.Symbol("", kPosition),
                                  .rate = spin[k],
                                  .acceleration = g_.Symbol(name + "'", kAcceleration),
                                  .velocity = spin[k]});
      Replace(body.spin[k], spin[k]);
      standard_[e[k + 1].position] = {};
      standard_[e[k + 1].rate] = g_.Div(spin[k], g_.Number(2));
    }
    standard_[e[0].position] = g_.Number(1);
    standard_[e[0].rate] = {};
    Replace(body.swelling, {});
    for (int c = 0; c < 3; ++c) {
      for (int i = 0; i < 3; ++i) {
        frame.axes[i][c] =
            g_.Symbol(absl::StrCat(body.name, "_", std::string(1, "xyz"[c]), i + 1), kPosition);
        Replace(body.axes[i][c], frame.axes[i][c]);
        meanings_[frame.axes[i][c]] = body.axes[i][c];
      }
    }
    Seeds turning;
    AddTurning(g_, frame, spin, turning);
    const Seeds coasting = Coasting(old_, g_);
    for (int i = 0; i < 3; ++i) {
      const std::vector<Expr> rates = DerivativeAlong(g_, body.axes[i], coasting);
      for (int c = 0; c < 3; ++c) Replace(rates[c], turning[frame.axes[i][c]]);
    }
    for (int k = 0; k < kEulerParameters; ++k) motions_[e[k].rate] = ParameterRate(body, k, spin);
  }

  // That of Euler parameter `index`, as the body turns at `spin`: e' = e (0, ω)/2 as quaternions.
  Expr ParameterRate(const Body& body, int index, const std::array<Expr, 3>& spin) {
    const auto e = [&](int k) { return old_.coordinates[body.euler_parameters + k].position; };
    const int j = index % 3, k = (index + 1) % 3;
    const Expr twice = index == 0
                           ? g_.Neg(g_.Dot({e(1), e(2), e(3)}, spin))
                           : g_.Add(g_.Mul(e(0), spin[index - 1]),
                                    g_.Sub(g_.Mul(e(j + 1), spin[k]), g_.Mul(e(k + 1), spin[j])));
    return g_.Div(twice, g_.Number(2));
  }

  // The graph draws signs outwards, so -x may be in a formula only as x.
  void Replace(Expr part, Expr by) {
    const bool negative = g_[part].op == Op::kNeg;
    parts_[negative ? g_[part].a : part] = negative ? g_.Neg(by) : by;
  }

  Expr Rewritten(Expr formula) { return g_.Substitute(Once(formula, parts_), standard_).front(); }
  std::vector<Expr> Once(Expr formula, const Replacements& replacements) {
    return g_.Substitute({formula}, replacements);
  }

  bool Agree(Expr original, Expr rewritten) {
    return IsIdenticallyZero(g_,
                             g_.Sub(Once(original, motions_)[0], Once(rewritten, meanings_)[0]));
  }

  Expr Checked(Expr formula) {
    const Expr rewritten = Rewritten(formula);
    faithful_ = faithful_ && (rewritten == formula || Agree(formula, rewritten));
    return rewritten;
  }

  // It is the work of the forces as the body turns. That of a force in space, on a point of the
  // body, depends on the orientation through the point's gradient, and so is rewritten by itself.
  void RewriteTorque(const Body& body, const BodyFrame& frame) {
    for (int k = 0; k < 3; ++k) {
      std::array<Expr, 3> unit{};
      unit[k] = g_.Number(1);
      Seeds old_turning, new_turning;
      AddTurning(g_, frame, unit, new_turning);
      Expr whole;
      for (int i = 0; i < kEulerParameters; ++i) {
        const Coordinate& e = old_.coordinates[body.euler_parameters + i];
        old_turning[e.position] = ParameterRate(body, i, unit);
        whole = g_.Add(whole, g_.Mul(e.force, old_turning[e.position]));
      }
      Expr rest = whole, on_points;
      for (const Particle& particle : old_.particles) {
        for (size_t c = 0; c < std::min(particle.force.size(), particle.position.size()); ++c) {
          const Expr force = particle.force[c], place = particle.position[c];
          if (force.is_zero()) continue;
          rest = g_.Sub(rest, g_.Mul(force, DerivativeAlong(g_, place, old_turning)));
          on_points = g_.Add(on_points, g_.Mul(Rewritten(force),
                                               DerivativeAlong(g_, Rewritten(place), new_turning)));
        }
      }
      const Expr torque = g_.Add(IsIdenticallyZero(g_, rest) ? Expr{} : Rewritten(rest), on_points);
      faithful_ = faithful_ && Agree(whole, torque);
      new_.coordinates[frame.first + k].force = torque;
    }
  }

  // About a pivot, the angular momentum is shortest as the bodies' own momenta along their axes.
  void RewriteMomentum(Symmetry& symmetry) {
    if (symmetry.cyclic) {
      const std::string& name = old_.coordinates[*symmetry.cyclic].name;
      symmetry.cyclic =
          std::ranges::find(new_.coordinates, name, &Coordinate::name) - new_.coordinates.begin();
    }
    if (symmetry.kind == Symmetry::Kind::kRotation) {
      if (momenta_.empty())
        momenta_ = Gradient(g_, new_.lagrangian, EachCoordinate(new_, &Coordinate::rate));
      for (int c = 0; c < 3; ++c) {
        Expr sum;
        for (const BodyFrame& frame : result_.frames) {
          for (int k = 0; k < 3; ++k)
            sum = g_.Add(sum, g_.Mul(momenta_[frame.first + k], frame.axes[k][c]));
        }
        if (!Agree(symmetry.momentum, sum)) continue;
        symmetry.momentum = sum;
        return;
      }
    }
    symmetry.momentum = Checked(symmetry.momentum);
  }

  const Model& old_;
  ModelInBodyAxes result_;
  Model& new_;
  Graph& g_;
  std::vector<const Body*> bodies_;  // One for each frame.
  Replacements parts_, standard_;    // The two steps of rewriting.
  Replacements motions_, meanings_;  // These bring the old and the new formulas to e and ω.
  std::vector<Expr> momenta_;
  bool faithful_ = true;
};

}  // namespace

std::vector<Expr> Kinematics::Slopes(Expr formula) const {
  std::vector<Expr> slopes = Gradient(g_, formula, EachCoordinate(model_, &Coordinate::position));
  for (const BodyFrame& frame : frames_) {
    for (int k = 0; k < 3; ++k) {
      std::array<Expr, 3> unit{};
      unit[k] = g_.Number(1);
      Seeds turning;
      AddTurning(g_, frame, unit, turning);
      slopes[frame.first + k] = DerivativeAlong(g_, formula, std::move(turning));
    }
  }
  return slopes;
}

Seeds Kinematics::Coasting() const {
  Seeds seeds = atwood::Coasting(model_, g_);
  for (const BodyFrame& frame : frames_) {
    const Coordinate* own = &model_.coordinates[frame.first];
    AddTurning(g_, frame, {own[0].rate, own[1].rate, own[2].rate}, seeds);
  }
  return seeds;
}

std::vector<Expr> Kinematics::Gyroscopic(const std::vector<Expr>& momenta) const {
  std::vector<Expr> terms(momenta.size());
  for (const BodyFrame& frame : frames_) {
    for (int i = 0; i < 3; ++i) {
      const int j = frame.first + (i + 1) % 3, k = frame.first + (i + 2) % 3;
      terms[frame.first + i] = g_.Sub(g_.Mul(momenta[j], model_.coordinates[k].rate),
                                      g_.Mul(momenta[k], model_.coordinates[j].rate));
    }
  }
  return terms;
}

std::vector<Expr> Kinematics::ComponentsIn(absl::Span<const Expr> formulas) const {
  const std::vector<Expr> used = g_.Beneath(formulas);
  std::vector<Expr> components;
  for (const BodyFrame& frame : frames_) {
    for (int c = 0; c < 3; ++c) {
      const std::array<Expr, 3> along = {frame.axes[0][c], frame.axes[1][c], frame.axes[2][c]};
      if (std::ranges::any_of(along, [&](Expr e) { return std::ranges::binary_search(used, e); })) {
        components.insert(components.end(), along.begin(), along.end());
      }
    }
  }
  return components;
}

std::optional<ModelInBodyAxes> InBodyAxes(const Model& model, const Symmetries& symmetries) {
  if (std::ranges::none_of(model.bodies, &Body::is_free)) return std::nullopt;
  return Rewriter(model, symmetries).Rewrite();
}

}  // namespace atwood::derivation_internal
