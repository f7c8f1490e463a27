// The rows of the benchmark. Each prints its figures, and throws if a job cannot be done.

#ifndef ATWOOD_TESTS_BENCH_ROWS_H_
#define ATWOOD_TESTS_BENCH_ROWS_H_

#include "tests/bench/python_peer.h"
#include "tests/bench/scoreboard.h"

namespace atwood {

inline constexpr char kSwingingFile[] = "tests/data/reference/swinging-atwood.yaml";
inline constexpr char kChain2File[] = "tests/bench/models/chain-2.yaml";
inline constexpr char kChain5File[] = "tests/bench/models/chain-5.yaml";

// Over these values of M, hardly a run ends early at one of the model's stops.
inline constexpr char kSweepFirst[] = "4 kg";
inline constexpr char kSweepLast[] = "6 kg";
inline constexpr int kSweepPoints = 1024;
inline constexpr double kSweepEndTime = 100;

struct Bench {
  int rounds = 11;
  // For the rows that keep to one core.
  PythonPeer heyoka{"heyoka"};
  PythonPeer scipy{"scipy"};
  Scoreboard scoreboard;
};

void SwingingRow(Bench& bench);
void Chain2Row(Bench& bench);
void WideRow(Bench& bench);
void Chain5Row(Bench& bench);
void Glrk4Row(Bench& bench);
void SweepRow(Bench& bench);
void ScalingRow(Bench& bench);
void SpringScalingRow(Bench& bench);
void BlocksRow(Bench& bench);
void BallsRow(Bench& bench);
void GaltonRow(Bench& bench);
void StiffOscillatorRow(Bench& bench);
void StiffChainRow(Bench& bench);
void StringFitRow(Bench& bench);
void PendulumFitRow(Bench& bench);
void LongFitRow(Bench& bench);

// These go through real servers, and exist only if the service is built.
void FirstFrameRow(Bench& bench);
void StreamRow(Bench& bench);
void PythonRow(Bench& bench);
void FormatsRow(Bench& bench);
void ModesRow(Bench& bench);
void TwoCoresRow(Bench& bench);
void ClassroomRow(Bench& bench);
void HttpClassroomRow(Bench& bench);
void OwnModelsRow(Bench& bench);
void FittingClassRow(Bench& bench);
void FairnessRow(Bench& bench);
void SaturationRow(Bench& bench);
void AnswersRow(Bench& bench);
void ClassRow(Bench& bench);
void SheetsRow(Bench& bench);
void CostliestRow(Bench& bench);

}  // namespace atwood

#endif  // ATWOOD_TESTS_BENCH_ROWS_H_
