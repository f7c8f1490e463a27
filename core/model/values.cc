#include "core/model/values.h"

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "core/formula/graph/evaluate.h"
#include "core/formula/parse/parser.h"
#include "core/formula/print/print.h"
#include "core/formula/tokens/lexer.h"
#include "core/model/dependencies.h"
#include "core/model/derived_start.h"
#include "core/model/dimension_check.h"
#include "core/model/value_reader.h"

namespace atwood {
namespace {

std::string UnitName(const Dimension& dimension, bool has_angle) {
  std::string text = UnitText(dimension);
  if (!has_angle) return text;
  absl::string_view rest = text;
  return text.empty() || absl::ConsumePrefix(&rest, "1/")
             ? absl::StrCat("rad", rest.empty() ? "" : "/", rest)
             : text;
}

WrittenValue WrittenSetting(const std::string& name, const std::string& value) {
  return {PlainName(name).value_or(name), {}, {value}};
}

// A fault in a setting has no place, so its message names the setting instead.
absl::Status NamingSetting(const absl::Status& status, const WrittenValue& written) {
  std::optional<Diagnostic> diagnostic = DiagnosticOf(status);
  if (!diagnostic || written.value.file != nullptr) return status;
  diagnostic->cause =
      absl::StrCat("in the value set for ", Quoted(written.name), ": ", diagnostic->cause);
  return ToStatus(*diagnostic);
}

absl::Status CheckAmount(size_t count, size_t bytes) {
  if (count <= kMaxEntries && bytes <= kMaxModelBytes) return absl::OkStatus();
  return BadInput({}, absl::StrCat("too much is set: the limits are ", kMaxEntries,
                                   " settings and ", kMaxModelBytes / 1024, " KiB of text"));
}

absl::StatusOr<const Preset*> FindPreset(const Model& model, absl::string_view name) {
  std::vector<std::string> known;
  for (const Preset& preset : model.presets) {
    if (preset.name == name) return &preset;
    known.push_back(preset.name);
  }
  std::string fix = DidYouMean(name, known);
  if (fix.empty())
    fix = known.empty() ? "the model has none" : "the model has " + QuotedList(known);
  return BadInput({}, "unknown preset " + Quoted(name), fix);
}

}  // namespace

class ValueRules::Resolver {
 public:
  explicit Resolver(const Model& model)
      : written_(model.parameters),
        parameter_count_(static_cast<int>(model.parameters.size())),
        coordinate_count_(static_cast<int>(model.coordinates.size())),
        canonical_(model.canonical),
        stand_ins_(model.stand_ins),
        lenient_(model.lenient),
        sizes_(model.sizes),
        derived_(model) {
    for (const WrittenValue& parameter : model.parameters) {
      scope_.Define(parameter.name, graph_.Symbol(parameter.name, kParameter));
    }
    const auto add = [&](Expr symbol) {
      const std::string& name = model.graph.NameOf(symbol);
      const auto given = std::ranges::find(model.initial, name, &WrittenValue::name);
      written_.push_back(given != model.initial.end() ? *given : WrittenValue{name, {}, {"0"}});
      Forbid(name);
    };
    for (const Coordinate& q : model.coordinates) add(q.position);
    for (const Coordinate& q : model.coordinates) add(q.rate);
    for (const StandIn& each : model.stand_ins) add(each.symbol);
    Forbid("t");
    for (const NamedFormula& definition : model.definitions) Forbid(definition.name);
    has_duration_ = model.duration.has_value();
    written_.push_back(model.duration.value_or(WrittenValue{"duration", {}, {"0"}}));
    for (const WrittenValue& value : written_) names_.push_back(value.name);
  }

  // Evaluates every value as it now stands. The first call fixes their dimensions.
  absl::Status Resolve() {
    std::vector<ValueReading> readings(written_.size());
    const auto read = [&](int i) -> absl::Status {
      ATWOOD_ASSIGN_OR_RETURN(readings[i], Read(written_[i]));
      return absl::OkStatus();
    };
    ATWOOD_ASSIGN_OR_RETURN(
        std::vector<int> order,
        OrderByUse(absl::MakeConstSpan(written_).first(parameter_count_), scope_, read));
    for (int i = parameter_count_; i < written_.size(); ++i) {
      ATWOOD_RETURN_IF_ERROR(read(i));
      order.push_back(i);
    }
    const bool first = quantities_.empty();
    if (first) {
      quantities_.resize(written_.size());
      dimensions_.resize(written_.size());
      dimensions_.back() = kTimeDimension;
      uses_units_ = std::ranges::any_of(readings, [&](const ValueReading& reading) {
        return &reading < &readings[parameter_count_] && reading.unit &&
               reading.unit->dimension != Dimension{};
      });
    }
    std::vector<double> numbers(parameter_count_);
    for (const int i : order) {
      if (first) LearnDimension(i, readings[i]);
      ATWOOD_RETURN_IF_ERROR(CheckDimension(i, written_[i], readings[i]));
      const double value = Evaluate(graph_, readings[i].formula, numbers).value;
      ATWOOD_RETURN_IF_ERROR(CheckRange(i, written_[i], value));
      if (i < parameter_count_) numbers[i] = value;
      Quantity& quantity = quantities_[i];
      quantity.name = written_[i].name;
      quantity.value = value;
      quantity.text = written_[i].value.text;
      quantity.dimension = dimensions_[i];
    }
    readings_ = std::move(readings);
    order_ = std::move(order);
    numbers = Numbers();
    ATWOOD_RETURN_IF_ERROR(Derive(numbers));
    for (const int i : derived_.indices()) {
      quantities_[i].value = numbers[i];
      quantities_[i].text = NumberText(numbers[i]);
      quantities_[i].derived = true;
    }
    return absl::OkStatus();
  }

  Values Perturbed(absl::FunctionRef<double(double)> move) const {
    // Formulas are read again, so that 1 - 0.99999 is not folded into one number.
    Scope scope = scope_;
    Graph graph = graph_;
    graph.set_folding(Graph::Folding::kExact);
    const auto constant = [&](const Node& node) { return move(ValueOfConstant(node)); };
    std::vector<double> numbers = Numbers();
    for (const int i : order_) {
      const absl::StatusOr<ValueReading> reading = ReadValue(written_[i], scope, graph);
      if (!reading.ok()) continue;
      const double moved = Evaluator<double>(graph, {reading->formula}, constant).At(numbers)[0];
      if (std::isfinite(moved)) numbers[i] = moved == numbers[i] ? move(moved) : moved;
    }
    derived_.Apply(numbers);
    return ValuesFrom(numbers);
  }

  absl::StatusOr<Values> With(absl::Span<const int> indices,
                              absl::Span<const double> replacements) const {
    std::vector<double> numbers = Numbers();
    for (size_t k = 0; k < indices.size(); ++k) {
      const int i = indices[k];
      numbers[i] = replacements[k];
      if (sizes_.contains(names_[i]))
        ATWOOD_RETURN_IF_ERROR(CheckRange(i, written_[i], numbers[i]));
    }
    for (const int i : order_) {
      const Expr formula = readings_[i].formula;
      if (graph_[formula].roles == 0 || std::ranges::count(indices, i) > 0) continue;
      numbers[i] = Evaluate(graph_, formula, numbers).value;
      ATWOOD_RETURN_IF_ERROR(CheckRange(i, written_[i], numbers[i]));
    }
    ATWOOD_RETURN_IF_ERROR(Derive(numbers));
    return ValuesFrom(numbers);
  }

  // What `replacement` would come to, with every other value as it is.
  absl::StatusOr<double> Try(const WrittenValue& replacement) {
    ATWOOD_ASSIGN_OR_RETURN(const int index, Check(replacement));
    ATWOOD_ASSIGN_OR_RETURN(const ValueReading reading, Read(replacement));
    const double value = Evaluate(graph_, reading.formula, Numbers()).value;
    ATWOOD_RETURN_IF_ERROR(CheckRange(index, replacement, value));
    return value;
  }

  absl::StatusOr<int> IndexOf(const WrittenValue& replacement) const {
    const std::string name = Respell(replacement.name, names_).value_or(replacement.name);
    const int index = static_cast<int>(std::ranges::find(names_, name) - names_.begin());
    if (index < names_.size() && !derived_.Has(index)) return index;
    std::vector<std::string> known;
    for (int i = 0; i < names_.size(); ++i) {
      if (!derived_.Has(i)) known.push_back(names_[i]);
    }
    const bool follows = index < names_.size() || (canonical_ && absl::EndsWith(name, "'"));
    const std::string fix = follows ? "" : DidYouMean(replacement.name, known);
    return BadInput(
        replacement.key.PlaceAt(),
        Quoted(replacement.name) + (follows ? " follows from other values, and cannot be set"
                                            : " is not a parameter, a coordinate or a rate"),
        fix.empty() ? "the model has " + QuotedList(known) : fix);
  }

  // The index of the value that `replacement` is for, if it is fit to replace it.
  absl::StatusOr<int> Check(const WrittenValue& replacement) {
    ATWOOD_ASSIGN_OR_RETURN(const int index, IndexOf(replacement));
    ATWOOD_ASSIGN_OR_RETURN(const ValueReading reading, Read(replacement));
    ATWOOD_RETURN_IF_ERROR(CheckDimension(index, replacement, reading));
    if (!lenient_ && reading.lookalike && reading.lookalike->dimension == dimensions_[index] &&
        IsMeantAsUnit(*reading.lookalike, DimensionOf(reading))) {
      return MeantAsUnit(replacement, *reading.lookalike);
    }
    return index;
  }

  absl::Status Replace(const WrittenValue& replacement) {
    ATWOOD_ASSIGN_OR_RETURN(const int index, Check(replacement));
    written_[index].value = replacement.value;
    // Check has held any other against the unit that the model gives.
    if (!readings_[index].unit && !IsDuration(index)) unchecked_.push_back(written_[index]);
    has_duration_ = has_duration_ || IsDuration(index);
    return absl::OkStatus();
  }

  // The replacements for values that the model gives no unit, if one of them may be misread.
  absl::Span<const WrittenValue> InDoubt() const {
    const auto is_doubtful = [&](const WrittenValue& value) {
      return !readings_[std::ranges::find(names_, value.name) - names_.begin()].as_product.empty();
    };
    return std::ranges::any_of(unchecked_, is_doubtful) ? absl::MakeConstSpan(unchecked_)
                                                        : absl::Span<const WrittenValue>();
  }

  // The same replacements, if one of them is a product that looks like a unit.
  absl::Span<const WrittenValue> WithLookalikes() const {
    const auto has_one = [&](const WrittenValue& value) {
      return readings_[std::ranges::find(names_, value.name) - names_.begin()]
          .lookalike.has_value();
    };
    return std::ranges::any_of(unchecked_, has_one) ? absl::MakeConstSpan(unchecked_)
                                                    : absl::Span<const WrittenValue>();
  }

  Values values() const {
    const auto initial = quantities_.begin() + parameter_count_;
    const auto stand_ins = quantities_.begin() + first_stand_in();
    return {{quantities_.begin(), initial},
            {initial, stand_ins},
            has_duration_ ? std::optional(quantities_.back().value) : std::nullopt,
            {stand_ins, quantities_.end() - 1}};
  }

 private:
  bool IsDuration(int index) const { return index + 1 == written_.size(); }

  int first_stand_in() const { return parameter_count_ + 2 * coordinate_count_; }

  absl::Status Derive(std::vector<double>& numbers) const {
    derived_.Apply(numbers);
    for (const int i : derived_.indices()) {
      if (std::isfinite(numbers[i])) continue;
      return BadInput({}, Quoted(names_[i]) + " is not a finite number at the start",
                      "look for a division by zero in the Hamiltonian");
    }
    return absl::OkStatus();
  }

  std::vector<double> Numbers() const {
    std::vector<double> numbers(quantities_.size());
    std::ranges::transform(quantities_, numbers.begin(), &Quantity::value);
    return numbers;
  }

  Values ValuesFrom(absl::Span<const double> numbers) const {
    Values changed = values();
    const double* next = numbers.data();
    for (Quantity& parameter : changed.parameters) parameter.value = *next++;
    for (Quantity& initial : changed.initial) initial.value = *next++;
    for (Quantity& stand_in : changed.stand_ins) stand_in.value = *next++;
    if (changed.duration) changed.duration = *next;
    return changed;
  }

  void Forbid(const std::string& name) {
    scope_.Forbid(name, "a value may use only parameters, and " + Quoted(name) + " is not one");
  }

  absl::StatusOr<ValueReading> Read(const WrittenValue& written) {
    absl::StatusOr<ValueReading> reading = ReadValue(written, scope_, graph_);
    return reading.ok() ? reading : NamingSetting(reading.status(), written);
  }

  std::optional<Dimension> DimensionOf(const ValueReading& reading) const {
    if (reading.unit) return reading.unit->dimension;
    // A bare number is in SI units, whichever they are.
    if (IsBareNumber(graph_, reading.formula, sizes_)) return std::nullopt;
    return InferDimensions(graph_, {reading.formula}, dimensions_)[0];
  }

  void LearnDimension(int index, const ValueReading& reading) {
    if (IsDuration(index)) return;
    std::optional<Dimension>& dimension = dimensions_[index];
    dimension = DimensionOf(reading);
    bool has_angle = reading.unit && reading.unit->has_angle;
    const int position = index - coordinate_count_;
    if (index >= first_stand_in()) {
      if (const auto& known = stand_ins_[index - first_stand_in()].dimension) {
        dimension = known;
        has_angle = true;
      }
    } else if (position < parameter_count_) {
      if (derived_.Has(index)) dimension = Dimension{};  // An Euler parameter.
    } else if (!dimension && !canonical_ && dimensions_[position]) {
      dimension = dimensions_[position]->Times(kTimeDimension, -1);
      has_angle = quantities_[position].unit == "rad";
    }
    // Beside parameters that have units, one without is a pure number, unless it is 0.
    if (!dimension && uses_units_ && index < parameter_count_ &&
        IsBareNumber(graph_, reading.formula, sizes_) && !reading.formula.is_zero()) {
      dimension = Dimension{};
    }
    if (dimension) quantities_[index].unit = UnitName(*dimension, has_angle);
  }

  // Whether `formula` has that dimension, or one that is not known.
  bool MayHave(const Dimension& dimension, const std::string& formula) {
    const absl::StatusOr<ValueReading> reading = Read({.value = {formula}});
    return reading.ok() && DimensionOf(*reading).value_or(dimension) == dimension;
  }

  absl::Status CheckDimension(int index, const WrittenValue& written, const ValueReading& reading) {
    const std::optional<Dimension>& expected = dimensions_[index];
    // Only a written unit is held against a value: a formula may hold bare numbers in any SI unit.
    if (!expected || !reading.unit || reading.unit->dimension == *expected) return absl::OkStatus();
    // A parameter that was given as a bare number may be of any dimension.
    const bool is_bare = index < parameter_count_ && *expected == Dimension{};
    const bool may_be_product =
        !reading.as_product.empty() && (is_bare || MayHave(*expected, reading.as_product));
    return BadInput(
        written.value.PlaceAt(),
        absl::StrCat(Quoted(written.name), " is ", DimensionPhrase(*expected), ", but ",
                     Quoted(written.value.text), " is ", DimensionPhrase(reading.unit->dimension)),
        absl::StrCat(may_be_product ? "write " + Quoted(reading.as_product) +
                                          " if you mean the parameter; otherwise "
                                    : "",
                     "give a unit of the same dimension, or a bare number in SI units"));
  }

  absl::Status CheckRange(int index, const WrittenValue& written, double value) const {
    // The model was written out with a value that may have been rounded in another way.
    constexpr double kSameSize = 1e-12;
    if (const auto size = sizes_.find(names_[index]);
        size != sizes_.end() && !(std::abs(value - size->second) <= kSameSize * std::abs(value))) {
      return BadInput(written.value.PlaceAt(),
                      absl::StrCat(Quoted(size->first),
                                   " is a size of the model's families, so here it must stay ",
                                   NumberText(size->second)),
                      "change it in the file, or set it to one number for the whole call");
    }
    if (std::isfinite(value) && (!IsDuration(index) || value >= 0)) return absl::OkStatus();
    return BadInput(written.value.PlaceAt(),
                    absl::StrCat(Quoted(written.name), " must be ",
                                 std::isfinite(value) ? "zero or more" : "a finite number",
                                 ", but ", Quoted(written.value.text), " is ",
                                 std::isnan(value) ? "not a number" : NumberText(value)));
  }

  std::vector<WrittenValue> written_, unchecked_;
  const int parameter_count_, coordinate_count_;
  const bool canonical_;
  const std::vector<StandIn> stand_ins_;
  const bool lenient_;
  const Sizes sizes_;
  const model_internal::DerivedStart derived_;
  bool has_duration_ = false;
  bool uses_units_ = false;
  std::vector<std::string> names_;
  Graph graph_;  // Its symbols are the parameters, in order.
  Scope scope_;
  std::vector<std::optional<Dimension>> dimensions_;
  std::vector<Quantity> quantities_;
  std::vector<ValueReading> readings_;
  std::vector<int> order_;  // Of the values, each after those that it uses.
};

std::vector<Quantity> Values::GivenStart() const {
  std::vector<Quantity> given = initial;
  std::erase_if(given, [](const Quantity& each) { return each.derived; });
  given.insert(given.end(), stand_ins.begin(), stand_ins.end());
  return given;
}

std::vector<std::string> StartNames(const Model& model) {
  std::vector<std::string> names;
  for (const Coordinate& q : model.coordinates) {
    if (!q.start_position) names.push_back(q.name);
  }
  for (const Coordinate& q : model.coordinates) {
    if (!q.start_rate) names.push_back(model.graph.NameOf(q.rate));
  }
  for (const StandIn& each : model.stand_ins) names.push_back(each.name);
  return names;
}

ValueRules::ValueRules(std::shared_ptr<const Resolver> resolver)
    : resolver_(std::move(resolver)), values_(resolver_->values()) {}

absl::StatusOr<ValueRules> ValueRules::Make(const Model& model, absl::string_view preset,
                                            absl::Span<const Setting> settings) {
  size_t bytes = 0;
  for (const Setting& setting : settings) bytes += setting.name.size() + setting.value.size();
  ATWOOD_RETURN_IF_ERROR(CheckAmount(settings.size(), bytes));
  auto resolver = std::make_shared<Resolver>(model);
  ATWOOD_RETURN_IF_ERROR(resolver->Resolve());
  if (preset.empty() && settings.empty()) return ValueRules(std::move(resolver));
  if (!preset.empty()) {
    ATWOOD_ASSIGN_OR_RETURN(const Preset* chosen, FindPreset(model, preset));
    for (const WrittenValue& value : chosen->values)
      ATWOOD_RETURN_IF_ERROR(resolver->Replace(value));
  }
  for (const auto& [name, value] : settings) {
    ATWOOD_RETURN_IF_ERROR(resolver->Replace(WrittenSetting(name, value)));
  }
  ATWOOD_RETURN_IF_ERROR(resolver->Resolve());
  if (!model.lenient && !resolver->WithLookalikes().empty()) {
    ATWOOD_RETURN_IF_ERROR(CheckLookalikes(model, resolver->WithLookalikes()));
  }
  if (!model.lenient && !resolver->InDoubt().empty()) {
    ATWOOD_RETURN_IF_ERROR(CheckReadings(model, resolver->InDoubt()));
  }
  return ValueRules(std::move(resolver));
}

absl::StatusOr<int> ValueRules::IndexOf(const std::string& name) const {
  return resolver_->IndexOf(WrittenSetting(name, ""));
}

absl::StatusOr<std::vector<double>> ValueRules::Read(const std::string& name,
                                                     absl::Span<const std::string> texts) const {
  size_t bytes = 0;
  for (const std::string& text : texts) bytes += name.size() + text.size();
  ATWOOD_RETURN_IF_ERROR(CheckAmount(texts.size(), bytes));
  Resolver scratch = *resolver_;  // Reading grows its graph.
  std::vector<double> numbers;
  for (const std::string& text : texts) {
    ATWOOD_ASSIGN_OR_RETURN(numbers.emplace_back(), scratch.Try(WrittenSetting(name, text)));
  }
  return numbers;
}

absl::StatusOr<Values> ValueRules::With(absl::Span<const int> indices,
                                        absl::Span<const double> numbers) const {
  return resolver_->With(indices, numbers);
}

Values ValueRules::Perturbed(absl::FunctionRef<double(double)> move) const {
  return resolver_->Perturbed(move);
}

absl::StatusOr<Values> ResolveValues(const Model& model, absl::string_view preset,
                                     absl::Span<const Setting> settings) {
  ATWOOD_ASSIGN_OR_RETURN(const ValueRules rules, ValueRules::Make(model, preset, settings));
  return rules.values();
}

SizeChoice SizesChosen(const Model& model, absl::string_view preset,
                       absl::Span<const Setting> settings) {
  SizeChoice choice;
  std::vector<std::string> names;
  names.reserve(model.parameters.size());
  for (const WrittenValue& parameter : model.parameters) names.push_back(parameter.name);
  const auto size_named = [&](const std::string& written) {
    const std::string name = Respell(PlainName(written).value_or(written), names).value_or("");
    return model.sizes.contains(name) ? name : "";
  };
  for (const auto& [written, value] : settings) {
    if (const std::string name = size_named(written); !name.empty()) choice.settings[name] = value;
  }
  const auto chosen = std::ranges::find(model.presets, preset, &Preset::name);
  if (chosen == model.presets.end()) return choice;
  const auto is_size = [&](const WrittenValue& value) { return !size_named(value.name).empty(); };
  if (!choice.empty() || std::ranges::any_of(chosen->values, is_size)) choice.preset = chosen->name;
  return choice;
}

absl::StatusOr<Values> CheckValues(const Model& model) {
  ValueRules::Resolver resolver(model);
  ATWOOD_RETURN_IF_ERROR(resolver.Resolve());
  for (const Preset& preset : model.presets) {
    if (model.presets_of_other_sizes.contains(preset.name)) continue;
    std::set<int> replaced;
    for (const WrittenValue& value : preset.values) {
      ATWOOD_ASSIGN_OR_RETURN(const int index, resolver.Check(value));
      if (!replaced.insert(index).second) {
        return BadInput(value.key.PlaceAt(), "the key " + Quoted(value.name) + " is repeated");
      }
    }
  }
  return resolver.values();
}

}  // namespace atwood
