// Whole streams of the instruments.

#ifndef ATWOOD_TESTS_HARNESS_TRANSCRIPT_H_
#define ATWOOD_TESTS_HARNESS_TRANSCRIPT_H_

#include <algorithm>
#include <string>
#include <type_traits>
#include <utility>

#include "absl/status/status.h"
#include "atwood/client/stream.h"

namespace atwood::harness {

template <typename Response>
struct Transcript {
  absl::Status status;
  std::string order;  // A letter for each message: "hbbs" for a header, two batches and a summary.
  std::decay_t<decltype(std::declval<Response>().header())> header;
  std::decay_t<decltype(std::declval<Response>().batch())> all;  // The batches, merged.
  std::decay_t<decltype(std::declval<Response>().summary())> summary;
  size_t largest_batch_bytes = 0;
};

template <typename Response>
Transcript<Response> Transcribe(client::Stream<Response>& stream) {
  Transcript<Response> transcript;
  for (Response message; stream.Read(message);) {
    transcript.order += message.has_header() ? 'h' : message.has_batch() ? 'b' : 's';
    transcript.header.MergeFrom(message.header());
    transcript.all.MergeFrom(message.batch());
    transcript.summary.MergeFrom(message.summary());
    transcript.largest_batch_bytes =
        std::max(transcript.largest_batch_bytes, message.batch().ByteSizeLong());
  }
  transcript.status = stream.Finish();
  return transcript;
}

}  // namespace atwood::harness

#endif  // ATWOOD_TESTS_HARNESS_TRANSCRIPT_H_
