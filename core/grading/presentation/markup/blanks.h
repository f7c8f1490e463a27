// Finds the blanks in an author's Markdown: each `{{name}}`, which stands for a value.
//
// In maths, a pair of braces that LaTeX takes as an argument is not part of a blank. So
// \frac{{a}}{b} and x^{{n}} have none, and \frac{{{a}}}{b} has one.

#ifndef ATWOOD_CORE_GRADING_PRESENTATION_MARKUP_BLANKS_H_
#define ATWOOD_CORE_GRADING_PRESENTATION_MARKUP_BLANKS_H_

#include <string>
#include <vector>

#include "absl/strings/string_view.h"

namespace atwood {

struct Blank {
  size_t begin = 0, end = 0;  // In bytes, with its braces.
  std::string name;           // As written.
  bool in_maths = false;
};

// In the order of the text.
std::vector<Blank> FindBlanks(absl::string_view markdown);

}  // namespace atwood

#endif  // ATWOOD_CORE_GRADING_PRESENTATION_MARKUP_BLANKS_H_
