#include "core/grading/symbolic/question.h"

#include <algorithm>
#include <utility>

#include "core/formula/parse/parser.h"
#include "core/grading/symbolic/rule.h"
#include "core/grading/symbolic/samples/real_sliding.h"
#include "core/grading/symbolic/samples/sampler.h"

namespace atwood::symbolic_internal {
namespace {

absl::Status StateKey(Question& question, SamplePlan& plan) {
  const Part& part = question.part;
  Model& model = question.setup.model;
  Graph& g = model.graph;
  switch (part.kind) {
    case PartKind::kLagrangian:
      if (model.canonical) {
        return BadInput(
            part.key.PlaceAt(),
            "a Lagrangian can be asked for only if the Hamiltonian is quadratic in the momenta",
            "give the model's `lagrangian` instead");
      }
      question.new_rule = &NewLagrangianRule;
      // A term that only presses on a contact matters, if a friction depends on that.
      plan.always_open = std::ranges::any_of(
          model.frictions, [&](const Friction& each) { return g.Uses(each.kinetic, kAuxiliary); });
      question.key = model.lagrangian;
      question.higher_rates = TimeSeeds(model, g);
      for (const Coordinate& q : model.coordinates) {
        const Expr third = g.Symbol(q.name + "'''", kAuxiliary);
        const Expr fourth = g.Symbol(q.name + "''''", kAuxiliary);
        question.higher_rates.insert({{q.acceleration, third}, {third, fourth}});
        plan.arbitrary.insert(plan.arbitrary.end(), {third, fourth});
      }
      break;
    case PartKind::kEquations:
      question.new_rule = &NewEquationsRule;
      question.motion = Laws(model, g, model.lagrangian).motion;
      plan.always_closed = part.multipliers;
      break;
    case PartKind::kHamiltonian:
      question.new_rule = &NewHamiltonianRule;
      question.key = model.energy;
      if (model.canonical) break;
      plan.derivations = Gradient(g, model.lagrangian, EachCoordinate(model, &Coordinate::rate));
      for (const Coordinate& q : model.coordinates) {
        plan.derived.push_back(g.Symbol("p_" + q.name, kAuxiliary));
      }
      question.momenta = {plan.derived, plan.derivations};
      break;
    case PartKind::kFormula: {
      question.new_rule = &NewFormulaRule;
      ATWOOD_ASSIGN_OR_RETURN(question.key,
                              ParseFormula(*part.answer, {"`answer`"}, question.setup.scope, g));
      plan.always_closed = g.Uses(question.key, kAcceleration | kAuxiliary);
      break;
    }
    case PartKind::kInvariant:
      question.new_rule = &NewInvariantRule;
      for (const SourceText& source : part.besides) {
        ATWOOD_ASSIGN_OR_RETURN(
            question.besides.emplace_back(),
            ParseFormula(source, {"an item of `besides`"}, question.setup.scope, g));
      }
      break;
    // There is no default, so that the compiler asks for the case of a new kind.
    case PartKind::kCondition:
    case PartKind::kMode:
    case PartKind::kChoice:
    case PartKind::kNumber:
    case PartKind::kTrajectory:
      return absl::InternalError("this kind of part is not symbolic");
  }
  plan.keys = {model.lagrangian, question.key};
  return absl::OkStatus();
}

absl::StatusOr<std::vector<AnswerName>> LagrangianNames(Question& question) {
  const Assignment& assignment = question.assignment;
  const Part& part = question.part;
  const Part& source = *std::ranges::find(assignment.parts, part.follow_through, &Part::name);
  const auto same = [](const WrittenValue& a, const WrittenValue& b) {
    return a.name == b.name && a.value.text == b.value.text;
  };
  if (!std::ranges::is_permutation(source.about, part.about, same)) {
    return BadInput(part.key.PlaceAt(),
                    "a part can follow through only from a Lagrangian with the same `about`");
  }
  return NamesFor(assignment, source, question.setup, {}, std::nullopt);
}

bool UsesFrequencies(const Question& question) {
  std::vector<Expr> formulas = question.besides;
  formulas.push_back(question.key);
  for (const auto* names : {&question.names, &question.lagrangian_names}) {
    for (const AnswerName& entry : *names) formulas.push_back(entry.meaning);
  }
  const std::vector<Expr> used = question.model().graph.Beneath(formulas);
  return std::ranges::find_first_of(used, question.setup.frequencies) != used.end();
}

}  // namespace

Point Question::Nudged(Point point, Expr symbol, Allowance& allowance) const {
  Ball& value = point[model().graph[symbol].symbol];
  value = value * Ball(1 + 0x1p-7);
  Assign(model().graph, model().parameter_symbols, ties.At(point, allowance), point);
  return point;
}

absl::StatusOr<std::unique_ptr<Question>> PrepareQuestion(const Assignment& assignment,
                                                          const Part& part, Setup setup) {
  auto prepared = std::make_unique<Question>(Question{assignment, part, std::move(setup)});
  Question& question = *prepared;
  Model& model = question.setup.model;
  SamplePlan plan{.slips = FollowRealSliding(assignment, part, question.setup)};
  model.graph.set_folding(Graph::Folding::kExact);
  ATWOOD_RETURN_IF_ERROR(StateKey(question, plan));
  ATWOOD_ASSIGN_OR_RETURN(question.names,
                          NamesFor(assignment, part, question.setup, question.momenta,
                                   part.answer ? std::optional(question.key) : std::nullopt));
  if (!part.follow_through.empty()) {
    ATWOOD_ASSIGN_OR_RETURN(question.lagrangian_names, LagrangianNames(question));
  }
  plan.needs_frequencies = UsesFrequencies(question);
  question.ties = Circuit(model.graph, question.setup.ties);

  Graph graph = model.graph;
  const Laws laws(model, graph, model.lagrangian);
  question.dynamics.emplace(model, graph, laws);
  ATWOOD_ASSIGN_OR_RETURN(question.samples, DrawSamples(assignment, part, question.setup, graph,
                                                        laws, *question.dynamics, plan));
  const bool asks_for_motion = part.kind != PartKind::kFormula && !part.multipliers;
  if (asks_for_motion && question.samples.all.front().freedoms.empty()) {
    return BadInput(part.key.PlaceAt(),
                    "the constraints leave nothing free to move, so any answer would do",
                    "ask for a `formula`, or for `equations` with `multipliers: true`");
  }
  return prepared;
}

}  // namespace atwood::symbolic_internal
