// `atwood sweep`: a row for each point of a grid.

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "client/cli/commands/commands.h"
#include "client/cli/options/arguments.h"
#include "client/cli/output/in_order.h"
#include "client/cli/output/view.h"

namespace atwood::cli::commands_internal {
namespace {

// The final time and drift are left out, since a row has the end time and the largest drift.
bool HasFinalColumn(const v1::Column& column) {
  return column.kind() != v1::COLUMN_KIND_TIME && column.kind() != v1::COLUMN_KIND_ENERGY_DRIFT;
}

bool FitsSweep(const v1::SweepHeader& header, const v1::SweepPoint& point) {
  return point.index() >= 0 && point.index() < header.points() &&
         point.values_size() == header.axes_size() &&
         std::ranges::all_of(
             point.round_off_columns(),
             [&](int i) { return i >= 0 && i < header.columns_size(); }) &&
         (point.drifts().empty() || point.drifts_size() == header.drifts_size()) &&
         (point.final_values().empty() || point.final_values_size() == header.columns_size());
}

std::optional<double> At(const google::protobuf::RepeatedField<double>& values, int index) {
  return values.empty() ? std::nullopt : std::optional(values[index]);
}

std::optional<double> If(bool is_set, double value) {
  return is_set ? std::optional(value) : std::nullopt;
}

// "at M = 3 kg, theta = 0.5".
std::string Where(const v1::SweepHeader& header, const v1::SweepPoint& point) {
  std::string where;
  for (int i = 0; i < header.axes_size(); ++i) {
    absl::StrAppend(&where, i == 0 ? "at " : ", ", header.axes(i).name(), " = ",
                    WithUnit(point.values(i), header.axes(i).unit()));
  }
  return where;
}

Json PointJson(const v1::SweepHeader& header, const v1::SweepPoint& point, bool is_checked) {
  std::vector<std::string> decided;
  for (const int i : point.round_off_columns()) decided.push_back(header.columns(i).name());
  Json drifts;
  for (int i = 0; i < point.drifts_size(); ++i) drifts[header.drifts(i)] = point.drifts(i);
  return {{"index", point.index()},
          {"at", ByName(header.axes(), point.values())},
          {"outcome", OutcomeWord(point.outcome())},
          {"stop", TextOrNull(point.stop())},
          {"reason", point.reason()},
          {"end_time", point.end_time()},
          {"drifts", drifts},
          {"final_values", ByName(header.columns(), point.final_values())},
          {"lyapunov_exponent",
           NumberOrNull(If(point.has_lyapunov_exponent(), point.lyapunov_exponent()))},
          {"steps", point.steps()},
          {"lyapunov_uncertainty",
           NumberOrNull(If(point.has_lyapunov_uncertainty(), point.lyapunov_uncertainty()))},
          {"lyapunov_estimate",
           NumberOrNull(If(point.has_lyapunov_estimate(), point.lyapunov_estimate()))},
          {"decided_by_round_off", is_checked ? Json(point.decided_by_round_off()) : Json()},
          {"round_off_columns", is_checked ? Json(decided) : Json()}};
}

class SweepView final : public View<v1::SweepHeader, v1::SweepBatch, v1::SweepSummary> {
 public:
  explicit SweepView(const SweepOptions& options)
      : View(options.format),
        lyapunov_(options.lyapunov),
        is_checked_(!options.no_round_off_check) {}

 private:
  bool Begin() override { return header().points() > 0; }

  std::vector<SheetColumn> Columns() const override {
    std::vector<SheetColumn> columns;
    for (const v1::GridAxis& axis : header().axes()) columns.push_back(AxisColumn(axis));
    ColumnNames names(header().axes());
    size_t stop_width = 0;
    for (const std::string& stop : header().stops()) stop_width = std::max(stop_width, stop.size());
    columns.push_back(TextColumn(names.Fresh("outcome"), kOutcomeWidth));
    columns.push_back(TextColumn(names.Fresh("stop"), stop_width));
    columns.push_back(TimeColumn(names.Fresh("end_time")));
    for (const std::string& name : header().drifts()) {
      columns.push_back(DriftColumn(names.Fresh(name + "_drift")));
    }
    for (const v1::Column& column : header().columns()) {
      if (!HasFinalColumn(column)) continue;
      columns.push_back(ValueColumn(names.Fresh("final_" + column.name()), column.unit()));
    }
    if (lyapunov_) {
      for (const char* name : {"lyapunov_exponent", "lyapunov_uncertainty", "lyapunov_estimate"}) {
        columns.push_back(ValueColumn(names.Fresh(name), "1/s"));
      }
    }
    if (is_checked_) columns.push_back(TextColumn(names.Fresh("round_off"), 0));
    return columns;
  }

  Json HeaderJson() const override {
    return {{"axes", ArrayOf(header().axes(), AxisJson)},
            {"points", header().points()},
            {"columns", ArrayOf(header().columns(), ColumnJson)},
            {"drifts", header().drifts()}};
  }

  bool Add(const v1::SweepBatch& batch, std::string& out) override {
    for (const v1::SweepPoint& point : batch.points()) {
      if (!FitsSweep(header(), point) || rows_.IsClosed(point.index())) return false;
      if (sheet()) {
        AppendRow(point, rows_.TextOf(point.index()));
      } else {
        AppendRecord("point", PointJson(header(), point, is_checked_), rows_.TextOf(point.index()));
      }
      rows_.Close(point.index());
      if (!Succeeded(point.outcome())) {
        endings_.AddFailure(point.index(), point.outcome(), Where(header(), point), point.reason());
      }
      steps_ += point.steps();
      decided_ += point.decided_by_round_off() ? 1 : 0;
    }
    rows_.Release(out);
    finished_ = batch.finished();
    return true;
  }

  void ReleaseHeld(std::string& out) override { rows_.ReleaseAll(out); }

  Conclusion End(const v1::SweepSummary& summary) const override {
    Rows rows = endings_.Report(summary.outcomes(), "point");
    rows.push_back({"work", absl::StrFormat("%s, computed in %.3f s over all workers",
                                            Counted(steps_, "step"), summary.compute_seconds())});
    if (lyapunov_) {
      rows.push_back({"exponents", "0 where a run cannot tell one from zero; a longer run may"});
    }
    if (decided_ > 0) {
      rows.push_back(
          {"round-off", absl::StrCat("has decided the final values of ", Counted(decided_, "point"),
                                     ", whatever the drift")});
    }
    return {
        SummaryOfRunsJson({{"outcomes", ArrayOf(summary.outcomes(), OutcomeCountJson)}}, summary),
        absl::StrCat(Notes(summary.notices()), "Swept ", Counted(finished_, "point"), ".\n",
                     Aligned(rows, "  ")),
        StatusOfBudget(summary.budget_spent(), progress().reached)};
  }

  Progress progress() const override {
    const std::string text = absl::StrCat(finished_, " of ", header().points(), " points");
    return {text, text, static_cast<double>(finished_) / static_cast<double>(header().points())};
  }

  void AppendRow(const v1::SweepPoint& point, std::string& out) {
    for (const double value : point.values()) sheet()->AppendNumber(value, out);
    sheet()->AppendText(OutcomeWord(point.outcome()), out);
    sheet()->AppendText(point.stop(), out);
    const auto append_final = [&](int column, std::optional<double> value) {
      std::ranges::count(point.round_off_columns(), column) > 0
          ? sheet()->AppendDoubtfulNumber(value, out)
          : sheet()->AppendNumber(value, out);
    };
    append_final(0, point.end_time());
    for (int i = 0; i < header().drifts_size(); ++i)
      sheet()->AppendNumber(At(point.drifts(), i), out);
    for (int i = 0; i < header().columns_size(); ++i) {
      if (!HasFinalColumn(header().columns(i))) continue;
      append_final(i, At(point.final_values(), i));
    }
    if (lyapunov_) {
      sheet()->AppendNumber(If(point.has_lyapunov_exponent(), point.lyapunov_exponent()), out);
      sheet()->AppendNumber(If(point.has_lyapunov_uncertainty(), point.lyapunov_uncertainty()),
                            out);
      sheet()->AppendNumber(If(point.has_lyapunov_estimate(), point.lyapunov_estimate()), out);
    }
    if (is_checked_) sheet()->AppendText(point.decided_by_round_off() ? "decided" : "", out);
  }

  bool lyapunov_;
  bool is_checked_;  // For round-off.
  int64_t decided_ = 0;
  InOrder rows_;
  Endings endings_;
  int64_t finished_ = 0;
  int64_t steps_ = 0;
};

}  // namespace

absl::Status SweepCommand(const SweepOptions& options) {
  v1::SweepRequest request;
  request.set_lyapunov(options.lyapunov);
  request.set_skip_round_off_check(options.no_round_off_check);
  ATWOOD_RETURN_IF_ERROR(ReadMotion(options, request));
  ATWOOD_RETURN_IF_ERROR(ReadAxes(options.axes, *request.mutable_axes()));
  ATWOOD_ASSIGN_OR_RETURN(const Session session, OpenSessionFor(options, request));
  return SweepView(options).Show(session, &client::Client::Sweep, request);
}

}  // namespace atwood::cli::commands_internal
