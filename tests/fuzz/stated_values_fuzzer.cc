// The values that a student states with a table, alone or in one text with it.

#include <cstdint>
#include <string>
#include <vector>

#include "base/utf8.h"
#include "core/grading/experiment/stated_values.h"
#include "tests/fuzz/require.h"

namespace atwood::experiment_internal {
namespace {

void TryValues(absl::string_view text, absl::Span<const Term> terms) {
  const absl::StatusOr<Statements> statements = ReadStatements(text, terms, text.size() % 2 == 0);
  if (!statements.ok()) return RequireClearRefusal(statements.status());
  for (size_t i = 0; i < terms.size(); ++i) {
    const std::optional<Statement>& stated = (*statements)[i];
    Require(stated || terms[i].role == Term::Role::kNuisance, "what is asked for is there");
    if (!stated) continue;
    Require(!stated->ways.empty(), "a value has a reading");
    Require(utf8::ValidPrefixSize(stated->latex) == stated->latex.size(), "its LaTeX is UTF-8");
  }
}

void TryText(absl::string_view text) {
  const std::vector<Term> terms = {{"g", Term::Role::kAsked, {Dimension{{0, 1, -2}}}},
                                   {"theta'", Term::Role::kNuisance},
                                   {"l", Term::Role::kMeasured}};
  TryValues(text, terms);
  if (const std::optional<Halves> halves = SplitHalves(text, terms)) {
    TryValues(halves->values, terms);
  }
}

}  // namespace
}  // namespace atwood::experiment_internal

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  atwood::experiment_internal::TryText(std::string(data, data + size));
  return 0;
}
