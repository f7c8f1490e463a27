#include "tests/core/harness.h"

#include <algorithm>
#include <cmath>
#include <fstream>
#include <limits>
#include <random>
#include <sstream>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_replace.h"
#include "core/model/catalog.h"
#include "core/model/reader/model_reader.h"

namespace atwood {

absl::StatusOr<std::shared_ptr<const System>> CompileModel(const std::string& model,
                                                           Compiling compiling) {
  ATWOOD_ASSIGN_OR_RETURN(Model read, ReadModel(CatalogText(model).value_or(model), "m.yaml"));
  return System::Compile(std::move(read), compiling);
}

absl::StatusOr<Run> StartRun(const std::string& model, const RunOptions& options,
                             const std::vector<Setting>& settings) {
  ATWOOD_ASSIGN_OR_RETURN(const auto system, CompileModel(model));
  ATWOOD_ASSIGN_OR_RETURN(const Values values, ResolveValues(system->model(), "", settings));
  return Run::Start(system, values, options);
}

std::string Refusal(const std::string& model, const RunOptions& options,
                    const std::vector<Setting>& settings) {
  const absl::Status status = StartRun(model, options, settings).status();
  if (!status.ok() && (!absl::IsInvalidArgument(status) || !DiagnosticOf(status))) {
    throw std::runtime_error("not reported as bad input: " + status.ToString());
  }
  return std::string(status.message());
}

std::string BallsInALine(int count, double restitution, unsigned seed) {
  std::mt19937 random(seed);
  std::string names, kinetic = "0", contacts, initial;
  const auto add_contact = [&](int k, const std::string& holds) {
    absl::StrAppend(&contacts, "  c", k, ": {holds: ", holds, ", restitution: ", restitution,
                    "}\n");
  };
  for (int i = 0; i < count; ++i) {
    absl::StrAppend(&names, i > 0 ? ", x" : "x", i);
    absl::StrAppend(&kinetic, " + x", i, "'^2/2");
    add_contact(i, i > 0 ? absl::StrCat("x", i, " - x", i - 1, " >= 0.1") : "x0 >= 0");
    absl::StrAppend(&initial, "  x", i, ": ", 0.1 + 0.2 * i, "\n  x", i,
                    "': ", static_cast<double>(random() % 2001) / 1000 - 1, "\n");
  }
  add_contact(count, absl::StrCat("x", count - 1, " <= ", 0.2 * count));
  return absl::StrCat("coordinates: [", names, "]\nkinetic: ", kinetic, "\nconstraints:\n",
                      contacts, "initial:\n", initial, "duration: 10\n");
}

std::string SpringChain(int count, const std::string& energy) {
  std::string names, kinetic = "0", potential = "0", initial;
  for (int i = 0; i <= count; ++i) {
    const std::string stretch = absl::StrCat("(", i < count ? absl::StrCat("x", i) : "",
                                             i > 0 ? absl::StrCat(" - x", i - 1) : "", ")");
    absl::StrAppend(&potential, " + ", absl::StrReplaceAll(energy, {{"d", stretch}}));
    if (i == count) break;
    absl::StrAppend(&names, i > 0 ? ", x" : "x", i);
    absl::StrAppend(&kinetic, " + m*x", i, "'^2/2");
    absl::StrAppendFormat(&initial, "  x%d: %.17g\n", i, 0.3 * std::sin(1 + i * i));
  }
  return absl::StrCat("parameters: {m: 0.7, k: 1.3}\ncoordinates: [", names,
                      "]\nkinetic: ", kinetic, "\npotential: ", potential, "\ninitial:\n", initial,
                      "duration: 100\n");
}

std::string GaltonBoard(int pegs) {
  std::string text =
      "coordinates: [x, y]\nlagrangian: (x'^2 + y'^2)/2 - 9.81*y\n"
      "initial: {x: 0.41, y: 1}\nduration: 3\nconstraints:\n";
  for (int k = 0; k < pegs; ++k) {
    const int row = k / 10;
    absl::StrAppend(&text, "  p", k, ": {holds: (x - ", k % 10 - 4.5 + 0.5 * (row % 2),
                    ")^2 + (y + ", row, ")^2 >= 0.16, restitution: 0.5}\n");
  }
  return text;
}

std::string ProjectFile(const std::string& path) {
  const std::ifstream file(ATWOOD_SOURCE_DIR "/" + path);
  if (!file) throw std::runtime_error("cannot read " + path);
  std::ostringstream text;
  text << file.rdbuf();
  return text.str();
}

int Trajectory::IndexOf(const std::string& column) const {
  const auto found = std::ranges::find(run.columns(), column, &atwood::Column::name);
  if (found == run.columns().end()) throw std::runtime_error("no column " + column);
  return static_cast<int>(found - run.columns().begin());
}

std::vector<double> Trajectory::Column(const std::string& name) const {
  const int index = IndexOf(name);
  std::vector<double> values;
  values.reserve(frames.size());
  for (const std::vector<double>& frame : frames) values.push_back(frame[index]);
  return values;
}

std::vector<double> Trajectory::TimesOf(const std::string& event, EventKind kind) const {
  std::vector<double> times;
  for (const Event& each : events) {
    if (each.name == event && each.kind == kind) times.push_back(each.time);
  }
  return times;
}

Trajectory Finish(Run run, int64_t slice, int capacity) {
  Batch batch = run.NewBatch(capacity);
  Trajectory trajectory{std::move(run)};
  const auto keep = [](const Table& table, std::vector<std::vector<double>>& rows) {
    for (int i = 0; i < table.rows(); ++i)
      rows.emplace_back(table.row(i).begin(), table.row(i).end());
  };
  while (!trajectory.run.finished()) {
    batch.Clear();
    trajectory.run.Advance(slice, batch);
    if (trajectory.events.size() > 1'000'000) throw std::runtime_error("the events do not end");
    if (batch.size() > capacity) throw std::runtime_error("the batch overflowed");
    keep(batch.frames, trajectory.frames);
    keep(batch.invariant_drifts, trajectory.invariant_drifts);
    keep(batch.event_values, trajectory.event_values);
    keep(batch.event_values_before, trajectory.event_values_before);
    trajectory.events.insert(trajectory.events.end(), batch.events.begin(), batch.events.end());
  }
  trajectory.summary = trajectory.run.summary();
  return trajectory;
}

Trajectory Simulate(const std::string& model, const RunOptions& options,
                    const std::vector<Setting>& settings) {
  return Finish(OrFail(StartRun(model, options, settings)));
}

double Distance(const std::vector<double>& a, const std::vector<double>& b) {
  constexpr double kInfinity = std::numeric_limits<double>::infinity();
  double distance = a.size() == b.size() ? 0 : kInfinity;
  for (size_t i = 0; i < std::min(a.size(), b.size()); ++i) {
    const double difference = std::abs(a[i] - b[i]);
    distance = std::isnan(difference) ? kInfinity : std::max(distance, difference);
  }
  return distance;
}

}  // namespace atwood
