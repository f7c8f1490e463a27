// Reads the values of a problem in which nothing moves.

#ifndef ATWOOD_CORE_MODEL_READER_STILL_MODEL_H_
#define ATWOOD_CORE_MODEL_READER_STILL_MODEL_H_

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "core/model/model.h"
#include "core/yaml/yaml_tree.h"

namespace atwood {

// A lenient model with no coordinates, from the `parameters`, `define` and `drawing` of `map`. Its
// other keys are left to the caller. It cannot be compiled into a System.
absl::StatusOr<Model> ReadStillModel(const YamlNode& map, absl::string_view file_name);

}  // namespace atwood

#endif  // ATWOOD_CORE_MODEL_READER_STILL_MODEL_H_
