#include "server/course/corrections.h"

#include <algorithm>
#include <set>
#include <vector>

#include "absl/strings/str_cat.h"
#include "core/formula/print/print.h"

namespace atwood::server::course_internal {
namespace {

// One aspect of an assignment, in a form that can be compared whatever the order of its file.
using Texts = std::multiset<std::string>;

template <typename Named>
Texts NamesOf(const std::vector<Named>& list) {
  Texts names;
  for (const Named& each : list) names.insert(each.name);
  return names;
}

void AddValues(const std::vector<WrittenValue>& values, Texts& texts) {
  for (const WrittenValue& each : values) texts.insert(each.name + "=" + each.value.text);
}

Texts FormulasOf(const Model& model) {
  std::vector<Expr> formulas = EachCoordinate(model, &Coordinate::force);
  formulas.push_back(model.lagrangian);
  for (const Constraint& constraint : model.constraints) formulas.push_back(constraint.function);
  for (const Friction& friction : model.frictions) {
    formulas.insert(formulas.end(), friction.slip.begin(), friction.slip.end());
    formulas.insert(formulas.end(), {friction.kinetic, friction.static_limit});
  }
  Texts texts;
  for (const Expr formula : formulas) {
    texts.insert(Print(model.graph, formula).value_or(Printed{}).text);
  }
  return texts;
}

Texts ValuesOf(const Assignment& assignment) {
  Texts texts;
  AddValues(assignment.model.parameters, texts);
  AddValues(assignment.model.initial, texts);
  for (const Variation& range : assignment.vary) {
    texts.insert(absl::StrCat(range.name, "=", range.from.text, "..", range.to.text));
  }
  return texts;
}

Texts KeyOf(const Part& part) {
  Texts texts;
  for (const auto* text : {&part.answer, &part.satisfies, &part.mode, &part.at, &part.until}) {
    if (*text) texts.insert((*text)->text);
  }
  for (const SourceText& column : part.columns) texts.insert(column.text);
  for (size_t i = 0; i < part.answers.size(); ++i) {
    texts.insert(absl::StrCat(i, ":", part.answers[i].text));
  }
  for (const ChoiceOption& option : part.options) {
    for (const SourceText& when : option.when) texts.insert(option.key.text + ":" + when.text);
  }
  AddValues(part.order, texts);
  AddValues(part.given, texts);
  AddValues(part.about, texts);
  return texts;
}

const Part* FindNamed(const Assignment& assignment, const std::string& name) {
  const auto found = std::ranges::find(assignment.parts, name, &Part::name);
  return found == assignment.parts.end() ? nullptr : &*found;
}

// The description belongs to every part, since the questions may be written there.
std::string WordingOf(const Assignment& assignment, const Part& part) {
  return absl::StrCat(assignment.description.text, part.title, part.ask.text);
}

// Tells whether a part of one version asks what a part of the next does.
class QuestionMatcher {
 public:
  QuestionMatcher(const Assignment& last, const Assignment& next) : last_(last), next_(next) {
    for (const Part& old : last.parts) {
      const Part* const now = FindNamed(next, old.name);
      if (now != nullptr && KeyOf(*now) != KeyOf(old)) ++changed_keys_;
    }
  }

  // They must have the same kind, and two of the same name, wording and key.
  bool operator()(const Part& old, const Part& now) const {
    const std::string wording = WordingOf(last_, old);
    // Two empty texts are no likeness. But if only one key has changed, it was most likely mended.
    const bool same_wording = last_.title == next_.title && wording == WordingOf(next_, now) &&
                              (!wording.empty() || changed_keys_ <= 1);
    return old.kind == now.kind &&
           int{old.name == now.name} + int{same_wording} + int{KeyOf(old) == KeyOf(now)} >= 2;
  }

 private:
  const Assignment &last_, &next_;
  int changed_keys_ = 0;
};

const Assignment* FindProblem(const Sheet& sheet, const std::string& name) {
  const auto found = std::ranges::find(sheet.problems, name, &Assignment::name);
  return found == sheet.problems.end() ? nullptr : &*found;
}

std::optional<std::string> WhyAnotherProblem(const Assignment& last, const Assignment& next) {
  const Model &before = last.model, &after = next.model;
  if (NamesOf(before.coordinates) != NamesOf(after.coordinates)) {
    return "its model is of another system";
  }
  const QuestionMatcher matches(last, next);
  const size_t kept = std::ranges::count_if(last.parts, [&](const Part& old) {
    return std::ranges::any_of(next.parts, [&](const Part& part) { return matches(old, part); });
  });
  const size_t fewer = std::min(last.parts.size(), next.parts.size());
  if (2 * kept < fewer) return "most of its questions are new";

  const bool retitled = last.title != next.title;
  std::vector<const char*> changes;
  if (retitled || before.title != after.title) {
    changes.push_back("title");
  } else if (last.description.text != next.description.text ||
             before.description != after.description) {
    changes.push_back("description");
  }
  if (FormulasOf(before) != FormulasOf(after)) changes.push_back("model");
  if (ValuesOf(last) != ValuesOf(next)) changes.push_back("values");
  if (kept < fewer || (retitled && last.parts.size() != next.parts.size())) {
    changes.push_back("questions");
  }
  if (changes.size() < 2) return std::nullopt;
  return absl::StrCat("both its ", changes[0], " and its ", changes[1], " differ");
}

}  // namespace

bool KeepsQuestion(const Sheet& last, const Sheet& next, const std::string& part) {
  for (const Assignment& before : last.problems) {
    const Part* const old = FindNamed(before, part);
    const Assignment* const after = FindProblem(next, before.name);
    if (old == nullptr || after == nullptr) continue;
    const Part* const now = FindNamed(*after, part);
    // A problem that keeps only its name is not told from a correction by the rest of the sheet.
    return now != nullptr && QuestionMatcher(before, *after)(*old, *now) &&
           !(last.lists_problems() && WhyAnotherProblem(before, *after));
  }
  return false;
}

std::optional<std::string> WhyNotACorrection(const Sheet& last, const Sheet& next) {
  if (!last.lists_problems() && !next.lists_problems()) {
    return WhyAnotherProblem(last.problems.front(), next.problems.front());
  }
  const size_t kept = std::ranges::count_if(last.problems, [&](const Assignment& before) {
    const Assignment* const after = FindProblem(next, before.name);
    return after != nullptr && !WhyAnotherProblem(before, *after);
  });
  const size_t fewer = std::min(last.problems.size(), next.problems.size());
  if (2 * kept < fewer) return "most of its problems are new";
  if (last.title != next.title && (kept < fewer || last.problems.size() != next.problems.size())) {
    return "both its title and its problems differ";
  }
  return std::nullopt;
}

}  // namespace atwood::server::course_internal
