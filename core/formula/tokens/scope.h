// The names that formulas may use, and what they mean.

#ifndef ATWOOD_CORE_FORMULA_TOKENS_SCOPE_H_
#define ATWOOD_CORE_FORMULA_TOKENS_SCOPE_H_

#include <functional>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "core/formula/graph/derivative.h"
#include "core/formula/graph/graph.h"

namespace atwood {

// A name that ends in this, such as "x'(0)", is the initial value of the one without it.
inline constexpr char kAtStart[] = "(0)";

class Scope {
 public:
  // Declares `name`, or gives it a new meaning.
  void Define(const std::string& name, Expr meaning);
  // Makes a use of `name` an error that gives `reason`.
  void Forbid(const std::string& name, std::string reason);
  // Says that the time derivative of `symbol` is `rate`. Symbols without one are constant, except
  // that accelerations and auxiliary quantities cannot be differentiated.
  void SetRate(Expr symbol, Expr rate);

  // Called with each declared name that a formula uses.
  std::function<void(const std::string&)> on_use;
  // If it is set, formulas may use bracket(f, g), and this works that out.
  std::function<absl::StatusOr<Expr>(Graph&, Expr, Expr)> bracket;

  const std::vector<std::string>& names() const { return names_; }
  const Expr* Find(absl::string_view name) const;
  const std::string* WhyForbidden(absl::string_view name) const;
  // The declared name that `name` is another spelling of, with any primes; empty if there is none.
  const std::string& Respelled(const std::string& name);
  Expr TimeDerivative(Graph& graph, Expr formula);

 private:
  std::vector<std::string> names_;
  absl::flat_hash_map<std::string, Expr> meanings_;
  absl::flat_hash_map<std::string, std::string> forbidden_;
  absl::flat_hash_map<std::string, std::string> spellings_;
  Seeds rates_;
  Seeds known_derivatives_;
};

}  // namespace atwood

#endif  // ATWOOD_CORE_FORMULA_TOKENS_SCOPE_H_
