#include "core/formula/graph/arrange.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <map>
#include <tuple>
#include <vector>

#include "absl/strings/str_format.h"
#include "core/numeric/estimate.h"

namespace atwood::graph_internal {
namespace {

// `numerator`/`denominator` times the factors, in the order given.
Expr ProductOf(Graph& g, double numerator, double denominator, absl::Span<const Factor> factors) {
  Expr above = g.Number(numerator);
  Expr below = g.Number(denominator);
  for (const auto& [atom, power] : factors) {
    Expr& side = power > 0 ? above : below;
    side = g.Mul(side, g.Pow(atom, std::abs(power)));
  }
  return g.Div(above, below);
}

// A product of variables with its constant coefficient.
struct Term {
  Monomial variables;
  Expr coefficient;
};

// The factor that most terms have, as an atom with power 1 or -1; power 0 if no two share one.
Factor CommonestFactor(const std::vector<Term>& terms) {
  std::map<Factor, int> counts;
  for (const Term& term : terms) {
    for (const auto& [atom, power] : term.variables) ++counts[{atom, power > 0 ? 1 : -1}];
  }
  std::pair<Factor, int> best = {{{}, 0}, 1};
  for (const auto& entry : counts) {
    if (entry.second > best.second) best = entry;
  }
  return best.first;
}

Expr Horner(Graph& g, std::vector<Term> terms, int depth) {
  // Each level scans all its terms, so very long or deep sums are left as they are.
  constexpr int kMaxDepth = 16;
  constexpr int kMaxGroups = 256;
  const bool one_coefficient = std::all_of(terms.begin(), terms.end(), [&](const Term& term) {
    return term.coefficient == terms[0].coefficient ||
           term.coefficient == g.Neg(terms[0].coefficient);
  });
  Expr scale = g.Number(1);
  if (one_coefficient && terms.size() > 1) {
    scale = terms[0].coefficient;
    for (Term& term : terms) term.coefficient = g.Number(term.coefficient == scale ? 1 : -1);
  }
  Expr sum;
  for (int groups = 0; depth < kMaxDepth && groups < kMaxGroups; ++groups) {
    const auto [atom, sign] = CommonestFactor(terms);
    if (sign == 0) break;
    std::vector<Term> with, without;
    int shared = 0;
    for (Term& term : terms) {
      const int power = sign * PowerOf(term.variables, atom);
      if (power > 0) shared = with.empty() ? power : std::min(shared, power);
      (power > 0 ? with : without).push_back(std::move(term));
    }
    for (Term& term : with) term.variables = Times(term.variables, atom, -sign * shared);
    const Expr inner = Horner(g, std::move(with), depth + 1);
    sum = g.Add(sum, g.Make(sign > 0 ? Op::kMul : Op::kDiv, inner, g.Pow(atom, shared)));
    terms = std::move(without);
  }
  for (const Term& term : terms) {
    const bool divides = std::any_of(term.variables.begin(), term.variables.end(),
                                     [](const Factor& factor) { return factor.power > 0; });
    const Expr product = ProductOf(g, 1, 1, term.variables);
    sum = g.Add(sum, !divides && g[product].op == Op::kDiv ? g.Div(term.coefficient, g[product].b)
                                                           : g.Mul(term.coefficient, product));
  }
  return g.Mul(scale, sum);
}

// Where a factor goes in a term. Masses and g lead, as in m g l.
std::tuple<int, int> FactorRank(const Graph& g, Expr atom) {
  const Node node = g[atom];
  const bool is_sum = node.op == Op::kAdd || node.op == Op::kSub;
  if (node.op == Op::kSymbol && g.IsConstant(atom)) {
    const std::string& name = g.NameOf(atom);
    return {name[0] == 'm' || name[0] == 'M' ? 2 : name == "g" ? 3 : 4, atom.id};
  }
  if (g.IsConstant(atom) && (is_sum || node.roles == 0)) return {is_sum ? 1 : 0, atom.id};
  if (node.op == Op::kSymbol) {
    return {node.roles == kAuxiliary ? 5 : node.roles < kRate ? 6 : 8, atom.id};
  }
  if (is_sum) return {7, atom.id};
  return {node.op == Op::kSin ? 10 : node.op == Op::kCos ? 11 : 9, node.a.id};
}

// A coefficient as a small fraction, if it is one.
std::pair<double, double> AsFraction(double x) {
  for (const double denominator : {1, 2, 3, 4, 5, 6, 7, 8, 9, 12, 16, 24, 32}) {
    const double numerator = std::round(x * denominator);
    if (std::abs(numerator / denominator - x) <= 2 * kEpsilon * std::abs(x) &&
        (denominator == 1 || std::abs(numerator) < 20)) {
      return {numerator, denominator};
    }
  }
  // Otherwise as a short decimal, so that 3 × 0.1 is 0.3.
  const double decimal = std::strtod(absl::StrFormat("%.12g", x).c_str(), nullptr);
  return {std::abs(decimal - x) <= 4 * kEpsilon * std::abs(x) ? decimal : x, 1};
}

Expr ReadableProduct(Graph& g, double coefficient, Monomial factors) {
  std::sort(factors.begin(), factors.end(), [&](const Factor& a, const Factor& b) {
    return std::pair(FactorRank(g, a.atom), a.atom) < std::pair(FactorRank(g, b.atom), b.atom);
  });
  const auto [numerator, denominator] = AsFraction(coefficient);
  return ProductOf(g, numerator, denominator, factors);
}

struct RankedTerm {
  std::vector<int> rank;
  Expr formula;
};

bool IsNegative(const Graph& g, Expr e) { return g[e].op == Op::kNeg || g[e].number < 0; }

// Adds the terms by rank, except that a positive one leads if that breaks no order that matters.
Expr SumByRank(Graph& g, std::vector<RankedTerm> terms) {
  std::sort(terms.begin(), terms.end(), [](const RankedTerm& a, const RankedTerm& b) {
    return std::tie(a.rank, a.formula) < std::tie(b.rank, b.formula);
  });
  const auto leader = std::find_if(terms.begin(), terms.end(), [&](const RankedTerm& term) {
    return !IsNegative(g, term.formula) && term.rank[0] == terms[0].rank[0];
  });
  if (leader != terms.end()) std::rotate(terms.begin(), leader, leader + 1);
  Expr sum;
  for (const RankedTerm& term : terms) sum = g.Add(sum, term.formula);
  return sum;
}

std::vector<int> TermRank(const Graph& g, const Monomial& monomial) {
  int order = 0;
  std::vector<int> moving, others;
  for (const auto& [atom, power] : monomial) {
    const int weight = g.Uses(atom, kAcceleration) ? 100 : g.Uses(atom, kRate) ? 1 : 0;
    order += g.Uses(atom, kAuxiliary) ? -1 : weight * std::max(power, 1);
    // Squares come before cross terms.
    (weight > 0 ? moving : others).push_back(atom.id);
  }
  const bool divides = std::any_of(monomial.begin(), monomial.end(),
                                   [](const Factor& factor) { return factor.power < 0; });
  std::vector<int> rank = {-order, static_cast<int>(moving.size()), monomial.empty(), divides};
  rank.insert(rank.end(), moving.begin(), moving.end());
  rank.insert(rank.end(), others.begin(), others.end());
  return rank;
}

// `variables` times the sum `constants`, from which common factors are drawn out.
Expr ReadableTerm(Graph& g, const Monomial& variables, const Polynomial& constants) {
  Monomial common = constants.begin()->first;
  double scale = std::abs(constants.begin()->second);
  bool all_negative = true;
  for (const auto& [monomial, coefficient] : constants) {
    Monomial kept;
    for (const auto& [atom, power] : common) {
      const int here = PowerOf(monomial, atom);
      if (here * power > 0) kept.push_back({atom, std::abs(here) < std::abs(power) ? here : power});
    }
    common = kept;
    scale = std::min(scale, std::abs(coefficient));
    all_negative = all_negative && coefficient < 0;
  }
  for (const auto& [monomial, coefficient] : constants) {
    const double ratio = coefficient / scale;
    if (!std::isfinite(ratio) || ratio != std::round(ratio)) scale = 1;
  }
  if (all_negative) scale = -scale;
  Monomial factors = Times(variables, common);
  if (constants.size() == 1) return ReadableProduct(g, constants.begin()->second, factors);
  for (Factor& factor : common) factor.power = -factor.power;
  std::vector<RankedTerm> terms;
  for (const auto& [monomial, coefficient] : constants) {
    const Monomial rest = Times(monomial, common);
    terms.push_back({TermRank(g, rest), ReadableProduct(g, coefficient / scale, rest)});
  }
  factors.push_back({SumByRank(g, std::move(terms)), 1});
  return ReadableProduct(g, scale, factors);
}

}  // namespace

Expr ArrangeForSpeed(Graph& graph, const Polynomial& polynomial) {
  std::vector<Term> terms;
  for (const auto& [variables, constants] : ByVariables(graph, polynomial)) {
    Expr sum;
    for (const auto& [monomial, coefficient] : constants) {
      sum = graph.Add(sum, ProductOf(graph, coefficient, 1, monomial));
    }
    terms.push_back({variables, sum});
  }
  return Horner(graph, std::move(terms), 0);
}

Expr ArrangeForReading(Graph& graph, const Polynomial& polynomial) {
  std::vector<RankedTerm> terms;
  for (const auto& [variables, constants] : ByVariables(graph, polynomial)) {
    const Expr term = ReadableTerm(graph, variables, constants);
    const Op op = graph[IsNegative(graph, term) ? graph.Neg(term) : term].op;
    if (op != Op::kAdd && op != Op::kSub) {
      terms.push_back({TermRank(graph, variables), term});
      continue;
    }
    // A constant sum with no common factor needs no brackets.
    for (const auto& [monomial, coefficient] : constants) {
      const Monomial whole = Times(variables, monomial);
      terms.push_back({TermRank(graph, variables), ReadableProduct(graph, coefficient, whole)});
    }
  }
  return SumByRank(graph, std::move(terms));
}

}  // namespace atwood::graph_internal
