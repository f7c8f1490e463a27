#include "core/grading/symbolic/equation_slips.h"

#include <algorithm>
#include <iterator>
#include <map>
#include <utility>

#include "absl/strings/str_cat.h"
#include "core/grading/symbolic/keys/phase_space.h"

namespace atwood::symbolic_internal {
namespace {

std::string KindOfTerm(const Model& model, Graph& g, Expr monomial) {
  if (IsPhaseSpace(model)) {
    const Role role = g.Uses(monomial, kAcceleration) ? kAcceleration : kRate;
    return g.Uses(monomial, role) ? "a term" + InSymbols(g, monomial, role)
                                  : "a term without momenta";
  }
  std::vector<Expr> frictions = SignsOfRates(model);
  for (const Friction& friction : model.frictions) {
    frictions.insert(frictions.end(), friction.forces.begin(), friction.forces.end());
    const bool on_line = friction.slip.size() == 1;
    frictions.push_back(on_line ? g.Make(Op::kSign, friction.slip[0])
                                : g.Make(Op::kSqrt, SquaredSlip(friction, g)));
  }
  const std::vector<Expr> parts = g.Beneath({monomial});
  if (std::ranges::find_first_of(parts, frictions) != parts.end()) return "a force of friction";
  if (g.Uses(monomial, kAuxiliary)) return "a constraint force";
  if (g.Uses(monomial, kAcceleration)) {
    return "a term of inertia" + InSymbols(g, monomial, kAcceleration);
  }
  if (!g.Uses(monomial, kRate)) {
    return g.Uses(monomial, kTime) ? "a force that depends on the time"
                                   : "a force that does not depend on the rates";
  }
  std::vector<Expr> slopes = Gradient(g, monomial, EachCoordinate(model, &Coordinate::rate));
  std::erase(slopes, Expr{});
  if (slopes.size() > 1) return "a Coriolis term, with a product of two different rates,";
  return !slopes.empty() && g.Uses(slopes[0], kRate)
             ? "a term with the square of a rate, such as a centrifugal force,"
             : "a term that is linear in a rate, such as damping,";
}

// What a term may lack or have too much of: a parameter or a coordinate, or its square.
std::vector<Expr> TrialFactors(const Model& model, Graph& g) {
  std::vector<Expr> symbols = EachCoordinate(model, &Coordinate::position), factors;
  symbols.insert(symbols.end(), model.parameter_symbols.begin(), model.parameter_symbols.end());
  for (const Expr symbol : symbols) {
    for (const int power : {1, -1, 2, -2}) factors.push_back(g.Pow(symbol, power));
  }
  return factors;
}

// `terms`, and then the sums that are one term in some arrangement of the equation: those that
// differ only in their parameters, as in (m1 - m2) g, and all those with one acceleration.
std::vector<Term> WithCollected(Graph& g, std::vector<Term> terms) {
  std::map<Expr, std::vector<Term>> inertias;
  for (const Term& term : terms) {
    for (const auto& [atom, power] : term.factors) {
      if (g.Uses(atom, kAcceleration)) inertias[atom].push_back(term);
    }
  }
  std::ranges::copy(CollectedTerms(g, terms), std::back_inserter(terms));
  for (const auto& [acceleration, members] : inertias) {
    const Expr sum = SumOf(g, members);
    if (members.size() > 1) terms.push_back({1, sum, sum});
  }
  return terms;
}

// The forces on `q` that are written with a bracket, as they add to its equation, whose `expanded`
// terms are given. Each comes from one term of the potential, or of the applied force.
std::vector<Term> BracketedForces(Graph& g, const Coordinate& q, absl::Span<const Term> potentials,
                                  absl::Span<const Term> expanded) {
  std::vector<Term> forces = CollectedTerms(g, expanded);
  std::erase_if(forces, [&](const Term& term) { return g.Uses(term.monomial, kAcceleration); });
  for (Term term : potentials) {
    term.monomial = g.Neg(Gradient(g, term.monomial, {q.position})[0]);
    if (!term.monomial.is_zero()) forces.push_back(term);
  }
  // A force is a term of the equation even if it is the only one, so it is put in a sum.
  for (Term term : BracketedTerms(g, g.Sub(g.Number(1), q.force))) {
    term.separable = false;
    forces.push_back(term);
  }
  return forces;
}

}  // namespace

EquationSlips::EquationSlips(const Question& question) : question_(question) {
  const Model& model = question.model();
  Graph graph = model.graph;
  std::vector<Expr> formulas = question.motion;
  constexpr size_t kMostTerms = 400;
  std::vector<Term> potentials = BracketedTerms(graph, model.lagrangian);
  std::erase_if(potentials, [&](const Term& term) { return graph.Uses(term.monomial, kRate); });
  for (int i = 0; i < question.motion.size() && terms_.size() < kMostTerms; ++i) {
    std::vector<Term> terms = TermsOfEveryForm(graph, question.motion[i], &question.setup);
    std::ranges::copy(BracketedForces(graph, model.coordinates[i], potentials, terms),
                      std::back_inserter(terms));
    // Of `m x'' = F` with the wrong sign, it is the force that is to be blamed.
    for (const bool inertia : {false, true}) {
      for (const Term& term : terms) {
        if (graph.Uses(term.monomial, kAcceleration) != inertia) continue;
        terms_.push_back(
            {term, {graph, term.monomial}, KindOfTerm(model, graph, term.monomial), i});
        if (inertia) terms_.back().additive = false;
        formulas.push_back(term.monomial);
      }
    }
  }
  if (graph.exhausted()) {
    terms_.clear();
  } else {
    key_ = Circuit(graph, formulas);
  }
}

std::optional<EquationSlip> EquationSlips::Find(const StatedEquation& equation, int sample,
                                                Workspace& workspace) const {
  std::optional<EquationSlip> slip;
  std::optional<KeyFault> found = AmongKeyTerms(equation, workspace);
  if (!found) {
    const std::vector<Term> own = TermsOfEquation(workspace.graph, equation.residual());
    const StatedEquation cleared(question_, workspace.graph, SumOf(workspace.graph, own));
    if (!equation.linear()) found = AmongKeyTerms(cleared, workspace);
    if (!found)
      slip = AmongOwnTerms(cleared, WithCollected(workspace.graph, own), sample, workspace);
    if (!found && !slip) found = ReplacedTerm(cleared, own, workspace);
    if (!found && !slip) {
      found = ReplacedTerm(cleared, CollectedTerms(workspace.graph, own), workspace);
    }
  }
  if (!found && !slip) {
    const std::vector<Term> written = BracketedTerms(workspace.graph, equation.residual());
    if (!written.empty()) slip = AmongOwnTerms(equation, written, sample, workspace);
    if (!slip) found = ReplacedTerm(equation, written, workspace);
  }
  if (found) {
    const Point& point = question_.samples.all[sample].point;
    slip = {found->coordinate,
            absl::StrCat(terms_[found->term.term].description, " ", found->term.fault),
            equation.sides().At(point, workspace.allowance).gradients[0]};
  }
  return workspace.exhausted() ? std::nullopt : slip;
}

// However the equation is scaled, where it holds so does one of the key's with a term changed.
std::optional<EquationSlips::KeyFault> EquationSlips::AmongKeyTerms(const StatedEquation& equation,
                                                                    Workspace& workspace,
                                                                    bool had_bracket) const {
  if (terms_.empty()) return std::nullopt;
  const LawSolver& dynamics = *question_.dynamics;
  const std::vector<Sample>& samples = question_.samples.all;
  const int count = question_.samples.CountFor(equation.sides().branches());
  std::vector<Row> readings;
  const auto read = [&](int i) -> const Row& {
    while (readings.size() <= i) {
      const Sample& next = samples[readings.size()];
      const Point start = dynamics.Moved(next.point, next.offset);
      const auto [values, gradients] = equation.sides().At(start, workspace.allowance);
      const Ball distance = -values[0] / Dot(gradients[0], next.direction);
      readings.push_back(
          key_.At(dynamics.Moved(start, next.direction, distance), workspace.allowance));
    }
    return readings[i];
  };

  // The last stands for the one equation that is left when the constraint forces are taken out.
  const int n = static_cast<int>(question_.motion.size());
  const bool one_is_left = n > 1 && std::ranges::all_of(samples, [](const Sample& each) {
                             return each.freedoms.size() == 1;
                           });
  for (int which = 0; which < n + (one_is_left ? 1 : 0); ++which) {
    const auto excesses = CommonRatios(count, [&](int i) {
      Row weights = which == n ? samples[i].freedoms[0] : Row(n);
      if (which < n) weights[which] = Ball(1);
      std::vector<Row> rows = {{-Dot(weights, read(i))}};
      for (size_t k = 0; k < terms_.size(); ++k) {
        rows.push_back({weights[terms_[k].equation] * read(i)[n + k]});
      }
      if (!workspace.allowance.Spend(static_cast<int64_t>(4 * rows.size()))) rows.clear();
      return rows;
    });
    if (const std::optional<TermFault> found = FaultAmongKeyTerms(terms_, excesses, had_bracket)) {
      return KeyFault{*found, which < n ? question_.model().coordinates[which].name : ""};
    }
  }
  return std::nullopt;
}

// A try at a term must not earn less than leaving the term out, so each is left out in turn.
std::optional<EquationSlips::KeyFault> EquationSlips::ReplacedTerm(const StatedEquation& equation,
                                                                   absl::Span<const Term> own,
                                                                   Workspace& workspace) const {
  Graph& g = workspace.graph;
  for (const Term& term : own) {
    if (workspace.exhausted()) break;
    const StatedEquation rest(
        question_, g, g.Sub(equation.residual(), g.Mul(g.Number(term.coefficient), term.monomial)));
    std::optional<KeyFault> found = AmongKeyTerms(rest, workspace, term.separable);
    if (!found || found->term.fault != kMissing ||
        rest.HasNoForce(question_, workspace.allowance) ||
        !TermSymbols(g, term.monomial).Resembles(terms_[found->term.term].symbols)) {
      continue;
    }
    found->term.fault = kWrongFactor;
    return found;
  }
  return std::nullopt;
}

// Looks for a term that makes the equation true once it is multiplied by a number and at most one
// of the trial factors.
std::optional<EquationSlip> EquationSlips::AmongOwnTerms(const StatedEquation& equation,
                                                         absl::Span<const Term> own, int sample,
                                                         Workspace& workspace) const {
  Graph& g = workspace.graph;
  // Without a parameter, x'' = -x would be a near miss for any oscillator.
  const std::vector<Expr> factors = g.Uses(equation.residual(), kParameter)
                                        ? TrialFactors(question_.model(), g)
                                        : std::vector<Expr>();
  std::vector<Expr> formulas = {equation.residual()};
  for (const Term& term : own) formulas.push_back(term.monomial);
  formulas.insert(formulas.end(), factors.begin(), factors.end());
  const Circuit circuit(g, formulas);
  std::vector<Row> readings;
  const auto read = [&](int i) -> const Row& {
    while (readings.size() <= i) {
      readings.push_back(
          circuit.At(question_.samples.all[readings.size()].point, workspace.allowance));
    }
    return readings[i];
  };
  const int count = question_.samples.CountFor(circuit.branches());
  const auto mended = [&](size_t k, absl::string_view fault, const Ball& excess) {
    const Point& point = question_.samples.all[sample].point;
    Row normal = equation.sides().At(point, workspace.allowance).gradients[0];
    const Row share = Linearised(g, {own[k].monomial}, Unknowns(question_.model()))
                          .At(point, workspace.allowance)
                          .gradients[0];
    for (size_t j = 0; j < normal.size(); ++j) normal[j] -= excess * share[j];
    return EquationSlip{"",
                        absl::StrCat(KindOfTerm(question_.model(), g, own[k].monomial), " ", fault),
                        std::move(normal)};
  };

  const auto excesses = CommonRatios(count, [&](int i) {
    std::vector<Row> rows;
    for (size_t k = 0; k <= own.size(); ++k) rows.push_back({read(i)[k]});
    return rows;
  });
  if (const std::optional<TermFault> found = FaultAmongOwnTerms(own, excesses)) {
    return mended(found->term, found->fault, *excesses[found->term]);
  }

  const size_t first_factor = own.size() + 1;
  for (size_t k = 0; k < own.size() && !factors.empty() && !workspace.exhausted(); ++k) {
    const Ball coefficient = Ball::Decimal(own[k].coefficient);
    const auto numbers = CommonRatios(count, [&](int i) {
      const Row& values = read(i);
      std::vector<Row> rows = {{coefficient * values[k + 1] - values[0]}};
      for (size_t f = first_factor; f < values.size(); ++f)
        rows.push_back({values[k + 1] * values[f]});
      if (!workspace.allowance.Spend(static_cast<int64_t>(8 * rows.size()))) rows.clear();
      return rows;
    });
    for (size_t f = 0; f < numbers.size(); ++f) {
      if (!numbers[f]) continue;
      return mended(k, kWrongFactor, coefficient - *numbers[f] * read(sample)[first_factor + f]);
    }
  }
  return std::nullopt;
}

}  // namespace atwood::symbolic_internal
