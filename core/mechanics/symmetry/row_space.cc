#include "core/mechanics/symmetry/row_space.h"

#include <algorithm>
#include <cstdlib>
#include <utility>

namespace atwood::symmetry_internal {

Residue Dot(absl::Span<const Residue> a, absl::Span<const Residue> b) {
  Residue sum;
  for (size_t i = 0; i < a.size(); ++i) {
    if (!a[i].is_zero()) sum += a[i] * b[i];
  }
  return sum;
}

bool RowSpace::Add(absl::Span<const Residue> of_unknowns, absl::Span<const Residue> right_sides) {
  Residues row(of_unknowns.size() + right_sides.size());
  std::ranges::copy(right_sides, std::ranges::copy(of_unknowns, row.begin()).out);
  for (int i = 0; i < unknowns(); ++i) {
    const Residue lead = row[i];
    if (lead.is_zero()) continue;
    if (rows_[i].empty()) {
      if (lead != Residue(1)) {
        const Residue inverse = lead.Inverse();
        for (size_t j = i; j < row.size(); ++j) row[j] = row[j] * inverse;
      }
      rows_[i] = std::move(row);
      ++rank_;
      return true;
    }
    for (size_t j = i; j < row.size(); ++j) {
      if (!rows_[i][j].is_zero()) row[j] -= lead * rows_[i][j];
    }
  }
  for (size_t k = 0; k < solvable_.size(); ++k) {
    if (!row[unknowns() + k].is_zero()) solvable_[k] = false;
  }
  return false;
}

void RowSpace::BackSubstitute(std::optional<int> right_side, Residues& x) const {
  for (int i = unknowns() - 1; i >= 0; --i) {
    if (rows_[i].empty()) continue;
    if (right_side) x[i] = rows_[i][unknowns() + *right_side];
    for (int j = i + 1; j < unknowns(); ++j) {
      if (!rows_[i][j].is_zero()) x[i] -= rows_[i][j] * x[j];
    }
  }
}

std::optional<Residues> RowSpace::Solution(int right_side) const {
  if (!solvable_[right_side]) return std::nullopt;
  Residues x(unknowns());
  BackSubstitute(right_side, x);
  return x;
}

std::vector<Residues> RowSpace::NullSpace() const {
  std::vector<Residues> basis;
  for (int i = 0; i < unknowns(); ++i) {
    if (!rows_[i].empty()) continue;
    Residues& x = basis.emplace_back(unknowns());
    x[i] = Residue(1);
    BackSubstitute(std::nullopt, x);
  }
  return basis;
}

// Euclid's algorithm on the prime and the residue, stopped at the first small remainder.
std::optional<Fraction> AsFraction(Residue residue) {
  constexpr int64_t kLargest = 10'000;
  int64_t earlier = kPrime, remainder = static_cast<int64_t>(residue.integer());
  int64_t earlier_factor = 0, factor = 1;
  while (remainder > kLargest) {
    const int64_t quotient = earlier / remainder;
    earlier = std::exchange(remainder, earlier - quotient * remainder);
    earlier_factor = std::exchange(factor, earlier_factor - quotient * factor);
    if (std::abs(factor) > kLargest) return std::nullopt;
  }
  return Fraction{static_cast<int>(factor < 0 ? -remainder : remainder),
                  static_cast<int>(std::abs(factor))};
}

}  // namespace atwood::symmetry_internal
