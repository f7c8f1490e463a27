#include "core/analysis/section/stand_in_rates.h"

#include "core/formula/graph/derivative.h"
#include "core/mechanics/equations/equations.h"

namespace atwood::section_internal {

StandInRates::StandInRates(const Model& model) : n_(static_cast<int>(model.coordinates.size())) {
  if (model.stand_ins.empty()) return;
  Graph graph = model.graph;
  const std::vector<Expr> rates = EachCoordinate(model, &Coordinate::rate);
  std::vector<Expr> rows;
  for (int k = 0; k < model.stand_ins.size(); ++k) {
    const auto column =
        std::ranges::find(model.outputs, model.stand_ins[k].name, &NamedFormula::name);
    if (column == model.outputs.end() || !graph.Uses(column->formula, kRate)) continue;
    numbers_.push_back(n_ + k);
    rows.push_back(AtRest(model, graph, {column->formula})[0]);
    const std::vector<Expr> normal = Gradient(graph, column->formula, rates);
    rows.insert(rows.end(), normal.begin(), normal.end());
  }
  formulas_ = Evaluator<double>(graph, rows);
}

void StandInRates::MoveTo(absl::Span<const double> symbols) {
  if (numbers_.empty()) return;
  const absl::Span<const double> rows = formulas_.At(symbols);
  rows_.assign(rows.begin(), rows.end());
}

absl::Span<const double> StandInRates::Row(int number) const {
  const size_t row = std::ranges::lower_bound(numbers_, number) - numbers_.begin();
  return absl::MakeConstSpan(rows_).subspan(row * (n_ + 1), n_ + 1);
}

}  // namespace atwood::section_internal
