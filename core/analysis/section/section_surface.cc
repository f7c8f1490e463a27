#include "core/analysis/section/section_surface.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "core/analysis/section/periodicity.h"
#include "core/model/reader/model_reader.h"

namespace atwood::section_internal {
namespace {

bool IsRelation(absl::string_view text) {
  constexpr absl::string_view kSigns[] = {"=", "<", ">", "≤", "≥"};
  return std::ranges::any_of(kSigns, [&](auto sign) { return absl::StrContains(text, sign); });
}

absl::Status NoSuchEvent(const Model& model, absl::string_view name) {
  std::vector<std::string> events;
  events.reserve(model.events.size());
  for (const Crossing& event : model.events) events.push_back(event.name);
  const std::string meant = absl::StrCat(name, " = 0");
  const bool is_formula = WithSurface(model, meant, Direction::kBoth).ok();
  const std::string ways = absl::StrCat(
      "write an equation, such as ",
      Quoted(is_formula ? meant : model.coordinates.back().name + " = 0"),
      events.empty() ? "" : ", or name one of the model's events: " + QuotedList(events));
  const std::string nearest = is_formula ? "" : DidYouMean(name, events);
  return BadInput({},
                  absl::StrCat("the section's surface ", Quoted(name),
                               " is neither an event of the model nor an equation"),
                  nearest.empty() ? ways : nearest);
}

// The model with the event that `surface` names, or with that equation, as its only event.
absl::StatusOr<Model> Cut(const Model& model, const std::string& surface,
                          std::optional<Direction> direction) {
  if (IsRelation(surface)) {
    return WithSurface(model, surface, direction.value_or(Direction::kRising));
  }
  const auto event = std::ranges::find(model.events, surface, &Crossing::name);
  if (event == model.events.end()) return NoSuchEvent(model, surface);
  Model cut = model;
  cut.events = {*event};
  cut.events[0].direction = direction.value_or(event->direction);
  return cut;
}

// The last coordinate's passing zero if it is an angle, or else an event, or a plane of symmetry,
// or that coordinate's turning round. Where there are only free bodies, it is an angular velocity's
// changing sign.
std::string UsualSurface(const Model& model, const Values& values, const Periodicity& periodicity) {
  std::vector<int> given;
  for (int i = 0; i < model.coordinates.size(); ++i) {
    if (!values.initial[i].derived) given.push_back(i);
  }
  const auto name_of = [&](int i) { return model.coordinates[i].name; };
  if (!given.empty() &&
      (values.initial[given.back()].unit == "rad" || periodicity.Wraps(given.back()))) {
    return absl::StrCat(name_of(given.back()), " = 0");
  }
  if (!model.events.empty()) return model.events[0].name;
  if (given.empty()) return absl::StrCat(model.stand_ins.back().name, " = 0");
  const auto swings = std::ranges::find_if(
      given, [&](int i) { return given.size() > 1 && periodicity.SwingsAboutZero(i); });
  return swings != given.end() ? absl::StrCat(name_of(*swings), " = 0")
                               : absl::StrCat(name_of(given.back()), "' = 0");
}

absl::StatusOr<double> ReadPeriod(const ValueRules& rules, const std::string& text) {
  // It is read as the model's duration would be, which is a time and may use the parameters.
  const absl::StatusOr<std::vector<double>> read = rules.Read("duration", {text});
  if (const std::optional<Diagnostic> fault = DiagnosticOf(read.status())) {
    return BadInput({},
                    absl::StrCat("in the section's period ", Quoted(text), ": ",
                                 absl::StrReplaceAll(fault->cause, {{"`duration`", "the period"}})),
                    "write a time, such as `1.5 s` or `2*pi/Omega`");
  }
  ATWOOD_RETURN_IF_ERROR(read.status());
  const double period = read->front();
  if (period > 0 && std::isfinite(std::numbers::pi / period)) return period;
  return BadInput(
      {}, absl::StrCat("the section's period must be greater than zero, not ", Quoted(text)));
}

// Unset unless the section is to be stroboscopic.
absl::StatusOr<std::optional<double>> PeriodOf(const SectionOptions& options, bool chooses,
                                               const ValueRules& rules, Periodicity& periodicity) {
  if (!options.stroboscopic && options.period.empty()) {
    return chooses && !options.direction ? periodicity.DrivePeriod() : std::nullopt;
  }
  if (!options.surface.empty() || options.direction) {
    return BadInput({}, "a stroboscopic section has no surface and no direction",
                    "it takes the state once in each period; leave them out");
  }
  if (!options.period.empty()) return ReadPeriod(rules, options.period);
  if (const std::optional<double> period = periodicity.DrivePeriod()) return period;
  return BadInput({}, "the model has no drive whose period can be found",
                  "give the period, such as `1.5 s` or `2*pi/Omega`");
}

// sin(π t/T) changes sign once in each period.
Model Strobed(Model model, double period) {
  Graph& graph = model.graph;
  const Expr phase = graph.Mul(graph.Number(std::numbers::pi / period), model.time);
  model.events = {{"period", {}, graph.Make(Op::kSin, phase), Direction::kBoth}};
  return model;
}

// Makes a surface such as θ = 0 come again at every turn, if that angle is wrapped.
std::optional<CompiledSurface::Angle> RepeatAtEachTurn(Model& cut, const Values& values,
                                                       const std::vector<int>& wrapped_columns) {
  if (wrapped_columns.empty()) return std::nullopt;
  Periodicity periodicity(cut, values);
  Expr& difference = cut.events[0].difference;
  const std::optional<int> i = periodicity.OffsetCoordinate(difference);
  if (!i || std::ranges::count(wrapped_columns, *i + 1) == 0) return std::nullopt;
  const double at_zero = periodicity.At(difference, *i, 0);
  const bool rises = periodicity.At(difference, *i, 1) > at_zero;
  difference = cut.graph.Make(Op::kSin, difference);
  return CompiledSurface::Angle{*i + 1, rises ? -at_zero : at_zero};
}

}  // namespace

bool CompiledSurface::Counts(absl::Span<const double> row) const {
  return !angle || std::cos(row[angle->column] - angle->value) > 0;
}

absl::StatusOr<CompiledSurface> CompileSurface(std::shared_ptr<const System> system,
                                               const ValueRules& rules,
                                               const SectionOptions& options) {
  const Model& model = system->model();
  std::string text(absl::StripAsciiWhitespace(options.surface));
  if (options.choose_surface && !text.empty()) {
    return BadInput({}, "the section has a surface, and also asks for one to be chosen",
                    "leave one of them out");
  }
  const bool chooses = options.choose_surface || (text.empty() && model.events.size() != 1);
  Periodicity periodicity(model, rules.values());
  CompiledSurface compiled;
  SectionSurface& surface = compiled.description;
  ATWOOD_ASSIGN_OR_RETURN(surface.period, PeriodOf(options, chooses, rules, periodicity));
  if (options.wrap_angles.value_or(chooses || surface.period)) {
    for (int i = 0; i < model.coordinates.size(); ++i) {
      if (periodicity.Wraps(i)) surface.wrapped_columns.push_back(i + 1);
    }
  }
  if (surface.period) {
    ATWOOD_ASSIGN_OR_RETURN(compiled.system, System::Compile(Strobed(model, *surface.period)));
    return compiled;
  }

  if (text.empty()) {
    text = chooses ? UsualSurface(model, rules.values(), periodicity) : model.events[0].name;
  }
  ATWOOD_ASSIGN_OR_RETURN(Model cut, Cut(model, text, options.direction));
  Direction& direction = cut.events[0].direction;
  if (chooses && !options.direction && direction == Direction::kBoth)
    direction = Direction::kRising;
  surface.direction = direction;
  // An angle that the server chose is met at every turn, even if its column is left unwrapped.
  std::vector<int> turning = surface.wrapped_columns;
  for (int i = 0; chooses && surface.wrapped_columns.empty() && i < model.coordinates.size(); ++i) {
    if (periodicity.Wraps(i)) turning.push_back(i + 1);
  }
  compiled.angle = RepeatAtEachTurn(cut, rules.values(), turning);
  const bool is_unchanged = !IsRelation(text) && !compiled.angle && model.events.size() == 1 &&
                            direction == model.events[0].direction;
  surface.text = std::move(text);
  if (is_unchanged) {
    compiled.system = std::move(system);
  } else {
    ATWOOD_ASSIGN_OR_RETURN(compiled.system, System::Compile(std::move(cut)));
  }
  return compiled;
}

}  // namespace atwood::section_internal
