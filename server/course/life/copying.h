// Copies assignments from one course to another, whether an instructor or a launch asks for it.

#ifndef ATWOOD_SERVER_COURSE_LIFE_COPYING_H_
#define ATWOOD_SERVER_COURSE_LIFE_COPYING_H_

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "server/course/life/shift.h"
#include "server/course/records/assignments.h"
#include "server/store/session.h"

namespace atwood::server::life_internal {

// It lasts no longer than the transaction in which it was begun.
class Copying {
 public:
  // Waits for any other copying into `to`, and reads the assignments of `from`.
  static absl::StatusOr<Copying> Begin(Session& session, const std::string& from,
                                       const std::string& to);

  struct Original {
    Published published;
    bool has_link = false;
    // If it had no release time, and was kept from students by being published later in the term.
    absl::Time appeared = absl::InfinitePast();
  };
  // Those that are not deleted, in the order of their ids.
  const std::vector<Original>& originals() const { return originals_; }
  // Each is the infinite future if there is none.
  absl::Time EarliestTime() const;
  absl::Time EarliestDue() const;
  // That of the last copying between these two courses, so that later copies fit the earlier ones.
  const std::optional<Shift>& last_shift() const { return last_shift_; }

  // Gives false, and does nothing, if `to` has that id already, even for a deleted assignment.
  absl::StatusOr<bool> Copy(const Original& original, const Shift& shift, absl::Time now) const;

 private:
  Copying(Session& session, std::string to) : session_(&session), to_(std::move(to)) {}
  absl::Status CopyContent(const Published& published, absl::Time now) const;

  Session* session_;
  std::string to_;
  std::vector<Original> originals_;
  std::optional<Shift> last_shift_;
};

// Whether it has been published there, even if it is deleted now.
absl::StatusOr<bool> HasId(Session& session, const std::string& course, const std::string& id);

}  // namespace atwood::server::life_internal

#endif  // ATWOOD_SERVER_COURSE_LIFE_COPYING_H_
