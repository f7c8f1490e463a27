// The states of one energy at t = 0, and the ways of bringing a state among them.
//
// The energy is q'·∂L/∂q' - L, in which terms linear in the rates cancel. Along a line of rates it
// changes by q'·M dq', so where M is positive it has one minimum, and rises on either side of that.
// In a canonical model the "rates" are the momenta, the energy is H, and M is ∂²H/∂p².

#ifndef ATWOOD_CORE_ANALYSIS_SECTION_ENERGY_SHELL_H_
#define ATWOOD_CORE_ANALYSIS_SECTION_ENERGY_SHELL_H_

#include <cstdint>
#include <optional>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/types/span.h"
#include "core/analysis/section/stand_in_rates.h"
#include "core/formula/graph/evaluate.h"
#include "core/mechanics/start.h"
#include "core/numeric/affine_space.h"

namespace atwood::section_internal {

using Point = AffineSpace::Point;

// The rates slowest + s direction for s >= 0, along which the energy rises.
struct RateLine {
  Point slowest, direction;
};

// The rates that the constraints allow at one position.
struct AllowedRates {
  Point slowest;
  std::vector<Point> directions;  // Orthonormal in the metric of the masses, if that is positive.
  bool positive = false;
};

// The constraints that are held are the equalities and, until they are released, the inelastic
// contacts that are closed at the model's start: a state off those would lose energy on its return.
// So is the unit length of a free body's Euler parameters. Rates are numbered as in StandInRates.
// Not thread-safe, but copies are independent.
class EnergyShell {
 public:
  // The only event of `system` is the surface, and `system` must outlive this. `start` is the
  // model's own.
  EnergyShell(const System& system, const Start& start, double energy);

  double energy() const { return energy_; }
  const StandInRates& stand_ins() const { return stand_ins_; }
  void HoldContacts(bool hold) { holds_contacts_ = hold; }

  // Moves `positions`, but for those in `fixed`, onto the constraints and perhaps the surface.
  bool Project(Point& positions, absl::Span<const int> fixed = {}, bool onto_surface = false);
  // Zero unless the surface depends on the positions alone. Rates that go along it cross the
  // surface the way that counts.
  Point SurfaceNormal(const Point& positions);
  // For a canonical model: whether its velocity goes against that way.
  bool CrossesBackwards(const Point& positions, const Point& momenta);
  // The least energy of any state there. NaN beyond an inequality, or in a stop on the positions
  // that the model's start is not in.
  double LeastEnergy(const Point& positions);

  double RateOf(int index, const Point& positions, const Point& rates);
  // The rates nearest to `rates` at which each of stand_ins() is wanted(its number).
  Point Matching(const Point& positions, const Point& rates, absl::FunctionRef<double(int)> wanted);

  // Each of these keeps the rates in `fixed`, and gives nothing if the constraints forbid that.
  std::optional<AllowedRates> Allowed(const Point& positions, const Point& rates,
                                      absl::Span<const int> fixed = {});
  // The allowed rates that are nearest to `rates`.
  std::optional<Point> Nearest(const Point& positions, const Point& rates,
                               absl::Span<const int> fixed);
  // Changes rate `index`, within its sign, and others only as the constraints need. The
  // momentum of a canonical model keeps its sign if it can.
  std::optional<RateLine> Adjusting(int index, const Point& positions, Point rates,
                                    std::vector<int> fixed);

  double EnergyAt(const Point& positions, const Point& rates);
  // To round-off.
  bool Contains(const Point& positions, const Point& rates);
  // The rates on `line` that have the energy, if any do.
  std::optional<Point> Reach(const Point& positions, const RateLine& line);

  // All that has been done, counted as a Run counts it.
  int64_t work() const { return work_; }
  void Charge(int64_t work) { work_ += work; }

 private:
  struct Held {
    bool on_positions, contact;
  };

  void Load(const Point& positions, const Point& rates);
  absl::Span<const double> Compute(Evaluator<double>& formulas);
  bool Holds(const Held& held) const { return holds_contacts_ || !held.contact; }
  // G q' + b = 0, or without b.
  std::optional<AffineSpace> RateSpace(const Point& positions, const Point& rates,
                                       absl::Span<const int> fixed, bool homogeneous = false);
  // M times each of `vectors`, at the state last loaded.
  std::vector<Point> Momenta(absl::Span<const Point> vectors);
  // `directions` made orthonormal in that M. Nothing if it is not positive along them.
  std::optional<std::vector<Point>> Orthonormal(std::vector<Point> directions);
  void LoadStandIns(const Point& positions);
  // Whether the rates at `s` along the line have too little energy. Those outside the domain of the
  // model do not.
  bool IsBelow(const Point& positions, const RateLine& line, double s);
  // The rates between those two values of s that have the energy, unless it jumps past.
  std::optional<Point> Bisect(const Point& positions, const RateLine& line, double below,
                              double above);

  // For a canonical model. The first gives `plain` if it finds no minimum of H, and the other two
  // then take samples.
  AllowedRates LowestMomenta(const Point& positions, const AllowedRates& plain);
  double LeastAlongEach(const Point& positions, const AllowedRates& allowed);
  std::optional<Point> SearchLine(const Point& positions, const RateLine& line);

  const System* system_;
  int n_;
  bool canonical_;
  double energy_;
  StandInRates stand_ins_;
  std::vector<double> symbols_;
  std::vector<int> position_ranks_, rate_ranks_;
  std::vector<Held> held_;
  bool holds_contacts_ = true;
  bool driven_ = false;  // Rest may not be allowed, or may not have the least energy.
  Evaluator<double> energy_formula_, masses_;
  Evaluator<double> velocities_;   // ∂H/∂p, in a canonical model.
  Evaluator<double> constraints_;  // f, b and G for each of `held_`.
  Evaluator<double> surface_;      // Its function and its gradient, or nothing.
  Evaluator<double> margins_;  // Not negative where the motion may go; then those of held contacts.
  int bound_count_ = 0;        // Of the first kind.
  int64_t work_ = 0;
};

}  // namespace atwood::section_internal

#endif  // ATWOOD_CORE_ANALYSIS_SECTION_ENERGY_SHELL_H_
