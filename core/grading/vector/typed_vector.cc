#include "core/grading/vector/typed_vector.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "absl/functional/function_ref.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/strip.h"
#include "core/data/headings/typed_text.h"
#include "core/formula/statements/entry_labels.h"
#include "core/formula/tokens/plain_vector.h"
#include "core/grading/number/typed_number.h"

namespace atwood {
namespace {

using Texts = std::vector<std::string>;
constexpr size_t kNone = std::string::npos;

std::string Trimmed(absl::string_view text) {
  return std::string(absl::StripAsciiWhitespace(text));
}

// With a unit vector for each plain i, j and k, and `;` between lines.
std::string Plain(absl::string_view typed) {
  std::string text =
      absl::StrReplaceAll(absl::StripAsciiWhitespace(typed),
                          {{"\n", ";"}, {"\\\\", ";"}, {" and ", ";"}, {"{,}", "."}});
  for (const absl::string_view kind : {"pmatrix", "bmatrix", "Bmatrix", "matrix"}) {
    absl::StrReplaceAll(
        {{absl::StrCat("\\begin{", kind, "}"), "["}, {absl::StrCat("\\end{", kind, "}"), "]"}},
        &text);
  }
  absl::StrReplaceAll({{"&=", "="},
                       {"≈", "="},
                       {"\\approx", "="},
                       {"&", ";"},
                       {"\\displaylines", ""},
                       {"\\begin{array}{c}", ""},
                       {"\\end{array}", ""},
                       {"\\begin{aligned}", ""},
                       {"\\end{aligned}", ""},
                       {"\\{", "{"},
                       {"\\}", "}"}},
                      &text);
  text = PlainText(PlainVector(text)).text();
  absl::StrReplaceAll({{"array", ""}, {"Matrix", ""}}, &text);
  std::string plain;
  for (size_t at = 0; at < text.size(); ++at) {
    const size_t axis = absl::string_view("ijk").find(text[at]);
    const bool alone = !absl::ascii_isalpha(text[at + 1]) &&
                       (at == 0 || !(absl::ascii_isalpha(text[at - 1]) || text[at - 1] == '_'));
    absl::StrAppend(&plain,
                    axis != kNone && alone ? kUnitVectors[axis] : absl::string_view(&text[at], 1));
  }
  return plain;
}

// Cuts before each byte outside brackets for which `cuts` holds. Blank pieces are dropped.
Texts Pieces(const std::string& text, absl::FunctionRef<bool(size_t)> cuts) {
  Texts pieces = {""};
  int depth = 0;
  for (size_t at = 0; at < text.size(); ++at) {
    const bool is_cut = depth == 0 && cuts(at);
    depth += absl::StrContains("([{", text[at]) ? 1 : absl::StrContains(")]}", text[at]) ? -1 : 0;
    if (is_cut) pieces.emplace_back();
    if (!is_cut || !absl::StrContains(",;", text[at])) pieces.back() += text[at];
  }
  for (std::string& piece : pieces) piece = Trimmed(piece);
  std::erase(pieces, "");
  return pieces;
}

// Whether `text` is a number with a unit.
bool HasUnit(const std::string& text) {
  const absl::StatusOr<TypedNumber> number = ReadTypedNumber(text, std::nullopt);
  return number.ok() && number->unit;
}

// A unit after the last component alone is that of all of them.
void ShareLastUnit(Texts& texts, size_t last) {
  const absl::StatusOr<TypedNumber> number = ReadTypedNumber(texts[last], std::nullopt);
  if (!number.ok() || !number->unit || std::ranges::count_if(texts, HasUnit) > 1) return;
  const std::string unit = number->unit->text;
  for (size_t k = 0; k < texts.size(); ++k) {
    if (k != last && !texts[k].empty()) absl::StrAppend(&texts[k], " ", unit);
  }
}

// None if it cannot be read.
std::vector<Token> TokensOf(const std::string& label) {
  absl::StatusOr<std::vector<Token>> tokens = Tokenize({label}, 0, Dialect::kAnswer);
  if (!tokens.ok()) return {};
  tokens->pop_back();
  return *std::move(tokens);
}

bool IsZero(const std::string& text) {
  const absl::StatusOr<TypedNumber> number = ReadTypedNumber(text, std::nullopt);
  return number.ok() && number->magnitude == 0;
}

class Splitter {
 public:
  explicit Splitter(size_t size) : size_(size) {}

  absl::StatusOr<Texts> Split(const std::string& text, int depth) const {
    constexpr int kDeepest = 6;
    Texts entries = Entries(text);
    if (entries.empty() || depth > kDeepest) return NoVector();
    if (entries.size() > 1) return List(std::move(entries));
    const std::string& whole = entries[0];
    const Texts sides = Pieces(whole, [&](size_t at) { return whole[at] == '='; });
    if (sides.size() > 1) {
      ATWOOD_ASSIGN_OR_RETURN(Texts texts, Split(sides.back().substr(1), depth + 1));
      std::vector<statements::EntryLabel> labels;
      for (size_t k = 0; k + 1 < sides.size() && labels.empty(); ++k) {
        labels = statements::TupleOfLabels(TokensOf(sides[k].substr(k == 0 ? 0 : 1)));
      }
      return statements::InOrderOfLabels(std::move(texts), labels, {}, {});
    }
    for (size_t at = 0; (at = whole.find_first_of("([{", at)) != kNone;) {
      const size_t close = ClosingBracket(whole, at);
      if (close == kNone) break;
      const std::string inside = whole.substr(at + 1, close - at - 1);
      if (inside.find_first_of(",;") != kNone || FindUnitVector(inside)) {
        const std::string before = Trimmed(whole.substr(0, at));
        const std::string after = Trimmed(whole.substr(close + 1));
        if (FindUnitVector(before + after)) break;
        ATWOOD_ASSIGN_OR_RETURN(Texts texts, Split(inside, depth + 1));
        return Scaled(before, std::move(texts), after);
      }
      at = close;
    }
    return Sum(whole);
  }

 private:
  absl::Status NoVector() const {
    return BadInput({}, "this is not a vector", HowToWriteVector(size_));
  }

  // The axis and the place of the first one.
  static std::optional<std::pair<size_t, size_t>> FindUnitVector(const std::string& text) {
    for (size_t axis = 0; axis < kUnitVectors.size(); ++axis) {
      const size_t at = absl::string_view(text).find(kUnitVectors[axis]);
      if (at != kNone) return std::pair(axis, at);
    }
    return std::nullopt;
  }

  // A comma between digits is a decimal mark, unless only cutting there gives the right count.
  Texts Entries(const std::string& text) const {
    const auto parts = [&](size_t at) { return text[at] == ';' || text[at] == ','; };
    Texts apart = Pieces(text, [&](size_t at) {
      return parts(at) && !(text[at] == ',' && at > 0 && absl::ascii_isdigit(text[at - 1]) &&
                            absl::ascii_isdigit(text[at + 1]));
    });
    const bool is_spaced = absl::StrContains(text, ", ") || absl::StrContains(text, ';');
    const bool has_decimals = apart.size() > 1 && (is_spaced || apart.size() == size_);
    return has_decimals || FindUnitVector(text) ? apart : Pieces(text, parts);
  }

  absl::StatusOr<Texts> List(Texts entries) const {
    if (entries.size() != size_) return WrongCountOfComponents({}, entries.size(), size_);
    std::vector<statements::EntryLabel> labels;
    for (const std::string& entry : entries) {
      const size_t end = entry.find_first_of("=:");
      labels.push_back(TokensOf(entry.substr(0, end == kNone ? 0 : end)));
    }
    if (!absl::StrContains(entries.back(), '=')) ShareLastUnit(entries, size_ - 1);
    return statements::InOrderOfLabels(std::move(entries), labels, {}, {});
  }

  absl::StatusOr<Texts> Scaled(std::string before, Texts texts, const std::string& after) const {
    if (before.empty() && after.empty()) return texts;
    const auto is_sum = [](const std::string& text) { return Terms(text).size() > 1; };
    const bool is_unit = !after.empty() && HasUnit("1 " + after);
    if (is_sum("1" + after) || is_sum(before + "1") || absl::StartsWith(after, "^") ||
        absl::EndsWith(before, "/")) {
      return NoVector();
    }
    if (!before.empty() && !absl::StrContains("-+*", before.back()) && before != "\\frac" &&
        !absl::EndsWith(before, "×") && !absl::EndsWith(before, "·")) {
      before += "*";
    }
    for (std::string& text : texts) {
      if (before == "\\frac") {
        text = absl::StrCat(before, "{", text, "}", after);
      } else if (is_sum(text) && (!before.empty() || !is_unit || !absl::ascii_isalpha(after[0]))) {
        text = absl::StrCat(before, "(", text, ") ", after);
      } else {
        text = absl::StrCat(before, text, absl::StartsWith(after, "e") ? "" : " ", after);
      }
    }
    return texts;
  }

  // Each with its sign.
  static Texts Terms(const std::string& text) {
    return Pieces(text, [&](size_t at) {
      if (at == 0 || (text[at] != '+' && text[at] != '-')) return false;
      const size_t last = text.find_last_not_of(' ', at - 1);
      if (last == kNone || absl::StrContains("^*/+-", text[last])) return false;
      const bool in_exponent = last + 1 == at && last > 0 &&
                               absl::ascii_tolower(text[last]) == 'e' &&
                               !absl::ascii_isalpha(text[last - 1]);
      // As in `m s-1`.
      const bool in_unit = text[at] == '-' && absl::ascii_isalpha(text[at - 1]);
      return !in_exponent && !in_unit;
    });
  }

  absl::StatusOr<Texts> Sum(const std::string& text) const {
    Texts texts(size_);
    if (text == "0") return Texts(size_, "0");
    std::optional<size_t> unit_last;  // The last term, if a unit follows its unit vector.
    for (const std::string& term : Terms(text)) {
      const auto found = FindUnitVector(term);
      if (!found) return NoVector();
      const auto [axis, at] = *found;
      if (axis >= size_) return WrongCountOfComponents({}, axis + 1, size_);
      std::string before = Trimmed(term.substr(0, at));
      const std::string after = Trimmed(term.substr(at + kUnitVectors[axis].size()));
      if (FindUnitVector(before + after)) return NoVector();
      if (!texts[axis].empty()) {
        return BadInput({}, "one unit vector is there twice", "add up its terms");
      }
      for (const absl::string_view times : {"*", "·", "×"}) {
        before = Trimmed(absl::StripSuffix(before, times));
      }
      before = Trimmed(absl::StripPrefix(before, "+"));
      const bool is_bare = before.empty() || before == "-";
      if (is_bare && !absl::ascii_isdigit(after[0])) before += "1";
      texts[axis] = Trimmed(absl::StrCat(before, " ", after));
      unit_last = after.empty() ? std::nullopt : std::optional(axis);
    }
    if (unit_last) ShareLastUnit(texts, *unit_last);
    std::ranges::replace(texts, std::string(), std::string("0"));
    return texts;
  }

  const size_t size_;
};

}  // namespace

absl::StatusOr<std::vector<std::string>> SplitTypedVector(absl::string_view typed, size_t size) {
  if (typed.size() > kMaxTypedNumberBytes) {
    return BadInput({}, absl::StrCat("a vector may have at most ", kMaxTypedNumberBytes, " bytes"));
  }
  const std::string text = Plain(typed);
  absl::StatusOr<Texts> texts = Splitter(size).Split(text, 0);
  if (texts.ok() || size != 2) return texts;
  // A plane vector may have a third component of 0.
  absl::StatusOr<Texts> in_space = Splitter(3).Split(text, 0);
  if (!in_space.ok() || !IsZero(in_space->back())) return texts;
  in_space->pop_back();
  return in_space;
}

}  // namespace atwood
