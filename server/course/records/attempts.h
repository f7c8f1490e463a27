// Students' answers and their grades in the database.

#ifndef ATWOOD_SERVER_COURSE_RECORDS_ATTEMPTS_H_
#define ATWOOD_SERVER_COURSE_RECORDS_ATTEMPTS_H_

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "atwood/v1/course.pb.h"
#include "server/course/records/assignments.h"
#include "server/store/session.h"

namespace atwood::server {

// Followed by a condition, it gives the rows that AttemptOf takes.
inline constexpr char kSelectAttempts[] =
    "SELECT id, part, submitted_at, graded_version, grade, excerpt, answer_bytes FROM attempts ";
v1::Attempt AttemptOf(const Row& row);

// INVALID_ARGUMENT unless `text` could be an Attempt's id.
absl::StatusOr<int64_t> ReadAttemptId(const std::string& text);
absl::Status NoSuchAttempt();

const std::string& ContentOf(const v1::Answer& answer);
// Refuses an answer whose column choices or fitted values are too large to keep.
absl::Status CheckChoices(const v1::Answer& answer);
// Not yet kept, and so without an id.
v1::Attempt NewAttempt(const v1::SubmitAnswerRequest& request, absl::Time now, int64_t version,
                       v1::Grade grade);

// The attempt that was kept for this request id. ALREADY_EXISTS if that had another answer.
absl::StatusOr<std::optional<v1::Attempt>> FindRepeat(Session& session, const std::string& course,
                                                      const std::string& student,
                                                      const v1::SubmitAnswerRequest& request);
// The student's best attempt with the very answer of `request`, if it has at least `score`. The
// same answer can earn more than before, after a correction or from another Lagrangian.
absl::StatusOr<std::optional<v1::Attempt>> FindSameAnswer(Session& session,
                                                          const std::string& course,
                                                          const std::string& student,
                                                          const v1::SubmitAnswerRequest& request,
                                                          double score);
// In place of that while scores are withheld, since it must not depend on any: the student's last
// attempt at the part, if it has this very answer and nothing has happened that could change its
// grade. `follows` is the part that it follows through from, or empty.
absl::StatusOr<std::optional<v1::Attempt>> FindUnchangedAnswer(
    Session& session, const Published& published, const std::string& student,
    const v1::SubmitAnswerRequest& request, const std::string& follows);
// Sets the attempt's id. FAILED_PRECONDITION if the student's answers have filled their room. While
// scores are withheld the attempt is blind, and replaces the earlier ones at its part for good:
// otherwise it would pay to send as many guesses as are allowed.
absl::Status KeepAttempt(Session& session, const Published& published, const std::string& student,
                         const v1::SubmitAnswerRequest& request, v1::Attempt& attempt);
// Does nothing to an attempt that a later version has graded.
absl::Status ReplaceGrade(Session& session, int64_t attempt, int64_t version,
                          const v1::Grade& grade);

// NOT_FOUND unless it is in `course`, and of `student` if that is not empty.
absl::StatusOr<v1::Answer> ReadAnswer(Session& session, const std::string& course,
                                      const std::string& student, int64_t attempt);
// The answers to `part` that share the best score among the attempts before `before`: at most five,
// with the last first. Those that had been replaced by then are left out.
absl::StatusOr<std::vector<v1::Answer>> ReadBestAnswers(Session& session,
                                                        const Published& published,
                                                        const std::string& student,
                                                        const std::string& part, int64_t before);

}  // namespace atwood::server

#endif  // ATWOOD_SERVER_COURSE_RECORDS_ATTEMPTS_H_
