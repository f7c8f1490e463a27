// Which momenta are found to be conserved, and which must not be.

#include <gtest/gtest.h>

#include <string>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "core/derivation/derivation.h"
#include "core/mechanics/symmetry/symmetries.h"
#include "core/model/reader/model_reader.h"
#include "tests/core/harness.h"

namespace atwood {
namespace {

// `coordinates` has commas and spaces between the names.
Model Typed(const std::string& coordinates, const std::string& lines) {
  std::string text = "parameters: {m: 2, M: 3, k: 5, B: 7, a: 0.4, g: 9.8}\n" + lines + "\n";
  if (!coordinates.empty()) {
    absl::StrAppend(&text, "coordinates: [", coordinates, "]\ninitial: {",
                    absl::StrReplaceAll(coordinates, {{",", ": 1,"}}), ": 1}\n");
  }
  return OrFail(ReadModel(text, "m.yaml"));
}

std::string NamesOf(const Model& model) {
  return absl::StrJoin(FindSymmetries(model).found, " ",
                       [](std::string* out, const Symmetry& each) { *out += each.name; });
}
std::string Names(const std::string& coordinates, const std::string& lines) {
  return NamesOf(Typed(coordinates, lines));
}

// "name = formula: symmetry" for each, with a semicolon between them.
std::string Laws(const std::string& coordinates, const std::string& lines) {
  return absl::StrJoin(Derive(Typed(coordinates, lines)).conserved_momenta, "; ",
                       [](std::string* out, const ConservedMomentum& each) {
                         absl::StrAppend(out, each.symbol.text, " = ", each.formula.text, ": ",
                                         each.symmetry);
                       });
}

constexpr char kPair[] = "kinetic: m*x1'^2/2 + M*x2'^2/2\n";
constexpr char kPlane[] = "kinetic: m*(x'^2 + y'^2)/2\n";
constexpr char kParticle[] = "particles: {p: {mass: m, position: [x, y]}}\n";

TEST(Symmetries, OfACommonShift) {
  const std::string law = "P = m*x1' + M*x2': shifting x1 and x2 together";
  for (const char* potential :
       {"k*(x1 - x2 - a)^2/2", "k*(x1^2 - 2*x1*x2 + x2^2)", "k*exp(x1)/exp(x2)",
        "k*max(0, x1 - x2)^1.5", "k*sign(x1 - x2)", "0.1*x1 + 0.2*x1 - 0.3*x2"}) {
    EXPECT_EQ(Laws("x1, x2", absl::StrCat(kPair, "potential: ", potential)), law) << potential;
  }
  EXPECT_EQ(Laws("x1, x2", absl::StrCat(kPair, "dissipation: k*(x1' - x2')^2")), law);
  EXPECT_EQ(Laws("x1, x2", absl::StrCat(kPair, "constraints: {hit: x2 >= x1}")), law);
  EXPECT_EQ(Laws("x1, x2", absl::StrCat(kPair, "friction: {grip: {slip: x1' - x2', kinetic: k}}")),
            law);
  EXPECT_EQ(Laws("x1, x2", absl::StrCat(kPair, "potential: k*(2*x1 + 3*x2)^2")),
            "P = 3*m*x1' - 2*M*x2': shifting x1 by 3 and x2 by -2");
  EXPECT_EQ(Laws("u, v", "kinetic: m*u'^2/2 + M*v'^2/2 + k*u'*v'*(sin(u)*sin(v) + cos(u)*cos(v))"),
            "P = m*u' + k*u'*cos(u - v) + M*v' + k*v'*cos(u - v): shifting u and v together");
  EXPECT_EQ(Laws("X, x",
                 "kinetic: M*X'^2/2 + m*(x'^2 + (x' - X')^2*tan(a)^2)/2\n"
                 "potential: m*g*(x - X)*tan(a)"),
            "P = M*X' + m*x': shifting X and x together");
}

TEST(Symmetries, OfAWheelAboutItsPointOfContact) {
  const std::string wheel = "kinetic: m*x'^2/2 + M*u'^2/2\n";
  const std::string law = "J = m*a*x' + M*u': shifting x by a and u by 1";
  const std::string rolls = "constraints: {grip: x' = a*u'}\n";
  EXPECT_EQ(Laws("x, u", wheel + rolls), law);
  EXPECT_EQ(Laws("x, u", wheel + "constraints: {grip: a*u = x}"), law);
  EXPECT_EQ(Laws("x, u", wheel + "friction: {grip: {slip: x' - a*u', kinetic: k}}"), law);
  EXPECT_EQ(Names("x, u", wheel + rolls + "potential: g*x"), "");
  EXPECT_EQ(Names("x, u", wheel + rolls + "dissipation: u'^2"), "");
}

TEST(Symmetries, OfALongChain) {
  constexpr int kMasses = 200;
  std::string names = "x1", chain = "lagrangian: m*x1'^2/2";
  for (int i = 2; i <= kMasses; ++i) {
    absl::StrAppend(&names, ", x", i);
    absl::StrAppend(&chain, " + m*x", i, "'^2/2 - k*(x", i, " - x", i - 1, ")^2/2");
  }
  EXPECT_EQ(FindSymmetries(Typed(names, chain)).found.at(0).motion,
            "shifting x1, x2, … and x200 together");
  EXPECT_EQ(Names(names, chain + " - k*(x1 - x200)^2/2"), "P");
  EXPECT_EQ(Names(names, chain + " - k*x117^2/2"), "");
  const Derivation derivation = Derive(Typed(names, chain));
  EXPECT_EQ(derivation.hamilton.pairs[99].force.text, "p_x100' = k*(x101 - x100) - k*(x100 - x99)");
  EXPECT_TRUE(derivation.notices.empty());
}

TEST(Symmetries, OfPairsOfCoordinates) {
  const std::string kepler = "lagrangian: m*(x'^2 + y'^2 + z'^2)/2 + k/sqrt(x^2 + y^2 + z^2)";
  EXPECT_EQ(Laws("x, y, z", kepler),
            "L_x = m*y*z' - m*z*y': rotation about x; L_y = m*z*x' - m*x*z': rotation about y; "
            "L_z = m*x*y' - m*y*x': rotation about z");
  EXPECT_EQ(Names("x, y, z", kepler + " - g*y"), "L_y");
  EXPECT_EQ(Laws("u, v", "lagrangian: m*(u'^2 + v'^2)/2 - k*(u^2 + v^2)^2"),
            "J = m*u*v' - m*v*u': rotating (u, v)");
  std::string names, bodies = "lagrangian: 0";
  for (int i = 1; i <= 5; ++i) {
    absl::StrAppend(&names, i > 1 ? ", x" : "x", i, ", y", i, ", z", i);
    absl::StrAppend(&bodies, " + ", i, "*m*(x", i, "'^2 + y", i, "'^2 + z", i, "'^2)/2");
    for (int j = 1; j < i; ++j) {
      absl::StrAppend(&bodies,
                      absl::StrReplaceAll(" + k*I*J/sqrt((xI - xJ)^2 + (yI - yJ)^2 + (zI - zJ)^2)",
                                          {{"I", absl::StrCat(i)}, {"J", absl::StrCat(j)}}));
    }
  }
  EXPECT_EQ(Names(names, bodies), "P_x P_y P_z L_x L_y L_z");
}

TEST(Symmetries, OfParticlesInAnyCoordinates) {
  const std::string polar = "particles: {p: {mass: m, position: [r*cos(u), r*sin(u)]}}\n";
  EXPECT_EQ(Laws("r, u", polar + "potential: -k/r"),
            "p_u = m*r^2*u': u is cyclic (rotation about z)");
  EXPECT_EQ(Laws("r, u", polar + "gravity: [0, -g]"),
            "P_x = m*r'*cos(u) - m*r*u'*sin(u): translation along x");
  EXPECT_EQ(Names("r, u, v",
                  "particles: {p: {mass: m, position: [r*sin(u)*cos(v), r*sin(u)*sin(v), "
                  "r*cos(u)]}}\npotential: -k/r"),
            "p_v L_x L_y");
  const std::string chain =
      "particles:\n  p: {mass: m, position: [a*sin(u), -a*cos(u)]}\n"
      "  q: {mass: M, position: [a*sin(u) + a*sin(v), -a*cos(u) - a*cos(v)]}\n";
  EXPECT_EQ(Names("u, v", chain), "L_z");
  EXPECT_EQ(Names("u, v", chain + "gravity: [0, -g]"), "");
}

TEST(Symmetries, OfBodies) {
  const std::string top =
      "bodies: {top: {mass: m, inertia: [k, k, M], position: [0, 0, 0], centre: [0, 0, a], ";
  EXPECT_EQ(Names("", top + "orientation: free}}"), "L_x L_y L_z S_3");
  EXPECT_EQ(Names("", top + "orientation: free}}\ngravity: [0, 0, -g]"), "L_z S_3");
  EXPECT_EQ(Names("", top + "orientation: free, torque: [k, 0, 0]}}"), "S_3");
  EXPECT_EQ(Names("u, v, w", top + "turns: [z: u, x: v, z: w]}}"), "p_u p_w L_x L_y");
  EXPECT_EQ(Names("x, y, z",
                  "bodies: {book: {mass: m, inertia: [k, B, M], position: [x, y, z], "
                  "orientation: free}}\ngravity: [0, 0, -g]"),
            "p_x p_y L_z S_x S_y S_z");
  EXPECT_EQ(
      Names("x, y, u",
            "bodies: {rod: {mass: m, inertia: k, position: [x, y], centre: [a, 0], angle: u}}"),
      "p_x p_y L_z S_z");
}

TEST(Symmetries, OfAHamiltonian) {
  EXPECT_EQ(Laws("x, y", "hamiltonian: sqrt(p_x^2 + p_y^2 + m^2) - k/sqrt(x^2 + y^2)"),
            "L_z = x*p_y - y*p_x: rotation about z");
  EXPECT_EQ(Laws("u, v", "hamiltonian: p_u^4 + p_v^2*cos(u - v)"),
            "P = p_u + p_v: shifting u and v together");
  EXPECT_EQ(Names("x, y", "hamiltonian: p_x^2 + 2*p_y^2 + x^2 + y^2"), "");
}

TEST(Symmetries, UpToATotalDerivative) {
  EXPECT_EQ(Laws("x, y", absl::StrCat(kPlane, "potential: -B*(x*y' - y*x')/2")),
            "L_z = m*x*y' - m*y*x' + B*x^2/2 + B*y^2/2: rotation about z; "
            "P_x = m*x' - B*y: translation along x; P_y = m*y' + B*x: translation along y");
  EXPECT_EQ(Names("x, y", absl::StrCat(kParticle, "potential: B*y*x'")), "p_x P_y L_z");
  EXPECT_EQ(Names("x, y", "hamiltonian: ((p_x + B*y)^2 + p_y^2)/(2*m)"), "p_x P_y L_z");
  EXPECT_EQ(Names("x, y", absl::StrCat(kPlane, "potential: B*y*x' + k*y")), "p_x");
  EXPECT_EQ(Names("x, y", absl::StrCat(kPlane, "potential: B*y^2*x'")), "p_x");
  EXPECT_EQ(Names("x, y", absl::StrCat(kPlane, "potential: B*t*y*x'")), "p_x");
  EXPECT_EQ(Names("x, y", absl::StrCat(kPlane, "potential: B*(y + sign(y))*x'")), "p_x");
  EXPECT_EQ(Names("x, y", absl::StrCat(kPlane, "potential: B*y*x'\nforces: {y: -y'}")), "p_x");
}

TEST(Symmetries, AreBrokenByAnyTermHoweverSmallOrFar) {
  for (const char* breaker :
       {"potential: 1e-30*x", "potential: exp(-(x - 500)^2)", "potential: max(x - 50, 0)^2",
        "potential: sign(x - 50)", "potential: abs(x - 50) + x", "potential: sqrt((x - 50)^2) + x",
        "potential: tanh(1000*(x - 50))", "potential: (m - 2)*x", "potential: max(m - 50, 0)*x",
        "potential: x*(1 + sign(t - 50))", "potential: asin(sin(x)) - x", "forces: {x: 1e-30}",
        "forces: {x: 'max(t - 50, 0)'}", "dissipation: x'^2", "dissipation: abs(x')",
        "constraints: {wall: x <= 50}", "constraints: {belt: x' = 0}",
        "constraints: {rail: x = cos(t)}", "friction: {grip: {slip: x', kinetic: k}}"}) {
    for (const char* start : {kPlane, kParticle}) {
      EXPECT_EQ(Names("x, y", absl::StrCat(start, breaker)), "p_y") << start << breaker;
    }
  }
  // Equal values are not equal parameters.
  EXPECT_EQ(Names("x, y", absl::StrCat(kPlane, "potential: m*x^2 + 2*y^2")), "");
  EXPECT_EQ(Names("x, y", absl::StrCat(kPlane, "potential: x^2 + 1.0000000000001*y^2")), "");
  EXPECT_EQ(Names("x, y", absl::StrCat(kPlane, "constraints: {skate: x'*y - y'*x = 1}")), "");
  EXPECT_EQ(Names("x", "particles: {p: {mass: m - t, position: [x], exhaust_velocity: [-k]}}"), "");
}

TEST(Symmetries, LeaveItsNameToAColumnThatHoldsSomethingElse) {
  const auto name_beside = [](const std::string& output) {
    const auto system = OrFail(CompileModel(
        "{coordinates: [x], lagrangian: 3*x'^2/2, initial: {x: 1}, outputs: {p_x: " + output +
        "}}"));
    return FindSymmetries(system->model()).found.at(0).name;
  };
  EXPECT_EQ(name_beside("3*x"), "p_x2");
  EXPECT_EQ(name_beside("3*x'"), "p_x");
}

TEST(Symmetries, KnowWhatTheModelLists) {
  const auto listed = [](const std::string& invariant) {
    return FindSymmetries(
               Typed("x, y", absl::StrCat(
                                 kPlane, "potential: x^2 + y^2\ninvariants: {h: ", invariant, "}")))
        .found.at(0)
        .listed;
  };
  EXPECT_TRUE(listed("y*x' - x*y'"));
  EXPECT_FALSE(listed("m*x'^2 + 2*x^2"));
  EXPECT_FALSE(listed("0"));
}

}  // namespace
}  // namespace atwood
