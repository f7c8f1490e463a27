#include "core/data/derived_columns.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

namespace atwood::data_internal {
namespace {

constexpr size_t kReach = 3;
constexpr size_t kFewestRows = 8;
// What the differences leave of a rate, as a share of its own second differences. A true rate
// leaves at least 1/6 if it is smooth, and 0.4 if it is noisy.
constexpr double kShareLeft = 0.12;
// What may be left of a column of changes.
constexpr double kShareOfChange = 0.25;

using Triple = std::array<double, kReach>;

struct RateRow {
  Triple slopes;  // Over one, two and three rows on each side.
  double rate = 0, bend = 0;
};

std::vector<RateRow> RateRows(const MeasuredSeries& rate, const MeasuredSeries& position) {
  const std::vector<double>&t = position.times, &x = position.values, &v = rate.values;
  std::vector<RateRow> rows;
  size_t i = kReach;
  for (size_t j = 1; j + 1 < v.size(); ++j) {
    while (i < t.size() && t[i] < rate.times[j]) ++i;
    if (i + kReach >= t.size()) break;
    if (t[i] != rate.times[j] || t[i + 1] == t[i - 1]) continue;
    RateRow& row = rows.emplace_back(RateRow{{}, v[j], v[j + 1] - 2 * v[j] + v[j - 1]});
    for (size_t k = 1; k <= kReach; ++k) {
      row.slopes[k - 1] = (x[i + k] - x[i - k]) / (t[i + k] - t[i - k]);
    }
  }
  return rows;
}

// The weights of the slopes, none negative and with a sum of 1, that come nearest to the rate.
Triple WeightsOf(const std::vector<RateRow>& rows) {
  double aa = 0, ab = 0, bb = 0, ay = 0, by = 0;
  for (const RateRow& row : rows) {
    const double a = row.slopes[1] - row.slopes[0], b = row.slopes[2] - row.slopes[0];
    const double y = row.rate - row.slopes[0];
    aa += a * a;
    ab += a * b;
    bb += b * b;
    ay += a * y;
    by += b * y;
  }
  const double determinant = aa * bb - ab * ab;
  if (!(determinant > 0)) return {1, 0, 0};
  const double second = std::clamp((ay * bb - by * ab) / determinant, 0.0, 1.0);
  const double third = std::min(std::max((by * aa - ay * ab) / determinant, 0.0), 1 - second);
  return {1 - second - third, second, third};
}

}  // namespace

bool IsDifferenceOf(const MeasuredSeries& rate, const MeasuredSeries& position) {
  const std::vector<RateRow> rows = RateRows(rate, position);
  if (rows.size() < kFewestRows) return false;
  const Triple weights = WeightsOf(rows);
  double left = 0, bends = 0;
  for (const RateRow& row : rows) {
    double difference = 0;
    for (size_t k = 0; k < kReach; ++k) difference += weights[k] * row.slopes[k];
    left += std::abs(row.rate - difference);
    bends += std::abs(row.bend);
  }
  return left < kShareLeft * bends;
}

bool SigmasAreChanges(const MeasuredSeries& series) {
  const std::vector<double>&t = series.times, &x = series.values;
  std::array<double, 4> misses{};
  double total = 0;
  for (size_t i = 1; i + 1 < x.size(); ++i) {
    const std::array<double, 4> changes = {x[i] - x[i - 1], x[i + 1] - x[i], x[i] - x[0],
                                           (x[i + 1] - x[i - 1]) / (t[i + 1] - t[i - 1])};
    for (size_t k = 0; k < changes.size(); ++k) {
      misses[k] += std::abs(series.sigmas[i] - std::abs(changes[k]));
    }
    total += series.sigmas[i];
  }
  const bool varies = std::ranges::count(series.sigmas, series.sigmas[0]) < series.sigmas.size();
  return varies &&
         std::ranges::any_of(misses, [&](double m) { return m < kShareOfChange * total; });
}

}  // namespace atwood::data_internal
