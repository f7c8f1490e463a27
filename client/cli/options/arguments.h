// Turns options into the fields of a request. These refuse only what is not a number at all: ranges
// are the server's to judge, so that every client gets the same answer.

#ifndef ATWOOD_CLIENT_CLI_OPTIONS_ARGUMENTS_H_
#define ATWOOD_CLIENT_CLI_OPTIONS_ARGUMENTS_H_

#include <optional>
#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "atwood/v1/grading.pb.h"
#include "atwood/v1/run.pb.h"
#include "atwood/v1/sweep.pb.h"
#include "client/cli/options/options.h"

namespace atwood::cli {

// "`flag` takes `wanted`, but got `text`".
absl::Status Mistake(absl::string_view flag, absl::string_view wanted, absl::string_view text);

// Each passes the number that `text` stands for to `set`, if the flag was given.
absl::Status ReadTime(absl::string_view flag, const std::optional<std::string>& text,
                      absl::FunctionRef<void(double)> set);
absl::Status ReadTolerance(absl::string_view flag, const std::optional<std::string>& text,
                           absl::FunctionRef<void(double)> set);
absl::Status ReadSpeed(const std::optional<std::string>& text, absl::FunctionRef<void(double)> set);

absl::Status ReadIntegrator(const MotionOptions& options, v1::Integrator& integrator);

// Each text is NAME=FIRST:LAST:COUNT, the same with ":log", or NAME=V1,V2,...
absl::Status ReadAxes(const std::vector<std::string>& texts,
                      google::protobuf::RepeatedPtrField<v1::Axis>& axes);

// Reads --column, by which a student says which column of their table is which. Each text is
// NAME=HEADING or NAME=NUMBER, and NAME may have a unit in brackets after it.
absl::Status ReadColumnChoices(const std::vector<std::string>& texts,
                               google::protobuf::RepeatedPtrField<v1::ColumnChoice>& choices);

// Reads the integrator and the end time.
template <typename Request>
absl::Status ReadMotion(const MotionOptions& options, Request& request) {
  absl::Status status = ReadIntegrator(options, *request.mutable_integrator());
  status.Update(ReadTime("--until", options.until, [&](double t) { request.set_end_time(t); }));
  return status;
}

}  // namespace atwood::cli

#endif  // ATWOOD_CLIENT_CLI_OPTIONS_ARGUMENTS_H_
