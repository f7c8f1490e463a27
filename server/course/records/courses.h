// What is known of a course as a whole: its title, whether it is archived, and who has taught it.

#ifndef ATWOOD_SERVER_COURSE_RECORDS_COURSES_H_
#define ATWOOD_SERVER_COURSE_RECORDS_COURSES_H_

#include <string>

#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "server/auth/caller.h"
#include "server/store/session.h"

namespace atwood::server {

// A course needs no row of `courses` until it has one of these.
struct CourseRecord {
  bool is_archived() const { return archived != absl::InfiniteFuture(); }

  std::string title;  // As a learning platform gave it.
  absl::Time archived = absl::InfiniteFuture();
};
absl::StatusOr<CourseRecord> ReadCourse(Session& session, const std::string& course);
absl::Status SetCourseTitle(Session& session, const std::string& course, const std::string& title);

// Whether a list has been imported, or a learning platform says who the students are.
absl::StatusOr<bool> HasClassList(Session& session, const std::string& course);
absl::Status NoteClassList(Session& session, const std::string& course);

// Records the role that `caller` now has in their token's course. A student's ends the record.
absl::Status NoteStaff(Session& session, const Caller& caller, const std::string& name);
// Whether the last role that was recorded is an instructor's.
absl::StatusOr<bool> HasTaught(Session& session, const std::string& course,
                               const std::string& subject);
// The name of one of the staff or of a student. Empty if none is known.
absl::StatusOr<std::string> NameOfMember(Session& session, const std::string& course,
                                         const std::string& subject);

}  // namespace atwood::server

#endif  // ATWOOD_SERVER_COURSE_RECORDS_COURSES_H_
