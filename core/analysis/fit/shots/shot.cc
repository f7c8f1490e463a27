#include "core/analysis/fit/shots/shot.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "absl/strings/str_cat.h"
#include "base/diagnostic.h"
#include "core/analysis/fit/shots/differences.h"
#include "core/analysis/fit/shots/motion.h"
#include "core/analysis/fit/shots/placement.h"
#include "core/analysis/fit/shots/variations.h"
#include "core/mechanics/equations/program.h"
#include "core/numeric/estimate.h"

namespace atwood::fit {
namespace {

using shots_internal::Motion;
using shots_internal::Variable;
using shots_internal::Variation;

// Where nothing can happen briefly, a rough shot takes steps this many times as long as a run may.
constexpr double kLongerSteps = 8;
// A rough shot uses the noise of an earlier one whose length is within this factor of its own.
constexpr double kSimilarSpan = 1.5;

// Whether each parameter is in a formula that a run evaluates, and not only in other values.
std::vector<bool> ParametersInUse(const Model& model) {
  std::vector<Expr> formulas{model.lagrangian, model.energy};
  for (const Coordinate& q : model.coordinates)
    formulas.insert(formulas.end(), {q.force, q.velocity});
  for (const Constraint& each : model.constraints) {
    formulas.insert(formulas.end(), {each.function, each.restitution});
  }
  for (const Friction& each : model.frictions) {
    formulas.insert(formulas.end(), {each.kinetic, each.static_limit});
    formulas.insert(formulas.end(), each.slip.begin(), each.slip.end());
  }
  for (const auto* columns : {&model.outputs, &model.invariants}) {
    for (const NamedFormula& column : *columns) formulas.push_back(column.formula);
  }
  const std::vector<Expr> nodes = model.graph.Beneath(formulas);
  std::vector<bool> used(model.parameter_symbols.size());
  for (size_t i = 0; i < used.size(); ++i) {
    used[i] = std::ranges::binary_search(nodes, model.parameter_symbols[i].id, {}, &Expr::id);
  }
  return used;
}

// What the shots of one table share.
struct TableShots {
  struct Series {
    absl::Span<const double> times;
    std::vector<int> places;  // Of each of those, among the table's.
  };

  TableShots(const FitProblem& problem, int table) {
    for (const FitSeries& each : problem.series) {
      if (each.table != table) continue;
      const auto middle =
          times.insert(times.end(), each.measured.times.begin(), each.measured.times.end());
      std::inplace_merge(times.begin(), middle, times.end());
      times.erase(std::unique(times.begin(), times.end()), times.end());
      series.push_back({each.measured.times, std::vector<int>(each.measured.times.size())});
      columns.push_back(each.column);
      double& size = sizes.emplace_back(0);
      for (const double value : each.measured.values) size = std::max(size, std::abs(value));
    }
    for (Series& each : series) {
      int place = 0;
      for (size_t i = 0; i < each.times.size(); ++i) {
        while (times[place] < each.times[i]) ++place;
        each.places[i] = place;
      }
    }

    const Values& values = problem.rules.values();
    variables.resize(problem.unknowns.size() + values.initial.size());
    held.resize(values.initial.size());
    for (size_t i = 0; i < held.size(); ++i) held[i] = values.initial[i].derived;
    for (size_t j = 0; j < problem.unknowns.size(); ++j) {
      const FitUnknown& unknown = problem.unknowns[j];
      if (!unknown.table) variables[j].usual_size = std::abs(unknown.guess);
      const size_t initial = unknown.rule - values.parameters.size();
      if (unknown.table == table && initial < held.size()) held[initial] = true;
    }
  }

  std::vector<double> times;  // Of all its series, each once.
  std::vector<Series> series;
  std::vector<int> columns;
  std::vector<double> sizes;        // The largest measurement of each series.
  std::vector<bool> held;           // Whether each initial value must not give way to a constraint.
  std::vector<Variable> variables;  // The unknowns, and then the entries of a state.
  struct {
    double level = 0, span = 0;
  } noise;  // As last measured, and over what time.
};

}  // namespace

class Shooter::Methods {
 public:
  explicit Methods(const FitProblem& problem)
      : problem_(problem),
        has_variations_(shots_internal::HasVariations(*problem.system)),
        in_use_(ParametersInUse(problem.system->model())),
        none_held_(problem.rules.values().initial.size()),
        placement_(problem.system->model()) {}

  absl::Status Shoot(const ShotRequest& request, Spend spend, Shot& shot) {
    if (!Repeats(request)) {
      has_motion_ = false;
      Adopt(request);
      placement_.OpenContacts();
      ATWOOD_ASSIGN_OR_RETURN(values_, Launch(inputs_));
      if (has_state()) placement_.CloseContacts();
      ATWOOD_RETURN_IF_ERROR(Follow(problem_, values_, stretch_, request.passes_stops, spend,
                                    motion_, varies() ? &path_ : nullptr));
      has_motion_ = true;
    }
    shot.predictions.resize(cells_.size());
    for (size_t i = 0; i < cells_.size(); ++i) shot.predictions[i] = motion_.cells[cells_[i]];
    const auto end_state = absl::MakeConstSpan(motion_.cells).subspan(stretch_.measured_cells());
    shot.end_state.assign(end_state.begin(), end_state.end());
    shot.stop_time = motion_.stop ? std::optional(motion_.stop->time) : std::nullopt;
    shot.stop_reason = motion_.stop ? motion_.stop->reason : "";

    const size_t width = request.with_sensitivities ? inputs_.size() : 0;
    shot.sensitivities.assign(cells_.size() * width, 0);
    shot.end_sensitivities.assign(end_state.size() * width, 0);
    shot.sensitivity_errors.assign(width, 0);
    return width > 0 ? FindSensitivities(spend, shot) : absl::OkStatus();
  }

 private:
  size_t unknown_count() const { return problem_.unknowns.size(); }
  bool has_state() const { return inputs_.size() > unknown_count(); }
  bool varies() const { return has_variations_ && request_.tolerance > 0; }

  bool Repeats(const ShotRequest& request) const {
    const absl::Span<const double> inputs = inputs_;
    return has_motion_ && request.table == request_.table && request.begin == request_.begin &&
           request.end == request_.end && request.tolerance == request_.tolerance &&
           request.passes_stops == request_.passes_stops &&
           request.numbers == inputs.first(unknown_count()) &&
           request.state == inputs.subspan(unknown_count());
  }

  void Adopt(const ShotRequest& request) {
    request_ = request;
    request_.numbers = request_.state = {};
    inputs_.assign(request.numbers.begin(), request.numbers.end());
    inputs_.insert(inputs_.end(), request.state.begin(), request.state.end());
    if (request.table >= tables_.size()) tables_.resize(request.table + 1);
    std::unique_ptr<TableShots>& slot = tables_[request.table];
    if (!slot) slot = std::make_unique<TableShots>(problem_, request.table);
    table_ = slot.get();

    const auto within = [&](absl::Span<const double> times) {
      return std::pair(std::ranges::lower_bound(times, request.begin) - times.begin(),
                       std::ranges::upper_bound(times, request.end) - times.begin());
    };
    const auto [first, last] = within(table_->times);
    std::vector<double>& times = stretch_.times;
    times.assign(table_->times.begin() + first, table_->times.begin() + last);
    const double start = has_state() ? request.begin : 0;
    const bool adds_start = times.empty() || times.front() > start;
    if (adds_start) times.insert(times.begin(), start);
    if (times.back() < request.end) times.push_back(request.end);
    stretch_.columns = table_->columns;

    cells_.clear();
    const size_t width = table_->series.size();
    for (size_t s = 0; s < width; ++s) {
      const TableShots::Series& series = table_->series[s];
      const auto [from, to] = within(series.times);
      cells_.reserve(cells_.size() + (to - from));
      for (auto i = from; i < to; ++i) {
        cells_.push_back((series.places[i] - first + (adds_start ? 1 : 0)) * width + s);
      }
    }
  }

  // The values from which a run sets out, given the unknowns and then any state.
  absl::StatusOr<Values> Launch(absl::Span<const double> inputs) {
    if (!std::ranges::all_of(inputs, [](double x) { return std::isfinite(x); })) {
      return absl::OutOfRangeError("the motion cannot start from a value that is not finite");
    }
    ATWOOD_ASSIGN_OR_RETURN(Values values,
                            problem_.ValuesFor(request_.table, inputs.first(unknown_count())));
    const absl::Span<const double> state = inputs.subspan(unknown_count());
    for (size_t i = 0; i < state.size(); ++i) values.initial[i].value = state[i];
    // Steps are judged by the table's length, whatever the stretch and the model's own duration.
    const double length = std::max(request_.end, table_->times.empty() ? 0 : table_->times.back());
    const Program& program = problem_.system->program();
    const bool is_plain = varies() && !program.uses_time && program.sharp_features.empty();
    values.duration = is_plain ? kLongerSteps * length : length;
    placement_.Place(stretch_.times[0], has_state() ? none_held_ : table_->held, has_state(),
                     values);
    return values;
  }

  // Whether a run from `values` would be that of the shot itself.
  bool ChangesNothing(const Values& values) const {
    for (size_t i = 0; i < in_use_.size(); ++i) {
      if (in_use_[i] && values.parameters[i].value != values_.parameters[i].value) return false;
    }
    return std::ranges::equal(values.initial, values_.initial, {}, &Quantity::value,
                              &Quantity::value);
  }

  absl::Status FindSensitivities(Spend spend, Shot& shot) {
    const bool central = request_.tolerance == 0;
    differences_.Centre(stretch_, motion_, table_->sizes, central);
    const auto variables = absl::MakeSpan(table_->variables).first(inputs_.size());
    for (size_t j = 0; j < variables.size(); ++j) variables[j].value = inputs_[j];
    std::vector<size_t> wanted;
    for (size_t j = 0; j < variables.size(); ++j) {
      const std::optional<int> table =
          j < unknown_count() ? problem_.unknowns[j].table : std::nullopt;
      if (!table || (*table == request_.table && !has_state())) wanted.push_back(j);
    }
    if (varies()) ATWOOD_RETURN_IF_ERROR(FindByVariations(wanted, spend, shot));
    if (!wanted.empty()) ATWOOD_RETURN_IF_ERROR(MeasureNoise(spend));
    for (const size_t j : wanted) ATWOOD_RETURN_IF_ERROR(FindByDifferences(j, spend, shot));
    return absl::OkStatus();
  }

  // The change in input `j` over which the equations and the start are about linear, if it is
  // known.
  std::optional<double> LinearRange(size_t j) const {
    const size_t n = values_.initial.size() / 2;
    const size_t initial =
        j < unknown_count() ? problem_.unknowns[j].rule - in_use_.size() : j - unknown_count();
    if (initial < 2 * n) return differences_.scales()[table_->series.size() + initial / n];
    const Variable& variable = table_->variables[j];
    if (variable.usual_size > 0) return differences_.SizeOf(variable);
    if (!variable.reach) return std::nullopt;
    return std::min(differences_.SizeOf(variable), std::max(*variable.reach, std::abs(inputs_[j])));
  }

  // Takes from `wanted` the columns that it finds.
  absl::Status FindByVariations(std::vector<size_t>& wanted, Spend spend, Shot& shot) {
    std::vector<size_t> tried;
    std::vector<Variation> variations;
    variations.reserve(wanted.size());
    for (const size_t j : wanted) {
      const std::optional<double> range = LinearRange(j);
      if (!range) continue;
      std::vector<double> moved = inputs_;
      moved[j] += Variation::kShare * *range;
      const absl::StatusOr<Values> values = Launch(moved);
      if (!values.ok() || ChangesNothing(*values)) continue;
      tried.push_back(j);
      variations.push_back({.start = path_.start, .step = moved[j] - inputs_[j]});
      Start& start = variations.back().start;
      const size_t n = start.positions.size();
      for (size_t i = 0; i < in_use_.size(); ++i) {
        if (in_use_[i]) start.parameters[i] = values->parameters[i].value;
      }
      for (size_t i = 0; i < n; ++i) {
        start.positions[i] = values->initial[i].value;
        start.rates[i] = values->initial[n + i].value;
      }
    }
    ATWOOD_RETURN_IF_ERROR(Vary(*problem_.system, stretch_, motion_, path_, differences_.scales(),
                                spend, absl::MakeSpan(variations)));
    for (size_t k = 0; k < tried.size(); ++k) {
      const std::optional<double> error = variations[k].error;
      if (!error) continue;
      Write(tried[k], variations[k].slopes, *error, shot);
      std::erase(wanted, tried[k]);
    }
    return absl::OkStatus();
  }

  // No formula could give it, since chaos magnifies it by any factor.
  absl::Status MeasureNoise(Spend spend) {
    auto& noise = table_->noise;
    const double span = stretch_.times.back() - stretch_.times.front();
    if (request_.tolerance > 0 && noise.level > 0 &&
        std::max(span, noise.span) <= kSimilarSpan * std::min(span, noise.span)) {
      return absl::OkStatus();
    }
    constexpr double kOtherSteps = 1.04;
    Values values = values_;
    values.duration = kOtherSteps * values.duration.value_or(0);
    for (Quantity& parameter : values.parameters) parameter.value *= 1 - 2 * kEpsilon;
    for (size_t i = 0; i < values.initial.size(); ++i) {
      values.initial[i].value *= 1 + (i % 2 == 0 ? 2 : -2) * kEpsilon;
    }
    Motion shaken;
    absl::Status status = Follow(problem_, values, stretch_, /*passes_stops=*/true, spend, shaken);
    if (absl::IsCancelled(status)) return status;
    noise = {differences_.NoiseFrom(status.ok() ? shaken : motion_), span};
    return absl::OkStatus();
  }

  absl::Status FindByDifferences(size_t j, Spend spend, Shot& shot) {
    std::vector<double> moved = inputs_;
    const auto neighbour = [&](double value, Motion& motion) -> absl::Status {
      moved[j] = value;
      ATWOOD_ASSIGN_OR_RETURN(const Values values, Launch(moved));
      // The shot itself may end a hair short of a stop.
      if (!ChangesNothing(values)) {
        return Follow(problem_, values, stretch_, /*passes_stops=*/true, spend, motion);
      }
      motion = motion_;
      return absl::OkStatus();
    };
    ATWOOD_ASSIGN_OR_RETURN(
        const double error,
        differences_.Differentiate(table_->variables[j], table_->noise.level, neighbour));
    Write(j, differences_.slopes(), error, shot);
    return absl::OkStatus();
  }

  void Write(size_t j, absl::Span<const double> slopes, double error, Shot& shot) const {
    shot.sensitivity_errors[j] = error;
    const size_t width = inputs_.size();
    for (size_t i = 0; i < cells_.size(); ++i)
      shot.sensitivities[i * width + j] = slopes[cells_[i]];
    for (size_t i = 0; i < shot.end_state.size(); ++i) {
      shot.end_sensitivities[i * width + j] = slopes[stretch_.measured_cells() + i];
    }
  }

  const FitProblem& problem_;
  const bool has_variations_;
  const std::vector<bool> in_use_, none_held_;
  shots_internal::Placement placement_;
  shots_internal::Differences differences_;
  std::vector<std::unique_ptr<TableShots>> tables_;  // Each is made when it is first needed.

  // Of the last shot.
  ShotRequest request_;
  std::vector<double> inputs_;  // Its numbers, and then its state.
  TableShots* table_ = nullptr;
  shots_internal::Stretch stretch_;
  std::vector<size_t> cells_;  // That of each prediction, in a Motion.
  Values values_;
  Motion motion_;
  Path path_;
  bool has_motion_ = false;
};

Shooter::Shooter(const FitProblem& problem) : methods_(std::make_unique<Methods>(problem)) {}
Shooter::~Shooter() = default;

absl::Status Shooter::Shoot(const ShotRequest& request, Spend spend, Shot& shot) {
  absl::Status status = methods_->Shoot(request, spend, shot);
  if (const std::optional<Diagnostic> diagnostic = DiagnosticOf(status)) {
    return absl::OutOfRangeError(absl::StrCat("the motion cannot start: ", diagnostic->cause));
  }
  return status;
}

}  // namespace atwood::fit
