#include "server/api/outcomes.h"

#include <optional>

#include "absl/strings/ascii.h"
#include "absl/strings/strip.h"
#include "server/api/messages.h"

namespace atwood::server {

void CountRun(Metrics& metrics, Outcome outcome, int64_t steps, double energy_drift) {
  const std::string& name = v1::Outcome_Name(ToEnum(outcome));
  metrics.RunEnded(absl::AsciiStrToLower(absl::StripPrefix(name, "OUTCOME_")), steps,
                   outcome == Outcome::kBadStart ? std::nullopt : std::optional(energy_drift));
}

void CountRun(Metrics& metrics, const Summary& summary) {
  CountRun(metrics, summary.outcome, summary.steps, summary.drifts.front().maximum);
}

void CountAbandonedRun(Metrics& metrics, const Summary& summary) {
  metrics.RunEnded("abandoned", summary.steps, summary.drifts.front().maximum);
}

void OutcomeTally::Add(v1::Outcome outcome, const std::string& stop) {
  ++counts_[{outcome, stop}];
  ++total_;
}

void OutcomeTally::Write(google::protobuf::RepeatedPtrField<v1::OutcomeCount>& counts) const {
  for (const auto& [ending, count] : counts_) {
    v1::OutcomeCount& added = *counts.Add();
    added.set_outcome(ending.first);
    added.set_stop(ending.second);
    added.set_count(count);
  }
}

}  // namespace atwood::server
