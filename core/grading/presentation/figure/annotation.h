// Paints the marks of a figure, and then every label.

#ifndef ATWOOD_CORE_GRADING_PRESENTATION_FIGURE_ANNOTATION_H_
#define ATWOOD_CORE_GRADING_PRESENTATION_FIGURE_ANNOTATION_H_

#include "core/grading/presentation/figure/apparatus.h"

namespace atwood::figure_internal {

// The apparatus is already on `canvas`.
void Annotate(const Scene& scene, absl::Span<const Mark> marks, const Layout& layout,
              Canvas& canvas);

}  // namespace atwood::figure_internal

#endif  // ATWOOD_CORE_GRADING_PRESENTATION_FIGURE_ANNOTATION_H_
