// A model's drawing at its start, as plain numbers.

#ifndef ATWOOD_CORE_GRADING_PRESENTATION_FIGURE_SCENE_H_
#define ATWOOD_CORE_GRADING_PRESENTATION_FIGURE_SCENE_H_

#include <array>
#include <cmath>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "core/model/values.h"

namespace atwood::figure_internal {

// To the right, upwards and towards the viewer.
struct Vector {
  Vector operator+(const Vector& b) const { return {x + b.x, y + b.y, z + b.z}; }
  Vector operator-(const Vector& b) const { return {x - b.x, y - b.y, z - b.z}; }
  Vector operator*(double k) const { return {k * x, k * y, k * z}; }
  double Dot(const Vector& b) const { return x * b.x + y * b.y + z * b.z; }
  Vector Cross(const Vector& b) const {
    return {y * b.z - z * b.y, z * b.x - x * b.z, x * b.y - y * b.x};
  }
  double Length() const { return std::sqrt(Dot(*this)); }
  // Zero stays zero.
  Vector Unit() const { return Length() > 0 ? *this * (1 / Length()) : *this; }
  // The part that is perpendicular to the unit vector `axis`.
  Vector Across(const Vector& axis) const { return *this - axis * Dot(axis); }
  // From 0 to π.
  double AngleTo(const Vector& b) const { return std::atan2(Cross(b).Length(), Dot(b)); }

  double x = 0, y = 0, z = 0;
};

using Axes = std::array<Vector, 3>;

// One Shape. A number that it does not have is 0.
struct Piece {
  bool is_link() const {
    return kind == ShapeKind::kRod || kind == ShapeKind::kString || kind == ShapeKind::kSpring;
  }
  bool is_spot() const { return points.size() == 1 && kind != ShapeKind::kForce; }

  std::string name, label;
  ShapeKind kind = ShapeKind::kBody;
  std::vector<Vector> points;  // Empty if the shape cannot be shown.
  std::vector<double> wraps;   // For each point, the radius of the pulley there.
  Vector vector;
  double mass = 0, radius = 0, length = 0;
  std::optional<Axes> axes;  // If it turns.
  std::optional<SolidForm> solid;
  std::array<double, 3> sizes{};
};

struct Scene {
  std::vector<Piece> pieces;
  bool in_space = false;
  Vector up = {0, 1, 0};
  Axes axes = {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};  // The model's.
  Vector gravity;                                   // Its direction, or zero.
  bool is_whole = true;  // Every shape but the forces could be worked out.
  // The pieces again, with each of the first few coordinates increased by kNudge.
  std::vector<std::vector<Piece>> nudged;
};

inline constexpr double kNudge = 1e-6;

// The weights are left out, and so is any force that only a run can work out.
absl::StatusOr<Scene> MakeScene(const Model& model, const Values& values, size_t nudges = 0);

}  // namespace atwood::figure_internal

#endif  // ATWOOD_CORE_GRADING_PRESENTATION_FIGURE_SCENE_H_
