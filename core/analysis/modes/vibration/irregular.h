// Numbers for trial states and starting vectors.

#ifndef ATWOOD_CORE_ANALYSIS_MODES_VIBRATION_IRREGULAR_H_
#define ATWOOD_CORE_ANALYSIS_MODES_VIBRATION_IRREGULAR_H_

#include <cmath>
#include <numbers>

namespace atwood {

// From 1/2 to 1 in size, of either sign, and with no pattern that a model could share.
inline double Irregular(int index) {
  const double square = static_cast<double>(index + 1) * (index + 1);
  const double spread = std::fmod(square * std::numbers::phi, 1.0);
  return spread < 0.5 ? spread - 1 : spread;
}

}  // namespace atwood

#endif  // ATWOOD_CORE_ANALYSIS_MODES_VIBRATION_IRREGULAR_H_
