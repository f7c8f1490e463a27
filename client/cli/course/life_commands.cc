// Deleting and restoring an assignment, and copying a course.

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/strip.h"
#include "absl/time/time.h"
#include "client/cli/course/commands.h"
#include "client/cli/course/terms.h"
#include "client/cli/grade/course_session.h"
#include "client/cli/grade/wording.h"
#include "client/cli/options/arguments.h"
#include "client/cli/terminal/text.h"

namespace atwood::cli::course_internal {
namespace {

using client::Courses;

constexpr int64_t kSecondsInDay = int64_t{24} * 3600;

// "52w", "364 days" or "-3h".
absl::StatusOr<int64_t> ReadShiftSeconds(const std::string& text) {
  static constexpr std::pair<absl::string_view, int64_t> kUnits[] = {
      {"weeks", 7 * kSecondsInDay}, {"days", kSecondsInDay}, {"hours", 3600}};
  if (text == "0") return 0;
  const size_t end = std::min(text.find_first_not_of("+-0123456789"), text.size());
  const absl::string_view unit = absl::StripAsciiWhitespace(absl::string_view(text).substr(end));
  int count = 0;
  if (!unit.empty() && absl::SimpleAtoi(text.substr(0, end), &count)) {
    for (const auto& [name, seconds] : kUnits) {
      if (absl::StartsWith(name, unit)) return count * seconds;
    }
  }
  return Mistake("--shift", "whole weeks, days or hours, such as 52w or 364d", text);
}

// As in "Europe/Oslo". Empty if this machine does not say.
std::string LocalZoneName() {
  const char* const variable = std::getenv("TZ");  // NOLINT(concurrency-mt-unsafe)
  std::string name(absl::StripPrefix(variable == nullptr ? "/etc/localtime" : variable, ":"));
  if (name.starts_with('/')) {
    constexpr absl::string_view kFolder = "zoneinfo/";
    std::error_code error;
    const std::string path = std::filesystem::canonical(name, error);
    const size_t place = path.rfind(kFolder.data(), std::string::npos, kFolder.size());
    name = place == std::string::npos ? std::string() : path.substr(place + kFolder.size());
  }
  absl::TimeZone zone;
  return absl::LoadTimeZone(name, &zone) ? name : std::string();
}

absl::StatusOr<v1::CopyCourseRequest> CopyRequest(const CourseOptions& options) {
  auto request = RequestFor<v1::CopyCourseRequest>(options);
  request.set_from_course(options.from_course);
  request.set_time_zone(options.time_zone.value_or(LocalZoneName()));
  if (options.shift) {
    ATWOOD_ASSIGN_OR_RETURN(const int64_t seconds, ReadShiftSeconds(*options.shift));
    request.mutable_shift()->set_seconds(seconds);
  }
  if (!options.first) return request;
  const std::string first = absl::StrReplaceAll(*options.first, {{" ", "T"}});
  absl::CivilDay day;
  absl::CivilMinute minute;
  if (absl::ParseCivilTime(first, &day) || absl::ParseCivilTime(first, &minute)) {
    request.set_first_local_time(first);
    return request;
  }
  absl::Time time;
  for (const char* form :
       {"%E4Y-%m-%dT%H:%M%Ez", "%E4Y-%m-%dT%H:%M:%S%Ez", "%E4Y-%m-%dT%H:%M:%S"}) {
    if (!absl::ParseTime(form, first, absl::LocalTimeZone(), &time, nullptr)) continue;
    request.mutable_first_time()->set_seconds(absl::ToUnixSeconds(time));
    return request;
  }
  return Mistake("--first", "a day such as 2028-01-10, or a time such as \"2028-01-10 09:00\"",
                 *options.first);
}

std::string ShiftText(const v1::CopyCourseRequest& request, int64_t seconds) {
  if (seconds == 0) return "Their times are as they were.\n";
  const int64_t days = std::abs(seconds) / kSecondsInDay, rest = std::abs(seconds) % kSecondsInDay;
  return absl::StrCat(
      "Their times are ", Counted(days, "day"),
      rest == 0 ? "" : absl::StrCat(" and ", absl::FormatDuration(absl::Seconds(rest))),
      seconds > 0 ? " later" : " earlier", ", by the clocks of ",
      request.time_zone().empty() ? "UTC" : OneLine(request.time_zone()), ".\n");
}

}  // namespace

absl::Status DeleteCommand(const CourseOptions& options) {
  auto request = RequestFor<v1::DeleteAssignmentRequest>(options);
  request.set_force(options.force);
  const auto response = CallOnce(options, &Courses::DeleteAssignment, request);
  if (absl::StrContains(response.status().message(), "delete with force")) {
    return {response.status().code(),
            absl::StrCat(response.status().message(), "\nThe option for that is --force.")};
  }
  if (!response.ok()) return response.status();
  return PrintEither(
      options.format, *response,
      absl::StrCat("Deleted ", Quoted(options.id), ", with ",
                   Counted(response->attempts(), "attempt"),
                   ". To undo that, run `atwood course restore ", OneLine(options.id), "`.\n"));
}

absl::Status RestoreCommand(const CourseOptions& options) {
  ATWOOD_ASSIGN_OR_RETURN(const auto response,
                          CallOnce(options, &Courses::RestoreAssignment,
                                   RequestFor<v1::RestoreAssignmentRequest>(options)));
  return PrintEither(options.format, response,
                     absl::StrCat("Restored ", Quoted(options.id), ", with ",
                                  Counted(response.attempts(), "attempt"), ".\n"));
}

absl::Status CopyCommand(const CourseOptions& options) {
  ATWOOD_ASSIGN_OR_RETURN(const v1::CopyCourseRequest request, CopyRequest(options));
  ATWOOD_ASSIGN_OR_RETURN(const auto response, CallOnce(options, &Courses::CopyCourse, request));
  const auto listed = [](const auto& ids) { return OneLine(absl::StrJoin(ids, ", ")); };
  std::string text = absl::StrCat("Copied ", Counted(response.copied_size(), "assignment"));
  if (response.copied().empty()) {
    absl::StrAppend(&text, ".\n");
  } else {
    absl::StrAppend(&text, ": ", listed(response.copied()), ".\n",
                    ShiftText(request, response.shift().seconds()),
                    "Check them with `atwood course list`.\n");
  }
  if (!response.skipped().empty()) {
    absl::StrAppend(&text, "Left alone, since this course has them or has deleted them: ",
                    listed(response.skipped()), ".\n");
  }
  return PrintEither(options.format, response, text);
}

absl::Status TaughtCommand(const CourseOptions& options) {
  ATWOOD_ASSIGN_OR_RETURN(const auto list,
                          CallOnce(options, &Courses::ListTaughtCourses,
                                   RequestFor<v1::ListTaughtCoursesRequest>(options)));
  Rows rows = {{"course", "assignments", "title"}};
  rows.reserve(list.courses_size() + 1);
  for (const v1::TaughtCourse& each : list.courses()) {
    rows.push_back({each.course(), absl::StrCat(each.assignments()), each.title()});
  }
  return PrintEither(options.format, list,
                     rows.size() > 1 ? Aligned(rows) : "There is no other course to copy from.\n");
}

}  // namespace atwood::cli::course_internal
