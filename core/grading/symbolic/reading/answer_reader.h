// Reads a symbolic answer: first as it was typed, to be shown back, and then as formulas of the
// model.

#ifndef ATWOOD_CORE_GRADING_SYMBOLIC_READING_ANSWER_READER_H_
#define ATWOOD_CORE_GRADING_SYMBOLIC_READING_ANSWER_READER_H_

#include <optional>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "core/formula/parse/parser.h"
#include "core/grading/symbolic/reading/answer_names.h"
#include "core/grading/symbolic/reading/elimination.h"

namespace atwood {

inline constexpr int kMaxAnswerBytes = 64 * 1024;

// The number that is judged of an answer that is a vector.
struct VectorEntry {
  int components = 0;  // 0 if the answer is no vector.
  int index = 0;
  std::optional<int> over;  // The component that it is divided by, if any.
};

struct TypedAnswer {
  absl::Status fault;  // If it is set, only `latex` may be.
  std::string latex;
  std::vector<std::string> notes;  // Which way it took wherever the text has two readings.
  // The formula, or left - right for each equation, in the graph that was passed. The student's
  // own names have been eliminated, and with them some of the equations.
  std::vector<Expr> formulas;
  // If there were such names, what to call each equation that is left: "Equation 3".
  std::vector<std::string> captions;
  std::vector<std::string> remarks;  // On those names, in case the answer is not correct.

  // As typed. Its symbols are the names, then the student's own, and then one for each d/dt(...).
  Graph graph;
  std::vector<Statement> statements;  // A formula comes last, after its definitions.
  std::vector<Expr> own;
  std::vector<Expr> differentiated;  // What each of the latter is the derivative of.
};

// Immutable and thread-safe.
class AnswerReader {
 public:
  AnswerReader(const Model& model, Graph& graph, std::vector<AnswerName> names, bool equations,
               VectorEntry judged = {}, OpenEnds open_ends = {});

  // Gives the first reading, from the present one of `readings` on, that has no fault, or else the
  // first fault. `graph` is a copy of the one that this was made with.
  TypedAnswer Read(absl::string_view text, Readings& readings, Graph& graph) const;

  // Whether `name` is one of the names, or a run of them.
  bool Knows(const Token& name) const { return runs_.Knows(name); }
  // In the order of their symbols in a TypedAnswer.
  const std::vector<AnswerName>& names() const { return names_; }
  // Those that may be used, less the hidden ones.
  const std::vector<std::string>& offered() const { return offered_; }

 private:
  class Reading;

  std::vector<AnswerName> names_;
  bool equations_;
  VectorEntry entry_;
  OpenEnds open_ends_;
  size_t freedoms_;  // No fewer equations can fix the motion.
  std::vector<std::string> offered_;
  Seeds seeds_;  // Of d/dt, in the model's graph.
  Graph graph_;
  std::vector<Expr> symbols_;
  Scope scope_;
  NameRuns runs_;
};

}  // namespace atwood

#endif  // ATWOOD_CORE_GRADING_SYMBOLIC_READING_ANSWER_READER_H_
