// Importing and showing the class list.

#include "absl/strings/str_cat.h"
#include "base/diagnostic.h"
#include "client/cli/course/commands.h"
#include "client/cli/course/terms.h"
#include "client/cli/grade/course_session.h"
#include "client/cli/grade/wording.h"
#include "client/cli/options/files.h"
#include "client/cli/terminal/console.h"
#include "client/cli/terminal/text.h"

namespace atwood::cli::course_internal {
namespace {

absl::Status ImportStudents(const CourseOptions& options) {
  constexpr size_t kMaxFileBytes = 8 << 20;
  auto request = RequestFor<v1::ImportClassListRequest>(options);
  request.set_preview(options.preview);
  ATWOOD_RETURN_IF_ERROR(CheckUtf8(options.subject_column, "--column"));
  request.set_subject_column(options.subject_column);
  if (options.file) {
    ATWOOD_ASSIGN_OR_RETURN(*request.mutable_file(),
                            ReadBytes(*options.file, OneLine(*options.file), kMaxFileBytes));
  } else {
    request.set_from_platform(true);
  }
  ATWOOD_ASSIGN_OR_RETURN(const auto response,
                          CallOnce(options, &client::Courses::ImportClassList, request));
  std::string text;
  for (const std::string& note : response.notes()) absl::StrAppend(&text, OneLine(note), "\n");
  absl::StrAppend(&text, options.preview ? "Would add " : "Added ",
                  Counted(response.added(), "student"), "; ", response.known(),
                  " already in the course; ", response.dropped(), " no longer listed.\n");
  return PrintEither(options.format, response, text);
}

}  // namespace

absl::Status StudentsCommand(const CourseOptions& options) {
  if (options.file || options.from_platform) return ImportStudents(options);
  if (options.preview) {
    return absl::InvalidArgumentError("--preview needs --import or --from-platform");
  }
  auto request = RequestFor<v1::ListStudentsRequest>(options);
  request.set_page_size(1000);
  ATWOOD_ASSIGN_OR_RETURN(const auto list,
                          ListWhole(options, &client::Courses::ListStudents, request));
  Rows rows = {{"student", "name", "email", "number", "section", "status"}};
  for (const v1::Student& student : list.students()) {
    rows.push_back({student.student(), student.name(), student.email(), student.student_number(),
                    student.section(), student.dropped() ? "dropped" : "listed"});
  }
  const std::string none = absl::StrCat(
      "No students yet; see ", list.has_platform_list() ? "--from-platform" : "--import", ".\n");
  return PrintEither(options.format, list, rows.size() > 1 ? Aligned(rows) : none);
}

}  // namespace atwood::cli::course_internal
