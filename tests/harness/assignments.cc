#include "tests/harness/assignments.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <stdexcept>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "nlohmann/json.hpp"
#include "tests/harness/files.h"

namespace atwood::harness {
namespace {

double Frequency(double stiffness) { return std::sqrt(stiffness / 2); }

std::set<std::string> AllowedVerdicts(const std::string& label) {
  const std::string plain = absl::StrReplaceAll(label, {{"NOT_CORRECT", "PARTIAL_OR_INCORRECT"}});
  std::set<std::string> verdicts;
  for (const absl::string_view name : absl::StrSplit(plain, "_OR_")) {
    verdicts.insert(absl::StrCat("VERDICT_", name));
  }
  return verdicts;
}

}  // namespace

std::string SpringPeriod(double stiffness) {
  return absl::StrFormat("%.8f s", 2 * std::numbers::pi / Frequency(stiffness));
}

std::string SpringTable(double stiffness, int rows) {
  std::string table = "t,x\n";
  for (int row = 0; row < rows; ++row) {
    const double t = 2.0 * row / (rows - 1);
    absl::StrAppendFormat(&table, "%.9f,%+.9f\n", t, 0.5 * std::cos(Frequency(stiffness) * t));
  }
  return table;
}

std::vector<KnownAnswer> KnownAnswers() {
  std::vector<KnownAnswer> answers;
  for (const char* name : {"grading", "as-typed", "sheets", "own-names"}) {
    const std::string folder = absl::StrCat(ATWOOD_TEST_DATA "/", name, "/");
    for (const std::string& line : Lines(ReadFile(folder + "answers.jsonl"))) {
      const auto json = nlohmann::json::parse(line);
      answers.push_back({.assignment_path = folder + json.value("assignment", "") + ".yaml",
                         .part = json.value("part", ""),
                         .text = json.value("answer", ""),
                         .path = json.contains("file") ? folder + json.value("file", "") : "",
                         .verdicts = AllowedVerdicts(json.value("verdict", "")),
                         .why = json.value("why", "")});
    }
  }
  return answers;
}

v1::Submission& Submit(v1::GradeClassRequest& request, const std::string& student,
                       const std::string& part, const std::string& text) {
  v1::Submission& submission = *request.add_submissions();
  submission.set_student(student);
  submission.set_part(part);
  submission.mutable_answer()->set_text(text);
  return submission;
}

double ParameterOf(const client::Client& client, const std::string& assignment,
                   const std::string& student, const std::string& name) {
  auto request = RequestOn<v1::GetProblemRequest>(assignment);
  request.set_student(student);
  const v1::GetProblemResponse response =
      client.GetProblem(request, {.wait_for_quota = true}).value();
  for (const v1::Quantity& parameter : response.problem().parameters()) {
    if (parameter.name() == name) return parameter.value();
  }
  throw std::runtime_error("the problem does not show " + name);
}

ClassResults GradeAll(const client::Client& client, const v1::GradeClassRequest& request) {
  ClassResults all;
  const auto stream = client.GradeClass(request);
  for (v1::GradeClassResponse message; stream->Read(message);) {
    const auto& results = message.batch().results();
    all.results.insert(all.results.end(), results.begin(), results.end());
    if (message.has_summary()) all.summary = message.summary();
  }
  all.status = stream->Finish();
  std::ranges::sort(all.results, {}, &v1::SubmissionResult::index);
  return all;
}

}  // namespace atwood::harness
