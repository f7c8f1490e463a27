#include "core/grading/presentation/figure/scene.h"

#include <algorithm>
#include <limits>
#include <utility>

#include "absl/strings/match.h"
#include "core/drawing/sketch.h"
#include "core/model/columns.h"

namespace atwood::figure_internal {
namespace {

// The first frame of a run, with NaN for whatever needs the equations of motion.
std::vector<double> FirstFrame(const Model& model, const Values& values) {
  std::vector<Expr> formulas = {model.energy};
  std::vector<std::string> names = {"energy"};
  for (const auto* list : {&model.outputs, &model.invariants}) {
    for (const NamedFormula& output : *list) {
      if (model.graph.Uses(output.formula, kAcceleration | kAuxiliary)) continue;
      formulas.push_back(output.formula);
      names.push_back(output.name);
    }
  }
  std::vector<double> frame = StartingState(values);
  const std::vector<double> results =
      FrameEvaluator(model, values, model.graph, formulas).At(frame);
  const std::vector<Column> columns = ColumnsOf(model, values);
  for (size_t k = frame.size(); k < columns.size(); ++k) {
    const auto name = std::ranges::find(names, columns[k].name);
    frame.push_back(name == names.end() ? std::numeric_limits<double>::quiet_NaN()
                                        : results[name - names.begin()]);
  }
  return frame;
}

Piece PieceOf(const Shape& shape, const Sketch& sketch, const std::vector<double>& series) {
  // Products of a few numbers within this stay finite.
  constexpr double kLargest = 1e50;
  bool is_finite = true;
  const auto number = [&](std::optional<Expr> formula) {
    if (!formula) return 0.0;
    const Sketch::Number found = sketch.NumberFor(*formula);
    const double value = found.series ? series[*found.series] : found.constant;
    is_finite = is_finite && std::abs(value) < kLargest;
    return value;
  };
  const auto vector = [&](const Components& parts) {
    return parts.empty() ? Vector() : Vector{number(parts[0]), number(parts[1]), number(parts[2])};
  };
  Piece piece{.name = shape.name,
              .label = shape.label,
              .kind = shape.kind,
              .vector = vector(shape.vector),
              .mass = number(shape.mass),
              .radius = std::abs(number(shape.radius)),
              .length = number(shape.length)};
  for (const ShapePoint& point : shape.points) {
    piece.points.push_back(vector(point.position));
    piece.wraps.push_back(std::abs(number(point.radius)));
  }
  if (shape.solid) {
    piece.solid = shape.solid->form;
    piece.axes.emplace();
    for (size_t k = 0; k < 3; ++k) {
      (*piece.axes)[k] = vector(shape.solid->axes[k]);
      piece.sizes[k] = std::abs(number(shape.solid->sizes[k]));
    }
    piece.radius = piece.solid == SolidForm::kBox ? 0 : piece.sizes[0] / 2;
  } else if (shape.angle) {
    const double c = std::cos(number(shape.angle)), s = std::sin(number(shape.angle));
    piece.axes = Axes{{{c, s, 0}, {-s, c, 0}, {0, 0, 1}}};
  }
  if (!is_finite) piece.points.clear();
  return piece;
}

std::vector<Piece> PiecesAt(Sketch& sketch, const std::vector<double>& frame) {
  const std::vector<double>& series = sketch.Trace(frame);
  std::vector<Piece> pieces;
  for (const Shape& shape : sketch.shapes()) pieces.push_back(PieceOf(shape, sketch, series));
  return pieces;
}

}  // namespace

absl::StatusOr<Scene> MakeScene(const Model& model, const Values& values, size_t nudges) {
  ATWOOD_ASSIGN_OR_RETURN(Sketch sketch, Sketch::Make(model, values));
  std::vector<double> frame = FirstFrame(model, values);
  Scene scene{.pieces = PiecesAt(sketch, frame)};
  if (const std::optional<SpatialView>& space = sketch.space()) {
    const auto vector = [](const ViewVector& v) { return Vector{v[0], v[1], v[2]}; };
    scene.in_space = true;
    scene.up = vector(space->vertical);
    std::ranges::transform(space->axes, scene.axes.begin(), vector);
  }
  for (Piece& piece : scene.pieces) {
    if (piece.kind != ShapeKind::kForce) {
      scene.is_whole = scene.is_whole && !piece.points.empty();
      continue;
    }
    if (absl::StartsWith(piece.name, "weight on ") && !piece.points.empty()) {
      scene.gravity = piece.vector.Unit();
    }
    // Only the forces that the drawing adds by itself have a space in their names.
    if (absl::StrContains(piece.name, ' ') || piece.vector.Length() == 0) piece.points.clear();
  }
  for (size_t k = 1; k <= std::min(nudges, model.coordinates.size()); ++k) {
    const double usual = std::exchange(frame[k], frame[k] + kNudge);
    scene.nudged.push_back(PiecesAt(sketch, frame));
    frame[k] = usual;
  }
  return scene;
}

}  // namespace atwood::figure_internal
