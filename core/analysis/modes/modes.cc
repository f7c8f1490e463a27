#include "core/analysis/modes/modes.h"

#include <algorithm>
#include <cmath>
#include <complex>
#include <numbers>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "core/analysis/modes/balance.h"
#include "core/analysis/modes/body_chart.h"
#include "core/analysis/modes/canonical_modes.h"
#include "core/analysis/modes/small_motion.h"
#include "core/mechanics/start.h"

namespace atwood {
namespace modes_internal {
namespace {

// An angle under this, in radians, is round-off.
constexpr double kNoAngle = 1e-14;

double TidyAngle(double angle) { return std::abs(angle) < kNoAngle ? 0 : angle; }

bool HasRates(const Instant& instant) {
  return std::ranges::any_of(instant.rates, [](double rate) { return rate != 0; });
}

// As `initial` takes it. Where only the sum or the difference of φ and ψ counts, ψ is 0.
std::string DescribeOrientation(const Body& body, const Eigen::Quaterniond& e) {
  const double upright = std::hypot(e.w(), e.z()), tilted = std::hypot(e.x(), e.y());
  double sum = std::atan2(e.z(), e.w()), difference = std::atan2(e.y(), e.x());
  if (tilted < kNoAngle) difference = sum;
  if (upright < kNoAngle) sum = difference;
  const auto tidy = [](double x) { return TidyAngle(std::remainder(x, 2 * std::numbers::pi)); };
  return absl::StrFormat("%s = %.6g, %s = %.6g, %s = %.6g", Quoted(body.name + "_phi"),
                         tidy(sum + difference), Quoted(body.name + "_theta"),
                         tidy(2 * std::atan2(tilted, upright)), Quoted(body.name + "_psi"),
                         tidy(sum - difference));
}

// `instant` is in the coordinates of `charted`.
std::string DescribeWithBodies(const ChartedModel& charted, const Instant& instant) {
  constexpr int kMaxListed = 6;
  const Instant original = charted.Original(instant);
  std::vector<std::string> parts;
  for (int i = 0; i < instant.positions.size(); ++i) {
    if (parts.size() == kMaxListed) return absl::StrJoin(parts, ", ") + ", ...";
    const auto chart = std::ranges::find(charted.charts(), i, &BodyChart::first);
    if (chart == charted.charts().end()) {
      parts.push_back(absl::StrFormat("%s = %.6g", Quoted(charted.model().coordinates[i].name),
                                      instant.positions[i]));
    } else {
      parts.push_back(DescribeOrientation(*chart->body, OrientationOf(*chart->body, original)));
      i += 2;
    }
  }
  return absl::StrJoin(parts, ", ");
}

// The charts again, centred on `found`. They keep only the axes whose momenta the search kept.
std::vector<BodyChart> Recentred(std::vector<BodyChart> charts, const Instant& found,
                                 const std::vector<int>& cyclic) {
  for (BodyChart& chart : charts) {
    chart.centre = OrientationOf(*chart.body, found);
    const bool spun = chart.precession_axis || chart.spin_axis;
    if (std::ranges::count(cyclic, chart.first) == 0) chart.precession_axis.reset();
    if (std::ranges::count(cyclic, chart.first + 2) == 0) chart.spin_axis.reset();
    if (spun && !chart.precession_axis && !chart.spin_axis) chart.has_symmetry = false;
  }
  return charts;
}

// Replaces the angles of a chart by turns about the body's own axes. `found` is in the model's own
// coordinates.
void RestateAsTurns(const BodyChart& chart, const Instant& found,
                    const std::vector<double>& weights, Modes& modes) {
  const Body& body = *chart.body;
  const Eigen::Quaterniond orientation = OrientationOf(body, found);
  const Eigen::AngleAxisd whole(orientation);
  const Eigen::Vector3d spin = SpinOf(body, found);
  for (int k = 0; k < 3; ++k) {
    modes.equilibrium[chart.first + k] = {absl::StrCat(body.name, "_turn", k + 1),
                                          TidyAngle(whole.angle() * whole.axis()[k]), "rad"};
    modes.equilibrium[weights.size() + chart.first + k] = {absl::StrCat(body.name, "_w", k + 1),
                                                           spin[k] + 0.0, "rad/s"};
  }
  const char* frame = !chart.precession_axis ? (chart.spin_axis ? ", less their spin" : "")
                      : chart.spin_axis      ? ", which precess with it but do not spin"
                                             : ", which turn with it";
  modes.notices.push_back(absl::StrCat(
      Quoted(body.name), " is at ", DescribeOrientation(body, orientation), "; in a shape, ",
      Quoted(body.name + "_turn1"), " to ", Quoted(body.name + "_turn3"),
      " are small rotations from there about its own axes", frame));

  if (!chart.precession_axis && !chart.spin_axis) return;
  const Eigen::Matrix3d axes = chart.Axes();
  for (Mode& mode : modes.modes) {
    std::vector<std::complex<double>> shape(weights.size());
    for (size_t i = 0; i < shape.size(); ++i) {
      shape[i] = mode.shape[i] * std::polar(1.0, mode.phases[i]);
    }
    Eigen::Map<Eigen::Vector3cd> turns(&shape[chart.first]);
    turns = (axes * turns).eval();
    for (size_t i = 0; i < shape.size(); ++i) shape[i] *= weights[i];
    mode = ModeOf({mode.growth_rate, mode.angular_frequency}, shape, weights);
  }
}

// A spin that nothing resists will last, so a state of rest is no answer for it.
absl::Status CheckSpinIsKept(const Model& model, const BodyChart& chart, const Instant& start,
                             const Modes& modes) {
  const Body& body = *chart.body;
  const auto turns_freely = [&](const Mode& mode) {
    return mode.stability == Stability::kNeutral &&
           std::any_of(&mode.shape[chart.first], &mode.shape[chart.first] + 3,
                       [](double share) { return share != 0; });
  };
  const bool resisted = model.graph.Uses(model.coordinates[body.euler_parameters].force, kRate);
  if (chart.has_symmetry || resisted || SpinOf(body, start).norm() == 0 ||
      std::ranges::none_of(modes.modes, turns_freely)) {
    return absl::OkStatus();
  }
  return BadInput(
      body.key.PlaceAt(),
      absl::StrCat(Quoted(body.name),
                   " spins, and modes can follow a spin only if it moves no other coordinate "
                   "and turns no constraint"),
      absl::StrCat("put its `position` at its pivot or its centre of mass, or set ",
                   Quoted(body.name + "_w1"), " to ", Quoted(body.name + "_w3"),
                   " to 0 for its modes at rest"));
}

// One search finds where the bodies lie, and a second, in charts that are centred there, the modes.
absl::StatusOr<Modes> ModesWithFreeBodies(const Model& model, const Values& values,
                                          const Start& examined, const std::vector<int>& closed) {
  const Instant start{examined.positions, examined.rates};
  const auto search = [&](const ChartedModel& charted, const Instant& from,
                          const std::vector<int>& held) {
    return Balance::Find(charted.model(), examined.parameters, charted.Charted(from), held,
                         values.duration.value_or(1));
  };
  ATWOOD_ASSIGN_OR_RETURN(Linearisation equations,
                          Linearisation::Derive(model, examined.parameters));
  const ChartedModel wide(model, ChartsAt(equations, start));
  ATWOOD_ASSIGN_OR_RETURN(const std::unique_ptr<Balance> first, search(wide, start, closed));
  const Equilibrium& rough = first->equilibrium();
  const Instant centre = wide.Original(rough.pose.instant);
  const ChartedModel near(model, Recentred(wide.charts(), centre, first->statics().cyclic()));
  ATWOOD_ASSIGN_OR_RETURN(const std::unique_ptr<Balance> balance,
                          search(near, centre, rough.pose.acting));

  std::vector<Quantity> state;
  for (const size_t offset : {size_t{0}, model.coordinates.size()}) {
    for (const int source : near.sources()) state.push_back(values.initial[offset + source]);
  }
  ATWOOD_ASSIGN_OR_RETURN(Modes modes,
                          balance->Report(std::move(state), HasRates(start), examined.notices));
  const Instant found = near.Original(balance->equilibrium().pose.instant);
  for (const BodyChart& chart : near.charts()) {
    ATWOOD_RETURN_IF_ERROR(CheckSpinIsKept(model, chart, start, modes));
    RestateAsTurns(chart, found, balance->statics().weights(), modes);
  }
  if (rough.downhill) NoteDownhill(DescribeWithBodies(wide, *rough.downhill), modes);
  return modes;
}

absl::StatusOr<Modes> Analyse(const System& system, const Values& values) {
  const Model& model = system.model();
  ATWOOD_ASSIGN_OR_RETURN(const Start examined, ExamineStart(system, values));
  if (model.canonical) return CanonicalModes(model, values, examined);
  std::vector<int> closed;
  for (int k = 0; k < model.constraints.size(); ++k) {
    if (examined.acting[k] != 0) closed.push_back(k);
  }
  if (std::ranges::any_of(model.bodies, &Body::is_free)) {
    return ModesWithFreeBodies(model, values, examined, closed);
  }
  const Instant start{examined.positions, examined.rates};
  ATWOOD_ASSIGN_OR_RETURN(
      const std::unique_ptr<Balance> balance,
      Balance::Find(model, examined.parameters, start, closed, values.duration.value_or(1)));
  ATWOOD_ASSIGN_OR_RETURN(Modes modes,
                          balance->Report(values.initial, HasRates(start), examined.notices));
  if (const std::optional<Instant>& downhill = balance->equilibrium().downhill) {
    NoteDownhill(DescribePosition(model, *downhill), modes);
  }
  return modes;
}

}  // namespace
}  // namespace modes_internal

// NOLINTNEXTLINE(performance-unnecessary-value-param): as the other analyses take a system.
absl::StatusOr<Modes> FindModes(std::shared_ptr<const System> system, const Values& values) {
  return modes_internal::Analyse(*system, values);
}

}  // namespace atwood
