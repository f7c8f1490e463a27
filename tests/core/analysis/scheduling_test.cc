#include "core/integrate/ensemble/scheduling.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>
#include <vector>

#include "core/kernel/machine.h"

namespace atwood {
namespace {

constexpr int kVariables = 10;

// Few variables, each written many times, so that a wrong order is sure to show. All stay bounded.
void WriteRandomStretch(RoutineWriter& w, std::mt19937& random) {
  for (int k = 0; k < 150; ++k) {
    const int from = static_cast<int>(random() % kVariables);
    const int to = (from + 1 + static_cast<int>(random() % 4)) % kVariables;
    const TapeValue a = w[from], b = w[static_cast<int>(random() % kVariables)];
    switch (random() % 5) {
      case 0:
        w.Set(to, MultiplyAdd(a, 0.4, b * 0.5) + 0.1);
        break;
      case 1:
        w.Set(to, (a - 0.3) / Sqrt(MultiplyAdd(b, b, 2)));
        break;
      case 2:
        w.Set(to, Choose(Less(a, b), a * 0.7, b + 0.01));
        break;
      case 3:
        w.Set(to, a);
        break;
      default:
        w.Append({.code = Code::kSinCos,
                  .out = OffsetOf(to),
                  .a = OffsetOf(from),
                  .c = OffsetOf((to + 1) % kVariables)});
    }
  }
}

TEST(SchedulingTest, ReordersARoutineWithoutChangingABit) {
  for (unsigned seed = 0; seed < 40; ++seed) {
    std::mt19937 random(seed);
    const Tape tape{.register_count = kVariables + 1,
                    .compiling = seed % 2 == 0 ? Compiling::kNever : Compiling::kAtOnce};
    RoutineWriter w(tape.register_count);
    const RoutineWriter::Label again = w.NewLabel();
    w.Set(kVariables, 0);
    WriteRandomStretch(w, random);
    w.Bind(again);
    WriteRandomStretch(w, random);
    w.Set(kVariables, w[kVariables] + 1);
    w.JumpUnlessLess(2, w[kVariables], again);
    WriteRandomStretch(w, random);
    const Block variables{0, kVariables};
    std::vector<Routine> routines;
    routines.push_back(w.Take({variables}));
    routines.push_back(ensemble_internal::Scheduled(routines[0], w));
    const Supplement both = w.Finish(std::move(routines), {});

    const auto result_of = [&](const Routine& routine) {
      Machine machine(tape);
      machine.Add(both);
      for (int i = 0; i < kVariables * kLanes; ++i)
        machine[variables][i / kLanes][i % kLanes] = 0.03 * i - 1;
      machine.Run(routine, Arrays{});
      return std::vector<Lanes>(machine[variables].begin(), machine[variables].end());
    };
    EXPECT_EQ(result_of(both.routines[1]), result_of(both.routines[0])) << seed;
    EXPECT_FALSE(std::ranges::equal(both.routines[0].code, both.routines[1].code, {},
                                    &Instruction::code, &Instruction::code));
  }
}

}  // namespace
}  // namespace atwood
