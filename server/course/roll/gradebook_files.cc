#include "server/course/roll/gradebook_files.h"

#include <algorithm>
#include <map>
#include <set>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_replace.h"
#include "base/csv.h"
#include "base/diagnostic.h"

namespace atwood::server {
namespace roll_internal {
namespace {

using Identifier = GradebookFile::Identifier;

// The subject of a platform's student means nothing outside this server.
std::string OwnSubject(const Listed& student) {
  return student.platform.empty() ? student.subject : "";
}

template <std::string Person::* field>
std::string Detail(const Listed& student) {
  return student.person.*field;
}

std::string NameOrSubject(const Listed& student) {
  const std::string name = PersonField(student.person.name);
  // Canvas would take this student's scores for the assignments' totals.
  return absl::StrReplaceAll(name.empty() ? student.subject : name,
                             {{"Points Possible", "points possible"}});
}

std::string LikeliestLogin(const Listed& student) {
  const Person& person = student.person;
  if (!person.login.empty()) return person.login;
  const std::string subject = OwnSubject(student);
  const bool is_number = subject == person.number || subject == person.canvas_id;
  return subject.empty() || is_number ? person.email : subject;
}

// Canvas tries the second, third, fourth and first, in that order.
constexpr Identifier kForCanvas[] = {{"Student", NameOrSubject},
                                     {"ID", Detail<&Person::canvas_id>},
                                     {"SIS User ID", Detail<&Person::number>},
                                     {"SIS Login ID", LikeliestLogin},
                                     {"Section", Detail<&Person::section>}};

// The teacher tells Moodle which one to go by. Its `sub` is its own number for the user.
constexpr Identifier kForMoodle[] = {
    {"User ID", [](const Listed& student) { return student.platform_user; }},
    {"Email address", Detail<&Person::email>},
    {"Username", Detail<&Person::login>},
    {"ID number", Detail<&Person::number>},
    {"Subject", OwnSubject},
    {"Full name", NameOrSubject}};

// Where the chosen cell is empty, Moodle gives the row's grades to the student above. So a column
// is offered only if everybody has a value in it.
std::vector<Identifier> CompleteIdentifiers(const std::vector<Listed>& students) {
  std::vector<Identifier> complete;
  for (const Identifier& identifier : kForMoodle) {
    const auto has_it = [&](const Listed& each) {
      return each.dropped || !identifier.of(each).empty();
    };
    if (std::ranges::all_of(students, has_it)) complete.push_back(identifier);
  }
  return complete;
}

// Canvas skips a column whose heading holds the like of "Final Score".
bool LooksLikeTotal(const std::string& title) {
  for (const char* first : {"Current ", "Final ", "Override "}) {
    for (const char* second : {"Score", "Points", "Grade", "Status"}) {
      if (absl::StrContains(title, absl::StrCat(first, second))) return true;
    }
  }
  return false;
}

// Canvas takes the number in "Exam (2027)" for the id of one of its assignments.
bool EndsInNumber(absl::string_view title) {
  const size_t open = title.rfind(" (");
  return open != absl::string_view::npos && absl::EndsWith(title, ")") &&
         std::ranges::all_of(title.substr(open + 2, title.size() - open - 3), absl::ascii_isdigit);
}

// Canvas finds an assignment by its title, and a column by its heading, so no two are alike. They
// are chosen for the whole course, since files of single assignments go to the same gradebook, and
// that may still have the column of a deleted one. The keys are ids.
absl::StatusOr<std::map<std::string, std::string>> HeadingsOf(
    Session& session, const std::string& course, const std::vector<Identifier>& identifiers) {
  ATWOOD_ASSIGN_OR_RETURN(
      const Rows assignments,
      session.Query("SELECT a.id, v.title FROM assignments a JOIN versions v"
                    " ON v.course = a.course AND v.assignment = a.id AND v.number = a.version"
                    " WHERE a.course = $1 AND (a.deleted_at IS NULL"
                    " OR EXISTS (SELECT 1 FROM attempts WHERE course = $1 AND assignment = a.id)"
                    " OR EXISTS (SELECT 1 FROM marks WHERE course = $1 AND assignment = a.id))"
                    " ORDER BY a.id",
                    {course}));
  std::multiset<std::string> titles;
  for (const Row& row : assignments) titles.insert(PersonField(row.text(1)));
  std::set<std::string> taken;
  for (const Identifier& identifier : identifiers) taken.insert(identifier.heading);
  std::map<std::string, std::string> headings;
  for (const Row& row : assignments) {
    const std::string& id = row.text(0);
    std::string heading = PersonField(row.text(1));
    if (heading.empty() || LooksLikeTotal(heading)) {
      heading = id;
    } else if (titles.count(heading) > 1 || EndsInNumber(heading)) {
      absl::StrAppend(&heading, " [", id, "]");
    }
    while (!taken.insert(heading).second) heading += '_';
    headings[id] = heading;
  }
  return headings;
}

// With no exponent, and no more decimals than Moodle keeps.
std::string Decimal(double points) {
  std::string text = absl::StrFormat("%.5f", points);
  text.erase(text.find_last_not_of('0') + 1);
  if (text.back() == '.') text.pop_back();
  return text;
}

}  // namespace
}  // namespace roll_internal

absl::StatusOr<GradebookFile> GradebookFile::For(v1::GradebookLayout layout, Session& session,
                                                 const std::string& course,
                                                 const std::vector<Published>& assignments) {
  GradebookFile file;
  if (layout == v1::GRADEBOOK_LAYOUT_CANVAS) {
    file.identifiers_.assign(std::begin(roll_internal::kForCanvas),
                             std::end(roll_internal::kForCanvas));
  } else if (layout == v1::GRADEBOOK_LAYOUT_MOODLE) {
    ATWOOD_ASSIGN_OR_RETURN(const std::vector<Listed> students, ReadClass(session, course));
    file.identifiers_ = roll_internal::CompleteIdentifiers(students);
    // For a new grade item, Moodle takes an empty cell for a number.
    file.no_score_.push_back('-');
  } else {
    return BadInput({}, "`layout` is not one that this server knows");
  }
  ATWOOD_ASSIGN_OR_RETURN(auto headings,
                          roll_internal::HeadingsOf(session, course, file.identifiers_));
  std::vector<absl::string_view> header;
  header.reserve(file.identifiers_.size() + assignments.size());
  for (const Identifier& identifier : file.identifiers_) header.emplace_back(identifier.heading);
  for (const Published& published : assignments) header.emplace_back(headings[published.id]);
  file.head_ = text::CsvLine(header);
  if (layout == v1::GRADEBOOK_LAYOUT_CANVAS) {
    absl::StrAppend(&file.head_, "Points Possible", std::string(file.identifiers_.size() - 1, ','));
    for (const Published& published : assignments) {
      absl::StrAppend(&file.head_, ",", roll_internal::Decimal(published.max_points()));
    }
    file.head_ += '\n';
  }
  return file;
}

std::string GradebookFile::LineOf(const Listed& student,
                                  const std::vector<std::optional<double>>& points) const {
  std::string line;
  for (const Identifier& identifier : identifiers_) {
    absl::StrAppend(&line, text::CsvCell(identifier.of(student)), ",");
  }
  for (const std::optional<double>& score : points) {
    absl::StrAppend(&line, score ? roll_internal::Decimal(*score) : no_score_, ",");
  }
  line.back() = '\n';
  return line;
}

}  // namespace atwood::server
