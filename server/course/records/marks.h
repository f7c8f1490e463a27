// The marks that staff give by hand, in the database. A new mark replaces the part's last, which
// stays as a record.

#ifndef ATWOOD_SERVER_COURSE_RECORDS_MARKS_H_
#define ATWOOD_SERVER_COURSE_RECORDS_MARKS_H_

#include <optional>
#include <string>

#include "absl/status/status.h"
#include "atwood/v1/terms.pb.h"
#include "server/course/records/assignments.h"
#include "server/store/session.h"

namespace atwood::server {

// After any one column, these make a row that MarkOf takes.
inline constexpr char kMarkColumns[] =
    "part, has_points, points, out_of, marked_at, marker, marker_name, comment";
// If the part is now worth `out_of`, the mark keeps its share of that, as an attempt does.
v1::Mark MarkOf(const Row& row, std::optional<double> out_of = std::nullopt);

// Call it under the student's lock. `out_of` is what the part is worth.
absl::Status KeepMark(Session& session, const Published& published, const std::string& student,
                      const v1::Mark& mark, double out_of);

}  // namespace atwood::server

#endif  // ATWOOD_SERVER_COURSE_RECORDS_MARKS_H_
