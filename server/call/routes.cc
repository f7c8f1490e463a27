#include "server/call/routes.h"

#include <cstdlib>
#include <optional>
#include <type_traits>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/strip.h"
#include "server/bank/calls.h"
#include "server/call/drivers.h"
#include "server/course/calls.h"
#include "server/course/life/calls.h"
#include "server/course/marks/calls.h"
#include "server/fit/calls.h"
#include "server/grading/grading.h"
#include "server/lti/calls.h"
#include "server/lti/members/calls.h"
#include "server/quota/refusal.h"
#include "server/simulation/calls.h"

namespace atwood::server {
namespace {

using enum Role;
using google::protobuf::Message;

constexpr const char* kServices[] = {"SimulationService", "AnalysisService", "GradingService",
                                     "BankService",       "CourseService",   "LtiService"};

// The request of a method `Name` is a `NameRequest`, as `buf lint` demands.
const google::protobuf::MethodDescriptor* MethodTaking(
    const google::protobuf::Descriptor& request) {
  const absl::string_view name = absl::StripSuffix(request.name(), "Request");
  for (const char* service : kServices) {
    const std::string full_name = absl::StrCat(request.file()->package(), ".", service, ".", name);
    if (const auto* method = request.file()->pool()->FindMethodByName(full_name)) return method;
  }
  std::abort();
}

// A handler's type says which method it is for, and how it is to be run. It takes a CourseContext
// if it uses the database, and otherwise a CallContext. It returns its response, a Source or a Job.
template <typename Result, typename Request, typename Context>
Route Serve(Result (*handler)(const Request&, const Context&), Role least_role) {
  const auto new_driver = [handler](Call& call) {
    const auto& request = static_cast<const Request&>(call.request());
    if constexpr (requires(Result result) { result.status(); }) {
      return call_internal::NewUnaryDriver(
          call, [handler, &request](const Context& context) -> call_internal::Reply {
            ATWOOD_ASSIGN_OR_RETURN(auto response, handler(request, context));
            return std::make_unique<decltype(response)>(std::move(response));
          });
    } else {
      return call_internal::NewStreamDriver(call, handler(request, call.context()));
    }
  };
  return {MethodTaking(*Request::descriptor()), least_role, new_driver,
          std::is_same_v<Context, CourseContext>};
}

Route TakingFiles(Route route) {
  route.max_request_bytes = kLargeRequestBytes;
  return route;
}

Route Unsliced(Route route) {
  route.is_sliced = [](const Message& /*request*/) { return false; };
  return route;
}

Route Deriving(Route route) {
  route.is_sliced = [](const Message& request) {
    return static_cast<const v1::DescribeModelRequest&>(request).skip_derivation();
  };
  return route;
}

}  // namespace

const std::vector<Route>& Routes() {
  static const std::vector<Route> routes = {
      Serve(ListModels, kStudent),
      Deriving(Serve(DescribeModel, kStudent)),
      Serve(Simulate, kStudent),
      Unsliced(Serve(PlaceBody, kStudent)),
      Unsliced(Serve(Sweep, kStudent)),
      Unsliced(Serve(TraceSection, kStudent)),
      Serve(EstimateLyapunov, kStudent),
      Unsliced(Serve(FindModes, kStudent)),
      Serve(CompareMethods, kStudent),
      TakingFiles(Unsliced(Serve(ReadTable, kStudent))),
      // Its search comes in slices, but the reading of its tables does not.
      TakingFiles(Unsliced(Serve(Fit, kStudent))),
      // Whoever has the text of an assignment has its key.
      TakingFiles(Serve(GetProblem, kInstructor)),
      TakingFiles(Unsliced(Serve(PreviewAnswer, kInstructor))),
      TakingFiles(Unsliced(Serve(GradeAnswer, kInstructor))),
      TakingFiles(Unsliced(Serve(GradeClass, kInstructor))),
      TakingFiles(Unsliced(Serve(CheckAssignment, kInstructor))),
      Serve(ListBank, kInstructor),
      Serve(MakeSheet, kInstructor),
      Serve(ListAssignments, kStudent),
      Serve(GetAssignment, kStudent),
      Serve(ListAttempts, kStudent),
      Serve(GetSubmittedAnswer, kStudent),
      TakingFiles(Unsliced(Serve(PreviewSubmission, kStudent))),
      // It never waits for room, since it may be the last minute.
      TakingFiles(Serve(SubmitAnswer, kStudent)),
      TakingFiles(Unsliced(Serve(PublishAssignment, kInstructor))),
      Unsliced(Serve(RegradeAssignment, kInstructor)),
      Serve(ListExampleAssignments, kInstructor),
      Serve(SetExtension, kInstructor),
      Serve(ListScores, kAssistant),
      Serve(ExportGradebook, kAssistant),
      Serve(GetCommonMistakes, kAssistant),
      Serve(FlagAnswer, kStudent),
      Serve(SetMark, kAssistant),
      Serve(ListMarks, kAssistant),
      Serve(ListFlags, kAssistant),
      Serve(ListUnsentScores, kInstructor),
      Serve(ResendScores, kInstructor),
      Serve(DismissScores, kInstructor),
      Serve(DeleteStudent, kInstructor),
      Serve(DeleteAssignment, kInstructor),
      Serve(RestoreAssignment, kInstructor),
      Serve(CopyCourse, kInstructor),
      Serve(ListTaughtCourses, kInstructor),
      Serve(ListStudents, kAssistant),
      TakingFiles(Unsliced(Serve(ImportClassList, kInstructor))),
      // Its ticket gives the right, which a course's designer has too.
      Serve(CreateDeepLink, kStudent),
      Serve(InvitePlatform, kOperator),
      Serve(RegisterPlatform, kOperator),
      Serve(ListPlatforms, kOperator),
      Serve(DeletePlatform, kOperator),
  };
  return routes;
}

absl::Status CheckRequestSize(const Route& route, size_t bytes) {
  if (bytes <= route.max_request_bytes) return absl::OkStatus();
  const bool takes_files = route.max_request_bytes == kLargeRequestBytes;
  return OverQuota(
      "request_bytes",
      absl::StrFormat(
          "the request has %d bytes, and %s takes at most %d MiB%s", bytes, route.method->name(),
          route.max_request_bytes >> 20,
          takes_files ? "; a table may have 20 MiB, and a class may be sent in parts" : ""),
      std::nullopt);
}

absl::Status RequestTooLarge(const Route& route) {
  return OverQuota("request_bytes",
                   absl::StrFormat("the request is too large; %s takes at most %d MiB",
                                   route.method->name(), route.max_request_bytes >> 20),
                   std::nullopt);
}

}  // namespace atwood::server
