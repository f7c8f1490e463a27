// A model's equations as a student would write them.

#ifndef ATWOOD_CORE_MECHANICS_DERIVATION_H_
#define ATWOOD_CORE_MECHANICS_DERIVATION_H_

#include <string>
#include <vector>

#include "core/formula/print.h"
#include "core/model/model.h"

namespace atwood {

struct EquationOfMotion {
  std::string coordinate;
  Printed equation;
};

struct Derivation {
  Printed lagrangian;
  std::vector<EquationOfMotion> equations;
  std::vector<std::string> notices;
};

// The work is bounded: a formula too long to read is left as "…", with a notice.
Derivation Derive(const Model& model);

}  // namespace atwood

#endif  // ATWOOD_CORE_MECHANICS_DERIVATION_H_
