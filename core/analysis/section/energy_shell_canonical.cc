// The parts of EnergyShell that only a canonical model needs. Its energy need not be least at
// p = 0, nor have a least value at all.

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

#include "core/analysis/section/energy_shell.h"

namespace atwood::section_internal {
namespace {

constexpr int kMaxDescents = 48, kMaxHalvings = 64;
// Where H is not convex, momenta from 2⁻⁸ to 2⁸ are tried for a lower energy.
constexpr int kOctavesOfDescent = 8;
// A line is searched for the energy in half octaves, as far as 2⁻⁴⁰ and 2⁴⁰ of its direction.
constexpr int kHalfOctavesOfSearch = 80;

}  // namespace

// Newton's method, with its steps halved until they go downhill.
AllowedRates EnergyShell::LowestMomenta(const Point& positions, const AllowedRates& plain) {
  Point momenta = plain.slowest;
  for (int descent = 0; descent < kMaxDescents; ++descent) {
    const double energy = EnergyAt(positions, momenta);
    std::optional<std::vector<Point>> directions = Orthonormal(plain.directions);
    if (!directions) break;
    const absl::Span<const double> velocities = Compute(velocities_);
    Point step(n_);
    for (const Point& direction : *directions) {
      step = Moved(std::move(step), -Dot(velocities, direction), direction);
    }
    bool fell = false;
    for (int k = 0; k < kMaxHalvings && !fell; ++k) {
      Point next = Moved(momenta, std::ldexp(1.0, -k), step);
      if (next == momenta) break;
      fell = EnergyAt(positions, next) < energy;
      if (fell) momenta = std::move(next);
    }
    if (!fell) return {momenta, *std::move(directions), true};
  }
  return plain;
}

bool EnergyShell::CrossesBackwards(const Point& positions, const Point& momenta) {
  Load(positions, momenta);
  return surface_.size() > 0 && Dot(Compute(surface_).subspan(1), Compute(velocities_)) < 0;
}

double EnergyShell::LeastAlongEach(const Point& positions, const AllowedRates& allowed) {
  double least = EnergyAt(positions, allowed.slowest);
  for (const Point& direction : allowed.directions) {
    for (int octave = -kOctavesOfDescent; octave <= kOctavesOfDescent; ++octave) {
      for (const double side : {1.0, -1.0}) {
        const Point momenta = Moved(allowed.slowest, std::ldexp(side, octave), direction);
        if (const double energy = EnergyAt(positions, momenta); std::isfinite(energy)) {
          least = std::fmin(least, energy);
        }
      }
    }
  }
  return least;
}

std::optional<Point> EnergyShell::SearchLine(const Point& positions, const RateLine& line) {
  const auto end = [](int half_octaves) { return std::pow(std::numbers::sqrt2, half_octaves); };
  for (int k = 0; k < kHalfOctavesOfSearch; ++k) {
    for (const int first : {k, -k - 1}) {
      double below = end(first), above = end(first + 1);
      const bool rises = IsBelow(positions, line, below);
      if (rises == IsBelow(positions, line, above)) continue;
      if (!rises) std::swap(below, above);
      if (std::optional<Point> found = Bisect(positions, line, below, above)) return found;
    }
  }
  return std::nullopt;
}

}  // namespace atwood::section_internal
