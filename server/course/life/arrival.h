// What a launch from a learning platform does to its course. It notes the staff and the link, fills
// a course that the platform has copied, and takes the platform's release and due times.

#ifndef ATWOOD_SERVER_COURSE_LIFE_ARRIVAL_H_
#define ATWOOD_SERVER_COURSE_LIFE_ARRIVAL_H_

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "server/auth/caller.h"
#include "server/course/records/links.h"
#include "server/store/session.h"

namespace atwood::server {

struct Arrival {
  Caller caller;
  std::string name, course_title;
  std::string assignment;  // That of the link, if it has one.
  // The courses of the same platform that this one may have been copied from, the nearest first.
  std::vector<std::string> ancestors;
  PlatformTimes times;
};

// Call it before taking the student's lock. Gives false if the course is archived, and so is to be
// left as it is.
absl::StatusOr<bool> NoteArrival(Session& session, const Arrival& arrival, absl::Time now);

}  // namespace atwood::server

#endif  // ATWOOD_SERVER_COURSE_LIFE_ARRIVAL_H_
