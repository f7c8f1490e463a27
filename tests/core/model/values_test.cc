// Values, presets, settings, units of columns, and the catalogue.

#include "core/model/values.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <map>
#include <numbers>

#include "core/model/catalog.h"
#include "core/model/columns.h"
#include "core/model/reader/model_reader.h"
#include "tests/core/harness.h"

namespace atwood {
namespace {

using ::testing::HasSubstr;

constexpr char kModel[] = R"(
parameters: {total: m + M, M: 3*m, m: 500 g, l: 2 m, twice: 2*m, k: 0.5, R: 2.5cm, w: 3 1/s}
coordinates: [r, theta]
kinetic: total*r'^2/2 + m*r^2*theta'^2/2
initial: {r: l/4, theta: 90 deg}
outputs: {force: m*r'', ratio: r/l, nonsense: r + m}
duration: 2 min
presets: {heavy: {m: 2 kg, r': 1 km/h, duration: 1}}
)";

std::map<std::string, double> Resolve(absl::string_view preset,
                                      const std::vector<Setting>& settings) {
  const Values values = OrFail(ResolveValues(OrFail(ReadModel(kModel, "")), preset, settings));
  std::map<std::string, double> numbers = {{"duration", values.duration.value_or(-1)}};
  for (const auto* group : {&values.parameters, &values.initial}) {
    for (const Quantity& quantity : *group) numbers[quantity.name] = quantity.value;
  }
  return numbers;
}

TEST(Values, AreStoredInSi) {
  const std::map<std::string, double> expected = {
      {"total", 2}, {"M", 1.5},    {"m", 0.5},       {"l", 2},   {"twice", 1},
      {"k", 0.5},   {"R", 0.025},  {"w", 3},         {"r", 0.5}, {"theta", std::numbers::pi / 2},
      {"r'", 0},    {"theta'", 0}, {"duration", 120}};
  EXPECT_EQ(Resolve("", {}), expected);
}

TEST(Values, FormulasFollowWhatIsReplaced) {
  auto values = Resolve("heavy", {{"l", "1"}, {"l", "4*R"}, {"θ′", "−180 deg/s"}});
  EXPECT_EQ(values["total"], 8);
  EXPECT_EQ(values["r"], 0.025);
  EXPECT_EQ(values["duration"], 1);
  EXPECT_DOUBLE_EQ(values["r'"], 1 / 3.6);
  EXPECT_EQ(values["theta'"], -std::numbers::pi);
  EXPECT_EQ(Resolve("heavy", {{"m", "1"}})["total"], 4);
}

TEST(Values, BadSettingsAreRefusedByName) {
  const std::pair<Setting, const char*> cases[] = {
      {{"m", "2 m"}, "`m` is in kg, but `2 m` is in m"},
      {{"total", "2 s"}, "`total` is in kg"},
      {{"k", "2 kg"}, "`k` is a pure number"},
      {{"r'", "1 m"}, "`r'` is in m/s"},
      {{"duration", "1 m"}, "`duration` is in s"},
      {{"duration", "-1"}, "`duration` must be zero or more"},
      {{"m", "nan"}, "`m` must be a finite number"},
      {{"m", "1/0"}, "`m` must be a finite number"},
      {{"m", "M"}, "in terms of itself"},
      {{"M", "2m"}, "write `2*m`"},
      {{"l", "2R"}, "write `2*R`"},
      {{"l", "r"}, "in the value set for `l`: a value may use only parameters"},
      {{"l", ""}, "a value is empty"},
      {{"thet", "1"}, "did you mean `theta`?"},
      {{"r''", "1"}, "is not a parameter"},
  };
  for (const auto& [setting, message] : cases) {
    EXPECT_THAT(Refusal(kModel, {}, {setting}), HasSubstr(message));
  }
  EXPECT_EQ(ResolveValues(OrFail(ReadModel(kModel, "")), "hevy").status().message(),
            "unknown preset `hevy`; did you mean `heavy`?");
}

TEST(Columns, HaveTheUnitsThatFollowFromTheValues) {
  const Model model = OrFail(ReadModel(kModel, ""));
  std::string columns;
  for (const Column& column : ColumnsOf(model, OrFail(ResolveValues(model)))) {
    columns += column.name + "[" + column.unit + "] ";
  }
  EXPECT_EQ(columns,
            "t[s] r[m] theta[rad] r'[m/s] theta'[rad/s] energy[J] energy_drift[] force[N] ratio[] "
            "nonsense[] ");
}

TEST(Catalog, EveryModelIsDescribedAndEveryPresetRunsAccurately) {
  ASSERT_GE(Catalog().size(), 27);
  for (const CatalogFile& file : Catalog()) {
    const auto system = OrFail(CompileModel(std::string(file.name)));
    const Model& model = system->model();
    EXPECT_FALSE(model.title.empty() || model.description.empty() || model.presets.empty())
        << file.name;
    for (const Preset& preset : model.presets) {
      const Values values = OrFail(ResolveValues(model, preset.name));
      const Summary summary = Finish(OrFail(atwood::Run::Start(system, values, {}))).summary;
      EXPECT_LE(summary.outcome, Outcome::kStopped) << file.name << " " << preset.name;
      EXPECT_LT(summary.drifts[0].maximum, 1e-11) << file.name << " " << preset.name;
    }
  }
}

TEST(Catalog, PresetsDoWhatTheyAreNamedFor) {
  const auto run = [](const std::string& name, const std::string& preset) {
    const auto system = OrFail(CompileModel(name));
    return Finish(
        OrFail(atwood::Run::Start(system, OrFail(ResolveValues(system->model(), preset)), {})));
  };
  EXPECT_EQ(run("swinging-atwood", "crash").summary.stop, "bob_at_pulley");
  EXPECT_EQ(run("swinging-atwood", "runaway").summary.stop, "counterweight_at_pulley");
  EXPECT_EQ(run("table-and-hole", "pulled_out").summary.stop, "lower_at_hole");
  EXPECT_NEAR(run("table-and-hole", "circular").Last("r"), 0.5, 1e-13);
  EXPECT_NEAR(run("spherical-pendulum", "conical").Last("theta"), std::numbers::pi / 3, 1e-13);
  EXPECT_NEAR(run("charge-in-magnetic-field", "undeflected").Last("y"), 0, 1e-13);
}

TEST(Catalog, AnUnknownNameGetsTheNearest) {
  const absl::Status status = CatalogText("swinging_atwood").status();
  EXPECT_TRUE(absl::IsNotFound(status));
  EXPECT_THAT(std::string(status.message()), HasSubstr("did you mean `swinging-atwood`?"));
}

}  // namespace
}  // namespace atwood
