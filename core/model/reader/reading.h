// What the readers of a model file's sections share: the model so far, and the names in it.

#ifndef ATWOOD_CORE_MODEL_READER_READING_H_
#define ATWOOD_CORE_MODEL_READER_READING_H_

#include <functional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "core/model/model.h"
#include "core/model/names.h"
#include "core/model/reader/formula_reader.h"
#include "core/yaml/yaml_tree.h"

namespace atwood::reader_internal {

using Items = absl::Span<const YamlNode>;

// A name for a formula. `read` may be called several times, while the names that it looks up have
// only stand-ins for meanings.
struct Definition {
  WrittenValue written;
  std::function<absl::StatusOr<Expr>()> read;
  bool is_given = false;  // By a body or a Hamiltonian, and not by the file.
};

struct Reading {
  // The arguments must outlive this.
  Reading(const YamlNode& file, Model& result) : root(file), model(result), g(result.graph) {}

  // The entries of the section `key`, none if it is absent. `example` is one of them.
  absl::StatusOr<Items> Section(absl::string_view key, absl::string_view example) const;
  // Its formula may use any name.
  Definition Defining(const WrittenValue& written);
  // Reads formulas that may use one another, and adds them to the scope.
  absl::StatusOr<std::vector<NamedFormula>> ReadTogether(absl::Span<const Definition> entries);

  // Makes the symbols of a coordinate whose name is declared. It does not enter the scope.
  absl::Status AddCoordinate(const std::string& name, const SourceText& key);
  // Adds one force to each coordinate.
  void AddForces(absl::Span<const Expr> forces);
  // Adds the generalised forces of `force`, which does the work force·d`place` if `by` is
  // &Coordinate::position, and has the power force·`place` if it is &Coordinate::rate.
  void AddForceAt(absl::Span<const Expr> force, absl::Span<const Expr> place,
                  Expr Coordinate::* by);

  const YamlNode& root;
  Model& model;
  Graph& g;
  Scope scope;
  FormulaReader formulas{scope, g};
  Declarations names;
  std::vector<Definition> definitions;
};

}  // namespace atwood::reader_internal

#endif  // ATWOOD_CORE_MODEL_READER_READING_H_
