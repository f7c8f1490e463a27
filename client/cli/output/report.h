// What the commands tell a person about a run, on standard error.

#ifndef ATWOOD_CLIENT_CLI_OUTPUT_REPORT_H_
#define ATWOOD_CLIENT_CLI_OUTPUT_REPORT_H_

#include <cstdint>
#include <map>
#include <string>

#include "absl/status/status.h"
#include "atwood/v1/sweep.pb.h"
#include "client/cli/terminal/text.h"

namespace atwood::cli {

// A blank line, `heading` and the rows; nothing if there are no rows.
std::string Section(const std::string& heading, const Rows& rows);

// A word such as "not_converged", and the width that any of them fits in.
std::string OutcomeWord(v1::Outcome outcome);
inline constexpr size_t kOutcomeWidth = sizeof("not_converged") - 1;

// Whether the run reached its end time or a stop.
bool Succeeded(v1::Outcome outcome);

// How a command that makes this one run ends.
absl::Status StatusOfRun(const v1::Summary& summary);

// How a command of many runs ends, given its summary's `budget_spent` and how far it came.
absl::Status StatusOfBudget(const std::string& budget_spent, const std::string& reached);

// The status of a stream that began, broke, and could not be resumed.
absl::Status BrokenOff(const absl::Status& failure, const std::string& reached);

inline absl::Status MalformedStream() {
  return absl::InternalError("the server sent a malformed stream");
}

// A line "Note: …" for each notice.
std::string Notes(const google::protobuf::RepeatedPtrField<std::string>& notices);

// Why and when the run ended, as a phrase.
std::string Ending(const v1::Summary& summary);

// The line above a run's figures. Why a run failed is left for StatusOfRun to say.
std::string Opening(const v1::Summary& summary);

// "m = 2 kg, theta = 30 deg".
std::string SettingsText(const google::protobuf::RepeatedPtrField<v1::Setting>& settings);
std::string MethodText(const v1::Integrator& integrator);
std::string DriftBasisText(const v1::Drift& drift);
void AddDriftRows(const v1::Summary& summary, Rows& rows);
std::string EnergyUnit(const google::protobuf::RepeatedPtrField<v1::Column>& columns);

// The first events, the ending of a run that succeeded, the work done and, last, the drift and how
// far the run can be trusted.
std::string SummaryReport(const v1::Header& header, const v1::Summary& summary);

// Reports how the many runs of one command ended. For each kind of failure it gives one reason:
// that of the run with the lowest number, whatever the order of arrival.
class Endings {
 public:
  // `where` names the run for a person: "start 3".
  void AddFailure(int64_t run, v1::Outcome outcome, const std::string& where,
                  const std::string& reason);

  // A row for each count, of runs that are called `noun`.
  Rows Report(const google::protobuf::RepeatedPtrField<v1::OutcomeCount>& counts,
              const std::string& noun) const;

 private:
  struct Failure {
    int64_t run;
    std::string text;
  };

  std::map<v1::Outcome, Failure> first_failures_;
};

}  // namespace atwood::cli

#endif  // ATWOOD_CLIENT_CLI_OUTPUT_REPORT_H_
