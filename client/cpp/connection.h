// The channel to a server, and what every call on it needs.

#ifndef ATWOOD_CLIENT_CPP_CONNECTION_H_
#define ATWOOD_CLIENT_CPP_CONNECTION_H_

#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "atwood/client/client.h"
#include "atwood/v1/analysis.grpc.pb.h"
#include "atwood/v1/bank.grpc.pb.h"
#include "atwood/v1/course.grpc.pb.h"
#include "atwood/v1/grading.grpc.pb.h"
#include "atwood/v1/lti.grpc.pb.h"
#include "atwood/v1/simulation.grpc.pb.h"
#include "grpcpp/channel.h"

namespace atwood::client::cpp_internal {

struct Connection {
  // Has the contract of Client::Connect.
  static absl::StatusOr<std::shared_ptr<const Connection>> Open(absl::string_view address,
                                                                const ConnectOptions& options);

  std::shared_ptr<grpc::Channel> channel;
  std::unique_ptr<v1::SimulationService::Stub> simulation;
  std::unique_ptr<v1::AnalysisService::Stub> analysis;
  std::unique_ptr<v1::GradingService::Stub> grading;
  std::unique_ptr<v1::BankService::Stub> bank;
  std::unique_ptr<v1::CourseService::Stub> course;
  std::unique_ptr<v1::LtiService::Stub> lti;
  std::string authorization;  // The value of that header, or empty if there is no token.
};

}  // namespace atwood::client::cpp_internal

#endif  // ATWOOD_CLIENT_CPP_CONNECTION_H_
