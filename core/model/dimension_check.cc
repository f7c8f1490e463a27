#include "core/model/dimension_check.h"

#include <algorithm>
#include <iterator>
#include <optional>
#include <string>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_split.h"
#include "core/formula/parse/parser.h"
#include "core/formula/print/print.h"
#include "core/formula/units/dimension_solver.h"
#include "core/model/value_reader.h"

namespace atwood {
namespace {

using Form = DimensionSolver::Form;

constexpr Dimension kMassDimension{{1}}, kLengthDimension{{0, 1}};
constexpr size_t kMostNotices = 3;

// The letters and words by which textbooks name a quantity.
constexpr absl::string_view kMassNames = "m M mass load";
constexpr absl::string_view kLengthNames =
    "d D h H l L r R s S x X y Y z Z amplitude arm depth diameter distance drop gap height length "
    "offset position radius range width";
constexpr absl::string_view kWeightAndAccelerationNames =
    "a A f F g G N T W acc force gravity tension thrust weight";

// Those for each other dimension that has a unit of one letter.
constexpr std::pair<Dimension, absl::string_view> kUsualNames[] = {
    {kMassDimension, kMassNames},
    {kTimeDimension, "t T dt tau time period delay duration life hour day year"},
    {{{1, 1, -2}}, "F f N P T W force weight load tension thrust drag friction"},
    {kEnergyDimension, "E H K Q q T U V W energy work heat"},
    {{{1, 2, -3}}, "P power"},
    {{{0, 0, 0, 1}}, "I i current"},
    {{{0, 0, 1, 1}}, "q Q e charge"},
    {{{1, 0, -2, -1}}, "B field"},
    {{{1, 2, -3, -1}}, "V U emf volt"},
    {{{-1, -2, 4, 2}}, "C capacitance"},
    {{{1, 2, -2, -2}}, "L inductance"},
    {{{0, 0, 0, 0, 1}}, "T temperature"},
};

// The letter that `words` add a subscript to, as in `m1`, `mA`, `m_cart`, `cart_m` and `Mcart`, or
// 0 if they are plain words. No English word begins with an m and another consonant.
char LetterOf(absl::Span<const absl::string_view> words) {
  if (words.empty()) return 0;
  const absl::string_view first = words.front();
  const bool is_joined = first.size() > 2 && absl::ascii_tolower(first[0]) == 'm' &&
                         !absl::StrContains("aeiouy", first[1]);
  if (first.size() <= 2 || is_joined) return first[0];
  return words.back().size() == 1 ? words.back()[0] : '\0';
}

// Whether `name` has one of the letters in `usual`, or a word that begins or ends with one there.
bool IsNamedAs(const std::string& name, absl::string_view usual) {
  const std::vector<absl::string_view> words =
      absl::StrSplit(name, absl::ByAnyChar("_0123456789'"), absl::SkipEmpty());
  const std::vector<absl::string_view> entries = absl::StrSplit(usual, ' ');
  return std::ranges::any_of(entries, [&](absl::string_view entry) {
    if (entry.size() == 1) return LetterOf(words) == entry[0];
    return std::ranges::any_of(words, [&](absl::string_view word) {
      return absl::StartsWithIgnoreCase(word, entry) || absl::EndsWithIgnoreCase(word, entry);
    });
  });
}

bool IsUsualName(const std::string& name, const Dimension& dimension) {
  return std::ranges::any_of(kUsualNames, [&](const auto& entry) {
    return entry.first == dimension && IsNamedAs(name, entry.second);
  });
}

// What the name and the spelling of a doubtful value suggest by themselves, the surest first. All
// but kUnit hold only in a model that has other units.
enum class Likely {
  kUnit,
  kMetres,
  kUnitIfPossible,  // Unless the formulas rule it out.
  kEither,          // The formulas must demand the unit.
};

// A parameter or an initial value.
struct Value {
  bool has_dimension() const { return reading.unit && reading.unit->dimension != Dimension{}; }
  bool is_doubtful() const { return !reading.as_product.empty(); }
  Form unit() const {
    return reading.unit ? Form(DimensionForm{reading.unit->dimension}) : std::nullopt;
  }
  // The unit of a doubtful value, read as parameters: "*m*g" for `2 m g`.
  std::string factors() const {
    return reading.as_product.substr(reading.as_product.find_first_of("*/"));
  }
  bool has_one_factor() const { return factors().find_last_of("*/^") == 0; }

  Likely Guess() const {
    const std::string& name = written.name;
    if (IsUsualName(name, reading.unit.value_or(Unit{}).dimension)) return Likely::kUnit;
    // Metres, grams and seconds are so common that only a name for the product puts them in doubt.
    if (factors() == "*m") {
      const bool is_mass = IsNamedAs(name, kMassNames) && !IsNamedAs(name, kLengthNames);
      return is_mass ? Likely::kEither : Likely::kMetres;
    }
    if (factors() == "*g" || factors() == "*s") {
      const bool is_product =
          IsNamedAs(name, factors() == "*g" ? kWeightAndAccelerationNames : kLengthNames);
      return is_product ? Likely::kEither : Likely::kUnitIfPossible;
    }
    // No one writes k g or m/s for a product, but m g and g h are common ones.
    const bool is_usual_product = has_one_factor() || absl::StartsWith(factors(), "*m*g") ||
                                  absl::StartsWith(factors(), "*g*h");
    return is_usual_product ? Likely::kEither : Likely::kUnit;
  }

  WrittenValue written;
  Expr symbol;
  ValueReading reading;
};

// A model's values and formulas, in a copy of its graph.
class Analysis {
 public:
  Analysis(const Model& model, absl::Span<const WrittenValue> replacements)
      : model_(model), graph_(model.graph), solver_(graph_) {
    for (size_t i = 0; i < model.parameters.size(); ++i) {
      scope_.Define(model.parameters[i].name, model.parameter_symbols[i]);
    }
    for (size_t i = 0; i < model.parameters.size(); ++i) {
      AddValue(model.parameters[i], model.parameter_symbols[i], replacements);
    }
    std::vector<Expr> start;
    for (const Coordinate& q : model.coordinates) start.insert(start.end(), {q.position, q.rate});
    for (const StandIn& each : model.stand_ins) start.push_back(each.symbol);
    for (const Expr symbol : start) {
      const std::string name = graph_.NameOf(symbol);
      const auto own = std::ranges::find(model.initial, name, &WrittenValue::name);
      AddValue(own != model.initial.end() ? *own : WrittenValue{name, {}, {"0"}}, symbol,
               replacements);
    }
  }

  absl::Status CheckReadings(absl::Span<const Expr> formulas) {
    if (std::ranges::none_of(values_, &Value::is_doubtful)) return absl::OkStatus();
    Demand(/*trust_doubtful=*/false);
    DemandOfDuration();
    for (const Expr formula : formulas) solver_.Analyse(formula);
    Presume();
    AnalyseObservers();
    std::vector<Value> doubtful;
    std::ranges::copy_if(values_, std::back_inserter(doubtful), &Value::is_doubtful);
    for (const Value& value : doubtful) ATWOOD_RETURN_IF_ERROR(CheckProduct(value));
    const bool has_units = std::ranges::any_of(values_, [](const Value& value) {
      return value.has_dimension() && (!value.is_doubtful() || value.Guess() == Likely::kUnit);
    });
    // Each value that is taken with its unit may settle what a less certain one must be.
    std::ranges::stable_sort(doubtful, {}, &Value::Guess);
    for (const Value& value : doubtful) {
      ATWOOD_RETURN_IF_ERROR(CheckProduct(value));
      if (!has_units && value.Guess() != Likely::kUnit) {
        return Refusal(value, "the model has no other units");
      }
      if (value.Guess() == Likely::kEither && !UnitFits(value)) {
        return Refusal(value, "the formulas do not tell which");
      }
      if (!solver_.Equate(solver_.Analyse(value.symbol), value.unit()) &&
          value.Guess() == Likely::kUnitIfPossible) {
        return Refusal(value, "its unit does not fit the formulas");
      }
    }
    return absl::OkStatus();
  }

  absl::Status CheckLookalikes() {
    ATWOOD_RETURN_IF_ERROR(CheckMassesInGrams());
    std::vector<Value> suspects;
    for (Value& value : values_) {
      if (!value.reading.lookalike) continue;
      suspects.push_back(value);
      value.reading = {};  // The formulas alone are to say what it needs.
    }
    if (suspects.empty()) return absl::OkStatus();
    Demand(/*trust_doubtful=*/true);
    Presume();
    for (const Value& value : suspects) {
      const UnitLookalike lookalike = value.reading.lookalike.value_or(UnitLookalike{});
      if (solver_.Solve(solver_.Analyse(value.symbol)) == lookalike.dimension &&
          IsMeantAsUnit(lookalike, solver_.Solve(FormOfFactors(lookalike.factors)))) {
        return MeantAsUnit(value.written, lookalike);
      }
    }
    return absl::OkStatus();
  }

  std::vector<Diagnostic> Notices() {
    const auto parameters = absl::MakeConstSpan(values_).first(model_.parameters.size());
    if (std::ranges::none_of(parameters, &Value::has_dimension)) return {};
    Demand(/*trust_doubtful=*/true);
    AnalyseObservers();
    for (const auto& [first, second] : solver_.clashes()) {
      if (notices_.size() >= kMostNotices) break;
      if (second.is_zero()) {
        Note({model_.file_name}, absl::StrCat("a function needs a pure number, but is given ",
                                              Described(first, "a formula")));
      } else {
        Note({model_.file_name},
             absl::StrCat("the dimensions of two terms differ: ", Described(first, "one"), " and ",
                          Described(second, "another")));
      }
    }
    return std::move(notices_);
  }

 private:
  // A particle's mass is a formula, in which `250*g` is 250 times gravity.
  absl::Status CheckMassesInGrams() {
    const auto g =
        std::ranges::find(values_, "g", [](const Value& value) { return value.written.name; });
    if (g == values_.end() || !graph_.IsConstant(g->symbol) ||
        g->reading.unit.value_or(Unit{}).dimension == kMassDimension) {
      return absl::OkStatus();
    }
    for (const Particle& particle : model_.particles) {
      const Node& mass = graph_[particle.mass];
      const auto is_multiple = [&](Expr number, Expr symbol) {
        return symbol == g->symbol && graph_[number].roles == 0;
      };
      if (mass.op != Op::kMul || !(is_multiple(mass.a, mass.b) || is_multiple(mass.b, mass.a))) {
        continue;
      }
      return BadInput(particle.source.PlaceAt(),
                      absl::StrCat("the mass of ", Quoted(particle.name),
                                   " is a multiple of the parameter `g`, which is not a mass"),
                      "a formula takes no units, so give it in kg, or as a parameter such as "
                      "`m: 250 g`");
    }
    return absl::OkStatus();
  }

  bool UnitFits(const Value& value) {
    return solver_.Implies(solver_.Analyse(value.symbol), value.unit());
  }

  // Refuses a doubtful value whose dimension speaks for the product, or cannot speak against it.
  absl::Status CheckProduct(const Value& value) {
    const Form needed = solver_.Analyse(value.symbol), product = FormOfProduct(value);
    // A parameter that has no unit may leave the product's dimension open, but m is a mass.
    const bool product_fits = solver_.Implies(needed, product) ||
                              (solver_.Solve(needed) == kMassDimension && value.factors() == "*m");
    if (product_fits && !UnitFits(value)) {
      return Refusal(value, "its dimension fits the formulas only as a product");
    }
    if (value.has_one_factor() && solver_.Implies(product, value.unit())) {
      return Refusal(value, "the two have the same dimension");
    }
    return absl::OkStatus();
  }

  void AddValue(const WrittenValue& own, Expr symbol, absl::Span<const WrittenValue> replacements) {
    // A value that cannot be read is refused elsewhere.
    const auto read = [&](const WrittenValue& written) {
      return Value{written, symbol, ReadValue(written, scope_, graph_).value_or(ValueReading{})};
    };
    Value value = read(own);
    const bool has_unit = value.reading.unit.has_value();
    for (const WrittenValue& replacement : replacements) {
      if (replacement.name == own.name && !has_unit) value = read(replacement);
    }
    values_.push_back(std::move(value));
  }

  // What must hold in a model that is right.
  void Demand(bool trust_doubtful) {
    const Form time = DimensionForm{kTimeDimension};
    solver_.Equate(solver_.Analyse(model_.time), time);
    for (const Coordinate& q : model_.coordinates) {
      if (q.start_position) solver_.Equate(solver_.Analyse(q.position), DimensionForm{});
      if (!model_.canonical) {
        solver_.Equate(solver_.Analyse(q.rate), Product(solver_.Analyse(q.position), time, -1));
      }
      solver_.Equate(solver_.Analyse(q.acceleration), Product(solver_.Analyse(q.rate), time, -1));
    }
    for (const Value& value : values_) {
      if (value.is_doubtful() && !trust_doubtful) continue;
      DemandOf(value, value.unit());
    }
    for (const Value& value : values_) {
      const Expr formula = value.reading.formula;
      if (!IsBareNumber(graph_, formula, model_.sizes)) DemandOf(value, solver_.Analyse(formula));
    }
    const Form energy = solver_.Analyse(model_.lagrangian);
    for (const Coordinate& q : model_.coordinates) {
      const Form force = Product(energy, solver_.Analyse(q.position), -1);
      if (model_.canonical) solver_.Equate(solver_.Analyse(q.acceleration), force);
      if (graph_[q.force].roles == 0 || solver_.Equate(solver_.Analyse(q.force), force)) continue;
      Note(q.key.PlaceAt(), absl::StrCat("the dimension of the force on ", Quoted(q.name),
                                         " does not fit the Lagrangian's: ",
                                         Described(q.force, "it"), Wanted(force)));
    }
    for (const Constraint& constraint : model_.constraints) solver_.Analyse(constraint.function);
    if (!model_.frictions.empty()) DemandOfFrictions(energy);
  }

  // A force times the velocity that it acts along is a power.
  void DemandOfFrictions(const Form& energy) {
    const Form power = Product(energy, DimensionForm{kTimeDimension}, -1);
    for (const Constraint& constraint : model_.constraints) {
      const Form& work = constraint.kind == ConstraintKind::kVelocity ? power : energy;
      solver_.Equate(solver_.Analyse(constraint.force),
                     Product(work, solver_.Analyse(constraint.function), -1));
    }
    // Otherwise a coefficient that is given in place of the force would be taken for a force.
    for (const Value& value : values_) {
      const std::string& name = value.written.name;
      if (!value.reading.unit && graph_.IsConstant(value.symbol) &&
          (name == "mu" || (absl::StartsWith(name, "mu") && name.size() <= sizeof("mu_")))) {
        solver_.Equate(solver_.Analyse(value.symbol), DimensionForm{});
      }
    }
    for (const Friction& friction : model_.frictions) {
      const Form speed = solver_.Analyse(friction.slip.front());
      const Form force = Product(power, speed, -1);
      if (!solver_.Equate(solver_.Analyse(friction.slip.back()), speed)) {
        Note(friction.key.PlaceAt(),
             "the two slips of " + Quoted(friction.name) + " differ in dimension");
      }
      for (const Expr symbol : friction.forces) solver_.Equate(solver_.Analyse(symbol), force);
      for (const auto& [key, size] :
           {std::pair("kinetic", friction.kinetic), std::pair("static", friction.static_limit)}) {
        if (graph_[size].roles != 0 && !solver_.Equate(solver_.Analyse(size), force)) {
          Note(friction.key.PlaceAt(),
               absl::StrCat(Quoted(key), " is the size of the force ", Quoted(friction.name),
                            ", but has another dimension: ", Described(size, "it"), Wanted(force)));
        }
        if (friction.kinetic == friction.static_limit) break;
      }
    }
  }

  void DemandOfDuration() {
    if (!model_.duration) return;
    const absl::StatusOr<ValueReading> duration = ReadValue(*model_.duration, scope_, graph_);
    if (duration.ok() && !IsBareNumber(graph_, duration->formula, model_.sizes)) {
      solver_.Equate(solver_.Analyse(duration->formula), DimensionForm{kTimeDimension});
    }
  }

  // The formulas that do not steer the motion. A slip in one of these is no evidence against the
  // rest, so they come last.
  void AnalyseObservers() {
    for (const Stop& stop : model_.stops) solver_.Analyse(stop.excess);
    for (const Crossing& event : model_.events) solver_.Analyse(event.difference);
    for (const auto* named : {&model_.definitions, &model_.outputs, &model_.invariants}) {
      for (const NamedFormula& each : *named) solver_.Analyse(each.formula);
    }
  }

  void DemandOf(const Value& value, const Form& form) {
    const Form needed = solver_.Analyse(value.symbol);
    if (solver_.Equate(needed, form)) return;
    Note(value.written.value.PlaceAt(),
         absl::StrCat("the dimension of ", Quoted(value.written.value.text), " does not fit ",
                      Quoted(value.written.name), Wanted(needed)));
  }

  // What holds in nearly every model, as far as it can hold in this one.
  void Presume() {
    for (const Particle& particle : model_.particles) {
      if (graph_[particle.mass].roles != 0) {
        solver_.Equate(solver_.Analyse(particle.mass), DimensionForm{kMassDimension});
      }
    }
    solver_.Equate(solver_.Analyse(model_.lagrangian), DimensionForm{kEnergyDimension});
    solver_.PresumePureBesideOne();
  }

  // The dimension of `value` if its unit is read as parameters, whatever number they are times.
  Form FormOfProduct(const Value& value) { return FormOfFactors(value.factors()); }

  Form FormOfFactors(absl::string_view factors) {
    const SourceText text{absl::StrCat("1", factors)};
    const absl::StatusOr<Expr> product = ParseFormula(text, {"a value"}, scope_, graph_);
    return product.ok() ? solver_.Analyse(*product) : std::nullopt;
  }

  absl::Status Refusal(const Value& value, absl::string_view reason) {
    const WrittenValue& written = value.written;
    return BadInput(
        written.value.PlaceAt(),
        absl::StrCat(Quoted(absl::StrCat(written.name, ": ", written.value.text)),
                     " can be read with a unit or as a product with a parameter, and ", reason),
        absl::StrCat("write ", Quoted(value.reading.as_product), " for the product, or ",
                     Quoted(WithPlainUnit(value)), " for the unit"));
  }

  // The same quantity in a spelling that has only one reading.
  std::string WithPlainUnit(const Value& value) {
    const double number = graph_[value.reading.formula].number;
    const Dimension dimension = value.reading.unit.value_or(Unit{}).dimension;
    const std::string bare = absl::StrFormat("%.15g", number);
    const std::string text = dimension == kLengthDimension
                                 ? absl::StrFormat("%.15g cm", 100 * number)
                                 : absl::StrCat(bare, " ", UnitText(dimension));
    const auto reading = ReadValue({value.written.name, {}, {text}}, scope_, graph_);
    return reading.ok() && reading->unit && reading->as_product.empty() ? text : bare;
  }

  // "`k*x` (in N)".
  std::string Described(Expr formula, const std::string& otherwise) {
    constexpr int kMostParts = 24;
    const std::optional<Printed> printed = Print(graph_, formula, kMostParts);
    const std::optional<Dimension> dimension = solver_.Solve(solver_.Analyse(formula));
    return absl::StrCat(printed ? Quoted(printed->text) : otherwise,
                        dimension ? " (" + DimensionPhrase(*dimension) + ")" : "");
  }

  std::string Wanted(const Form& form) {
    const std::optional<Dimension> dimension = solver_.Solve(form);
    return dimension ? ", which should be " + DimensionPhrase(*dimension) : "";
  }

  void Note(Place place, std::string cause) {
    if (notices_.size() >= kMostNotices) return;
    if (std::ranges::count(notices_, cause, &Diagnostic::cause) > 0) return;
    notices_.push_back(
        {std::move(place), std::move(cause), "look for a missing factor or a wrong unit"});
  }

  const Model& model_;
  Graph graph_;
  Scope scope_;
  DimensionSolver solver_;
  std::vector<Value> values_;  // The parameters come first.
  std::vector<Diagnostic> notices_;
};

}  // namespace

absl::Status CheckReadings(const Model& model, absl::Span<const WrittenValue> replacements,
                           absl::Span<const Expr> formulas) {
  ATWOOD_RETURN_IF_ERROR(CheckLookalikes(model, replacements));
  return Analysis(model, replacements).CheckReadings(formulas);
}

absl::Status CheckLookalikes(const Model& model, absl::Span<const WrittenValue> replacements) {
  return Analysis(model, replacements).CheckLookalikes();
}

std::vector<Diagnostic> NoticesOnDimensions(const Model& model) {
  return Analysis(model, {}).Notices();
}

}  // namespace atwood
