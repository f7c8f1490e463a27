#include "core/derivation/squares.h"

#include <algorithm>
#include <map>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "core/formula/graph/derivative.h"

namespace atwood::derivation_internal {
namespace {

// Beyond these, nobody would read the result: the variables in one momentum, and the parts of a w
// or a d.
constexpr size_t kMostCoupled = 6;
constexpr int kLongestPart = 60;

// One equation p = M v + a.
struct Row {
  std::map<int, Expr> entries;  // Those of M that are not zero.
  Expr excess;                  // p - a.
};

Obstacle ReadRows(FormulaWriter& writer, Expr f, absl::Span<const Expr> variables,
                  absl::Span<const Expr> conjugates, std::map<int, Row>& rows, Expr& rest) {
  Graph& g = writer.graph();
  absl::flat_hash_map<Expr, Expr> zeros;
  for (const Expr variable : variables) zeros[variable] = {};
  const auto varies = [&](Expr formula) {
    return std::ranges::any_of(g.Beneath({formula}), [&](Expr e) { return zeros.contains(e); });
  };
  std::vector<Expr> momenta = Gradient(g, f, variables);
  // A corner such as |v| leaves no trace in M.
  if (std::ranges::any_of(SwitchingFunctions(g, {f}), varies)) return Obstacle::kNotQuadratic;
  for (int i = 0; i < std::ssize(variables); ++i) {
    const std::vector<Expr> slopes = Gradient(g, momenta[i], variables);
    std::map<int, Expr>& entries = rows[i].entries;
    for (int j = 0; j < std::ssize(slopes); ++j) {
      const Expr entry = slopes[j].is_zero() ? Expr{} : writer.Tidy(slopes[j]);
      if (entry.is_zero()) continue;
      if (varies(entry)) return Obstacle::kNotQuadratic;
      entries[j] = entry;
      if (entries.size() > kMostCoupled) return Obstacle::kTooLong;
    }
  }
  momenta.push_back(f);
  const std::vector<Expr> at_rest = g.Substitute(momenta, zeros);
  for (auto& [i, row] : rows) row.excess = g.Sub(conjugates[i], at_rest[i]);
  rest = g.Neg(at_rest.back());
  return Obstacle::kNone;
}

// The row whose diagonal is shortest, of those that have one.
std::optional<int> NextPivot(const Graph& graph, const std::map<int, Row>& rows,
                             std::optional<int> last) {
  std::optional<std::pair<size_t, int>> best;
  for (const auto& [i, row] : rows) {
    if (!row.entries.contains(i) || (i == last && rows.size() > 1)) continue;
    if (row.entries.size() == 1) return i;
    const std::pair candidate(LengthOf(graph, row.entries.at(i)), i);
    best = std::min(best.value_or(candidate), candidate);
  }
  return best ? std::optional(best->second) : std::nullopt;
}

}  // namespace

std::vector<Expr> MomentumSymbols(const Model& model, Graph& graph) {
  std::vector<Expr> symbols;
  symbols.reserve(model.coordinates.size());
  for (const Coordinate& q : model.coordinates)
    symbols.push_back(graph.Symbol("p_" + q.name, kRate));
  return symbols;
}

Obstacle CompleteSquares(FormulaWriter& writer, Expr f, absl::Span<const Expr> variables,
                         absl::Span<const Expr> conjugates, std::optional<int> last,
                         SumOfSquares& sum) {
  Graph& g = writer.graph();
  std::map<int, Row> rows;
  const Obstacle obstacle = ReadRows(writer, f, variables, conjugates, rows, sum.rest);
  if (obstacle != Obstacle::kNone) return obstacle;
  while (!rows.empty() && !g.exhausted()) {
    const std::optional<int> k = NextPivot(g, rows, last);
    if (!k) return Obstacle::kSingular;
    Row pivot = std::move(rows.extract(*k).mapped());
    const Square square{writer.Tidy(pivot.excess), pivot.entries.extract(*k).mapped()};
    if (writer.Vanishes(square.divisor)) return Obstacle::kSingular;
    if (!Print(g, square.base, kLongestPart) || !Print(g, square.divisor, kLongestPart))
      return Obstacle::kTooLong;
    sum.squares.push_back(square);
    for (const auto& [i, coupling] : pivot.entries) {
      Row& row = rows[i];
      const Expr share = g.Div(coupling, square.divisor);
      row.entries.erase(*k);
      row.excess = g.Sub(row.excess, g.Mul(share, square.base));
      for (const auto& [j, entry] : pivot.entries) {
        row.entries[j] = writer.Tidy(g.Sub(row.entries[j], g.Mul(share, entry)));
        if (row.entries[j].is_zero()) row.entries.erase(j);
      }
    }
  }
  return g.exhausted() ? Obstacle::kTooLong : Obstacle::kNone;
}

WrittenOut WriteOut(FormulaWriter& writer, const SumOfSquares& sum, absl::Span<const Expr> momenta,
                    const Kinematics* kinematics) {
  Graph& g = writer.graph();
  // A symbol stands in for each w that is a sum, so that tidying leaves it whole.
  std::vector<Expr> stand_ins;
  absl::flat_hash_map<Expr, Expr> meanings;
  Expr total = sum.rest;
  for (auto [base, divisor] : sum.squares) {
    if (g[base].op == Op::kAdd || g[base].op == Op::kSub) {
      meanings[stand_ins.emplace_back(g.Symbol("", kRate))] = base;
      base = stand_ins.back();
    }
    total = g.Add(total, g.Div(g.Pow(base, 2), g.Mul(g.Number(2), divisor)));
  }
  total = writer.Tidy(total);
  if (kinematics == nullptr) return {g.Substitute({total}, meanings)[0]};
  const std::vector<Expr> by_bases = Gradient(g, total, stand_ins);
  const auto gradient = [&](absl::FunctionRef<std::vector<Expr>(Expr)> of, double sign) {
    std::vector<Expr> slopes = of(total);
    for (size_t k = 0; k < stand_ins.size(); ++k) {
      const std::vector<Expr> inner = of(meanings[stand_ins[k]]);
      for (size_t i = 0; i < inner.size(); ++i)
        slopes[i] = g.Add(slopes[i], g.Mul(by_bases[k], inner[i]));
    }
    for (Expr& slope : slopes) {
      slope = writer.Tidy(g.Mul(g.Number(sign), slope));
      if (!stand_ins.empty()) slope = writer.Shorter(g.Substitute({slope}, meanings)[0]);
    }
    return slopes;
  };
  return {g.Substitute({total}, meanings)[0],
          gradient([&](Expr f) { return Gradient(g, f, momenta); }, 1),
          gradient([&](Expr f) { return kinematics->Slopes(f); }, -1)};
}

}  // namespace atwood::derivation_internal
