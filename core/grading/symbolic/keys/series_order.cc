#include "core/grading/symbolic/keys/series_order.h"

#include <algorithm>
#include <utility>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "core/formula/parse/parser.h"

namespace atwood::keys_internal {
namespace {

// What a closed constraint ties to the rest of the state.
std::vector<Expr> BoundSymbols(const Setup& setup, const SampleSet& samples, Graph& graph) {
  const Model& model = setup.model;
  const Laws laws(model, graph, model.lagrangian);
  std::vector<Expr> gaps;
  for (size_t k = 0; k < model.constraints.size(); ++k) {
    if (std::ranges::any_of(samples.all, [k](const Sample& each) { return each.closed[k]; })) {
      gaps.insert(gaps.end(), {laws.gaps[k], laws.gap_rates[k]});
    }
  }
  return graph.Beneath(WithTies(setup, graph, gaps));
}

absl::StatusOr<Expr> ReadVariable(const Part& part, const Setup& setup, const SourceText& name,
                                  Graph& graph) {
  Scope scope = setup.scope;
  ATWOOD_ASSIGN_OR_RETURN(Expr variable, ParseFormula(name, {"a name in `order`"}, scope, graph));
  const auto is_variable = [&](Expr e) { return graph[e].op == Op::kSymbol; };
  const bool is_tied = is_variable(variable) && WithTies(setup, graph, {variable})[0] != variable;
  const bool is_known = !graph.Uses(variable, kAcceleration | kAuxiliary) &&
                        std::ranges::count(setup.frequencies, variable) == 0;
  if (part.at && !(is_variable(variable) && graph.IsConstant(variable))) {
    return BadInput(name.PlaceAt(),
                    "with `at`, a series is in a parameter or an initial value, and " +
                        Quoted(name.text) + " is not one that is free to change",
                    "name a parameter, or write the likes of `x(0)` for one that is not 0");
  }
  if (!is_variable(variable) || is_tied || !is_known) {
    return BadInput(name.PlaceAt(),
                    Quoted(name.text) + " follows from other quantities, so no series is in it",
                    "name a coordinate, a rate, `t`, or a parameter that has no formula and is not "
                    "`given`");
  }
  return variable;
}

int SignKept(const Graph& graph, Expr variable, const SampleSet& samples) {
  bool positive = false, negative = false;
  for (const Sample& sample : samples.all) {
    (sample.point[graph[variable].symbol].value() < 0 ? negative : positive) = true;
  }
  return (positive ? 1 : 0) - (negative ? 1 : 0);
}

}  // namespace

bool SeriesOrder::Requires(const Powers& powers) const {
  double share = 0;
  for (size_t k = 0; k < highest.size(); ++k) {
    if (powers[k] > highest[k]) return false;
    if (powers[k] > 0) share += static_cast<double>(powers[k]) / highest[k];
  }
  return share < 1 + 1e-9;
}

int SeriesOrder::degree() const { return std::ranges::max(highest); }

ExpansionPoint SeriesOrder::About(const Point& point) const {
  ExpansionPoint about{point, {}, signs};
  for (size_t k = 0; k < variables.size(); ++k) about.varying[variables[k]] = Series::Variable(k);
  return about;
}

std::string SeriesOrder::Spelled(const Powers& powers) const {
  std::vector<std::string> factors;
  for (size_t k = 0; k < names.size(); ++k) {
    if (powers[k] == 0) continue;
    factors.push_back(powers[k] == 1 ? names[k] : absl::StrCat(names[k], "^", powers[k]));
  }
  return absl::StrJoin(factors, "*");
}

absl::StatusOr<SeriesOrder> ReadOrder(const Part& part, const Setup& setup,
                                      const SampleSet& samples) {
  if (part.order.size() > kMaxSeriesVariables) {
    return BadInput(part.order[kMaxSeriesVariables].key.PlaceAt(),
                    absl::StrCat("`order` may have at most ", kMaxSeriesVariables, " variables"));
  }
  Graph graph = setup.model.graph;
  // A run keeps the constraints by itself.
  const std::vector<Expr> bound =
      part.at ? std::vector<Expr>() : BoundSymbols(setup, samples, graph);
  SeriesOrder order;
  for (const WrittenValue& entry : part.order) {
    ATWOOD_ASSIGN_OR_RETURN(const Expr variable, ReadVariable(part, setup, entry.key, graph));
    if (std::ranges::count(order.variables, variable) > 0) {
      return BadInput(entry.key.PlaceAt(), "the key " + Quoted(entry.name) + " is repeated");
    }
    if (std::ranges::binary_search(bound, variable)) {
      return BadInput(entry.key.PlaceAt(),
                      Quoted(entry.name) + " is in a constraint, so it cannot go to zero by itself",
                      "write the model in independent coordinates");
    }
    int power = 0;
    if (!absl::SimpleAtoi(entry.value.text, &power) || power < 0 || power > kHighestOrder) {
      return BadInput(entry.value.PlaceAt(),
                      absl::StrCat("an order must be a whole number from 0 to ", kHighestOrder,
                                   ", not ", Quoted(entry.value.text)));
    }
    order.variables.push_back(variable);
    order.names.push_back(graph.NameOf(variable));
    order.highest.push_back(power);
    order.signs.push_back(SignKept(graph, variable, samples));
  }
  return order;
}

}  // namespace atwood::keys_internal
