#include "client/cli/output/report.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "client/cli/connection/refusals.h"
#include "client/cli/options/methods.h"
#include "client/cli/terminal/text.h"

namespace atwood::cli {
namespace {

constexpr char kAfterBudget[] =
    "\nThe results so far are good. For the rest, ask for less at a time, or leave out --server "
    "and ATWOOD_SERVER to run here without quotas.";

bool IsCutShort(const v1::Summary& summary) {
  return summary.outcome() == v1::OUTCOME_BUDGET_SPENT;
}

std::string WorkText(const v1::Summary& summary) {
  std::string text = Counted(summary.steps(), "step");
  if (summary.rejected_steps() > 0) {
    absl::StrAppend(&text, " (and ", summary.rejected_steps(), " rejected)");
  }
  return absl::StrFormat("%s, %s, computed in %.3f s", text, Counted(summary.frames(), "frame"),
                         summary.compute_seconds());
}

std::string TrustText(const v1::Trust& trust) {
  const std::string until = absl::StrFormat("t = %.6g s", trust.trusted_until());
  if (trust.exceeded()) {
    return absl::StrCat(until, ", when the estimated error passes ", trust.tolerance());
  }
  return absl::StrFormat("%s, the end: the estimated error is %.1e, within %g", until,
                         trust.error(), trust.tolerance());
}

std::string EventList(const v1::Summary& summary) {
  if (summary.first_events().empty()) return "";
  int64_t total = 0;
  for (const v1::EventCount& count : summary.event_counts()) total += count.count();
  Rows rows;
  for (const v1::Event& event : summary.first_events()) {
    const bool has_direction = event.direction() != v1::DIRECTION_UNSPECIFIED;
    rows.push_back({"t = " + WithUnit(event.time(), "s"), event.name(),
                    has_direction ? EnumWord(v1::Direction_Name(event.direction()), "DIRECTION_")
                                  : EnumWord(v1::EventKind_Name(event.kind()), "EVENT_KIND_")});
  }
  const std::string heading = total > summary.first_events_size()
                                  ? absl::StrCat("The first ", rows.size(), " of ",
                                                 Counted(total, "event"), " (jsonl has them all):")
                                  : "Events:";
  return absl::StrCat(heading, "\n", Aligned(rows, "  "));
}

}  // namespace

std::string Section(const std::string& heading, const Rows& rows) {
  return rows.empty() ? "" : absl::StrCat("\n", heading, "\n", Aligned(rows, "  "));
}

std::string OutcomeWord(v1::Outcome outcome) {
  return EnumWord(v1::Outcome_Name(outcome), "OUTCOME_");
}

bool Succeeded(v1::Outcome outcome) {
  return outcome == v1::OUTCOME_COMPLETED || outcome == v1::OUTCOME_STOPPED;
}

absl::Status StatusOfRun(const v1::Summary& summary) {
  if (Succeeded(summary.outcome())) return absl::OkStatus();
  return absl::AbortedError(
      absl::StrCat("the run ", Ending(summary), IsCutShort(summary) ? kAfterBudget : ""));
}

absl::Status StatusOfBudget(const std::string& budget_spent, const std::string& reached) {
  if (budget_spent.empty()) return absl::OkStatus();
  return absl::ResourceExhaustedError(absl::StrCat("the work was cut short after ", reached, ": ",
                                                   OneLine(budget_spent), kAfterBudget));
}

absl::Status BrokenOff(const absl::Status& failure, const std::string& reached) {
  return absl::UnavailableError(
      absl::StrCat("the stream broke off after ", reached, ": ", WithWayOut(failure)));
}

std::string Notes(const google::protobuf::RepeatedPtrField<std::string>& notices) {
  std::string notes;
  for (const std::string& notice : notices)
    absl::StrAppend(&notes, "Note: ", OneLine(notice), "\n");
  return notes;
}

std::string Ending(const v1::Summary& summary) {
  return absl::StrCat(Succeeded(summary.outcome()) ? "ended"
                      : IsCutShort(summary)        ? "was cut short"
                                                   : "failed",
                      " at t = ", WithUnit(summary.end_time(), "s"), ": ",
                      OneLine(summary.reason()));
}

std::string Opening(const v1::Summary& summary) {
  if (Succeeded(summary.outcome())) return "The run " + Ending(summary) + ".\n";
  return IsCutShort(summary) ? "Until the run was cut short:\n" : "Until the run failed:\n";
}

std::string SettingsText(const google::protobuf::RepeatedPtrField<v1::Setting>& settings) {
  return absl::StrJoin(settings, ", ", [](std::string* out, const v1::Setting& setting) {
    absl::StrAppend(out, setting.name(), " = ", setting.value());
  });
}

std::string MethodText(const v1::Integrator& integrator) {
  std::string text = MethodName(integrator);
  if (integrator.has_step()) {
    absl::StrAppend(&text, integrator.method() == v1::METHOD_AUTO ? ", step at most " : ", step ",
                    WithUnit(integrator.step(), "s"));
  }
  if (integrator.has_tolerance()) absl::StrAppend(&text, ", tolerance ", integrator.tolerance());
  return text;
}

std::string DriftBasisText(const v1::Drift& drift) {
  switch (drift.basis()) {
    case v1::DRIFT_BASIS_INITIAL_VALUE:
      return absl::StrCat("relative to its initial value ", drift.initial_value());
    case v1::DRIFT_BASIS_ENERGY_SCALE:
      return absl::StrCat("relative to the energy scale ", drift.divisor(),
                          ", since it starts at zero");
    case v1::DRIFT_BASIS_ABSOLUTE:
      return "absolute, since it starts at zero";
    case v1::DRIFT_BASIS_TERMS:
      return absl::StrCat("relative to the size ", drift.divisor(), " of its terms, which cancel");
    default:
      return "on an unknown basis";
  }
}

void AddDriftRows(const v1::Summary& summary, Rows& rows) {
  for (const auto* drifts : {&summary.drifts(), &summary.momentum_drifts()}) {
    for (const v1::Drift& drift : *drifts) {
      rows.push_back({drift.name() + " drift",
                      absl::StrFormat("%.1e at most, %s", drift.maximum(), DriftBasisText(drift))});
    }
  }
}

std::string EnergyUnit(const google::protobuf::RepeatedPtrField<v1::Column>& columns) {
  const auto energy = std::ranges::find(columns, v1::COLUMN_KIND_ENERGY, &v1::Column::kind);
  return energy == columns.end() ? "" : energy->unit();
}

std::string SummaryReport(const v1::Header& header, const v1::Summary& summary) {
  const std::string report = EventList(summary) + Notes(summary.notices()) + Opening(summary);
  Rows rows = {{"method", MethodText(header.integrator())}, {"work", WorkText(summary)}};
  for (const v1::EventCount& count : summary.event_counts()) {
    const std::string kind = count.kind() == v1::EVENT_KIND_CROSSING
                                 ? "event"
                                 : EnumWord(v1::EventKind_Name(count.kind()), "EVENT_KIND_");
    rows.push_back({absl::StrCat(kind, " ", count.name()), Counted(count.count(), "time")});
  }
  if (summary.has_impact_loss()) {
    rows.push_back(
        {"impacts took", absl::StrCat(WithUnit(summary.impact_loss(), EnergyUnit(header.columns())),
                                      " of energy, which is not drift")});
  }
  if (summary.has_friction_work()) {
    rows.push_back({"friction did",
                    absl::StrCat(WithUnit(summary.friction_work(), EnergyUnit(header.columns())),
                                 " of work, which is not drift")});
  }
  const auto worst = std::ranges::max_element(summary.violations(), {}, &v1::Violation::maximum);
  if (worst != summary.violations().end()) {
    rows.push_back({"largest violation", absl::StrFormat("%.1e, of the constraint %s",
                                                         worst->maximum(), worst->name())});
  }
  AddDriftRows(summary, rows);
  if (summary.has_trust()) rows.push_back({"trusted until", TrustText(summary.trust())});
  return report + Aligned(rows, "  ");
}

void Endings::AddFailure(int64_t run, v1::Outcome outcome, const std::string& where,
                         const std::string& reason) {
  const auto known = first_failures_.find(outcome);
  if (known != first_failures_.end() && known->second.run < run) return;
  first_failures_[outcome] = {run, absl::StrCat(where, ": ", reason)};
}

Rows Endings::Report(const google::protobuf::RepeatedPtrField<v1::OutcomeCount>& counts,
                     const std::string& noun) const {
  Rows rows;
  for (const v1::OutcomeCount& count : counts) {
    std::string text = Counted(count.count(), noun);
    if (!count.stop().empty()) absl::StrAppend(&text, ", by ", count.stop());
    if (const auto first = first_failures_.find(count.outcome()); first != first_failures_.end()) {
      absl::StrAppend(&text, count.count() > 1 ? ", such as " : ", ", first->second.text);
    }
    rows.push_back({OutcomeWord(count.outcome()), text});
  }
  return rows;
}

}  // namespace atwood::cli
