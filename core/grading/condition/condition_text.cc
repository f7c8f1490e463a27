#include "core/grading/condition/condition_text.h"

#include <algorithm>
#include <cstdint>
#include <optional>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "core/grading/condition/own_terms.h"

namespace atwood::condition_internal {
namespace {

using Range = CompoundText::Range;

constexpr size_t kMostComparisons = 16, kMostAlternatives = 64;
constexpr int kDeepestBrackets = 16;

enum class Level : uint8_t { kList, kEither, kBoth, kChain };

bool IsWord(const Token& token, std::initializer_list<absl::string_view> words) {
  return token.kind == Token::Kind::kName &&
         std::ranges::count(words, absl::AsciiStrToLower(token.text)) > 0;
}

absl::string_view LatexOfSign(absl::string_view sign) {
  return sign == "<=" ? "\\le" : sign == ">=" ? "\\ge" : sign == "≠" ? "\\ne" : sign;
}

class Cutter {
 public:
  Cutter(const CompoundText& text, const AnswerReader* reader) : text_(text) {
    if (reader != nullptr) own_.emplace(text, *reader);
  }

  absl::StatusOr<ConditionText> Cut() && {
    ATWOOD_ASSIGN_OR_RETURN(cut_.alternatives, Join(text_.whole(), Level::kList, 0));
    if (own_) ATWOOD_RETURN_IF_ERROR(std::move(*own_).Finish(cut_.formulas, cut_.definitions));
    return std::move(cut_);
  }

 private:
  bool HasComparison(Range range) const {
    for (size_t at = range.begin; at < range.end; ++at) {
      if (Compares(text_[at])) return true;
    }
    return false;
  }

  // A line that has a whole comparison ends, unless the next plainly continues it.
  bool StartsLine(size_t at) const {
    const Token &last = text_[at - 1], &next = text_[at];
    const bool ended = last.kind != Token::Kind::kSign || last.Closes() || last.Is("'") ||
                       last.Is("|") || last.Is("°");
    return absl::StrContains(text_.GapBefore(at), '\n') && ended && !Compares(next) &&
           !IsWord(last, {"and", "or"}) && !IsWord(next, {"and", "or"}) && !next.Is("∨") &&
           !next.Is("+") && !next.Is("*") && !next.Is("/") && !next.Is("^");
  }

  // How many tokens from `at` on are a joint of that level, or -1. `last` is the token or the
  // bracket before, and `compared` says whether there has been a comparison since the last joint.
  int JointAt(size_t at, Range last, Level level, bool compared) const {
    const Token& token = text_[at];
    const absl::string_view typed = text_.Typed(at);
    const bool is_and =
        token.Is(";") && (typed == "&&" || typed == "∧" || typed == "\\land" || typed == "\\wedge");
    // SymPy writes (a < x) & (x < b), and | likewise.
    const bool after_clause = text_.IsBracketed(last) && HasComparison(last);
    if (level == Level::kList) {
      const bool before_word = (IsWord(text_[at + 1], {"and", "or"}) && token.Is(","));
      if ((token.Is(";") && !is_and) || (token.Is(",") && !before_word) || token.Is("\\\\") ||
          IsWord(token, {"where", "with"})) {
        return 1;
      }
      return compared && StartsLine(at) ? 0 : -1;
    }
    if (level == Level::kEither) {
      if (token.Is("|") && text_[at + 1].Is("|") && text_.GapBefore(at + 1).empty() && compared &&
          !text_.GapBefore(at).empty() && !text_.GapBefore(at + 2).empty()) {
        return 2;
      }
      return IsWord(token, {"or"}) || token.Is("∨") || (token.Is("|") && after_clause) ? 1 : -1;
    }
    if (is_and || IsWord(token, {"and"})) return 1;
    return compared && absl::StrContains(text_.GapBefore(at), " & ") && !Compares(token) &&
                   !Compares(text_[at - 1])
               ? 0
               : -1;
  }

  std::vector<Range> Split(Range range, Level level) const {
    std::vector<Range> pieces = {range};
    Range last;
    bool compared = false;
    for (size_t at = range.begin; at < range.end;) {
      const int length = JointAt(at, last, level, compared);
      if (length >= 0) {
        pieces.back().end = at;
        at += length;
        pieces.push_back({at, range.end});
        last = {};
        compared = false;
        continue;
      }
      last = {at, text_.After(at)};
      compared = compared || HasComparison(last);
      at = last.end;
    }
    return pieces;
  }

  absl::StatusOr<Alternatives> Join(Range range, Level level, int depth) {
    if (level == Level::kChain) return Comparisons(range, depth);
    std::vector<Range> pieces = Split(range, level);
    if (level == Level::kList) TakeOutDefinitions(pieces);
    if (pieces.empty()) return NoComparison(range);
    const bool either = level == Level::kEither;
    Alternatives all(either ? 0 : 1);
    for (size_t i = 0; i < pieces.size(); ++i) {
      if (i > 0) {
        cut_.joints.back() += either                  ? "\\;\\text{or}\\;"
                              : level == Level::kBoth ? "\\;\\text{and}\\;"
                                                      : ",\\quad ";
      }
      const auto inner = static_cast<Level>(static_cast<int>(level) + 1);
      ATWOOD_ASSIGN_OR_RETURN(const Alternatives more, Join(pieces[i], inner, depth));
      if (either) {
        all.insert(all.end(), more.begin(), more.end());
      } else {
        all = Both(all, more);
      }
      if (all.size() > kMostAlternatives) return TooMany(pieces[i].begin);
    }
    return all;
  }

  void TakeOutDefinitions(std::vector<Range>& pieces) {
    std::erase_if(pieces, [](Range piece) { return piece.empty(); });
    if (!own_) return;
    std::vector<Range> clauses;
    std::vector<size_t> ends;  // Of each piece, in `clauses`.
    for (const Range piece : pieces) {
      const bool has_or = Split(piece, Level::kEither).size() > 1;
      for (Range clause : has_or ? std::vector{piece} : Split(piece, Level::kBoth)) {
        if (!clause.empty() && text_[clause.end - 1].Is(",")) --clause.end;
        clauses.push_back(clause);
      }
      ends.push_back(clauses.size());
    }
    // One alone is a condition with a misspelt name.
    if (clauses.size() < 2) return;
    const std::vector<bool> taken = own_->TakeDefinitions(clauses);
    std::vector<Range> rest;
    for (size_t i = 0, k = 0; i < pieces.size(); ++i) {
      std::vector<Range> kept;
      const size_t count = ends[i] - k;
      for (; k < ends[i]; ++k) {
        if (!taken[k]) kept.push_back(clauses[k]);
      }
      if (kept.size() == count) kept.assign(1, pieces[i]);
      rest.insert(rest.end(), kept.begin(), kept.end());
    }
    pieces = std::move(rest);
  }

  static Alternatives Both(const Alternatives& first, const Alternatives& second) {
    Alternatives all;
    for (const std::vector<size_t>& a : first) {
      for (const std::vector<size_t>& b : second) {
        std::ranges::copy(b, std::back_inserter(all.emplace_back(a)));
      }
    }
    return all;
  }

  absl::StatusOr<Alternatives> Comparisons(Range range, int depth) {
    while (!range.empty() && IsWord(text_[range.begin], {"if", "iff", "when", "for", "only"})) {
      ++range.begin;
    }
    while (!range.empty() && (text_[range.end - 1].Is(".") || text_[range.end - 1].Is(","))) {
      --range.end;
    }
    if (text_.IsBracketed(range) && HasComparison(range) && depth < kDeepestBrackets) {
      cut_.joints.back() += "\\left(";
      auto inside = Join({range.begin + 1, range.end - 1}, Level::kList, depth + 1);
      cut_.joints.back() += "\\right)";
      return inside;
    }
    std::vector<size_t> all;
    const auto add = [&](size_t left, size_t right, const std::string& sign) {
      all.push_back(cut_.comparisons.size());
      cut_.comparisons.push_back({left, right, sign});
    };
    if (!own_ && range.end == range.begin + 1 &&
        (text_[range.begin].IsName("stable") || text_[range.begin].IsName("unstable"))) {
      add(cut_.formulas.size(), cut_.formulas.size(), "");
      ATWOOD_RETURN_IF_ERROR(AddFormula(range));
      return Alternatives{all};
    }
    Chain chain = ChainOf(text_, range);
    if (chain.signs.empty()) return NoComparison(range);
    if (own_) own_->Shorten(chain);
    for (size_t k = 0; k < chain.signs.size(); ++k) {
      if (cut_.comparisons.size() >= kMostComparisons) return TooMany(chain.members[k].end);
      ATWOOD_RETURN_IF_ERROR(AddFormula(chain.members[k]));
      add(cut_.formulas.size() - 1, cut_.formulas.size(), chain.signs[k]);
      absl::StrAppend(&cut_.joints.back(), " ", LatexOfSign(chain.signs[k]), " ");
    }
    ATWOOD_RETURN_IF_ERROR(AddFormula(chain.members.back()));
    return Alternatives{all};
  }

  absl::Status AddFormula(Range range) {
    if (range.empty()) {
      return BadInput(text_.PlaceOf(range.begin), "a side of the comparison is missing here",
                      "compare two formulas with <, <=, >, >=, = or !=");
    }
    cut_.formulas.push_back(text_.TextOf(range));
    cut_.joints.emplace_back();
    return absl::OkStatus();
  }

  absl::Status NoComparison(Range range) const {
    return BadInput(text_.PlaceOf(range.begin), "a condition needs a comparison",
                    "write an inequality or an equation, such as `a < b`, `a < b <= c` or `a = b`");
  }

  absl::Status TooMany(size_t at) const {
    return BadInput(text_.PlaceOf(at),
                    absl::StrCat("a condition may have at most ", kMostComparisons,
                                 " comparisons, which make at most ", kMostAlternatives, " cases"));
  }

  const CompoundText& text_;
  std::optional<OwnTerms> own_;  // A key has none.
  ConditionText cut_;
};

}  // namespace

Condition ConditionText::With(absl::Span<const Expr> meanings, Graph& graph) const {
  using Kind = Condition::Kind;
  Condition condition{.alternatives = alternatives};
  for (const auto& [left, right, sign] : comparisons) {
    const Expr a = meanings[left], b = sign.empty() ? Expr{} : meanings[right];
    condition.margins.push_back(absl::StartsWith(sign, "<") ? graph.Sub(b, a) : graph.Sub(a, b));
    condition.kinds.push_back(sign == "="        ? Kind::kZero
                              : sign == "≠"      ? Kind::kNotZero
                              : sign.size() == 2 ? Kind::kNotNegative
                                                 : Kind::kPositive);
  }
  return condition;
}

std::string ConditionText::Latex(absl::Span<const std::string> latex) const {
  std::string whole = joints[0];
  for (size_t i = 0; i < latex.size(); ++i) absl::StrAppend(&whole, latex[i], joints[i + 1]);
  return whole;
}

absl::StatusOr<CompoundText> TextOfCondition(absl::string_view answer) {
  std::string plain = absl::StrReplaceAll(answer, {{"\r\n", "\n"}, {"=<", "<="}});
  ATWOOD_ASSIGN_OR_RETURN(const CompoundText text, CompoundText::OfAnswer(plain));
  const size_t end = text.whole().end;
  const auto parts = [&](size_t at) {
    return text[at].Is(";") || text[at].Is(",") || text[at].Is("∨") ||
           IsWord(text[at], {"and", "or", "where", "with"});
  };
  for (size_t at = 0; at < end; ++at) {
    if (text.Typed(at) != "=>") continue;
    bool before = false, after = false;
    for (size_t i = at; i > 0 && !parts(i - 1); --i) before = before || Compares(text[i - 1]);
    for (size_t i = at + 1; i < end && !parts(i); ++i) after = after || Compares(text[i]);
    // In `h => h_min = 5R/2` a comparison follows, but none comes before.
    const bool opens = at == 0 || parts(at - 1);
    if (!opens && !(before && after)) std::swap(plain[text[at].begin], plain[text[at].begin + 1]);
  }
  return CompoundText::OfAnswer(plain);
}

absl::StatusOr<ConditionText> CutCondition(const CompoundText& text, const AnswerReader* reader) {
  return Cutter(text, reader).Cut();
}

}  // namespace atwood::condition_internal
