// What the handler of a call that uses the database is given, and who may see whose work. Such a
// call runs on a thread of its own, which may wait, and hands its computing to the workers.

#ifndef ATWOOD_SERVER_COURSE_COURSE_CONTEXT_H_
#define ATWOOD_SERVER_COURSE_COURSE_CONTEXT_H_

#include <functional>
#include <memory>
#include <string>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "server/auth/caller.h"
#include "server/auth/key_ring.h"
#include "server/course/records/assignments.h"
#include "server/store/database.h"
#include "server/work/call_context.h"

namespace atwood::server {

using GraderOr = absl::StatusOr<std::shared_ptr<const Grader>>;

struct CourseContext {
  bool teaches() const { return caller.role >= Role::kInstructor; }
  // Whether the caller may see and mark everybody's work, as an assistant may too.
  bool is_staff() const { return caller.role >= Role::kAssistant; }
  // The student that a request's field names, or the caller if it is empty. Only staff may name
  // another.
  absl::StatusOr<std::string> StudentFor(const std::string& student) const;
  // As ReadPublished, but to a student an assignment does not exist until it opens.
  absl::StatusOr<Published> ReadVisible(Session& session, const std::string& id) const;
  struct OwnAttempt {
    Published published;
    std::string part;
  };
  // NOT_FOUND unless the attempt is the caller's, in an assignment that they can see.
  absl::StatusOr<OwnAttempt> ReadOwnAttempt(Session& session, int64_t attempt) const;
  // An error of the grader can quote a key. For a student, this logs it and returns a general one.
  absl::Status Redacted(const absl::Status& status) const;

  const Caller& caller;
  // The course that the call is about, in which the caller may work. Empty if the request has no
  // such field.
  std::string course;
  absl::Time now;  // When the request had come, to the millisecond.
  Database& database;
  const KeyRing& keys;
  const CallContext& call;
  // Each runs on a worker, in the caller's turn, and waits for it. Never call them in a
  // transaction.
  std::function<absl::Status(absl::FunctionRef<absl::Status()>)> compute;
  std::function<GraderOr(const v1::AssignmentSource&)> grader_of;
  double upload_bytes = 0;  // The largest request that the caller's and the server's quotas allow.
  std::string public_url;   // Of the lab. Empty unless the operator has given it.
};

// The course that a request's field names, or the token's own if it is empty. Only an operator may
// name another.
absl::StatusOr<std::string> CourseFor(const Caller& caller, const std::string& course);
// Comes before the handler of each call about a course. It notes an instructor as one of the staff,
// and refuses to change an archived course. Only methods that List, Get, Export or Preview do not.
absl::Status EnterCourse(Database& database, const Caller& caller, const std::string& course,
                         absl::string_view method);
// For a field `student` that is required.
absl::Status CheckStudentName(const std::string& student);

}  // namespace atwood::server

#endif  // ATWOOD_SERVER_COURSE_COURSE_CONTEXT_H_
