// Draws a model as a textbook's figure: an SVG of its drawing at the start, with its coordinates
// and parameters labelled wherever they can be seen.

#ifndef ATWOOD_CORE_GRADING_PRESENTATION_FIGURE_FIGURE_H_
#define ATWOOD_CORE_GRADING_PRESENTATION_FIGURE_FIGURE_H_

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "core/model/values.h"

namespace atwood {

struct FigureOptions {
  std::vector<Setting> variant;  // The student's values.
  std::vector<Setting> pose;     // Values to draw at instead of the true ones.
  // The figure is the same whatever these values are. Each is drawn at a stand-in that follows
  // from the values that are not withheld. One that is not `hidden`, and is a formula of others
  // that are withheld, follows their stand-ins.
  std::set<std::string> withheld, hidden;
  std::optional<std::vector<std::string>> labels;  // The names to label; all if unset.
  bool forces = true;                              // Whether to show the shapes of that kind.
};

struct DrawnFigure {
  std::string svg, alt;
  std::vector<std::string> labelled;  // The names that found a place.
};

// An angle that starts near zero, and that no constraint holds, is opened so that it shows. If
// there is nothing to draw, this gives INVALID_ARGUMENT with a Diagnostic.
absl::StatusOr<DrawnFigure> DrawFigure(const Model& model, const FigureOptions& options);

}  // namespace atwood

#endif  // ATWOOD_CORE_GRADING_PRESENTATION_FIGURE_FIGURE_H_
