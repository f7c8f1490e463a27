#include "core/grading/symbolic/question.h"

#include <algorithm>
#include <utility>

#include "core/formula/parse/parser.h"
#include "core/grading/symbolic/keys/formula_notes.h"
#include "core/grading/symbolic/keys/phase_space.h"
#include "core/grading/symbolic/rule.h"
#include "core/grading/symbolic/samples/real_sliding.h"
#include "core/grading/symbolic/samples/sampler.h"

namespace atwood::symbolic_internal {
namespace {

// Finds the parameters that the constant of `up_to: constant` may not depend on.
absl::Status PlanVariables(Question& question, SamplePlan& plan) {
  const Part& part = question.part;
  Model& model = question.setup.model;
  for (const std::string& name : part.variables) {
    const size_t i =
        std::ranges::find(model.parameters, name, &WrittenValue::name) - model.parameters.begin();
    if (question.setup.ties[i] != model.parameter_symbols[i] || part.over_motion) {
      return BadInput(part.key.PlaceAt(), Quoted(name) + " cannot vary by itself in this part",
                      "under `up_to`, name parameters that have no formula and are not `given`, "
                      "and leave out `over: motion`");
    }
    plan.variables.push_back(i);
  }
  if (question.assignment.has_motion() || !part.variables.empty() || !part.order.empty()) {
    return absl::OkStatus();
  }
  for (const SourceText& source : part.answers.empty() ? std::vector{*part.answer} : part.answers) {
    ATWOOD_ASSIGN_OR_RETURN(const Expr key,
                            ParseFormula(source, {"`answer`"}, question.setup.scope, model.graph));
    if (model.graph.Uses(key, kTime)) return absl::OkStatus();
  }
  return BadInput(part.key.PlaceAt(),
                  "with no motion everything is a constant, so any answer would do",
                  "name what the answer is a function of, as in `up_to: {constant: [r]}`");
}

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
      if (std::ranges::any_of(model.bodies, &Body::is_free)) {
        return BadInput(part.key.PlaceAt(),
                        "a Hamiltonian needs angles for its momenta, and a free body has none",
                        "give it `turns` in place of `orientation: free`");
      }
      plan.derivations = Gradient(g, model.lagrangian, EachCoordinate(model, &Coordinate::rate));
      for (const Coordinate& q : model.coordinates) {
        plan.derived.push_back(g.Symbol("p_" + q.name, kAuxiliary));
      }
      question.momenta = {plan.derived, plan.derivations};
      break;
    case PartKind::kFormula: {
      question.new_rule = &NewFormulaRule;
      ATWOOD_RETURN_IF_ERROR(CheckFormulaKeys(part));
      if (part.satisfies) {
        ATWOOD_ASSIGN_OR_RETURN(question.relation, StatedRelation::Make(part, question.setup));
        plan.always_closed = g.Uses(question.relation->example(), kAcceleration | kAuxiliary);
        break;
      }
      ATWOOD_ASSIGN_OR_RETURN(question.key,
                              ParseFormula(*part.answer, {"`answer`"}, question.setup.scope, g));
      plan.always_closed = g.Uses(question.key, kAcceleration | kAuxiliary);
      if (part.up_to == UpTo::kConstant) ATWOOD_RETURN_IF_ERROR(PlanVariables(question, plan));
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
    case PartKind::kFit:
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

// All that a key or an answer may be made of.
std::vector<Expr> FormulasInUse(const Question& question) {
  std::vector<Expr> formulas = question.besides;
  formulas.push_back(question.relation ? question.relation->example() : question.key);
  for (const auto* names : {&question.names, &question.lagrangian_names}) {
    for (const AnswerName& entry : *names) formulas.push_back(entry.meaning);
  }
  return formulas;
}

bool UsesFrequencies(const Question& question) {
  const std::vector<Expr> used = question.model().graph.Beneath(FormulasInUse(question));
  return std::ranges::find_first_of(used, question.setup.frequencies) != used.end();
}

void RefuseUnfitNames(Question& question) {
  for (AnswerName& entry : question.names) {
    if (entry.refusal.empty() &&
        question.model().graph.Uses(entry.meaning, question.relation->unfit_roles())) {
      entry.refusal = Quoted(entry.name) + " may not be used in this part";
    }
  }
}

// `sampled` has the model whose states are drawn.
absl::Status DrawStates(Question& question, const Setup& sampled, const SamplePlan& plan) {
  Graph graph = sampled.model.graph;
  const Laws laws(sampled.model, graph, sampled.model.lagrangian);
  question.dynamics.emplace(sampled.model, graph, laws);
  ATWOOD_ASSIGN_OR_RETURN(question.samples, DrawSamples(question.assignment, question.part, sampled,
                                                        graph, laws, *question.dynamics, plan));
  return absl::OkStatus();
}

// The states are drawn with their rates, and then seen as points of phase space.
absl::Status DrawPhaseStates(Question& question, const Setup& sampled, const SamplePlan& plan) {
  ATWOOD_RETURN_IF_ERROR(DrawStates(question, sampled, plan));
  const Model& model = question.model();
  Graph graph = model.graph;
  question.dynamics.emplace(model, graph, Laws(model, graph, model.lagrangian));
  return MoveToPhaseSpace(question.part, model, question.samples);
}

absl::Status PrepareFormula(Question& question, const SamplePlan& plan) {
  const FormulaKey key{question.part, question.setup, question.key,
                       question.relation ? &*question.relation : nullptr};
  if (!question.part.at) {
    ATWOOD_RETURN_IF_ERROR(DrawStates(question, question.setup, plan));
    ATWOOD_ASSIGN_OR_RETURN(question.formula, NewCriterion(key, question.samples));
    return absl::OkStatus();
  }
  ATWOOD_ASSIGN_OR_RETURN(InstantSampler sampler,
                          InstantSampler::Make(question.assignment, question.part, question.setup,
                                               {question.key}, FormulasInUse(question)));
  ATWOOD_ASSIGN_OR_RETURN(question.samples, sampler.Draw());
  ATWOOD_ASSIGN_OR_RETURN(question.formula, NewCriterionAtInstant(key, question.samples, sampler));
  // A parameter could also come in through the state, and a series may stop short of it.
  const Graph& graph = question.model().graph;
  const auto is_of_state = [&](const AnswerName& entry) {
    return entry.refusal.empty() &&
           graph.Uses(entry.meaning, ~(kParameter | (AsksAtAnyTime(question.part) ? kTime : 0)));
  };
  if (question.part.order.empty() && question.setup.frequencies.empty() &&
      std::ranges::none_of(question.names, is_of_state)) {
    question.needed_at_instant = sampler.ParametersThatMatter(question.samples.all.front());
  }
  return absl::OkStatus();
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
  std::optional<Setup> with_rates;
  if (part.hamilton_form) {
    ATWOOD_ASSIGN_OR_RETURN(with_rates, EnterPhaseSpace(part, question.setup, plan));
  }
  ATWOOD_RETURN_IF_ERROR(StateKey(question, plan));
  ATWOOD_ASSIGN_OR_RETURN(question.names,
                          NamesFor(assignment, part, question.setup, question.momenta,
                                   part.answer ? std::optional(question.key) : std::nullopt));
  if (question.relation) RefuseUnfitNames(question);
  if (!part.follow_through.empty()) {
    ATWOOD_ASSIGN_OR_RETURN(question.lagrangian_names, LagrangianNames(question));
  }
  plan.needs_frequencies = UsesFrequencies(question);
  question.ties = Circuit(model.graph, question.setup.ties);

  if (part.kind == PartKind::kFormula) {
    ATWOOD_RETURN_IF_ERROR(PrepareFormula(question, plan));
  } else if (with_rates) {
    plan.keys = {with_rates->model.lagrangian};
    ATWOOD_RETURN_IF_ERROR(DrawPhaseStates(question, *with_rates, plan));
  } else {
    ATWOOD_RETURN_IF_ERROR(DrawStates(question, question.setup, plan));
  }
  const bool asks_for_motion = part.kind != PartKind::kFormula && !part.multipliers;
  if (asks_for_motion && question.samples.all.front().freedoms.empty()) {
    return BadInput(part.key.PlaceAt(),
                    "the constraints leave nothing free to move, so any answer would do",
                    "ask for a `formula`, or for `equations` with `multipliers: true`");
  }
  return prepared;
}

}  // namespace atwood::symbolic_internal
