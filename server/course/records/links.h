// What a learning platform has said of the assignments that it links to: that they have a link, and
// when they open and are due, for the class and for single students.

#ifndef ATWOOD_SERVER_COURSE_RECORDS_LINKS_H_
#define ATWOOD_SERVER_COURSE_RECORDS_LINKS_H_

#include <optional>
#include <set>
#include <string>

#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "server/auth/caller.h"
#include "server/course/records/assignments.h"
#include "server/store/session.h"

namespace atwood::server {

// From now on, a platform's students reach the assignment only through a link of its own.
absl::Status MarkAsLinked(Session& session, const std::string& course, const std::string& id);
// The same for a new link that carries the assignment's times, in whole seconds. Launches that echo
// them then change nothing. Call it under the assignment's lock.
absl::Status NoteSentLink(Session& session, const Published& published);
// For one that has taken over a deleted assignment's id, and so its link: the next launch may give
// it each time that it lacks.
absl::Status AwaitPlatformTimes(Session& session, const Published& published);
absl::StatusOr<bool> HasLink(Session& session, const std::string& course, const std::string& id);

// When a student may first see the assignment. It is never if the assignment has a link and they
// came by another, since no platform tells a tool which of its activities are hidden.
absl::StatusOr<absl::Time> OpensFor(Session& session, const Caller& student,
                                    const Published& published);

// Those of one launch. Each is unset if the platform did not give it.
struct PlatformTimes {
  std::optional<absl::Time> opens, due;
  std::optional<std::set<absl::Time>> dues_in_class;  // Each that any student has.
};
// For a copy, both of these ignore a time from before it was made, which is the old course's.
//
// Gives the class each time that the platform has changed since the last instructor's launch.
absl::Status SetClassTimes(Session& session, const std::string& course, const std::string& id,
                           const PlatformTimes& given);
// Gives them to that student alone.
absl::Status SetOwnTimes(Session& session, const Caller& student, const std::string& id,
                         const PlatformTimes& given);

}  // namespace atwood::server

#endif  // ATWOOD_SERVER_COURSE_RECORDS_LINKS_H_
