#include "server/course/records/marks.h"

#include "absl/strings/str_cat.h"
#include "base/diagnostic.h"

namespace atwood::server {

v1::Mark MarkOf(const Row& row, std::optional<double> out_of) {
  v1::Mark mark;
  mark.set_part(row.text(1));
  if (row.integer(2) != 0) {
    const double points = row.number(3), was_out_of = row.number(4);
    const bool is_rescaled = out_of && *out_of != was_out_of && was_out_of > 0;
    mark.set_points(is_rescaled ? points / was_out_of * *out_of : points);
  }
  *mark.mutable_mark_time() = ToTimestamp(row.time(5));
  mark.set_marker(row.text(6));
  mark.set_marker_name(row.text(7));
  mark.set_comment(row.text(8));
  return mark;
}

absl::Status KeepMark(Session& session, const Published& published, const std::string& student,
                      const v1::Mark& mark, double out_of) {
  ATWOOD_ASSIGN_OR_RETURN(const absl::Time time, ToTime(mark.mark_time(), "mark_time"));
  ATWOOD_RETURN_IF_ERROR(
      session.Run("UPDATE marks SET replaced = 1 WHERE course = $1 AND assignment = $2"
                  " AND student = $3 AND part = $4 AND replaced = 0",
                  {published.course, published.id, student, mark.part()}));
  return session.Run(
      absl::StrCat("INSERT INTO marks (course, assignment, student, replaced, ", kMarkColumns,
                   ") VALUES ($1, $2, $3, 0, $4, $5, $6, $7, $8, $9, $10, $11)"),
      {published.course, published.id, student, mark.part(), int64_t{mark.has_points()},
       mark.points(), out_of, time, mark.marker(), Bytes{mark.marker_name()},
       Bytes{mark.comment()}});
}

}  // namespace atwood::server
