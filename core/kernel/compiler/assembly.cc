#include "core/kernel/compiler/assembly.h"

#include <asmjit/x86.h>

#include <algorithm>
#include <functional>
#include <optional>
#include <utility>

#include "core/kernel/compiler/recorder.h"
#include "core/kernel/compiler/register_file.h"
#include "core/kernel/tape/shared_constants.h"

namespace atwood::compiler_internal {

namespace x86 = asmjit::x86;

namespace {

class FailureFlag : public asmjit::ErrorHandler {
 public:
  void handleError(asmjit::Error /*error*/, const char* /*message*/,
                   asmjit::BaseEmitter* /*origin*/) override {
    failed = true;
  }

  bool failed = false;
};

// The stack holds the intermediate results, and above them room for every vector register. r12
// points to the arrays.
class Encoder {
 public:
  Encoder(asmjit::CodeHolder& holder, const VectorCode& code, const CompilerTarget& target)
      : a_(&holder),
        code_(code),
        target_(target),
        wide_(target.vector_lanes == kLanes),
        vector_bytes_(target.vector_lanes * static_cast<int>(sizeof(double))),
        pool_(a_.newLabel()),
        escapes_(a_.newLabel()),
        interpret_and_return_(a_.newLabel()),
        registers_(a_, code, target.vector_lanes, pool_),
        arrivals_(code.labels.size()) {
    // A few long instructions that do nothing, instead of one for each byte.
    a_.addEncodingOptions(asmjit::EncodingOptions::kOptimizedAlign);
    for (size_t i = 0; i < code.labels.size(); ++i) labels_.push_back(a_.newLabel());
  }

  void Encode() {
    Enter();
    const auto& operations = code_.operations;
    for (int place = 0; place < operations.size(); ++place) {
      if (place > horizon_) {
        const auto jump = std::find_if(operations.begin() + place, operations.end(),
                                       [](const Operation& op) { return op.form == Form::kJump; });
        horizon_ = static_cast<int>(jump - operations.begin());
      }
      Encode(operations[place]);
    }
    Leave();
    for (const std::function<void()>& detour : detours_) detour();
    if (has_guards_) EncodeInterpretAndReturn();
    EncodeData();
  }

 private:
  using Form = Operation::Form;

  void Enter() {
    a_.endbr64();
    a_.push(x86::rbp);
    a_.mov(x86::rbp, x86::rsp);
    a_.push(x86::rbx);
    a_.push(x86::r12);
    a_.push(kSharedPointer);
    a_.and_(x86::rsp, -static_cast<int>(sizeof(Lanes)));
    a_.sub(x86::rsp, code_.stack_bytes + registers_.count() * vector_bytes_);
    a_.lea(x86::rbx, x86::ptr(x86::rdi, kRegistersBias));
    a_.mov(x86::r12, x86::rsi);
    a_.mov(kSharedPointer, reinterpret_cast<uintptr_t>(SharedConstants()) + kRegistersBias);
    PointToArrays();
  }

  void PointToArrays() {
    for (int array = 1; array <= kArrays; ++array) {
      if (!code_.uses_array[array]) continue;
      a_.mov(kArrayPointers[array], x86::ptr(x86::r12, array * static_cast<int>(sizeof(double*))));
    }
  }

  void Leave() {
    a_.vzeroupper();
    a_.lea(x86::rsp, x86::ptr(x86::rbp, -3 * static_cast<int>(sizeof(void*))));
    a_.pop(kSharedPointer);
    a_.pop(x86::r12);
    a_.pop(x86::rbx);
    a_.pop(x86::rbp);
    a_.ret();
  }

  void Encode(const Operation& op) {
    switch (op.form) {
      case Form::kCopy: {
        const int number = registers_.Consume(op.in[0], op.next_uses[0]);
        registers_.Retire(op);
        registers_.Define(op, number);
        break;
      }
      case Form::kUnary:
        Compute(op, {op.id == inst::kIdVpsllq ? InRegister(op, 0) : Anywhere(op, 0)});
        break;
      case Form::kBinary: {
        const int first = op.commutes && !registers_.Holds(op.in[0]) ? 1 : 0;
        Compute(op, {InRegister(op, first), Anywhere(op, 1 - first)});
        break;
      }
      case Form::kFused:
        Fuse(op);
        break;
      case Form::kSelect:
        Select(op);
        break;
      case Form::kLoad:
        Compute(op, {registers_.At(op.address)});
        break;
      case Form::kStore:
        a_.vmovupd(registers_.At(op.address), InRegister(op, 0));
        registers_.Retire(op);
        break;
      case Form::kFlush:
        registers_.Flush(op.in[0]);
        [[fallthrough]];
      case Form::kKeep:
        registers_.Retire(op);
        break;
      case Form::kForget:
        registers_.Forget(op.out);
        break;
      case Form::kCall:
        registers_.FlushAll();
        PointToEscape(op.immediate);
        Interpret();
        break;
      case Form::kGuard:
        Guard(op);
        break;
      case Form::kLabel:
        Arrive(op.immediate);
        break;
      case Form::kJump:
        Approach(op.immediate);
        a_.jmp(labels_[op.immediate]);
        is_reached_ = false;
        break;
      case Form::kJumpUnlessLess:
        JumpUnlessLess(op);
        break;
      case Form::kDropped:
        return;
    }
    if (mask_ && (op.out == mask_->in[0] || op.out == mask_->in[1] || op.form >= Form::kCall))
      mask_.reset();
  }

  x86::Vec InRegister(const Operation& op, int i) {
    return registers_.Named(registers_.Load(op.in[i]));
  }
  asmjit::Operand Anywhere(const Operation& op, int i) {
    return registers_.LoadOrHome(op.in[i], op.next_uses[i], horizon_);
  }

  // A list in braces is evaluated from left to right.
  void Compute(const Operation& op, std::initializer_list<asmjit::Operand> operands) {
    registers_.Retire(op);
    std::array<asmjit::Operand, 4> all = {registers_.Named(registers_.Define(op))};
    std::ranges::copy(operands, all.begin() + 1);
    size_t count = 1 + operands.size();
    if (op.immediate >= 0) all[count++] = asmjit::Imm(op.immediate);
    a_.emitOpArray(op.id, all.data(), count);
  }

  // x86 overwrites one of the three operands, so one that is no longer needed is chosen if it can
  // be.
  void Fuse(const Operation& op) {
    enum Order { k132, k213, k231 };
    constexpr inst::Id kIds[4][3] = {
        {inst::kIdVfmadd132pd, inst::kIdVfmadd213pd, inst::kIdVfmadd231pd},
        {inst::kIdVfmsub132pd, inst::kIdVfmsub213pd, inst::kIdVfmsub231pd},
        {inst::kIdVfnmadd132pd, inst::kIdVfnmadd213pd, inst::kIdVfnmadd231pd},
        {inst::kIdVfnmsub132pd, inst::kIdVfnmsub213pd, inst::kIdVfnmsub231pd}};
    const auto is_held = [&](int i) { return op.in[i] != kNoCell && registers_.Holds(op.in[i]); };
    const auto is_spent = [&](int i) { return is_held(i) && op.next_uses[i] == kNeverUsed; };
    for (int i = 0; i < 3; ++i) {
      if (is_held(i)) InRegister(op, i);
    }
    const int first = is_spent(1) || (is_held(1) && !is_held(0)) ? 1 : 0, second = 1 - first;
    const auto other_factor = [&]() -> asmjit::Operand {
      if (op.in[second] != kNoCell) return Anywhere(op, second);
      return registers_.At(op.address)._1to8();
    };
    const Order order = is_spent(2) || !is_spent(first) ? k231 : is_held(second) ? k213 : k132;
    const x86::Vec middle = InRegister(op, order == k231 ? first : order == k213 ? second : 2);
    const asmjit::Operand last = order == k213 ? Anywhere(op, 2) : other_factor();
    const int overwritten = order == k231 ? 2 : first;
    const int number = registers_.Consume(op.in[overwritten], op.next_uses[overwritten]);
    a_.emit(kIds[op.id][order], registers_.Named(number), middle, last);
    registers_.Retire(op);
    registers_.Define(op, number);
  }

  // The result is in k1 with AVX-512, and otherwise in the spare register.
  void Compare(const Operation& op, int comparison) {
    const x86::Vec left = InRegister(op, 0);
    const asmjit::Operand mask = wide_ ? asmjit::Operand(x86::k1) : registers_.Spare();
    a_.emit(inst::kIdVcmppd, mask, left, Anywhere(op, 1), asmjit::Imm(comparison));
  }

  void Select(const Operation& op) {
    if (!mask_ || mask_->in[0] != op.in[0] || mask_->in[1] != op.in[1] ||
        mask_->immediate != op.immediate) {
      Compare(op, op.immediate);
      mask_ = op;
    }
    const x86::Vec no = InRegister(op, 3);
    const asmjit::Operand yes = Anywhere(op, 2);
    registers_.Retire(op);
    const x86::Vec out = registers_.Named(registers_.Define(op));
    if (wide_) {
      a_.k(x86::k1).emit(inst::kIdVblendmpd, out, no, yes);
    } else {
      a_.emit(inst::kIdVblendvpd, out, no, yes, registers_.Spare());
    }
  }

  void Guard(const Operation& op) {
    Compare(op, Recorder::kNotLessThan);
    registers_.Retire(op);
    wide_ ? a_.kortestb(x86::k1, x86::k1) : a_.vtestpd(registers_.Spare(), registers_.Spare());
    const asmjit::Label detour = a_.newLabel(), back = a_.newLabel();
    a_.jnz(detour);
    a_.bind(back);
    std::vector<std::pair<int, RegisterFile::Content>> held;
    for (const int cell : code_.escapes[op.immediate].cells) {
      const int number = registers_.NumberOf(cell);
      if (number >= 0) held.emplace_back(number, registers_.contents()[number]);
    }
    has_guards_ = true;
    detours_.emplace_back([this, detour, back, held, escape = op.immediate] {
      a_.bind(detour);
      for (const auto& [number, content] : held) {
        if (content.is_dirty) a_.vmovapd(registers_.HomeOf(content.cell), registers_.Named(number));
      }
      PointToEscape(escape);
      a_.call(interpret_and_return_);
      for (const auto& [number, content] : held) {
        a_.vmovapd(registers_.Named(number), registers_.HomeOf(content.cell));
      }
      a_.jmp(back);
    });
  }

  void PointToEscape(int escape) {
    a_.lea(x86::rdi, x86::ptr(escapes_, escape * static_cast<int>(2 * sizeof(Instruction))));
  }

  void Interpret() {
    a_.lea(x86::rsi, x86::ptr(x86::rbx, -kRegistersBias));
    a_.mov(x86::rdx, x86::r12);
    a_.mov(x86::rax, reinterpret_cast<uintptr_t>(target_.interpreter));
    a_.vzeroupper();
    a_.call(x86::rax);
    PointToArrays();
  }

  // A subroutine that keeps every vector register.
  void EncodeInterpretAndReturn() {
    constexpr int kPadding = 8, kReturnAddress = 8;
    const auto room_for = [&](int number) {
      return x86::ptr(x86::rsp, kPadding + kReturnAddress + static_cast<int>(code_.stack_bytes) +
                                    number * vector_bytes_);
    };
    a_.bind(interpret_and_return_);
    a_.sub(x86::rsp, kPadding);
    for (int i = 0; i < registers_.count(); ++i) a_.vmovapd(room_for(i), registers_.Named(i));
    Interpret();
    for (int i = 0; i < registers_.count(); ++i) a_.vmovapd(registers_.Named(i), room_for(i));
    a_.add(x86::rsp, kPadding);
    a_.ret();
  }

  // The first way to a label settles what the registers hold there.
  const RegisterFile::Contents& ContentsAt(int label) {
    if (!arrivals_[label]) arrivals_[label] = registers_.ContentsFor(code_.labels[label]);
    return *arrivals_[label];
  }

  void Approach(int label) {
    registers_.Convert(registers_.contents(), ContentsAt(label), code_.labels[label]);
  }

  void Arrive(int label) {
    if (std::exchange(is_reached_, true)) Approach(label);
    registers_.Adopt(arrivals_[label].value_or(RegisterFile::Contents()));
    if (code_.labels[label].begins_loop) a_.align(asmjit::AlignMode::kCode, 32);
    a_.bind(labels_[label]);
  }

  void JumpUnlessLess(const Operation& op) {
    const x86::Xmm left = InRegister(op, 0).xmm(), right = InRegister(op, 1).xmm();
    // "Above" is false for a NaN.
    a_.vucomisd(right, left);
    registers_.Retire(op);
    const int label = op.immediate;
    if (!arrivals_[label] && !code_.labels[label].begins_loop) {
      ContentsAt(label);
      a_.jbe(labels_[label]);
      return;
    }
    const asmjit::Label detour = a_.newLabel();
    a_.jbe(detour);
    detours_.emplace_back(
        [this, detour, label, from = registers_.contents(), to = ContentsAt(label)] {
          a_.bind(detour);
          registers_.Convert(from, to, code_.labels[label]);
          a_.jmp(labels_[label]);
        });
  }

  void EncodeData() {
    a_.align(asmjit::AlignMode::kData, sizeof(Lanes));
    a_.bind(pool_);
    for (const double value : code_.pool) a_.embedDouble(value, target_.vector_lanes);
    a_.bind(escapes_);
    for (const Escape& escape : code_.escapes) {
      const Instruction alone[] = {escape.instruction, {}};
      a_.embed(alone, sizeof alone);
    }
  }

  x86::Assembler a_;
  const VectorCode& code_;
  const CompilerTarget& target_;
  const bool wide_;
  const int vector_bytes_;
  const asmjit::Label pool_, escapes_, interpret_and_return_;
  RegisterFile registers_;
  std::vector<asmjit::Label> labels_;
  std::vector<std::optional<RegisterFile::Contents>> arrivals_;
  std::vector<std::function<void()>> detours_;  // Rare paths, which go after the rest.
  std::optional<Operation> mask_;               // The selection whose comparison is still at hand.
  int horizon_ = -1;                            // The place of the next jump that is always taken.
  bool is_reached_ = true;                      // From the operation before.
  bool has_guards_ = false;
};

}  // namespace

std::vector<uint8_t> Assemble(const VectorCode& code, const CompilerTarget& target) {
  asmjit::CodeHolder holder;
  FailureFlag flag;
  if (holder.init(asmjit::Environment(asmjit::Arch::kX64)) != asmjit::kErrorOk) return {};
  holder.setErrorHandler(&flag);
  Encoder(holder, code, target).Encode();
  if (flag.failed || holder.hasUnresolvedLinks() || holder.hasRelocEntries()) return {};
  const asmjit::CodeBuffer& buffer = holder.textSection()->buffer();
  return {buffer.begin(), buffer.end()};
}

}  // namespace atwood::compiler_internal
