// Writes a student's value as its author would: 2.5 cm stays in centimetres, and degrees in
// degrees.

#ifndef ATWOOD_CORE_GRADING_PRESENTATION_VALUE_TEXT_H_
#define ATWOOD_CORE_GRADING_PRESENTATION_VALUE_TEXT_H_

#include <string>

#include "core/grading/assignment/judge.h"

namespace atwood::presentation_internal {

struct ValueText {
  std::string Plain() const;  // "1.8×10⁻⁶ kg m²".
  std::string Latex() const;

  std::string number;  // "1.8e-6".
  std::string unit;    // "kg m^2".
};

// `part` may be null. A value that is worked out from others is rounded to five figures.
ValueText TextOfValue(const Assignment& problem, const Part* part, const Quantity& value);

// To the part's `figures`, or else to four; in the part's `unit`, or else in SI units.
ValueText TextOfKey(const Part& part, const Judge& judge, double key);

}  // namespace atwood::presentation_internal

#endif  // ATWOOD_CORE_GRADING_PRESENTATION_VALUE_TEXT_H_
