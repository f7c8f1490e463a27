// Writes out the families and sums of a model, so that its reader sees a plain one:
//
//   indices: {i: 1..3}                  coordinates: [x_1, x_2, x_3]
//   coordinates: [x_i]             →    kinetic: ((x_1'^2/2) + (x_2'^2/2) + (x_3'^2/2))
//   kinetic: sum_i(x_i'^2/2)            initial: {x_1: 1/10, x_2: 0, x_3: 3/10}
//   initial: {x_i: i/10, x_2: 0}
//
// docs/models.md has the notation.

#ifndef ATWOOD_CORE_MODEL_FAMILIES_FAMILIES_H_
#define ATWOOD_CORE_MODEL_FAMILIES_FAMILIES_H_

#include <set>
#include <string>

#include "absl/status/statusor.h"
#include "core/model/families/sizes.h"
#include "core/yaml/yaml_tree.h"

namespace atwood {

// That are declared, and that run at once.
inline constexpr int kMaxIndices = 16;
inline constexpr int kMaxRangeValues = 10'000;
// With every family and sum written out.
inline constexpr int kMaxExpandedItems = 50'000;
inline constexpr int kMaxExpandedBytes = 1024 * 1024;

struct Expansion {
  YamlNode root;  // Every text in it keeps its place in the file.
  Sizes sizes;
  // The presets that may name members which this expansion lacks: each that has sizes of its own,
  // and all of them if the file's sizes were replaced.
  std::set<std::string> presets_of_other_sizes;
};

// Whether the model has `indices`, or a sum with its own range. Any other needs no expansion.
bool HasFamilies(const YamlNode& root);

// The sizes that `choice` gives take the place of the file's, under `parameters` too. Names in it
// that are not sizes change nothing. A fault gives INVALID_ARGUMENT with a Diagnostic.
absl::StatusOr<Expansion> ExpandFamilies(const YamlNode& root, const SizeChoice& choice = {});

}  // namespace atwood

#endif  // ATWOOD_CORE_MODEL_FAMILIES_FAMILIES_H_
