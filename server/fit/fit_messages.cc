#include "server/fit/fit_messages.h"

#include <vector>

#include "server/fit/tables.h"
#include "server/work/messages.h"

namespace atwood::server::fit_internal {
namespace {

static_assert(ToEnum<v1::FitOutcome>(FitResult::Outcome::kFailed) == v1::FIT_OUTCOME_FAILED);
static_assert(ToEnum<v1::FitWarningKind>(FitWarning::Kind::kChiSquared) ==
              v1::FIT_WARNING_KIND_CHI_SQUARED);

v1::FittedValue FittedValueOf(const FittedValue& value) {
  v1::FittedValue message;
  if (value.value) message.set_value(*value.value);
  if (value.uncertainty) message.set_uncertainty(*value.uncertainty);
  message.mutable_correlations()->Add(value.correlations.begin(), value.correlations.end());
  return message;
}

v1::FittedCombination CombinationOf(const FittedCombination& combination) {
  v1::FittedCombination message;
  message.set_formula(combination.formula);
  message.set_value(combination.value);
  message.set_uncertainty(combination.uncertainty);
  message.set_unit(combination.unit);
  return message;
}

v1::FitWarning WarningOf(const FitWarning& warning) {
  v1::FitWarning message;
  message.set_kind(ToEnum<v1::FitWarningKind>(warning.kind));
  message.set_message(warning.message);
  message.mutable_names()->Add(warning.names.begin(), warning.names.end());
  return message;
}

v1::SeriesResiduals ResidualsOf(const FitSeries& series, const SeriesResiduals& found,
                                bool with_numbers) {
  v1::SeriesResiduals message;
  message.set_table(series.table);
  message.set_series(series.place);
  message.set_count(static_cast<int>(series.measured.times.size()));
  message.set_rms(found.rms);
  if (with_numbers) {
    message.mutable_residuals()->Add(found.residuals.begin(), found.residuals.end());
  }
  for (const StrayRow& stray : found.strays) {
    v1::StrayRow& row = *message.add_strays();
    row.set_index(stray.index);
    row.set_line(series.measured.lines[stray.index]);
    row.set_time(series.measured.times[stray.index]);
    row.set_deviations(stray.deviations);
  }
  return message;
}

}  // namespace

v1::FitHeader HeaderOf(const FitProblem& problem, absl::Span<const Column> columns,
                       bool with_numbers) {
  v1::FitHeader header;
  header.set_title(problem.system->model().title);
  for (const FitUnknown& unknown : problem.unknowns) {
    v1::FitUnknown& message = *header.add_unknowns();
    message.set_name(unknown.name);
    if (unknown.table) message.set_table(*unknown.table);
    message.set_unit(unknown.unit);
    message.set_guess(unknown.guess);
  }
  for (size_t i = 0; i < problem.tables.size(); ++i) {
    *header.add_tables() = ReadingOf(problem.table_names[i], problem.tables[i]);
  }
  for (const FitSeries& series : problem.series) {
    *header.mutable_tables(series.table)->add_series() =
        SeriesOf(columns[series.column], series.measured, with_numbers);
  }
  header.mutable_notices()->Add(problem.notices.begin(), problem.notices.end());
  return header;
}

v1::FitProgress ProgressOf(const FitProgress& progress) {
  v1::FitProgress message;
  message.set_iterations(progress.iterations);
  message.set_share(progress.share);
  message.mutable_values()->Add(progress.values.begin(), progress.values.end());
  return message;
}

v1::FitResult ResultOf(const FitProblem& problem, const FitResult& result, bool with_residuals) {
  v1::FitResult message;
  message.set_outcome(ToEnum<v1::FitOutcome>(result.outcome));
  message.set_reason(result.reason);
  for (size_t i = 0; i < problem.unknowns.size(); ++i) {
    v1::FittedValue& value = *message.add_values();
    if (result.outcome == FitResult::Outcome::kFitted) value = FittedValueOf(result.values[i]);
  }
  for (const FittedCombination& combination : result.combinations) {
    *message.add_combinations() = CombinationOf(combination);
  }
  if (result.chi_squared) message.set_chi_squared(*result.chi_squared);
  message.set_degrees_of_freedom(result.degrees_of_freedom);
  message.set_information_criterion(result.information_criterion);
  for (const FitWarning& warning : result.warnings) *message.add_warnings() = WarningOf(warning);
  for (size_t i = 0; i < result.residuals.size(); ++i) {
    *message.add_residuals() = ResidualsOf(problem.series[i], result.residuals[i], with_residuals);
  }
  message.set_iterations(result.iterations);
  return message;
}

int WriteCurves(const atwood::Fit& fit, google::protobuf::RepeatedPtrField<v1::FitCurve>& curves) {
  const std::vector<FitCurve> motion = fit.Curves();
  int points = 0;
  for (size_t i = 0; i < motion.size(); ++i) {
    v1::FitCurve& curve = *curves.Add();
    curve.set_table(fit.problem().series[i].table);
    curve.set_series(fit.problem().series[i].place);
    curve.mutable_times()->Add(motion[i].times.begin(), motion[i].times.end());
    curve.mutable_values()->Add(motion[i].values.begin(), motion[i].values.end());
    points += curve.times_size();
  }
  return points;
}

}  // namespace atwood::server::fit_internal
