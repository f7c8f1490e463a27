#include "server/auth/roster/columns.h"

#include <algorithm>
#include <string>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "base/diagnostic.h"
#include "base/student_table.h"

namespace atwood::server::roster_internal {
namespace {

using text::Columns;
using text::Headings;
using text::Row;

// These also occur as values, or beside a better column, so they count only over a plain list.
constexpr absl::string_view kListHeadings[] = {
    "student", "students", "name", "names", "full name", "user", "users", "emails", "usernames"};

// Each list has the best heading first.
constexpr absl::string_view kLogins[] = {"SIS Login ID", "login ID", "login",
                                         "username",     "NetID",    "Anmeldename"};
constexpr absl::string_view kEmails[] = {
    "email",        "email address",    "student email",   "mail",          "student email address",
    "campus email", "university email", "preferred email", "primary email", "E-Mail-Adresse"};
constexpr absl::string_view kNumbers[] = {
    "SIS User ID", "SIS ID",     "student number", "student ID",
    "ID number",   "student no", "EMPLID",         "SID",
    "UIN",         "UID",        "Matrikelnummer", "ID"};
constexpr absl::string_view kNames[] = {
    "full name",   "student name",       "name",
    "student",     "display name",       "sortable name",
    "last, first", "name (last, first)", "last name, first name"};
constexpr absl::string_view kGivenNames[] = {"first name", "given name",        "given names",
                                             "forename",   "forenames",         "first",
                                             "Vorname",    "student first name"};
constexpr absl::string_view kFamilyNames[] = {"last name", "surname",  "family name",
                                              "last",      "Nachname", "student last name"};
constexpr absl::string_view kSections[] = {"section",      "sections", "class section",
                                           "section name", "group",    "groups"};
constexpr absl::string_view kStatuses[] = {"enrollment status", "enrolment status",
                                           "registration status", "status"};

// The columns under the first of `headings` that `row` has.
std::vector<size_t> BestColumns(const Row& row, Headings headings) {
  const auto best =
      std::ranges::find_if(headings, [&](auto each) { return !Columns(row, {each}).empty(); });
  return best == headings.end() ? std::vector<size_t>() : Columns(row, {*best});
}

size_t BestColumn(const Row& row, Headings headings) {
  const std::vector<size_t> columns = BestColumns(row, headings);
  return columns.empty() ? kNoColumn : columns[0];
}

std::vector<absl::string_view> Joined(std::initializer_list<Headings> lists) {
  std::vector<absl::string_view> all;
  for (const Headings list : lists) all.insert(all.end(), list.begin(), list.end());
  return all;
}

// Elsewhere, `ID` is the registrar's number, and in Canvas that would be somebody else's.
size_t CanvasIdColumn(absl::Span<const Row> rows, size_t header) {
  const size_t id = BestColumn(rows[header], {"ID"});
  const auto is_points = [id](const Row& row) {
    return row.cell(id).empty() && !Columns(row, {"Points Possible"}).empty();
  };
  const bool is_canvas = Columns(rows[header], {"SIS User ID", "SIS Login ID"}).size() == 2 ||
                         std::ranges::any_of(rows.subspan(header, 3), is_points);
  return is_canvas ? id : kNoColumn;
}

absl::StatusOr<Layout> LayoutUnder(absl::Span<const Row> rows, size_t index, Headings headings) {
  const Row& header = rows[index];
  const std::vector<size_t> subjects = BestColumns(header, headings);
  const std::vector<size_t> roles = BestColumns(header, {"role", "roles"});
  for (const std::vector<size_t>& columns : {subjects, roles}) {
    if (columns.size() < 2) continue;
    return BadInput({},
                    absl::StrCat("line ", header.line, ": two columns are called ",
                                 Quoted(header.cells[columns[0]])),
                    "rename one");
  }
  Layout layout = {.header = index,
                   .subject = subjects[0],
                   .role = roles.empty() ? kNoColumn : roles[0],
                   .status = BestColumn(header, kStatuses),
                   .name = BestColumn(header, kNames),
                   .given_name = BestColumn(header, kGivenNames),
                   .family_name = BestColumn(header, kFamilyNames),
                   .email = BestColumn(header, kEmails),
                   .number = BestColumn(header, kNumbers),
                   .login = BestColumn(header, kLogins),
                   .section = BestColumn(header, kSections),
                   .canvas_id = CanvasIdColumn(rows, index)};
  if (layout.number == layout.canvas_id) layout.number = kNoColumn;
  return layout;
}

// A title such as "Email:, prof@example.edu" has one known heading, and the header has more.
size_t FullestHeader(absl::Span<const Row> rows, size_t first, Headings subjects) {
  constexpr size_t kMostTitles = 20;
  const auto known = Joined({subjects, kNames, kGivenNames, kFamilyNames, kSections});
  const auto fullness = [&](const Row& row) {
    return Columns(row, subjects).empty() ? 0 : Columns(row, known).size();
  };
  const absl::Span<const Row> near = rows.subspan(first, kMostTitles);
  return first + (std::ranges::max_element(near, {}, fullness) - near.begin());
}

// "Ada Lovelace" for "Lovelace, Ada". Any other use of commas is left as it is.
std::string GivenNameFirst(absl::string_view name) {
  constexpr absl::string_view kSuffixes[] = {"jr", "sr", "ii", "iii", "iv"};
  const std::vector<absl::string_view> parts = absl::StrSplit(name, ',');
  if (parts.size() != 2 || std::ranges::count(kSuffixes, text::Folded(parts[1])) > 0) {
    return std::string(name);
  }
  return absl::StrCat(parts[1], " ", parts[0]);
}

std::string NameIn(const Row& row, const Layout& layout) {
  const absl::string_view whole = row.cell(layout.name), given = row.cell(layout.given_name),
                          family = row.cell(layout.family_name);
  if (whole.empty() || (!given.empty() && !family.empty())) return absl::StrCat(given, " ", family);
  // Beside a column of given names, `name` may be just the family's.
  return absl::StrContains(whole, given) ? GivenNameFirst(whole) : absl::StrCat(given, " ", whole);
}

}  // namespace

Person Layout::PersonIn(const Row& row) const {
  const auto id = [&row](size_t column) {
    return text::LostItsDigits(row.cell(column)) ? "" : PersonField(row.cell(column));
  };
  return {.name = PersonField(NameIn(row, *this)),
          .email = id(email),
          .number = id(number),
          .login = id(login),
          .section = PersonField(row.cell(section)),
          .canvas_id = id(canvas_id)};
}

absl::StatusOr<Layout> FindLayout(absl::Span<const Row> rows, absl::string_view column) {
  constexpr size_t kMaxColumns = 4096;
  const Row& widest =
      *std::ranges::max_element(rows, {}, [](const Row& row) { return row.cells.size(); });
  if (widest.cells.size() > kMaxColumns) {
    return BadInput({}, absl::StrCat("line ", widest.line, " has over ", kMaxColumns, " cells"));
  }
  const std::vector<absl::string_view> headings =
      column.empty() ? Joined({text::kIdHeadings, kLogins, kEmails, kNumbers})
                     : std::vector{column};
  const bool is_list = widest.cells.size() == 1 && column.empty();
  // The head of a list may be somebody called Sid.
  const auto is_header = [&](const Row& row) {
    return !Columns(row, headings).empty() && !(is_list && text::Folded(row.cells[0]) == "sid");
  };
  // In a list, what is not a title is a subject, and somebody further down may be called `mail`.
  const std::optional<size_t> header = text::FindHeader(rows, [&](const Row& row) {
    return is_header(row) || (is_list && !absl::StrContains(row.cells[0], ' '));
  });
  if (header && is_header(rows[*header])) {
    return LayoutUnder(rows, is_list ? *header : FullestHeader(rows, *header, headings), headings);
  }
  if (is_list) return Columns(rows[0], kListHeadings).empty() ? Layout{} : Layout{.header = 0};
  const std::string found = absl::StrCat("line ", widest.line, " has ", QuotedList(widest.cells));
  if (!column.empty()) return BadInput({}, "no column is called " + Quoted(column), found);
  return BadInput({}, "cannot tell which column has the subjects; " + found,
                  "name one (--column), or add a header with `subject`");
}

}  // namespace atwood::server::roster_internal
