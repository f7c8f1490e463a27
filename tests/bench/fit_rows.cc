// Fits against SciPy's least_squares over solve_ivp. Each side's time includes reading the table.
// Ours starts from the model's rough values, with the model compiled, as a server keeps it. SciPy
// starts at the answer. An error is the largest departure from that answer, in its standard errors.

#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <memory>
#include <optional>
#include <random>
#include <stdexcept>
#include <string>
#include <vector>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "core/analysis/fit/fit.h"
#include "tests/bench/contest.h"
#include "tests/bench/rows.h"
#include "tests/core/harness.h"

namespace atwood {
namespace {

constexpr Goal kTimesScipy = {50};
constexpr double kFitAccuracy = 0.1;  // In standard errors, as in peers/scipy_fits.py.

struct FitJob {
  std::string peer_model;  // Its name in peers/scipy_fits.py.
  std::string model, table;
  std::vector<std::string> free;
};

FitResult FitTo(const std::shared_ptr<const System>& system, const FitJob& job) {
  Fit fit(OrFail(MakeFitProblem(system, {.free = job.free, .tables = {{"table", job.table}}})));
  while (fit.Advance(kWorkPerMillisecond)) {
  }
  if (fit.result().outcome != FitResult::Outcome::kFitted) {
    throw std::runtime_error(fit.result().reason);
  }
  return fit.result();
}

// One field of each fitted value, as a tuple for Python.
std::string TupleOf(const FitResult& result, std::optional<double> FittedValue::* field) {
  std::string tuple = "(";
  for (const FittedValue& each : result.values) {
    absl::StrAppendFormat(&tuple, "%.17g,", (each.*field).value());
  }
  return tuple + ")";
}

// Returns the seconds of a first fit, which include those of deriving and compiling the model.
double HoldFitContest(Bench& bench, const FitJob& job, const Goal& goal) {
  const std::filesystem::path path = std::filesystem::temp_directory_path() /
                                     absl::StrCat("atwood-bench-", getpid(), "-", job.table.size());
  const absl::Cleanup remove_table = [&] { std::filesystem::remove(path); };
  std::ofstream(path) << job.table;

  std::shared_ptr<const System> system;
  FitResult result;
  const Timing first = Timed([&] {
    system = OrFail(CompileModel(job.model));
    result = FitTo(system, job);
    return 0.0;
  });
  // SciPy looks for the answer from our values, at its tightest tolerance.
  const std::string values = TupleOf(result, &FittedValue::value);
  const std::string problem =
      absl::StrFormat("'%s' '%s' %s", job.peer_model, path.string(), values);
  const Contestant judge =
      bench.scipy.Enter({}, absl::StrFormat("fit_miss %s %s %s", problem, values,
                                            TupleOf(result, &FittedValue::uncertainty)));
  const double miss = judge.run ? judge.run().energy_error : 0;
  const auto ours = [&] {
    FitTo(system, job);
    return miss;
  };
  HoldContest({{.name = "atwood, from rough guesses", .run = [&] { return Timed(ours); }},
               bench.scipy.Enter({"DOP853, from the answer", goal}, "fit " + problem)},
              bench.rounds, bench.scoreboard);
  absl::PrintF("  %-52s %9.4f s\n", "atwood, with an unseen model", first.seconds);
  const std::string condition = "values and errors within a tenth of a standard error";
  absl::PrintF("  %s\n", judge.run ? bench.scoreboard.Require(condition, miss <= kFitAccuracy)
                                   : bench.scoreboard.Skip(condition, "the peer did not run"));
  return first.seconds;
}

// A long pendulum with linear and quadratic drag, filmed for 58 swings, with the values and the
// scatter of a real one.
FitJob FilmedPendulum(int rows) {
  constexpr double kSeconds = 140.2, kScatter = 1.7e-3;
  FitJob job = {"pendulum",
                ProjectFile("tests/bench/models/filmed-pendulum.yaml"),
                "t\tx\n",
                {"w2", "gamma", "beta", "x0", "theta", "theta'"}};
  const Trajectory motion =
      Simulate(job.model, {.end_time = kSeconds, .frame_interval = kSeconds / (rows - 1)},
               {{"w2", "6.773"},
                {"gamma", "0.0028"},
                {"beta", "0.0235"},
                {"x0", "0.0003"},
                {"theta", "0.28"},
                {"theta'", "-0.013"}});
  const std::vector<double> times = motion.Column("t"), places = motion.Column("x");
  std::mt19937 random(1);
  std::normal_distribution<double> noise(0, kScatter);
  for (size_t i = 0; i < times.size(); ++i) {
    absl::StrAppendFormat(&job.table, "%.16g\t%.16g\n", times[i], places[i] + noise(random));
  }
  return job;
}

}  // namespace

void StringFitRow(Bench& bench) {
  HoldFitContest(bench,
                 {"string",
                  ProjectFile("tests/data/fits/massive-string.yaml"),
                  ProjectFile("tests/data/fits/massive-string.txt"),
                  {"lambda", "I", "x"}},
                 kTimesScipy);
}

void PendulumFitRow(Bench& bench) { HoldFitContest(bench, FilmedPendulum(4206), kTimesScipy); }

void LongFitRow(Bench& bench) {
  const double seconds = HoldFitContest(bench, FilmedPendulum(100'000), {});
  absl::PrintF("  %s\n", bench.scoreboard.Require("a fit in under 5 s", seconds < 5));
}

}  // namespace atwood
