#include "core/grading/presentation/markup/markdown.h"

#include <cmark.h>

#include <algorithm>
#include <cstdlib>
#include <memory>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "base/utf8.h"
#include "core/grading/presentation/markup/passages.h"

namespace atwood {
namespace {

// What cmark must not read is replaced by its index between two of this private character.
constexpr absl::string_view kShield = "\uE000";
// A line this long that stops in the middle of a sentence was wrapped by its author's editor.
constexpr size_t kWrappedLine = 60;
// In bytes, with its address.
constexpr size_t kLongestLink = 1000;

bool IsOneOf(char c, absl::string_view set) { return absl::StrContains(set, c); }

// The length of the "](address)" that `text` begins with, or 0 if that is no address that we allow.
size_t LinkEndLength(absl::string_view text) {
  if (!absl::StartsWith(text, "](http://") && !absl::StartsWith(text, "](https://") &&
      !absl::StartsWith(text, "](mailto:")) {
    return 0;
  }
  int depth = 0;
  for (size_t at = 1; at < text.size(); ++at) {
    const char c = text[at];
    if (absl::ascii_isspace(c) || absl::ascii_iscntrl(c) || IsOneOf(c, "<>\"`\\[];") ||
        absl::StartsWith(text.substr(at), kShield)) {
      return 0;
    }
    depth += c == '(' ? 1 : c == ')' ? -1 : 0;
    if (depth == 0) return at + 1;
  }
  return 0;
}

// The author's text as cmark is to see it, and the way back.
class ShieldedText {
 public:
  explicit ShieldedText(absl::string_view source) : source_(source) {
    for (const Passage& passage : SplitPassages(source)) {
      const size_t end = at_ + passage.text.size();
      if (passage.is_maths()) Shield(passage.text.size(), passage.kind);
      while (at_ < end) TakeNext(source_.substr(at_, end - at_), passage.kind);
    }
  }

  const std::string& text() const { return text_; }

  // A piece of text() with all that was shielded put back: as HTML, or else as it was written.
  std::string Restored(absl::string_view piece, bool as_html) const {
    std::string result;
    for (bool is_index = false; !piece.empty(); is_index = !is_index) {
      const absl::string_view part = piece.substr(0, piece.find(kShield));
      piece.remove_prefix(std::min(piece.size(), part.size() + kShield.size()));
      size_t index = 0;
      const Passage passage = is_index && absl::SimpleAtoi(part, &index) && index < shielded_.size()
                                  ? shielded_[index]
                                  : Passage{Passage::Kind::kWords, part};
      absl::StrAppend(&result, as_html ? Html(passage) : std::string(passage.text));
    }
    return result;
  }

 private:
  static std::string Html(const Passage& passage) {
    if (!passage.is_maths()) return EscapedForXml(passage.text);
    const size_t dollars = passage.kind == Passage::Kind::kDisplayMaths ? 2 : 1;
    return absl::StrCat(
        "<span class=\"math ", dollars == 2 ? "display" : "inline", "\">",
        EscapedForXml(passage.text.substr(dollars, passage.text.size() - 2 * dollars)), "</span>");
  }

  char CharAt(size_t at) const { return at < source_.size() ? source_[at] : '\n'; }

  void Pass(size_t length) {
    absl::StrAppend(&text_, source_.substr(at_, length));
    at_ += length;
  }

  void Shield(size_t length, Passage::Kind kind = Passage::Kind::kWords) {
    absl::StrAppend(&text_, kShield, shielded_.size(), kShield);
    shielded_.push_back({kind, source_.substr(at_, length)});
    at_ += length;
  }

  void PassIf(bool is_markup, size_t length = 1) { is_markup ? Pass(length) : Shield(length); }

  // `rest` is what is left of the passage.
  void TakeNext(absl::string_view rest, Passage::Kind kind) {
    const char c = rest[0];
    const bool in_words = kind == Passage::Kind::kWords;
    if (absl::StartsWith(rest, kShield)) {
      Shield(kShield.size());
    } else if (c == '\n') {
      EndLine(in_words);
    } else if (c == '\\' && in_words && rest.size() > 1 && IsOneOf(rest[1], "$*_`#")) {
      ++at_;
      Shield(1);
    } else if (c == '*' || c == '_') {
      const size_t length = std::min(rest.find_first_not_of(c), rest.size());
      PassIf(IsBullet() || IsEmphasis(length), length);
    } else if (c == '[' || c == ']') {
      TakeBracket(rest, in_words);
    } else {
      PassIf(IsMarkupOrPlain(c));
    }
  }

  bool IsMarkupOrPlain(char c) const {
    if (c == '>') return at_ == first_ && (previous_.empty() || previous_[0] == '>');
    if (c == '-' && absl::ascii_isspace(CharAt(at_ + 1)) && CharAt(at_ - 1) != '-')
      return IsBullet();
    if (c == '!') return CharAt(at_ + 1) != '[';
    if (IsOneOf(c, ".)") && absl::ascii_isdigit(CharAt(at_ - 1))) {
      // The number of an item comes first on its line.
      return at_ - first_ <= 3 && absl::ascii_isdigit(CharAt(first_));
    }
    return !IsOneOf(c, "<&\\~+\r");
  }

  // After a line that does not lead up to a list, a dash is more likely a minus.
  bool IsBullet() const {
    return at_ == first_ && CharAt(at_ + 1) == ' ' && CharAt(at_) != '_' &&
           (previous_.empty() || in_list_ || IsOneOf(previous_.back(), ":."));
  }

  bool IsEmphasis(size_t length) const {
    const char before = CharAt(at_ - 1), after = CharAt(at_ + length);
    const bool space_before = absl::ascii_isspace(before), space_after = absl::ascii_isspace(after);
    const bool opens = (space_before || IsOneOf(before, "(\"[*_")) && !space_after;
    const bool closes = (space_after || IsOneOf(after, ".,;:!?)]\"*_")) && !space_before;
    return length <= 3 && (opens || closes);
  }

  void TakeBracket(absl::string_view rest, bool in_words) {
    if (rest[0] == ']') {
      const size_t length = at_ == link_end_ ? LinkEndLength(rest.substr(0, kLongestLink)) : 0;
      PassIf(length > 0, std::max<size_t>(length, 1));
      return;
    }
    const absl::string_view link = source_.substr(at_, kLongestLink);
    const size_t end = link.find_first_of("[]\n", 1);
    const bool is_link = in_words && end < link.size() && LinkEndLength(link.substr(end)) > 0;
    if (is_link) link_end_ = at_ + end;
    PassIf(is_link);
  }

  void EndLine(bool in_words) {
    const absl::string_view line = absl::StripAsciiWhitespace(source_.substr(first_, at_ - first_));
    in_list_ = !line.empty() && (in_list_ || IsItem(line));
    previous_ = line;
    first_ = FirstOfLine(at_ + 1);
    const bool is_wrapped = line.size() >= kWrappedLine && !IsOneOf(line.back(), ".?!:;") &&
                            !IsOneOf(CharAt(first_), "(-*");
    const bool by_display =
        absl::EndsWith(line, "$$") || absl::StartsWith(source_.substr(first_), "$$");
    // Two spaces are Markdown's hard break.
    if (in_words && !line.empty() && !is_wrapped && !by_display) text_ += "  ";
    Pass(1);
  }

  // Whether `line`, which has just ended, began an item of a list.
  bool IsItem(absl::string_view line) const {
    return line.size() > 1 && IsOneOf(line[0], "-*") && line[1] == ' ' &&
           (previous_.empty() || IsOneOf(previous_.back(), ":."));
  }

  size_t FirstOfLine(size_t start) const {
    return std::min(source_.find_first_not_of(" \t", start), source_.size());
  }

  const absl::string_view source_;
  std::string text_;
  std::vector<Passage> shielded_;
  size_t at_ = 0;
  size_t first_ = FirstOfLine(0);  // The first character of this line that is not blank.
  absl::string_view previous_;     // The line before, stripped.
  bool in_list_ = false;
  size_t link_end_ = absl::string_view::npos;
};

void Restore(const ShieldedText& shielded, cmark_node* node) {
  const cmark_node_type type = cmark_node_get_type(node);
  if (type == CMARK_NODE_TEXT) {
    cmark_node* html = cmark_node_new(CMARK_NODE_CUSTOM_INLINE);
    cmark_node_set_on_enter(html, shielded.Restored(cmark_node_get_literal(node), true).c_str());
    if (cmark_node_replace(node, html) == 1) std::swap(node, html);
    cmark_node_free(html);
  } else if (type == CMARK_NODE_CODE || type == CMARK_NODE_CODE_BLOCK) {
    cmark_node_set_literal(node, shielded.Restored(cmark_node_get_literal(node), false).c_str());
    cmark_node_set_fence_info(node, "");
  }
}

}  // namespace

std::string MarkdownToHtml(absl::string_view markdown) {
  if (markdown.empty()) return "";
  const std::string source =
      absl::StrReplaceAll(utf8::Repaired(markdown), {{absl::string_view("\0", 1), "\uFFFD"}});
  const ShieldedText shielded(source);
  // By default cmark leaves out raw HTML and dangerous links, which is a second line of defence.
  const std::unique_ptr<cmark_node, decltype(&cmark_node_free)> document(
      cmark_parse_document(shielded.text().data(), shielded.text().size(), CMARK_OPT_DEFAULT),
      &cmark_node_free);
  const std::unique_ptr<cmark_iter, decltype(&cmark_iter_free)> walk(cmark_iter_new(document.get()),
                                                                     &cmark_iter_free);
  std::vector<cmark_node*> nodes;
  for (cmark_event_type event{}; (event = cmark_iter_next(walk.get())) != CMARK_EVENT_DONE;) {
    if (event == CMARK_EVENT_ENTER) nodes.push_back(cmark_iter_get_node(walk.get()));
  }
  for (cmark_node* node : nodes) Restore(shielded, node);
  const std::unique_ptr<char, decltype(&std::free)> html(
      cmark_render_html(document.get(), CMARK_OPT_DEFAULT), &std::free);
  return html.get();
}

std::string EscapedForXml(absl::string_view text) {
  return absl::StrReplaceAll(text,
                             {{"&", "&amp;"}, {"<", "&lt;"}, {">", "&gt;"}, {"\"", "&quot;"}});
}

}  // namespace atwood
