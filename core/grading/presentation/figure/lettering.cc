#include "core/grading/presentation/figure/lettering.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/strip.h"
#include "base/utf8.h"
#include "core/formula/graph/vocabulary.h"
#include "core/grading/presentation/markup/markdown.h"

namespace atwood::figure_internal {
namespace {

// Appends `word`, in italics if it is one letter. `scale` is its size against the label's.
void AppendWord(absl::string_view word, double scale, Lettering& lettering) {
  std::string text(word);
  const auto* greek = std::ranges::find(kGreekLetters, word, &GreekLetter::name);
  if (greek != std::end(kGreekLetters)) utf8::Append(greek->character, text.erase());
  const bool is_letter =
      utf8::Length(text) == 1 && (absl::ascii_isalpha(text[0]) || text.size() > 1);
  absl::StrAppend(&lettering.svg, is_letter ? "<tspan font-style=\"italic\">" : "",
                  EscapedForXml(text), is_letter ? "</tspan>" : "");
  lettering.plain += text;
  for (absl::string_view rest = text; !rest.empty();) {
    const char32_t c = TakeCharacter(rest);
    const bool is_wide = c == 'm' || c == 'w' || (c >= 'A' && c <= 'Z') || c > 0x7f;
    lettering.width += (is_wide ? 0.8 : 0.56) * scale * kFontSize;
  }
}

template <typename Test>
absl::string_view TakeWhile(absl::string_view& text, const Test& test) {
  const absl::string_view taken =
      text.substr(0, std::ranges::find_if_not(text, test) - text.begin());
  text.remove_prefix(taken.size());
  return taken;
}

}  // namespace

Lettering Letter(absl::string_view label) {
  std::string text = absl::StrReplaceAll(label, {{"$", ""}, {"\\", ""}, {"{", ""}, {"}", ""}});
  std::erase_if(text, [](char c) { return absl::ascii_iscntrl(c); });
  Lettering lettering;
  for (absl::string_view rest = text; !rest.empty();) {
    absl::string_view stem = TakeWhile(rest, absl::ascii_isalpha);
    // A letter beyond ASCII is a symbol by itself, as in "Ωt".
    if (stem.empty() && !absl::ascii_isascii(rest[0])) {
      stem = rest.substr(0, std::max<size_t>(1, utf8::FirstCodePointSize(rest)));
      rest.remove_prefix(stem.size());
    }
    if (stem.empty()) {
      AppendWord(rest.substr(0, 1), 1, lettering);
      rest.remove_prefix(1);
      continue;
    }
    AppendWord(stem, 1, lettering);
    const absl::string_view subscript = absl::ConsumePrefix(&rest, "_")
                                            ? TakeWhile(rest, absl::ascii_isalnum)
                                            : TakeWhile(rest, absl::ascii_isdigit);
    if (subscript.empty()) continue;
    lettering.svg += R"(<tspan font-size="12" dy="4">)";
    AppendWord(subscript, 0.7, lettering);
    // Only a character can bring the line back up, so this one has no width.
    lettering.svg += "</tspan><tspan dy=\"-4\">\u200B</tspan>";
  }
  return lettering;
}

}  // namespace atwood::figure_internal
