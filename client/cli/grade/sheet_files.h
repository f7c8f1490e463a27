// A sheet's file, with the figures that lie beside it.

#ifndef ATWOOD_CLIENT_CLI_GRADE_SHEET_FILES_H_
#define ATWOOD_CLIENT_CLI_GRADE_SHEET_FILES_H_

#include <string>

#include "absl/status/statusor.h"
#include "atwood/v1/grading.pb.h"

namespace atwood::cli {

// Reads `path`, or standard input for "-", and each PNG or SVG file that it names as a figure. Only
// files in its own folder or under it are read, and a link that leads out is refused. One that is
// not there is left for the server to report.
absl::StatusOr<v1::AssignmentSource> ReadSheetFiles(const std::string& path);

// Writes `folder`/assignment.yaml, with its figures beside it.
absl::Status WriteSheetFiles(const v1::AssignmentSource& source, const std::string& folder);

// Writes the figure of each problem into `folder`, as NAME.svg or NAME.png, and says so.
absl::Status SaveFigures(const v1::Problem& problem, const std::string& folder);

}  // namespace atwood::cli

#endif  // ATWOOD_CLIENT_CLI_GRADE_SHEET_FILES_H_
