// The largest Lyapunov exponent of a motion:
//
//   λ(t) = ln(|δ(t)| / |δ(0)|) / t
//
// δ is the separation of a neighbouring motion, which is pulled back along δ whenever that leaves
// the range between round-off and nonlinearity. See Benettin, Galgani and Strelcyn, "Kolmogorov
// entropy and numerical experiments", Phys. Rev. A 14, 1976. The norm is that of PhaseScales.
//
// A fixed-step method gives the exponent of its own map. A separation that vanishes, as when a body
// comes to rest, counts as having shrunk to round-off, so that λ stays finite.

#ifndef ATWOOD_CORE_ANALYSIS_LYAPUNOV_LYAPUNOV_H_
#define ATWOOD_CORE_ANALYSIS_LYAPUNOV_LYAPUNOV_H_

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "absl/status/statusor.h"
#include "core/integrate/follower.h"

namespace atwood {

struct LyapunovEstimate {
  double time = 0;
  double exponent = 0;  // Finite.
};

// Advanced in bounded slices, like a Run, and gives the same bits however it is sliced and whatever
// the frame interval. Not thread-safe.
class LyapunovRun {
 public:
  // The frame interval is the time between running estimates. Refuses what Run::Start does, and an
  // end time of zero.
  static absl::StatusOr<LyapunovRun> Start(std::shared_ptr<const System> system,
                                           const Values& values, const RunOptions& options);

  LyapunovRun(LyapunovRun&& other) noexcept;
  LyapunovRun& operator=(LyapunovRun&& other) noexcept;
  ~LyapunovRun();

  // Spends about `work`, and appends the running estimates that fall due, one or two thousand at
  // most. Returns the work spent.
  int64_t Advance(int64_t work, std::vector<LyapunovEstimate>& estimates);
  bool finished() const;

  // The motion itself, which is never displaced.
  const Follower& motion() const;
  // So far. Unset while too little of the motion has been seen. The uncertainty is the standard
  // error among parts of the run.
  std::optional<double> exponent() const;
  std::optional<double> uncertainty() const;
  // Whether the exponent can be told from zero. That of regular motion only falls as ln(t)/t.
  bool differs_from_zero() const;
  // Whether the run was followed to its end, and no small error can have grown much on the way.
  bool errors_stay_small() const;

  // As those of Run.
  Snapshot Save() const;
  absl::Status Restore(const Snapshot& snapshot, Fidelity fidelity);

 private:
  class Pair;
  explicit LyapunovRun(std::unique_ptr<Pair> pair);

  std::unique_ptr<Pair> pair_;
};

}  // namespace atwood

#endif  // ATWOOD_CORE_ANALYSIS_LYAPUNOV_LYAPUNOV_H_
