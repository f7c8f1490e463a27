// Writes the routines of step_routines.h, each from parts that they share.

#ifndef ATWOOD_CORE_INTEGRATE_GAUSS_STEP_WRITER_H_
#define ATWOOD_CORE_INTEGRATE_GAUSS_STEP_WRITER_H_

#include <array>
#include <vector>

#include "absl/functional/function_ref.h"
#include "core/integrate/gauss/gauss_tableau.h"
#include "core/integrate/gauss/pass_writer.h"
#include "core/integrate/gauss/polynomial.h"
#include "core/integrate/gauss/step_routines.h"

namespace atwood::gauss_internal {

// A sum of the changes in many components, in parts that need not wait for one another.
class ChangeSum {
 public:
  void Add(const TapeValue& fresh, const TapeValue& old, const TapeValue& inverse_scale);
  TapeValue Take();

 private:
  std::vector<TapeValue> parts_;
  size_t count_ = 0;
};

class StepWriter {
 public:
  StepWriter(const Program& program, int stages, bool adaptive, int first_register);

  Supplement Write() &&;

 private:
  using Coefficients = std::array<TapeValue, kLanes>;

  Block BlockOf(StepBlock name) const { return blocks_[static_cast<int>(name)]; }
  TapeValue Input(StepInput name) {
    return w_.Splat(BlockOf(StepBlock::kInputs), static_cast<int>(name));
  }
  Block Output(StepOutput name) const {
    return BlockOf(StepBlock::kOutputs).Part(static_cast<int>(name), 1);
  }
  int Increments(int component) const { return BlockOf(StepBlock::kIncrements).first + component; }
  static int PlaceOf(int component, int k = 0) { return StepPolynomial::PlaceOf(component, k); }
  TapeValue Times(const Lanes& nodes);

  // In step_writer.cc: the stages.
  Routine WriteStep();
  Routine WriteSweep();
  Routine WriteClose();
  // The state from the polynomial kPast. A guess is only of what the passes need.
  void Interpolate(bool is_guess);
  // From the increments of `component`. `mu` is crossed.
  TapeValue NewStages(Block mu, int component);
  // Updates every component from the derivative. Returns the change in each lane.
  TapeValue Sweep(Block mu, const TapeValue& weights);
  // Passes until the change in the increments, which `take_slopes` adds to `change` when it is
  // given one, has converged or stopped falling.
  void Iterate(PassWriter& passes, const TapeValue& leftover,
               absl::FunctionRef<void(int component, ChangeSum* change)> take_slopes,
               absl::FunctionRef<void(int component)> update);

  // In step_ends.cc: what has the components in the lanes.
  //
  // `yes` in the lanes of `group` whose components `picks`, and `no` in the others.
  TapeValue Pick(int group, absl::FunctionRef<bool(int)> picks, const TapeValue& yes,
                 const TapeValue& no);
  // Unless it `is_strict`, a change as large as the measured noise counts as a rounding.
  void Scale(bool is_strict = false);
  // Of the increments in the registers of `source`. Any `moment` is Σⱼ (1/2 - cⱼ) Lⱼ.
  Coefficients Fit(Block source, TapeValue* moment = nullptr);
  Coefficients FitPairs(int group);
  // With `pairs`, those are in Nyström's form.
  void Close(bool pairs, bool judges);
  TapeValue Roughness(int group, const Coefficients& c, const TapeValue& floor);
  void JudgeFeatures();
  Routine WriteJudge();

  // In forecast.cc.
  Routine WriteForecast();

  // In refinement.cc.
  Routine WriteFindBasis();
  Routine WriteRefine(Block refined);
  Routine WriteInterpolateFinely(Block refined);

  const Program& program_;
  const GaussTableau& tableau_;
  const bool adaptive_;
  const int n_, size_, groups_;
  RoutineWriter w_;
  PassWriter passes_;
  std::vector<Block> blocks_;
  const Block mu_;
  // In groups. The spans are h times the inverse masses.
  const Block inverse_scales_, negligible_, spans_;
  const Block rows_;  // Room for a matrix.
};

}  // namespace atwood::gauss_internal

#endif  // ATWOOD_CORE_INTEGRATE_GAUSS_STEP_WRITER_H_
