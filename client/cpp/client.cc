// The methods of Client and Courses. To add an RPC, declare it in its class and list it here.

#include "atwood/client/client.h"

#include <random>
#include <utility>

#include "absl/strings/str_format.h"
#include "atwood/client/courses.h"
#include "client/cpp/attempts.h"
#include "client/cpp/connection.h"
#include "client/cpp/resuming_stream.h"

namespace atwood::client {
namespace {

using cpp_internal::Connection;

// Makes a unary call with all its attempts. Every unary call of the API may safely be repeated.
template <typename Stub, typename Request, typename Response>
absl::StatusOr<Response> CallUnary(const std::shared_ptr<const Connection>& connection, Stub& stub,
                                   grpc::Status (Stub::*method)(grpc::ClientContext*,
                                                                const Request&, Response*),
                                   const Request& request, const CallOptions& options) {
  cpp_internal::Attempts attempts(connection, options);
  while (true) {
    Response response;
    const grpc::Status wire = (stub.*method)(&attempts.Begin(), request, &response);
    if (wire.ok()) return response;
    absl::Status status = attempts.AwaitNext(cpp_internal::FromWire(wire));
    if (!status.ok()) return status;
  }
}

}  // namespace

Client::Client(std::shared_ptr<const Connection> connection) : connection_(std::move(connection)) {}

absl::StatusOr<Client> Client::Connect(absl::string_view address, const ConnectOptions& options) {
  absl::StatusOr<std::shared_ptr<const Connection>> connection = Connection::Open(address, options);
  if (!connection.ok()) return connection.status();
  return Client(*std::move(connection));
}

// Each defines Class::Method as the RPC of that name on one of the Connection's stubs.
#define ATWOOD_UNARY(Class, stub, Method)                                                  \
  absl::StatusOr<v1::Method##Response> Class::Method(const v1::Method##Request& request,   \
                                                     const CallOptions& options) const {   \
    return CallUnary(connection_, *connection_->stub,                                      \
                     &decltype(Connection::stub)::element_type::Method, request, options); \
  }
#define ATWOOD_STREAM(Class, stub, Method)                                                        \
  std::unique_ptr<Stream<v1::Method##Response>> Class::Method(const v1::Method##Request& request, \
                                                              const CallOptions& options) const { \
    return std::make_unique<                                                                      \
        cpp_internal::ResumingStream<v1::Method##Request, v1::Method##Response>>(                 \
        connection_, request, options,                                                            \
        [](const auto& connection, auto& context, const auto& next) {                             \
          return connection.stub->Method(&context, next);                                         \
        });                                                                                       \
  }

ATWOOD_UNARY(Client, simulation, ListModels)
ATWOOD_UNARY(Client, simulation, DescribeModel)
ATWOOD_STREAM(Client, simulation, Simulate)
ATWOOD_UNARY(Client, simulation, PlaceBody)
ATWOOD_STREAM(Client, analysis, Sweep)
ATWOOD_STREAM(Client, analysis, TraceSection)
ATWOOD_STREAM(Client, analysis, EstimateLyapunov)
ATWOOD_STREAM(Client, analysis, CompareMethods)
ATWOOD_UNARY(Client, analysis, FindModes)
ATWOOD_UNARY(Client, analysis, ReadTable)
ATWOOD_STREAM(Client, analysis, Fit)
ATWOOD_UNARY(Client, grading, GetProblem)
ATWOOD_UNARY(Client, grading, PreviewAnswer)
ATWOOD_UNARY(Client, grading, GradeAnswer)
ATWOOD_STREAM(Client, grading, GradeClass)
ATWOOD_STREAM(Client, grading, CheckAssignment)
ATWOOD_UNARY(Client, bank, ListBank)
ATWOOD_UNARY(Client, bank, MakeSheet)
ATWOOD_UNARY(Courses, course, PublishAssignment)
ATWOOD_UNARY(Courses, course, ListAssignments)
ATWOOD_UNARY(Courses, course, GetAssignment)
ATWOOD_UNARY(Courses, course, PreviewSubmission)
ATWOOD_UNARY(Courses, course, ListAttempts)
ATWOOD_UNARY(Courses, course, GetSubmittedAnswer)
ATWOOD_UNARY(Courses, course, SetExtension)
ATWOOD_UNARY(Courses, course, ListExampleAssignments)
ATWOOD_UNARY(Courses, course, ListScores)
ATWOOD_UNARY(Courses, course, ExportGradebook)
ATWOOD_UNARY(Courses, course, GetCommonMistakes)
ATWOOD_UNARY(Courses, course, RegradeAssignment)
ATWOOD_UNARY(Courses, course, ListUnsentScores)
ATWOOD_UNARY(Courses, course, ResendScores)
ATWOOD_UNARY(Courses, course, DismissScores)
ATWOOD_UNARY(Courses, course, DeleteStudent)
ATWOOD_UNARY(Courses, course, FlagAnswer)
ATWOOD_UNARY(Courses, course, SetMark)
ATWOOD_UNARY(Courses, course, ListMarks)
ATWOOD_UNARY(Courses, course, ListFlags)
ATWOOD_UNARY(Courses, course, ListStudents)
ATWOOD_UNARY(Courses, course, ImportClassList)
ATWOOD_UNARY(Courses, course, DeleteAssignment)
ATWOOD_UNARY(Courses, course, RestoreAssignment)
ATWOOD_UNARY(Courses, course, CopyCourse)
ATWOOD_UNARY(Courses, course, ListTaughtCourses)
ATWOOD_UNARY(Courses, lti, RegisterPlatform)
ATWOOD_UNARY(Courses, lti, ListPlatforms)
ATWOOD_UNARY(Courses, lti, DeletePlatform)
ATWOOD_UNARY(Courses, lti, InvitePlatform)
ATWOOD_UNARY(Courses, lti, CreateDeepLink)

#undef ATWOOD_UNARY
#undef ATWOOD_STREAM

absl::StatusOr<v1::SubmitAnswerResponse> Courses::SubmitAnswer(
    const v1::SubmitAnswerRequest& request, const CallOptions& options) const {
  v1::SubmitAnswerRequest named = request;
  if (named.request_id().empty()) {
    std::random_device random;
    named.set_request_id(
        absl::StrFormat("%08x%08x%08x%08x", random(), random(), random(), random()));
  }
  return CallUnary(connection_, *connection_->course, &v1::CourseService::Stub::SubmitAnswer, named,
                   options);
}

}  // namespace atwood::client
