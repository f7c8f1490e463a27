// Reads `hamiltonian`. The model is then canonical (see Model), and is integrated as
//
//   q' = ∂H/∂p,   p' = -∂H/∂q + Q
//
// Constraints, friction, dissipation and steps in a potential are all stated in the rates and the
// mass matrix. A model that has any of those is turned into its Lagrangian instead, which needs an
// H that is quadratic in the momenta. Either way both p and q' are columns, and it starts from p.

#ifndef ATWOOD_CORE_MODEL_READER_HAMILTONIAN_READER_H_
#define ATWOOD_CORE_MODEL_READER_HAMILTONIAN_READER_H_

#include "absl/status/status.h"
#include "core/model/reader/reading.h"

namespace atwood::reader_internal {

// Does nothing to a file that has no Hamiltonian. Otherwise it sets the model's Lagrangian and
// energy, and the meanings of each q' and p, so `reading.definitions` must be read again after it.
// With `prefer_lagrangian`, any H that can be turned into a Lagrangian is.
absl::Status ReadHamiltonian(Reading& reading, bool prefer_lagrangian);

}  // namespace atwood::reader_internal

#endif  // ATWOOD_CORE_MODEL_READER_HAMILTONIAN_READER_H_
