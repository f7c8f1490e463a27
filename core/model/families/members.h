// The names in a model with families: which of them take subscripts, and whether each subscript
// that is used comes to a name that the model has.

#ifndef ATWOOD_CORE_MODEL_FAMILIES_MEMBERS_H_
#define ATWOOD_CORE_MODEL_FAMILIES_MEMBERS_H_

#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/status/statusor.h"
#include "core/model/families/indices.h"
#include "core/model/families/subscripts.h"
#include "core/yaml/yaml_tree.h"

namespace atwood::families_internal {

// What a file declares, as it was written.
class WrittenNames {
 public:
  // `root` must outlive this.
  WrittenNames(const YamlNode& root, const Indices::Ranges& indices);

  bool Has(absl::string_view name) const { return names_.contains(CommonSpelling(name)); }
  // The plain spelling of a name that can be an index: one word that means nothing else.
  absl::StatusOr<std::string> IndexName(const Excerpt& written) const;
  // How many subscripts follow the word `stem` in the names that are declared: 2 for `u_i_j`.
  int SubscriptsOf(const std::string& stem) const;
  // Whether a range under `indices` has this word in it.
  bool IsInRange(const std::string& word) const { return in_ranges_.contains(word); }

 private:
  absl::flat_hash_map<std::string, const SourceText*> names_;
  absl::flat_hash_map<std::string, int> subscripts_;
  absl::flat_hash_set<std::string> in_ranges_;
};

// The names that subscripts have come to in formulas and the like.
class MemberUses {
 public:
  // `written` has become `name`. `member` is that name up to its last subscript: `tip_3` of
  // `tip_3_x`.
  void Add(const Excerpt& written, const std::string& name, const std::string& member,
           const Indices& indices);
  // Refuses the first that the expanded tree does not declare.
  absl::Status Check(const YamlNode& expanded, const Sizes& sizes) const;

 private:
  struct Use {
    Excerpt written;
    std::string name, member, when;
  };

  std::vector<Use> uses_;
  absl::flat_hash_set<std::string> seen_;
};

}  // namespace atwood::families_internal

#endif  // ATWOOD_CORE_MODEL_FAMILIES_MEMBERS_H_
