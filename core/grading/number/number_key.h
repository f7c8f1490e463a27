// Works out the key of a `number` part, which is its right answer, and how well that is known.

#ifndef ATWOOD_CORE_GRADING_NUMBER_NUMBER_KEY_H_
#define ATWOOD_CORE_GRADING_NUMBER_NUMBER_KEY_H_

#include <vector>

#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "core/grading/assignment/true_motion.h"
#include "core/grading/number/instant.h"

namespace atwood {

// All in SI units.
struct NumberKey {
  double value = 0;
  double time = 0;
  // How much the value changes if all that moves is off by its own largest size, to first order.
  double scale = 0;
  // What round-off leaves uncertain. The key is zero if it is no larger than this.
  double noise = 0;
  // The formula's first, lowest and highest values from the start until `time`. All three are
  // `value` if it is constant but for round-off.
  double first = 0, lowest = 0, highest = 0;
};

// Immutable and thread-safe.
class NumberKeys {
 public:
  // `formula` is part.answer, read into `setup`. `part` outlives the result.
  static absl::StatusOr<NumberKeys> Make(const Part& part, Setup setup, Expr formula);

  // An error is a fault of the assignment.
  absl::StatusOr<NumberKey> For(absl::Span<const Setting> variant) const;
  // Whether the motion can be trusted to give `key` to within `error`.
  absl::Status CheckTrust(absl::Span<const Setting> variant, const NumberKey& key,
                          double error) const;
  size_t bytes() const { return motion_.bytes(); }

 private:
  // Where the frames hold the value of a symbol.
  struct Source {
    int symbol, column;
  };

  // `outputs` has the symbol that stands in `formula` for each output of the motion.
  NumberKeys(TrueMotion motion, AskedInstant instant, Expr formula, absl::Span<const Expr> outputs,
             Place place);

  std::vector<double> SymbolsAt(const Values& values, const MotionToInstant& reached) const;
  void FindRange(const MotionToInstant& reached, std::vector<double> symbols, NumberKey& key) const;
  double ChangeUnderPerturbation(const Values& values, const MotionToInstant& reached,
                                 double key) const;

  TrueMotion motion_;
  AskedInstant instant_;
  Expr formula_;
  Place place_;
  std::vector<Source> sources_;  // Of those that the formula uses.
};

}  // namespace atwood

#endif  // ATWOOD_CORE_GRADING_NUMBER_NUMBER_KEY_H_
