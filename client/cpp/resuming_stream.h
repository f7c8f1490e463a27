// A Stream that calls again from its last checkpoint whenever its call breaks.

#ifndef ATWOOD_CLIENT_CPP_RESUMING_STREAM_H_
#define ATWOOD_CLIENT_CPP_RESUMING_STREAM_H_

#include <algorithm>
#include <memory>
#include <optional>
#include <utility>

#include "absl/status/status.h"
#include "atwood/client/client.h"
#include "client/cpp/attempts.h"
#include "grpcpp/support/sync_stream.h"

namespace atwood::client::cpp_internal {

// The progress that a batch shows. Its checkpoint cannot tell: that may differ even without any.
struct Contents {
  bool has_results = false;
  double reached = 0;  // Grows as the work goes on, if the batch has such a figure.
};

inline Contents ContentsOf(const v1::Batch& batch) {
  const bool has_frames = !batch.columns().empty() && !batch.columns(0).values().empty();
  return {has_frames || !batch.events().empty(), batch.time_reached()};
}
inline Contents ContentsOf(const v1::LyapunovBatch& batch) {
  return {!batch.times().empty(), batch.time_reached()};
}
inline Contents ContentsOf(const v1::ComparisonBatch& batch) {
  return {!batch.results().empty(), batch.progress()};
}
inline Contents ContentsOf(const v1::SweepBatch& batch) { return {!batch.points().empty()}; }
inline Contents ContentsOf(const v1::SectionBatch& batch) {
  return {!batch.crossings().empty() || !batch.orbits().empty()};
}
inline Contents ContentsOf(const v1::ClassBatch& batch) { return {!batch.results().empty()}; }
inline Contents ContentsOf(const v1::CheckBatch& batch) { return {false, batch.progress()}; }

// The stream of a fit has progress in place of batches, and a result in place of a summary.
template <typename Response>
std::optional<Contents> ProgressIn(const Response& response) {
  return response.has_batch() ? std::optional(ContentsOf(response.batch())) : std::nullopt;
}
inline std::optional<Contents> ProgressIn(const v1::FitResponse& response) {
  if (!response.has_progress()) return std::nullopt;
  return Contents{false, static_cast<double>(response.progress().iterations())};
}
template <typename Response>
bool IsSummary(const Response& response) {
  return response.has_summary();
}
inline bool IsSummary(const v1::FitResponse& response) { return response.has_result(); }

template <typename Request, typename Response>
class ResumingStream final : public Stream<Response> {
 public:
  using Reader = std::unique_ptr<grpc::ClientReader<Response>>;
  using Start = Reader (*)(const Connection&, grpc::ClientContext&, const Request&);

  ResumingStream(std::shared_ptr<const Connection> connection, Request request,
                 const CallOptions& options, Start start)
      : attempts_(std::move(connection), options), request_(std::move(request)), start_(start) {
    Call();
  }
  ~ResumingStream() override { Finish().IgnoreError(); }

  bool Read(Response& response) override {
    while (!status_) {
      if (!reader_->Read(&response)) {
        ResumeOrEnd();
      } else if (TakeNote(response)) {
        return true;
      }
    }
    return false;
  }

  void Cancel() override { attempts_.Cancel(); }

  absl::Status Finish() override {
    if (!status_) {
      Cancel();
      // gRPC holds the status back until the messages that it has already received are taken.
      for (Response unwanted; reader_->Read(&unwanted);) continue;
      reader_->Finish();
      status_ = has_summary_ ? absl::OkStatus()
                             : absl::CancelledError("the stream was not read to its end");
    }
    return *status_;
  }

 private:
  void Call() {
    reader_.reset();  // It lives in the memory of the context that is about to go.
    reader_ = start_(attempts_.connection(), attempts_.Begin(), request_);
  }

  // Returns false for a repeated header, which the reader must not see.
  bool TakeNote(const Response& response) {
    attempts_.NoteAnswer();
    if (response.has_header()) return !std::exchange(has_header_, true);
    if (IsSummary(response)) has_summary_ = true;
    const std::optional<Contents> progress = ProgressIn(response);
    if (!progress) return true;

    const Contents& contents = *progress;
    if (contents.has_results || contents.reached > reached_) attempts_.NoteProgress();
    reached_ = std::max(reached_, contents.reached);
    would_repeat_ |= contents.has_results;
    if constexpr (requires { request_.checkpoint(); }) {
      if (!response.batch().checkpoint().empty()) {
        request_.set_checkpoint(response.batch().checkpoint());
        would_repeat_ = false;
      }
    }
    return true;
  }

  void ResumeOrEnd() {
    absl::Status status = FromWire(reader_->Finish());
    if (has_summary_) {
      status_ = absl::OkStatus();
      return;
    }
    if (status.ok()) status = absl::UnknownError("the stream ended without its summary");
    if (!would_repeat_) status = attempts_.AwaitNext(status);
    if (status.ok()) {
      Call();
    } else {
      status_ = std::move(status);
    }
  }

  Attempts attempts_;
  Request request_;  // With the last checkpoint.
  Start start_;
  Reader reader_;

  bool has_header_ = false;
  bool has_summary_ = false;
  bool would_repeat_ = false;  // Results have come that the checkpoint does not cover.
  double reached_ = 0;
  std::optional<absl::Status> status_;
};

}  // namespace atwood::client::cpp_internal

#endif  // ATWOOD_CLIENT_CPP_RESUMING_STREAM_H_
