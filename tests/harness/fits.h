// Requests for fits, with tables from closed forms, and whole Fit streams.

#ifndef ATWOOD_TESTS_HARNESS_FITS_H_
#define ATWOOD_TESTS_HARNESS_FITS_H_

#include <cmath>
#include <random>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "atwood/client/stream.h"
#include "atwood/v1/fit.pb.h"

namespace atwood::harness {

// Its guesses are rough. The tables below have k = 3.2 N/m.
inline constexpr char kSpringToFit[] = R"(title: Mass on a spring
parameters: {m: 0.2 kg, k: 2.9 N/m}
coordinates: [x]
lagrangian: m*x'^2/2 - k*x^2/2
initial: {x: 4 cm}
)";

struct SpringTable {
  static constexpr double kStiffness = 3.2, kFrequency = 4;

  std::string Text() const {
    std::mt19937 random(seed);
    std::normal_distribution<double> noise(0, sigma);
    std::string text = headings + "\n";
    for (int i = 0; i < rows; ++i) {
      const double t = i * interval;
      absl::StrAppend(&text, start + t, ",", amplitude * std::cos(kFrequency * t) + noise(random),
                      "\n");
    }
    return text;
  }

  int rows = 200;
  double interval = 0.025, start = 0, amplitude = 0.05, sigma = 5e-4;
  unsigned seed = 1;
  std::string headings = "t,x";
};

inline v1::FitRequest SpringFit(const SpringTable& table = {}) {
  v1::FitRequest request;
  request.mutable_model()->set_text(kSpringToFit);
  for (const char* name : {"k", "x", "x'"}) request.add_free(name);
  request.add_tables()->set_name("spring.csv");
  request.mutable_tables(0)->set_file(table.Text());
  return request;
}

struct FitTranscript {
  absl::Status status;
  std::string order;  // A letter for each message: "hppr" for a header, progress and a result.
  v1::FitHeader header;
  std::vector<v1::FitProgress> progress;
  v1::FitResult result;
};

inline FitTranscript TranscribeFit(client::Stream<v1::FitResponse>& stream) {
  FitTranscript all;
  for (v1::FitResponse message; stream.Read(message);) {
    all.order += message.has_header() ? 'h' : message.has_progress() ? 'p' : 'r';
    if (message.has_header()) all.header = std::move(*message.mutable_header());
    if (message.has_progress()) all.progress.push_back(message.progress());
    if (message.has_result()) all.result = std::move(*message.mutable_result());
  }
  all.status = stream.Finish();
  return all;
}

}  // namespace atwood::harness

#endif  // ATWOOD_TESTS_HARNESS_FITS_H_
