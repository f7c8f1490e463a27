// The dimension and the unit of a `number` part, and the conversion of a student's unit to them.
//
// One revolution is 2π in an angle or an angular velocity, but 1 in a count or a frequency.
// Dimensions do not tell those apart, so the part's unit or its formula must.

#ifndef ATWOOD_CORE_GRADING_NUMBER_NUMBER_MEASURE_H_
#define ATWOOD_CORE_GRADING_NUMBER_NUMBER_MEASURE_H_

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "core/grading/assignment/setup.h"
#include "core/grading/number/typed_number.h"

namespace atwood {

struct Measure {
  enum class Turn : uint8_t { kEither, kTwoPi, kOne };

  long double factor() const { return unit ? unit->unit.factor : 1; }

  std::optional<Dimension> dimension;
  std::optional<TypedUnit> unit;  // Of a bare number; SI if there is none.
  std::string unit_text;
  bool angular = false;  // The student knows that it is in radians, and so not in hertz.
  Turn turn = Turn::kEither;
};

// `formula` is part.answer, read into `setup`. An error is a fault of the assignment.
absl::StatusOr<Measure> ReadMeasure(const Part& part, const Setup& setup, Expr formula);

// What the magnitude of `number` may be multiplied by to give the key's units: one factor, or two
// that differ by a turn. Refuses hertz for radians per second and the reverse, since people mean
// either the same number by them or the same motion.
absl::StatusOr<std::vector<long double>> FactorsOf(const TypedNumber& number,
                                                   const Measure& measure);

}  // namespace atwood

#endif  // ATWOOD_CORE_GRADING_NUMBER_NUMBER_MEASURE_H_
