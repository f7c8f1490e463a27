#include "server/fit/tables.h"

#include <algorithm>
#include <optional>

#include "absl/strings/str_cat.h"
#include "base/diagnostic.h"
#include "server/quota/refusal.h"
#include "server/work/caches.h"
#include "server/work/messages.h"

namespace atwood::server::fit_internal {
namespace {

// Enough to name every column of the widest table.
constexpr size_t kMaxSelectionBytes = size_t{64} * 1024;
// With its time and its uncertainty, each takes 24 bytes of a message, and our clients take 64 MiB.
constexpr size_t kMaxSentMeasurements = 2'000'000;
// About what a measurement takes in a file of text.
constexpr size_t kBytesPerMeasurement = 16;
// With many free names, the derivatives of each measurement take more memory than all else.
constexpr size_t kBytesPerDerivative = 2;
// However short a series is, the fitted motion is drawn through it at many points.
constexpr size_t kLeastBytesPerSeries = size_t{16} * 1024;

constexpr char kAskForLess[] = "choose a window of time, or ignore some columns";

}  // namespace

absl::StatusOr<FitTable> TableOf(const v1::DataTable& message) {
  ATWOOD_RETURN_IF_ERROR(
      CheckBytes("a table's name has", message.name().size(), kMaxFileNameBytes));
  ATWOOD_RETURN_IF_ERROR(CheckBytes("a table's choices of columns and run have",
                                    message.ByteSizeLong() - message.file().size(),
                                    kMaxSelectionBytes));
  FitTable table = {.name = message.name(), .bytes = message.file()};
  TableSelection& selection = table.selection;
  selection.columns.reserve(message.columns().size());
  for (const v1::ColumnChoice& choice : message.columns()) {
    selection.columns.push_back({choice.name(), choice.column(), choice.unit()});
  }
  selection.run = message.run();
  if (message.has_from_time()) selection.from_time = message.from_time();
  if (message.has_to_time()) selection.to_time = message.to_time();
  selection.zero_time = message.zero_time();
  selection.ignored.assign(message.ignored().begin(), message.ignored().end());
  return table;
}

void MeasurementCount::Add(const MeasuredSeries& series, size_t free_names) {
  const size_t each = std::max(kBytesPerMeasurement, kBytesPerDerivative * free_names);
  measurements_ += series.values.size();
  bytes_ += std::max(each * series.values.size(), kLeastBytesPerSeries);
}

absl::Status MeasurementCount::CheckSendable() const {
  if (measurements_ <= kMaxSentMeasurements) return absl::OkStatus();
  return BadInput(
      {},
      absl::StrCat("there are ", measurements_, " measurements, and a response carries at most ",
                   kMaxSentMeasurements),
      kAskForLess);
}

absl::Status MeasurementCount::Hold(Meter& meter) const {
  absl::Status status = meter.HoldUpload(bytes_);
  if (status.ok() || RetryDelayOf(status)) return status;
  return OverQuota(RefusalReasonOf(status).value_or("user_upload_bytes"),
                   absl::StrCat("with its ", measurements_, " measurements unpacked, ",
                                status.message(), "; ", kAskForLess),
                   std::nullopt);
}

v1::TableReading ReadingOf(const std::string& name, const MeasuredTable& table) {
  v1::TableReading message;
  message.set_name(name);
  message.mutable_headings()->Add(table.headings.begin(), table.headings.end());
  message.mutable_runs()->Add(table.runs.begin(), table.runs.end());
  message.mutable_notes()->Add(table.notes.begin(), table.notes.end());
  return message;
}

v1::MeasuredSeries SeriesOf(const Column& column, const MeasuredSeries& series, bool with_numbers) {
  v1::MeasuredSeries message;
  *message.mutable_column() = ToMessage(column);
  message.set_heading(series.heading);
  message.set_table_unit(series.table_unit);
  if (!with_numbers) return message;
  message.mutable_times()->Add(series.times.begin(), series.times.end());
  message.mutable_values()->Add(series.values.begin(), series.values.end());
  message.mutable_sigmas()->Add(series.sigmas.begin(), series.sigmas.end());
  return message;
}

}  // namespace atwood::server::fit_internal
