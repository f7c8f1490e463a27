#include "server/course/roll/class_list.h"

#include <map>
#include <utility>

#include "absl/strings/str_cat.h"
#include "base/diagnostic.h"
#include "server/course/records/courses.h"

namespace atwood::server {

absl::Status ClassTooLarge() {
  return BadInput({}, absl::StrCat("a class list may have at most ", kLargestClass, " students"));
}

Listed ListedIn(const Row& row) {
  return {.subject = row.text(0),
          .person = {.name = row.text(1),
                     .email = row.text(4),
                     .number = row.text(5),
                     .login = row.text(6),
                     .section = row.text(7),
                     .canvas_id = row.text(8)},
          .platform = row.text(3),
          .platform_user = row.text(2),
          .dropped = row.integer(9) != 0};
}

absl::StatusOr<std::vector<Listed>> ReadClass(Session& session, const std::string& course) {
  ATWOOD_ASSIGN_OR_RETURN(
      const Rows rows,
      session.Query(absl::StrCat(kSelectListed, "WHERE course = $1 ORDER BY student"), {course}));
  std::vector<Listed> students;
  students.reserve(rows.size());
  for (const Row& row : rows) students.push_back(ListedIn(row));
  return students;
}

ListChange Replacing(const std::vector<Listed>& present, const std::vector<Listed>& wanted) {
  std::map<absl::string_view, const Listed*> unmet;
  for (const Listed& student : wanted) unmet.emplace(student.subject, &student);
  ListChange change;
  v1::ImportClassListResponse& report = change.report;
  for (const Listed& before : present) {
    Listed after = before;
    const auto entry = unmet.extract(before.subject);
    after.dropped = entry.empty();
    if (after.dropped) {
      report.set_dropped(report.dropped() + 1);
    } else {
      after.person.Update(entry.mapped()->person);
      report.set_known(report.known() + 1);
    }
    if (after != before) change.rows.push_back(std::move(after));
  }
  report.set_added(unmet.size());
  change.rows.reserve(change.rows.size() + unmet.size());
  for (const auto& [subject, student] : unmet) change.rows.push_back(*student);
  return change;
}

absl::Status WriteChange(Session& session, const std::string& course, const ListChange& change) {
  for (const Listed& student : change.rows) {
    const Person& person = student.person;
    ATWOOD_RETURN_IF_ERROR(session.Run(
        "INSERT INTO students (course, student, platform, platform_user, name, email,"
        " student_number, login, section, canvas_id, dropped)"
        " VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11)"
        " ON CONFLICT (course, student) DO UPDATE SET name = $5, email = $6, student_number = $7,"
        " login = $8, section = $9, canvas_id = $10, dropped = $11",
        {course, student.subject, student.platform, student.platform_user, Bytes{person.name},
         Bytes{person.email}, Bytes{person.number}, Bytes{person.login}, Bytes{person.section},
         Bytes{person.canvas_id}, int64_t{student.dropped ? 1 : 0}}));
  }
  return NoteClassList(session, course);
}

absl::Status NotePlatformList(Session& session, const std::string& course,
                              const PlatformList& list) {
  // A variable that the platform could not fill in comes as it is.
  if (!list.url.starts_with("http")) return absl::OkStatus();
  // A class that launches at once must not queue for this row.
  ATWOOD_ASSIGN_OR_RETURN(const auto known, ReadPlatformList(session, course));
  if (known && known->url == list.url) return absl::OkStatus();
  return session.Run(
      "INSERT INTO platform_lists (course, platform, url) VALUES ($1, $2, $3)"
      " ON CONFLICT (course) DO UPDATE SET url = $3",
      {course, list.platform, Bytes{list.url}});
}

absl::StatusOr<std::optional<PlatformList>> ReadPlatformList(Session& session,
                                                             const std::string& course) {
  ATWOOD_ASSIGN_OR_RETURN(
      const Rows rows,
      session.Query("SELECT platform, url FROM platform_lists WHERE course = $1", {course}));
  if (rows.empty()) return std::nullopt;
  return PlatformList{rows[0].text(0), rows[0].text(1)};
}

}  // namespace atwood::server
