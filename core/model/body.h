// A rigid body of a model. Its energy is already in the model's Lagrangian:
//
//   T = m v²/2 + (I₁ ω₁² + I₂ ω₂² + I₃ ω₃²)/2
//
// where v is the velocity of its centre of mass, and ω its angular velocity in its principal axes.
//
// A free body is turned by four Euler parameters e, which are coordinates of the model (Goldstein,
// Classical Mechanics, §4.5). They need no constraint. Every formula of the body uses only e/|e|,
// and T has the further term I₀ (2 e·e'/|e|²)²/2. So log|e| is a cyclic coordinate that nothing is
// coupled to, and it starts and stays at rest. The angular momentum is bilinear in e and its
// momenta, so a Gauss method keeps it exactly.

#ifndef ATWOOD_CORE_MODEL_BODY_H_
#define ATWOOD_CORE_MODEL_BODY_H_

#include <array>
#include <string>
#include <vector>

#include "base/source_text.h"
#include "core/formula/graph/graph.h"
#include "core/model/drawing.h"

namespace atwood {

inline constexpr int kEulerParameters = 4;

struct BodyPoint {
  std::string name;
  Components position;  // In space.
};

// Positions have two components for a body in the plane, unless the file gives a third.
struct Body {
  bool in_space() const { return inertia.size() == 3; }
  bool is_free() const { return euler_parameters >= 0; }

  std::string name;
  SourceText key;
  int particle = 0;    // The entry of Model::particles that is its centre of mass.
  Components inertia;  // One moment in the plane, and three in space.
  SourceText inertia_source;
  Components origin;
  std::array<Components, 3> axes;  // Its own, each with three components in space.
  Expr angle;                      // In the plane.
  Components spin;                 // ω, with three components.
  std::vector<BodyPoint> points;
  int euler_parameters = -1;  // If it is free, the index of the first among the coordinates.
  Expr swelling;              // If it is free, 2 e·e'/|e|², which is 0 in any real motion.
};

}  // namespace atwood

#endif  // ATWOOD_CORE_MODEL_BODY_H_
