// How runs ended, counted for the metrics and for summaries.

#ifndef ATWOOD_SERVER_API_OUTCOMES_H_
#define ATWOOD_SERVER_API_OUTCOMES_H_

#include <cstdint>
#include <map>
#include <string>
#include <utility>

#include "atwood/v1/sweep.pb.h"
#include "core/integrate/results.h"
#include "server/metrics/metrics.h"

namespace atwood::server {

void CountRun(Metrics& metrics, Outcome outcome, int64_t steps, double energy_drift);
void CountRun(Metrics& metrics, const Summary& summary);
// For a run whose call ended first.
void CountAbandonedRun(Metrics& metrics, const Summary& summary);

// Not thread-safe.
class OutcomeTally {
 public:
  void Add(v1::Outcome outcome, const std::string& stop);
  int64_t total() const { return total_; }
  // In order of outcome, and then of name.
  void Write(google::protobuf::RepeatedPtrField<v1::OutcomeCount>& counts) const;

 private:
  std::map<std::pair<v1::Outcome, std::string>, int64_t> counts_;
  int64_t total_ = 0;
};

}  // namespace atwood::server

#endif  // ATWOOD_SERVER_API_OUTCOMES_H_
