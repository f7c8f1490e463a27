// Reduces the many ways to write unit vectors, and the brackets around components, to one.

#ifndef ATWOOD_CORE_FORMULA_TOKENS_PLAIN_VECTOR_H_
#define ATWOOD_CORE_FORMULA_TOKENS_PLAIN_VECTOR_H_

#include <array>
#include <string>

#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "base/diagnostic.h"

namespace atwood {

// Each is one letter to the lexer.
inline constexpr std::array<absl::string_view, 3> kUnitVectors = {"î", "ĵ", "ǩ"};
// These are unit vectors only if they mean nothing else.
inline constexpr std::array<absl::string_view, 3> kPlainUnitVectors = {"i", "j", "k"};

// `typed` with one of kUnitVectors for each x̂, \hat{\imath}, e_x, xhat or the like, with round
// brackets for angled ones, and without arrows over names or a sign of transposition. Blanks keep
// what follows in its column wherever that can be done.
std::string PlainVector(absl::string_view typed);

// The components, which are LaTeX, in brackets.
std::string VectorLatex(absl::Span<const std::string> components);

// Advice for a student, as the fix of a Diagnostic.
std::string HowToWriteVector(size_t components);
absl::Status WrongCountOfComponents(const Place& place, size_t given, size_t components);

}  // namespace atwood

#endif  // ATWOOD_CORE_FORMULA_TOKENS_PLAIN_VECTOR_H_
