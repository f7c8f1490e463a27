// Hamilton's and Euler's equations, and the effective potential.

#include <gtest/gtest.h>

#include <string>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "core/derivation/derivation.h"
#include "core/model/catalog.h"
#include "tests/core/harness.h"

namespace atwood {
namespace {

constexpr char kTop[] =
    "parameters: {m: 0.5, l: 0.3, I1: 0.2, I3: 0.3, g: 9.8}\ncoordinates: [phi, theta, psi]\n"
    "kinetic: I1*(theta'^2 + phi'^2*sin(theta)^2)/2 + I3*(psi' + phi'*cos(theta))^2/2\n"
    "potential: m*g*l*cos(theta)\ninitial: {phi: 0, theta: 1, psi: 0, psi': 9}\nduration: 1\n";

Derivation Derived(const std::string& model) {
  return Derive(OrFail(CompileModel(model))->model());
}

std::string EffectivePotentialText(const std::string& model) {
  const std::optional<EffectivePotential> reduced = Derived(model).effective_potential;
  return reduced ? absl::StrCat(reduced->coordinate, ": ", reduced->inertia.text, "; ",
                                reduced->potential.text)
                 : "none";
}

// Runs `model` with each equation's left side less its right as an output. `definitions` are the
// inside of its `define`, and are added to with the momenta.
void ExpectEquationsHold(const std::string& model, std::string definitions = "") {
  SCOPED_TRACE(model);
  const Derivation derivation = Derived(model);
  std::vector<std::string> equations = {"energy = " + derivation.hamilton.hamiltonian.text};
  for (size_t i = 0; i < derivation.equations.size(); ++i) {
    const EquationOfMotion& each = derivation.equations[i];
    absl::StrAppend(&definitions, "  ", each.momentum_symbol.text, ": ", each.momentum.text, "\n");
    equations.insert(equations.end(),
                     {each.equation.text, derivation.hamilton.pairs[i].velocity.text,
                      derivation.hamilton.pairs[i].force.text});
  }
  for (const Printed& law : derivation.kinematics) equations.push_back(law.text);
  for (const ConservedMomentum& each : derivation.conserved_momenta)
    equations.push_back("(" + each.formula.text + ")' = 0");
  if (const auto& reduced = derivation.effective_potential) {
    equations.push_back(absl::StrCat("energy = (", reduced->inertia.text, ")*", reduced->coordinate,
                                     "'^2/2 + (", reduced->potential.text, ")"));
  }
  std::string outputs = "outputs:\n";
  for (size_t k = 0; k < equations.size(); ++k) {
    absl::StrAppend(&outputs, "  residual", k, ": ",
                    absl::StrReplaceAll(equations[k], {{" = ", " - ("}}), ")\n");
  }
  std::string text = "\n" + model;
  for (const auto& [key, section] :
       {std::pair("\ndefine:\n", "define:\n" + definitions), {"\noutputs:\n", outputs}}) {
    if (absl::StrReplaceAll({{key, "\n" + section}}, &text) == 0) text += section;
  }
  const Trajectory run = Simulate(text, {.end_time = 0.5, .frame_interval = 0.07});
  for (size_t k = 0; k < equations.size(); ++k) {
    for (const double residual : run.Column(absl::StrCat("residual", k)))
      EXPECT_NEAR(residual, 0, 1e-9) << equations[k];
  }
}

TEST(HamiltonsEquations, HaveTheTextbookForms) {
  const HamiltonsEquations swinging = Derived("swinging-atwood").hamilton;
  EXPECT_EQ(swinging.hamiltonian.text,
            "p_r^2/(2*(M + m)) + p_theta^2/(2*m*r^2) + M*g*r - m*g*r*cos(theta)");
  EXPECT_EQ(swinging.pairs[1].velocity.text, "theta' = p_theta/(m*r^2)");
  EXPECT_EQ(swinging.pairs[1].force.latex, "\\dot{p}_{\\theta} = -m g r \\sin \\theta");
  EXPECT_EQ(swinging.implicit_reason, "");
  EXPECT_EQ(Derived("rolling-cylinder").hamilton.pairs[0].force.text,
            "p_x' = m*g*sin(alpha) + friction");
}

TEST(HamiltonsEquations, HoldAlongTheMotion) {
  for (const char* name :
       {"double-pendulum", "swinging-atwood", "damped-driven-pendulum", "rolling-disk", "rocket",
        "chaplygin-sleigh", "charge-in-magnetic-field", "bead-on-rotating-hoop", "bowling-ball",
        "pendulum-cartesian", "spherical-pendulum", "table-and-hole", "rough-slope", "kepler"}) {
    ExpectEquationsHold(std::string(OrFail(CatalogText(name))));
  }
  ExpectEquationsHold(kTop);
}

TEST(HamiltonsEquations, AreImplicitWithoutAClosedForm) {
  const std::string fast =
      "coordinates: [x]\nlagrangian: -sqrt(1 - x'^2) - x\ninitial: {x: 0, x': 0.5}\n";
  const HamiltonsEquations hamilton = Derived(fast).hamilton;
  EXPECT_EQ(hamilton.implicit_reason, "L is not quadratic in the rates");
  EXPECT_EQ(hamilton.pairs[0].velocity.text, "p_x = x'/sqrt(-x'^2 + 1)");
  EXPECT_EQ(hamilton.pairs[0].force.text, "p_x' = -1");
  ExpectEquationsHold(fast);
  const std::string massless =
      "coordinates: [x, y]\nlagrangian: x'^2 - y^2\nconstraints: {tie: y = 2*x}\ninitial: {x: 1, "
      "y: 2}\n";
  EXPECT_NE(Derived(massless).hamilton.implicit_reason, "");
  ExpectEquationsHold(massless);
}

TEST(HamiltonsEquations, OfAGivenHamiltonian) {
  const std::string start =
      "parameters: {m: 2, k: 3}\ncoordinates: [r, u]\ninitial: {r: 1, u: 0}\nhamiltonian: ";
  const Derivation orbit = Derived(start + "p_r^2/(2*m) + p_u^2/(2*m*r^2) - k/r");
  EXPECT_EQ(orbit.hamilton.pairs[0].velocity.text, "r' = p_r/m");
  EXPECT_EQ(orbit.hamilton.pairs[0].force.text, "p_r' = p_u^2/(m*r^3) - k/r^2");
  EXPECT_EQ(orbit.lagrangian.text, "m*r'^2/2 + m*r^2*u'^2/2 + k/r");
  EXPECT_TRUE(orbit.equations[1].momentum_conserved);
  EXPECT_EQ(EffectivePotentialText(start + "(p_r - k)^2/(2*m) + p_u^2/(2*m*r^2)"),
            "r: m; p_u^2/(2*m*r^2)");
  const Derivation fast = Derived(start + "sqrt(p_r^2 + p_u^2 + 1) + r*t");
  EXPECT_EQ(fast.lagrangian.text, "");
  EXPECT_EQ(fast.energy_reason, "H depends on t");
}

TEST(EffectivePotential, HasTheTextbookForms) {
  EXPECT_EQ(EffectivePotentialText("spherical-pendulum"),
            "theta: m*l^2; p_phi^2/(2*m*l^2*sin(theta)^2) - m*g*l*cos(theta)");
  EXPECT_EQ(EffectivePotentialText("table-and-hole"), "r: 2*m; p_theta^2/(2*m*r^2) - m*g*(a - r)");
  EXPECT_EQ(EffectivePotentialText("bead-on-rotating-hoop"),
            "theta: m*R^2; -m*R^2*omega^2*sin(theta)^2/2 - m*g*R*cos(theta)");
  EXPECT_EQ(EffectivePotentialText(kTop),
            "theta: I1; p_psi^2/(2*I3) + (p_phi - p_psi*cos(theta))^2/(2*I1*sin(theta)^2) + "
            "m*g*l*cos(theta)");
  for (const char* model : {"double-pendulum", "rocket", "pendulum-cartesian"}) {
    EXPECT_EQ(EffectivePotentialText(model), "none") << model;
  }
}

constexpr char kBook[] =
    "parameters: {m: 2, A: 3, B: 4, C: 5, l: 0.3, g: 9.8}\n"
    "bodies: {b: {mass: m, inertia: [A, B, C], orientation: free, ";

TEST(EulersEquations, HaveTheTextbookForms) {
  const Derivation book =
      Derived(absl::StrCat(kBook, "position: [0, 0, 0], torque: [0, 0, -l*b_w3]}}"));
  ASSERT_EQ(book.equations.size(), 3);
  EXPECT_EQ(book.lagrangian.text, "A*b_w1^2/2 + B*b_w2^2/2 + C*b_w3^2/2");
  EXPECT_EQ(book.equations[0].equation.text, "A*b_w1' + (C - B)*b_w2*b_w3 = 0");
  EXPECT_EQ(book.equations[2].equation.text, "C*b_w3' + (B - A)*b_w1*b_w2 = -l*b_w3");
  EXPECT_TRUE(book.kinematics.empty());
}

TEST(EulersEquations, HoldAlongTheMotion) {
  std::string axes;
  for (const char* axis : {"1", "2", "3"}) {
    for (const char* along : {"x", "y", "z"}) {
      absl::StrAppend(&axes, "  b_", along, axis, ": a", axis, "_", along, " - o_", along, "\n");
    }
  }
  const std::string points =
      ", points: {o: [0, 0, 0], a1: [1, 0, 0], a2: [0, 1, 0], a3: [0, 0, 1]}}}\n";
  const std::string spin = "initial: {b_w1: 0.5, b_w2: -1, b_w3: 2";
  const std::string fixed = absl::StrCat(kBook, "position: [0, 0, 0], centre: [l, 0, -2*l]");
  const std::string loose = absl::StrCat("coordinates: [x, y, z]\n", spin, ", x: 1, y: 2, z: 3}\n",
                                         kBook, "position: [x, y, z]");
  for (const std::string& model : {
           absl::StrCat(fixed, points, spin, "}\ngravity: [0, 0, -g]\n"),
           absl::StrCat(fixed, ", force: [t, 1, 0], torque: [a2_z, 0, b_w1]", points, spin,
                        "}\ndissipation: b_w2^2\n"),
           absl::StrCat(fixed, points, spin,
                        "}\nconstraints: {wall: a3_z <= 1}\npotential: a1_x^2\n"),
           absl::StrCat(loose, points, "gravity: [0, 0, -g]\n"),
           absl::StrCat(loose, ", centre: [0, l, 0]", points, "potential: a1_x^2 + a1_y^2\n"),
       }) {
    EXPECT_EQ(Derived(model).equations.back().coordinate, "b_3") << model;
    ExpectEquationsHold(model, axes);
  }
}

}  // namespace
}  // namespace atwood
