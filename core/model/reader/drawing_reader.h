// Reads the `drawing` section of a model file.

#ifndef ATWOOD_CORE_MODEL_READER_DRAWING_READER_H_
#define ATWOOD_CORE_MODEL_READER_DRAWING_READER_H_

#include "absl/status/statusor.h"
#include "core/formula/tokens/scope.h"
#include "core/model/model.h"
#include "core/yaml/yaml_tree.h"

namespace atwood::reader_internal {

// `model` is complete but for its drawing, and `scope` has all its names.
absl::StatusOr<Drawing> ReadDrawing(const YamlNode& section, const Model& model, Scope scope);

}  // namespace atwood::reader_internal

#endif  // ATWOOD_CORE_MODEL_READER_DRAWING_READER_H_
