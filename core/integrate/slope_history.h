// A first guess for steps of one size, from the steps before.
//
// The slope at a given stage is a smooth function of the step's number, so a polynomial through its
// last eight values foretells the next far better than the collocation polynomial of a method with
// few stages can. With small steps the guess is good to round-off.

#ifndef ATWOOD_CORE_INTEGRATE_SLOPE_HISTORY_H_
#define ATWOOD_CORE_INTEGRATE_SLOPE_HISTORY_H_

#include <algorithm>
#include <cstring>
#include <vector>

#include "absl/types/span.h"
#include "core/kernel/lanes.h"

namespace atwood {

class SlopeHistory {
 public:
  // For at most four stages.
  explicit SlopeHistory(int components) : past_(components, LaneMatrix{}) {}

  void Clear() { known_ = 0; }
  // Notes the slopes of the step just taken.
  void Add(absl::Span<const Lanes> slopes) {
    newest_ = (newest_ + 1) % kLanes;
    known_ = std::min(known_ + 1, kLanes);
    for (size_t i = 0; i < slopes.size(); ++i) {
      std::memcpy(past_[i][newest_].data(), slopes[i].data(), sizeof(Lanes) / 2);
    }
  }
  bool full() const { return known_ == kLanes; }

  // As in a Forecast.
  const LaneMatrix* past() const { return past_.data(); }
  const double* weights() const {
    // The eighth difference is taken to vanish. These are its weights, oldest first, and again.
    static constexpr double kWeights[] = {-1, 8, -28, 56, -70, 56, -28, 8,
                                          -1, 8, -28, 56, -70, 56, -28, 8};
    return &kWeights[kLanes - 1 - newest_];
  }

 private:
  std::vector<LaneMatrix> past_;  // For each component, a ring of steps.
  int newest_ = 0;
  int known_ = 0;
};

}  // namespace atwood

#endif  // ATWOOD_CORE_INTEGRATE_SLOPE_HISTORY_H_
