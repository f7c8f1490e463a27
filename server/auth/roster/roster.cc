#include "server/auth/roster/roster.h"

#include <algorithm>
#include <map>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "base/diagnostic.h"
#include "base/student_table.h"
#include "core/data/archives/table_file.h"
#include "server/auth/roster/columns.h"
#include "server/auth/token.h"

namespace atwood::server {
namespace roster_internal {
namespace {

using text::Row;

constexpr size_t kMaxRowsNamed = 20;
constexpr size_t kMaxLines = 100'000;

// In the form of text::Folded, as are the next two.
constexpr std::pair<absl::string_view, Role> kPlatformRoles[] = {
    {"learner", Role::kStudent},
    {"studentenrollment", Role::kStudent},
    {"ta", Role::kAssistant},
    {"taenrollment", Role::kAssistant},
    {"teachingassistant", Role::kAssistant},
    {"noneditingteacher", Role::kAssistant},
    {"teacher", Role::kInstructor},
    {"teacherenrollment", Role::kInstructor}};
constexpr absl::string_view kOnlookers[] = {
    "observer", "observerenrollment", "designer", "designerenrollment", "guest", "noroles"};
constexpr absl::string_view kAbsences[] = {"drop",    "withdr",   "wait",
                                           "cancel",  "inactive", "suspended",
                                           "deleted", "notenrol", "notcurrent"};

// A table of the file, in which the subjects have been found.
struct List {
  std::vector<Row> rows;
  Layout layout;
  std::string name;
  absl::string_view encoding;
  bool is_sheet = false;
};

absl::StatusOr<List> ListIn(const TableText& table, absl::string_view delimiters,
                            absl::string_view column) {
  ATWOOD_ASSIGN_OR_RETURN(text::Table read, text::ReadTable(table.text, delimiters));
  if (read.rows.empty()) return absl::InvalidArgumentError("it is empty");
  ATWOOD_ASSIGN_OR_RETURN(const Layout layout, FindLayout(read.rows, column));
  return List{std::move(read.rows), layout, table.name, table.encoding, table.is_sheet};
}

bool HasHeader(const absl::StatusOr<List>& list) { return list.ok() && list->layout.header; }

absl::StatusOr<List> ListIn(const TableText& table, absl::string_view column) {
  size_t lines = 0;
  for (const absl::string_view line : absl::StrSplit(table.text, '\n')) {
    if (line.find_first_not_of(" \t,;") != absl::string_view::npos && ++lines > kMaxLines) {
      return BadInput({}, absl::StrCat("it has over ", kMaxLines, " lines"));
    }
  }
  absl::StatusOr<List> list = ListIn(table, text::kDelimiters, column);
  // A bar may also be part of a subject, so it separates cells only under a header that has one.
  if (absl::StrContains(table.text, '|')) {
    absl::StatusOr<List> barred = ListIn(table, "|", column);
    if (HasHeader(barred) && barred->rows[*barred->layout.header].cells.size() > 1) return barred;
  }
  return list;
}

// Of several sheets, it is the one with a header. The others may be notes, or a waiting list.
absl::StatusOr<List> FindList(absl::string_view bytes, absl::string_view column) {
  ATWOOD_ASSIGN_OR_RETURN(const std::vector<TableText> tables,
                          UnpackTables(bytes, kMaxRosterBytes));
  if (tables.size() == 1) return ListIn(tables[0], column);
  absl::StatusOr<List> found;
  std::vector<std::string> names;
  for (const TableText& table : tables) {
    absl::StatusOr<List> list = ListIn(table, column);
    if (!HasHeader(list)) continue;
    names.push_back(table.name);
    found = std::move(list);
  }
  if (names.size() == 1) return found;
  if (!names.empty()) {
    return BadInput({}, absl::StrCat(QuotedList(names), " each have a list of people"),
                    "save the class as a file of its own");
  }
  found = ListIn(tables[0], column);
  if (!found.ok()) return tables[0].Named(found.status());
  return BadInput({}, "it has several sheets, and none has a header over its subjects",
                  "add one with `subject`");
}

bool Has(const Row& row, absl::string_view text) {
  return std::ranges::any_of(
      row.cells, [text](const std::string& cell) { return absl::EqualsIgnoreCase(cell, text); });
}

// Why a row below the header is not of the class, or nothing if it is.
std::string ReasonToSkip(const Row& row, const Row& header, const Layout& layout) {
  if (row.cells == header.cells) return "the header again";
  const absl::string_view subject = row.cell(layout.subject);
  if (subject == "Points Possible" || (subject.empty() && Has(row, "Points Possible"))) {
    return "Canvas's row of points";
  }
  // Canvas gives every student an id, whatever language its other rows are in.
  const bool lacks_id = layout.canvas_id != kNoColumn && row.cell(layout.canvas_id).empty() &&
                        row.cell(layout.name).empty() && row.cell(layout.family_name).empty();
  if (subject.empty() && (lacks_id || Has(row, "Manual Posting") || Has(row, "Muted"))) {
    return "Canvas's row of posting policies";
  }
  if ((Has(header, "Student") || layout.canvas_id != kNoColumn) &&
      absl::EqualsIgnoreCase(layout.PersonIn(row).name, "Test Student")) {
    return "Canvas's test student";
  }
  const absl::string_view role = row.cell(layout.role), status = row.cell(layout.status);
  if (std::ranges::count(kOnlookers, text::Folded(role)) > 0) {
    return absl::StrCat("whose role is ", Quoted(role));
  }
  const auto is_status = [folded = text::Folded(status)](absl::string_view start) {
    return absl::StartsWith(folded, start);
  };
  if (std::ranges::any_of(kAbsences, is_status)) {
    return absl::StrCat("whose status is ", Quoted(status));
  }
  // Such as "Total: 31 students".
  if (header.cells.size() > 1 && layout.subject > 0 && row.cells.size() <= layout.subject &&
      (absl::StartsWithIgnoreCase(row.cell(0), "total ") ||
       absl::StartsWithIgnoreCase(row.cell(0), "total:") || text::Folded(row.cell(0)) == "total")) {
    return "a total";
  }
  return "";
}

// Such as a total. It might be a member with empty cells, so it is only pointed out.
bool EndsInFooter(const std::vector<Row>& rows) {
  return rows.size() > 2 && rows.back().cells.size() == 1 && rows[rows.size() - 2].cells.size() > 1;
}

std::optional<Role> RoleCalled(absl::string_view words) {
  const std::string folded = text::Folded(words);
  for (const auto& [name, role] : kPlatformRoles) {
    if (name == folded) return role;
  }
  return RoleNamed(folded);
}

absl::StatusOr<Roster::Member> MemberOf(const Row& row, const List& list) {
  const Layout& layout = list.layout;
  const auto fault = [](const auto&... words) {
    return absl::InvalidArgumentError(absl::StrCat(words...));
  };
  // A sheet's cells cannot have slipped, so it may have notes beside the table.
  if (!list.is_sheet &&
      row.cells.size() > (layout.header ? list.rows[*layout.header].cells.size() : 1)) {
    return fault(
        "it has more cells than the header; put quotes around a cell that has a delimiter");
  }
  Roster::Member member = {.subject = std::string(row.cell(layout.subject)),
                           .person = layout.PersonIn(row),
                           .line = row.line};
  if (absl::StrContains(member.subject, "\uFFFD")) {
    return fault("the subject has lost a letter; save the file as CSV UTF-8");
  }
  ATWOOD_RETURN_IF_ERROR(CheckRosterSubject(member.subject));
  if (std::ranges::all_of(member.subject, absl::ascii_ispunct)) {
    return fault("the subject ", Quoted(member.subject), " has no letter or digit");
  }
  if (text::LostItsDigits(member.subject)) {
    return fault("a spreadsheet has rounded ", Quoted(member.subject),
                 "; export the column as text");
  }
  if (list.is_sheet && (member.subject == "NaN" || member.subject == "a date")) {
    return fault("the subject's cell holds an error or a date");
  }
  const absl::string_view role = row.cell(layout.role);
  if (role.empty()) return member;
  member.role = RoleCalled(role);
  if (member.role) return member;
  return fault("the role ", Quoted(role), " is not student, assistant, instructor or operator");
}

// A registrar lists a student once for each section. Two people under one subject are a fault.
bool IsRepeat(const Roster::Member& first, const Roster::Member& again) {
  const auto agree = [&](std::string Person::* field) {
    const std::string &a = first.person.*field, &b = again.person.*field;
    return a.empty() || b.empty() || absl::EqualsIgnoreCase(a, b);
  };
  return first.role == again.role && agree(&Person::name) && agree(&Person::number) &&
         (first.subject == again.subject || !again.person.name.empty());
}

void MergeRepeat(Person again, Person& person) {
  if (!absl::StrContains(person.section, again.section)) {
    person.section = PersonField(
        absl::StrCat(person.section, person.section.empty() ? "" : ", ", again.section));
  }
  again.Update(person);
  person = std::move(again);
}

std::vector<std::string> Describe(const List& list) {
  const Layout& layout = list.layout;
  const std::vector<Row>& rows = list.rows;
  std::vector<std::string> notes = {
      layout.header
          ? absl::StrCat(
                "Subjects are from the column ", Quoted(rows[*layout.header].cell(layout.subject)),
                list.is_sheet ? absl::StrCat(" of the sheet ", Quoted(list.name)) : "", ".")
          : absl::StrCat("No header: each line is a subject, from ", Quoted(rows[0].cell(0)),
                         " on.")};
  if (list.encoding == "Windows-1252") {
    notes.emplace_back("The file is not UTF-8, and was read as Windows-1252; check the accents.");
  }
  if (!layout.header) return notes;
  const Row& header = rows[*layout.header];
  if (layout.role != kNoColumn) {
    notes.push_back(
        absl::StrCat("Roles are from the column ", Quoted(header.cell(layout.role)), "."));
  }
  if (*layout.header > 0) {
    notes.push_back(absl::StrCat("Skipped all above the header on line ", header.line, "."));
  }
  if (layout.subject == 0 && EndsInFooter(rows)) {
    notes.push_back(absl::StrCat("Line ", rows.back().line, " has only one cell; check that ",
                                 Quoted(rows.back().cell(0)), " is a subject."));
  }
  return notes;
}

absl::Status FaultyRows(std::vector<std::string> faults, const std::vector<std::string>& notes) {
  const size_t count = faults.size();
  if (count > kMaxRowsNamed) {
    faults.resize(kMaxRowsNamed);
    faults.push_back(absl::StrCat("and ", count - kMaxRowsNamed, " more"));
  }
  return absl::InvalidArgumentError(absl::StrCat(count, count == 1 ? " row is" : " rows are",
                                                 " faulty. ", notes.front(), "\n  ",
                                                 absl::StrJoin(faults, "\n  ")));
}

absl::StatusOr<Roster> RosterOf(const List& list) {
  const std::optional<size_t> header = list.layout.header;
  Roster roster = {.notes = Describe(list)};
  std::vector<std::string> faults;
  size_t skipped = 0;
  const auto skip = [&](const Row& row, const std::string& reason) {
    if (++skipped > kMaxRowsNamed) return;
    roster.notes.push_back(absl::StrCat("Skipped line ", row.line, ", ", reason, "."));
  };
  // In lower case: Ada@x and ada@x are one person, who would have two quotas.
  std::map<std::string, size_t> index_of_subject;
  for (const Row& row : absl::MakeSpan(list.rows).subspan(header ? *header + 1 : 0)) {
    const std::string reason = header ? ReasonToSkip(row, list.rows[*header], list.layout) : "";
    if (!reason.empty()) {
      skip(row, reason);
      continue;
    }
    absl::StatusOr<Roster::Member> member = MemberOf(row, list);
    if (!member.ok()) {
      faults.push_back(absl::StrCat("line ", row.line, ": ", member.status().message()));
      continue;
    }
    const auto [place, is_new] =
        index_of_subject.emplace(absl::AsciiStrToLower(member->subject), roster.members.size());
    if (is_new) {
      roster.members.push_back(*std::move(member));
    } else if (Roster::Member& first = roster.members[place->second]; IsRepeat(first, *member)) {
      MergeRepeat(member->person, first.person);
      skip(row, absl::StrCat("who is also on line ", first.line));
    } else {
      faults.push_back(absl::StrCat("line ", row.line, ": ", Quoted(member->subject),
                                    " is also on line ", first.line,
                                    ", with another spelling, name, number or role"));
    }
  }
  if (skipped > kMaxRowsNamed) {
    roster.notes.push_back(absl::StrCat("Skipped ", skipped, " lines in all."));
  }
  if (!faults.empty()) return FaultyRows(std::move(faults), roster.notes);
  if (roster.members.empty()) return absl::InvalidArgumentError("it has a header but no members");
  return roster;
}

}  // namespace
}  // namespace roster_internal

absl::StatusOr<Roster> ReadRoster(absl::string_view bytes, absl::string_view column) {
  ATWOOD_ASSIGN_OR_RETURN(const auto list, roster_internal::FindList(bytes, column));
  return roster_internal::RosterOf(list);
}

}  // namespace atwood::server
