// Writes the routine of ensemble_step.h. ensemble_iteration.cc has the part that solves for the
// stages, and ensemble_step.cc the part that judges the step and takes it.

#ifndef ATWOOD_CORE_INTEGRATE_ENSEMBLE_ENSEMBLE_WRITER_H_
#define ATWOOD_CORE_INTEGRATE_ENSEMBLE_ENSEMBLE_WRITER_H_

#include <array>
#include <map>
#include <utility>
#include <vector>

#include "core/integrate/ensemble/ensemble_step.h"
#include "core/integrate/ensemble/folded_tableau.h"
#include "core/integrate/gauss/pass_writer.h"

namespace atwood::ensemble_internal {

// Conditions are 1 or 0 in each lane, so a product of them is "and" and the larger is "or".
class EnsembleWriter {
 public:
  explicit EnsembleWriter(const Program& program)
      : program_(program),
        n_(program.coordinates),
        size_(program.state.size),
        w_(program.tape.register_count),
        passes_(program, w_, kLanes, PassWriter::Pairs::kNystrom),
        blocks_{w_.Allocate(static_cast<int>(LaneScalar::kCount)),
                w_.Allocate(size_),
                w_.Allocate(size_),
                w_.Allocate(size_),
                w_.Allocate(size_ * kLanes),
                w_.Allocate(program.conserved.results.size),
                w_.Allocate(program.conserved.results.size),
                w_.Allocate(program.conserved.results.size)},
        folded_(w_.Allocate(size_ * kLanes)),
        moments_(w_.Allocate(2 * size_)),
        inverse_scales_(w_.Allocate(size_)),
        negligible_(w_.Allocate(1 + size_ - n_)),
        increments_(w_.Allocate(size_)),
        bends_(w_.Allocate(size_)) {}

  Supplement Write() &&;

 private:
  using enum LaneBlock;
  using Series = std::array<TapeValue, kLanes>;

  int At(LaneBlock name, int i) const { return blocks_[static_cast<int>(name)].first + i; }
  TapeValue Get(LaneBlock name, int i) { return w_[At(name, i)]; }
  TapeValue Get(LaneScalar name) { return Get(kScalars, static_cast<int>(name)); }
  void Set(LaneScalar name, TapeValue value) {
    w_.Set(At(kScalars, static_cast<int>(name)), std::move(value));
  }
  TapeValue H() { return Get(LaneScalar::kSize); }
  TapeValue Span(int i) { return H() * w_[*program_.relaxation.components[i].inverse_mass]; }
  // eⱼ for an even `parity`, and otherwise oⱼ.
  int Folded(int i, int parity, int j) const {
    return folded_.first + i * kLanes + parity % 2 * kPairs + j;
  }
  // The sums of half_weights and e, and of half_moments and o. The second is the plain sum of o
  // where no coordinate is found from it.
  TapeValue HalfMean(int i) { return w_[moments_.first + 2 * i]; }
  TapeValue HalfMoment(int i) { return w_[moments_.first + 2 * i + 1]; }

  TapeValue Dot(const FoldedTableau::Row& row, int i, int parity) {
    TapeValue sum = w_[Folded(i, parity, 0)] * row[0];
    for (int j = 1; j < kPairs; ++j) sum = MultiplyAdd(w_[Folded(i, parity, j)], row[j], sum);
    return sum;
  }
  // These two leave out the row's scale.
  template <typename Term>
  static TapeValue Dot(const FoldedTableau::ScaledRow& row, Term term) {
    TapeValue sum = term(row.pivot);
    for (int j = 0; j < kPairs; ++j) {
      if (j != row.pivot) sum = MultiplyAdd(term(j), row.entries[j], sum);
    }
    return sum;
  }
  TapeValue Dot(const FoldedTableau::ScaledRow& row, int i, int parity) {
    return Dot(row, [&](int j) { return w_[Folded(i, parity, j)]; });
  }

  bool IsNystromMomentum(int i) const { return i >= n_ && i < 2 * n_ && passes_.IsNystrom(i - n_); }

  // Whether the first pass reads the stages of component `i` before it has updated them.
  bool NeedsGuess(int i) const;

  // What the products with the rows of a matrix are multiplied by, in the update of a component.
  struct Factors {
    TapeValue span, whole;  // h/m in Nyström's form, and the factor without the rows' scales.
    std::array<TapeValue, kPairs> shared, apart;
  };
  static Factors FactorsOf(const FoldedTableau::Matrix& matrix, TapeValue span, TapeValue whole);
  // Components of equal inertia share them, as do all those of the first order.
  int KindOf(int i) const {
    return passes_.IsNystrom(i) ? *program_.relaxation.components[i].inverse_mass : -1;
  }
  void FindFactors();

  TapeValue TimeOfStage(int j) {
    return MultiplyAdd(H(), GaussTableauFor(kLanes).nodes[j], Get(LaneScalar::kTime));
  }

  // Loads the stages from the last polynomial, and settles what their changes are measured against.
  void Guess();
  TapeValue Negligible(int i) { return w_[negligible_.first + (i < n_ ? 0 : i - n_ + 1)]; }

  // Sets the stages of component `i` from the latest slopes.
  void Update(int i);

  // A lane's slopes are frozen once they have converged, so that they are the same however long the
  // others take. Returns the lanes that got that far.
  TapeValue Iterate();

  // That of the slope of component `i`, times h. `scales` are those of the rows, times h too.
  Series SeriesOf(int i, const Series& scales);

  // Returns the roughness of the step just tried.
  TapeValue Fit();

  void Observe(const Probe& probe, int bank);

  // That of result `k`, which has been observed at the stages.
  Series SeriesOf(const Probe& probe, int k);

  bool HasCurvedStops() const {
    return program_.watched.results.size > program_.watched_gains.results.size;
  }

  // Puts the start of the step just tried, or its end, in the first bank.
  void LoadEnd(bool of_step_tried);

  TapeValue IsClearOfStops();

  void Take(const TapeValue& taken);

  // The next step, as a factor of this one.
  TapeValue ChooseFactor(const TapeValue& solved, const TapeValue& smooth,
                         const TapeValue& roughness);

  // Returns the lanes in which the next step should be left to a Run.
  TapeValue Resize(const TapeValue& factor);

  // As DriftMonitor does it, at the end of the step just tried.
  void MeasureDrift(const TapeValue& taken);

  const Program& program_;
  const int n_, size_;
  const FoldedTableau tableau_;
  RoutineWriter w_;
  PassWriter passes_;
  const std::vector<Block> blocks_;
  const Block folded_, moments_, inverse_scales_, negligible_;
  const Block increments_, bends_;  // Of each component, in the step just tried.
  std::map<int, Factors> factors_;  // By KindOf.
};

}  // namespace atwood::ensemble_internal

#endif  // ATWOOD_CORE_INTEGRATE_ENSEMBLE_ENSEMBLE_WRITER_H_
