#include "core/formula/statements/components.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "core/formula/graph/vocabulary.h"
#include "core/formula/statements/statement_list.h"
#include "core/formula/tokens/plain_vector.h"

namespace atwood::statements {
namespace {

// The tokens of each component, with none for one that is zero.
using Parts = std::vector<std::vector<Token>>;

// Whether it is a product with a 0 in it, which is how a factor in front of a vector leaves one.
bool IsZero(const std::vector<Token>& part) {
  const std::vector<size_t> partners = ClosingPartners(part);
  bool has_zero = false;
  for (size_t at = 0; at < part.size(); at = std::max(at, partners[at]) + 1) {
    const Token& token = part[at];
    if (at > 0 && (token.Is("+") || token.Is("-"))) return false;
    const bool is_wrapped = partners[at] == at + 2;
    const Token& factor = part[is_wrapped ? at + 1 : at];
    const bool is_factor =
        at == 0 || part[at - 1].Closes() || (at == 1 && (part[0].Is("+") || part[0].Is("-")));
    has_zero = has_zero || (is_factor && factor.IsNumber() && factor.number == 0);
  }
  return has_zero;
}

class VectorReader {
 public:
  VectorReader(const SourceText& source, const Tokens& tokens, int count, const Scope& scope)
      : source_(source),
        tokens_(tokens),
        partners_(ClosingPartners(tokens)),
        count_(count),
        scope_(scope) {}

  absl::StatusOr<Parts> Vector(TokenRange range, int depth) const {
    if (depth > StatementList::kDeepestList) return NoVector(range.begin);
    std::vector<TokenRange> entries = Entries(range);
    // A matrix may end in a line break.
    if (entries.size() > 1 && entries.back().empty()) entries.pop_back();
    if (entries.size() > 1) return List(entries);
    Parts sum(count_);
    for (const TokenRange term : Terms(entries[0])) {
      const bool is_signed = !term.empty() && IsSign(term.begin);
      const TokenRange body{term.begin + (is_signed ? 1 : 0), term.end};
      ATWOOD_ASSIGN_OR_RETURN(const Parts parts, Term(body, depth));
      for (size_t k = 0; k < count_; ++k) {
        if (parts[k].empty()) continue;
        if (is_signed) sum[k].push_back(tokens_[term.begin]);
        sum[k].insert(sum[k].end(), parts[k].begin(), parts[k].end());
      }
    }
    return sum;
  }

 private:
  size_t After(size_t at) const { return (partners_[at] == 0 ? at : partners_[at]) + 1; }
  bool IsSign(size_t at) const { return tokens_[at].Is("+") || tokens_[at].Is("-"); }
  bool IsComma(size_t at) const {
    return tokens_[at].Is(",") || tokens_[at].Is(";") || tokens_[at].Is("\\\\");
  }
  bool IsFunction(size_t at) const {
    return FindFunction(tokens_[at].text) != nullptr && scope_.Find(tokens_[at].text) == nullptr;
  }

  void Append(TokenRange range, std::vector<Token>& out) const {
    for (size_t at = range.begin; at < range.end; ++at) out.push_back(tokens_[at]);
  }

  Token Made(Token::Kind kind, const char* text, size_t at, double number = 0) const {
    return {kind, text, number, tokens_[at].begin, tokens_[at].end};
  }

  absl::Status NoVector(size_t at) const {
    return BadInput(source_.PlaceAt(tokens_[at].begin), "this is not a vector",
                    HowToWriteVector(count_));
  }

  std::vector<TokenRange> Entries(TokenRange range) const {
    std::vector<TokenRange> entries = {range};
    for (size_t at = range.begin; at < range.end; at = After(at)) {
      if (!IsComma(at)) continue;
      entries.back().end = at;
      entries.push_back({at + 1, range.end});
    }
    return entries;
  }

  std::vector<TokenRange> Terms(TokenRange range) const {
    std::vector<TokenRange> terms = {range};
    for (size_t at = range.begin; at < range.end; at = After(at)) {
      if (at == range.begin || !IsSign(at)) continue;
      const Token& last = tokens_[at - 1];
      if (IsSign(at - 1) || last.Is("^") || last.Is("*") || last.Is("/")) continue;
      terms.back().end = at;
      terms.push_back({at, range.end});
    }
    return terms;
  }

  absl::StatusOr<Parts> List(const std::vector<TokenRange>& entries) const {
    if (entries.size() != count_) {
      return PlacedCount(entries.size(), tokens_[entries[0].begin]);
    }
    Parts parts(count_);
    for (size_t k = 0; k < count_; ++k) {
      if (entries[k].empty()) return NoVector(entries[k].begin);
      Append(entries[k], parts[k]);
    }
    return parts;
  }

  absl::Status PlacedCount(size_t given, const Token& first) const {
    return WrongCountOfComponents(source_.PlaceAt(first.begin), given, count_);
  }

  std::optional<size_t> AxisAt(size_t at, bool even_if_declared) const {
    const Token& token = tokens_[at];
    for (size_t k = 0; k < kUnitVectors.size(); ++k) {
      const bool may_be_plain = even_if_declared || scope_.Find(token.text) == nullptr;
      if (token.IsName(kUnitVectors[k]) || (may_be_plain && token.IsName(kPlainUnitVectors[k]))) {
        return k;
      }
    }
    return std::nullopt;
  }

  // Whether the factor at `at` is a unit vector, or a bracket with a list or a unit vector in it.
  bool IsVector(size_t at) const {
    for (size_t i = at, end = After(at); i < end; ++i) {
      if (i > 0 && tokens_[i].Opens() && IsFunction(i - 1) && partners_[i] != 0) {
        i = partners_[i];
      } else if (IsComma(i) || AxisAt(i, false)) {
        return true;
      }
    }
    return false;
  }

  // The one factor of `term` that is a vector.
  absl::StatusOr<size_t> VectorFactor(TokenRange term) const {
    std::optional<size_t> found;
    size_t before = term.begin;  // The start of the factor before `at`.
    for (size_t at = term.begin; at < term.end; before = at, at = After(at)) {
      if (!IsVector(at)) continue;
      const Token &last = tokens_[before], &next = tokens_[After(at)];
      const bool is_below =
          last.Is("/") || (before > term.begin && tokens_[before - 1].Is("\\frac"));
      if (found || is_below || last.Is("^") || last.Is("√") || last.Is("|") || IsFunction(before) ||
          next.Is("^")) {
        return NoVector(at);
      }
      found = at;
    }
    if (found) return *found;
    if (!term.empty() && AxisAt(term.end - 1, true)) return term.end - 1;
    return NoVector(term.begin);
  }

  absl::StatusOr<Parts> Term(TokenRange term, int depth) const {
    if (term.size() == 1 && tokens_[term.begin].text == "0") return Parts(count_);
    ATWOOD_ASSIGN_OR_RETURN(const size_t at, VectorFactor(term));
    Parts parts(count_);
    if (partners_[at] != 0) {
      ATWOOD_ASSIGN_OR_RETURN(parts, Vector({at + 1, partners_[at]}, depth + 1));
    } else if (const std::optional<size_t> axis = AxisAt(at, true); axis && *axis < count_) {
      parts[*axis] = {Made(Token::Kind::kNumber, "1", at, 1)};
    } else {
      return axis ? PlacedCount(*axis + 1, tokens_[at]) : NoVector(at);
    }
    for (std::vector<Token>& part : parts) {
      if (!part.empty()) part = WithFactor(term, at, part);
    }
    return parts;
  }

  // `term` with `factor` in place of the vector at `at`.
  std::vector<Token> WithFactor(TokenRange term, size_t at,
                                const std::vector<Token>& factor) const {
    TokenRange before{term.begin, at}, after{After(at), term.end};
    const bool is_operand = (!before.empty() && tokens_[at - 1].kind == Token::Kind::kSign &&
                             (tokens_[at - 1].text[0] == '\\' || tokens_[at - 1].Is("d/dt"))) ||
                            tokens_[after.begin].Is("'");
    if (!is_operand && !before.empty() && tokens_[at - 1].Is("*")) --before.end;
    // Brackets end whatever is before the vector, so `sin θ i` and `a/b j` have one reading.
    std::vector<Token> out;
    const bool is_closed = !is_operand && !before.empty();
    if (is_closed) out.push_back(Made(Token::Kind::kSign, "(", before.begin));
    Append(before, out);
    if (is_closed) out.push_back(Made(Token::Kind::kSign, ")", before.end - 1));
    const bool is_one = partners_[at] == 0;
    if (!is_one || !is_closed) {
      out.push_back(Made(Token::Kind::kSign, "(", at));
      out.insert(out.end(), factor.begin(), factor.end());
      out.push_back(Made(Token::Kind::kSign, ")", after.begin - 1));
    }
    Append(after, out);
    return out;
  }

  const SourceText& source_;
  const Tokens& tokens_;
  const std::vector<size_t> partners_;
  const size_t count_;
  const Scope& scope_;
};

}  // namespace

absl::StatusOr<std::vector<Tokens>> Components(const SourceText& source, const Tokens& vector,
                                               absl::Span<const EntryLabel> labels, int count,
                                               const Scope& scope) {
  const auto read = [&](int size) -> absl::StatusOr<Parts> {
    ATWOOD_ASSIGN_OR_RETURN(
        Parts typed, VectorReader(source, vector, size, scope).Vector({0, vector.size() - 1}, 0));
    return InOrderOfLabels(std::move(typed), labels, {}, source.PlaceAt(vector[0].begin));
  };
  absl::StatusOr<Parts> found = read(count);
  if (!found.ok() && count == 2) {
    absl::StatusOr<Parts> in_space = read(3);
    if (in_space.ok() && IsZero(in_space->back())) {
      in_space->pop_back();
      found = std::move(in_space);
    }
  }
  ATWOOD_ASSIGN_OR_RETURN(Parts parts, std::move(found));
  const Token& end = vector.back();
  for (std::vector<Token>& part : parts) {
    if (part.empty()) part.push_back({Token::Kind::kNumber, "0", 0, end.begin, end.end});
    part.push_back(end);
  }
  return parts;
}

}  // namespace atwood::statements
