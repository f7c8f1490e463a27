// `atwood run`: one stream, from the request to the summary.

#include <algorithm>
#include <chrono>
#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "client/cli/commands.h"
#include "client/cli/console.h"
#include "client/cli/format.h"
#include "client/cli/model_argument.h"
#include "client/cli/report.h"
#include "client/cli/run_request.h"
#include "client/cli/session.h"
#include "client/cli/text.h"

namespace atwood::cli {
namespace {

using Clock = std::chrono::steady_clock;

// A run that ends sooner than this never shows a progress line.
constexpr std::chrono::milliseconds kProgressInterval(200);

std::unique_ptr<Format> NewFormat(const std::string& name) {
  if (name == "csv") return NewCsvFormat();
  if (name == "jsonl") return NewJsonlFormat();
  return NewTableFormat();
}

// The formats index a batch by the header, and the server may be anybody's.
bool HasShapeOf(const v1::Header& header, const v1::Batch& batch) {
  const auto is_invariant = [](const v1::Column& column) {
    return column.kind() == v1::COLUMN_KIND_INVARIANT;
  };
  const auto is_full = [&](const v1::Series& series) {
    return series.values_size() == FrameCount(batch);
  };
  const auto has_columns = [&](const v1::Event& event) {
    return event.values_size() == header.columns_size() &&
           (event.values_before().empty() || event.values_before_size() == header.columns_size());
  };
  return batch.columns_size() == header.columns_size() &&
         batch.invariant_drifts_size() == std::ranges::count_if(header.columns(), is_invariant) &&
         std::ranges::all_of(batch.columns(), is_full) &&
         std::ranges::all_of(batch.invariant_drifts(), is_full) &&
         std::ranges::all_of(batch.events(), has_columns);
}

absl::Status Malformed() { return absl::InternalError("the server sent a malformed stream"); }

// Shows the messages of one stream as they arrive.
class RunPrinter {
 public:
  explicit RunPrinter(std::unique_ptr<Format> format) : format_(std::move(format)) {}

  absl::Status Show(const v1::SimulateResponse& message) {
    lines_.clear();
    if (message.has_header()) return ShowHeader(message.header());
    if (message.has_batch()) return ShowBatch(message.batch());
    if (message.has_summary()) return ShowSummary(message.summary());
    return absl::OkStatus();
  }

  // How the command ends, given how the call did.
  absl::Status Conclude(const absl::Status& call) const {
    if (summary_) {
      return Succeeded(*summary_) ? absl::OkStatus()
                                  : absl::AbortedError("the run " + Ending(*summary_));
    }
    if (call.ok()) return Malformed();
    if (!header_) return call;
    return absl::UnavailableError(absl::StrCat(
        "the stream broke off after t = ", WithUnit(time_reached_, "s"), ": ", call.message()));
  }

 private:
  absl::Status ShowHeader(const v1::Header& header) {
    if (header_ || header.columns().empty()) return Malformed();
    header_ = header;
    for (const std::string& notice : header.notices()) Remark("Note: " + OneLine(notice) + "\n");
    format_->AppendHeader(header, lines_);
    return Print(lines_);
  }

  absl::Status ShowBatch(const v1::Batch& batch) {
    if (!header_ || !HasShapeOf(*header_, batch)) return Malformed();
    time_reached_ = batch.time_reached();
    format_->AppendBatch(batch, lines_);
    if (lines_.empty()) ExitIfOutputIsClosed();
    absl::Status status = Print(lines_);
    if (const Clock::time_point now = Clock::now(); now - last_progress_ >= kProgressInterval) {
      last_progress_ = now;
      const std::chrono::duration<double> elapsed = now - start_;
      ShowProgress(ProgressLine(time_reached_, header_->end_time(), elapsed.count()));
    }
    return status;
  }

  absl::Status ShowSummary(const v1::Summary& summary) {
    if (!header_) return Malformed();
    summary_ = summary;
    format_->AppendSummary(summary, lines_);
    absl::Status status = Print(lines_);
    if (status.ok()) Remark(SummaryReport(*header_, summary));
    return status;
  }

  std::unique_ptr<Format> format_;
  std::string lines_;
  std::optional<v1::Header> header_;
  std::optional<v1::Summary> summary_;
  double time_reached_ = 0;
  Clock::time_point start_ = Clock::now();
  Clock::time_point last_progress_ = start_;
};

}  // namespace

absl::Status RunCommand(const RunOptions& options) {
  const absl::StatusOr<v1::SimulateRequest> request = ReadRunArguments(options);
  if (!request.ok()) return request.status();
  const absl::StatusOr<Session> session = OpenSession(options);
  if (!session.ok()) return session.status();

  RunPrinter printer(NewFormat(options.format));
  const auto stream = session->client.Simulate(*request);
  for (v1::SimulateResponse message; stream->Read(message);) {
    if (absl::Status status = printer.Show(message); !status.ok()) return status;
  }
  return printer.Conclude(Explained(stream->Finish(), request->model()));
}

}  // namespace atwood::cli
