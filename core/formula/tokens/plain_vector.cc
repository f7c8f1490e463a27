#include "core/formula/tokens/plain_vector.h"

#include <algorithm>
#include <initializer_list>
#include <optional>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/strip.h"
#include "base/source_text.h"

namespace atwood {
namespace {

using Spellings = std::initializer_list<absl::string_view>;

bool TakeAny(absl::string_view& rest, Spellings spellings) {
  return std::ranges::any_of(
      spellings, [&](absl::string_view each) { return absl::ConsumePrefix(&rest, each); });
}

// A letter, with what is written around it.
struct Dressed {
  char letter = 0;
  bool hat = false;
  bool vector = false;  // It is bold, or has an arrow.
};

std::optional<Dressed> TakeLetter(absl::string_view& rest) {
  constexpr std::pair<absl::string_view, Dressed> kLetters[] = {{"\\imath", {'i', true}},
                                                                {"\\jmath", {'j', true}},
                                                                {"\\imaginaryI", {'i'}},
                                                                {"\\imaginaryJ", {'j'}},
                                                                {"\\exponentialE", {'e'}},
                                                                {"î", {'i', true}},
                                                                {"ĵ", {'j', true}},
                                                                {"ŷ", {'y', true}},
                                                                {"ẑ", {'z', true}},
                                                                {"ê", {'e', true}},
                                                                {"ı", {'i'}},
                                                                {"ȷ", {'j'}}};
  for (const auto& [spelling, dressed] : kLetters) {
    if (absl::ConsumePrefix(&rest, spelling)) return dressed;
  }
  if (rest.empty() || !absl::ascii_isalnum(rest[0])) return std::nullopt;
  return Dressed{static_cast<char>(TakeCharacter(rest))};
}

// Takes one letter in any accents, fonts and braces. A subscript inside them goes to `subscript`.
std::optional<Dressed> TakeDressed(absl::string_view& rest, char* subscript) {
  constexpr int kMostLayers = 12;
  bool hat = false, vector = false;
  int braces = 0;
  for (int layer = 0; layer < kMostLayers; ++layer) {
    if (TakeAny(rest, {"\\hat", "\\widehat"})) {
      hat = true;
    } else if (TakeAny(rest, {"\\vec", "\\overrightarrow", "\\mathbfit", "\\mathbf", "\\boldsymbol",
                              "\\bm", "\\textbf"})) {
      vector = true;
    } else if ((layer > 0 || subscript == nullptr) && TakeAny(rest, {"{"})) {
      ++braces;
    } else if (!TakeAny(rest, {"\\mathrm", "\\text"}) && !(layer > 0 && TakeAny(rest, {" "}))) {
      break;
    }
  }
  std::optional<Dressed> dressed = TakeLetter(rest);
  if (!dressed) return std::nullopt;
  dressed->hat = TakeAny(rest, {"\u0302"}) || dressed->hat || hat;
  dressed->vector = TakeAny(rest, {"\u20d7"}) || vector;
  for (; braces >= 0; --braces) {
    if (subscript != nullptr && *subscript == 0 && TakeAny(rest, {"_"})) {
      const bool is_word = absl::StartsWith(rest, "hat");
      const std::optional<Dressed> below = is_word ? Dressed() : TakeDressed(rest, nullptr);
      if (!below) return std::nullopt;
      *subscript = below->letter;
    }
    if (braces > 0 && !TakeAny(rest, {"}"})) return std::nullopt;
  }
  return dressed;
}

// Takes a unit vector, and gives its axis. `in_word` says that a letter comes just before.
std::optional<size_t> TakeUnitVector(absl::string_view& rest, bool in_word) {
  absl::string_view ahead = rest;
  char subscript = 0;
  std::optional<Dressed> dressed = TakeDressed(ahead, &subscript);
  if (!dressed) return std::nullopt;
  if (!in_word && TakeAny(ahead, {"hat", "-hat", " hat"})) dressed->hat = true;
  const auto among = [](absl::string_view letters, char c) {
    return letters.find(c) == absl::string_view::npos ? std::nullopt
                                                      : std::optional(letters.find(c));
  };
  const bool is_marked = dressed->hat || dressed->vector;
  std::optional<size_t> axis;
  if (subscript != 0) {
    const bool stands_alone = !in_word && (ahead.empty() || !absl::ascii_isalnum(ahead[0]));
    if (dressed->letter == 'e' ? is_marked || stands_alone : dressed->hat) {
      axis = among("xyz", subscript);
      if (!axis && is_marked) axis = among("123", subscript);
    }
  } else if (is_marked || absl::StartsWith(rest, "\\imaginary")) {
    axis = among("ijk", dressed->letter);
    if (!axis && dressed->hat) axis = among("xyz", dressed->letter);
  }
  if (axis) rest = ahead;
  return axis;
}

// Takes one piece of text, and gives what stands for it. `before` is what has been written.
std::string TakePiece(absl::string_view& rest, absl::string_view before) {
  const char last = before.empty() ? ' ' : before.back();
  const bool in_word = absl::ascii_isalpha(last) || last == '_' || last == '\\';
  if (const std::optional<size_t> axis = TakeUnitVector(rest, in_word)) {
    return absl::StrCat(last == ' ' ? "" : " ", kUnitVectors[*axis],
                        rest.empty() || rest[0] == ' ' ? "" : " ");
  }
  if (TakeAny(rest, {"<", "⟨", "〈", "\\langle"})) return "(";
  if (last != '-' && last != '=' && TakeAny(rest, {">", "⟩", "〉", "\\rangle"})) return ")";
  if (TakeAny(rest, {"\\vec", "\\overrightarrow"})) return "\\mathbf";
  if (TakeAny(rest, {"\u20d7"})) return "";
  if (absl::StrContains(")]}", last) &&
      TakeAny(rest, {"^T", "^{T}", "ᵀ", "^\\top", "^{\\top}", "^{\\mathrm{T}}"})) {
    return "";
  }
  const absl::string_view start = rest;
  TakeCharacter(rest);
  return std::string(start.substr(0, start.size() - rest.size()));
}

size_t Characters(absl::string_view text) {
  size_t count = 0;
  for (; !text.empty(); ++count) TakeCharacter(text);
  return count;
}

}  // namespace

std::string PlainVector(absl::string_view typed) {
  std::string plain;
  while (!typed.empty()) {
    const absl::string_view start = typed;
    const std::string piece = TakePiece(typed, plain);
    const size_t taken = Characters(start.substr(0, start.size() - typed.size()));
    plain += piece;
    if (piece != "\\mathbf") plain.append(taken - std::min(taken, Characters(piece)), ' ');
  }
  return plain;
}

std::string VectorLatex(absl::Span<const std::string> components) {
  return absl::StrCat("\\left(", absl::StrJoin(components, ",\\ "), "\\right)");
}

std::string HowToWriteVector(size_t components) {
  if (components == 2) return "write its 2 components as `(a, b)`, or as `a i + b j`";
  if (components == 3) return "write its 3 components as `(a, b, c)`, or as `a i + b j + c k`";
  return absl::StrCat("write its ", components, " components as `(a, b, ...)`");
}

absl::Status WrongCountOfComponents(const Place& place, size_t given, size_t components) {
  return BadInput(place,
                  absl::StrCat("this has ", given, " components, but the answer has ", components),
                  HowToWriteVector(components));
}

}  // namespace atwood
