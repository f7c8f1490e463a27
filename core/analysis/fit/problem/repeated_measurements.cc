#include "core/analysis/fit/problem/repeated_measurements.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "base/diagnostic.h"

namespace atwood::problem_internal {
namespace {

// A copy may have been rounded to ten digits, as phyphox does.
constexpr double kCopyRounding = 1e-9;
// Separate runs may agree by chance while at rest, or over fewer changes of value than this.
constexpr int kFewestChangesInCopy = 4;
constexpr size_t kFewestDoubledRows = 8;

using SeriesByColumn = std::map<int, const MeasuredSeries*>;

bool AreCopies(double a, double b) { return std::abs(a - b) <= kCopyRounding * std::abs(a); }

// How often the value changes over the times that both have, once `shift` is added to those of `b`.
// It is -1 if they differ at any of them.
int ChangesInCommon(const MeasuredSeries& a, const MeasuredSeries& b, double shift) {
  const double slack = kCopyRounding * (a.times.back() + b.times.back());
  int changes = 0;
  const double* last = nullptr;
  for (size_t i = 0, j = 0; i < a.times.size() && j < b.times.size();) {
    const double lead = a.times[i] - (b.times[j] + shift);
    if (std::abs(lead) > slack) {
      ++(lead < 0 ? i : j);
      continue;
    }
    if (!AreCopies(a.values[i], b.values[j++])) return -1;
    if (last != nullptr && *last != a.values[i]) ++changes;
    last = &a.values[i++];
  }
  return changes;
}

// Whether every column that both tables have agrees. `shift` takes b's times to a's clock.
bool ShareMeasurements(const SeriesByColumn& a, const SeriesByColumn& b, double shift) {
  bool share = false;
  for (const auto& [column, first] : a) {
    if (!b.contains(column)) continue;
    const MeasuredSeries& second = *b.at(column);
    // A whole copy may have had its clock set anew.
    const bool is_whole = std::ranges::equal(first->values, second.values, AreCopies);
    const int changes =
        ChangesInCommon(*first, second, is_whole ? first->times[0] - second.times[0] : shift);
    if (changes < 0) return false;
    share = share || changes >= kFewestChangesInCopy ||
            (is_whole && std::ranges::equal(first->times, second.times, AreCopies));
  }
  return share;
}

bool HasEachRowTwice(const MeasuredSeries& series) {
  const size_t count = series.times.size();
  const auto repeats = [&](size_t i) {
    return i > 0 && i < count && series.times[i] == series.times[i - 1] &&
           series.values[i] == series.values[i - 1];
  };
  for (size_t i = 0; i < count; ++i) {
    if (!repeats(i) && !repeats(i + 1)) return false;
  }
  return count >= kFewestDoubledRows;
}

}  // namespace

absl::Status CheckNoRepeats(absl::Span<const FitTable> tables, absl::Span<const FitSeries> series) {
  std::vector<SeriesByColumn> columns(tables.size());
  for (const FitSeries& each : series) columns[each.table][each.column] = &each.measured;
  const auto name_of = [&](size_t i) {
    const std::string& name = tables[i].name;
    if (name.empty()) return absl::StrCat("table ", i + 1);
    return absl::StrCat("table ", i + 1, " (", Quoted(name.substr(name.rfind('/') + 1)), ")");
  };
  const auto is_doubled = [](const auto& each) { return HasEachRowTwice(*each.second); };
  for (size_t j = 0; j < tables.size(); ++j) {
    if (std::ranges::all_of(columns[j], is_doubled)) {
      return BadInput({}, absl::StrCat(name_of(j), " has each of its rows twice"),
                      "keep one of each, since counting them twice makes the errors too small");
    }
    for (size_t i = 0; i < j; ++i) {
      const double shift = tables[j].selection.zero_time - tables[i].selection.zero_time;
      if (!ShareMeasurements(columns[i], columns[j], shift)) continue;
      return BadInput({}, absl::StrCat(name_of(j), " repeats measurements of ", name_of(i)),
                      "give each run once, or windows of it that do not overlap, since counting "
                      "measurements twice makes the errors too small");
    }
  }
  return absl::OkStatus();
}

}  // namespace atwood::problem_internal
