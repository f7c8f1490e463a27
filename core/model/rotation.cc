#include "core/model/rotation.h"

namespace atwood {
namespace {

Vector3 VectorPart(const Quaternion& e) { return {e[1], e[2], e[3]}; }
Expr Half(Graph& g, Expr x) { return g.Div(x, g.Number(2)); }

// Gives the pair (a, b) in axes that are turned by an angle with this cosine and sine.
void TurnPair(Graph& g, Expr cosine, Expr sine, Expr& a, Expr& b) {
  const Expr turned = g.Add(g.Mul(cosine, a), g.Mul(sine, b));
  b = g.Sub(g.Mul(cosine, b), g.Mul(sine, a));
  a = turned;
}

}  // namespace

Vector3 Sum(Graph& g, const Vector3& a, const Vector3& b) {
  return {g.Add(a[0], b[0]), g.Add(a[1], b[1]), g.Add(a[2], b[2])};
}

Vector3 Cross(Graph& g, const Vector3& a, const Vector3& b) {
  const auto part = [&](int i, int j) { return g.Sub(g.Mul(a[i], b[j]), g.Mul(a[j], b[i])); };
  return {part(1, 2), part(2, 0), part(0, 1)};
}

Rotation Rotation::Identity(Graph& g) {
  Rotation rotation{};
  for (int i = 0; i < 3; ++i) rotation.axes[i][i] = g.Number(1);
  return rotation;
}

Rotation Rotation::Of(Graph& g, const Quaternion& e, const Quaternion& rates) {
  const Expr scale = g.Div(g.Number(2), g.Dot(e, e));
  const Vector3 v = VectorPart(e), twist = Cross(g, v, VectorPart(rates));
  Rotation rotation{};
  for (int i = 0; i < 3; ++i) {
    const int j = (i + 1) % 3, k = (i + 2) % 3;
    const Expr off_axis = g.Add(g.Mul(v[j], v[j]), g.Mul(v[k], v[k]));
    rotation.axes[i][i] = g.Sub(g.Number(1), g.Mul(scale, off_axis));
    rotation.axes[i][j] = g.Mul(scale, g.Add(g.Mul(v[i], v[j]), g.Mul(e[0], v[k])));
    rotation.axes[i][k] = g.Mul(scale, g.Sub(g.Mul(v[i], v[k]), g.Mul(e[0], v[j])));
    rotation.spin[i] =
        g.Mul(scale, g.Sub(g.Sub(g.Mul(e[0], rates[i + 1]), g.Mul(v[i], rates[0])), twist[i]));
  }
  return rotation;
}

void Rotation::Turn(Graph& g, int axis, Expr angle, Expr rate) {
  const int j = (axis + 1) % 3, k = (axis + 2) % 3;
  const Expr cosine = g.Make(Op::kCos, angle), sine = g.Make(Op::kSin, angle);
  for (int i = 0; i < 3; ++i) TurnPair(g, cosine, sine, axes[j][i], axes[k][i]);
  TurnPair(g, cosine, sine, spin[j], spin[k]);
  spin[axis] = g.Add(spin[axis], rate);
}

Vector3 Rotation::InSpace(Graph& g, const Vector3& own) const {
  const auto part = [&](int i) { return g.Dot(own, {axes[0][i], axes[1][i], axes[2][i]}); };
  return {part(0), part(1), part(2)};
}

Quaternion EulerParametersOf(Graph& g, const Vector3& angles) {
  const auto [phi, theta, psi] = angles;
  const Expr tilt = Half(g, theta), sum = Half(g, g.Add(phi, psi));
  const Expr difference = Half(g, g.Sub(phi, psi));
  const auto product = [&](Op of_tilt, Op of_other, Expr other) {
    return g.Mul(g.Make(of_tilt, tilt), g.Make(of_other, other));
  };
  return {product(Op::kCos, Op::kCos, sum), product(Op::kSin, Op::kCos, difference),
          product(Op::kSin, Op::kSin, difference), product(Op::kCos, Op::kSin, sum)};
}

Vector3 EulerAnglesOf(Graph& g, const Quaternion& e) {
  // e₀ + i e₃ has the phase (φ + ψ)/2, and e₁ + i e₂ has (φ - ψ)/2. A trace of each in the other,
  // far below any round-off, gives a phase to one that is zero.
  const Expr trace = g.Number(1e-60);
  const auto with_trace = [&](int k, int other) { return g.Add(e[k], g.Mul(trace, e[other])); };
  const Expr a = with_trace(0, 1), b = with_trace(3, 2), c = with_trace(1, 0), d = with_trace(2, 3);
  const auto size = [&](int j, int k) {
    return g.Make(Op::kSqrt, g.Add(g.Pow(e[j], 2), g.Pow(e[k], 2)));
  };
  const Expr ac = g.Mul(a, c), ad = g.Mul(a, d), bc = g.Mul(b, c), bd = g.Mul(b, d);
  return {g.Make(Op::kAtan2, g.Add(bc, ad), g.Sub(ac, bd)),
          g.Mul(g.Number(2), g.Make(Op::kAtan2, size(1, 2), size(0, 3))),
          g.Make(Op::kAtan2, g.Sub(bc, ad), g.Add(ac, bd))};
}

Quaternion RatesOf(Graph& g, const Quaternion& e, const Vector3& spin) {
  const Vector3 v = VectorPart(e), twist = Cross(g, v, spin);
  Quaternion rates{Half(g, g.Neg(g.Dot(v, spin)))};
  for (int i = 0; i < 3; ++i) {
    rates[i + 1] = Half(g, g.Add(g.Mul(e[0], spin[i]), twist[i]));
  }
  return rates;
}

}  // namespace atwood
