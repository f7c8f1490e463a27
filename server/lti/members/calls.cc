#include "server/lti/members/calls.h"

#include <optional>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "base/diagnostic.h"
#include "server/course/records/pages.h"
#include "server/course/roll/class_list.h"
#include "server/lti/members/memberships.h"

namespace atwood::server {
namespace members_internal {
namespace {

using Request = v1::ImportClassListRequest;
using Response = v1::ImportClassListResponse;

constexpr size_t kMaxFileBytes = 8 << 20;

bool IsPlatformCourse(const CourseContext& context) {
  return absl::StartsWith(context.course, kLtiPrefix);
}

absl::StatusOr<Response> Apply(
    const Request& request, const CourseContext& context,
    absl::FunctionRef<absl::StatusOr<ListChange>(const std::vector<Listed>& present)> plan) {
  const bool writes = !request.preview();
  return context.database.Get(
      writes ? Access::kWrite : Access::kRead, [&](Session& session) -> absl::StatusOr<Response> {
        if (writes) {
          ATWOOD_RETURN_IF_ERROR(session.Lock(absl::StrCat("class list\n", context.course)));
        }
        ATWOOD_ASSIGN_OR_RETURN(const auto present, ReadClass(session, context.course));
        ATWOOD_ASSIGN_OR_RETURN(ListChange change, plan(present));
        if (writes) ATWOOD_RETURN_IF_ERROR(WriteChange(session, context.course, change));
        return std::move(change.report);
      });
}

absl::StatusOr<Response> ImportFile(const Request& request, const CourseContext& context) {
  if (request.file().size() > kMaxFileBytes) {
    return BadInput({}, absl::StrCat("the class list is larger than ", kMaxFileBytes >> 20, " MiB"),
                    "leave out the columns that do not say who a student is");
  }
  absl::StatusOr<Roster> roster;
  ATWOOD_RETURN_IF_ERROR(context.compute([&] {
    roster = ReadRoster(request.file(), request.subject_column());
    return absl::OkStatus();
  }));
  if (!roster.ok()) {
    return absl::InvalidArgumentError(absl::StrCat("the class list: ", roster.status().message()));
  }
  if (roster->members.size() > kLargestClass) return ClassTooLarge();
  return Apply(request, context, [&](const std::vector<Listed>& present) {
    return IsPlatformCourse(context)
               ? AnnotatingFromFile(present, *roster)
               : ReplacingFromFile(present, *roster, !request.subject_column().empty());
  });
}

absl::StatusOr<Response> ImportFromPlatform(const Request& request, const CourseContext& context) {
  ATWOOD_ASSIGN_OR_RETURN(const std::optional<PlatformList> list,
                          context.database.Get(Access::kRead, [&](Session& session) {
                            return ReadPlatformList(session, context.course);
                          }));
  if (!list) {
    return absl::FailedPreconditionError(
        IsPlatformCourse(context)
            ? "the platform has not offered its class list; have its administrator allow Names "
              "and Roles for this tool, and then open any link to the tool in the course"
            : "this course did not come from a learning platform; import a file instead");
  }
  ATWOOD_ASSIGN_OR_RETURN(auto learners, FetchLearners(context.database, *list));
  // Moodle lists a teacher who may not edit as a learner, but launches them as a teacher.
  ATWOOD_ASSIGN_OR_RETURN(
      const Rows staff,
      context.database.Query(Access::kRead, "SELECT subject FROM staff WHERE course = $1",
                             {context.course}));
  for (const Row& row : staff) {
    std::erase_if(learners, [&](const Listed& learner) { return learner.subject == row.text(0); });
  }
  return Apply(request, context,
               [&](const std::vector<Listed>& present) -> absl::StatusOr<ListChange> {
                 return Replacing(present, learners);
               });
}

}  // namespace
}  // namespace members_internal

absl::StatusOr<v1::ImportClassListResponse> ImportClassList(
    const v1::ImportClassListRequest& request, const CourseContext& context) {
  if (request.has_file()) return members_internal::ImportFile(request, context);
  if (request.from_platform()) return members_internal::ImportFromPlatform(request, context);
  return BadInput({}, "the request has neither `file` nor `from_platform`");
}

absl::StatusOr<v1::ListStudentsResponse> ListStudents(const v1::ListStudentsRequest& request,
                                                      const CourseContext& context) {
  using Response = v1::ListStudentsResponse;
  ATWOOD_ASSIGN_OR_RETURN(const Page page, Page::Of(request));
  return context.database.Get(Access::kRead, [&](Session& session) -> absl::StatusOr<Response> {
    ATWOOD_ASSIGN_OR_RETURN(
        Rows rows,
        session.Query(absl::StrCat(kSelectListed,
                                   "WHERE course = $1 AND student > $2 ORDER BY student LIMIT $3"),
                      {context.course, page.after, page.limit()}));
    ATWOOD_ASSIGN_OR_RETURN(const auto list, ReadPlatformList(session, context.course));
    Response response;
    response.set_next_page_token(page.Cut(rows));
    response.set_has_platform_list(list.has_value());
    for (const Row& row : rows) {
      const Listed listed = ListedIn(row);
      v1::Student& student = *response.add_students();
      student.set_student(listed.subject);
      student.set_name(listed.person.name);
      student.set_email(listed.person.email);
      student.set_student_number(listed.person.number);
      student.set_section(listed.person.section);
      student.set_platform_user(listed.platform_user);
      student.set_dropped(listed.dropped);
    }
    return response;
  });
}

}  // namespace atwood::server
