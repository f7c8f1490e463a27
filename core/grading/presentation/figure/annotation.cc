#include "core/grading/presentation/figure/annotation.h"

#include <algorithm>
#include <numbers>
#include <utility>

#include "core/grading/presentation/figure/lettering.h"

namespace atwood::figure_internal {
namespace {

constexpr absl::string_view kMarkColour = "#17508f";
constexpr Pen kMarkPen = {.width = 1, .colour = kMarkColour};
constexpr Pen kGuidePen = {.width = 0.8, .colour = "#666", .dashed = true};

Point Flat(const Vector& vector) { return {vector.x, vector.y}; }

class Annotator {
 public:
  Annotator(const Scene& scene, const Layout& layout, Canvas& canvas)
      : scene_(scene), layout_(layout), canvas_(canvas) {}

  void Paint(const Mark& mark) {
    switch (mark.kind) {
      case Mark::Kind::kAngle:
        return Angle(mark);
      case Mark::Kind::kRay:
        Ray(layout_.At(mark.from), layout_.At(mark.to));
        [[fallthrough]];
      case Mark::Kind::kSide:
        return Side(mark);
      case Mark::Kind::kDimension:
        return Dimension(mark);
      case Mark::Kind::kRadius:
        return Radius(mark);
      case Mark::Kind::kShift:
        return Shift(mark);
      case Mark::Kind::kTurn:
        return Turn(mark);
      case Mark::Kind::kAxis: {
        const Point origin = layout_.At({}), tip = origin + Flat(mark.along) * 80.0;
        return Pointer(mark, {Outside(origin, tip), tip});
      }
      case Mark::Kind::kGravity: {
        const Point start(canvas_.high().real() + 34, canvas_.high().imag() - 10);
        return Pointer(mark, {start, start + Flat(mark.along) * 40.0});
      }
      case Mark::Kind::kLabel:
        return;
    }
  }

  // Bodies first, since their labels have the least choice.
  void WriteLabels(absl::Span<const Mark> marks) {
    // More than these could not be read.
    constexpr int kMostLabels = 40;
    int count = 0;
    for (const Piece& piece : scene_.pieces) {
      if (piece.points.empty() || piece.label.empty() || ++count > kMostLabels) continue;
      LabelPiece(piece, piece.label);
    }
    for (const Mark& mark : marks) {
      if (mark.kind != Mark::Kind::kLabel || ++count > kMostLabels) continue;
      LabelPiece(scene_.pieces[mark.piece], mark.name);
    }
    for (const auto& [name, sides] : labels_) canvas_.Label(name, sides, kMarkColour);
  }

 private:
  using Sides = std::vector<Canvas::Beside>;

  void Add(const Mark& mark, Sides sides) { labels_.emplace_back(mark.name, std::move(sides)); }

  // Places along a line that is `gap` wide on each side; its upper side first.
  static Sides SidesOf(Point from, Point to, double gap) {
    Point normal = Direction(to - from) * kLeft;
    if (normal.imag() < 0) normal = -normal;
    Sides sides;
    for (const double share : {0.5, 0.62, 0.38, 0.74}) {
      for (const Point away : {normal, -normal}) {
        sides.push_back({from + (to - from) * share + away * gap, away});
      }
    }
    return sides;
  }

  Path Clearest(std::vector<Path> paths) const {
    return *std::ranges::min_element(paths, {},
                                     [&](const Path& path) { return canvas_.InkAlong(path); });
  }

  // Where a line from `point` to `other` comes out of any body there, whose label it leaves alone.
  Point Outside(Point point, Point other) const {
    const double radius = layout_.RadiusAt(point);
    return radius < std::abs(other - point) ? point + Direction(other - point) * radius : point;
  }

  void Spot(Point at) { canvas_.Circle(at, 1.2, {.width = 1, .fill = "#1a1a1a"}); }

  void Side(const Mark& mark) {
    for (const Piece& piece : scene_.pieces) {
      // A length to the centre of a solid would seem to have no end.
      if (piece.is_spot() && piece.solid &&
          (piece.points[0] - mark.to).Length() * (piece.points[0] - mark.from).Length() == 0) {
        canvas_.Circle(layout_.At(piece.points[0]), 2.5, {.width = 1, .fill = "#fff"});
      }
    }
    Add(mark, SidesOf(layout_.At(mark.from), layout_.At(mark.to), 1));
  }

  // A dashed line from a centre, which stops at the edge of a body at its end.
  void Ray(Point from, Point to) {
    to = Outside(to, from);
    if (std::ranges::count(rays_, std::pair(from, to)) > 0) return;
    rays_.emplace_back(from, to);
    canvas_.Stroke({from, to}, kGuidePen);
    Spot(from);
  }

  // An arrow with its label at its tip.
  void Pointer(const Mark& mark, const Path& path) {
    canvas_.Arrow(path, kMarkPen);
    const Point onward = Direction(path.back() - path[path.size() - 2]);
    Add(mark,
        {{path.back(), onward}, {path.back(), onward * kLeft}, {path.back(), -onward * kLeft}});
  }

  void Angle(const Mark& mark) {
    constexpr int kSteps = 24;
    const Point at = layout_.At(mark.at);
    const double angle = mark.from.AngleTo(mark.to),
                 arm = std::abs(layout_.Along({mark.to.Length()}));
    // A narrow angle needs a wide arc to hold its label.
    const double least = std::min(layout_.RadiusAt(at), 65.0) + 24;
    const double radius = std::clamp(std::min(28 / angle, 0.62 * arm), least + 6, 95.0);
    Vector across = mark.to.Across(mark.from).Unit();
    if (across.Length() == 0) across = mark.from.Cross({0, 0, 1});
    const auto spoke = [&](double share) {
      return Flat(mark.from * std::cos(angle * share) + across * std::sin(angle * share));
    };
    if (mark.along.Length() > 0) Ray(at, at + layout_.Along(mark.along));
    for (const Vector& point : mark.rim) Ray(at, layout_.At(point));
    const Point end = at + spoke(0) * (radius + 26);
    canvas_.Stroke({Outside(at, end), end}, kGuidePen);
    Path arc;
    for (int k = 0; k <= kSteps; ++k)
      arc.push_back(at + spoke(static_cast<double>(k) / kSteps) * radius);
    canvas_.Stroke(arc, kMarkPen);
    Sides sides;
    for (const double beyond : {0, 8, 16}) {
      for (const double share : {0.5, 0.3, 0.7}) {
        sides.push_back({at + spoke(share) * (radius + beyond), Direction(spoke(share))});
      }
    }
    Add(mark, std::move(sides));
  }

  void Dimension(const Mark& mark) {
    const Point from = layout_.At(mark.from);
    Point to = layout_.At(mark.to);
    if (scene_.in_space) {
      const Point foot = layout_.At(mark.from + mark.along * (mark.to - mark.from).Dot(mark.along));
      Ray(foot, to);
      to = foot;
    }
    const Point along = Direction(Flat(mark.along));
    std::vector<Path> lines;
    for (const double offset : {22, 36, 52, 70, 90}) {
      for (const Point away : {along * kLeft, -along * kLeft}) {
        const double level = std::max(Dot(from, away), Dot(to, away)) + offset;
        lines.push_back(
            {from + away * (level - Dot(from, away)), to + away * (level - Dot(to, away))});
      }
    }
    // The strip beyond the line must be clear too, for the label.
    const auto cost = [&](const Path& line) {
      const Point middle = (line[0] + line[1]) / 2.0, away = Direction(line[0] - from);
      return canvas_.InkAlong(line) + 2 * canvas_.InkAlong({middle, middle + away * 20.0}) +
             0.15 * (canvas_.InkAlong({from, line[0]}) + canvas_.InkAlong({to, line[1]})) +
             0.25 * (std::abs(line[0] - from) + std::abs(line[1] - to));
    };
    const Path line = *std::ranges::min_element(lines, {}, cost);
    const Point middle = (line[0] + line[1]) / 2.0, away = Direction(line[0] - from);
    for (const auto& [point, end] : {std::pair(from, line[0]), std::pair(to, line[1])}) {
      canvas_.Stroke({Outside(point, end) + away * 2.0, end + away * 5.0},
                     {.width = 0.6, .colour = "#666"});
      canvas_.Arrow({middle, end}, kMarkPen);
    }
    Add(mark, {{middle, away}, {middle, -away}});
  }

  void Radius(const Mark& mark) {
    // A shorter radius has no room for its label, which goes outside.
    constexpr double kRoomy = 34;
    const Point centre = layout_.At(mark.at);
    std::vector<Path> spokes;
    for (const Vector& point : mark.rim) {
      const Point spoke = layout_.At(point) - centre;
      spokes.push_back({centre, centre + spoke, centre + spoke + Direction(spoke) * 18.0});
    }
    const Point rim = (*std::ranges::min_element(spokes, {}, [&](const Path& path) {
      return canvas_.InkAlong(path) / std::abs(path[2] - path[0]);
    }))[1];
    canvas_.Arrow({centre, rim}, kMarkPen);
    Spot(centre);
    Add(mark, std::abs(rim - centre) < kRoomy ? Sides{{rim, Direction(rim - centre)}}
                                              : SidesOf(centre, rim, 0));
  }

  // An arrow from a tick that is level with the body's centre.
  void Shift(const Mark& mark) {
    constexpr double kLength = 42;
    const Piece& piece = scene_.pieces[mark.piece];
    const Point centre = layout_.At(piece.points[0]), along = Direction(Flat(mark.along));
    const Point above = along * kLeft * (along.real() < 0 ? -1.0 : 1.0);
    const double radius = layout_.RadiusOf(piece) * (piece.kind == ShapeKind::kBlock ? 1.2 : 1);
    std::vector<Path> arrows;
    for (const double gap : {12, 26, 42}) {
      for (const Point away : {above, -above}) {
        const Point start = centre + away * (radius + gap);
        arrows.push_back({start, start + along * kLength});
      }
    }
    const Path arrow = Clearest(std::move(arrows));
    canvas_.Stroke({arrow[0] + above * 4.0, arrow[0] - above * 4.0}, kMarkPen);
    Pointer(mark, arrow);
  }

  void Turn(const Mark& mark) {
    constexpr int kSteps = 16, kStarts = 8;
    const Piece& piece = scene_.pieces[mark.piece];
    const Point centre = layout_.At(piece.points[0]);
    // In space the arrow circles a stub of the axis, and in the plane it follows the body's edge.
    const bool faces_us = std::abs(mark.along.z) > 0.9;
    const double reach = std::max(layout_.RadiusOf(piece),
                                  std::abs(layout_.Along({std::ranges::max(piece.sizes) / 2})));
    const double radius = faces_us ? 1.1 * layout_.RadiusOf(piece) + 14 : 20;
    const double sweep = faces_us ? std::min(2.0, 55 / radius) : 4.8;
    const Point hub =
        faces_us ? centre
                 : centre + Direction(Flat(mark.along)) * (reach + 22 + 30 * (stubs_++ % 3));
    const Vector first = (faces_us ? Vector{0, 1, 0} : Vector{0, 0, -1}).Across(mark.along).Unit();
    const Vector second = mark.along.Cross(first);
    if (!faces_us) canvas_.Stroke({centre, hub + Direction(hub - centre) * 20.0}, kGuidePen);
    std::vector<Path> arrows(faces_us ? kStarts : 1);
    for (size_t i = 0; i < arrows.size(); ++i) {
      const double start =
          faces_us ? 2 * std::numbers::pi * static_cast<double>(i) / kStarts - sweep / 2 : 0.7;
      for (int k = 0; k <= kSteps; ++k) {
        const double angle = start + sweep * k / kSteps;
        arrows[i].push_back(hub +
                            Flat(first * std::cos(angle) + second * std::sin(angle)) * radius);
      }
    }
    const Path arrow = Clearest(std::move(arrows));
    canvas_.Arrow(arrow, kMarkPen);
    Sides sides;
    for (const int k : {kSteps / 2, kSteps * 3 / 4, kSteps / 4}) {
      sides.push_back({arrow[k], Direction(arrow[k] - hub)});
    }
    if (!faces_us) std::ranges::rotate(sides, sides.begin() + 1);
    Add(mark, std::move(sides));
  }

  void LabelPiece(const Piece& piece, const std::string& text) {
    constexpr absl::string_view kColour = Pen().colour;
    const Point at = layout_.At(piece.points[0]);
    Sides sides;
    if (piece.kind == ShapeKind::kForce) {
      const Point tip = layout_.TipOf(piece), onward = Direction(tip - at);
      sides = {{tip, onward}, {tip, onward * kLeft}, {tip, -onward * kLeft}};
      return canvas_.Label(text, sides, "#a32a1e");
    }
    if (!piece.is_spot()) {
      const size_t middle = piece.points.size() / 2;
      const double gap = piece.kind == ShapeKind::kRod || piece.kind == ShapeKind::kString ? 1 : 7;
      sides = SidesOf(layout_.At(piece.points[middle - 1]), layout_.At(piece.points[middle]), gap);
      return canvas_.Label(text, sides, kColour);
    }
    const double radius = layout_.RadiusOf(piece);
    if (IsBody(piece.kind) && radius >= std::max(13.0, Letter(text).width / 2 + 4)) {
      return canvas_.Label(text,
                           Path{at, at - Point(0, radius / 2), at + Point(0, radius / 2),
                                at - radius / 2, at + radius / 2},
                           kColour);
    }
    for (const double eighths : {0, 4, 2, 6, 1, 3, 7, 5}) {
      const Point away = std::polar(1.0, eighths * std::numbers::pi / 4);
      sides.push_back({at + away * radius, away});
    }
    canvas_.Label(text, sides, kColour);
  }

  const Scene& scene_;
  const Layout& layout_;
  Canvas& canvas_;
  std::vector<std::pair<std::string, Sides>> labels_;
  std::vector<std::pair<Point, Point>> rays_;
  int stubs_ = 0;  // Each has a length of its own, so that arrows about one axis stay apart.
};

}  // namespace

void Annotate(const Scene& scene, absl::Span<const Mark> marks, const Layout& layout,
              Canvas& canvas) {
  // In the order of the kinds, so that marks with a choice of place come after those with none.
  std::vector<Mark> order(marks.begin(), marks.end());
  std::ranges::stable_sort(order, {}, &Mark::kind);
  Annotator annotator(scene, layout, canvas);
  for (const Mark& mark : order) annotator.Paint(mark);
  annotator.WriteLabels(marks);
}

}  // namespace atwood::figure_internal
