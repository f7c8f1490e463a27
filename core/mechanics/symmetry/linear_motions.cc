#include "core/mechanics/symmetry/linear_motions.h"

#include <algorithm>
#include <numeric>
#include <optional>
#include <utility>

#include "core/formula/graph/derivative.h"
#include "core/formula/graph/legendre.h"
#include "core/mechanics/equations/equations.h"
#include "core/mechanics/symmetry/generators.h"
#include "core/mechanics/symmetry/row_space.h"
#include "core/mechanics/symmetry/variation.h"

namespace atwood::symmetry_internal {
namespace {

// The size of the model's formulas, times the number of generators: at most some 0.2 s.
constexpr int64_t kMostLinearWork = 2'000'000;

// Nothing if a coefficient is no simple fraction. A sum of shifts is scaled to whole numbers.
std::optional<std::vector<Term>> TermsOf(const std::vector<Generator>& generators,
                                         const Residues& coefficients) {
  constexpr int64_t kLargestScale = 1'000'000;
  std::vector<Term> terms;
  std::vector<Fraction> fractions;
  int64_t scale = 1;
  for (size_t k = 0; k < generators.size(); ++k) {
    if (coefficients[k].is_zero()) continue;
    const std::optional<Fraction> fraction = AsFraction(coefficients[k]);
    if (!fraction || scale > kLargestScale) return std::nullopt;
    scale = std::lcm(scale, fraction->denominator);
    fractions.push_back(*fraction);
    terms.push_back({generators[k]});
  }
  if (terms.back().generator.pairs.empty() && fractions[0].numerator < 0) scale = -scale;
  for (size_t k = 0; k < terms.size(); ++k) {
    const int64_t whole = scale / fractions[k].denominator * fractions[k].numerator;
    terms[k].coefficient = static_cast<double>(whole);
  }
  return terms;
}

class LinearSearch {
 public:
  LinearSearch(const Model& model, Graph& graph)
      : model_(model), g_(graph), point_(graph, LawsOfMotion(model)) {}

  std::vector<Symmetry> Search() {
    const Variation forwards = VariationAt(model_, point_, {});
    std::vector<bool> shifts = ShiftableCoordinates(model_);
    for (int i = 0; i < std::ssize(shifts); ++i) {
      if (!shifts[i] || !(forwards.slopes[i] + forwards.pushes[i]).is_zero()) continue;
      shifts[i] = false;
      const std::string& name = model_.coordinates[i].name;
      found_.push_back({.name = "p_" + name,
                        .motion = forwards.slopes[i].is_zero()
                                      ? name + " is cyclic"
                                      : "the forces on " + name + " cancel",
                        .momentum = Momenta()[i],
                        .cyclic = i});
    }
    generators_ = GeneratorsOf(model_, shifts);
    if (point_.size() * std::ssize(generators_) > kMostLinearWork) return std::move(found_);
    for (const std::vector<Term>& terms : Solve(/*even_part=*/false)) Add(terms, {});
    has_odd_terms_ = VariationAt(model_, point_, {.reversed = true}).slopes != forwards.slopes;
    if (!has_odd_terms_ || model_.canonical) return std::move(found_);
    for (const std::vector<Term>& terms : Solve(/*even_part=*/true)) {
      if (const std::optional<Expr> gauge = GaugeOf(Displacement(terms))) Add(terms, *gauge);
    }
    return std::move(found_);
  }

  // After the search, whether the slopes of L or H change when the motion is reversed.
  bool has_odd_terms() const { return has_odd_terms_; }

 private:
  const std::vector<Expr>& Momenta() {
    if (momenta_.empty()) {
      momenta_ = EachCoordinate(model_, &Coordinate::rate);
      if (!model_.canonical) momenta_ = Gradient(g_, model_.lagrangian, momenta_);
    }
    return momenta_;
  }

  // For each generator, δL and a random multiple of the forces' work are added to `row`.
  void AddRates(PointSeeds seeds, Residues& row) {
    Variation at = VariationAt(model_, point_, seeds);
    Residues& forces = at.slopes;
    const Residue weight = point_.Weight(0);
    for (size_t i = 0; i < forces.size(); ++i) forces[i] += weight * at.pushes[i];
    for (size_t k = 0; k < generators_.size(); ++k) {
      for (const int i : generators_[k].shifted) row[k] += forces[i];
      for (const auto& [a, b] : generators_[k].pairs) {
        row[k] += forces[b] * at.positions[a] - forces[a] * at.positions[b] +
                  at.momenta[b] * at.velocities[a] - at.momenta[a] * at.velocities[b];
      }
    }
  }

  std::vector<std::vector<Term>> Solve(bool even_part) {
    const int count = static_cast<int>(generators_.size());
    RowSpace equations(count);
    for (int seed = 1; equations.rank() < count; ++seed) {
      Residues row(count);
      AddRates({seed, seed}, row);
      if (even_part) AddRates({seed, seed, /*reversed=*/true}, row);
      if (!equations.Add(row)) break;
    }
    std::vector<std::vector<Term>> solutions;
    for (const Residues& coefficients : equations.NullSpace()) {
      if (auto terms = TermsOf(generators_, coefficients)) solutions.push_back(*std::move(terms));
    }
    return solutions;
  }

  // ξ.
  std::vector<Expr> Displacement(const std::vector<Term>& terms) {
    std::vector<Expr> shift(model_.coordinates.size());
    for (const auto& [generator, coefficient] : terms) {
      const Expr amount = g_.Number(coefficient);
      for (const int i : generator.shifted) shift[i] = g_.Add(shift[i], amount);
      for (const auto& [a, b] : generator.pairs) {
        shift[a] = g_.Sub(shift[a], g_.Mul(amount, model_.coordinates[b].position));
        shift[b] = g_.Add(shift[b], g_.Mul(amount, model_.coordinates[a].position));
      }
    }
    return shift;
  }

  // Φ, unless it is zero or cannot be found.
  std::optional<Expr> GaugeOf(const std::vector<Expr>& shift) {
    const std::vector<Expr> shift_rates = DerivativeAlong(g_, shift, Coasting(model_, g_));
    Seeds along;
    absl::flat_hash_map<Expr, Expr> halfway;
    for (size_t i = 0; i < shift.size(); ++i) {
      const Coordinate& q = model_.coordinates[i];
      along[q.position] = shift[i];
      along[q.rate] = shift_rates[i];
      halfway[q.position] = g_.Div(q.position, g_.Number(2));
    }
    const Expr change = DerivativeAlong(g_, model_.lagrangian, along);
    const std::vector<Expr> slopes =
        AtRest(model_, g_, Gradient(g_, change, EachCoordinate(model_, &Coordinate::rate)));
    const Expr gauge =
        g_.Dot(g_.Substitute(slopes, halfway), EachCoordinate(model_, &Coordinate::position));
    // The slopes of the point count jumps, which those of formulas leave out.
    std::vector<Expr> formulas = LawsOfMotion(model_);
    formulas.insert(formulas.end(), shift.begin(), shift.end());
    formulas.insert(formulas.end(), shift_rates.begin(), shift_rates.end());
    formulas.insert(formulas.end(), {gauge, model_.time});
    RandomPoint point(g_, formulas);
    const Variation at = VariationAt(model_, point, {});
    std::vector<Expr> symbols = EachCoordinate(model_, &Coordinate::position);
    symbols.push_back(model_.time);
    point.Pull(gauge);
    const Residues gradient = point.TakeGradient(symbols);
    Residue excess = -gradient.back();
    for (size_t i = 0; i < shift.size(); ++i) {
      excess += at.slopes[i] * point[shift[i]] + at.momenta[i] * point[shift_rates[i]] -
                gradient[i] * at.velocities[i];
    }
    return excess.is_zero() && !point[gauge].is_zero() ? std::optional(gauge) : std::nullopt;
  }

  void Add(const std::vector<Term>& terms, Expr gauge) {
    Symmetry& symmetry = found_.emplace_back(InWords(model_, terms));
    symmetry.momentum = g_.Sub(g_.Dot(Displacement(terms), Momenta()), gauge);
    symmetry.changes_lagrangian = !gauge.is_zero();
  }

  const Model& model_;
  Graph& g_;
  RandomPoint point_;
  std::vector<Generator> generators_;
  std::vector<Expr> momenta_;
  std::vector<Symmetry> found_;
  bool has_odd_terms_ = false;
};

// Those of a canonical model that need a Φ are found from its Lagrangian, if it has one.
void AddThroughLagrangian(const Model& model, Graph& g, std::vector<Symmetry>& found) {
  constexpr size_t kMostTransformed = 32;
  if (model.coordinates.size() > kMostTransformed) return;
  Model other{.time = model.time, .coordinates = model.coordinates};
  absl::flat_hash_map<Expr, Expr> velocities, momenta;
  for (Coordinate& q : other.coordinates) {
    q.rate = g.Symbol("", kRate);
    velocities[q.rate] = std::exchange(q.velocity, q.rate);
  }
  const std::optional<Transformed> transformed =
      LegendreTransform(g, model.energy, EachCoordinate(model, &Coordinate::rate),
                        EachCoordinate(other, &Coordinate::rate));
  if (!transformed) return;
  other.lagrangian = transformed->function;
  for (size_t i = 0; i < model.coordinates.size(); ++i)
    momenta[model.coordinates[i].rate] = transformed->variables[i];
  for (Coordinate& q : other.coordinates) q.force = g.Substitute({q.force}, momenta)[0];
  for (Symmetry& each : LinearSearch(other, g).Search()) {
    if (!each.changes_lagrangian) continue;
    each.momentum = g.Substitute({each.momentum}, velocities)[0];
    found.push_back(std::move(each));
  }
}

}  // namespace

std::vector<Symmetry> LinearSymmetries(const Model& model, Graph& graph) {
  LinearSearch search(model, graph);
  std::vector<Symmetry> found = search.Search();
  if (model.canonical && search.has_odd_terms()) AddThroughLagrangian(model, graph, found);
  return found;
}

}  // namespace atwood::symmetry_internal
