#include "core/analysis/trust/shadow_starts.h"

#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>
#include <numbers>
#include <optional>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "core/integrate/bare_system.h"
#include "core/model/reader/model_reader.h"

namespace atwood::trust_internal {
namespace {

// The roundings by which a value is moved in each shadow. Values take the rows in turn. No row is
// a multiple of another, so the effects of two values cannot cancel in every shadow.
constexpr int kMoves[][kShadows] = {{1, 0, 0, 1},   {0, 1, 0, -1},  {0, 0, 1, 1},
                                    {-1, -1, 0, 0}, {0, -1, -1, 0}, {-1, 0, -1, 0}};
// The steps of `auto` follow from the duration, which shrinks by this from shadow to shadow.
constexpr double kDurationRatio = 0.977;

// Whether `number` ends in more zero bits than one that was rounded has any reason to.
bool IsExact(double number) {
  constexpr int kZeroBits = 20;
  return std::countr_zero(std::bit_cast<uint64_t>(number)) >= kZeroBits;
}

// Makes a parameter of each number in the equations that is not exact, and returns their values.
std::vector<Quantity> NameRoundedNumbers(Model& model) {
  std::vector<Expr*> places = {&model.lagrangian, &model.kinetic, &model.potential, &model.unsplit,
                               &model.energy};
  for (Coordinate& q : model.coordinates) places.insert(places.end(), {&q.force, &q.velocity});
  for (Constraint& each : model.constraints) {
    places.insert(places.end(), {&each.left, &each.right, &each.function, &each.restitution});
  }
  for (Friction& each : model.frictions) {
    places.insert(places.end(), {&each.kinetic, &each.static_limit});
    for (Expr& slip : each.slip) places.push_back(&slip);
  }
  std::vector<Expr> formulas;
  formulas.reserve(places.size());
  for (const Expr* place : places) formulas.push_back(*place);

  std::vector<Quantity> numbers;
  absl::flat_hash_map<Expr, Expr> symbols;
  for (const Expr e : model.graph.Beneath(formulas)) {
    const std::optional<double> number =
        model.graph[e].op == Op::kPi ? std::numbers::pi : model.graph.NumberOf(e);
    if (!number || IsExact(*number)) continue;
    numbers.push_back({.value = *number});
    model.parameters.emplace_back();
    model.parameter_symbols.push_back(symbols[e] = model.graph.Symbol("", kParameter));
  }
  if (numbers.empty()) return numbers;
  formulas = model.graph.Substitute(formulas, symbols);
  for (size_t i = 0; i < formulas.size(); ++i) *places[i] = formulas[i];
  return numbers;
}

struct ShadowSystem {
  std::shared_ptr<const System> system;
  std::vector<Quantity> numbers;  // The parameters that it has after the model's own.
};

ShadowSystem CompileForShadows(const std::shared_ptr<const System>& system) {
  Model model = BareModel(AsWritten(system->model()));
  std::vector<Quantity> numbers = NameRoundedNumbers(model);
  if (numbers.empty()) return {BareSystem(system).value_or(system)};
  // With more symbols, a model that was only just small enough may no longer be.
  if (!model.graph.exhausted()) {
    const auto compiled = System::Compile(std::move(model));
    if (compiled.ok()) return {*compiled, std::move(numbers)};
  }
  return {BareSystem(system).value_or(system)};
}

// Moves numbers by a rounding, those of one size alike.
class Nudger {
 public:
  explicit Nudger(int shadow) : shadow_(shadow) {}

  double Moved(double number) {
    if (!std::isnormal(number)) return number;
    const size_t row = rows_.try_emplace(std::abs(number), rows_.size()).first->second;
    const int move = kMoves[row % std::size(kMoves)][shadow_];
    if (move == 0) return number;
    return std::nextafter(number,
                          move < 0 ? 0 : std::copysign(std::numeric_limits<double>::max(), number));
  }

 private:
  int shadow_;
  absl::flat_hash_map<double, size_t> rows_;
};

// The rules by which the model gives `values`, whose texts are as they were written.
absl::StatusOr<ValueRules> RulesOf(const Model& model, const Values& values) {
  std::vector<Setting> settings;
  for (const std::vector<Quantity>& group : {values.parameters, values.GivenStart()}) {
    for (const Quantity& each : group) settings.push_back({each.name, each.text});
  }
  return ValueRules::Make(model, "", settings);
}

Values Nudged(const Values& values, const absl::StatusOr<ValueRules>& rules,
              std::vector<Quantity> numbers, int shadow) {
  Nudger nudger(shadow);
  const auto move_if_rounded = [&](double x) { return IsExact(x) ? x : nudger.Moved(x); };
  Values moved = values;
  for (Quantity& each : moved.initial) each.value = nudger.Moved(each.value);
  for (Quantity& each : moved.parameters) each.value = move_if_rounded(each.value);
  if (rules.ok()) {
    // A formula such as 1 - e or 1 - 0.99999 can magnify a rounding many times.
    const Values followed = rules->Perturbed(move_if_rounded);
    for (const auto group : {&Values::parameters, &Values::initial}) {
      for (size_t i = 0; i < (values.*group).size(); ++i) {
        const double value = (values.*group)[i].value, follower = (followed.*group)[i].value;
        // A caller may have replaced the number and left its text.
        const bool is_as_written = (rules->values().*group)[i].value == value;
        if (is_as_written && follower != value) (moved.*group)[i].value = follower;
      }
    }
  }
  for (Quantity& number : numbers) number.value = nudger.Moved(number.value);
  moved.parameters.insert(moved.parameters.end(), numbers.begin(), numbers.end());
  return moved;
}

}  // namespace

absl::StatusOr<std::vector<Follower>> StartShadows(const std::shared_ptr<const System>& system,
                                                   const Values& values, const Plan& plan) {
  const ShadowSystem shadowed = CompileForShadows(system);
  const absl::StatusOr<ValueRules> rules = RulesOf(system->model(), values);
  Values unmoved = values;
  unmoved.parameters.insert(unmoved.parameters.end(), shadowed.numbers.begin(),
                            shadowed.numbers.end());
  // A bound on the steps of `auto` is there for some brief feature, which these must see too.
  const RunOptions options{.step = plan.method == Method::kAuto ? plan.step : std::nullopt,
                           .end_time = plan.end_time};

  std::vector<Follower> shadows;
  double duration = plan.time_scale;
  for (int shadow = 0; shadow < kShadows; ++shadow) {
    Values moved = Nudged(values, rules, shadowed.numbers, shadow);
    moved.duration = duration *= kDurationRatio;
    absl::StatusOr<Follower> follower = Follower::Start(shadowed.system, moved, options);
    // The start may be at the very edge of where the model is defined.
    if (!follower.ok()) follower = Follower::Start(shadowed.system, unmoved, options);
    if (!follower.ok()) return follower.status();
    shadows.push_back(*std::move(follower));
  }
  return shadows;
}

}  // namespace atwood::trust_internal
