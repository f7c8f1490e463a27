// A quote that is never closed can take in the entries after it, and yaml-cpp allows that. It is
// checked apart from reading, since an assignment that was published with one must still open.

#ifndef ATWOOD_CORE_YAML_OPEN_QUOTES_H_
#define ATWOOD_CORE_YAML_OPEN_QUOTES_H_

#include "absl/status/status.h"
#include "core/yaml/yaml_tree.h"

namespace atwood {

// Refuses the first such quote in `node`, which is as ReadYaml gave it.
absl::Status CheckQuotes(const YamlNode& node);

}  // namespace atwood

#endif  // ATWOOD_CORE_YAML_OPEN_QUOTES_H_
