// Rigid bodies against closed forms, and against the same systems typed as Lagrangians.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>
#include <numbers>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "tests/core/harness.h"

namespace atwood {
namespace {

using testing::AllOf;
using testing::HasSubstr;

// The largest difference in the named columns.
double Difference(const Trajectory& a, const Trajectory& b, const std::vector<std::string>& names) {
  double largest = 0;
  for (const std::string& name : names) {
    largest = std::max(largest, Distance(a.Column(name), b.Column(name)));
  }
  return largest;
}

// Jacobi's amplitude, by the arithmetic-geometric mean (Abramowitz and Stegun, 16.4).
long double Amplitude(long double u, long double parameter) {
  std::vector<long double> a = {1}, c = {std::sqrt(parameter)};
  for (long double b = std::sqrt(1 - parameter); c.back() > 1e-19L; u *= 2) {
    const long double last = a.back();
    a.push_back((last + b) / 2);
    c.push_back((last - b) / 2);
    b = std::sqrt(last * b);
  }
  long double phi = a.back() * u;
  for (size_t n = a.size() - 1; n > 0; --n)
    phi = (phi + std::asin(c[n] / a[n] * std::sin(phi))) / 2;
  return phi;
}

constexpr char kRacket[] = R"(
parameters: {A: 1.1, B: 2.3, C: 2.9}
bodies:
  racket: {mass: 0.3, inertia: [A, B, C], position: [0, 0, 0], orientation: free,
           points: {u: [1, 0, 0], v: [0, 1, 0], n: [0, 0, 1]}}
invariants:
  Lx: A*racket_w1*u_x + B*racket_w2*v_x + C*racket_w3*n_x
  Ly: A*racket_w1*u_y + B*racket_w2*v_y + C*racket_w3*n_y
  Lz: A*racket_w1*u_z + B*racket_w2*v_z + C*racket_w3*n_z
events: {flip: racket_w2 = 0}
initial: {racket_w1: 3, racket_w3: 2.7, racket_phi: 0.4, racket_theta: 1, racket_psi: 2}
)";

// Landau and Lifshitz, Mechanics, §37.
TEST(FreeBody, FollowsJacobisSolutionThroughAHundredFlips) {
  const long double a = 1.1, b = 2.3, c = 2.9, w1 = 3, w3 = 2.7;
  const long double parameter = a * (b - a) * w1 * w1 / (c * (c - b) * w3 * w3);
  const long double rate = w3 * std::sqrt((c - b) * (c - a) / (a * b));
  const long double w2 = w1 * std::sqrt(a * (c - a) / (b * (c - b)));
  ASSERT_GT(parameter, 0.9);  // Near the middle axis for much of the time.
  const Trajectory run = Simulate(kRacket, {.end_time = 320, .frame_interval = 0.5});
  EXPECT_GE(run.TimesOf("flip").size(), 100);
  std::vector<double> first, second, third;
  for (const double t : run.Column("t")) {
    const long double phi = Amplitude(rate * t, parameter), sn = std::sin(phi);
    first.push_back(static_cast<double>(w1 * std::cos(phi)));
    second.push_back(static_cast<double>(w2 * sn));
    third.push_back(static_cast<double>(w3 * std::sqrt(1 - parameter * sn * sn)));
  }
  EXPECT_LT(Distance(run.Column("racket_w1"), first), 1e-10);
  EXPECT_LT(Distance(run.Column("racket_w2"), second), 1e-10);
  EXPECT_LT(Distance(run.Column("racket_w3"), third), 1e-10);
  for (const Drift& drift : run.summary.drifts) EXPECT_LT(drift.maximum, 1e-13) << drift.name;
}

TEST(FreeBody, KeepsItsAngularMomentumUnderALongFixedStep) {
  const Trajectory run =
      Simulate(kRacket, {.method = Method::kGlrk4, .step = 0.1, .end_time = 100});
  EXPECT_GT(run.summary.drifts[0].maximum, 1e-9);
  for (int k = 1; k <= 3; ++k) EXPECT_LT(run.summary.drifts[k].maximum, 1e-12);
}

TEST(FreeBody, StartsFromEulersAnglesAndItsAngularVelocity) {
  const std::string model = absl::StrCat(
      kRacket, "outputs: {racket_phi: racket_phi, tilt: racket_theta, spin: racket_psi, z: n_z}");
  const Trajectory run =
      Simulate(model, {.end_time = 0}, {{"racket_theta", "60 deg"}, {"racket_w2", "30 rpm"}});
  EXPECT_NEAR(run.Last("racket_phi"), 0.4, 1e-15);
  EXPECT_NEAR(run.Last("tilt"), std::numbers::pi / 3, 1e-15);
  EXPECT_NEAR(run.Last("spin"), 2, 1e-15);
  EXPECT_NEAR(run.Last("z"), 0.5, 1e-15);
  EXPECT_NEAR(run.Last("racket_w2"), std::numbers::pi, 1e-14);
  EXPECT_THAT(Refusal(kRacket, {.end_time = 1}, {{"racket_e0", "1"}}),
              AllOf(HasSubstr("cannot be set"), HasSubstr("`racket_theta`")));
  EXPECT_THAT(Refusal(kRacket, {.end_time = 1}, {{"racket_w1", "3 kg"}}), HasSubstr("in kg"));
}

TEST(FreeBody, SpinsUpUnderATorqueAndFliesOnAParabola) {
  const Trajectory run = Simulate(R"(
coordinates: [x, y, z]
bodies:
  book: {mass: 0.7, inertia: [1.1, 2.3, 2.9], position: [x, y, z], centre: [0.2, 0, 0.3],
         orientation: free, torque: [0, 0, 0.58], force: [1.4, 0, 0]}
gravity: [0, 0, -9]
outputs: {book_x: book_x, book_z: book_z}
initial: {x: 0, y: 0, z: 0, z': 4}
duration: 3)");
  EXPECT_NEAR(run.Last("book_w3"), 0.6, 1e-13);
  EXPECT_NEAR(run.Last("book_x"), 0.2 + 9, 1e-12);
  EXPECT_NEAR(run.Last("book_z"), 0.3 + 12 - 40.5, 1e-12);
  EXPECT_LT(run.summary.drifts[0].maximum, 1e-13);
}

TEST(FreeBody, ABallRollsInACircleOnATurntable) {
  // Its centre goes round at 2/7 of the table's rate.
  const Trajectory run = Simulate(R"(
parameters: {m: 0.3, a: 0.05, W: 3.5}
coordinates: [x, y]
bodies:
  ball: {mass: m, inertia: [2*m*a^2/5, 2*m*a^2/5, 2*m*a^2/5], position: [x, y, a], orientation: free}
constraints: {first: x' - a*ball_wy = -W*y, second: y' + a*ball_wx = W*x}
initial: {x: 0.1, y: 0, y': 0.1, ball_w1: (W*0.1 - 0.1)/a}
duration: 5)");
  EXPECT_NEAR(run.Last("x"), 0.1 * std::cos(5), 1e-12);
  EXPECT_NEAR(run.Last("y"), 0.1 * std::sin(5), 1e-12);
}

TEST(FreeBody, ASpinningBallGripsTheFloorAndRolls) {
  const Trajectory run = Simulate(R"(
parameters: {m: 0.3, a: 0.05, g: 9.81}
coordinates: [x, y, z]
bodies:
  ball: {mass: m, inertia: [2*m*a^2/5, 2*m*a^2/5, 2*m*a^2/5], position: [x, y, z], orientation: free}
gravity: [0, 0, -g]
constraints: {floor: z >= a}
friction: {grip: {slip: [x' - a*ball_wy, y' + a*ball_wx], kinetic: 0.2*floor}}
initial: {x: 0, y: 0, z: a, x': 2.1, ball_w1: 28, ball_w3: 3}
duration: 1)");
  EXPECT_NEAR(run.Last("x'"), 1.5, 1e-10);
  EXPECT_NEAR(run.Last("y'"), -0.4, 1e-10);
}

constexpr char kTopValues[] = R"(
parameters: {m: 0.5, l: 0.04, I1: 1.2e-3, I3: 8e-4, g: 9.81, w: 40, miss: 0.3,
             turn: (1 + miss)*I3*w/(I1 + m*l^2)/(1 + cos(0.5))}
duration: 3
)";
// With `miss` = 0 it passes straight through the upright position.
constexpr char kTopInAngles[] = R"(
coordinates: [phi, theta, psi]
initial: {phi: 0, theta: 0.5, psi: 0, theta': -8, phi': turn, psi': w - cos(0.5)*turn}
)";

std::string TopBody(const std::string& turning) {
  return absl::StrCat(R"(
bodies:
  top: {mass: m, inertia: [I1, I1, I3], position: [0, 0, 0], centre: [0, 0, l],
        points: {tip: [0, 0, 1]}, )",
                      turning, "}\ngravity: [0, 0, -g]\noutputs: {X: tip_x, Y: tip_y}\n");
}
std::string TurnedTop() {
  return absl::StrCat(kTopValues, kTopInAngles, TopBody("turns: [z: phi, x: theta, z: psi]"));
}
std::string FreeTop() {
  return absl::StrCat(kTopValues, TopBody("orientation: free"),
                      "initial: {top_theta: 0.5, top_w1: -8, top_w2: sin(0.5)*turn, top_w3: w}");
}
std::string TypedTop() {
  return absl::StrCat(kTopValues, kTopInAngles, R"(
kinetic: (I1 + m*l^2)*(theta'^2 + phi'^2*sin(theta)^2)/2 + I3*(psi' + phi'*cos(theta))^2/2
potential: m*g*l*cos(theta)
outputs: {X: sin(theta)*sin(phi), Y: -sin(theta)*cos(phi)})");
}

TEST(Body, AHeavyTopIsTheSameInEachOfThreeForms) {
  const Trajectory typed = Simulate(TypedTop());
  EXPECT_LT(Difference(Simulate(TurnedTop()), typed, {"X", "Y", "energy", "theta"}), 1e-12);
  EXPECT_LT(Difference(Simulate(FreeTop()), typed, {"X", "Y", "energy"}), 1e-12);
}

TEST(Body, EulersAnglesAreRightNearTheirPoleOrSayWhatToWrite) {
  int right = 0, stopped = 0;
  for (const char* miss : {"0.1", "1e-2", "3e-3", "1e-3", "3e-4", "1e-5", "-1e-7", "1e-10", "0"}) {
    const Trajectory truth = Simulate(FreeTop(), {}, {{"miss", miss}});
    EXPECT_LT(truth.summary.drifts[0].maximum, 1e-14);
    for (const std::string& model : {TurnedTop(), TypedTop()}) {
      const Trajectory run = Simulate(model, {}, {{"miss", miss}});
      std::vector<double> expected = truth.Column("X");
      expected.resize(run.frames.size());
      EXPECT_LT(Distance(run.Column("X"), expected), 1e-8) << miss;
      const bool completed = run.summary.outcome == Outcome::kCompleted;
      ++(completed ? right : stopped);
      if (!completed) {
        EXPECT_THAT(run.summary.reason, HasSubstr("`orientation: free`")) << miss;
      }
    }
  }
  EXPECT_GE(right, 6);
  EXPECT_GE(stopped, 6);
  EXPECT_THAT(Refusal(TypedTop(), {}, {{"theta", "0"}}), HasSubstr("`orientation: free`"));
}

TEST(Body, SphericalAnglesAndHamiltoniansAreRightNearAPoleOrSayWhatToWrite) {
  const std::string rod = R"(
parameters: {miss: 1}
coordinates: [theta, phi]
bodies:
  rod: {mass: 1, inertia: [0.1, 0.1, 0], position: [0, 0, 0], centre: [0, 0, 1], turns: [z: phi, x: theta]}
gravity: [0, 0, -9.8]
initial: {theta: 2, phi: 0, phi': miss})";
  const std::string top = R"(
parameters: {miss: 1}
coordinates: [phi, theta, psi]
hamiltonian: p_theta^2/2 + (p_phi - p_psi*cos(theta))^2/(2*sin(theta)^2) + p_psi^2 + 3*cos(theta)
initial: {phi: 0, theta: 2, psi: 0, p_phi: -1 - miss, p_psi: 1})";
  for (const std::string& model : {rod, top}) {
    for (const char* miss : {"0.1", "1e-2", "1e-4", "1e-6", "1e-8", "1e-10", "1e-12", "1e-13"}) {
      const Summary summary = Simulate(model, {.end_time = 3}, {{"miss", miss}}).summary;
      EXPECT_LT(summary.drifts[0].maximum, 1e-8) << miss;
      if (std::stod(miss) > 1e-3) {
        EXPECT_EQ(summary.outcome, Outcome::kCompleted);
      } else if (summary.outcome != Outcome::kCompleted) {
        EXPECT_THAT(summary.reason, HasSubstr("`orientation: free`")) << miss;
      }
    }
  }
}

TEST(FreeBody, UprightItsTurnIsAllInTheFirstAngle) {
  const Trajectory run = Simulate(R"(
bodies: {b: {mass: 1, inertia: [1, 1, 1.5], position: [0, 0, 0], orientation: free}}
outputs: {b_phi: b_phi, b_theta: b_theta, b_psi: b_psi}
initial: {b_phi: 0.5, b_w3: 1}
duration: 2)");
  EXPECT_NEAR(run.Last("b_phi"), 2.5, 1e-14);
  EXPECT_EQ(run.Last("b_theta"), 0);
  EXPECT_NEAR(run.Last("b_psi"), 0, 1e-15);
}

TEST(Body, ASwingInAPlanePassesThePole) {
  const Trajectory run = Simulate(TurnedTop(), {}, {{"w", "0"}});
  EXPECT_EQ(run.summary.outcome, Outcome::kCompleted);
  EXPECT_LT(Difference(run, Simulate(FreeTop(), {}, {{"w", "0"}}), {"Y"}), 1e-11);
}

TEST(Body, YawPitchAndRollHaveTheirPoleAtARightAngle) {
  const Trajectory run = Simulate(R"(
coordinates: [yaw, pitch, roll]
bodies: {b: {mass: 1, inertia: [2, 3, 4], position: [0, 0, 0], turns: [z: yaw, y: pitch, x: roll]}}
initial: {yaw: 0, pitch: 1, roll: 0, pitch': 1, roll': 1e-6}
duration: 2)");
  EXPECT_THAT(run.summary.reason, AllOf(HasSubstr("`pitch`"), HasSubstr("`orientation: free`")));
}

TEST(Body, OneMayHangFromAPointOfAnotherThatComesLater) {
  const std::string common = R"(
parameters: {m: 0.7, M: 1.9, l: 0.8, g: 9.81}
coordinates: [a, b]
initial: {a: 1, b: -0.4, a': 0.5}
duration: 2
)";
  const Trajectory typed = Simulate(common + R"(
kinetic: (M/3 + m)*l^2*a'^2/2 + m*l^2*b'^2/6 + m*l^2*a'*b'*cos(a - b)/2
potential: -(M/2 + m)*g*l*cos(a) - m*g*l*cos(b)/2 + 1.5*(l*sin(a) + l*sin(b))^2)");
  const Trajectory run = Simulate(common + R"(
define: {stretch: foot_x, hinge: knee_x}
bodies:
  shin: {mass: m, inertia: m*l^2/12, position: [hinge, knee_y], centre: [0, -l/2], angle: b,
         points: {foot: [0, -l]}}
  thigh: {mass: M, inertia: M*l^2/12, position: [0, 0], centre: [0, -l/2], angle: a,
          points: {knee: [0, -l]}}
gravity: [0, -g]
potential: 1.5*stretch^2)");
  EXPECT_LT(Difference(run, typed, {"a", "b", "energy"}), 1e-12);
}

TEST(Body, ALadderLeavesTheWallAtTwoThirdsOfItsHeight) {
  const Trajectory run = Simulate(R"(
parameters: {m: 9, l: 3, g: 9.81}
coordinates: [ladder_x, ladder_y, theta]
bodies:
  ladder: {mass: m, inertia: m*l^2/12, position: [ladder_x, ladder_y], angle: theta,
           points: {top: [0, l/2], foot: [0, -l/2]}}
gravity: [0, -g]
constraints: {wall: top_x >= 0, foot: foot_y >= 0}
outputs: {top_y: top_y}
initial: {theta: 0.3, ladder_x: l*sin(0.3)/2, ladder_y: l*cos(0.3)/2}
stop: {low: top_y < 0.5})",
                                  {.end_time = 3});
  ASSERT_EQ(run.TimesOf("wall", EventKind::kRelease).size(), 1);
  EXPECT_NEAR(run.event_values[0][run.IndexOf("top_y")], 2 * std::cos(0.3), 1e-10);
}

TEST(Body, AFaultIsToldItsLineAndCause) {
  const std::string model = R"(parameters: {C: 3}
bodies:
  book:
    mass: 1
    inertia: [1, 2, C]
    position: [0, 0, 0]
    orientation: free
    points: {tip: [0, 0, 1]}
duration: 1
)";
  ASSERT_EQ(Refusal(model), "");
  const struct {
    const char *old, *replacement, *line, *cause;
  } faults[] = {
      {"[1, 2, C]", "[1, 1.9, C]", ":5:", "more than the sum of the other two"},
      {"[1, 2, C]", "[-1, 2, 2]", ":5:", "not negative"},
      {"[1, 2, C]", "[2, 2, 0]", ":5:", "no inertia about one axis"},
      {"[1, 2, C]", "[1, 2]", ":5:", "three formulas"},
      {"[1, 2, C]", "2", ":5:", "`[I, I, I]` for a ball"},
      {"mass: 1", "mass: -1", ":3:", "the mass of `book`"},
      {"orientation: free", "orientation: fixed", ":7:", "can only be `free`"},
      {"orientation: free", "", ":3:", "needs one of"},
      {"points: {tip: [0, 0, 1]}", "angle: t", ":3:", "just one of"},
      {"points:", "point:", ":8:", "`points`"},
      {"position: [0, 0, 0]", "position: [tip_x, 0, 0]", ":8:", "in terms of itself"},
      {"position: [0, 0, 0]", "position: [book_w1, 0, 0]", ":6:", "`position` of `book`"},
      {"{C: 3}", "{C: 3, tip_y: 1}", ":8:", "already the name of a parameter"},
      {"duration: 1", "initial: {book_w4: 1}", ":9:", "`book_w3`"},
      {"duration: 1", "initial: {book_e0: 1}", ":9:", "`book_theta`"},
      {"orientation: free\n    points: {tip: [0, 0, 1]}", "turns: [w: x]\ncoordinates: [x]",
       ":7:", "`x`, `y` or `z`"},
  };
  for (const auto& fault : faults) {
    EXPECT_THAT(Refusal(absl::StrReplaceAll(model, {{fault.old, fault.replacement}})),
                AllOf(HasSubstr(fault.line), HasSubstr(fault.cause)));
  }
  EXPECT_THAT(Refusal(model, {}, {{"C", "3.1"}}), AllOf(HasSubstr(":5:"), HasSubstr("impossible")));
  EXPECT_EQ(Refusal(absl::StrReplaceAll(model, {{"[1, 2, C]", "[0.333, 0.333, 0.667]"}})), "");
}

}  // namespace
}  // namespace atwood
