#include "core/grading/experiment/experiment.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <random>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "core/analysis/fit/fit.h"
#include "core/data/headings/heading_parts.h"
#include "core/formula/print/print.h"
#include "core/grading/assignment/true_motion.h"

namespace atwood::experiment_internal {
namespace {

constexpr size_t kFewestTimes = 10, kTimesForEachUnknown = 2;
constexpr int64_t kWorkForByte = 8;
constexpr int64_t kSlice = 10 * kWorkPerMillisecond;
// A prime, so that the rows are unlikely to fall on the same phase of an oscillation.
constexpr int kSyntheticRows = 199;
// These three are shares of the spread of a column.
constexpr double kSyntheticNoise = 1e-3;
constexpr double kLeastRealNoise = 2e-5;  // Finer than a teaching laboratory's encoders.
constexpr double kCoarsestPrinting = 0.02;

// The standard deviation.
double SpreadOf(absl::Span<const double> values) {
  const auto count = static_cast<double>(values.size());
  double mean = 0, variance = 0;
  for (const double value : values) mean += value / count;
  for (const double value : values) variance += (value - mean) * (value - mean) / count;
  return std::sqrt(variance);
}

// The last decimal place that any of `values` has in `unit`, in SI units; 0 if there are many.
double PrintedStep(absl::Span<const double> values, double unit) {
  constexpr int kMostDecimals = 8;
  for (int decimals = 0; decimals <= kMostDecimals; ++decimals) {
    const double step = unit * std::pow(10, -decimals);
    const auto is_multiple = [&](double value) {
      return std::abs(std::remainder(value, step)) < 1e-4 * step;
    };
    if (std::ranges::all_of(values, is_multiple)) return step;
  }
  return 0;
}

// Rounding alone leaves half a step, to which the fitted motion's own error adds a little.
bool IsNoiseFree(const MeasuredSeries& series, const SeriesResiduals& left) {
  constexpr double kMostSteps = 0.7;
  const double spread = SpreadOf(series.values);
  if (left.rms <= kLeastRealNoise * spread) return true;
  const double step =
      std::max(PrintedStep(series.values, 1), PrintedStep(series.values, std::numbers::pi / 180));
  return step < kCoarsestPrinting * spread && left.rms < step &&
         std::ranges::all_of(
             left.residuals, [&](double each) { return std::abs(each) < kMostSteps * step; });
}

size_t DistinctTimes(std::vector<double> times) {
  return std::ranges::unique(times).begin() - times.begin();
}

}  // namespace

absl::StatusOr<Experiment> Experiment::Make(const Part& part, const Setup& setup) {
  Experiment experiment(part);
  experiment.values_ = setup.values;
  for (const auto* list : {&part.free, &part.also_free}) {
    for (const WrittenValue& each : *list) experiment.unknowns_.push_back(each.name);
  }
  ATWOOD_ASSIGN_OR_RETURN(experiment.system_, System::Compile(setup.model));
  ATWOOD_ASSIGN_OR_RETURN(experiment.measurable_,
                          MeasurableColumns(experiment.system_, setup.values));
  ATWOOD_RETURN_IF_ERROR(experiment.ChooseColumns());
  return experiment;
}

absl::Status Experiment::ChooseColumns() {
  std::vector<std::string> all;
  all.reserve(measurable_.candidates.size());
  for (const WantedColumn& candidate : measurable_.candidates) all.push_back(candidate.name);
  for (const SourceText& written : part_.columns) {
    auto found = std::ranges::find(all, written.text);
    if (found == all.end()) found = std::ranges::find(all, NameKey(written.text), NameKey);
    if (found == all.end()) {
      return BadInput(written.PlaceAt(), "a table cannot measure " + Quoted(written.text),
                      absl::StrCat("the model has ", QuotedList(all),
                                   "; name anything else under its `outputs`"));
    }
    if (std::ranges::count(columns_, *found) == 0) columns_.push_back(*found);
  }
  if (columns_.empty()) columns_ = all;
  std::erase_if(all, [&](const std::string& name) { return std::ranges::count(columns_, name); });
  ignored_ = std::move(all);
  return absl::OkStatus();
}

TableSelection Experiment::SelectionOf(const Answer& answer) const {
  return {.columns = answer.columns, .ignored = ignored_};
}

absl::Status Experiment::Read(const Answer& answer, AnswerReading& reading) const {
  MeasuredTable table;
  const absl::Status status =
      ReadFitTable(system_, values_, {"", answer.content, SelectionOf(answer)}, table);
  reading.headings = std::move(table.headings);
  ATWOOD_RETURN_IF_ERROR(status);
  reading.notes = std::move(table.notes);
  std::vector<std::string> missing;
  if (!part_.columns.empty()) missing = columns_;
  size_t times = 0;
  for (const MeasuredSeries& series : table.series) {
    std::erase(missing, measurable_.candidates[series.candidate].name);
    times = std::max(times, DistinctTimes(series.times));
  }
  if (!missing.empty()) {
    return BadInput({}, "the table has no column for " + QuotedList(missing),
                    absl::StrCat("give each column its name as a heading", kOrChooseColumns));
  }
  const size_t fewest = std::max(kFewestTimes, kTimesForEachUnknown * unknowns_.size());
  if (times >= fewest) return absl::OkStatus();
  return BadInput({},
                  absl::StrCat("a fit needs measurements at ", fewest,
                               " or more times, and the table has ", times),
                  "measure more of the motion");
}

absl::StatusOr<FittedTable> Experiment::FitTo(const Answer& answer, std::vector<Setting> settings,
                                              int64_t& work) const {
  work -= kWorkForByte * std::ssize(answer.content);
  absl::StatusOr<FitProblem> problem =
      MakeFitProblem(system_, {.settings = std::move(settings),
                               .free = unknowns_,
                               .tables = {{"", answer.content, SelectionOf(answer)}}});
  if (!problem.ok()) return FittedTable{{.reason = std::string(problem.status().message())}};
  Fit fit(*std::move(problem));
  for (bool busy = true; busy; work -= kSlice) {
    if (work <= 0) {
      return BadInput({}, "fitting this table takes more work than one answer is allowed",
                      "check its times and its units, or send a shorter stretch of it");
    }
    busy = fit.Advance(kSlice);
  }
  FittedTable fitted{fit.result()};
  const std::vector<FitSeries>& series = fit.problem().series;
  fitted.noise_free = fitted.ok();
  for (size_t k = 0; k < series.size() && fitted.noise_free; ++k) {
    fitted.noise_free = IsNoiseFree(series[k].measured, fitted.result.residuals[k]);
  }
  return fitted;
}

absl::StatusOr<std::string> Experiment::SyntheticTable(absl::Span<const Setting> settings) const {
  ATWOOD_ASSIGN_OR_RETURN(const Values values, ResolveValues(model(), "", settings));
  constexpr double kUsualSeconds = 5;
  double end = values.duration.value_or(0);
  if (end == 0) end = kUsualSeconds;
  // Without `columns`, the positions and the outputs are what can be measured.
  std::vector<std::string> names = {"t"};
  std::vector<int> places = {0};
  for (size_t k = 0; k < measurable_.candidates.size(); ++k) {
    const std::string& name = measurable_.candidates[k].name;
    if (part_.columns.empty() ? std::ranges::count(model().coordinates, name, &Coordinate::name) +
                                    std::ranges::count(model().outputs, name, &NamedFormula::name)
                              : std::ranges::count(columns_, name)) {
      names.push_back(name);
      places.push_back(measurable_.columns[k]);
    }
  }
  std::vector<std::vector<double>> numbers;
  // A run that stops early is made again, to have all its rows before that.
  for (int pass = 0; pass < 2; ++pass) {
    ATWOOD_ASSIGN_OR_RETURN(
        Run run,
        Run::Start(system_, values, {.end_time = end, .frame_interval = end / kSyntheticRows}));
    numbers.assign(places.size(), {});
    int64_t work = kWorkForKey;
    for (Batch batch = run.NewBatch(kSyntheticRows); !run.finished(); batch.Clear()) {
      if (work <= 0) return TrueMotion::TooLong(part_.key);
      work -= run.Advance(kSlice, batch);
      for (int i = 0; i < batch.frames.rows(); ++i) {
        for (size_t k = 0; k < places.size(); ++k) {
          numbers[k].push_back(batch.frames.row(i)[places[k]]);
        }
      }
    }
    constexpr double kShortOfTheStop = 0.9;
    if (numbers[0].empty() || numbers[0].back() == 0 || numbers[0].back() >= end) break;
    end = kShortOfTheStop * numbers[0].back();
  }
  std::mt19937_64 random;  // NOLINT(cert-msc32-c, cert-msc51-cpp): a check must be repeatable.
  for (size_t k = 1; k < numbers.size(); ++k) {
    const double size = kSyntheticNoise * SpreadOf(numbers[k]);
    for (double& each : numbers[k]) each += size * (static_cast<double>(random()) * 0x1p-63 - 1);
  }
  std::string table = absl::StrJoin(names, ",");
  for (size_t i = 0; i < numbers[0].size(); ++i) {
    for (size_t k = 0; k < numbers.size(); ++k) {
      absl::StrAppend(&table, k == 0 ? "\n" : ",", NumberText(numbers[k][i]));
    }
  }
  return table;
}

}  // namespace atwood::experiment_internal
