// Deleted assignments. Each keeps all its rows, and is only marked by `deleted_at`.

#ifndef ATWOOD_SERVER_COURSE_RECORDS_DELETION_H_
#define ATWOOD_SERVER_COURSE_RECORDS_DELETION_H_

#include <cstdint>
#include <string>

#include "absl/status/statusor.h"
#include "server/store/session.h"

namespace atwood::server {

// What students have done in an assignment, or have been given for it.
struct StudentWork {
  bool any() const { return attempts + marks > 0; }

  int64_t attempts = 0, marks = 0;
};
absl::StatusOr<StudentWork> CountWork(Session& session, const std::string& course,
                                      const std::string& id);

// Frees the id of a deleted assignment for a new one, under the assignment's lock. Its students'
// own times and extensions go. The old versions stay, and the result is the number of the last, or
// 0 if `id` is not that of a deleted assignment. FAILED_PRECONDITION if it has work, which would
// count for the new one.
absl::StatusOr<int64_t> ReclaimId(Session& session, const std::string& course,
                                  const std::string& id);

}  // namespace atwood::server

#endif  // ATWOOD_SERVER_COURSE_RECORDS_DELETION_H_
