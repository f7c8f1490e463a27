#include "core/analysis/lyapunov/phase_scales.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>

#include "core/formula/graph/derivative.h"
#include "core/formula/graph/evaluate.h"
#include "core/mechanics/equations/program.h"

namespace atwood::lyapunov_internal {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();
// No scale is under this share of its coordinate's size, which leaves twelve digits to work in.
constexpr double kShareOfMagnitude = 1e-4;
constexpr double kBorrowedShare = 1e-2;
// Movement under this share of what could be expected is put down to round-off.
constexpr double kStillShare = 1e-10;
// At first a difference's own time scale is merely its age, so it counts once it is under this
// share of that. Until then, if nothing moves, τ is guessed as the second share of the time noted.
constexpr double kSettledShare = 1.0 / 8;
constexpr double kGuessedShare = 1.0 / 32;
// Where every coordinate and force is exactly zero there is no round-off to stay clear of, and a
// scale can be far below any length that a model might have.
constexpr double kScaleOfNothing = 1e-40;

// Each ∂H/∂p of a canonical model, and then each ∂²H/∂p².
std::vector<Estimate> VelocitiesAndMobilities(const Model& model,
                                              absl::Span<const double> symbols) {
  Graph graph = model.graph;
  std::vector<Expr> formulas = EachCoordinate(model, &Coordinate::velocity);
  for (const Coordinate& q : model.coordinates) {
    formulas.push_back(DerivativeAlong(graph, q.velocity, {{q.rate, graph.Number(1)}}));
  }
  return Evaluate(graph, formulas, symbols);
}

}  // namespace

double PhaseScales::Track::magnitude() const { return std::max(std::abs(low), std::abs(high)); }

PhaseScales::PhaseScales(const System& system, const Values& values, absl::Span<const double> phase)
    : n_(system.program().coordinates),
      canonical_(system.model().canonical),
      own_(n_),
      scales_(phase.size()) {
  const Model& model = system.model();
  const Program& program = system.program();
  tracks_.reserve(phase.size());
  for (const double value : phase) tracks_.push_back({value, value, value});

  std::vector<double> symbols(program.graph.symbol_count());
  for (size_t i = 0; i < values.parameters.size(); ++i) {
    symbols[program.graph[model.parameter_symbols[i]].symbol] = values.parameters[i].value;
  }
  std::vector<Expr> formulas = program.equations.momentum_rates;
  for (int i = 0; i < n_; ++i) {
    symbols[program.graph[model.coordinates[i].position].symbol] = phase[i];
    symbols[program.graph[model.coordinates[i].rate].symbol] = phase[n_ + i];
    formulas.push_back(program.equations.mass_matrix(i, i));
    from_rest_ = from_rest_ && phase[n_ + i] == 0;
  }
  std::vector<Estimate> results = Evaluate(program.graph, formulas, symbols);
  std::vector<double> mobilities(n_, 1);
  if (canonical_) {
    const std::vector<Estimate> slopes = VelocitiesAndMobilities(model, symbols);
    from_rest_ = std::all_of(slopes.begin(), slopes.begin() + n_, std::mem_fn(&Estimate::lost));
    for (int i = 0; i < n_; ++i) {
      const bool has_mass = std::isfinite(slopes[n_ + i].value) && !slopes[n_ + i].lost();
      mobilities[i] = has_mass ? std::abs(slopes[n_ + i].value) : 0;
      results[n_ + i] = {has_mass ? 1 / mobilities[i] : 0};
    }
  }
  bodies_.reserve(n_);
  for (int i = 0; i < n_; ++i) {
    const double inertia = results[n_ + i].lost() ? 0 : std::abs(results[n_ + i].value);
    const double pull = (std::abs(results[i].value) + results[i].round_off / kEpsilon) / inertia;
    bodies_.push_back({std::sqrt(inertia), std::isfinite(pull) ? pull : 0,
                       values.initial[i].dimension, mobilities[i]});
  }
}

void PhaseScales::NoteMotion(double time, absl::Span<const double> phase) {
  time_ = crossing_time_ = time;
  for (size_t i = 0; i < tracks_.size(); ++i) {
    Track& track = tracks_[i];
    track.path += std::abs(phase[i] - track.last);
    track.last = phase[i];
    track.low = std::min(track.low, phase[i]);
    track.high = std::max(track.high, phase[i]);
  }
  for (int i = 0; i < 2 * n_; ++i) {
    const Track& track = tracks_[i];
    const double range = track.high - track.low;
    // Round-off turns back all the time.
    if (range > kStillShare * std::max(track.magnitude(), scales_[i]))
      crossing_time_ = std::min(crossing_time_, time * (range / track.path));
  }
  Rescale();
}

void PhaseScales::NoteDifference(double span, absl::Span<const double> difference) {
  double apart = 0, parting = 0;
  for (int i = 0; i < n_; ++i) {
    apart += std::abs(difference[i]) / scales_[i];
    parting += bodies_[i].mobility * std::abs(difference[n_ + i]) / scales_[i];
  }
  const double time = apart / parting;
  if (!std::isnormal(time) || !(span > 0)) return;
  own_span_ += span;
  // Only pure numbers are raised to a power, so that no rounding depends on the unit of time.
  own_time_ = own_time_ > 0 ? own_time_ * std::pow(time / own_time_, span / own_span_) : time;
}

double PhaseScales::Norm(absl::Span<const double> difference) const {
  double largest = 0;
  for (int i = 0; i < 2 * n_; ++i)
    largest = std::max(largest, std::abs(difference[i]) / scales_[i]);
  if (largest == 0) return 0;
  double sum = 0;
  for (int i = 0; i < 2 * n_; ++i) {
    const double share = difference[i] / scales_[i] / largest;
    sum += share * share;
  }
  return largest * std::sqrt(sum);
}

bool PhaseScales::IsStill() const {
  for (int i = 0; i < n_; ++i) {
    const double reach = bodies_[i].pull * crossing_time_ * crossing_time_;
    if (tracks_[i].high - tracks_[i].low > kStillShare * reach) return false;
  }
  return from_rest_;
}

// As much as would carry the kinetic energy of the liveliest coordinate. For a very light body that
// is far too much, so it is held to the largest scale that may have the same dimension.
double PhaseScales::Borrowed(int coordinate) const {
  const Body& body = bodies_[coordinate];
  double liveliest = 0, largest = 0;
  for (int i = 0; i < n_; ++i) {
    liveliest = std::max(liveliest, own_[i] * bodies_[i].root_inertia);
    const std::optional<Dimension>& dimension = bodies_[i].dimension;
    if (i != coordinate && (!dimension || !body.dimension || dimension == body.dimension))
      largest = std::max(largest, own_[i]);
  }
  const double borrowed =
      std::min(liveliest > 0 && body.root_inertia > 0 ? liveliest / body.root_inertia : kInfinity,
               largest > 0 ? largest : kInfinity);
  return borrowed < kInfinity ? kBorrowedShare * borrowed : 0;
}

double PhaseScales::MomentumScale(int coordinate, double tau, bool still) const {
  const Track& track = tracks_[n_ + coordinate];
  const double covered = track.path * (tau / time_), least = kShareOfMagnitude * track.magnitude();
  const double mobility = bodies_[coordinate].mobility, scale = scales_[coordinate];
  // As a rate's would be. With no mass, there is nothing to go by but the coordinate's own.
  const double as_rate = mobility > 0 ? scale / tau / mobility : scale;
  if (still || covered <= least)
    return mobility > 0 || least == 0 ? std::max(as_rate, least) : least;
  // A pair that hardly moves borrows from the one with the most action.
  double action = 0;
  for (int i = 0; i < n_; ++i) action = std::max(action, own_[i] * tracks_[n_ + i].path);
  return std::max(covered, kBorrowedShare * kBorrowedShare * action * (tau / time_) / scale);
}

void PhaseScales::Rescale() {
  const bool still = IsStill();
  double tau = still ? kGuessedShare * crossing_time_ : crossing_time_;
  if (own_time_ > 0 && own_time_ < kSettledShare * own_span_) {
    tau = std::min(crossing_time_, own_time_);
  }
  // At an equilibrium, round-off in the forces blurs a position as if it were this large.
  const auto magnitude = [&](int i) {
    return tracks_[i].magnitude() + (still ? bodies_[i].pull * tau * tau : 0);
  };
  for (int i = 0; i < n_; ++i) {
    own_[i] = std::max(tracks_[i].path * (tau / time_), kShareOfMagnitude * magnitude(i));
  }
  double roundings = 1;
  for (int i = 0; i < n_; ++i) {
    const double scale = std::max(own_[i], Borrowed(i));
    scales_[i] = scale > 0 ? scale : kScaleOfNothing;
    scales_[n_ + i] = canonical_ ? MomentumScale(i, tau, still) : scales_[i] / tau;
    // A rounding of the time is worth a rounding of the whole path.
    roundings = std::max({roundings, (magnitude(i) + tracks_[i].path) / scales_[i],
                          tracks_[n_ + i].magnitude() / scales_[n_ + i]});
  }
  noise_ = kEpsilon * roundings;
}

void PhaseScales::Visit(Archive& archive) {
  for (Track& track : tracks_) {
    for (double* value : {&track.last, &track.low, &track.high}) archive.Number(*value);
    archive.Number(track.path, 0, kInfinity);
  }
  archive.Number(time_, 0);
  archive.Number(crossing_time_, 0);
  for (double* value : {&own_time_, &own_span_, &noise_}) archive.Raw(*value);
  archive.Raw(scales_);
}

}  // namespace atwood::lyapunov_internal
