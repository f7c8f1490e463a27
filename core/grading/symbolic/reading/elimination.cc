#include "core/grading/symbolic/reading/elimination.h"

#include <algorithm>
#include <cmath>
#include <tuple>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "base/diagnostic.h"
#include "core/grading/exact/circuit.h"

namespace atwood {
namespace {

// slope × atom + rest, where neither has the atom in it.
struct Linear {
  Expr slope, rest;
};

// The x for which `node`, which has x as an operand, equals `value`.
std::optional<Expr> Inverse(Graph& g, const Node& node, Expr x, Expr value) {
  constexpr std::pair<Op, Op> kInverses[] = {{Op::kSin, Op::kAsin},   {Op::kCos, Op::kAcos},
                                             {Op::kTan, Op::kAtan},   {Op::kSinh, Op::kAsinh},
                                             {Op::kCosh, Op::kAcosh}, {Op::kTanh, Op::kAtanh},
                                             {Op::kExp, Op::kLog},    {Op::kLog, Op::kExp}};
  for (const auto& [op, inverse] : kInverses) {
    if (node.op == op) return g.Make(inverse, value);
  }
  if (node.op == Op::kDiv && node.a != x) return g.Div(node.a, value);
  if (node.op != Op::kPow || node.b == x) return std::nullopt;
  return g.NumberOf(node.b) == 2.0 ? g.Make(Op::kSqrt, value)
                                   : g.Pow(value, g.Div(g.Number(1), node.b));
}

class Eliminator {
 public:
  Eliminator(OwnSystem system, Graph& graph) : system_(std::move(system)), g_(graph) {}

  absl::StatusOr<OwnSystem> Run(absl::FunctionRef<absl::StatusOr<Expr>(Expr)> rate) && {
    while (!allowance_.spent()) {
      ATWOOD_RETURN_IF_ERROR(FindRates(rate));
      const std::optional<Pivot> pivot = BestPivot();
      if (!pivot) break;
      Use(*pivot);
    }
    std::vector<Expr> left = system_.formulas;
    if (left.empty()) {
      for (const OwnEquation& equation : system_.equations) left.push_back(equation.residual);
    }
    system_.unknowns = UnknownsIn(left);
    if (allowance_.spent() || g_.exhausted()) return TooInvolved();
    return std::move(system_);
  }

 private:
  // One equation, solved for one unknown.
  struct Pivot {
    // The least is taken: definitions first, and then whatever keeps the rest linear.
    std::tuple<int, bool, bool, int, size_t> cost;
    size_t equation = 0;
    Expr unknown, value;
  };

  std::vector<Expr> Nodes(absl::Span<const Expr> roots) {
    std::vector<Expr> nodes = allowance_.spent() ? std::vector<Expr>() : g_.Beneath(roots);
    allowance_.Spend(static_cast<int64_t>(nodes.size() + system_.unknowns.size()));
    return nodes;
  }

  std::vector<OwnUnknown> UnknownsIn(absl::Span<const Expr> roots) {
    const std::vector<Expr> nodes = Nodes(roots);
    std::vector<OwnUnknown> found = system_.unknowns;
    std::erase_if(found, [&](const OwnUnknown& each) {
      return !std::ranges::binary_search(nodes, each.symbol);
    });
    return found;
  }

  absl::Status FindRates(absl::FunctionRef<absl::StatusOr<Expr>(Expr)> rate) {
    for (size_t k = 0; k < system_.unknowns.size() && !allowance_.spent();) {
      const OwnUnknown unknown = system_.unknowns[k];
      if (!unknown.rate_of || !UnknownsIn({*unknown.rate_of}).empty()) {
        ++k;
        continue;
      }
      ATWOOD_ASSIGN_OR_RETURN(const Expr value, rate(*unknown.rate_of));
      Replace(unknown.symbol, value);
    }
    return absl::OkStatus();
  }

  void Replace(Expr symbol, Expr value) {
    std::erase_if(system_.unknowns, [&](const OwnUnknown& each) { return each.symbol == symbol; });
    std::vector<Expr*> places;
    places.reserve(system_.equations.size() + system_.formulas.size());
    for (OwnEquation& equation : system_.equations) places.push_back(&equation.residual);
    for (Expr& formula : system_.formulas) places.push_back(&formula);
    for (OwnUnknown& unknown : system_.unknowns) {
      if (unknown.rate_of) places.push_back(&*unknown.rate_of);
    }
    std::vector<Expr> roots;
    roots.reserve(places.size());
    for (const Expr* place : places) roots.push_back(*place);
    if (Nodes(roots).empty()) return;
    roots = g_.Substitute(roots, {{symbol, value}});
    for (size_t i = 0; i < roots.size(); ++i) *places[i] = roots[i];
  }

  void Use(const Pivot& pivot) {
    const OwnEquation used = system_.equations[pivot.equation];
    system_.equations.erase(system_.equations.begin() + static_cast<ptrdiff_t>(pivot.equation));
    const bool is_definition = !std::get<1>(pivot.cost) || g_[pivot.value].op == Op::kSymbol;
    for (OwnEquation& equation : system_.equations) {
      if (!is_definition && std::ranges::binary_search(Nodes({equation.residual}), pivot.unknown)) {
        equation.origins.insert(used.origins.begin(), used.origins.end());
      }
    }
    Replace(pivot.unknown, pivot.value);
  }

  std::optional<Linear> AsLinear(Expr formula, Expr atom) {
    absl::flat_hash_map<Expr, Linear> forms = {{atom, {g_.Number(1), {}}}};
    const auto of = [&](Expr e) { return forms.contains(e) ? forms[e] : Linear{{}, e}; };
    for (const Expr e : Nodes({formula})) {
      const Node node = g_[e];
      const bool in_a = Arity(node.op) > 0 && forms.contains(node.a);
      const bool in_b = Arity(node.op) > 1 && forms.contains(node.b);
      if (!in_a && !in_b) continue;
      const Linear a = of(node.a), b = of(node.b);
      Expr slope;
      if (node.op == Op::kAdd || node.op == Op::kSub || node.op == Op::kNeg) {
        slope = g_.Make(node.op, a.slope, b.slope);
      } else if ((node.op == Op::kMul || node.op == Op::kDiv) && !in_b) {
        slope = g_.Make(node.op, a.slope, node.b);
      } else if (node.op == Op::kMul && !in_a) {
        slope = g_.Mul(node.a, b.slope);
      } else {
        return std::nullopt;
      }
      forms[e] = {slope, g_.Make(node.op, a.rest, b.rest)};
    }
    return of(formula);
  }

  // Whether `formula` cancels, whatever its symbols stand for. One irregular point tells.
  bool Vanishes(Expr formula) {
    constexpr double kGoldenRatio = 0.6180339887498949;
    for (auto rank = static_cast<int>(point_.size()); rank < g_.symbol_count(); ++rank) {
      point_.emplace_back(0.5 + std::fmod(kGoldenRatio * std::sqrt(rank + 2), 1));
    }
    const Ball value = Circuit(g_, {formula}).At(point_, allowance_)[0];
    return value.finite() && value.lost();
  }

  // The one node of `formula` that has `symbol` as an operand.
  std::optional<Expr> OnlyUser(Expr formula, Expr symbol) {
    std::vector<Expr> users = Nodes({formula});
    std::erase_if(users, [&](Expr e) { return g_[e].a != symbol && g_[e].b != symbol; });
    return users.size() == 1 ? std::optional(users[0]) : std::nullopt;
  }

  std::optional<Pivot> Solve(size_t k, const OwnUnknown& unknown, size_t unknowns) {
    Expr& residual = system_.equations[k].residual;
    Expr atom = unknown.symbol;
    std::optional<Linear> form = AsLinear(residual, atom);
    if (const auto user = form ? std::nullopt : OnlyUser(residual, atom)) {
      form = AsLinear(residual, atom = *user);
    }
    if (!form) return std::nullopt;
    if (Vanishes(form->slope)) {
      residual = form->rest;
      return std::nullopt;
    }
    std::optional<Expr> value = g_.Neg(g_.Div(form->rest, form->slope));
    if (atom != unknown.symbol) value = Inverse(g_, g_[atom], unknown.symbol, *value);
    if (!value) return std::nullopt;
    constexpr int kSolvedFor = kAcceleration | kAuxiliary;
    const bool is_law = unknowns > 1 || g_.Uses(*value, kSolvedFor);
    const int slope = g_.IsConstant(form->slope)                                               ? 0
                      : g_.Uses(form->slope, kSolvedFor) || !UnknownsIn({form->slope}).empty() ? 2
                                                                                               : 1;
    const int order = !unknown.rate_of ? 0 : g_.Uses(unknown.symbol, kRate) ? 1 : 2;
    return Pivot{
        {order, is_law, atom != unknown.symbol, slope, unknowns}, k, unknown.symbol, *value};
  }

  std::optional<Pivot> BestPivot() {
    std::optional<Pivot> best;
    for (size_t k = 0; k < system_.equations.size() && !allowance_.spent(); ++k) {
      const std::vector<OwnUnknown> unknowns = UnknownsIn({system_.equations[k].residual});
      if (!system_.formulas.empty() && unknowns.size() > 1) continue;
      for (const OwnUnknown& unknown : unknowns) {
        const std::optional<Pivot> pivot = Solve(k, unknown, unknowns.size());
        if (pivot && (!best || pivot->cost < best->cost)) best = pivot;
      }
    }
    return best;
  }

  OwnSystem system_;
  Graph& g_;
  Point point_;
  // In nodes visited. An answer may have 16 readings, each of which is given this much.
  Allowance allowance_{200'000};
};

}  // namespace

absl::StatusOr<OwnSystem> Eliminate(OwnSystem system, Graph& graph,
                                    absl::FunctionRef<absl::StatusOr<Expr>(Expr)> rate) {
  return Eliminator(std::move(system), graph).Run(rate);
}

absl::Status TooInvolved() {
  return BadInput({}, "the answer is too involved to be judged", "write it in a shorter form");
}

}  // namespace atwood
