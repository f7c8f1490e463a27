// The CLI among other processes: signals, pipes, terminals and its private server.

#include <fcntl.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <filesystem>
#include <string>
#include <vector>

#include "absl/strings/match.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/harness/files.h"
#include "tests/harness/test_server.h"

namespace atwood::harness {
namespace {

using ::testing::EndsWith;
using ::testing::HasSubstr;

std::vector<std::string> Endless(const std::string& every) {
  return {"run", "swinging-atwood", "--until", "1e9", "--every", every, "--format", "csv"};
}

// An endless run that has printed its header, and the private server that it started.
struct Running {
  explicit Running(const std::string& every)
      : cli(ATWOOD_CLI, Endless(every), {.environment = {"TMPDIR=" + temporary.path()}}) {
    cli.ReadLine();
    server = ChildrenOf(cli.pid()).at(0);
  }

  bool LeavesNothing() const {
    return Eventually([&] { return !IsRunning(server); }) && temporary.empty();
  }

  ScratchDirectory temporary;
  Process cli;
  pid_t server = 0;
};

TEST(CliProcess, ASignalEndsItQuietlyWithItsServer) {
  for (const int signal : {SIGINT, SIGTERM, SIGKILL}) {
    Running run("1e9");
    run.cli.ReadLine();
    run.cli.Signal(signal);
    const Ended ended = run.cli.Wait();
    EXPECT_EQ(ended.signal, signal);
    EXPECT_EQ(ended.err, "");
    EXPECT_TRUE(run.LeavesNothing());
  }
}

TEST(CliProcess, AnInterruptedFileEndsWithAWholeRow) {
  const ScratchDirectory directory;
  const std::string path = directory.Write("out.csv", "");
  Process cli(ATWOOD_CLI, Endless("1e-3"), {.output_path = path});
  ASSERT_TRUE(Eventually([&] { return std::filesystem::file_size(path) > 500'000; }));
  cli.Signal(SIGINT);
  EXPECT_EQ(cli.Wait().signal, SIGINT);
  EXPECT_EQ(ReadFile(path).back(), '\n');
}

TEST(CliProcess, CtrlCWorksWhileTheReaderIsStalled) {
  Running run("1e-3");
  run.cli.ReadLine();
  run.cli.Signal(SIGINT);
  EXPECT_TRUE(run.LeavesNothing());
  EXPECT_EQ(run.cli.Wait().signal, SIGINT);
}

TEST(CliProcess, AClosedPipeEndsItQuietlyEvenWithNothingToPrint) {
  for (const char* every : {"1e-3", "1e9"}) {
    Running run(every);
    run.cli.ReadLine();
    run.cli.CloseOutput();
    const Ended ended = run.cli.Wait();
    EXPECT_EQ(ended.signal, SIGPIPE);
    EXPECT_EQ(ended.err, "");
    EXPECT_TRUE(run.LeavesNothing());
  }
}

TEST(CliProcess, AFullDiskIsAFailure) {
  for (const char* command : {"run", "models", "derive"}) {
    const Ended ended = Atwood({command, "pendulum"}, {.output_path = "/dev/full"});
    EXPECT_EQ(ended.exit_code, 1);
    EXPECT_EQ(ended.err, "atwood: cannot write the output: No space left on device\n");
  }
}

TEST(CliProcess, AServerThatDiesIsAFailure) {
  Running run("1e9");
  kill(run.server, SIGKILL);
  const Ended ended = run.cli.Wait();
  EXPECT_EQ(ended.exit_code, 1);
  EXPECT_THAT(ended.err, HasSubstr("the stream broke off"));
  EXPECT_TRUE(run.LeavesNothing());
}

TEST(CliProcess, AnUnreachableServerIsNamed) {
  const DeadPort port;
  const ScratchDirectory directory;
  for (const std::string& address : {port.address(), "unix:" + directory.path() + "/none"}) {
    const Ended ended = Atwood({"models", "--server", address});
    EXPECT_EQ(ended.exit_code, 1);
    EXPECT_THAT(Lines(ended.err),
                testing::ElementsAre(HasSubstr("cannot reach a server at " + address)));
  }
}

TEST(CliProcess, ProxiesAndAnUnusableTmpdirDoNotGetInTheWay) {
  const DeadPort proxy;
  const TestServer server;
  const ScratchDirectory directory;
  const std::string awkward = directory.path() + "/50% of a long " + std::string(100, 'x');
  std::filesystem::create_directory(awkward);
  Surroundings surroundings = {.environment = {"no_proxy=", "no_grpc_proxy=", "TMPDIR=" + awkward}};
  for (const std::string name : {"grpc_proxy", "https_proxy", "http_proxy"}) {
    surroundings.environment.push_back(name + "=http://" + proxy.address());
  }
  EXPECT_EQ(Atwood({"models"}, surroundings).exit_code, 0);
  EXPECT_EQ(Atwood({"models", "--server", server.address()}, surroundings).exit_code, 0);
  EXPECT_EQ(Atwood({"models"}, {.environment = {"TMPDIR=" + directory.path() + "/none"}}).exit_code,
            0);
}

TEST(CliProcess, TheServerIsFoundOnPathIfItIsNotBeside) {
  // Beside the real one, since /tmp may forbid running programs.
  const std::filesystem::path programs = std::filesystem::path(ATWOOD_SERVER).parent_path();
  const std::filesystem::path alone = programs.parent_path() / "tests" / "atwood-alone";
  std::filesystem::copy_file(ATWOOD_CLI, alone, std::filesystem::copy_options::overwrite_existing);
  const ScratchDirectory empty;

  const Ended lost = Process(alone, {"models"}, {.environment = {"PATH=" + empty.path()}}).Wait();
  EXPECT_EQ(lost.exit_code, 1);
  EXPECT_THAT(lost.err, HasSubstr("cannot start atwood-server: it is neither beside"));
  EXPECT_EQ(
      Process(alone, {"models"}, {.environment = {"PATH=" + programs.string()}}).Wait().exit_code,
      0);
  std::filesystem::remove(alone);
}

TEST(CliProcess, ATerminalGetsAProgressLineThatIsErasedAtTheEnd) {
  const int terminal = posix_openpt(O_RDWR | O_NOCTTY | O_NONBLOCK | O_CLOEXEC);
  ASSERT_TRUE(terminal >= 0 && grantpt(terminal) == 0 && unlockpt(terminal) == 0);
  Process cli(ATWOOD_CLI, Endless("1e9"),
              {.environment = {"TERM=xterm"}, .error_path = ptsname(terminal)});
  std::string screen;
  const auto refresh = [&] {
    for (char next = 0; read(terminal, &next, 1) == 1;) screen += next;
  };
  EXPECT_TRUE(Eventually([&] {
    refresh();
    return absl::StrContains(screen, " of 1e+09 s (0%)");
  }));
  cli.Signal(SIGINT);
  cli.Wait();
  refresh();
  EXPECT_THAT(screen, EndsWith("\r\x1b[K"));
  close(terminal);
}

}  // namespace
}  // namespace atwood::harness
