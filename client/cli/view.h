// Shows a stream of a header, batches and a summary as it arrives.

#ifndef ATWOOD_CLIENT_CLI_VIEW_H_
#define ATWOOD_CLIENT_CLI_VIEW_H_

#include <optional>
#include <string>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "atwood/client/stream.h"
#include "client/cli/console.h"
#include "client/cli/model_argument.h"
#include "client/cli/progress.h"
#include "client/cli/report.h"

namespace atwood::cli {

struct Conclusion {
  std::string report;   // For standard error.
  absl::Status status;  // Of the command.
};

// A command derives from this to say what each message looks like.
template <typename Header, typename Batch, typename Summary>
class View {
 public:
  virtual ~View() = default;

  // Reads `stream` to its end, and returns how the command ends. A refusal is explained by `model`.
  template <typename Response>
  absl::Status Show(client::Stream<Response>& stream, const v1::ModelSource& model) {
    for (Response message; stream.Read(message);) {
      lines_.clear();
      absl::Status status = message.has_header()    ? ShowHeader(message.header())
                            : message.has_batch()   ? ShowBatch(message.batch())
                            : message.has_summary() ? ShowSummary(message.summary())
                                                    : absl::OkStatus();
      if (!status.ok()) return status;
    }
    const absl::Status call = stream.Finish();
    if (conclusion_) return conclusion_->status;
    if (call.ok()) return Malformed();
    if (!header_) return Explained(call, model);
    return absl::UnavailableError(
        absl::StrCat("the stream broke off after ", progress().reached, ": ", call.message()));
  }

 protected:
  // From Begin on.
  const Header& header() const { return *header_; }

 private:
  // These append whole lines for standard output. The server may be anybody's, so the first two
  // check whatever they will index by, and return false if it does not fit.
  virtual bool Begin(std::string& out) = 0;
  virtual bool Add(const Batch& batch, std::string& out) = 0;
  virtual Conclusion End(const Summary& summary, std::string& out) = 0;
  virtual Progress progress() const = 0;

  static absl::Status Malformed() {
    return absl::InternalError("the server sent a malformed stream");
  }

  absl::Status ShowHeader(const Header& header) {
    if (header_) return Malformed();
    header_ = header;
    if (!Begin(lines_)) return Malformed();
    Remark(Notes(header.notices()));
    return Print(lines_);
  }

  absl::Status ShowBatch(const Batch& batch) {
    if (!header_ || !Add(batch, lines_)) return Malformed();
    if (lines_.empty()) ExitIfOutputIsClosed();
    absl::Status status = Print(lines_);
    progress_line_.Update([this] { return progress(); });
    return status;
  }

  absl::Status ShowSummary(const Summary& summary) {
    if (!header_) return Malformed();
    conclusion_ = End(summary, lines_);
    absl::Status status = Print(lines_);
    if (status.ok()) Remark(conclusion_->report);
    return status;
  }

  std::optional<Header> header_;
  std::optional<Conclusion> conclusion_;
  std::string lines_;
  ProgressLine progress_line_;
};

}  // namespace atwood::cli

#endif  // ATWOOD_CLIENT_CLI_VIEW_H_
