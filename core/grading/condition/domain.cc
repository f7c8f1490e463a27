#include "core/grading/condition/domain.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <string>
#include <utility>

#include "core/formula/parse/parser.h"
#include "core/grading/condition/condition_text.h"
#include "core/grading/condition/stability.h"
#include "core/grading/symbolic/samples/real_sliding.h"

namespace atwood::condition_internal {
namespace {

constexpr int64_t kWorkOnSamples = 5'000'000;

}  // namespace

Domain::Domain(const Assignment& assignment, const Part& part, Setup setup)
    : assignment_(assignment), part_(part), setup_(std::move(setup)) {}

absl::StatusOr<std::unique_ptr<const Domain>> Domain::Make(const Assignment& assignment,
                                                           const Part& part, Setup setup) {
  std::unique_ptr<Domain> domain(new Domain(assignment, part, std::move(setup)));
  if (!part.at) domain->plan_.slips = FollowRealSliding(assignment, part, domain->setup_);
  domain->setup_.model.graph.set_folding(Graph::Folding::kExact);
  ATWOOD_RETURN_IF_ERROR(domain->ReadKey());
  ATWOOD_ASSIGN_OR_RETURN(domain->names_,
                          NamesFor(assignment, part, domain->setup_, {}, std::nullopt));
  ATWOOD_RETURN_IF_ERROR(domain->Draw());
  if (!part.at) ATWOOD_RETURN_IF_ERROR(domain->LiftStatedConstraints());
  domain->ChooseVariables();
  if (part.at) ATWOOD_RETURN_IF_ERROR(domain->PrepareRuns());
  return domain;
}

absl::Status Domain::ReadKey() {
  if (part_.at && AsksAtAnyTime(part_)) {
    return BadInput(part_.at->PlaceAt(), "a condition is asked at one instant, and not at any `t`",
                    "name an event or a time, or leave `at` out");
  }
  if (!part_.answer) {
    return BadInput(part_.key.PlaceAt(), "the `answer` of a condition is one text, and no list",
                    "join its comparisons with `and`");
  }
  Graph& g = setup_.model.graph;
  if (!setup_.frequencies.empty()) stable_ = g.Symbol("stable", kParameter);
  ATWOOD_ASSIGN_OR_RETURN(const CompoundText text, CompoundText::Make(*part_.answer));
  ATWOOD_ASSIGN_OR_RETURN(const ConditionText cut, CutCondition(text, nullptr));
  std::vector<Expr> meanings(cut.formulas.size());
  for (const auto& [word, same, sign] : cut.comparisons) {
    if (!sign.empty()) continue;
    if (stable_.is_zero()) {
      return BadInput(cut.formulas[word].PlaceAt(), "there are no modes here to be stable or not",
                      "give an equilibrium or a steady motion under `about`, at which something is "
                      "free to move and the linearised equations do not change with time");
    }
    meanings[word] = cut.formulas[word].text[0] == 'u' ? g.Neg(stable_) : stable_;
  }
  for (size_t i = 0; i < meanings.size(); ++i) {
    if (!meanings[i].is_zero()) continue;
    ATWOOD_ASSIGN_OR_RETURN(meanings[i],
                            ParseFormula(cut.formulas[i], {"`answer`"}, setup_.scope, g));
  }
  key_ = WithSignedSquares(cut.With(meanings, g), g);
  plan_.always_closed = std::ranges::any_of(
      key_.margins, [&](Expr margin) { return g.Uses(margin, kAcceleration | kAuxiliary); });
  return absl::OkStatus();
}

absl::Status Domain::Draw() {
  plan_.keys = {setup_.model.lagrangian};
  ATWOOD_ASSIGN_OR_RETURN(
      space_, SampleSpace::Make(assignment_, part_, setup_, plan_, asks_for_constraint_));
  return absl::OkStatus();
}

// Here a margin that is lost counts as zero, since the question is whether it is so identically.
bool Domain::KeyFailsSomewhere() const {
  const Circuit margins(setup_.model.graph, key_.margins);
  const std::vector<Truth> not_real(key_.margins.size(), Truth::kUnknown);
  Allowance allowance(kWorkOnSamples);
  return std::ranges::any_of(samples(), [&](const Sample& sample) {
    std::vector<Side> sides;
    for (const Ball& margin : margins.At(sample.point, allowance)) {
      sides.push_back(margin.finite() && margin.lost() ? Side::kOn : SideOf(margin));
    }
    return key_.At(sides, not_real) == Truth::kFalse;
  });
}

// A key that the constraints make true asks for one of them. Those hidden ones that it depends on
// are lifted. The laws of motion go too, so that the accelerations are free.
absl::Status Domain::LiftStatedConstraints() {
  constexpr size_t kMostTriedSingly = 6;
  Model& model = setup_.model;
  Graph& g = model.graph;
  std::vector<std::string> hidden;
  for (const Constraint& constraint : model.constraints) {
    if (assignment_.Hides(constraint.name)) hidden.push_back(constraint.name);
  }
  const Needs needs = NeedsOf(g, key_.margins);
  const auto has_force = [&](Expr margin) { return g.Uses(margin, kAuxiliary); };
  if (hidden.empty() || !needs.state || needs.frequencies ||
      std::ranges::any_of(key_.margins, has_force) || KeyFailsSomewhere()) {
    return absl::OkStatus();
  }

  const Model whole = model;
  const SamplePlan whole_plan = std::exchange(plan_, {});
  asks_for_constraint_ = true;
  const std::vector<Expr> rates = EachCoordinate(model, &Coordinate::rate);
  model.lagrangian = g.Dot(rates, rates);
  for (Coordinate& q : model.coordinates) q.force = {};
  model.frictions.clear();
  model.stops.clear();
  const auto fails_without = [&](absl::Span<const std::string> lifted) {
    model.constraints = whole.constraints;
    std::erase_if(model.constraints, [&](const Constraint& each) {
      return std::ranges::count(lifted, each.name) > 0;
    });
    return Draw().ok() && KeyFailsSomewhere();
  };
  std::vector<std::string> stated;
  for (size_t k = 0; k < hidden.size() && hidden.size() > 1 && hidden.size() <= kMostTriedSingly;
       ++k) {
    if (fails_without({hidden[k]})) stated.push_back(hidden[k]);
  }
  if (fails_without(stated.empty() ? hidden : stated)) return absl::OkStatus();

  model = whole;
  plan_ = whole_plan;
  asks_for_constraint_ = false;
  return Draw();
}

void Domain::ChooseVariables() {
  const Graph& g = setup_.model.graph;
  std::vector<Expr> formulas = key_.margins;
  for (const AnswerName& entry : names_) {
    if (entry.refusal.empty()) formulas.push_back(entry.meaning);
  }
  needs_ = NeedsOf(g, formulas);
  const std::vector<Expr> in_key = g.Beneath(key_.margins);
  for (const SampleSpace::Variable& variable : space_->variables()) {
    if (needs_.state || g.IsConstant(variable.symbol)) variables_.push_back(variable);
    if (variable.angle && g.Uses(variable.symbol, kPosition) && !asks_for_constraint_ &&
        std::ranges::binary_search(in_key, variable.symbol)) {
      principal_angles_.push_back(variable.rank);
    }
  }
  // `assume` may need more.
  needs_.state = true;
  needs_.frequencies = needs_.frequencies || space_->assumes_frequencies();
  if (!needs_.frequencies) return;
  Allowance allowance(kWorkOnSamples);
  free_roots_ = 2 * static_cast<int>(setup_.frequencies.size());
  for (size_t i = 0; i < kFewestSamples; ++i) {
    const Stability stability =
        StabilityOf(setup_.frequency_finder.MotionAt(samples()[i].point, allowance), 0, allowance);
    if (stability.sign.defined()) free_roots_ = std::min(free_roots_, stability.zero_roots);
  }
}

// The variables are then the parameters and initial values, within a factor of four of the model's
// own. An angle stays in its quadrant.
absl::Status Domain::PrepareRuns() {
  constexpr int kValues = 12;
  constexpr double kQuadrant = std::numbers::pi / 2;
  ATWOOD_ASSIGN_OR_RETURN(runs_,
                          InstantSampler::Make(assignment_, part_, setup_, {}, key_.margins));
  // Drawing uses up the allowance of a sampler, so each task has a copy.
  ATWOOD_ASSIGN_OR_RETURN(SampleSet drawn, InstantSampler(*runs_).Draw());
  starts_ = std::move(drawn.all);
  principal_angles_.clear();
  const Graph& g = setup_.model.graph;
  std::erase_if(variables_, [&](const auto& variable) { return !g.IsConstant(variable.symbol); });
  for (SampleSpace::Variable& variable : variables_) {
    const auto& symbols = setup_.model.parameter_symbols;
    const auto index = std::ranges::find(symbols, variable.symbol) - symbols.begin();
    variable.values = {setup_.values.parameters[index].value};
  }
  const std::vector<Quantity> given = setup_.values.GivenStart();
  for (size_t i = 0; i < setup_.starts.size(); ++i) {
    if (!setup_.starts[i].free) continue;
    const Expr symbol = setup_.starts[i].meaning;
    variables_.push_back(
        {symbol, g[symbol].symbol, given[i].unit == "rad", false, {given[i].value}});
  }
  for (SampleSpace::Variable& variable : variables_) {
    const double own = std::exchange(variable.values, {}).front();
    const double quadrant = std::ceil(std::abs(own) / kQuadrant - 1e-9);
    for (int i = 0; i < kValues; ++i) {
      const double share = (i + 0.5) / kValues;
      variable.values.push_back(own == 0 ? 2 * share - 1
                                : variable.angle
                                    ? std::copysign(kQuadrant * (quadrant - share), own)
                                    : own * std::exp2(4 * share - 2));
    }
    std::ranges::sort(variable.values);
    variable.either_sign = own == 0;
  }
  return absl::OkStatus();
}

bool Domain::RunTo(Point& point, Allowance& allowance, bool* unreached) const {
  constexpr int64_t kOperationsPerMillisecond = 30'000;
  if (allowance.spent() || !runs_->IsAssumed(point, false)) return false;
  InstantSampler run = *runs_;
  std::optional<Point> reached = run.Follow(point, true);
  allowance.Spend((runs_->work_left() - run.work_left()) * kOperationsPerMillisecond /
                  kWorkPerMillisecond);
  // Frequencies are found only after the run, so without one they would be stale.
  if (unreached != nullptr) *unreached = !reached && !needs_.frequencies;
  if (!reached) return false;
  point = *std::move(reached);
  return runs_->IsAssumed(point, true);
}

Condition Domain::WithSignedSquares(Condition condition, Graph& graph) const {
  absl::flat_hash_map<Expr, Expr> squares;
  for (const Expr omega : setup_.frequencies) {
    const Expr square = graph.Mul(omega, graph.Make(Op::kAbs, omega));
    squares[graph.Pow(omega, 2)] = square;
    squares[graph.Mul(omega, omega)] = square;
  }
  if (!squares.empty()) condition.margins = graph.Substitute(condition.margins, squares);
  return condition;
}

Domain::Needs Domain::NeedsOf(const Graph& graph, absl::Span<const Expr> formulas) const {
  Needs needs;
  for (const Expr e : graph.Beneath(formulas)) {
    needs.state = needs.state || !graph.IsConstant(e);
    needs.frequencies = needs.frequencies || (e == stable_ && !e.is_zero()) ||
                        std::ranges::count(setup_.frequencies, e) > 0;
  }
  return needs;
}

bool Domain::Settle(Point& point, const std::vector<bool>& closed, Needs needs,
                    Allowance& allowance, bool* unreached) const {
  if (!space_->SettleParameters(point, allowance)) return false;
  if (needs.state && !(runs_ ? RunTo(point, allowance, unreached)
                             : space_->SettleState(point, closed, allowance))) {
    return false;
  }
  if (!needs.frequencies) return true;
  Stability stability =
      StabilityOf(setup_.frequency_finder.MotionAt(point, allowance), free_roots_, allowance);
  stability.frequencies.resize(setup_.frequencies.size(), Ball::Undefined());
  Assign(setup_.model.graph, setup_.frequencies, stability.frequencies, point);
  Assign(setup_.model.graph, {stable_}, {stability.sign}, point);
  return true;
}

bool Domain::Settle(Point& point, const std::vector<bool>& closed, Allowance& allowance,
                    bool* unreached) const {
  const auto is_principal = [&](int rank) { return point[rank].size() < std::numbers::pi; };
  return Settle(point, closed, needs_, allowance, unreached) &&
         (runs_ || space_->Admits(point, allowance)) &&
         std::ranges::all_of(principal_angles_, is_principal);
}

}  // namespace atwood::condition_internal
