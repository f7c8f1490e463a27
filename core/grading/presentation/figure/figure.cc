#include "core/grading/presentation/figure/figure.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "core/formula/parse/parser.h"
#include "core/formula/print/print.h"
#include "core/grading/presentation/figure/annotation.h"
#include "core/grading/presentation/figure/lettering.h"

namespace atwood {
namespace figure_internal {
namespace {

constexpr size_t kMostCoordinates = 8, kMostNames = 32;

// From 0 to 1. Steps of the golden ratio keep any few of these far apart.
double Scatter(size_t index) {
  return std::fmod(static_cast<double>(index + 1) * std::numbers::phi, 1);
}

// Chooses the values that a figure is drawn at.
class Staging {
 public:
  Staging(const Model& model, const FigureOptions& options, const Values& values)
      : model_(model), options_(options), quantities_(values.parameters) {
    std::ranges::copy(values.GivenStart(), std::back_inserter(quantities_));
    Graph graph;
    Scope scope;
    for (const WrittenValue& each : model.parameters)
      scope.Define(each.name, graph.Symbol(each.name, kParameter));
    for (const Quantity& each : quantities_) {
      const Expr formula = ParseFormula({each.text}, {"a value"}, scope, graph).value_or(Expr{});
      if (graph.Uses(formula, kParameter)) ties_.insert(each.name);
      const bool follows = std::ranges::any_of(graph.Beneath({formula}), [&](Expr e) {
        return graph[e].op == Op::kSymbol && options.withheld.contains(graph.NameOf(e));
      });
      if (options.withheld.contains(each.name) && !IsPosed(each.name) &&
          (options.hidden.contains(each.name) || !follows)) {
        replaced_.insert(each.name);
        ties_.erase(each.name);
      }
    }
  }

  // With stand-ins that are `factor` times their usual size.
  std::vector<Setting> Settings(double factor, bool in_space) const {
    std::vector<Setting> settings = options_.variant;
    std::ranges::copy(options_.pose, std::back_inserter(settings));
    // In radians. In space, a small azimuth would point along the line of sight.
    const std::array openings = {in_space ? "1.05" : "0.45", "0.8"};
    size_t opened = 0;
    for (size_t k = 0; k < quantities_.size(); ++k) {
      const Quantity& each = quantities_[k];
      if (replaced_.contains(each.name)) {
        settings.push_back(
            {each.name, NumberText(factor * (0.85 + 0.3 * Scatter(k)) * Typical(each))});
      } else if (IsClosedAngle(each)) {
        settings.push_back({each.name, openings[opened++ % 2]});
      }
    }
    return settings;
  }

  // `settings` with every value that follows no other changed by a share of its own.
  absl::StatusOr<Values> Twin(std::vector<Setting> settings, const Values& values) const {
    std::vector<Quantity> all = values.parameters;
    std::ranges::copy(values.GivenStart(), std::back_inserter(all));
    for (size_t k = 0; k < all.size(); ++k) {
      if (model_.sizes.contains(all[k].name)) continue;
      // A posed parameter is set free even of a formula, so that it keeps a place of its own.
      if (ties_.contains(all[k].name) && all[k].value != 0 && !IsPosed(all[k].name)) continue;
      const double share = 1e-3 * std::sqrt(1 + Scatter(k));
      settings.push_back(
          {all[k].name, NumberText(all[k].value == 0 ? share : all[k].value * (1 - share))});
    }
    return ResolveValues(model_, "", settings);
  }

 private:
  bool IsPosed(const std::string& name) const {
    return std::ranges::count(options_.pose, name, &Setting::name) > 0;
  }

  // The geometric mean of the visible values that have `dimension`, or 1.
  double Mean(const Dimension& dimension) const {
    double sum = 0;
    int count = 0;
    for (const Quantity& each : quantities_) {
      if (each.dimension != dimension || each.value == 0 || ties_.contains(each.name) ||
          options_.withheld.contains(each.name)) {
        continue;
      }
      sum += std::log(std::abs(each.value));
      ++count;
    }
    return std::exp(sum / std::max(count, 1));
  }

  // A half suits an angle, a ratio and a moment of inertia alike.
  double Typical(const Quantity& quantity) const {
    constexpr Dimension kMass{{1}}, kLength{{0, 1}};
    const Dimension dimension = quantity.dimension.value_or(Dimension());
    return (dimension == kMass || dimension == kLength ? 1 : 0.5) *
           std::pow(Mean(kMass), dimension.powers[0]) *
           std::pow(Mean(kLength), dimension.powers[1]);
  }

  bool IsClosedAngle(const Quantity& quantity) const {
    constexpr double kNarrow = 0.22;
    const auto q = std::ranges::find(model_.coordinates, quantity.name, &Coordinate::name);
    if (q == model_.coordinates.end() || IsPosed(q->name) || options_.withheld.contains(q->name) ||
        std::abs(quantity.value) > kNarrow) {
      return false;
    }
    const bool is_angle =
        std::ranges::any_of(std::array{"theta", "phi", "psi"},
                            [&](const char* stem) { return absl::StartsWith(q->name, stem); });
    const bool has_unit =
        absl::EndsWith(quantity.text, "deg") || absl::EndsWith(quantity.text, "rad");
    return (is_angle || has_unit) &&
           std::ranges::none_of(model_.constraints, [&](const Constraint& each) {
             return each.kind != ConstraintKind::kVelocity &&
                    std::ranges::count(model_.graph.Beneath({each.function}), q->position) > 0;
           });
  }

  const Model& model_;
  const FigureOptions& options_;
  std::vector<Quantity> quantities_;
  std::set<std::string> ties_, replaced_;
};

std::vector<NamedValue> NamesToLabel(const Model& model, const Values& values, const Values& twin,
                                     const FigureOptions& options) {
  std::vector<NamedValue> names;
  for (size_t k = 0; k < std::min(model.coordinates.size(), kMostCoordinates); ++k) {
    if (model.coordinates[k].start_position) continue;
    names.push_back({values.initial[k], twin.initial[k].value, static_cast<int>(k)});
  }
  for (size_t k = 0; k < values.parameters.size(); ++k) {
    names.push_back({values.parameters[k], twin.parameters[k].value});
  }
  std::erase_if(names, [&](const NamedValue& each) {
    return options.labels && std::ranges::count(*options.labels, each.quantity.name) == 0;
  });
  names.resize(std::min(names.size(), kMostNames));
  return names;
}

std::string Listed(std::vector<std::string> items) {
  if (items.size() < 2) return absl::StrJoin(items, "");
  const std::string last = std::move(items.back());
  items.pop_back();
  return absl::StrCat(absl::StrJoin(items, ", "), " and ", last);
}

// "A diagram of a pivot, a rod and a body m. It marks the angle θ and the length l."
std::string Describe(const Scene& scene, absl::Span<const Mark> marks) {
  // In the orders of ShapeKind, SolidForm and Mark::Kind.
  constexpr std::array kShapes = {"body",   "block",   "pulley", "pivot", "string", "rod",
                                  "spring", "surface", "curve",  "arrow", "point"};
  constexpr std::array kSolids = {"box", "cylinder", "cone", "ball"};
  constexpr std::array kMarks = {"the angle ",    "the length ",       "the distance ",
                                 "the axis ",     "the radius ",       "the distance ",
                                 "the rotation ", "the displacement ", "the direction of "};
  std::vector<std::string> things, marked;
  std::map<std::string, int> counts;
  for (size_t i = 0; i < scene.pieces.size(); ++i) {
    const Piece& piece = scene.pieces[i];
    if (piece.points.empty()) continue;
    std::string label = piece.label;
    for (const Mark& mark : marks) {
      if (mark.kind == Mark::Kind::kLabel && std::cmp_equal(mark.piece, i)) label = mark.name;
    }
    std::string thing = piece.solid ? kSolids[static_cast<int>(*piece.solid)]
                                    : kShapes[static_cast<int>(piece.kind)];
    if (!label.empty()) absl::StrAppend(&thing, " labelled ", Letter(label).plain);
    if (counts[thing]++ == 0) things.push_back(thing);
  }
  for (std::string& thing : things) {
    const int count = counts[thing];
    thing = absl::StrCat(thing[0] == 'a' ? "an " : "a ", thing,
                         count > 1 ? absl::StrCat(" (", count, " of them)") : "");
  }
  for (const Mark& mark : marks) {
    if (mark.kind != Mark::Kind::kLabel)
      marked.push_back(kMarks[static_cast<int>(mark.kind)] + Letter(mark.name).plain);
  }
  return absl::StrCat("A diagram of ", Listed(things), ".",
                      marked.empty() ? "" : absl::StrCat(" It marks ", Listed(marked), "."));
}

struct Stage {
  std::vector<Setting> settings;
  Values values;
  Scene scene;
};

// Stand-ins of the usual size may not fit together, as a gap that is wider than the rod across it.
absl::StatusOr<Stage> SetStage(const Model& model, const Staging& staging, bool has_stand_ins) {
  bool in_space = false;
  const auto attempt = [&](double factor) -> absl::StatusOr<Stage> {
    Stage stage{staging.Settings(factor, in_space)};
    ATWOOD_ASSIGN_OR_RETURN(stage.values, ResolveValues(model, "", stage.settings));
    ATWOOD_ASSIGN_OR_RETURN(stage.scene, MakeScene(model, stage.values, kMostCoordinates));
    return stage;
  };
  absl::StatusOr<Stage> stage = attempt(1);
  in_space = stage.ok() && stage->scene.in_space;
  if (in_space) stage = attempt(1);
  for (const double factor : {0.5, 2.0, 0.2, 5.0}) {
    if (!has_stand_ins || (stage.ok() && stage->scene.is_whole)) break;
    absl::StatusOr<Stage> other = attempt(factor);
    if (other.ok() && (other->scene.is_whole || !stage.ok())) stage = std::move(other);
  }
  return stage;
}

absl::StatusOr<DrawnFigure> Draw(const Model& model, const FigureOptions& options) {
  std::vector<Setting> settings = options.variant;
  std::ranges::copy(options.pose, std::back_inserter(settings));
  ATWOOD_ASSIGN_OR_RETURN(const Values true_values, ResolveValues(model, "", settings));
  const Staging staging(model, options, true_values);
  ATWOOD_ASSIGN_OR_RETURN(Stage stage, SetStage(model, staging, !options.withheld.empty()));
  Scene& scene = stage.scene;
  const auto drop_forces = [&](Scene& from) {
    for (Piece& piece : from.pieces) {
      if (piece.kind == ShapeKind::kForce && !options.forces) piece.points.clear();
    }
  };
  drop_forces(scene);
  if (std::ranges::all_of(scene.pieces, [](const Piece& piece) { return piece.points.empty(); })) {
    return BadInput(
        {}, "there is nothing to draw",
        "give the model `particles` or a `drawing`, or list shapes in `figure: {drawing: ...}`");
  }
  std::vector<Mark> marks;
  if (const absl::StatusOr<Values> twin = staging.Twin(stage.settings, stage.values); twin.ok()) {
    ATWOOD_ASSIGN_OR_RETURN(Scene twin_scene, MakeScene(model, *twin));
    drop_forces(twin_scene);
    const std::vector<NamedValue> names = NamesToLabel(model, stage.values, *twin, options);
    marks = FindMarks(scene, twin_scene, names);
  }

  const Layout layout(scene, marks);
  Canvas canvas;
  PaintApparatus(scene, layout, canvas);
  Annotate(scene, marks, layout, canvas);
  DrawnFigure figure{.alt = Describe(scene, marks)};
  if (std::ranges::any_of(marks, [&](const Mark& mark) {
        return mark.kind != Mark::Kind::kLabel && mark.kind != Mark::Kind::kGravity &&
               options.withheld.contains(mark.name);
      })) {
    canvas.Caption("Not to scale");
    figure.alt += " It is not to scale.";
  }
  figure.svg = canvas.Svg(figure.alt);
  for (const Mark& mark : marks) figure.labelled.push_back(mark.name);
  for (const Piece& piece : scene.pieces) {
    if (!piece.label.empty() && !piece.points.empty()) figure.labelled.push_back(piece.label);
  }
  return figure;
}

}  // namespace
}  // namespace figure_internal

absl::StatusOr<DrawnFigure> DrawFigure(const Model& model, const FigureOptions& options) {
  return figure_internal::Draw(model, options);
}

}  // namespace atwood
