// What `atwood run` tells a person about a run, on standard error.

#ifndef ATWOOD_CLIENT_CLI_REPORT_H_
#define ATWOOD_CLIENT_CLI_REPORT_H_

#include <string>

#include "atwood/v1/run.pb.h"

namespace atwood::cli {

// Whether the run reached its end time or a stop.
bool Succeeded(const v1::Summary& summary);

// Why and when the run ended, as a phrase.
std::string Ending(const v1::Summary& summary);

// The first events, the ending of a run that succeeded, the work done and, last, the drift.
std::string SummaryReport(const v1::Header& header, const v1::Summary& summary);

// One line of ASCII, for a run that has come to `time` in `elapsed_seconds`.
std::string ProgressLine(double time, double end_time, double elapsed_seconds);

}  // namespace atwood::cli

#endif  // ATWOOD_CLIENT_CLI_REPORT_H_
