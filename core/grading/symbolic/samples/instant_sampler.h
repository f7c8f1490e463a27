// Samples for a symbolic part with `at`. Each is the state at that instant of a real run, whose
// parameters and initial values are drawn at random.
//
// A formula for an event holds in one regime: the ball slides and then rolls, or it never leaves
// the track. So a run counts only if the same contacts and frictions change on the way, in the same
// order, as at the model's own values or in one of its variants.

#ifndef ATWOOD_CORE_GRADING_SYMBOLIC_SAMPLES_INSTANT_SAMPLER_H_
#define ATWOOD_CORE_GRADING_SYMBOLIC_SAMPLES_INSTANT_SAMPLER_H_

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "core/grading/number/instant.h"
#include "core/grading/symbolic/samples/sampler.h"
#include "core/grading/symbolic/samples/seeded_random.h"

namespace atwood {

// All its runs share one allowance of about a second. Not thread-safe.
class InstantSampler {
 public:
  // A sample at which one of `keys` is not known to about eight digits is dropped. `uses` are any
  // other formulas that will be evaluated. It is a fault if the instant does not come at the
  // model's own values. The first three arguments outlive the result.
  static absl::StatusOr<InstantSampler> Make(const Assignment& assignment, const Part& part,
                                             Setup& setup, absl::Span<const Expr> keys,
                                             std::vector<Expr> uses);

  // Samples have only their `point`, and no two share their parameters. An initial value that the
  // model gives as a number, and that is not in `vary`, keeps that value unless it is `moved`.
  absl::StatusOr<SampleSet> Draw(std::optional<Expr> moved = std::nullopt);
  // The symbols of those initial values.
  std::vector<Expr> HeldStarts() const;

  // The state at the instant, for the free parameters and initial values that `start` has, and with
  // `at: t` for its time. Nothing if the instant does not come in the same regime. The radii allow
  // for the error of a short run; if `measured`, a second run shows how much this one magnifies it.
  std::optional<Point> Follow(Point start, bool measured);
  // The indices of the free parameters that change one of the keys at `sample`.
  std::vector<int> ParametersThatMatter(const Sample& sample);
  // Whether `assume` holds at `point`, or only that part of it which needs no state.
  bool IsAssumed(const Point& point, bool with_state) const;
  int64_t work_left() const { return work_; }
  bool spent() const { return work_ <= 0; }

 private:
  // A value that may be set.
  struct Input {
    std::string name;
    Expr symbol;
    size_t index;  // Among the parameters, and then the values of Values::GivenStart.
    bool angle = false;
    bool drawn = true;  // Otherwise it is as in the model, or in a variant.
  };

  InstantSampler(const Assignment& assignment, const Part& part, const Setup& setup,
                 TrueMotion motion, AskedInstant instant);

  absl::Status LearnRegimes();
  std::optional<Point> DrawStart(int failures, std::optional<Expr> moved);
  double DrawNear(double own, bool angle, int failures);
  std::optional<Point> Complete(Point start);
  std::optional<MotionToInstant> RunOnce(Values values, const Point& start);
  Point PointOf(const Values& values) const;
  Point WithState(Point point, const MotionToInstant& reached,
                  absl::Span<const double> other) const;

  const Assignment* assignment_;
  const Part* part_;
  const Setup* setup_;
  TrueMotion motion_;
  AskedInstant instant_;
  std::vector<Input> inputs_;
  std::set<std::string> regimes_;
  Circuit ties_, keys_, margins_;
  // For each of the margins: whether it uses the state, and whether it is then left out because the
  // model's own motion does not keep it.
  std::vector<bool> of_state_, ignored_, strict_;
  samples_internal::SeededRandom random_;
  int drawn_ = 0;
  int64_t work_, work_for_run_ = 0;
};

// Whether a right answer to a part with `at` may have numbers that stand for quantities with units:
// a time such as `2 s`, or an initial value that is the same for every student.
bool MayNeedNumbers(const Assignment& assignment, const Part& part, const Setup& setup);

}  // namespace atwood

#endif  // ATWOOD_CORE_GRADING_SYMBOLIC_SAMPLES_INSTANT_SAMPLER_H_
