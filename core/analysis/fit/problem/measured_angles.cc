#include "core/analysis/fit/problem/measured_angles.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"

namespace atwood::problem_internal {
namespace {

constexpr double kTurn = 2 * std::numbers::pi;
constexpr double kDegree = kTurn / 360;
constexpr absl::string_view kAngleNames[] = {"theta", "vartheta", "phi",  "varphi",
                                             "psi",   "alpha",    "beta", "angle"};

// Whether `values` keep within one turn, and somewhere leap by nearly all of it.
bool IsWrapped(const std::vector<double>& values, double turn) {
  const auto [least, most] = std::ranges::minmax(values);
  const auto leaps = [&](double a, double b) { return std::abs(b - a) > 0.75 * turn; };
  return most - least <= 1.02 * turn && std::ranges::adjacent_find(values, leaps) != values.end();
}

// Numbers beyond a turn are degrees if they wrap at 360, or if only so are they near the start of
// the model. Rotors and chaotic pendulums do reach many radians.
bool AreDegrees(const std::vector<double>& values, double start) {
  const auto [least, most] = std::ranges::minmax(values);
  const double largest = std::max(-least, most);
  if (largest <= 1.02 * kTurn || largest > 360) return false;
  if (IsWrapped(values, 360)) return true;
  const double first = std::abs(values.front());
  // Halfway, as a ratio, between the start in radians and in degrees.
  const double between = std::abs(start) / std::sqrt(kDegree);
  return start != 0 && first > kTurn && first > between && first < 4 * std::abs(start) / kDegree &&
         first > largest / 2;
}

void ReadAsDegrees(MeasuredSeries& series, const char* unit) {
  series.table_unit = unit;
  for (double& value : series.values) value *= kDegree;
  if (series.sigmas_have_unit) return;
  for (double& sigma : series.sigmas) sigma *= kDegree;
}

// The note that the reader made of the column's unit no longer holds.
void CorrectNote(const std::string& name, absl::string_view unit, MeasuredTable& table) {
  const std::string was = absl::StrCat(" is ", name, ", in SI units.");
  const std::string is = absl::StrCat(" is ", name, ", in `", unit, "`.");
  for (std::string& note : table.notes) absl::StrReplaceAll({{was, is}}, &note);
}

}  // namespace

bool IsAngle(const Quantity& coordinate) {
  const auto begins = [&](absl::string_view name) {
    return absl::StartsWithIgnoreCase(coordinate.name, name);
  };
  return coordinate.unit == "rad" ||
         (coordinate.unit.empty() && std::ranges::any_of(kAngleNames, begins));
}

void MendAngle(const Quantity& start, MeasuredSeries& angle, MeasuredSeries* rate,
               MeasuredTable& table) {
  std::vector<double>& values = angle.values;
  if (angle.table_unit.empty() && AreDegrees(values, start.value)) {
    ReadAsDegrees(angle, "deg");
    CorrectNote(start.name, "deg", table);
    if (rate != nullptr && rate->table_unit.empty()) {
      ReadAsDegrees(*rate, "deg/s");
      CorrectNote(start.name + "'", "deg/s", table);
    }
    table.notes.push_back(absl::StrCat(
        start.name,
        " has no unit, but its numbers look like degrees. If not, choose `rad` for it."));
  } else if (angle.table_unit.empty() &&
             std::ranges::any_of(values, [](double value) { return std::abs(value) > kTurn; })) {
    table.notes.push_back(absl::StrCat(start.name, " has no unit and goes beyond a turn. If its ",
                                       "numbers are degrees, choose `deg` for it."));
  }
  if (!IsWrapped(values, kTurn)) return;
  double before = start.value;
  for (double& value : values) {
    value -= kTurn * std::round((value - before) / kTurn);
    before = value;
  }
  table.notes.push_back(absl::StrCat(start.name, " leaps by whole turns, which were taken out."));
}

}  // namespace atwood::problem_internal
