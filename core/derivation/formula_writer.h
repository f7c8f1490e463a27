// Tidies formulas and writes them out, with a bound on the work and on the length.

#ifndef ATWOOD_CORE_DERIVATION_FORMULA_WRITER_H_
#define ATWOOD_CORE_DERIVATION_FORMULA_WRITER_H_

#include <string>

#include "absl/strings/string_view.h"
#include "core/formula/graph/simplify.h"
#include "core/formula/print/print.h"
#include "core/model/model.h"

namespace atwood::derivation_internal {

class FormulaWriter {
 public:
  // `graph` is the model's, or has grown from it. Large models get more effort and more room.
  FormulaWriter(const Model& model, Graph graph);

  Graph& graph() { return graph_; }
  void RenewEffort();

  Expr Tidy(Expr formula) { return SimplifyForReading(graph_, formula, effort_); }
  // The tidy form, unless `formula` is written more briefly as it is.
  Expr Shorter(Expr formula);
  // These three give "…" for a formula that is too long. The second is for one that has terms for
  // every coordinate.
  Printed Written(Expr formula) { return WrittenWithin(formula, kMaxPrintedSize); }
  Printed WrittenWhole(Expr formula);
  Printed Tidied(Expr formula) { return Written(Tidy(formula)); }
  // Whether any formula has been written as "…".
  bool shortened() const { return shortened_; }

  // Whether it is known to be zero for all values of its symbols.
  bool Vanishes(Expr formula);

 private:
  Printed WrittenWithin(Expr formula, int max_size);
  int64_t Scaled(int64_t allowance) const;

  const int coordinates_;
  Graph graph_;
  Effort effort_;
  bool shortened_ = false;
};

// Of its text; SIZE_MAX if it has more than `max_size` parts.
size_t LengthOf(const Graph& graph, Expr formula, int max_size = kMaxPrintedSize);

Printed Joined(const Printed& left, absl::string_view text, absl::string_view latex,
               const Printed& right);
inline Printed Equation(const Printed& left, const Printed& right) {
  return Joined(left, " = ", " = ", right);
}
// "p_theta".
Printed Subscripted(absl::string_view letter, const std::string& name);

}  // namespace atwood::derivation_internal

#endif  // ATWOOD_CORE_DERIVATION_FORMULA_WRITER_H_
