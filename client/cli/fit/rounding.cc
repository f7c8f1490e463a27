#include "client/cli/fit/rounding.h"

#include <algorithm>
#include <cmath>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"

namespace atwood::cli::fit_internal {
namespace {

// Beyond this many digits a value shows its round-off.
constexpr int kMostDigits = 15;
constexpr int kLeastFixedExponent = -3;

int Exponent(double number) { return static_cast<int>(std::floor(std::log10(number))); }

}  // namespace

std::string PlusOrMinus(double value, double uncertainty) {
  if (!std::isfinite(value) || !std::isnormal(uncertainty) ||
      uncertainty < std::abs(value) * std::pow(10.0, 2 - kMostDigits)) {
    return absl::StrFormat("%.*g ± %.2g", kMostDigits, value, uncertainty);
  }
  // The last decimal place. From 99.5 of them, two digits round up to three.
  const int last = Exponent(uncertainty / 0.995) - 1;
  const int first = std::max(value == 0 ? last : Exponent(std::abs(value)), last + 1);
  const int exponent = last > 0 || first < kLeastFixedExponent ? first : 0;
  const auto digits = [&](double number) {
    const double places = std::round(number / std::pow(10.0, last));
    const int decimals = exponent - last;
    return absl::StrFormat("%.*f", decimals, places == 0 ? 0 : places / std::pow(10.0, decimals));
  };
  const std::string both = absl::StrCat(digits(value), " ± ", digits(uncertainty));
  return exponent == 0 ? both : absl::StrCat("(", both, ")e", exponent);
}

}  // namespace atwood::cli::fit_internal
