// Compares atwood with its peers. Exits with 1 if a requirement is missed or a row fails, and with
// 2 for bad arguments.

#include <algorithm>
#include <cstdio>
#include <exception>
#include <string>
#include <vector>

#include "absl/strings/numbers.h"
#include "absl/strings/str_format.h"
#include "tests/bench/one_core.h"
#include "tests/bench/rows.h"

#ifdef ATWOOD_BENCH_SERVICE
#define ATWOOD_IF_SERVICE(row) row
#else
#define ATWOOD_IF_SERVICE(row) nullptr
#endif

namespace atwood {
namespace {

struct Row {
  std::string_view name;
  const char* title;
  void (*run)(Bench&);
};

template <void (*kRun)(Bench&)>
void OnOneCore(Bench& bench) {
  const OneCore core;
  kRun(bench);
}

constexpr Row kRows[] = {
    {"wide", "workloads of many kinds", OnOneCore<WideRow>},
    {"swinging", "the swinging Atwood machine to t = 10,000 s", OnOneCore<SwingingRow>},
    {"chain-2", "a chain of 2 links to t = 1,000 s", OnOneCore<Chain2Row>},
    {"chain-5", "a chain of 5 links to t = 1,000 s", OnOneCore<Chain5Row>},
    {"sweep", "1,024 swinging machines to t = 100 s", OnOneCore<SweepRow>},
    {"first-frame", "an unseen chain of 5 links, sent to a running server",
     ATWOOD_IF_SERVICE(FirstFrameRow)},
    {"glrk4", "the swinging machine at a step of 0.001 s to t = 1,000 s", OnOneCore<Glrk4Row>},
    {"stream", "one stream of frames from a server", ATWOOD_IF_SERVICE(StreamRow)},
    {"python", "a million frames, and a short run, from Python", ATWOOD_IF_SERVICE(PythonRow)},
    {"formats", "narrow and wide frames through each way out of a server",
     ATWOOD_IF_SERVICE(FormatsRow)},
    {"modes", "the modes and the derivation of small and large models",
     ATWOOD_IF_SERVICE(ModesRow)},
    {"two-cores", "the same sweep through servers", ATWOOD_IF_SERVICE(TwoCoresRow)},
    {"scaling", "the cost of a step for chains of 2 to 40 links", ScalingRow},
    {"springs", "the same for 16 to 256 masses on springs", SpringScalingRow},
    {"blocks", "elastic blocks that collide 31,415 times", BlocksRow},
    {"balls", "20 and 50 inelastic balls in a line, for 10 s", BallsRow},
    {"galton", "the cost of a step among 125 to 500 pegs", GaltonRow},
    {"stiff-1", "a driven oscillator in heavy damping, to t = 100 s",
     OnOneCore<StiffOscillatorRow>},
    {"stiff-40", "40 masses on stiff, damped springs, to t = 100 s", OnOneCore<StiffChainRow>},
    {"fit-string", "3 unknowns of a massive string, from 99 rows", OnOneCore<StringFitRow>},
    {"fit-pendulum", "6 unknowns of a damped pendulum, from 4,206 rows", OnOneCore<PendulumFitRow>},
    {"fit-long", "the same, from 100,000 rows", OnOneCore<LongFitRow>},
    {"classroom", "1,000 paced streams for a minute, beside 20 greedy users",
     ATWOOD_IF_SERVICE(ClassroomRow)},
    {"http-classroom", "the same, with the 1,000 streams on the HTTP port",
     ATWOOD_IF_SERVICE(HttpClassroomRow)},
    {"own-models", "the same over gRPC, with a model of their own for each student",
     ATWOOD_IF_SERVICE(OwnModelsRow)},
    {"fitting-class", "200 students who fit without a pause, beside 800 paced streams",
     ATWOOD_IF_SERVICE(FittingClassRow)},
    {"fairness", "a user with 20 long runs against a user with one",
     ATWOOD_IF_SERVICE(FairnessRow)},
    {"saturation", "ever more paced streams, until they are late",
     ATWOOD_IF_SERVICE(SaturationRow)},
    {"answers", "symbolic answers, by the server's processor time", ATWOOD_IF_SERVICE(AnswersRow)},
    {"class", "1,000 students' six-part assignments, by the server's processor time",
     ATWOOD_IF_SERVICE(ClassRow)},
    {"sheets", "1,000 students' sheets of five problems, by the server's processor time",
     ATWOOD_IF_SERVICE(SheetsRow)},
    {"costliest", "long, deep and explosive answers, by the server's processor time",
     ATWOOD_IF_SERVICE(CostliestRow)}};

void PrintUsage(std::FILE* out) {
  absl::FPrintF(out, "Usage: ./dev bench [--rounds N] [ROW...]\n\nThe rows, all by default:\n");
  for (const Row& row : kRows) absl::FPrintF(out, "  %-14s %s\n", std::string(row.name), row.title);
}

int Mistake(const std::string& message) {
  absl::FPrintF(stderr, "atwood-bench: %s\n", message);
  PrintUsage(stderr);
  return 2;
}

void Measure(const Row& row, Bench& bench) {
  const std::string name(row.name);
  absl::PrintF("\n%s: %s\n", name, row.title);
  std::fflush(stdout);
  bench.scoreboard.BeginRow(name);
  if (row.run == nullptr) {
    absl::PrintF("  %s\n", bench.scoreboard.Skip("the row", "the server is not built"));
    return;
  }
  try {
    row.run(bench);
  } catch (const std::exception& error) {
    absl::PrintF("  %s\n", bench.scoreboard.Require(
                               absl::StrFormat("running to the end (%s)", error.what()), false));
  }
}

int Main(const std::vector<std::string>& arguments) {
  Bench bench;
  std::vector<Row> rows;
  for (auto next = arguments.begin(); next != arguments.end(); ++next) {
    if (*next == "--help" || *next == "-h") {
      PrintUsage(stdout);
      return 0;
    }
    if (*next == "--rounds") {
      ++next;
      if (next == arguments.end() || !absl::SimpleAtoi(*next, &bench.rounds) || bench.rounds < 1) {
        return Mistake("--rounds needs a whole number, 1 or more");
      }
      continue;
    }
    const Row* row = std::ranges::find(kRows, *next, &Row::name);
    if (row == std::end(kRows)) return Mistake("unknown row `" + *next + "`");
    rows.push_back(*row);
  }
  if (rows.empty()) rows.assign(std::begin(kRows), std::end(kRows));

  absl::PrintF(
      "Times are medians of %d interleaved rounds, and ratios are medians of those within a "
      "round.\n"
      "Errors are those of the energy, relative: the largest at any step for atwood and the plain\n"
      "GLRK4, and that at the end for the other peers. In `wide`, heyoka's is the largest at 100\n"
      "instants, and a driven model's is that of its coordinate at the end. A fit's is in\n"
      "standard errors.\n",
      bench.rounds);
  for (const Row& row : rows) Measure(row, bench);
  return bench.scoreboard.Conclude() ? 0 : 1;
}

}  // namespace
}  // namespace atwood

int main(int argc, char** argv) { return atwood::Main({argv + 1, argv + argc}); }
