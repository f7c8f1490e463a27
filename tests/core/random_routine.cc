#include "tests/core/random_routine.h"

#include <bit>
#include <cmath>
#include <iterator>
#include <limits>
#include <utility>
#include <vector>

#include "absl/strings/str_format.h"
#include "core/kernel/machine.h"
#include "core/kernel/tape/routine_writer.h"

namespace atwood {
namespace {

// More than the processor has.
constexpr int kRoutineRegisters = 64;
constexpr int kArrayRows = 16;

class RoutineMaker {
 public:
  explicit RoutineMaker(absl::Span<const uint8_t> recipe) : recipe_(recipe) {}

  Supplement Make() && {
    while (!recipe_.empty()) Take(16) == 0 ? WriteLoop() : WriteInstruction();
    std::vector<Routine> routines;
    // The rest are dead at the end, so that their instructions may be dropped.
    routines.push_back(w_.Take({{0, kRoutineRegisters * 3 / 4}}));
    return w_.Finish(std::move(routines), {});
  }

 private:
  // Zero once the recipe has run out.
  int Take(int choices) {
    if (recipe_.empty()) return 0;
    const int byte = recipe_.front();
    recipe_.remove_prefix(1);
    return byte % choices;
  }
  int TakeRegister(int span = 1) { return Take(kRoutineRegisters - span + 1); }

  void WriteInstruction() {
    using enum Code;
    const auto code = static_cast<Code>(Take(static_cast<int>(kPut) + 1));
    const int a = TakeRegister(kLanes), b = TakeRegister(kLanes), c = TakeRegister();
    const int out = TakeRegister(), array = 1 + Take(kArrays), count = 1 + Take(kLanes);
    Instruction x{code, Op::kAtan2, 0, 0, OffsetOf(out), OffsetOf(a), OffsetOf(b), OffsetOf(c)};
    const auto in_anchor = [&](int index) { return index >= b && index < b + 5; };
    switch (code) {
      case kEnd:
        return;
      case kSinCosNear:
      case kSinCosLagged:
        if (in_anchor(a) || in_anchor(out) || in_anchor(c)) return;
        // Mostly within reach.
        if (count > 2) w_.Set(b, w_[a] + 1e-4 * count);
        [[fallthrough]];
      case kSinCos:
        if (c == a || c == out) return;
        [[fallthrough]];
      case kExp:
        if (out == a) return;
        break;
      case kExchange:
        x.count = 1 << (count % 3);
        break;
      case kTranspose:
        if (std::abs(a - b) >= kLanes) w_.Transpose({a, count}, {b, kLanes});
        return;
      case kColumns:
        return w_.Set(
            out, w_.Columns({b, count}, array % kArrays, array == kArrays ? a * kLanes : a, w_[c]));
      case kSplat:
        return w_.Set(out, w_.Splat(array % 2 * array, a + count));
      case kFetch:
        return w_.Set(out, w_.Fetch(array, a));
      case kPut:
        return w_.Put(array, b, w_[a]);
      default:
        break;
    }
    w_.Append(x);
  }

  // It goes round up to four times, and may leave early or skip a part.
  void WriteLoop() {
    const int turns = w_.Allocate(1).first;
    const RoutineWriter::Label again = w_.NewLabel(), done = w_.NewLabel(), skipped = w_.NewLabel();
    const auto write_some = [&] {
      for (int count = Take(40); count > 0; --count) WriteInstruction();
    };
    const auto jump_unless_less = [&](RoutineWriter::Label label) {
      const int a = TakeRegister();
      w_.JumpUnlessLess(w_[a], w_[TakeRegister()], label);
    };
    w_.Set(turns, Take(4));
    w_.Bind(again);
    write_some();
    w_.JumpUnlessLess(0, w_[turns], done);
    w_.Set(turns, w_[turns] - 1);
    jump_unless_less(Take(2) == 0 ? done : skipped);
    write_some();
    w_.Bind(skipped);
    w_.Jump(again);
    w_.Bind(done);
  }

  absl::Span<const uint8_t> recipe_;
  RoutineWriter w_{kRoutineRegisters};
};

// A few are awkward.
double StartingValue(int index) {
  constexpr double kAwkward[] = {0,    -0.0,   3e12,
                                 -900, 1e-310, std::numeric_limits<double>::infinity()};
  return index % 37 == 5 ? kAwkward[index / 37 % std::size(kAwkward)] : 3 * std::sin(index * 1.7);
}

// The arrays, and then the registers that are results.
std::vector<double> RunRoutine(const Supplement& supplement, Compiling compiling) {
  const Tape tape{.register_count = kRoutineRegisters, .compiling = compiling};
  Machine machine(tape);
  machine.Add(supplement);
  int next = 0;
  for (Lanes& lanes : machine[{0, kRoutineRegisters}]) {
    for (double& value : lanes) value = StartingValue(next++);
  }
  std::vector<double> values(size_t{kArrays} * kArrayRows * kLanes);
  for (double& value : values) value = StartingValue(next++);
  Arrays arrays{};
  for (size_t k = 0; k < kArrays; ++k) arrays[1 + k] = &values[k * kArrayRows * kLanes];
  machine.Run(supplement.routines[0], arrays);
  for (const int index : supplement.routines[0].results) {
    values.insert(values.end(), machine[{index, 1}][0].begin(), machine[{index, 1}][0].end());
  }
  return values;
}

}  // namespace

bool AreSameBits(double a, double b) {
  return std::bit_cast<uint64_t>(a) == std::bit_cast<uint64_t>(b) ||
         (std::isnan(a) && std::isnan(b));
}

std::string DifferenceOfBackEnds(absl::Span<const uint8_t> recipe) {
  // Any more would be too long to compile.
  constexpr size_t kMostBytes = 16'000;
  const Supplement supplement = RoutineMaker(recipe.subspan(0, kMostBytes)).Make();
  const std::vector<double> interpreted = RunRoutine(supplement, Compiling::kNever);
  const std::vector<double> compiled = RunRoutine(supplement, Compiling::kAtOnce);
  if (supplement.routines[0].native[0].entry() == nullptr) return "it was not compiled";
  for (size_t i = 0; i < interpreted.size(); ++i) {
    if (AreSameBits(interpreted[i], compiled[i])) continue;
    return absl::StrFormat("value %d is %a, and %a when compiled", i, interpreted[i], compiled[i]);
  }
  return "";
}

}  // namespace atwood
