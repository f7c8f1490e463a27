// `atwood-server key` and `atwood-server token`, run as an operator runs them.

#include <deque>
#include <filesystem>
#include <string>
#include <vector>

#include "absl/strings/str_split.h"
#include "absl/time/clock.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "server/auth/token.h"
#include "tests/harness/files.h"
#include "tests/harness/process.h"

namespace atwood::server {
namespace {

namespace fs = std::filesystem;
using harness::Ended;
using harness::Lines;
using harness::Process;
using harness::ReadFile;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;

constexpr fs::perms kOwnerOnly = fs::perms::owner_read | fs::perms::owner_write;

class KeyCommands : public testing::Test {
 protected:
  Ended Run(const std::vector<std::string>& arguments, harness::Surroundings surroundings = {}) {
    surroundings.environment = {"ATWOOD_KEY_FILE=" + path_};
    Ended ended = Process(ATWOOD_SERVER, arguments, surroundings).Wait();
    printed_ += ended.out + ended.err;
    return ended;
  }

  std::string LineOf(const std::vector<std::string>& arguments) {
    const Ended ended = Run(arguments);
    EXPECT_EQ(ended.exit_code, 0) << ended.err;
    EXPECT_EQ(Lines(ended.out).size(), 1);
    return Lines(ended.out).at(0);
  }

  void ExpectFailure(const std::vector<std::string>& arguments, int code,
                     const std::string& words) {
    const std::string before = ReadFile(path_);
    const Ended ended = Run(arguments);
    EXPECT_EQ(ended.exit_code, code) << words;
    EXPECT_EQ(ended.out, "");
    EXPECT_THAT(ended.err, HasSubstr(words));
    EXPECT_EQ(ReadFile(path_), before);
  }

  KeyRing Ring() const { return KeyRing::Read(path_).value(); }
  std::string Token() { return LineOf({"token", "--subject", "ada"}); }
  static bool Holds(const KeyRing& ring, const std::string& token) {
    return VerifyToken(ring, token, absl::Now()).ok();
  }

  harness::ScratchDirectory directory_;
  std::string path_ = directory_.path() + "/keys.json";
  std::string printed_;
  std::string first_ = LineOf({"key", "new"});
};

TEST_F(KeyCommands, NewIsPrivateAndNeverOverwrites) {
  EXPECT_EQ(fs::status(path_).permissions(), kOwnerOnly);
  ExpectFailure({"key", "new"}, 1, "File exists");
  EXPECT_EQ(std::distance(fs::directory_iterator(directory_.path()), {}), 1);
  const std::string other = directory_.path() + "/other.json";
  EXPECT_NE(LineOf({"key", "new", "--key-file", other}), first_);
  EXPECT_NE(KeyRing::Read(other)->signer().tokens.Sign({}), Ring().signer().tokens.Sign({}));
}

TEST_F(KeyCommands, OldTokensHoldUntilTheirKeyIsRetired) {
  const std::string old_token = Token();
  ExpectFailure({"key", "retire", first_}, 1, "the last key");
  const std::string second = LineOf({"key", "rotate"});
  EXPECT_THAT(Lines(Run({"key", "list"}).out),
              ElementsAre(second + "\tsigns", first_ + "\tverifies"));
  const std::string new_token = Token();
  EXPECT_TRUE(Holds(Ring(), old_token));
  ExpectFailure({"key", "retire", second}, 1, "the key that signs");
  ExpectFailure({"key", "retire", "other"}, 1, "key list");

  LineOf({"key", "retire", first_});
  EXPECT_FALSE(Holds(Ring(), old_token));
  EXPECT_TRUE(Holds(Ring(), new_token));
  EXPECT_EQ(fs::status(path_).permissions(), kOwnerOnly);
  const std::string text = ReadFile(path_);
  EXPECT_THAT(printed_, Not(HasSubstr(text.substr(text.find("\"k\": \"") + 6, 20))));
}

TEST_F(KeyCommands, AReplicaOneStepBehindTakesEveryTokenOfAStagedRotation) {
  const KeyRing before = Ring();
  const std::string staged = LineOf({"key", "rotate", "--stage"});
  EXPECT_TRUE(Holds(before, Token()));
  const KeyRing between = Ring();
  LineOf({"key", "rotate", "--promote", staged});
  EXPECT_EQ(Ring().signer().id, staged);
  EXPECT_TRUE(Holds(between, Token()));
  EXPECT_FALSE(Holds(before, Token()));
}

TEST_F(KeyCommands, RotationsAtOnceLoseNoKey) {
  std::deque<Process> rotations;
  for (int i = 0; i < 6; ++i) {
    rotations.emplace_back(ATWOOD_SERVER,
                           std::vector<std::string>{"key", "rotate", "--key-file", path_});
  }
  for (Process& rotation : rotations) EXPECT_EQ(rotation.Wait().exit_code, 0);
  EXPECT_EQ(Ring().keys().size(), 7);
}

TEST_F(KeyCommands, AnEditKeepsLinksGroupAccessAndUnknownMembers) {
  directory_.Write("keys.json", "{\"note\": \"mine\"," + ReadFile(path_).substr(1));
  fs::permissions(path_, kOwnerOnly | fs::perms::group_read);
  const std::string link = directory_.path() + "/link";
  fs::create_symlink(path_, link);
  LineOf({"key", "rotate", "--key-file", link});
  EXPECT_EQ(Ring().keys().size(), 2);
  EXPECT_THAT(ReadFile(path_), HasSubstr("mine"));
  EXPECT_EQ(fs::status(path_).permissions(), kOwnerOnly | fs::perms::group_read);

  directory_.Write("keys.json", "precious");
  ExpectFailure({"key", "rotate"}, 1, "not JSON");
}

TEST_F(KeyCommands, ATokenHasWhatWasAskedFor) {
  const absl::Time start = absl::Now();
  const std::string token =
      LineOf({"token", "--subject", "lms", "--role", "instructor", "--expires", "2d", "--quota",
              "streams=500", "upload-bytes=1KiB", "--quota", "compute_per_hour=off"});
  const Caller caller = VerifyToken(Ring(), token, start + absl::Hours(47)).value();
  EXPECT_EQ(caller.subject, "lms");
  EXPECT_EQ(caller.role, Role::kInstructor);
  EXPECT_EQ(
      caller.quota,
      (LimitOverrides{{"streams", 500}, {"upload_bytes", 1024}, {"compute_per_hour", kNoLimit}}));
  EXPECT_FALSE(VerifyToken(Ring(), token, absl::Now() + absl::Hours(48)).ok());
}

TEST_F(KeyCommands, MistakesAreNamed) {
  ExpectFailure({"token"}, 2, "--subject or --roster");
  ExpectFailure({"token", "--subject", "a\tb"}, 2, "control character");
  ExpectFailure({"token", "--subject", "a", "--role", "dean"}, 2, "--role");
  ExpectFailure({"token", "--subject", "a", "--expires", "30"}, 2, "with a unit");
  ExpectFailure({"token", "--subject", "a", "--expires", "0s"}, 2, "between 1s and 3650d");
  ExpectFailure({"token", "--subject", "a", "--quota", "stream=1"}, 2, "streams, calls_per_second");
  ExpectFailure({"token", "--subject", "a", "--quota", "streams=0"}, 2, "above zero");
  ExpectFailure({"key"}, 2, "key --help");
  ExpectFailure({"--workers", "2", "key", "list"}, 2, "is for serving");
  EXPECT_EQ(Run({"token", "--subject", "a"}, {.output_path = "/dev/full"}).exit_code, 1);
}

TEST_F(KeyCommands, ARosterGivesATokenForEachRowOrNone) {
  const Ended ended = Run({"token", "--roster", "-", "--role", "instructor"},
                          {.input = "name;login;role\r\nA;=ada;\r\nE;emmy;student\r\n"});
  EXPECT_THAT(ended.err, HasSubstr("column `login`"));
  const std::vector<std::string> lines = Lines(ended.out);
  ASSERT_THAT(lines,
              ElementsAre("subject,role,expires,token", testing::StartsWith("'=ada,instructor,"),
                          testing::StartsWith("emmy,student,")));
  const std::vector<std::string> cells = absl::StrSplit(lines[1], ',');
  const Caller caller = VerifyToken(Ring(), cells.at(3), absl::Now()).value();
  EXPECT_EQ(caller.subject, "=ada");
  EXPECT_EQ(caller.role, Role::kInstructor);

  ExpectFailure({"token", "--roster", directory_.Write("twice.csv", "ada\nemmy\nAda\n")}, 1,
                "line 3");
}

}  // namespace
}  // namespace atwood::server
