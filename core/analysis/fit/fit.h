// Fits a model to measurements by least squares, a bounded amount of work at a time.

#ifndef ATWOOD_CORE_ANALYSIS_FIT_FIT_H_
#define ATWOOD_CORE_ANALYSIS_FIT_FIT_H_

#include <cstdint>
#include <memory>
#include <vector>

#include "core/analysis/fit/problem/fit_problem.h"
#include "core/analysis/fit/problem/fit_result.h"

namespace atwood {

struct FitProgress {
  int iterations = 0;
  double share = 0;            // Of the measurements, that is being fitted.
  std::vector<double> values;  // One for each unknown.
};

// Not thread-safe, but it may pass from one thread to another between calls, and be destroyed
// unfinished. Its result does not depend on how the work is sliced.
class Fit {
 public:
  explicit Fit(FitProblem problem);
  ~Fit();

  const FitProblem& problem() const;
  // Spends about `work`, as a Run counts it. Returns false once there is a result.
  bool Advance(int64_t work);
  FitProgress progress() const;
  // The motion so far, or the fitted one, for each series. It has a few thousand points at most.
  std::vector<FitCurve> Curves() const;
  const FitResult& result() const;

 private:
  class Slices;
  std::unique_ptr<Slices> slices_;
};

}  // namespace atwood

#endif  // ATWOOD_CORE_ANALYSIS_FIT_FIT_H_
