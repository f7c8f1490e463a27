// Reads the members of a class from a plain list, or from the table that a registrar or a learning
// platform exports. Tokens and class lists both come from here, so their subjects agree.

#ifndef ATWOOD_SERVER_AUTH_ROSTER_ROSTER_H_
#define ATWOOD_SERVER_AUTH_ROSTER_ROSTER_H_

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "server/auth/caller.h"
#include "server/auth/roster/person.h"

namespace atwood::server {

// A gradebook of 10,000 students and 500 columns.
inline constexpr size_t kMaxRosterBytes = 32 << 20;

struct Roster {
  struct Member {
    std::string subject;
    std::optional<Role> role;
    Person person;
    int line = 0;
  };

  std::vector<Member> members;  // At least one, in the file's order.
  // For the user to check: which columns were read, and which rows were passed over.
  std::vector<std::string> notes;
};

// `bytes` is text or an xlsx workbook. `column` is the heading of the subjects; if it is empty, the
// usual ones are looked for. The error has a line of text for each faulty row.
absl::StatusOr<Roster> ReadRoster(absl::string_view bytes, absl::string_view column);

}  // namespace atwood::server

#endif  // ATWOOD_SERVER_AUTH_ROSTER_ROSTER_H_
