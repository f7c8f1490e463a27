// Fit: the search for the values that bring a model nearest to tables, with its progress.

#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "base/diagnostic.h"
#include "core/analysis/fit/fit.h"
#include "server/fit/calls.h"
#include "server/fit/fit_messages.h"
#include "server/fit/tables.h"
#include "server/simulation/requests.h"
#include "server/work/messages.h"

namespace atwood::server {
namespace fit_internal {
namespace {

constexpr size_t kMaxFreeBytes = size_t{16} * 1024;
// The search gets at least this many times the processor time that goes into drawing its progress.
constexpr double kSearchPerDrawing = 4;

absl::StatusOr<FitOptions> FitOptionsOf(const v1::FitRequest& request) {
  size_t free_bytes = 0;
  for (const std::string& name : request.free()) free_bytes += name.size() + 1;
  ATWOOD_RETURN_IF_ERROR(CheckBytes("the free names have", free_bytes, kMaxFreeBytes));

  FitOptions options = {.preset = request.preset()};
  options.free.assign(request.free().begin(), request.free().end());
  ATWOOD_ASSIGN_OR_RETURN(options.settings, SettingsOf(request.settings()));
  ATWOOD_ASSIGN_OR_RETURN(options.sigmas, SettingsOf(request.sigmas()));
  for (const v1::DataTable& table : request.tables()) {
    ATWOOD_ASSIGN_OR_RETURN(options.tables.emplace_back(), TableOf(table));
  }
  return options;
}

class Fitting final : public SourceOf<v1::FitRequest, v1::FitResponse> {
 public:
  using SourceOf::SourceOf;

  absl::StatusOr<Yield> Advance() override;

 private:
  absl::StatusOr<Yield> Start();
  Yield ReportIfDue();
  Yield Conclude(const FitResult& result, bool with_motion);
  void Draw(google::protobuf::RepeatedPtrField<v1::FitCurve>& curves);

  std::unique_ptr<atwood::Fit> fit_;  // From the header until the result.
  int iterations_drawn_ = -1;
  double next_drawing_ = 0;  // In seconds of the call's compute.
};

absl::StatusOr<Yield> Fitting::Advance() {
  if (fit_ == nullptr) return Start();
  message_.Clear();  // The header may be large.
  if (const std::optional<std::string> quota = context_.meter.Exhausted()) {
    return Conclude({.outcome = FitResult::Outcome::kFailed,
                     .reason = absl::StrCat("the search was cut short, because ", *quota),
                     .iterations = fit_->progress().iterations},
                    /*with_motion=*/false);
  }
  if (fit_->Advance(kWorkPerSlice)) return ReportIfDue();
  return Conclude(fit_->result(), request_.with_motion());
}

absl::StatusOr<Yield> Fitting::Start() {
  const Model& model = context_.system->model();
  ATWOOD_ASSIGN_OR_RETURN(const FitOptions options, FitOptionsOf(request_));
  ATWOOD_ASSIGN_OR_RETURN(const Values values,
                          ResolveValues(model, options.preset, options.settings));
  ATWOOD_ASSIGN_OR_RETURN(FitProblem problem, MakeFitProblem(context_.system, options));
  MeasurementCount count;
  for (const FitSeries& series : problem.series) count.Add(series.measured, options.free.size());
  if (request_.with_motion()) ATWOOD_RETURN_IF_ERROR(count.CheckSendable());
  ATWOOD_RETURN_IF_ERROR(count.Hold(context_.meter));

  *message_.mutable_header() = HeaderOf(problem, ColumnsOf(model, values), request_.with_motion());
  fit_ = std::make_unique<atwood::Fit>(std::move(problem));
  return Yield::kMessage;
}

Yield Fitting::ReportIfDue() {
  const FitProgress progress = fit_->progress();
  const bool draws = request_.with_progress_motion();
  const bool has_moved = draws && progress.iterations > iterations_drawn_;
  if (!pace_.Due(has_moved)) return Yield::kNothingYet;
  const double spent = context_.meter.used().compute;
  if (spent < next_drawing_) return Yield::kNothingYet;

  *message_.mutable_progress() = ProgressOf(progress);
  if (draws) {
    const double before = ComputeTime();
    Draw(*message_.mutable_progress()->mutable_curves());
    next_drawing_ = spent + (1 + kSearchPerDrawing) * (ComputeTime() - before);
    iterations_drawn_ = progress.iterations;
  }
  pace_.Sent(has_moved);
  return Yield::kMessage;
}

Yield Fitting::Conclude(const FitResult& result, bool with_motion) {
  v1::FitResult& message = *message_.mutable_result();
  message = ResultOf(fit_->problem(), result, with_motion);
  if (with_motion) Draw(*message.mutable_curves());
  message.set_compute_seconds(context_.meter.used().compute);
  fit_.reset();  // A slow reader is not to hold the search's memory.
  return Yield::kLastMessage;
}

void Fitting::Draw(google::protobuf::RepeatedPtrField<v1::FitCurve>& curves) {
  context_.meter.Charge({.frames = static_cast<double>(WriteCurves(*fit_, curves))});
}

}  // namespace
}  // namespace fit_internal

std::unique_ptr<Source> Fit(const v1::FitRequest& request, const CallContext& context) {
  return std::make_unique<fit_internal::Fitting>(request, context);
}

}  // namespace atwood::server
