// A norm for small differences between states, taken from the motion so that units do not matter.
//
// A coordinate's scale is the distance that it covers, on average, in the time scale τ; its rate's
// is that over τ. So an angle that has wound up to 1e4 still has a scale of about a turn. τ is the
// shortest time in which any component crosses its own range or, if that is less, in which the
// rates of a difference change its coordinates. A coordinate that hardly moves borrows a scale from
// the others, through the mass matrix.
//
// A momentum of a canonical model has no fixed ratio to a rate, so it too takes its scale from the
// distance that it covers. Only if it hardly moves is 1/(∂²H/∂p²) at the start used as a mass.

#ifndef ATWOOD_CORE_ANALYSIS_LYAPUNOV_PHASE_SCALES_H_
#define ATWOOD_CORE_ANALYSIS_LYAPUNOV_PHASE_SCALES_H_

#include <optional>
#include <vector>

#include "absl/types/span.h"
#include "core/integrate/snapshot/archive.h"
#include "core/mechanics/system.h"
#include "core/model/values.h"

namespace atwood::lyapunov_internal {

// A phase is the coordinates and then their rates. The scales mean something once one has been
// noted.
class PhaseScales {
 public:
  // `phase` is the motion's at t = 0.
  PhaseScales(const System& system, const Values& values, absl::Span<const double> phase);

  // Takes in the motion at a later time, which should be under crossing_time() after the last.
  void NoteMotion(double time, absl::Span<const double> phase);
  // Takes in a difference from the motion that is typical of the last `span` of time.
  void NoteDifference(double span, absl::Span<const double> difference);

  // The last time noted.
  double time() const { return time_; }
  // The least mean time in which a component crosses its range: time() until one turns back.
  double crossing_time() const { return crossing_time_; }
  double scale(int component) const { return scales_[component]; }
  // The round-off in a difference of two phases, in the norm. Above zero.
  double noise() const { return noise_; }

  // The Euclidean norm, with each component in units of its scale.
  double Norm(absl::Span<const double> difference) const;

  // Saves or restores all that has been noted. It is part of the portable layout.
  void Visit(Archive& archive);

 private:
  struct Track {
    double last, low, high;
    double path = 0;  // The sum of the sizes of its changes.

    double magnitude() const;
  };
  struct Body {
    double root_inertia = 0;  // Of its entry on the diagonal of the mass matrix.
    double pull = 0;  // The acceleration that the terms of its force would give if none cancelled.
    std::optional<Dimension> dimension;
    double mobility = 1;  // The velocity for a unit of its rate or momentum.
  };

  bool IsStill() const;
  double Borrowed(int coordinate) const;
  double MomentumScale(int coordinate, double tau, bool still) const;
  void Rescale();

  int n_;
  bool canonical_;
  std::vector<Track> tracks_;
  std::vector<Body> bodies_;
  bool from_rest_ = true;
  double time_ = 0;
  double crossing_time_ = 0;
  // The geometric mean of a difference's own time scale, and the span that it is taken over.
  double own_time_ = 0;
  double own_span_ = 0;
  std::vector<double> own_;  // The scales of the coordinates before any borrowing.
  std::vector<double> scales_;
  double noise_ = 0;
};

}  // namespace atwood::lyapunov_internal

#endif  // ATWOOD_CORE_ANALYSIS_LYAPUNOV_PHASE_SCALES_H_
