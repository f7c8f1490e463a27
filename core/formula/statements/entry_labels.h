// Tells which entry of a vector or of a mode's shape each label means, as in `v_y = 2, v_x = 1` and
// `(A_θ, A_x) = (1, 2)`.

#ifndef ATWOOD_CORE_FORMULA_STATEMENTS_ENTRY_LABELS_H_
#define ATWOOD_CORE_FORMULA_STATEMENTS_ENTRY_LABELS_H_

#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "base/diagnostic.h"
#include "core/formula/tokens/lexer.h"

namespace atwood::statements {

using EntryLabel = std::vector<Token>;  // Empty for an entry that has none.

// The members of `side` if it opens with a list in brackets, and otherwise none.
std::vector<EntryLabel> TupleOfLabels(absl::Span<const Token> side);

// The place of the entry that each label means, or nothing if they leave the order as it was typed.
// Labels are told apart by one of `coordinates` or by an index; with no `coordinates`, by an axis
// or an index. Labels that repeat, or that contradict the order without fixing another, are a
// fault.
absl::StatusOr<std::vector<size_t>> PlacesOfLabels(absl::Span<const EntryLabel> labels,
                                                   absl::Span<const std::string> coordinates,
                                                   const Place& place);

// `entries` in the order that their labels give. Unless there is a label for each, they are kept.
template <typename Entry>
absl::StatusOr<std::vector<Entry>> InOrderOfLabels(std::vector<Entry> entries,
                                                   absl::Span<const EntryLabel> labels,
                                                   absl::Span<const std::string> coordinates,
                                                   const Place& place) {
  if (labels.size() != entries.size()) return entries;
  const absl::StatusOr<std::vector<size_t>> places = PlacesOfLabels(labels, coordinates, place);
  if (!places.ok()) return places.status();
  if (places->empty()) return entries;
  std::vector<Entry> ordered(entries.size());
  for (size_t k = 0; k < entries.size(); ++k) ordered[(*places)[k]] = std::move(entries[k]);
  return ordered;
}

}  // namespace atwood::statements

#endif  // ATWOOD_CORE_FORMULA_STATEMENTS_ENTRY_LABELS_H_
