#include "core/analysis/section/start_spread.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>
#include <vector>

#include "core/analysis/section/section.h"
#include "core/integrate/run.h"
#include "core/mechanics/equations/program.h"
#include "core/numeric/kronecker.h"

namespace atwood::section_internal {
namespace {

// For each of the ways in which a position is sought.
constexpr int kMaxAttempts = 32;
constexpr int64_t kAttemptsWork = 3 * kWorkPerMillisecond;
// At one position, since a Hamiltonian that is not convex has the energy only on some headings.
constexpr int kMaxHeadings = 16;

std::vector<bool> MayBeAngles(const Model& model, const Values& values) {
  std::vector<Expr> arguments;
  for (const Expr e : model.graph.Beneath({model.lagrangian})) {
    const Node node = model.graph[e];
    if (node.op == Op::kSin || node.op == Op::kCos) arguments.push_back(node.a);
  }
  const std::vector<Expr> used = model.graph.Beneath(arguments);
  std::vector<bool> angles(model.coordinates.size());
  for (size_t i = 0; i < angles.size(); ++i) {
    angles[i] = values.initial[i].unit == "rad" ||
                std::ranges::count(used, model.coordinates[i].position) > 0;
  }
  return angles;
}

Point Unit(const Point& x) { return Moved(Point(x.size()), 1 / Norm(x), x); }

// A unit vector, from one share more than `normal` has components. If `normal` is zero these are
// even over the sphere. Otherwise they are on its side, and their parts across it fill a ball.
Point Heading(absl::Span<const double> shares, const Point& normal) {
  const size_t size = normal.size();
  Point heading(size);
  // Box and Muller's normal deviates, in pairs.
  for (size_t k = 0; k < size; ++k) {
    const double angle = 2 * std::numbers::pi * shares[k - k % 2];
    const double radius = std::sqrt(-2 * std::log(1 - shares[k - k % 2 + 1]));
    heading[k] = radius * (k % 2 == 0 ? std::cos(angle) : std::sin(angle));
  }
  if (size == 1 || Norm(normal) == 0) return Unit(heading);
  const Point ahead = Unit(normal);
  if (size == 2) {
    const double across = 2 * shares[0] - 1;
    return Moved({-across * ahead[1], across * ahead[0]}, std::sqrt(1 - across * across), ahead);
  }
  const double across = std::pow(shares[size], 1.0 / static_cast<double>(size - 1));
  const Point sideways = Unit(Moved(heading, -Dot(heading, ahead), ahead));
  return Moved(Moved(Point(size), across, sideways), std::sqrt(1 - across * across), ahead);
}

}  // namespace

Values WithState(Values values, const Point& positions, const Point& rates) {
  for (size_t i = 0; i < positions.size(); ++i) {
    values.initial[i].value = positions[i];
    values.initial[positions.size() + i].value = rates[i];
  }
  return values;
}

const Quantity& GivenRate(const Values& values, int index) {
  const size_t n = values.initial.size() / 2;
  return index < n ? values.initial[n + index] : values.stand_ins[index - n];
}

int64_t StartingWork(const System& system) {
  constexpr int kWorkPerNode = 100;
  return kWorkPerMillisecond / 20 + int64_t{kWorkPerNode} * system.model().graph.size();
}

StartSpread::StartSpread(std::shared_ptr<const System> system, Values values, EnergyShell& shell,
                         const Point& origin, std::optional<int> signed_rate)
    : system_(std::move(system)),
      values_(std::move(values)),
      signed_rate_(signed_rate),
      region_(shell, origin, MayBeAngles(system_->model(), values_)) {
  // With one degree of freedom, the surface would hold just two states.
  const std::optional<AllowedRates> allowed = shell.Allowed(origin, Point(origin.size()));
  on_surface_ = allowed && allowed->directions.size() > 1 &&
                !system_->model().graph.Uses(system_->model().events[0].difference,
                                             ~(kParameter | kPosition));
}

std::optional<Values> StartSpread::At(EnergyShell& shell, int index) const {
  const int n = system_->program().coordinates;
  enum class Way { kOnSurface, kAnywhere, kPartway };
  for (const Way way : {Way::kOnSurface, Way::kAnywhere, Way::kPartway}) {
    if (way == Way::kOnSurface && !on_surface_) continue;
    const int64_t work_limit = shell.work() + kAttemptsWork;
    for (int attempt = 0; attempt < kMaxAttempts && shell.work() < work_limit; ++attempt) {
      const Point shares = KroneckerPoint(index + attempt * kMaxSectionStarts, 2 * n + 1);
      const std::optional<Point> positions =
          way == Way::kPartway ? region_.Towards(shell, shares, on_surface_)
                               : region_.At(shell, shares, way == Way::kOnSurface);
      if (!positions) continue;
      std::optional<Values> values =
          Launch(shell, *positions, absl::MakeConstSpan(shares).subspan(n));
      for (int k = 1; k < kMaxHeadings && !values && system_->model().canonical; ++k) {
        values = Launch(shell, *positions, KroneckerPoint(index + k, n + 1));
      }
      if (!values) continue;
      shell.Charge(StartingWork(*system_));
      if (CanRun(*values)) return values;
    }
  }
  return std::nullopt;
}

std::optional<Values> StartSpread::Launch(EnergyShell& shell, const Point& positions,
                                          absl::Span<const double> shares) const {
  const size_t n = positions.size();
  const std::optional<AllowedRates> allowed = shell.Allowed(positions, Point(n));
  if (!allowed) return std::nullopt;
  // Where H is not convex, the momenta say nothing of the way that the motion goes.
  const Model& model = system_->model();
  const bool aims = on_surface_ && (allowed->positive || !model.canonical);
  const Point normal = aims ? shell.SurfaceNormal(positions) : Point(n);
  Point slopes;
  for (const Point& direction : allowed->directions) slopes.push_back(Dot(normal, direction));
  const Point heading = Heading(shares, slopes);
  Point direction(n);
  for (size_t k = 0; k < heading.size(); ++k) {
    direction = Moved(direction, heading[k], allowed->directions[k]);
  }
  bool backwards =
      on_surface_ && model.events[0].direction == Direction::kBoth && shares.back() < 0.5;
  if (signed_rate_) {
    const int i = *signed_rate_;
    const double change =
        shell.RateOf(i, positions, direction) - shell.RateOf(i, positions, Point(n));
    backwards = (change < 0) != (GivenRate(values_, i).value < 0);
  }
  const std::optional<Point> rates =
      shell.Reach(positions, {allowed->slowest, Moved(Point(n), backwards ? -1 : 1, direction)});
  const bool must_cross_forwards = model.canonical && on_surface_ && !signed_rate_ &&
                                   model.events[0].direction != Direction::kBoth;
  if (rates && must_cross_forwards && shell.CrossesBackwards(positions, *rates))
    return std::nullopt;
  return rates ? std::optional(WithState(values_, positions, *rates)) : std::nullopt;
}

// A stop may use rates, accelerations and forces, and only a run knows them all.
bool StartSpread::CanRun(const Values& values) const {
  absl::StatusOr<Run> run = Run::Start(system_, values, {.end_time = 0});
  if (!run.ok()) return false;
  Batch batch = run->NewBatch(1);
  while (!run->finished()) {
    batch.Clear();
    run->Advance(kWorkPerMillisecond, batch);
  }
  return run->summary().outcome == Outcome::kCompleted;
}

}  // namespace atwood::section_internal
