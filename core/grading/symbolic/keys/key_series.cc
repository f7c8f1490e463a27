#include "core/grading/symbolic/keys/key_series.h"

#include <algorithm>
#include <memory>
#include <set>
#include <utility>

#include "core/grading/symbolic/keys/fitted_series.h"

namespace atwood::keys_internal {
namespace {

constexpr int64_t kWorkForKeySeries = 24'000'000;
constexpr size_t kExactSeriesWanted = 24, kFittedSeriesWanted = 10, kFewestSeries = 6;

// Immutable and thread-safe.
class ExactExpansion {
 public:
  ExactExpansion(const FormulaKey& key, SeriesOrder order)
      : order_(std::move(order)),
        graph_(key.setup.model.graph),
        key_(WithTies(key.setup, graph_, {key.formula})[0]),
        ties_(graph_, key.setup.ties),
        parameters_(key.setup.model.parameter_symbols) {
    if (!graph_.Uses(key_, kAcceleration | kAuxiliary)) return;
    const Model& model = key.setup.model;
    const Laws laws(model, graph_, model.lagrangian);
    solver_.emplace(model, graph_, laws);
    laws_ = WithTies(key.setup, graph_, laws.Dynamics());
    unknowns_ = Unknowns(model);
    slopes_ = Linearised(graph_, laws_, unknowns_);
    coordinates_ = model.coordinates.size();
  }

  std::optional<Series> At(const Sample& sample, int degree, Allowance& allowance) const {
    Point centre = sample.point;
    Assign(graph_, order_.variables, {}, centre);
    Assign(graph_, parameters_, ties_.At(centre, allowance), centre);
    if (solver_ && !solver_->Solve(centre, sample.closed, allowance)) return std::nullopt;
    // A key such as x''/x needs more of the acceleration than it has itself.
    for (const int spare : {0, 2}) {
      ExpansionPoint about = order_.About(centre);
      if (solver_ && !SolveLaws(sample.closed, degree + spare, about, allowance)) break;
      if (auto series = Expand(graph_, {key_}, about, degree, allowance)) {
        return std::move(series->front());
      }
      if (!solver_) break;
    }
    return std::nullopt;
  }

 private:
  // Adds the series of the unknowns to `about`. The lowest terms that are left in the laws are
  // linear in the next terms of the unknowns, with the slopes that the laws have at the centre.
  bool SolveLaws(const std::vector<bool>& closed, int degree, ExpansionPoint& about,
                 Allowance& allowance) const {
    Linearised::Values linear = slopes_.At(about.point, allowance);
    for (const Expr unknown : unknowns_) {
      Series& series = about.varying[unknown] =
          Series::Constant(about.point[graph_[unknown].symbol]);
      series.known = degree;
    }
    for (int next = 1; next <= degree; ++next) {
      const auto left = Expand(graph_, laws_, about, next, allowance);
      if (!left) return false;
      std::set<Powers> terms;
      for (const Series& law : *left) {
        for (const auto& [powers, value] : law.terms) {
          if (DegreeOf(powers) == next) terms.insert(powers);
        }
      }
      for (const Powers& powers : terms) {
        for (size_t i = 0; i < left->size(); ++i) linear.values[i] = (*left)[i].At(powers);
        const auto solution =
            EquationsForUnknowns(linear, coordinates_, closed, allowance).Solution();
        if (!solution) return false;
        for (size_t j = 0; j < unknowns_.size(); ++j) {
          about.varying[unknowns_[j]].terms[powers] = (*solution)[j];
        }
      }
    }
    return true;
  }

  const SeriesOrder order_;
  Graph graph_;
  const Expr key_;
  const Circuit ties_;
  const std::vector<Expr> parameters_;
  // These are set only if the key has an acceleration or a force.
  std::optional<LawSolver> solver_;
  std::vector<Expr> laws_, unknowns_;
  Linearised slopes_;
  size_t coordinates_ = 0;
};

absl::StatusOr<KeySeries> ExpandExactly(const FormulaKey& key, const SeriesOrder& order,
                                        const SampleSet& samples) {
  const auto expansion = std::make_shared<const ExactExpansion>(key, order);
  KeySeries found{.samples = {.branches = true, .precision = samples.precision},
                  .further = [expansion](const Sample& sample, int degree, Allowance& allowance) {
                    return expansion->At(sample, degree, allowance);
                  }};
  Allowance allowance(kWorkForKeySeries);
  const size_t wanted = samples.branches ? kExactSeriesWanted : kFewestSamples;
  for (size_t i = 0; i + 1 < samples.all.size() && found.series.size() < wanted; i += 2) {
    std::optional<Series> first = expansion->At(samples.all[i], order.degree(), allowance);
    std::optional<Series> second = expansion->At(samples.all[i + 1], order.degree(), allowance);
    if (!first || !second) continue;
    found.samples.all.insert(found.samples.all.end(), {samples.all[i], samples.all[i + 1]});
    found.series.insert(found.series.end(), {*std::move(first), *std::move(second)});
  }
  if (found.series.size() >= kFewestSeries) return found;
  const Place place = key.part.order[0].key.PlaceAt();
  if (allowance.spent()) {
    return BadInput(place, "expanding `answer` takes more work than one part is allowed",
                    "ask for a lower order, or in fewer variables");
  }
  return BadInput(place,
                  "no Taylor series of `answer` was found about zero in " + QuotedList(order.names),
                  "look for a pole, a root, a logarithm or an `abs` there, and for a divisor such "
                  "as `x^2 + y^2`");
}

// The key at `sample` once its variable is changed, by a run if there is a `sampler`.
class KeyFunction {
 public:
  KeyFunction(const FormulaKey& key, Expr variable, InstantSampler* sampler)
      : setup_(key.setup),
        variable_(variable),
        sampler_(sampler),
        key_(setup_.model.graph, {key.formula}),
        ties_(setup_.model.graph, setup_.ties) {}

  std::optional<double> At(const Sample& sample, double variable) {
    const Model& model = setup_.model;
    std::optional<Point> point = sample.point;
    Assign(model.graph, {variable_}, {Ball(variable)}, *point);
    if (sampler_ != nullptr) {
      point = sampler_->Follow(*std::move(point), false);
      if (!point) return std::nullopt;
    } else {
      Assign(model.graph, model.parameter_symbols, ties_.At(*point, allowance_), *point);
      Row frequencies = setup_.frequency_finder.Frequencies(*point, allowance_);
      frequencies.resize(setup_.frequencies.size(), Ball::Undefined());
      Assign(model.graph, setup_.frequencies, frequencies, *point);
    }
    const Ball value = key_.At(*point, allowance_)[0];
    return value.finite() ? std::optional(value.value()) : std::nullopt;
  }

 private:
  const Setup& setup_;
  const Expr variable_;
  InstantSampler* const sampler_;
  const Circuit key_, ties_;
  Allowance allowance_{kWorkForKeySeries};
};

absl::StatusOr<KeySeries> ExpandByFitting(const FormulaKey& key, const SeriesOrder& order,
                                          const SampleSet& samples, InstantSampler* sampler) {
  const Part& part = key.part;
  const Graph& graph = key.setup.model.graph;
  const std::string source = sampler != nullptr ? "a run" : "normal frequencies";
  if (order.variables.size() > 1) {
    return BadInput(part.order[1].key.PlaceAt(),
                    "a key that comes from " + source + " can be expanded in only one variable",
                    "tie the others to it under `given`");
  }
  if (sampler == nullptr &&
      (graph.Uses(key.formula, kAcceleration | kAuxiliary) || part.up_to == UpTo::kConstant)) {
    return BadInput(part.order[0].key.PlaceAt(),
                    "a series of normal frequencies takes no acceleration, force or `up_to: "
                    "constant`");
  }
  KeyFunction function(key, order.variables[0], sampler);
  KeySeries found{.samples = {.branches = true, .precision = kPrecisionOfFit}};
  // Each fit starts from the reach of the one before, in units of the variable's own value.
  double reach = 2;
  for (size_t i = 0; i < samples.all.size() && found.series.size() < kFittedSeriesWanted;
       i += sampler != nullptr ? 1 : 2) {
    const Sample& sample = samples.all[i];
    const double own = sample.point[graph[order.variables[0]].symbol].value();
    std::optional<FittedSeries> fit =
        FitSeries([&](double x) { return function.At(sample, x); }, reach * own, order.degree());
    if (!fit) continue;
    reach = std::clamp(fit->reach / own, 0x1p-6, 0x1p20);
    Series& series = found.series.emplace_back();
    series.known = static_cast<int>(fit->coefficients.size()) - 1;
    for (int k = 0; k <= series.known; ++k) {
      const Ball& coefficient = fit->coefficients[k];
      series.terms[{k}] = coefficient.Widened(kSlackAtInstant * coefficient.size());
    }
    found.samples.all.push_back(sample);
  }
  if (found.series.size() >= kFewestSeries) return found;
  return BadInput(part.order[0].key.PlaceAt(),
                  "the series of `answer` in " + Quoted(order.names[0]) +
                      " cannot be found to this order from " + source,
                  "check that it has one about zero; ask for a lower order, or write the key in "
                  "closed form");
}

}  // namespace

absl::StatusOr<KeySeries> FindKeySeries(const FormulaKey& key, const SeriesOrder& order,
                                        const SampleSet& samples, InstantSampler* sampler) {
  const Graph& graph = key.setup.model.graph;
  const std::vector<Expr> used = graph.Beneath({key.formula});
  const bool frequencies_vary =
      std::ranges::find_first_of(used, key.setup.frequencies) != used.end() &&
      std::ranges::any_of(order.variables, [&](Expr each) { return graph.IsConstant(each); });
  return sampler != nullptr || frequencies_vary ? ExpandByFitting(key, order, samples, sampler)
                                                : ExpandExactly(key, order, samples);
}

}  // namespace atwood::keys_internal
