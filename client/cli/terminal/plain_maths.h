// Writes LaTeX as plain Unicode, for places that cannot typeset it.

#ifndef ATWOOD_CLIENT_CLI_TERMINAL_PLAIN_MATHS_H_
#define ATWOOD_CLIENT_CLI_TERMINAL_PLAIN_MATHS_H_

#include <string>

#include "absl/strings/string_view.h"

namespace atwood::cli {

// `\frac{m \dot\theta^2}{2}` gives "(m θ'^2)/2". An unknown command gives its name, as `\sin`
// should.
std::string PlainMaths(absl::string_view latex);

// `markdown` with each piece of maths in $...$ or $$...$$ made plain.
std::string WithPlainMaths(absl::string_view markdown);

}  // namespace atwood::cli

#endif  // ATWOOD_CLIENT_CLI_TERMINAL_PLAIN_MATHS_H_
