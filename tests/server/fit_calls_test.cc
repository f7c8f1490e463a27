// Fit and ReadTable, as the users of a real server meet them.

#include <cmath>
#include <memory>
#include <string>
#include <vector>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/harness/fits.h"
#include "tests/harness/test_server.h"

namespace atwood::harness {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::MatchesRegex;
using Flags = std::vector<std::string>;

client::CallOptions NoRetry() { return {.resume_for = absl::ZeroDuration()}; }

FitTranscript FitOn(const TestServer& server, const v1::FitRequest& request) {
  return TranscribeFit(*server.Connect().Fit(request, NoRetry()));
}

v1::ReadTableRequest ReadingOf(const v1::FitRequest& fit) {
  v1::ReadTableRequest request;
  *request.mutable_model() = fit.model();
  *request.mutable_table() = fit.tables(0);
  return request;
}

// Its last row is a hundred million swings after the others.
v1::FitRequest EndlessFit() {
  v1::FitRequest request = SpringFit();
  absl::StrAppend(request.mutable_tables(0)->mutable_file(), "1.5e8,0.01\n");
  return request;
}

TEST(FitCall, GivesTheValuesWithResidualsAndMotionThatAgree) {
  const TestServer server;
  v1::FitRequest request = SpringFit();
  request.set_with_motion(true);
  const FitTranscript fit = FitOn(server, request);
  ASSERT_EQ(fit.status, absl::OkStatus());
  EXPECT_THAT(fit.order, MatchesRegex("hp*r"));
  ASSERT_EQ(fit.result.outcome(), v1::FIT_OUTCOME_FITTED) << fit.result.reason();
  EXPECT_FALSE(fit.header.unknowns(0).has_table());
  EXPECT_TRUE(fit.header.unknowns(1).has_table());
  EXPECT_EQ(fit.header.unknowns(0).guess(), 2.9);
  const v1::FittedValue& k = fit.result.values(0);
  EXPECT_NEAR(k.value(), SpringTable::kStiffness, 4 * k.uncertainty());
  EXPECT_LT(k.uncertainty(), 0.002);

  const double w = std::sqrt(k.value() / 0.2);
  const auto motion = [&](double t) {
    return fit.result.values(1).value() * std::cos(w * t) +
           fit.result.values(2).value() / w * std::sin(w * t);
  };
  const v1::MeasuredSeries& series = fit.header.tables(0).series(0);
  ASSERT_EQ(fit.result.residuals(0).residuals_size(), 200);
  for (int i = 0; i < 200; ++i) {
    EXPECT_NEAR(fit.result.residuals(0).residuals(i), series.values(i) - motion(series.times(i)),
                1e-7);
  }
  const v1::FitCurve& curve = fit.result.curves(0);
  ASSERT_GT(curve.times_size(), 50);
  for (int i = 0; i < curve.times_size(); ++i) {
    EXPECT_NEAR(curve.values(i), motion(curve.times(i)), 1e-6);
  }
  EXPECT_TRUE(server.CallsEnded("Fit", "OK", 1));

  const FitTranscript bare = FitOn(server, SpringFit());
  EXPECT_EQ(bare.result.values(0).value(), k.value());
  EXPECT_EQ(bare.header.tables(0).series(0).times_size(), 0);
  EXPECT_EQ(bare.result.residuals(0).residuals_size() + bare.result.curves_size(), 0);
}

TEST(FitCall, TakesAHundredThousandRowsWithinTheDefaultQuotas) {
  v1::FitRequest request = SpringFit({.rows = 120'000, .interval = 1e-4});
  request.set_with_motion(true);
  ASSERT_GT(request.ByteSizeLong(), size_t{2} << 20);
  const FitTranscript fit = FitOn(TestServer(), request);
  ASSERT_EQ(fit.result.outcome(), v1::FIT_OUTCOME_FITTED) << fit.status << fit.result.reason();
  EXPECT_EQ(fit.header.tables(0).series(0).values_size(), 120'000);
  EXPECT_EQ(fit.result.residuals(0).residuals_size(), 120'000);
  const v1::FittedValue& k = fit.result.values(0);
  EXPECT_NEAR(k.value(), SpringTable::kStiffness, 4 * k.uncertainty());
}

TEST(FitCall, ReportsProgressLetsOthersWorkAndEndsWhenCancelled) {
  const TestServer server;
  const client::Client client = server.Connect();
  v1::FitRequest request = EndlessFit();
  request.set_with_progress_motion(true);
  const auto stream = client.Fit(request);
  v1::FitResponse message;
  for (int i = 0; i < 3; ++i) ASSERT_TRUE(stream->Read(message)) << stream->Finish();
  ASSERT_TRUE(message.has_progress()) << message.result().reason();
  EXPECT_EQ(message.progress().values_size(), 3);
  EXPECT_EQ(message.progress().curves_size(), 1);

  EXPECT_EQ(FitOn(server, SpringFit()).result.outcome(), v1::FIT_OUTCOME_FITTED);
  stream->Cancel();
  EXPECT_TRUE(server.CallsEnded("Fit", "CANCELLED", 1));
  EXPECT_TRUE(server.FallsIdle());
}

TEST(FitCall, BeginsAgainAfterABreakWithNoSecondHeader) {
  auto server = std::make_unique<TestServer>();
  const std::string address = server->address();
  const auto stream = server->Connect().Fit(EndlessFit());
  v1::FitResponse message;
  ASSERT_TRUE(stream->Read(message) && message.has_header());
  server.reset();
  const TestServer next(Flags{"--user-compute-per-call", "0.05"}, address);
  const FitTranscript rest = TranscribeFit(*stream);
  EXPECT_EQ(rest.status, absl::OkStatus());
  EXPECT_THAT(rest.order, MatchesRegex("p*r"));
  EXPECT_TRUE(next.CallsEnded("Fit", "OK", 1));
}

TEST(FitCall, GivesNoValuesOnceTheQuotaOfComputeIsSpent) {
  const FitTranscript fit =
      FitOn(TestServer(Flags{"--user-compute-per-call", "0.1"}), EndlessFit());
  ASSERT_EQ(fit.status, absl::OkStatus());
  EXPECT_EQ(fit.result.outcome(), v1::FIT_OUTCOME_FAILED);
  EXPECT_THAT(fit.result.reason(), HasSubstr("quota of 0.1 seconds"));
  ASSERT_EQ(fit.result.values_size(), 3);
  for (const v1::FittedValue& value : fit.result.values()) EXPECT_FALSE(value.has_value());
}

TEST(FitCall, CountsMeasurementsAgainstTheQuotaOfUploads) {
  const TestServer server(Flags{"--user-upload-bytes", "100000"});
  const client::Client client = server.Connect();
  v1::FitRequest terse = SpringFit();
  std::string& file = *terse.mutable_tables(0)->mutable_file() = "t,x\n";
  for (int i = 0; i < 9000; ++i) absl::StrAppend(&file, i, ",", i % 7, "\n");
  ASSERT_LT(terse.ByteSizeLong(), 100'000);
  for (const absl::Status& status :
       {FitOn(server, terse).status, client.ReadTable(ReadingOf(terse), NoRetry()).status()}) {
    EXPECT_EQ(status.code(), absl::StatusCode::kResourceExhausted) << status;
    EXPECT_THAT(std::string(status.message()), HasSubstr("9000 measurements"));
    EXPECT_FALSE(client::GetRetryDelay(status));
  }

  // Each short series counts as 16 KiB, so there is room for six.
  std::vector<std::unique_ptr<client::Stream<v1::FitResponse>>> open(6);
  v1::FitResponse message;
  for (auto& stream : open) ASSERT_TRUE((stream = client.Fit(EndlessFit()))->Read(message));
  EXPECT_TRUE(client::GetRetryDelay(client.ReadTable(ReadingOf(SpringFit()), NoRetry()).status()));
  open.clear();
  EXPECT_TRUE(server.CallsEnded("Fit", "CANCELLED", 6));
  EXPECT_TRUE(client.ReadTable(ReadingOf(SpringFit({.rows = 4000})), NoRetry()).ok());
}

TEST(FitCall, RefusesBadRequestsInWords) {
  const TestServer server;
  const auto expect = [&](const auto& change, const std::string& words) {
    v1::FitRequest request = SpringFit();
    change(request);
    const FitTranscript fit = FitOn(server, request);
    EXPECT_EQ(fit.order, "");
    EXPECT_TRUE(client::GetDiagnostic(fit.status)) << fit.status;
    EXPECT_THAT(std::string(fit.status.message()), HasSubstr(words));
  };
  using Request = v1::FitRequest;
  expect([](Request& r) { r.add_free("kappa"); }, "`kappa`");
  expect([](Request& r) { r.clear_free(); }, "free");
  expect([](Request& r) { r.clear_tables(); }, "table");
  expect([](Request& r) { r.mutable_tables(0)->clear_file(); }, "spring.csv");
  expect([](Request& r) { r.mutable_tables(0)->set_name(std::string(300, 'a')); }, "name");
  expect([](Request& r) { r.mutable_tables(0)->set_run(std::string(70'000, 'a')); }, "choices");
  expect([](Request& r) { r.add_free(std::string(20'000, 'a')); }, "free names");
  expect(
      [](Request& r) {
        for (int i = 0; i < 200'000; ++i) r.mutable_tables(0)->add_ignored("ten bytes.");
      },
      "too many");
}

TEST(ReadTableCall, GivesTheSeriesOrElseTheHeadingsToChooseFrom) {
  const TestServer server;
  const client::Client client = server.Connect();
  v1::ReadTableRequest request = ReadingOf(SpringFit());
  request.mutable_table()->set_file("t,left,right\n0,1,5\n1,2,6\n2,4,7\n");
  const v1::ReadTableResponse unmatched = client.ReadTable(request).value();
  EXPECT_EQ(unmatched.fault().file_name(), "spring.csv");
  EXPECT_THAT(unmatched.reading().headings(), ElementsAre("t", "left", "right"));
  EXPECT_EQ(unmatched.candidates(0).name(), "x");

  v1::ColumnChoice& choice = *request.mutable_table()->add_columns();
  choice.set_name("x");
  choice.set_column("right");
  choice.set_unit("km");
  request.mutable_table()->set_from_time(1);
  request.mutable_table()->set_zero_time(1);
  const v1::ReadTableResponse matched = client.ReadTable(request).value();
  ASSERT_FALSE(matched.has_fault()) << matched.fault().cause();
  const v1::MeasuredSeries& series = matched.reading().series(0);
  EXPECT_EQ(series.column().unit(), "m");
  EXPECT_THAT(series.times(), ElementsAre(0, 1));
  EXPECT_THAT(series.values(), ElementsAre(6000, 7000));
}

}  // namespace
}  // namespace atwood::harness
