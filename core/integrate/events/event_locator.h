// Finds every instant in a step at which one of the watched functions g(t, y) changes sign.
//
// The step is scanned in windows, and in each a Chebyshev series stands in for g (Boyd, "Finding
// the zeros of a univariate equation", SIAM Review 55, 2013):
//
// 1. g is fitted on the dense output, which is cheap. Most fits plainly keep clear of zero.
// 2. If another fit does not resolve its function, the window is halved.
// 3. The rest are fitted again on partial steps, which have the full accuracy of the method.
// 4. Between the turning points of a fit g is monotonic, and a change of sign there is narrowed to
//    round-off on partial steps.
//
// A function changes sign when it gets beyond its own round-off on the other side. So a zero at a
// step's boundary counts once, and neither a zero at the start of the run nor a touch counts at
// all.

#ifndef ATWOOD_CORE_INTEGRATE_EVENTS_EVENT_LOCATOR_H_
#define ATWOOD_CORE_INTEGRATE_EVENTS_EVENT_LOCATOR_H_

#include <optional>
#include <utility>
#include <vector>

#include "core/integrate/events/chebyshev.h"
#include "core/integrate/steppers/stepper.h"
#include "core/mechanics/equations/watch.h"
#include "core/numeric/bracket.h"

namespace atwood {

// An instant in a step at which a watched function changes sign.
struct Root {
  Watch watch;
  int function = 0;    // Its place among the program's watches.
  double offset = 0;   // From the start of the step.
  int sign = 0;        // That the function has afterwards.
  bool counts = true;  // If not, the function takes that sign without crossing zero.
};

class EventLocator {
 public:
  // `adaptive` says that the stepper chooses its steps, so that its dense output is good to many
  // digits. `dynamics` and `stepper` must outlive this.
  EventLocator(Dynamics& dynamics, Stepper& stepper, bool adaptive);

  // Opens the step of no length with which a run starts, and takes the signs there. Returns the
  // first stop that holds already.
  std::optional<Root> Begin(const Step& step);

  // The next three go on from a state that is not the end of the last step, and keep the signs.
  //
  // From `state`, at which the last step was cut short.
  void Resume(const State& state);
  // From the start of `step`, which has no length and is now the open one.
  void Jump(const Step& step);
  // From `state`, at which the contacts or the switches have changed. An event that fired within
  // `slack` of it counts as a touch. The next window is fitted on partial steps, and is at most
  // `window` long.
  void Rebound(const State& state, double slack, double window);

  // `step` must stay unchanged until the next call of this.
  void Open(const Step& step);
  // The offset up to which every root has been found.
  double scanned() const { return scanned_; }
  // Examines the next window, once the roots found so far have been taken. The work is bounded.
  void Scan();
  // At `offset`, the very end of a run, adds as roots the functions that have come to zero there.
  void CloseRun(double offset);

  // The earliest root not yet taken, or null.
  const Root* next() const { return roots_.empty() ? nullptr : &roots_.back(); }
  Root Take();

  // A run that is restored from its state takes the open step again. Mark notes what the search
  // knows as a step opens, VisitPortable saves or restores that, and BeginAtMark goes on from it.
  void Mark();
  void VisitPortable(Archive& archive);
  void BeginAtMark(const Step& step);
  // Saves or restores all else that the bits of later results depend on. `in_step` says whether a
  // step is open.
  void VisitExact(Archive& archive, bool in_step);
  void VisitRoot(Archive& archive, Root& root) const;

 private:
  enum class Shape { kClear, kMonotonic, kUnclear };

  // A function that varies much faster than the window is wide gives samples that look random. It
  // would take a freak for their fit to have a tail this many times smaller than its distance from
  // zero.
  static constexpr double kTailSafety = 300;

  // Of a measurement of the noise, for crossings that are plain.
  static constexpr int kMostReuses = 63;

  struct Function {
    Watch watch;
    int sign = 0;  // 0 until it has been beyond its round-off.
    double start_value = 0;
    double end_value = 0;
    double last_variation;
    double taken_at = -1;  // The time of its last root.
    Shape shape = Shape::kClear;
    events_internal::ChebyshevSeries fit;
    int marked_sign = 0;
    double marked_root = -1;
  };

  Root RootOf(int index, double offset, int sign, bool counts = true) const {
    return {functions_[index].watch, index, offset, sign, counts};
  }
  absl::Span<const Lanes> Observe() { return dynamics_.Observe(dynamics_.program().watched); }
  // The true state at `offset`, which is not finite if that step fails.
  const State& StateAt(double offset);
  double ValueAt(int index, double offset);
  // The same, for an offset at which many functions are wanted in a row.
  double SharedValueAt(int index, double offset);
  // These two work at the states that the dynamics hold.
  void TakeStartValues();
  void MeasureNoise(double offset);
  // The same, at the samples of a window. A sample that falls within a rounding of a jump makes the
  // whole jump look like noise, which would hide it until the next window. So if the noise has
  // leapt, this shortens the window, which moves the samples, and returns false.
  bool MeasureNoiseInWindow(double offset, double width);
  double RoundOffOf(int index) const;
  // Whether every function that may cross is far above the noise that was last measured, at both
  // ends of the window. That need not then be measured again.
  bool AreFarAboveNoise() const;
  int SignOf(int index, double value) const;

  // Whether the step stays in the box about `anchor_`.
  bool StaysInBox(const Step& step) const;

  // Returns the worst of the shapes that it finds.
  Shape FitDenseOutput(double begin, double end);
  void FitPartialSteps(double begin, double end);
  bool Resolved(int index) const;
  void FindRoots(double begin, double end);
  // Only those up to `limit`.
  void FindRootsOf(int index, double begin, double end, double limit);
  // A small obstacle, or a brief event, is a turning point that only just passes zero. This moves
  // `sample` nearer to the true one, within `bounds`, and returns the sign that the function has
  // there. It has `sign` round about.
  int LookCloser(int index, std::pair<double, double> bounds, double window, int sign,
                 FunctionValue& sample);
  // Whether the change of sign that was `found` in `searched` is no passage through zero.
  bool Leaps(int index, const Bracket& searched, const Bracket& found);
  // Closes in on the root of a monotonic function, with eight samples at a time. `bracket` is the
  // window.
  Bracket NarrowInLanes(int index, Bracket bracket, double tolerance);
  Root Locate(int index, Bracket bracket, int sign);

  Dynamics& dynamics_;
  Stepper& stepper_;
  const bool adaptive_;
  const events_internal::ChebyshevFit chebyshev_;
  std::vector<Function> functions_;
  std::vector<double> noise_;  // Of each function.
  int reuses_of_noise_ = kMostReuses;
  std::vector<double> kept_noise_, shared_values_;
  double shared_offset_ = -1;
  std::vector<double> spread_;  // Of each component of the state.
  std::vector<Root> roots_;     // Latest first.
  const Step* step_ = nullptr;
  double scanned_ = 0;
  double window_;
  bool resumed_ = false;  // These two last for one window.
  bool after_change_ = false;
  double marked_window_ = 0;  // 0 unless the modes had just changed.
  // Where the functions are all linear in the coordinates, none can change sign while those stay
  // within `radius_` of `anchor_`, and such a step needs no search at all.
  std::vector<double> gains_;
  std::vector<double> anchor_;
  double radius_ = 0;
  bool was_in_box_ = false;  // In the last step.
  State scratch_;
  StateQueue queue_;
};

}  // namespace atwood

#endif  // ATWOOD_CORE_INTEGRATE_EVENTS_EVENT_LOCATOR_H_
