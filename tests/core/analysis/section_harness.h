// Traces the sections of models from their text.

#ifndef ATWOOD_TESTS_CORE_ANALYSIS_SECTION_HARNESS_H_
#define ATWOOD_TESTS_CORE_ANALYSIS_SECTION_HARNESS_H_

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <string>
#include <utility>
#include <vector>

#include "core/analysis/section/section.h"
#include "tests/core/harness.h"

namespace atwood::section_harness {

// For quantities of order 1 to 100: at a start, and after some hundreds of steps.
inline constexpr double kAtStart = 1e-13;
inline constexpr double kAfterSteps = 1e-10;

using Row = std::vector<double>;

struct Traced {
  double Of(const Row& row, const std::string& name) const {
    return row.at(std::ranges::find(section->columns(), name, &Column::name) -
                  section->columns().begin());
  }
  // The spread of one of the initial values.
  std::pair<double, double> RangeOf(int index) const {
    const auto [low, high] = std::ranges::minmax(
        orbits, {}, [&](const Orbit& orbit) { return orbit.initial_values.at(index); });
    return {low.initial_values[index], high.initial_values[index]};
  }

  std::shared_ptr<const Section> section;
  std::vector<std::vector<Row>> crossings;  // By start.
  std::vector<Orbit> orbits;
  size_t most_values = 0;  // From one call.
};

inline Traced Trace(const std::string& model, const SectionOptions& options, int worker_count = 1,
                    int64_t slice = kWorkPerMillisecond) {
  Traced traced{OrFail(Section::Plan(OrFail(CompileModel(model)), options))};
  const int starts = traced.section->starts();
  traced.crossings.resize(starts);
  traced.orbits.resize(starts, {.start = -1});
  std::vector<std::unique_ptr<Section::Worker>> workers(worker_count);
  for (auto& worker : workers) worker = traced.section->NewWorker();
  int64_t next = 0;
  const auto take = [&] { return next < starts ? std::optional(next++) : std::nullopt; };
  for (bool busy = true; std::exchange(busy, false);) {
    for (const auto& worker : workers) {
      SectionFinds finds;
      busy = worker->Advance(slice, take, finds) || busy;
      size_t values = 0;
      for (const auto& [start, table] : finds.crossings) {
        EXPECT_EQ(traced.orbits[start].start, -1) << "a crossing came after its orbit";
        for (int i = 0; i < table.rows(); ++i) {
          traced.crossings[start].emplace_back(table.row(i).begin(), table.row(i).end());
          values += table.width();
        }
      }
      traced.most_values = std::max(traced.most_values, values);
      for (const Orbit& orbit : finds.orbits) traced.orbits[orbit.start] = orbit;
    }
  }
  for (int start = 0; start < starts; ++start) {
    EXPECT_EQ(traced.orbits[start].start, start);
    EXPECT_EQ(traced.orbits[start].crossings, traced.crossings[start].size());
  }
  return traced;
}

inline std::string SectionRefusal(const std::string& model, const SectionOptions& options) {
  const absl::Status status = Section::Plan(OrFail(CompileModel(model)), options).status();
  EXPECT_TRUE(DiagnosticOf(status));
  return std::string(status.message());
}

// Checks by a run of its own that each start has the energy, and needs no moving onto a constraint.
inline void ExpectStartsHaveTheEnergy(const std::string& model, const Traced& traced) {
  const auto system = OrFail(CompileModel(model));
  Values values = OrFail(ResolveValues(system->model()));
  for (const Orbit& orbit : traced.orbits) {
    ASSERT_EQ(orbit.initial_values.size(), values.initial.size()) << orbit.reason;
    for (size_t i = 0; i < values.initial.size(); ++i) {
      values.initial[i].value = orbit.initial_values[i];
    }
    const Trajectory run = Finish(OrFail(Run::Start(system, values, {.end_time = 0})));
    const double energy = traced.section->energy();
    EXPECT_NEAR(run.Last("energy"), energy, kAtStart * std::max(1.0, std::abs(energy)));
    EXPECT_THAT(run.run.plan().notices, testing::IsEmpty());
    EXPECT_EQ(run.summary.outcome, Outcome::kCompleted);
  }
}

inline AxisRequest Listed(std::string name, std::vector<std::string> values) {
  return {std::move(name), std::nullopt, std::move(values)};
}

}  // namespace atwood::section_harness

#endif  // ATWOOD_TESTS_CORE_ANALYSIS_SECTION_HARNESS_H_
