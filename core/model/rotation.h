// The orientation of a rigid body as formulas: from turns about its own axes, or from Euler
// parameters (Goldstein, Classical Mechanics, §4.4, §4.5 and §4.9).

#ifndef ATWOOD_CORE_MODEL_ROTATION_H_
#define ATWOOD_CORE_MODEL_ROTATION_H_

#include <array>

#include "core/formula/graph/graph.h"

namespace atwood {

using Vector3 = std::array<Expr, 3>;
using Quaternion = std::array<Expr, 4>;  // The scalar part comes first.

Vector3 Sum(Graph& g, const Vector3& a, const Vector3& b);
Vector3 Cross(Graph& g, const Vector3& a, const Vector3& b);

struct Rotation {
  // With its axes along those of space, and at rest.
  static Rotation Identity(Graph& g);
  // Depends only on the direction of `e`, and not on its length.
  static Rotation Of(Graph& g, const Quaternion& e, const Quaternion& rates);

  // Turns it further about one of its own axes, which count from 0.
  void Turn(Graph& g, int axis, Expr angle, Expr rate);
  // A vector that is given in its own axes, in those of space.
  Vector3 InSpace(Graph& g, const Vector3& own) const;

  std::array<Vector3, 3> axes;  // In space.
  Vector3 spin;                 // The angular velocity, in its own axes.
};

// The Euler parameters of the turns z, x, z by the three `angles`.
Quaternion EulerParametersOf(Graph& g, const Vector3& angles);
// Those angles: the second from 0 to π, and the others from -π to π. Where the second is 0 or π,
// only the sum or the difference of the others is defined, and the third is then 0.
Vector3 EulerAnglesOf(Graph& g, const Quaternion& e);
// The rates of `e` that give the angular velocity `spin`, and keep |e|.
Quaternion RatesOf(Graph& g, const Quaternion& e, const Vector3& spin);

}  // namespace atwood

#endif  // ATWOOD_CORE_MODEL_ROTATION_H_
