// The clients on a server for a class: TLS, sign-in, quotas and pacing.

#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "client/cpp/address.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/harness/credentials.h"
#include "tests/harness/files.h"
#include "tests/harness/models.h"
#include "tests/harness/test_server.h"

namespace atwood::harness {
namespace {

using Arguments = std::vector<std::string>;
using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::StartsWith;

Ended On(const TestServer& server, Arguments arguments, const Surroundings& surroundings = {}) {
  arguments.insert(arguments.end(), {"--server", server.address()});
  return Atwood(arguments, surroundings);
}

// Only the text is looked at: nothing is resolved or contacted.
TEST(Address, OnlyWhatIsSurelyHereIsOnThisMachine) {
  for (const char* address :
       {"localhost:1", "LocalHost", "127.0.0.1:1", "127.8.9.10", "[::1]:1", "::1", "0.0.0.0:1",
        "[::ffff:127.0.0.1]:1", "unix:/a", "unix-abstract:a", "dns:///localhost:1",
        "ipv4:127.0.0.1:1,127.0.0.2:1", "ipv6:[::1]:1"}) {
    EXPECT_TRUE(client::cpp_internal::IsOnThisMachine(address)) << address;
  }
  for (const char* address :
       {"127.example.com:1", "127.0.0.1.example.com:1", "localhost.example.com:1", "128.0.0.1:1",
        "localhost:1@example.com", "[::2]:1", "[::ffff:192.0.2.1]:1", "dns://192.0.2.1/localhost:1",
        "ipv4:127.0.0.1:1,192.0.2.1:1", "ipv4:", ":1", "[", ""}) {
    EXPECT_FALSE(client::cpp_internal::IsOnThisMachine(address)) << address;
  }
}

TEST(CliServer, TheVariableNamesTheServerUnlessTheFlagDoes) {
  const TestServer server;
  const DeadPort dead;
  EXPECT_EQ(Atwood({"models"}, {.environment = {"ATWOOD_SERVER=" + server.address()}}).exit_code,
            0);
  EXPECT_EQ(On(server, {"models"}, {.environment = {"ATWOOD_SERVER=" + dead.address()}}).exit_code,
            0);
  EXPECT_TRUE(server.CallsEnded("ListModels", "OK", 2));
}

TEST(CliServer, SettingsForASharedServerDoNotReachThePrivateOne) {
  const Ended ended =
      Atwood({"run", "pendulum"},
             {.environment = {"ATWOOD_SERVER=", "ATWOOD_CA_FILE=/none", "ATWOOD_KEY_FILE=/none",
                              "ATWOOD_TOKEN=a\nb", "ATWOOD_USER_FRAMES_PER_CALL=1"}});
  EXPECT_EQ(ended.exit_code, 0) << ended.err;
  EXPECT_THAT(Atwood({"models", "--tls"}).err, HasSubstr("name it with --server"));
}

TEST(CliSignIn, ATokenComesFromTheVariableOrAFileOfAnyEditor) {
  const Keys keys;
  const TestServer server(Arguments{"--key-file", keys.path()});
  const std::string token = keys.Token("ada");
  EXPECT_EQ(On(server, {"models"}, {.environment = {"ATWOOD_TOKEN=" + token + "\n"}}).exit_code, 0);

  std::string utf16 = "\xFF\xFE";
  for (const char letter : token + "\r\n") utf16 += {letter, '\0'};
  const ScratchDirectory directory;
  for (const std::string& contents : {token, "\xEF\xBB\xBF " + token + "\r\n", utf16}) {
    const Ended ended =
        On(server, {"run", "pendulum", "--token-file", directory.Write("t", contents)},
           {.environment = {"ATWOOD_TOKEN=stale"}});
    EXPECT_EQ(ended.exit_code, 0) << ended.err;
  }
}

TEST(CliSignIn, EveryCommandSaysHowToPassAToken) {
  const Keys keys;
  const TestServer server(Arguments{"--key-file", keys.path()});
  for (const Arguments& arguments :
       std::vector<Arguments>{{"models"},
                              {"derive", "pendulum"},
                              {"run", "pendulum"},
                              {"modes", "pendulum"},
                              {"compare", "pendulum"},
                              {"lyapunov", "pendulum"},
                              {"poincare", "pendulum"},
                              {"sweep", "pendulum", "--vary", "l=1"}}) {
    const Ended ended = On(server, arguments);
    EXPECT_EQ(ended.exit_code, 1);
    EXPECT_THAT(ended.err, AllOf(StartsWith("atwood: sign-in failed"), HasSubstr("ATWOOD_TOKEN"),
                                 HasSubstr("--token-file")));
  }
}

TEST(CliSignIn, NoMistakeShowsTheToken) {
  const TestServer server;
  const ScratchDirectory directory;
  for (const Arguments& arguments :
       std::vector<Arguments>{{"models", "--token", "SECRET"},
                              {"models", "--token=SECRET"},
                              {"models", "--token-file", "SECRET"},
                              {"models", "--token-file", directory.Write("empty", " \n")},
                              {"models", "--token-file", directory.Write("two", "SECRET\nSECRET")},
                              {"models", "--token-file", directory.Write("quoted", "“SECRET”")}}) {
    const Ended ended = On(server, arguments);
    EXPECT_EQ(ended.exit_code, 2);
    EXPECT_THAT(ended.err, AllOf(HasSubstr("token"), Not(HasSubstr("SECRET"))));
  }
}

TEST(CliSignIn, WithheldEquationsFailDeriveAndNothingElse) {
  const Keys keys;
  const TestServer server(Arguments{"--key-file", keys.path(), "--hide-equations"});
  const Surroundings student = {.environment = {"ATWOOD_TOKEN=" + keys.Token("ada")}};
  const Ended ended = On(server, {"derive", "pendulum"}, student);
  EXPECT_EQ(ended.exit_code, 1);
  EXPECT_EQ(ended.out, "");
  EXPECT_THAT(ended.err, HasSubstr("keeps derived equations from your role"));
  EXPECT_EQ(On(server, {"models", "pendulum"}, student).exit_code, 0);
  // The name of a conserved momentum would give a part of the derivation away.
  const Arguments run = {"run", "charge-in-magnetic-field"};
  EXPECT_THAT(Atwood(run).err, HasSubstr("p_z drift"));
  EXPECT_THAT(On(server, run, student).err,
              AllOf(HasSubstr("energy drift"), Not(HasSubstr("p_z"))));
}

TEST(CliTls, EachMismatchIsNamedWithItsWayOut) {
  const Certificate certificate, other;
  const Arguments flags = {"--tls-cert", certificate.certificate_path(), "--tls-key",
                           certificate.key_path()};
  const TestServer secure(flags), misnamed(flags, "127.0.0.2:0"), plain;
  const Arguments trusting = {"models", "--ca-file", certificate.certificate_path()};
  const Surroundings variable = {
      .environment = {"ATWOOD_CA_FILE=" + certificate.certificate_path()}};
  EXPECT_EQ(On(secure, trusting).exit_code, 0);
  EXPECT_EQ(On(secure, {"models"}, variable).exit_code, 0);
  EXPECT_EQ(On(plain, {"models", "--plaintext"}, variable).exit_code, 0);

  EXPECT_THAT(On(secure, {"models"}).err, HasSubstr("may want TLS; try --tls"));
  EXPECT_THAT(On(plain, trusting).err, HasSubstr("it does not use TLS; pass --plaintext"));
  EXPECT_THAT(On(misnamed, trusting).err, HasSubstr("certificate is for another name"));
  const auto is_untrusted = AllOf(HasSubstr("trusted authority"), HasSubstr("--ca-file"));
  EXPECT_THAT(On(secure, {"models", "--tls"}).err, is_untrusted);
  EXPECT_THAT(On(secure, {"models", "--ca-file", other.certificate_path()}).err, is_untrusted);
  EXPECT_THAT(On(secure, {"models", "--ca-file", certificate.key_path()}).err,
              HasSubstr("not in PEM form"));
}

TEST(CliQuota, ARefusalSaysWhenToTryAgain) {
  const Keys keys;
  const TestServer server(Arguments{"--key-file", keys.path(), "--user-streams", "1"});
  const std::string token = keys.Token("ada");
  const auto open = server.Connect({.token = token}).Simulate(EndlessRun(1e-3));
  v1::SimulateResponse header;
  ASSERT_TRUE(open->Read(header));
  const Ended ended = On(server, {"run", "pendulum", "--resume-for", "2"},
                         {.environment = {"ATWOOD_TOKEN=" + token}});
  EXPECT_EQ(ended.exit_code, 1);
  EXPECT_THAT(ended.err, HasSubstr("Note: waiting (your quota of 1 open calls is used up)"));
  EXPECT_THAT(ended.err, testing::ContainsRegex("\nTry again in [0-9]+s\\.\n$"));
}

TEST(CliQuota, ASpentBudgetKeepsTheRowsSoFarAndFails) {
  const Keys keys;
  const TestServer server(Arguments{"--key-file", keys.path(), "--user-compute-per-call", "0.3"});
  const Surroundings student = {.input = kOscillator,
                                .environment = {"ATWOOD_TOKEN=" + keys.Token("ada")}};
  // The row of the comparison waits for that of auto, which never comes.
  for (const auto& [arguments, row] : std::vector<std::pair<Arguments, std::string>>{
           {{"run", "-", "--until", "1e9", "--every", "1"}, "\n1,"},
           {{"lyapunov", "-", "--until", "1e9", "--every", "1"}, "\n1,"},
           {{"poincare", "-", "--until", "1e9"}, "\n0,"},
           {{"sweep", "-", "--vary", "k=18,1e18"}, "\n18,completed,"},
           {{"compare", "-", "--methods", "rk4:0.1,glrk4:1e-10,auto"}, "\nrk4,0.1,completed,"}}) {
    Arguments in_csv = arguments;
    in_csv.insert(in_csv.end(), {"--format", "csv"});
    const Ended ended = On(server, in_csv, student);
    EXPECT_EQ(ended.exit_code, 1) << arguments[0];
    EXPECT_THAT(ended.out.substr(0, 2000), HasSubstr(row));
    EXPECT_THAT(ended.err, AllOf(HasSubstr("was cut short"), HasSubstr("compute"),
                                 HasSubstr("The results so far are good")));
  }
}

TEST(CliSpeed, PacingTakesItsTimeAndChangesNoByte) {
  for (const char* format : {"table", "csv", "jsonl"}) {
    Arguments arguments = {"run", "bouncing-ball", "--until", "3", "--format", format};
    const Ended at_once = Atwood(arguments);
    arguments.insert(arguments.end(), {"--speed", "3"});
    const absl::Time start = absl::Now();
    const Ended paced = Atwood(arguments);
    EXPECT_GT(absl::Now() - start, absl::Seconds(0.5));  // No machine is too slow for this.
    EXPECT_EQ(paced.exit_code, 0);
    EXPECT_EQ(paced.out, at_once.out);
  }
  EXPECT_THAT(Atwood({"run", "pendulum", "--speed", "fast"}).err, HasSubstr("--speed takes"));
  EXPECT_EQ(Atwood({"run", "pendulum", "--speed", "0"}).exit_code, 2);
}

}  // namespace
}  // namespace atwood::harness
