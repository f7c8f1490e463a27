// Numbers and lists as a fit's messages write them.

#ifndef ATWOOD_CORE_ANALYSIS_FIT_STATISTICS_PHRASES_H_
#define ATWOOD_CORE_ANALYSIS_FIT_STATISTICS_PHRASES_H_

#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"

namespace atwood::fit::statistics_internal {

// "a, b and c", or "a, b and 5 more" past `most` items.
inline std::string Listed(std::vector<std::string> items, size_t most = 8) {
  if (items.size() < 2) return absl::StrJoin(items, "");
  const size_t shown = std::min(items.size() - 1, most);
  const std::string last =
      shown + 1 == items.size() ? items.back() : absl::StrCat(items.size() - shown, " more");
  items.resize(shown);
  return absl::StrCat(absl::StrJoin(items, ", "), " and ", last);
}

// To two digits, with an exponent only where that is shorter.
inline std::string Roughly(double number) {
  if (std::abs(number) >= 10 && std::abs(number) < 1e6) return absl::StrFormat("%.0f", number);
  return absl::StrFormat("%.2g", number);
}

inline std::string WithUnit(const std::string& number, const std::string& unit) {
  return unit.empty() ? number : absl::StrCat(number, " ", unit);
}

// "6.773 ± 0.012"
inline std::string WithError(double value, double error) {
  const double orders = std::floor(std::log10(std::abs(value))) - std::floor(std::log10(error));
  const int digits = std::isfinite(orders) ? std::clamp(orders + 2, 2.0, 12.0) : 6;
  return absl::StrFormat("%.*g ± %s", digits, value, Roughly(error));
}

}  // namespace atwood::fit::statistics_internal

#endif  // ATWOOD_CORE_ANALYSIS_FIT_STATISTICS_PHRASES_H_
