#include "core/mechanics/equations/freeze.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "absl/algorithm/container.h"
#include "absl/container/flat_hash_set.h"
#include "absl/strings/str_cat.h"
#include "core/formula/graph/derivative.h"
#include "core/formula/print/print.h"
#include "core/mechanics/equations/corners.h"
#include "core/mechanics/equations/equations.h"

namespace atwood::equations_internal {
namespace {

// Added to the square of a length, this gives it a gradient at zero and changes no other value.
constexpr double kLeastSquare = 1e-300;
constexpr int kPartsInAName = 24;

bool IsCorner(Op op) {
  return op == Op::kAbs || op == Op::kSign || op == Op::kMin || op == Op::kMax;
}

// Points to the formulas that decide the motion. The model may be const.
template <typename AnyModel>
auto LawsOf(AnyModel& model) {
  std::vector laws{&model.lagrangian};
  for (auto& q : model.coordinates) laws.push_back(&q.force);
  for (auto& constraint : model.constraints) laws.push_back(&constraint.function);
  for (auto& friction : model.frictions) {
    laws.insert(laws.end(), {&friction.kinetic, &friction.static_limit});
    for (auto& slip : friction.slip) laws.push_back(&slip);
  }
  return laws;
}

// The formulas that only look at it.
std::vector<Expr*> ObservationsOf(Model& model) {
  std::vector<Expr*> observations;
  for (auto* columns : {&model.outputs, &model.invariants}) {
    for (NamedFormula& column : *columns) observations.push_back(&column.formula);
  }
  for (Stop& stop : model.stops) observations.push_back(&stop.excess);
  for (Crossing& event : model.events) observations.push_back(&event.difference);
  return observations;
}

std::vector<Expr> Read(absl::Span<const Expr* const> places) {
  std::vector<Expr> formulas;
  formulas.reserve(places.size());
  for (const Expr* place : places) formulas.push_back(*place);
  return formulas;
}

void Write(const std::vector<Expr>& formulas, const std::vector<Expr*>& places) {
  for (size_t i = 0; i < places.size(); ++i) *places[i] = formulas[i];
}

// The Lagrangian and the forces, but not the constraints.
std::vector<Expr> DrivingFormulas(const Model& model) {
  std::vector<Expr> formulas = EachCoordinate(model, &Coordinate::force);
  formulas.push_back(model.lagrangian);
  return formulas;
}

class Freezer {
 public:
  explicit Freezer(Model model) : model_(std::move(model)), g_(model_.graph) {}

  std::optional<FrozenModel> Freeze() && {
    KeepFrictionPositive();
    const std::vector<Expr*> laws = LawsOf(model_), observations = ObservationsOf(model_);
    Write(RevealCorners(g_, Read(laws)), laws);
    const std::vector<Expr> forces = EachCoordinate(model_, &Coordinate::force);
    const std::vector<Expr> revised = ReviseForces(g_, forces);
    for (size_t i = 0; i < forces.size(); ++i) model_.coordinates[i].force = revised[i];
    lengths_ = LengthsIn(g_, DrivingFormulas(model_));
    const std::vector<Expr> rates = EachCoordinate(model_, &Coordinate::rate);
    // The rates could not be found from momenta that are frozen beyond a corner in the rates.
    for (const Expr u : SwitchingFunctions(g_, Gradient(g_, model_.lagrangian, rates))) {
      if (g_.Uses(u, kRate) && !model_.canonical) unfrozen_.insert(u);
    }
    const std::vector<Expr> frozen = Frozen(Read(laws), /*adds=*/true);
    if (switches_.empty() && lengths_.empty() && model_.frictions.empty() && revised == forces)
      return std::nullopt;
    Classify();
    Write(frozen, laws);

    const Expr energy = EnergyOf(model_);
    if (model_.canonical) {
      const std::vector<Expr> velocities = Gradient(g_, energy, rates);
      for (size_t i = 0; i < rates.size(); ++i) model_.coordinates[i].velocity = velocities[i];
    }
    frozen_energy_ = energy;
    Write(Frozen(Read(observations), /*adds=*/false), observations);
    model_.energy = energy;
    for (const Friction& friction : model_.frictions) AddFriction(friction);
    for (const Particle& particle : model_.particles) AddThrust(particle);
    for (Switch& each : switches_) DeriveSwitch(model_, each);
    std::vector<Expr> squares = SquaredSpeedsIn(g_, revised);
    for (const Expr length : lengths_) squares.push_back(g_[length].a);
    return FrozenModel{std::move(model_), std::move(switches_), std::move(squares)};
  }

 private:
  // A friction's size is taken without its sign. A contact's force is never negative anyway.
  void KeepFrictionPositive() {
    for (const Constraint& constraint : model_.constraints) {
      if (constraint.kind == ConstraintKind::kInequality) pushes_[constraint.force] = g_.Number(1);
    }
    for (Friction& friction : model_.frictions) {
      for (Expr* size : {&friction.kinetic, &friction.static_limit}) {
        if (!g_.IsConstant(g_.Substitute({*size}, pushes_)[0])) *size = Magnitude(*size);
      }
    }
  }

  // abs(e), with as little as may be under the abs.
  Expr Magnitude(Expr e, int depth = 0) {
    constexpr int kDeepest = 8;
    const Node node = g_[e];
    if (node.op == Op::kAbs || node.op == Op::kSqrt || pushes_.contains(e)) return e;
    if (depth < kDeepest && (node.op == Op::kMul || node.op == Op::kDiv) && !g_.IsConstant(e)) {
      return g_.Make(node.op, Magnitude(node.a, depth + 1), Magnitude(node.b, depth + 1));
    }
    return g_.Make(Op::kAbs, e);
  }

  // Of a corner: u, or a - b.
  Expr ArgumentOf(const Node& node) {
    return Arity(node.op) == 1 ? node.a : g_.Sub(node.a, node.b);
  }

  // The same for u and for -u: the formula that stands for both, and whether it is -u.
  std::pair<Expr, bool> Oriented(Expr u) {
    const Node node = g_[u];
    if (node.op == Op::kNeg) {
      const auto [inner, reversed] = Oriented(node.a);
      return {inner, !reversed};
    }
    if (node.op == Op::kSub && node.b < node.a) return {g_.Sub(node.b, node.a), true};
    return {u, false};
  }

  // Only with `adds` does a corner that is not yet known become a switch.
  std::vector<Expr> Frozen(const std::vector<Expr>& formulas, bool adds) {
    return g_.Rebuild(formulas, [&](Expr old, Expr e) {
      if (frozen_energy_ && old == model_.energy) return *frozen_energy_;
      if (g_.IsConstant(old)) return e;
      if (std::ranges::count(lengths_, old) > 0) {
        return g_.Make(Op::kSqrt, g_.Add(g_.Number(kLeastSquare), g_[e].a));
      }
      const Op op = g_[old].op;
      if (g_[e].op != op) return e;
      if (IsCorner(op)) return Branch(old, e, adds);
      return op == Op::kPow || op == Op::kSqrt ? Power(old, e) : e;
    });
  }

  // `e` is the corner `old` with its operands frozen.
  Expr Branch(Expr old, Expr e, bool adds) {
    const Node node = g_[e];
    const Expr written = ArgumentOf(g_[old]);
    if (unfrozen_.contains(written) || g_.IsConstant(written)) return e;
    // That of max(0, sign(x)) changes only with another switch.
    if (!g_.Uses(ArgumentOf(node), ~(kParameter | kMode))) return e;
    const auto [key, reversed] = Oriented(written);
    auto found = std::ranges::find(keys_, key);
    if (found == keys_.end()) {
      if (!adds) return e;
      AddSwitch(old, reversed ? g_.Neg(ArgumentOf(node)) : ArgumentOf(node));
      found = keys_.insert(keys_.end(), key);
    }
    const Expr value = switches_[found - keys_.begin()].values[0];
    const Expr s = reversed ? g_.Neg(value) : value;
    if (node.op == Op::kSign) return s;
    if (node.op == Op::kAbs) return g_.Mul(s, node.a);
    const auto taken = [&](Expr branch, bool if_positive) {
      const Expr weight =
          g_.Div(g_.Make(if_positive ? Op::kAdd : Op::kSub, g_.Number(1), s), g_.Number(2));
      return g_.Make(Op::kGate, weight, g_.Mul(weight, branch));
    };
    return g_.Add(taken(node.a, node.op == Op::kMax), taken(node.b, node.op == Op::kMin));
  }

  // The base of max(0, u)^1.5 or abs(u)^1.5 turns negative where a step goes past the root.
  Expr Power(Expr old, Expr e) {
    const Node node = g_[e];
    const std::optional<double> power = node.op == Op::kSqrt ? 0.5 : g_.NumberOf(node.b);
    if (power.value_or(1) < 0 || !g_.IsConstant(node.b)) return e;
    const auto raised = [&](Expr base) {
      const bool whole = power && *power == std::floor(*power);
      return g_.Make(node.op, whole ? base : g_.Make(Op::kAbs, base), node.b);
    };
    const Node base = g_[node.a];
    if (base.op == Op::kGate) return g_.Make(Op::kGate, base.a, raised(base.b));
    Node written = g_[g_[old].a];
    if (written.op == Op::kMul || written.op == Op::kDiv) {
      written = g_[g_.IsConstant(written.a) ? written.b : written.a];
    }
    return written.op == Op::kAbs ? raised(node.a) : e;
  }

  void AddSwitch(Expr corner, Expr argument) {
    Switch& each = switches_.emplace_back();
    const std::optional<Printed> name = Print(g_, corner, kPartsInAName);
    each.name = name ? name->text : absl::StrCat("switch ", switches_.size());
    each.level = g_.Uses(argument, kAuxiliary) ? Switch::Level::kForce
                 : g_.Uses(argument, kRate)    ? Switch::Level::kRate
                                               : Switch::Level::kPosition;
    each.moves = g_.Uses(argument, kPosition | kRate);
    each.values = {g_.Symbol("", kMode), g_.Symbol("", kMode)};
    each.readings[Switch::kArgument] = argument;
    each.readings[Switch::kStatic] = g_.Number(1);
  }

  // Finds what jumps at each switch, from the model as it was written. Every jump shows as a `sign`
  // in the formulas or their derivatives, unless it is multiplied by something that is zero there.
  void Classify() {
    Graph g = g_;
    const std::vector<Expr> positions = EachCoordinate(model_, &Coordinate::position);
    std::vector<Expr> forces = Gradient(g, model_.lagrangian, positions);
    for (const Coordinate& q : model_.coordinates) forces.push_back(q.force);
    const std::vector<Expr> potential = AtRest(model_, g, {model_.lagrangian});
    std::vector<Expr> variables = positions;
    variables.push_back(model_.time);
    std::vector<std::vector<Expr>> slopes;
    slopes.reserve(model_.constraints.size());
    for (const Constraint& constraint : model_.constraints) {
      slopes.push_back(Gradient(g, constraint.function, variables));
    }
    const Expr marker = g.Symbol("", kMode);
    for (size_t j = 0; j < switches_.size(); ++j) {
      absl::flat_hash_map<Expr, Expr> at_root;
      const Node key = g[keys_[j]];
      const Expr swapped = key.op == Op::kSub ? g.Sub(key.b, key.a) : keys_[j];
      for (const Expr u : {keys_[j], g.Neg(keys_[j]), swapped, g.Neg(swapped)}) {
        at_root[u] = {};
        at_root[g.Make(Op::kSign, u)] = marker;
      }
      const auto jump = [&](const std::vector<Expr>& formulas) {
        const auto is_marked = [&](Expr e) { return g.Uses(e, kMode); };
        return std::ranges::any_of(g.Substitute(formulas, at_root), is_marked) || g.exhausted();
      };
      Switch& each = switches_[j];
      each.jumps = jump(forces);
      if (each.level != Switch::Level::kPosition) continue;
      each.stepped = jump(potential);
      for (int k = 0; k < slopes.size(); ++k) {
        const bool steps = jump({model_.constraints[k].function});
        if (steps || jump(slopes[k])) each.constraints.push_back(k);
        each.stepped = each.stepped || steps;
      }
      each.kicks = !each.constraints.empty() || jump({model_.lagrangian});
      each.stepped = each.stepped && each.moves;
      each.jumps = each.jumps || each.kicks;
    }
  }

  void AddThrust(const Particle& particle) {
    if (particle.exhaust.empty()) return;
    const Expr mass = Frozen({particle.mass}, /*adds=*/false)[0];
    const std::vector<Expr> exhaust = Frozen(particle.exhaust, /*adds=*/false);
    const std::vector<Expr> position = Frozen(particle.position, /*adds=*/false);
    const std::vector<Expr> written = g_.Beneath({particle.mass});
    const auto is_step = [&](Expr e) { return g_[e].op == Op::kSign; };
    for (Switch& each : switches_) {
      const Expr rise = Gradient(g_, mass, {each.values[0]})[0];
      if (!each.kicks || rise.is_zero() || std::ranges::none_of(written, is_step)) continue;
      each.thrust.resize(model_.coordinates.size());
      for (size_t k = 0; k < exhaust.size(); ++k) {
        const std::vector<Expr> shares =
            Gradient(g_, position[k], EachCoordinate(model_, &Coordinate::position));
        for (size_t i = 0; i < shares.size(); ++i) {
          each.thrust[i] = g_.Add(each.thrust[i], g_.Mul(g_.Mul(rise, exhaust[k]), shares[i]));
        }
      }
      // The jump in its potential energy leaves with the stream, and is no barrier.
      each.stepped = false;
    }
  }

  void AddFriction(const Friction& friction) {
    Switch& each = switches_.emplace_back(Switch{.name = friction.name,
                                                 .level = Switch::Level::kRate,
                                                 .is_friction = true,
                                                 .is_surface = friction.slip.size() == 2,
                                                 .jumps = true});
    each.values = {friction.forces[0], each.is_surface ? friction.forces[1] : g_.Symbol("", kMode)};
    std::ranges::copy(friction.slip, each.readings.begin());
    each.readings[Switch::kKinetic] = friction.kinetic;
    each.readings[Switch::kStatic] =
        friction.static_limit == friction.kinetic
            ? friction.kinetic
            : g_.Make(Op::kMax, friction.static_limit, friction.kinetic);
    std::vector<Expr> forces = EachCoordinate(model_, &Coordinate::force);
    AddFrictionShares(model_, friction, friction.forces, g_, forces);
    for (size_t i = 0; i < forces.size(); ++i) model_.coordinates[i].force = forces[i];
  }

  Model model_;
  Graph& g_;
  std::vector<Switch> switches_;
  std::vector<Expr> keys_;  // The argument of each switch, as written and oriented.
  std::vector<Expr> lengths_;
  absl::flat_hash_map<Expr, Expr> pushes_;  // Maps the force of each contact to 1.
  absl::flat_hash_set<Expr> unfrozen_;
  std::optional<Expr> frozen_energy_;
};

// A quick test that lets a smooth model go without being copied.
bool MayHaveCorners(const Model& model) {
  return std::ranges::any_of(model.graph.Beneath(LawsIn(model)), [&](Expr e) {
    const Node node = model.graph[e];
    const double power = node.op == Op::kPow ? model.graph.NumberOf(node.b).value_or(0.5) : 1;
    return IsCorner(node.op) || power != std::floor(power) ||
           absl::c_linear_search(std::array{Op::kSqrt, Op::kAsin, Op::kAcos, Op::kAtan, Op::kAtan2},
                                 node.op);
  });
}

}  // namespace

std::vector<Expr> LawsIn(const Model& model) { return Read(LawsOf(model)); }

std::optional<FrozenModel> Freeze(const Model& model) {
  if (model.frictions.empty() && !MayHaveCorners(model)) return std::nullopt;
  return Freezer(model).Freeze();
}

}  // namespace atwood::equations_internal
