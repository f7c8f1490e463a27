// Reads `gravity` and `particles`, and adds their energies and forces to the model.

#ifndef ATWOOD_CORE_MODEL_READER_PARTICLE_READER_H_
#define ATWOOD_CORE_MODEL_READER_PARTICLE_READER_H_

#include <optional>

#include "absl/status/status.h"
#include "core/model/reader/reading.h"

namespace atwood::reader_internal {

// Sets `mass_notice` if a mass changes, and its stream is not given.
absl::Status ReadParticles(Reading& reading, std::optional<Diagnostic>& mass_notice);

// Adds a particle, or the centre of a body, with its kinetic energy, its weight and its force.
void AddMass(Reading& reading, const Particle& particle, Expr speed_squared);

}  // namespace atwood::reader_internal

#endif  // ATWOOD_CORE_MODEL_READER_PARTICLE_READER_H_
