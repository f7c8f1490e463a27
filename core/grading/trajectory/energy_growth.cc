#include "core/grading/trajectory/energy_growth.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>
#include <vector>

#include "core/formula/graph/evaluate.h"

namespace atwood::trajectory_internal {
namespace {

using Samples = std::vector<ColumnComparison::Sample>;

// The gain must grow from each of so many stretches of the table to the next.
constexpr int kStretches = 3;
constexpr int kFewestRows = 4 * kStretches;
// Formulas evaluated, as nodes, so that a large model is judged from fewer rows.
constexpr size_t kMaxNodes = 2'000'000;

// That of the parabola through the sample and its neighbours.
double RateAt(const Samples& samples, size_t i, bool is_angle) {
  const auto slope = [&](size_t from) {
    const double change = samples[from + 1].value - samples[from].value;
    return (is_angle ? std::remainder(change, 2 * std::numbers::pi) : change) /
           (samples[from + 1].time - samples[from].time);
  };
  const double before = samples[i].time - samples[i - 1].time;
  const double after = samples[i + 1].time - samples[i].time;
  return (after * slope(i - 1) + before * slope(i)) / (before + after);
}

// Differences go badly wrong in a quick swing, which a median does not mind.
double Median(std::vector<double> values) {
  const auto middle = values.begin() + static_cast<ptrdiff_t>(values.size() / 2);
  std::ranges::nth_element(values, middle);
  return *middle;
}

}  // namespace

bool GainsEnergy(const TrueMotion& motion, const Values& values, const TrueCurves& curves,
                 absl::Span<const ColumnComparison> columns) {
  const Model& model = motion.model();
  if (model.canonical) return false;  // Its momenta are not the slopes of its coordinates.
  const Graph& graph = model.graph;
  std::vector<Samples> table, truth;
  std::vector<bool> is_angle;
  for (const Coordinate& q : model.coordinates) {
    const auto output = std::ranges::find(model.outputs, q.position, &NamedFormula::formula);
    if (output == model.outputs.end()) return false;
    const int column = static_cast<int>(output - model.outputs.begin());
    table.push_back(columns[column].samples());
    is_angle.push_back(columns[column].rule().is_angle);
    constexpr auto kTimeOf = &ColumnComparison::Sample::time;
    if (!std::ranges::equal(table.back(), table.front(), {}, kTimeOf, kTimeOf)) return false;
    for (auto& [time, value] : truth.emplace_back(table.back())) value = curves.At(column, time);
  }
  const size_t rows = table.front().size();
  if (rows < kFewestRows) return false;

  std::vector<double> symbols = motion.Symbols(values);
  const auto energy = [&](const std::vector<Samples>& samples, size_t i, bool moving) {
    symbols[graph[model.time].symbol] = samples[0][i].time;
    for (size_t k = 0; k < samples.size(); ++k) {
      symbols[graph[model.coordinates[k].position].symbol] = samples[k][i].value;
      symbols[graph[model.coordinates[k].rate].symbol] =
          moving ? RateAt(samples[k], i, is_angle[k]) : 0;
    }
    return Evaluate(graph, model.energy, symbols).value;
  };
  // The true motion gets the same differences, so that their error drops out.
  const size_t stride = 1 + 3 * rows * graph.size() / kMaxNodes;
  std::vector<double> gains[kStretches], kinetic;
  for (size_t i = 1; i + 1 < rows; i += stride) {
    const double right = energy(truth, i, true);
    const double gain = energy(table, i, true) - right;
    const double moving = std::abs(right - energy(truth, i, false));
    if (std::isnan(gain) || std::isnan(moving)) return false;
    gains[i * kStretches / rows].push_back(gain);
    kinetic.push_back(moving);
  }
  // The first may be a loss, since the method loses energy where the potential curves downwards.
  double last = std::numeric_limits<double>::lowest();
  for (const std::vector<double>& stretch : gains) {
    if (stretch.empty() || Median(stretch) <= last) return false;
    last = Median(stretch);
  }
  // A table that is only wrong from the start has a gain that does not grow.
  return last > 2 * std::abs(Median(gains[0])) &&
         last > columns[0].rule().tolerance * Median(kinetic);
}

}  // namespace atwood::trajectory_internal
