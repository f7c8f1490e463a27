#include "core/model/derived_start.h"

#include <optional>

namespace atwood::model_internal {

DerivedStart::DerivedStart(const Model& model) : symbol_count_(model.graph.symbol_count()) {
  if (model.stand_ins.empty()) return;
  std::vector<Expr> formulas;
  const auto add = [&](Expr symbol, std::optional<Expr> formula = std::nullopt) {
    if (formula) {
      indices_.push_back(static_cast<int>(ranks_.size()));
      formulas.push_back(*formula);
    }
    ranks_.push_back(model.graph[symbol].symbol);
  };
  for (const Expr symbol : model.parameter_symbols) add(symbol);
  for (const Coordinate& q : model.coordinates) add(q.position, q.start_position);
  for (const Coordinate& q : model.coordinates) add(q.rate, q.start_rate);
  for (const StandIn& each : model.stand_ins) add(each.symbol);
  formulas_ = Evaluator<double>(model.graph, formulas);
}

void DerivedStart::Apply(std::vector<double>& values) const {
  if (indices_.empty()) return;
  std::vector<double> symbols(symbol_count_);
  for (size_t i = 0; i < ranks_.size(); ++i) symbols[ranks_[i]] = values[i];
  const std::vector<double> results = formulas_.CopyAt(symbols);
  for (size_t k = 0; k < indices_.size(); ++k) values[indices_[k]] = results[k];
}

}  // namespace atwood::model_internal
