#include "core/formula/statements/framing.h"

#include <algorithm>
#include <utility>

#include "absl/strings/match.h"
#include "core/formula/graph/vocabulary.h"
#include "core/formula/statements/definitions.h"
#include "core/formula/statements/labels.h"
#include "core/formula/statements/statement_list.h"

namespace atwood::statements {
namespace {

// The members of a = b = c. There is always at least one.
using Chain = std::vector<TokenRange>;

class Unframer {
 public:
  Unframer(const SourceText& source, const std::vector<Token>& tokens, const AnswerContext& answer,
           const Scope& scope, const Graph& graph)
      : source_(source),
        answer_(answer),
        scope_(scope),
        graph_(graph),
        list_(source, tokens, answer.equations, answer.readings),
        end_(tokens.size() - 1) {}

  absl::StatusOr<Unframed> Unframe() && {
    // A system may have a brace on its left alone.
    const bool braced = answer_.equations && list_[0].Is("{") && list_.After(0) == 1;
    Gather({braced ? size_t{1} : 0, end_}, 0);
    DropValuesOfParameters();
    if (!answer_.equations && !chains_.empty()) {
      return ChooseFormula(source_, Lines(), answer_, scope_);
    }
    const auto is_working = [&](const Chain& chain) { return LeadsUpToEquations(chain); };
    if (!std::ranges::all_of(chains_, is_working)) std::erase_if(chains_, is_working);
    for (const Chain& chain : chains_) WriteEquations(chain);
    return std::move(equations_);
  }

 private:
  // Adds the statements of `range` to `chains_`, and those of any list among them.
  void Gather(TokenRange range, int depth) {
    std::vector<TokenRange> statements = list_.Split(range, depth > 0);
    RemoveLabels(list_, answer_, depth > 0, statements);
    for (const TokenRange statement : WithAsides(statements)) {
      Chain chain = Members(statement, depth > 0);
      // As in `eqs = [...]`.
      if (chain.size() > 1 && chain[0].size() == 1 &&
          IsHeadingWord(list_[chain[0].begin], answer_.runs)) {
        chain.erase(chain.begin());
      }
      const TokenRange whole = chain[0];
      if (chain.size() == 1 && list_.IsBracketed(whole) && whole.size() > 2 &&
          (answer_.components == 0 || Equates(whole)) && depth < StatementList::kDeepestList) {
        Gather({whole.begin + 1, whole.end - 1}, depth + 1);
      } else {
        chains_.push_back(std::move(chain));
      }
    }
  }

  bool Equates(TokenRange range) const {
    return AnyIn(range, [](const Token& token) { return token.Is("="); });
  }

  // A definition in brackets at the end of a statement becomes one of its own.
  std::vector<TokenRange> WithAsides(const std::vector<TokenRange>& statements) const {
    std::vector<TokenRange> all;
    for (const TokenRange range : statements) {
      size_t last = range.begin;
      while (list_.After(last) < range.end) last = list_.After(last);
      const TokenRange aside{last, range.end};
      if (last > range.begin && list_[last].Is("(") && list_.IsBracketed(aside) && Equates(aside) &&
          !list_[last - 1].Is("=") &&
          (!list_.GapBefore(last).empty() || IsConnective(list_[last + 1].text))) {
        all.insert(all.end(), {{range.begin, last}, aside});
      } else {
        all.push_back(range);
      }
    }
    return all;
  }

  // An answer holds for all values, so `where g = 9.81 m/s^2` only reminds the reader.
  void DropValuesOfParameters() {
    if (chains_.size() < 2 || chains_.size() > kMostStatements || answer_.components > 0) return;
    const size_t last_label = chains_.back()[0].begin;
    const auto is_unknown = [&](const Token& token) { return IsUnknown(token); };
    const auto is_value = [&](const Chain& chain) {
      if (chain.size() != 2 || chain[0].size() != 1 || !IsNumberAndUnit(chain[1])) return false;
      const std::vector<std::string> names = answer_.runs.NamesIn(list_[chain[0].begin], false);
      const Expr* meaning = names.size() == 1 ? scope_.Find(names[0]) : nullptr;
      // The last line of a formula is the answer, whatever its label.
      const bool may_be_answer =
          !answer_.equations && chain[0].begin == last_label && chain[0].begin < FirstAside();
      return meaning != nullptr && graph_.IsConstant(*meaning) && !may_be_answer &&
             (!AnyIn(chain[1], IsName) || AnyIn(chain[1], is_unknown));
    };
    if (!std::ranges::all_of(chains_, is_value)) std::erase_if(chains_, is_value);
  }

  // The index of the first `where` that follows a statement.
  size_t FirstAside() const {
    size_t at = chains_.front()[0].begin;
    while (at < end_ && !absl::EqualsIgnoreCase(list_[at].text, "where") &&
           !absl::EqualsIgnoreCase(list_[at].text, "with")) {
      ++at;
    }
    return at;
  }

  Chain Members(TokenRange range, bool in_list) const {
    Chain chain = {{range.begin, range.end}};
    for (size_t at = range.begin; at < range.end; at = list_.After(at)) {
      if (!list_[at].Is("=") && !list_[at].Is("→") && !(in_list && list_[at].Is(":"))) continue;
      chain.back().end = at;
      chain.push_back({at + 1, range.end});
    }
    for (TokenRange& member : chain) {
      while (!member.empty() && list_[member.end - 1].Is("\\\\")) --member.end;
    }
    return chain;
  }

  template <typename Predicate>
  bool AnyIn(TokenRange range, Predicate predicate) const {
    for (size_t at = range.begin; at < range.end; ++at) {
      if (predicate(list_[at])) return true;
    }
    return false;
  }

  static bool IsName(const Token& token) { return token.kind == Token::Kind::kName; }
  bool IsUnknown(const Token& token) const { return IsName(token) && !answer_.runs.Knows(token); }
  bool IsUnknownName(TokenRange range) const {
    return range.size() == 1 && IsUnknown(list_[range.begin]);
  }

  // One name, with any dots, primes and arguments: `L`, `\ddot{x}`, `H(x, p_x)`.
  bool NamesQuantity(TokenRange range) const {
    const auto is_mark = [](const Token& token) {
      return token.Opens() || token.Is("\\dot") || token.Is("\\ddot") || token.Is("d/dt");
    };
    size_t at = range.begin;
    while (at < range.end && is_mark(list_[at])) ++at;
    if (at == range.end || list_[at].kind != Token::Kind::kName) return false;
    // `tan(phi) = a/g` may define phi.
    if (chains_.size() > 1 && FindFunction(list_[at].text) != nullptr) return false;
    for (++at; at < range.end; at = list_.After(at)) {
      if (!list_[at].Is("'") && !list_[at].Closes() && !list_[at].Opens()) return false;
    }
    return !AnyIn(range, [](const Token& token) { return token.Is("+") || token.Is("-"); });
  }

  // The T - V that a Lagrangian may open or end with.
  bool IsSumOfEnergies(TokenRange range) const {
    const size_t at = range.begin;
    return range.size() == 3 && (list_[at + 1].Is("-") || list_[at + 1].Is("+")) &&
           IsUnknownName({at, at + 1}) && IsUnknownName({at + 2, at + 3});
  }

  bool SaysConstant(TokenRange range) const {
    const Token& word = list_[range.begin];
    return range.size() == 1 && (word.IsName("const") || word.IsName("constant"));
  }

  // Whether the token at `at` may be an arbitrary constant. T, U and V are energies that have yet
  // to be written out, and a longer word is more likely a misspelt name.
  bool NamesConstant(size_t at) const {
    const Token& token = list_[at];
    if (!IsUnknown(token)) return false;
    if (SaysConstant({at, at + 1})) return true;
    const auto is_other_case = [&](const std::string& name) {
      return absl::EqualsIgnoreCase(name, token.text) && !absl::EqualsIgnoreCase(name, "c");
    };
    return IsOneSymbol(token.text) && token.text != "T" && token.text != "U" && token.text != "V" &&
           std::ranges::none_of(answer_.offered, is_other_case);
  }

  // The term of `sum`, with its sign, that is an arbitrary constant; empty unless there is just
  // one.
  TokenRange ConstantTerm(TokenRange sum) const {
    const auto is_sign = [&](size_t at) { return list_[at].Is("+") || list_[at].Is("-"); };
    std::vector<TokenRange> found;
    for (size_t at = sum.begin; at < sum.end && found.size() < 2; at = list_.After(at)) {
      const bool opens = at == sum.begin, closes = at + 1 == sum.end;
      if ((opens && closes) || !(closes || is_sign(at + 1)) || !NamesConstant(at)) continue;
      if (opens) {
        found.push_back({at, list_[at + 1].Is("+") ? at + 2 : at + 1});
      } else if (at > sum.begin + 1 && is_sign(at - 1) && EndsOperand(list_[at - 2])) {
        found.push_back({at - 1, at + 1});
      }
    }
    if (found.size() != 1) return {sum.end, sum.end};
    const Token& name = list_[found[0].begin + (is_sign(found[0].begin) ? 1 : 0)];
    const auto is_other_use = [&](const Token& token) {
      return &token != &name && token.IsName(name.text);
    };
    // The student may have defined it, or used it in another way too.
    return AnyIn({0, end_}, is_other_use) ? TokenRange{sum.end, sum.end} : found[0];
  }

  static bool EndsOperand(const Token& token) {
    return token.kind != Token::Kind::kSign || token.Closes() || token.Is("'") || token.Is("|");
  }

  // Whether the last member of a chain only comments on the formula before it.
  bool EndsInRemark(const Chain& chain) const {
    if (chain.size() < 2) return false;
    const TokenRange last = chain.back();
    if (SaysConstant(last)) return true;
    const TokenRange before = chain[chain.size() - 2];
    if (IsUnknownName(last) || IsSumOfEnergies(last)) return !NamesQuantity(before);
    const auto is_unknown = [&](const Token& token) {
      return IsUnknown(token) && !OccursElsewhere(token);
    };
    return chain.size() > 2 && !AnyIn(before, is_unknown) && IsNumericalValue(last);
  }

  // Whether another word that is not made of declared names may have `name` in it.
  bool OccursElsewhere(const Token& name) const {
    constexpr size_t kMostTokens = 2000;
    if (chains_.size() < 2 || end_ > kMostTokens) return false;
    const std::string stem = name.text.substr(0, name.text.find_first_of("_0123456789"));
    return AnyIn({0, end_}, [&](const Token& token) {
      return &token != &name && absl::StrContains(token.text, stem) && IsUnknown(token) &&
             !IsConnective(token.text);
    });
  }

  bool IsNumberAndUnit(TokenRange range) const {
    constexpr absl::string_view kUnits[] = {"m", "s", "kg", "N", "J", "rad", "Hz"};
    const auto is_no_unit = [&](const Token& token) {
      return IsName(token) && std::ranges::count(kUnits, token.text) == 0;
    };
    const Token& number = list_[range.begin + (list_[range.begin].Is("-") ? 1 : 0)];
    return !range.empty() && number.IsNumber() && number.number != 0 && !AnyIn(range, is_no_unit);
  }

  // The value at the student's own numbers, as in a = g/3 = 3.27 m/s^2.
  bool IsNumericalValue(TokenRange range) const {
    return IsNumberAndUnit(range) &&
           (!AnyIn(range, IsName) ||
            answer_.readings.TakesSecond(
                {"value", "the formula after the last =", "the formula before the last ="}));
  }

  std::vector<Line> Lines() {
    std::vector<Line> lines;
    const size_t first_aside = FirstAside();
    size_t last_line = 0;  // Where it starts.
    for (const Chain& chain : chains_) {
      if (chain[0].begin <= first_aside) last_line = chain[0].begin;
    }
    for (Chain chain : chains_) {
      const bool takes_constant = answer_.open_ends.constant && chain[0].begin == last_line;
      Line& line = lines.emplace_back();
      line.begin = list_[chain[0].begin].begin;
      line.aside = chain[0].begin > first_aside;
      line.equals = Sign("=", chain[0].end);
      // `sqrt(k/m) = w` defines w.
      if (chain.size() == 2 && IsUnknownName(chain[1]) && !NamesQuantity(chain[0]) &&
          !IsSumOfEnergies(chain[0]) && OccursElsewhere(list_[chain[1].begin])) {
        std::swap(chain[0], chain[1]);
      }
      while (EndsInRemark(chain)) chain.pop_back();
      // In `F = (F_y, F_x) = ...` it is the list that says which component is which.
      if (answer_.components > 0 && chains_.size() == 1 && chain.size() == 3 &&
          list_.IsBracketed(chain[1]) && IsUnknown(list_[chain[1].begin + 1])) {
        chain.erase(chain.begin());
      }
      if (chain.size() > 1) {
        Write(chain[0], line.left);
        line.named = std::ranges::none_of(chain, &TokenRange::empty) &&
                     (NamesQuantity(chain[0]) || IsSumOfEnergies(chain[0]) ||
                      (answer_.components > 0 && list_.IsBracketed(chain[0])));
      }
      const TokenRange sum = chain.back();
      const TokenRange constant = takes_constant ? ConstantTerm(sum) : TokenRange{sum.end, sum.end};
      Write({sum.begin, constant.begin}, line.right);
      Write({constant.end, sum.end}, line.right);
      line.right.push_back(Sign(";", chain.back().end));
    }
    return lines;
  }

  int PartialSigns(TokenRange range) const {
    int count = 0;
    for (size_t at = range.begin; at < range.end; ++at) count += list_[at].IsName("∂") ? 1 : 0;
    return count;
  }

  // Whether `member` only names a quantity, as F and ∂L/∂x do.
  bool IsGeneral(TokenRange member) const {
    return IsUnknownName(member) || PartialSigns(member) > 0;
  }

  // Whether `chain` only states Lagrange's equation in general, or works out one ∂L/∂x for it.
  bool LeadsUpToEquations(const Chain& chain) const {
    const int signs = PartialSigns({chain[0].begin, chain.back().end});
    Chain rest = chain;
    std::erase_if(rest, [&](TokenRange member) { return IsGeneral(member); });
    if (signs == 0 || chain.size() < 2 || rest.size() > 1) return false;
    return rest.empty() || signs == 2 || (rest[0].size() == 1 && list_[rest[0].begin].text == "0");
  }

  // The value at the student's own numbers, as in x'' = g/3 = 3.27. It may also be meant exactly.
  bool IsClosingValue(TokenRange range) const {
    return IsNumberAndUnit(range) &&
           !answer_.readings.TakesSecond({"value", "the closing number as a rounded value",
                                          "the closing number as exact", false,
                                          !AnyIn(range, IsName)});
  }

  // Writes d/dt(quantity) = 0.
  void WriteConserved(TokenRange quantity) {
    Tokens& out = equations_.statements.emplace_back();
    out = {Sign("d/dt", quantity.begin), Sign("(", quantity.begin)};
    Write(quantity, out);
    for (const char* sign : {")", "=", "0", ";"}) out.push_back(Sign(sign, quantity.end));
    out[out.size() - 2].kind = Token::Kind::kNumber;
  }

  void WriteEquations(const Chain& typed) {
    // F = m x'' = -k x has one equation, and so has a chain that opens with Lagrange's general one.
    Chain chain = typed;
    const bool is_constant = chain.size() > 1 && SaysConstant(chain.back());
    if (is_constant) chain.pop_back();
    std::erase_if(chain, [&](TokenRange member) {
      return IsGeneral(member) && !(IsUnknownName(member) && OccursElsewhere(list_[member.begin]));
    });
    if (is_constant && chain.size() == 1 && !chain[0].empty()) return WriteConserved(chain[0]);
    if (chain.size() > 2 && IsClosingValue(chain.back())) chain.pop_back();
    if (chain.size() < 2) chain = typed;
    if (chain.size() == 1) {
      Write(chain[0], equations_.statements.emplace_back());
      return equations_.statements.back().push_back(Sign(";", chain[0].end));
    }
    for (size_t i = 1; i < chain.size(); ++i) {
      std::vector<TokenRange> left = list_.Entries(chain[i - 1]), right = list_.Entries(chain[i]);
      if (chain[i].size() == 1 && list_[chain[i].begin].text == "0") {
        right.resize(left.size(), chain[i]);
      }
      if (left.size() != right.size()) {
        left = {chain[i - 1]};
        right = {chain[i]};
      }
      for (size_t k = 0; k < left.size(); ++k) {
        Tokens& out = equations_.statements.emplace_back();
        Write(left[k], out);
        out.push_back(Sign("=", left[k].end));
        Write(right[k], out);
        out.push_back(Sign(";", right[k].end));
      }
    }
  }

  // Line breaks that only continue the statement are left out.
  void Write(TokenRange range, std::vector<Token>& out) const {
    size_t outside = range.begin;  // The next token that is in no bracket.
    for (size_t at = range.begin; at < range.end; ++at) {
      const bool is_outside = at == outside;
      if (is_outside) outside = list_.After(at);
      if (!list_[at].Is("\\\\") || !(is_outside || list_[at + 1].Is("+"))) {
        out.push_back(list_[at]);
      }
    }
  }

  // The sign has the place of the token at `at`.
  Token Sign(const char* sign, size_t at) const {
    return {Token::Kind::kSign, sign, 0, list_[at].begin, list_[at].end};
  }

  const SourceText& source_;
  const AnswerContext& answer_;
  const Scope& scope_;
  const Graph& graph_;
  const StatementList list_;
  const size_t end_;
  std::vector<Chain> chains_;
  Unframed equations_;
};

}  // namespace

absl::StatusOr<Unframed> Unframe(const SourceText& source, const std::vector<Token>& tokens,
                                 const AnswerContext& answer, const Scope& scope,
                                 const Graph& graph) {
  return Unframer(source, tokens, answer, scope, graph).Unframe();
}

}  // namespace atwood::statements
