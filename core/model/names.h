// The names that a model file declares, each of which may stand for one thing only.

#ifndef ATWOOD_CORE_MODEL_NAMES_H_
#define ATWOOD_CORE_MODEL_NAMES_H_

#include <string>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "base/source_text.h"

namespace atwood {

// A name that only labels something, and never stands in a formula, may also hold spaces, hyphens
// and points. Returns it as written.
absl::StatusOr<std::string> ReadLabel(const SourceText& written, absl::string_view kind);

class Declarations {
 public:
  // Returns the name in its plain spelling ("θ" gives "theta"). `kind` is "a parameter" or the
  // like.
  absl::StatusOr<std::string> Declare(const SourceText& written, absl::string_view kind);
  absl::StatusOr<std::string> DeclareLabel(const SourceText& written, absl::string_view kind);
  bool Has(const std::string& name) const { return taken_.contains(name); }

 private:
  absl::StatusOr<std::string> Claim(std::string name, const SourceText& written,
                                    absl::string_view kind);

  absl::flat_hash_map<std::string, std::pair<std::string, SourceText>> taken_;
};

}  // namespace atwood

#endif  // ATWOOD_CORE_MODEL_NAMES_H_
