// An operator's work on whole courses. A course is all the rows that have its name in a column
// `course`, whatever their table, and the answers of its attempts. The tables are found from the
// schema, so a new one needs no change here.

#ifndef ATWOOD_SERVER_ADMIN_COURSES_H_
#define ATWOOD_SERVER_ADMIN_COURSES_H_

#include <cstdint>
#include <map>
#include <string>

#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "server/course/records/courses.h"
#include "server/store/database.h"

namespace atwood::server {

struct CourseSize {
  CourseRecord record;
  int64_t assignments = 0, students = 0, attempts = 0;
  int64_t bytes = 0;  // Of its files, answers and grades, without keys and indexes.
  absl::Time last_attempt = absl::InfiniteFuture();  // Infinite if there is none.
};

// Every course, by name.
absl::StatusOr<std::map<std::string, CourseSize>> MeasureCourses(Session& session);

// Whether any course or its staff has a record of this person.
absl::StatusOr<bool> IsOnRecord(Session& session, const std::string& subject);

// Archives a course or reopens it. One that is archived already keeps its time.
absl::Status SetArchived(Session& session, const std::string& course, bool archived);

// Archives the course, and deletes it in short transactions, so that other courses go on working.
// If that is interrupted, what is left stays archived, and a second call finishes it.
absl::Status EraseCourse(Database& database, const std::string& course);

}  // namespace atwood::server

#endif  // ATWOOD_SERVER_ADMIN_COURSES_H_
