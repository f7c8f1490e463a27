// Conserved momenta along runs: what is reported holds, and a run measures how well.

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <random>
#include <string>

#include "absl/strings/str_cat.h"
#include "core/derivation/derivation.h"
#include "core/model/catalog.h"
#include "tests/core/harness.h"
#include "tests/core/relay.h"

namespace atwood {
namespace {

constexpr RunOptions kMeasured{.measures_momenta = true};
constexpr char kOrbit[] =
    "parameters: {m: 0.7}\ncoordinates: [x, y]\nlagrangian: m*(x'^2 + y'^2)/2 + 1/sqrt(x^2 + y^2)\n"
    "initial: {x: 1.5, y: 0, y': 0.8}\nduration: 30\n";

// Two particles in space, with a few of many things that break some symmetries and keep others.
std::string RandomPairOfParticles(unsigned seed) {
  std::mt19937 random(seed);
  const auto pick = [&](std::vector<std::string> options) {
    return random() % 3 == 0 ? options[random() % options.size()] : std::string();
  };
  const bool polar = random() % 2 == 0;
  const std::string place = polar ? "x1: r*cos(u), y1: r*sin(u), " : "";
  std::string text =
      absl::StrCat("parameters: {m: 0.7, M: 1.9}\ncoordinates: [", polar ? "r, u" : "x1, y1",
                   ", z1, x2, y2, z2]\ndefine: {", place,
                   "d: sqrt((x1 - x2)^2 + (y1 - y2)^2 + (z1 - z2)^2)}\ninitial: {",
                   polar ? "r: 3, u: 0.2, r': 0.3, u': 0.4" : "x1: 3, y1: 0.6, x1': 0.1, y1': 1.1",
                   ", z1: 0.3, z1': -0.4, x2: 1.5, y2: -0.4, z2: 0.8, x2': 0.5, y2': 0.2, z2': "
                   "0.3}\nduration: 2\n");
  text += random() % 2 == 0
              ? "particles: {p: {mass: m, position: [x1, y1, z1]}, q: {mass: M, position: [x2, y2, "
                "z2]}}\n"
              : "kinetic: m*(x1'^2 + y1'^2 + z1'^2)/2 + M*(x2'^2 + y2'^2 + z2'^2)/2\n";
  text += "potential: (d - 1)^2";
  for (int term = 0; term < 2; ++term) {
    text += pick({" + m*z1 + M*z2", " + x2^2 + y2^2", " + x1*y2' - y1*x2'", " + x2*y2'",
                  " + sin(3*t)*y2", " + sin(3*t)*d", " + sign(x2 - 1.7)/100", " + abs(z1 - z2)",
                  " + max(y2 + 0.3, 0)^2", " + 1/sqrt(x2^2 + y2^2 + z2^2)",
                  " + x1' * y1 + x2' * y2", " + cos(z1 + 2*z2)"});
  }
  text += "\n" + pick({"dissipation: d'^2", "dissipation: z2'^2", "dissipation: (x1' - x2')^2",
                       "forces: {x2: y2, y2: -x2}", "forces: {z1: t, z2: -t}"});
  text += "\n" + pick({"constraints: {floor: z1 >= 0}", "constraints: {string: d <= 2}",
                       "constraints: {belt: z2' = 0.3}",
                       "friction: {roll: {slip: z1' - m*z2', kinetic: 0.1}}",
                       "constraints: {skate: 2*x2' = 5*y2'}",
                       "friction: {grip: {slip: z1' - z2', kinetic: 0.2}}"});
  return text + "\n";
}

TEST(ConservedMomenta, HoldAlongTheMotion) {
  constexpr int kModels = 150;
  size_t reported = 0;
  for (unsigned seed = 0; seed < kModels; ++seed) {
    const std::string model = RandomPairOfParticles(seed);
    SCOPED_TRACE(model);
    const Derivation derivation = Derive(OrFail(CompileModel(model))->model());
    std::string outputs = "outputs:\n  unused: t\n";
    for (const ConservedMomentum& each : derivation.conserved_momenta) {
      absl::StrAppend(&outputs, "  ", each.symbol.text, ": ", each.formula.text, "\n");
    }
    const Trajectory run = Simulate(model + outputs, kMeasured);
    ASSERT_EQ(run.summary.outcome, Outcome::kCompleted);
    ASSERT_EQ(run.summary.momentum_drifts.size(), derivation.conserved_momenta.size());
    for (const Drift& drift : run.summary.momentum_drifts) {
      const auto [least, most] = std::ranges::minmax(run.Column(drift.name));
      EXPECT_NEAR(least, drift.initial_value, 1e-11) << drift.name;
      EXPECT_NEAR(most, drift.initial_value, 1e-11) << drift.name;
      EXPECT_LT(drift.maximum * drift.divisor, 1e-11) << drift.name;
    }
    reported += derivation.conserved_momenta.size();
  }
  EXPECT_GT(reported, 2 * kModels);
}

// Each step of Euler's method multiplies the angular momentum of an oscillator by 1 + (ω h)².
TEST(MomentumDrift, IsThatOfTheMethod) {
  const Summary summary = Simulate(
                              "coordinates: [x, y]\nlagrangian: 1.5*(x'^2 + y'^2) - 6*(x^2 + y^2)\n"
                              "initial: {x: 2, y: 0, y': 0.5}\nduration: 7.77",
                              {.method = Method::kEuler, .step = 0.01, .measures_momenta = true})
                              .summary;
  ASSERT_EQ(summary.momentum_drifts.size(), 1);
  const Drift& drift = summary.momentum_drifts[0];
  EXPECT_EQ(drift.name, "L_z");
  EXPECT_EQ(drift.basis, DriftBasis::kInitialValue);
  EXPECT_DOUBLE_EQ(drift.initial_value, 3);
  EXPECT_NEAR(drift.maximum, std::pow(1 + 4e-4, 777) - 1, 1e-11);
  EXPECT_EQ(summary.drifts.size(), 1);
}

TEST(MomentumDrift, HasTheScaleOfItsTermsWhereTheyCancel) {
  const std::string pair =
      "coordinates: [u, v]\nlagrangian: 1e20*(u'^2 + 3*v'^2 - 6*(u - v)^2)\nduration: 9\n";
  const Drift moving =
      Simulate(pair + "initial: {u: 1, v: 0}", kMeasured).summary.momentum_drifts.at(0);
  EXPECT_EQ(moving.basis, DriftBasis::kTerms);
  // Each of the two momenta reaches 1.5e20 √8.
  EXPECT_NEAR(moving.divisor, 3e20 * std::sqrt(8), 5e19);
  EXPECT_LT(moving.maximum, 1e-14);
  const Drift still =
      Simulate(pair + "initial: {u: 1, v: 1}", kMeasured).summary.momentum_drifts.at(0);
  EXPECT_EQ(still.basis, DriftBasis::kAbsolute);
  EXPECT_EQ(still.maximum, 0);
  // In the equator's plane, two components are nothing but the round-off of cos(π/2).
  const Summary orbit =
      Simulate(
          "coordinates: [r, u, v]\npotential: -1/r\nduration: 30\n"
          "particles: {p: {mass: 2, position: [r*sin(u)*cos(v), r*sin(u)*sin(v), r*cos(u)]}}\n"
          "initial: {r: 1, u: pi/2, v: 0, v': 0.8}",
          kMeasured)
          .summary;
  ASSERT_EQ(orbit.momentum_drifts.size(), 3);
  for (const Drift& drift : orbit.momentum_drifts) EXPECT_LT(drift.maximum, 1e-13) << drift.name;
}

TEST(MomentumDrift, IsLeftOutIfListedOrNotAskedFor) {
  EXPECT_TRUE(Simulate("kepler", kMeasured).summary.momentum_drifts.empty());
  EXPECT_TRUE(Simulate(kOrbit).summary.momentum_drifts.empty());
}

TEST(MomentumDrift, ChangesNoBitOfAnyCatalogueRun) {
  for (const CatalogFile& file : Catalog()) {
    const std::string name(file.name);
    const Trajectory measured = Simulate(name, kMeasured);
    if (measured.summary.momentum_drifts.empty()) continue;
    const Trajectory plain = Simulate(name);
    EXPECT_EQ(measured.frames, plain.frames) << name;
    EXPECT_EQ(measured.summary.drifts[0].maximum, plain.summary.drifts[0].maximum) << name;
    for (const Drift& drift : measured.summary.momentum_drifts)
      EXPECT_LT(drift.maximum, 1e-10) << name;
  }
}

TEST(MomentumDrift, GoesOnFromASnapshot) {
  const RunOptions plain{.method = Method::kRk4, .step = 0.05};
  RunOptions measured = plain;
  measured.measures_momenta = true;
  const double unbroken = Simulate(kOrbit, measured).summary.momentum_drifts.at(0).maximum;
  ASSERT_GT(unbroken, 1e-9);
  const auto halfway = [](const RunOptions& options) {
    atwood::Run run = RunCase(kOrbit, options).Start();
    while (run.time() < 15) Yield().Advance(run, 1000, 4);
    return std::pair(run.Save(), run.summary().momentum_drifts);
  };
  const auto [snapshot, so_far] = halfway(measured);
  atwood::Run restored = RunCase(kOrbit, measured).Restored(snapshot, Fidelity::kExact);
  EXPECT_EQ(restored.summary().momentum_drifts.at(0).maximum, so_far.at(0).maximum);
  EXPECT_EQ(Finish(std::move(restored)).summary.momentum_drifts.at(0).maximum, unbroken);
  // A snapshot without them opens with them, and the other way round.
  const Summary late =
      Finish(RunCase(kOrbit, measured).Restored(halfway(plain).first, Fidelity::kFromState))
          .summary;
  EXPECT_NEAR(late.momentum_drifts.at(0).maximum, unbroken, unbroken / 2);
  EXPECT_EQ(Finish(RunCase(kOrbit, plain).Restored(snapshot, Fidelity::kExact)).summary.end_time,
            30);
}

}  // namespace
}  // namespace atwood
