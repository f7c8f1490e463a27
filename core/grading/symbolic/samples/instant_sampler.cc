#include "core/grading/symbolic/samples/instant_sampler.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "core/formula/print/print.h"
#include "core/grading/assignment/variant.h"
#include "core/grading/symbolic/samples/comparison.h"
#include "core/grading/symbolic/samples/draws.h"

namespace atwood {
namespace {

constexpr int kInstantsWanted = 24, kInstantsForMovedStart = 8, kFewestInstants = 6;
constexpr int kMostMissesInARow = 120, kVariantsForRegimes = 6;
constexpr int64_t kWorkForInstants = 1000 * kWorkPerMillisecond;
constexpr int64_t kWorkToStartRun = kWorkPerMillisecond / 5;
constexpr double kPrecisionAtInstant = 1e-7;
// Of a column's size. A short run is good to a hundredth of this.
constexpr double kErrorOfRun = 1e-12;
// Other values make a slower motion, so an event is awaited for this many durations.
constexpr double kDurationsAwaited = 8;

bool IsVaried(const Assignment& assignment, const std::string& name) {
  return std::ranges::count(assignment.vary, name, &Variation::name) > 0;
}

std::string RegimeOf(const MotionToInstant& reached) {
  std::string regime = reached.stop;
  for (const Event& event : reached.changes) {
    absl::StrAppend(&regime, ";", event.name, ".", static_cast<int>(event.kind));
  }
  return regime;
}

}  // namespace

absl::StatusOr<InstantSampler> InstantSampler::Make(const Assignment& assignment, const Part& part,
                                                    Setup& setup, absl::Span<const Expr> keys,
                                                    std::vector<Expr> uses) {
  Graph& graph = setup.model.graph;
  AskedInstant instant{.time = setup.model.time, .source = *part.at};
  if (!AsksAtAnyTime(part)) {
    ATWOOD_ASSIGN_OR_RETURN(instant, ReadInstant(part, setup));
  }
  ATWOOD_ASSIGN_OR_RETURN(const Margins margins, AssumedMargins(part, setup, graph));
  uses.insert(uses.end(), keys.begin(), keys.end());
  uses.insert(uses.end(), margins.formulas.begin(), margins.formulas.end());
  uses.push_back(instant.time);
  std::vector<NamedFormula> outputs;
  outputs.reserve(setup.model.coordinates.size());
  for (const Coordinate& q : setup.model.coordinates) {
    outputs.push_back({q.name + "''", q.key, q.acceleration});
  }
  ATWOOD_ASSIGN_OR_RETURN(TrueMotion motion,
                          TrueMotion::Make(part, setup, std::move(outputs), uses, instant.name));
  InstantSampler sampler(assignment, part, setup, std::move(motion), std::move(instant));
  sampler.keys_ = Circuit(graph, keys);
  sampler.margins_ = Circuit(graph, margins.formulas);
  sampler.strict_ = margins.strict;
  for (const Expr margin : margins.formulas) sampler.of_state_.push_back(!graph.IsConstant(margin));
  sampler.ignored_.resize(margins.formulas.size());
  ATWOOD_RETURN_IF_ERROR(sampler.LearnRegimes());
  return sampler;
}

InstantSampler::InstantSampler(const Assignment& assignment, const Part& part, const Setup& setup,
                               TrueMotion motion, AskedInstant instant)
    : assignment_(&assignment),
      part_(&part),
      setup_(&setup),
      motion_(std::move(motion)),
      instant_(std::move(instant)),
      ties_(setup.model.graph, setup.ties),
      work_(kWorkForInstants) {
  const Model& model = setup.model;
  const samples_internal::Draws draws(assignment, setup, random_);
  const size_t count = model.parameters.size();
  for (size_t i = 0; i < count; ++i) {
    if (setup.ties[i] != model.parameter_symbols[i]) continue;
    inputs_.push_back({model.parameters[i].name, setup.ties[i], i, draws.IsAngle(i)});
  }
  const std::vector<Quantity> given = setup.values.GivenStart();
  for (size_t i = 0; i < setup.starts.size(); ++i) {
    const NamedStart& start = setup.starts[i];
    if (!start.free) continue;
    inputs_.push_back({start.name, start.meaning, count + i, given[i].unit == "rad", false});
  }
}

absl::Status InstantSampler::LearnRegimes() {
  constexpr int64_t kLeastForRun = 4 * kWorkPerMillisecond, kLongerThanOwn = 8;
  ATWOOD_ASSIGN_OR_RETURN(const Values own, motion_.ValuesFor({}));
  if (AsksAtAnyTime(*part_)) {
    work_for_run_ = kLeastForRun;
    return CheckStart(motion_.system(), own);
  }
  int64_t left = kWorkForKey;
  ATWOOD_ASSIGN_OR_RETURN(const MotionToInstant reached, Reach(motion_, own, instant_, left));
  work_ -= kWorkForKey - left;
  work_for_run_ = std::max(kLeastForRun, kLongerThanOwn * (kWorkForKey - left));
  regimes_.insert(RegimeOf(reached));
  Allowance allowance(kWorkForInstants);
  const Row margins = margins_.At(WithState(PointOf(own), reached, reached.frame), allowance);
  for (size_t k = 0; k < margins.size(); ++k) {
    ignored_[k] = of_state_[k] && (margins[k].lost() || !(margins[k].value() > 0));
  }
  for (int i = 0; i < kVariantsForRegimes && !assignment_->vary.empty(); ++i) {
    ATWOOD_ASSIGN_OR_RETURN(const std::vector<Setting> variant,
                            DrawVariant(*assignment_, absl::StrCat("regime-", i)));
    const absl::StatusOr<Values> values = motion_.ValuesFor(variant);
    if (!values.ok()) continue;
    if (const auto other = RunOnce(*values, {})) regimes_.insert(RegimeOf(*other));
  }
  return absl::OkStatus();
}

absl::StatusOr<SampleSet> InstantSampler::Draw(std::optional<Expr> moved) {
  SampleSet set{.branches = true, .precision = kPrecisionAtInstant};
  const size_t wanted = moved ? kInstantsForMovedStart : kInstantsWanted;
  for (int misses = 0; set.all.size() < wanted && misses < kMostMissesInARow && !spent();) {
    std::optional<Point> point = DrawStart(misses, moved);
    if (point) point = Complete(*std::move(point));
    misses = point ? misses / 2 : misses + 1;
    if (point) set.all.push_back({.point = *std::move(point)});
  }
  if (set.all.size() >= kFewestInstants) return set;
  if (spent()) {
    return BadInput(instant_.source.PlaceAt(),
                    "following enough motions this far takes more work than one part is allowed",
                    "ask about an earlier instant, or ask for a `number`");
  }
  return BadInput(instant_.source.PlaceAt(),
                  "too few motions were found that give `answer` precisely at this instant",
                  "check that `assume` can hold, that `answer` is real there, and that the motion "
                  "is not chaotic");
}

std::vector<Expr> InstantSampler::HeldStarts() const {
  std::vector<Expr> held;
  for (const Input& input : inputs_) {
    if (!input.drawn && !IsVaried(*assignment_, input.name)) held.push_back(input.symbol);
  }
  return held;
}

std::optional<Point> InstantSampler::DrawStart(int failures, std::optional<Expr> moved) {
  constexpr double kSecondsOfMotion = 10;
  work_ -= kWorkToStartRun;
  const auto variant = DrawVariant(*assignment_, absl::StrCat("instant-", ++drawn_));
  const absl::StatusOr<Values> values =
      variant.ok() ? motion_.ValuesFor(*variant) : variant.status();
  if (!values.ok()) return std::nullopt;
  const Model& model = setup_->model;
  Point point = PointOf(*values);
  for (const Input& input : inputs_) {
    Ball& value = point[model.graph[input.symbol].symbol];
    if (input.drawn || input.symbol == moved) {
      value = Ball(DrawNear(value.value(), input.angle, failures));
    }
  }
  const double time = values->duration.value_or(kSecondsOfMotion) * random_.Octaves(-3, 0);
  Assign(model.graph, {model.time}, {Ball(time)}, point);
  return point;
}

// Within a factor of four, or for an angle within its quadrant. The more draws have lately failed,
// the nearer it stays, and the more often it stays put: a constraint may hold only at its value.
double InstantSampler::DrawNear(double own, bool angle, int failures) {
  constexpr double kQuadrant = std::numbers::pi / 2, kPatience = 8, kMostOftenKept = 0.7;
  if (random_.Chance(std::min(kMostOftenKept, (failures - 2 * kPatience) / (4 * kPatience)))) {
    return own;
  }
  const double reach = 1 / (1 + std::pow(failures / kPatience, 2));
  if (own == 0) return reach * random_.SignedOctaves(-3, 0);
  if (!angle) return own * std::pow(random_.Octaves(-2, 2), reach);
  const double quadrant = std::ceil(std::abs(own) / kQuadrant - 1e-9);
  const double other = std::copysign(kQuadrant * (quadrant - random_.Share()), own);
  return own + reach * (other - own);
}

std::optional<Point> InstantSampler::Complete(Point start) {
  constexpr int kEarlierTimes = 6;
  const Model& model = setup_->model;
  Allowance allowance(kWorkForInstants);
  Assign(model.graph, model.parameter_symbols, ties_.At(start, allowance), start);
  for (size_t i = 0; i < model.parameters.size(); ++i) {
    const Ball& value = start[model.graph[model.parameter_symbols[i]].symbol];
    const bool tied = setup_->ties[i] != model.parameter_symbols[i];
    if (tied && value.value() * setup_->values.parameters[i].value < 0) return std::nullopt;
  }
  if (!IsAssumed(start, false)) return std::nullopt;
  const auto is_known = [](const Ball& key) {
    return key.finite() && (key.lost() || key.radius() <= kPrecisionAtInstant / 16 * key.size());
  };
  for (int i = 0; i <= (AsksAtAnyTime(*part_) ? kEarlierTimes : 0); ++i) {
    std::optional<Point> point = Follow(start, true);
    if (point && IsAssumed(*point, true) &&
        std::ranges::all_of(keys_.At(*point, allowance), is_known)) {
      return point;
    }
    Ball& time = start[model.graph[model.time].symbol];
    time = Ball(time.value() / 3);
  }
  return std::nullopt;
}

bool InstantSampler::IsAssumed(const Point& point, bool with_state) const {
  Allowance allowance(kWorkForInstants);
  const Row margins = margins_.At(point, allowance);
  for (size_t k = 0; k < margins.size(); ++k) {
    if (ignored_[k] || (of_state_[k] && !with_state)) continue;
    if (margins[k].lost() ? strict_[k] : !(margins[k].value() > 0)) return false;
  }
  return true;
}

std::optional<Point> InstantSampler::Follow(Point start, bool measured) {
  const Graph& graph = setup_->model.graph;
  std::vector<Setting> settings;
  settings.reserve(inputs_.size());
  for (const Input& input : inputs_) {
    settings.push_back({input.name, NumberText(start[graph[input.symbol].symbol].value())});
  }
  work_ -= kWorkToStartRun;
  const absl::StatusOr<Values> values = motion_.ValuesFor(settings);
  if (!values.ok()) return std::nullopt;
  const std::optional<MotionToInstant> reached = RunOnce(*values, start);
  if (!reached) return std::nullopt;
  const auto is_later = [](const Event& event) { return event.time > 0; };
  if (AsksAtAnyTime(*part_) ? std::ranges::any_of(reached->changes, is_later)
                            : !regimes_.contains(RegimeOf(*reached))) {
    return std::nullopt;
  }
  if (!measured) return WithState(PointOf(*values), *reached, reached->frame);
  const std::optional<MotionToInstant> other = RunOnce(Perturbed(*values), start);
  if (!other) return std::nullopt;
  return WithState(PointOf(*values), *reached, other->frame);
}

std::vector<int> InstantSampler::ParametersThatMatter(const Sample& sample) {
  constexpr double kNudge = 0x1p-7, kLeastChange = 1e-6;
  Allowance allowance(kWorkForInstants);
  const Row usual = keys_.At(sample.point, allowance);
  std::vector<int> indices;
  for (const Input& input : inputs_) {
    if (!input.drawn) continue;
    Point start = sample.point;
    Ball& value = start[setup_->model.graph[input.symbol].symbol];
    value = value * Ball(1 + kNudge);
    const std::optional<Point> point = Follow(std::move(start), true);
    if (!point) continue;
    Row changes = Difference(keys_.At(*point, allowance), usual);
    for (size_t k = 0; k < changes.size(); ++k) {
      changes[k] = changes[k].Widened(kLeastChange * usual[k].size());
    }
    if (AnyNonzero(changes)) indices.push_back(static_cast<int>(input.index));
  }
  return indices;
}

std::optional<MotionToInstant> InstantSampler::RunOnce(Values values, const Point& start) {
  if (spent()) return std::nullopt;
  AskedInstant instant = instant_;
  if (AsksAtAnyTime(*part_)) {
    instant.seconds = start[setup_->model.graph[setup_->model.time].symbol].value();
  } else if (instant.kind != AskedInstant::Kind::kTime && values.duration) {
    *values.duration *= kDurationsAwaited;
  }
  const int64_t allowed = std::min(work_for_run_, work_);
  int64_t left = allowed;
  absl::StatusOr<MotionToInstant> reached = Reach(motion_, values, instant, left);
  work_ -= allowed - left;
  if (!reached.ok() || reached->frame.empty()) return std::nullopt;
  return *std::move(reached);
}

Point InstantSampler::PointOf(const Values& values) const {
  const Model& model = setup_->model;
  Point point(model.graph.symbol_count());
  const size_t count = model.parameters.size();
  const std::vector<Quantity> given = values.GivenStart();
  for (const Input& input : inputs_) {
    const size_t i = input.index;
    point[model.graph[input.symbol].symbol] =
        Ball((i < count ? values.parameters[i] : given[i - count]).value);
  }
  Allowance allowance(kWorkForInstants);
  Assign(model.graph, model.parameter_symbols, ties_.At(point, allowance), point);
  // The rest are normal frequencies.
  for (size_t i = count; i < values.parameters.size(); ++i) {
    const double omega = values.parameters[i].value;
    Assign(model.graph, {motion_.model().parameter_symbols[i]}, {Ball(omega, kErrorOfRun * omega)},
           point);
  }
  return point;
}

// `other` is the last frame of a run that differs only by round-off.
Point InstantSampler::WithState(Point point, const MotionToInstant& reached,
                                absl::Span<const double> other) const {
  constexpr double kMargin = 4;
  const Model& model = setup_->model;
  const std::vector<double>&frame = reached.frame, &largest = reached.largest;
  const auto set = [&](Expr symbol, size_t column, double size) {
    const double radius = kErrorOfRun * size + kMargin * std::abs(frame[column] - other[column]);
    point[model.graph[symbol].symbol] = Ball(frame[column], radius);
  };
  const double time = frame[0], per_time = time > 0 ? 1 / time : 0;
  const size_t n = model.coordinates.size();
  set(model.time, 0, AsksAtAnyTime(*part_) ? 0 : time);
  for (size_t i = 0; i < n; ++i) {
    const Coordinate& q = model.coordinates[i];
    const size_t last = frame.size() - n + i;
    const double speed = largest[1 + n + i] + largest[last] * time;
    set(q.position, 1 + i, largest[1 + i] + (model.canonical ? 0 : largest[1 + n + i] * time));
    set(q.rate, 1 + n + i, speed + (model.canonical ? 0 : largest[1 + i] * per_time));
    set(q.acceleration, last, speed * per_time + largest[last]);
  }
  // The forces follow the energy and its drift.
  size_t column = 2 * n + 3;
  for (const Expr force : ForceSymbols(model)) {
    set(force, column, largest[column]);
    ++column;
  }
  return point;
}

bool MayNeedNumbers(const Assignment& assignment, const Part& part, const Setup& setup) {
  const auto is_number = [&](const NamedStart& start) {
    return start.free ? !IsVaried(assignment, start.name)
                      : !start.meaning.is_zero() && setup.model.graph[start.meaning].roles == 0;
  };
  return std::ranges::any_of(setup.starts, is_number) ||
         (!part.at->text.empty() && absl::ascii_isdigit(part.at->text.front()));
}

}  // namespace atwood
