// Writes one student's score in a platform's gradebook, by LTI's Assignment and Grade Services.

#ifndef ATWOOD_SERVER_LTI_GRADEBOOK_CELL_H_
#define ATWOOD_SERVER_LTI_GRADEBOOK_CELL_H_

#include <string>

#include "absl/status/status.h"
#include "atwood/v1/lti.pb.h"
#include "server/course/records/outbox.h"

namespace atwood::server::gradebook_internal {

struct GradebookAccess {
  std::string authorization;
  bool may_read = false;  // The token is also for the Result service.
};

// Both update `update.posted`. They fail as Ask does, but with NOT_FOUND if the column is gone, and
// PERMISSION_DENIED if the user can have no score in it.
//
// This one is for a column that keeps a teacher's grade apart from the tool's, as that of an
// activity does in Moodle.
absl::Status PostScore(const v1::Platform& platform, const GradebookAccess& access,
                       ScoreUpdate& update);
// Canvas has one grade for both, and so has a column that a tool has made in Moodle. So the cell is
// read first. FAILED_PRECONDITION if it holds a grade that is not ours, or might do so.
absl::Status PostUnlessHandSet(const v1::Platform& platform, const GradebookAccess& access,
                               ScoreUpdate& update);

}  // namespace atwood::server::gradebook_internal

#endif  // ATWOOD_SERVER_LTI_GRADEBOOK_CELL_H_
