#include "core/grading/presentation/presentation.h"

#include <algorithm>
#include <map>
#include <string>
#include <utility>

#include "absl/functional/function_ref.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "core/formula/tokens/lexer.h"
#include "core/grading/presentation/figure/figure.h"
#include "core/grading/presentation/markup/blanks.h"
#include "core/grading/presentation/markup/markdown.h"
#include "core/grading/presentation/value_text.h"

namespace atwood {
namespace {

using presentation_internal::TextOfKey;
using presentation_internal::TextOfValue;
using presentation_internal::ValueText;

// Finding the place of a fault takes a pass over the file.
constexpr size_t kMostFaults = 20;

// What a name comes to, or why it cannot be filled in.
using Filler = absl::FunctionRef<absl::StatusOr<ValueText>(const std::string& name)>;

std::vector<std::string> ValueNames(const Model& model) {
  std::vector<std::string> names = StartNames(model);
  for (const WrittenValue& parameter : model.parameters) names.push_back(parameter.name);
  return names;
}

// As the model spells it: "θ₀" and "theta_0" are "theta0".
std::string ModelSpelling(const std::string& name, const std::vector<std::string>& names) {
  return Respell(PlainName(name).value_or(name), names).value_or(name);
}

std::string OwnName(const Part& part) { return part.key.text; }

absl::Status Unknown(const std::string& name, const std::vector<std::string>& known) {
  const std::string fix = DidYouMean(name, known);
  return BadInput({}, "there is no value " + Quoted(name) + " to fill in",
                  !fix.empty()    ? fix
                  : known.empty() ? "to show the braces, put a space between them"
                                  : "the values are " + QuotedList(known));
}

// `text` begins with that of `source`, and any more of it is our own.
Problem::Prose Filled(const SourceText& source, const std::string& text, Filler filler,
                      std::vector<Diagnostic>& faults) {
  std::map<std::string, absl::StatusOr<ValueText>> known;
  std::string filled;
  size_t done = 0;
  for (const Blank& blank : FindBlanks(text)) {
    auto entry = known.find(blank.name);
    if (entry == known.end()) {
      entry = known.emplace(blank.name, filler(blank.name)).first;
      if (const auto fault = DiagnosticOf(entry->second.status());
          fault && faults.size() < kMostFaults) {
        faults.push_back({source.PlaceAt(blank.begin), fault->cause, fault->fix});
      }
    }
    const absl::StatusOr<ValueText>& value = entry->second;
    if (!value.ok()) continue;
    filled.append(text, done, blank.begin - done);
    done = blank.end;
    if (!blank.in_maths) {
      filled += value->Plain();
      continue;
    }
    // A power is of the whole value, and not of its unit.
    const bool needs_brackets =
        text[done] == '^' &&
        (!value->unit.empty() || value->number.find_first_of("-eE") != std::string::npos);
    absl::StrAppend(&filled, needs_brackets ? "(" : "{", value->Latex(),
                    needs_brackets ? ")" : "}");
  }
  filled.append(text, done);
  return {filled, MarkdownToHtml(filled)};
}

const Quantity* FindIn(const std::vector<Quantity>& values, const std::string& name) {
  const auto found = std::ranges::find(values, name, &Quantity::name);
  return found == values.end() ? nullptr : &*found;
}

// Null if it is not among the values that hold for every part.
const Quantity* FindShown(const Problem& posed, const std::string& name) {
  const Quantity* parameter = FindIn(posed.parameters, name);
  return parameter != nullptr ? parameter : FindIn(posed.initial, name);
}

absl::Status WhyNotShown(const Assignment& problem, const std::string& name) {
  const std::vector<std::string> values = ValueNames(problem.model);
  if (std::ranges::count(values, name) > 0) {
    return BadInput(
        {},
        absl::StrCat("the value of ", Quoted(name), " cannot be shown to students, since it ",
                     problem.Hides(name) ? "is hidden" : "would give away a key or a hidden value"),
        "write its name in place of the blank, and keep its value for the `solution`");
  }
  if (std::ranges::count(problem.parts, name, OwnName) > 0) {
    return BadInput({},
                    Quoted(name) + " is a part, whose key may be filled in only in the `solution`");
  }
  return Unknown(name, values);
}

// Of a drawing, which should be able to label whatever `labels` names.
void CheckLabels(const FigureSource& source, const DrawnFigure& figure,
                 std::vector<Diagnostic>& faults) {
  for (const WrittenValue& label : source.labels.value_or(std::vector<WrittenValue>())) {
    if (std::ranges::count(figure.labelled, label.name) > 0 || faults.size() >= kMostFaults)
      continue;
    faults.push_back({label.key.PlaceAt(),
                      "nothing in the drawing has the size " + Quoted(label.name),
                      "add a `point` at each end of that length, or give a shape that `label`"});
  }
}

}  // namespace

std::vector<Diagnostic> PresentTexts(const Assignment& problem, Problem& posed) {
  std::vector<Diagnostic> faults;
  const Part* part = nullptr;
  const Problem::Question* question = nullptr;
  const std::vector<std::string> names = ValueNames(problem.model);
  const auto filler = [&](const std::string& written) -> absl::StatusOr<ValueText> {
    const std::string name = ModelSpelling(written, names);
    const Quantity* value = question != nullptr ? FindIn(question->given, name) : nullptr;
    if (value == nullptr) value = FindShown(posed, name);
    if (value == nullptr) return WhyNotShown(problem, name);
    return TextOfValue(problem, part, *value);
  };
  Problem::Prose prose = Filled(problem.description, posed.description, filler, faults);
  posed.description = std::move(prose.text);
  posed.description_html = std::move(prose.html);
  for (size_t i = 0; i < posed.parts.size(); ++i) {
    Problem::Question& asked = posed.parts[i];
    part = &problem.parts[i];
    question = &asked;
    prose = Filled(part->ask, asked.ask, filler, faults);
    asked.ask = std::move(prose.text);
    asked.ask_html = std::move(prose.html);
    for (size_t k = 0; k < asked.options.size(); ++k) {
      const SourceText& source = part->options[k].text;
      asked.options[k].prose = Filled(source, source.text, filler, faults);
    }
  }
  return faults;
}

std::vector<Diagnostic> PresentFigure(const Assignment& problem, absl::Span<const Setting> variant,
                                      Problem& posed) {
  std::vector<Diagnostic> faults;
  if (!problem.figure) return faults;
  const FigureSource& source = *problem.figure;
  if (!source.is_drawing()) {
    if (source.content) posed.figure = {source.media_type, *source.content, source.alt};
    return faults;
  }
  FigureOptions options{.variant = {variant.begin(), variant.end()},
                        .hidden = {problem.hide.begin(), problem.hide.end()},
                        // Those of the catalogue are for the lab, and would do a student's work.
                        .forces = problem.catalog_name.empty()};
  for (const std::string& name : ValueNames(problem.model)) {
    if (FindShown(posed, name) == nullptr) options.withheld.insert(name);
  }
  for (const WrittenValue& value : source.at)
    options.pose.push_back({value.name, value.value.text});
  if (source.labels) {
    options.labels.emplace();
    for (const WrittenValue& label : *source.labels) options.labels->push_back(label.name);
  }
  absl::StatusOr<DrawnFigure> figure = DrawFigure(problem.model, options);
  if (!figure.ok()) {
    const Diagnostic fault = DiagnosticOf(figure.status()).value_or(Diagnostic());
    return {{source.name.PlaceAt(), "the figure cannot be drawn: " + fault.cause, fault.fix}};
  }
  CheckLabels(source, *figure, faults);
  posed.figure = {"image/svg+xml", std::move(figure->svg),
                  source.alt.empty() ? figure->alt : source.alt};
  return faults;
}

std::vector<Diagnostic> PresentSolution(const Assignment& problem,
                                        absl::Span<const std::unique_ptr<const Judge>> judges,
                                        absl::Span<const Setting> variant, Problem& posed) {
  std::vector<Diagnostic> faults;
  if (problem.solution.text.empty()) return faults;
  Values values = ResolveValues(problem.model, "", variant).value_or(Values());
  std::ranges::copy(values.GivenStart(), std::back_inserter(values.parameters));
  const auto filler = [&](const std::string& name) -> absl::StatusOr<ValueText> {
    std::vector<std::string> known = ValueNames(problem.model);
    if (const Quantity* value = FindIn(values.parameters, ModelSpelling(name, known))) {
      return TextOfValue(problem, nullptr, *value);
    }
    for (size_t i = 0; i < problem.parts.size(); ++i) {
      const Part& part = problem.parts[i];
      known.push_back(OwnName(part));
      if (known.back() != name && part.name != name) continue;
      if (const std::optional<double> key = judges[i]->Key(variant))
        return TextOfKey(part, *judges[i], *key);
      return BadInput({}, "the part " + Quoted(name) + " has no one number as its key",
                      "write its answer out");
    }
    return Unknown(name, known);
  };
  posed.solution = Filled(problem.solution, problem.solution.text, filler, faults);
  return faults;
}

std::vector<Diagnostic> PresentPreamble(const SourceText& description, Problem& posed) {
  std::vector<Diagnostic> faults;
  const auto filler = [](const std::string& name) -> absl::StatusOr<ValueText> {
    return BadInput({}, "the sheet's own description cannot use the value " + Quoted(name),
                    "move that sentence to the description of its problem");
  };
  posed.description_html = Filled(description, description.text, filler, faults).html;
  return faults;
}

}  // namespace atwood
