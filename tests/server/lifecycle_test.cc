// The server as an operator meets it: flags, addresses, metrics, the log and shutting down.

#include <csignal>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/harness/files.h"
#include "tests/harness/models.h"
#include "tests/harness/test_server.h"

namespace atwood::harness {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

void ExpectFailure(const std::vector<std::string>& arguments, int exit_code,
                   const std::string& message) {
  const Ended ended = Process(ATWOOD_SERVER, arguments).Wait();
  EXPECT_EQ(ended.exit_code, exit_code) << ended.err;
  EXPECT_EQ(ended.out, "");
  EXPECT_THAT(ended.err, HasSubstr(message));
}

TEST(ServerFlags, HelpGivesLoopbackDefaults) {
  const Ended help = Process(ATWOOD_SERVER, {"--help"}).Wait();
  EXPECT_EQ(help.exit_code, 0);
  EXPECT_THAT(help.out, HasSubstr("(127.0.0.1:50051)"));
  EXPECT_THAT(help.out, HasSubstr("(127.0.0.1:9464)"));
}

TEST(ServerFlags, MistakesAreNamed) {
  for (const char* address :
       {"50051", ":50051", "127.0.0.1", "127.0.0.1:65536", "::1:5", "unix:"}) {
    ExpectFailure({"--listen", address}, 2, "is not an address");
  }
  ExpectFailure({"--metrics", "9464"}, 2, "--metrics: `9464` is not an address");
  ExpectFailure({"--metrics", "unix:m"}, 2, "TCP");
  ExpectFailure({"--workers", "0"}, 2, "--workers");
  ExpectFailure({"--lisen"}, 2, "--lisen");
}

TEST(ServerAddress, APortInUseIsAnError) {
  const TestServer first;
  ExpectFailure({"--listen", first.address(), "--metrics", "off"}, 1,
                "cannot listen on " + first.address() + ": Address already in use");
  const std::string metrics = absl::StrCat("127.0.0.1:", first.metrics_port());
  ExpectFailure({"--listen", "127.0.0.1:0", "--metrics", metrics}, 1,
                "cannot listen on " + metrics);
}

TEST(ServerAddress, AUnixSocketIsTakenFromTheDeadButNotFromTheLiving) {
  const ScratchDirectory directory;
  const std::string address = "unix:" + directory.path() + "/socket";
  TestServer first(address);
  EXPECT_EQ(first.address(), address);
  ExpectFailure({"--listen", address, "--metrics", "off"}, 1, "Address already in use");
  EXPECT_EQ(first.Connect().ListModels().status(), absl::OkStatus());

  first.process().Signal(SIGKILL);
  first.process().Wait();
  TestServer second(address);
  EXPECT_EQ(second.Connect().ListModels().status(), absl::OkStatus());
  second.process().Signal(SIGTERM);
  EXPECT_EQ(second.process().Wait().exit_code, 0);
  EXPECT_TRUE(directory.empty());
}

TEST(ServerAddress, AFileInTheWayOfASocketIsKept) {
  const ScratchDirectory directory;
  const std::string path = directory.Write("notes", "precious");
  ExpectFailure({"--listen", "unix:" + path, "--metrics", "off"}, 1, "in the way");
  EXPECT_EQ(ReadFile(path), "precious");
}

TEST(ServerAddress, APrivateServerCleansUpWhenItsInputCloses) {
  const ScratchDirectory directory;
  const Ended ended =
      Process(ATWOOD_SERVER, {"--private"}, {.environment = {"TMPDIR=" + directory.path()}}).Wait();
  EXPECT_EQ(ended.exit_code, 0);
  EXPECT_THAT(ended.out, testing::StartsWith("listening on unix:" + directory.path()));
  EXPECT_TRUE(directory.empty());
}

TEST(ServerMetrics, CountCallsRunsAndWorkWithoutTheCallersWords) {
  const TestServer server;
  const client::Client client = server.Connect();
  const v1::Summary completed = Record(*client.Simulate(TextRun(kOscillator))).summary;
  const v1::Summary stopped = Record(*client.Simulate(CatalogRun("atwood"))).summary;
  Record(*client.Simulate(CatalogRun("private-words")));

  EXPECT_EQ(server.Metric(R"(atwood_calls_total{code="OK",method="Simulate"})"), 2);
  EXPECT_EQ(server.Metric(R"(atwood_calls_total{code="NOT_FOUND",method="Simulate"})"), 1);
  EXPECT_EQ(server.Metric(R"(atwood_call_duration_seconds_count{method="Simulate"})"), 3);
  EXPECT_EQ(server.Metric(R"(atwood_runs_total{outcome="completed"})"), 1);
  EXPECT_EQ(server.Metric(R"(atwood_runs_total{outcome="stopped"})"), 1);
  EXPECT_EQ(server.Metric(R"(atwood_energy_drift_bucket{le="+Inf"})"), 2);
  EXPECT_EQ(server.Metric("atwood_frames_total"), completed.frames() + stopped.frames());
  EXPECT_EQ(server.Metric("atwood_steps_total"), completed.steps() + stopped.steps());
  EXPECT_THAT(server.Scrape(), Not(HasSubstr("private-words")));
}

TEST(ServerLog, HasOneLineForACallWhateverTheCallerWrites) {
  TestServer server;
  Record(*server.Connect().Simulate(CatalogRun("one\ntwo \x1b[2J{}\"")));
  server.process().Signal(SIGTERM);
  const std::string log = server.process().Wait().err;
  EXPECT_EQ(Lines(log).size(), 1) << log;
  EXPECT_THAT(log, HasSubstr("method=Simulate code=NOT_FOUND"));
  EXPECT_THAT(log, HasSubstr(R"(model="one\ntwo \x1b[2J{}\"")"));
}

TEST(ServerShutdown, EndsOpenStreamsWhetherTheyAreReadOrNot) {
  for (const int signal : {SIGTERM, SIGINT}) {
    TestServer server;
    const client::Client client = server.Connect();
    const auto unread = server.Connect().Simulate(EndlessRun(1e-3));
    const auto read = client.Simulate(EndlessRun(1e9));
    v1::SimulateResponse message;
    ASSERT_TRUE(unread->Read(message));
    for (int i = 0; i < 4; ++i) ASSERT_TRUE(read->Read(message));

    server.process().Signal(signal);
    EXPECT_EQ(Record(*read).status, absl::UnavailableError("the server is shutting down"));
    EXPECT_EQ(server.process().Wait().exit_code, 0);
    EXPECT_EQ(Record(*unread).status.code(), absl::StatusCode::kUnavailable);
  }
}

}  // namespace
}  // namespace atwood::harness
