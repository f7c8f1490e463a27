// What a reader is told of one student's work. Every Standing and Attempt that a student can be
// sent passes through here.

#ifndef ATWOOD_SERVER_COURSE_RECORDS_DISCLOSURE_H_
#define ATWOOD_SERVER_COURSE_RECORDS_DISCLOSURE_H_

#include "absl/time/time.h"
#include "atwood/v1/course.pb.h"
#include "server/auth/caller.h"
#include "server/course/records/assignments.h"

namespace atwood::server {

// Takes out what is withheld from a `reader` at `now`.
void Disclose(const Published& published, Role reader, absl::Time now, v1::Standing& standing);
// The same, and adds the late penalty. `standing` is that of the attempt's student.
void Disclose(const Published& published, const v1::Standing& standing, Role reader, absl::Time now,
              v1::Attempt& attempt);

}  // namespace atwood::server

#endif  // ATWOOD_SERVER_COURSE_RECORDS_DISCLOSURE_H_
