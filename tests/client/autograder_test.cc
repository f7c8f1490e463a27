// The templates in deploy/, run in mocks of the folders that Gradescope and PrairieLearn lay out.

#include <filesystem>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "nlohmann/json.hpp"
#include "tests/harness/assignments.h"
#include "tests/harness/files.h"
#include "tests/harness/process.h"

namespace atwood::harness {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::json;
using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;

constexpr char kMarkup[] = "<img src=x>";

class Platform : public testing::Test {
 protected:
  // In the platform's folder, with the programs on the path.
  Ended Shell(const std::string& command) const {
    const std::string bin = fs::path(ATWOOD_CLI).parent_path();
    return Process("/bin/sh", {"-ec", "PATH=$ATWOOD_BIN:$PATH; " + command},
                   {.environment = {"ATWOOD_BIN=" + bin, "DEPLOY=" ATWOOD_SOURCE_DIR "/deploy",
                                    "AUTOGRADER_ROOT=" + root.path(), "GRADE_ROOT=" + root.path()},
                    .directory = root.path()})
        .Wait();
  }
  void Put(const std::string& name, const std::string& contents) const {
    fs::create_directories(fs::path(root.path() + "/" + name).parent_path());
    root.Write(name, contents);
  }
  Json Results(const std::string& script) const {
    const Ended ended = Shell(script);
    EXPECT_EQ(ended.exit_code, 0) << ended.err;
    const std::string text = ReadFile(root.path() + "/results/results.json");
    EXPECT_LT(text.size(), 1'000'000);
    return Json::parse(text);
  }
  double StiffnessOf(const std::string& student) const {
    const Ended ended = Atwood({"problem", spring, "--student", student, "--format", "json"});
    return Json::parse(ended.out)["parameters"][1]["value"];
  }

  ScratchDirectory root;
  std::string spring = root.Write("spring.yaml", kSpring);
};

class Gradescope : public Platform {
 protected:
  void SetUp() override {
    const Ended ended = Shell(R"("$DEPLOY/gradescope/make-autograder.sh" spring.yaml autograder.zip
        python3 -m zipfile --extract autograder.zip source
        sh source/setup.sh)");
    ASSERT_EQ(ended.exit_code, 0) << ended.err;
    Put("submission_metadata.json",
        R"({"users": [{"email": "bo@x.edu"}, {"email": "ada@x.edu"}]})");
  }

  static constexpr char kRun[] = "sh source/run_autograder";
};

TEST_F(Gradescope, GradesEachFileOnTheStudentsOwnNumbersAndExplainsTheRest) {
  const double k = StiffnessOf("ada@x.edu");
  Put("submission/week 3/Lagrangian (1).TXT", "\xBD m x'\xB2 - k x\xB2\r\n");
  Put("submission/motion.txt.txt", kWrongEquation);
  Put("submission/period", SpringPeriod(k));
  Put("submission/path.csv", SpringTable(k));
  Put("submission/path.py", "print()");
  Put("submission/__MACOSX/path.csv", "");
  Json results = Results(kRun);
  std::vector<double> scores;
  for (const Json& test : results["tests"]) {
    scores.push_back(test["score"]);
    EXPECT_EQ(test["output_format"], "text");
    EXPECT_EQ(test["name_format"], "text");
  }
  EXPECT_THAT(scores, testing::ElementsAre(1, 3, 1, 4)) << results;
  EXPECT_EQ(results["tests"][0]["max_score"], 2);
  EXPECT_EQ(results["output_format"], "text");
  EXPECT_THAT(results["output"].dump(),
              AllOf(HasSubstr(absl::StrCat("k = ", k)), HasSubstr("`path.py`")));

  fs::remove_all(root.path() + "/submission");
  Put("submission/my work.docx", "");
  Put("submission/period.txt", "1");
  Put("submission/old/period.txt", "2");
  Put("submission/path.xlsx", std::string("PK\3\4\0\0", 6));
  fs::create_symlink(spring, root.path() + "/submission/motion.txt");
  results = Results(kRun);
  EXPECT_THAT(results["output"].dump(), HasSubstr("`my work.docx`"));
  EXPECT_THAT(results["tests"][0].dump(), HasSubstr("named `lagrangian.txt`"));
  EXPECT_THAT(results["tests"][1].dump(), HasSubstr("named `motion.txt`"));
  EXPECT_THAT(results["tests"][2].dump(), HasSubstr("`old/period.txt` and `period.txt`"));
  EXPECT_THAT(results["tests"][3].dump(), AllOf(HasSubstr("INVALID"), HasSubstr("CSV")));

  // A workbook is taken before the script that made it.
  Put("submission/path.py", "print()");
  EXPECT_THAT(Results(kRun)["tests"][3].dump(), HasSubstr("zip archive is damaged"));

  // Without a student there is no telling whose numbers to use.
  Put("submission_metadata.json", R"({"users": [{"name": "Ada"}]})");
  EXPECT_EQ(Shell(kRun).exit_code, 2);
  EXPECT_FALSE(fs::exists(root.path() + "/results/results.json"));
}

TEST_F(Gradescope, ANewMemberOfAGroupCostsNothingAndAnInstructorsTestIsGraded) {
  const std::vector<std::pair<const char*, const char*>> cases = {
      {"zoe@x.edu", R"({"users": [{"email": "ada@x.edu"}, {"email": "zoe@x.edu"}]})"},
      {"ada@x.edu", R"({"users": [{"email": "zoe@x.edu"}, {"email": "ada@x.edu"}]})"},
      {"test", R"({"users": []})"}};
  ASSERT_NE(StiffnessOf("ada@x.edu"), StiffnessOf("zoe@x.edu"));
  for (const auto& [student, metadata] : cases) {
    const double k = StiffnessOf(student);
    Put("submission_metadata.json", metadata);
    Put("submission/period.txt", SpringPeriod(k));
    Json results = Results(kRun);
    EXPECT_EQ(results["tests"][2]["score"], 1) << student;
    EXPECT_THAT(results["output"].dump(), HasSubstr(absl::StrCat("k = ", k)));
  }
}

class PrairieLearn : public Platform {
 protected:
  void SetUp() override {
    const Ended made = Shell(absl::StrCat(kMake, R"(
        cp -r question/tests tests
        cd question
        python3 -B -c 'import json, server
data = {"params": {}, "options": {"question_path": "."}}
server.generate(data)
print(json.dumps(data))')"));
    ASSERT_EQ(made.exit_code, 0) << made.err;
    data = Json::parse(made.out);
  }

  Json ResultsOf(const Json& answers) {
    data["submitted_answers"] = answers;
    Put("data/data.json", data.dump());
    return Results("tests/grade.sh");
  }

  static constexpr char kMake[] =
      R"("$DEPLOY/prairielearn/make-question.sh" spring.yaml question image 5)";
  Json data;
};

TEST_F(PrairieLearn, GradesOnTheNumbersThatTheQuestionShowed) {
  const std::string shown = data["params"]["problems"][0]["parameters"];
  const double k = std::stod(shown.substr(shown.find("k = ") + 4));
  EXPECT_THAT(data.dump(), Not(HasSubstr("sqrt")));
  Put("student/path.csv", SpringTable(k));
  const Json results =
      ResultsOf({{"lagrangian", ""}, {"motion", kSpringEquation}, {"period", SpringPeriod(k)}});
  EXPECT_EQ(results["gradable"], true);
  EXPECT_EQ(results["score"], 0.8);
  EXPECT_EQ(results["tests"][0]["message"], "Not answered.");
  EXPECT_EQ(results["tests"][3]["points"], 4);

  const std::string info = ReadFile(root.path() + "/question/info.json");
  EXPECT_EQ(Json::parse(info)["externalGradingOptions"]["image"], "image");
  EXPECT_EQ(Shell(kMake).exit_code, 0);
  EXPECT_EQ(ReadFile(root.path() + "/question/info.json"), info) << "the uuid must stay";
}

TEST_F(PrairieLearn, WhatCannotBeReadCostsNoAttemptAndTellsNothingOfTheRest) {
  const auto expect_free = [](const Json& results, const std::string& cause) {
    EXPECT_EQ(results["gradable"], false);
    EXPECT_EQ(results.size(), 2);
    EXPECT_THAT(results["format_errors"].dump(), AllOf(HasSubstr(cause), Not(HasSubstr("<"))));
  };
  expect_free(ResultsOf({{"motion", kSpringEquation}, {"lagrangian", kMarkup}}), "lagrangian: ");
  expect_free(ResultsOf({{"period", std::string(2'000'000, '<')}}), "period: ");
  expect_free(ResultsOf(Json::object()), "No part was answered");
  Put(absl::StrCat("student/", kMarkup), "");
  expect_free(ResultsOf({{"motion", kSpringEquation}}), "img src=x");
  Put("tests/assignment.yaml", "parts: {secret");
  expect_free(ResultsOf({{"motion", kSpringEquation}}), "tell your instructor");
}

TEST_F(PrairieLearn, ResultsStaySmallWithTheMostPartsAndLongAnswers) {
  std::string assignment = "model: pendulum\nparts:\n", answer = "m";
  for (int i = 0; i < 400; ++i) absl::StrAppend(&answer, "+", i + 2, "m sin(theta)");
  Json answers;
  for (int i = 0; i < 64; ++i) {
    absl::StrAppend(&assignment, "  p", i, ": {kind: formula, answer: m}\n");
    answers[absl::StrCat("p", i)] = answer;
  }
  Put("tests/assignment.yaml", assignment);
  EXPECT_EQ(ResultsOf(answers)["tests"].size(), 64);
}

}  // namespace
}  // namespace atwood::harness
