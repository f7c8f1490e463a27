// What a comparison of methods must show on Hamiltonians and on free bodies.

#include <gtest/gtest.h>

#include <cmath>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "tests/core/harness.h"

namespace atwood {
namespace {

constexpr char kSeparable[] =
    "{coordinates: [x], hamiltonian: sqrt(1.7 + p_x^2) + x^2, initial: {x: 1, p_x: 0.3}}";
constexpr char kNotSeparable[] =
    "{coordinates: [x], hamiltonian: sqrt(1.7 + (1 + x^2)*(p_x - x/3)^2) + x^2,"
    " initial: {x: 1, p_x: 0.3}}";
constexpr char kTumbling[] =
    "{bodies: {b: {mass: 1, inertia: [1, 2, 2.5], position: [0, 0, 0], orientation: free}},"
    " initial: {b_theta: 1, b_w1: 1, b_w2: 0.7, b_w3: -0.4}}";

std::vector<double> FinalState(const std::string& model, const RunOptions& options,
                               const std::vector<Setting>& settings = {}) {
  const Trajectory run = Simulate(model, options, settings);
  return {run.frames.back().begin() + 1, run.frames.back().begin() + run.IndexOf("energy")};
}

TEST(ComparedMethodsTest, EachHasItsOrder) {
  for (const char* model : {kSeparable, kNotSeparable, kTumbling}) {
    const std::vector<double> exact = FinalState(model, {.end_time = 2});
    for (const auto& [method, order] :
         {std::pair(Method::kEuler, 1), std::pair(Method::kSymplecticEuler, 1),
          std::pair(Method::kVerlet, 2), std::pair(Method::kRk4, 4), std::pair(Method::kGlrk4, 4),
          std::pair(Method::kGauss, 2)}) {
      const auto error = [&](double h) {
        RunOptions options{.method = method, .step = h, .end_time = 2};
        if (method == Method::kGauss) options.stages = 1;
        return Distance(FinalState(model, options), exact);
      };
      const double step = order == 1 ? 2e-4 : 1e-2;
      EXPECT_NEAR(std::log2(error(step) / error(step / 2)), order, 0.1) << model;
    }
  }
}

TEST(ComparedMethodsTest, TheSymplecticOnesKeepAreas) {
  constexpr double kNudge = 0x1p-16;
  for (const char* model : {kSeparable, kNotSeparable}) {
    for (const Method method : {Method::kSymplecticEuler, Method::kVerlet, Method::kGlrk4}) {
      const auto slope = [&](const std::string& name, double value) {
        const auto from = [&](const char* sign) {
          return FinalState(model, {.method = method, .step = 0.25, .end_time = 2},
                            {{name, absl::StrCat(value, sign, "1/65536")}});
        };
        const std::vector<double> above = from("+"), below = from("-");
        return std::pair((above[0] - below[0]) / (2 * kNudge),
                         (above[1] - below[1]) / (2 * kNudge));
      };
      const auto [a, b] = slope("x", 1);
      const auto [c, d] = slope("p_x", 0.3);
      EXPECT_NEAR(a * d - b * c, 1, 1e-7) << model;
    }
  }
}

}  // namespace
}  // namespace atwood
