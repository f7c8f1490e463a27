#include "core/analysis/section/section.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>
#include <utility>

#include "absl/strings/str_cat.h"
#include "core/analysis/section/section_starts.h"
#include "core/analysis/section/section_surface.h"

namespace atwood {
namespace {

using section_internal::CompiledSurface;
using section_internal::CompileSurface;
using section_internal::SectionStarts;
using section_internal::StartingWork;

// With a limit on its crossings, an orbit that has none must still end.
constexpr double kDurationsWithLimit = 1000;
constexpr int64_t kMaxFindBytes = 64 * 1024;
constexpr int64_t kBytesPerOrbit = 256;  // Besides its initial values.
constexpr int kBatchCapacity = 64;

absl::StatusOr<RunOptions> RunOptionsOf(const SectionOptions& options, const Values& values,
                                        std::optional<double> period) {
  if (options.max_crossings && *options.max_crossings < 1) {
    return BadInput({}, absl::StrCat("the most crossings for a start must be 1 or more, not ",
                                     *options.max_crossings));
  }
  RunOptions run = options.run;
  if (!run.end_time && period && options.max_crossings) {
    run.end_time = *period * (static_cast<double>(*options.max_crossings) + 1);
  }
  if (!run.end_time && !values.duration) {
    return BadInput({}, "the section has no end time",
                    "give one (--until), or add `duration` to the model");
  }
  if (!run.end_time) {
    run.end_time = *values.duration * (options.max_crossings ? kDurationsWithLimit : 1);
  }
  // The only frames are the first and the last.
  run.frame_interval = *run.end_time > 0 ? run.end_time : std::nullopt;
  return run;
}

class PlannedSection final : public Section {
 public:
  PlannedSection(CompiledSurface surface, SectionStarts starts, const RunOptions& options,
                 std::optional<int64_t> max_crossings, const Run& own)
      : surface_(std::move(surface)),
        starts_(std::move(starts)),
        options_(options),
        max_crossings_(max_crossings.value_or(std::numeric_limits<int64_t>::max())),
        columns_(own.columns()),
        notices_(own.plan().notices) {
    notices_.insert(notices_.end(), starts_.notices().begin(), starts_.notices().end());
  }

  const std::vector<Column>& columns() const override { return columns_; }
  const SectionSurface& surface() const override { return surface_.description; }
  double energy() const override { return starts_.energy(); }
  int starts() const override { return starts_.size(); }
  const std::vector<Axis>& axes() const override { return starts_.axes(); }
  const std::vector<std::string>& notices() const override { return notices_; }
  std::unique_ptr<Worker> NewWorker() const override;

 private:
  class OrbitWorker;

  const CompiledSurface surface_;
  const SectionStarts starts_;
  const RunOptions options_;
  const int64_t max_crossings_;
  const std::vector<Column> columns_;
  std::vector<std::string> notices_;
};

// Follows one orbit at a time.
class PlannedSection::OrbitWorker final : public Section::Worker {
 public:
  explicit OrbitWorker(const PlannedSection& section)
      : section_(section),
        starts_(section.starts_),
        width_(static_cast<int>(section.columns_.size())),
        phase_size_(2 * static_cast<int>(section.surface_.system->model().coordinates.size())) {}

  bool Advance(int64_t work, Take take, SectionFinds& finds) override {
    spent_ = 0;
    room_ = kMaxFindBytes;
    do {
      if (run_) {
        Follow(work - spent_, finds);
      } else if (const std::optional<int64_t> start = take()) {
        Begin(static_cast<int>(*start), finds);
      } else {
        return false;
      }
    } while (spent_ < work && room_ >= RowBytes());
    return true;
  }

 private:
  int64_t RowBytes() const { return width_ * int64_t{sizeof(double)}; }

  void Begin(int start, SectionFinds& finds) {
    orbit_ = {.start = start};
    const absl::StatusOr<Values> values = starts_.At(start, spent_);
    absl::StatusOr<Run> run = values.ok()
                                  ? Run::Start(section_.surface_.system, *values, section_.options_)
                                  : values.status();
    spent_ += StartingWork(*section_.surface_.system);
    if (run.ok()) {
      run_.emplace(*std::move(run));
      if (!batch_) batch_ = run_->NewBatch(kBatchCapacity);
      return;
    }
    orbit_.outcome = Outcome::kBadStart;
    orbit_.reason = BadStartReason(run.status());
    End(finds);
  }

  void Follow(int64_t work, SectionFinds& finds) {
    Batch& batch = *batch_;
    batch.Clear();
    // A full batch halts the run, so it goes no further than its last crossing, in any slices.
    batch.capacity = static_cast<int>(std::min<int64_t>(
        {kBatchCapacity, room_ / RowBytes(), section_.max_crossings_ - orbit_.crossings}));
    spent_ += run_->Advance(work, batch);
    if (orbit_.initial_values.empty() && batch.frames.rows() > 0) {
      const absl::Span<const double> phase = batch.frames.row(0).subspan(1, phase_size_);
      orbit_.initial_values.assign(phase.begin(), phase.end());
    }
    for (int i = 0; i < batch.event_values.rows(); ++i) {
      const absl::Span<const double> row = batch.event_values.row(i);
      if (batch.events[i].kind == EventKind::kCrossing && section_.surface_.Counts(row)) {
        Note(row, finds);
      }
    }
    const bool enough = orbit_.crossings == section_.max_crossings_;
    if (!enough && !run_->finished()) return;

    Summary summary = run_->summary();
    orbit_.steps = summary.steps;
    orbit_.energy_drift = std::max(orbit_.energy_drift, summary.drifts[0].maximum);
    if (enough) {
      orbit_.reason = "the last crossing asked for was reached";
    } else {
      orbit_.outcome = summary.outcome;
      orbit_.stop = std::move(summary.stop);
      orbit_.reason = std::move(summary.reason);
      orbit_.end_time = summary.end_time;
    }
    End(finds);
  }

  void Note(absl::Span<const double> row, SectionFinds& finds) {
    if (finds.crossings.empty() || finds.crossings.back().start != orbit_.start) {
      finds.crossings.push_back({orbit_.start, Table(width_, 0)});
    }
    wrapped_.assign(row.begin(), row.end());
    for (const int column : section_.surface().wrapped_columns) {
      wrapped_[column] = std::remainder(row[column], 2 * std::numbers::pi);
    }
    finds.crossings.back().values.Append(wrapped_);
    room_ -= RowBytes();
    ++orbit_.crossings;
    orbit_.end_time = row[0];
    // After the time, the state and the energy.
    orbit_.energy_drift = std::max(orbit_.energy_drift, row[phase_size_ + 2]);
  }

  void End(SectionFinds& finds) {
    room_ -= kBytesPerOrbit + phase_size_ * int64_t{sizeof(double)};
    finds.orbits.push_back(std::exchange(orbit_, {}));
    run_.reset();
  }

  const PlannedSection& section_;
  SectionStarts starts_;
  const int width_;
  const int phase_size_;
  std::optional<Run> run_;
  std::optional<Batch> batch_;
  Orbit orbit_;
  std::vector<double> wrapped_;
  int64_t spent_ = 0;  // These two are for the present call.
  int64_t room_ = 0;
};

std::unique_ptr<Section::Worker> PlannedSection::NewWorker() const {
  return std::make_unique<OrbitWorker>(*this);
}

}  // namespace

absl::StatusOr<std::shared_ptr<const Section>> Section::Plan(
    const std::shared_ptr<const System>& system, const SectionOptions& options) {
  ATWOOD_ASSIGN_OR_RETURN(const ValueRules uncut,
                          ValueRules::Make(system->model(), options.preset, options.settings));
  ATWOOD_ASSIGN_OR_RETURN(CompiledSurface surface, CompileSurface(system, uncut, options));
  const std::optional<double> period = surface.description.period;
  ATWOOD_ASSIGN_OR_RETURN(
      const ValueRules rules,
      ValueRules::Make(surface.system->model(), options.preset, options.settings));
  ATWOOD_ASSIGN_OR_RETURN(const RunOptions run, RunOptionsOf(options, rules.values(), period));
  ATWOOD_ASSIGN_OR_RETURN(const Run own, Run::Start(surface.system, rules.values(), run));
  ATWOOD_ASSIGN_OR_RETURN(SectionStarts starts,
                          SectionStarts::Make(surface.system, rules, options, period.has_value()));
  return std::make_shared<const PlannedSection>(std::move(surface), std::move(starts), run,
                                                options.max_crossings, own);
}

}  // namespace atwood
