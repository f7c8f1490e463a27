#include "core/kernel/tape/routine_writer.h"

#include <bit>
#include <utility>

#include "core/kernel/tape/chaining.h"
#include "core/kernel/tape/shared_constants.h"

namespace atwood {
namespace {

uint32_t BytesAt(int place) { return static_cast<uint32_t>(place * sizeof(double)); }
uint8_t Byte(int number) { return static_cast<uint8_t>(number); }

}  // namespace

TapeValue::TapeValue(RoutineWriter* writer, int index) : writer_(writer), index_(index) {
  writer_->Hold(index_, 1);
}

TapeValue::TapeValue(const TapeValue& other)
    : writer_(other.writer_), index_(other.index_), number_(other.number_) {
  if (writer_ != nullptr) writer_->Hold(index_, 1);
}

TapeValue::TapeValue(TapeValue&& other) noexcept
    : writer_(std::exchange(other.writer_, nullptr)),
      index_(other.index_),
      number_(other.number_) {}

TapeValue& TapeValue::operator=(TapeValue other) noexcept {
  std::swap(writer_, other.writer_);
  std::swap(index_, other.index_);
  number_ = other.number_;
  return *this;
}

TapeValue::~TapeValue() {
  if (writer_ != nullptr) writer_->Hold(index_, -1);
}

TapeValue TapeValue::Apply(Code code, std::initializer_list<const TapeValue*> operands, int count) {
  RoutineWriter* writer = nullptr;
  for (const TapeValue* operand : operands) {
    if (operand->writer_ != nullptr) writer = operand->writer_;
  }
  std::array<uint32_t, 3> places{};
  auto place = places.begin();
  for (const TapeValue* operand : operands) *place++ = writer->PlaceOf(*operand);
  return writer->Compute({code, {}, 0, Byte(count), 0, places[0], places[1], places[2]});
}

TapeValue SumOfLanes(TapeValue a, int lanes) {
  for (int distance = 1; distance < lanes; distance *= 2) a = a + Exchanged(a, distance);
  return a;
}

TapeValue LargestOfLanes(TapeValue a, int lanes) {
  for (int distance = 1; distance < std::min(lanes, kLanes); distance *= 2)
    a = Larger(a, Exchanged(a, distance));
  return a;
}

Block RoutineWriter::Allocate(int size) {
  const Block block{first_ + static_cast<int>(holders_.size()), size};
  holders_.resize(holders_.size() + size, 1);
  return block;
}

Block RoutineWriter::Constants(absl::Span<const Lanes> rows) {
  if (const std::optional<Block> shared = ShareConstants(rows)) return *shared;
  const Block block = Allocate(static_cast<int>(rows.size()));
  for (int i = 0; i < block.size; ++i) constants_.emplace_back(block.first + i, rows[i]);
  return block;
}

TapeValue RoutineWriter::Constant(const Lanes& lanes) {
  const auto [entry, added] =
      constant_registers_.try_emplace(std::bit_cast<std::array<uint64_t, kLanes>>(lanes));
  if (added) entry->second = Constants({&lanes, 1}).first;
  return (*this)[entry->second];
}

void RoutineWriter::Hold(int index, int change) {
  if (index < first_ || index >= kFirstSharedConstant) return;
  holders_[index - first_] += change;
  if (holders_[index - first_] == 0) free_.push_back(index);
}

uint32_t RoutineWriter::PlaceOf(const TapeValue& value) {
  return OffsetOf(value.writer_ != nullptr ? value.index_
                                           : Constant(Lanes::All(value.number_)).index_);
}

void RoutineWriter::Append(const Instruction& instruction) {
  routine_.code.push_back(instruction);
  routine_.cost += CostOf(instruction.code);
}

TapeValue RoutineWriter::Compute(Instruction instruction) {
  if (free_.empty()) Hold(Allocate(1).first, -1);
  TapeValue result(this, free_.back());
  free_.pop_back();
  instruction.out = OffsetOf(result.index_);
  Append(instruction);
  last_computed_ = routine_.code.size();
  return result;
}

void RoutineWriter::Set(int index,
                        TapeValue value) {  // NOLINT(performance-unnecessary-value-param)
  const uint32_t place = PlaceOf(value);
  // A result that nothing else wants can go straight there.
  if (last_computed_ > 0 && last_computed_ == routine_.code.size() &&
      routine_.code.back().out == place && holders_[value.index_ - first_] == 1) {
    routine_.code.back().out = OffsetOf(index);
  } else {
    Append({.code = Code::kCopy, .out = OffsetOf(index), .a = place});
  }
  last_computed_ = 0;
}

TapeValue RoutineWriter::Splat(int array, int place) {
  return Compute({.code = Code::kSplat, .array = Byte(array), .a = BytesAt(place)});
}

TapeValue RoutineWriter::Fetch(int array, int place) {
  return Compute({.code = Code::kFetch, .array = Byte(array), .a = BytesAt(place)});
}

void RoutineWriter::Put(int array, int place, const TapeValue& value) {
  Append({.code = Code::kPut, .array = Byte(array), .a = PlaceOf(value), .b = BytesAt(place)});
}

void RoutineWriter::Transpose(Block from, Block to) {
  Append({Code::kTranspose, {}, 0, Byte(from.size), OffsetOf(to.first), OffsetOf(from.first)});
}

TapeValue RoutineWriter::Cross(Block crossed, const TapeValue& x, const TapeValue& first) {
  return Compute({Code::kCross, {}, 0, 0, 0, PlaceOf(x), OffsetOf(crossed.first), PlaceOf(first)});
}

TapeValue RoutineWriter::Columns(Block columns, int array, int place, const TapeValue& first) {
  return Compute({Code::kColumns,
                  {},
                  Byte(array),
                  Byte(columns.size),
                  0,
                  BytesAt(place),
                  OffsetOf(columns.first),
                  PlaceOf(first)});
}

RoutineWriter::Label RoutineWriter::NewLabel() {
  labels_.push_back(0);
  return {static_cast<int>(labels_.size()) - 1};
}

void RoutineWriter::Bind(Label label) {
  labels_[label.number] = static_cast<uint32_t>(routine_.code.size());
  last_computed_ = 0;
}

void RoutineWriter::Jump(Label label) {
  Append({.code = Code::kJump, .c = static_cast<uint32_t>(label.number)});
}

void RoutineWriter::JumpUnlessLess(const TapeValue& a, const TapeValue& b, Label label) {
  Append({.code = Code::kJumpUnlessLess,
          .a = PlaceOf(a),
          .b = PlaceOf(b),
          .c = static_cast<uint32_t>(label.number)});
}

Routine RoutineWriter::Take(std::initializer_list<Block> results) {
  Append({});
  for (Instruction& instruction : routine_.code) {
    if (instruction.code >= Code::kJump) instruction.c = labels_[instruction.c];
  }
  routine_.code.shrink_to_fit();
  tape_internal::Chain(absl::MakeSpan(routine_.code));
  for (const Block block : results) {
    for (int i = 0; i < block.size; ++i) routine_.results.push_back(block.first + i);
  }
  last_computed_ = 0;
  return std::exchange(routine_, {.code = {}});
}

Supplement RoutineWriter::Finish(std::vector<Routine> routines, std::vector<Block> blocks) {
  constants_.shrink_to_fit();
  return {Allocate(0).first, std::move(constants_), std::move(routines), std::move(blocks)};
}

}  // namespace atwood
