// An assignment, and a connection to the server that grades answers to it.

#ifndef ATWOOD_CLIENT_CLI_GRADE_GRADING_SESSION_H_
#define ATWOOD_CLIENT_CLI_GRADE_GRADING_SESSION_H_

#include <string>

#include "absl/status/statusor.h"
#include "atwood/v1/grading.pb.h"
#include "client/cli/connection/session.h"
#include "client/cli/options/options.h"

namespace atwood::cli {

struct GradingSession {
  // Reads ASSIGNMENT, and connects.
  static absl::StatusOr<GradingSession> Open(const AssignmentOptions& options);

  template <typename Request>
  Request NewRequest() const {
    Request request;
    *request.mutable_assignment() = assignment;
    return request;
  }
  // Adds to the server's error the line of the assignment that is at fault, or advice.
  absl::Status Explain(const absl::Status& refusal) const;
  absl::StatusOr<v1::Problem> ProblemOf(const std::string& student,
                                        bool with_solutions = false) const;

  v1::AssignmentSource assignment;
  Session session;
};

}  // namespace atwood::cli

#endif  // ATWOOD_CLIENT_CLI_GRADE_GRADING_SESSION_H_
