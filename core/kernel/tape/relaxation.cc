// The part of TapeBuilder that makes a Relaxation.

#include "core/kernel/tape/relaxation.h"

#include <algorithm>

#include "core/kernel/tape/regrouping.h"
#include "core/kernel/tape/relaxation_order.h"
#include "core/kernel/tape/tape_builder.h"

namespace atwood {
namespace {

// The constant by which `slope` is a multiple of `momentum`, if it is one.
std::optional<Expr> FactorOf(Graph& graph, Expr slope, Expr momentum) {
  if (slope == momentum) return graph.Number(1);
  const Node node = graph[slope];
  if (node.op == Op::kMul && graph.IsConstant(node.a) && node.b == momentum) return node.a;
  return std::nullopt;
}

// As Relaxation::is_linear has it.
bool AreLinear(const Graph& graph, absl::Span<const Expr> slopes) {
  return std::ranges::all_of(graph.Beneath(slopes), [&](Expr e) {
    const Node node = graph[e];
    if (graph.IsConstant(e)) return true;
    switch (node.op) {
      case Op::kSymbol:
      case Op::kNeg:
      case Op::kAdd:
      case Op::kSub:
        return true;
      case Op::kMul:
        return graph.IsConstant(node.a) || graph.IsConstant(node.b);
      case Op::kSin:
      case Op::kCos:
        return std::ranges::all_of(graph.Beneath({node.a}), [&](Expr part) {
          const Op op = graph[part].op;
          return graph.IsConstant(part) ||
                 (op != Op::kSin && op != Op::kCos && !graph.Uses(part, ~(kTime | kParameter)));
        });
      default:
        return false;
    }
  });
}

}  // namespace

Routine TapeBuilder::TakeOutDrive(std::vector<Expr>& lowered) {
  Graph& graph = lowering_.graph();
  const auto has_state = [&](Expr e) { return graph.Uses(e, ~(kTime | kParameter)); };
  absl::flat_hash_map<Expr, Expr> symbols;
  std::vector<Expr> drive;
  std::vector<int> targets, ends;
  const auto take = [&](Expr e) {
    if (!graph.Uses(e, kTime) || has_state(e) || Arity(graph[e].op) == 0) return;
    if (symbols.contains(e)) return;
    symbols[e] = graph.Symbol("", kTime);
    drive.push_back(e);
    targets.push_back(fixed_registers_[symbols[e]] = Allocate(1).first);
  };
  for (const Expr e : graph.Beneath(lowered)) {
    if (!has_state(e)) continue;
    take(graph[e].a);
    take(graph[e].b);
  }
  std::ranges::for_each(lowered, take);
  if (drive.empty()) return {};
  lowered = graph.Substitute(lowered, symbols);
  return CompileInTurn(drive, targets, ends);
}

Relaxation TapeBuilder::CompileRelaxation(absl::Span<const Expr> slopes, Block results,
                                          absl::Span<const Expr> symbols, int coordinates,
                                          absl::Span<const Expr> also_read, bool regroups) {
  Graph& graph = lowering_.graph();
  const std::vector<Expr> lowered = lowering_.Lower(slopes), state = lowering_.Lower(symbols);
  std::vector<Expr> readers = lowering_.Lower(also_read);
  if (graph.exhausted()) return {};
  Relaxation relaxation{std::vector<Relaxation::Component>(state.size())};
  relaxation.is_linear = AreLinear(graph, absl::MakeConstSpan(lowered).first(2 * coordinates));
  std::vector<int> computed;
  std::vector<Expr> formulas, updated;
  for (int i = 0; i < state.size(); ++i) {
    relaxation.components[i].is_still = lowered[i].is_zero();
    if (const auto factor =
            i < coordinates ? FactorOf(graph, lowered[i], state[coordinates + i]) : std::nullopt) {
      relaxation.components[i].inverse_mass = FixedRegisterOf(*factor);
      continue;
    }
    computed.push_back(i);
    formulas.push_back(lowered[i]);
    updated.push_back(state[i]);
  }
  readers.insert(readers.end(), formulas.begin(), formulas.end());
  const std::vector<Expr> read = graph.Beneath(readers);
  for (int i = 0; i < state.size(); ++i) {
    relaxation.components[i].is_read = std::ranges::binary_search(read, state[i]);
  }
  relaxation.drive = TakeOutDrive(formulas);

  std::vector<Expr> in_turn, awaited;
  std::vector<int> targets;
  for (const int k : tape_internal::RelaxationOrder(graph, updated, formulas)) {
    const int i = computed[k], coordinate = i - coordinates;
    relaxation.order.push_back(i);
    in_turn.push_back(formulas[k]);
    targets.push_back(results.first + i);
    // What waits for such a force is the coordinate, and not the momentum.
    const bool moves_coordinate = coordinate >= 0 && coordinate < coordinates &&
                                  relaxation.components[coordinate].inverse_mass &&
                                  !relaxation.components[i].is_read;
    awaited.push_back(state[moves_coordinate ? coordinate : i]);
  }
  if (regroups) in_turn = tape_internal::Regroup(graph, awaited, in_turn);
  relaxation.pass = CompileInTurn(in_turn, targets, relaxation.ends);
  return relaxation;
}

}  // namespace atwood
