// A fit as the result of a laboratory report.

#include <cmath>
#include <numbers>
#include <string>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "client/cli/fit/finished_fit.h"
#include "client/cli/fit/rounding.h"
#include "client/cli/output/report.h"
#include "client/cli/terminal/text.h"

namespace atwood::cli::fit_internal {
namespace {

// With more values than this the table of correlations is too wide, and the strong ones are listed.
constexpr size_t kMostInMatrix = 8;
constexpr double kStrongCorrelation = 0.5;

std::string Then(const std::string& number, const std::string& unit) {
  return unit.empty() ? number : absl::StrCat(number, " ", unit);
}

std::string Estimate(double value, double uncertainty, const std::string& unit) {
  constexpr double kDegrees = 180 / std::numbers::pi;
  std::string text = Then(PlusOrMinus(value, uncertainty), unit);
  if (unit != "rad") return text;
  return absl::StrCat(text, ", or ", PlusOrMinus(kDegrees * value, kDegrees * uncertainty), " deg");
}

Rows CombinationRows(const v1::FitResult& result) {
  Rows rows;
  for (const v1::FittedCombination& each : result.combinations()) {
    rows.push_back({each.formula(), Estimate(each.value(), each.uncertainty(), each.unit())});
  }
  return rows;
}

Rows ValueRows(const FinishedFit& fit) {
  Rows rows;
  for (int i = 0; i < fit.result.values_size(); ++i) {
    const v1::FittedValue& found = fit.result.values(i);
    const std::string& unit = fit.header.unknowns(i).unit();
    rows.push_back({fit.Label(i), found.has_value()
                                      ? Estimate(found.value(), found.uncertainty(), unit)
                                      : "not determined by these data"});
  }
  for (const auto& row : CombinationRows(fit.result)) rows.push_back(row);
  return rows;
}

std::string CorrelationText(double correlation) {
  const double rounded = std::round(1000 * correlation) / 1000;
  return absl::StrFormat("%+.3f", rounded == 0 ? 0 : rounded);
}

std::string Correlations(const FinishedFit& fit) {
  std::vector<int> known;
  for (int i = 0; i < fit.result.values_size(); ++i) {
    if (fit.result.values(i).has_value()) known.push_back(i);
  }
  if (known.size() < 2) return "";
  Rows triangle = {{""}}, strong;
  for (size_t i = 1; i < known.size(); ++i) {
    triangle[0].push_back(fit.Label(known[i - 1]));
    triangle.push_back({fit.Label(known[i])});
    for (size_t j = 0; j < i; ++j) {
      const double correlation = fit.result.values(known[i]).correlations(known[j]);
      triangle.back().push_back(CorrelationText(correlation));
      if (std::abs(correlation) < kStrongCorrelation) continue;
      strong.push_back({fit.Label(known[j]), fit.Label(known[i]), CorrelationText(correlation)});
    }
  }
  return known.size() <= kMostInMatrix
             ? Section("Correlations", triangle)
             : Section(absl::StrCat("Correlations of ", kStrongCorrelation, " or more"), strong);
}

Rows AgreementRows(const FinishedFit& fit) {
  const v1::FitResult& result = fit.result;
  Rows rows;
  for (const v1::SeriesResiduals& each : result.residuals()) {
    const v1::Column& column = fit.SeriesOf(each).column();
    std::string name = absl::StrCat("residuals of ", column.name());
    if (fit.header.tables_size() > 1) {
      absl::StrAppend(&name, " (", fit.header.tables(each.table()).name(), ")");
    }
    rows.push_back({name, absl::StrCat(Then(absl::StrFormat("%.3g", each.rms()), column.unit()),
                                       " rms, over ", Counted(each.count(), "measurement"))});
  }
  const auto freedom = static_cast<double>(result.degrees_of_freedom());
  std::string chi_squared = "none without uncertainties, so the errors come from the scatter";
  if (result.has_chi_squared()) {
    chi_squared = absl::StrFormat("%.1f for %s of freedom", result.chi_squared(),
                                  Counted(result.degrees_of_freedom(), "degree"));
    if (freedom > 0) {
      absl::StrAppendFormat(&chi_squared, ", or %.3g for each", result.chi_squared() / freedom);
    }
  }
  rows.push_back({"χ²", chi_squared});
  rows.push_back({"AIC", absl::StrFormat("%.1f (of two models on these data, the lower is better)",
                                         result.information_criterion())});
  return rows;
}

std::string Warnings(const v1::FitResult& result) {
  std::string text;
  for (const v1::FitWarning& warning : result.warnings()) {
    absl::StrAppend(&text, "\n", Paragraph(absl::StrCat("Warning: ", OneLine(warning.message()))));
  }
  return text;
}

std::string TableText(const v1::TableReading& table) {
  Rows lines;
  for (const v1::MeasuredSeries& series : table.series()) {
    const std::string& unit =
        series.table_unit().empty() ? series.column().unit() : series.table_unit();
    const std::string source = series.heading().empty()
                                   ? "a column with no heading"
                                   : absl::StrCat("the column ", Quoted(series.heading()));
    lines.push_back({absl::StrCat(series.column().name(), " is fitted to ", source,
                                  unit.empty() ? "" : ", in ", unit, ".")});
  }
  for (const std::string& note : table.notes()) lines.push_back({note});
  return Section(absl::StrCat("Columns of ", OneLine(table.name())), lines);
}

}  // namespace

std::string ReadingText(const FinishedFit& fit) {
  std::string text;
  for (const v1::TableReading& table : fit.header.tables()) text += TableText(table);
  return text + Notes(fit.header.notices());
}

std::string DoubtsText(const FinishedFit& fit) {
  return Section("Determined only in combination", CombinationRows(fit.result)) +
         Warnings(fit.result);
}

std::string ReportText(const FinishedFit& fit) {
  const std::string text = absl::StrCat(
      OneLine(fit.header.title()), fit.header.title().empty() ? "" : "\n",
      Section("Fitted values, with one standard error", ValueRows(fit)), Warnings(fit.result),
      Correlations(fit), Section("Agreement", AgreementRows(fit)), ReadingText(fit));
  return Printable(absl::StripLeadingAsciiWhitespace(text));
}

}  // namespace atwood::cli::fit_internal
