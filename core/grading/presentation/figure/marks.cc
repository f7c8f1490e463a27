#include "core/grading/presentation/figure/marks.h"

#include <algorithm>
#include <map>
#include <numbers>
#include <utility>

#include "core/grading/presentation/figure/measures.h"

namespace atwood::figure_internal {
namespace {

bool Agree(double a, double b) { return std::abs(a - b) <= 1e-7 * std::abs(b); }

// The angle from 0 to π that looks the same.
double Folded(double angle) { return std::abs(std::remainder(angle, 2 * std::numbers::pi)); }

class MarkFinder {
 public:
  MarkFinder(const Scene& scene, const Scene& twin)
      : scene_(scene),
        twin_(twin),
        size_(SizeOf(scene)),
        measures_(MeasuresOf(scene)),
        twin_measures_(MeasuresOf(twin)) {
    if (twin_measures_.size() != measures_.size()) measures_.clear();
  }

  std::vector<Mark> Find(absl::Span<const NamedValue> names) && {
    MarkAxes(names);
    for (const NamedValue& name : names) {
      const std::string& text = name.quantity.name;
      if (std::ranges::count(marks_, text, &Mark::name) > 0 ||
          std::ranges::count(scene_.pieces, text, &Piece::label) > 0 || MarkMeasure(name)) {
        continue;
      }
      name.coordinate >= 0 ? MarkMotion(name) : MarkProperty(name, names);
    }
    return std::move(marks_);
  }

 private:
  using Kind = Mark::Kind;

  bool HasTwin(size_t piece) const {
    return twin_.pieces.size() == scene_.pieces.size() && !scene_.pieces[piece].points.empty() &&
           !twin_.pieces[piece].points.empty();
  }

  // Two or more coordinates that are the components of one point's position get axes.
  void MarkAxes(absl::Span<const NamedValue> names) {
    for (size_t i = 0; i < scene_.pieces.size(); ++i) {
      if (!HasTwin(i) || !scene_.pieces[i].is_spot()) continue;
      std::vector<Mark> axes;
      for (const NamedValue& name : names) {
        for (const Vector& axis : scene_.axes) {
          if (name.coordinate < 0 || !Agree(twin_.pieces[i].points[0].Dot(axis), name.twin) ||
              !(Shift(i, name.coordinate).Dot(axis) > 0.99)) {
            continue;
          }
          axes.push_back({.kind = Kind::kAxis, .name = name.quantity.name, .along = axis});
        }
      }
      if (axes.size() < 2) continue;
      marks_ = std::move(axes);
      return;
    }
  }

  // The velocity of a piece when only that coordinate changes, at the rate 1.
  Vector Shift(size_t piece, int coordinate) const {
    const Piece& moved = scene_.nudged[coordinate][piece];
    if (moved.points.empty()) return {};
    return (moved.points[0] - scene_.pieces[piece].points[0]) * (1 / kNudge);
  }

  // Its angular velocity, ½ Σ e × e′ over its axes e.
  Vector Spin(size_t piece, int coordinate) const {
    const Piece &usual = scene_.pieces[piece], &moved = scene_.nudged[coordinate][piece];
    Vector spin;
    for (size_t k = 0; k < 3 && usual.axes && !moved.points.empty(); ++k) {
      spin = spin + (*usual.axes)[k].Cross((*moved.axes)[k]) * (0.5 / kNudge);
    }
    return spin;
  }

  // Whether a measure changes just as a coordinate does. The twin cannot tell, where the initial
  // value is a parameter.
  bool Follows(size_t measure, int coordinate) {
    const auto [entry, added] = nudged_measures_.try_emplace(coordinate);
    if (added) {
      Scene moved = {scene_.nudged[coordinate], scene_.in_space, scene_.up, scene_.axes};
      for (size_t i = 0; i < moved.pieces.size(); ++i) {
        if (scene_.pieces[i].points.empty()) moved.pieces[i].points.clear();
      }
      entry->second = MeasuresOf(moved);
    }
    if (entry->second.size() != measures_.size()) return false;
    const double change = entry->second[measure].value - measures_[measure].value;
    return std::abs(std::abs(change) / kNudge - 1) < 0.01;
  }

  // A parameter is not marked where an earlier name of the same value already is.
  bool Suits(size_t measure, const NamedValue& name) {
    if (name.coordinate >= 0) return Follows(measure, name.coordinate);
    return std::ranges::none_of(marked_, [&](const NamedValue* other) {
      return Agree(other->twin, name.twin) &&
             (other->coordinate < 0 || Follows(measure, other->coordinate));
    });
  }

  bool MarkMeasure(const NamedValue& name) {
    // Anything smaller is lost among the strokes: in radians, and as a share of the scene.
    constexpr double kLeastAngle = 0.05, kLeastLength = 0.025;
    const Measure* best = nullptr;
    for (size_t k = 0; k < measures_.size(); ++k) {
      const Measure& measure = measures_[k];
      const bool is_angle = measure.mark.kind == Kind::kAngle;
      const auto seen = [&](double value) { return is_angle ? Folded(value) : std::abs(value); };
      if (measure.value > (is_angle ? kLeastAngle : kLeastLength * size_) &&
          Agree(measure.value, seen(name.quantity.value)) &&
          Agree(twin_measures_[k].value, seen(name.twin)) &&
          (best == nullptr || measure.cost < best->cost) && Suits(k, name)) {
        best = &measure;
      }
    }
    if (best == nullptr) return false;
    marks_.emplace_back(best->mark).name = name.quantity.name;
    marked_.push_back(&name);
    return true;
  }

  // A coordinate that cannot be measured off the drawing is shown by the way that it moves a body.
  void MarkMotion(const NamedValue& name) {
    std::optional<Mark> best;
    int best_rank = 0;
    for (size_t i = 0; i < scene_.pieces.size(); ++i) {
      const Piece& piece = scene_.pieces[i];
      if (!piece.is_spot()) continue;
      const Vector shift = Shift(i, name.coordinate), spin = Spin(i, name.coordinate);
      const bool shifts = std::hypot(shift.x, shift.y) > 1e-6 * size_, spins = spin.Length() > 1e-3;
      // It is most likely the body's own angle or displacement if that changes at its rate.
      const bool is_angle = std::abs(spin.Length() - 1) < 1e-3;
      const bool is_length = std::abs(shift.Length() - 1) < 1e-3;
      const int rank = is_angle    ? 5
                       : is_length ? 3 + (IsBody(piece.kind) ? 1 : 0)
                       : shifts    ? 2
                       : spins     ? 1
                                   : 0;
      if (rank <= best_rank) continue;
      const bool turns = is_angle || !shifts;
      best_rank = rank;
      best = {.kind = turns ? Kind::kTurn : Kind::kShift,
              .name = name.quantity.name,
              .along = (turns ? spin : shift).Unit(),
              .piece = static_cast<int>(i)};
    }
    if (best) marks_.push_back(*std::move(best));
  }

  // A mass, the stiffness of the only spring, or gravity.
  void MarkProperty(const NamedValue& name, absl::Span<const NamedValue> names) {
    constexpr Dimension kStiffness{{1, 0, -2}};
    const auto is_stiffness = [&](const NamedValue& each) {
      return each.quantity.dimension == kStiffness;
    };
    const bool of_spring = is_stiffness(name) && std::ranges::count_if(names, is_stiffness) == 1 &&
                           std::ranges::count(scene_.pieces, ShapeKind::kSpring, &Piece::kind) == 1;
    for (size_t i = 0; i < scene_.pieces.size(); ++i) {
      const Piece& piece = scene_.pieces[i];
      if (!HasTwin(i) || !piece.label.empty()) continue;
      if ((of_spring && piece.kind == ShapeKind::kSpring) ||
          (piece.mass > 0 && Agree(twin_.pieces[i].mass, name.twin))) {
        marks_.push_back({.name = name.quantity.name, .piece = static_cast<int>(i)});
      }
    }
    if (name.quantity.name == "g" && std::abs(scene_.gravity.y) > 0.5) {
      marks_.push_back({.kind = Kind::kGravity, .name = "g", .along = scene_.gravity});
    }
  }

  const Scene &scene_, &twin_;
  const double size_;
  std::vector<Measure> measures_, twin_measures_;
  std::vector<Mark> marks_;
  std::map<int, std::vector<Measure>> nudged_measures_;
  std::vector<const NamedValue*> marked_;  // Those that a measure has been found for.
};

}  // namespace

std::vector<Mark> FindMarks(const Scene& scene, const Scene& twin,
                            absl::Span<const NamedValue> names) {
  return MarkFinder(scene, twin).Find(names);
}

}  // namespace atwood::figure_internal
