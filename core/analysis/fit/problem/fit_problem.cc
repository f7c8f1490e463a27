#include "core/analysis/fit/problem/fit_problem.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "core/analysis/fit/problem/measured_angles.h"
#include "core/analysis/fit/problem/repeated_measurements.h"
#include "core/data/headings/heading_parts.h"
#include "core/data/headings/typed_unit.h"
#include "core/data/table_cells.h"

namespace atwood {
namespace {

// In the order of ValueRules, without the duration.
std::vector<Quantity> QuantitiesOf(const Values& values) {
  std::vector<Quantity> all = values.parameters;
  all.insert(all.end(), values.initial.begin(), values.initial.end());
  all.insert(all.end(), values.stand_ins.begin(), values.stand_ins.end());
  return all;
}

// Takes the spellings of a table's headings too, such as "theta_dot".
absl::StatusOr<int> RuleFor(const std::string& name, const ValueRules& rules,
                            absl::Span<const Quantity> quantities) {
  absl::StatusOr<int> rule = rules.IndexOf(name);
  if (rule.ok() || name.size() > kMaxHeadingBytes) return rule;
  const std::string key = NameKey(name);
  const auto has_key = [&](const Quantity& each) { return NameKey(each.name) == key; };
  if (key.empty() || std::ranges::count_if(quantities, has_key) != 1) return rule;
  return rules.IndexOf(std::ranges::find_if(quantities, has_key)->name);
}

absl::Status AddUnknowns(const FitOptions& options, FitProblem& problem) {
  const Values& values = problem.rules.values();
  const std::vector<Quantity> quantities = QuantitiesOf(values);
  for (const std::string& written : options.free) {
    const std::string name(absl::StripAsciiWhitespace(written));
    if (name.empty()) return BadInput({}, "a free name is empty");
    ATWOOD_ASSIGN_OR_RETURN(const int rule, RuleFor(name, problem.rules, quantities));
    if (rule >= quantities.size()) {
      return BadInput({}, "`duration` cannot be fitted",
                      "the tables say how long the motion lasts");
    }
    const Quantity& quantity = quantities[rule];
    if (problem.system->model().sizes.contains(quantity.name)) {
      return BadInput({}, Quoted(name) + " is the size of a family, and cannot be fitted",
                      "set it, and fit each size in turn");
    }
    if (std::ranges::count(problem.unknowns, rule, &FitUnknown::rule) > 0) {
      return BadInput({}, Quoted(quantity.name) + " is free twice", "name it once");
    }
    FitUnknown unknown{quantity.name,  std::nullopt,  rule,
                       quantity.value, quantity.unit, quantity.dimension};
    const bool is_shared = rule < values.parameters.size();
    for (int table = 0; table < (is_shared ? 1 : options.tables.size()); ++table) {
      if (!is_shared) unknown.table = table;
      problem.unknowns.push_back(unknown);
    }
    if (problem.unknowns.size() > kMaxFitUnknowns) {
      return BadInput({}, absl::StrCat("a fit may have at most ", kMaxFitUnknowns, " unknowns"),
                      "an initial value counts once for each table");
    }
  }
  return absl::OkStatus();
}

// Reads a number and then any unit, such as "0.5 mm".
absl::StatusOr<double> ReadSigma(absl::string_view text, const WantedColumn& column) {
  text = absl::StripAsciiWhitespace(text);
  const auto fault = [&](absl::string_view cause) {
    return BadInput(
        {},
        absl::StrCat("the uncertainty of ", Quoted(column.name), ", ", Quoted(text), ", ", cause),
        "give a number above zero and its unit, such as `0.5 mm`");
  };
  CellValue number;
  size_t length = std::min(text.find_first_not_of("0123456789.,+-eE"), text.size());
  for (; length > 0; --length) {
    number = ReadCell(text.substr(0, length));
    if (number.kind == CellValue::Kind::kNumber) break;
    if (length > kMaxHeadingBytes) return fault("is too long");
  }
  if (length == 0 || number.may_be_thousands) return fault("is not a number");
  long double sigma = number.number;
  if (const absl::string_view rest = absl::StripAsciiWhitespace(text.substr(length));
      !rest.empty()) {
    const absl::StatusOr<TypedUnit> unit = ReadTypedUnit(rest, column.dimension);
    if (!unit.ok() || unit->text == "percent" ||
        (column.dimension && unit->unit.dimension != *column.dimension)) {
      return fault("is not in a unit of that column");
    }
    sigma *= unit->unit.factor;
  }
  const auto rounded = static_cast<double>(sigma);
  if (!(rounded > 0) || !std::isfinite(rounded)) return fault("is not above zero and finite");
  return rounded;
}

// By candidate. Of two for one column, the later counts.
absl::StatusOr<std::map<int, double>> ReadSigmas(absl::Span<const Setting> settings,
                                                 absl::Span<const WantedColumn> candidates) {
  if (settings.size() > kMaxEntries) {
    return BadInput({}, absl::StrCat("at most ", kMaxEntries, " uncertainties may be given"));
  }
  std::map<int, double> sigmas;
  for (const auto& [name, text] : settings) {
    const size_t k = FindWanted(name, candidates).value_or(candidates.size());
    if (k == candidates.size()) {
      std::vector<std::string> known;
      known.reserve(candidates.size());
      for (const WantedColumn& candidate : candidates) known.push_back(candidate.name);
      return BadInput({}, "an uncertainty is given for " + Quoted(name) + ", which cannot have one",
                      "give it for one of " + QuotedList(known));
    }
    ATWOOD_ASSIGN_OR_RETURN(sigmas[static_cast<int>(k)], ReadSigma(text, candidates[k]));
  }
  return sigmas;
}

absl::Status AddTables(const FitOptions& options, FitProblem& problem) {
  const Values& values = problem.rules.values();
  ATWOOD_ASSIGN_OR_RETURN(const Measurable measurable, MeasurableColumns(problem.system, values));
  ATWOOD_ASSIGN_OR_RETURN(const auto sigmas, ReadSigmas(options.sigmas, measurable.candidates));
  int64_t count = 0;
  for (FitTable table : options.tables) {
    const int index = static_cast<int>(problem.tables.size());
    problem.table_names.push_back(table.name);
    if (table.name.empty() && options.tables.size() > 1)
      table.name = absl::StrCat("table ", index + 1);
    for (const auto& [k, sigma] : sigmas) {
      table.selection.ignored.push_back(absl::StrCat("sigma_", measurable.candidates[k].name));
    }
    MeasuredTable& measured = problem.tables.emplace_back();
    ATWOOD_RETURN_IF_ERROR(ReadFitTable(problem.system, values, table, measured));
    int place = 0;
    for (MeasuredSeries& series : std::exchange(measured.series, {})) {
      const int k = series.candidate;
      const WantedColumn& wanted = measurable.candidates[k];
      if (sigmas.contains(k)) series.sigmas.assign(series.values.size(), sigmas.at(k));
      count += static_cast<int64_t>(series.values.size());
      problem.series.push_back(
          {index, place++, measurable.columns[k], wanted.name, measurable.units[k],
           wanted.dimension, std::move(series),
           wanted.derivatives == 0 && problem_internal::IsAngle(values.initial[k])});
    }
    const int64_t most = std::min<int64_t>(
        kMaxMeasurements, kMaxFitDerivatives / static_cast<int64_t>(options.free.size()));
    if (count > most) {
      return BadInput(
          {},
          absl::StrCat("a fit with so many free names may have at most ", most, " measurements"),
          "choose a window of time, or keep fewer rows");
    }
  }
  for (const auto& [k, sigma] : sigmas) {
    if (std::ranges::count(problem.series, measurable.columns[k], &FitSeries::column) > 0) continue;
    problem.notices.push_back(absl::StrCat("No table measures ",
                                           Quoted(measurable.candidates[k].name),
                                           ", so its uncertainty is not used."));
  }
  return absl::OkStatus();
}

// With no uncertainties, the errors come from the scatter, which needs a measurement to spare.
absl::Status CheckEnoughRows(const FitProblem& problem) {
  std::vector<size_t> counts(problem.tables.size());
  size_t total = 0, needed = problem.unknowns.size();
  for (const FitSeries& series : problem.series) {
    counts[series.table] += series.measured.values.size();
    total += series.measured.values.size();
    if (series.measured.sigmas.empty()) needed = problem.unknowns.size() + 1;
  }
  const auto too_few = [](const std::string& whose, size_t count, size_t least) {
    return BadInput({},
                    absl::StrCat("there are too few measurements", whose, ": ", count,
                                 ", where the unknowns need at least ", least),
                    "give more rows or a wider window of time, or free fewer names");
  };
  const auto in_table = [&](size_t i) {
    const std::string& name = problem.table_names[i];
    return name.empty() ? absl::StrCat(" in table ", i + 1) : absl::StrCat(" in ", Quoted(name));
  };
  if (total < needed) return too_few(counts.size() == 1 ? in_table(0) : "", total, needed);
  const size_t own = std::ranges::count(problem.unknowns, 0, &FitUnknown::table);
  for (size_t i = 0; i < counts.size(); ++i) {
    if (counts[i] < own) return too_few(in_table(i), counts[i], own);
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<Values> FitProblem::ValuesFor(int table, absl::Span<const double> numbers) const {
  std::vector<int> indices;
  std::vector<double> own;
  for (size_t k = 0; k < unknowns.size(); ++k) {
    if (unknowns[k].table.value_or(table) != table) continue;
    if (!std::isfinite(numbers[k]))
      return BadInput({}, Quoted(unknowns[k].name) + " is not finite");
    indices.push_back(unknowns[k].rule);
    own.push_back(numbers[k]);
  }
  return rules.With(indices, own);
}

absl::StatusOr<FitProblem> MakeFitProblem(std::shared_ptr<const System> system,
                                          const FitOptions& options) {
  if (options.free.empty()) {
    return BadInput({}, "nothing is free", "name the parameters or initial values to be found");
  }
  if (options.tables.empty()) return BadInput({}, "a fit needs a table of measurements");
  if (options.tables.size() > kMaxFitTables) {
    return BadInput({}, absl::StrCat("a fit may have at most ", kMaxFitTables, " tables"));
  }
  ATWOOD_ASSIGN_OR_RETURN(ValueRules rules,
                          ValueRules::Make(system->model(), options.preset, options.settings));
  FitProblem problem{.system = std::move(system), .rules = std::move(rules)};
  ATWOOD_RETURN_IF_ERROR(AddUnknowns(options, problem));
  ATWOOD_RETURN_IF_ERROR(AddTables(options, problem));
  ATWOOD_RETURN_IF_ERROR(CheckEnoughRows(problem));
  ATWOOD_RETURN_IF_ERROR(problem_internal::CheckNoRepeats(options.tables, problem.series));
  return problem;
}

}  // namespace atwood
