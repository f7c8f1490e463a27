// What one student has handed in: a folder of files, and what a platform says of them.

#ifndef ATWOOD_CLIENT_CLI_GRADE_HAND_IN_H_
#define ATWOOD_CLIENT_CLI_GRADE_HAND_IN_H_

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "atwood/v1/grading.pb.h"
#include "client/cli/grade/entries.h"
#include "client/cli/grade/grading_session.h"
#include "client/cli/options/options.h"

namespace atwood::cli {

struct HandIn {
  v1::Problem problem;              // The student's own.
  std::vector<Entry> entries;       // One for each part, in order.
  std::vector<std::string> unused;  // The names of the files that answer no part.
};

// Reads --submission and --metadata, and grades every entry. A group may gain members after it has
// worked on one member's values, so its work counts on whichever member's values it earns the most.
absl::StatusOr<HandIn> GradedHandIn(const GradingSession& grading, const GradeOptions& options);

}  // namespace atwood::cli

#endif  // ATWOOD_CLIENT_CLI_GRADE_HAND_IN_H_
