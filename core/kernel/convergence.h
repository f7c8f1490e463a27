// Follows the changes that the passes of a fixed-point iteration make, and says when to end it.

#ifndef ATWOOD_CORE_KERNEL_CONVERGENCE_H_
#define ATWOOD_CORE_KERNEL_CONVERGENCE_H_

#include <limits>

namespace atwood {

struct ConvergenceBounds {
  double tolerance;  // A change that ends the iteration.
  double round_off;  // One that ends it if the changes have stopped falling.
  // One that ends it if the next is foretold to be within `leftover`. 0 for no foretelling.
  double foretelling;
  double leftover;
  int max_passes;
};

class Convergence {
 public:
  enum class Verdict { kFalling, kConverged, kStalled, kNotFinite };

  // `bounds` must outlive this.
  explicit Convergence(const ConvergenceBounds& bounds) : bounds_(&bounds) {}

  // Counts a pass that made this change.
  Verdict Judge(double change) {
    ++passes_;
    const ConvergenceBounds& bounds = *bounds_;
    if (change <= bounds.tolerance) return Verdict::kConverged;
    // What is left is about the next change. The worse of the last two ratios foretells that, or
    // the only one if the very first pass was nearly enough.
    if (change <= bounds.foretelling && (passes_ == 2 ? last_ : before_last_) < kUnknown &&
        change * change <= bounds.leftover * last_ &&
        change * last_ <= bounds.leftover * before_last_) {
      return Verdict::kConverged;
    }
    // Errors pass from q to p and back, so progress shows over two passes rather than one.
    const bool falls = change < before_last_;
    before_last_ = last_;
    last_ = change;
    if (falls) return Verdict::kFalling;
    if (change <= bounds.round_off) return Verdict::kConverged;
    return change < kUnknown ? Verdict::kStalled : Verdict::kNotFinite;
  }

  void CountUnmeasured(int passes) { passes_ += passes; }
  // For when later changes will be measured on other scales.
  void Forget() { before_last_ = last_ = kUnknown; }

  int passes() const { return passes_; }
  bool spent() const { return passes_ >= bounds_->max_passes; }

 private:
  static constexpr double kUnknown = std::numeric_limits<double>::infinity();

  const ConvergenceBounds* bounds_;
  double last_ = kUnknown, before_last_ = kUnknown;
  int passes_ = 0;
};

}  // namespace atwood

#endif  // ATWOOD_CORE_KERNEL_CONVERGENCE_H_
