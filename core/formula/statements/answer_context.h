// What the reading of a student's answer needs to know of its question.

#ifndef ATWOOD_CORE_FORMULA_STATEMENTS_ANSWER_CONTEXT_H_
#define ATWOOD_CORE_FORMULA_STATEMENTS_ANSWER_CONTEXT_H_

#include <functional>
#include <string>
#include <vector>

#include "core/formula/graph/graph.h"
#include "core/formula/tokens/name_runs.h"
#include "core/formula/tokens/readings.h"
#include "core/formula/tokens/scope.h"

namespace atwood {

// What a formula may end in that adds nothing to it.
struct OpenEnds {
  bool constant = false;   // `+ C`
  bool remainder = false;  // `+ ...` or `+ O(v^6)`
};

struct AnswerContext {
  // Otherwise the answer is one formula, which may open with any name and "=".
  bool equations = false;
  const NameRuns& runs;                     // Has the names of the scope.
  const std::vector<std::string>& offered;  // The only names that an error may bring up.
  Readings& readings;                       // Chooses wherever the text has two usual readings.
  // Stands in for the scope's own TimeDerivative.
  std::function<Expr(Expr)> differentiate;
  // Told of each symbol that an operand comes to, primes included, and of the byte where it starts.
  std::function<void(Expr, size_t)> on_symbol;
  // Makes the symbol for a name of the student's own. Without this, an answer may have none.
  std::function<Expr(const std::string&)> own_symbol;
  // If it is not 0, the formula is a vector of this length, in text that PlainVector has been
  // through. `runs` then has the unit vectors too.
  int components = 0;
  OpenEnds open_ends;
};

}  // namespace atwood

#endif  // ATWOOD_CORE_FORMULA_STATEMENTS_ANSWER_CONTEXT_H_
