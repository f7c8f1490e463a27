// Writes a measured value as a laboratory report does.

#ifndef ATWOOD_CLIENT_CLI_FIT_ROUNDING_H_
#define ATWOOD_CLIENT_CLI_FIT_ROUNDING_H_

#include <string>

namespace atwood::cli::fit_internal {

// The uncertainty to two significant digits, and the value to the same decimal place:
// "9.794 ± 0.012", or "(2.332 ± 0.024)e-5" where that would need zeros only to place the point.
std::string PlusOrMinus(double value, double uncertainty);

}  // namespace atwood::cli::fit_internal

#endif  // ATWOOD_CLIENT_CLI_FIT_ROUNDING_H_
