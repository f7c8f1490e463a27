// A course's class list in the database, and how a new list changes it.

#ifndef ATWOOD_SERVER_COURSE_ROLL_CLASS_LIST_H_
#define ATWOOD_SERVER_COURSE_ROLL_CLASS_LIST_H_

#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "atwood/v1/class_list.pb.h"
#include "server/auth/roster/person.h"
#include "server/auth/roster/roster.h"
#include "server/store/session.h"

namespace atwood::server {

inline constexpr size_t kLargestClass = 20'000;
absl::Status ClassTooLarge();

// A student on the class list.
struct Listed {
  bool operator==(const Listed&) const = default;

  std::string subject;
  Person person;
  std::string platform, platform_user;  // Empty unless they came from a platform.
  bool dropped = false;
};

// Followed by a condition, it gives rows for ListedIn. They suit ReadStandings too.
inline constexpr char kSelectListed[] =
    "SELECT student, name, platform_user, platform, email, student_number, login, section,"
    " canvas_id, dropped FROM students ";
Listed ListedIn(const Row& row);

// What an import does to the class list.
struct ListChange {
  std::vector<Listed> rows;  // Those that are new or different.
  v1::ImportClassListResponse report;
};

// In the order of their subjects.
absl::StatusOr<std::vector<Listed>> ReadClass(Session& session, const std::string& course);
// Makes `wanted` the class. Those of `present` whom it leaves out are dropped.
ListChange Replacing(const std::vector<Listed>& present, const std::vector<Listed>& wanted);
// The same for the students of a file. Unless the user has chosen the column of subjects, it
// refuses a file that would enter a student again under a second subject.
absl::StatusOr<ListChange> ReplacingFromFile(const std::vector<Listed>& present,
                                             const Roster& roster, bool column_was_chosen);
// For a platform's course, where a file cannot give subjects: it only adds to what is known of
// those whom it can be matched with.
absl::StatusOr<ListChange> AnnotatingFromFile(const std::vector<Listed>& present,
                                              const Roster& roster);
absl::Status WriteChange(Session& session, const std::string& course, const ListChange& change);

// Where a platform lists the members of a course, as a launch has said.
struct PlatformList {
  std::string platform, url;
};
// Does nothing if `list` has no URL.
absl::Status NotePlatformList(Session& session, const std::string& course,
                              const PlatformList& list);
absl::StatusOr<std::optional<PlatformList>> ReadPlatformList(Session& session,
                                                             const std::string& course);

}  // namespace atwood::server

#endif  // ATWOOD_SERVER_COURSE_ROLL_CLASS_LIST_H_
