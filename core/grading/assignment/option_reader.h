// The keys of a `choice` part.

#ifndef ATWOOD_CORE_GRADING_ASSIGNMENT_OPTION_READER_H_
#define ATWOOD_CORE_GRADING_ASSIGNMENT_OPTION_READER_H_

#include "absl/status/status.h"
#include "core/grading/assignment/assignment.h"
#include "core/yaml/yaml_tree.h"

namespace atwood::assignment_internal {

// Reads the `options` of `node` into `part`, whose `answer` has been read, and marks those that it
// names.
absl::Status ReadOptions(const YamlNode& node, Part& part);

}  // namespace atwood::assignment_internal

#endif  // ATWOOD_CORE_GRADING_ASSIGNMENT_OPTION_READER_H_
