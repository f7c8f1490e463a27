#include "core/grading/presentation/markup/blanks.h"

#include <algorithm>
#include <optional>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "core/grading/presentation/markup/passages.h"

namespace atwood {
namespace {

constexpr size_t kLongestBlank = 100;

int ArgumentsOf(absl::string_view command) {
  constexpr absl::string_view kTakeTwo = " binom overset underset stackrel textcolor ";
  constexpr absl::string_view kTakeOne =
      " sqrt vec hat widehat dot ddot bar tilde widetilde overline underline overbrace underbrace "
      "overrightarrow boldsymbol bm operatorname boxed cancel ";
  const std::string word = absl::StrCat(" ", command, " ");
  if (absl::EndsWith(command, "frac") || absl::StrContains(kTakeTwo, word)) return 2;
  const bool is_font = absl::StartsWith(command, "math") || absl::StartsWith(command, "text");
  return is_font || absl::StrContains(kTakeOne, word) ? 1 : 0;
}

// The blank that `text` begins with, if any.
std::optional<Blank> BlankAt(absl::string_view text) {
  if (!absl::StartsWith(text, "{{")) return std::nullopt;
  const size_t close = text.substr(0, kLongestBlank).find("}}");
  if (close == absl::string_view::npos) return std::nullopt;
  const absl::string_view name = absl::StripAsciiWhitespace(text.substr(2, close - 2));
  const auto is_of_name = [](char c) {
    return absl::ascii_isalnum(c) || !absl::ascii_isascii(c) || absl::StrContains("_'-.", c);
  };
  if (name.empty() || absl::StrContains("0123456789-.", name[0]) ||
      !std::ranges::all_of(name, is_of_name)) {
    return std::nullopt;
  }
  return Blank{.end = close + 2, .name = std::string(name)};
}

void AddBlanks(const Passage& passage, size_t offset, std::vector<Blank>& blanks) {
  const absl::string_view text = passage.text;
  // For each open group of braces, how many arguments LaTeX is waiting for.
  std::vector<int> awaited = {0};
  for (size_t at = 0; at < text.size();) {
    const bool is_argument = awaited.back() > 0;
    if (std::optional<Blank> blank = is_argument ? std::nullopt : BlankAt(text.substr(at))) {
      blanks.push_back({offset + at, offset + at + blank->end, blank->name, passage.is_maths()});
      at += blank->end;
      continue;
    }
    const char c = text[at++];
    if (!passage.is_maths() || absl::ascii_isspace(c)) continue;
    if (is_argument) --awaited.back();
    if (c == '{') awaited.push_back(0);
    if (c == '}' && awaited.size() > 1) awaited.pop_back();
    if (c == '^' || c == '_') awaited.back() = 1;
    if (c != '\\') continue;
    const size_t begin = at;
    while (at < text.size() && absl::ascii_isalpha(text[at])) ++at;
    awaited.back() += ArgumentsOf(text.substr(begin, at - begin));
    if (at == begin) ++at;
  }
}

}  // namespace

std::vector<Blank> FindBlanks(absl::string_view markdown) {
  std::vector<Blank> blanks;
  if (!absl::StrContains(markdown, "{{")) return blanks;
  for (const Passage& passage : SplitPassages(markdown)) {
    AddBlanks(passage, passage.text.data() - markdown.data(), blanks);
  }
  return blanks;
}

}  // namespace atwood
