// Exact arithmetic modulo a prime of about 60 bits. Products are reduced by Montgomery's method
// ("Modular multiplication without trial division", Mathematics of Computation 44, 1985).

#ifndef ATWOOD_CORE_MECHANICS_SYMMETRY_RESIDUE_H_
#define ATWOOD_CORE_MECHANICS_SYMMETRY_RESIDUE_H_

#include <cstdint>
#include <utility>

namespace atwood::symmetry_internal {

template <uint64_t kModulus>
class Modular {
 public:
  constexpr Modular() = default;
  constexpr explicit Modular(int64_t integer)
      : scaled_(
            Reduced(Double{static_cast<uint64_t>(integer % kSigned + kSigned)} * kScaleSquared)) {}

  // From 0 to kModulus - 1.
  constexpr uint64_t integer() const { return Reduced(scaled_); }
  constexpr bool is_zero() const { return scaled_ == 0; }

  friend constexpr bool operator==(Modular a, Modular b) = default;
  friend constexpr Modular operator+(Modular a, Modular b) {
    return Of(Below(a.scaled_ + b.scaled_));
  }
  friend constexpr Modular operator-(Modular a, Modular b) {
    return Of(Below(a.scaled_ + kModulus - b.scaled_));
  }
  friend constexpr Modular operator-(Modular a) { return Modular() - a; }
  friend constexpr Modular operator*(Modular a, Modular b) {
    return Of(Reduced(Double{a.scaled_} * b.scaled_));
  }
  constexpr Modular& operator+=(Modular b) { return *this = *this + b; }
  constexpr Modular& operator-=(Modular b) { return *this = *this - b; }

  constexpr Modular Power(int64_t exponent) const {
    Modular result(1), square = exponent < 0 ? Inverse() : *this;
    for (int64_t rest = exponent < 0 ? -exponent : exponent; rest > 0; rest /= 2) {
      if (rest % 2 == 1) result = result * square;
      square = square * square;
    }
    return result;
  }
  // By Euclid's algorithm. That of 0 is 0.
  constexpr Modular Inverse() const {
    int64_t earlier = kSigned, remainder = static_cast<int64_t>(integer());
    int64_t earlier_factor = 0, factor = 1;
    while (remainder > 0) {
      const int64_t quotient = earlier / remainder;
      earlier = std::exchange(remainder, earlier - quotient * remainder);
      earlier_factor = std::exchange(factor, earlier_factor - quotient * factor);
    }
    return Modular(earlier_factor);
  }

 private:
  using Double = __uint128_t;
  static constexpr auto kSigned = static_cast<int64_t>(kModulus);
  static constexpr uint64_t kScale = (Double{1} << 64) % kModulus;
  static constexpr uint64_t kScaleSquared = Double{kScale} * kScale % kModulus;
  // -1/kModulus modulo 2⁶⁴. Each of Newton's steps doubles the number of bits that are right.
  static constexpr uint64_t kCanceller = [] {
    uint64_t inverse = 1;
    for (int step = 0; step < 6; ++step) inverse *= 2 - kModulus * inverse;
    return -inverse;
  }();

  static constexpr uint64_t Below(uint64_t x) { return x >= kModulus ? x - kModulus : x; }
  // x/2⁶⁴.
  static constexpr uint64_t Reduced(Double x) {
    const uint64_t multiple = static_cast<uint64_t>(x) * kCanceller;
    return Below(static_cast<uint64_t>((x + Double{multiple} * kModulus) >> 64));
  }
  static constexpr Modular Of(uint64_t scaled) {
    Modular result;
    result.scaled_ = scaled;
    return result;
  }

  uint64_t scaled_ = 0;  // The number times 2⁶⁴.
};

// Both are prime. So -1 has a square root among residues, and a fourth power has the order kOrder,
// which makes it meaningful to raise one to an Exponent.
inline constexpr uint64_t kOrder = 1'000'000'007'123'456'887;
inline constexpr uint64_t kPrime = 4 * kOrder + 1;

using Residue = Modular<kPrime>;
using Exponent = Modular<kOrder>;

}  // namespace atwood::symmetry_internal

#endif  // ATWOOD_CORE_MECHANICS_SYMMETRY_RESIDUE_H_
