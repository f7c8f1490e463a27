// What a step saves on: constants and graphs that take no room, and operations that lag.

#include <gtest/gtest.h>

#include <cmath>
#include <vector>

#include "absl/strings/str_cat.h"
#include "core/kernel/machine.h"
#include "core/kernel/tape/routine_writer.h"
#include "core/kernel/tape/shared_constants.h"
#include "core/mechanics/equations/program.h"
#include "core/mechanics/system.h"
#include "tests/core/harness.h"

namespace atwood {
namespace {

// Sums the numbers from 1 to `count`, each of which is a constant of the routine.
void SumConstants(int count, Compiling compiling, double& sum, int& registers) {
  RoutineWriter writer(1);
  for (int i = 1; i <= count; ++i) writer.Set(0, writer[0] + i);
  std::vector<Routine> routines;
  routines.push_back(writer.Take({{0, 1}}));
  const Supplement supplement = writer.Finish(std::move(routines), {});
  const Tape tape{.register_count = 1, .compiling = compiling};
  Machine machine(tape);
  machine.Add(supplement);
  machine.Run(supplement.routines[0], Arrays{});
  sum = machine[{0, 1}][0][kLanes - 1];
  registers = machine.register_count();
}

TEST(SharedConstants, TakeNoRegistersUntilThereIsNoMoreRoom) {
  // In a process of its own, since it leaves no room.
  const auto fill = [] {
    for (const int count : {100, kMostSharedConstants + 100}) {
      for (const Compiling compiling : {Compiling::kNever, Compiling::kAtOnce}) {
        double sum = 0;
        int registers = 0;
        SumConstants(count, compiling, sum, registers);
        EXPECT_EQ(sum, count * (count + 1) / 2);
        EXPECT_EQ(registers > 100, count > kMostSharedConstants);
      }
    }
    std::_Exit(testing::Test::HasFailure() ? 1 : 0);
  };
  EXPECT_EXIT(fill(), testing::ExitedWithCode(0), "");
}

TEST(Graph, FindsItsFormulasAgainAfterItIsCompacted) {
  Graph graph;
  const Expr x = graph.Symbol("x", kPosition);
  const auto build = [&] { return graph.Add(graph.Mul(graph.Number(3), x), graph.Pi()); };
  const Expr formula = build();
  const int size = graph.size();
  graph.Compact();
  EXPECT_EQ(build(), formula);
  EXPECT_EQ(graph.size(), size);
}

TEST(LaggedSines, ComeRightWhenTheAngleStopsMoving) {
  constexpr int kAngle = 0, kSine = 1, kCosine = 2, kAnchor = 3, kRegisters = 8;
  RoutineWriter writer(kRegisters);
  writer.Append({.code = Code::kSinCosLagged,
                 .out = OffsetOf(kSine),
                 .a = OffsetOf(kAngle),
                 .b = OffsetOf(kAnchor),
                 .c = OffsetOf(kCosine)});
  const Routine routine = writer.Take({{0, kRegisters}});
  const Tape tape{.register_count = kRegisters};
  Machine machine(tape);
  // The first and the fourth are out of reach of the anchor.
  for (const double angle : {0.7, 0.7004, 0.6996, 2.9, 2.9003}) {
    machine[{kAngle, 1}][0] = Lanes::All(angle);
    machine.Run(routine, Arrays{});
    EXPECT_NEAR((machine[{kSine, 1}][0][0]), std::sin(angle), 2e-7);
    machine.Run(routine, Arrays{});
    EXPECT_NEAR((machine[{kSine, 1}][0][0]), std::sin(angle), 3e-16);
    EXPECT_NEAR((machine[{kCosine, 1}][0][0]), std::cos(angle), 3e-16);
  }
}

TEST(Relaxation, IsLinearOnlyWithConstantCoefficientsAndAPlainDrive) {
  const auto is_linear = [](const char* force) {
    const auto system = OrFail(CompileModel(absl::StrCat(
        "parameters: {m: 0.7, k: 1.3}\ncoordinates: [x]\nlagrangian: m*x'^2/2\ninitial: {x: 1}\n",
        "forces: {x: '", force, "'}")));
    return system->program().relaxation.is_linear;
  };
  for (const char* force : {"-k*x", "-x/k - x''", "cos(k*t + 1) + t - x"})
    EXPECT_TRUE(is_linear(force)) << force;
  for (const char* force : {"-x^3", "-sin(x)", "-x*cos(t)", "sin(t^2) - x", "sin(sin(t)) - x"})
    EXPECT_FALSE(is_linear(force)) << force;
}

}  // namespace
}  // namespace atwood
