// Follows the measurements from one start, by fitting ever longer stretches of them.
//
// Each stretch reaches as far as the fit of the one before still predicts the rows, so that it
// starts in the basin of its minimum. For regular motion the stretches grow geometrically. For
// chaotic motion they do not, and the shots are then cut into segments that are loosely joined.

#ifndef ATWOOD_CORE_ANALYSIS_FIT_STRETCHES_H_
#define ATWOOD_CORE_ANALYSIS_FIT_STRETCHES_H_

#include <functional>
#include <optional>
#include <vector>

#include "core/analysis/fit/minimizer.h"
#include "core/analysis/fit/motion.h"
#include "core/analysis/fit/starts.h"

namespace atwood::fit_internal {

// Residuals beyond the noise, as shares of a swing's amplitude.
inline constexpr double kCloseMisfit = 0.02;    // No other minimum is worth looking for.
inline constexpr double kStrictMisfit = 0.06;   // The motion follows the rows.
inline constexpr double kLenientMisfit = 0.95;  // It is better than no motion at all.

struct Attempt {
  std::vector<double> start;
  double first_stretch = 1;  // In swing times.
  double radius = 1;         // Of the first trust region.
  bool strict = true;        // A lenient attempt suits a model that lacks something.
  // A table that begins late is first fitted from a free state at its first row.
  bool detaches = true;
  // Whether segments are tried where one shot loses the rows, although it shows no sign of chaos.
  bool insists = false;
};

struct Track {
  Motion motion;  // The last that followed the rows, or else the first.
  bool complete = false;
  double share = 0;         // Of the rows, that it follows.
  double squares = 0;       // Their mean, with the weights of the search.
  bool lengthened = false;  // It follows more than the first stretch.
};

// For each entry of the state, how much a change of 1 moves a typical segment's weighted
// predictions. The flights must have sensitivities.
std::vector<double> StateWeights(const Motion& motion, const std::vector<double>& weights);

// Whether small errors grow exponentially along the segments of some table, whose flights must have
// sensitivities.
bool IsChaotic(const Motion& motion);

class Stretches {
 public:
  // `stepped` is called after each step, with the whole motion or else null.
  Stretches(Flights& flights, std::function<void(const Motion*)> stepped);

  Track Follow(const Attempt& attempt);
  // Looks for a lower minimum near that of a complete track which has one shot to a table.
  Track Hop(Track track);
  // Whether the rows are so noisy or so far apart that a false minimum could pass for noise.
  bool NoiseIsLarge() const;
  // Makes later fits go on as if the noise were small. It is overrated where rows are far apart,
  // and a fit then stops well short of its minimum.
  void Sharpen();
  // Fits all rows at once, with one shot to a table.
  Track FitWhole(const std::vector<double>& start, double misfit);
  // The mean square on the first stretch, before any step; infinite if the motion cannot be run.
  double FirstSquares(const Attempt& attempt);
  // Whether each table's residuals are within their noise and `misfit`.
  bool Follows(const Motion& motion, double misfit) const;
  Motion Whole(const std::vector<double>& numbers) const;
  Random& random() { return random_; }

 private:
  Motion FirstStretch(const Attempt& attempt) const;
  double NextRowTime(int table, double after) const;
  bool IsComplete(const Motion& motion) const;
  double InverseAllowance(int row, double misfit) const;
  Track TrackOf(Motion motion) const;
  std::optional<Descended> Fit(double radius, Motion& motion, bool numbers_fixed = false);
  bool FitsWithin(double misfit, Motion& motion);
  double EndOfPrediction(const std::vector<double>& numbers, const Segment& segment);
  bool Lengthen(double misfit, Motion& motion);
  bool FitFromDraws(const Motion& known, double misfit, Motion& motion);
  bool Attach(double misfit, Motion& motion);
  bool IsTooSensitive(const Motion& motion) const;
  bool Cut(Motion& motion);
  bool AddSegments(double length, const std::vector<double>& numbers, Chain& chain);
  bool FollowInSegments(Motion& motion);

  Flights& flights_;
  const Survey& survey_;
  std::function<void(const Motion*)> stepped_;
  Random random_;
  Objective objective_;
  std::vector<double> amplitudes_, times_;  // For each measurement.
  std::vector<double> segment_lengths_;     // For each table.
};

}  // namespace atwood::fit_internal

#endif  // ATWOOD_CORE_ANALYSIS_FIT_STRETCHES_H_
