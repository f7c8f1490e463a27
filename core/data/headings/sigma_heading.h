// Recognises the heading of a column of uncertainties.

#ifndef ATWOOD_CORE_DATA_HEADINGS_SIGMA_HEADING_H_
#define ATWOOD_CORE_DATA_HEADINGS_SIGMA_HEADING_H_

#include <optional>
#include <string>

#include "absl/strings/string_view.h"

namespace atwood::headings_internal {

struct SigmaHeading {
  // The heading without what speaks of an uncertainty: "x (mm)" of "σ_x (mm)", and "(mm)" of
  // "± (mm)".
  std::string rest;
  bool is_bare = false;      // It names no quantity, and so belongs to the column before it.
  bool is_doubtful = false;  // "dx" and "Δx" may as well be steps, or rates.
};

// Reads "sigma_x", "σx", "x_err", "u(x)", "x uncertainty (mm)", "Error in x", "±" and the like.
std::optional<SigmaHeading> ReadSigmaHeading(absl::string_view heading);

// "x (mm)" for "x (±0.5 mm)" and "x ± 0.5 (mm)".
std::string WithoutTolerance(absl::string_view heading);

}  // namespace atwood::headings_internal

#endif  // ATWOOD_CORE_DATA_HEADINGS_SIGMA_HEADING_H_
