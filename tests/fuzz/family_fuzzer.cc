// Any model is either refused clearly or written out within the limits, with no family left in it
// and every text placed in the file.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>

#include "core/model/families/families.h"
#include "tests/fuzz/require.h"

namespace atwood {
namespace {

// Returns the number of items.
int CheckTree(const YamlNode& node) {
  for (const SourceText* text : {&node.key, &node.source}) {
    if (text->origin == nullptr) continue;
    const TextOrigin& origin = *text->origin;
    Require(origin.offsets.size() == text->text.size(), "every byte has a place", text->text);
    Require(std::ranges::all_of(origin.offsets,
                                [&](uint32_t offset) { return offset <= origin.written.size(); }),
            "a place is in what was written", origin.written);
    Require(text->text.size() <= kMaxExpandedBytes, "a text is within the limit");
  }
  int items = 1;
  for (const YamlNode& item : node.items) items += CheckTree(item);
  return items;
}

void TryExpansion(const YamlNode& root, const SizeChoice& choice) {
  const absl::StatusOr<Expansion> expansion = ExpandFamilies(root, choice);
  if (!expansion.ok()) return RequireClearRefusal(expansion.status());
  Require(CheckTree(expansion->root) <= kMaxExpandedItems + kMaxYamlNodes,
          "the items are within the limit");
  Require(expansion->root.Find("indices") == nullptr, "no index is left");
}

}  // namespace
}  // namespace atwood

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const auto root = atwood::ReadYaml(std::string(data, data + size), "m.yaml");
  if (!root.ok() || !atwood::HasFamilies(*root)) return 0;
  atwood::TryExpansion(*root, {});
  atwood::TryExpansion(*root, {"long", {{"N", std::to_string(size % 5)}}});
  return 0;
}
