// The derivatives of a motion by one number, from the differences of neighbouring motions.
//
// Call the "reach" R of a number the change in it that would alter the motion by its own size, at
// the present slope, and L the change over which that slope holds, which is at most R or the size
// of the number. With a relative noise η in the motion, a step h has the relative error
//
//   η R / h + h / L   (forward)        η R / h + (h / L)²   (central)
//
// The step makes the two terms equal. R and η are measured and remembered, so units, a value of 0
// and the length of the stretch do not matter, and a step seldom has to be taken again.
//
// Where one neighbour has an impact on the other side of a measured time, that time has the
// difference with the other neighbour alone.

#ifndef ATWOOD_CORE_ANALYSIS_FIT_SHOTS_DIFFERENCES_H_
#define ATWOOD_CORE_ANALYSIS_FIT_SHOTS_DIFFERENCES_H_

#include <array>
#include <optional>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "core/analysis/fit/shots/motion.h"

namespace atwood::shots_internal {

// A number on which the motion depends.
struct Variable {
  double value = 0;
  // What it is usually about, for one whose sign may matter; 0 for one that has no such size.
  double usual_size = 0;
  std::optional<double> reach;  // As last measured; infinite if it had no effect.
};

class Differences {
 public:
  // Follows the motion with the variable at another value.
  using Neighbour = absl::FunctionRef<absl::Status(double value, Motion& motion)>;

  // The first two must last until the next call. `sizes` has the largest measurement of each
  // series.
  void Centre(const Stretch& stretch, const Motion& motion, absl::Span<const double> sizes,
              bool central);

  // The size of each series, and then those of the coordinates and of the rates.
  absl::Span<const double> scales() const { return scales_; }
  // The most by which `variable` could change and still be much the same.
  double SizeOf(const Variable& variable) const;

  // The relative noise in the motion, given one that differs from it by roundings and by its steps.
  double NoiseFrom(const Motion& shaken) const;

  // Finds slopes() and the variable's reach. Returns the error, as in Shot::sensitivity_errors.
  absl::StatusOr<double> Differentiate(Variable& variable, double noise, Neighbour neighbour);
  // One for each cell of the motion.
  absl::Span<const double> slopes() const { return slopes_; }

 private:
  struct Side {
    double step = 0;  // 0 if there is no such motion.
    Motion motion;
  };
  // How far one step changes the motion, as shares of its size.
  struct Response {
    double overall = 0;
    double measured = 0;  // In the series alone.
    double bend = 0;      // The second difference there, if there is one.
    bool second_order = false;
  };

  // That of a variable which has none of its own.
  double AnySize(const Variable& variable) const;
  // Follows the neighbours. Without `may_go_back`, both are on the side of `step`.
  absl::Status Surround(double value, double step, bool may_go_back, Neighbour neighbour);
  // Whether the first neighbour may have a jump on the other side of a measured time.
  bool MayStraddle() const;
  // Calls visit(cell, group, time) in order of time. A group is a series, or else all the
  // coordinates or all the rates at the end.
  template <typename Visit>
  void ForEachCell(const Visit& visit) const;
  Response FindSlopes(double noise);

  const Stretch* stretch_ = nullptr;
  const Motion* centre_ = nullptr;
  bool central_ = false;
  std::vector<double> scales_;  // Of each group.
  std::array<Side, 2> sides_;
  std::vector<double> slopes_;
};

}  // namespace atwood::shots_internal

#endif  // ATWOOD_CORE_ANALYSIS_FIT_SHOTS_DIFFERENCES_H_
