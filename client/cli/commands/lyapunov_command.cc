// `atwood lyapunov`: running estimates of the largest exponent, and what the last one means.

#include <optional>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "client/cli/commands/commands.h"
#include "client/cli/options/arguments.h"
#include "client/cli/output/view.h"

namespace atwood::cli::commands_internal {
namespace {

// The time in which a small error grows by a factor of e.
std::optional<double> LyapunovTime(const v1::LyapunovSummary& summary) {
  return summary.exponent() > 0 ? std::optional(1 / summary.exponent()) : std::nullopt;
}

Rows ExponentRows(const v1::LyapunovSummary& summary) {
  if (!summary.has_exponent()) return {{"exponent", "unknown: the run was too short"}};
  const std::string exponent =
      summary.has_uncertainty()
          ? absl::StrFormat("%.4g ± %.2g 1/s", summary.exponent(), summary.uncertainty())
          : absl::StrFormat("%.4g 1/s, from a run too short to say how sure", summary.exponent());
  const std::optional<double> time = LyapunovTime(summary);
  if (!time) return {{"exponent", exponent}, {"Lyapunov time", "none: nearby motions do not part"}};
  if (summary.run().outcome() == v1::OUTCOME_SINGULARITY) {
    return {{"exponent", exponent},
            {"Lyapunov time", "none: this growth may be that of the singularity"}};
  }
  const char* const meaning =
      summary.differs_from_zero()
          ? ", in which a small error grows by a factor of e"
          : " at face value, but this run cannot tell the exponent from zero";
  return {{"exponent", exponent}, {"Lyapunov time", absl::StrFormat("%.3g s%s", *time, meaning)}};
}

std::string Report(const v1::LyapunovHeader& header, const v1::LyapunovSummary& summary) {
  const v1::Summary& run = summary.run();
  Rows rows = {{"method", MethodText(header.integrator())},
               {"work", absl::StrFormat("%s, computed in %.3f s", Counted(run.steps(), "step"),
                                        run.compute_seconds())}};
  AddDriftRows(run, rows);
  for (const auto& row : ExponentRows(summary)) rows.push_back(row);
  return absl::StrCat(Notes(run.notices()), Opening(run), Aligned(rows, "  "));
}

class LyapunovView final : public View<v1::LyapunovHeader, v1::LyapunovBatch, v1::LyapunovSummary> {
 public:
  using View::View;

 private:
  std::vector<SheetColumn> Columns() const override {
    return {ClockColumn(header().end_time(), header().report_interval()),
            ValueColumn("exponent", "1/s")};
  }

  Json HeaderJson() const override {
    return Merged(
        {IntegratorJson(header().integrator()),
         {{"end_time", header().end_time()}, {"report_interval", header().report_interval()}}});
  }

  bool Add(const v1::LyapunovBatch& batch, std::string& out) override {
    if (batch.times_size() != batch.exponents_size()) return false;
    for (int i = 0; i < batch.times_size(); ++i) {
      if (sheet()) {
        sheet()->AppendNumber(batch.times(i), out);
        sheet()->AppendNumber(batch.exponents(i), out);
      } else {
        AppendRecord("estimate", {{"t", batch.times(i)}, {"exponent", batch.exponents(i)}}, out);
      }
    }
    time_reached_ = batch.time_reached();
    return true;
  }

  Conclusion End(const v1::LyapunovSummary& summary) const override {
    return {{{"exponent", summary.has_exponent() ? Json(summary.exponent()) : Json()},
             {"uncertainty", summary.has_uncertainty() ? Json(summary.uncertainty()) : Json()},
             {"differs_from_zero", summary.differs_from_zero()},
             {"lyapunov_time", NumberOrNull(LyapunovTime(summary))},
             {"run", SummaryJson(summary.run())}},
            Report(header(), summary),
            StatusOfRun(summary.run())};
  }

  Progress progress() const override { return TimeProgress(time_reached_, header().end_time()); }

  double time_reached_ = 0;
};

}  // namespace

absl::Status LyapunovCommand(const LyapunovOptions& options) {
  v1::EstimateLyapunovRequest request;
  ATWOOD_RETURN_IF_ERROR(ReadMotion(options, request));
  ATWOOD_RETURN_IF_ERROR(
      ReadTime("--every", options.every, [&](double dt) { request.set_report_interval(dt); }));
  ATWOOD_ASSIGN_OR_RETURN(const Session session, OpenSessionFor(options, request));
  return LyapunovView(options.format).Show(session, &client::Client::EstimateLyapunov, request);
}

}  // namespace atwood::cli::commands_internal
