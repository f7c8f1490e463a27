#include "core/integrate/state/options.h"

#include <algorithm>
#include <cmath>

#include "absl/strings/str_cat.h"
#include "base/diagnostic.h"
#include "core/formula/print/print.h"
#include "core/kernel/tape/lanes.h"

namespace atwood {
namespace {

// Beyond this many, neighbouring frames or steps would no longer have distinct times.
constexpr double kMaxCount = 1e15;
constexpr double kLoosestTolerance = 1e-2;
// Spans of time outside this range would overflow or underflow in the control of the step.
constexpr double kShortestSpan = 1e-100;
constexpr double kLongestSpan = 1e100;

absl::Status CheckSpan(absl::string_view name, std::optional<double> seconds, bool may_be_zero) {
  if (!seconds || (may_be_zero && *seconds == 0)) return absl::OkStatus();
  if (*seconds >= kShortestSpan && *seconds <= kLongestSpan) return absl::OkStatus();
  const absl::string_view wanted = !std::isfinite(*seconds) ? "a finite number"
                                   : *seconds > 0           ? "between 1e-100 and 1e100 s"
                                   : may_be_zero            ? "zero or more"
                                                            : "greater than zero";
  return BadInput({}, absl::StrCat(name, " must be ", wanted, ", not ",
                                   std::isnan(*seconds) ? "NaN" : NumberText(*seconds)));
}

absl::Status CheckCount(absl::string_view name, double interval, double end_time) {
  if (end_time / interval <= kMaxCount) return absl::OkStatus();
  return BadInput({},
                  absl::StrCat(name, " ", NumberText(interval), " is too small for an end time of ",
                               NumberText(end_time)),
                  "at most 1e15 of them may fit in a run");
}

// The largest of `mantissas`, in falling order, times a power of ten that is at most `limit`.
double RoundDown(double limit, std::initializer_list<int> mantissas) {
  constexpr double kSlack = 1 + 1e-9;
  const double exponent = std::floor(std::log10(limit * kSlack));
  const double scale = std::pow(10.0, std::abs(exponent));
  double rounded = limit;
  for (const int mantissa : mantissas) {
    rounded = exponent < 0 ? mantissa / scale : mantissa * scale;
    if (rounded <= limit * kSlack) break;
  }
  return rounded;
}

absl::StatusOr<int> StagesOf(const RunOptions& options) {
  if (options.method != Method::kGauss) {
    if (options.stages) return BadInput({}, "only the method `gauss` takes a number of stages");
    return options.method == Method::kAuto ? kLanes : options.method == Method::kGlrk4 ? 2 : 0;
  }
  const int stages = options.stages.value_or(0);
  if (stages >= 1 && stages <= kLanes) return stages;
  return BadInput({}, absl::StrCat("the method `gauss` needs a number of stages from 1 to ", kLanes,
                                   options.stages ? absl::StrCat(", not ", stages) : ""));
}

}  // namespace

absl::StatusOr<Plan> MakePlan(const RunOptions& options, std::optional<double> duration) {
  const std::optional<double> end_time = options.end_time ? options.end_time : duration;
  if (!end_time) {
    return BadInput({}, "the run has no end time",
                    "give one (--until), or add `duration` to the model");
  }
  ATWOOD_RETURN_IF_ERROR(CheckSpan("the end time (until)", end_time, true));
  ATWOOD_RETURN_IF_ERROR(CheckSpan("the duration", duration, true));
  ATWOOD_RETURN_IF_ERROR(CheckSpan("the frame interval (every)", options.frame_interval, false));
  ATWOOD_RETURN_IF_ERROR(CheckSpan("the step", options.step, false));
  if (const auto tolerance = options.tolerance;
      tolerance && !(*tolerance > 0 && *tolerance <= kLoosestTolerance)) {
    return BadInput({}, absl::StrCat("the tolerance must be greater than zero and at most ",
                                     kLoosestTolerance, ", not ", NumberText(*tolerance)));
  }

  Plan plan{.method = options.method,
            .step = options.step,
            .tolerance = options.tolerance,
            .measures_momenta = options.measures_momenta};
  ATWOOD_ASSIGN_OR_RETURN(plan.stages, StagesOf(options));
  plan.end_time = std::abs(*end_time);
  const double span = plan.end_time > 0 ? plan.end_time : 1;
  plan.time_scale = duration.value_or(0) > 0 ? duration.value_or(0) : span;
  plan.frame_interval = options.frame_interval.value_or(RoundDown(span / 100, {5, 2, 1}));
  if (plan.method != Method::kAuto && !plan.step)
    plan.step = RoundDown(std::min(plan.time_scale, span) / 1e4, {1});
  if (plan.stages == 0 && plan.tolerance) {
    plan.tolerance.reset();
    plan.notices.emplace_back(
        "this method has no tolerance; its accuracy is set by the step alone");
  }
  ATWOOD_RETURN_IF_ERROR(
      CheckCount("the frame interval (every)", plan.frame_interval, plan.end_time));
  if (plan.step) ATWOOD_RETURN_IF_ERROR(CheckCount("the step", *plan.step, plan.end_time));
  return plan;
}

}  // namespace atwood
