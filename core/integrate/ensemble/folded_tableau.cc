#include "core/integrate/ensemble/folded_tableau.h"

#include <cmath>

namespace atwood::ensemble_internal {

FoldedTableau::ScaledRow::ScaledRow(const std::array<long double, kPairs>& row) {
  for (int j = 1; j < kPairs; ++j) pivot = std::abs(row[j]) > std::abs(row[pivot]) ? j : pivot;
  scale = static_cast<double>(row[pivot]);
  for (int j = 0; j < kPairs; ++j) entries[j] = static_cast<double>(row[j] / scale);
}

FoldedTableau::FoldedTableau() {
  long double c[kLanes], b[kLanes], k[kLanes][kLanes], square[kLanes][kLanes] = {};
  for (int j = 0; j < kLanes; ++j) b[j] = GaussWeight(kLanes, c[j] = GaussNode(kLanes, j));
  for (int i = 0; i < kLanes; ++i) {
    for (int j = 0; j < kLanes; ++j)
      k[i][j] = b[j] * (CollocationWeight(kLanes, c[j], c[i]) - 0.5L);
  }
  for (int i = 0; i < kLanes; ++i) {
    for (int j = 0; j < kLanes; ++j) {
      for (int m = 0; m < kLanes; ++m) square[i][j] += k[i][m] * k[m][j];
    }
  }
  const auto rounded = [](long double x) { return static_cast<double>(x); };
  for (int j = 0; j < kPairs; ++j) {
    half_weights[j] = rounded(b[j] / 2);
    half_moments[j] = rounded(b[j] * (0.5L - c[j]) / 2);
    offsets[j] = rounded(c[j] - 0.5L);
  }
  const auto fold = [](const long double* row, int sign) {
    std::array<long double, kPairs> folded{};
    for (int j = 0; j < kPairs; ++j) folded[j] = (row[j] + sign * row[kLanes - 1 - j]) / 2;
    return ScaledRow(folded);
  };
  for (int i = 0; i < kPairs; ++i) {
    first_order.shared[i] = fold(k[i], -1);
    first_order.apart[i] = fold(k[i], 1);
    nystrom.shared[i] = fold(square[i], 1);
    nystrom.apart[i] = fold(square[i], -1);
  }
  for (int m = 0; m < kLanes; ++m) {
    long double row[kLanes];
    for (int j = 0; j < kLanes; ++j) row[j] = (2 * m + 1) * b[j] * ShiftedLegendre(m, c[j]);
    to_legendre[m] = fold(row, m % 2 == 0 ? 1 : -1);
  }
  // The coefficient of xᵐ in Pₙ(x), by Bonnet's recurrence.
  double p[kLanes][kLanes] = {{1}, {0, 1}};
  for (int n = 0; n < kLanes; ++n) {
    for (int m = 0; m < kLanes; ++m) {
      if (n > 1)
        p[n][m] = ((m > 0 ? (2 * n - 1) * p[n - 1][m - 1] : 0) - (n - 1) * p[n - 2][m]) / n;
      to_powers[m][n] = p[n][m] / (2 * (m + 1));
    }
  }
}

}  // namespace atwood::ensemble_internal
