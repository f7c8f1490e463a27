#include "core/model/reader/formula_reader.h"

#include <algorithm>
#include <string>

#include "absl/strings/str_cat.h"

namespace atwood::reader_internal {
namespace {

// Judged by form, so that a product of two rates is refused even if it happens to cancel.
bool IsLinearInRates(Graph& graph, Expr formula) {
  return std::ranges::all_of(graph.Visit({formula}), [&](Expr e) {
    const Node node = graph[e];
    const bool in_a = graph.Uses(node.a, kRate), in_b = graph.Uses(node.b, kRate);
    if (node.op == Op::kMul) return !in_a || !in_b;
    if (node.op == Op::kDiv) return !in_b;
    return node.op == Op::kAdd || node.op == Op::kSub || node.op == Op::kNeg || (!in_a && !in_b);
  });
}

absl::StatusOr<Direction> ReadDirection(const YamlNode* node) {
  if (node == nullptr || node->source.text == "both") return Direction::kBoth;
  if (node->source.text == "rising") return Direction::kRising;
  if (node->source.text == "falling") return Direction::kFalling;
  return BadInput(node->source.PlaceAt(), "unknown direction " + Quoted(node->source.text),
                  "use `rising`, `falling` or `both`");
}

// An entry is either its relation, or a map that has that under `key` and may have an `option`.
absl::StatusOr<const YamlNode*> RelationIn(const YamlNode& entry, const std::string& key,
                                           const std::string& option, const std::string& subject) {
  if (entry.kind != YamlNode::Kind::kMap) return &entry;
  ATWOOD_RETURN_IF_ERROR(CheckKeys(entry, {key, option}));
  return Required(entry, key, subject);
}

}  // namespace

absl::StatusOr<const YamlNode*> Required(const YamlNode& map, absl::string_view key,
                                         const std::string& subject) {
  if (const YamlNode* node = map.Find(key)) return node;
  return BadInput(map.key.PlaceAt(), absl::StrCat(subject, " needs ", Quoted(key)));
}

absl::StatusOr<Expr> FormulaReader::Formula(const YamlNode* node, const Context& context) {
  if (node == nullptr) return Expr{};
  ATWOOD_ASSIGN_OR_RETURN(const SourceText source, AsText(*node, context.subject));
  return ParseFormula(source, context, scope_, g_);
}

absl::StatusOr<Components> FormulaReader::Vector(const YamlNode* node, const Context& context) {
  ATWOOD_ASSIGN_OR_RETURN(const auto items, AsList(node, context.subject, "[x, y]"));
  if (node != nullptr && (items.empty() || items.size() > 3)) {
    return BadInput(node->source.PlaceAt(),
                    absl::StrCat(context.subject, " has 1 to 3 components, not ", items.size()));
  }
  Components components;
  for (const YamlNode& item : items) {
    ATWOOD_ASSIGN_OR_RETURN(components.emplace_back(), Formula(&item, context));
  }
  return components;
}

absl::StatusOr<Relation> FormulaReader::Comparison(const YamlNode& node, const Context& context) {
  ATWOOD_ASSIGN_OR_RETURN(const SourceText source, AsText(node, context.subject));
  return ParseRelation(source, context, scope_, g_);
}

absl::StatusOr<Stop> FormulaReader::ReadStop(const YamlNode& node) {
  ATWOOD_ASSIGN_OR_RETURN(const Relation relation, Comparison(node, {"a stop"}));
  if (relation.kind == Relation::Kind::kEqual) {
    return BadInput(node.source.PlaceAt(), "a stop must be an inequality",
                    "use < or > to say on which side the run ends");
  }
  return Stop{node.key.text, node.key, relation.Margin(g_), relation.inclusive};
}

absl::StatusOr<Crossing> FormulaReader::ReadEvent(const YamlNode& node) {
  ATWOOD_ASSIGN_OR_RETURN(const YamlNode* when,
                          RelationIn(node, "when", "direction", Quoted(node.key.text)));
  ATWOOD_ASSIGN_OR_RETURN(const Relation relation, Comparison(*when, {"an event"}));
  if (relation.kind != Relation::Kind::kEqual) {
    return BadInput(when->source.PlaceAt(), "an event must be an equation",
                    "write `{when: left = right, direction: rising}` for one direction only");
  }
  ATWOOD_ASSIGN_OR_RETURN(const Direction direction, ReadDirection(node.Find("direction")));
  return Crossing{node.key.text, node.key, relation.Margin(g_), direction};
}

absl::Status FormulaReader::ReadConstraint(const YamlNode& node, Constraint& constraint) {
  const std::string subject = "the constraint " + Quoted(constraint.name);
  ATWOOD_ASSIGN_OR_RETURN(const YamlNode* holds, RelationIn(node, "holds", "restitution", subject));
  ATWOOD_ASSIGN_OR_RETURN(const Relation relation, Comparison(*holds, {subject, kOfState}));
  const SourceText& source = holds->source;
  constraint.left = relation.left;
  constraint.right = relation.right;
  constraint.function = relation.Margin(g_);

  const bool is_equality = relation.kind == Relation::Kind::kEqual;
  const bool uses_rates = g_.Uses(constraint.function, kRate);
  constraint.kind = !is_equality ? ConstraintKind::kInequality
                    : uses_rates ? ConstraintKind::kVelocity
                                 : ConstraintKind::kPosition;
  if (!g_.Uses(constraint.function, kPosition | kRate)) {
    return BadInput(source.PlaceAt(), subject + " does not depend on any coordinate or rate");
  }
  if (uses_rates && !is_equality) {
    return BadInput(source.PlaceAt(),
                    subject + " is an inequality, so it may use positions but not rates");
  }
  if (!IsLinearInRates(g_, constraint.function)) {
    return BadInput(
        source.PlaceAt(), subject + " is not linear in the rates",
        "write it as a sum in which each term has at most one rate, to the first power");
  }

  const YamlNode* restitution = node.Find("restitution");
  if (restitution == nullptr) return absl::OkStatus();
  if (is_equality) {
    return BadInput(restitution->key.PlaceAt(),
                    subject + " is an equality, so it has no restitution",
                    "write it with >= or <= if it can let go");
  }
  ATWOOD_ASSIGN_OR_RETURN(constraint.restitution,
                          Formula(restitution, {"`restitution`", kParameter}));
  return absl::OkStatus();
}

absl::Status FormulaReader::ReadFriction(const YamlNode& node, const Model& model,
                                         Friction& friction) {
  const std::string subject = "the friction " + Quoted(friction.name);
  ATWOOD_RETURN_IF_ERROR(AsMap(&node, subject, "{slip: x', kinetic: mu*m*g}").status());
  ATWOOD_RETURN_IF_ERROR(CheckKeys(node, {"slip", "kinetic", "static"}));
  ATWOOD_ASSIGN_OR_RETURN(const YamlNode* slip, Required(node, "slip", subject));
  if (slip->kind == YamlNode::Kind::kList) {
    ATWOOD_ASSIGN_OR_RETURN(friction.slip, Vector(slip, {"`slip`", kOfState}));
  } else {
    ATWOOD_ASSIGN_OR_RETURN(friction.slip.emplace_back(), Formula(slip, {"`slip`", kOfState}));
  }
  if (friction.slip.size() != friction.forces.size()) {
    return BadInput(slip->key.PlaceAt(), "`slip` is one formula, or two for a surface");
  }
  for (const Expr formula : friction.slip) {
    if (g_.Uses(formula, kRate) && IsLinearInRates(g_, formula)) continue;
    return BadInput(slip->key.PlaceAt(),
                    "the slip of " + Quoted(friction.name) + " must be linear in the rates",
                    "give the sliding velocity, such as `x'` or `x' - a*phi'`");
  }

  ATWOOD_ASSIGN_OR_RETURN(const YamlNode* kinetic, Required(node, "kinetic", subject));
  const YamlNode* limit = node.Find("static") != nullptr ? node.Find("static") : kinetic;
  for (const auto& [source, size] :
       {std::pair(kinetic, &friction.kinetic), std::pair(limit, &friction.static_limit)}) {
    const std::string key = Quoted(source->key.text);
    ATWOOD_ASSIGN_OR_RETURN(*size, Formula(source, {key, kOfState | kAuxiliary}));
    for (const Expr e : g_.Visit({*size})) {
      const auto has_it = [e](const Friction& each) { return std::ranges::count(each.forces, e); };
      if (std::ranges::none_of(model.frictions, has_it)) continue;
      return BadInput(source->source.PlaceAt(),
                      absl::StrCat(key, " cannot use the friction ", Quoted(g_.NameOf(e))),
                      "use the normal force, which is the name of a constraint");
    }
  }
  return absl::OkStatus();
}

}  // namespace atwood::reader_internal
