// Copying a course, and listing those that one may copy.

#include "absl/strings/str_cat.h"
#include "absl/time/civil_time.h"
#include "server/auth/token.h"
#include "server/course/life/calls.h"
#include "server/course/life/copying.h"
#include "server/course/records/courses.h"
#include "server/course/records/pages.h"
#include "server/quota/refusal.h"

namespace atwood::server {
namespace {

using life_internal::Copying;
using life_internal::Shift;

// From the day or the minute of `earliest` to the one that `text` names.
absl::StatusOr<Shift> ShiftToLocalTime(const std::string& text, absl::Time earliest,
                                       absl::TimeZone zone) {
  absl::CivilDay day;
  absl::CivilMinute minute;
  if (absl::ParseCivilTime(text, &day) && day.year() >= 1970 && day.year() <= 9999) {
    return Shift{absl::Hours(24 * (day - absl::ToCivilDay(earliest, zone))), zone};
  }
  if (absl::ParseCivilTime(text, &minute) && minute.year() >= 1970 && minute.year() <= 9999) {
    return Shift{absl::Minutes(minute - absl::ToCivilMinute(earliest, zone)), zone};
  }
  return BadInput({}, absl::StrCat("`first_local_time` is ", Quoted(text)),
                  "give a day such as 2027-01-11, or a minute such as 2027-01-11T09:00");
}

absl::StatusOr<Shift> ShiftFor(const v1::CopyCourseRequest& request, const Copying& copying,
                               absl::Time now) {
  ATWOOD_ASSIGN_OR_RETURN(const absl::TimeZone zone, life_internal::ZoneNamed(request.time_zone()));
  const bool has_times = copying.EarliestTime() != absl::InfiniteFuture();
  const absl::Time earliest = has_times ? copying.EarliestTime() : now;
  Shift shift = copying.last_shift().value_or(Shift::WeeksToPass(earliest, now, zone));
  if (request.has_shift()) {
    constexpr int64_t kCentury = int64_t{36525} * 24 * 3600;
    const int64_t seconds = request.shift().seconds();
    if (seconds > kCentury || seconds < -kCentury) {
      return BadInput({}, "`shift` is more than a hundred years");
    }
    shift = {absl::Seconds(seconds) + absl::Nanoseconds(request.shift().nanos()), zone};
  } else if (request.has_first_time()) {
    ATWOOD_ASSIGN_OR_RETURN(const absl::Time first, ToTime(request.first_time(), "first_time"));
    shift = Shift::Between(earliest, first, zone);
  } else if (request.has_first_local_time()) {
    ATWOOD_ASSIGN_OR_RETURN(shift, ShiftToLocalTime(request.first_local_time(), earliest, zone));
  }
  if (!has_times) shift.by = absl::ZeroDuration();
  return shift;
}

// The refusal is the same whether or not there is such a course.
absl::Status CheckMayCopy(Session& session, const Caller& caller, const std::string& from) {
  if (caller.role == Role::kOperator) return absl::OkStatus();
  ATWOOD_ASSIGN_OR_RETURN(const bool has_taught, HasTaught(session, from, caller.subject));
  if (has_taught) return absl::OkStatus();
  return Refusal("course",
                 ToStatus({.cause = "you are not known as an instructor of that course",
                           .fix = "open it once as its instructor, or ask the operator to copy it"},
                          absl::StatusCode::kPermissionDenied));
}

}  // namespace

absl::StatusOr<v1::CopyCourseResponse> CopyCourse(const v1::CopyCourseRequest& request,
                                                  const CourseContext& context) {
  using Response = v1::CopyCourseResponse;
  const std::string& from = request.from_course();
  if (const absl::Status fit = CheckCourse(from); !fit.ok()) {
    return BadInput({}, absl::StrCat("`from_course` names no course: ", fit.message()));
  }
  if (from == context.course) return BadInput({}, "a course cannot be copied into itself");
  return context.database.Get(Access::kWrite, [&](Session& session) -> absl::StatusOr<Response> {
    ATWOOD_RETURN_IF_ERROR(CheckMayCopy(session, context.caller, from));
    ATWOOD_ASSIGN_OR_RETURN(const Copying copying, Copying::Begin(session, from, context.course));
    if (copying.originals().empty()) {
      return ToStatus({.cause = absl::StrCat("the course ", Quoted(from), " has no assignments")},
                      absl::StatusCode::kNotFound);
    }
    ATWOOD_ASSIGN_OR_RETURN(const Shift shift, ShiftFor(request, copying, context.now));
    Response response;
    absl::Duration rest;
    response.mutable_shift()->set_seconds(absl::IDivDuration(shift.by, absl::Seconds(1), &rest));
    response.mutable_shift()->set_nanos(absl::ToInt64Nanoseconds(rest));
    for (const Copying::Original& original : copying.originals()) {
      ATWOOD_ASSIGN_OR_RETURN(const bool copied, copying.Copy(original, shift, context.now));
      *(copied ? response.add_copied() : response.add_skipped()) = original.published.id;
    }
    return response;
  });
}

absl::StatusOr<v1::ListTaughtCoursesResponse> ListTaughtCourses(
    const v1::ListTaughtCoursesRequest& /*request*/, const CourseContext& context) {
  const std::string counted =
      "SELECT course, title, COUNT(*) FROM assignments LEFT JOIN courses USING (course)"
      " WHERE deleted_at IS NULL AND course <> $1";
  const std::string taught =
      " AND course IN (SELECT course FROM staff WHERE subject = $3 AND teaches = 1)";
  const std::string ordered = " GROUP BY course, title ORDER BY course LIMIT $2";
  const int64_t most = kLargestPage;
  ATWOOD_ASSIGN_OR_RETURN(
      const Rows rows,
      context.caller.role == Role::kOperator
          ? context.database.Query(Access::kRead, counted + ordered, {context.course, most})
          : context.database.Query(Access::kRead, counted + taught + ordered,
                                   {context.course, most, context.caller.subject}));
  v1::ListTaughtCoursesResponse response;
  for (const Row& row : rows) {
    v1::TaughtCourse& course = *response.add_courses();
    course.set_course(row.text(0));
    course.set_title(row.text(1));
    course.set_assignments(row.integer(2));
  }
  return response;
}

}  // namespace atwood::server
