// A trial motion: a number for each unknown, and for each table a chain of segments, each of which
// is one shot. With one segment to a table this is single shooting, and otherwise multiple
// shooting.

#ifndef ATWOOD_CORE_ANALYSIS_FIT_MOTION_H_
#define ATWOOD_CORE_ANALYSIS_FIT_MOTION_H_

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "core/analysis/fit/problem/fit_problem.h"
#include "core/analysis/fit/shots/shot.h"
#include "core/analysis/fit/survey.h"

namespace atwood::fit_internal {

// A shot, with what it was made from.
struct Flight {
  std::vector<double> numbers, state;
  double begin = 0, end = 0, tolerance = 0;
  bool with_sensitivities = false;
  int64_t work = 0;
  fit::Shot shot;
  // For each prediction, its place among all measurements, and the measurement less it.
  std::vector<int> rows;
  std::vector<double> residuals;
  std::vector<int> unknowns;  // Those that are shared, or are its table's own.
};

struct Segment {
  int table = 0;
  double begin = 0, end = 0;
  std::vector<double> state;             // At `begin`. Empty for the model's own start.
  std::shared_ptr<const Flight> flight;  // The last that was made, which may be out of date.
};

// Each segment begins just after the end of the one before it.
using Chain = std::vector<Segment>;

struct Motion {
  bool segmented() const;

  std::vector<double> numbers;
  std::vector<Chain> chains;
};

// Makes the shots of one search, and counts its work.
class Flights {
 public:
  // `spend` is as fit::Spend.
  Flights(const FitProblem& problem, const Survey& survey, std::function<bool(int64_t)> spend);

  const FitProblem& problem() const { return problem_; }
  const Survey& survey() const { return survey_; }
  int64_t work() const { return work_; }
  // Why the last shot that failed did so.
  const std::string& fault() const { return fault_; }

  // Once this much has been spent in all, or `spend` has given false, every shot fails.
  void set_work_limit(int64_t limit) { work_limit_ = limit; }
  bool stopped() const { return cancelled_ || work_ > work_limit_; }
  void set_tolerance(double tolerance) { tolerance_ = tolerance; }
  double tolerance() const { return tolerance_; }

  bool Spend(int64_t work);
  // Brings the segment's flight up to date. False, with no change, if the motion cannot be run or
  // takes far more work than its last flight did.
  bool Fly(const std::vector<double>& numbers, bool with_sensitivities, Segment& segment);
  bool Fly(bool with_sensitivities, Motion& motion);
  // Each measurement less its prediction, or NaN where the flights do not reach.
  std::vector<double> Residuals(const Motion& motion) const;

 private:
  int64_t WorkAllowed(const Segment& segment) const;

  const FitProblem& problem_;
  const Survey& survey_;
  std::function<bool(int64_t)> spend_;
  fit::Shooter shooter_;
  int64_t work_ = 0, work_limit_ = 0;
  bool cancelled_ = false;
  double tolerance_ = 0;
  std::string fault_;
};

}  // namespace atwood::fit_internal

#endif  // ATWOOD_CORE_ANALYSIS_FIT_MOTION_H_
