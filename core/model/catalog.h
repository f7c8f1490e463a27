// The model files that are built into the program.

#ifndef ATWOOD_CORE_MODEL_CATALOG_H_
#define ATWOOD_CORE_MODEL_CATALOG_H_

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"

namespace atwood {

struct CatalogFile {
  absl::string_view name;
  absl::string_view text;
};

// In order of name. The views last for ever.
absl::Span<const CatalogFile> Catalog();

// The text of one model, or NOT_FOUND with a Diagnostic that suggests the nearest name.
absl::StatusOr<absl::string_view> CatalogText(absl::string_view name);

}  // namespace atwood

#endif  // ATWOOD_CORE_MODEL_CATALOG_H_
