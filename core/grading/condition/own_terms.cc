#include "core/grading/condition/own_terms.h"

#include <algorithm>
#include <set>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "core/formula/graph/vocabulary.h"
#include "core/formula/statements/own_names.h"

namespace atwood::condition_internal {

using Range = CompoundText::Range;

Chain ChainOf(const CompoundText& text, Range range) {
  Chain chain{.members = {range}};
  for (size_t at = range.begin; at < range.end; at = text.After(at)) {
    if (!Compares(text[at])) continue;
    chain.members.back().end = at;
    chain.members.push_back({at + 1, range.end});
    chain.signs.push_back(text[at].text);
  }
  return chain;
}

bool OwnTerms::IsNew(const Token& token) const {
  if (token.kind != Token::Kind::kName || FindFunction(token.text) != nullptr ||
      reader_.Knows(token) || Respell(token.text, defined_)) {
    return false;
  }
  // It may be a product with a name that has been defined, as `mw` is.
  return std::ranges::none_of(defined_, [&](const std::string& name) {
    return absl::StrContains(token.text, name) &&
           reader_.Knows(
               {.kind = Token::Kind::kName, .text = absl::StrReplaceAll(token.text, {{name, ""}})});
  });
}

std::vector<bool> OwnTerms::TakeDefinitions(const std::vector<Range>& pieces) {
  constexpr int kRounds = 4;
  std::vector<bool> taken(pieces.size());
  if (pieces.size() > statements::kMostStatements) return taken;
  // In the last round `a = b` defines `a`, even if `b` is still unknown, which is then the fault.
  for (int round = 1; round <= kRounds; ++round) {
    for (size_t k = 0; k < pieces.size() && defined_.size() <= statements::kMostOwnNames; ++k) {
      const Range piece = pieces[k];
      if (taken[k]) continue;
      std::set<std::string> fresh;
      int comparisons = 0;
      for (size_t at = piece.begin; at < piece.end; ++at) {
        comparisons += Compares(text_[at]) ? 1 : 0;
        if (fresh.size() < 2 && IsNew(text_[at])) fresh.insert(text_[at].text);
      }
      const Chain chain = ChainOf(text_, piece);
      if (comparisons != 1 || chain.signs.empty() || chain.signs[0] != "=") continue;
      const bool is_plain = IsOwnDefinition(text_, piece, reader_) && IsNew(text_[piece.begin]);
      if (fresh.size() != 1 && !(is_plain && round == kRounds)) continue;
      if (is_plain) {
        definitions_.push_back(text_.TextOf(piece));
      } else {
        // Unless the name is used, this is a comparison in which it is misspelt.
        const auto uses = [&](Range other) {
          return other.begin != piece.begin &&
                 std::any_of(&text_[other.begin], &text_[other.end], [&](const Token& token) {
                   return absl::StrContains(token.text, *fresh.begin()) && IsNew(token);
                 });
        };
        // A plain definition of it, further on, comes first.
        const auto defines = [&](Range other) {
          return IsOwnDefinition(text_, other, reader_) &&
                 text_[other.begin].text == *fresh.begin();
        };
        if (std::ranges::none_of(pieces, uses) ||
            (round == 1 && std::ranges::any_of(pieces, defines))) {
          continue;
        }
        absl::StrAppend(&implicit_, implicit_.empty() ? " where " : "; ", text_.TextOf(piece).text);
      }
      defined_.push_back(is_plain ? text_[piece.begin].text : *fresh.begin());
      taken[k] = true;
    }
  }
  return taken;
}

// After `a = b`, only a unit or three digits show that a number is no third member.
bool OwnTerms::IsValue(Range range, bool after_inequality) const {
  constexpr absl::string_view kUnits[] = {"m", "cm", "s", "kg", "N", "J", "rad", "deg", "Hz"};
  if (!range.empty() && text_[range.begin].Is("-")) ++range.begin;
  if (range.empty() || !text_[range.begin].IsNumber() || text_[range.begin].number == 0) {
    return false;
  }
  const std::string& number = text_[range.begin].text;
  bool has_unit = false;
  for (size_t at = range.begin + 1; at < range.end; ++at) {
    const Token& token = text_[at];
    if (token.kind != Token::Kind::kName) continue;
    if (std::ranges::count(kUnits, token.text) == 0) return false;
    // Where `m` is a mass, `2 m` is a formula.
    if (reader_.Knows(token) && !has_unit && !absl::StrContains(number, '.')) return false;
    has_unit = has_unit || !reader_.Knows(token);
  }
  const size_t first = std::min(number.size(), number.find_first_not_of("0."));
  return after_inequality || has_unit ||
         std::ranges::count_if(number.substr(first), absl::ascii_isdigit) >= 3;
}

void OwnTerms::Shorten(Chain& chain) {
  auto& [members, signs] = chain;
  for (size_t k = 0; k < members.size() && members.size() > 2; ++k) {
    const Token& label = text_[members[k].begin];
    if (members[k].end != members[k].begin + 1 || !IsNew(label)) continue;
    const bool names_next = k < signs.size() && signs[k] == "=";
    if (!names_next && (k == 0 || signs[k - 1] != "=")) continue;
    if (defined_.size() > statements::kMostOwnNames) break;
    SourceText definition = text_.TextOf(members[k]);
    absl::StrAppend(&definition.text, " = ",
                    text_.TextOf(members[names_next ? k + 1 : k - 1]).text);
    definitions_.push_back(std::move(definition));
    defined_.push_back(label.text);
    members.erase(members.begin() + static_cast<ptrdiff_t>(k));
    signs.erase(signs.begin() + static_cast<ptrdiff_t>(names_next ? k : k - 1));
  }
  if (members.size() < 3 || signs.back() != "=") return;
  const Range before = members[members.size() - 2];
  if (before.end > before.begin + 1 && IsValue(members.back(), signs[signs.size() - 2] != "=")) {
    members.pop_back();
    signs.pop_back();
  }
}

absl::Status OwnTerms::Finish(std::vector<SourceText>& formulas,
                              std::vector<SourceText>& definitions) && {
  if (implicit_.size() * formulas.size() > kMaxAnswerBytes) return TooInvolved();
  for (SourceText& formula : formulas) formula.text += implicit_;
  definitions = std::move(definitions_);
  return absl::OkStatus();
}

}  // namespace atwood::condition_internal
