// Finds the slip behind a fault in YAML. A parser notices a missing colon or an open bracket only
// when what follows makes no sense, which may be many lines later.

#ifndef ATWOOD_CORE_YAML_YAML_SLIPS_H_
#define ATWOOD_CORE_YAML_YAML_SLIPS_H_

#include <cstddef>
#include <optional>

#include "absl/strings/string_view.h"
#include "base/diagnostic.h"
#include "base/source_text.h"

namespace atwood::yaml_internal {

// The first missing colon, misplaced key, or bracket or quote that is left open. This judges by the
// look of the lines, so ask it only about a text that the parser has refused. It takes linear time.
std::optional<Diagnostic> FirstSlip(const SourceFile& file);

// Whether `text` begins with a quote that takes in later entries, which yaml-cpp allows: it runs to
// the end of the file, or over a section's key to some prime.
bool IsLeftOpen(absl::string_view text);

Diagnostic OpenQuote(const SourceFile& file, size_t opening);

}  // namespace atwood::yaml_internal

#endif  // ATWOOD_CORE_YAML_YAML_SLIPS_H_
