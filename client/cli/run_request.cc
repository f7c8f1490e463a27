#include "client/cli/run_request.h"

#include <optional>
#include <string>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "client/cli/methods.h"
#include "client/cli/model_argument.h"
#include "client/cli/text.h"

namespace atwood::cli {
namespace {

// Dividing by 1000 gives 9 ms the same double as 0.009, which multiplying by 0.001 does not.
struct TimeUnit {
  absl::string_view suffix;
  double multiplier = 1;
  double divisor = 1;
};
constexpr TimeUnit kTimeUnits[] = {{""},           {"s"},          {"ms", 1, 1e3}, {"us", 1, 1e6},
                                   {"µs", 1, 1e6}, {"μs", 1, 1e6}, {"min", 60},    {"h", 3600}};

absl::Status Mistake(absl::string_view flag, absl::string_view wanted, absl::string_view text) {
  return absl::InvalidArgumentError(
      absl::StrCat(flag, " takes ", wanted, ", but got ", Quoted(text)));
}

// Passes the seconds that `text` stands for to `set`, if the flag was given.
template <typename Set>
absl::Status ReadTime(absl::string_view flag, const std::optional<std::string>& text,
                      const Set& set) {
  if (!text) return absl::OkStatus();
  for (const TimeUnit& unit : kTimeUnits) {
    absl::string_view digits = absl::StripAsciiWhitespace(*text);
    double number = 0;
    if (absl::ConsumeSuffix(&digits, unit.suffix) && absl::SimpleAtod(digits, &number)) {
      set(number * unit.multiplier / unit.divisor);
      return absl::OkStatus();
    }
  }
  return Mistake(flag, "a time such as 2.5, 10ms or 1min", *text);
}

absl::StatusOr<v1::Integrator> ReadIntegrator(const RunOptions& options) {
  absl::StatusOr<v1::Integrator> integrator = ParseMethod(options.method);
  if (!integrator.ok()) return integrator;
  if (options.stages) {
    int stages = 0;
    if (!absl::SimpleAtoi(*options.stages, &stages)) {
      return Mistake("--stages", "a whole number from 1 to 8", *options.stages);
    }
    if (integrator->has_stages() && integrator->stages() != stages) {
      return absl::InvalidArgumentError(absl::StrCat("--stages ", stages, " contradicts --method ",
                                                     options.method, "; leave it out"));
    }
    integrator->set_stages(stages);
  }
  if (options.tolerance) {
    double tolerance = 0;
    if (!absl::SimpleAtod(*options.tolerance, &tolerance)) {
      return Mistake("--tolerance", "a number such as 1e-12", *options.tolerance);
    }
    integrator->set_tolerance(tolerance);
  }
  absl::Status step = ReadTime("--step", options.step, [&](double h) { integrator->set_step(h); });
  if (!step.ok()) return step;
  return integrator;
}

}  // namespace

absl::StatusOr<v1::SimulateRequest> ReadRunArguments(const RunOptions& options) {
  v1::SimulateRequest request;
  absl::StatusOr<v1::Integrator> integrator = ReadIntegrator(options);
  absl::Status status = integrator.status();
  status.Update(ReadTime("--until", options.until, [&](double t) { request.set_end_time(t); }));
  status.Update(
      ReadTime("--every", options.every, [&](double dt) { request.set_frame_interval(dt); }));
  if (!status.ok()) return status;
  *request.mutable_integrator() = *std::move(integrator);

  absl::StatusOr<v1::DescribeModelRequest> model = ReadModelArguments(options);
  if (!model.ok()) return model.status();
  request.mutable_model()->Swap(model->mutable_model());
  request.mutable_settings()->Swap(model->mutable_settings());
  request.set_preset(model->preset());
  return request;
}

}  // namespace atwood::cli
