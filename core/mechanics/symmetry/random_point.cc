#include "core/mechanics/symmetry/random_point.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <initializer_list>
#include <utility>

namespace atwood {
namespace symmetry_internal {
namespace {

// A random function of `keys` that is the same in every process. Each round is SplitMix64's.
int64_t Hashed(std::initializer_list<uint64_t> keys) {
  uint64_t x = 0;
  for (const uint64_t key : keys) {
    x += key + 0x9e3779b97f4a7c15;
    x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9;
    x = (x ^ x >> 27) * 0x94d049bb133111eb;
    x ^= x >> 31;
  }
  return static_cast<int64_t>(x >> 1);
}

// The powers of one residue, from a table for each hexadecimal digit of the exponent.
class Powers {
 public:
  constexpr explicit Powers(int64_t fourth_root) {
    Residue base = Residue(fourth_root).Power(4);
    for (auto& row : table_) {
      for (int digit = 0; digit < kDigits; ++digit) row[digit] = base.Power(digit);
      base = base.Power(kDigits);
    }
  }

  Residue operator()(Exponent exponent) const {
    Residue power(1);
    uint64_t rest = exponent.integer();
    for (int place = 0; rest > 0; ++place, rest /= kDigits)
      power = power * table_[place][rest % kDigits];
    return power;
  }

 private:
  static constexpr int kDigits = 16;
  std::array<std::array<Residue, kDigits>, kDigits> table_{};
};

// They stand for eˣ and eⁱˣ. Any two unrelated bases would do.
constexpr Powers kGrowth(2'718'281'828'459'045'235), kTurn(3'141'592'653'589'793'238);
constexpr Residue kOne(1), kHalf = Residue(2).Inverse(), kImaginary = Residue(2).Power(kOrder);
static_assert(kImaginary * kImaginary == -kOne);

bool IsExponential(Op op) {
  return op == Op::kExp || (op >= Op::kSin && op <= Op::kTan) ||
         (op >= Op::kSinh && op <= Op::kTanh);
}

// A short decimal is read as it was meant, so that 0.1 + 0.2 is 0.3. Any other is taken bit for
// bit.
template <typename Field>
Field Exactly(double number) {
  constexpr double kMillion = 1e6, kLargestWhole = 0x1p52;
  constexpr Field kMillionth = Field(static_cast<int64_t>(kMillion)).Inverse();
  if (!std::isfinite(number)) return Field(Hashed({number > 0}));
  const double millionths = std::round(number * kMillion);
  if (std::abs(millionths) < kLargestWhole && millionths / kMillion == number) {
    return Field(static_cast<int64_t>(millionths)) * kMillionth;
  }
  constexpr int kBits = 53;
  int exponent = 0;
  const double fraction = std::frexp(number, &exponent);
  return Field(static_cast<int64_t>(std::ldexp(fraction, kBits))) *
         Field(2).Power(exponent - kBits);
}

bool IsWholePower(const Node& node, const Node& exponent) {
  constexpr double kHighest = 1e6;
  return node.op == Op::kPow && exponent.op == Op::kNumber &&
         std::abs(exponent.number) < kHighest && exponent.number == std::floor(exponent.number);
}

}  // namespace

RandomPoint::RandomPoint(const Graph& graph, absl::Span<const Expr> formulas)
    : slots_(graph.size()), steps_(1) {
  const std::vector<Expr> nodes = graph.Beneath(formulas);
  steps_.reserve(nodes.size() + 1);
  for (const Expr e : nodes) {
    if (e.is_zero()) continue;
    slots_[e.id] = size();
    steps_.push_back({.node = graph[e], .a = slots_[graph[e].a.id], .b = slots_[graph[e].b.id]});
  }
  for (int slot = size() - 1; slot > 0; --slot) {
    const Step& step = steps_[slot];
    if (step.in_angle || IsExponential(step.node.op)) {
      steps_[step.a].in_angle = steps_[step.b].in_angle = true;
    }
  }
  for (Step& step : steps_) {
    if (step.node.roles == 0) Compute(step);
    // Most divisions are by numbers, whose inverses are worth keeping.
    if (step.node.op == Op::kDiv && steps_[step.b].node.roles == 0) {
      step.by_a = steps_[step.b].node.number == 2 ? kHalf : steps_[step.b].value.Inverse();
    }
  }
}

void RandomPoint::MoveTo(PointSeeds seeds) {
  seeds_ = seeds;
  for (Step& step : steps_) {
    if (step.node.roles != 0) Compute(step);
  }
}

Residue RandomPoint::Weight(int index) const {
  return Residue(Hashed({static_cast<uint64_t>(index), static_cast<uint64_t>(seeds_.state),
                         static_cast<uint64_t>(seeds_.reversed), kPrime}));
}

void RandomPoint::Compute(Step& step) const {
  const Step &a = steps_[step.a], &b = steps_[step.b];
  switch (step.node.op) {
    case Op::kNumber:
      step.value = Exactly<Residue>(step.node.number);
      step.exponent = Exactly<Exponent>(step.node.number);
      return;
    case Op::kSymbol: {
      const int seed = step.node.roles == kParameter ? seeds_.parameters : seeds_.state;
      int64_t drawn =
          Hashed({static_cast<uint64_t>(step.node.symbol), static_cast<uint64_t>(seed)});
      if (seeds_.reversed && step.node.roles == kRate) drawn = -drawn;
      step.value = Residue(drawn);
      step.exponent = Exponent(drawn);
      return;
    }
    case Op::kNeg:
      step.value = -a.value;
      step.exponent = -a.exponent;
      step.by_a = -kOne;
      return;
    case Op::kAdd:
    case Op::kSub: {
      const bool adds = step.node.op == Op::kAdd;
      step.value = adds ? a.value + b.value : a.value - b.value;
      step.exponent = adds ? a.exponent + b.exponent : a.exponent - b.exponent;
      step.by_a = kOne;
      step.by_b = adds ? kOne : -kOne;
      return;
    }
    case Op::kMul:
      step.value = a.value * b.value;
      step.exponent = a.exponent * b.exponent;
      step.by_a = b.value;
      step.by_b = a.value;
      return;
    case Op::kDiv:
      if (b.node.roles != 0 || step.node.roles == 0) step.by_a = b.value.Inverse();
      step.value = a.value * step.by_a;
      if (step.in_angle) step.exponent = a.exponent * b.exponent.Inverse();
      step.by_b = -step.value * step.by_a;
      return;
    default:
      break;
  }
  if (IsWholePower(step.node, b.node)) {
    const auto n = static_cast<int64_t>(b.node.number);
    const Residue lower = a.value.Power(n - 1);
    step.value = lower * a.value;
    if (step.in_angle) step.exponent = a.exponent.Power(n);
    step.by_a = b.value * lower;
    return;
  }
  ComputeFunction(step);
  if (step.in_angle) step.exponent = Exponent(Hashed({step.value.integer()}));
}

void RandomPoint::ComputeFunction(Step& step) const {
  const Op op = step.node.op;
  const Step &a = steps_[step.a], &b = steps_[step.b];
  const auto random = [op](uint64_t which, Residue x, Residue y = {}) {
    return Residue(Hashed({static_cast<uint64_t>(op), which, x.integer(), y.integer()}));
  };
  if (op == Op::kExp) {
    step.value = step.by_a = kGrowth(a.exponent);
  } else if (IsExponential(op)) {
    const bool circular = op <= Op::kTan;
    const Powers& powers = circular ? kTurn : kGrowth;
    const Residue up = powers(a.exponent), down = powers(-a.exponent), cosine = (up + down) * kHalf;
    const Residue sine = (circular ? kImaginary * (down - up) : up - down) * kHalf;
    if (op == Op::kSin || op == Op::kSinh) {
      step.value = sine;
      step.by_a = cosine;
    } else if (op == Op::kCos || op == Op::kCosh) {
      step.value = cosine;
      step.by_a = circular ? -sine : sine;
    } else {
      const Residue secant = cosine.Inverse();
      step.value = sine * secant;
      step.by_a = secant * secant;
    }
  } else if (op == Op::kAbs || op == Op::kSign) {
    const Residue square = a.value * a.value;
    const Residue even = random(0, square), odd = a.value * random(1, square);
    step.value = op == Op::kAbs ? even : odd;
    step.by_a = op == Op::kAbs ? odd : even;
  } else if (op == Op::kMin || op == Op::kMax) {
    // Either is the mean of its operands, and an even function of their difference.
    const Residue gap = a.value - b.value;
    step.value = (a.value + b.value) * kHalf + random(0, gap * gap);
    step.by_a = kHalf + gap * random(1, gap * gap);
    step.by_b = kOne - step.by_a;
  } else {
    step.value = random(0, a.value, b.value);
    step.by_a = random(1, a.value, b.value);
    step.by_b = random(2, a.value, b.value);
  }
}

void RandomPoint::Pull(Expr formula, Residue weight) {
  steps_[slots_[formula.id]].adjoint += weight;
  highest_pulled_ = std::max(highest_pulled_, slots_[formula.id]);
  lowest_pulled_ = std::min(lowest_pulled_, slots_[formula.id]);
}

Residues RandomPoint::TakeGradient(absl::Span<const Expr> symbols) {
  const int highest = std::exchange(highest_pulled_, 0);
  int lowest = std::exchange(lowest_pulled_, size());
  const auto pass = [&](int slot, Residue share) {
    if ((steps_[slot].node.roles & ~kParameter) == 0) return;
    steps_[slot].adjoint += share;
    lowest = std::min(lowest, slot);
  };
  for (int slot = highest; slot >= lowest; --slot) {
    const Step& step = steps_[slot];
    if (step.adjoint.is_zero() || Arity(step.node.op) == 0) continue;
    pass(step.a, step.adjoint * step.by_a);
    pass(step.b, step.adjoint * step.by_b);
  }
  Residues gradient(symbols.size());
  for (size_t i = 0; i < symbols.size(); ++i) {
    const int slot = slots_[symbols[i].id];
    if (slot >= lowest && slot <= highest && slot > 0) gradient[i] = steps_[slot].adjoint;
  }
  for (int slot = lowest; slot <= highest; ++slot) steps_[slot].adjoint = {};
  return gradient;
}

}  // namespace symmetry_internal

bool IsIdenticallyZero(const Graph& graph, Expr formula) {
  symmetry_internal::RandomPoint point(graph, {formula});
  point.MoveTo({});
  return point[formula].is_zero();
}

bool IsIndependentOf(const Graph& graph, Expr formula, Expr symbol) {
  symmetry_internal::RandomPoint point(graph, {formula});
  point.MoveTo({});
  point.Pull(formula);
  return point.TakeGradient({symbol})[0].is_zero();
}

}  // namespace atwood
