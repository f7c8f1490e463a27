// The momenta of a sample are those of its rates, so H has the value of the energy. Comparing the
// change from one state to another with the same parameters leaves any constant out.

#include <algorithm>
#include <utility>

#include "core/formula/graph/simplify.h"
#include "core/grading/symbolic/keyed_rule.h"

namespace atwood::symbolic_internal {
namespace {

// H as a formula of the momenta, with the kinetic terms only of those coordinates that the mass
// matrix couples to one other at most, and with none if that depends on the rates.
Expr WrittenInMomenta(const Question& question, Graph& g) {
  const Model& model = question.model();
  if (model.canonical) return model.energy;
  const std::vector<Expr> rates = EachCoordinate(model, &Coordinate::rate);
  const Expr potential = g.Neg(AtRest(model, g, {model.lagrangian})[0]);
  Effort effort{100'000};
  const std::vector<Expr> at_rest = AtRest(model, g, question.momenta.formulas);
  std::vector<Expr> p;
  std::vector<std::vector<Expr>> mass;
  std::vector<std::vector<size_t>> partners(rates.size());
  for (size_t i = 0; i < rates.size(); ++i) {
    p.push_back(g.Sub(question.momenta.symbols[i], SimplifyForReading(g, at_rest[i], effort)));
    mass.push_back(Gradient(g, question.momenta.formulas[i], rates));
    for (size_t j = 0; j < rates.size(); ++j) {
      mass[i][j] = SimplifyForReading(g, mass[i][j], effort);
      if (g.Uses(mass[i][j], kRate)) return potential;
      if (j != i && !mass[i][j].is_zero()) partners[i].push_back(j);
    }
  }
  Expr twice_kinetic;
  for (size_t i = 0; i < rates.size(); ++i) {
    Expr rate;
    if (partners[i].empty()) {
      rate = g.Div(p[i], mass[i][i]);
    } else if (const size_t j = partners[i][0]; partners[i].size() + partners[j].size() == 2) {
      const size_t a = std::min(i, j), b = std::max(i, j);
      rate = g.Div(g.Sub(g.Mul(mass[j][j], p[i]), g.Mul(mass[a][b], p[j])),
                   g.Sub(g.Mul(mass[a][a], mass[b][b]), g.Pow(mass[a][b], 2)));
    }
    twice_kinetic = g.Add(twice_kinetic, g.Mul(p[i], rate));
  }
  return g.Add(g.Div(twice_kinetic, g.Number(2)), potential);
}

std::string KindOfHamiltonianTerm(const Graph& graph, Expr monomial) {
  // In a canonical model the momenta have the role of rates.
  const Role momenta = graph.Uses(monomial, kRate) ? kRate : kAuxiliary;
  return graph.Uses(monomial, momenta) ? "A term" + InSymbols(graph, monomial, momenta)
                                       : "A term without momenta";
}

// The change in each formula from one sample to the other of its pair.
Measurement Changes(const Question& question, Graph& graph, absl::Span<const Expr> formulas) {
  return ChangesOf(MeasureValues(question, graph, formulas));
}

constexpr KeyedKind kHamiltonian = {
    .measure = &Changes,
    .mismatch =
        "Your function is not the sum of p q' less L, written in the coordinates and momenta.",
    .written = &WrittenInMomenta,
    .describe = &KindOfHamiltonianTerm};

}  // namespace

std::unique_ptr<const Rule> NewHamiltonianRule(const Question& question) {
  return std::make_unique<KeyedRule>(question, kHamiltonian);
}

}  // namespace atwood::symbolic_internal
