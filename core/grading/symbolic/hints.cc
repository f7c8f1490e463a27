#include "core/grading/symbolic/hints.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_cat.h"
#include "core/formula/print/print.h"
#include "core/grading/symbolic/samples/comparison.h"
#include "core/model/value_reader.h"

namespace atwood::symbolic_internal {
namespace {

using Dimensions = std::vector<std::optional<Dimension>>;

// Of each symbol of an answer as typed.
Dimensions DimensionsOfSymbols(const AnswerReader& reader, const TypedAnswer& answer) {
  constexpr size_t kMostDerivatives = 32;
  Dimensions symbols(answer.graph.symbol_count());
  const std::vector<AnswerName>& names = reader.names();
  for (size_t i = 0; i < names.size(); ++i) {
    if (!names[i].hidden) symbols[i] = names[i].dimension;
  }
  // Definitions may come in any order, and each round settles one more layer of them.
  constexpr int kLayers = 4;
  const size_t first_rate = names.size() + answer.own.size();
  for (int round = 0; round < (answer.own.empty() ? 1 : kLayers); ++round) {
    for (size_t k = 0; k < std::min(answer.differentiated.size(), kMostDerivatives); ++k) {
      const auto inside = InferDimensions(answer.graph, {answer.differentiated[k]}, symbols)[0];
      if (inside) symbols[first_rate + k] = inside->Times(kTimeDimension, -1);
    }
    for (const Expr own : answer.own) {
      const auto definition = std::ranges::find(answer.statements, own, &Statement::left);
      if (definition == answer.statements.end()) continue;
      const Expr value = definition->right.value_or(Expr{});
      if (answer.graph[value].roles == 0) continue;
      symbols[answer.graph[own].symbol] = InferDimensions(answer.graph, {value}, symbols)[0];
    }
  }
  return symbols;
}

std::string Shown(const Graph& graph, Expr formula, const std::string& otherwise) {
  constexpr int kMostParts = 20;
  const std::optional<Printed> printed = Print(graph, formula, kMostParts);
  return printed && printed->text.find('\\') == std::string::npos ? Quoted(printed->text)
                                                                  : otherwise;
}

}  // namespace

std::vector<int> NeededParameters(const Question& question, const Rule& rule) {
  const Model& model = question.model();
  std::vector<int> needed;
  if (question.part.at) return question.needed_at_instant;
  if (question.part.over_motion || !question.setup.frequencies.empty()) return needed;
  Workspace workspace(question);
  // One that shapes a constraint can be had from the state instead.
  std::vector<Expr> functions;
  functions.reserve(model.constraints.size());
  for (const Constraint& constraint : model.constraints) functions.push_back(constraint.function);
  const std::vector<Expr> shaping =
      workspace.graph.Beneath(WithTies(question.setup, workspace.graph, functions));
  const Sample& sample = question.samples.all.front();
  const Row usual = rule.KeyValues(sample, workspace.allowance);
  if (usual.empty() || sample.rank < sample.offset.size()) return needed;
  for (int i = 0; i < model.parameters.size() && !workspace.exhausted(); ++i) {
    const Expr symbol = model.parameter_symbols[i];
    if (question.setup.ties[i] != symbol || std::ranges::binary_search(shaping, symbol)) continue;
    Sample moved = sample;
    moved.point = question.Nudged(sample.point, symbol, workspace.allowance);
    if (question.dynamics->Solve(moved.point, moved.closed, workspace.allowance) &&
        AnyNonzero(Difference(rule.KeyValues(moved, workspace.allowance), usual))) {
      needed.push_back(i);
    }
  }
  return needed;
}

std::optional<std::string> AbsentParameters(const Question& question, absl::Span<const int> needed,
                                            const TypedAnswer& answer, Graph& graph) {
  // The parameters can come in through an acceleration.
  if (question.part.kind == PartKind::kFormula && graph.Uses(answer.formulas[0], kAcceleration)) {
    return std::nullopt;
  }
  const std::vector<Expr> used = graph.Beneath(WithTies(question.setup, graph, answer.formulas));
  std::vector<std::string> absent;
  for (const int i : needed) {
    const AnswerName& parameter = question.names[i];
    if (!parameter.hidden && !std::ranges::binary_search(used, parameter.meaning)) {
      absent.push_back(parameter.name);
    }
  }
  if (absent.empty() || graph.exhausted()) return std::nullopt;
  return absl::StrCat(QuotedList(absent), absent.size() == 1 ? " matters" : " matter",
                      " here, but ", absent.size() == 1 ? "never appears" : "never appear",
                      " in your answer.");
}

std::optional<std::string> ClashOfDimensions(const AnswerReader& reader, const TypedAnswer& answer,
                                             std::optional<Dimension> expected) {
  const Graph& g = answer.graph;
  std::vector<Expr> roots = answer.differentiated;
  for (const auto& [left, right] : answer.statements) {
    roots.insert(roots.end(), {left, right.value_or(left)});
  }
  const std::vector<Expr> nodes = g.Beneath(roots);
  const Dimensions dimensions = InferDimensions(g, nodes, DimensionsOfSymbols(reader, answer));
  // A bare number agrees with anything.
  const auto of = [&](Expr e) {
    return g[e].roles == 0 ? std::nullopt
                           : dimensions[std::ranges::lower_bound(nodes, e) - nodes.begin()];
  };
  const auto differ = [&](Expr a, Expr b) { return of(a) && of(b) && *of(a) != *of(b); };
  const auto clash = [&](const char* what, Expr a, Expr b) {
    return absl::StrCat("The dimensions of two ", what,
                        "s differ: ", Shown(g, a, absl::StrCat("one ", what)), " is ",
                        DimensionPhrase(*of(a)), ", but ", Shown(g, b, "the next"), " is ",
                        DimensionPhrase(*of(b)), ".");
  };
  for (const Expr e : nodes) {
    const Node node = g[e];
    if ((node.op != Op::kAdd && node.op != Op::kSub) || !differ(node.a, node.b)) continue;
    const Node before = g[node.a];
    const bool is_sum = (before.op == Op::kAdd || before.op == Op::kSub) && of(before.b);
    return clash("term", is_sum ? before.b : node.a, node.b);
  }
  for (const auto& [left, right] : answer.statements) {
    if (right && differ(left, *right)) return clash("side", left, *right);
  }
  const std::optional<Dimension> whole = of(answer.statements.back().left);
  if (!expected || !whole || *whole == *expected) return std::nullopt;
  return absl::StrCat("Your answer is ", DimensionPhrase(*whole), ", but what is asked for is ",
                      DimensionPhrase(*expected), ".");
}

}  // namespace atwood::symbolic_internal
