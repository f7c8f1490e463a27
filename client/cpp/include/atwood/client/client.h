// A client of atwood-server. The calls and their messages are described in atwood/v1/*.proto.

#ifndef ATWOOD_CLIENT_CLIENT_H_
#define ATWOOD_CLIENT_CLIENT_H_

#include <memory>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "absl/time/time.h"
#include "atwood/client/diagnostic.h"
#include "atwood/client/stream.h"
#include "atwood/v1/analysis.pb.h"
#include "atwood/v1/simulation.pb.h"

namespace atwood::client {

struct ConnectOptions {
  // How long to wait for a server that neither answers nor refuses.
  absl::Duration timeout = absl::Seconds(10);
};

struct CallOptions {
  // For the whole call, to the end of its stream. Then the status is DEADLINE_EXCEEDED.
  absl::Duration timeout = absl::InfiniteDuration();
};

// Thread-safe. Copies share one connection, which closes with the last copy or stream. Each detail
// of a server's error is a payload of the absl::Status, under its type URL; see GetDiagnostic.
class Client {
 public:
  // `address` is "HOST:PORT", "unix:PATH" or any other name that gRPC resolves. Gives UNAVAILABLE
  // if no server is there. The environment's proxy is not used for a server on this machine.
  static absl::StatusOr<Client> Connect(absl::string_view address,
                                        const ConnectOptions& options = {});

  absl::StatusOr<v1::ListModelsResponse> ListModels(const v1::ListModelsRequest& request = {},
                                                    const CallOptions& options = {}) const;

  absl::StatusOr<v1::DescribeModelResponse> DescribeModel(const v1::DescribeModelRequest& request,
                                                          const CallOptions& options = {}) const;

  // Never null: a refused request gives a stream with no messages, whose Finish has the reason.
  std::unique_ptr<Stream<v1::SimulateResponse>> Simulate(const v1::SimulateRequest& request,
                                                         const CallOptions& options = {}) const;

  // The instruments. Their streams are as that of Simulate.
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

 private:
  struct Connection;
  explicit Client(std::shared_ptr<const Connection> connection);

  std::shared_ptr<const Connection> connection_;
};

}  // namespace atwood::client

#endif  // ATWOOD_CLIENT_CLIENT_H_
