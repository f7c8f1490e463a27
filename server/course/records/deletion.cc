#include "server/course/records/deletion.h"

#include "absl/strings/str_cat.h"
#include "base/diagnostic.h"

namespace atwood::server {

absl::StatusOr<StudentWork> CountWork(Session& session, const std::string& course,
                                      const std::string& id) {
  ATWOOD_ASSIGN_OR_RETURN(
      const Rows rows,
      session.Query("SELECT (SELECT COUNT(*) FROM attempts WHERE course = $1 AND assignment = $2),"
                    " (SELECT COUNT(*) FROM marks WHERE course = $1 AND assignment = $2)",
                    {course, id}));
  return StudentWork{rows[0].integer(0), rows[0].integer(1)};
}

absl::StatusOr<int64_t> ReclaimId(Session& session, const std::string& course,
                                  const std::string& id) {
  ATWOOD_ASSIGN_OR_RETURN(const Rows deleted,
                          session.Query("DELETE FROM assignments WHERE course = $1 AND id = $2"
                                        " AND deleted_at IS NOT NULL RETURNING version",
                                        {course, id}));
  if (deleted.empty()) return 0;
  ATWOOD_ASSIGN_OR_RETURN(const StudentWork work, CountWork(session, course, id));
  if (!work.any()) {
    for (const char* table : {"extensions", "own_times"}) {
      ATWOOD_RETURN_IF_ERROR(
          session.Run(absl::StrCat("DELETE FROM ", table, " WHERE course = $1 AND assignment = $2"),
                      {course, id}));
    }
    return deleted[0].integer(0);
  }
  // The refusal undoes the transaction.
  return ToStatus(
      {.cause = absl::StrCat(Quoted(id), " is the id of a deleted assignment with students' work"),
       .fix = "restore that one and correct it, or give this one another id"},
      absl::StatusCode::kFailedPrecondition);
}

}  // namespace atwood::server
