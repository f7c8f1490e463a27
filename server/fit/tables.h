// What Fit and ReadTable have in common: a request's table, and the message of how it was read.

#ifndef ATWOOD_SERVER_FIT_TABLES_H_
#define ATWOOD_SERVER_FIT_TABLES_H_

#include <cstddef>
#include <string>

#include "absl/status/statusor.h"
#include "atwood/v1/fit.pb.h"
#include "core/analysis/fit/problem/fit_problem.h"
#include "core/model/columns.h"
#include "server/quota/accounts.h"

namespace atwood::server::fit_internal {

// Checks only sizes. The result refers to the bytes in `message`.
absl::StatusOr<FitTable> TableOf(const v1::DataTable& message);

// Counts the measurements of one call. A file's size says little of the memory that they take,
// since it may be compressed.
class MeasurementCount {
 public:
  void Add(const MeasuredSeries& series, size_t free_names = 0);

  // Refuses more than a response could carry, with INVALID_ARGUMENT.
  absl::Status CheckSendable() const;
  // Counts them against the quotas of uploaded bytes until the call ends, or refuses them.
  absl::Status Hold(Meter& meter) const;

 private:
  size_t measurements_ = 0, bytes_ = 0;
};

// All but the series.
v1::TableReading ReadingOf(const std::string& name, const MeasuredTable& table);
v1::MeasuredSeries SeriesOf(const Column& column, const MeasuredSeries& series, bool with_numbers);

}  // namespace atwood::server::fit_internal

#endif  // ATWOOD_SERVER_FIT_TABLES_H_
