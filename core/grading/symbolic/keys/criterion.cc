#include "core/grading/symbolic/keys/criterion.h"

#include <algorithm>
#include <utility>

#include "core/grading/symbolic/keys/series_criterion.h"
#include "core/grading/symbolic/keys/stated_relation.h"
#include "core/grading/symbolic/keys/value_comparison.h"

namespace atwood {
namespace keys_internal {
namespace {

class ValueCriterion : public Criterion {
 public:
  ValueCriterion(const FormulaKey& key, const SampleSet& samples)
      : part_(key.part), samples_(samples), value_(key.setup.model.graph, {key.formula}) {
    const Measurement measured = Measure(key.setup.model.graph, key.formula);
    for (int i = 0; i < samples.all.size(); ++i) {
      // Drawing the samples took more, and was bounded.
      Allowance allowance(kWorkForOneValue);
      const Ball value = measured.read(i, allowance)[0][0];
      key_.push_back({value.Widened(part_.at ? kSlackAtInstant * value.size() : 0)});
    }
  }

  Judgement Apply(Expr answer, Graph& graph, Allowance& allowance) const override {
    const Measurement measured = Measure(graph, answer);
    if (part_.up_to == UpTo::kFactor) return ApplyUpToFactor(measured, allowance);
    const Tally::Result result = Compare(measured, key_, samples_, false, allowance);
    if (result == Tally::Result::kUnclear) return {};
    if (result == Tally::Result::kHolds) return {Verdict::kCorrect};
    const std::optional<Ball> multiple = MultipleOf(measured, key_, samples_, allowance);
    return {Verdict::kIncorrect,
            {!multiple               ? Mismatch()
             : IsMinusOne(*multiple) ? "Your answer has the wrong sign."
                                     : "Your answer is off by a numerical factor."}};
  }

  Row KeyValues(const Sample& sample, Allowance& allowance) const override {
    return part_.up_to == UpTo::kConstant ? Row() : value_.At(sample.point, allowance);
  }

 private:
  static constexpr int64_t kWorkForOneValue = 10'000'000;

  Measurement Measure(const Graph& graph, Expr formula) const {
    Measurement values = ValuesAt(samples_, graph, {formula});
    return part_.up_to == UpTo::kConstant ? ChangesOf(std::move(values)) : std::move(values);
  }

  Judgement ApplyUpToFactor(const Measurement& answer, Allowance& allowance) const {
    const std::optional<Ball> multiple = MultipleOf(answer, key_, samples_, allowance);
    if (allowance.spent()) return {};
    const Tally::Result result =
        multiple ? Compare(answer, Multiplied(key_, *multiple), samples_, false, allowance)
                 : Tally::Result::kFails;
    if (result == Tally::Result::kUnclear) return {};
    if (result == Tally::Result::kHolds) return {Verdict::kCorrect};
    return {Verdict::kIncorrect,
            {IsMultipleInEachPair(answer, allowance)
                 ? "Your answer depends on the state in the right way, but is off by a factor that "
                   "depends on the parameters. Only a pure number may be left out."
                 : "Your answer is not a pure number, other than zero, times what is asked for."}};
  }

  // Whether the ratio to the key is the same at any two samples that share their parameters.
  bool IsMultipleInEachPair(const Measurement& answer, Allowance& allowance) const {
    bool key_moves = false;
    for (int i = 0; !part_.at && i + 1 < samples_.CountFor(answer.branches); i += 2) {
      const Ball a = answer.read(i, allowance)[0][0], b = answer.read(i + 1, allowance)[0][0];
      if (!AnyNonzero({a, b}) || !(a * key_[i + 1][0] - b * key_[i][0]).lost()) return false;
      key_moves = key_moves || AnyNonzero(Difference(key_[i], key_[i + 1]));
    }
    return key_moves;
  }

  const char* Mismatch() const {
    if (part_.at) {
      return "Your answer does not equal what is asked for, for every value of the parameters.";
    }
    return part_.up_to == UpTo::kConstant
               ? "Your answer differs from what is asked for by more than a constant."
               : "Your answer does not equal what is asked for, at every state and for every value "
                 "of the parameters.";
  }

  const Part& part_;
  const SampleSet& samples_;
  const Circuit value_;
  std::vector<Row> key_;  // Its measure at each sample.
};

// "Released from the horizontal" is a part of the question, so an answer may rely on an initial
// value that every student shares. One that names it, though, has to hold for others too.
class EveryStartCriterion : public Criterion {
 public:
  struct MovedStart {
    Expr symbol;
    std::unique_ptr<const SampleSet> samples;
    std::unique_ptr<const Criterion> criterion;
  };

  EveryStartCriterion(std::unique_ptr<const Criterion> usual, std::vector<MovedStart> others)
      : usual_(std::move(usual)), others_(std::move(others)) {}

  Judgement Apply(Expr answer, Graph& graph, Allowance& allowance) const override {
    Judgement judgement = usual_->Apply(answer, graph, allowance);
    if (judgement.verdict != Verdict::kCorrect) return judgement;
    const std::vector<Expr> used = graph.Beneath({answer});
    for (const MovedStart& other : others_) {
      if (std::ranges::binary_search(used, other.symbol) &&
          other.criterion->Apply(answer, graph, allowance).verdict == Verdict::kIncorrect) {
        return {Verdict::kIncorrect,
                {"Your answer depends on " + Quoted(graph.NameOf(other.symbol)) +
                 " in the wrong way: it would not hold for another initial value."}};
      }
    }
    return allowance.spent() ? Judgement() : judgement;
  }

 private:
  const std::unique_ptr<const Criterion> usual_;
  const std::vector<MovedStart> others_;
};

}  // namespace
}  // namespace keys_internal

MadeCriterion NewCriterion(const FormulaKey& key, const SampleSet& samples) {
  if (key.relation != nullptr) return key.relation->CriterionAt(samples);
  if (!key.part.order.empty()) return keys_internal::NewSeriesCriterion(key, samples, nullptr);
  return std::make_unique<keys_internal::ValueCriterion>(key, samples);
}

MadeCriterion NewCriterionAtInstant(const FormulaKey& key, const SampleSet& samples,
                                    InstantSampler& sampler) {
  if (!key.part.order.empty()) return keys_internal::NewSeriesCriterion(key, samples, &sampler);
  ATWOOD_ASSIGN_OR_RETURN(auto usual, NewCriterion(key, samples));
  std::vector<keys_internal::EveryStartCriterion::MovedStart> others;
  for (const Expr symbol : sampler.HeldStarts()) {
    // A constraint may leave it no other value.
    absl::StatusOr<SampleSet> moved = sampler.Draw(symbol);
    if (!moved.ok()) continue;
    auto kept = std::make_unique<const SampleSet>(*std::move(moved));
    ATWOOD_ASSIGN_OR_RETURN(auto criterion, NewCriterion(key, *kept));
    others.push_back({symbol, std::move(kept), std::move(criterion)});
  }
  return std::make_unique<keys_internal::EveryStartCriterion>(std::move(usual), std::move(others));
}

}  // namespace atwood
