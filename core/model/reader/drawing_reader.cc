#include "core/model/reader/drawing_reader.h"

#include <algorithm>
#include <map>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "core/formula/parse/parser.h"
#include "core/formula/tokens/lexer.h"
#include "core/model/names.h"

namespace atwood::model_internal {
namespace {

constexpr int kCurveSegments = 48;
constexpr size_t kMaxLabelBytes = 40;

struct KindRule {
  const char* name;
  ShapeKind kind;
  absl::string_view needed, optional;
};

// A body that has the name of a particle needs no `at`.
constexpr KindRule kKinds[] = {
    {"body", ShapeKind::kBody, "", "at mass radius angle trail"},
    {"block", ShapeKind::kBlock, "", "at mass radius angle trail"},
    {"pulley", ShapeKind::kPulley, "at radius", "angle"},
    {"pivot", ShapeKind::kPivot, "at", ""},
    {"string", ShapeKind::kString, "through", "length"},
    {"rod", ShapeKind::kRod, "through", ""},
    {"spring", ShapeKind::kSpring, "through", ""},
    {"surface", ShapeKind::kSurface, "through", ""},
    {"curve", ShapeKind::kCurve, "at along from to", ""},
    {"force", ShapeKind::kForce, "at vector", ""},
};

class DrawingReader {
 public:
  DrawingReader(const Model& model, Scope scope)
      : model_(model), scope_(std::move(scope)), drawing_{model.graph}, g_(drawing_.graph) {
    // A frame has these, and not the accelerations that they are made from.
    scope_.Define("energy", g_.Symbol("energy", kAuxiliary));
    for (const auto* columns : {&model.outputs, &model.invariants}) {
      for (const NamedFormula& column : *columns) {
        scope_.Define(column.name, g_.Symbol(column.name, kAuxiliary));
      }
    }
    for (const Particle& particle : model.particles) places_[particle.name] = {particle.position};
  }

  absl::StatusOr<Drawing> Read(const YamlNode& section) && {
    ATWOOD_ASSIGN_OR_RETURN(
        const auto items,
        AsMap(&section, "`drawing`", "drawing: {arm: {kind: rod, through: [[0, 0], bob]}}"));
    size_t points = 0;
    for (const YamlNode& item : items) {
      ATWOOD_ASSIGN_OR_RETURN(drawing_.shapes.emplace_back(), ReadShape(item));
      if (g_.exhausted()) return TooLarge(model_);
      points += drawing_.shapes.back().points.size();
      if (drawing_.shapes.size() <= kMaxShapes && points <= kMaxDrawnPoints) continue;
      return BadInput(
          item.key.PlaceAt(),
          absl::StrCat("a drawing may have at most ", kMaxShapes, " shapes and ", kMaxDrawnPoints,
                       " points, and a curve has ", kCurveSegments + 1));
    }
    return std::move(drawing_);
  }

 private:
  absl::StatusOr<Shape> ReadShape(const YamlNode& node) {
    Shape shape;
    ATWOOD_ASSIGN_OR_RETURN(shape.name, ReadLabel(node.key, "a shape"));
    ATWOOD_ASSIGN_OR_RETURN(shape.kind, ReadKind(node));
    ATWOOD_RETURN_IF_ERROR(ReadLooks(node, shape));
    for (const auto& [key, field] :
         {std::pair("mass", &shape.mass), std::pair("radius", &shape.radius),
          std::pair("angle", &shape.angle), std::pair("length", &shape.length)}) {
      if (const YamlNode* item = node.Find(key)) {
        ATWOOD_ASSIGN_OR_RETURN(*field, Formula(*item, Quoted(key), scope_));
      }
    }
    if (const YamlNode* vector = node.Find("vector")) {
      ATWOOD_ASSIGN_OR_RETURN(shape.vector, ReadComponents(*vector, scope_));
    }
    ATWOOD_RETURN_IF_ERROR(shape.kind == ShapeKind::kCurve ? ReadCurve(node, shape)
                           : node.Find("through") != nullptr
                               ? ReadLine(*node.Find("through"), shape)
                               : ReadSpot(node, shape));
    return shape;
  }

  static absl::StatusOr<ShapeKind> ReadKind(const YamlNode& node) {
    ATWOOD_RETURN_IF_ERROR(AsMap(&node, "a shape", "{kind: pivot, at: [0, 0]}").status());
    const YamlNode* kind = node.Find("kind");
    std::vector<std::string> names;
    for (const KindRule& rule : kKinds) names.emplace_back(rule.name);
    const auto found = std::ranges::find(names, kind != nullptr ? kind->source.text : "");
    if (found == names.end()) {
      return BadInput((kind != nullptr ? kind->source : node.key).PlaceAt(),
                      kind != nullptr ? "unknown kind of shape " + Quoted(kind->source.text)
                                      : Quoted(node.key.text) + " needs `kind`",
                      "the kinds are " + QuotedList(names));
    }
    const KindRule& rule = kKinds[found - names.begin()];
    const std::vector<std::string> keys = absl::StrSplit(
        absl::StrCat("kind label ", rule.needed, " ", rule.optional), ' ', absl::SkipEmpty());
    ATWOOD_RETURN_IF_ERROR(CheckKeys(node, keys));
    for (const absl::string_view key : absl::StrSplit(rule.needed, ' ', absl::SkipEmpty())) {
      if (node.Find(key) != nullptr) continue;
      return BadInput(node.key.PlaceAt(), absl::StrCat("a ", rule.name, " needs ", Quoted(key)));
    }
    return rule.kind;
  }

  static absl::Status ReadLooks(const YamlNode& node, Shape& shape) {
    if (const YamlNode* label = node.Find("label")) {
      ATWOOD_ASSIGN_OR_RETURN(const SourceText source, AsText(*label, "`label`"));
      if (source.text.size() > kMaxLabelBytes) {
        return BadInput(source.PlaceAt(),
                        absl::StrCat("a label may have at most ", kMaxLabelBytes, " bytes"));
      }
      shape.label = source.text;
    }
    const YamlNode* trail = node.Find("trail");
    const std::string word = trail == nullptr ? "true" : absl::AsciiStrToLower(trail->source.text);
    shape.trail = IsBody(shape.kind) && word == "true";
    if (trail == nullptr || shape.trail || word == "false") return absl::OkStatus();
    return BadInput(trail->source.PlaceAt(), "`trail` must be `true` or `false`");
  }

  absl::StatusOr<Expr> Formula(const YamlNode& node, const std::string& what, Scope& scope) {
    ATWOOD_ASSIGN_OR_RETURN(const SourceText source, AsText(node, what));
    ATWOOD_ASSIGN_OR_RETURN(const Expr formula, ParseFormula(source, {what}, scope, g_));
    if (!g_.Uses(formula, kAcceleration)) return formula;
    return BadInput(source.PlaceAt(), "a drawing cannot use an acceleration itself",
                    "name the formula under `outputs`, and use that name");
  }

  absl::StatusOr<Components> ReadComponents(const YamlNode& node, Scope& scope) {
    ATWOOD_ASSIGN_OR_RETURN(const auto items, AsList(&node, "a point or a vector", "[x, y]"));
    if (items.empty() || items.size() > 3) {
      return BadInput(
          node.source.PlaceAt(),
          absl::StrCat("a point or a vector has 1 to 3 components, not ", items.size()));
    }
    Components components;
    for (const YamlNode& item : items) {
      ATWOOD_ASSIGN_OR_RETURN(components.emplace_back(), Formula(item, "a component", scope));
    }
    return components;
  }

  absl::StatusOr<ShapePoint> ReadPoint(const YamlNode& node) {
    if (node.kind != YamlNode::Kind::kScalar) {
      ATWOOD_ASSIGN_OR_RETURN(Components position, ReadComponents(node, scope_));
      return ShapePoint{std::move(position)};
    }
    if (const auto found = places_.find(node.source.text); found != places_.end()) {
      return found->second;
    }
    std::vector<std::string> known;
    known.reserve(places_.size());
    for (const auto& [name, place] : places_) known.push_back(name);
    const std::string fix = DidYouMean(node.source.text, known);
    return BadInput(
        node.source.PlaceAt(),
        Quoted(node.source.text) + " is neither a particle nor an earlier shape with `at`",
        fix.empty() ? "write a point as `[x, y]`" : fix);
  }

  absl::Status ReadSpot(const YamlNode& node, Shape& shape) {
    const auto particle = std::ranges::find(model_.particles, shape.name, &Particle::name);
    const bool is_particle = IsBody(shape.kind) && particle != model_.particles.end();
    if (is_particle && !shape.mass) shape.mass = particle->mass;
    const YamlNode* at = node.Find("at");
    if (at == nullptr && !is_particle) {
      return BadInput(node.key.PlaceAt(),
                      "a body needs `at`, unless it has the name of a particle");
    }
    ShapePoint point;
    ATWOOD_ASSIGN_OR_RETURN(point, at != nullptr ? ReadPoint(*at) : ShapePoint{particle->position});
    point.radius = {};
    shape.points = {point};
    if (shape.kind == ShapeKind::kPulley) point.radius = shape.radius.value_or(Expr{});
    if (shape.kind != ShapeKind::kForce) places_[shape.name] = point;
    return absl::OkStatus();
  }

  absl::Status ReadLine(const YamlNode& through, Shape& shape) {
    ATWOOD_ASSIGN_OR_RETURN(const auto items, AsList(&through, "`through`", "[[0, 0], bob]"));
    if (items.size() < 2) {
      return BadInput(through.source.PlaceAt(), "`through` needs at least two points");
    }
    for (const YamlNode& item : items) {
      ATWOOD_ASSIGN_OR_RETURN(shape.points.emplace_back(), ReadPoint(item));
      if (shape.kind != ShapeKind::kString) shape.points.back().radius = {};
    }
    return absl::OkStatus();
  }

  absl::Status ReadCurve(const YamlNode& node, Shape& shape) {
    ATWOOD_ASSIGN_OR_RETURN(const SourceText along, AsText(*node.Find("along"), "`along`"));
    ATWOOD_ASSIGN_OR_RETURN(const std::string name, Declarations().Declare(along, "a variable"));
    if (scope_.Find(name) != nullptr) {
      return BadInput(along.PlaceAt(), Quoted(name) + " already has a meaning",
                      "give the curve's variable a name of its own");
    }
    ATWOOD_ASSIGN_OR_RETURN(const Expr from, Formula(*node.Find("from"), "`from`", scope_));
    ATWOOD_ASSIGN_OR_RETURN(const Expr to, Formula(*node.Find("to"), "`to`", scope_));
    Scope scope = scope_;
    const Expr variable = g_.Symbol(name, kParameter);
    scope.Define(name, variable);
    ATWOOD_ASSIGN_OR_RETURN(const Components position, ReadComponents(*node.Find("at"), scope));
    for (int i = 0; i <= kCurveSegments; ++i) {
      const Expr share = g_.Number(static_cast<double>(i) / kCurveSegments);
      const Expr value = g_.Add(from, g_.Mul(share, g_.Sub(to, from)));
      shape.points.push_back({g_.Substitute(position, {{variable, value}})});
    }
    return absl::OkStatus();
  }

  const Model& model_;
  Scope scope_;
  Drawing drawing_;
  Graph& g_;
  std::map<std::string, ShapePoint> places_;
};

}  // namespace

absl::StatusOr<Drawing> ReadDrawing(const YamlNode& section, const Model& model, Scope scope) {
  return DrawingReader(model, std::move(scope)).Read(section);
}

}  // namespace atwood::model_internal
