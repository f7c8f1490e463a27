// Any file is either refused clearly or is a table, which gets one verdict however its lines end.
// Any text is likewise refused or is a number.

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/str_replace.h"
#include "core/data/measurements.h"
#include "core/data/table_reader.h"
#include "core/grading/assignment/judge.h"
#include "core/grading/number/typed_number.h"
#include "tests/fuzz/require.h"

namespace atwood {
namespace {

// With an impact and an angle, in few steps.
constexpr char kAssignment[] = R"(
model:
  parameters: {m: 1 kg, I: 1 kg m^2, g: 2 m/s^2}
  coordinates: [r, theta]
  kinetic: m*r'^2/2 + I*theta'^2/2
  potential: m*g*r
  constraints: {floor: {holds: r >= 0, restitution: 0.5}}
  initial: {r: 1 m, theta: 0 rad, theta': 1 rad/s}
parts:
  table: {kind: trajectory, columns: [r, theta], angles: [theta], until: 1.5 s}
)";

const Judge& TableJudge() {
  static const auto* const assignment = new Assignment(*ReadAssignment(kAssignment, "a.yaml"));
  static const Judge* const judge =
      NewTrajectoryJudge(*assignment, assignment->parts[0],
                         *MakeSetup(*assignment, assignment->parts[0]))
          ->release();
  return *judge;
}

void RequirePrintable(const std::vector<std::string>& sentences) {
  for (const std::string& sentence : sentences) RequireClearRefusal(BadInput({}, sentence));
}

void TryEntries(absl::string_view bytes, absl::Span<const ColumnChoice> choices) {
  const std::vector<WantedColumn> wanted = {{"theta'", "the rate", std::nullopt, 1},
                                            {"x1", "x1", Dimension{{0, 1}}, 0}};
  const auto take = [&](const TableEntry& entry) {
    Require(entry.column >= 0 && entry.column < wanted.size(), "an entry is of a wanted column");
    Require(std::isfinite(entry.time) && !std::isinf(entry.value), "an entry is finite, or NaN");
  };
  const auto report = ReadMotionTable(bytes, wanted, take, {choices});
  report.ok() ? RequirePrintable(report->notes) : RequireClearRefusal(report.status());
}

void TryMeasurements(absl::string_view bytes, const TableSelection& selection) {
  const std::vector<WantedColumn> candidates = {{"r", "r", Dimension{{0, 1}}, 0},
                                                {"theta", "theta", std::nullopt, 0},
                                                {"r'", "r'", Dimension{{0, 1, -1}}, 1},
                                                {"energy", "energy", kEnergyDimension, {}, true},
                                                {"x", "x"}};
  MeasuredTable table;
  const absl::Status status = ReadMeasurements(bytes, candidates, {"r", "theta"}, selection, table);
  if (!status.ok()) return RequireClearRefusal(status);
  RequirePrintable(table.notes);
  Require(!table.series.empty(), "something is measured");
  const auto is_finite = [](double number) { return std::isfinite(number); };
  const auto is_sigma = [](double sigma) { return sigma > 0 && std::isfinite(sigma); };
  for (const MeasuredSeries& series : table.series) {
    const size_t rows = series.times.size();
    Require(rows > 0 && series.values.size() == rows && series.lines.size() == rows &&
                (series.sigmas.empty() || series.sigmas.size() == rows),
            "a series has one of each for every row");
    Require(series.times[0] >= 0 && std::ranges::is_sorted(series.times), "times rise from 0");
    Require(std::ranges::all_of(series.times, is_finite) &&
                std::ranges::all_of(series.values, is_finite) &&
                std::ranges::all_of(series.sigmas, is_sigma),
            "measurements are finite");
  }
}

void TryTable(absl::string_view bytes) {
  const absl::StatusOr<Grade> grade = TableJudge().Assess({bytes}, {});
  Require(grade.ok(), "no file is a fault of the assignment", grade.status().message());
  RequirePrintable(grade->feedback);
  RequirePrintable(grade->reading.notes);
  Require((grade->verdict == Verdict::kCorrect) == grade->feedback.empty(), "a loss has a reason");
  // Elsewhere the bytes of a line's end may be half of a character of UTF-16.
  if (absl::StrContains(bytes, '\r') || absl::StartsWith(bytes, "\xff") ||
      absl::StartsWith(bytes, "\xfe"))
    return;
  const std::string for_windows = absl::StrReplaceAll(bytes, {{"\n", "\r\n"}});
  const AnswerReading reading = TableJudge().Preview({for_windows});
  Require(reading.fault.has_value() == (grade->verdict == Verdict::kInvalid) &&
              reading.notes == grade->reading.notes,
          "a preview reads it alike, with other line ends too");
}

void TryNumber(absl::string_view text) {
  const absl::StatusOr<TypedNumber> number =
      ReadTypedNumber(text, Dimension{{0, 1, -1}}, /*decimal_comma=*/text.size() % 2 == 0);
  if (!number.ok()) return RequireClearRefusal(number.status());
  Require(std::isfinite(number->magnitude), "a number is finite");
  if (number->unit) RequirePrintable({number->unit->latex});
}

}  // namespace
}  // namespace atwood

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const std::string bytes(data, data + size);
  atwood::TryEntries(bytes, {});
  atwood::TryEntries(bytes, {{"x1", "2", "cm"}});
  atwood::TryEntries(bytes, {{"t", "3"}, {"theta'", bytes.substr(0, bytes.find(','))}});
  atwood::TryMeasurements(bytes, {});
  atwood::TryMeasurements(bytes, {.columns = {{"t", "", "ms"}}, .run = "2", .ignored = {"x"}});
  atwood::TryMeasurements(
      bytes, {.columns = {{"r", "2", "cm"}, {"sigma_r", "3"}}, .to_time = 1, .zero_time = -1});
  atwood::TryTable(bytes);
  atwood::TryNumber(bytes);
  return 0;
}
