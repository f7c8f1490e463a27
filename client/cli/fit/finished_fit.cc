#include "client/cli/fit/finished_fit.h"

#include <algorithm>

#include "absl/strings/str_cat.h"

namespace atwood::cli::fit_internal {

bool FinishedFit::IsConsistent() const {
  const auto has_table = [&](int table) { return table >= 0 && table < header.tables_size(); };
  const auto has_series = [&](const auto& part) {
    return has_table(part.table()) && part.series() >= 0 &&
           part.series() < header.tables(part.table()).series_size();
  };
  const auto good_unknown = [&](const v1::FitUnknown& each) { return has_table(each.table()); };
  const auto good_value = [&](const v1::FittedValue& each) {
    return !each.has_value() || each.correlations_size() == header.unknowns_size();
  };
  const auto good_residuals = [&](const v1::SeriesResiduals& each) {
    if (!has_series(each)) return false;
    const v1::MeasuredSeries& series = SeriesOf(each);
    return each.residuals_size() <= std::min(series.times_size(), series.values_size());
  };
  const auto good_curve = [&](const v1::FitCurve& each) {
    return has_series(each) && each.times_size() == each.values_size();
  };
  const auto all = [](const auto& list, const auto& good) {
    return std::all_of(list.begin(), list.end(), good);
  };
  return result.values_size() == header.unknowns_size() && all(header.unknowns(), good_unknown) &&
         all(result.values(), good_value) && all(result.residuals(), good_residuals) &&
         all(result.curves(), good_curve);
}

std::string FinishedFit::Label(int unknown) const {
  const v1::FitUnknown& named = header.unknowns(unknown);
  if (!named.has_table() || header.tables_size() == 1) return named.name();
  return absl::StrCat(named.name(), " (", header.tables(named.table()).name(), ")");
}

}  // namespace atwood::cli::fit_internal
