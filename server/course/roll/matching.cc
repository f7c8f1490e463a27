// Tells which people in a file the course has already, so that nobody is entered twice.

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "base/diagnostic.h"
#include "server/course/roll/class_list.h"

namespace atwood::server {
namespace roll_internal {
namespace {

// Without what a spreadsheet or a typist may change: case, and a number's leading zeros.
std::string KeyOf(absl::string_view id) {
  while (id.size() > 1 && id[0] == '0' && std::ranges::all_of(id, absl::ascii_isdigit)) {
    id.remove_prefix(1);
  }
  return absl::AsciiStrToLower(id);
}

std::set<std::string> KeysOf(const std::string& subject, const Person& person) {
  std::set<std::string> keys = {KeyOf(subject), KeyOf(person.email), KeyOf(person.number),
                                KeyOf(person.login)};
  keys.erase("");
  return keys;
}

bool IsStudent(const Roster::Member& member) {
  return member.role.value_or(Role::kStudent) == Role::kStudent;
}

void AddNotes(const Roster& roster, ListChange& change) {
  for (const std::string& note : roster.notes) change.report.add_notes(note);
  const auto staff = std::ssize(roster.members) - std::ranges::count_if(roster.members, IsStudent);
  if (staff > 0) change.report.add_notes(absl::StrCat("Left out ", staff, " of the staff."));
}

// Finds students by a key that only one of them has.
class Index {
 public:
  void Add(const std::string& key, const Listed& student) {
    const auto [entry, is_new] = students_.emplace(key, &student);
    if (!is_new && entry->second != &student) entry->second = nullptr;
  }

  const Listed* Find(const std::string& key) const {
    const auto entry = students_.find(key);
    return key.empty() || entry == students_.end() ? nullptr : entry->second;
  }

  // Null if the keys lead to nobody, or to several.
  const Listed* Find(const std::set<std::string>& keys) const {
    std::set<const Listed*> found;
    for (const std::string& key : keys) found.insert(Find(key));
    found.erase(nullptr);
    return found.size() == 1 ? *found.begin() : nullptr;
  }

 private:
  std::map<std::string, const Listed*> students_;
};

absl::Status CheckNoSecondSubject(const std::vector<Listed>& present, const Roster& roster) {
  std::set<absl::string_view> in_file, in_course;
  for (const Roster::Member& member : roster.members) in_file.insert(member.subject);
  Index left_out;
  for (const Listed& student : present) {
    in_course.insert(student.subject);
    if (!student.dropped && !in_file.contains(student.subject)) {
      left_out.Add(KeyOf(student.subject), student);
    }
  }
  for (const Roster::Member& member : roster.members) {
    if (!IsStudent(member) || in_course.contains(member.subject)) continue;
    const Listed* same = left_out.Find(KeysOf(member.subject, member.person));
    if (same == nullptr) continue;
    return ToStatus(
        {.cause = absl::StrCat("line ", member.line, " would add ", Quoted(member.subject),
                               ", whom the course seems to have as ", Quoted(same->subject)),
         .fix = "name the column that the students' links were made from (--column), and check "
                "its capitals and leading zeros"},
        absl::StatusCode::kFailedPrecondition);
  }
  return absl::OkStatus();
}

// Whether two people of one name have different numbers.
bool AreNamesakes(const Person& a, const Person& b) {
  return !a.number.empty() && !b.number.empty() && KeyOf(a.number) != KeyOf(b.number);
}

// For each member of the file, the course's student or null. No student comes twice.
std::vector<const Listed*> Match(const std::vector<Listed>& present, const Roster& roster) {
  Index by_id, by_name;
  for (const Listed& student : present) {
    for (const std::string& key : KeysOf(student.subject, student.person)) by_id.Add(key, student);
    by_name.Add(KeyOf(student.person.name), student);
  }
  std::map<std::string, int> bearers;
  for (const Roster::Member& member : roster.members) ++bearers[KeyOf(member.person.name)];
  std::map<const Listed*, int> claims;
  std::vector<const Listed*> matches;
  matches.reserve(roster.members.size());
  for (const Roster::Member& member : roster.members) {
    // Canvas's number for one student may be the registrar's for another.
    const bool is_canvas_id = member.subject == member.person.canvas_id;
    const Listed* match = by_id.Find(KeysOf(is_canvas_id ? "" : member.subject, member.person));
    if (const std::string name = KeyOf(member.person.name); !match && bearers[name] == 1) {
      match = by_name.Find(name);
      if (match && AreNamesakes(match->person, member.person)) match = nullptr;
    }
    matches.push_back(IsStudent(member) ? match : nullptr);
    ++claims[matches.back()];
  }
  std::ranges::replace_if(matches, [&](const Listed* match) { return claims[match] > 1; }, nullptr);
  return matches;
}

}  // namespace
}  // namespace roll_internal

absl::StatusOr<ListChange> ReplacingFromFile(const std::vector<Listed>& present,
                                             const Roster& roster, bool column_was_chosen) {
  std::vector<Listed> wanted;
  for (const Roster::Member& member : roster.members) {
    if (roll_internal::IsStudent(member)) wanted.push_back({member.subject, member.person});
  }
  if (wanted.empty()) return BadInput({}, "the file lists only staff, and no students");
  if (!column_was_chosen) {
    ATWOOD_RETURN_IF_ERROR(roll_internal::CheckNoSecondSubject(present, roster));
  }
  ListChange change = Replacing(present, wanted);
  roll_internal::AddNotes(roster, change);
  return change;
}

absl::StatusOr<ListChange> AnnotatingFromFile(const std::vector<Listed>& present,
                                              const Roster& roster) {
  constexpr size_t kMostNamed = 50;
  const std::vector<const Listed*> matches = roll_internal::Match(present, roster);
  ListChange change;
  std::vector<std::string> strangers;
  for (size_t i = 0; i < matches.size(); ++i) {
    const Roster::Member& member = roster.members[i];
    if (matches[i] != nullptr) {
      Listed after = *matches[i];
      // The platform's name and number stay, since its gradebook is matched by them.
      after.person = member.person;
      after.person.Update(matches[i]->person);
      after.person.Update({.section = member.person.section, .canvas_id = member.person.canvas_id});
      if (after != *matches[i]) change.rows.push_back(std::move(after));
      change.report.set_known(change.report.known() + 1);
    } else if (roll_internal::IsStudent(member)) {
      strangers.push_back(Quoted(member.person.name.empty() ? member.subject : member.person.name));
    }
  }
  if (change.report.known() == 0) {
    return ToStatus({.cause = "this course's students come from its learning platform, and nobody "
                              "in the file matches one of them",
                     .fix = "take the list from the platform first (--from-platform)"},
                    absl::StatusCode::kFailedPrecondition);
  }
  roll_internal::AddNotes(roster, change);
  change.report.set_notes(0,
                          "The students come from the learning platform, so the file only adds to "
                          "what is known of them.");
  if (const size_t count = strangers.size(); count > 0) {
    strangers.resize(std::min(count, kMostNamed));
    change.report.add_notes(absl::StrCat("Not added, since they match no one student (", count,
                                         "): ", absl::StrJoin(strangers, ", "),
                                         count > kMostNamed ? " and more." : "."));
  }
  return change;
}

}  // namespace atwood::server
