// What the three calls answer, and how they refuse.

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/harness/models.h"
#include "tests/harness/test_server.h"

namespace atwood::harness {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::MatchesRegex;

// Round-off, with room for a few hundred steps of it.
constexpr double kTolerance = 1e-12;

class Api : public testing::Test {
 protected:
  Recording Simulate(const v1::SimulateRequest& request) const {
    return Record(*client.Simulate(request));
  }

  // The cause that comes with the refusal of `request`.
  std::string Refusal(const v1::SimulateRequest& request) const {
    const Recording run = Simulate(request);
    EXPECT_EQ(run.status.code(), absl::StatusCode::kInvalidArgument) << run.status;
    EXPECT_EQ(run.order, "");
    return client::GetDiagnostic(run.status).value_or(v1::Diagnostic()).cause();
  }

  TestServer server;
  client::Client client = server.Connect();
};

template <typename List>
std::vector<std::string> Names(const List& list) {
  std::vector<std::string> names;
  names.reserve(list.size());
  for (const auto& element : list) names.push_back(element.name());
  return names;
}

void Set(v1::SimulateRequest& request, const std::string& name, const std::string& value) {
  v1::Setting& setting = *request.add_settings();
  setting.set_name(name);
  setting.set_value(value);
}

TEST_F(Api, EveryListedModelAndPresetCanBeDescribed) {
  const v1::ListModelsResponse catalog = client.ListModels().value();
  EXPECT_THAT(Names(catalog.models()), testing::Contains("swinging-atwood"));
  EXPECT_TRUE(std::ranges::is_sorted(Names(catalog.models())));
  for (const v1::CatalogEntry& entry : catalog.models()) {
    SCOPED_TRACE(entry.name());
    v1::DescribeModelRequest request;
    request.mutable_model()->set_catalog_name(entry.name());
    const v1::DescribeModelResponse model = client.DescribeModel(request).value();
    EXPECT_EQ(model.title(), entry.title());
    // A free body has three equations for its four Euler parameters.
    const auto free_bodies = std::ranges::count_if(
        entry.coordinates(), [](const std::string& name) { return name.ends_with("_e0"); });
    EXPECT_EQ(model.derivation().equations_size(), entry.coordinates_size() - free_bodies);
    for (const std::string& preset : entry.presets()) {
      request.set_preset(preset);
      EXPECT_EQ(client.DescribeModel(request).status(), absl::OkStatus());
    }
  }
  EXPECT_EQ(server.Metric(R"(atwood_models_compiled_total{source="catalog"})"),
            catalog.models_size());
}

TEST_F(Api, DescribesAModelWithItsPresetApplied) {
  v1::DescribeModelRequest request;
  request.mutable_model()->set_text(kOscillator);
  request.set_preset("stiff");
  const v1::DescribeModelResponse model = client.DescribeModel(request).value();

  EXPECT_EQ(model.text(), kOscillator);
  EXPECT_THAT(Names(model.columns()),
              ElementsAre("t", "x", "x'", "energy", "energy_drift", "force", "amplitude"));
  EXPECT_EQ(model.columns(2).unit(), "m/s");
  EXPECT_EQ(model.columns(6).kind(), v1::COLUMN_KIND_INVARIANT);
  EXPECT_EQ(model.parameters(1).value(), 72);
  EXPECT_EQ(model.initial_values(0).value(), 0.5);
  EXPECT_EQ(model.initial_values(0).text(), "50 cm");
  EXPECT_EQ(model.duration(), 2);
  EXPECT_EQ(model.presets(0).settings(0).value(), "72 N/m");
  EXPECT_THAT(model.events(), ElementsAre("center"));
  EXPECT_THAT(model.derivation().equations(0).equation().text(), HasSubstr("m*x''"));
  EXPECT_THAT(model.derivation().equations(0).equation().latex(), HasSubstr("\\ddot{x}"));
}

TEST_F(Api, StreamsAHeaderBatchesAndASummary) {
  v1::SimulateRequest request = TextRun(kOscillator);
  request.set_frame_interval(0x1p-12);
  const Recording run = Simulate(request);

  ASSERT_EQ(run.status, absl::OkStatus());
  EXPECT_THAT(run.order, MatchesRegex("hbb+s"));
  EXPECT_EQ(run.header.integrator().method(), v1::METHOD_AUTO);
  EXPECT_THAT(Names(run.header.drifts()), ElementsAre("energy", "amplitude"));
  EXPECT_EQ(run.header.drifts(0).initial_value(), 2.25);
  ASSERT_EQ(run.columns[0].size(), 8193);
  for (size_t i = 0; i < run.columns[0].size(); ++i) {
    ASSERT_EQ(run.columns[0][i], i * 0x1p-12);
    ASSERT_NEAR(run.columns[1][i], 0.5 * std::cos(3 * run.columns[0][i]), kTolerance);
  }
  ASSERT_EQ(run.events.size(), 2);
  EXPECT_NEAR(run.events[0].time(), std::numbers::pi / 6, kTolerance);
  EXPECT_EQ(run.events[0].direction(), v1::DIRECTION_FALLING);
  EXPECT_NEAR(run.events[1].values(2), 1.5, kTolerance);
  EXPECT_EQ(run.summary.outcome(), v1::OUTCOME_COMPLETED);
  EXPECT_EQ(run.summary.frames(), 8193);
  EXPECT_EQ(run.summary.event_counts(0).count(), 2);
  EXPECT_GE(run.summary.drifts(0).maximum(), std::ranges::max(run.columns[4]));
}

TEST_F(Api, TheHeadersIntegratorRepeatsTheRun) {
  for (int method = v1::Method_MIN + 1; method <= v1::Method_MAX; ++method) {
    SCOPED_TRACE(v1::Method_Name(method));
    v1::SimulateRequest request = TextRun(kOscillator);
    request.mutable_integrator()->set_method(static_cast<v1::Method>(method));
    if (method == v1::METHOD_GAUSS) request.mutable_integrator()->set_stages(3);
    const Recording first = Simulate(request);
    ASSERT_EQ(first.status, absl::OkStatus());
    EXPECT_EQ(first.header.integrator().method(), method);
    *request.mutable_integrator() = first.header.integrator();
    EXPECT_EQ(Simulate(request).columns, first.columns);
  }
}

TEST_F(Api, ASingularityIsAnOutcomeAndNotAnError) {
  const Recording run = Simulate(TextRun(kBlowUp));
  EXPECT_EQ(run.status, absl::OkStatus());
  EXPECT_EQ(run.summary.outcome(), v1::OUTCOME_SINGULARITY);
  EXPECT_NEAR(run.summary.end_time(), 1, 1e-6);
  for (const std::vector<double>& column : run.columns) {
    EXPECT_TRUE(std::ranges::all_of(column, [](double value) { return std::isfinite(value); }));
  }
}

TEST_F(Api, AWrongModelGetsItsPlaceCauseAndFix) {
  v1::DescribeModelRequest describe;
  *describe.mutable_model() = TextRun(kMisspelt).model();
  for (const absl::Status& status :
       {Simulate(TextRun(kMisspelt)).status, client.DescribeModel(describe).status()}) {
    EXPECT_EQ(status.code(), absl::StatusCode::kInvalidArgument);
    EXPECT_EQ(status.message(), "test.yaml:3:20: unknown name `thta`; did you mean `theta`?");
    const v1::Diagnostic diagnostic = client::GetDiagnostic(status).value();
    EXPECT_EQ(diagnostic.file_name(), "test.yaml");
    EXPECT_EQ(diagnostic.line(), 3);
    EXPECT_EQ(diagnostic.column(), 20);
    EXPECT_EQ(diagnostic.cause(), "unknown name `thta`");
    EXPECT_EQ(diagnostic.fix(), "did you mean `theta`?");
  }
}

TEST_F(Api, AnUnknownCatalogNameIsNotFound) {
  const absl::Status status = Simulate(CatalogRun("pendulun")).status;
  EXPECT_EQ(status.code(), absl::StatusCode::kNotFound);
  EXPECT_THAT(client::GetDiagnostic(status).value().fix(), HasSubstr("`pendulum`"));
}

TEST_F(Api, RefusesABadRequestByName) {
  EXPECT_THAT(Refusal({}), HasSubstr("no model"));

  v1::SimulateRequest request = TextRun(kOscillator);
  request.mutable_integrator()->set_method(static_cast<v1::Method>(99));
  EXPECT_THAT(Refusal(request), HasSubstr("unknown method number 99"));

  request = TextRun(kOscillator);
  request.set_end_time(std::numeric_limits<double>::quiet_NaN());
  EXPECT_THAT(Refusal(request), HasSubstr("end time"));

  request = TextRun(kOscillator);
  request.mutable_integrator()->set_step(0);
  EXPECT_THAT(Refusal(request), HasSubstr("step"));

  request = TextRun(kOscillator);
  Set(request, "m", "0");
  EXPECT_THAT(Refusal(request), HasSubstr("mass matrix"));
}

TEST_F(Api, RefusesWhatIsBeyondALimit) {
  v1::SimulateRequest request = TextRun(kOscillator);
  request.mutable_model()->set_file_name(std::string(257, 'f'));
  EXPECT_THAT(Refusal(request), HasSubstr("`model.file_name` has 257 bytes"));

  request = TextRun(kOscillator);
  for (int i = 0; i < 2049; ++i) Set(request, "m", "3");
  EXPECT_THAT(Refusal(request), HasSubstr("2049 settings"));

  request = TextRun(kOscillator);
  Set(request, "m", std::string(300'000, '1'));
  EXPECT_THAT(Refusal(request), HasSubstr("the settings have 300001 bytes"));

  EXPECT_THAT(Refusal(TextRun(kOscillator + std::string(300'000, '#'))), HasSubstr("256"));
  EXPECT_EQ(Simulate(TextRun(std::string(3'000'000, '#'))).status.code(),
            absl::StatusCode::kResourceExhausted);
}

TEST_F(Api, AnErrorAboutHugeNamesStillArrives) {
  std::string name;
  for (int i = 0; i < 20'000; ++i) name += "θ";
  v1::SimulateRequest request = TextRun(kOscillator);
  request.mutable_model()->set_file_name(name.substr(0, 256));
  request.set_preset(name);
  EXPECT_THAT(Refusal(request), HasSubstr("θθθ"));
  EXPECT_EQ(Simulate(CatalogRun(name)).status.code(), absl::StatusCode::kNotFound);
}

TEST_F(Api, AYamlEscapeCannotMakeAResponseUnreadable) {
  EXPECT_THAT(Refusal(TextRun(absl::StrCat(R"(title: "a\_b")", "\n", kBlowUp))),
              HasSubstr("UTF-8"));
}

}  // namespace
}  // namespace atwood::harness
