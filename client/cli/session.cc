#include "client/cli/session.h"

#include <utility>

#include "absl/strings/str_cat.h"
#include "client/cli/model_argument.h"
#include "client/cli/text.h"

namespace atwood::cli {

absl::StatusOr<Session> OpenSession(const ModelOptions& options) {
  if (options.server) {
    absl::StatusOr<client::Client> client = client::Client::Connect(*options.server);
    if (client.ok()) return Session{.client = *std::move(client)};
    return absl::Status(client.status().code(),
                        absl::StrCat(OneLine(client.status().message()),
                                     "; check the address, or leave out --server to run here"));
  }
  absl::StatusOr<std::unique_ptr<PrivateServer>> server = PrivateServer::Start();
  if (!server.ok()) return server.status();
  absl::StatusOr<client::Client> client = client::Client::Connect((*server)->address());
  if (!client.ok()) return client.status();
  (*server)->RemoveFiles();
  return Session{.private_server = *std::move(server), .client = *std::move(client)};
}

absl::StatusOr<v1::DescribeModelResponse> Describe(const ModelOptions& options) {
  const absl::StatusOr<v1::DescribeModelRequest> request = ReadModelArguments(options);
  if (!request.ok()) return request.status();
  const absl::StatusOr<Session> session = OpenSession(options);
  if (!session.ok()) return session.status();
  absl::StatusOr<v1::DescribeModelResponse> model = session->client.DescribeModel(*request);
  if (!model.ok()) return Explained(model.status(), request->model());
  return model;
}

}  // namespace atwood::cli
