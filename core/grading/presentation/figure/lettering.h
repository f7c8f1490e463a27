// Sets a label as a textbook would: "theta_1" is an italic θ with a subscript, and "wall" is a
// word.

#ifndef ATWOOD_CORE_GRADING_PRESENTATION_FIGURE_LETTERING_H_
#define ATWOOD_CORE_GRADING_PRESENTATION_FIGURE_LETTERING_H_

#include <string>

#include "absl/strings/string_view.h"

namespace atwood::figure_internal {

// In pixels.
inline constexpr double kFontSize = 17;

struct Lettering {
  std::string svg;    // The contents of a <text>.
  std::string plain;  // "θ1".
  double width = 0;   // An estimate that errs on the wide side.
};

// Dollars, backslashes and braces are dropped, so that simple LaTeX reads too.
Lettering Letter(absl::string_view label);

}  // namespace atwood::figure_internal

#endif  // ATWOOD_CORE_GRADING_PRESENTATION_FIGURE_LETTERING_H_
