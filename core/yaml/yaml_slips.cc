#include "core/yaml/yaml_slips.h"

#include <algorithm>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"

namespace atwood::yaml_internal {
namespace {

constexpr size_t kNone = absl::string_view::npos;

bool IsQuote(char c) { return c == '"' || c == '\''; }

// The offset of the quote that closes the one at `opening`, or kNone.
size_t ClosingQuote(absl::string_view text, size_t opening) {
  const char quote = text[opening];
  for (size_t at = opening + 1; at < text.size(); ++at) {
    const bool is_escape = quote == '"' ? text[at] == '\\' : text.substr(at, 2) == "''";
    if (is_escape) {
      ++at;
    } else if (text[at] == quote) {
      return at;
    }
  }
  return kNone;
}

// A line that is neither blank nor a comment.
struct Line {
  size_t begin = 0, end = 0;  // Of what follows its indentation, without the line break.
  int indent = 0;
};

// The keys or the items of one section, which share a column.
struct Level {
  int indent = 0;
  size_t first = 0;  // The offset of the first of them.
  int count = 0;
};

class SlipFinder {
 public:
  explicit SlipFinder(const SourceFile& file) : file_(file), text_(file.text) {
    for (size_t start = 0; start < text_.size();) {
      const size_t end = std::min(text_.find('\n', start), text_.size());
      const size_t begin = std::min(text_.find_first_not_of(" \t", start), end);
      if (begin < end && text_[begin] != '#' && text_.substr(start, 3) != "---") {
        lines_.push_back({begin, end, static_cast<int>(begin - start)});
        ++lines_indented_by_[lines_.back().indent];
      }
      start = end + 1;
    }
  }

  std::optional<Diagnostic> Find() && {
    while (next_ < lines_.size() && TakeEntry()) {
    }
    return std::move(slip_);
  }

 private:
  // The functions that return a bool say whether the search goes on. It ends at a slip, and at
  // anything that the parser explains better.
  bool Slip(size_t at, absl::string_view cause, std::string fix) {
    slip_ = {file_.PlaceAt(at), absl::StrCat("this is not valid YAML: ", cause), std::move(fix)};
    return false;
  }

  bool IsBlankAt(size_t at) const { return at >= text_.size() || absl::ascii_isspace(text_[at]); }
  bool IsDashAt(size_t at) const { return text_[at] == '-' && IsBlankAt(at + 1); }
  bool IsCommentAt(size_t at) const { return text_[at] == '#' && (at == 0 || IsBlankAt(at - 1)); }
  size_t SkipBlanks(size_t at, size_t end) const {
    return std::min(text_.find_first_not_of(" \t", at), end);
  }
  bool EndsLine(size_t at, size_t end) const { return at >= end || IsCommentAt(at); }
  int LineOf(size_t at) const { return file_.PlaceAt(at).line; }

  absl::string_view WordAt(size_t at) const {
    return text_.substr(at, text_.find_first_of(" \t\n:", at) - at);
  }

  // The colon after the key that begins at `at`, if one does.
  size_t ColonOf(size_t at, size_t end) const {
    if (text_[at] == '[' || text_[at] == '{') return kNone;
    if (IsQuote(text_[at])) at = ClosingQuote(text_.substr(0, end), at);
    for (; at < end && !IsCommentAt(at); ++at) {
      if (text_[at] == ':' && IsBlankAt(at + 1)) return at;
      if (text_[at] == '{' && at > 0 && IsBlankAt(at - 1)) break;  // As in `initial {x: 1}`.
    }
    return kNone;
  }
  bool HasKey(const Line& line) const { return ColonOf(line.begin, line.end) != kNone; }

  // Whether `line` begins an entry beside or after the one in the column `owner`.
  bool Leaves(const Line& line, int owner) const {
    return line.indent <= owner && (IsDashAt(line.begin) || HasKey(line));
  }

  bool MissingColon(size_t at) {
    const absl::string_view word = WordAt(at);
    if (text_.substr(at + word.size(), 1) == ":") {
      return Slip(at, absl::StrCat("the colon after ", Quoted(word), " needs a space after it"),
                  "write `key: value`");
    }
    return Slip(at, absl::StrCat("a colon is missing after ", Quoted(word)),
                "write `key: value`; a value that goes on over several lines is indented further "
                "than its key");
  }

  bool Misplaced(size_t at, size_t fellow) {
    return Slip(at, absl::StrCat("the indentation of ", Quoted(WordAt(at)), " is wrong"),
                absl::StrCat("the keys of one section line up, but this one and ",
                             Quoted(WordAt(fellow)), " on line ", LineOf(fellow), " do not"));
  }

  // Of a section's first key and a second that is not under it, the rarer indentation is the slip.
  bool OutOfLine(const Level& level, const Line& line) {
    const bool first_is_odd = level.count == 1 && level.indent > 0 &&
                              lines_indented_by_[level.indent] < lines_indented_by_[line.indent];
    return first_is_odd ? Misplaced(level.first, line.begin) : Misplaced(line.begin, level.first);
  }

  // `line` is indented under a key that has its value. That key may have fallen out of a section.
  bool TooDeep(const Line& line) {
    // The keys that follow a section are words.
    const auto is_symbol = [&](size_t at) {
      constexpr size_t kShortestWord = 4;
      const absl::string_view word = WordAt(at);
      return word.size() < kShortestWord || !std::ranges::all_of(word, absl::ascii_islower);
    };
    const bool has_fallen = follows_empty_key_ || (line.indent == closed_indent_ &&
                                                   (is_symbol(last_key_) || is_symbol(line.begin)));
    if (has_fallen) return Misplaced(last_key_, line.begin);
    return OutOfLine({levels_.back().indent, last_key_, levels_.back().count}, line);
  }

  bool Enter(const Line& line, int column, size_t at) {
    std::optional<Level> closed;
    for (; !levels_.empty() && levels_.back().indent > column; levels_.pop_back()) {
      closed = levels_.back();
    }
    if (levels_.empty() || levels_.back().indent < column) {
      if (closed && levels_.empty()) return Misplaced(closed->first, at);
      if (closed) return OutOfLine(*closed, line);
      if (!awaits_value_) return TooDeep(line);
      levels_.push_back({column, at});
    }
    follows_empty_key_ = awaits_value_ && levels_.back().count > 0 && !IsDashAt(at);
    last_key_ = at;
    ++levels_.back().count;
    closed_indent_ = closed ? closed->indent : -1;
    awaits_value_ = true;
    return true;
  }

  // Takes a line's dashes, its key and its value, with the further lines of that value.
  bool TakeEntry() {
    const Line line = lines_[next_++];
    const auto column = [&](size_t at) { return line.indent + static_cast<int>(at - line.begin); };
    size_t at = line.begin;
    for (; at < line.end && IsDashAt(at); at = SkipBlanks(at + 1, line.end)) {
      if (!Enter(line, column(at), at)) return false;
    }
    if (EndsLine(at, line.end)) return true;
    if (absl::StrContains("`@%?:.]}", text_[at])) return false;
    const size_t colon = ColonOf(at, line.end);
    if (colon == kNone) {
      const bool is_value = awaits_value_ && column(at) > Owner();
      if (is_value) return TakeValue(at, line.end, kNone);
      return !absl::StrContains("[{", text_[at]) && MissingColon(at);
    }
    if (!Enter(line, column(at), at)) return false;
    return TakeValue(SkipBlanks(colon + 1, line.end), line.end, at);
  }

  // The column of the key or the dash whose value is being read.
  int Owner() const { return levels_.empty() ? -1 : levels_.back().indent; }

  // `key` is kNone if the value's line has none.
  bool TakeValue(size_t at, size_t end, size_t key) {
    if (at < end && (text_[at] == '&' || text_[at] == '!')) {
      at = SkipBlanks(text_.find_first_of(" \t\n", at), end);
    }
    if (EndsLine(at, end)) return true;
    awaits_value_ = false;
    const char first = text_[at];
    if (first == '[' || first == '{') return TakeBrackets(at);
    if (IsQuote(first)) return TakeQuote(at) && EndsValue(at);
    // What follows a key on its line may hold no other key.
    const bool is_block = first == '|' || first == '>';
    if (!is_block && ColonOf(at, end) != kNone) return false;
    for (; next_ < lines_.size() && lines_[next_].indent > Owner(); ++next_) {
      const Line& line = lines_[next_];
      if (is_block || !HasKey(line)) continue;
      return key == kNone ? MissingColon(at) : KeyInValue(line);
    }
    return true;
  }

  // `line` has a key, but is indented as if it went on with the last value.
  bool KeyInValue(const Line& line) {
    const size_t colon = ColonOf(line.begin, line.end);
    if (colon <= line.begin + WordAt(line.begin).size()) return TooDeep(line);
    return Slip(colon, "a text without quotes cannot hold `: `", "put single quotes round it");
  }

  // Passes the lines that begin up to `at`. Returns false at one that begins another entry.
  bool PassLines(size_t at) {
    for (; next_ < lines_.size() && lines_[next_].begin <= at; ++next_) {
      if (Leaves(lines_[next_], Owner())) return false;
    }
    return true;
  }

  // Moves `at` from an opening quote to the closing one.
  bool TakeQuote(size_t& at) {
    const size_t opening = std::exchange(at, ClosingQuote(text_, at));
    if (at != kNone && PassLines(at)) return true;
    slip_ = OpenQuote(file_, opening);
    return false;
  }

  // Whether nothing follows the closing quote or bracket at `at`.
  bool EndsValue(size_t at) const {
    const size_t end = lines_[next_ - 1].end;
    return EndsLine(SkipBlanks(at + 1, end), end);
  }

  bool TakeBrackets(size_t at) {
    std::vector<size_t> open;
    char before = ',';  // The last character that is no blank.
    for (; at < text_.size(); ++at) {
      const char c = text_[at];
      if (absl::ascii_isspace(c)) continue;
      if (IsCommentAt(at)) {
        at = std::min(text_.find('\n', at), text_.size());
        continue;
      }
      // After a comma, the parser lets a line begin in any column.
      if (!PassLines(at)) {
        if (!absl::StrContains("[{,", before)) break;
        ++next_;
      }
      if (IsQuote(c) && absl::StrContains("[{,:", before) && !TakeQuote(at)) return false;
      before = c;
      if (c == '[' || c == '{') open.push_back(at);
      if (c != ']' && c != '}') continue;
      if (text_[open.back()] != (c == ']' ? '[' : '{')) break;
      open.pop_back();
      if (open.empty()) return EndsValue(at);
    }
    const bool is_list = text_[open.back()] == '[';
    return Slip(open.back(), is_list ? "this `[` is not closed" : "this `{` is not closed",
                absl::StrCat("add the ", is_list ? "`]`" : "`}`",
                             "; or, inside it, put single quotes round a text that holds brackets, "
                             "braces, ` #` or `: `"));
  }

  const SourceFile& file_;
  const absl::string_view text_;
  std::vector<Line> lines_;
  std::map<int, int> lines_indented_by_;
  size_t next_ = 0;  // The first of `lines_` that has not been begun.
  std::vector<Level> levels_;
  int closed_indent_ = -1;  // Of the outermost section that the last key ended, if it ended one.
  size_t last_key_ = 0;
  bool follows_empty_key_ = false;  // The last key is in line with one that has no value.
  bool awaits_value_ = true;
  std::optional<Diagnostic> slip_;
};

}  // namespace

std::optional<Diagnostic> FirstSlip(const SourceFile& file) { return SlipFinder(file).Find(); }

bool IsLeftOpen(absl::string_view text) {
  if (text.empty() || !IsQuote(text.front())) return false;
  const size_t closing = ClosingQuote(text, 0);
  if (closing == kNone) return absl::StrContains(absl::StripTrailingAsciiWhitespace(text), '\n');
  text = text.substr(0, closing);
  for (size_t at = text.find('\n'); at != kNone; at = text.find('\n', at + 1)) {
    const size_t end = text.find_first_not_of("abcdefghijklmnopqrstuvwxyz", at + 1);
    if (end != kNone && end > at + 1 && text[end] == ':' &&
        (end + 1 == text.size() || absl::ascii_isspace(text[end + 1]))) {
      return true;
    }
  }
  return false;
}

Diagnostic OpenQuote(const SourceFile& file, size_t opening) {
  return {file.PlaceAt(opening), "this is not valid YAML: this quote is not closed",
          file.text[opening] == '"'
              ? "end the text with `\"`"
              : "end the text with `'`, and write a prime or an apostrophe inside it twice"};
}

}  // namespace atwood::yaml_internal
