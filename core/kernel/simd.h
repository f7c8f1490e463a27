// The vector code: the tape interpreter and the sums over the stages of a step. It is compiled once
// for each instruction set, and the best that the processor has is chosen at run time. No lane's
// result depends on what another holds, except where a function is said to sum across them.

#ifndef ATWOOD_CORE_KERNEL_SIMD_H_
#define ATWOOD_CORE_KERNEL_SIMD_H_

#include "absl/strings/string_view.h"
#include "core/kernel/convergence.h"
#include "core/kernel/lanes.h"
#include "core/kernel/tape.h"

namespace atwood {

// For each of `count` components i:
//   increments[i] = (size weights) ∘ slopes[i]
//   stages[i] = start[i] + (carry[i] + Σ_j matrix[j] increments[i][j])
struct StageSum {
  LaneMatrix matrix;
  // The same as Simd::cross arranges it, without the weights and with them.
  LaneMatrix crossed, weighted;
  Lanes weights;
  double size;
  const Lanes* slopes;
  const double* start;
  const double* carry;
  const double* inverse_scales;
  Lanes* increments;  // Room to work in.
  Lanes* stages;
  int count;
};

// With at most this many stages, a step from a forecast has those of the next step in the lanes
// from this one on.
inline constexpr int kLanesAhead = 2;
constexpr bool LooksAhead(int stages) { return stages <= kLanesAhead; }

// The slopes of component i are expected to be Σ_k weights[k] past[i][k]. If the method looks
// ahead, they are expected to be what past[i][newest] has in the lanes ahead; that sum is then for
// the next step, once `weight_ahead` times those are added to it.
struct Forecast {
  const double* weights;
  const LaneMatrix* past;
  int newest;
  double weight_ahead;
  const StageSum* stages;  // For the iteration, with any lanes ahead.
  // Changes in a stage: one that ends the iteration, and one that may be round-off.
  double tolerance, noise;
  int max_passes;
};

struct Simd {
  void (*execute)(const Instruction* code, Lanes* registers);
  // Fills in `crossed` and `weighted` for the functions of this table.
  void (*cross)(StageSum& sum);
  // Returns the change in the stages: Σ |new - old| inverse_scales[i], over components and lanes.
  double (*sum_stages)(const StageSum& sum);
  // Starts the iteration of a step, with a routine that computes the slopes and has a kRelax for
  // each component. After `rough_passes` that are a little less exact, it goes on for as long as
  // the change falls and `convergence` is not spent. The change is as above, but over only the
  // vectors that hold the last four lanes.
  Convergence::Verdict (*relax)(const Instruction* code, Lanes* registers, const StageSum& sum,
                                int rough_passes, Convergence& convergence);
  // The end of the step: ends[i] + carries[i] = start[i] + carry[i] + Σ_j increments[i][j], with
  // the increments taken afresh from the slopes, and only what rounding cuts off in `carries`.
  void (*close)(const StageSum& sum, double* ends, double* carries);
  // out[i] = Σ_j matrix[j] in[i][j], for i < count.
  void (*transform)(const LaneMatrix& matrix, const Lanes* in, Lanes* out, int count);
  // out[i] = start[i] + h Σ_j matrix[j] in[i][j], for i < count.
  void (*extend)(const LaneMatrix& matrix, const Lanes* in, double h, const double* start,
                 Lanes* out, int count);
  // For Width::kHalf only. Guesses the stages from `forecast`, iterates with `code`, which computes
  // the slopes, and closes the step. Returns the number of passes, or 0 if they did not suffice.
  int (*step_from_forecast)(const Instruction* code, Lanes* registers, const StageSum& sum,
                            const Forecast& forecast, double* ends, double* carries);
  // basis[k] = ∫ P_k(2x - 1) dx from 0 to each of `limits`, P_k being Legendre's polynomials.
  void (*integrate_legendre)(const Lanes& limits, LaneMatrix& basis);
};

// Sums over j run over the first `columns` lanes, at most `width`. The result lasts for ever.
const Simd& SimdFor(Width width, int columns = kLanes);

// Of the code that is in use, such as "AVX2". The last bits of a run can depend on it.
absl::string_view InstructionSetName();

}  // namespace atwood

#endif  // ATWOOD_CORE_KERNEL_SIMD_H_
