// A course's assignments in the database, and how students stand in them.

#ifndef ATWOOD_SERVER_COURSE_RECORDS_ASSIGNMENTS_H_
#define ATWOOD_SERVER_COURSE_RECORDS_ASSIGNMENTS_H_

#include <cstdint>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "atwood/v1/course.pb.h"
#include "server/course/records/late_rule.h"
#include "server/store/session.h"

namespace atwood::server {

// No part takes more from one student, whatever the limit and the extension.
inline constexpr int kMostAttempts = 1000;
// INVALID_ARGUMENT, naming `field`, unless `attempts` is from 0 to that.
absl::Status CheckAttempts(const char* field, int attempts);

google::protobuf::Timestamp ToTimestamp(absl::Time time);
// INVALID_ARGUMENT, naming `field`, unless it lies in the years 1970 to 9999.
absl::StatusOr<absl::Time> ToTime(const google::protobuf::Timestamp& time, const char* field);

// An assignment at its last version. It has nothing that a student may not see once it opens.
struct Published {
  struct Part {
    bool operator==(const Part&) const = default;

    std::string name;
    double points = 0;
    int64_t attempts = 0;  // Unless it is 0, it stands in place of `attempt_limit`.
  };

  v1::Assignment ToMessage() const;
  double max_points() const;
  // INVALID_ARGUMENT if it has no such part.
  absl::StatusOr<int> IndexOfPart(const std::string& name) const;
  bool has_due_time() const { return due != absl::InfiniteFuture(); }
  // For the class. A student may have a due time of their own.
  bool is_closed(absl::Time now) const { return now > due + late.window(); }
  // Whether a due time bears on what a learning platform is sent, or on when.
  bool times_affect_scores() const {
    return late.penalty > 0 || withholding == v1::WITHHOLDING_SCORES;
  }

  std::string course, id, title;
  int64_t version = 0;
  absl::Time due = absl::InfiniteFuture();
  int64_t attempt_limit = 0;
  std::vector<Part> parts;
  absl::Time opens = absl::InfinitePast();
  LateRule late;
  v1::Withholding withholding = v1::WITHHOLDING_NOTHING;
  absl::Time deleted = absl::InfiniteFuture();
};

absl::Status CheckAssignmentId(const std::string& id);
// NOT_FOUND, in the same words for one that is hidden as for one that never was.
absl::Status NoSuchAssignment(const std::string& id);
absl::StatusOr<Published> ReadEvenIfDeleted(Session& session, const std::string& course,
                                            const std::string& id);
// Gives NOT_FOUND if there is none, or if it has been deleted.
absl::StatusOr<Published> ReadPublished(Session& session, const std::string& course,
                                        const std::string& id);
// Stores the times, the attempt limit, the late rule and the withholding of `after` in its row, and
// queues the scores that the change bears on. Call it under the assignment's lock. A rule that
// takes no late answer keeps its penalty only if some answer is late both before and after.
absl::Status WriteTerms(Session& session, const Published& before, const Published& after);
// The text of one version, which implies its key, with its figures and the secret of its draw.
absl::StatusOr<v1::AssignmentSource> ReadSource(Session& session, const Published& published,
                                                int64_t version);
// How many attempts have their grade from an earlier version.
absl::StatusOr<int> CountOutdated(Session& session, const Published& published);

// A writer takes the assignment's lock before any student's.
std::string AssignmentLock(const std::string& course, const std::string& id);
std::string StudentLock(const std::string& course, const std::string& student);

struct Student {
  std::string course, subject;
  std::string name, platform, platform_user;  // Those of a learner who came from a platform.
};
// Notes that the student is in the course. One without a platform leaves all that is known
// and, if the class list lacks them, is entered as dropped.
absl::Status Enrol(Session& session, const Student& student);
absl::StatusOr<bool> IsEnrolled(Session& session, const std::string& course,
                                const std::string& student);

// Followed by a condition, it gives the rows that ReadStandings takes.
inline constexpr char kSelectStudents[] = "SELECT student, name, platform_user FROM students ";
// `students` must be in order.
absl::StatusOr<std::vector<v1::Standing>> ReadStandings(Session& session,
                                                        const Published& published,
                                                        const Rows& students);
absl::StatusOr<v1::Standing> ReadStanding(Session& session, const Published& published,
                                          const std::string& student);
// The last instant at which the student's answers are taken. It may be the infinite future.
absl::Time CloseTime(const v1::Standing& standing);
bool IsClosed(const v1::Standing& standing, absl::Time now);
// The share of its points that the student's answer of that time loses.
double LatePenalty(const Published& published, const v1::Standing& standing, absl::Time submitted);
// Whether any answer came after its student's due time.
absl::StatusOr<bool> HasLateAttempt(Session& session, const Published& published);
// What the student is not told at `now`. With WITHHOLDING_SCORES, nor is a learning platform.
v1::Withholding WithheldAt(const Published& published, const v1::Standing& standing,
                           absl::Time now);
// Whether the part has been answered, or given points by hand.
bool HasScore(const v1::PartStanding& part);

}  // namespace atwood::server

#endif  // ATWOOD_SERVER_COURSE_RECORDS_ASSIGNMENTS_H_
