#include "core/kernel/compiler/register_file.h"

#include <algorithm>
#include <utility>

#include "core/kernel/tape/shared_constants.h"

namespace atwood::compiler_internal {

namespace x86 = asmjit::x86;

RegisterFile::RegisterFile(x86::Assembler& assembler, const VectorCode& code, int vector_lanes,
                           const asmjit::Label& pool)
    : assembler_(assembler),
      code_(code),
      wide_(vector_lanes == kLanes),
      count_(wide_ ? 31 : 15),
      pool_(pool),
      numbers_(code.cells.size(), -1) {}

x86::Vec RegisterFile::Named(int number) const {
  return wide_ ? x86::Vec(x86::zmm(number)) : x86::Vec(x86::ymm(number));
}

x86::Mem RegisterFile::At(Address address) const {
  constexpr uint32_t kSharedOffset = OffsetOf(kFirstSharedConstant);
  const auto offset = static_cast<int32_t>(address.offset % kSharedOffset);
  if (address.offset >= kSharedOffset) return x86::ptr(kSharedPointer, offset - kRegistersBias);
  if (address.array == Address::kPool) return x86::ptr(pool_, offset);
  if (address.array == Address::kStack) return x86::ptr(x86::rsp, offset);
  return x86::ptr(kArrayPointers[address.array],
                  offset - (address.array == 0 ? kRegistersBias : 0));
}

int RegisterFile::Idlest() const {
  int idlest = -1;
  for (int number = 0; number < count_; ++number) {
    if ((in_use_ >> number) % 2 == 1) continue;
    if (contents_[number].cell == kNoCell) return number;
    if (idlest < 0 || contents_[number].next_use > contents_[idlest].next_use) idlest = number;
  }
  return idlest;
}

void RegisterFile::Empty(int number) {
  if (contents_[number].cell != kNoCell) numbers_[contents_[number].cell] = -1;
  contents_[number] = {};
}

int RegisterFile::Vacate() {
  const int number = Idlest();
  if (contents_[number].cell != kNoCell) Flush(contents_[number].cell);
  Empty(number);
  return number;
}

int RegisterFile::Load(int cell) {
  if (!Holds(cell)) {
    const int number = Vacate();
    assembler_.vmovapd(Named(number), HomeOf(cell));
    contents_[number].cell = cell;
    numbers_[cell] = static_cast<int8_t>(number);
  }
  in_use_ |= 1U << numbers_[cell];
  return numbers_[cell];
}

asmjit::Operand RegisterFile::LoadOrHome(int cell, int next_use, int horizon) {
  if (Holds(cell) || (next_use < horizon && next_use < contents_[Idlest()].next_use)) {
    return Named(Load(cell));
  }
  return HomeOf(cell);
}

int RegisterFile::Consume(int cell, int next_use) {
  if (Holds(cell) && next_use == kNeverUsed) return Load(cell);
  if (Holds(cell)) Load(cell);
  const int number = Vacate();
  in_use_ |= 1U << number;
  if (Holds(cell)) {
    assembler_.vmovapd(Named(number), Named(numbers_[cell]));
  } else {
    assembler_.vmovapd(Named(number), HomeOf(cell));
  }
  return number;
}

void RegisterFile::Retire(const Operation& operation) {
  for (size_t i = 0; i < operation.in.size(); ++i) {
    const int cell = operation.in[i];
    if (cell == kNoCell || !Holds(cell)) continue;
    contents_[numbers_[cell]].next_use = operation.next_uses[i];
    if (operation.next_uses[i] == kNeverUsed) Forget(cell);
  }
  in_use_ = 0;
}

int RegisterFile::Define(const Operation& operation, int number) {
  Forget(operation.out);
  if (number < 0) number = Vacate();
  contents_[number] = {operation.out, operation.next_use_of_out, true};
  numbers_[operation.out] = static_cast<int8_t>(number);
  return number;
}

void RegisterFile::Flush(int cell) {
  if (Holds(cell) && std::exchange(contents_[numbers_[cell]].is_dirty, false)) {
    assembler_.vmovapd(HomeOf(cell), Named(numbers_[cell]));
  }
}

void RegisterFile::Forget(int cell) {
  if (Holds(cell)) Empty(numbers_[cell]);
}

void RegisterFile::FlushAll() {
  for (int number = 0; number < count_; ++number) {
    if (contents_[number].cell != kNoCell) Flush(contents_[number].cell);
    Empty(number);
  }
}

RegisterFile::Contents RegisterFile::ContentsFor(const VectorCode::Label& label) const {
  Contents contents;
  for (int number = 0; number < count_; ++number) {
    const int cell = contents_[number].cell;
    if (cell == kNoCell) continue;
    const int next_use = label.next_uses[cell];
    if (next_use >= (label.begins_loop ? kAfterLoop : kNeverUsed)) continue;
    if (label.begins_loop && next_use < code_.operations.size() &&
        code_.operations[next_use].form == Operation::Form::kFlush) {
      continue;
    }
    // In a loop it may have changed by the next time round.
    contents[number] = {cell, next_use,
                        contents_[number].is_dirty ||
                            (label.begins_loop && code_.cells[cell].last_written > label.place)};
  }
  return contents;
}

void RegisterFile::Convert(const Contents& from, const Contents& to,
                           const VectorCode::Label& label) {
  constexpr int kFromHome = -1, kInPlace = -2;
  std::vector<int> sources(count_, kInPlace);  // For each register, where its new content is.
  for (int number = 0; number < count_; ++number) {
    const int cell = from[number].cell;
    if (from[number].is_dirty && label.next_uses[cell] != kNeverUsed) {
      const auto kept = std::ranges::find(to, cell, &Content::cell);
      if (kept == to.end() || !kept->is_dirty) assembler_.vmovapd(HomeOf(cell), Named(number));
    }
    if (to[number].cell == kNoCell || to[number].cell == cell) continue;
    const auto source = std::ranges::find(from, to[number].cell, &Content::cell);
    sources[number] = source == from.end() ? kFromHome : static_cast<int>(source - from.begin());
  }
  const auto reader_of = [&](int number) {
    return static_cast<int>(std::ranges::find(sources, number) - sources.begin());
  };
  for (int first = 0; first < count_; ++first) {
    while (sources[first] >= 0) {
      // A register is overwritten only once it has been read. The spare one breaks a cycle.
      int number = first;
      while (reader_of(number) < count_ && reader_of(number) != first) number = reader_of(number);
      if (reader_of(number) == first) {
        assembler_.vmovapd(Spare(), Named(number));
        sources[first] = count_;
      }
      assembler_.vmovapd(Named(number), Named(std::exchange(sources[number], kInPlace)));
    }
  }
  for (int number = 0; number < count_; ++number) {
    if (sources[number] == kFromHome) assembler_.vmovapd(Named(number), HomeOf(to[number].cell));
  }
}

void RegisterFile::Adopt(const Contents& contents) {
  for (int number = 0; number < count_; ++number) Empty(number);
  contents_ = contents;
  for (int number = 0; number < count_; ++number) {
    if (contents[number].cell != kNoCell)
      numbers_[contents[number].cell] = static_cast<int8_t>(number);
  }
}

}  // namespace atwood::compiler_internal
