#include "core/grading/symbolic/keys/formula_notes.h"

#include <algorithm>
#include <set>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"

namespace atwood {
namespace {

// The free parameters that have hardly any value but their own among `samples`.
std::vector<std::string> PinnedParameters(const Setup& setup, const SampleSet& samples) {
  constexpr size_t kFewestValues = 3;
  const Model& model = setup.model;
  std::vector<std::string> pinned;
  for (size_t i = 0; i < model.parameters.size(); ++i) {
    if (setup.ties[i] != model.parameter_symbols[i]) continue;
    std::set<double> values;
    for (const Sample& sample : samples.all) {
      values.insert(sample.point[model.graph[setup.ties[i]].symbol].value());
    }
    if (values.size() < kFewestValues) pinned.push_back(model.parameters[i].name);
  }
  return pinned;
}

std::string SeriesInstructions(const Part& part) {
  const bool is_even = std::ranges::all_of(part.order, [&](const WrittenValue& each) {
    return each.value.text == part.order[0].value.text;
  });
  std::vector<std::string> names, powers;
  for (const WrittenValue& each : part.order) {
    names.push_back(each.name);
    powers.push_back(absl::StrCat(each.name, "^", each.value.text));
  }
  return absl::StrCat(
      "Give a polynomial in ", QuotedList(names), ", with every term up to ",
      is_even ? "degree " + part.order[0].value.text : "the size of " + QuotedList(powers), ".");
}

}  // namespace

absl::Status CheckFormulaKeys(const Part& part) {
  const bool has_order = !part.order.empty();
  if (part.satisfies && (has_order || part.up_to != UpTo::kNothing)) {
    return BadInput(
        part.satisfies->PlaceAt(),
        Quoted(has_order ? "order" : "up_to") + " needs a key, and `satisfies` has none",
        "give `answer` in place of `satisfies`, or leave it out");
  }
  if (part.at && part.over_motion) {
    return BadInput(part.at->PlaceAt(), "`at` names one instant, and `over: motion` names them all",
                    "keep one");
  }
  if (part.at && part.up_to == UpTo::kConstant) {
    return BadInput(
        part.at->PlaceAt(),
        "`up_to: constant` does not go with `at`, since a value at one instant is itself "
        "a constant",
        "write `over: motion` in place of `at`, or leave `up_to` out");
  }
  if (has_order && part.over_motion) {
    return BadInput(part.order[0].key.PlaceAt(), "`order` does not go with `over: motion`",
                    "write `at: t` for the motion as a series in a parameter");
  }
  return absl::OkStatus();
}

std::vector<Diagnostic> FormulaWarnings(const Part& part, const Setup& setup,
                                        const SampleSet& samples, bool zero_passes) {
  std::vector<Diagnostic> warnings;
  const Place place = (part.satisfies ? part.satisfies : part.answer).value_or(part.key).PlaceAt();
  if (zero_passes && part.satisfies) {
    warnings.push_back(
        {place, "the answer 0 satisfies the relation", "if it should not, add `and answer^2 > 0`"});
  } else if (zero_passes) {
    warnings.push_back({place, part.up_to == UpTo::kConstant
                                   ? "`answer` is a constant, so any will do"
                               : part.order.empty() ? "`answer` is zero wherever it is tried"
                                                    : "`answer` is zero to this order"});
  }
  if (part.satisfies &&
      std::ranges::count(part.samples, Verdict::kCorrect, &SampleAnswer::verdict) == 0) {
    warnings.push_back({place, "nothing shows that some formula satisfies the relation",
                        "add one to `samples`, with `verdict: correct`"});
  }
  if (!part.at) return warnings;
  if (const std::vector<std::string> pinned = PinnedParameters(setup, samples); !pinned.empty()) {
    warnings.push_back({part.at->PlaceAt(),
                        "no motions were found with other values of " + QuotedList(pinned) +
                            ", so a wrong dependence there would pass",
                        "write `initial` as formulas of the parameters, or fix the value under "
                        "`given`"});
  }
  return warnings;
}

std::string FormulaInstructions(const Assignment& assignment, const Part& part,
                                const Setup& setup) {
  std::vector<std::string> sentences;
  if (part.at) {
    sentences.push_back(absl::StrCat(
        "Give a formula in ", AsksAtAnyTime(part) ? "`t` and " : "",
        part.allowed && !part.allowed->empty() ? "the names that are listed." : "the parameters."));
    const auto varies = [&](const NamedStart& start) {
      return start.free && std::ranges::count(assignment.vary, start.name, &Variation::name) > 0;
    };
    if (const auto start = std::ranges::find_if(setup.starts, varies);
        start != setup.starts.end()) {
      sentences.push_back(absl::StrCat("Write ", Quoted(start->name + kAtStart),
                                       " for the initial value of ", Quoted(start->name), "."));
    }
  }
  if (!part.order.empty()) sentences.push_back(SeriesInstructions(part));
  if (!part.variables.empty()) {
    sentences.push_back(absl::StrCat("Any constant that is free of ", QuotedList(part.variables),
                                     " may be added."));
  } else if (part.up_to == UpTo::kConstant) {
    sentences.emplace_back("Any constant may be added.");
  }
  if (part.up_to == UpTo::kFactor) sentences.emplace_back("A numerical factor may be left out.");
  if (part.satisfies) sentences.emplace_back("Any formula with this property will do.");
  return absl::StrJoin(sentences, " ");
}

}  // namespace atwood
