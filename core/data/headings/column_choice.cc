#include "core/data/headings/column_choice.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/strip.h"
#include "core/data/headings/heading_parts.h"
#include "core/data/headings/heading_words.h"

namespace atwood {
namespace {

absl::StatusOr<int> FindColumn(absl::string_view column, absl::Span<const std::string> headings) {
  column = absl::StripAsciiWhitespace(column);
  const std::string by_number = absl::StrCat("give its number, from 1 to ", headings.size());
  if (IsWholeNumber(column)) {
    int place = 0;
    if (absl::SimpleAtoi(column, &place) && place >= 1 && place <= headings.size())
      return place - 1;
    return BadInput({}, "the table has no column " + Quoted(column), by_number);
  }
  std::vector<int> exact, alike;
  for (int i = 0; i < headings.size() && !column.empty(); ++i) {
    if (headings[i] == column) exact.push_back(i);
    if (absl::EqualsIgnoreCase(headings[i], column)) alike.push_back(i);
  }
  const std::vector<int>& found = exact.empty() ? alike : exact;
  if (found.size() == 1) return found.front();
  return BadInput({},
                  absl::StrCat(found.empty() ? "no column has" : "several columns have",
                               " the heading ", Quoted(column)),
                  found.empty() ? "give the whole heading, or " + by_number : by_number);
}

}  // namespace

absl::StatusOr<size_t> FindWanted(const std::string& name, absl::Span<const WantedColumn> wanted) {
  const auto exact = std::ranges::find(wanted, name, &WantedColumn::name);
  if (exact != wanted.end()) return exact - wanted.begin();
  const std::string key = name.size() <= kMaxHeadingBytes ? NameKey(name) : "";
  for (size_t k = 0; k < wanted.size() && !key.empty(); ++k) {
    if (NameKey(wanted[k].name) == key) return k;
  }
  if (key == "t" || IsTimeWord(key)) return wanted.size();
  return BadInput({},
                  "a column is chosen for " + Quoted(name) + ", which the part does not ask for",
                  "choose one for `t`, or for one of the question's columns");
}

std::string NameAfterSigma(const std::string& name, absl::Span<const WantedColumn> wanted) {
  absl::string_view rest = name;
  const bool has_sigma = absl::ConsumePrefix(&rest, "sigma_") || absl::ConsumePrefix(&rest, "σ_");
  return has_sigma && !FindWanted(name, wanted).ok() ? std::string(rest) : "";
}

absl::StatusOr<size_t> ChooseRun(absl::Span<const std::string> runs, absl::string_view run) {
  const auto plain = [](absl::string_view name) {
    return absl::AsciiStrToLower(absl::StrReplaceAll(name, {{" ", ""}, {"#", ""}, {"_", ""}}));
  };
  if (run.empty() && runs.size() <= 1) return 0;
  if (run.empty()) {
    return BadInput({}, absl::StrCat("the file has ", runs.size(), " runs: ", QuotedList(runs)),
                    "choose one by its name or its place, in the lab or with `--run`");
  }
  auto named = std::ranges::find(runs, run);
  if (named == runs.end()) named = std::ranges::find(runs, plain(run), plain);
  if (named != runs.end()) return named - runs.begin();
  size_t place = 0;
  if (absl::SimpleAtoi(run, &place) && place >= 1 && place <= std::max<size_t>(runs.size(), 1)) {
    return place - 1;
  }
  return BadInput(
      {}, "the file has no run " + Quoted(run),
      runs.size() > 1 ? "it has " + QuotedList(runs) : "it has only one, so choose none");
}

bool IsWholeNumber(absl::string_view text) {
  return !text.empty() && std::ranges::all_of(text, absl::ascii_isdigit);
}

absl::StatusOr<ChosenColumns> ResolveChoices(absl::Span<const ColumnChoice> choices,
                                             absl::Span<const WantedColumn> wanted,
                                             absl::Span<const std::string> headings) {
  ChosenColumns chosen(wanted.size() + 1);
  for (const ColumnChoice& choice : choices) {
    ATWOOD_ASSIGN_OR_RETURN(const size_t k, FindWanted(choice.name, wanted));
    if (choice.unit.size() > kMaxHeadingBytes) {
      return BadInput({}, Quoted(choice.unit) + " is too long to be a unit");
    }
    if (choice.column.empty() && !choice.unit.empty()) continue;
    ATWOOD_ASSIGN_OR_RETURN(const int index, FindColumn(choice.column, headings));
    if (chosen[k]) return BadInput({}, "a column is chosen twice for " + Quoted(choice.name));
    if (std::ranges::any_of(chosen, [&](const auto& c) { return c && c->index == index; })) {
      return BadInput({}, absl::StrCat("column ", index + 1, " is chosen for two quantities"));
    }
    chosen[k] = ChosenColumn{index, choice.unit};
  }
  return chosen;
}

}  // namespace atwood
