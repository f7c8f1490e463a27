// No call is open to a stranger, no secret leaks, and TLS covers every port.

#include <csignal>
#include <filesystem>
#include <regex>
#include <string>
#include <vector>

#include "absl/strings/escaping.h"
#include "absl/strings/str_split.h"
#include "absl/time/clock.h"
#include "gmock/gmock.h"
#include "google/protobuf/descriptor.h"
#include "gtest/gtest.h"
#include "server/auth/key_ring.h"
#include "server/auth/token.h"
#include "server/call/identity.h"
#include "server/call/routes.h"
#include "tests/harness/credentials.h"
#include "tests/harness/raw_call.h"
#include "tests/harness/test_server.h"

namespace atwood::harness {
namespace {

using absl::StatusCode;
using google::protobuf::MethodDescriptor;
using server::Role;
using ::testing::HasSubstr;
using ::testing::Not;

// Of every service in every file of the API, so that a new one is tested as soon as it is declared.
std::vector<const MethodDescriptor*> AllMethods() {
  std::vector<const MethodDescriptor*> methods;
  const std::filesystem::path root = ATWOOD_SOURCE_DIR "/proto";
  for (const auto& entry : std::filesystem::recursive_directory_iterator(root)) {
    if (entry.path().extension() != ".proto") continue;
    const auto* file = google::protobuf::DescriptorPool::generated_pool()->FindFileByName(
        entry.path().lexically_relative(root));
    if (file == nullptr) throw std::runtime_error(entry.path().string() + " is not linked in");
    for (int s = 0; s < file->service_count(); ++s) {
      for (int m = 0; m < file->service(s)->method_count(); ++m) {
        methods.push_back(file->service(s)->method(m));
      }
    }
  }
  return methods;
}

std::string PathOf(const MethodDescriptor* method) {
  return "/" + method->service()->full_name() + "/" + method->name();
}

const google::protobuf::ServiceDescriptor& GradingService() {
  return *v1::GradeAnswerRequest::descriptor()->file()->FindServiceByName("GradingService");
}

class Access : public testing::Test {
 protected:
  // With claims that `atwood-server token` would refuse to write.
  std::string Signed(const std::string& claims) const {
    const std::string text =
        absl::WebSafeBase64Escape(R"({"alg":"HS256"})") + "." + absl::WebSafeBase64Escape(claims);
    return text + "." + absl::WebSafeBase64Escape(ring.signer().tokens.Sign({text}));
  }

  StatusCode CodeOf(const MethodDescriptor* method, const std::string& authorization) const {
    return RawCall(server.address(), PathOf(method), "", authorization).code;
  }

  Keys keys;
  server::KeyRing ring = server::KeyRing::Parse(ReadFile(keys.path())).value();
  TestServer server{{"--key-file", keys.path(), "--hide-equations", "--log-level", "debug"}};
};

TEST_F(Access, EveryCallRefusesAMissingExpiredAlteredOrWrongRoleToken) {
  const std::string good = keys.Token("ann");
  const std::vector<std::string> parts = absl::StrSplit(good, '.');
  const std::vector<std::string> grander = absl::StrSplit(keys.Token("ann", "operator"), '.');
  const absl::Time now = absl::Now();
  const std::map<std::string, std::string> strangers = {
      {"missing", ""},
      {"empty", "Bearer "},
      {"another scheme", "Basic " + good},
      {"expired",
       "Bearer " + MintToken(ring, {"ann"}, now - absl::Hours(1), now - absl::Seconds(1))},
      {"altered", "Bearer " + parts[0] + "." + grander[1] + "." + parts[2]},
      {"unsigned",
       "Bearer " + absl::WebSafeBase64Escape(R"({"alg":"none"})") + "." + parts[1] + "."},
      {"another server's", "Bearer " + Keys().Token("ann")},
      {"signed with the public key",
       "Bearer " + MintToken(server::KeyRing::Public(), {"ann"}, now, now + absl::Hours(1))}};
  const std::string guest =
      Signed(R"({"sub":"ann","aud":"atwood","exp":9999999999,"role":"guest"})");
  std::map<Role, std::string> tokens;
  for (const Role role : {Role::kStudent, Role::kAssistant, Role::kInstructor, Role::kOperator}) {
    tokens[role] =
        keys.Token(std::string(NameOf(role)), std::string(NameOf(role)), {"--course", "mechanics"});
  }

  ASSERT_EQ(AllMethods().size(), server::Routes().size());
  for (const MethodDescriptor* method : AllMethods()) {
    SCOPED_TRACE(method->full_name());
    for (const auto& [fault, authorization] : strangers) {
      EXPECT_EQ(CodeOf(method, authorization), StatusCode::kUnauthenticated) << fault;
    }
    EXPECT_EQ(CodeOf(method, "Bearer " + guest), StatusCode::kPermissionDenied);
    const auto route = std::ranges::find(server::Routes(), method, &server::Route::method);
    ASSERT_NE(route, server::Routes().end());
    for (const auto& [role, token] : tokens) {
      // Those below an instructor may add a link only with the ticket of a launch.
      const bool lacks_ticket = method->name() == "CreateDeepLink" && role < Role::kInstructor;
      if (role < route->least_role || lacks_ticket) {
        EXPECT_EQ(CodeOf(method, "Bearer " + token), StatusCode::kPermissionDenied);
      } else {
        // One who is let in is told that the empty request names no model.
        EXPECT_THAT(CodeOf(method, "bearer " + token),
                    testing::AnyOf(StatusCode::kOk, StatusCode::kInvalidArgument));
      }
    }
  }
  const auto calls = static_cast<double>(AllMethods().size());
  int above_role = 0;
  for (const server::Route& route : server::Routes())
    above_role += static_cast<int>(route.least_role);
  EXPECT_EQ(server.Metric(R"(atwood_refusals_total{reason="role"})"), calls + above_role);
  EXPECT_EQ(server.Metric(R"(atwood_refusals_total{reason="no_token"})") +
                server.Metric(R"(atwood_refusals_total{reason="bad_token"})"),
            calls * static_cast<double>(strangers.size()));
}

// This does not ask the routes, which could be wrong.
TEST_F(Access, EveryCallThatTakesAnAssignmentRefusesAStudent) {
  const std::string student = "Bearer " + keys.Token("ann");
  int refused = 0;
  for (const MethodDescriptor* method : AllMethods()) {
    if (method->input_type()->FindFieldByName("assignment") == nullptr) continue;
    EXPECT_EQ(CodeOf(method, student), StatusCode::kPermissionDenied) << method->name();
    ++refused;
  }
  EXPECT_EQ(refused, GradingService().method_count() + 1);  // And PublishAssignment.

  v1::GetProblemRequest request;
  request.mutable_assignment()->set_text("model: pendulum\nparts: {motion: {kind: equations}}");
  EXPECT_TRUE(server.Connect({.token = keys.Token("ida", "instructor")}).GetProblem(request).ok());
}

TEST_F(Access, ARoleMayDoWhatThoseBelowItMay) {
  const auto file = server::KeyFile::Open(keys.path()).value();
  const auto code = [&](const std::string& role) {
    return server::call_internal::Identify(file.get(), "Bearer " + keys.Token("ann", role),
                                           Role::kInstructor)
        .status()
        .code();
  };
  EXPECT_EQ(code("student"), StatusCode::kPermissionDenied);
  EXPECT_EQ(code("instructor"), StatusCode::kOk);
  EXPECT_EQ(code("operator"), StatusCode::kOk);
}

TEST_F(Access, HealthNeedsNoToken) {
  EXPECT_EQ(RawCall(server.address(), "/grpc.health.v1.Health/Check", "").code, StatusCode::kOk);
}

TEST_F(Access, EquationsCanBeKeptFromStudents) {
  v1::DescribeModelRequest request;
  request.mutable_model()->set_catalog_name("pendulum");
  const auto describe = [&](const std::string& role) {
    return server.Connect({.token = keys.Token("ann", role)}).DescribeModel(request).value();
  };
  v1::DescribeModelResponse whole = describe("instructor");
  EXPECT_TRUE(whole.has_derivation());
  EXPECT_FALSE(whole.derivation_withheld());
  whole.clear_derivation();
  whole.set_derivation_withheld(true);
  EXPECT_EQ(describe("student").DebugString(), whole.DebugString());
}

TEST_F(Access, NoSecretReachesTheLogTheMetricsOrAnError) {
  const std::string token = keys.Token("ann", "instructor");
  const std::string signature = token.substr(token.rfind('.') + 1);
  std::smatch found;
  const std::string file = ReadFile(keys.path());
  ASSERT_TRUE(std::regex_search(file, found, std::regex(R"re("k": *"([^"]+)")re")));
  const std::string secret = found[1];
  std::string seen;
  for (const std::string& authorization :
       {"Bearer " + token, "Bearer " + token + "x", "Token " + token, token}) {
    const RawReply reply =
        RawCall(server.address(), PathOf(AllMethods()[0]), "\xFF", authorization);
    seen += reply.message + reply.details;
  }
  const std::string metrics = server.Scrape();
  EXPECT_THAT(metrics, Not(HasSubstr("ann")));
  server.process().Signal(SIGINT);
  seen += metrics + server.process().Wait().err;
  EXPECT_THAT(seen, HasSubstr(R"("user":"ann")"));
  EXPECT_THAT(seen, Not(HasSubstr(signature.substr(0, 12))));
  EXPECT_THAT(seen, Not(HasSubstr(secret.substr(0, 12))));
}

TEST(Tls, ServesThoseWhoTrustTheCertificateAndNobodyInPlainText) {
  const Certificate certificate;
  const TestServer server(std::vector<std::string>{"--tls-cert", certificate.certificate_path(),
                                                   "--tls-key", certificate.key_path()});
  const client::Client client = server.Connect({.root_certificates = certificate.pem()});
  EXPECT_EQ(Record(*client.Simulate(CatalogRun("pendulum"))).status, absl::OkStatus());
  EXPECT_EQ(RawCall(server.address(), PathOf(AllMethods()[0]), "").code, StatusCode::kUnavailable);
  EXPECT_FALSE(
      client::Client::Connect(server.address(), {.root_certificates = Certificate().pem()}).ok());
}

}  // namespace
}  // namespace atwood::harness
