#include "tests/harness/five_problems.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

#include "absl/strings/str_cat.h"
#include "tests/harness/assignments.h"

namespace atwood::harness {

void SolveFiveProblems(const client::Client& client, const std::string& student,
                       v1::GradeClassRequest& request) {
  constexpr double kGravity = 9.81;
  auto question = RequestOn<v1::GetProblemRequest>(kFiveProblems);
  question.set_student(student);
  const v1::Problem sheet = client.GetProblem(question, {.wait_for_quota = true}).value().problem();
  const auto value = [&](int problem, const std::string& name) {
    const auto& parameters = sheet.problems(problem).parameters();
    return std::ranges::find(parameters, name, &v1::Quantity::name)->value();
  };
  const auto& options = sheet.parts().rbegin()->options();
  const std::string fate = value(4, "h") >= 1.25 ? "It stays on" : "It falls";
  const std::pair<std::string, std::string> answers[] = {
      {"spring.L", kSpringLagrangian},
      {"spring.motion", kSpringEquation},
      {"spring.path", SpringTable(value(0, "k"), 201)},
      {"cylinder.link", "phi' = x'/a"},
      {"cylinder.speed", "sqrt(4 g h/3)"},
      {"cylinder.time", absl::StrCat(2 * std::sqrt(3 * value(1, "h") / kGravity), " s")},
      {"table.H", "p_r^2/(2 (m + M)) + p_phi^2/(2 m r^2) + M g r"},
      {"table.hamilton",
       "r' = p_r/(m + M); phi' = p_phi/(m r^2); p_r' = p_phi^2/(m r^3) - M g; p_phi' = 0"},
      {"table.kept", "m r^2 phi'"},
      {"double.shape", "(1, sqrt(2))"},
      {"double.slow",
       absl::StrCat(std::sqrt((2 - std::numbers::sqrt2) * kGravity / value(3, "l")))},
      {"loop.speed", "sqrt(2 g h)"},
      {"loop.stays", "R < 2 h/5"},
      {"loop.top", std::ranges::find(options, fate, &v1::ProblemOption::text)->label()}};
  for (const auto& [part, answer] : answers) Submit(request, student, part, answer);
}

}  // namespace atwood::harness
