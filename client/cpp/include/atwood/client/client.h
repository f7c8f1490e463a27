// A client of atwood-server. The calls and their messages are described in atwood/v1/*.proto.

#ifndef ATWOOD_CLIENT_CLIENT_H_
#define ATWOOD_CLIENT_CLIENT_H_

#include <functional>
#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "absl/time/time.h"
#include "atwood/client/diagnostic.h"
#include "atwood/client/stream.h"
#include "atwood/v1/analysis.pb.h"
#include "atwood/v1/bank.pb.h"
#include "atwood/v1/grading.pb.h"
#include "atwood/v1/simulation.pb.h"

namespace atwood::client {

struct ConnectOptions {
  enum class Security {
    kAuto,  // TLS if `root_certificates` is given or the address is not on this machine.
    kTls,
    kPlaintext,  // Anyone on the way can read the calls, and the token.
  };

  // How long to wait for a server that neither answers nor refuses.
  absl::Duration timeout = absl::Seconds(10);
  // Unless empty, it goes with every call as "authorization: Bearer TOKEN".
  std::string token;
  Security security = Security::kAuto;
  // PEM text of the authorities to trust. The system's by default.
  std::string root_certificates;
};

// A call that breaks is made again, and a stream goes on from its last checkpoint, so that its
// reader sees one header, no frame twice, and none missing.
struct CallOptions {
  // For the whole call with all its attempts, to the end of its stream. Then the status is
  // DEADLINE_EXCEEDED, or the refusal that there was no time to wait out.
  absl::Duration timeout = absl::InfiniteDuration();
  // How long a call that breaks, or is refused for a moment, is tried again without getting any
  // further. Then the status is that of the last attempt. Zero turns this off.
  absl::Duration resume_for = absl::Seconds(60);
  // Told of each failed attempt that another is to follow. It runs inside Stream::Read or the unary
  // call, on that thread, and may use Stream::Cancel.
  std::function<void(const absl::Status& cause)> on_resume;
  // Whether to wait out a refusal with a delay of over 2 s, if that fits in `resume_for` and
  // `timeout`. A call that has broken always does, and every call waits out a shorter one.
  bool wait_for_quota = false;
};

namespace cpp_internal {
struct Connection;
}

// Thread-safe. Copies share one connection, which closes with the last copy or stream. Each detail
// of a server's error is a payload of the absl::Status, under its type URL; see GetDiagnostic.
class Client {
 public:
  // `address` is "HOST:PORT", "unix:PATH" or any other name that gRPC resolves. Gives UNAVAILABLE
  // if no server is there or TLS fails (see GetTlsFault), and INVALID_ARGUMENT for options that
  // cannot work. The environment's proxy is not used for a server on this machine.
  static absl::StatusOr<Client> Connect(absl::string_view address,
                                        const ConnectOptions& options = {});

  absl::StatusOr<v1::ListModelsResponse> ListModels(const v1::ListModelsRequest& request = {},
                                                    const CallOptions& options = {}) const;

  absl::StatusOr<v1::DescribeModelResponse> DescribeModel(const v1::DescribeModelRequest& request,
                                                          const CallOptions& options = {}) const;

  // Never null: a refused request gives a stream with no messages, whose Finish has the reason.
  std::unique_ptr<Stream<v1::SimulateResponse>> Simulate(const v1::SimulateRequest& request,
                                                         const CallOptions& options = {}) const;

  absl::StatusOr<v1::PlaceBodyResponse> PlaceBody(const v1::PlaceBodyRequest& request,
                                                  const CallOptions& options = {}) const;

  // The analyses. Their streams behave as that of Simulate does.
  std::unique_ptr<Stream<v1::SweepResponse>> Sweep(const v1::SweepRequest& request,
                                                   const CallOptions& options = {}) const;

  std::unique_ptr<Stream<v1::TraceSectionResponse>> TraceSection(
      const v1::TraceSectionRequest& request, const CallOptions& options = {}) const;

  std::unique_ptr<Stream<v1::EstimateLyapunovResponse>> EstimateLyapunov(
      const v1::EstimateLyapunovRequest& request, const CallOptions& options = {}) const;

  std::unique_ptr<Stream<v1::CompareMethodsResponse>> CompareMethods(
      const v1::CompareMethodsRequest& request, const CallOptions& options = {}) const;

  absl::StatusOr<v1::FindModesResponse> FindModes(const v1::FindModesRequest& request,
                                                  const CallOptions& options = {}) const;

  absl::StatusOr<v1::ReadTableResponse> ReadTable(const v1::ReadTableRequest& request,
                                                  const CallOptions& options = {}) const;

  // A fit has no checkpoints. After a break its search begins again, and so does its progress.
  std::unique_ptr<Stream<v1::FitResponse>> Fit(const v1::FitRequest& request,
                                               const CallOptions& options = {}) const;

  // The grader. On a server with sign-in, these need the token of an instructor.
  absl::StatusOr<v1::GetProblemResponse> GetProblem(const v1::GetProblemRequest& request,
                                                    const CallOptions& options = {}) const;

  absl::StatusOr<v1::PreviewAnswerResponse> PreviewAnswer(const v1::PreviewAnswerRequest& request,
                                                          const CallOptions& options = {}) const;

  absl::StatusOr<v1::GradeAnswerResponse> GradeAnswer(const v1::GradeAnswerRequest& request,
                                                      const CallOptions& options = {}) const;

  std::unique_ptr<Stream<v1::GradeClassResponse>> GradeClass(const v1::GradeClassRequest& request,
                                                             const CallOptions& options = {}) const;

  std::unique_ptr<Stream<v1::CheckAssignmentResponse>> CheckAssignment(
      const v1::CheckAssignmentRequest& request, const CallOptions& options = {}) const;

  absl::StatusOr<v1::ListBankResponse> ListBank(const v1::ListBankRequest& request,
                                                const CallOptions& options = {}) const;

  absl::StatusOr<v1::MakeSheetResponse> MakeSheet(const v1::MakeSheetRequest& request,
                                                  const CallOptions& options = {}) const;

 private:
  friend class Courses;
  explicit Client(std::shared_ptr<const cpp_internal::Connection> connection);

  std::shared_ptr<const cpp_internal::Connection> connection_;
};

}  // namespace atwood::client

#endif  // ATWOOD_CLIENT_CLIENT_H_
