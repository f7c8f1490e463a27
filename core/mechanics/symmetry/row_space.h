// Gaussian elimination on residues, a row at a time. It is exact, so a rank needs no threshold.

#ifndef ATWOOD_CORE_MECHANICS_SYMMETRY_ROW_SPACE_H_
#define ATWOOD_CORE_MECHANICS_SYMMETRY_ROW_SPACE_H_

#include <optional>
#include <vector>

#include "absl/types/span.h"
#include "core/mechanics/symmetry/random_point.h"

namespace atwood::symmetry_internal {

Residue Dot(absl::Span<const Residue> a, absl::Span<const Residue> b);

// The equations A x = B. A row has an entry for each unknown, and then one for each right side.
class RowSpace {
 public:
  explicit RowSpace(int unknowns, int right_sides = 0)
      : rows_(unknowns), solvable_(right_sides, true) {}

  int rank() const { return rank_; }
  // Returns whether the rank has grown.
  bool Add(absl::Span<const Residue> of_unknowns, absl::Span<const Residue> right_sides = {});

  // In these two, the unknowns that the equations leave free are as late in order as they can be.
  // The solution in which those are 0, if there is any.
  std::optional<Residues> Solution(int right_side) const;
  // A basis for the solutions of A x = 0: one for each free unknown, in which that is 1.
  std::vector<Residues> NullSpace() const;

 private:
  int unknowns() const { return static_cast<int>(rows_.size()); }
  void BackSubstitute(std::optional<int> right_side, Residues& x) const;

  std::vector<Residues> rows_;  // For each unknown, the row that begins with a 1 there, or nothing.
  std::vector<bool> solvable_;
  int rank_ = 0;
};

struct Fraction {
  int numerator = 0, denominator = 1;
};

// The fraction of small integers that has this residue, if there is one.
std::optional<Fraction> AsFraction(Residue residue);

}  // namespace atwood::symmetry_internal

#endif  // ATWOOD_CORE_MECHANICS_SYMMETRY_ROW_SPACE_H_
