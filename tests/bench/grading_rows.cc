// The grader, through a real server with one worker. Times are the processor time of the server's
// whole process, which other work on the machine disturbs least.

#include <algorithm>
#include <ctime>
#include <functional>
#include <map>
#include <set>
#include <stdexcept>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "tests/bench/contest.h"
#include "tests/bench/costly_answers.h"
#include "tests/bench/rows.h"
#include "tests/core/harness.h"
#include "tests/harness/assignments.h"
#include "tests/harness/files.h"
#include "tests/harness/five_problems.h"
#include "tests/harness/test_server.h"

namespace atwood {
namespace {

using harness::RequestOn;

constexpr char kAssignmentFile[] = "tests/data/grading/swinging-atwood.yaml";

class MeteredServer {
 public:
  const client::Client& client() const { return client_; }

  double SecondsFor(const std::function<void()>& job) {
    const double before = Used();
    job();
    return Used() - before;
  }

 private:
  double Used() {
    clockid_t clock = 0;
    timespec time = {};
    if (clock_getcpuclockid(server_.process().pid(), &clock) != 0 ||
        clock_gettime(clock, &time) != 0) {
      throw std::runtime_error("the server has gone");
    }
    return static_cast<double>(time.tv_sec) + 1e-9 * static_cast<double>(time.tv_nsec);
  }

  harness::TestServer server_{{"--user-calls-per-second", "off", "--server-calls-per-second", "off",
                               "--user-compute-per-hour", "off", "--log-level", "error"}};
  client::Client client_ = server_.Connect();
};

// Right answers to all six parts, with the student's own number and a table of 201 rows.
void AddStudent(const client::Client& client, const std::string& student,
                v1::GradeClassRequest& request) {
  const std::string& text = request.assignment().text();
  const size_t model = text.find("model:\n") + sizeof("model:");
  v1::SimulateRequest run = harness::TextRun(text.substr(model, text.find("parts:") - model));
  v1::Setting& mass = *run.add_settings();
  mass.set_name("M");
  mass.set_value(absl::StrFormat("%.17g", harness::ParameterOf(client, text, student, "M")));
  run.set_end_time(2);
  run.set_frame_interval(0.01);
  const auto columns = harness::Record(*client.Simulate(run)).columns;
  std::string table = "t,r,theta\n";
  for (size_t row = 0; row < columns.at(0).size(); ++row) {
    absl::StrAppend(&table, columns[0][row], ",", columns[1][row], ",", columns[2][row], "\n");
  }
  const std::pair<std::string, std::string> answers[] = {
      {"lagrangian", "1/2 (M + m) r'^2 + 1/2 m r^2 theta'^2 - Mgr + mgr cos theta"},
      {"motion",
       "(M + m) r'' = m r theta'^2 + g(m cos theta - M); r theta'' + 2 r' theta' = -g sin theta"},
      {"tension", "Mm(r theta'^2 + g(1 + cos theta))/(M + m)"},
      {"second",
       "r^2 theta' (r' cos(theta/2) - r theta' sin(theta/2)/2) + g r^2 sin(theta/2) "
       "cos(theta/2)^2"},
      {"reach", absl::StrCat(columns[1].back(), " m")},
      {"computed", table}};
  for (const auto& [part, answer] : answers) harness::Submit(request, student, part, answer);
}

// Grades `request` on a server that has never seen its assignment.
void TimeClass(Bench& bench, const v1::GradeClassRequest& request, int most_seconds) {
  MeteredServer server;
  harness::ClassResults all;
  double seconds = 0;
  const Timing wall = Timed([&] {
    seconds = server.SecondsFor([&] { all = harness::GradeAll(server.client(), request); });
    return 0;
  });
  const auto correct = std::ranges::count_if(all.results, [](const v1::SubmissionResult& result) {
    return result.grade().verdict() == v1::VERDICT_CORRECT;
  });
  absl::PrintF(
      "  %d answers in %.2f s, and %.2f s by the clock; %s\n  %s\n", all.results.size(), seconds,
      wall.seconds,
      bench.scoreboard.Require(absl::StrCat("under ", most_seconds, " s"), seconds < most_seconds),
      bench.scoreboard.Require("every answer CORRECT", correct == request.submissions_size()));
}

}  // namespace

void AnswersRow(Bench& bench) {
  MeteredServer server;
  std::vector<std::pair<v1::GradeAnswerRequest, std::set<std::string>>> cases;
  for (const harness::KnownAnswer& known : harness::KnownAnswers()) {
    const std::string text = harness::ReadFile(known.assignment_path);
    const v1::Problem problem =
        OrFail(server.client().GetProblem(RequestOn<v1::GetProblemRequest>(text))).problem();
    const v1::PartKind kind =
        std::ranges::find(problem.parts(), known.part, &v1::ProblemPart::name)->kind();
    if (kind == v1::PART_KIND_NUMBER || kind == v1::PART_KIND_TRAJECTORY) continue;
    auto request = RequestOn<v1::GradeAnswerRequest>(text);
    request.set_part(known.part);
    request.mutable_answer()->set_text(known.text);
    cases.emplace_back(request, known.verdicts);
  }
  bool all_right = true;
  std::vector<double> seconds(bench.rounds);
  for (double& each : seconds) {
    each = server.SecondsFor([&] {
      for (const auto& [request, verdicts] : cases) {
        const v1::Verdict verdict = OrFail(server.client().GradeAnswer(request)).grade().verdict();
        all_right &= verdicts.contains(v1::Verdict_Name(verdict));
      }
    });
  }
  const double rate = static_cast<double>(cases.size()) / Median(seconds);
  absl::PrintF("  %d answers, a call for each, in %.4f s: %.0f a second%s\n  %s\n", cases.size(),
               Median(seconds), rate, bench.scoreboard.Judge("answers a second", rate, {500}),
               bench.scoreboard.Require("every verdict as expected", all_right));
}

void ClassRow(Bench& bench) {
  constexpr int kStudents = 1000;
  auto request = RequestOn<v1::GradeClassRequest>(
      ProjectFile(kAssignmentFile) +
      "seed: bench\nvary: {M: {from: 2.9 kg, to: 3.2 kg, step: 0.00001 kg}}\n");
  const MeteredServer students;
  for (int i = 0; i < kStudents; ++i) AddStudent(students.client(), absl::StrCat("s", i), request);

  TimeClass(bench, request, 30);
}

void SheetsRow(Bench& bench) {
  constexpr int kStudents = 1000;
  auto request = RequestOn<v1::GradeClassRequest>(harness::kFiveProblems);
  const MeteredServer students;
  for (int i = 0; i < kStudents; ++i) {
    harness::SolveFiveProblems(students.client(), absl::StrCat("s", i), request);
  }
  TimeClass(bench, request, 15);
}

void CostliestRow(Bench& bench) {
  // "About a second", with room for a slower core.
  constexpr double kMostSeconds = 1.5;
  constexpr int kShown = 8;
  MeteredServer server;
  std::multimap<double, std::string, std::greater<>> costs;
  const auto measure = [&](const std::string& file, void (*for_each)(const AnswerVisitor&)) {
    auto request = RequestOn<v1::GradeAnswerRequest>(ProjectFile(file));
    OrFail(
        server.client().GetProblem(RequestOn<v1::GetProblemRequest>(request.assignment().text())));
    for_each([&](const std::string& part, const std::string& name, const std::string& bytes) {
      request.set_part(part);
      request.mutable_answer()->set_file(bytes);
      v1::Verdict verdict = v1::VERDICT_UNSPECIFIED;
      const double seconds = server.SecondsFor(
          [&] { verdict = OrFail(server.client().GradeAnswer(request)).grade().verdict(); });
      costs.emplace(seconds, absl::StrCat(part, ": ", name, " (", v1::Verdict_Name(verdict), ")"));
    });
  };
  measure(kAssignmentFile, &ForEachCostlyAnswer);
  measure("tests/bench/models/every-kind.yaml", &ForEachCostlyAnswerOfOtherKinds);
  auto next = costs.begin();
  for (int i = 0; i < kShown; ++i, ++next)
    absl::PrintF("  %.3f s  %s\n", next->first, next->second);
  absl::PrintF("  %s\n", bench.scoreboard.Require(
                             absl::StrFormat("each of %d under %g s", costs.size(), kMostSeconds),
                             costs.begin()->first < kMostSeconds));
}

}  // namespace atwood
