// Seeded answers to every model of the catalogue, whose verdicts are known by their making. Whether
// a term matters is asked of the integrator, and not of the grader.

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <random>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "core/derivation/derivation.h"
#include "core/formula/parse/parser.h"
#include "core/grading/symbolic/terms.h"
#include "core/model/catalog.h"
#include "tests/core/grading/one_part.h"

namespace atwood {
namespace {

using absl::StrCat;

constexpr int kCasesOfEachSort = 100;
constexpr int kSorts = 4;
constexpr char kTooLong[] = "in Euler parameters, these formulas are too long to mix or expand";

// A function of t and the coordinates, with its time derivative worked out by hand.
struct Gauge {
  std::string value, rate;
};

class CatalogAnswers : public testing::TestWithParam<std::string> {
 protected:
  int Below(size_t count) { return static_cast<int>(random_() % count); }
  template <typename T>
  const T& AnyOf(const std::vector<T>& all) {
    return all[Below(all.size())];
  }

  bool HasFreeBody() const { return std::ranges::any_of(model_.bodies, &Body::is_free); }

  Gauge RandomGauge(int depth) {
    if (depth == 0) {
      const std::string q = AnyOf(model_.coordinates).name;
      const std::vector<Gauge> atoms = {{q, q + "'"},
                                        {q, q + "'"},
                                        {"t", "1"},
                                        {AnyOf(model_.parameters).name, "0"},
                                        {StrCat(1 + Below(9), ".", Below(100)), "0"}};
      return AnyOf(atoms);
    }
    const Gauge a = RandomGauge(depth - 1), b = RandomGauge(Below(depth));
    const std::vector<Gauge> forms = {{"A + B", "a + b"},
                                      {"A*B", "a*B + A*b"},
                                      {"A*B", "a*B + A*b"},
                                      {"A^3", "3*A^2*a"},
                                      {"SIN(A)", "COS(A)*a"},
                                      {"ATN(A)", "a/(1 + A^2)"},
                                      {"EXP(COS(A))", "-EXP(COS(A))*SIN(A)*a"},
                                      {"SQRT(1 + A^2)", "A*a/SQRT(1 + A^2)"},
                                      {"A/(1 + B^2)", "a/(1 + B^2) - 2*A*B*b/(1 + B^2)^2"}};
    const Gauge& form = AnyOf(forms);
    const auto fill = [&](const std::string& text) {
      return "(" +
             absl::StrReplaceAll(text, {{"A", a.value},
                                        {"a", a.rate},
                                        {"B", b.value},
                                        {"b", b.rate},
                                        {"SIN", "sin"},
                                        {"COS", "cos"},
                                        {"ATN", "atan"},
                                        {"EXP", "exp"},
                                        {"SQRT", "sqrt"}}) +
             ")";
    };
    return {fill(form.value), fill(form.rate)};
  }

  std::string Regauged(const std::string& lagrangian) {
    const Gauge gauge = RandomGauge(1 + Below(3));
    return StrCat(lagrangian, " + ", Below(3) == 0 ? "d/dt" + gauge.value : gauge.rate);
  }

  // Each step can be undone: scaling by what is never zero, and adding a multiple of another.
  std::string Mixed(std::vector<std::string> residuals) {
    for (int step = Below(2 * residuals.size() + 1); step >= 0; --step) {
      const int i = Below(residuals.size()), j = Below(residuals.size());
      const std::string factor = RandomGauge(1).rate;
      residuals[i] =
          i == j ? StrCat(Below(2) == 0 ? "-" : "", "(1 + ", factor, "^2)*(", residuals[i], ")")
                 : StrCat(residuals[i], " + ", factor, "*(", residuals[j], ")");
    }
    std::swap(residuals[0], residuals[Below(residuals.size())]);
    return absl::StrJoin(residuals, Below(2) == 0 ? "\n" : " = 0; ");
  }

  // What drops `term`, flips it or rescales it.
  std::string Spoiler(const std::string& term) {
    const std::vector<std::string> excesses = {"-1", "-1", "-2", "-2", "1", "-0.5", "0.01", "1e-7"};
    return StrCat(" + (", AnyOf(excesses), ")*(", term, ")");
  }

  std::string TextOf(Expr formula) const {
    return Print(model_.graph, formula).value_or(Printed()).text;
  }

  std::vector<Expr> Terms(const std::string& text) {
    Graph& g = model_.graph;
    Scope scope = OrFail(MakeSetup(assignment_, assignment_.parts[0])).scope;
    std::vector<Expr> terms;
    for (const symbolic_internal::Term& term :
         symbolic_internal::TermsOf(g, OrFail(ParseFormula({text}, {"a test"}, scope, g)))) {
      terms.push_back(g.Mul(g.Number(term.coefficient), term.monomial));
    }
    return terms;
  }

  static Trajectory Motion(Model model) {
    model.invariants.clear();
    const auto system = OrFail(System::Compile(std::move(model)));
    const Values values = OrFail(ResolveValues(system->model(), "", {}));
    // These are held still at first.
    const double end_time = GetParam() == "stick-slip" ? 2.5 : GetParam() == "rocket" ? 0.5 : 0.2;
    return Finish(
        OrFail(Run::Start(system, values, {.end_time = end_time, .frame_interval = 0.1})));
  }

  bool ChangesTheMotion(Expr term) const {
    Model changed = model_;
    const Expr share = changed.graph.Div(term, changed.graph.Number(16));
    changed.lagrangian = changed.graph.Add(changed.lagrangian, share);
    changed.unsplit = changed.graph.Add(changed.unsplit, share);
    const Trajectory before = Motion(model_), after = Motion(changed);
    return std::ranges::any_of(model_.coordinates, [&](const Coordinate& q) {
      return std::abs(before.Last(q.name) - after.Last(q.name)) > 1e-10;
    });
  }

  bool IsSomewhereNonzero(Expr term) const {
    Model watched = model_;
    watched.outputs = {{"watched", {}, term}};
    return std::abs(Motion(watched).Last("watched")) > 1e-10;
  }

  std::vector<std::string> Residuals() const {
    std::vector<std::string> residuals;
    residuals.reserve(derivation_.equations.size());
    for (const EquationOfMotion& each : derivation_.equations) {
      residuals.push_back(absl::StrReplaceAll(each.equation.text, {{" = ", " - ("}}) + ")");
    }
    for (const WrittenFriction& friction : derivation_.frictions) {
      for (const Printed& law : friction.sliding) {
        residuals.push_back(absl::StrReplaceAll(law.text, {{" = ", " - ("}}) + ")");
      }
    }
    return residuals;
  }

  const Assignment assignment_ =
      OrFail(ReadAssignment("model: " + GetParam() + "\nparts: {p: {kind: lagrangian}}", "a.yaml"));
  Model model_ = assignment_.model;
  const Derivation derivation_ = Derive(model_);
  std::mt19937 random_{static_cast<unsigned>(model_.graph.size())};
};

TEST_P(CatalogAnswers, ATotalDerivativeChangesNothing) {
  const OnePart part(GetParam(), "{kind: lagrangian}");
  for (int i = 0; i < kCasesOfEachSort; ++i) {
    const std::string answer =
        Regauged(i % 2 == 0 ? derivation_.lagrangian.text : TextOf(model_.lagrangian));
    ASSERT_EQ(part.Says(answer), "correct") << answer;
    if (i % 10 != 0) continue;
    const std::string shown = part.judge().Preview({answer}).latex;
    ASSERT_EQ(part.Says(shown), "correct") << shown;
  }
}

TEST_P(CatalogAnswers, AnInvertibleMixOfTheEquationsIsCorrect) {
  if (HasFreeBody()) GTEST_SKIP() << kTooLong;
  const OnePart part(GetParam(), "{kind: equations, form: lagrange}");
  for (int i = 0; i < kCasesOfEachSort; ++i) {
    const std::string answer = Mixed(Residuals());
    ASSERT_EQ(part.Says(answer), "correct") << answer;
    if (i % 10 != 0) continue;
    const std::string shown = part.judge().Preview({answer}).latex;
    ASSERT_EQ(part.Says(shown), "correct") << shown;
  }
}

TEST_P(CatalogAnswers, OneSpoiltTermOfTheLagrangianIsPartial) {
  if (HasFreeBody()) GTEST_SKIP() << kTooLong;
  const OnePart part(GetParam(), "{kind: lagrangian}");
  std::vector<Expr> terms = Terms(derivation_.lagrangian.text);
  std::erase_if(terms, [&](Expr term) { return !ChangesTheMotion(term); });
  ASSERT_FALSE(terms.empty());
  for (int i = 0; i < kCasesOfEachSort; ++i) {
    const std::string answer =
        Regauged(derivation_.lagrangian.text + Spoiler(TextOf(AnyOf(terms))));
    ASSERT_EQ(part.VerdictOn(answer), "partial") << answer;
  }
}

TEST_P(CatalogAnswers, OneSpoiltTermOfAnEquationIsNeverCorrect) {
  if (HasFreeBody()) GTEST_SKIP() << kTooLong;
  const OnePart part(GetParam(), "{kind: equations, form: lagrange}");
  std::vector<std::pair<size_t, Expr>> terms;
  for (size_t k = 0; k < model_.coordinates.size(); ++k) {
    for (const Expr term : Terms(Residuals()[k])) {
      if (IsSomewhereNonzero(term)) terms.emplace_back(k, term);
    }
  }
  ASSERT_FALSE(terms.empty());
  for (int i = 0; i < kCasesOfEachSort; ++i) {
    std::vector<std::string> residuals = Residuals();
    const auto [k, term] = AnyOf(terms);
    residuals[k] += Spoiler(TextOf(term));
    const std::string answer = i % 2 == 0 ? Mixed(residuals) : absl::StrJoin(residuals, "; ");
    const Verdict verdict = part.Assess(answer).verdict;
    ASSERT_TRUE(verdict == Verdict::kPartial || verdict == Verdict::kIncorrect) << answer;
  }
}

std::vector<std::string> ModelNames() {
  std::vector<std::string> names;
  for (const CatalogFile& file : Catalog()) names.emplace_back(file.name);
  return names;
}

TEST(CatalogAnswerCount, IsTenThousandOrMore) {
  EXPECT_GE(ModelNames().size() * kSorts * kCasesOfEachSort, 10'000);
}

INSTANTIATE_TEST_SUITE_P(Catalog, CatalogAnswers, testing::ValuesIn(ModelNames()),
                         [](const auto& each) {
                           return absl::StrReplaceAll(each.param, {{"-", "_"}});
                         });

}  // namespace
}  // namespace atwood
