#include "core/grading/symbolic/keys/series_criterion.h"

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

#include "absl/strings/str_cat.h"
#include "core/grading/symbolic/keys/key_series.h"
#include "core/grading/symbolic/keys/value_comparison.h"

namespace atwood::keys_internal {
namespace {

constexpr int kHighestDegreeOfAnswer = 32;

Ball Raised(const Ball& base, int power) { return Apply(Op::kPow, base, Ball(power)); }

// The most that the degree of `formula` can be, if it is written as a polynomial in `variables`.
std::optional<double> WrittenDegree(const Graph& graph, Expr formula,
                                    absl::Span<const Expr> variables) {
  absl::flat_hash_map<Expr, double> degrees;
  for (const Expr e : graph.Beneath({formula})) {
    const Node node = graph[e];
    const double a = Arity(node.op) > 0 ? degrees[node.a] : 0;
    const double b = Arity(node.op) > 1 ? degrees[node.b] : 0;
    const double power = node.op == Op::kPow ? graph.NumberOf(node.b).value_or(-1) : -1;
    double degree = std::max(a, b);
    if (node.op == Op::kSymbol) {
      degree = static_cast<double>(std::ranges::count(variables, e));
    } else if (node.op == Op::kMul) {
      degree = a + b;
    } else if (power >= 0 && power == std::floor(power)) {
      degree = a * power;
    } else if (degree > 0 && node.op != Op::kAdd && node.op != Op::kSub && node.op != Op::kNeg &&
               (node.op != Op::kDiv || b > 0)) {
      return std::nullopt;
    }
    degrees[e] = std::min(degree, double{Series::kExact});
  }
  return degrees[formula];
}

class SeriesCriterion : public Criterion {
 public:
  SeriesCriterion(const FormulaKey& key, SeriesOrder order, KeySeries series)
      : setup_(key.setup),
        variables_(key.part.variables),
        up_to_(key.part.up_to),
        order_(std::move(order)),
        key_(std::move(series)) {}

  Judgement Apply(Expr answer, Graph& graph, Allowance& allowance) const override {
    const Expr tied = WithTies(setup_, graph, {answer})[0];
    const std::optional<double> written = WrittenDegree(graph, tied, order_.variables);
    if (graph.exhausted()) return {};
    if (written > kHighestDegreeOfAnswer) {
      return {Verdict::kIncorrect,
              {absl::StrCat("Your answer goes beyond the power ", kHighestDegreeOfAnswer,
                            ". Leave out the terms that are not asked for.")}};
    }
    // Other forms, such as (x^3 - x)/x, are allowed a few terms more than are asked for.
    const int degree = static_cast<int>(written.value_or(order_.degree() + 4));
    const Circuit value(graph, {tied});
    std::vector<Series> own;
    Tally tally;
    for (const Sample& sample : key_.samples.all) {
      auto series = Expand(graph, {tied}, order_.About(sample.point), degree, allowance);
      const Tally::Result result =
          series ? IsSumOf(value, series->front(), sample.point, allowance) : Tally::Result::kFails;
      if (allowance.spent()) return {};
      if (result == Tally::Result::kFails) return NoPolynomial(written.has_value());
      ++(result == Tally::Result::kHolds ? tally.precise : tally.imprecise);
      own.push_back(std::move(series->front()));
    }
    const Judgement judgement = CompareTerms(own, allowance);
    const bool is_unclear =
        judgement.verdict == Verdict::kCorrect && tally.Outcome() != Tally::Result::kHolds;
    return is_unclear || allowance.spent() ? Judgement() : judgement;
  }

 private:
  Judgement NoPolynomial(bool written_as_one) const {
    if (written_as_one) return {Verdict::kIncorrect, {"Your answer is not always a real number."}};
    return {Verdict::kIncorrect,
            {"Your answer is not a polynomial in " + QuotedList(order_.names) +
             ". Expand it about zero, and keep the terms that are asked for."}};
  }

  // Whether the formula `value` is the polynomial `series`: at the sample, and where the variables
  // are about 1, so that no remainder is too small to see.
  Tally::Result IsSumOf(const Circuit& value, const Series& series, Point point,
                        Allowance& allowance) const {
    constexpr double kPrecisionOfSum = 1e-7;
    const Graph& graph = setup_.model.graph;
    Row at = ValuesOf(graph, order_.variables, point);
    bool precise = true;
    for (const bool moved : {false, true}) {
      for (size_t k = 0; moved && k < at.size(); ++k) {
        at[k] = Ball(std::copysign(0.7 + 0.09 * static_cast<double>(k), at[k].value()));
      }
      Assign(graph, order_.variables, at, point);
      Ball difference = value.At(point, allowance)[0];
      double size = 0;
      for (const auto& [powers, coefficient] : series.terms) {
        Ball term = coefficient;
        for (size_t k = 0; k < at.size(); ++k) term = term * Raised(at[k], powers[k]);
        allowance.Spend(static_cast<int64_t>(16 * at.size()));
        difference -= term;
        size += term.size();
      }
      if (!difference.defined() || AnyNonzero({difference})) return Tally::Result::kFails;
      precise = precise && difference.finite() && difference.radius() <= kPrecisionOfSum * size;
    }
    return precise ? Tally::Result::kHolds : Tally::Result::kUnclear;
  }

  // Whether a free constant may not depend on this variable of the series.
  bool Varies(Expr variable) const {
    const Model& model = setup_.model;
    if (!model.graph.IsConstant(variable)) return true;
    return variables_.empty() ? model.coordinates.empty()
                              : std::ranges::count(variables_, model.graph.NameOf(variable)) > 0;
  }

  // The coefficients of `terms` at each sample. Where a constant is free, one that may be a part of
  // it is compared by its change within a pair of samples.
  std::vector<Row> Coefficients(const std::vector<Series>& all,
                                absl::Span<const Powers> terms) const {
    std::vector<Row> rows(all.size());
    for (const Powers& powers : terms) {
      bool may_be_constant = up_to_ == UpTo::kConstant;
      for (size_t k = 0; k < order_.variables.size(); ++k) {
        if (powers[k] > 0 && Varies(order_.variables[k])) may_be_constant = false;
      }
      for (size_t i = 0; i < all.size(); ++i) {
        rows[i].push_back(all[i].At(powers) - (may_be_constant ? all[i ^ 1].At(powers) : Ball()));
      }
    }
    return rows;
  }

  static Measurement Measured(std::vector<Row> rows) {
    return {[rows = std::move(rows)](int i, Allowance& allowance) {
      allowance.Spend(static_cast<int64_t>(4 * rows[i].size()));
      return std::vector<Row>{rows[i]};
    }};
  }

  bool Has(const std::vector<Series>& all, const Powers& powers) const {
    return std::ranges::any_of(Coefficients(all, {powers}),
                               [](const Row& row) { return AnyNonzero(row); });
  }

  Judgement CompareTerms(const std::vector<Series>& own, Allowance& allowance) const {
    std::set<std::pair<int, Powers>> by_degree;
    for (const auto* all : {&own, &key_.series}) {
      for (const Series& series : *all) {
        for (const auto& [powers, value] : series.terms)
          by_degree.emplace(DegreeOf(powers), powers);
      }
    }
    std::vector<Powers> required, further;
    for (const auto& [degree, powers] : by_degree) {
      if (order_.Requires(powers)) {
        required.push_back(powers);
      } else if (Has(own, powers)) {
        further.push_back(powers);
      }
    }
    const std::optional<Ball> multiple =
        MultipleOf(Measured(Coefficients(own, required)), Coefficients(key_.series, required),
                   key_.samples, allowance);
    if (up_to_ == UpTo::kFactor && !multiple) {
      return {Verdict::kIncorrect,
              {"Your series is not a pure number, other than zero, times what is asked for."}};
    }
    const Ball factor = up_to_ == UpTo::kFactor ? *multiple : Ball(1);
    bool unclear = false;
    for (const Powers& powers : required) {
      const Tally::Result result = CompareTerm(own, key_.series, powers, factor, allowance);
      unclear = unclear || result == Tally::Result::kUnclear;
      if (result != Tally::Result::kFails) continue;
      if (!multiple) return {Verdict::kIncorrect, {Explain(own, powers, allowance)}};
      return {Verdict::kIncorrect,
              {IsMinusOne(*multiple) ? "Your answer has the wrong sign."
                                     : "Your answer is off by a numerical factor."}};
    }
    return unclear ? Judgement() : CompareFurther(own, further, factor, allowance);
  }

  Tally::Result CompareTerm(const std::vector<Series>& own, const std::vector<Series>& key,
                            const Powers& powers, const Ball& factor, Allowance& allowance) const {
    return Compare(Measured(Coefficients(own, {powers})),
                   Multiplied(Coefficients(key, {powers}), factor), key_.samples, false, allowance);
  }

  // `terms` are in order of degree. One that a fitted series does not reach is let pass.
  Judgement CompareFurther(const std::vector<Series>& own, absl::Span<const Powers> terms,
                           const Ball& factor, Allowance& allowance) const {
    std::vector<Series> key = key_.series;
    for (const Powers& powers : terms) {
      const int degree = DegreeOf(powers);
      if (degree > key[0].known && !key_.further) break;
      for (size_t i = 0; i < key.size(); ++i) {
        if (degree <= key[i].known) continue;
        std::optional<Series> longer = key_.further(key_.samples.all[i], degree, allowance);
        if (!longer) return {};
        key[i] = *std::move(longer);
      }
      if (CompareTerm(own, key, powers, factor, allowance) != Tally::Result::kFails) continue;
      return {Verdict::kIncorrect,
              {"Your answer is right to the order that is asked for, but its term in " +
               Quoted(order_.Spelled(powers)) + " is wrong. Correct that term, or leave it out."}};
    }
    return {Verdict::kCorrect};
  }

  // `powers` is the lowest term that is wrong.
  std::string Explain(const std::vector<Series>& own, const Powers& powers,
                      Allowance& allowance) const {
    const std::optional<Ball> multiple =
        MultipleOf(Measured(Coefficients(own, {powers})), Coefficients(key_.series, {powers}),
                   key_.samples, allowance);
    const char* fault = !Has(own, powers)       ? "is missing"
                        : !multiple             ? "is wrong"
                        : IsMinusOne(*multiple) ? "has the wrong sign"
                                                : "is off by a numerical factor";
    if (DegreeOf(powers) == 0) {
      return absl::StrCat("The term without ", QuotedList(order_.names), " ", fault, ".");
    }
    return absl::StrCat("The term in ", Quoted(order_.Spelled(powers)), " ", fault,
                        ". There is no fault at a lower order.");
  }

  const Setup& setup_;
  const std::vector<std::string> variables_;
  const UpTo up_to_;
  const SeriesOrder order_;
  const KeySeries key_;
};

}  // namespace

MadeCriterion NewSeriesCriterion(const FormulaKey& key, const SampleSet& samples,
                                 InstantSampler* sampler) {
  ATWOOD_ASSIGN_OR_RETURN(SeriesOrder order, ReadOrder(key.part, key.setup, samples));
  ATWOOD_ASSIGN_OR_RETURN(KeySeries series, FindKeySeries(key, order, samples, sampler));
  const auto has_a_term = [&](const Series& each) {
    return std::ranges::any_of(each.terms, [&](const auto& term) {
      return order.Requires(term.first) && AnyNonzero({term.second});
    });
  };
  if (key.part.up_to == UpTo::kFactor && std::ranges::none_of(series.series, has_a_term)) {
    return BadInput(key.part.order[0].key.PlaceAt(),
                    "`answer` is zero to this order, so it has no multiple to ask for",
                    "ask for a higher order");
  }
  return std::make_unique<SeriesCriterion>(key, std::move(order), std::move(series));
}

}  // namespace atwood::keys_internal
