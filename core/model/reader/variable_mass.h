// A mass m(t, q) that changes. A particle at r, with the velocity v, that gains or loses mass whose
// own velocity is u obeys Meshchersky's equation
//
//   m v' = F + m g + m' (u - v)
//
// Lagrange's equations for L = m (v²/2 + g·r) say the same only with the further forces
//
//   Q = m' u·∂r/∂q - (∂m/∂q) (v²/2 + g·r)
//
// which follows from writing them out. Without Q they take u = 0 for a mass of t alone, and keep
// the energy for a mass of q alone.

#ifndef ATWOOD_CORE_MODEL_READER_VARIABLE_MASS_H_
#define ATWOOD_CORE_MODEL_READER_VARIABLE_MASS_H_

#include <optional>
#include <vector>

#include "base/diagnostic.h"
#include "core/formula/tokens/scope.h"
#include "core/model/model.h"

namespace atwood::reader_internal {

// Q for each coordinate. `stream` is u, and has as many components as the particle's position.
std::vector<Expr> StreamForces(const Particle& particle, const Components& stream, Scope& scope,
                               Model& model);

// Says what is assumed of a particle whose mass changes, and which does not give u.
Diagnostic NoticeOnParticleMass(const Graph& graph, const Particle& particle, Place place);

// The same if `written`, which is the part of L that the file gives as formulas, plainly holds such
// a mass. An inertia that changes because a support moves gets no notice.
std::optional<Diagnostic> NoticeOnWrittenMass(const Model& model, Expr written);

}  // namespace atwood::reader_internal

#endif  // ATWOOD_CORE_MODEL_READER_VARIABLE_MASS_H_
