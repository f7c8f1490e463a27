#include "core/formula/graph/graph.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

namespace atwood {
namespace {

bool IsInteger(double x) { return std::abs(x) < 1e15 && x == std::floor(x); }

bool IsPowerOfTwo(double x) {
  int exponent = 0;
  return std::abs(std::frexp(x, &exponent)) == 0.5;
}

}  // namespace

double Apply(Op op, double a, double b) {
  switch (op) {
    case Op::kNeg:
      return -a;
    case Op::kSin:
      return std::sin(a);
    case Op::kCos:
      return std::cos(a);
    case Op::kTan:
      return std::tan(a);
    case Op::kAsin:
      return std::asin(a);
    case Op::kAcos:
      return std::acos(a);
    case Op::kAtan:
      return std::atan(a);
    case Op::kSinh:
      return std::sinh(a);
    case Op::kCosh:
      return std::cosh(a);
    case Op::kTanh:
      return std::tanh(a);
    case Op::kAsinh:
      return std::asinh(a);
    case Op::kAcosh:
      return std::acosh(a);
    case Op::kAtanh:
      return std::atanh(a);
    case Op::kExp:
      return std::exp(a);
    case Op::kLog:
      return std::log(a);
    case Op::kSqrt:
      return std::sqrt(a);
    case Op::kAbs:
      return std::abs(a);
    case Op::kSign:
      return a > 0 ? 1 : a < 0 ? -1 : a;
    case Op::kAdd:
      return a + b;
    case Op::kSub:
      return a - b;
    case Op::kMul:
      return a * b;
    case Op::kDiv:
      return a / b;
    case Op::kPow:
      return std::pow(a, b);
    case Op::kAtan2:
      return std::atan2(a, b);
    case Op::kMin:
      return a < b || std::isnan(a) ? a : b;
    case Op::kMax:
      return a > b || std::isnan(a) ? a : b;
    case Op::kGate:
      return a != 0 ? b : 0;
    case Op::kNumber:
    case Op::kPi:
    case Op::kSymbol:
      break;
  }
  return std::numeric_limits<double>::quiet_NaN();
}

Graph::Graph() {
  Intern({});
  Intern({.op = Op::kNumber, .number = 1});
}

void Graph::Compact() {
  nodes_.shrink_to_fit();
  names_.shrink_to_fit();
  index_ = decltype(index_)();
}

Expr Graph::Intern(Node node) {
  if (exhausted()) return {};
  const auto key_of = [](const Node& x) {
    return std::pair(x.op, x.op == Op::kNumber ? std::bit_cast<uint64_t>(x.number)
                                               : static_cast<uint64_t>(x.a.id) << 32 | x.b.id);
  };
  if (index_.empty()) {  // As Compact leaves it.
    index_.reserve(nodes_.size());
    for (int id = 0; id < size(); ++id) {
      if (nodes_[id].op != Op::kSymbol) index_.try_emplace(key_of(nodes_[id]), Expr{id});
    }
  }
  const auto [entry, added] = index_.try_emplace(key_of(node), Expr{size()});
  if (added) {
    if (Arity(node.op) > 0) node.roles = nodes_[node.a.id].roles | nodes_[node.b.id].roles;
    nodes_.push_back(node);
  }
  return entry->second;
}

Expr Graph::Number(double value) {
  if (value == 0 || value == 1) return {static_cast<int32_t>(value)};
  return Intern({.op = Op::kNumber, .number = value});
}

Expr Graph::Pi() { return Intern({.op = Op::kPi}); }

Expr Graph::Symbol(std::string name, Role role) {
  nodes_.push_back({.op = Op::kSymbol, .roles = role, .symbol = symbol_count()});
  names_.push_back(std::move(name));
  return {size() - 1};
}

std::optional<double> Graph::NumberOf(Expr e) const {
  const Node& node = nodes_[e.id];
  return node.op == Op::kNumber ? std::optional(node.number) : std::nullopt;
}

std::optional<Expr> Graph::Opposite(Expr e) {
  const Node node = nodes_[e.id];
  if (node.op == Op::kNeg) return node.a;
  if (node.op == Op::kNumber && node.number < 0) return Number(-node.number);
  return std::nullopt;
}

// Infinity has no spelling in a formula, and what underflows may yet be multiplied back into range.
bool Graph::Folds(double x, double y, double result) const {
  // Doubles have room for any sum or product of such numbers that is itself one.
  const auto is_short = [](double z) { return std::abs(z) < 0x1p30 && IsInteger(z * 1024); };
  if (folding_ == Folding::kRounded) return result == 0 || std::isnormal(result);
  return is_short(x) && is_short(y) && is_short(result);
}

Expr Graph::Neg(Expr a) {
  if (literal()) return Intern({.op = Op::kNeg, .a = a});
  if (const auto x = NumberOf(a)) return Number(-*x);
  if (const auto opposite = Opposite(a)) return *opposite;
  return Intern({.op = Op::kNeg, .a = a});
}

Expr Graph::Add(Expr a, Expr b) {
  if (literal()) return Intern({.op = Op::kAdd, .a = a, .b = b});
  if (a.is_zero()) return b;
  if (b.is_zero()) return a;
  if (const auto x = NumberOf(a), y = NumberOf(b); x && y && Folds(*x, *y, *x + *y)) {
    return Number(*x + *y);
  }
  if (const auto opposite = Opposite(b)) return Sub(a, *opposite);
  if (Opposite(a) == b) return {};
  if (AreOneBranch(a, b)) return Make(Op::kGate, (*this)[a].a, Add((*this)[a].b, (*this)[b].b));
  return Intern({.op = Op::kAdd, .a = a, .b = b});
}

Expr Graph::Sub(Expr a, Expr b) {
  if (literal()) return Intern({.op = Op::kSub, .a = a, .b = b});
  if (a == b) return {};
  if (b.is_zero()) return a;
  if (a.is_zero()) return Neg(b);
  if (const auto x = NumberOf(a), y = NumberOf(b); x && y && Folds(*x, *y, *x - *y)) {
    return Number(*x - *y);
  }
  if (const auto opposite = Opposite(b)) return Add(a, *opposite);
  if (AreOneBranch(a, b)) return Make(Op::kGate, (*this)[a].a, Sub((*this)[a].b, (*this)[b].b));
  return Intern({.op = Op::kSub, .a = a, .b = b});
}

Expr Graph::Mul(Expr a, Expr b) {
  if (literal()) return Intern({.op = Op::kMul, .a = a, .b = b});
  if (a.is_zero() || b.is_zero()) return {};
  const auto x = NumberOf(a), y = NumberOf(b);
  if (x && y && *x * *y != 0 && Folds(*x, *y, *x * *y)) return Number(*x * *y);
  if (x == 1.0) return b;
  if (y == 1.0) return a;
  if (a == b && nodes_[a.id].op == Op::kSqrt) return nodes_[a.id].a;
  if (const auto opposite = Opposite(a)) return Neg(Mul(*opposite, b));
  if (const auto opposite = Opposite(b)) return Neg(Mul(a, *opposite));
  if (IsBranch(a)) return Make(Op::kGate, (*this)[a].a, Mul((*this)[a].b, b));
  if (IsBranch(b)) return Make(Op::kGate, (*this)[b].a, Mul(a, (*this)[b].b));
  return Intern({.op = Op::kMul, .a = a, .b = b});
}

Expr Graph::Div(Expr a, Expr b) {
  if (literal()) return Intern({.op = Op::kDiv, .a = a, .b = b});
  if (a.is_zero() && !b.is_zero()) return {};
  const auto x = NumberOf(a), y = NumberOf(b);
  if (y == 1.0) return a;
  // 1/3 stays a fraction, so that it prints as one.
  if (x && y && *x / *y != 0 && Folds(*x, *y, *x / *y) &&
      (IsPowerOfTwo(*y) || IsInteger(*x / *y))) {
    return Number(*x / *y);
  }
  if (const auto opposite = Opposite(a)) return Neg(Div(*opposite, b));
  if (const auto opposite = Opposite(b)) return Neg(Div(a, *opposite));
  if (IsBranch(a)) return Make(Op::kGate, (*this)[a].a, Div((*this)[a].b, b));
  return Intern({.op = Op::kDiv, .a = a, .b = b});
}

Expr Graph::Pow(Expr base, Expr exponent) {
  if (literal()) return Intern({.op = Op::kPow, .a = base, .b = exponent});
  const auto x = NumberOf(base), n = NumberOf(exponent);
  if (n == 0.0) return Number(1);
  if (n == 1.0) return base;
  if (nodes_[base.id].op == Op::kSqrt && n && *n >= 2) return Pow(nodes_[base.id].a, *n / 2);
  if (x && n && IsInteger(*n)) {
    const double power = std::pow(*x, *n);
    if (Folds(*x, *n, power) && (power != 0 || *x == 0)) {
      return Number(power);
    }
  }
  if (const auto opposite = Opposite(base); opposite && n && IsInteger(*n)) {
    const Expr power = Pow(*opposite, exponent);
    return IsInteger(*n / 2) ? power : Neg(power);
  }
  return Intern({.op = Op::kPow, .a = base, .b = exponent});
}

Expr Graph::Make(Op op, Expr a, Expr b) {
  if (literal()) return Intern({.op = op, .a = a, .b = b});
  switch (op) {
    case Op::kNeg:
      return Neg(a);
    case Op::kAdd:
      return Add(a, b);
    case Op::kSub:
      return Sub(a, b);
    case Op::kMul:
      return Mul(a, b);
    case Op::kDiv:
      return Div(a, b);
    case Op::kPow:
      return Pow(a, b);
    default:
      break;
  }
  if (op == Op::kGate && (b.is_zero() || (IsBranch(b) && nodes_[b.id].a == a))) return b;
  if (const auto x = NumberOf(a), y = NumberOf(b);
      x && y && (folding_ == Folding::kRounded || std::abs(*x) == 1 || *x == 0)) {
    if (const double value = Apply(op, *x, *y); IsInteger(value)) return Number(value);
  }
  if (op == Op::kSin || op == Op::kCos) {
    if (const auto opposite = Opposite(a)) {
      return op == Op::kSin ? Neg(Make(op, *opposite)) : Make(op, *opposite);
    }
  }
  return Intern({.op = op, .a = a, .b = b});
}

Expr Graph::Dot(absl::Span<const Expr> a, absl::Span<const Expr> b) {
  Expr sum;
  for (size_t i = 0; i < std::min(a.size(), b.size()); ++i) sum = Add(sum, Mul(a[i], b[i]));
  return sum;
}

std::vector<Expr> Graph::Beneath(absl::Span<const Expr> roots) const {
  // One bit for each node, swept from the top down.
  constexpr int kBits = 64;
  std::vector<uint64_t> pending(roots.empty() ? 0 : std::ranges::max(roots).id / kBits + 1);
  const auto reach = [&](Expr e) { pending[e.id / kBits] |= uint64_t{1} << (e.id % kBits); };
  for (const Expr root : roots) reach(root);
  std::vector<Expr> found;
  for (int word = static_cast<int>(pending.size()) - 1; word >= 0; --word) {
    while (pending[word] != 0) {
      const int bit = kBits - 1 - std::countl_zero(pending[word]);
      pending[word] ^= uint64_t{1} << bit;
      const Node& node = nodes_[found.emplace_back(Expr{word * kBits + bit}).id];
      if (Arity(node.op) >= 1) reach(node.a);
      if (Arity(node.op) == 2) reach(node.b);
    }
  }
  std::ranges::reverse(found);
  return found;
}

std::vector<Expr> Graph::Visit(absl::Span<const Expr> roots) {
  if (exhausted()) return {};
  std::vector<Expr> found = Beneath(roots);
  visits_ += static_cast<int64_t>(found.size());
  return found;
}

std::vector<Expr> Graph::Substitute(absl::Span<const Expr> roots,
                                    const absl::flat_hash_map<Expr, Expr>& replacements) {
  return Rebuild(roots, [&](Expr old, Expr rebuilt) {
    const auto entry = replacements.find(old);
    return entry == replacements.end() ? rebuilt : entry->second;
  });
}

std::vector<Expr> Graph::Rebuild(absl::Span<const Expr> roots,
                                 absl::FunctionRef<Expr(Expr, Expr)> rewrite) {
  absl::flat_hash_map<Expr, Expr> built;
  for (const Expr e : Visit(roots)) {
    const Node node = nodes_[e.id];
    const Expr a = Arity(node.op) >= 1 ? built[node.a] : node.a;
    const Expr b = Arity(node.op) == 2 ? built[node.b] : node.b;
    const Expr result = rewrite(e, a == node.a && b == node.b ? e : Make(node.op, a, b));
    built[e] = result;
  }
  std::vector<Expr> results;
  results.reserve(roots.size());
  for (const Expr root : roots) results.push_back(built[root]);
  return results;
}

}  // namespace atwood
