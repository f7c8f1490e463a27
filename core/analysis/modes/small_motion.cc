#include "core/analysis/modes/small_motion.h"

#include <algorithm>
#include <cmath>
#include <complex>
#include <numbers>
#include <tuple>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"

namespace atwood::modes_internal {
namespace {

using Complex = std::complex<double>;

// A component of a shape under this share of the largest, both plain and weighted, is round-off.
constexpr double kNegligible = 1e-14;
// Sizes within this share are equal, and a phase this near to 0 or π/2 is that.
constexpr double kSame = 1e-12;

// The coordinates are (freedoms + drift / s) x, for a motion x exp(s t) of `system`.
struct Reduction {
  LinearSystem system;
  EstimateMatrix freedoms, drift;
};

// The momenta of the cyclic coordinates c do not change: M_c δq' + C_c δq = 0.
Reduction Reduce(const LinearSystem& full, const EstimateMatrix& freedoms,
                 const std::vector<int>& cyclic) {
  const EstimateMatrix spread = EstimateMatrix::Identity(freedoms.rows).Columns(cyclic);
  const Elimination inertia(full.mass.Rows(cyclic).Columns(cyclic));
  const auto response = [&](const EstimateMatrix& matrix) {
    return -1 * (spread * inertia.Solve(matrix.Rows(cyclic) * freedoms));
  };
  const EstimateMatrix moves = freedoms + response(full.mass), drift = response(full.damping);
  const EstimateMatrix across = freedoms.Transposed();
  return {{(across * (full.mass * moves)).Flushed(),
           (across * (full.damping * moves + full.mass * drift)).Flushed(),
           (across * (full.stiffness * freedoms + full.damping * drift)).Flushed()},
          moves,
          drift};
}

// The freedoms that appear in no equation, as the longitude does not at a pole.
std::vector<int> AbsentFreedoms(const LinearSystem& system) {
  std::vector<int> absent = OtherIndices({}, system.mass.rows);
  for (const EstimateMatrix* matrix : {&system.mass, &system.damping, &system.stiffness}) {
    std::erase_if(absent,
                  [&](int j) { return !matrix->Columns({j}).lost() || !matrix->Rows({j}).lost(); });
  }
  return absent;
}

// The shape of each vibration in all the coordinates.
std::vector<std::vector<Complex>> WeightedShapes(const Reduction& reduction,
                                                 const std::vector<Vibration>& vibrations) {
  std::vector<Complex> times;
  times.reserve(vibrations.size());
  for (const Vibration& each : vibrations)
    times.push_back(each.exponent == 0.0 ? 0 : 1.0 / each.exponent);
  std::vector shapes(vibrations.size(), std::vector<Complex>(reduction.freedoms.rows));
  for (int j = 0; j < reduction.freedoms.columns; ++j) {
    for (int i = 0; i < reduction.freedoms.rows; ++i) {
      const double move = reduction.freedoms(i, j).value, drift = reduction.drift(i, j).value;
      if (move == 0 && drift == 0) continue;
      for (size_t k = 0; k < shapes.size(); ++k) {
        shapes[k][i] += (move + drift * times[k]) * vibrations[k].shape[j];
      }
    }
  }
  return shapes;
}

// Takes each frequency from Rayleigh's quotient, with the derivatives along its own shape. That
// restores the digits of a soft spring which shares an entry of K with a stiff one, and likewise of
// a light mass in M.
void RefineFrequencies(Statics& statics, const Instant& instant, const Reduction& reduction,
                       std::vector<Vibration>& vibrations) {
  EstimateMatrix shapes(reduction.freedoms.rows, static_cast<int>(vibrations.size()));
  const std::vector<std::vector<Complex>> weighted = WeightedShapes(reduction, vibrations);
  for (int j = 0; j < shapes.columns; ++j) {
    for (int i = 0; i < shapes.rows; ++i)
      shapes(i, j).value = weighted[j][i].real() / statics.weights()[i];
  }
  const auto forms = [&](Linearisation::Derivative derivative) {
    const EstimateMatrix forces = statics.equations().DerivativeTimes(derivative, instant, shapes);
    std::vector<double> sums(shapes.columns);
    for (int j = 0; j < shapes.columns; ++j) {
      for (int i = 0; i < shapes.rows; ++i) sums[j] += shapes(i, j).value * forces(i, j).value;
    }
    return sums;
  };
  const std::vector<double> stiffness = forms(Linearisation::kStiffness),
                            mass = forms(Linearisation::kMass);
  for (int j = 0; j < shapes.columns; ++j) {
    Complex& exponent = vibrations[j].exponent;
    const double ratio = -stiffness[j] / mass[j] / (exponent * exponent).real();
    if (ratio > 0 && std::isfinite(ratio)) exponent *= std::sqrt(ratio);
  }
}

bool IsFinite(const Mode& mode) {
  double sum = mode.angular_frequency + mode.growth_rate;
  for (size_t i = 0; i < mode.shape.size(); ++i) sum += mode.shape[i] + mode.phases[i];
  return std::isfinite(sum);
}

}  // namespace

EstimateMatrix DerivativeAt(Statics& statics, Linearisation::Derivative derivative,
                            const Equilibrium& equilibrium) {
  EstimateMatrix matrix = statics.DerivativeAt(derivative, equilibrium.pose.instant);
  std::vector<double> uncertainties(matrix.entries.size());
  for (const Instant& instant : equilibrium.perturbed) {
    const EstimateMatrix change = statics.DerivativeAt(derivative, instant) - matrix;
    for (size_t k = 0; k < uncertainties.size(); ++k) {
      const double size = std::abs(change.entries[k].value);
      if (std::isfinite(size)) uncertainties[k] = std::max(uncertainties[k], size);
    }
  }
  for (size_t k = 0; k < uncertainties.size(); ++k) matrix.entries[k].round_off += uncertainties[k];
  return matrix;
}

Mode ModeOf(Complex exponent, const std::vector<Complex>& weighted,
            const std::vector<double>& weights) {
  Mode mode{exponent.imag(), exponent.real()};
  mode.stability = exponent.real() > 0   ? Stability::kUnstable
                   : exponent.real() < 0 ? Stability::kDamped
                   : exponent.imag() > 0 ? Stability::kStable
                                         : Stability::kNeutral;
  Complex largest = 0;
  double largest_weighted = 0;
  for (size_t i = 0; i < weights.size(); ++i) {
    const Complex component = weighted[i] / weights[i];
    if (std::abs(component) > (1 + kSame) * std::abs(largest)) largest = component;
    largest_weighted = std::max(largest_weighted, std::abs(weighted[i]));
  }
  for (size_t i = 0; i < weights.size(); ++i) {
    Complex z = weighted[i] / weights[i] / largest;
    if (std::max(std::abs(z), std::abs(weighted[i]) / largest_weighted) < kNegligible) z = 0;
    if (std::abs(z.imag()) <= kSame * std::abs(z) || exponent.imag() == 0) z.imag(0);
    if (std::abs(z.real()) <= kSame * std::abs(z)) z.real(0);
    const double sign = z.real() < 0 || (z.real() == 0 && z.imag() < 0) ? -1 : 1;
    mode.shape.push_back(sign * (std::abs(z) > 1 - kSame ? 1 : std::abs(z)));
    mode.phases.push_back(z.imag() == 0 ? 0 : std::arg(sign * z));
  }
  return mode;
}

std::string DescribePosition(const Model& model, const Instant& instant) {
  constexpr int kMaxListed = 6;
  std::string text;
  for (int i = 0; i < instant.positions.size(); ++i) {
    if (i == kMaxListed) return text + ", ...";
    absl::StrAppendFormat(&text, "%s%s = %.6g", i > 0 ? ", " : "",
                          Quoted(model.coordinates[i].name), instant.positions[i]);
  }
  return text;
}

absl::Status NoModes(const Model& model, const Equilibrium& equilibrium, const Coordinate& q,
                     absl::string_view cause, std::string fix) {
  return BadInput(
      q.key.PlaceAt(),
      absl::StrCat("the equilibrium at ", DescribePosition(model, equilibrium.pose.instant),
                   " has no modes: ", cause),
      std::move(fix));
}

absl::StatusOr<std::vector<Mode>> ModesAbout(Statics& statics, const Equilibrium& equilibrium,
                                             std::vector<std::string>& notices) {
  const Model& model = statics.equations().model();
  const auto refuse = [&](const Coordinate& q, absl::string_view cause, std::string fix) {
    return NoModes(model, equilibrium, q, cause, std::move(fix));
  };
  const LinearSystem full{DerivativeAt(statics, Linearisation::kMass, equilibrium),
                          DerivativeAt(statics, Linearisation::kDamping, equilibrium),
                          DerivativeAt(statics, Linearisation::kStiffness, equilibrium)};
  const EstimateMatrix sum = full.mass + full.damping + full.stiffness;
  for (int i = 0; i < sum.rows; ++i) {
    if (sum.Rows({i}).finite()) continue;
    const Coordinate& q = model.coordinates[i];
    return refuse(q,
                  absl::StrCat("the force on ", Quoted(q.name), " has no finite derivative there"),
                  "round off its corner or root");
  }

  const EstimateMatrix& freedoms = equilibrium.pose.freedoms;
  Reduction reduction = Reduce(full, freedoms, statics.cyclic());
  const std::vector<int> absent = AbsentFreedoms(reduction.system);
  for (const int j : absent) {
    notices.push_back(absl::StrCat(
        Quoted(model.coordinates[freedoms.Columns({j}).Largest()].name),
        " has no inertia at this equilibrium, so the modes leave it out and may be too few"));
  }
  if (!absent.empty()) {
    reduction =
        Reduce(full, freedoms.Columns(OtherIndices(absent, freedoms.columns)), statics.cyclic());
  }
  if (const EstimateMatrix null = Elimination(reduction.system.mass).NullSpace();
      null.columns > 0) {
    const Coordinate& q = model.coordinates[(reduction.freedoms * null.Columns({0})).Largest()];
    return refuse(q, Quoted(q.name) + " has no inertia there",
                  "start nearer to another, or use coordinates that are regular there");
  }

  std::optional<std::vector<Vibration>> vibrations = ConservativeVibrations(reduction.system);
  if (vibrations && statics.cyclic().empty()) {
    RefineFrequencies(statics, equilibrium.pose.instant, reduction, *vibrations);
  }
  if (!vibrations) vibrations = GeneralVibrations(reduction.system);
  std::vector<Mode> modes;
  if (vibrations) {
    const std::vector<std::vector<Complex>> shapes = WeightedShapes(reduction, *vibrations);
    for (size_t k = 0; k < shapes.size(); ++k) {
      modes.push_back(ModeOf((*vibrations)[k].exponent, shapes[k], statics.weights()));
    }
  }
  return InOrder(model, equilibrium, vibrations, std::move(modes), notices);
}

absl::StatusOr<std::vector<Mode>> InOrder(const Model& model, const Equilibrium& equilibrium,
                                          const std::optional<std::vector<Vibration>>& vibrations,
                                          std::vector<Mode> modes,
                                          std::vector<std::string>& notices) {
  if (!vibrations || !std::ranges::all_of(modes, IsFinite)) {
    return NoModes(model, equilibrium, model.coordinates[0],
                   "its frequencies are beyond the range of the arithmetic",
                   "look for a mass or a stiffness of an extreme size");
  }
  if (std::ranges::any_of(*vibrations, &Vibration::defective)) {
    notices.emplace_back(
        "two modes coincide in rate and in shape, as at critical damping, so the second of them "
        "is also multiplied by t");
  }
  std::ranges::sort(modes, {}, [](const Mode& mode) {
    return std::tuple(-std::max(mode.growth_rate, 0.0), mode.angular_frequency, -mode.growth_rate);
  });
  return modes;
}

}  // namespace atwood::modes_internal
