// A class's scores, as messages and as CSV.

#include <algorithm>
#include <optional>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "base/csv.h"
#include "server/auth/digest.h"
#include "server/course/calls.h"
#include "server/course/records/assignments.h"
#include "server/course/records/pages.h"
#include "server/course/roll/gradebook_files.h"

namespace atwood::server {
namespace {

using Cells = std::vector<std::string>;

// A student whom the class list has dropped is shown only for the sake of their work. They are
// never in a file for a platform, which may refuse the whole of it for one stranger.
absl::StatusOr<Rows> ReadStudents(Session& session, const std::string& course, const Page& page,
                                  bool for_platform = false) {
  const char* const or_has_work =
      " OR EXISTS (SELECT 1 FROM attempts WHERE course = $1 AND student = students.student)"
      " OR student IN (SELECT student FROM marks WHERE course = $1)";
  return session.Query(
      absl::StrCat(kSelectListed, "WHERE course = $1 AND student > $2 AND (dropped = 0",
                   for_platform ? "" : or_has_work, ") ORDER BY student LIMIT $3"),
      {course, page.after, page.limit()});
}

absl::StatusOr<std::vector<Published>> ReadColumns(Session& session, const std::string& course,
                                                   const std::string& id) {
  Rows ids(1);
  ids[0].Append(id);
  if (id.empty()) {
    ATWOOD_ASSIGN_OR_RETURN(
        ids, session.Query(
                 "SELECT id FROM assignments WHERE course = $1 AND deleted_at IS NULL ORDER BY id",
                 {course}));
  }
  std::vector<Published> assignments;
  for (const Row& row : ids) {
    ATWOOD_ASSIGN_OR_RETURN(assignments.emplace_back(),
                            ReadPublished(session, course, row.text(0)));
  }
  return assignments;
}

std::string PointsText(double points) { return absl::StrFormat("%.10g", points); }

std::string LineOf(const Cells& cells) {
  return text::CsvLine(std::vector<absl::string_view>(cells.begin(), cells.end()));
}

void AddHeading(std::string name, Cells& header) {
  while (std::ranges::count(header, name) > 0) name += "_";
  header.push_back(std::move(name));
}

// One student's line, as it grows.
struct Line {
  void Add(const v1::Standing& standing, bool by_part) {
    total += standing.points();
    bool answered = false;
    for (const v1::PartStanding& part : standing.parts()) {
      answered = answered || HasScore(part);
      if (by_part) scores.push_back(HasScore(part) ? PointsText(part.points()) : "");
    }
    if (!by_part) scores.push_back(answered ? PointsText(standing.points()) : "");
  }

  double total = 0;
  Cells scores;
};

// A page of CSV, and the lines that go above the first page.
struct CsvPage {
  std::string head, lines;
  std::vector<std::string> notes;
};

absl::StatusOr<CsvPage> ForPeople(Session& session, const std::vector<Published>& assignments,
                                  const Rows& students, bool by_part) {
  Cells header = {"student", "name", "platform_user", "total", "out_of"};
  std::vector<Line> lines(students.size());
  double out_of = 0;
  for (const Published& published : assignments) {
    out_of += published.max_points();
    if (!by_part) AddHeading(published.id, header);
    for (const Published::Part& part : published.parts) {
      if (by_part) AddHeading(part.name, header);
    }
    ATWOOD_ASSIGN_OR_RETURN(const auto standings, ReadStandings(session, published, students));
    for (size_t i = 0; i < lines.size(); ++i) lines[i].Add(standings[i], by_part);
  }
  CsvPage page = {.head = LineOf(header)};
  for (size_t i = 0; i < lines.size(); ++i) {
    Cells cells = {students[i].text(0), students[i].text(1), students[i].text(2),
                   PointsText(lines[i].total), PointsText(out_of)};
    cells.insert(cells.end(), lines[i].scores.begin(), lines[i].scores.end());
    page.lines += LineOf(cells);
  }
  return page;
}

// Does nothing if there are no `names`.
void AddNote(absl::string_view opening, Cells names, CsvPage& page) {
  constexpr size_t kMostNamed = 50;
  const size_t count = names.size();
  if (count == 0) return;
  names.resize(std::min(count, kMostNamed));
  page.notes.push_back(
      absl::StrCat(opening, ": ", absl::StrJoin(names, ", "),
                   count > kMostNamed ? absl::StrCat(" and ", count - kMostNamed, " more.") : "."));
}

// The subject of a platform's student tells nobody anything.
std::string QuotedName(const Listed& student) {
  const bool is_named = !student.platform.empty() && !student.person.name.empty();
  return Quoted(is_named ? student.person.name : student.subject);
}

absl::Status NoteUnlisted(Session& session, const std::string& course, CsvPage& page) {
  ATWOOD_ASSIGN_OR_RETURN(const std::vector<Listed> students, ReadClass(session, course));
  Cells names;
  for (const Listed& student : students) {
    if (student.dropped) names.push_back(QuotedName(student));
  }
  AddNote("The file leaves out those who are not on the class list", std::move(names), page);
  return absl::OkStatus();
}

// A platform shows students what it imports. So a file of the whole course leaves out what they may
// not yet see, and only one that is asked for by its assignment's id has that.
absl::StatusOr<CsvPage> ForPlatform(Session& session, const v1::ExportGradebookRequest& request,
                                    std::vector<Published> assignments, const Rows& students,
                                    const CourseContext& context) {
  const bool is_whole_course = request.assignment_id().empty();
  Cells unreleased, withholding;
  std::erase_if(assignments, [&](const Published& published) {
    if (context.now < published.opens) {
      unreleased.push_back(Quoted(published.id));
    } else if (published.withholding == v1::WITHHOLDING_SCORES &&
               !published.is_closed(context.now)) {
      withholding.push_back(Quoted(published.id));
    } else {
      return false;
    }
    return is_whole_course;
  });
  ATWOOD_ASSIGN_OR_RETURN(
      const GradebookFile file,
      GradebookFile::For(request.layout(), session, context.course, assignments));
  CsvPage page = {.head = file.head()};
  const char* const verb = is_whole_course ? "The file leaves out" : "The file shows students";
  if (request.page_token().empty()) {
    AddNote(absl::StrCat(verb, " what is not yet released"), unreleased, page);
    AddNote(absl::StrCat(verb, " scores that are still withheld"), withholding, page);
    ATWOOD_RETURN_IF_ERROR(NoteUnlisted(session, context.course, page));
  }
  std::vector<std::vector<std::optional<double>>> points(students.size());
  for (const Published& published : assignments) {
    ATWOOD_ASSIGN_OR_RETURN(const auto standings, ReadStandings(session, published, students));
    Cells extended;
    for (size_t i = 0; i < points.size(); ++i) {
      std::optional<double>& score = points[i].emplace_back();
      if (std::ranges::none_of(standings[i].parts(), HasScore)) continue;
      const bool is_extended =
          published.is_closed(context.now) &&
          WithheldAt(published, standings[i], context.now) == v1::WITHHOLDING_SCORES;
      if (is_extended) extended.push_back(QuotedName(ListedIn(students[i])));
      if (!is_extended || !is_whole_course) score = standings[i].points();
    }
    AddNote(absl::StrCat(verb, " the withheld scores in ", Quoted(published.id),
                         " of those who have more time"),
            std::move(extended), page);
  }
  for (size_t i = 0; i < points.size(); ++i) {
    page.lines += file.LineOf(ListedIn(students[i]), points[i]);
  }
  return page;
}

absl::StatusOr<v1::ExportGradebookResponse> Export(Session& session,
                                                   const v1::ExportGradebookRequest& request,
                                                   const CourseContext& context) {
  const std::string& course = context.course;
  // A token has a digest of the header in front.
  const std::pair<std::string, std::string> token =
      absl::StrSplit(request.page_token(), absl::MaxSplits('.', 1));
  if (!request.page_token().empty() && token.second.empty()) return Page::BadToken();
  ATWOOD_ASSIGN_OR_RETURN(const Page page,
                          Page::Of(request.page_size(), token.second, kLargestPage));
  ATWOOD_ASSIGN_OR_RETURN(const auto assignments,
                          ReadColumns(session, course, request.assignment_id()));
  const bool for_platform = request.layout() != v1::GRADEBOOK_LAYOUT_UNSPECIFIED;
  ATWOOD_ASSIGN_OR_RETURN(Rows students, ReadStudents(session, course, page, for_platform));
  const std::string next = page.Cut(students);
  ATWOOD_ASSIGN_OR_RETURN(
      const CsvPage csv,
      for_platform ? ForPlatform(session, request, assignments, students, context)
                   : ForPeople(session, assignments, students, !request.assignment_id().empty()));

  constexpr size_t kDigestPrefix = 6;
  const std::string digest = ToBase64Url(Sha256(csv.head).substr(0, kDigestPrefix));
  if (!token.first.empty() && token.first != digest) {
    return absl::AbortedError("the gradebook's columns have changed; export it from the start");
  }
  v1::ExportGradebookResponse response;
  response.set_csv(absl::StrCat(page.after.empty() ? csv.head : "", csv.lines));
  response.mutable_notes()->Add(csv.notes.begin(), csv.notes.end());
  if (!next.empty()) response.set_next_page_token(absl::StrCat(digest, ".", next));
  return response;
}

}  // namespace

absl::StatusOr<v1::ListScoresResponse> ListScores(const v1::ListScoresRequest& request,
                                                  const CourseContext& context) {
  using Response = v1::ListScoresResponse;
  ATWOOD_ASSIGN_OR_RETURN(const Page page, Page::Of(request));
  return context.database.Get(Access::kRead, [&](Session& session) -> absl::StatusOr<Response> {
    ATWOOD_ASSIGN_OR_RETURN(const Published published,
                            ReadPublished(session, context.course, request.assignment_id()));
    ATWOOD_ASSIGN_OR_RETURN(Rows students, ReadStudents(session, context.course, page));
    ATWOOD_ASSIGN_OR_RETURN(const int outdated, CountOutdated(session, published));
    Response response;
    response.set_next_page_token(page.Cut(students));
    response.set_outdated_attempts(outdated);
    ATWOOD_ASSIGN_OR_RETURN(const auto standings, ReadStandings(session, published, students));
    response.mutable_standings()->Add(standings.begin(), standings.end());
    return response;
  });
}

absl::StatusOr<v1::ExportGradebookResponse> ExportGradebook(
    const v1::ExportGradebookRequest& request, const CourseContext& context) {
  return context.database.Get(Access::kRead,
                              [&](Session& session) { return Export(session, request, context); });
}

}  // namespace atwood::server
