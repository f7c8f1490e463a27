#include "core/grading/presentation/figure/canvas.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

#include "absl/strings/str_cat.h"
#include "core/grading/presentation/figure/lettering.h"
#include "core/grading/presentation/markup/markdown.h"

namespace atwood::figure_internal {
namespace {

// Ink is recorded in square cells, as far as kReach from the middle. Nothing is drawn beyond that.
constexpr double kCell = 3, kReach = 450;
constexpr int kCells = static_cast<int>(2 * kReach / kCell) + 1;

Point Clamped(Point at) {
  const auto clamp = [](double x) { return std::isnan(x) ? 0 : std::clamp(x, -kReach, kReach); };
  return {clamp(at.real()), clamp(at.imag())};
}

int CellOf(Point at) {
  const Point cell = (Clamped(at) + Point(kReach, kReach)) / kCell;
  return static_cast<int>(cell.imag()) * kCells + static_cast<int>(cell.real());
}

// To a tenth of a pixel.
std::string Pixels(double x) {
  const int64_t tenths = std::llround(std::abs(x) * 10);
  return absl::StrCat(x <= -0.05 ? "-" : "", tenths / 10, ".", tenths % 10);
}

std::string Position(Point at, absl::string_view x, absl::string_view y) {
  at = Clamped(at);
  return absl::StrCat(x, "=\"", Pixels(at.real()), "\" ", y, "=\"", Pixels(-at.imag()), "\"");
}

std::string Paint(const Pen& pen) {
  return absl::StrCat(" stroke=\"", pen.colour, "\" stroke-width=\"", pen.width, "\" fill=\"",
                      pen.fill, pen.dashed ? R"(" stroke-dasharray="5 4"/>)" : "\"/>");
}

// Calls `visit` at points along `path`, less than a cell apart.
template <typename Visit>
void Walk(absl::Span<const Point> path, const Visit& visit) {
  for (size_t k = 1; k < path.size(); ++k) {
    const Point from = Clamped(path[k - 1]), line = Clamped(path[k]) - from;
    const int steps = 1 + static_cast<int>(std::sqrt(std::norm(line)) / (0.8 * kCell));
    for (int i = 0; i <= steps; ++i) visit(from + line * (static_cast<double>(i) / steps));
  }
}

// Calls `visit` with each cell of the box with the corners `centre` ± `half`.
template <typename Visit>
void EachCell(Point centre, Point half, const Visit& visit) {
  const int low = CellOf(centre - half), high = CellOf(centre + half);
  for (int row = low / kCells; row <= high / kCells; ++row) {
    for (int column = low % kCells; column <= high % kCells; ++column) visit(row * kCells + column);
  }
}

Point HalfSize(const Lettering& lettering) { return {lettering.width / 2, 0.45 * kFontSize}; }

}  // namespace

Path Arc(Point centre, double radius, double start, double sweep) {
  const int steps = 2 + static_cast<int>(std::abs(sweep) * 8);
  Path path;
  for (int k = 0; k <= steps; ++k)
    path.push_back(centre + std::polar(radius, start + sweep * k / steps));
  return path;
}

Canvas::Canvas()
    : cells_(static_cast<size_t>(kCells) * kCells), low_(kReach, kReach), high_(-low_) {}

void Canvas::Cover(Point at, Cell cell) {
  at = Clamped(at);
  cells_[CellOf(at)] = std::max(cells_[CellOf(at)], cell);
  low_ = {std::min(low_.real(), at.real()), std::min(low_.imag(), at.imag())};
  high_ = {std::max(high_.real(), at.real()), std::max(high_.imag(), at.imag())};
}

// A shape with a fill is convex, and hides the ink beneath it.
void Canvas::Ink(absl::Span<const Point> path, const Pen& pen) {
  if (pen.fill != "none") {
    std::vector<std::pair<int, int>> rows(kCells, {kCells, -1});
    Walk(path, [&](Point at) {
      auto& [first, last] = rows[CellOf(at) / kCells];
      first = std::min(first, CellOf(at) % kCells);
      last = std::max(last, CellOf(at) % kCells);
    });
    for (int row = 0; row < kCells; ++row) {
      for (int k = rows[row].first; k <= rows[row].second; ++k)
        cells_[row * kCells + k] = Cell::kShaded;
    }
  }
  Walk(path, [&](Point at) { Cover(at, Cell::kInk); });
}

void Canvas::Stroke(absl::Span<const Point> path, const Pen& pen) {
  if (path.empty()) return;
  Path whole(path.begin(), path.end());
  if (pen.fill != "none") whole.push_back(path[0]);
  Ink(whole, pen);
  body_ += "<path d=\"M";
  for (const Point at : path) {
    absl::StrAppend(&body_, " ", Pixels(Clamped(at).real()), " ", Pixels(-Clamped(at).imag()));
  }
  absl::StrAppend(&body_, pen.fill == "none" ? "\"" : "Z\"", Paint(pen));
}

void Canvas::Circle(Point centre, double radius, const Pen& pen) {
  Ink(Arc(centre, radius, 0, 2 * std::numbers::pi), pen);
  absl::StrAppend(&body_, "<circle ", Position(centre, "cx", "cy"), " r=\"", Pixels(radius), "\"",
                  Paint(pen));
}

void Canvas::Arrow(Path path, const Pen& pen) {
  const double length = 5.5 + 2 * pen.width;
  const Point tip = path.back();
  while (path.size() > 1 && std::abs(path.back() - tip) < length) path.pop_back();
  const Point back = Direction(path.back() - tip) * length;
  path.push_back(tip + back);
  Stroke(path, pen);
  Stroke({tip, tip + back * Point(1, 0.33), tip + back * Point(1, -0.33)},
         {0.5, pen.colour, pen.colour});
}

int Canvas::InkAlong(absl::Span<const Point> path) const {
  int count = 0;
  Walk(path, [&](Point at) {
    EachCell(at, {kCell, kCell}, [&](int cell) { count += cells_[cell] != Cell::kBlank ? 1 : 0; });
  });
  return count;
}

// The costs are in pixels of distance that a label would go to avoid one such cell.
double Canvas::CostOfBox(Point centre, Point half) const {
  constexpr double kCosts[] = {0, 0.02, 25, 1000};
  double cost = 0;
  EachCell(centre, half, [&](int cell) { cost += kCosts[static_cast<int>(cells_[cell])]; });
  return cost;
}

void Canvas::Label(absl::string_view text, absl::Span<const Point> spots,
                   absl::string_view colour) {
  constexpr double kRingGap = 5, kFarthest = 120, kNeedsLeader = 28;
  constexpr int kBearings = 12;
  const Lettering lettering = Letter(text);
  const Point half = HalfSize(lettering);
  Point best = spots[0];
  double least = std::numeric_limits<double>::infinity(), strayed = 0;
  const auto consider = [&](Point at, double cost, double distance) {
    cost += CostOfBox(at, half);
    if (cost >= least) return;
    least = cost;
    best = at;
    strayed = distance;
  };
  for (size_t k = 0; k < spots.size(); ++k) consider(spots[k], 0.5 * static_cast<double>(k), 0);
  for (int ring = 1; ring * kRingGap < std::min(least, kFarthest); ++ring) {
    for (int k = 0; k < kBearings; ++k) {
      const double distance = ring * kRingGap;
      consider(spots[0] + std::polar(distance, 2 * std::numbers::pi * k / kBearings),
               distance + kRingGap, distance);
    }
  }
  if (strayed > kNeedsLeader) {
    Stroke({spots[0], best + Direction(spots[0] - best) * std::abs(half)}, {0.5, colour});
  }
  for (const Point corner : {best - half, best + half}) Cover(corner, Cell::kLabel);
  EachCell(best, half + Point(2, 2), [&](int cell) { cells_[cell] = Cell::kLabel; });
  absl::StrAppend(&body_, "<text ", Position(best - Point(0, 0.27 * kFontSize), "x", "y"),
                  " fill=\"", colour, "\">", lettering.svg, "</text>");
}

void Canvas::Label(absl::string_view text, absl::Span<const Beside> sides,
                   absl::string_view colour) {
  const Point half = HalfSize(Letter(text));
  Path spots;
  for (const auto& [spot, away] : sides) {
    const double reach = std::abs(away.real()) * half.real() + std::abs(away.imag()) * half.imag();
    spots.push_back(spot + away * (reach + 1.5 * kCell));
  }
  Label(text, spots, colour);
}

void Canvas::Caption(absl::string_view text) {
  const Point at((low_.real() + high_.real()) / 2, low_.imag() - 20);
  const double half_width = 3.2 * static_cast<double>(text.size());
  for (const double side : {-half_width, half_width}) Cover(at + side, Cell::kLabel);
  absl::StrAppend(&body_, "<text ", Position(at, "x", "y"), R"( font-size="12" fill="#555">)",
                  EscapedForXml(text), "</text>");
}

std::string Canvas::Svg(absl::string_view title) const {
  constexpr double kMargin = 12;
  const Point corner(low_.real() - kMargin, high_.imag() + kMargin);
  const std::string width = Pixels(high_.real() - low_.real() + 2 * kMargin);
  const std::string height = Pixels(high_.imag() - low_.imag() + 2 * kMargin);
  const std::string size = absl::StrCat(" width=\"", width, "\" height=\"", height, "\"");
  return absl::StrCat(
      R"(<svg xmlns="http://www.w3.org/2000/svg")", size, " viewBox=\"", Pixels(corner.real()), " ",
      Pixels(-corner.imag()), " ", width, " ", height,
      R"(" font-family="'Times New Roman', 'Liberation Serif', Times, serif" font-size=")",
      kFontSize, R"(" text-anchor="middle" stroke-linecap="round" stroke-linejoin="round"><title>)",
      EscapedForXml(title), "</title><rect ", Position(corner, "x", "y"), size, " fill=\"#fff\"/>",
      body_, "</svg>");
}

}  // namespace atwood::figure_internal
