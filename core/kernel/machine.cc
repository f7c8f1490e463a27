#include "core/kernel/machine.h"

#include <algorithm>
#include <cmath>

#include "core/numeric/estimate.h"

namespace atwood {

Machine::Machine(const Tape& tape)
    : tape_(tape), simd_(BestSimd()), registers_(std::max(tape.register_count, 1), Lanes::All(0)) {
  for (const auto& [index, value] : tape.numbers) registers_[index] = Lanes::All(value);
  if (tape.may_overflow) wide_.emplace(registers_.size());
}

void Machine::Add(const Supplement& supplement) {
  registers_.reserve(supplement.register_count);
  registers_.resize(supplement.register_count, Lanes::All(0));
  for (const auto& [index, value] : supplement.constants) registers_[index] = value;
}

void Machine::Interpret(const Routine& routine, int half, const double* const* arrays, int weight) {
  NativeCode& native = routine.native[half];
  if (tape_.compiling != Compiling::kNever && simd_.compiled_lanes > 0 &&
      (tape_.compiling == Compiling::kAtOnce || native.NoteRuns(weight, routine.code.size())) &&
      native.Claim()) {
    const int lanes = kLanes >> half;
    const std::vector<uint8_t> code = CompileRoutine(
        routine, {lanes, std::min(lanes, simd_.compiled_lanes), simd_.interpret[half]});
    if (!code.empty()) native.Install(code);
    if (native.entry() != nullptr) return native.entry()(registers_.data(), arrays);
  }
  simd_.interpret[half](routine.code.data(), registers_.data(), arrays);
}

void Machine::Broadcast(Block block, absl::Span<const double> values) {
  for (int i = 0; i < block.size; ++i) registers_[block.first + i] = Lanes::All(values[i]);
}

void Machine::Jitter(Lanes& lanes) {
  // Knuth's linear congruential generator, of which only the top bits are good.
  jitter_ = (jitter_ * 6364136223846793005U + 1442695040888963407U) | 1;
  static constexpr double kFactors[] = {1 - kEpsilon, 1 + kEpsilon, 1 - kEpsilon / 2, 1};
  uint64_t bits = jitter_ >> 40;
#pragma GCC unroll 8
  for (double& value : lanes) {
    value *= kFactors[bits % 4];
    bits /= 4;
  }
}

void Machine::WidenIfNeeded(absl::Span<const Routine* const> trials) {
  if (!wide_) wide_.emplace(registers_.size());
  widened_ = !RunWide(tape_.setup);
  for (const Routine* routine : trials) widened_ = !RunWide(*routine) || widened_;
  // Fused operations round otherwise, and a run that needs no widening keeps their bits.
  if (!widened_) Run(tape_.setup);
}

void Machine::RunWithCare(const Routine& routine, Width width) {
  if (!widened_) {
    jitter_ != 0 ? RunWithJitter(routine) : Execute(routine, 0, nullptr, 1);
    const auto is_finite = [&](int index) {
      return std::all_of(registers_[index].begin(),
                         registers_[index].begin() + static_cast<int>(width),
                         [](double value) { return std::isfinite(value); });
    };
    if (!routine.may_overflow || std::ranges::all_of(routine.results, is_finite)) return;
  }
  RunWide(routine);
}

bool Machine::RunWide(const Routine& routine) {
  constexpr int kSlowdown = 100;
  work_ += kSlowdown * std::ssize(routine.code);
  if (!wide_) return true;
  bool fits = true;
  for (const Instruction& instruction : routine.code) {
    if (instruction.code == Code::kEnd) break;
    fits = wide_->Execute(instruction, registers_.data()) && fits;
    if (jitter_ != 0) Jitter(registers_[instruction.out / sizeof(Lanes)]);
  }
  // Others write to these registers too, and know nothing of what is kept beside them.
  if (&routine != &tape_.setup) {
    for (const int index : routine.results) wide_->Narrow(index);
  }
  return fits;
}

void Machine::RunWithJitter(const Routine& routine) {
  constexpr int kSlowdown = 4;
  work_ += kSlowdown * routine.cost;
  for (const Instruction& instruction : routine.code) {
    if (instruction.code == Code::kEnd) break;
    Instruction alone[] = {instruction, {}};
    alone[0].is_chained = false;
    simd_.interpret[0](alone, registers_.data(), nullptr);
    Jitter(registers_[instruction.out / sizeof(Lanes)]);
    if (instruction.code == Code::kSinCos) Jitter(registers_[instruction.c / sizeof(Lanes)]);
  }
}

}  // namespace atwood
