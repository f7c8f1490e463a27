// One entry of an assignment's `parts`, and the lists that a part and the assignment both may have.

#ifndef ATWOOD_CORE_GRADING_ASSIGNMENT_PART_READER_H_
#define ATWOOD_CORE_GRADING_ASSIGNMENT_PART_READER_H_

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "core/grading/assignment/assignment.h"
#include "core/yaml/yaml_tree.h"

namespace atwood::assignment_internal {

// `problem` comes with its file's name, its own name and the sheet's seed.
absl::Status ReadProblem(const YamlNode& map, Assignment& problem);

// Adds the `assume`, `show` and `hide` of `map` to `part` and to `hide`.
absl::Status ReadSharedKeys(const YamlNode& map, const Model& model, Part& part,
                            std::vector<std::string>& hide);

// `part` comes with what the assignment says for all of its parts.
absl::StatusOr<Part> ReadPart(const YamlNode& node, const Model& model, Part part,
                              std::vector<std::string>& hide);

// The parameter, coordinate or rate that `written` names, as the model spells it.
absl::StatusOr<std::string> ValueName(const SourceText& written, const Model& model);

// Empty if `map` lacks the key.
absl::StatusOr<std::string> ProseAt(const YamlNode& map, absl::string_view key);
absl::StatusOr<SourceText> MarkdownAt(const YamlNode& map, absl::string_view key);
absl::StatusOr<SourceText> AsMarkdown(const YamlNode& node, absl::string_view what);
// One item may stand without brackets.
absl::StatusOr<std::vector<SourceText>> ListAt(const YamlNode& map, absl::string_view key);

// Inside {...}, what follows a comma in a text becomes a key with no value. This refuses one that
// is not among `keys`.
absl::Status CheckTextsAreWhole(const YamlNode& map, const std::vector<std::string>& keys);

}  // namespace atwood::assignment_internal

#endif  // ATWOOD_CORE_GRADING_ASSIGNMENT_PART_READER_H_
