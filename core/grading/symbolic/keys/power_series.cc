#include "core/grading/symbolic/keys/power_series.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "core/grading/exact/echelon.h"

namespace atwood::keys_internal {
namespace {

// In multiplications of balls: a term that is looked up and added to, and a function of a ball.
constexpr int64_t kWorkForTerm = 16, kWorkForFunction = 80;
// No power of a variable is larger, so that sums of powers cannot overflow.
constexpr int kLargestPower = 1000;

Series NoSeries() { return Series::Constant(Ball::Undefined()); }

bool IsConstant(const Series& a) {
  return a.known == Series::kExact && a.terms.size() == a.terms.count({});
}

int LowestDegree(const Series& a) {
  int lowest = std::min(a.known + 1, Series::kExact);
  for (const auto& [powers, value] : a.terms) lowest = std::min(lowest, DegreeOf(powers));
  return lowest;
}

int KnownAfterShift(int known, int shift) {
  return known == Series::kExact ? known
                                 : std::clamp(known + shift, -kLargestPower, Series::kExact);
}

class SeriesArithmetic {
 public:
  SeriesArithmetic(int degree, const std::vector<int>& signs, Allowance& allowance)
      : degree_(degree), signs_(signs), allowance_(allowance) {}

  Series Of(Op op, const Series& a, const Series& b) {
    const auto size = static_cast<int64_t>(1 + a.terms.size() + b.terms.size());
    const bool is_function = op != Op::kNeg && (op < Op::kAdd || op > Op::kDiv);
    if (!allowance_.Spend(kWorkForTerm * size + (is_function ? kWorkForFunction : 0))) {
      return NoSeries();
    }
    if (IsConstant(a) && IsConstant(b)) return Series::Constant(Apply(op, a.At({}), b.At({})));
    switch (op) {
      case Op::kNeg:
        return Scaled(a, Ball(-1));
      case Op::kAdd:
        return Sum(a, b);
      case Op::kSub:
        return Sum(a, b, Ball(-1));
      case Op::kMul:
        return Product(a, b);
      case Op::kDiv:
        return Product(a, Power(b, Ball(-1)));
      case Op::kPow:
        return IsConstant(b) ? Power(a, b.At({}))
                             : Analytic(Op::kExp, Product(b, Analytic(Op::kLog, a)));
      case Op::kSqrt:
        return Power(a, Ball(0.5));
      case Op::kTan:
        return Of(Op::kDiv, Analytic(Op::kSin, a), Analytic(Op::kCos, a));
      case Op::kTanh:
        return Of(Op::kDiv, Analytic(Op::kSinh, a), Analytic(Op::kCosh, a));
      case Op::kSign:
        return Series::Constant(SignOf(a));
      case Op::kAbs:
        return Scaled(a, SignOf(a));
      case Op::kMin:
      case Op::kMax: {
        const Ball side = SignOf(Sum(a, b, Ball(-1)));
        if (!side.defined()) return NoSeries();
        return (side.value() > 0) == (op == Op::kMax) ? a : b;
      }
      case Op::kAtan2:
        return Angle(a, b);
      case Op::kGate:
        return a.terms.empty() ? Series() : b;
      default:
        return Analytic(op, a);
    }
  }

 private:
  // a = coefficient × powers × (1 + rest), where `rest` has only terms of positive degree.
  struct Factored {
    Ball coefficient;
    Powers powers;
    Series rest;
  };

  static Series Scaled(Series a, const Ball& factor) {
    if (!factor.finite()) return Series::Constant(factor);
    for (auto& [powers, value] : a.terms) value = value * factor;
    return a;
  }

  static Series Sum(Series a, const Series& b, const Ball& times = Ball(1)) {
    a.known = std::min(a.known, b.known);
    for (const auto& [powers, value] : b.terms) a.terms[powers] += times * value;
    std::erase_if(a.terms, [&](const auto& term) { return DegreeOf(term.first) > a.known; });
    return a;
  }

  Series Product(const Series& a, const Series& b) {
    if (!allowance_.Spend(kWorkForTerm *
                          static_cast<int64_t>(1 + a.terms.size() * b.terms.size()))) {
      return NoSeries();
    }
    Series product{.known = std::min(KnownAfterShift(a.known, LowestDegree(b)),
                                     KnownAfterShift(b.known, LowestDegree(a)))};
    for (const auto& [left, x] : a.terms) {
      for (const auto& [right, y] : b.terms) {
        Powers powers;
        std::ranges::transform(left, right, powers.begin(), std::plus<>());
        if (std::ranges::min(powers) < -kLargestPower) return NoSeries();
        const int degree = DegreeOf(powers);
        if (degree > degree_) product.known = std::min(product.known, degree_);
        if (degree <= product.known) product.terms[powers] += x * y;
      }
    }
    return product;
  }

  // Σ coefficients[k] uᵏ by Horner's rule. `u` has only terms of positive degree.
  Series Composed(const Row& coefficients, const Series& u) {
    Series sum;
    for (auto each = coefficients.rbegin(); each != coefficients.rend(); ++each) {
      sum = Sum(Product(sum, u), Series::Constant(*each));
    }
    sum.known = std::min(sum.known, static_cast<int>(coefficients.size()) - 1);
    return sum;
  }

  static std::optional<Factored> Factor(Series a) {
    if (!std::ranges::all_of(a.terms, [](const auto& term) { return term.second.finite(); })) {
      return std::nullopt;
    }
    const std::pair<const Powers, Ball>* lead = nullptr;
    for (const auto& term : a.terms) {
      if (!term.second.lost() &&
          (lead == nullptr || DegreeOf(term.first) < DegreeOf(lead->first))) {
        lead = &term;
      }
    }
    if (lead == nullptr) return std::nullopt;
    const int lowest = DegreeOf(lead->first);
    Factored factored{lead->second, lead->first, {.known = KnownAfterShift(a.known, -lowest)}};
    for (const auto& [powers, value] : a.terms) {
      if (DegreeOf(powers) <= lowest) {
        if (powers != lead->first && !value.lost()) return std::nullopt;
        continue;
      }
      Powers shifted;
      std::ranges::transform(powers, lead->first, shifted.begin(), std::minus<>());
      factored.rest.terms[shifted] = value / lead->second;
    }
    return factored;
  }

  // The sign of a product of powers of the variables; 0 if it has both.
  int SignOf(const Powers& powers) const {
    int sign = 1;
    for (size_t k = 0; k < signs_.size(); ++k) sign *= powers[k] % 2 == 0 ? 1 : signs_[k];
    return sign;
  }

  Ball SignOf(const Series& a) const {
    const std::optional<Factored> factored = Factor(a);
    if (!factored || SignOf(factored->powers) == 0) return Ball::Undefined();
    return Ball(SignOf(factored->powers) * std::copysign(1.0, factored->coefficient.value()));
  }

  Series Power(const Series& a, const Ball& exponent) {
    if (IsConstant(a)) return Series::Constant(Apply(Op::kPow, a.At({}), exponent));
    if (!exponent.finite() || exponent.size() > kLargestPower) return NoSeries();
    const auto is_whole = [](const Ball& x) { return (x - Ball(std::round(x.value()))).lost(); };
    if (is_whole(exponent) && exponent.value() > -0.5) {
      Series power = Series::Constant(Ball(1)), square = a;
      for (auto left = std::lround(exponent.value()); left > 0; left /= 2) {
        if (left % 2 == 1) power = Product(power, square);
        if (left > 1) square = Product(square, square);
      }
      return power;
    }
    const std::optional<Factored> base = Factor(a);
    if (!base) return NoSeries();
    Powers powers;
    for (size_t k = 0; k < powers.size(); ++k) {
      const Ball power = Ball(base->powers[k]) * exponent;
      if (!is_whole(power) || power.size() > kLargestPower) return NoSeries();
      powers[k] = static_cast<int>(std::lround(power.value()));
    }
    // The root of x² is x only where x is positive.
    const int before = is_whole(exponent) ? 1 : SignOf(base->powers);
    const int after = is_whole(exponent) ? 1 : SignOf(powers);
    if (before == 0 || after == 0) return NoSeries();
    Series lead{
        {{powers, Ball(after) * Apply(Op::kPow, Ball(before) * base->coefficient, exponent)}}};
    if (base->rest.terms.empty() && base->rest.known == Series::kExact) return lead;
    Row binomials = {Ball(1)};
    for (int k = 1; k <= degree_; ++k) {
      binomials.push_back(binomials.back() * (exponent - Ball(k - 1)) / Ball(k));
    }
    return Product(lead, Composed(binomials, base->rest));
  }

  // The angle from the direction that (x, y) has where the variables vanish is small.
  Series Angle(const Series& y, const Series& x) {
    const Ball y0 = y.At({}), x0 = x.At({});
    const Series across = Sum(Scaled(y, x0), x, -y0), along = Sum(Scaled(x, x0), y, y0);
    return Sum(Series::Constant(Apply(Op::kAtan2, y0, x0)),
               Analytic(Op::kAtan, Product(across, Power(along, Ball(-1)))));
  }

  // A function of one argument that is analytic at the constant term of `a`.
  Series Analytic(Op op, Series a) {
    if (IsConstant(a)) return Series::Constant(Apply(op, a.At({}), {}));
    if (a.known < 0) return {.known = a.known};
    const Ball centre = a.At({});
    a.terms.erase(Powers{});
    std::erase_if(a.terms, [](const auto& term) {
      return DegreeOf(term.first) <= 0 && term.second.finite() && term.second.lost();
    });
    if (LowestDegree(a) <= 0) return NoSeries();
    return Composed(TaylorCoefficients(op, centre), a);
  }

  Row TaylorCoefficients(Op op, const Ball& centre) {
    Row coefficients = {Apply(op, centre, {})};
    if (op == Op::kExp || op == Op::kSin || op == Op::kCos || op == Op::kSinh || op == Op::kCosh) {
      // These have f'' = ±f.
      const Op slope = op == Op::kSin    ? Op::kCos
                       : op == Op::kCos  ? Op::kSin
                       : op == Op::kSinh ? Op::kCosh
                       : op == Op::kCosh ? Op::kSinh
                                         : op;
      coefficients.push_back(Ball(op == Op::kCos ? -1 : 1) * Apply(slope, centre, {}));
      const int sign = op == Op::kSin || op == Op::kCos ? -1 : 1;
      for (int k = 2; k <= degree_; ++k) {
        coefficients.push_back(coefficients[k - 2] / Ball(sign * k * (k - 1)));
      }
      return coefficients;
    }
    const Series slope = SlopeOf(op, Sum(Series::Constant(centre), Series::Variable(0)));
    for (int k = 1; k <= degree_; ++k) {
      coefficients.push_back(slope.At({k - 1}) / Ball(k));
    }
    // At a pole of the slope, such as that of the logarithm at 0.
    if (LowestDegree(slope) < 0) coefficients[0] = Ball::Undefined();
    return coefficients;
  }

  // The derivative of a logarithm or an inverse function, which is algebraic.
  Series SlopeOf(Op op, const Series& x) {
    if (op == Op::kLog) return Power(x, Ball(-1));
    const bool adds = op == Op::kAtan || op == Op::kAsinh;
    const Series base = Sum(Series::Constant(Ball(1)), Product(x, x), Ball(adds ? 1 : -1));
    if (op == Op::kAtan || op == Op::kAtanh) return Power(base, Ball(-1));
    const Series root = Power(Scaled(base, Ball(op == Op::kAcosh ? -1 : 1)), Ball(-0.5));
    return Scaled(root, Ball(op == Op::kAcos ? -1 : 1));
  }

  const int degree_;
  const std::vector<int>& signs_;
  Allowance& allowance_;
};

std::vector<Series> ExpandThrough(const Graph& graph, absl::Span<const Expr> formulas,
                                  const ExpansionPoint& about, int degree, Allowance& allowance) {
  SeriesArithmetic arithmetic(degree, about.signs, allowance);
  absl::flat_hash_map<Expr, Series> values;
  for (const Expr e : graph.Beneath(formulas)) {
    const Node node = graph[e];
    Series value;
    if (const auto given = about.varying.find(e); given != about.varying.end()) {
      value = given->second;
    } else if (node.op == Op::kSymbol) {
      value = Series::Constant(about.point[node.symbol]);
    } else if (Arity(node.op) == 0) {
      allowance.Spend(kWorkForFunction);
      value = Series::Constant(node.op == Op::kPi ? Ball::Pi() : Ball::Decimal(node.number));
    } else {
      value = arithmetic.Of(node.op, values.at(node.a),
                            values.at(Arity(node.op) == 2 ? node.b : node.a));
    }
    if (allowance.spent()) return {};
    values[e] = std::move(value);
  }
  std::vector<Series> results;
  results.reserve(formulas.size());
  for (const Expr formula : formulas) results.push_back(values.at(formula));
  return results;
}

// Leaves only the terms through `degree`, and returns whether they make a Taylor polynomial.
bool Trim(Series& series, int degree) {
  const auto is_pole = [](const auto& term) { return std::ranges::min(term.first) < 0; };
  std::erase_if(series.terms, [&](const auto& term) {
    return DegreeOf(term.first) > degree ||
           (is_pole(term) && term.second.finite() && term.second.lost());
  });
  series.known = degree;
  return std::ranges::all_of(
      series.terms, [&](const auto& term) { return term.second.finite() && !is_pole(term); });
}

}  // namespace

int DegreeOf(const Powers& powers) { return std::accumulate(powers.begin(), powers.end(), 0); }

Series Series::Constant(const Ball& value) {
  Series series;
  if (value.value() != 0 || value.radius() != 0) series.terms[{}] = value;
  return series;
}

Series Series::Variable(size_t index) {
  Powers powers{};
  powers[index] = 1;
  return {{{powers, Ball(1)}}};
}

Ball Series::At(const Powers& powers) const {
  const auto term = terms.find(powers);
  return term == terms.end() ? Ball() : term->second;
}

std::optional<std::vector<Series>> Expand(const Graph& graph, absl::Span<const Expr> formulas,
                                          const ExpansionPoint& about, int degree,
                                          Allowance& allowance) {
  // Dividing by a power of a variable uses up terms, which is found out by trying.
  for (const int spare : {0, 2, 6, 14}) {
    std::vector<Series> all =
        ExpandThrough(graph, formulas, about, std::max(degree, 1) + spare, allowance);
    if (allowance.spent()) break;
    const auto settles = [&](Series& each) { return each.known >= degree && Trim(each, degree); };
    if (std::ranges::all_of(all, settles)) return all;
  }
  return std::nullopt;
}

}  // namespace atwood::keys_internal
