// The simple displacements of a model's coordinates from which symmetries are put together, and the
// words for a sum of them. The names of the coordinates only suggest what to try.

#ifndef ATWOOD_CORE_MECHANICS_SYMMETRY_GENERATORS_H_
#define ATWOOD_CORE_MECHANICS_SYMMETRY_GENERATORS_H_

#include <optional>
#include <utility>
#include <vector>

#include "core/mechanics/symmetry/symmetries.h"

namespace atwood::symmetry_internal {

// It has either shifts or pairs.
struct Generator {
  std::vector<int> shifted;                // Each has δq = 1.
  std::vector<std::pair<int, int>> pairs;  // Each (a, b) has δa = -b and δb = a.
  std::optional<int> axis;                 // If the pairs are named as for a rotation about it.
};

// At most some dozens, with the shifts first. Only the coordinates marked in `shifts` are shifted.
// A few get a generator each; many get one for each family, such as x1 to x200.
std::vector<Generator> GeneratorsOf(const Model& model, const std::vector<bool>& shifts);

struct Term {
  Generator generator;
  double coefficient = 1;
};

// The symmetry that is the sum of `terms`, but for its momentum.
Symmetry InWords(const Model& model, const std::vector<Term>& terms);

}  // namespace atwood::symmetry_internal

#endif  // ATWOOD_CORE_MECHANICS_SYMMETRY_GENERATORS_H_
