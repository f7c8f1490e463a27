#include "core/formula/statements/entry_labels.h"

#include <algorithm>
#include <set>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"

namespace atwood::statements {
namespace {

using Texts = std::vector<std::string>;
using Places = std::vector<size_t>;

// Whether it is rather a step of the working, as `2 u` and `k y` are. `y velocity` is not.
bool IsFormula(const EntryLabel& label) {
  constexpr size_t kMostTokens = 12, kShortestWord = 4;
  if (label.size() > kMostTokens || (!label.empty() && label[0].IsNumber())) return true;
  int names = 0, depth = 0;
  bool has_word = false;
  for (const Token& token : label) {
    if (token.Is("+") || token.Is("-") || token.Is("*") || token.Is("/") || token.Is("\\frac")) {
      return true;
    }
    depth += token.Opens() ? 1 : token.Closes() ? -1 : 0;
    if (token.kind != Token::Kind::kName || depth > 0 || token.text[0] == '_') continue;
    ++names;
    has_word = has_word || token.text.size() >= kShortestWord;
  }
  return names > 1 && !has_word;
}

// Its names, numbers and primes, with an underscore before each.
std::string Spelling(const EntryLabel& label) {
  std::string text;
  for (const Token& token : label) {
    if (token.kind != Token::Kind::kSign || token.Is("'")) absl::StrAppend(&text, "_", token.text);
  }
  return text;
}

Texts Folded(Texts texts, bool any_case) {
  for (std::string& text : texts) {
    std::erase(text, '_');
    if (any_case) absl::AsciiStrToLower(&text);
  }
  return texts;
}

bool AreDistinct(const Places& places) {
  return std::set<size_t>(places.begin(), places.end()).size() == places.size();
}

// The places, if the labels are alike but for one of `names` in each.
Places ByPattern(const Texts& labels, const Texts& names) {
  const absl::string_view first = labels[0];
  for (const std::string& name : names) {
    for (size_t at = 0; !name.empty() && (at = first.find(name, at)) != std::string::npos; ++at) {
      Places places;
      for (absl::string_view label : labels) {
        if (!absl::ConsumePrefix(&label, first.substr(0, at)) ||
            !absl::ConsumeSuffix(&label, first.substr(at + name.size()))) {
          break;
        }
        const auto found = std::ranges::find(names, std::string(label));
        if (found != names.end()) places.push_back(found - names.begin());
      }
      if (places.size() == labels.size() && AreDistinct(places)) return places;
    }
  }
  return {};
}

// The ways to name the entries, of which the first is the plainest.
std::vector<Texts> Namings(absl::Span<const std::string> coordinates, size_t count) {
  std::vector<Texts> namings;
  if (coordinates.empty()) {
    namings.push_back({"x", "y", "z"});
  } else {
    // `A_left` may stand for `x_left`.
    Texts ends(coordinates.begin(), coordinates.end());
    namings.push_back(ends);
    size_t shared = ends[0].size();
    for (const std::string& name : ends) {
      const size_t same = std::ranges::mismatch(name, ends[0]).in1 - name.begin();
      shared = std::min(shared, same);
    }
    for (std::string& name : ends) name.erase(0, shared);
    namings.push_back(std::move(ends));
  }
  for (const size_t start : {size_t{1}, size_t{0}}) {
    Texts& indices = namings.emplace_back();
    for (size_t k = 0; k < count; ++k) indices.push_back(absl::StrCat(start + k));
  }
  return namings;
}

// For labels of no one pattern: the name that each has as a word of its own, or after one letter.
// It is `names.size()` for a label that has none, or several.
Places ByWords(const Texts& spellings, const Texts& names) {
  const Texts folded = Folded(names, true);
  std::vector<std::set<size_t>> found;
  for (const std::string& spelling : spellings) {
    std::set<size_t>& own = found.emplace_back();
    const Texts words = absl::StrSplit(absl::AsciiStrToLower(spelling), '_', absl::SkipEmpty());
    for (size_t k = 0; k < names.size(); ++k) {
      const auto is_it = [&](const std::string& word) {
        return absl::EndsWith(word, folded[k]) && word.size() <= folded[k].size() + 1;
      };
      if (std::ranges::any_of(words, is_it)) own.insert(k);
    }
  }
  for (size_t k = 0; k < names.size(); ++k) {
    if (!std::ranges::all_of(found, [&](const auto& own) { return own.contains(k); })) continue;
    for (std::set<size_t>& own : found) own.erase(k);
  }
  Places places;
  places.reserve(found.size());
  for (const auto& own : found) places.push_back(own.size() == 1 ? *own.begin() : names.size());
  return places;
}

}  // namespace

std::vector<EntryLabel> TupleOfLabels(absl::Span<const Token> side) {
  if (side.empty() || !side[0].Opens()) return {};
  std::vector<EntryLabel> labels(1);
  int depth = 0;
  for (const Token& token : side) {
    depth += token.Opens() ? 1 : token.Closes() ? -1 : 0;
    if (depth == 0) break;
    if (token.Is(",") || token.Is(";") || token.Is("\\\\") || token.Is(":")) {
      labels.emplace_back();
    } else if (!labels.back().empty() || !(token.Opens() || token.Closes())) {
      labels.back().push_back(token);
    }
  }
  if (labels.back().empty()) labels.pop_back();
  if (labels.size() < 2) labels.clear();
  return labels;
}

absl::StatusOr<std::vector<size_t>> PlacesOfLabels(absl::Span<const EntryLabel> labels,
                                                   absl::Span<const std::string> coordinates,
                                                   const Place& place) {
  const size_t count = labels.size();
  if (count < 2 || std::ranges::any_of(labels, IsFormula)) return Places();
  Texts spellings;
  for (const EntryLabel& label : labels) spellings.push_back(Spelling(label));
  const Texts plain = Folded(spellings, false);
  for (const std::string& label : plain) {
    if (label.empty() || std::ranges::count(plain, label) == 1) continue;
    return BadInput(place, absl::StrCat("two entries have the label ", Quoted(label)),
                    "give each its own label, or leave the labels out");
  }
  const std::vector<Texts> namings = Namings(coordinates, count);
  const auto unclear = [&] {
    return BadInput(place, "these labels do not say which entry is which",
                    coordinates.empty()
                        ? std::string("label the components in the order x, y, z or 1, 2, 3, with "
                                      "none left out, or give a list with no labels")
                        : absl::StrCat("label the entries with ", QuotedList(namings[0]),
                                       ", or list them in that order with no labels"));
  };
  for (const Texts& names : namings) {
    for (const bool any_case : {false, true}) {
      Places places = ByPattern(Folded(spellings, any_case), Folded(names, any_case));
      if (places.empty()) continue;
      if (std::ranges::max(places) >= count) return unclear();
      return places;
    }
  }
  Places places = ByWords(spellings, namings[0]);
  const size_t none = namings[0].size();
  if (AreDistinct(places) && std::ranges::max(places) < std::min(count, none)) return places;
  for (size_t k = 0; k < count; ++k) {
    if (places[k] != none && places[k] != k) return unclear();
  }
  return Places();
}

}  // namespace atwood::statements
