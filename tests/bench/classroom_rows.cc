// A large class on one server, with sign-in, TLS and the default quotas. The load shares the
// server's cores, stays on loopback, and ends by itself.

#include <sys/resource.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <cstdio>
#include <list>
#include <memory>
#include <string>
#include <thread>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/time/clock.h"
#include "server/auth/key_ring.h"
#include "server/auth/token.h"
#include "tests/bench/audience.h"
#include "tests/bench/rows.h"
#include "tests/core/harness.h"
#include "tests/harness/credentials.h"
#include "tests/harness/fits.h"
#include "tests/harness/footprint.h"
#include "tests/harness/test_server.h"

namespace atwood {
namespace {

constexpr int kStudents = 1000, kGreedyUsers = 20, kFittingStudents = 200;
constexpr double kMostLateness = 0.25, kMostMegabytes = 300, kMostWelcome = 0.1;

class Classroom {
 public:
  explicit Classroom(std::vector<std::string> flags) : server_(Secured(std::move(flags))) {
    rlimit files{};
    getrlimit(RLIMIT_NOFILE, &files);
    files.rlim_cur = files.rlim_max;
    setrlimit(RLIMIT_NOFILE, &files);
  }

  std::string Token(const std::string& user) const {
    return MintToken(ring_, {user}, absl::Now(), absl::Now() + absl::Hours(1));
  }
  absl::StatusOr<client::Client> Connect(const std::string& user) const {
    return client::Client::Connect(server_.address(),
                                   {.token = Token(user), .root_certificates = pem_});
  }
  AudiencePlan Seat(int students, double seconds) const {
    AudiencePlan plan = {.address = server_.address(),
                         .http_port = server_.http_port(),
                         .certificate = pem_,
                         .seconds = seconds};
    for (int i = 0; i < students; ++i) plan.tokens.push_back(Token(absl::StrCat("student", i)));
    return plan;
  }
  harness::Footprint footprint() { return harness::Footprint::Of(server_.process().pid()); }

 private:
  std::vector<std::string> Secured(std::vector<std::string> flags) const {
    flags.insert(flags.end(),
                 {"--key-file", keys_.path(), "--tls-cert", certificate_.certificate_path(),
                  "--tls-key", certificate_.key_path()});
    return flags;
  }

  harness::Keys keys_;
  server::KeyRing ring_ = OrFail(server::KeyRing::Read(keys_.path()));
  harness::Certificate certificate_;
  std::string pem_ = certificate_.pem();
  harness::TestServer server_;
};

// A million million steps, read as fast as they come for as long as this object lives.
class GreedyRun {
 public:
  GreedyRun(const Classroom& classroom, const std::string& user, double frame_interval) {
    v1::SimulateRequest request = harness::EndlessRun(frame_interval);
    request.mutable_integrator()->set_method(v1::METHOD_GLRK4);
    request.mutable_integrator()->set_step(1e-3);
    stream_ =
        OrFail(classroom.Connect(user)).Simulate(request, {.resume_for = absl::ZeroDuration()});
    reader_ = std::jthread([this] {
      for (v1::SimulateResponse message; stream_->Read(message);) {
        if (message.has_batch()) time_reached_ = message.batch().time_reached();
      }
      ended_ = true;
    });
  }
  ~GreedyRun() { stream_->Cancel(); }

  // With a fixed step, this is in proportion to the work done.
  double time_reached() const { return time_reached_; }
  bool ended() const { return ended_; }

 private:
  std::unique_ptr<client::Stream<v1::SimulateResponse>> stream_;
  std::atomic<double> time_reached_ = 0;
  std::atomic<bool> ended_ = false;
  std::jthread reader_;
};

// The seconds from opening a connection to the first frame of a model that nobody has sent before.
double Welcome(const Classroom& classroom, int number) {
  const std::string text = absl::StrCat(ProjectFile(kSwingingFile), "# ", number, "\n");
  const absl::Time start = absl::Now();
  const absl::StatusOr<client::Client> client = classroom.Connect(absl::StrCat("newcomer", number));
  if (!client.ok()) return HUGE_VAL;
  const auto stream = client->Simulate(harness::TextRun(text), {.timeout = absl::Seconds(10)});
  for (v1::SimulateResponse message; stream->Read(message);) {
    if (message.has_batch() && !message.batch().columns(0).values().empty()) {
      return absl::ToDoubleSeconds(absl::Now() - start);
    }
  }
  return HUGE_VAL;
}

// Fits a minute of film as the lab does, again and again without a pause.
struct FittingStudent {
  void Work(const Classroom& classroom, size_t number, const std::stop_token& over) {
    constexpr double kMostStandardErrors = 5;
    v1::FitRequest request = harness::SpringFit(
        {.rows = 1800, .interval = 1.0 / 30, .seed = static_cast<unsigned>(number)});
    request.set_with_motion(true);
    request.set_with_progress_motion(true);
    const auto client = classroom.Connect(absl::StrCat("fitter", number));
    while (client.ok() && !over.stop_requested()) {
      const absl::Time start = absl::Now();
      const v1::FitResult result = harness::TranscribeFit(*client->Fit(request)).result;
      waits.push_back(absl::ToDoubleSeconds(absl::Now() - start));
      all_right = result.outcome() == v1::FIT_OUTCOME_FITTED &&
                  std::abs(result.values(0).value() - harness::SpringTable::kStiffness) <
                      kMostStandardErrors * result.values(0).uncertainty();
      if (!all_right) return;
    }
  }

  std::vector<double> waits;  // In seconds, from each request to its result.
  bool all_right = false;
};

double Percentile(std::vector<double> values, double percent) {
  if (values.empty()) return HUGE_VAL;
  std::ranges::sort(values);
  return values[static_cast<size_t>(percent / 100 * static_cast<double>(values.size() - 1))];
}

struct Lecture {
  AudienceReport audience;
  std::vector<double> welcomes;
  harness::Footprint server;
  int64_t frames_expected = 0, greedy_runs_left = 0;

  bool whole() const {
    return audience.failed_streams == 0 && audience.frames_in_order == frames_expected;
  }
};

Lecture GiveLecture(int students, double seconds, std::vector<std::string> flags,
                    bool over_http = false, bool own_models = false) {
  flags.insert(flags.end(), {"--workers", "2", "--http", "127.0.0.1:0"});
  Classroom classroom(flags);
  AudiencePlan plan = classroom.Seat(students, seconds);
  plan.own_models = own_models;
  std::list<GreedyRun> greedy;
  for (int i = 0; i < kGreedyUsers; ++i) {
    greedy.emplace_back(classroom, absl::StrCat("greedy", i), i % 2 == 0 ? 0.01 : 1e9);
  }
  Lecture lecture{.frames_expected = plan.frames()};
  {
    const std::jthread door([&](const std::stop_token& over) {
      for (int number = 0; !over.stop_requested(); ++number) {
        absl::SleepFor(absl::Milliseconds(250));
        lecture.welcomes.push_back(Welcome(classroom, number));
      }
    });
    lecture.audience = over_http ? AttendOverHttp(plan) : Attend(plan);
  }
  lecture.server = classroom.footprint();
  lecture.greedy_runs_left = std::ranges::count(greedy, false, &GreedyRun::ended);
  return lecture;
}

void Judge(const Lecture& lecture, Bench& bench) {
  const AudienceReport& audience = lecture.audience;
  const double late = Percentile(audience.lateness, 99), welcome = Percentile(lecture.welcomes, 50);
  absl::PrintF("  %d of %d frames in order, and %d streams failed\n", audience.frames_in_order,
               lecture.frames_expected, audience.failed_streams);
  absl::PrintF("  a batch's first frame is late by %.1f ms (median), %.1f (p99), %.1f (most)\n",
               1e3 * Percentile(audience.lateness, 50), 1e3 * late,
               1e3 * Percentile(audience.lateness, 100));
  absl::PrintF("  %d newcomers wait %.1f ms (median), %.1f (p99), from connecting to a frame\n",
               lecture.welcomes.size(), 1e3 * welcome, 1e3 * Percentile(lecture.welcomes, 99));
  absl::PrintF("  the server has %.0f MB at most\n", lecture.server.peak_megabytes);
  for (const auto& [condition, met] :
       {std::pair{"no frame lost", lecture.whole()},
        {"the 20 greedy runs go on throughout", lecture.greedy_runs_left == kGreedyUsers},
        {"p99 lateness under 250 ms", late < kMostLateness},
        {"the server under 300 MB", lecture.server.peak_megabytes < kMostMegabytes},
        {"a newcomer's first frame under 100 ms at the median", welcome < kMostWelcome}}) {
    absl::PrintF("  %s\n", bench.scoreboard.Require(condition, met));
  }
}

}  // namespace

void ClassroomRow(Bench& bench) { Judge(GiveLecture(kStudents, 60, {}), bench); }

void HttpClassroomRow(Bench& bench) {
  Judge(GiveLecture(kStudents, 60, {}, /*over_http=*/true), bench);
}

void OwnModelsRow(Bench& bench) {
  Judge(GiveLecture(kStudents, 60, {}, /*over_http=*/false, /*own_models=*/true), bench);
}

void FittingClassRow(Bench& bench) {
  constexpr double kSeconds = 20;
  Classroom classroom({"--workers", "2"});
  const AudiencePlan plan = classroom.Seat(kStudents - kFittingStudents, kSeconds);
  std::vector<FittingStudent> students(kFittingStudents);
  AudienceReport audience;
  {
    std::vector<std::jthread> threads(students.size());
    for (size_t i = 0; i < students.size(); ++i) {
      threads[i] = std::jthread(
          [&, i](const std::stop_token& over) { students[i].Work(classroom, i, over); });
    }
    audience = Attend(plan);
    for (std::jthread& thread : threads) thread.request_stop();
  }
  std::vector<double> waits;
  for (const FittingStudent& each : students) {
    waits.insert(waits.end(), each.waits.begin(), each.waits.end());
  }
  const double late = Percentile(audience.lateness, 99);
  absl::PrintF("  %d fits took %.2f s (median), %.2f (most)\n", waits.size(), Percentile(waits, 50),
               Percentile(waits, 100));
  absl::PrintF("  a batch's first frame is late by %.1f ms (median), %.1f (p99), %.1f (most)\n",
               1e3 * Percentile(audience.lateness, 50), 1e3 * late,
               1e3 * Percentile(audience.lateness, 100));
  absl::PrintF("  the server has %.0f MB at most\n", classroom.footprint().peak_megabytes);
  for (const auto& [condition, met] :
       {std::pair{"no frame lost",
                  audience.failed_streams == 0 && audience.frames_in_order == plan.frames()},
        {"p99 lateness under 250 ms", late < kMostLateness},
        {"every fit is right", std::ranges::all_of(students, &FittingStudent::all_right)}}) {
    absl::PrintF("  %s\n", bench.scoreboard.Require(condition, met));
  }
}

void SaturationRow(Bench& /*bench*/) {
  constexpr int kMostStudents = 6000, kStep = 500;
  for (int students = kStudents + kStep; students <= kMostStudents; students += kStep) {
    const Lecture lecture = GiveLecture(students, 12, {"--server-streams", "off"});
    const double late = Percentile(lecture.audience.lateness, 99);
    absl::PrintF("  %4d streams: p99 lateness %6.0f ms, newcomers %5.0f ms, %3.0f MB, %s\n",
                 students, 1e3 * late, 1e3 * Percentile(lecture.welcomes, 50),
                 lecture.server.peak_megabytes,
                 lecture.whole() ? "no frame lost" : "streams failed");
    std::fflush(stdout);
    if (late >= kMostLateness || !lecture.whole()) return;
  }
}

void FairnessRow(Bench& bench) {
  constexpr int kManyRuns = 20;
  constexpr double kMostUnfair = 1.25;
  // With two workers and no bystanders each user would simply have a core.
  for (const int bystanders : {0, 4}) {
    const Classroom classroom({"--workers", "2"});
    std::list<GreedyRun> many, one, others;
    for (int i = 0; i < kManyRuns; ++i) many.emplace_back(classroom, "many", 1e9);
    for (int i = 0; i < bystanders; ++i)
      others.emplace_back(classroom, absl::StrCat("other", i), 1e9);
    one.emplace_back(classroom, "one", 1e9);
    const auto work = [](const std::list<GreedyRun>& runs) {
      double total = 0;
      for (const GreedyRun& run : runs) total += run.time_reached();
      return total;
    };
    absl::SleepFor(absl::Seconds(1));
    const double many_before = work(many), one_before = work(one);
    absl::SleepFor(absl::Seconds(8));
    const double ratio = (work(many) - many_before) / (work(one) - one_before);
    absl::PrintF("  beside %d other users, 20 runs get %.2f times the steps of one; %s\n",
                 bystanders, ratio,
                 bench.scoreboard.Require("within a quarter",
                                          ratio < kMostUnfair && 1 / ratio < kMostUnfair));
  }
}

}  // namespace atwood
