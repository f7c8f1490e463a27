// The eight-stage Gauss method for an Ensemble, which has a vector for each stage.
//
// The nodes are symmetric about the middle of the step. So with eⱼ = fⱼ + f₇₋ⱼ and oⱼ = fⱼ - f₇₋ⱼ
// for j < 4, each sum over the stages is a sum over e or over o alone, which halves the work. With
// A = 1 bᵀ/2 + K, the stages of a component and, in Nyström's form, of a coordinate are
//
//   Y = (y + y⁺)/2 + h K f,     Q = (q + q⁺)/2 + (h/m) ((c - 1/2) (p + p⁺)/2 + h K² f)
//
// Rounding the coefficients in this form leaves the method exactly reversible.

#ifndef ATWOOD_CORE_INTEGRATE_ENSEMBLE_FOLDED_TABLEAU_H_
#define ATWOOD_CORE_INTEGRATE_ENSEMBLE_FOLDED_TABLEAU_H_

#include <array>

#include "core/integrate/gauss/gauss_tableau.h"

namespace atwood::ensemble_internal {

inline constexpr int kPairs = kLanes / 2;

struct FoldedTableau {
  using Row = std::array<double, kPairs>;
  // A row as `scale` times one whose largest entry is 1. The scale joins the step's size, once for
  // all the passes, so that a product with the row takes three multiplications and not four.
  struct ScaledRow {
    ScaledRow() = default;
    explicit ScaledRow(const std::array<long double, kPairs>& row);

    double scale = 0;
    int pivot = 0;  // Where the 1 is.
    Row entries{};
  };
  // Rows i and 7 - i of a product are shared[i]·x ± apart[i]·x', where x and x' are e and o in one
  // order or the other.
  struct Matrix {
    std::array<ScaledRow, kPairs> shared{}, apart{};
  };

  FoldedTableau();

  Row half_weights{};
  Row half_moments{};  // bᵀK/2, on o.
  Row offsets{};       // c - 1/2.
  Matrix first_order;  // K, with o shared.
  Matrix nystrom;      // K², with e shared.
  // The coefficient of Pₖ in the slope, from e for an even k and from o for an odd one.
  std::array<ScaledRow, kLanes> to_legendre{};
  // Entry [m][k] is what that gives to the coefficient of xᵐ⁺¹ in the motion, for x in ±1.
  std::array<std::array<double, kLanes>, kLanes> to_powers{};
};

}  // namespace atwood::ensemble_internal

#endif  // ATWOOD_CORE_INTEGRATE_ENSEMBLE_FOLDED_TABLEAU_H_
