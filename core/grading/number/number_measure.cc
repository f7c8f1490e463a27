#include "core/grading/number/number_measure.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "core/grading/assignment/true_motion.h"
#include "core/model/value_reader.h"

namespace atwood {
namespace {

using Turn = Measure::Turn;
using Factors = std::vector<long double>;

constexpr long double kTurn = 2 * std::numbers::pi_v<long double>;

bool IsAngularRate(const Setup& setup, Expr formula) {
  const size_t n = setup.model.coordinates.size();
  for (size_t i = 0; i < n; ++i) {
    if (formula != setup.model.coordinates[i].rate) continue;
    return setup.values.initial[n + i].unit == "rad/s";
  }
  const auto spins_so = [&](const Body& body) {
    return std::ranges::count(body.spin, formula) > 0;
  };
  return std::ranges::count(setup.frequencies, formula) > 0 ||
         (setup.model.graph.Uses(formula, kRate) &&
          std::ranges::any_of(setup.model.bodies, spins_so));
}

// What the formula shows of itself. `omega/(2*pi)` and a parameter in hertz count turns. An angle
// is in radians, and so is a rate such as `sqrt(k/m)`, `2*pi/T` or `x'/R`.
Turn TurnIn(const Setup& setup, Expr formula, const std::optional<Dimension>& dimension) {
  const Graph& graph = setup.model.graph;
  std::vector<Expr> divisors;
  bool has_pi = false, has_hertz = false, has_angle = false, has_root = false;
  for (const Expr e : graph.Beneath({formula})) {
    const Node& node = graph[e];
    if (node.op == Op::kDiv) divisors.push_back(node.b);
    has_pi = has_pi || node.op == Op::kPi;
    has_root = has_root || node.op == Op::kSqrt;
    if (node.op != Op::kSymbol) continue;
    for (const auto* group : {&setup.values.parameters, &setup.values.initial}) {
      const auto value = std::ranges::find(*group, graph.NameOf(e), &Quantity::name);
      if (value == group->end()) continue;
      has_hertz = has_hertz || absl::EndsWith(value->text, "Hz");
      has_angle = has_angle || absl::StartsWith(value->unit, "rad");
    }
  }
  const auto is_pi = [&](Expr e) { return graph[e].op == Op::kPi; };
  if (std::ranges::any_of(graph.Beneath(divisors), is_pi) || (has_hertz && !has_pi)) {
    return Turn::kOne;
  }
  const bool in_radians = dimension == kFrequencyDimension
                              ? has_angle || has_pi || has_root || graph.Uses(formula, kRate)
                              : has_angle && graph[formula].op == Op::kSymbol;
  return in_radians ? Turn::kTwoPi : Turn::kEither;
}

}  // namespace

absl::StatusOr<Measure> ReadMeasure(const Part& part, const Setup& setup, Expr formula) {
  Measure measure{.dimension = DimensionIn(setup, formula),
                  .angular = IsAngularRate(setup, formula)};
  measure.turn = measure.angular ? Turn::kTwoPi : TurnIn(setup, formula, measure.dimension);
  if (!part.unit) {
    if (measure.dimension) measure.unit_text = UnitText(*measure.dimension);
    if (measure.angular) measure.unit_text = "rad/s";
    if (auto si = ReadTypedUnit(measure.unit_text); si.ok()) measure.unit = *std::move(si);
    return measure;
  }
  // Where some parameters lack their units, the dimension of a product of them means nothing.
  const bool certain = setup.model.graph[formula].op == Op::kSymbol ||
                       IsStillWithUnits(setup, formula) ||
                       DimensionIn(setup, setup.model.lagrangian).has_value();
  absl::StatusOr<TypedUnit> unit = ReadTypedUnit(part.unit->text, measure.dimension);
  if (!certain && unit.ok() && unit->unit.dimension != measure.dimension) {
    unit = ReadTypedUnit(part.unit->text);
  }
  const Place place = part.unit->PlaceAt();
  if (!unit.ok()) return PlacedAt(place, unit.status());
  if (certain && measure.dimension && *measure.dimension != unit->unit.dimension) {
    return BadInput(
        place,
        absl::StrCat("`answer` is ", DimensionPhrase(*measure.dimension), ", but ",
                     Quoted(part.unit->text), " is ", DimensionPhrase(unit->unit.dimension)),
        "correct one of them; a number in `answer` that has a unit must be a parameter");
  }
  if (measure.angular && unit->in_hertz) {
    return BadInput(place, "`answer` is in radians per second, not in hertz",
                    "use `rad/s`, or divide `answer` by `2*pi`");
  }
  if (unit->turns > 0 && measure.turn == Turn::kOne) {
    return BadInput(place,
                    absl::StrCat("`answer` seems to count turns, but for ", Quoted(part.unit->text),
                                 " it must be in radians"),
                    "leave the `2*pi` in `answer`, or use `Hz` or `cycles`");
  }
  if (unit->turns < 0 && unit->unit.dimension == kTimeDimension) {
    return BadInput(place, "a time for each turn is a period", "give a unit of time alone");
  }
  const Turn turn = unit->in_hertz         ? Turn::kOne
                    : unit->unit.has_angle ? Turn::kTwoPi
                                           : measure.turn;
  return Measure{unit->unit.dimension, *unit, part.unit->text,
                 measure.angular || unit->unit.has_angle, turn};
}

absl::StatusOr<Factors> FactorsOf(const TypedNumber& number, const Measure& measure) {
  if (!number.unit) return Factors{measure.factor()};
  const TypedUnit& typed = *number.unit;
  const long double factor = typed.unit.factor;
  if (typed.turns != 0) {
    const long double counted = factor / std::pow(kTurn, static_cast<long double>(typed.turns));
    // The turn of `s/rev` belongs to the divisor, of which the measure says nothing.
    if (typed.turns < 0 || measure.turn == Turn::kEither) return Factors{factor, counted};
    return Factors{measure.turn == Turn::kOne ? counted : factor};
  }
  const bool wants_turns = measure.unit && measure.unit->turns == 1;
  if (typed.in_hertz && (wants_turns || (measure.angular && measure.dimension == Dimension{}))) {
    return Factors{factor * kTurn};
  }
  if (typed.unit.dimension != kFrequencyDimension || measure.dimension != kFrequencyDimension) {
    return Factors{factor};
  }
  if ((measure.angular && typed.in_hertz) ||
      (measure.unit && measure.unit->in_hertz && typed.unit.has_angle)) {
    return BadInput(number.unit_place,
                    "hertz count cycles and not radians, so this could be meant in two ways",
                    "give the answer in " + Quoted(measure.unit_text));
  }
  // Engineers write revolutions per minute as 1/min.
  const bool may_count = wants_turns || (measure.turn == Turn::kTwoPi && factor < 1);
  if (may_count && !typed.unit.has_angle && !typed.in_hertz) return Factors{factor, factor * kTurn};
  return Factors{factor};
}

}  // namespace atwood
