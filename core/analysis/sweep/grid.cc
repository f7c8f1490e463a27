#include "core/analysis/sweep/grid.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "core/formula/graph/evaluate.h"
#include "core/model/dimension_check.h"

namespace atwood {
namespace {

int64_t CountOf(const AxisRequest& axis) {
  return axis.range ? axis.range->count : static_cast<int64_t>(axis.list.size());
}

absl::Status CheckSize(absl::Span<const AxisRequest> axes, int64_t max_points) {
  if (axes.empty()) {
    return BadInput({}, "the grid is empty: it has no axis",
                    "name a parameter or an initial value to vary");
  }
  if (axes.size() > kMaxAxes) {
    return BadInput({}, absl::StrCat("the grid has ", axes.size(), " axes, and at most ", kMaxAxes,
                                     " are allowed"));
  }
  int64_t points = 1;
  for (const AxisRequest& axis : axes) {
    const int64_t count = CountOf(axis);
    const int64_t limit = axis.range ? kMaxAxisValues : kMaxListedValues;
    if (count <= 0) {
      return BadInput({}, "the grid is empty: " + Quoted(axis.name) + " has no values",
                      "give a list of them, or a range with a count of 2 or more");
    }
    if (count > limit) {
      return BadInput({}, absl::StrCat("the grid is too large: ", Quoted(axis.name), " has ", count,
                                       " values, and a ", axis.range ? "range" : "list",
                                       " may have at most ", limit));
    }
    points *= count;
  }
  if (points <= max_points) return absl::OkStatus();
  return BadInput({}, absl::StrCat("the grid is too large: it has ", points,
                                   " points, and at most ", max_points, " are allowed"));
}

// The short decimal within a rounding or so of `value`, if there is one, so that a range from 0.1
// to 0.5 passes through the same 0.3 that a user would type.
double Tidied(double value) {
  const double decimal = std::strtod(absl::StrFormat("%.12g", value).c_str(), nullptr);
  return std::abs(decimal - value) <= 2 * kEpsilon * std::abs(value) ? decimal : value;
}

absl::StatusOr<std::vector<double>> Spread(const std::string& name, const Range& range,
                                           double first, double last) {
  if (range.count == 1 && first != last) {
    return BadInput({}, "the range of " + Quoted(name) + " has two ends and only one value",
                    "give a count of 2 or more");
  }
  if (range.logarithmic && (first == 0 || last == 0 || (first < 0) != (last < 0))) {
    return BadInput({}, "the logarithmic range of " + Quoted(name) + " reaches or crosses zero",
                    "give two ends of one sign");
  }
  std::vector<double> values(range.count, last);
  values.front() = first;
  const long double a = first, b = last, intervals = range.count - 1;
  for (int64_t k = 1; k + 1 < range.count; ++k) {
    const long double even = (a * (intervals - k) + b * k) / intervals;
    const bool cancels = std::abs(even) <= kEpsilon * std::min(std::abs(a), std::abs(b));
    const long double value = range.logarithmic ? a * std::pow(b / a, k / intervals)
                              : cancels         ? 0
                                                : even;
    values[k] = Tidied(static_cast<double>(value));
  }
  return values;
}

absl::StatusOr<std::vector<double>> ValuesOn(const AxisRequest& axis, const std::string& name,
                                             const Model& model, const ValueRules& rules) {
  const std::vector<std::string> texts =
      axis.range ? std::vector{axis.range->first, axis.range->last} : axis.list;
  ATWOOD_ASSIGN_OR_RETURN(const std::vector<double> given, rules.Read(axis.name, texts));
  for (const std::string& end : {texts.front(), texts.back()}) {
    ATWOOD_RETURN_IF_ERROR(CheckReadings(model, {{name, {}, {end}}}));
  }
  return axis.range ? Spread(axis.name, *axis.range, given[0], given[1]) : given;
}

}  // namespace

Grid::Grid(ValueRules rules) : rules_(std::move(rules)) {}

absl::StatusOr<Grid> Grid::Make(const Model& model, absl::string_view preset,
                                absl::Span<const Setting> settings,
                                absl::Span<const AxisRequest> axes, int64_t max_points) {
  ATWOOD_RETURN_IF_ERROR(CheckSize(axes, max_points));
  ATWOOD_ASSIGN_OR_RETURN(ValueRules rules, ValueRules::Make(model, preset, settings));
  Grid grid(std::move(rules));
  const std::vector<Quantity>& parameters = grid.base().parameters;
  std::vector<Quantity> initial = grid.base().initial;
  initial.insert(initial.end(), grid.base().stand_ins.begin(), grid.base().stand_ins.end());
  for (const AxisRequest& axis : axes) {
    ATWOOD_ASSIGN_OR_RETURN(const size_t index, grid.rules_.IndexOf(axis.name));
    if (index == parameters.size() + initial.size()) {
      return BadInput({}, "`duration` cannot be an axis",
                      "vary a parameter, a coordinate or a rate");
    }
    const Quantity& varied =
        index < parameters.size() ? parameters[index] : initial[index - parameters.size()];
    if (std::ranges::count(grid.indices_, index) > 0) {
      return BadInput({}, Quoted(varied.name) + " is on both axes of the grid");
    }
    ATWOOD_ASSIGN_OR_RETURN(std::vector<double> values,
                            ValuesOn(axis, varied.name, model, grid.rules_));
    grid.indices_.push_back(static_cast<int>(index));
    grid.axes_.push_back({varied.name, varied.unit, std::move(values)});
  }
  return grid;
}

int64_t Grid::size() const {
  int64_t points = 1;
  for (const Axis& axis : axes_) points *= static_cast<int64_t>(axis.values.size());
  return points;
}

std::vector<double> Grid::At(int64_t point) const {
  std::vector<double> values(axes_.size());
  for (size_t i = axes_.size(); i-- > 0;) {
    const auto count = static_cast<int64_t>(axes_[i].values.size());
    values[i] = axes_[i].values[point % count];
    point /= count;
  }
  return values;
}

absl::StatusOr<Values> Grid::ValuesAt(int64_t point) const {
  return rules_.With(indices_, At(point));
}

}  // namespace atwood
