#include "core/grading/presentation/markup/passages.h"

#include <algorithm>
#include <map>
#include <set>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"

namespace atwood {
namespace {

// For each length, where the runs of that many backticks begin.
using BacktickRuns = std::map<size_t, std::set<size_t>>;

size_t BackticksAt(absl::string_view text, size_t at) {
  return std::min(text.find_first_not_of('`', at), text.size()) - at;
}

BacktickRuns FindBackticks(absl::string_view text) {
  BacktickRuns runs;
  for (size_t at = text.find('`'); at < text.size();) {
    const size_t length = BackticksAt(text, at);
    runs[length].insert(at);
    at = text.find('`', at + length);
  }
  return runs;
}

// The length of the maths that `text`, which begins with a dollar, begins with; 0 if there is none.
size_t MathsLength(absl::string_view text) {
  const bool display = absl::StartsWith(text, "$$");
  bool line_is_blank = false;
  for (size_t at = display ? 2 : 1; at < text.size(); ++at) {
    const char c = text[at];
    if (c == '\n' && line_is_blank) return 0;
    line_is_blank = c == '\n' || (line_is_blank && absl::ascii_isspace(c));
    if (c == '\\') ++at;
    if (c != '$') continue;
    const char next = at + 1 < text.size() ? text[at + 1] : ' ';
    if (display) return next == '$' && at > 2 ? at + 2 : 0;
    const bool is_tight = !absl::ascii_isspace(text[1]) && !absl::ascii_isspace(text[at - 1]);
    return is_tight && !absl::ascii_isdigit(next) ? at + 1 : 0;
  }
  return 0;
}

}  // namespace

std::vector<Passage> SplitPassages(absl::string_view markdown) {
  BacktickRuns backticks = FindBackticks(markdown);
  std::vector<Passage> passages;
  size_t words = 0, at = 0;
  const auto add = [&](Passage::Kind kind, size_t length) {
    if (at > words) passages.push_back({Passage::Kind::kWords, markdown.substr(words, at - words)});
    if (length > 0) passages.push_back({kind, markdown.substr(at, length)});
    words = at += length;
  };
  while ((at = markdown.find_first_of("\\`$", at)) < markdown.size()) {
    const absl::string_view rest = markdown.substr(at);
    if (rest[0] == '\\') {
      at += 2;
    } else if (rest[0] == '`') {
      const size_t length = BackticksAt(markdown, at);
      const auto close = backticks[length].upper_bound(at);
      if (close == backticks[length].end()) {
        at += length;
      } else {
        add(Passage::Kind::kCode, *close + length - at);
      }
    } else {
      const bool display = absl::StartsWith(rest, "$$");
      if (const size_t length = MathsLength(rest); length > 0) {
        add(display ? Passage::Kind::kDisplayMaths : Passage::Kind::kInlineMaths, length);
      } else {
        at += display ? 2 : 1;
      }
    }
  }
  at = markdown.size();
  add(Passage::Kind::kWords, 0);
  return passages;
}

}  // namespace atwood
