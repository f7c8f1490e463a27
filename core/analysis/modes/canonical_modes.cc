#include "core/analysis/modes/canonical_modes.h"

#include <algorithm>
#include <cmath>
#include <complex>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_replace.h"
#include "core/analysis/modes/balance.h"
#include "core/analysis/modes/small_motion.h"
#include "core/analysis/modes/symmetry.h"
#include "core/formula/graph/derivative.h"

namespace atwood::modes_internal {
namespace {

// A mode whose coordinates move by under this share of its momenta, both weighted, leaves them be.
constexpr double kUnmoved = 1e-14;

std::vector<int> Shifted(std::vector<int> indices, int by) {
  for (int& index : indices) index += by;
  return indices;
}

std::vector<int> Both(std::vector<int> first, const std::vector<int>& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

// The model with the coordinates q and p and the potential H. It has no kinetic energy.
Model InPhaseSpace(const Model& canonical) {
  Model model = canonical;
  Graph& g = model.graph;
  model.canonical = false;
  absl::flat_hash_map<Expr, Expr> momenta;
  for (const Coordinate& q : canonical.coordinates) {
    const std::string name = g.NameOf(q.rate);
    model.coordinates.push_back({name, q.key, momenta[q.rate] = g.Symbol(name, kPosition)});
  }
  std::vector<Expr*> places = {&model.lagrangian, &model.energy};
  for (Stop& stop : model.stops) places.push_back(&stop.excess);
  for (Coordinate& z : model.coordinates) {
    z.velocity = z.rate = g.Symbol(z.name + "'", kRate);
    z.acceleration = g.Symbol(z.name + "''", kAcceleration);
    places.push_back(&z.force);
  }
  for (Expr* place : places) *place = g.Substitute({*place}, momenta)[0];
  return model;
}

// Gives the search its measure of distance. A coordinate's inertia is 1/(∂²H/∂p²), and a change of
// momentum counts as the way that it goes in the shortest time scale.
void AddInertias(const EstimateMatrix& hessian, Model& model) {
  const int n = hessian.rows / 2;
  const auto usable = [](double x) { return std::isnormal(x) ? std::abs(x) : 1; };
  double fastest = 0;  // The square of a frequency.
  for (int i = 0; i < n; ++i) {
    fastest = std::fmax(fastest, std::abs(hessian(i, i).value * hessian(n + i, n + i).value));
  }
  Graph& g = model.graph;
  for (int i = 0; i < 2 * n; ++i) {
    const double mobility = usable(hessian(n + i % n, n + i % n).value);
    const double inertia = i < n ? 1 / mobility : mobility / usable(fastest);
    model.lagrangian =
        g.Add(model.lagrangian, g.Mul(g.Number(inertia / 2), g.Pow(model.coordinates[i].rate, 2)));
  }
}

// A cyclic coordinate that is at rest wherever its momentum is 0 only drifts, whatever its inertia.
// That is made constant here, for it may vanish at the equilibrium, as at the pole of a sphere.
void FreezeInertia(int cyclic, const EstimateMatrix& hessian, Model& model) {
  Graph& g = model.graph;
  const int i = hessian.rows / 2 + cyclic;
  const Expr p = model.coordinates[i].position;
  const std::vector<Expr> without =
      g.Substitute({model.lagrangian, Gradient(g, model.lagrangian, {p})[0]}, {{p, Expr()}});
  if (!without[1].is_zero() || !std::isfinite(hessian(i, i).value)) return;
  model.lagrangian = g.Sub(without[0], g.Mul(g.Number(hessian(i, i).value / 2), g.Pow(p, 2)));
  model.energy = g.Neg(model.lagrangian);
}

void HoldAt(const Instant& start, const std::vector<int>& indices, Model& model) {
  Graph& g = model.graph;
  for (const int i : indices) {
    const Coordinate& z = model.coordinates[i];
    const Expr value = g.Number(start.positions[i]);
    model.constraints.push_back({z.name, z.key, g.Symbol(z.name, kAuxiliary),
                                 ConstraintKind::kPosition, z.position, value,
                                 g.Sub(z.position, value)});
  }
}

// The search speaks of forces, but that on a momentum is the rate of its coordinate.
absl::Status InTermsOfRates(const Model& model, const absl::Status& failure) {
  std::optional<Diagnostic> fault = DiagnosticOf(failure);
  if (!fault) return failure;
  for (const Coordinate& q : model.coordinates) {
    const std::string force = "the force on " + Quoted(model.graph.NameOf(q.rate));
    if (absl::StrReplaceAll({{force, "the rate " + Quoted(q.name + "'")}}, &fault->cause) > 0) {
      fault->fix = "look for a momentum at which it is zero, and start near that";
    }
  }
  return ToStatus(*fault);
}

// The solutions of z' = `flow` z, where z is the coordinates and then their momenta.
std::optional<std::vector<Vibration>> PhaseVibrations(const EstimateMatrix& flow) {
  const int n = flow.rows / 2;
  const std::vector<int> q = OtherIndices({}, n), p = Shifted(q, n);
  const Elimination mobility(flow.Rows(q).Columns(p));
  if (mobility.rank() < n) {
    return GeneralVibrations(
        {EstimateMatrix(2 * n, 2 * n), EstimateMatrix::Identity(2 * n), -1 * flow});
  }
  // δp = mass δq' - lag δq
  const EstimateMatrix mass = mobility.Solve(EstimateMatrix::Identity(n)).Flushed();
  const EstimateMatrix lag = mass * flow.Rows(q).Columns(q), d = flow.Rows(p).Columns(p);
  const LinearSystem system{mass, (-1 * (lag + d * mass)).Flushed(),
                            (d * lag - flow.Rows(p).Columns(q)).Flushed()};
  std::optional<std::vector<Vibration>> vibrations = ConservativeVibrations(system);
  if (!vibrations) vibrations = GeneralVibrations(system);
  if (!vibrations) return std::nullopt;
  for (auto& [exponent, shape, defective] : *vibrations) {
    shape.resize(2 * q.size());
    for (int i = 0; i < n; ++i) {
      for (int j = 0; j < n; ++j) {
        shape[n + i] += (exponent * mass(i, j).value - lag(i, j).value) * shape[j];
      }
    }
  }
  return vibrations;
}

// A cyclic coordinate is carried along by the others, which are `moving` with their momenta.
Mode CoordinateMode(const Vibration& vibration, const EstimateMatrix& flow,
                    const std::vector<int>& moving, const std::vector<double>& weights) {
  const int n = flow.rows / 2;
  std::vector<std::complex<double>> shape(n);
  for (const int i : OtherIndices(moving, flow.rows)) {
    for (size_t k = 0; k < moving.size() && i < n && vibration.exponent != 0.0; ++k) {
      shape[i] += flow(i, moving[k]).value * vibration.shape[k] / vibration.exponent;
    }
  }
  for (size_t k = 0; k < moving.size() / 2; ++k) shape[moving[k]] = vibration.shape[k];
  const auto largest = [](const std::vector<std::complex<double>>& parts) {
    return std::ranges::max(parts, {}, [](auto z) { return std::abs(z); });
  };
  const bool unmoved = std::abs(largest(shape)) <= kUnmoved * std::abs(largest(vibration.shape));
  if (unmoved) shape[0] = 1;
  Mode mode = ModeOf(vibration.exponent, shape, {weights.begin(), weights.begin() + n});
  if (unmoved) mode.shape = mode.phases = std::vector<double>(n);
  return mode;
}

absl::StatusOr<std::vector<Mode>> PhaseModes(Statics& statics, const Equilibrium& equilibrium,
                                             const std::vector<int>& cyclic,
                                             std::vector<std::string>& notices) {
  const Model& model = statics.equations().model();
  const std::vector<double>& weights = statics.weights();
  const int n = statics.equations().coordinates() / 2;
  if (cyclic.size() == n) return FreeModes(n);
  EstimateMatrix symplectic(2 * n, 2 * n);  // In weighted coordinates.
  for (int i = 0; i < n; ++i) {
    symplectic(i, n + i).value = weights[i] * weights[n + i];
    symplectic(n + i, i).value = -symplectic(i, n + i).value;
  }
  const EstimateMatrix hessian = DerivativeAt(statics, Linearisation::kStiffness, equilibrium);
  if (!hessian.finite()) {
    return NoModes(model, equilibrium, model.coordinates[0],
                   "the Hamiltonian has no finite second derivative there",
                   "round off its corner or root");
  }
  const EstimateMatrix flow = (symplectic * hessian).Flushed();
  const std::vector<int> moving = OtherIndices(Both(cyclic, Shifted(cyclic, n)), 2 * n);
  const auto vibrations = PhaseVibrations(flow.Rows(moving).Columns(moving));
  std::vector<Mode> modes;
  for (size_t k = 0; vibrations && k < vibrations->size(); ++k) {
    modes.push_back(CoordinateMode((*vibrations)[k], flow, moving, weights));
  }
  const std::vector<double> none(n);
  if (std::ranges::count(modes, none, &Mode::shape) > 0) {
    notices.emplace_back("a mode whose shape is all zero changes only the momenta");
  }
  return InOrder(model, equilibrium, vibrations, std::move(modes), notices);
}

// `model` is in phase space, and the coordinates in `cyclic` keep their momenta.
absl::StatusOr<Modes> ModesKeeping(const std::vector<int>& cyclic, Model model,
                                   const Values& values, const Start& examined,
                                   const Instant& start) {
  const int n = static_cast<int>(examined.positions.size());
  HoldAt(start, Both(cyclic, Shifted(cyclic, n)), model);
  ATWOOD_ASSIGN_OR_RETURN(Linearisation equations,
                          Linearisation::Derive(model, examined.parameters));
  Statics statics(equations, start, {});
  ATWOOD_ASSIGN_OR_RETURN(const Equilibrium equilibrium, FindEquilibrium(statics, start, {}));
  const Instant& instant = equilibrium.pose.instant;
  if (!StillCyclic(equations, cyclic, instant)) {
    model.constraints.clear();
    return ModesKeeping({}, model, values, examined, start);
  }
  Modes result{.equilibrium = values.initial, .notices = examined.notices};
  ATWOOD_ASSIGN_OR_RETURN(result.energy, EnergyAt(equations, instant));
  for (int i = 0; i < 2 * n; ++i) {
    result.equilibrium[i].value = instant.positions[i] + 0.0;
    result.equilibrium[i].text.clear();
  }
  if (!cyclic.empty()) {
    std::string& notice = result.notices.emplace_back(SteadyMotionNotice(model, cyclic));
    // The force that holds a momentum is ∂H/∂p.
    for (size_t k = 0; k < cyclic.size(); ++k) {
      absl::StrAppendFormat(&notice, "%s %s = %.7g", k == 0 ? "; in it" : ",",
                            Quoted(model.coordinates[cyclic[k]].name + "'"),
                            instant.multipliers[cyclic.size() + k] + 0.0);
    }
  }
  NoteStopsAndCorners(equations, instant, result.notices);
  ATWOOD_ASSIGN_OR_RETURN(result.modes, PhaseModes(statics, equilibrium, cyclic, result.notices));
  result.stability = StabilityOf(result.modes);
  if (equilibrium.downhill) NoteDownhill(DescribePosition(model, *equilibrium.downhill), result);
  return result;
}

// Where H is quadratic in the momenta, changes those of `moving` so that their coordinates rest, as
// they do when the search of a Lagrangian begins. In any other H they may choose the equilibrium.
void BringToRest(const Model& canonical, Linearisation& equations, const EstimateMatrix& hessian,
                 const std::vector<int>& moving, Instant& start) {
  Graph g = canonical.graph;
  Seeds seeds;
  for (const int i : moving) seeds[canonical.coordinates[i].rate] = g.Number(Irregular(i));
  const Expr curvature = DerivativeAlong(g, DerivativeAlong(g, canonical.energy, seeds), seeds);
  const std::vector<int> p = Shifted(moving, hessian.rows / 2);
  const Elimination mobility(hessian.Rows(p).Columns(p));
  if (g.Uses(curvature, kRate) || mobility.rank() < p.size()) return;
  for (const int i : p) start.positions[i] = 0;
  const EstimateMatrix momenta =
      mobility.Solve(equations.ValuesAt(equations.formulas().residuals, start).Rows(p));
  for (int k = 0; k < momenta.rows; ++k) start.positions[p[k]] = momenta(k).value;
}

// `equations` are those of the model before FreezeInertia, and `at_start` is its Hessian there.
void NotePoles(const Model& canonical, Linearisation& equations, const EstimateMatrix& at_start,
               const std::vector<int>& cyclic, Modes& modes) {
  if (cyclic.empty()) return;
  Instant instant;
  for (const Quantity& each : modes.equilibrium) instant.positions.push_back(each.value);
  const EstimateMatrix hessian = equations.DerivativeAt(Linearisation::kStiffness, instant);
  for (const int i : cyclic) {
    const int p = hessian.rows / 2 + i;
    const double before = std::abs(at_start(p, p).value);
    if (before == 0 || kEpsilon * std::abs(hessian(p, p).value) < before) continue;
    modes.notices.push_back(
        Quoted(canonical.coordinates[i].name) +
        " has no inertia at this equilibrium, so its mode means nothing and others may be missing");
  }
}

absl::StatusOr<Modes> SearchPhaseSpace(const Model& canonical, const Values& values,
                                       const Start& examined) {
  const int n = static_cast<int>(examined.positions.size());
  Instant start{examined.positions, std::vector<double>(values.initial.size())};
  start.positions.insert(start.positions.end(), examined.rates.begin(), examined.rates.end());
  const Model massless = InPhaseSpace(canonical);
  ATWOOD_ASSIGN_OR_RETURN(Linearisation equations,
                          Linearisation::Derive(massless, examined.parameters));
  ATWOOD_RETURN_IF_ERROR(CheckAutonomous(equations, start, values.duration.value_or(1)));
  const EstimateMatrix hessian = equations.DerivativeAt(Linearisation::kStiffness, start);
  std::vector<int> cyclic = CyclicCoordinates(equations, start);
  std::erase_if(cyclic, [&](int i) { return i >= n; });
  const bool steady = std::ranges::any_of(cyclic, [&](int i) { return examined.rates[i] != 0; });
  Model model = massless;
  for (const int i : steady ? std::vector<int>() : cyclic) FreezeInertia(i, hessian, model);
  AddInertias(hessian, model);
  const auto search = [&](const std::vector<int>& held) {
    Instant rest = start;
    BringToRest(canonical, equations, hessian, OtherIndices(held, n), rest);
    return ModesKeeping(held, model, values, examined, rest);
  };
  if (steady) return search(cyclic);
  absl::StatusOr<Modes> at_rest = search({});
  if (at_rest.ok()) NotePoles(canonical, equations, hessian, cyclic, *at_rest);
  if (at_rest.ok() || cyclic.empty()) return at_rest;
  // A coordinate may have to move even with no momentum, as in a drift in crossed fields.
  absl::StatusOr<Modes> drifting = search(cyclic);
  return drifting.ok() ? drifting : at_rest;
}

}  // namespace

absl::StatusOr<Modes> CanonicalModes(const Model& model, const Values& values, const Start& start) {
  absl::StatusOr<Modes> modes = SearchPhaseSpace(model, values, start);
  return modes.ok() ? modes : InTermsOfRates(model, modes.status());
}

}  // namespace atwood::modes_internal
