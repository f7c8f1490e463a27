#include "server/course/records/courses.h"

#include "base/diagnostic.h"

namespace atwood::server {

absl::StatusOr<CourseRecord> ReadCourse(Session& session, const std::string& course) {
  ATWOOD_ASSIGN_OR_RETURN(
      const Rows rows,
      session.Query("SELECT title, archived_at FROM courses WHERE course = $1", {course}));
  if (rows.empty()) return CourseRecord{};
  return CourseRecord{rows[0].text(0), rows[0].time(1)};
}

absl::Status SetCourseTitle(Session& session, const std::string& course, const std::string& title) {
  return session.Run(
      "INSERT INTO courses (course, title) VALUES ($1, $2)"
      " ON CONFLICT (course) DO UPDATE SET title = $2",
      {course, Bytes{title}});
}

absl::StatusOr<bool> HasClassList(Session& session, const std::string& course) {
  if (course.starts_with(kLtiPrefix)) return true;
  ATWOOD_ASSIGN_OR_RETURN(
      const Rows rows,
      session.Query("SELECT 1 FROM courses WHERE course = $1 AND has_class_list = 1", {course}));
  return !rows.empty();
}

absl::Status NoteClassList(Session& session, const std::string& course) {
  return session.Run(
      "INSERT INTO courses (course, title, has_class_list) VALUES ($1, '', 1)"
      " ON CONFLICT (course) DO UPDATE SET has_class_list = 1",
      {course});
}

absl::Status NoteStaff(Session& session, const Caller& caller, const std::string& name) {
  if (caller.role == Role::kStudent) {
    return session.Run("DELETE FROM staff WHERE course = $1 AND subject = $2",
                       {caller.course, caller.subject});
  }
  return session.Run(
      "INSERT INTO staff (course, subject, teaches, name) VALUES ($1, $2, $3, $4)"
      " ON CONFLICT (course, subject) DO UPDATE SET teaches = $3, name = $4",
      {caller.course, caller.subject, int64_t{caller.role >= Role::kInstructor}, Bytes{name}});
}

absl::StatusOr<bool> HasTaught(Session& session, const std::string& course,
                               const std::string& subject) {
  ATWOOD_ASSIGN_OR_RETURN(
      const Rows rows,
      session.Query("SELECT 1 FROM staff WHERE course = $1 AND subject = $2 AND teaches = 1",
                    {course, subject}));
  return !rows.empty();
}

absl::StatusOr<std::string> NameOfMember(Session& session, const std::string& course,
                                         const std::string& subject) {
  ATWOOD_ASSIGN_OR_RETURN(
      const Rows rows,
      session.Query("SELECT name FROM staff WHERE course = $1 AND subject = $2"
                    " UNION ALL SELECT name FROM students WHERE course = $1 AND student = $2",
                    {course, subject}));
  return rows.empty() ? std::string() : rows[0].text(0);
}

}  // namespace atwood::server
