// Which cell each vector register of the processor holds, as the code is assembled. When they run
// out, the one that is needed last is given up (Belady, IBM Systems Journal 5, 1966).

#ifndef ATWOOD_CORE_KERNEL_COMPILER_REGISTER_FILE_H_
#define ATWOOD_CORE_KERNEL_COMPILER_REGISTER_FILE_H_

#include <asmjit/x86.h>

#include <array>
#include <cstdint>
#include <vector>

#include "absl/types/span.h"
#include "core/kernel/compiler/vector_code.h"

namespace atwood::compiler_internal {

// The general registers that point to the tape's registers and to each other array. The first
// points a little way in, since that lets more of them be reached by an offset of one byte.
inline constexpr asmjit::x86::Gp kArrayPointers[1 + kArrays] = {
    asmjit::x86::rbx, asmjit::x86::rcx, asmjit::x86::rdx, asmjit::x86::rsi, asmjit::x86::rdi,
    asmjit::x86::r8,  asmjit::x86::r9,  asmjit::x86::r10, asmjit::x86::r11};
inline constexpr int kRegistersBias = 128 * sizeof(Lanes);
// It points as far into the shared constants.
inline constexpr asmjit::x86::Gp kSharedPointer = asmjit::x86::r13;

class RegisterFile {
 public:
  struct Content {
    int cell = kNoCell;
    int next_use = kNeverUsed;
    bool is_dirty = false;  // Whether its home is out of date.
  };
  using Contents = std::array<Content, 32>;

  // `assembler` and `code` must outlive this. `pool` is where the code's constants will be.
  RegisterFile(asmjit::x86::Assembler& assembler, const VectorCode& code, int vector_lanes,
               const asmjit::Label& pool);

  int count() const { return count_; }
  asmjit::x86::Vec Named(int number) const;
  // It never holds a cell.
  asmjit::x86::Vec Spare() const { return Named(count_); }
  asmjit::x86::Mem At(Address address) const;
  asmjit::x86::Mem HomeOf(int cell) const { return At(code_.cells[cell].home); }
  bool Holds(int cell) const { return numbers_[cell] >= 0; }
  int NumberOf(int cell) const { return numbers_[cell]; }
  const Contents& contents() const { return contents_; }

  // An operation first asks for its operands, then calls Retire, and then Define for its result.
  //
  // The number of a register that holds `cell`.
  int Load(int cell);
  // That register or the cell's home. It is loaded if it will be needed again before `horizon`, and
  // before some other that is held.
  asmjit::Operand LoadOrHome(int cell, int next_use, int horizon);
  // A register that holds the value of `cell`, and may be overwritten.
  int Consume(int cell, int next_use);
  void Retire(const Operation& operation);
  // The register for the result: `number`, which came from Consume, or else any.
  int Define(const Operation& operation, int number = -1);

  void Flush(int cell);
  void Forget(int cell);
  // Leaves every register empty.
  void FlushAll();

  // What the registers are to hold at `label`, if it is first reached from here.
  Contents ContentsFor(const VectorCode::Label& label) const;
  // Emits the stores, moves and loads that turn `from` into `to`, which is that of `label`.
  void Convert(const Contents& from, const Contents& to, const VectorCode::Label& label);
  void Adopt(const Contents& contents);

 private:
  int Vacate();
  void Empty(int number);
  // Of those that the present operation does not need: an empty one, or the one needed last.
  int Idlest() const;

  asmjit::x86::Assembler& assembler_;
  const VectorCode& code_;
  const bool wide_;
  const int count_;
  const asmjit::Label pool_;
  Contents contents_;
  std::vector<int8_t> numbers_;  // Of the register that holds each cell, or -1.
  uint32_t in_use_ = 0;          // By the present operation, as bits.
};

}  // namespace atwood::compiler_internal

#endif  // ATWOOD_CORE_KERNEL_COMPILER_REGISTER_FILE_H_
