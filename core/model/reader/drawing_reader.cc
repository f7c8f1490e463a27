#include "core/model/reader/drawing_reader.h"

#include <algorithm>
#include <map>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "core/formula/parse/parser.h"
#include "core/formula/tokens/lexer.h"
#include "core/model/names.h"

namespace atwood::reader_internal {
namespace {

constexpr int kCurveSegments = 48;
constexpr size_t kMaxLabelBytes = 40;

struct KindRule {
  const char* name;
  ShapeKind kind;
  absl::string_view needed, optional;
  SolidChoice::Kind solid = SolidChoice::Kind::kAny;
};

// A body that has the name of a particle needs no `at`, and nor does a point that has the name of a
// rigid body's.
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
    {"point", ShapeKind::kPoint, "", "at trail"},
    {"box", ShapeKind::kBody, "", "of at size trail", SolidChoice::Kind::kBox},
    {"ball", ShapeKind::kBody, "", "of at radius trail", SolidChoice::Kind::kBall},
    {"disc", ShapeKind::kBody, "", "of at radius length axis trail", SolidChoice::Kind::kDisc},
    {"cylinder", ShapeKind::kBody, "", "of at radius length axis trail",
     SolidChoice::Kind::kCylinder},
    {"cone", ShapeKind::kBody, "", "of at radius length axis trail", SolidChoice::Kind::kCone},
};

// A rod that shows a rigid body has no `through`.
constexpr KindRule kSolidRod = {"rod", ShapeKind::kBody, "", "of at radius length axis trail",
                                SolidChoice::Kind::kRod};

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
    for (const Body& body : model.bodies) {
      bodies_.emplace(body.name, bodies_.size());
      for (const BodyPoint& point : body.points) places_[point.name] = {point.position};
    }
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
    ATWOOD_ASSIGN_OR_RETURN(const KindRule rule, ReadKind(node));
    shape.kind = rule.kind;
    if (IsBody(shape.kind)) ATWOOD_RETURN_IF_ERROR(ReadSolid(node, rule, shape));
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

  absl::StatusOr<KindRule> ReadKind(const YamlNode& node) const {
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
    const bool is_solid_rod = *found == "rod" && node.Find("through") == nullptr &&
                              (node.Find("of") != nullptr || bodies_.contains(node.key.text));
    const KindRule& rule = is_solid_rod ? kSolidRod : kKinds[found - names.begin()];
    const std::vector<std::string> keys = absl::StrSplit(
        absl::StrCat("kind label ", rule.needed, " ", rule.optional), ' ', absl::SkipEmpty());
    ATWOOD_RETURN_IF_ERROR(CheckKeys(node, keys));
    for (const absl::string_view key : absl::StrSplit(rule.needed, ' ', absl::SkipEmpty())) {
      if (node.Find(key) != nullptr) continue;
      return BadInput(node.key.PlaceAt(), absl::StrCat("a ", rule.name, " needs ", Quoted(key)));
    }
    return rule;
  }

  // A plain body or block is a solid too if it has a rigid body's name, and no `angle` of its own.
  absl::Status ReadSolid(const YamlNode& node, const KindRule& rule, Shape& shape) {
    using Kind = SolidChoice::Kind;
    const YamlNode* of = node.Find("of");
    ATWOOD_ASSIGN_OR_RETURN(const SourceText name, of != nullptr ? AsText(*of, "`of`") : node.key);
    const auto body = bodies_.find(name.text);
    if (rule.solid == Kind::kAny && (body == bodies_.end() || node.Find("angle") != nullptr)) {
      return absl::OkStatus();
    }
    if (body == bodies_.end()) {
      std::vector<std::string> known;
      known.reserve(bodies_.size());
      for (const auto& [each, index] : bodies_) known.push_back(each);
      const std::string fix = DidYouMean(name.text, known);
      return BadInput(name.PlaceAt(),
                      absl::StrCat("a ", rule.name, " shows a rigid body, and ", Quoted(name.text),
                                   " is not under `bodies`"),
                      fix.empty() ? "give it a body's name, or name the body with `of`" : fix);
    }
    SolidChoice& choice = shape.solid_choice.emplace(SolidChoice{body->second, rule.solid});
    if (shape.kind == ShapeKind::kBlock) choice.kind = Kind::kBox;
    if (choice.kind == Kind::kAny && node.Find("radius") != nullptr) choice.kind = Kind::kBall;
    if (const YamlNode* size = node.Find("size")) {
      ATWOOD_ASSIGN_OR_RETURN(choice.size, ReadComponents(*size, scope_));
      choice.size.resize(3);
    }
    const YamlNode* axis = node.Find("axis");
    if (axis == nullptr) return absl::OkStatus();
    ATWOOD_ASSIGN_OR_RETURN(const SourceText source, AsText(*axis, "`axis`"));
    absl::string_view letter = source.text;
    choice.is_reversed = absl::ConsumePrefix(&letter, "-");
    if (letter != "x" && letter != "y" && letter != "z") {
      return BadInput(source.PlaceAt(), "`axis` must be `x`, `y` or `z`, with or without a minus");
    }
    choice.axis = letter[0] - 'x';
    return absl::OkStatus();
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
    // A further part of a rigid body leaves no trail unless it is asked to.
    shape.trail = IsBody(shape.kind) && node.Find("of") == nullptr;
    if (trail == nullptr) return absl::OkStatus();
    const std::string word = absl::AsciiStrToLower(trail->source.text);
    shape.trail = word == "true";
    if (shape.trail || word == "false") return absl::OkStatus();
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
    return BadInput(node.source.PlaceAt(),
                    Quoted(node.source.text) +
                        " is not a particle, a body, a body's point or an earlier shape with `at`",
                    fix.empty() ? "write a point as `[x, y]`" : fix);
  }

  absl::Status ReadSpot(const YamlNode& node, Shape& shape) {
    const auto particle =
        shape.solid_choice
            ? model_.particles.begin() + model_.bodies[shape.solid_choice->body].particle
            : std::ranges::find(model_.particles, shape.name, &Particle::name);
    const bool is_particle = IsBody(shape.kind) && particle != model_.particles.end();
    if (is_particle && !shape.mass && particle->name == shape.name) shape.mass = particle->mass;
    ShapePoint point;
    if (const YamlNode* at = node.Find("at")) {
      ATWOOD_ASSIGN_OR_RETURN(point, ReadPoint(*at));
    } else if (is_particle) {
      point = {particle->position};
    } else if (shape.kind == ShapeKind::kPoint && places_.contains(shape.name)) {
      point = places_[shape.name];
    } else {
      return BadInput(node.key.PlaceAt(),
                      IsBody(shape.kind)
                          ? "a body needs `at`, unless it has the name of a particle"
                          : "a point needs `at`, unless it has the name of a body's point");
    }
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
  std::map<std::string, int> bodies_;  // The index of each in the model.
};

}  // namespace

absl::StatusOr<Drawing> ReadDrawing(const YamlNode& section, const Model& model, Scope scope) {
  return DrawingReader(model, std::move(scope)).Read(section);
}

}  // namespace atwood::reader_internal
