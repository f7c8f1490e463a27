// Writes one student's score in a platform's gradebook, by LTI's Assignment and Grade Services.

#ifndef ATWOOD_SERVER_LTI_GRADEBOOK_CELL_H_
#define ATWOOD_SERVER_LTI_GRADEBOOK_CELL_H_

#include <string>

#include "absl/status/status.h"
#include "atwood/v1/lti.pb.h"
#include "server/course/records/outbox.h"

namespace atwood::server::lti_internal {

struct GradebookAccess {
  std::string authorization;
  bool may_read = false;  // The token is also for the Result service.
};

// By its issuer or, for a site that has chosen its own, by the address of a column.
bool IsCanvas(const v1::Platform& platform, const std::string& line_item);

// Both update `update.posted`, and fail as Ask does. This one is for a platform that keeps a
// teacher's grade apart from the tool's, as Moodle does.
absl::Status PostScore(const v1::Platform& platform, const GradebookAccess& access,
                       ScoreUpdate& update);
// Canvas has one grade for both, so the cell is read first. FAILED_PRECONDITION if it holds a grade
// that is not ours, or might do so.
absl::Status PostToCanvas(const v1::Platform& platform, const GradebookAccess& access,
                          ScoreUpdate& update);

}  // namespace atwood::server::lti_internal

#endif  // ATWOOD_SERVER_LTI_GRADEBOOK_CELL_H_
