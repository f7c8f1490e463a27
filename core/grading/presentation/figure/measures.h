// Lists the lengths and angles of a scene that a textbook might label.

#ifndef ATWOOD_CORE_GRADING_PRESENTATION_FIGURE_MEASURES_H_
#define ATWOOD_CORE_GRADING_PRESENTATION_FIGURE_MEASURES_H_

#include <vector>

#include "core/grading/presentation/figure/marks.h"

namespace atwood::figure_internal {

struct Measure {
  Mark mark;         // How it would be labelled.
  double value = 0;  // Not negative.
  double cost = 0;   // Of two with one value, the cheaper is the more natural.
};

// Two scenes with the same pieces have the same measures, in the same order.
std::vector<Measure> MeasuresOf(const Scene& scene);

// The diagonal of a box round the scene; 0 if it is a single point.
double SizeOf(const Scene& scene);

}  // namespace atwood::figure_internal

#endif  // ATWOOD_CORE_GRADING_PRESENTATION_FIGURE_MEASURES_H_
