#include "core/grading/symbolic/reading/compound_answer.h"

#include <algorithm>
#include <memory>
#include <optional>
#include <string_view>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"

namespace atwood {
namespace {

// `fault` is of a text that was cut from `formula`'s file, with `lead` put in front of it.
absl::Status PlacedInWhole(const absl::Status& fault, const SourceText& formula, bool has_lead) {
  Place place = formula.PlaceAt();
  const Place inside = DiagnosticOf(fault).value_or(Diagnostic()).place;
  if (!has_lead && inside.line > 0) {
    place.column = inside.line == 1 ? place.column + inside.column - 1 : inside.column;
    place.line += inside.line - 1;
  }
  return PlacedAt(place, fault);
}

}  // namespace

absl::StatusOr<CompoundText> CompoundText::Make(SourceText source) {
  CompoundText text;
  ATWOOD_ASSIGN_OR_RETURN(text.tokens_, Tokenize(source, 0, Dialect::kAnswer));
  text.partners_ = ClosingPartners(text.tokens_);
  text.source_ = std::move(source);
  return text;
}

absl::StatusOr<CompoundText> CompoundText::OfAnswer(absl::string_view text) {
  if (text.size() > kMaxAnswerBytes) {
    return BadInput({}, absl::StrCat("an answer may have at most ", kMaxAnswerBytes, " bytes"));
  }
  SourceText source{absl::StrReplaceAll(text, {{"\r\n", "\n"}, {"\r", "\n"}})};
  source.file = std::make_shared<SourceFile>(SourceFile{"", source.text});
  return Make(std::move(source));
}

absl::string_view CompoundText::Typed(size_t at) const {
  const Token& token = tokens_[at];
  return absl::string_view(source_.text).substr(token.begin, token.end - token.begin);
}

absl::string_view CompoundText::GapBefore(size_t at) const {
  const size_t from = at == 0 ? 0 : tokens_[at - 1].end;
  return absl::string_view(source_.text).substr(from, std::max(from, tokens_[at].begin) - from);
}

SourceText CompoundText::TextOf(Range range) const {
  // Markup in front may open a brace, which the formula then closes.
  const absl::string_view gap = GapBefore(range.begin);
  const size_t from =
      tokens_[range.begin].begin - (gap.find('{') == absl::string_view::npos ? 0 : gap.size());
  const size_t to = std::max(from, tokens_[range.end].begin);
  return {source_.text.substr(from, to - from), source_.file, source_.file_offset + from};
}

absl::StatusOr<std::vector<CompoundReading>> ReadCompound(const AnswerReader& reader,
                                                          absl::Span<const SourceText> formulas,
                                                          absl::Span<const SourceText> definitions,
                                                          Graph& graph) {
  std::string lead;
  for (const SourceText& definition : definitions) absl::StrAppend(&lead, definition.text, ";");
  if (lead.size() * formulas.size() > kMaxAnswerBytes) return TooInvolved();

  std::vector<std::vector<CompoundReading>> each;
  size_t combinations = 1, most = 1;
  for (const SourceText& formula : formulas) {
    std::vector<CompoundReading>& own = each.emplace_back();
    Readings readings;
    do {
      TypedAnswer typed = reader.Read(lead + formula.text, readings, graph);
      if (!typed.fault.ok()) {
        if (own.empty()) return PlacedInWhole(typed.fault, formula, !lead.empty());
        break;
      }
      // The definitions are on the lines before the formula.
      constexpr std::string_view kBreak = " \\\\ ";
      const size_t last = typed.latex.rfind(kBreak);
      const size_t start = last == std::string::npos ? 0 : last + kBreak.size();
      own.push_back({{typed.formulas[0]},
                     {typed.latex.substr(start)},
                     std::move(typed.notes),
                     typed.latex.substr(0, start)});
    } while (!graph.exhausted() && readings.Next());
    combinations = std::min<size_t>(combinations * own.size(), Readings::kMostReadings + 1);
    most = std::max(most, own.size());
  }
  if (graph.exhausted()) return TooInvolved();

  // If there are too many combinations, the formulas are all read alike.
  const bool alike = combinations > Readings::kMostReadings;
  std::vector<CompoundReading> all(alike ? most : combinations);
  for (size_t k = 0; k < all.size(); ++k) {
    size_t digits = k;
    for (const std::vector<CompoundReading>& own : each) {
      const CompoundReading& chosen = own[digits % own.size()];
      if (!alike) digits /= own.size();
      all[k].formulas.push_back(chosen.formulas[0]);
      all[k].latex.push_back(chosen.latex[0]);
      all[k].definitions = chosen.definitions;
      for (const std::string& note : chosen.notes) {
        if (std::ranges::count(all[k].notes, note) == 0) all[k].notes.push_back(note);
      }
    }
  }
  return all;
}

bool IsOwnDefinition(const CompoundText& text, CompoundText::Range range,
                     const AnswerReader& reader) {
  return range.begin + 2 < range.end && text[range.begin].kind == Token::Kind::kName &&
         text[range.begin + 1].Is("=") && !reader.Knows(text[range.begin]);
}

}  // namespace atwood
