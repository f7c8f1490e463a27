// Reading model files: what is accepted, and what a fault is told.

#include "core/model/model.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <string>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "tests/core/harness.h"

namespace atwood {
namespace {

using ::testing::HasSubstr;

// Five lines.
constexpr char kPendulum[] = R"(parameters: {m: 1.3 kg, l: 70 cm, g: 9.81 m/s^2}
coordinates: [theta]
lagrangian: m*l^2*theta'^2/2 + m*g*l*cos(theta)
initial: {theta: -40 deg}
duration: 1 s
)";

std::string With(const std::string& lines) { return kPendulum + lines; }
std::string Edited(absl::string_view from, absl::string_view to) {
  return absl::StrReplaceAll(kPendulum, {{from, to}});
}

TEST(ModelFile, MeansTheSameHoweverItWasSaved) {
  const auto expected = Simulate(kPendulum).frames;
  for (const std::string& text :
       {absl::StrCat("\ufeff", kPendulum), Edited("\n", "\r\n"), Edited("\n", "\r"),
        Edited("theta", "θ"), Edited("(theta)", "(θ)"), Edited("-", "−"), Edited(" ", "\u00a0"),
        Edited(" deg", "°"), Edited("'", "’"), Edited("lagrangian: ", "lagrangian: L = "),
        Edited("\n", "  \n\n"), absl::StrCat("---\n# note\n", kPendulum, "...\n"),
        With("stop:\nevents: {}\n---\n"),
        std::string(
            "{\n\t\"parameters\": {\"m\": 1.3, \"l\": 0.7, \"g\": 9.81},\n"
            "\t\"coordinates\": [\"theta\"], \"initial\": {\"theta\": \"-40 deg\"},\n"
            "\t\"lagrangian\": \"m*l^2*theta'^2/2 + m*g*l*cos(theta)\", \"duration\": 1}")}) {
    EXPECT_EQ(Simulate(text).frames, expected) << text;
  }
}

TEST(ModelFile, OrdinaryWordsAreOrdinaryNames) {
  const Trajectory run = Simulate(R"(
parameters: {I: 2, E: 3, e: 5, L: 7, N: 11, lambda: 13, gamma: 17, no: 19, ln: 23, null_: 1}
coordinates: [y]
lagrangian: y'^2
initial: {y: 0}
outputs: {product: I*E*e*L*N*lambda*gamma*no*ln*e^2}
duration: 0)");
  EXPECT_EQ(run.Last("product"), 2.0 * 3 * 5 * 7 * 11 * 13 * 17 * 19 * 23 * 25);
}

TEST(ModelFile, FormulasUseOneAnotherInAnyOrder) {
  const Trajectory run = Simulate(With(R"(
define: {speed: sqrt(x'^2 + y'^2), x: l*sin(theta), y: -l*cos(theta)}
outputs: {twice: 2*kinetic, kinetic: energy - m*g*y, direct: m*speed^2}
stop: {fast: kinetic > 1}
)"));
  EXPECT_LT(Distance(run.Column("twice"), run.Column("direct")), 1e-13);
  EXPECT_NEAR(run.Last("kinetic"), 1, 1e-13);
}

TEST(ModelFile, AFaultIsToldItsPlaceCauseAndFix) {
  const std::pair<std::string, const char*> cases[] = {
      {Edited("cos(theta)", "cos(thta)"),
       "m.yaml:3:42: unknown name `thta`; did you mean `theta`?"},
      {With("potential: \"θ² − thta\""), "m.yaml:6:18: unknown name `thta`"},
      {With("potential: >-\n  - m*g\n  - thta"), "m.yaml:8:5: unknown name `thta`"},
      {With("potential: 'theta''*thta'"), "m.yaml:6:21: unknown name `thta`"},
      {With("potental: 0"), "m.yaml:6:1: unknown key `potental`; did you mean `potential`?"},
      {With("stops: {}"), "did you mean `stop`?"},
      {With("duration: 2"),
       "m.yaml:6:1: the key `duration` is repeated; it is first given on line 5"},
      {With("define: {m: 2}"), "m.yaml:6:10: `m` is already the name of a parameter, on line 1"},
      {With("define: {θ: 2}"), "`theta` is already the name of a coordinate"},
      {With("outputs: {energy: 2}"), "`energy` is reserved"},
      {With("define: {a: b, b: c, c: a}"),
       "`a` is defined in terms of itself, in a cycle through `b` and `c`"},
      {With("outputs: {a: atan2(l, m)}"),
       "m.yaml:6:14: inside [...] or {...} a comma ends the formula"},
      {With("particles: {b: {mass: m, position: [theta']}}"),
       "m.yaml:6:37: a particle's position cannot depend on a rate"},
      {With("particles: {b: {mass: m}}"), "`b` needs `position`"},
      {With("particles: {b: {mass: m, positon: [1]}}"), "did you mean `position`?"},
      {With("particles: {b: {mass: m, position: [1, 2, 3, 4]}}"), "1 to 3 components"},
      {With("gravity: [0, -g]"), "`gravity` acts on `particles` and `bodies`, and there are none"},
      {With("kinetic: theta''"), "cannot depend on an acceleration"},
      {With("potential: energy"), "`energy` is a column"},
      {With("forces: {thet: 1}"), "`thet` is not a coordinate; did you mean `theta`?"},
      {With("stop: {far: theta > 2 m}"), "write `2*m`"},
      {With("stop: {far: theta = 2}"), "a stop must be an inequality"},
      {With("stop: {far: 0 < theta < 2}"), "only one comparison"},
      {With("events: {far: theta}"), "needs a comparison"},
      {With("events: {far: {when: theta = 0, direction: up}}"), "unknown direction `up`"},
      {With("presets: {big: {mm: 2}}"), "m.yaml:6:17: `mm` is not a parameter"},
      {With("presets: {big: {m: 2 s}}"), "`m` is in kg, but `2 s` is in s"},
      {With("outputs:\n\ta: 1"), "m.yaml:7:1: YAML cannot be indented with tabs"},
      {With("outputs: {a: 1"), "not valid YAML"},
      {With("title: caf\xe9"), "m.yaml:6:11: the text is not valid UTF-8"},
      {With("---\ntitle: more"), "more text follows"},
      {Edited("theta: -40 deg", "theta': 1"), "the coordinate `theta` has no initial value"},
      {Edited("theta: -40 deg", "theta: 1, θ: 2"), "is repeated"},
      {Edited("1.3 kg", "1,3 kg"), "write decimals with a point"},
      {Edited("[theta]", "theta"), "`coordinates` must be a list"},
      {Edited("70 cm", "70 cm, h: 3 l"), "write `3*l` for the product"},
      {Edited("70 cm", "70 cn"), "m.yaml:1:31: unknown unit `cn`"},
      {"```yaml\n" + With("```\n"), "remove the ``` lines"},
      {"", "the model is empty"},
      {",", "m.yaml:1:1"},
      {"just words", "must hold `key: value` pairs"},
  };
  for (const auto& [text, message] : cases) EXPECT_THAT(Refusal(text), HasSubstr(message)) << text;
}

// `line` for each i from 1 to `count`, with # for i and @ for i - 1.
std::string Repeated(absl::string_view line, int count) {
  std::string text;
  for (int i = 1; i <= count; ++i) {
    text += absl::StrReplaceAll(line, {{"#", absl::StrCat(i)}, {"@", absl::StrCat(i - 1)}});
  }
  return text;
}

std::string Oscillators(int count, const std::string& more = "") {
  return absl::StrCat("coordinates: [", Repeated("q#, ", count), "]\ninitial: {",
                      Repeated("q#: 1, ", count), "}\nduration: 1\nlagrangian: 0",
                      Repeated(" + q#'^2 - q#^2", count), "\n", more);
}

TEST(ModelFile, LimitsAreRefusedByName) {
  const std::string tangle =
      absl::StrCat("define:\n  a0: 0", Repeated(" + q#*q#'", 64), "\n",
                   Repeated("  a#: sin(a@*q1')*cos(a@ + q2') + a@*q3'\n", 1000), "kinetic: a1000");
  const std::pair<std::string, const char*> cases[] = {
      {With(std::string(kMaxModelBytes, '#')), "the limit is 256 KiB"},
      {With("title: " + std::string(100'000, '[')), "nested more than 16 deep"},
      {"a0: &a0 [x, x]\n" + Repeated("a#: &a# [*a@, *a@, *a@, *a@, *a@]\n", 12),
       "with its aliases written out"},
      {"a: &a [*a]", "inside its own anchor"},
      {With("outputs:\n" + Repeated("  a#: 1\n", kMaxEntries + 1)), "at most 1024 entries"},
      {Oscillators(257), "at most 256 coordinates"},
      {Oscillators(64, tangle), "equations are too large"},
  };
  for (const auto& [text, message] : cases) EXPECT_THAT(Refusal(text), HasSubstr(message));
}

TEST(ModelFile, LargeModelsWithinTheLimitsRun) {
  EXPECT_NEAR(Simulate(Oscillators(256)).Last("q256"), std::cos(1.0), 1e-14);
  // Written out as a tree, this would have 2^900 terms.
  const std::string doubling = "define:\n  a0: q1^2\n" + Repeated("  a#: (a@ + a@)/2\n", 900);
  EXPECT_NEAR(Simulate(Oscillators(1, doubling + "potential: 3*a900")).Last("q1"), std::cos(2.0),
              1e-14);
  const std::string long_sum = "potential: 0" + Repeated(" + q1^2", 30'000 / 2);
  EXPECT_NEAR(Simulate(Oscillators(1, long_sum)).Last("q1"), std::cos(std::sqrt(15'001.0)), 1e-11);
}

}  // namespace
}  // namespace atwood
