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
// The factor by which a guess may be off.
constexpr double kRoughness = 5;
constexpr absl::string_view kAngleNames[] = {"theta", "vartheta", "phi",  "varphi",
                                             "psi",   "alpha",    "beta", "angle"};

// Whether `values` keep within one turn, and somewhere leap by nearly all of it.
bool IsWrapped(const std::vector<double>& values, double turn) {
  const auto [least, most] = std::ranges::minmax(values);
  const auto leaps = [&](double a, double b) { return std::abs(b - a) > 0.75 * turn; };
  return most - least <= 1.02 * turn && std::ranges::adjacent_find(values, leaps) != values.end();
}

// How often `values` pass from beyond `reach` on one side of zero to beyond it on the other.
int CountSwings(const std::vector<double>& values, double reach) {
  int swings = 0;
  double last = 0;
  for (const double value : values) {
    if (std::abs(value) < reach) continue;
    swings += value * last < 0 ? 1 : 0;
    last = value;
  }
  return swings;
}

// Rotors and chaotic pendulums do reach many radians. So large numbers are degrees only if they
// wrap at 360, or if that makes their first value or their swings like the model's `start`.
bool AreDegrees(const std::vector<double>& values, double start) {
  const auto [least, most] = std::ranges::minmax(values);
  const double largest = std::max(-least, most), first = std::abs(values.front());
  if (largest <= kTurn / 2 || largest > 360 || IsWrapped(values, kTurn)) return false;
  if (IsWrapped(values, 360)) return true;
  const auto is_like_start = [&](double degrees) {
    const double ratio = degrees * kDegree / std::abs(start);
    return ratio > 1 / kRoughness && ratio < kRoughness;
  };
  if (first > kTurn && first > largest / 2 && is_like_start(first)) return true;
  const bool starts_in_radians = std::abs(values.front() - start) < std::abs(start) / 2;
  return !starts_in_radians && is_like_start(largest) && CountSwings(values, largest / 2) >= 3;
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
