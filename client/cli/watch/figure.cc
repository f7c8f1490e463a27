#include "client/cli/watch/figure.h"

#include <algorithm>
#include <cmath>
#include <iterator>

#include "client/cli/watch/wireframe.h"

namespace atwood::cli::watch_internal {

double FrameValues::Of(const v1::Scalar& scalar) const {
  constexpr double kLargest = 1e150;  // Sums and products stay finite below this.
  const bool is_series =
      scalar.has_series() && scalar.series() >= 0 && scalar.series() < std::ssize(series);
  const double value = is_series               ? series[scalar.series()]
                       : scalar.has_constant() ? scalar.constant()
                                               : NAN;
  return std::abs(value) < kLargest ? value : NAN;
}

bool FrameValues::Places(const v1::Shape& shape) const {
  return !shape.points().empty() &&
         std::ranges::all_of(shape.points(), [&](const v1::ShapePoint& point) {
           const auto [x, y] = Of(point.position());
           return std::isfinite(x + y);
         });
}

std::optional<Figure> Figure::Of(const v1::Header& header) {
  Figure figure = {.drawing = header.drawing()};
  if (!figure.drawing.shapes().empty()) return figure;
  for (const v1::ColumnKind kind : {v1::COLUMN_KIND_COORDINATE, v1::COLUMN_KIND_RATE}) {
    for (int i = 0; i < header.columns_size() && figure.axes.size() < 2; ++i) {
      if (header.columns(i).kind() == kind) figure.axes.push_back(i);
    }
  }
  if (figure.axes.size() < 2) return std::nullopt;
  const v1::Column &across = header.columns(figure.axes[0]), &up = header.columns(figure.axes[1]);
  figure.has_equal_scales = across.kind() == up.kind() && across.unit() == up.unit();
  v1::Shape& body = *figure.drawing.add_shapes();
  body.set_name(up.name() + " against " + across.name());
  body.set_kind(v1::SHAPE_KIND_BODY);
  body.set_trail(true);
  v1::Vector& position = *body.add_points()->mutable_position();
  position.mutable_x()->set_series(figure.axes[0]);
  position.mutable_y()->set_series(figure.axes[1]);
  return figure;
}

FrameValues Figure::ValuesAt(const v1::Batch& batch, int frame) const {
  FrameValues values;
  for (const v1::Series& series : is_graph() ? batch.columns() : batch.drawing_series()) {
    values.series.push_back(series.values(frame));
  }
  return values;
}

Box Figure::Extent(const FrameValues& values) const {
  Box box;
  for (const v1::Shape& shape : drawing.shapes()) {
    if (shape.kind() == v1::SHAPE_KIND_FORCE || !values.Places(shape)) continue;
    const double radius = std::fmax(std::abs(values.Of(shape.radius())), 0);
    for (const v1::ShapePoint& point : shape.points()) {
      const auto [x, y] = values.Of(point.position());
      box = box.With(Box{{x - radius, y - radius}, {x + radius, y + radius}});
    }
    for (const std::vector<Point>& line : WireframeOf(shape, values)) {
      for (const Point point : line) box = std::isfinite(point.x + point.y) ? box.With(point) : box;
    }
  }
  return box;
}

}  // namespace atwood::cli::watch_internal
