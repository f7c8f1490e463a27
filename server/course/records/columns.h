// The columns that assignments have in a learning platform's gradebook, and the links whose columns
// have yet to be found or made.

#ifndef ATWOOD_SERVER_COURSE_RECORDS_COLUMNS_H_
#define ATWOOD_SERVER_COURSE_RECORDS_COLUMNS_H_

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "server/store/session.h"

namespace atwood::server {

// A link to an assignment, as a launch describes it. Any of the last three may be empty.
struct PlatformLink {
  std::string course, assignment, platform;
  std::string launch_url;  // Ours.
  std::string id;          // The platform's for the link.
  std::string line_item;   // The URL of its column.
  std::string line_items;  // The URL of the course's list of columns.
};

// Records that the link's column belongs to its assignment, or asks for one if it has none. A
// column that is new gets the scores of all who have any. Call it after taking any student's lock.
absl::Status NoteLink(Session& session, const PlatformLink& link, absl::Time now);
// The column that the assignment got last. If it has none, the result is empty, and those that were
// asked for are tried again. No column is added until the transaction ends.
absl::StatusOr<std::string> NewestColumn(Session& session, const std::string& course,
                                         const std::string& assignment);
// For a column that the platform no longer has: its students move to the assignment's newest.
// Returns false, and does nothing, if there is no other.
absl::StatusOr<bool> ForgetColumn(Session& session, const std::string& course,
                                  const std::string& assignment, const std::string& line_item);
// Looks again for the columns that could not be made, and for those whose scores are failing.
absl::Status RetryColumns(Session& session, const std::string& course);
// Sentences for the instructor, on columns that are new or could not be made.
absl::StatusOr<std::vector<std::string>> ReadColumnNotes(Session& session,
                                                         const std::string& course, absl::Time now);

// A link without a column, which one replica has claimed.
struct ColumnRequest {
  PlatformLink link;
  std::string label;
  double max_points = 0;
  std::set<std::string> own, foreign;  // The known columns of its assignment, and of the others.
  int64_t failures = 0;
  absl::Time leased_until;  // Until then, nobody else works on a column for this assignment.
};

absl::StatusOr<bool> IsAnyColumnRequestDue(Session& session, absl::Time now);
// Nothing if none is due, or if the first is for an assignment that students cannot yet score in.
absl::StatusOr<std::optional<ColumnRequest>> ClaimColumnRequest(Session& session, absl::Time now,
                                                                absl::Duration lease);

struct FoundColumn {
  std::string line_item;
  bool is_ours = false;  // atwood made it, now or earlier.
};
absl::Status NoteColumnFound(Session& session, const ColumnRequest& request,
                             const FoundColumn& column, absl::Time now);
// If `next_try` is the infinite future, the next try waits for a launch, an answer or RetryColumns.
absl::Status NoteColumnNotMade(Session& session, const ColumnRequest& request,
                               absl::string_view error, absl::Time next_try);

}  // namespace atwood::server

#endif  // ATWOOD_SERVER_COURSE_RECORDS_COLUMNS_H_
