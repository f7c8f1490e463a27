#include "tests/core/random_formula.h"

#include <algorithm>
#include <cmath>

namespace atwood {
namespace {

Expr Grow(RandomFormula& sample, std::mt19937& random, int depth) {
  Graph& g = sample.graph;
  const auto pick = [&](int count) { return static_cast<int>(random() % count); };
  if (depth == 0) {
    const int leaf = pick(11);
    return leaf < 8    ? sample.symbols[leaf % 4]
           : leaf == 8 ? g.Pi()
                       : g.Number((pick(12) - 3) / 2.0);
  }
  const Expr a = Grow(sample, random, depth - 1);
  const Expr b = Grow(sample, random, pick(depth));
  constexpr Op kCommon[] = {Op::kAdd, Op::kSub, Op::kMul, Op::kMul, Op::kDiv, Op::kSin, Op::kCos};
  const int choice = pick(12);
  if (choice == 7) return g.Pow(a, (pick(12) - 4) / 2.0);
  if (choice == 8) return g.Pow(a, 2);
  constexpr int kFirst = static_cast<int>(Op::kNeg), kLast = static_cast<int>(Op::kMax);
  const Op op = choice < 7 ? kCommon[choice] : static_cast<Op>(kFirst + pick(kLast - kFirst + 1));
  return g.Make(op, a, Arity(op) == 2 ? b : Expr{});
}

}  // namespace

RandomFormula::RandomFormula(unsigned seed) {
  std::mt19937 random(seed);
  for (const auto& [name, role] : {std::pair("a", kParameter), std::pair("x", kPosition),
                                   std::pair("y", kPosition), std::pair("v", kRate)}) {
    symbols.push_back(graph.Symbol(name, role));
    scope.Define(name, symbols.back());
    point.push_back(std::uniform_real_distribution(-1.5, 1.5)(random));
  }
  // Every part must be tame, and none zero, which would put the point on a corner or a branch cut.
  const auto tame = [](const Estimate& part) {
    return std::abs(part.value) < 100 && std::abs(part.value) > 1e-3 && part.round_off < 1e-13;
  };
  do {
    formula = Grow(*this, random, 5);
  } while (graph.IsConstant(formula) ||
           !std::ranges::all_of(Evaluate(graph, graph.Beneath({formula}), point), tame));
}

}  // namespace atwood
