// What is derived on paper.

#include "core/derivation/derivation.h"

#include <gtest/gtest.h>

#include <string>

#include "tests/core/harness.h"

namespace atwood {
namespace {

Derivation Of(const std::string& model) { return Derive(OrFail(CompileModel(model))->model()); }
Derivation OfPlane(const std::string& lines) {
  return Of("coordinates: [x, y]\ninitial: {x: 1, y: 1}\n" + lines);
}
std::string Text(const std::optional<Printed>& formula) {
  return formula.value_or(Printed{"none"}).text;
}

std::string ConservedMomenta(const Derivation& derivation) {
  std::string names;
  for (const EquationOfMotion& each : derivation.equations) {
    if (each.momentum_conserved) names += each.momentum_symbol.text + " ";
  }
  return names;
}

TEST(Derivation, GivesTheTextbookForms) {
  const Derivation atwood = Of("swinging-atwood");
  EXPECT_EQ(Text(atwood.kinetic), "(M + m)*r'^2/2 + m*r^2*theta'^2/2");
  EXPECT_EQ(Text(atwood.potential), "M*g*r - m*g*r*cos(theta)");
  EXPECT_EQ(atwood.equations[1].momentum.text, "m*r^2*theta'");
  EXPECT_EQ(atwood.equations[0].equation.text,
            "(M + m)*r'' - m*r*theta'^2 - m*g*cos(theta) + M*g = 0");
  EXPECT_EQ(atwood.equations[1].equation.latex,
            "m r^{2} \\ddot{\\theta} + 2 m r \\dot{r} \\dot{\\theta} + m g r \\sin \\theta = 0");
  EXPECT_EQ(Text(Of("double-pendulum").kinetic),
            "(m1 + m2)*l1^2*theta1'^2/2 + m2*l2^2*theta2'^2/2 + "
            "m2*l1*l2*theta1'*theta2'*cos(theta1 - theta2)");
  EXPECT_EQ(Of("damped-driven-pendulum").equations[0].force.text,
            "-b*theta' + torque*cos(Omega*t)");
}

TEST(Derivation, LeavesNoRoundOffInACoefficient) {
  EXPECT_EQ(OfPlane("lagrangian: 3*(x'^2 + y'^2)/10").equations[0].equation.text, "3*x''/5 = 0");
  EXPECT_EQ(OfPlane("lagrangian: 3*(x'^2 + y'^2)/10").lagrangian.text, "0.3*x'^2 + 0.3*y'^2");
}

TEST(Derivation, PutsTheMultipliersOnTheRight) {
  const Derivation cylinder = Of("rolling-cylinder");
  EXPECT_EQ(cylinder.equations[0].equation.text, "m*x'' - m*g*sin(alpha) = friction");
  EXPECT_EQ(cylinder.equations[1].equation.latex,
            "m a^{2} k \\ddot{\\phi} = -a \\lambda_{\\mathrm{friction}}");
  EXPECT_EQ(cylinder.constraints[0].relation.text, "x' - a*phi' = 0");
  EXPECT_EQ(Of("slack-string").constraints[0].relation.text, "l - sqrt(x^2 + y^2) >= 0");
}

TEST(Derivation, SplitsALagrangianOnlyWhereThatMeansSomething) {
  const Derivation plain = OfPlane("lagrangian: x'^2 + y'^2 - x*y");
  EXPECT_EQ(Text(plain.kinetic), "x'^2 + y'^2");
  EXPECT_EQ(Text(plain.potential), "x*y");
  EXPECT_EQ(Text(OfPlane("lagrangian: x'^2 + y'^2 + x*y'").kinetic), "none");
}

TEST(Derivation, FindsTheConservedMomenta) {
  EXPECT_EQ(ConservedMomenta(Of("spherical-pendulum")), "p_phi ");
  EXPECT_EQ(ConservedMomenta(Of("swinging-atwood")), "");
  EXPECT_EQ(ConservedMomenta(Of("bouncing-ball")), "");
  EXPECT_EQ(ConservedMomenta(OfPlane("lagrangian: x'^2 + y'^2\nconstraints: {wall: y >= 0}")),
            "p_x ");
  EXPECT_EQ(ConservedMomenta(OfPlane("lagrangian: x'^2 + y'^2\nforces: {x: -x'}")), "p_y ");
  EXPECT_EQ(ConservedMomenta(OfPlane("lagrangian: x'^2 + y'^2*(cosh(x)^2 - sinh(x)^2)")),
            "p_x p_y ");
  EXPECT_EQ(ConservedMomenta(OfPlane("lagrangian: x'^2 + y'^2 - max(x - 50, 0)^2")), "p_y ");
}

TEST(Derivation, SaysWhetherTheEnergyIsConserved) {
  for (const char* model : {"bead-on-rotating-hoop", "rolling-disk", "charge-in-magnetic-field"}) {
    EXPECT_EQ(Of(model).energy_conservation, Conservation::kConserved) << model;
  }
  EXPECT_EQ(Of("slack-string").energy_conservation, Conservation::kBetweenImpacts);
  EXPECT_EQ(Of("damped-driven-pendulum").energy_reason, "the forces do work");
  EXPECT_EQ(OfPlane("lagrangian: x'^2 + y'^2 + t*x").energy_reason, "L depends on t");
  EXPECT_EQ(OfPlane("lagrangian: x'^2 + y'^2 + sign(t - 1)*x").energy_reason, "L depends on t");
  EXPECT_EQ(OfPlane("lagrangian: x'^2 + y'^2\nconstraints: {rail: y = cos(t)}").energy_reason,
            "the constraint `rail` moves");
  EXPECT_EQ(OfPlane("lagrangian: x'^2 + y'^2\nforces: {x: y', y: -x'}").energy_conservation,
            Conservation::kConserved);
}

}  // namespace
}  // namespace atwood
