#include "core/grading/disclosure.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>
#include <optional>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "core/formula/parse/parser.h"
#include "core/grading/assignment/variant.h"

namespace atwood::grading_internal {
namespace {

using Quantities = std::vector<Quantity>;

// Two numbers that agree this well are the same quantity, and not near each other by chance.
constexpr double kSame = 1e-9;
// After this many trials of a part, it is taken to need every other value in question.
constexpr int kMostTrials = 12;

// Up to its sign.
bool IsNear(double value, double key, double tolerance) {
  return key != 0 && std::abs(std::abs(value) - std::abs(key)) <= tolerance * std::abs(key);
}

bool Gives(const Part& part, const std::string& name) {
  return std::ranges::count(part.given, name, &WrittenValue::name) > 0;
}

// Whether `value`, as written, is a formula of the model's parameters.
bool IsTie(const Model& model, const std::string& value) {
  Graph graph;
  Scope scope;
  for (const WrittenValue& parameter : model.parameters) {
    scope.Define(parameter.name, graph.Symbol(parameter.name, kParameter));
  }
  return graph.Uses(ParseFormula({value}, {"a value"}, scope, graph).value_or(Expr{}), kParameter);
}

// A setting that changes `quantity` by `share` of its size, or by `share` if it is zero.
Setting Nudged(const Quantity& quantity, double share) {
  return {quantity.name, NumberText(quantity.value == 0 ? share : quantity.value * (1 + share))};
}

std::vector<Setting> WithGiven(absl::Span<const Setting> variant, const Part& part) {
  std::vector<Setting> settings(variant.begin(), variant.end());
  for (const WrittenValue& given : part.given) settings.push_back({given.name, given.value.text});
  return settings;
}

// The parameters, and then the initial values.
absl::StatusOr<Quantities> AllValues(const Model& model, absl::Span<const Setting> settings) {
  ATWOOD_ASSIGN_OR_RETURN(Values values, ResolveValues(model, "", settings));
  std::ranges::copy(values.GivenStart(), std::back_inserter(values.parameters));
  return std::move(values.parameters);
}

// Every value in a problem, with the part that it is given for, if any.
std::vector<std::pair<std::string, Quantity>> EachValue(const Problem& problem) {
  std::vector<std::pair<std::string, Quantity>> all;
  for (const auto* list : {&problem.parameters, &problem.initial}) {
    for (const Quantity& quantity : *list) all.emplace_back("", quantity);
  }
  for (const Problem::Question& question : problem.parts) {
    for (const Quantity& quantity : question.given) all.emplace_back(question.name, quantity);
  }
  return all;
}

}  // namespace

Disclosure::Disclosure(const Assignment& assignment,
                       absl::Span<const std::unique_ptr<const Judge>> judges)
    : assignment_(assignment),
      judges_(judges),
      variant_(DrawVariant(assignment, "check-1").value_or(std::vector<Setting>())),
      withheld_(assignment.hide.begin(), assignment.hide.end()),
      views_(judges.size(), {withheld_}) {
  // The check reports a variant that has no values.
  if (!AllValues(assignment.model, variant_).ok()) variant_.clear();
  values_ = AllValues(assignment.model, variant_).value_or(Quantities());
  for (const Quantity& quantity : values_) {
    if (IsTie(assignment.model, quantity.text)) derived_.insert(quantity.name);
  }
  const Names keys = KeysToWithhold();
  WithholdFollowers(keys);
  StateFormulas(keys);
}

// The values that are worked out to be the key of a part, and that no other part needs.
Disclosure::Names Disclosure::KeysToWithhold() {
  std::map<std::string, std::set<size_t>> askers;
  for (size_t i = 0; i < views_.size() && !derived_.empty(); ++i) {
    // A key at a later time may take long to find, so it is left to the check.
    if (assignment_.parts[i].at) continue;
    for (const ShownKey& shown : ShownKeys(i)) {
      if (shown.derived && !shown.given) askers[shown.name].insert(i);
    }
  }
  Names keys;
  for (const auto& [name, parts] : askers) {
    keys.insert(name);
    for (size_t i = 0; i < views_.size(); ++i) {
      if (parts.contains(i) || !Needs(i, name)) continue;
      keys.erase(name);
      views_[i].errors.push_back(
          {assignment_.parts[i].key.PlaceAt(),
           absl::StrCat("students need ", Quoted(name), " here, but it is the key of the part ",
                        Quoted(assignment_.parts[*parts.begin()].name)),
           absl::StrCat("if they can work it out from the text, add ", Quoted(name),
                        " to `hide`; if not, ask for something else there")});
    }
  }
  return keys;
}

void Disclosure::WithholdFollowers(const Names& keys) {
  Names secrets = withheld_, needed;
  secrets.insert(keys.begin(), keys.end());
  for (const std::string& secret : secrets) {
    const bool hidden = assignment_.Hides(secret);
    const Names usual = FollowersOf(secret, Part());
    withheld_.insert(secret);
    withheld_.insert(usual.begin(), usual.end());
    for (size_t i = 0; i < views_.size(); ++i) {
      const Part& part = assignment_.parts[i];
      if (!hidden && Gives(part, secret)) continue;
      Names followers = part.given.empty() ? usual : FollowersOf(secret, part);
      views_[i].withheld.insert(secret);
      views_[i].withheld.insert(followers.begin(), followers.end());
      withheld_.insert(followers.begin(), followers.end());
      std::erase_if(followers, [&](const std::string& name) { return secrets.contains(name); });
      // The followers are then the student's only way to the hidden value.
      if (!hidden || followers.empty() || !Needs(i, secret)) continue;
      needed.insert(followers.begin(), followers.end());
      const std::string list = QuotedList(std::vector(followers.begin(), followers.end()));
      views_[i].errors.push_back(
          {part.key.PlaceAt(),
           absl::StrCat("students may need ", list, " here, but that gives away the hidden ",
                        Quoted(secret)),
           absl::StrCat("if they do not need it, add ", list,
                        " to `hide`; if they do, give it a number, and write what is hidden as a "
                        "formula of it")});
    }
  }
  for (const std::string& name : needed) {
    withheld_.erase(name);
    for (PartView& view : views_) view.withheld.erase(name);
  }
}

void Disclosure::StateFormulas(const Names& keys) {
  for (size_t i = 0; i < views_.size() && !withheld_.empty(); ++i) {
    const Part& part = assignment_.parts[i];
    for (const Quantity& quantity :
         AllValues(assignment_.model, WithGiven(variant_, part)).value_or(Quantities())) {
      const std::string& name = quantity.name;
      if (views_[i].withheld.contains(name) && !assignment_.Hides(name) &&
          (Gives(part, name) || (!keys.contains(name) && Needs(i, name)))) {
        views_[i].formulas.push_back(absl::StrCat("`", name, " = ", quantity.text, "`"));
      }
    }
  }
}

// The values that change with `source`, once the part's `given` is applied.
Disclosure::Names Disclosure::FollowersOf(const std::string& source, const Part& part) const {
  Names followers;
  if (derived_.empty() && part.given.empty()) return followers;
  std::vector<Setting> settings = WithGiven(variant_, part);
  const Quantities usual = AllValues(assignment_.model, settings).value_or(Quantities());
  const auto own = std::ranges::find(usual, source, &Quantity::name);
  if (own == usual.end()) return followers;
  settings.push_back(Nudged(*own, 0x1p-20));
  const Quantities moved = AllValues(assignment_.model, settings).value_or(usual);
  for (size_t k = 0; k < usual.size(); ++k) {
    if (usual[k].value != moved[k].value && usual[k].name != source) {
      followers.insert(usual[k].name);
    }
  }
  return followers;
}

// Whether the part's answer changes with the value `name`.
bool Disclosure::Needs(size_t part, const std::string& name) {
  const auto value = std::ranges::find(values_, name, &Quantity::name);
  if (value == values_.end() || !DependsOnVariant(assignment_.parts[part].kind)) return false;
  std::vector<Setting> other = variant_;
  other.push_back(Nudged(*value, std::numbers::inv_pi));
  return ++views_[part].trials > kMostTrials || judges_[part]->Differs(variant_, other);
}

absl::StatusOr<Problem> Disclosure::Pose(absl::Span<const Setting> variant) const {
  const Model& model = assignment_.model;
  ATWOOD_ASSIGN_OR_RETURN(const Quantities usual, AllValues(model, variant));
  Problem problem{.title = assignment_.title,
                  .description = assignment_.description.text,
                  .model_title = model.title,
                  .model_description = model.description,
                  .varies = !assignment_.vary.empty(),
                  .name = assignment_.name,
                  .solution = {assignment_.solution.text}};
  for (size_t k = 0; k < usual.size(); ++k) {
    if (withheld_.contains(usual[k].name)) continue;
    Quantities& list = k < model.parameters.size() ? problem.parameters : problem.initial;
    list.emplace_back(usual[k]).text.clear();
  }
  for (const Coordinate& q : model.coordinates) {
    if (!q.start_position) problem.coordinates.push_back(q.name);
  }
  for (const Constraint& constraint : model.constraints) {
    if (assignment_.Hides(constraint.name)) continue;
    problem.constraints.push_back(
        {constraint.name, constraint.kind,
         Print(model.graph, constraint.function).value_or(Printed{"…", "\\ldots"})});
  }
  for (const Friction& friction : model.frictions) {
    if (assignment_.Hides(friction.name)) continue;
    for (size_t k = 0; k < friction.slip.size(); ++k) {
      problem.frictions.push_back(
          {model.graph.NameOf(friction.forces[k]),
           Print(model.graph, friction.slip[k]).value_or(Printed{"…", "\\ldots"})});
    }
  }
  for (size_t i = 0; i < views_.size(); ++i) {
    const Part& part = assignment_.parts[i];
    Problem::Question question{.name = part.name,
                               .kind = part.kind,
                               .title = part.title,
                               .ask = part.ask.text,
                               .points = part.points,
                               .names = judges_[i]->names(),
                               .unit = part.unit ? part.unit->text : "",
                               .follow_through = part.follow_through,
                               .several = judges_[i]->takes_several(),
                               .instructions = judges_[i]->instructions()};
    for (const ChoiceOption& option : part.options) {
      question.options.push_back({.prose = {option.text.text}});
    }
    if (!views_[i].formulas.empty()) {
      absl::StrAppend(&question.ask, part.ask.text.empty() ? "" : "\n\n", "In this part, ",
                      absl::StrJoin(views_[i].formulas, ", "), ".");
    }
    ATWOOD_ASSIGN_OR_RETURN(const Quantities own, part.given.empty()
                                                      ? usual
                                                      : AllValues(model, WithGiven(variant, part)));
    for (size_t k = 0; k < own.size(); ++k) {
      const std::string& name = own[k].name;
      const bool is_given = Gives(part, name);
      const bool is_shown_above = own[k].value == usual[k].value && !withheld_.contains(name);
      if (views_[i].withheld.contains(name) || (is_shown_above && !is_given)) continue;
      question.given.push_back(own[k]);
      // A tie keeps its text, which a symbolic answer needs.
      if (!is_given || !IsTie(model, own[k].text)) question.given.back().text.clear();
    }
    for (const SourceText& column : part.columns) question.columns.push_back(column.text);
    problem.parts.push_back(std::move(question));
  }
  return problem;
}

std::vector<Disclosure::ShownKey> Disclosure::ShownKeys(size_t part) const {
  std::vector<ShownKey> shown;
  size_t index = 0;
  for (const std::optional<double>& key : judges_[part]->AllKeys(variant_)) {
    for (ShownKey& each : key ? ValuesThatShow(part, index, *key) : std::vector<ShownKey>()) {
      const auto is_same = [&](const ShownKey& other) {
        return other.name == each.name && other.given == each.given;
      };
      if (std::ranges::none_of(shown, is_same)) shown.push_back(std::move(each));
    }
    ++index;
  }
  return shown;
}

// A value may be near the key by chance, so both are tried again with other parameters.
std::vector<Disclosure::ShownKey> Disclosure::ValuesThatShow(size_t part, size_t index,
                                                             double key) const {
  const double part_tolerance = assignment_.parts[part].tolerance;
  auto candidates = EachValue(Pose(variant_).value_or(Problem()));
  std::erase_if(candidates,
                [&](const auto& each) { return !IsNear(each.second.value, key, part_tolerance); });
  if (candidates.empty()) return {};

  // Each grows by its own share, from 5% to 30%. Steps of the golden ratio keep those far apart.
  std::vector<Setting> other = variant_;
  double step = 0;
  for (const Quantity& each :
       absl::MakeConstSpan(values_).subspan(0, assignment_.model.parameters.size())) {
    if (derived_.contains(each.name)) continue;
    other.push_back(Nudged(each, 0.05 + 0.25 * step));
    step = std::fmod(step + std::numbers::phi, 1);
  }
  const std::optional<double> other_key = judges_[part]->AllKeys(other)[index];
  const auto others = EachValue(Pose(other).value_or(Problem()));

  std::vector<ShownKey> shown;
  for (const auto& [given_for, quantity] : candidates) {
    const bool derived =
        !quantity.text.empty() || (given_for.empty() && derived_.contains(quantity.name));
    const double tolerance = derived && other_key ? part_tolerance : kSame;
    const auto stays_near = [&](const auto& each) {
      return each.first == given_for && each.second.name == quantity.name &&
             IsNear(each.second.value, other_key.value_or(0), tolerance);
    };
    if (IsNear(quantity.value, key, tolerance) &&
        (other_key ? std::ranges::any_of(others, stays_near) : derived)) {
      shown.push_back({quantity.name, derived, !given_for.empty()});
    }
  }
  return shown;
}

Disclosure::Remarks Disclosure::Check(size_t part) const {
  const Part& asked = assignment_.parts[part];
  Remarks remarks;
  for (const ShownKey& shown : ShownKeys(part)) {
    // That a speed after 1 s has the number of g is for the student to find.
    if (asked.at && !shown.derived) continue;
    (shown.derived ? remarks.errors : remarks.warnings)
        .push_back({asked.key.PlaceAt(),
                    absl::StrCat("students are shown the value of ", Quoted(shown.name),
                                 ", and that is this part's key"),
                    absl::StrCat("add ", Quoted(shown.name), " to `hide`")});
  }
  std::ranges::copy(views_[part].errors, std::back_inserter(remarks.errors));
  return remarks;
}

}  // namespace atwood::grading_internal
