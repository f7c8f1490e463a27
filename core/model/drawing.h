// The particles of a model, and the shapes of its `drawing` section.

#ifndef ATWOOD_CORE_MODEL_DRAWING_H_
#define ATWOOD_CORE_MODEL_DRAWING_H_

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "base/source_text.h"
#include "core/formula/graph/graph.h"

namespace atwood {

inline constexpr int kMaxShapes = 256;
inline constexpr int kMaxDrawnPoints = 2048;

// One to three components.
using Components = std::vector<Expr>;

struct Particle {
  std::string name;
  Expr mass;
  Components position, force;
  SourceText source;  // Of the position.
  // The velocity, relative to it, of the mass that it gains or loses; empty if that is not given.
  Components exhaust;
};

enum class ShapeKind {
  kBody,
  kBlock,
  kPulley,
  kPivot,
  kString,
  kRod,
  kSpring,
  kSurface,
  kCurve,
  kForce,
  kPoint
};

inline bool IsBody(ShapeKind kind) { return kind == ShapeKind::kBody || kind == ShapeKind::kBlock; }

struct ShapePoint {
  Components position;
  Expr radius;  // Of the pulley that a string goes round there; otherwise 0.
};

// What a `drawing` says of the solid that shows a rigid body, besides the shape's `radius` and
// `length`.
struct SolidChoice {
  enum class Kind { kAny, kBox, kCylinder, kDisc, kRod, kCone, kBall };

  int body = 0;  // Its index in Model::bodies.
  Kind kind = Kind::kAny;
  std::optional<int> axis;  // The body's axis about which it is round, from 0.
  bool is_reversed = false;
  Components size;  // The edges of a box.
};

enum class SolidForm { kBox, kCylinder, kCone, kBall };

// A uniform solid, with its centre of mass at its shape's point. A round one is round about its
// third axis, along which a cone widens.
struct Solid {
  SolidForm form = SolidForm::kBox;
  std::array<Components, 3> axes;
  std::array<Expr, 3> sizes;  // Its whole extent along each.
};

struct Shape {
  std::string name;
  ShapeKind kind = ShapeKind::kBody;
  std::string label;
  std::vector<ShapePoint> points;
  Components vector;  // Of a force.
  std::optional<Expr> mass, radius, angle, length;
  bool trail = false;
  // A model has only the first. The second is worked out for a run's values.
  std::optional<SolidChoice> solid_choice;
  std::optional<Solid> solid;
};

// Its graph is a copy of the model's, with more nodes. Each symbol in its formulas is a parameter,
// or has the name of a column.
struct Drawing {
  Graph graph;
  std::vector<Shape> shapes;
};

}  // namespace atwood

#endif  // ATWOOD_CORE_MODEL_DRAWING_H_
