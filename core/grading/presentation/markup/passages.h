// Splits an author's Markdown into words, code and maths.
//
// Display maths lies between two `$$`. Inline maths opens with a `$` that has no space after it,
// and closes at the next `$`, which must have no space before it and no digit after it. So "$5 or
// $6" is no maths. Neither kind runs past a blank line, and `\$` is never a delimiter.

#ifndef ATWOOD_CORE_GRADING_PRESENTATION_MARKUP_PASSAGES_H_
#define ATWOOD_CORE_GRADING_PRESENTATION_MARKUP_PASSAGES_H_

#include <vector>

#include "absl/strings/string_view.h"

namespace atwood {

struct Passage {
  enum class Kind { kWords, kCode, kInlineMaths, kDisplayMaths };

  bool is_maths() const { return kind == Kind::kInlineMaths || kind == Kind::kDisplayMaths; }

  Kind kind = Kind::kWords;
  absl::string_view text;  // With its delimiters.
};

// The passages point into `markdown`, and together are all of it.
std::vector<Passage> SplitPassages(absl::string_view markdown);

}  // namespace atwood

#endif  // ATWOOD_CORE_GRADING_PRESENTATION_MARKUP_PASSAGES_H_
