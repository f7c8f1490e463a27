// What every call leaves behind: its counts in the metrics, and one line in the log.

#ifndef ATWOOD_SERVER_RPC_CALL_RECORD_H_
#define ATWOOD_SERVER_RPC_CALL_RECORD_H_

#include <string>

#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "server/metrics/metrics.h"
#include "server/metrics/stopwatch.h"

namespace atwood::server {

// The call counts as open from construction until End, which must be called once.
class CallRecord {
 public:
  // `method` must be a literal. `model` may be any text of the caller's.
  CallRecord(Metrics& metrics, absl::string_view method, std::string peer, absl::string_view model);

  void End(const absl::Status& status);

 private:
  Metrics& metrics_;
  absl::string_view method_;
  std::string peer_;
  std::string model_;
  Stopwatch stopwatch_;
};

}  // namespace atwood::server

#endif  // ATWOOD_SERVER_RPC_CALL_RECORD_H_
