// Writes passes of the iteration for the stages, around a model's Relaxation. A pass computes the
// slopes in turn, and updates each component before the next slope that reads it (Gauss and
// Seidel's way). The updates that no later slope waits for go last, after the test of convergence,
// so the final pass does without them.
//
// A short pass takes as long as its operations that wait for one another, and sines, quotients and
// roots are the slowest of those. So there they *lag*: each takes one step of Newton's method, or
// of the secant method, with a slope that was found in the pass before. The error is of the second
// order in the changes of the stages, so the iteration still comes to the same end, and as soon.
//
// A *bank* is a copy of the model's registers. A single run has its stages in the lanes of one
// bank. An ensemble has its runs in the lanes, and so a bank for each stage.

#ifndef ATWOOD_CORE_INTEGRATE_GAUSS_PASS_WRITER_H_
#define ATWOOD_CORE_INTEGRATE_GAUSS_PASS_WRITER_H_

#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/functional/function_ref.h"
#include "absl/types/span.h"
#include "core/kernel/tape/routine_writer.h"
#include "core/mechanics/equations/program.h"

namespace atwood {

class PassWriter {
 public:
  // A coordinate whose inertia is constant, and its momentum, are a *pair*. The pass leaves out the
  // rate of such a coordinate.
  enum class Pairs {
    kNystrom,     // It is updated from the slopes of its momentum.
    kFirstOrder,  // Its rate is found from the momentum, once that has been updated.
  };

  // What the method does within a pass.
  struct Method {
    absl::FunctionRef<void(int component)> take_slopes;
    absl::FunctionRef<void(int component)> update;
    absl::FunctionRef<void()> test;
  };

  // `program` and `writer` must outlive this. The first bank is the model's own registers.
  PassWriter(const Program& program, RoutineWriter& writer, int banks, Pairs pairs);

  // The register in `bank` that stands for the model's register `index`.
  int RegisterOf(int index, int bank);
  int Stage(int component, int bank = 0) {
    return RegisterOf(program_.state.first + component, bank);
  }
  TapeValue Slope(int component, int bank = 0) {
    return writer_[RegisterOf(program_.derivative.first + component, bank)];
  }

  // Whether `component` is the coordinate of a pair in Nyström's form, and so has no slopes.
  bool IsNystrom(int component) const { return pairs_ == Pairs::kNystrom && IsPaired(component); }
  // Whether the passes need its stages.
  bool NeedsStages(int component) const;

  // Copies a routine of the model.
  void Run(const Routine& routine, int bank);
  // Sets the time at the stages of `bank`, and computes what depends on that alone.
  void SetTime(TapeValue time, int bank);
  // The `first` pass of a step computes its sines in full, and later ones go from those.
  void Write(bool first, const Method& method);

 private:
  enum class Turn { kAlone, kFirstPass, kLaterPass };

  bool IsPaired(int component) const {
    return component >= 0 && relaxation_.components[component].inverse_mass.has_value();
  }
  void Copy(absl::Span<const Instruction> code, int bank, Turn turn);
  // These write `x`, and use the registers of `anchor` to go on from one pass to the next.
  void WriteSines(Instruction x, Block anchor, bool first);
  void WriteQuotient(const Instruction& x, Block anchor, bool first);
  void WriteRoot(const Instruction& x, Block anchor, bool first);

  const Program& program_;
  const Relaxation& relaxation_;
  RoutineWriter& writer_;
  const Pairs pairs_;
  const bool lags_;
  std::vector<absl::flat_hash_map<int, int>> banks_;
  absl::flat_hash_map<std::pair<const Instruction*, int>, Block> anchors_;
  std::vector<bool>
      is_awaited_;  // Whether each component is updated before a later slope reads it.
};

}  // namespace atwood

#endif  // ATWOOD_CORE_INTEGRATE_GAUSS_PASS_WRITER_H_
