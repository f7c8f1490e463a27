// What repeats in a model's laws of motion: in time, if it is driven, and in its angles.
//
// The laws are compared by value, to round-off, at states of no special kind near the start. So a
// time that cancels out of them, as in a steadily turning frame, is no drive, and neither is one
// whose amplitude is zero.

#ifndef ATWOOD_CORE_ANALYSIS_SECTION_PERIODICITY_H_
#define ATWOOD_CORE_ANALYSIS_SECTION_PERIODICITY_H_

#include <optional>
#include <vector>

#include "core/formula/graph/evaluate.h"
#include "core/model/model.h"
#include "core/model/values.h"

namespace atwood::section_internal {

// The model and the values must outlive it.
class Periodicity {
 public:
  Periodicity(const Model& model, const Values& values);

  // The least time after which the laws repeat. Unset if they do not depend on time, or if no
  // period follows from the sines, cosines and tangents of a steadily growing phase in them.
  std::optional<double> DrivePeriod();
  // Whether `coordinate` is an angle, and a whole turn of it changes nothing. That is not so with a
  // torsion spring, or for a pulley that winds up a string.
  bool Wraps(int coordinate) const;
  // Whether the force on `coordinate` vanishes at zero and pulls it back there, wherever the others
  // are, as for x in a potential that is even in x.
  bool SwingsAboutZero(int coordinate) const;
  // If `formula` is ±q plus a constant for some coordinate q, which one.
  std::optional<int> OffsetCoordinate(Expr formula);
  // The value of `formula` where `coordinate` is `position`.
  double At(Expr formula, int coordinate, double position) const;

 private:
  int RankOf(Expr symbol) const { return graph_[symbol].symbol; }
  // Each symbol's value, by rank.
  std::vector<double> Sample(int number) const;
  std::vector<Estimate> LawsAt(const std::vector<double>& symbols) const;
  std::vector<double> BasicPeriods();

  const Model& model_;
  const Values& values_;
  Graph graph_;
  std::vector<Expr> pulls_;      // ∂L/∂q + Q.
  std::vector<Expr> laws_;       // Those, and all else that the motion depends on.
  std::vector<Expr> phases_;     // The arguments of the trigonometric functions in them.
  std::vector<Expr> in_phases_;  // Every node of those, in order.
};

}  // namespace atwood::section_internal

#endif  // ATWOOD_CORE_ANALYSIS_SECTION_PERIODICITY_H_
