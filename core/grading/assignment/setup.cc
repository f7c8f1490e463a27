#include "core/grading/assignment/setup.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "core/formula/parse/parser.h"
#include "core/grading/assignment/steady_motion.h"
#include "core/grading/exact/poisson_bracket.h"

namespace atwood {
namespace {

constexpr int64_t kWork = 20'000'000;

Point PointOf(const Setup& setup, const Values& values) {
  Point point(setup.model.graph.symbol_count());
  for (size_t i = 0; i < values.parameters.size(); ++i) {
    Assign(setup.model.graph, {setup.model.parameter_symbols[i]},
           {Ball::Decimal(values.parameters[i].value)}, point);
  }
  return point;
}

class SetupMaker {
 public:
  SetupMaker(const Assignment& assignment, const Part& part)
      : assignment_(assignment), part_(part), setup_{assignment.model}, model_(setup_.model) {}

  absl::StatusOr<Setup> Make() && {
    ATWOOD_RETURN_IF_ERROR(ApplyGiven());
    for (size_t i = 0; i < model_.parameters.size(); ++i) {
      setup_.scope.Define(model_.parameters[i].name, model_.parameter_symbols[i]);
    }
    TieParameters();
    if (part_.at && FormOf(part_.kind) == AnswerForm::kSymbolic) NameInitialValues();
    if (!part_.about.empty()) ATWOOD_RETURN_IF_ERROR(Linearise());
    DeclareNames();
    DeclareMomenta();
    if (FormOf(part_.kind) == AnswerForm::kSymbolic) HoldEulerParameters();
    if (model_.graph.exhausted()) return TooLarge(model_);
    return std::move(setup_);
  }

 private:
  absl::Status ApplyGiven() {
    ATWOOD_ASSIGN_OR_RETURN(const ValueRules rules, ValueRules::Make(model_, "", {}));
    for (const WrittenValue& given : part_.given) {
      ATWOOD_RETURN_IF_ERROR(
          PlacedAt(given.value.PlaceAt(), rules.Read(given.name, {given.value.text}).status()));
      setup_.given.push_back({given.name, given.value.text});
    }
    absl::StatusOr<Values> values = ResolveValues(model_, "", setup_.given);
    if (!values.ok()) return PlacedAt(part_.key.PlaceAt(), values.status());
    setup_.values = *std::move(values);
    return absl::OkStatus();
  }

  // A valid value as a formula, while the scope has only the parameters. Only one with a unit does
  // not parse, and that comes to `number`.
  Expr Exactly(const SourceText& value, double number) {
    const absl::StatusOr<Expr> formula =
        ParseFormula(value, {"a value"}, setup_.scope, model_.graph);
    return formula.ok() ? *formula : model_.graph.Number(number);
  }

  void TieParameters() {
    Graph& g = model_.graph;
    absl::flat_hash_map<Expr, Expr> tied;
    for (size_t i = 0; i < model_.parameters.size(); ++i) {
      const WrittenValue& own = model_.parameters[i];
      const auto given = std::ranges::find(part_.given, own.name, &WrittenValue::name);
      const bool is_given = given != part_.given.end();
      const Expr formula =
          Exactly(is_given ? given->value : own.value, setup_.values.parameters[i].value);
      const bool varies = std::ranges::count(assignment_.vary, own.name, &Variation::name) > 0;
      // The equations hold for one size only, so `N` and its value are the same answer.
      if (is_given || model_.sizes.contains(own.name) || (g.Uses(formula, kParameter) && !varies)) {
        tied[model_.parameter_symbols[i]] = formula;
      }
    }
    // There is no cycle, so this ends.
    for (setup_.ties = model_.parameter_symbols; !g.exhausted();) {
      std::vector<Expr> deeper = g.Substitute(setup_.ties, tied);
      if (deeper == setup_.ties) break;
      setup_.ties = std::move(deeper);
    }
  }

  void NameInitialValues() {
    Graph& g = model_.graph;
    for (const Quantity& start : setup_.values.GivenStart()) {
      const Expr formula = Exactly({start.text}, start.value);
      const bool is_given = std::ranges::count(part_.given, start.name, &WrittenValue::name) > 0;
      const bool varies = std::ranges::count(assignment_.vary, start.name, &Variation::name) > 0;
      const bool free = !is_given && (varies || (start.value != 0 && g[formula].roles == 0));
      setup_.starts.push_back(
          {start.name, free ? g.Symbol(start.name + kAtStart, kParameter) : formula, free});
    }
  }

  const WrittenValue* InAbout(const std::string& name) const {
    const auto found = std::ranges::find(part_.about, name, &WrittenValue::name);
    return found == part_.about.end() ? nullptr : &*found;
  }

  // A coordinate that `about` leaves out rests where it starts.
  absl::StatusOr<std::vector<SteadyCoordinate>> Steady() {
    ATWOOD_ASSIGN_OR_RETURN(const ValueRules rules, ValueRules::Make(model_, "", setup_.given));
    for (const WrittenValue& entry : part_.about) {
      const auto stem = absl::StripSuffix(entry.name, "'");
      if (std::ranges::count(model_.coordinates, stem, &Coordinate::name) > 0) continue;
      return BadInput(entry.key.PlaceAt(), "`about` takes coordinates and their rates, and " +
                                               Quoted(entry.name) + " is not one");
    }
    const auto read = [&](const WrittenValue& entry) -> absl::StatusOr<Expr> {
      const auto number = rules.Read(entry.name, {entry.value.text});
      if (!number.ok()) return PlacedAt(entry.value.PlaceAt(), number.status());
      return Exactly(entry.value, number->front());
    };
    std::vector<SteadyCoordinate> steady;
    for (const Coordinate& q : model_.coordinates) {
      SteadyCoordinate& each = steady.emplace_back();
      const WrittenValue *position = InAbout(q.name), *rate = InAbout(q.name + "'");
      const auto start = std::ranges::find(model_.initial, q.name, &WrittenValue::name);
      ATWOOD_ASSIGN_OR_RETURN(each.position, read(position != nullptr ? *position : *start));
      if (rate == nullptr) continue;
      ATWOOD_ASSIGN_OR_RETURN(each.rate, read(*rate));
      each.cyclic = position == nullptr || !each.rate.is_zero();
    }
    return steady;
  }

  absl::Status Linearise() {
    if (model_.canonical || std::ranges::any_of(model_.bodies, &Body::is_free)) {
      return BadInput(part_.about.front().key.PlaceAt(),
                      model_.canonical
                          ? "`about` needs a Hamiltonian that is quadratic in the momenta"
                          : "`about` needs angles, and a free body has none",
                      model_.canonical ? "give the model's `lagrangian` instead"
                                       : "give it `turns` in place of `orientation: free`");
    }
    ATWOOD_ASSIGN_OR_RETURN(const std::vector<SteadyCoordinate> steady, Steady());
    std::vector<bool> cyclic;
    for (size_t i = 0; i < steady.size(); ++i) {
      cyclic.push_back(steady[i].cyclic);
      if (!cyclic[i]) continue;
      ATWOOD_RETURN_IF_ERROR(
          PlacedAt(InAbout(model_.coordinates[i].name + "'")->key.PlaceAt(),
                   CheckCyclic(model_, steady, i, PointOf(setup_, setup_.values))));
    }
    const bool turns = std::ranges::count(cyclic, true) > 0;
    ATWOOD_RETURN_IF_ERROR(CheckBalance(LineariseAbout(steady, model_), turns));
    setup_.frequency_finder = FrequencyFinder(model_, model_.graph, std::move(cyclic));
    if (FormOf(part_.kind) == AnswerForm::kSymbolic) HoldMomenta(steady, model_);
    Allowance allowance(kWork);
    const size_t modes =
        setup_.frequency_finder.Frequencies(PointOf(setup_, setup_.values), allowance).size();
    for (size_t k = 1; k <= modes; ++k) {
      const std::string name = absl::StrCat("omega_", k);
      if (!setup_.frequency_finder.steady()) {
        setup_.scope.Forbid(name,
                            "there are no normal frequencies, since the linearised "
                            "equations change with time");
        continue;
      }
      setup_.frequencies.push_back(model_.graph.Symbol(name, kParameter));
      if (setup_.scope.Find(name) == nullptr) setup_.scope.Define(name, setup_.frequencies.back());
    }
    return absl::OkStatus();
  }

  // At the model's values, and at others nearby: a symbolic answer is judged at any, and a number
  // at those that vary.
  absl::Status CheckBalance(const std::vector<Expr>& unbalanced, bool turns) {
    const Graph& g = model_.graph;
    const Circuit ties(g, setup_.ties), forces(g, unbalanced);
    Allowance allowance(kWork);
    for (const bool moved : {false, true}) {
      Values values = setup_.values;
      for (size_t i = 0; moved && i < values.parameters.size(); ++i) {
        Quantity& parameter = values.parameters[i];
        if (!DependsOnVariant(part_.kind) ||
            std::ranges::count(assignment_.vary, parameter.name, &Variation::name) > 0) {
          parameter.value *= 1 + 1e-3 / (1.5 + static_cast<double>(i));
        }
      }
      Point point = PointOf(setup_, values);
      Assign(g, model_.parameter_symbols, ties.At(point, allowance), point);
      const Row left = forces.At(point, allowance);
      const size_t fault = std::ranges::find_if_not(left, &Ball::lost) - left.begin();
      if (fault == left.size()) continue;
      const size_t n = model_.coordinates.size();
      return BadInput(
          part_.about.front().key.PlaceAt(),
          absl::StrCat("`about` is not ", turns ? "a steady motion" : "an equilibrium",
                       moved ? " for other values of the parameters: " : ": ",
                       fault < n ? "a force is left on " : "it breaks the constraint ",
                       Quoted(fault < n ? model_.coordinates[fault].name
                                        : model_.constraints[fault - n].name)),
          turns ? "give each coordinate and each steady rate exactly, as formulas of the parameters"
                : "give each coordinate exactly, as a formula of the parameters");
    }
    return absl::OkStatus();
  }

  void DeclareNames() {
    Scope& scope = setup_.scope;
    scope.Define("t", model_.time);
    for (const auto& [symbol, rate] : TimeSeeds(model_, model_.graph)) scope.SetRate(symbol, rate);
    for (const Coordinate& q : model_.coordinates) {
      scope.Define(q.name, q.position);
      if (model_.canonical) scope.Define(model_.graph.NameOf(q.rate), q.rate);
    }
    for (const Expr force : ForceSymbols(model_)) scope.Define(model_.graph.NameOf(force), force);
    const Model& full = assignment_.model;
    for (const auto* list : {&full.definitions, &full.outputs, &full.invariants}) {
      for (const NamedFormula& named : *list) scope.Define(named.name, named.formula);
    }
    if (assignment_.has_motion()) scope.Define("energy", model_.energy);
    for (const NamedStart& start : setup_.starts)
      scope.Define(start.name + kAtStart, start.meaning);
  }

  // A name of the model's own comes first.
  void DeclareMomenta() {
    const PoissonBracket bracket(model_);
    for (size_t i = 0; i < model_.coordinates.size(); ++i) {
      const std::string name = "p_" + model_.coordinates[i].name;
      if (setup_.scope.Find(name) != nullptr) continue;
      setup_.momenta.push_back(name);
      setup_.scope.Define(name, bracket.momenta()[i]);
    }
    setup_.scope.bracket = bracket;
  }

  // A motion keeps the length of a free body's Euler parameters by itself, but states that are
  // drawn at random need a constraint. Its force is 0, and has no name.
  void HoldEulerParameters() {
    Graph& g = model_.graph;
    const std::vector<Expr> positions = EachCoordinate(model_, &Coordinate::position);
    for (const Body& body : model_.bodies) {
      if (!body.is_free()) continue;
      const auto e =
          absl::MakeConstSpan(positions).subspan(body.euler_parameters, kEulerParameters);
      const Expr square = g.Dot(e, e), one = g.Number(1);
      model_.constraints.push_back({"", body.key, g.Symbol("", kAuxiliary),
                                    ConstraintKind::kPosition, square, one, g.Sub(square, one)});
    }
  }

  const Assignment& assignment_;
  const Part& part_;
  Setup setup_;
  Model& model_;
};

}  // namespace

absl::StatusOr<Setup> MakeSetup(const Assignment& assignment, const Part& part) {
  return SetupMaker(assignment, part).Make();
}

std::vector<Expr> WithTies(const Setup& setup, Graph& graph, absl::Span<const Expr> formulas) {
  absl::flat_hash_map<Expr, Expr> ties;
  for (size_t i = 0; i < setup.ties.size(); ++i) {
    ties[setup.model.parameter_symbols[i]] = setup.ties[i];
  }
  return graph.Substitute(formulas, ties);
}

std::vector<double> NormalFrequencies(const Setup& setup, const Values& values) {
  std::vector<double> frequencies(setup.frequencies.size(), NAN);
  if (frequencies.empty()) return frequencies;
  Allowance allowance(kWork);
  const Row found = setup.frequency_finder.Frequencies(PointOf(setup, values), allowance);
  if (found.size() == frequencies.size()) {
    std::ranges::transform(found, frequencies.begin(), &Ball::value);
  }
  return frequencies;
}

}  // namespace atwood
