// What a user of the client library sees of a real server on the loopback interface.

#include <algorithm>
#include <filesystem>
#include <stdexcept>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_replace.h"
#include "tests/bench/contest.h"
#include "tests/bench/rows.h"
#include "tests/core/harness.h"
#include "tests/harness/test_server.h"

namespace atwood {
namespace {

constexpr int kFrames = 1'000'000;
constexpr double kInterval = 1e-3;

class Service {
 public:
  explicit Service(int workers)
      : process_(ATWOOD_SERVER, {"--listen", "127.0.0.1:0", "--metrics", "off", "--log-level",
                                 "error", "--workers", absl::StrCat(workers)}),
        client_(Connect(process_.ReadLine())) {}

  const client::Client& client() const { return client_; }

 private:
  static client::Client Connect(const std::string& greeting) {
    return OrFail(client::Client::Connect(greeting.substr(greeting.rfind(' ') + 1)));
  }

  harness::Process process_;
  client::Client client_;
};

void Check(const absl::Status& status) {
  if (!status.ok()) throw std::runtime_error(status.ToString());
}

int FramesIn(const v1::SimulateResponse& message) {
  return message.batch().columns().empty() ? 0 : message.batch().columns(0).values_size();
}

Timing TimeFrames(const Service& service, int count, double interval) {
  v1::SimulateRequest request = harness::TextRun(ProjectFile(kSwingingFile));
  request.set_frame_interval(interval);
  request.set_end_time((count - 1) * interval);
  return Timed([&] {
    const auto stream = service.client().Simulate(request);
    int frames = 0;
    for (v1::SimulateResponse message; stream->Read(message);) frames += FramesIn(message);
    Check(stream->Finish());
    if (frames != count) throw std::runtime_error(absl::StrCat(frames, " frames came"));
    return 0;
  });
}

// Leaves each point in its place in `points`.
Timing TimeSweep(const Service& service, std::vector<v1::SweepPoint>& points) {
  v1::SweepRequest request;
  request.mutable_model()->set_text(ProjectFile(kSwingingFile));
  request.set_end_time(kSweepEndTime);
  v1::Axis& axis = *request.add_axes();
  axis.set_name("M");
  axis.mutable_range()->set_first(kSweepFirst);
  axis.mutable_range()->set_last(kSweepLast);
  axis.mutable_range()->set_count(kSweepPoints);
  points.assign(kSweepPoints, {});
  return Timed([&] {
    const auto stream = service.client().Sweep(request);
    for (v1::SweepResponse message; stream->Read(message);) {
      for (const v1::SweepPoint& point : message.batch().points()) points.at(point.index()) = point;
    }
    Check(stream->Finish());
    double worst = 0;
    for (const v1::SweepPoint& point : points) {
      if (point.drifts().empty()) throw std::runtime_error("a point of the sweep was not run");
      worst = std::max(worst, point.drifts(0));
    }
    return worst;
  });
}

}  // namespace

void FirstFrameRow(Bench& bench) {
  const Service service(1);
  const std::string text = ProjectFile(kChain5File);
  int round = 0;
  const auto ours = [&] {
    // With new names for its coordinates, no cache could know it.
    const v1::SimulateRequest request =
        harness::TextRun(absl::StrReplaceAll(text, {{"q", absl::StrCat("q", ++round, "_")}}));
    std::unique_ptr<client::Stream<v1::SimulateResponse>> stream;
    return Timed([&] {
      stream = service.client().Simulate(request);
      for (v1::SimulateResponse message; stream->Read(message);) {
        if (FramesIn(message) > 0) return 0;
      }
      throw std::runtime_error("no frame came: " + stream->Finish().ToString());
    });
  };
  PythonPeer heyoka("heyoka");  // One that may compile on every core.
  HoldContest(
      {{.name = "atwood, from the request to the first frame", .run = ours},
       heyoka.Enter({"compiling in compact mode, uncached", {100, 200}}, "compile_chain 5")},
      bench.rounds, bench.scoreboard);
}

void StreamRow(Bench& bench) {
  const Service service(1);
  std::vector<double> seconds(bench.rounds);
  for (double& each : seconds) each = TimeFrames(service, kFrames, kInterval).seconds;
  const double rate = kFrames / Median(seconds);
  absl::PrintF("  %d frames in %.4f s: %.0f a second%s\n", kFrames, Median(seconds), rate,
               bench.scoreboard.Judge("frames a second", rate, {500'000}));
}

void PythonRow(Bench& bench) {
  constexpr double kMostRatio = 1.5;
  constexpr double kMostSeconds = 0.01;
  const Service service(1);
  const std::string programs = std::filesystem::path(ATWOOD_SERVER).parent_path();
  PythonPeer python("numpy", {"env", "--unset=ATWOOD_SERVER", absl::StrCat("PATH=", programs),
                              absl::StrCat("PYTHONPATH=", ATWOOD_PYTHON_SITE), ATWOOD_PYTHON});
  const Contestant short_call = python.Enter({.name = "atwood.simulate"}, "short_call");
  if (!short_call.run) throw std::runtime_error(short_call.absence);
  const double seconds = short_call.run().seconds;
  absl::PrintF("  a warm call for 101 frames, with its computing: %.2f ms, or %.2f×\n  %s\n",
               1e3 * seconds, seconds / kMostSeconds,
               bench.scoreboard.Require("a warm call within 10 ms", seconds < kMostSeconds));

  const double ratio = HoldContest(
      {{.name = "the C++ client", .run = [&] { return TimeFrames(service, kFrames, kInterval); }},
       python.Enter({.name = "atwood.simulate"}, absl::StrCat("frames ", kFrames, " ", kInterval))},
      bench.rounds, bench.scoreboard);
  absl::PrintF("  %s\n", bench.scoreboard.Require("within 1.5 times the C++ client's time",
                                                  ratio <= kMostRatio));
}

void TwoCoresRow(Bench& bench) {
  const Service two(2), one(1);
  std::vector<v1::SweepPoint> of_two, of_one;
  // This is only an aim, since it is as much the machine's to give: the client needs a core too.
  HoldContest({{.name = "atwood, two workers", .run = [&] { return TimeSweep(two, of_two); }},
               {.name = "atwood, one worker",
                .goal = {.aim = 1.8},
                .run = [&] { return TimeSweep(one, of_one); }}},
              bench.rounds, bench.scoreboard);
  const auto bits = [](const v1::SweepPoint& point) { return point.SerializeAsString(); };
  absl::PrintF("  %s\n",
               bench.scoreboard.Require("the same bits from both",
                                        std::ranges::equal(of_two, of_one, {}, bits, bits)));
}

}  // namespace atwood
