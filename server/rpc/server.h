// The gRPC server: the API, health checks and reflection on one address.

#ifndef ATWOOD_SERVER_RPC_SERVER_H_
#define ATWOOD_SERVER_RPC_SERVER_H_

#include <memory>

#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "server/metrics/metrics.h"
#include "server/rpc/address.h"

namespace atwood::server {

struct ServerOptions {
  Address address;
  int workers = 1;
  // How long shutting down waits for slow readers to take the last of their streams.
  absl::Duration shutdown_grace;
};

class Server {
 public:
  // Returns once calls are being accepted. `metrics` must outlive the server.
  static absl::StatusOr<std::unique_ptr<Server>> Start(const ServerOptions& options,
                                                       Metrics& metrics);

  // Turns health to NOT_SERVING, ends open calls with UNAVAILABLE and waits for the workers.
  ~Server();

  // With the port that was bound.
  const Address& address() const { return options_.address; }

 private:
  struct Parts;
  Server(ServerOptions options, std::unique_ptr<Parts> parts);

  ServerOptions options_;
  std::unique_ptr<Parts> parts_;
};

}  // namespace atwood::server

#endif  // ATWOOD_SERVER_RPC_SERVER_H_
