// Reads the entries of a model file that hold formulas: single ones, vectors, and the relations of
// constraints, stops and events; and frictions.

#ifndef ATWOOD_CORE_MODEL_READER_FORMULA_READER_H_
#define ATWOOD_CORE_MODEL_READER_FORMULA_READER_H_

#include <string>

#include "absl/status/statusor.h"
#include "core/formula/parse/parser.h"
#include "core/model/model.h"
#include "core/yaml/yaml_tree.h"

namespace atwood::reader_internal {

// What the formulas in each place may use.
inline constexpr int kOfTime = kParameter | kTime;
inline constexpr int kOfPosition = kOfTime | kPosition;
inline constexpr int kOfState = kOfPosition | kRate;

// The item `key` of `map`, or an error that says that `subject` needs it.
absl::StatusOr<const YamlNode*> Required(const YamlNode& map, absl::string_view key,
                                         const std::string& subject);

class FormulaReader {
 public:
  // The arguments must outlive this.
  FormulaReader(Scope& scope, Graph& graph) : scope_(scope), g_(graph) {}

  // A missing (null) node gives 0, or no components.
  absl::StatusOr<Expr> Formula(const YamlNode* node, const Context& context);
  absl::StatusOr<Components> Vector(const YamlNode* node, const Context& context);

  // Fills in `constraint`, whose name is set. Refuses, by that name, a relation that is not linear
  // in the rates, an inequality with rates, and one with neither coordinates nor rates.
  absl::Status ReadConstraint(const YamlNode& node, Constraint& constraint);
  // The same for `friction`, whose name and forces are set.
  absl::Status ReadFriction(const YamlNode& node, const Model& model, Friction& friction);
  absl::StatusOr<Stop> ReadStop(const YamlNode& node);
  absl::StatusOr<Crossing> ReadEvent(const YamlNode& node);

 private:
  absl::StatusOr<Relation> Comparison(const YamlNode& node, const Context& context);

  Scope& scope_;
  Graph& g_;
};

}  // namespace atwood::reader_internal

#endif  // ATWOOD_CORE_MODEL_READER_FORMULA_READER_H_
