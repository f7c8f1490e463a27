#include "core/model/families/text_expansion.h"

#include <algorithm>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/strip.h"
#include "core/formula/tokens/lexer.h"
#include "core/model/families/subscripts.h"

namespace atwood::families_internal {
namespace {

constexpr char kHowToSum[] =
    "write `sum_i(...)` for an index under `indices`, or "
    "`sum(j = 1..N, ...)`";

absl::string_view Trimmed(absl::string_view text) {
  return absl::StripLeadingAsciiWhitespace(text);
}

// Whether what follows a number in a value is its unit.
bool IsUnit(absl::string_view tail) {
  const absl::string_view word = Trimmed(tail);
  return LeadingName(word).has_value() ||
         (word.size() < tail.size() && absl::StartsWith(word, "1/"));
}

class TextExpander {
 public:
  TextExpander(const SourceText& source, TextKind kind, const TextContext& context)
      : whole_(source), kind_(kind), context_(context), indices_(context.indices) {}

  absl::StatusOr<SourceText> Expand() && {
    ATWOOD_RETURN_IF_ERROR(kind_ == TextKind::kValue ? WriteValue() : Write(whole_.text));
    SourceText expanded = *whole_.source;
    if (text_ == expanded.text) return expanded;
    expanded.origin = std::make_shared<const TextOrigin>(
        TextOrigin{std::exchange(expanded.text, std::move(text_)), std::move(offsets_)});
    return expanded;
  }

 private:
  Excerpt At(absl::string_view part) const { return whole_.Part(part); }

  // Appends `text`, which stands for the part `from` of the source.
  absl::Status Put(absl::string_view text, absl::string_view from) {
    text_.append(text.data(), text.size());
    offsets_.resize(text_.size(), At(from).offset());
    return context_.budget.AddText(text.size(), At(from));
  }

  absl::Status Copy(absl::string_view part) {
    for (size_t i = 0; i < part.size(); ++i) offsets_.push_back(At(part).offset() + i);
    return Put(part, part);
  }

  // The letters of a unit are never indices, but its number may be one, as in `i cm`.
  absl::Status WriteValue() {
    absl::string_view rest = Trimmed(whole_.text);
    for (const absl::string_view sign : {"+", "-", "−", "–"}) {
      if (absl::ConsumePrefix(&rest, sign)) break;
    }
    if (const std::optional<SplitName> name = LeadingName(rest)) {
      const absl::string_view unit = rest.substr(name->written.size());
      const std::optional<int64_t> index = indices_.ValueOf(PlainWord(name->written));
      if (!index || !IsUnit(unit)) return Write(whole_.text);
      const bool negated = rest.data() != Trimmed(whole_.text).data() && whole_.text[0] != '+';
      ATWOOD_RETURN_IF_ERROR(Put(absl::StrCat(negated ? -*index : *index), rest));
      return Copy(unit);
    }
    const absl::string_view tail = rest.substr(NumberLength(rest));
    if (tail.size() == rest.size()) return Write(whole_.text);
    absl::string_view below = Trimmed(tail);
    const std::optional<SplitName> divisor =
        absl::ConsumePrefix(&below, "/") ? LeadingName(Trimmed(below)) : std::nullopt;
    const bool per_second = divisor && divisor->written == "s";
    if (per_second && indices_.ValueOf("s")) {
      return BadInput(whole_.place(), Quoted(whole_.text) + " can be read with a unit or an index",
                      "write `1/s` after a space for the unit, or `/(s)` for the index");
    }
    return per_second || IsUnit(tail) ? Copy(whole_.text) : Write(whole_.text);
  }

  absl::Status Write(absl::string_view rest) {
    ATWOOD_RETURN_IF_ERROR(context_.budget.AddReading(rest.size(), At(rest)));
    while (!rest.empty()) {
      const std::optional<SplitName> name = LeadingName(rest);
      if (!name) {
        absl::string_view after = rest.substr(NumberLength(rest));
        if (after.size() == rest.size()) TakeCharacter(after);
        ATWOOD_RETURN_IF_ERROR(Copy(rest.substr(0, rest.size() - after.size())));
        rest = after;
        continue;
      }
      rest.remove_prefix(name->written.size());
      if (absl::EndsWith(name->written, "_") && rest.find_first_of("({") == 0) {
        return BadInput(At(rest).place(), "this " + Quoted(rest.substr(0, 1)) + " is never closed");
      }
      ATWOOD_RETURN_IF_ERROR(IsSum(*name, rest)    ? WriteSum(*name, rest)
                             : name->parts.empty() ? WriteWord(name->written, rest)
                                                   : WriteName(*name, rest));
    }
    return absl::OkStatus();
  }

  bool IsIndex(const std::string& word) const {
    return kind_ == TextKind::kLabel ? indices_.ValueOf(word).has_value() : indices_.IsIndex(word);
  }

  absl::Status WriteWord(absl::string_view word, absl::string_view after) {
    const std::string plain = PlainWord(word);
    if (plain[0] != '\\' && plain != "dot" && plain != "ddot") last_word_ = word;
    if (kind_ == TextKind::kName || !IsIndex(plain)) return Copy(word);
    ATWOOD_ASSIGN_OR_RETURN(const int64_t value, indices_.WholeNumber(At(word)));
    // Brackets keep the minus sign of -1 under a power, and `2i` from becoming one number.
    const bool touches =
        (!text_.empty() && (absl::ascii_isdigit(text_.back()) || text_.back() == '.')) ||
        absl::StartsWith(after, ".");
    const bool bracketed = kind_ != TextKind::kLabel && (value < 0 || touches);
    return Put(bracketed ? absl::StrCat("(", value, ")") : absl::StrCat(value), word);
  }

  // A parameter is a subscript only where a family has one. Even there, a name such as `k_m` that
  // the file declares is left alone, unless the parameter is in a range.
  bool IsSizeSubscript(const SplitName& name, const std::string& word, const std::string& stem,
                       int position) const {
    return indices_.parameters().contains(word) && position < context_.names.SubscriptsOf(stem) &&
           (context_.names.IsInRange(word) || !context_.names.Has(name.written));
  }

  absl::Status WriteName(const SplitName& name, absl::string_view after) {
    // In x'_i and \dot{x}_i, the subscript belongs to the word before it.
    const absl::string_view head = name.head.empty() ? last_word_ : name.head;
    std::string stem = PlainWord(head), tail;
    int position = 0;       // Among the subscripts of `stem`.
    size_t member_end = 0;  // Of the last subscript in `tail`.
    for (const NamePart& part : name.parts) {
      const std::string word = part.is_formula ? "" : PlainWord(part.text);
      if (part.is_formula || IsIndex(word) || IsSizeSubscript(name, word, stem, position)) {
        ATWOOD_ASSIGN_OR_RETURN(const int count, AppendSubscripts(part.text, tail));
        position += count;
        member_end = tail.size();
        continue;
      }
      ATWOOD_RETURN_IF_ERROR(CheckNotJoined(name, word));
      absl::StrAppend(&tail, part.written);
      position = IsDigits(word) ? position + 1 : 0;
      if (position == 0) stem = word;
    }
    if (member_end == 0) return Copy(name.written);
    if (context_.uses != nullptr && kind_ != TextKind::kLabel) {
      context_.uses->Add(At(name.written), absl::StrCat(head, tail),
                         absl::StrCat(head, tail.substr(0, member_end)), indices_);
    }
    const bool would_join = !after.empty() && (absl::ascii_isalnum(after[0]) || LeadingName(after));
    return Put(absl::StrCat(name.head, tail, would_join ? " " : ""), name.written);
  }

  // One pair of brackets may hold several, as in u_{i,j}. Returns how many.
  absl::StatusOr<int> AppendSubscripts(absl::string_view formulas, std::string& name) {
    for (int count = 1;; ++count) {
      const size_t comma = FirstComma(formulas);
      ATWOOD_ASSIGN_OR_RETURN(const int64_t value,
                              indices_.WholeNumber(At(formulas.substr(0, comma))));
      absl::StrAppend(&name, "_", SubscriptText(value));
      if (comma == absl::string_view::npos) return count;
      formulas.remove_prefix(comma + 1);
    }
  }

  // `u_ij` would be one name, the same in every term of a sum over i and j.
  absl::Status CheckNotJoined(const SplitName& name, const std::string& word) const {
    if (word.size() < 2 || kind_ == TextKind::kLabel) return absl::OkStatus();
    std::vector<std::string> letters;
    for (const char letter : word) {
      if (!indices_.ValueOf(letters.emplace_back(1, letter))) return absl::OkStatus();
    }
    return BadInput(At(name.written).place(),
                    Quoted(name.written) + " has indices with nothing between them",
                    "write " + Quoted("_" + absl::StrJoin(letters, "_")) +
                        ", or choose another name if they are not subscripts");
  }

  bool IsSum(const SplitName& name, absl::string_view after) const {
    if (kind_ == TextKind::kName || kind_ == TextKind::kLabel) return false;
    if (name.head != "sum" && name.head != "\\sum" && name.head != "Σ") return false;
    if (!context_.names.Has(name.written)) return name.head != "Σ" || !name.parts.empty();
    // Only a coordinate's `(t)` can follow any other name.
    return absl::StartsWith(Trimmed(after), "(") && !absl::StartsWith(Trimmed(after), "(t)");
  }

  // Takes the brackets of the sum from `rest`.
  absl::Status WriteSum(const SplitName& name, absl::string_view& rest) {
    const absl::string_view call = Trimmed(rest);
    if (!absl::StartsWith(call, "(")) {
      if (context_.names.SubscriptsOf(PlainWord(name.head)) > 0) return WriteName(name, rest);
      return BadInput(At(name.written).place(), "a sum needs its term in brackets", kHowToSum);
    }
    const size_t closing = ClosingBracket(call);
    if (closing == absl::string_view::npos) {
      return BadInput(At(call).place(), "this `(` is never closed");
    }
    rest = call.substr(closing + 1);
    absl::string_view term = call.substr(1, closing - 1);
    std::vector<std::pair<std::string, IndexRange>> ranges;
    for (const NamePart& part : name.parts) {
      const auto declared = indices_.declared().find(PlainWord(part.text));
      if (declared == indices_.declared().end()) {
        return BadInput(At(name.written).place(),
                        Quoted(part.text) + " is not declared under `indices`", kHowToSum);
      }
      ranges.emplace_back(*declared);
    }
    if (ranges.empty()) {
      const size_t comma = FirstComma(term), equals = term.find('=');
      if (comma == absl::string_view::npos || equals > comma) {
        return BadInput(At(name.written).place(), "this sum needs an index, a range and a term",
                        kHowToSum);
      }
      const auto part = [&](size_t begin, size_t end) {
        return At(absl::StripAsciiWhitespace(term.substr(begin, end - begin)));
      };
      ATWOOD_ASSIGN_OR_RETURN(std::string index, context_.names.IndexName(part(0, equals)));
      ATWOOD_ASSIGN_OR_RETURN(const IndexRange range, IndexRange::Read(part(equals + 1, comma)));
      ranges.emplace_back(std::move(index), range);
      term = Trimmed(term.substr(comma + 1));
    }
    ATWOOD_RETURN_IF_ERROR(Put("(", name.written));
    const size_t start = text_.size();
    ATWOOD_RETURN_IF_ERROR(WriteTerms(name.written, ranges, term, start));
    return Put(text_.size() == start ? "0)" : ")", call.substr(closing));
  }

  // `start` is where the first term goes in the result.
  absl::Status WriteTerms(absl::string_view sum,
                          absl::Span<const std::pair<std::string, IndexRange>> ranges,
                          absl::string_view term, size_t start) {
    if (ranges.empty()) {
      ATWOOD_RETURN_IF_ERROR(Put(text_.size() == start ? "(" : " + (", term));
      ATWOOD_RETURN_IF_ERROR(Write(term));
      return Put(")", term.substr(term.size()));
    }
    const auto& [index, range] = ranges.front();
    if (indices_.ValueOf(index)) {
      return BadInput(At(sum).place(), "the index " + Quoted(index) + " already has a value here",
                      "sum over another letter, as in `sum(n = 1..N, ...)`");
    }
    return indices_.ForEach(index, range,
                            [&] { return WriteTerms(sum, ranges.subspan(1), term, start); });
  }

  const Excerpt whole_;
  const TextKind kind_;
  const TextContext& context_;
  Indices& indices_;
  std::string text_;
  std::vector<uint32_t> offsets_;  // In the source, of each byte of `text_`.
  absl::string_view last_word_;
};

}  // namespace

absl::StatusOr<SourceText> ExpandText(const SourceText& source, TextKind kind,
                                      const TextContext& context) {
  return TextExpander(source, kind, context).Expand();
}

bool HasSumWithRange(absl::string_view text) {
  for (size_t at = text.find("sum"); at != absl::string_view::npos; at = text.find("sum", at + 1)) {
    absl::string_view rest = Trimmed(text.substr(at + 3));
    if (!absl::ConsumePrefix(&rest, "(")) continue;
    const size_t next = rest.find_first_of("=(),");
    if (next != absl::string_view::npos && rest[next] == '=') return true;
  }
  return false;
}

}  // namespace atwood::families_internal
