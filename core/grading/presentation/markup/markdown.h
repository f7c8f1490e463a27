// Turns Markdown with maths into HTML that is safe to put in a page.
//
// This is CommonMark, less whatever would eat the characters of a formula typed as plain text:
// - HTML and entities are shown as they are written.
// - `*` and `_` mark emphasis only at the edges of words, so m*g*h stays whole.
// - A backslash escapes only one of $ * _ ` #.
// - A link is [text](address), to an http, https or mailto address. There are no images.
// - A line break is kept, unless it wraps a long line in the middle of a sentence.

#ifndef ATWOOD_CORE_GRADING_PRESENTATION_MARKUP_MARKDOWN_H_
#define ATWOOD_CORE_GRADING_PRESENTATION_MARKUP_MARKDOWN_H_

#include <string>

#include "absl/strings/string_view.h"

namespace atwood {

// Each piece of maths stays LaTeX, in a <span class="math inline"> or <span class="math display">.
std::string MarkdownToHtml(absl::string_view markdown);

// `text` fit for an element or a quoted attribute of HTML or XML.
std::string EscapedForXml(absl::string_view text);

}  // namespace atwood

#endif  // ATWOOD_CORE_GRADING_PRESENTATION_MARKUP_MARKDOWN_H_
