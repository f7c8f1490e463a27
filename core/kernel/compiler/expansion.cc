#include "core/kernel/compiler/expansion.h"

#include <bit>
#include <utility>

#include "core/kernel/compiler/recorder.h"
#include "core/kernel/tape/functions-inl.h"

namespace atwood::compiler_internal {
namespace {

namespace functions = atwood::HWY_NAMESPACE;

class Expander {
 public:
  Expander(VectorCode& code, const CompilerTarget& target)
      : code_(code),
        r_(code, target.vector_lanes),
        vector_bytes_(target.vector_lanes * sizeof(double)),
        parts_(target.lanes / target.vector_lanes) {}

  void Expand(const Routine& routine) {
    for (size_t i = 0; i < routine.code.size(); ++i) {
      const Instruction& x = routine.code[i];
      if (x.code < Code::kJump) continue;
      const auto [entry, added] = labels_.try_emplace(x.c);
      if (added) entry->second = NewLabel();
      if (x.c <= i) code_.labels[entry->second].begins_loop = true;
    }
    code_.operations.reserve(3 * parts_ * routine.cost);
    for (uint32_t i = 0; i < routine.code.size(); ++i) {
      if (const auto label = labels_.find(i); label != labels_.end()) Bind(label->second);
      r_.ReuseTemporaries();
      code_.uses_array[routine.code[i].array] = true;
      Expand(routine.code[i]);
    }
    for (const int result : routine.results) Mention(Form::kFlush, OffsetOf(result));
  }

 private:
  using Form = Operation::Form;
  using Parts = std::array<Recorded, 2>;  // With AVX-512, only the first.

  template <typename Function>
  Parts EachPart(Function function) {
    Parts parts;
    for (int v = 0; v < parts_; ++v) parts[v] = function(v);
    return parts;
  }
  Parts Read(uint32_t offset) {
    return EachPart([&](int v) { return r_.Register(offset, v); });
  }
  // The copies cost nothing, since they only rename a register of the processor.
  void Write(uint32_t offset, const Parts& value) {
    for (int v = 0; v < parts_; ++v) {
      r_.Append({.form = Form::kCopy,
                 .out = r_.Register(offset, v).cell,
                 .in = Recorder::Cells(value[v])});
    }
  }
  void Mention(Form form, uint32_t offset) {
    for (int v = 0; v < parts_; ++v)
      r_.Append({.form = form, .in = Recorder::Cells(r_.Register(offset, v))});
  }
  int NewLabel() {
    code_.labels.emplace_back();
    return static_cast<int>(code_.labels.size()) - 1;
  }
  void Bind(int label) { r_.Append({.form = Form::kLabel, .immediate = label}); }

  void Expand(const Instruction& x) {
    using enum Code;
    switch (x.code) {
      case kEnd:
        return;
      case kSinCos:
      case kSinCosNear:
        return SinCos(x);
      case kSinCosLagged:
        return SinCosLagged(x);
      case kExp:
        Write(x.out, EachPart([&](int v) {
                return functions::ExpOfModerate(RecordedOps{&r_}, r_.Register(x.a, v));
              }));
        return Guard(x, Squares(x.a), functions::kLargestExponent, {x.a}, {x.out});
      case kCall:
        return Call(x);
      case kExchange:
        return Write(x.out, Copied(Exchanged(Read(x.a), x.count)));
      case kTranspose:
        return Transpose(x);
      case kCross:
        return Write(x.out, Cross(x));
      case kColumns:
        return Write(x.out, Columns(x));
      case kSplat:
        if (x.array == 0) Mention(Form::kFlush, OffsetOf(RegisterAt(x.a)));
        return Write(x.out, Twice(r_.Load(inst::kIdVbroadcastsd, {x.array, x.a})));
      case kFetch:
        return Write(x.out, EachPart([&](int v) {
                       return r_.Load(inst::kIdVmovupd, {x.array, x.a + v * vector_bytes_});
                     }));
      case kPut:
        for (int v = 0; v < parts_; ++v) {
          r_.Append({.form = Form::kStore,
                     .in = Recorder::Cells(r_.Register(x.a, v)),
                     .address = {x.array, x.b + v * vector_bytes_}});
        }
        return;
      case kJump:
        return r_.Append({.form = Form::kJump, .immediate = labels_[x.c]});
      case kJumpUnlessLess:
        r_.Append({.form = Form::kJumpUnlessLess,
                   .immediate = labels_[x.c],
                   .in = Recorder::Cells(r_.Register(x.a, 0), r_.Register(x.b, 0))});
        return Bind(NewLabel());
      default:
        return Write(x.out, EachPart([&](int v) { return InEachLane(x, v); }));
    }
  }

  Recorded InEachLane(const Instruction& x, int v) {
    using enum Code;
    const int operands = OperandsOf(x.code);
    const Recorded a = r_.Register(x.a, v), b = operands > 1 ? r_.Register(x.b, v) : a,
                   c = operands > 2 ? r_.Register(x.c, v) : a;
    // clang-format off
    switch (x.code) {
      case kMul:           return Mul(a, b);
      case kMulAdd:        return MulAdd(a, b, c);
      case kNegMulAdd:     return NegMulAdd(a, b, c);
      case kAddProduct:    return MulAdd(b, c, a);
      case kSubProduct:    return NegMulAdd(b, c, a);
      case kAdd:           return Add(a, b);
      case kSub:           return Sub(a, b);
      case kSubFrom:       return Sub(b, a);
      case kDiv:           return r_.Binary(inst::kIdVdivpd, a, b);
      case kDivInto:       return r_.Binary(inst::kIdVdivpd, b, a);
      case kNegMul:        return NegMulAdd(a, b, r_.Set(-0.0));
      case kMulSub:        return MulSub(a, b, c);
      case kNegMulSub:     return NegMulSub(a, b, c);
      case kProductSub:    return MulSub(b, c, a);
      case kNegProductSub: return NegMulSub(b, c, a);
      case kNeg:           return Xor(a, r_.Set(-0.0));
      case kSqrt:          return r_.Unary(inst::kIdVsqrtpd, a);
      case kAbs:           return And(a, r_.Set(std::bit_cast<double>(~uint64_t{0} >> 1)));
      case kGate:          return r_.Select(Recorder::kEqual, a, r_.Set(0), r_.Set(0), b);
      case kMin:           return r_.Binary(inst::kIdVminpd, a, b);
      case kMax:           return r_.Binary(inst::kIdVmaxpd, a, b);
      case kLess:          return r_.Select(Recorder::kLessThan, a, b, r_.Set(1), r_.Set(0));
      case kChoose:        return r_.Select(Recorder::kEqual, a, r_.Set(0), c, b);
      default:             return a;
    }
    // clang-format on
  }

  static Parts Twice(Recorded value) { return {value, value}; }
  // For parts that may be written over one another.
  Parts Copied(const Parts& value) {
    return EachPart(
        [&](int v) { return r_.Compute({.form = Form::kCopy, .in = Recorder::Cells(value[v])}); });
  }

  Parts Squares(uint32_t offset) {
    return EachPart([&](int v) { return Mul(r_.Register(offset, v), r_.Register(offset, v)); });
  }

  int NewEscape(Instruction x, std::initializer_list<std::vector<uint32_t>> registers) {
    x.is_chained = false;
    Escape& escape = code_.escapes.emplace_back(x);
    for (const std::vector<uint32_t>& offsets : registers) {
      for (const uint32_t offset : offsets) {
        for (int v = 0; v < parts_; ++v) escape.cells.push_back(r_.Register(offset, v).cell);
      }
    }
    return static_cast<int>(code_.escapes.size()) - 1;
  }

  // Has the interpreter do `x` again, unless all of `squares` are under that of `bound`. Any
  // instruction but kSinCosLagged may be repeated without need, and so has a cheaper test.
  void Guard(const Instruction& x, const Parts& squares, double bound,
             const std::vector<uint32_t>& read, const std::vector<uint32_t>& written) {
    const Recorded total = parts_ == 1 ? squares[0]
                           : x.code == Code::kSinCosLagged
                               ? r_.Select(Recorder::kLessThan, squares[0], r_.Set(bound * bound),
                                           squares[1], squares[0])
                               : Add(squares[0], squares[1]);
    r_.Append({.form = Form::kGuard,
               .immediate = NewEscape(x, {read, written}),
               .in = Recorder::Cells(total, r_.Set(bound * bound))});
    for (const uint32_t offset : read) Mention(Form::kKeep, offset);
  }

  void SinCos(const Instruction& x) {
    const bool near = x.code == Code::kSinCosNear;
    const uint32_t anchor_sines = x.b + OffsetOf(1), anchor_cosines = x.b + OffsetOf(2);
    Parts sines, cosines, squares;
    for (int v = 0; v < parts_; ++v) {
      const Recorded angle = r_.Register(x.a, v);
      if (near) {
        squares[v] = functions::SinCosBeyond(RecordedOps{&r_}, Sub(angle, r_.Register(x.b, v)),
                                             r_.Register(anchor_sines, v),
                                             r_.Register(anchor_cosines, v), sines[v], cosines[v]);
      } else {
        functions::SinCosOfReducible(RecordedOps{&r_}, angle, sines[v], cosines[v]);
      }
    }
    Write(x.out, sines);
    Write(x.c, cosines);
    if (!near) return Guard(x, Squares(x.a), functions::kLargestAngle, {x.a}, {x.out, x.c});
    Guard(x, squares, functions::kAnchorsReach, {x.a, x.b, anchor_sines, anchor_cosines},
          {x.out, x.c});
  }

  void SinCosLagged(const Instruction& x) {
    const auto anchor = [&](int k) { return x.b + OffsetOf(k); };
    Parts sine_chords = Read(anchor(3)), cosine_chords = Read(anchor(4)), sines, cosines;
    const Parts squares = EachPart([&](int v) {
      return functions::SinCosByChords(RecordedOps{&r_},
                                       Sub(r_.Register(x.a, v), r_.Register(anchor(0), v)),
                                       r_.Register(anchor(1), v), r_.Register(anchor(2), v),
                                       sine_chords[v], cosine_chords[v], sines[v], cosines[v]);
    });
    Write(x.out, sines);
    Write(x.c, cosines);
    Write(anchor(3), sine_chords);
    Write(anchor(4), cosine_chords);
    Guard(x, squares, functions::kAnchorsReach, {x.a, anchor(0), anchor(1), anchor(2)},
          {x.out, x.c, anchor(3), anchor(4)});
  }

  void Call(const Instruction& x) {
    Mention(Form::kFlush, x.a);
    Mention(Form::kFlush, x.b);
    r_.Append({.form = Form::kCall, .immediate = NewEscape(x, {})});
    for (int v = 0; v < parts_; ++v)
      r_.Append({.form = Form::kForget, .out = r_.Register(x.out, v).cell});
  }

  // For a distance of 1 or an even one.
  Parts Exchanged(const Parts& x, int distance) {
    return EachPart([&](int v) {
      if (distance == 1) return r_.Unary(inst::kIdVpermilpd, x[v], parts_ == 1 ? 0x55 : 0x5);
      if (parts_ == 1) {
        const int blocks = distance == 2 ? 0xB1 : distance == 4 ? 0x4E : 0x1B;
        return r_.Binary(inst::kIdVshuff64x2, x[0], x[0], blocks);
      }
      const Recorded part = x[v ^ (distance / 4)];
      return distance == 4 ? part : r_.Binary(inst::kIdVperm2f128, part, part, 0x01);
    });
  }

  Parts Cross(const Instruction& x) {
    const Parts in = Read(x.a), swapped = Exchanged(in, 1);
    // The pairs that have to move go first.
    Parts pairs[4];
    for (int k = 3; k >= 0; --k) {
      pairs[k] = EachPart([&](int v) {
        const Recorded entries = r_.Register(x.b + OffsetOf(2 * k), v);
        const Recorded own =
            k == 0 ? MulAdd(in[v], entries, r_.Register(x.c, v)) : Mul(in[v], entries);
        return MulAdd(swapped[v], r_.Register(x.b + OffsetOf(2 * k + 1), v), own);
      });
    }
    for (int k = 3; k > 0; --k) pairs[k] = Exchanged(pairs[k], 2 * k);
    return EachPart([&](int v) {
      const Recorded far = Add(pairs[2][v], pairs[3][v]);
      return Add(Add(pairs[0][v], pairs[1][v]), far);
    });
  }

  Parts Columns(const Instruction& x) {
    if (x.array == 0) Mention(Form::kFlush, OffsetOf(RegisterAt(x.a)));
    const uint32_t spacing = x.array == 0 ? sizeof(double) : sizeof(Lanes);
    Parts sums[4] = {Read(x.c)};
    for (uint32_t j = 0; j < x.count; ++j) {
      const Address address{x.array, x.a + j * spacing};
      const bool begins_sum = j > 0 && j < 4;
      // Only AVX-512 can broadcast within another instruction.
      const Recorded number =
          parts_ == 1 && !begins_sum ? Recorded{} : r_.Load(inst::kIdVbroadcastsd, address);
      sums[j % 4] = EachPart([&](int v) {
        const Recorded column = r_.Register(x.b + OffsetOf(static_cast<int>(j)), v);
        return begins_sum ? Mul(number, column)
                          : r_.Fused(false, false, column, number, sums[j % 4][v], address);
      });
    }
    for (const auto& [into, from] : {std::pair(0, 1), std::pair(2, 3), std::pair(0, 2)}) {
      for (int v = 0; v < parts_ && from < x.count; ++v)
        sums[into][v] = Add(sums[into][v], sums[from][v]);
    }
    return sums[0];
  }

  // The even or the odd pairs of lanes of `a`, and then those of `b`.
  Parts Unzipped(const Parts& a, const Parts& b, bool odd) {
    if (parts_ == 1) return {r_.Binary(inst::kIdVshuff64x2, a[0], b[0], odd ? 0xDD : 0x88)};
    return EachPart([&](int v) {
      const Parts& from = v == 0 ? a : b;
      return r_.Binary(inst::kIdVperm2f128, from[0], from[1], odd ? 0x31 : 0x20);
    });
  }

  // In three rounds, each of which mixes the rows whose numbers differ in one bit.
  void Transpose(const Instruction& x) {
    std::array<Parts, kLanes> rows;
    for (int i = 0; i < kLanes; ++i)
      rows[i] = i < x.count ? Read(x.a + OffsetOf(i)) : Twice(r_.Set(0));
    for (int bit = 1; bit < kLanes; bit *= 2) {
      for (int i = 0; i < kLanes; ++i) {
        const bool all_zero = (i & ~(2 * bit - 1)) >= x.count;
        if ((i & bit) != 0 || all_zero) continue;
        const Parts a = rows[i], b = rows[i + bit];
        for (const bool odd : {false, true}) {
          const auto interleaved = [&](int v) {
            return r_.Binary(odd ? inst::kIdVunpckhpd : inst::kIdVunpcklpd, a[v], b[v]);
          };
          rows[odd ? i + bit : i] = bit == 1 ? EachPart(interleaved) : Unzipped(a, b, odd);
        }
      }
    }
    for (int i = 0; i < kLanes; ++i) Write(x.out + OffsetOf(i), rows[i]);
  }

  VectorCode& code_;
  Recorder r_;
  const uint32_t vector_bytes_;
  const int parts_;
  absl::flat_hash_map<uint32_t, int> labels_;  // By the number of the instruction.
};

}  // namespace

VectorCode Expand(const Routine& routine, const CompilerTarget& target) {
  VectorCode code;
  Expander(code, target).Expand(routine);
  return code;
}

}  // namespace atwood::compiler_internal
