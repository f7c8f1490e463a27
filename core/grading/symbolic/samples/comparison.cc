#include "core/grading/symbolic/samples/comparison.h"

#include <algorithm>
#include <utility>

namespace atwood {
namespace {

// What is known so far of the number c for which a = c b.
class Ratio {
 public:
  void Admit(const Row& a, const Row& b) {
    if (refuted_ || !AllFinite(a) || !AllFinite(b)) return;
    bool confirmed = false;
    for (size_t i = 0; i < a.size() && !refuted_; ++i) {
      if (b[i].lost()) {
        refuted_ = !(a[i] - value_.value_or(Ball(1)) * b[i]).lost();
        continue;
      }
      const Ball here = a[i] / b[i];
      if (!here.finite()) continue;
      refuted_ = value_ && !(here - *value_).lost();
      if (!value_ || here.radius() < value_->radius()) value_ = here;
      confirmed = confirmed || here.radius() < 1e-4 * here.size();
    }
    confirmations_ += confirmed ? 1 : 0;
  }

  bool refuted() const { return refuted_; }
  // Samples share their parameters in pairs.
  std::optional<Ball> value() const {
    return !refuted_ && confirmations_ > 4 ? value_ : std::nullopt;
  }

 private:
  std::optional<Ball> value_;
  int confirmations_ = 0;
  bool refuted_ = false;
};

// Whether `difference` from `key` is known well enough for its being lost to mean anything.
bool IsPrecise(const Row& difference, const Row& key, double precision) {
  double round_off = 0;
  for (const Ball& each : key) round_off = std::max(round_off, each.radius());
  // A key that is zero has no size but that of its round-off.
  const double allowed = AllLost(key) ? 1e-25 + 1e3 * round_off : precision * LargestOf(key);
  return std::ranges::all_of(
      difference, [&](const Ball& each) { return each.finite() && each.radius() <= allowed; });
}

}  // namespace

Measurement ValuesAt(const SampleSet& samples, const Graph& graph,
                     absl::Span<const Expr> formulas) {
  Circuit circuit(graph, formulas);
  const bool branches = circuit.branches();
  return {[&samples, circuit = std::move(circuit)](int i, Allowance& allowance) {
            std::vector<Row> rows;
            for (const Ball& value : circuit.At(samples.all[i].point, allowance)) {
              rows.push_back({value});
            }
            return rows;
          },
          branches};
}

Measurement ChangesOf(Measurement values) {
  return {[read = std::move(values.read)](int i, Allowance& allowance) {
            std::vector<Row> rows = read(i, allowance);
            const std::vector<Row> others = read(i ^ 1, allowance);
            std::ranges::transform(rows, others, rows.begin(), &Difference);
            return rows;
          },
          values.branches};
}

Row Difference(const Row& a, const Row& b) {
  Row difference(a.size());
  std::ranges::transform(a, b, difference.begin(), std::minus<>());
  return difference;
}

bool AllDefined(absl::Span<const Ball> balls) { return std::ranges::all_of(balls, &Ball::defined); }

bool AnyNonzero(absl::Span<const Ball> balls) {
  return std::ranges::any_of(balls, [](const Ball& each) { return each.finite() && !each.lost(); });
}

Tally::Result Tally::Outcome() const {
  const int all = undefined + imprecise + precise;
  if (8 * undefined > 7 * all) return Result::kFails;
  return 3 * precise >= imprecise && precise > 2 ? Result::kHolds : Result::kUnclear;
}

Tally::Result Compare(const Measurement& answer, absl::Span<const Row> key,
                      const SampleSet& samples, bool may_be_undefined, Allowance& allowance) {
  Tally tally;
  for (int i = 0; i < samples.CountFor(answer.branches); ++i) {
    const Row difference = Difference(answer.read(i, allowance)[0], key[i]);
    if (allowance.spent()) return Tally::Result::kUnclear;
    if (AnyNonzero(difference)) return Tally::Result::kFails;
    if (AllDefined(difference)) {
      ++(IsPrecise(difference, key[i], samples.precision) ? tally.precise : tally.imprecise);
    } else if (may_be_undefined) {
      ++tally.undefined;
    } else {
      return Tally::Result::kFails;
    }
  }
  return tally.Outcome();
}

std::vector<std::optional<Ball>> CommonRatios(int count,
                                              absl::FunctionRef<std::vector<Row>(int)> read) {
  std::vector<Ratio> ratios;
  for (int i = 0; i < count; ++i) {
    const std::vector<Row> rows = read(i);
    if (rows.empty()) continue;
    ratios.resize(rows.size() - 1);
    for (size_t k = 0; k < ratios.size(); ++k) ratios[k].Admit(rows[0], rows[k + 1]);
    if (std::ranges::all_of(ratios, &Ratio::refuted)) break;
  }
  std::vector<std::optional<Ball>> values(ratios.size());
  std::ranges::transform(ratios, values.begin(), &Ratio::value);
  return values;
}

}  // namespace atwood
