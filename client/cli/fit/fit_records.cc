// A fit as JSON and as CSV.

#include <initializer_list>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "client/cli/fit/finished_fit.h"
#include "client/cli/output/json.h"
#include "client/cli/output/sheet.h"

namespace atwood::cli::fit_internal {
namespace {

std::optional<double> If(bool is_set, double number) {
  return is_set ? std::optional(number) : std::nullopt;
}

Sheet BeginCsv(std::initializer_list<const char*> names, std::string& out) {
  std::vector<SheetColumn> columns;
  columns.reserve(names.size());
  for (const char* name : names) columns.push_back({.name = name});
  Sheet sheet("csv", std::move(columns));
  sheet.AppendHeading(out);
  return sheet;
}

Json ValueJson(const FinishedFit& fit, int index) {
  const v1::FitUnknown& unknown = fit.header.unknowns(index);
  const v1::FittedValue& found = fit.result.values(index);
  Json correlations;
  for (int i = 0; i < found.correlations_size() && found.has_value(); ++i) {
    correlations.push_back(
        NumberOrNull(If(fit.result.values(i).has_value(), found.correlations(i))));
  }
  return {{"name", unknown.name()},
          {"table", unknown.has_table() ? Json(fit.header.tables(unknown.table()).name()) : Json()},
          {"value", NumberOrNull(If(found.has_value(), found.value()))},
          {"uncertainty", NumberOrNull(If(found.has_uncertainty(), found.uncertainty()))},
          {"unit", unknown.unit()},
          {"correlations", correlations}};
}

Json CombinationJson(const v1::FittedCombination& combination) {
  return {{"formula", combination.formula()},
          {"value", combination.value()},
          {"uncertainty", combination.uncertainty()},
          {"unit", combination.unit()}};
}

Json WarningJson(const v1::FitWarning& warning) {
  return {{"kind", EnumWord(v1::FitWarningKind_Name(warning.kind()), "FIT_WARNING_KIND_")},
          {"message", warning.message()},
          {"names", warning.names()}};
}

Json StrayJson(const v1::StrayRow& stray) {
  return {{"line", stray.line()}, {"t", stray.time()}, {"deviations", stray.deviations()}};
}

Json ResidualsJson(const FinishedFit& fit, const v1::SeriesResiduals& residuals) {
  const v1::Column& column = fit.SeriesOf(residuals).column();
  return {{"table", fit.header.tables(residuals.table()).name()},
          {"column", column.name()},
          {"count", residuals.count()},
          {"rms", residuals.rms()},
          {"unit", column.unit()},
          {"strays", ArrayOf(residuals.strays(), StrayJson)}};
}

Json TableJson(const v1::TableReading& table) {
  const auto series_json = [](const v1::MeasuredSeries& series) -> Json {
    return {{"name", series.column().name()},
            {"heading", series.heading()},
            {"table_unit", series.table_unit()}};
  };
  return {{"name", table.name()},
          {"columns", ArrayOf(table.series(), series_json)},
          {"runs", table.runs()},
          {"notes", table.notes()}};
}

}  // namespace

std::string FitJson(const FinishedFit& fit) {
  const v1::FitResult& result = fit.result;
  Json json = {{"title", fit.header.title()},
               {"outcome", fit.fitted() ? "fitted" : "failed"},
               {"reason", TextOrNull(result.reason())}};
  if (fit.fitted()) {
    json["values"] = Json::array();
    for (int i = 0; i < result.values_size(); ++i) json["values"].push_back(ValueJson(fit, i));
    json["combinations"] = ArrayOf(result.combinations(), CombinationJson);
    json["chi_squared"] = NumberOrNull(If(result.has_chi_squared(), result.chi_squared()));
    json["degrees_of_freedom"] = result.degrees_of_freedom();
    json["information_criterion"] = result.information_criterion();
    json["warnings"] = ArrayOf(result.warnings(), WarningJson);
    json["residuals"] =
        ArrayOf(result.residuals(), [&](const auto& each) { return ResidualsJson(fit, each); });
  }
  json["tables"] = ArrayOf(fit.header.tables(), TableJson);
  json["notices"] = fit.header.notices();
  return Dump(json) + "\n";
}

std::string ValuesCsv(const FinishedFit& fit) {
  std::string out;
  Sheet sheet = BeginCsv({"name", "value", "uncertainty", "unit"}, out);
  for (int i = 0; i < fit.result.values_size(); ++i) {
    const v1::FittedValue& found = fit.result.values(i);
    sheet.AppendText(fit.Label(i), out);
    sheet.AppendNumber(If(found.has_value(), found.value()), out);
    sheet.AppendNumber(If(found.has_uncertainty(), found.uncertainty()), out);
    sheet.AppendText(fit.header.unknowns(i).unit(), out);
  }
  return out;
}

std::string ResidualsCsv(const FinishedFit& fit) {
  std::string out;
  Sheet sheet =
      BeginCsv({"table", "column", "t", "measured", "sigma", "fitted", "residual", "unit"}, out);
  for (const v1::SeriesResiduals& each : fit.result.residuals()) {
    const v1::MeasuredSeries& series = fit.SeriesOf(each);
    for (int i = 0; i < each.residuals_size(); ++i) {
      sheet.AppendText(fit.header.tables(each.table()).name(), out);
      sheet.AppendText(series.column().name(), out);
      sheet.AppendNumber(series.times(i), out);
      sheet.AppendNumber(series.values(i), out);
      sheet.AppendNumber(i < series.sigmas_size() ? std::optional(series.sigmas(i)) : std::nullopt,
                         out);
      sheet.AppendNumber(series.values(i) - each.residuals(i), out);
      sheet.AppendNumber(each.residuals(i), out);
      sheet.AppendText(series.column().unit(), out);
    }
  }
  return out;
}

std::string MotionCsv(const FinishedFit& fit) {
  std::string out;
  Sheet sheet = BeginCsv({"table", "column", "t", "fitted", "unit"}, out);
  for (const v1::FitCurve& curve : fit.result.curves()) {
    const v1::Column& column = fit.SeriesOf(curve).column();
    for (int i = 0; i < curve.times_size(); ++i) {
      sheet.AppendText(fit.header.tables(curve.table()).name(), out);
      sheet.AppendText(column.name(), out);
      sheet.AppendNumber(curve.times(i), out);
      sheet.AppendNumber(curve.values(i), out);
      sheet.AppendText(column.unit(), out);
    }
  }
  return out;
}

}  // namespace atwood::cli::fit_internal
