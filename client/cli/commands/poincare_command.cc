// `atwood poincare`: a row for each crossing of a surface.

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "client/cli/commands/commands.h"
#include "client/cli/options/arguments.h"
#include "client/cli/output/in_order.h"
#include "client/cli/output/view.h"

namespace atwood::cli::commands_internal {
namespace {

absl::Status ReadSection(const PoincareOptions& options, v1::TraceSectionRequest& request) {
  request.set_surface(options.section);
  request.set_energy(options.energy);
  request.set_adjust(options.adjust);
  request.set_stroboscopic(options.stroboscopic);
  request.set_period(options.period);
  if (!options.angles.empty()) request.set_wrap_angles(options.angles == "wrapped");
  if (options.direction == "rising") request.set_direction(v1::DIRECTION_RISING);
  if (options.direction == "falling") request.set_direction(v1::DIRECTION_FALLING);
  request.set_both_directions(options.direction == "both");
  if (int64_t crossings = 0; options.crossings) {
    if (!absl::SimpleAtoi(*options.crossings, &crossings)) {
      return Mistake("--crossings", "a whole number such as 500", *options.crossings);
    }
    request.set_max_crossings(crossings);
  }
  if (int32_t starts = 0; options.starts) {
    if (!absl::SimpleAtoi(*options.starts, &starts)) {
      return Mistake("--starts", "a whole number from 1 to 4096", *options.starts);
    }
    request.set_starts(starts);
  }
  return ReadAxes(options.axes, *request.mutable_axes());
}

std::string DirectionWord(const v1::SectionHeader& header) {
  if (header.has_period()) return "";
  if (header.direction() == v1::DIRECTION_UNSPECIFIED) return "both";
  return header.direction() == v1::DIRECTION_RISING ? "rising" : "falling";
}

std::string SurfaceText(const v1::SectionHeader& header) {
  if (header.has_period()) return absl::StrCat("once every ", WithUnit(header.period(), "s"));
  const std::string way = DirectionWord(header);
  return absl::StrCat(header.surface(), ", ", way == "both" ? "both ways" : way);
}

std::vector<std::string> WrappedNames(const v1::SectionHeader& header) {
  std::vector<std::string> names;
  for (const int i : header.wrapped_columns()) {
    if (i >= 0 && i < header.columns_size()) names.push_back(header.columns(i).name());
  }
  return names;
}

bool FitsSection(const v1::SectionHeader& header, const v1::Crossings& crossings) {
  return crossings.columns_size() == header.columns_size() &&
         std::ranges::all_of(crossings.columns(), [&](const v1::Series& series) {
           return series.values_size() == crossings.columns(0).values_size();
         });
}

Json OrbitJson(const v1::SectionHeader& header, const v1::Orbit& orbit) {
  Json initial;  // The coordinates and rates are the columns after the time.
  for (int i = 0; i < orbit.initial_values_size(); ++i) {
    initial[header.columns(i + 1).name()] = orbit.initial_values(i);
  }
  return {{"start", orbit.start()},
          {"initial_values", initial},
          {"outcome", OutcomeWord(orbit.outcome())},
          {"stop", TextOrNull(orbit.stop())},
          {"reason", orbit.reason()},
          {"end_time", orbit.end_time()},
          {"crossings", orbit.crossings()},
          {"energy_drift", orbit.energy_drift()}};
}

class SectionView final : public View<v1::SectionHeader, v1::SectionBatch, v1::SectionSummary> {
 public:
  SectionView(std::string format, int64_t max_crossings)
      : View(std::move(format)), max_crossings_(max_crossings) {}

 private:
  bool Begin() override {
    for (const v1::Column& column : header().columns()) keys_.push_back(Dump(column.name()) + ':');
    return !keys_.empty() && header().starts() > 0;
  }

  std::vector<SheetColumn> Columns() const override {
    std::vector columns = {TextColumn(ColumnNames(header().columns()).Fresh("start"), 0)};
    for (const v1::Column& column : header().columns()) columns.push_back(ModelColumn(column));
    return columns;
  }

  Json HeaderJson() const override {
    return {{"columns", ArrayOf(header().columns(), ColumnJson)},
            {"energy", header().energy()},
            {"starts", header().starts()},
            {"axes", ArrayOf(header().axes(), AxisJson)},
            {"surface", TextOrNull(header().surface())},
            {"direction", TextOrNull(DirectionWord(header()))},
            {"period", header().has_period() ? Json(header().period()) : Json()},
            {"wrapped", WrappedNames(header())}};
  }

  bool Add(const v1::SectionBatch& batch, std::string& out) override {
    for (const v1::Crossings& crossings : batch.crossings()) {
      if (!IsOpen(crossings.start()) || !FitsSection(header(), crossings)) return false;
      for (int row = 0; row < crossings.columns(0).values_size(); ++row, ++crossings_) {
        AppendCrossing(crossings, row, rows_.TextOf(crossings.start()));
      }
    }
    for (const v1::Orbit& orbit : batch.orbits()) {
      if (!IsOpen(orbit.start())) return false;
      if (orbit.initial_values_size() >= header().columns_size()) return false;
      if (!sheet()) AppendRecord("orbit", OrbitJson(header(), orbit), rows_.TextOf(orbit.start()));
      rows_.Close(orbit.start());
      Count(orbit);
    }
    rows_.Release(out);
    return true;
  }

  void ReleaseHeld(std::string& out) override { rows_.ReleaseAll(out); }

  Conclusion End(const v1::SectionSummary& summary) const override {
    const Json figures = {{"crossings", summary.crossings()},
                          {"outcomes", ArrayOf(summary.outcomes(), OutcomeCountJson)}};
    Rows rows = endings_.Report(summary.outcomes(), "start");
    if (uncrossed_ > 0) rows.push_back({"never crossed", Counted(uncrossed_, "start")});
    rows.push_back({"section", SurfaceText(header())});
    if (const std::vector<std::string> names = WrappedNames(header()); !names.empty()) {
      rows.push_back({"wrapped", absl::StrCat(absl::StrJoin(names, ", "), ", from -pi to pi")});
    }
    if (!header().has_period()) {
      rows.push_back({"energy", WithUnit(header().energy(), EnergyUnit(header().columns()))});
    }
    if (finished_ > 0) {  // Only a start that has ended reports its drift.
      rows.push_back({"energy drift", absl::StrFormat("%.1e at most", largest_drift_)});
    }
    rows.push_back({"work", absl::StrFormat("computed in %.3f s over all workers",
                                            summary.compute_seconds())});
    absl::Status status = StatusOfBudget(summary.budget_spent(), progress().reached);
    if (!any_succeeded_) status.Update(absl::AbortedError("every start's run failed"));
    return {
        SummaryOfRunsJson(figures, summary),
        absl::StrCat(Notes(summary.notices()), "Found ", Counted(summary.crossings(), "crossing"),
                     " from ", Counted(header().starts(), "start"), ".\n", Aligned(rows, "  ")),
        status};
  }

  Progress progress() const override {
    const std::string text = absl::StrCat(Counted(crossings_, "crossing"), ", with ", finished_,
                                          " of ", header().starts(), " starts ended");
    const double by_crossings =
        max_crossings_ > 0 ? static_cast<double>(crossings_) / max_crossings_ : 0;
    return {text, text, std::max<double>(finished_, by_crossings) / header().starts()};
  }

  bool IsOpen(int start) const { return start < header().starts() && !rows_.IsClosed(start); }

  void AppendCrossing(const v1::Crossings& crossings, int row, std::string& out) {
    const auto value = [&](int i) { return crossings.columns(i).values(row); };
    if (sheet()) {
      sheet()->AppendCount(crossings.start(), out);
      for (int i = 0; i < crossings.columns_size(); ++i) sheet()->AppendNumber(value(i), out);
      return;
    }
    absl::StrAppend(&out, R"({"type":"crossing","start":)", crossings.start(), R"(,"t":)");
    AppendExact(out, value(0));
    out += R"(,"values":)";
    AppendObject(keys_, value, out);
    out += "}\n";
  }

  void Count(const v1::Orbit& orbit) {
    ++finished_;
    largest_drift_ = std::max(largest_drift_, orbit.energy_drift());
    if (Succeeded(orbit.outcome())) {
      any_succeeded_ = true;
      if (orbit.crossings() == 0) ++uncrossed_;
    } else {
      endings_.AddFailure(orbit.start(), orbit.outcome(), absl::StrCat("start ", orbit.start()),
                          orbit.reason());
    }
  }

  int64_t max_crossings_;  // 0 if there is no limit.
  std::vector<std::string> keys_;
  InOrder rows_;

  Endings endings_;
  int64_t crossings_ = 0;
  int finished_ = 0;
  int uncrossed_ = 0;
  bool any_succeeded_ = false;
  double largest_drift_ = 0;
};

}  // namespace

absl::Status PoincareCommand(const PoincareOptions& options) {
  v1::TraceSectionRequest request;
  ATWOOD_RETURN_IF_ERROR(ReadMotion(options, request));
  ATWOOD_RETURN_IF_ERROR(ReadSection(options, request));
  ATWOOD_ASSIGN_OR_RETURN(const Session session, OpenSessionFor(options, request));
  return SectionView(options.format, request.max_crossings())
      .Show(session, &client::Client::TraceSection, request);
}

}  // namespace atwood::cli::commands_internal
