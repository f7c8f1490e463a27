// The tape: lists of instructions that work on a file of vector registers. TapeBuilder writes the
// routines that compute formulas, RoutineWriter those that are built around them, and Machine runs
// both. No lane's result depends on another lane, except where an instruction says so.

#ifndef ATWOOD_CORE_KERNEL_TAPE_TAPE_H_
#define ATWOOD_CORE_KERNEL_TAPE_TAPE_H_

#include <array>
#include <cstdint>
#include <utility>
#include <vector>

#include "core/formula/graph/graph.h"
#include "core/kernel/tape/lanes.h"
#include "core/kernel/tape/native_code.h"

namespace atwood {

enum class Code : uint8_t {
  kMul,            // a b
  kMulAdd,         // a b + c
  kNegMulAdd,      // -a b + c
  kAddProduct,     // a + b c
  kSubProduct,     // a - b c
  kAdd,            // a + b
  kSub,            // a - b
  kSubFrom,        // b - a
  kDiv,            // a / b
  kDivInto,        // b / a
  kNegMul,         // -a b
  kMulSub,         // a b - c
  kNegMulSub,      // -a b - c
  kProductSub,     // b c - a
  kNegProductSub,  // -b c - a
  kCopy,           // a
  kNeg,            // -a
  kSqrt,
  kAbs,
  kGate,
  kSinCos,  // sin a, and cos a into register c. Neither may be written over a.
  kExp,     // Likewise.
  kCall,    // Any other operation, named by `function`.
  kEnd,

  // No formula has the rest.
  //
  // As kSinCos, given a nearby angle, its sine and its cosine in the three registers from b. Where
  // that angle is too far off, they are replaced.
  kSinCosNear,
  // The same, but only in the limit of being repeated at one angle. Two more registers after those
  // three have the slopes of the chords from the nearby angle to the last, and are renewed. If any
  // lane is too far off, all five are replaced in every lane.
  kSinCosLagged,
  kMin,        // a < b ? a : b
  kMax,        // a > b ? a : b
  kLess,       // a < b ? 1 : 0
  kChoose,     // a != 0 ? b : c
  kExchange,   // Lane i gets lane i ^ count of a, for a count of 1, 2 or 4.
  kTranspose,  // Of `count` registers from a, and then zeros, into eight others from `out`.
  kCross,      // c + M a, where the eight registers from b hold Crossed(M).
  // c + Σⱼ xⱼ bⱼ, for `count` registers from b. The numbers xⱼ begin at a in `array`. They are
  // consecutive in the registers, and eight apart elsewhere.
  kColumns,
  kSplat,           // In every lane, the number at a in `array`.
  kFetch,           // The eight numbers from a in `array`.
  kPut,             // Writes register a to the eight numbers from b in `array`.
  kJump,            // To instruction number c.
  kJumpUnlessLess,  // The same, unless a < b in the first lane.
};

// How many of a, b and c are registers that an instruction reads. Only kColumns has a gap in them.
constexpr int OperandsOf(Code code) {
  using enum Code;
  switch (code) {
    case kEnd:
    case kSplat:
    case kFetch:
    case kJump:
      return 0;
    case kCopy:
    case kNeg:
    case kSqrt:
    case kAbs:
    case kSinCos:
    case kExp:
    case kExchange:
    case kTranspose:
    case kPut:
      return 1;
    case kMulAdd:
    case kNegMulAdd:
    case kMulSub:
    case kNegMulSub:
    case kAddProduct:
    case kSubProduct:
    case kProductSub:
    case kNegProductSub:
    case kChoose:
    case kCross:
    case kColumns:
      return 3;
    default:
      return 2;
  }
}

// Roughly, in multiplications.
constexpr int CostOf(Code code) {
  using enum Code;
  if (code == kCall) return 20;
  if (code == kSinCos || code == kExp || code == kTranspose) return 8;
  if (code == kSinCosNear || code == kSinCosLagged || code == kCross || code == kColumns) return 3;
  return code == kDiv || code == kDivInto || code == kSqrt ? 2 : 1;
}

// Registers, and places in arrays, are named by their offset in bytes, which saves the interpreter
// a shift for each.
struct Instruction {
  Code code = Code::kEnd;
  Op function = Op::kNumber;
  uint8_t array = 0, count = 0;
  uint32_t out = 0, a = 0, b = 0, c = 0;
  // Whether a is the result of the instruction before, which the interpreter need not then load.
  bool is_chained = false;
};

constexpr uint32_t OffsetOf(int index) { return static_cast<uint32_t>(index * sizeof(Lanes)); }
constexpr int RegisterAt(uint32_t offset) { return static_cast<int>(offset / sizeof(Lanes)); }

// What a routine is given besides the registers, which are array 0 and are left out here.
inline constexpr int kArrays = 8;
using Arrays = std::array<const double*, 1 + kArrays>;

// Consecutive registers, by index.
struct Block {
  int first = 0;
  int size = 0;

  Block Part(int offset, int count) const { return {first + offset, count}; }
};

struct Routine {
  size_t bytes() const {
    return code.capacity() * sizeof(Instruction) + results.capacity() * sizeof(int) +
           native[0].bytes() + native[1].bytes();
  }

  std::vector<Instruction> code = std::vector<Instruction>(1);  // Ends with kEnd.
  int64_t cost = 0;  // Roughly, in multiplications, with each loop counted once.
  // Their registers. Any other that it writes is left in an unspecified state.
  std::vector<int> results;
  // Whether it has a function, such as exp, that overflows at ordinary arguments.
  bool may_overflow = false;
  mutable NativeCode native[2];  // For all the lanes, and for half of them.
};

// When routines are turned into machine code. It changes no result.
enum class Compiling { kWhenBusy, kNever, kAtOnce };

// What all the routines from one TapeBuilder share.
struct Tape {
  int register_count = 0;
  std::vector<std::pair<int, double>> numbers;  // A register and its value.
  // Computes all that depends on the parameters alone. It must run after they change.
  Routine setup;
  bool may_overflow = false;  // Whether any routine may.
  Compiling compiling = Compiling::kWhenBusy;
};

}  // namespace atwood

#endif  // ATWOOD_CORE_KERNEL_TAPE_TAPE_H_
