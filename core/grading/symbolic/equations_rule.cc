// A set of equations is right if each holds at the true u = (q'', λ), and together with the
// constraints they leave no other.

#include <algorithm>
#include <utility>

#include "absl/strings/str_cat.h"
#include "core/grading/symbolic/equation_slips.h"

namespace atwood::symbolic_internal {
namespace {

// An answer's equations, tried at one set of samples.
struct TestedEquations {
  TestedEquations(const Question& question, const SampleSet& samples, absl::Span<const Expr> answer,
                  Workspace& workspace)
      : captions(workspace.captions) {
    bool branches = false;
    for (const Expr residual : answer) {
      branches = equations.emplace_back(question, workspace.graph, residual).sides().branches() ||
                 branches;
      if (workspace.exhausted()) return;
    }
    const int count = samples.CountFor(branches);
    bool unclear = false;
    for (int k = 0; k < equations.size(); ++k) {
      const Tally::Result result = equations[k].Test(samples, count, workspace.allowance);
      unclear = unclear || result == Tally::Result::kUnclear;
      if (result != Tally::Result::kUnclear) {
        (result == Tally::Result::kHolds ? true_ones : false_ones).push_back(k);
      }
      if (workspace.exhausted()) return;
    }
    useful.assign(equations.size(), false);
    int tried = 0, unsettled = 0, trivial = 0;
    for (int i = 0; i < count; ++i) {
      if (!std::ranges::all_of(true_ones, [&](int k) { return equations[k].KnownAt(i); })) continue;
      if (tried++ == 0) first = i;
      SolutionSet solutions(question, samples.all[i], workspace.allowance);
      for (const int k : true_ones) {
        if (solutions.Narrow(equations[k].NormalAt(i), workspace.allowance)) useful[k] = true;
      }
      NarrowByCurved(i, solutions, workspace.allowance);
      if (solutions.settled()) continue;
      ++unsettled;
      const auto is_trivial = [&](int k) { return useful[k] && equations[k].IsTrivialAt(i); };
      trivial += std::ranges::any_of(true_ones, is_trivial) ? 1 : 0;
    }
    // Round-off can hide the rank of an ill-conditioned set at an extreme sample. A set that is
    // truly deficient is so everywhere, or with branches over a whole region.
    complete = trivial < 2 && (branches || samples.branches ? 4 : 2) * unsettled < tried;
    clear = !unclear && tried > 2 && !workspace.exhausted();
  }

  // Adds each true equation that the others have made linear, until there is no more of them.
  void NarrowByCurved(int sample, SolutionSet& solutions, Allowance& allowance) {
    const auto is_fixed = [&](size_t unknown) { return solutions.Fixes(unknown, allowance); };
    for (bool narrowed = true; narrowed && !allowance.spent();) {
      narrowed = false;
      for (const int k : true_ones) {
        const StatedEquation& equation = equations[k];
        if (equation.ambiguous() && !equation.curved_in().empty() &&
            std::ranges::all_of(equation.curved_in(), is_fixed) &&
            solutions.Narrow(equation.TangentAt(sample), allowance)) {
          useful[k] = narrowed = true;
        }
      }
    }
  }

  bool correct() const { return clear && complete && false_ones.empty(); }

  std::vector<std::string> captions;
  std::vector<StatedEquation> equations;
  std::vector<int> true_ones, false_ones;
  std::vector<bool> useful;  // True, and says more than the constraints and those before it.
  bool complete = true;      // The true ones are a full set.
  bool clear = false;        // Otherwise the rest means nothing.
  int first = 0;             // A sample at which every true one is known.
};

std::string NameOfEquation(const TestedEquations& tested, int k) {
  if (tested.captions.size() == tested.equations.size()) return tested.captions[k];
  return tested.equations.size() == 1 ? "Your equation" : absl::StrCat("Equation ", k + 1);
}

class EquationsRule : public Rule {
 public:
  explicit EquationsRule(const Question& question) : question_(question), slips_(question) {}

  Judgement Apply(absl::Span<const Expr> answer, Workspace& workspace) const override {
    const TestedEquations tested(question_, question_.samples, answer, workspace);
    if (!tested.clear) return {};
    if (tested.correct()) return {Verdict::kCorrect};
    const auto has_no_force = [&](const StatedEquation& equation) {
      return equation.HasNoForce(question_, workspace.allowance);
    };
    if (!tested.false_ones.empty() && std::ranges::all_of(tested.equations, has_no_force)) {
      return {Verdict::kIncorrect,
              {"Your answer has no force in it, but this system does accelerate."}};
    }
    Judgement judgement{std::ranges::count(tested.useful, true) > 0 ? Verdict::kPartial
                                                                    : Verdict::kIncorrect};
    for (const int k : tested.false_ones) {
      if (judgement.feedback.size() < kMostRemarks) ExplainFalse(tested, k, workspace, judgement);
    }
    if (judgement.verdict == Verdict::kIncorrect && tested.false_ones.size() > 1 &&
        ImplyATrueEquation(tested.equations, workspace)) {
      judgement.verdict = Verdict::kPartial;
      judgement.feedback.emplace_back("Together, your equations do imply one that is true.");
    }
    if (!tested.complete) ExplainIncomplete(tested, judgement);
    return judgement;
  }

  bool FollowsFrom(Expr lagrangian, absl::Span<const Expr> answer,
                   Workspace& workspace) const override {
    if (workspace.graph.Uses(lagrangian, kAcceleration)) return false;
    const Model& model = question_.model();
    const LawSolver dynamics(model, workspace.graph, Laws(model, workspace.graph, lagrangian));
    const bool branches = dynamics.branches() || Circuit(workspace.graph, answer).branches();
    SampleSet own{.branches = true, .precision = question_.samples.precision};
    for (int i = 0; i < question_.samples.CountFor(branches) && !workspace.exhausted(); ++i) {
      Sample sample = question_.samples.all[i];
      if (dynamics.Solve(sample.point, sample.closed, workspace.allowance)) {
        own.all.push_back(std::move(sample));
      }
    }
    return own.all.size() >= kFewestSamples / 2 &&
           TestedEquations(question_, own, answer, workspace).correct();
  }

  Row KeyValues(const Sample& sample, Allowance& /*allowance*/) const override {
    Row unknowns = question_.dynamics->Read(sample.point);
    if (!question_.part.multipliers || sample.rank < unknowns.size()) {
      unknowns.resize(question_.motion.size());
    }
    return unknowns;
  }

 private:
  static constexpr size_t kMostRemarks = 6;

  // Solving a set for the accelerations spreads a slip in one equation over all of them. The others
  // then still follow from the set, and earn what they would have earned as they were.
  bool ImplyATrueEquation(absl::Span<const StatedEquation> equations, Workspace& workspace) const {
    const Linearised laws(workspace.graph, question_.motion, Unknowns(question_.model()));
    std::vector<int> implied(question_.motion.size());
    for (int i = 0; i < kFewestSamples; ++i) {
      // The unknowns here are the departures from the true u.
      const Sample& sample = question_.samples.all[i];
      Echelon constraints(static_cast<int>(sample.offset.size()));
      for (const Row& bound : sample.bounds) constraints.Add(bound, workspace.allowance);
      Echelon stated = constraints;
      for (const StatedEquation& equation : equations) {
        const auto [values, gradients] = equation.sides().At(sample.point, workspace.allowance);
        stated.Add(gradients[0], -values[0], workspace.allowance);
      }
      const std::vector<Row> rows = laws.At(sample.point, workspace.allowance).gradients;
      for (size_t k = 0; k < rows.size() && !workspace.exhausted(); ++k) {
        Echelon with_law = stated;
        if (!with_law.Add(rows[k], workspace.allowance) && with_law.Solution() &&
            Echelon(constraints).Add(rows[k], workspace.allowance)) {
          ++implied[k];
        }
      }
    }
    return !workspace.exhausted() && std::ranges::count(implied, kFewestSamples) > 0;
  }

  void ExplainFalse(const TestedEquations& tested, int k, Workspace& workspace,
                    Judgement& judgement) const {
    const std::string name = NameOfEquation(tested, k);
    const auto slip = slips_.Find(tested.equations[k], tested.first, workspace);
    SolutionSet solutions(question_, question_.samples.all[tested.first], workspace.allowance);
    if (!slip || !solutions.Narrow(slip->normal, workspace.allowance)) {
      judgement.feedback.push_back(name + " does not hold for this system.");
      return;
    }
    const bool is_named = !slip->coordinate.empty() && question_.motion.size() > 1;
    judgement.feedback.push_back(
        absl::StrCat(name, is_named ? ", the one for " + Quoted(slip->coordinate) + "," : "",
                     " is nearly right: ", slip->fault, "."));
    if (tested.false_ones.size() == 1 && solutions.settled()) judgement.verdict = Verdict::kPartial;
  }

  void ExplainIncomplete(const TestedEquations& tested, Judgement& judgement) const {
    for (const int k : tested.true_ones) {
      if (tested.useful[k] || judgement.feedback.size() >= kMostRemarks) continue;
      judgement.feedback.push_back(absl::StrCat(
          NameOfEquation(tested, k),
          tested.equations[k].ambiguous() ? " is true, but has other solutions too."
          : k == 0 ? " is true whatever the forces are, so it says nothing about the motion."
                   : " is true, but adds nothing to those before it."));
    }
    if (!tested.false_ones.empty()) return;
    if (question_.part.hamilton_form) {
      judgement.feedback.emplace_back(
          "That is not enough to fix the rate of every coordinate and every momentum.");
      return;
    }
    judgement.feedback.push_back(
        absl::StrCat("That is not enough to fix every acceleration",
                     question_.part.multipliers && !question_.model().constraints.empty()
                         ? " and constraint force."
                         : "."));
  }

  const Question& question_;
  const EquationSlips slips_;
};

}  // namespace

std::unique_ptr<const Rule> NewEquationsRule(const Question& question) {
  return std::make_unique<EquationsRule>(question);
}

}  // namespace atwood::symbolic_internal
