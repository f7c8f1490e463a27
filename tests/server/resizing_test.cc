// A request that sets a size of a model's families gets the model of that size.

#include <cmath>
#include <numbers>
#include <string>
#include <thread>
#include <vector>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/harness/test_server.h"

namespace atwood::harness {
namespace {

constexpr char kFamily[] = R"(
parameters: {N: 3}
indices: {i: 1..N}
coordinates: [x_i]
define: {x_0: 0, x_(N+1): 0}
lagrangian: sum_i(x_i'^2/2) - sum(j = 0..N, (x_(j+1) - x_j)^2/2)
initial: {x_i: sin(pi*i/(N+1))}
duration: 1
presets: {long: {N: 8}}
)";

class Resizing : public testing::Test {
 protected:
  Recording RunWith(v1::SimulateRequest request, const std::string& size,
                    const std::string& preset = "") const {
    request.set_preset(preset);
    if (!size.empty()) {
      v1::Setting& setting = *request.add_settings();
      setting.set_name("N");
      setting.set_value(size);
    }
    return Record(*client.Simulate(request));
  }

  static void ExpectLowestMode(const Recording& run, int masses) {
    ASSERT_EQ(run.status, absl::OkStatus());
    EXPECT_EQ(run.columns.size(), 2 * masses + 3);
    const double wave = std::numbers::pi / (masses + 1);
    EXPECT_NEAR(run.columns[1].back(), std::sin(wave) * std::cos(2 * std::sin(wave / 2)), 1e-13);
  }

  const TestServer server;
  const client::Client client = server.Connect();
};

TEST_F(Resizing, FollowsThePresetAndThenTheSettings) {
  ExpectLowestMode(RunWith(TextRun(kFamily), "5"), 5);
  ExpectLowestMode(RunWith(TextRun(kFamily), ""), 3);
  ExpectLowestMode(RunWith(TextRun(kFamily), "", "long"), 8);
  ExpectLowestMode(RunWith(TextRun(kFamily), "4", "long"), 4);
  const Recording run = RunWith(CatalogRun("fermi-pasta-ulam-tsingou"), "4");
  EXPECT_EQ(run.header.columns(5).name(), "x_1'") << run.status;
}

TEST_F(Resizing, GivesEachOfManyCallsAtOnceItsOwnSize) {
  const std::string slow_to_compile = std::string(kFamily).replace(17, 1, "200");
  std::vector<std::jthread> calls;
  for (const int masses : {40, 41, 40, 42, 41, 40}) {
    calls.emplace_back([=, this] {
      ExpectLowestMode(RunWith(TextRun(slow_to_compile), std::to_string(masses)), masses);
    });
  }
}

TEST_F(Resizing, RefusesASizeThatCannotBe) {
  for (const auto& [size, message] : {std::pair("2.5", "must be a whole number"),
                                      {"1e9", "the limit is 10000"},
                                      {"3 m", "cannot be `3 m`"}}) {
    EXPECT_THAT(RunWith(TextRun(kFamily), size).status.message(), testing::HasSubstr(message));
  }
}

}  // namespace
}  // namespace atwood::harness
