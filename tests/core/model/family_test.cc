// Models with families, against the same models written out and against closed forms.

#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/analysis/sweep/grid.h"
#include "core/model/reader/model_reader.h"
#include "tests/core/analysis/modes_harness.h"
#include "tests/core/grading/one_part.h"

namespace atwood::modes_harness {
namespace {

using std::numbers::pi;
using testing::AllOf;
using testing::HasSubstr;
using testing::StartsWith;

constexpr char kChain[] = R"(parameters: {N: 3, m: 100 g, k: 50 N/m}
indices: {i: 1..N}
coordinates: [x_i]
define: {x_0: 0, x_(N+1): 0}
kinetic: sum_i(m*x_i'^2/2)
potential: sum(j = 0..N, k*(x_(j+1) - x_j)^2/2)
initial: {x_i: 0.01*sin(pi*i/(N+1)), x_1: 2 cm}
presets: {long: {N: 7, x_N: 1 cm}, last: {x_3: 1 cm}}
)";

std::string With(std::string text, const std::string& old, const std::string& replacement) {
  return text.replace(text.find(old), old.size(), replacement);
}

void ExpectSameRun(const std::string& family, const std::string& plain) {
  const Trajectory a = Simulate(family, {.end_time = 2}), b = Simulate(plain, {.end_time = 2});
  EXPECT_EQ(a.summary.outcome, Outcome::kCompleted);
  EXPECT_EQ(a.frames, b.frames);
}

void ExpectFrequencies(const Modes& found, std::vector<double> expected) {
  std::ranges::sort(expected);
  ASSERT_EQ(found.modes.size(), expected.size());
  for (size_t n = 0; n < expected.size(); ++n) {
    EXPECT_THAT(found.modes[n].angular_frequency, Close(expected[n])) << n;
  }
}

TEST(Family, OfMassesIsTheChainWrittenOut) {
  ExpectSameRun(kChain, R"(
parameters: {N: 3, m: 100 g, k: 50 N/m}
coordinates: [a, b, c]
kinetic: m*a'^2/2 + m*b'^2/2 + m*c'^2/2
potential: k*(a - 0)^2/2 + k*(b - a)^2/2 + k*(c - b)^2/2 + k*(0 - c)^2/2
initial: {a: 2 cm, b: 0.01*sin(pi*2/(N+1)), c: 0.01*sin(pi*3/(N+1))})");
  EXPECT_THAT(OrFail(ReadModel(kChain, "")).notices, testing::IsEmpty());
}

TEST(Family, OfPendulumsFollowsItsRecursion) {
  ExpectSameRun(R"(
parameters: {l: 0.7, m_i: 1 + i}
indices: {i: 1..2}
coordinates: [θ_i]
define: {X_0: 0, Y_0: 0, X_i: X_(i-1) + l*sin(theta_i), Y_i: Y_(i-1) - l*cos(θ_i)}
particles: {bob_i: {mass: m_i, position: [X_i, Y_i]}}
gravity: [0, -9.81]
initial: {θ_i: i rad})",
                R"(
parameters: {l: 0.7, m: 2, M: 3}
coordinates: [a, b]
define: {X: l*sin(a), U: X + l*sin(b), Y: -(l*cos(a)), V: Y - l*cos(b)}
particles: {upper: {mass: m, position: [X, Y]}, lower: {mass: M, position: [U, V]}}
gravity: [0, -9.81]
initial: {a: 1, b: 2})");
}

TEST(Family, OfPairsCountsEachOnce) {
  ExpectSameRun(R"(
indices: {i: 1..3, j: i+1..3}
coordinates: [x_i, y_i]
define: {r_i_j: sqrt((x_i - x_j)^2 + (y_i - y_j)^2)}
kinetic: sum_i(i*(x_i'^2 + y_i'^2)/2)
potential: -sum_i_j(i*j/r_i_j)
initial: {x_i: i^2, y_i: 0, y_i': i})",
                R"(
coordinates: [a, b, c, u, v, w]
define: {p: sqrt((a - b)^2 + (u - v)^2), q: sqrt((a - c)^2 + (u - w)^2), r: sqrt((b - c)^2 + (v - w)^2)}
kinetic: (a'^2 + u'^2)/2 + 2*(b'^2 + v'^2)/2 + 3*(c'^2 + w'^2)/2
potential: -(2/p + 3/q + 6/r)
initial: {a: 1, b: 4, c: 9, u: 0, v: 0, w: 0, u': 1, v': 2, w': 3})");
}

TEST(Family, OfRodsBearsTheWeightBelowEach) {
  const Trajectory run = Simulate(R"(
parameters: {N: 5, m: 0.3 kg, l: 20 cm, g: 9.81 m/s^2}
indices: {i: 1..N}
coordinates: [x_i, y_i]
define: {x_0: 0, y_0: 0}
particles: {bead_i: {mass: m, position: [x_i, y_i]}}
gravity: [0, -g]
constraints: {rod_i: l = sqrt((x_i - x_(i-1))^2 + (y_i - y_(i-1))^2)}
initial: {x_i: 0, y_i: -i*l}
duration: 0.1)");
  for (int i = 1; i <= 5; ++i) {
    EXPECT_THAT(run.Last(absl::StrCat("rod_", i)), Close((6 - i) * 0.3 * 9.81));
  }
}

TEST(Family, OfBodiesHangsEachFromTheTipOfTheLast) {
  const Modes found = ModesOf(R"(
parameters: {m: 0.3, l: 0.7, g: 9.81}
indices: {i: 1..2}
coordinates: [a_i]
define: {tip_0_x: 0, tip_0_y: 0}
bodies:
  link_i:
    {mass: m, inertia: m*l^2/12, position: [tip_(i-1)_x, tip_(i-1)_y], centre: [0, -l/2],
     angle: a_i, points: {tip_i: [0, -l]}}
gravity: [0, -g]
initial: {a_i: 0.1})");
  const auto frequency = [](int sign) {
    return std::sqrt((3 + sign * 6 / std::sqrt(7)) * 9.81 / 0.7);
  };
  ExpectFrequencies(found, {frequency(-1), frequency(1)});
}

TEST(Family, OfMomentaMakesAHamiltonian) {
  const Trajectory run = Simulate(R"(
indices: {i: 1..3}
coordinates: [x_i]
hamiltonian: sum_i(p_x_i^2/2 + i^2*x_i^2/2)
initial: {x_i: 0, p_x_i: i}
duration: 1)");
  for (int i = 1; i <= 3; ++i) EXPECT_THAT(run.Last(absl::StrCat("x_", i)), Close(std::sin(i)));
}

TEST(Family, Of200MassesHasTheModesOfAChain) {
  std::vector<double> expected;
  for (int n = 1; n <= 200; ++n) expected.push_back(2 * std::sqrt(500) * std::sin(pi * n / 402));
  ExpectFrequencies(ModesOf(With(kChain, "N: 3", "N: 200")), expected);
}

TEST(Family, ClosesIntoARing) {
  std::vector<double> expected;
  expected.reserve(7);
  for (int n = 0; n < 7; ++n)
    expected.push_back(std::sqrt(2 + 12 * std::pow(std::sin(pi * n / 7), 2)));
  ExpectFrequencies(ModesOf(R"(
parameters: {N: 7}
indices: {i: 1..N}
coordinates: [x_i]
define: {x_(N+1): x_1}
lagrangian: sum_i(x_i'^2/2 - x_i^2 - 3*(x_{i+1} - x_i)^2/2)
initial: {x_i: 0})"),
                    expected);
}

TEST(Family, WithTwoIndicesIsAMembrane) {
  std::vector<double> expected;
  for (int a = 1; a <= 11; ++a) {
    for (int b = 1; b <= 3; ++b) {
      expected.push_back(2 * std::hypot(std::sin(pi * a / 24), std::sin(pi * b / 8)));
    }
  }
  ExpectFrequencies(ModesOf(R"(
parameters: {N: 11, M: 3}
indices: {i: 1..N, j: 1..M}
coordinates: [u_i_j]
define: {u_0_j: 0, u_(N+1)_j: 0, u_i_0: 0, u_i_(M+1): 0}
kinetic: sum_i_j(u_i_j'^2/2)
potential: >
  sum_j(sum(i = 0..N, (u_(i+1)_j - u_i_j)^2/2)) + sum_i(sum(j = 0..M, (u_i_(j+1) - u_i_j)^2/2))
initial: {u_i_j: 0})"),
                    expected);
}

TEST(Family, DoesNotTakeOneMemberForAnother) {
  EXPECT_THAT(Refusal("indices: {i: 1..11, j: 1..2}\ncoordinates: [u_i_j]\n"
                      "kinetic: sum_i_j(u_i_j'^2)\npotential: u_1_11\ninitial: {u_i_j: 0}"),
              HasSubstr("unknown name `u_1_11`"));
}

TEST(Family, LeavesLaterFaultsAtTheirPlaces) {
  EXPECT_THAT(Refusal(With(kChain, "k*(x_(j+1)", "kk*(x_(j+1)")),
              StartsWith("m.yaml:6:26: unknown name `kk`"));
  EXPECT_THAT(Refusal(With(kChain, "N: 3", "N: 300")),
              AllOf(StartsWith("m.yaml:3:"), HasSubstr("at most 256 coordinates, not 300")));
  EXPECT_THAT(Refusal("indexes: {i: 1..2}\ncoordinates: [x_i]"), HasSubstr("`indices`"));
}

TEST(Family, IsNotSeenInAModelWithoutIndices) {
  EXPECT_THAT(Simulate("parameters: {sum: 2, v_i: 3, i: 4}\ncoordinates: [x]\nkinetic: x'^2/2\n"
                       "initial: {x: sum*i, x': v_i}\nduration: 1")
                  .Last("x"),
              Close(11));
}

TEST(Size, IsChangedByReadingTheModelAgain) {
  const Model model = OrFail(ReadModel(kChain, "m.yaml"));
  EXPECT_TRUE(SizesChosen(model, "last", {{"k", "3"}}).empty());
  const Model longer = OrFail(ReadModel(kChain, "m.yaml", SizesChosen(model, "long", {})));
  EXPECT_EQ(OrFail(ResolveValues(longer, "long")).initial[6].value, 0.01);
  EXPECT_EQ(AsWritten(longer).coordinates.size(), 7);
  EXPECT_EQ(OrFail(WithSurface(longer, "x_7 = 0", Direction::kBoth)).coordinates.size(), 7);

  const std::vector<Setting> two = {{"N", "2"}};
  const Model shorter = OrFail(ReadModel(kChain, "m.yaml", SizesChosen(model, "long", two)));
  EXPECT_EQ(OrFail(ResolveValues(shorter, "long", two)).initial[1].value, 0.01);
  EXPECT_THAT(ResolveValues(shorter, "last").status().message(), HasSubstr("`x_3` is not"));
}

TEST(Size, CannotChangeInAModelThatHasBeenRead) {
  const Model model = OrFail(ReadModel(With(kChain, "N: 3", "n: 1, N: 3*n"), "m.yaml"));
  const ValueRules rules = OrFail(ValueRules::Make(model, "", {{"N", "3"}}));
  for (const absl::Status& status :
       {ResolveValues(model, "", {{"N", "4"}}).status(),
        ResolveValues(model, "", {{"n", "2"}}).status(), rules.With({1}, {4}).status(),
        Grid::Make(model, "", {}, {{.name = "N", .list = {"3", "4"}}}, 100).status()}) {
    EXPECT_THAT(status.message(), HasSubstr("is a size of the model's families"));
  }
}

constexpr char kGradedChain[] =
    "{parameters: {N: 2, M: 0.3 kg, k: 50 N/m}, indices: {i: 1..N}, coordinates: [x_i], "
    "define: {x_0: 0}, lagrangian: sum_i(M/N*x_i'^2/2 - k*(x_i - x_(i-1))^2/2), "
    "initial: {x_i: i cm}}";

TEST(Size, IsItsValueInAnAnswer) {
  const OnePart part(kGradedChain, "{kind: lagrangian}");
  const std::string springs = "*(x1'^2 + x2'^2)/2 - k*x1^2/2 - k*(x2 - x1)^2/2";
  EXPECT_EQ(part.VerdictOn("M/N" + springs), "correct");
  EXPECT_EQ(part.VerdictOn("M/2" + springs), "correct");
  EXPECT_NE(part.VerdictOn("M/3" + springs), "correct");
}

TEST(Size, CannotVaryInAnAssignment) {
  for (const auto& [part, more] : {std::pair("{kind: equations, given: {N: 3}}", ""),
                                   {"{kind: equations}", "seed: a\nvary: {N: {from: 2, to: 4}}"}}) {
    EXPECT_THAT([&] { const OnePart refused(kGradedChain, part, more); },
                testing::ThrowsMessage<std::runtime_error>(HasSubstr("`N` is a size")));
  }
}

TEST(FamilyInCatalog, TheEnergyOfTheFirstModeLeavesAndRecurs) {
  const Trajectory run = Simulate("fermi-pasta-ulam-tsingou", {.frame_interval = 0.5});
  const std::vector<double> first = run.Column("E_1");
  EXPECT_LT(first[10], 0.2 * first[0]);
  EXPECT_GT(first[19], 0.97 * first[0]);
}

TEST(FamilyInCatalog, TheMoleculeHasItsTwoStretches) {
  const Modes found = ModesOf("triatomic-molecule");
  ASSERT_EQ(found.modes.size(), 3);
  EXPECT_THAT(found.modes[1].angular_frequency, Close(std::sqrt(4 / 0.16)));
  EXPECT_THAT(found.modes[2].angular_frequency, Close(std::sqrt(4 / 0.16 + 2 * 4 / 0.12)));
}

}  // namespace
}  // namespace atwood::modes_harness
