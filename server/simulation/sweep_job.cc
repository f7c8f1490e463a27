// Sweep: one run at every point of a grid.

#include <memory>
#include <string>
#include <vector>

#include "core/analysis/sweep/sweep.h"
#include "server/simulation/calls.h"
#include "server/simulation/outcomes.h"
#include "server/simulation/requests.h"
#include "server/work/messages.h"

namespace atwood::server {
namespace simulation_internal {
namespace {

v1::SweepPoint PointOf(const SweepPoint& point, const Grid& grid) {
  v1::SweepPoint message;
  message.set_index(point.index);
  for (const double value : grid.At(point.index)) message.add_values(value);
  message.set_outcome(ToEnum<v1::Outcome>(point.outcome));
  message.set_stop(point.stop);
  message.set_reason(point.reason);
  message.set_end_time(point.end_time);
  message.mutable_drifts()->Add(point.drifts.begin(), point.drifts.end());
  message.mutable_final_values()->Add(point.final_values.begin(), point.final_values.end());
  if (point.lyapunov_exponent) message.set_lyapunov_exponent(*point.lyapunov_exponent);
  if (point.lyapunov_estimate) message.set_lyapunov_estimate(*point.lyapunov_estimate);
  if (point.lyapunov_uncertainty) message.set_lyapunov_uncertainty(*point.lyapunov_uncertainty);
  message.set_decided_by_round_off(!point.round_off_columns.empty());
  for (const int column : point.round_off_columns) message.add_round_off_columns(column);
  message.set_steps(point.steps);
  return message;
}

class SweepJob final : public JobOf<v1::SweepRequest, v1::SweepResponse> {
 public:
  using JobOf::JobOf;

  Worker NewWorker() override {
    return [this, worker = std::shared_ptr(sweep_->NewWorker())](Results& found) {
      std::vector<SweepPoint> ended;
      const bool has_more =
          worker->Advance(kWorkPerSlice, [this] { return dispatch_.Take(); }, ended);
      for (const SweepPoint& point : ended) {
        CountRun(context_.metrics, ToEnum<v1::Outcome>(point.outcome), point.steps,
                 point.drifts.empty() ? 0 : point.drifts.front());
        found.push_back(std::make_unique<v1::SweepPoint>(PointOf(point, sweep_->grid())));
      }
      return has_more;
    };
  }

 private:
  absl::StatusOr<int64_t> Prepare() override {
    SweepOptions options = {.preset = request_.preset(),
                            .lyapunov = request_.lyapunov(),
                            .checks_round_off = !request_.skip_round_off_check()};
    ATWOOD_ASSIGN_OR_RETURN(options.settings, SettingsOf(request_.settings()));
    ATWOOD_ASSIGN_OR_RETURN(options.axes, AxesOf(request_.axes()));
    ATWOOD_ASSIGN_OR_RETURN(options.run, OptionsOf(request_.integrator(), request_));
    ATWOOD_ASSIGN_OR_RETURN(sweep_, atwood::Sweep::Plan(context_.system, options));

    const Model& model = context_.system->model();
    v1::SweepHeader& header = *message_.mutable_header();
    header.set_title(model.title);
    for (const Axis& axis : sweep_->grid().axes()) *header.add_axes() = ToMessage(axis);
    header.set_points(sweep_->grid().size());
    for (const Column& column : sweep_->columns()) *header.add_columns() = ToMessage(column);
    for (const std::string& name : sweep_->drift_names()) header.add_drifts(name);
    for (const std::string& notice : sweep_->notices()) header.add_notices(notice);
    for (const Stop& stop : model.stops) header.add_stops(stop.name);
    return header.points();
  }

  void AddToBatch(Results results) override {
    context_.meter.Charge({.frames = static_cast<double>(results.size())});
    for (auto& result : results) {
      auto* const point = static_cast<v1::SweepPoint*>(result.release());
      message_.mutable_batch()->mutable_points()->AddAllocated(point);
      dispatch_.NoteEnd(point->index(), point->outcome(), point->stop());
    }
  }

  std::shared_ptr<const atwood::Sweep> sweep_;
};

}  // namespace

}  // namespace simulation_internal

std::unique_ptr<Job> Sweep(const v1::SweepRequest& request, const CallContext& context) {
  return std::make_unique<simulation_internal::SweepJob>(request, context);
}

}  // namespace atwood::server
