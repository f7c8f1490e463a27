#include "core/formula/statements/labels.h"

#include <algorithm>
#include <optional>
#include <string>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "core/formula/graph/vocabulary.h"

namespace atwood::statements {
namespace {

bool IsListLetter(const Token& token) {
  constexpr absl::string_view kLetters[] = {"a",  "b",   "c",  "d", "e", "i",
                                            "ii", "iii", "iv", "v", "vi"};
  return std::ranges::count(kLetters, absl::AsciiStrToLower(token.text)) > 0;
}

bool NeedsLeftOperand(const Token& token) {
  return token.Relates() || token.Is("+") || token.Is("*") || token.Is("/") || token.Is("^") ||
         token.Is("'");
}

class LabelRemover {
 public:
  LabelRemover(const StatementList& list, const AnswerContext& answer, bool in_list)
      : list_(list), answer_(answer), in_list_(in_list) {}

  void Remove(std::vector<TokenRange>& statements) const {
    for (TokenRange& range : statements) {
      range.begin = AfterCertainLabel(range);
      RemoveRemarks(range);
    }
    std::erase_if(statements, [&, several = statements.size() > 1](TokenRange range) {
      return IsHeading(range) || (several && !in_list_ && IsLoneNumber(range));
    });
    RemoveDashes(statements);
    RemoveNumbers(statements, &LabelRemover::LeadingNumber);
    RemoveNumbers(statements, &LabelRemover::TrailingNumber);
    for (TokenRange& range : statements) RemoveRemarks(range);
    std::erase_if(statements, [](TokenRange range) { return range.empty(); });
  }

 private:
  // A label that could also be a factor, such as `(2)`.
  struct Number {
    double value;       // 0 for a name.
    bool is_numeral;    // It holds no name that the answer may use.
    std::string shown;  // With its brackets or its point.
    std::string inside;
    TokenRange rest;  // The statement without it.
  };

  bool IsUnknown(const Token& token) const {
    return token.kind == Token::Kind::kName && !answer_.runs.Knows(token);
  }

  // Whether a number with a letter, such as 3a, starts at `at`.
  bool IsLettered(size_t at) const {
    return list_[at].IsNumber() && IsListLetter(list_[at + 1]) && list_.GapBefore(at + 1).empty();
  }

  bool IsHeading(TokenRange range) const {
    bool has_word = false;
    for (size_t at = range.begin; at < range.end; ++at) {
      if (list_[at].kind != Token::Kind::kName) return false;
      has_word = has_word || IsHeadingWord(list_[at], answer_.runs);
    }
    return has_word || range.empty();
  }

  bool IsLoneNumber(TokenRange range) const {
    return range.size() == 3 && list_.IsBracketed(range) && list_[range.begin + 1].number >= 1;
  }

  // The end of a label that could be nothing else, or the start of `range` if it has none.
  size_t AfterCertainLabel(TokenRange range) const {
    const size_t at = range.begin;
    if (list_[at].Is("*") && range.size() > 1 && !list_.GapBefore(at + 1).empty()) return at + 1;
    if (range.size() < 3) return AfterColon(range);
    const Token &first = list_[at], &second = list_[at + 1];
    if (first.kind != Token::Kind::kSign && second.Is(")") && !NeedsLeftOperand(list_[at + 2]) &&
        (answer_.equations || first.IsNumber() || IsListLetter(first))) {
      return at + 2;
    }
    // The point of `I.w` may be meant as a product.
    if (IsListLetter(first) && second.Is(".") &&
        (absl::ascii_islower(first.text[0]) || IsUnknown(first) ||
         !list_.GapBefore(at + 2).empty())) {
      return at + 2;
    }
    if (IsLettered(at) && range.size() > 3 && (list_[at + 2].Is(")") || list_[at + 2].Is("."))) {
      return at + 3;
    }
    if (first.Is("(") && IsListLetter(second) && IsUnknown(second) && list_[at + 2].Is(")") &&
        range.size() > 3 && !list_[at + 3].Is(":")) {
      return at + 3;
    }
    // Mathematica's Out[3]= and Out[3]//InputForm=.
    if ((first.IsName("Out") || first.IsName("In")) && second.Is("[")) {
      size_t end = list_.After(at + 1);
      if (end + 3 < range.end && list_[end].Is("/") && list_[end + 1].Is("/")) end += 3;
      if (end < range.end && list_[end].Is("=")) return end + 1;
    }
    return AfterColon(range);
  }

  // A colon ends a label, unless it is that of a ratio or of one of Python's dictionaries.
  size_t AfterColon(TokenRange range) const {
    size_t colon = range.begin;
    bool has_word = false;
    for (; colon < range.end && !list_[colon].Is(":"); colon = list_.After(colon)) {
      const Token& token = list_[colon];
      if (token.Is("=") || token.Is("+") || token.Is("*") || token.Is("/")) return range.begin;
      has_word = has_word || IsUnknown(token);
    }
    if (colon == range.end) return range.begin;
    bool equates = false;
    for (size_t at = colon; at < range.end; ++at) equates = equates || list_[at].Is("=");
    const bool is_one_token = colon == range.begin + 1;
    const bool is_label =
        equates || (has_word && !in_list_) || (answer_.equations && (is_one_token || !in_list_));
    return is_label ? colon + 1 : range.begin;
  }

  // Full stops, and remarks such as `(conserved)` and `(eq. 2)`.
  void RemoveRemarks(TokenRange& range) const {
    while (!range.empty() && list_[range.end - 1].Is(".")) --range.end;
    size_t last = range.begin;
    while (last < range.end && list_.After(last) < range.end) last = list_.After(last);
    if (last > range.begin && list_[last].Is("(") && IsUnknown(list_[last + 1]) &&
        (IsHeadingWord(list_[last + 1], answer_.runs) ||
         absl::StartsWith(list_[last + 1].text, "conserved"))) {
      range.end = last;
    }
  }

  // A dash and a space before each of several lines may be bullets or minus signs. Before a single
  // line they are a sign, or else an answer with a wrong sign would pass.
  void RemoveDashes(std::vector<TokenRange>& statements) const {
    const auto has_dash = [&](TokenRange range) {
      const size_t at = range.begin;
      return range.size() > 1 && list_[at].Is("-") && !list_.GapBefore(at + 1).empty() &&
             (at == 0 || absl::StrContains(list_.GapBefore(at), '\n'));
    };
    if (!in_list_ && statements.size() > 1 && std::ranges::all_of(statements, has_dash) &&
        answer_.readings.TakesSecond({"dash", "- as a minus sign", "- as a bullet"})) {
      for (TokenRange& range : statements) ++range.begin;
    }
  }

  // The label in the brackets that open at `at`, if they hold one.
  std::optional<Number> Bracketed(size_t at, TokenRange rest) const {
    const Token& first = list_[at + 1];
    const bool lettered = IsLettered(at + 1);
    const size_t close = at + (lettered ? 3 : 2);
    if (list_.After(at) != close + 1 || list_[at].Is("{")) return std::nullopt;
    const bool is_numeral = first.IsNumber() && (!lettered || IsUnknown(list_[at + 2]));
    if (is_numeral ? first.number < 1 : !answer_.equations) return std::nullopt;
    const std::string inside = first.text + (lettered ? list_[at + 2].text : "");
    return Number{first.number, is_numeral, list_[at].text + inside + list_[close].text, inside,
                  rest};
  }

  std::optional<Number> LeadingNumber(TokenRange range) const {
    if (range.size() < 2) return std::nullopt;
    const Token& first = list_[range.begin];
    std::optional<Number> number;
    if (first.IsNumber() && absl::EndsWith(first.text, ".") && !in_list_) {
      number = {first.number, true, first.text, first.text, {range.begin + 1, range.end}};
    } else if (list_.After(range.begin) < range.end) {
      number = Bracketed(range.begin, {list_.After(range.begin), range.end});
    }
    if (!number) return std::nullopt;
    const bool is_apart =
        !list_.GapBefore(number->rest.begin).empty() || (answer_.equations && number->is_numeral);
    return is_apart && !NeedsLeftOperand(list_[number->rest.begin]) ? number : std::nullopt;
  }

  std::optional<Number> TrailingNumber(TokenRange range) const {
    if (range.size() < 4) return std::nullopt;
    const size_t at = range.end - (range.size() > 4 && IsLettered(range.end - 3) ? 4 : 3);
    // A row of dots or dashes may lead to it.
    size_t end = at;
    while (end > range.begin + 1 && (list_[end - 1].Is(".") || list_[end - 1].Is("-"))) --end;
    const std::optional<Number> number = Bracketed(at, {range.begin, end});
    if (!number) return std::nullopt;
    const Token& last = list_[end - 1];
    const bool is_complete = last.kind == Token::Kind::kSign ? last.Closes() || last.Is("'")
                                                             : FindFunction(last.text) == nullptr;
    // One space before a name in brackets is usual in a product.
    const size_t least_gap = number->is_numeral ? 1 : 2;
    const bool is_apart = end == at ? list_.GapBefore(at).size() >= least_gap : number->is_numeral;
    return is_complete && is_apart ? number : std::nullopt;
  }

  // Numbers that count 1, 2, ... are labels. Any other may be a factor, and has both readings.
  void RemoveNumbers(std::vector<TokenRange>& statements,
                     std::optional<Number> (LabelRemover::*find)(TokenRange) const) const {
    std::vector<std::optional<Number>> numbers;
    bool counts = statements.size() > 1;
    for (const TokenRange range : statements) {
      const std::optional<Number>& number = numbers.emplace_back((this->*find)(range));
      counts = counts && number && number->value == static_cast<double>(numbers.size());
    }
    for (size_t i = 0; i < statements.size(); ++i) {
      const std::optional<Number>& number = numbers[i];
      if (number && (counts || TakesForLabel(*number))) statements[i] = number->rest;
    }
  }

  bool TakesForLabel(const Number& number) const {
    const std::string label = "the label " + number.shown, factor = "the value " + number.inside;
    return number.value == 1 ? !answer_.readings.TakesSecond({"first", label, factor})
                             : answer_.readings.TakesSecond({"label", factor, label});
  }

  const StatementList& list_;
  const AnswerContext& answer_;
  const bool in_list_;
};

}  // namespace

bool IsHeadingWord(const Token& token, const NameRuns& runs) {
  constexpr absl::string_view kStems[] = {"eq", "eom", "lagrangian", "hamiltonian"};
  const auto starts = [&](absl::string_view stem) {
    return absl::StartsWithIgnoreCase(token.text, stem);
  };
  return token.kind == Token::Kind::kName && std::ranges::any_of(kStems, starts) &&
         !runs.Knows(token);
}

void RemoveLabels(const StatementList& list, const AnswerContext& answer, bool in_list,
                  std::vector<TokenRange>& statements) {
  LabelRemover(list, answer, in_list).Remove(statements);
}

}  // namespace atwood::statements
