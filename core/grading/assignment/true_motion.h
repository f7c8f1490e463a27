// Integrates a part's system, to give the motion that a number or a table is compared with.

#ifndef ATWOOD_CORE_GRADING_ASSIGNMENT_TRUE_MOTION_H_
#define ATWOOD_CORE_GRADING_ASSIGNMENT_TRUE_MOTION_H_

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "core/grading/assignment/setup.h"
#include "core/integrate/run.h"

namespace atwood {

inline constexpr Dimension kFrequencyDimension{{0, 0, -1}};

// The most work that the integration for one key may take.
inline constexpr int64_t kWorkForKey = 500 * kWorkPerMillisecond;

// A part's system, compiled once. Its parameters are the model's and then the normal frequencies
// that are used. Immutable and thread-safe.
class TrueMotion {
 public:
  // `outputs` replace the model's own, and `event` is the only one that is kept. `uses` are any
  // other formulas that will be evaluated. Faults are reported at part.key.
  static absl::StatusOr<TrueMotion> Make(const Part& part, Setup setup,
                                         std::vector<NamedFormula> outputs,
                                         absl::Span<const Expr> uses, absl::string_view event = "");

  const Model& model() const { return system_ ? system_->model() : setup_->model; }
  // Null in a problem with no motion.
  const std::shared_ptr<const System>& system() const { return system_; }
  size_t bytes() const { return system_ ? system_->bytes() : 0; }

  // The part's `given` laid over `variant`.
  absl::StatusOr<Values> ValuesFor(absl::Span<const Setting> variant) const;
  // The value of each symbol by rank, with 0 for all but the parameters.
  std::vector<double> Symbols(const Values& values) const;
  // `formula` as a time. It is a fault, at `source`, unless it is finite and not negative.
  absl::StatusOr<double> TimeOf(Expr formula, const SourceText& source, const Values& values) const;

  // The fault of a run that ended before `goal`, such as "`until`, 5 s", written at `source`.
  static absl::Status EndedEarly(const Summary& summary, const SourceText& source,
                                 absl::string_view goal);
  static absl::Status TooLong(const SourceText& source);

  // A fault, at `source`, unless round-off leaves the state good until `time` to `share` of its
  // largest component. It may take a few seconds.
  absl::Status CheckTrust(const Values& values, double time, double share,
                          const SourceText& source) const;

 private:
  TrueMotion() = default;

  Place place_;
  std::shared_ptr<const Setup> setup_;
  std::vector<int> frequencies_;  // The indices of those that are used.
  std::shared_ptr<const System> system_;
};

// A formula of the parameters for a time, such as `2 s` or `2*pi/omega_1`.
absl::StatusOr<Expr> ReadTime(const SourceText& source, const std::string& subject, Setup& setup);

// The dimension of `formula`, if the model's units settle it.
std::optional<Dimension> DimensionIn(const Setup& setup, Expr formula);
// Whether nothing moves, and each parameter in `formula` has a unit. With no Lagrangian, nothing
// else tells whether a bare value is a pure number or has lost its unit.
bool IsStillWithUnits(const Setup& setup, Expr formula);

// `values`, each changed by some units in the last place. A quantity that changes by its own size
// between the two motions, while their states AreClose, is zero but for round-off.
Values Perturbed(Values values);
// Whether the states in two frames of `model` agree to about nine digits.
bool AreClose(const Model& model, absl::Span<const double> a, absl::Span<const double> b);

}  // namespace atwood

#endif  // ATWOOD_CORE_GRADING_ASSIGNMENT_TRUE_MOTION_H_
