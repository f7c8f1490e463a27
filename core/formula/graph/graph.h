// Formulas, stored as one shared directed acyclic graph.
//
// Equal subformulas are one node, and the operands of a node always come before it. So an algorithm
// over a formula is a loop over its nodes, and none needs a deep stack.
//
// A new function needs an Op, its value in Apply (graph.cc), its derivative in ChainRule
// (derivative.cc), its name in kFunctions (vocabulary.h), and its ball arithmetic in
// core/grading/exact/ball.cc.

#ifndef ATWOOD_CORE_FORMULA_GRAPH_GRAPH_H_
#define ATWOOD_CORE_FORMULA_GRAPH_GRAPH_H_

#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/functional/function_ref.h"
#include "absl/types/span.h"

namespace atwood {

enum class Op : uint8_t {
  // No operand.
  kNumber,
  kPi,
  kSymbol,
  // One operand.
  kNeg,
  kSin,
  kCos,
  kTan,
  kAsin,
  kAcos,
  kAtan,
  kSinh,
  kCosh,
  kTanh,
  kAsinh,
  kAcosh,
  kAtanh,
  kExp,
  kLog,
  kSqrt,
  kAbs,
  kSign,
  // Two operands.
  kAdd,
  kSub,
  kMul,
  kDiv,
  kPow,
  kAtan2,
  kMin,
  kMax,
  kGate,  // b where a is not 0, and otherwise 0 even if b is not finite. No formula can name it.
};

constexpr int Arity(Op op) { return op >= Op::kAdd ? 2 : op >= Op::kNeg ? 1 : 0; }

// Whether the result can be near the ends of a double's range when the operands are not.
constexpr bool IsSteep(Op op) {
  return op == Op::kExp || op == Op::kSinh || op == Op::kCosh || op == Op::kPow;
}

// The value of an operation of arity 1 or 2. A NaN operand always gives NaN, except as pow allows.
double Apply(Op op, double a, double b = 0);

// A formula in some Graph. The default one is the number 0 in every graph.
struct Expr {
  int32_t id = 0;

  bool is_zero() const { return id == 0; }
  friend auto operator<=>(Expr a, Expr b) = default;
  template <typename H>
  friend H AbslHashValue(H hash, Expr e) {  // NOLINT(readability-identifier-naming)
    return H::combine(std::move(hash), e.id);
  }
};

// What a symbol stands for. Each is a bit, so that a formula can list the roles that it uses.
enum Role : uint8_t {
  kParameter = 1,
  kTime = 2,
  kPosition = 4,
  kRate = 8,
  kAcceleration = 16,
  kAuxiliary = 32,  // Any other quantity that changes during a run.
  kMode = 64,       // The branch of a switch, or something else that belongs to its mode.
};

struct Node {
  Op op = Op::kNumber;
  uint8_t roles = 0;  // Of all the symbols beneath it.
  Expr a, b;
  double number = 0;  // For kNumber.
  int symbol = -1;    // For kSymbol: its rank among the graph's symbols.
};

// Builders apply the identities that are exact in floating point for finite operands (x + 0, 1 x,
// 0 x, x - x, folding of numbers, signs drawn outwards). They also take a root out of a power,
// so that the square of a speed can be differentiated at rest. And they draw the gate of a switch's
// branch outwards, so that a branch that is not taken silences all that multiplies it.
//
// Work on a graph is bounded. Once its allowance is spent it is `exhausted`, builders give 0 and
// traversals give nothing; whoever builds from a user's text checks that at the end.
class Graph {
 public:
  static constexpr int kMaxNodes = 500'000;
  static constexpr int64_t kMaxVisits = 1'200'000;

  // How much the builders simplify.
  enum class Folding {
    kRounded,  // As described above.
    kExact,    // The same, but arithmetic on numbers is left undone if it would round.
    kNone,     // Not at all, so that a formula stays as it was written.
  };

  Graph();

  void set_folding(Folding folding) { folding_ = folding; }

  Expr Number(double value);
  Expr Pi();
  // A new symbol, distinct from every other whatever its name.
  Expr Symbol(std::string name, Role role);
  Expr Neg(Expr a);
  Expr Add(Expr a, Expr b);
  Expr Sub(Expr a, Expr b);
  Expr Mul(Expr a, Expr b);
  Expr Div(Expr a, Expr b);
  Expr Pow(Expr base, Expr exponent);
  Expr Pow(Expr base, double exponent) { return Pow(base, Number(exponent)); }
  // Any operation of arity 1 or 2.
  Expr Make(Op op, Expr a, Expr b = {});
  Expr Dot(absl::Span<const Expr> a, absl::Span<const Expr> b);

  // By value, since building moves the nodes.
  Node operator[](Expr e) const { return nodes_[e.id]; }
  int size() const { return static_cast<int>(nodes_.size()); }
  int symbol_count() const { return static_cast<int>(names_.size()); }
  const std::string& NameOf(Expr symbol) const { return names_[nodes_[symbol.id].symbol]; }
  std::optional<double> NumberOf(Expr e) const;
  bool Uses(Expr e, int roles) const { return (nodes_[e.id].roles & roles) != 0; }
  // True if it uses no symbol but parameters, and so keeps its value throughout a run.
  bool IsConstant(Expr e) const { return !Uses(e, ~kParameter); }

  // The roots and every node under them, once each, with operands before the nodes that use them.
  std::vector<Expr> Beneath(absl::Span<const Expr> roots) const;
  // The same, charged to the allowance.
  std::vector<Expr> Visit(absl::Span<const Expr> roots);
  // `roots` with each key of `replacements` replaced by its value.
  std::vector<Expr> Substitute(absl::Span<const Expr> roots,
                               const absl::flat_hash_map<Expr, Expr>& replacements);

  // `roots` built again from the leaves up. rewrite(old, rebuilt) gives what stands for each node,
  // where `rebuilt` is that node on its new operands.
  std::vector<Expr> Rebuild(absl::Span<const Expr> roots,
                            absl::FunctionRef<Expr(Expr, Expr)> rewrite);

  // Gives back the memory that only building needs. Building may still go on afterwards.
  void Compact();

  bool exhausted() const { return size() >= kMaxNodes || visits_ > kMaxVisits; }

 private:
  Expr Intern(Node node);
  bool literal() const { return folding_ == Folding::kNone; }
  // Whether `result` may stand for an operation on the numbers x and y.
  bool Folds(double x, double y, double result) const;
  // If `e` is -x or a negative number, its opposite.
  std::optional<Expr> Opposite(Expr e);
  // Whether `e` is a branch of a switch, which is zero while it is not taken.
  bool IsBranch(Expr e) const {
    return nodes_[e.id].op == Op::kGate && Uses(nodes_[e.id].a, kMode);
  }
  bool AreOneBranch(Expr a, Expr b) const {
    return IsBranch(a) && IsBranch(b) && nodes_[a.id].a == nodes_[b.id].a;
  }

  std::vector<Node> nodes_;
  std::vector<std::string> names_;
  absl::flat_hash_map<std::pair<Op, uint64_t>, Expr> index_;
  int64_t visits_ = 0;
  Folding folding_ = Folding::kRounded;
};

}  // namespace atwood

#endif  // ATWOOD_CORE_FORMULA_GRAPH_GRAPH_H_
