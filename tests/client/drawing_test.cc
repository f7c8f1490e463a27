// What `atwood watch` draws, without a terminal or a clock.

#include <cmath>
#include <functional>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "base/utf8.h"
#include "client/cli/watch/picture.h"
#include "client/cli/watch/screen.h"
#include "gmock/gmock.h"
#include "google/protobuf/text_format.h"
#include "gtest/gtest.h"

namespace atwood::cli::watch_internal {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;

constexpr Style kPlainUnicode = {.color = false};
constexpr Ink kInk = {Layer::kNewTrail};

// t, energy and energy_drift, and then `names` as columns of one kind.
v1::Header HeaderOf(const std::vector<std::string>& names, v1::ColumnKind kind) {
  v1::Header header;
  header.set_end_time(10);
  for (const auto each :
       {v1::COLUMN_KIND_TIME, v1::COLUMN_KIND_ENERGY, v1::COLUMN_KIND_ENERGY_DRIFT}) {
    header.add_columns()->set_kind(each);
  }
  for (const std::string& name : names) {
    v1::Column& column = *header.add_columns();
    column.set_name(name);
    column.set_kind(kind);
  }
  return header;
}

// Frames from 0 to 8 s, each 1/16 s, with an energy of 2.5 and a drift of t/1000. The drawing has
// the columns for its series.
v1::Batch Motion(const std::function<std::vector<double>(double)>& values) {
  v1::Batch batch;
  for (int frame = 0; frame <= 128; ++frame) {
    const double t = frame / 16.0;
    std::vector<double> row = {t, 2.5, t / 1000};
    for (const double value : values(t)) row.push_back(value);
    while (batch.columns_size() < row.size()) batch.add_columns();
    for (size_t i = 0; i < row.size(); ++i) batch.mutable_columns(i)->add_values(row[i]);
  }
  *batch.mutable_drawing_series() = batch.columns();
  return batch;
}

std::string At(double x, double y, double radius = 0) {
  return absl::StrCat(" points { position { x { constant: ", x, " } y { constant: ", y,
                      " } } radius { constant: ", radius, " } }");
}

v1::Header WithShapes(v1::Header header, const std::vector<std::string>& shapes) {
  for (const std::string& shape : shapes) {
    EXPECT_TRUE(google::protobuf::TextFormat::ParseFromString(
        shape, header.mutable_drawing()->add_shapes()));
  }
  return header;
}

// The picture in ASCII, with a dot for each metre, the origin at the bottom left and 40 by 32 dots.
std::vector<std::string> Picture(const std::vector<std::string>& shapes) {
  const v1::Header header = WithShapes(HeaderOf({}, v1::COLUMN_KIND_OUTPUT), shapes);
  Playback playback(header, *Figure::Of(header), {}, 1);
  playback.Add(Motion([](double) { return std::vector<double>(); }));
  playback.Advance(0, 1);
  constexpr Style kAscii = {.unicode = false, .color = false};
  constexpr double kHalfHeight = 14 / 1.04;  // What is left of 16 inside the margins.
  Canvas canvas(20, 8);
  DrawPicture(playback, Projection({{20, 16 - kHalfHeight}, {20, 16 + kHalfHeight}}, 40, 32, true),
              kAscii, canvas);
  return canvas.Lines(kAscii);
}

// Round the unit circle, with an impact at t = 2.
Playback Circling(const std::string& text = "bob") {
  v1::Header header = HeaderOf({"x", "y"}, v1::COLUMN_KIND_OUTPUT);
  header.set_title(text);
  for (v1::Column& column : *header.mutable_columns()) column.set_unit(text == "bob" ? "" : text);
  v1::Batch motion = Motion([](double t) { return std::vector{std::cos(t), std::sin(t)}; });
  v1::Event& event = *motion.add_events();
  event.set_name(text);
  event.set_kind(v1::EVENT_KIND_IMPACT);
  event.set_time(2);
  header = WithShapes(header, {"kind: SHAPE_KIND_BODY trail: true points { position { x { series: "
                               "3 } y { series: 4 } } }"});
  header.mutable_drawing()->mutable_shapes(0)->set_name(text);
  header.mutable_drawing()->mutable_shapes(0)->set_label(text);
  Playback playback(header, *Figure::Of(header), {{-1, -1}, {1, 1}}, /*trail_seconds=*/4);
  playback.Add(motion);
  return playback;
}

std::string Text(const Playback& playback, const Style& style = kPlainUnicode,
                 Activity activity = Activity::kPlaying) {
  return absl::StrJoin(DrawScreen(playback, 1, activity, {79, 24}, style), "\n");
}

TEST(Wireframe, ASolidReachesAsFarAsItsSizesAndAxesSay) {
  const auto extent = [](const std::string& form) {
    // Its first axis is to the right, its second away from the viewer and its third upwards.
    const std::string shape = absl::StrCat(
        "kind: SHAPE_KIND_BODY", At(10, 20), " solid { form: SOLID_FORM_", form,
        " axes { x { constant: 1 } y { constant: 0 } } axes { x { constant: 0 } y { constant: 0 } }"
        " axes { x { constant: 0 } y { constant: 1 } }"
        " sizes { constant: 6 } sizes { constant: 6 } sizes { constant: 8 } }");
    EXPECT_NE(absl::StrJoin(Picture({shape}), ""),
              absl::StrJoin(Picture({"kind: SHAPE_KIND_BODY" + At(10, 20)}), ""));
    const Box box = Figure::Of(WithShapes({}, {shape}))->Extent({});
    return std::vector{box.low.x, box.high.x, box.low.y, box.high.y};
  };
  const auto near = [](const std::vector<double>& ends) {
    return testing::Pointwise(testing::DoubleNear(1e-12), ends);
  };
  EXPECT_THAT(extent("BOX"), near({7, 13, 16, 24}));
  EXPECT_THAT(extent("CYLINDER"), near({7, 13, 16, 24}));
  EXPECT_THAT(extent("CONE"), near({7, 13, 14, 22}));
  EXPECT_THAT(extent("BALL"), near({7, 13, 17, 23}));
}

TEST(Canvas, DotsAreThoseOfBraille) {
  Canvas canvas(5, 2);
  canvas.Dot({0.9, 0.9}, kInk);
  canvas.Dot({5, 3}, kInk);
  canvas.Line({0, 4}, {0, 7}, kInk);
  canvas.Line({2, 5}, {5, 5}, kInk);
  EXPECT_THAT(canvas.Lines(kPlainUnicode), ElementsAre("⠁ ⢀", "⡇⠒⠒"));
  EXPECT_THAT(canvas.Lines({.unicode = false, .color = false}), ElementsAre("' .", ":''"));
}

TEST(Canvas, OnlyWhatIsInsideIsDrawn) {
  Canvas canvas(3, 1);
  canvas.Dot({-0.5, 0}, kInk);
  canvas.Dot({6, 0}, kInk);
  canvas.Dot({NAN, 0}, kInk);
  canvas.Line({0, 0}, {INFINITY, NAN}, kInk);
  canvas.Line({-1e300, -5}, {1e300, -5}, kInk);
  EXPECT_THAT(canvas.Lines(kPlainUnicode), ElementsAre(""));
  canvas.Line({-1e9 + 0.3, 0.5}, {1e9, 0.5}, kInk);
  EXPECT_THAT(canvas.Lines(kPlainUnicode), ElementsAre("⠉⠉⠉"));
}

TEST(Projection, ACircleStaysRoundAndInside) {
  const Projection projection({{1, 2}, {3, 4}}, 160, 80, /*equal_scales=*/true);
  const Point top_left = projection({1, 4}), bottom_right = projection({3, 2});
  EXPECT_DOUBLE_EQ(bottom_right.x - top_left.x, bottom_right.y - top_left.y);
  EXPECT_THAT(top_left.y, AllOf(testing::Gt(0), testing::Lt(8)));
  EXPECT_THAT(bottom_right.y, AllOf(testing::Gt(72), testing::Lt(80)));
}

TEST(Projection, WhatIsAtRestIsInTheMiddle) {
  const Point place = Projection(Box().With(Point{7, 7}), 160, 80, true)({7, 7});
  EXPECT_EQ(place.x, 80.5);
  EXPECT_EQ(place.y, 40.5);
}

TEST(Viewport, SteadyGrowthMovesItSeldomAndItNeverShrinks) {
  Viewport viewport({{0, 0}, {1, 1}});
  int moves = 0;
  for (int step = 100; step <= 10'000; ++step) {
    const double before = viewport.box().high.x, x = step / 100.0;
    viewport.Include(Box().With(Point{x, 0.5}));
    viewport.Include(Box().With(Point{0.5, 0.5}));
    viewport.Glide(100);
    ASSERT_GE(viewport.box().high.x, std::max(before, x / 1.02));
    moves += viewport.box().high.x != before ? 1 : 0;
  }
  EXPECT_LE(moves, std::log(100) / std::log(1.25));
}

TEST(Figure, WithoutShapesItIsAGraph) {
  v1::Header header = HeaderOf({"q", "p"}, v1::COLUMN_KIND_COORDINATE);
  EXPECT_EQ(Figure::Of(header)->drawing.shapes(0).name(), "p against q");
  EXPECT_TRUE(Figure::Of(header)->has_equal_scales);
  header.mutable_columns(4)->set_kind(v1::COLUMN_KIND_RATE);
  EXPECT_THAT(Figure::Of(header)->axes, ElementsAre(3, 4));
  EXPECT_FALSE(Figure::Of(header)->has_equal_scales);
  EXPECT_FALSE(Figure::Of({}).has_value());
}

TEST(Figure, ItsExtentHasTheRadiiButNoForces) {
  const Box box =
      Figure::Of(WithShapes({}, {"kind: SHAPE_KIND_PULLEY radius { constant: 2 }" + At(1, 5),
                                 "kind: SHAPE_KIND_FORCE" + At(100, 100)}))
          ->Extent({});
  EXPECT_THAT(box.low, testing::FieldsAre(-1, 3));
  EXPECT_THAT(box.high, testing::FieldsAre(3, 7));
}

TEST(Picture, AShapeThatCannotBePlacedIsLeftOut) {
  const std::string unknown_series = "points { position { x { series: 99 } y { series: -1 } } }";
  EXPECT_THAT(Picture({"kind: SHAPE_KIND_BODY trail: true",
                       "kind: SHAPE_KIND_BODY trail: true " + unknown_series,
                       "kind: SHAPE_KIND_ROD" + At(1, 1) + At(9, 9) + At(NAN, 1),
                       "kind: SHAPE_KIND_SURFACE" + At(1, 1) + At(1e300, 1),
                       "kind: 77 label: 'new'" + At(5, 5)}),
              testing::Each(""));
}

TEST(Picture, BodiesAndPivotsAreAtTheirPointsWithTheirLabels) {
  EXPECT_THAT(Picture({"kind: SHAPE_KIND_BLOCK label: 'M'" + At(2, 30),
                       "kind: SHAPE_KIND_PIVOT" + At(10, 2)}),
              ElementsAre(" O  M", "", "", "", "", "", "", "     +"));
}

TEST(Picture, AStringGoesOverItsPulleyWhicheverWayItRuns) {
  const std::string left = At(10, 1), pulley = At(20, 18, 10), right = At(30, 1);
  const std::string ways[] = {left + pulley + right, right + pulley + left};
  for (const std::string& points : ways) {
    const auto lines = Picture({"kind: SHAPE_KIND_STRING" + points});
    EXPECT_NE(lines[1], "");
    for (const int row : {5, 6}) EXPECT_EQ(lines[row], "     :         :");
  }
}

TEST(Picture, OnlyASlackStringSagsAndDownwards) {
  for (const std::string& ends : {At(4, 22) + At(36, 22), At(36, 22) + At(4, 22)}) {
    const auto lines = [&](int length) {
      return Picture(
          {absl::StrCat("kind: SHAPE_KIND_STRING length { constant: ", length, " }", ends)});
    };
    EXPECT_EQ(lines(31), Picture({"kind: SHAPE_KIND_ROD" + ends}));
    EXPECT_EQ(lines(40)[1], "");
    EXPECT_NE(lines(40)[5], "");
  }
}

TEST(Picture, ASurfaceIsHatchedOnItsRight) {
  const auto floor = Picture({"kind: SHAPE_KIND_SURFACE" + At(4, 18) + At(36, 18)});
  EXPECT_TRUE(floor[2].empty() && !floor[4].empty());
  const auto ceiling = Picture({"kind: SHAPE_KIND_SURFACE" + At(36, 18) + At(4, 18)});
  EXPECT_TRUE(!ceiling[2].empty() && ceiling[4].empty());
}

TEST(Playback, FramesAndEventsWaitUntilTheyAreDue) {
  Playback playback = Circling();
  playback.Advance(3.0625, 0.5);
  EXPECT_EQ(playback.trail().back().time, 1.5);
  EXPECT_DOUBLE_EQ(playback.Now().series[3], (std::cos(1.5) + std::cos(1.5625)) / 2);
  EXPECT_THAT(Text(playback), AllOf(HasSubstr("t = 1.53 of 10 s"), HasSubstr("energy 2.500000"),
                                    HasSubstr("drift 1.5e-03"), Not(HasSubstr("impact"))));
  playback.Advance(100, 1);
  EXPECT_EQ(playback.time(), 8);
  EXPECT_EQ(playback.trail().front().time, 4);
  EXPECT_THAT(Text(playback, kPlainUnicode, Activity::kReconnecting),
              AllOf(HasSubstr("impact bob at t = 2 s"), HasSubstr("▇▇████ largest 8.0e-03"),
                    HasSubstr("reconnecting")));
}

TEST(Screen, TheBodyIsWhereItsColumnsSay) {
  Playback playback = Circling();
  const auto row_and_column = [&] {
    const auto lines = DrawScreen(playback, 1, Activity::kPlaying, {80, 24}, {false, false});
    size_t row = 1;
    while (lines.at(row).find('O') == std::string::npos) ++row;
    return std::pair(row, lines[row].find('O'));
  };
  // The circle is 73 dots across, about the middle of 20 rows of 80 cells.
  playback.Advance(0, 1);
  EXPECT_THAT(row_and_column(), testing::Pair(11, 58));
  playback.Advance(M_PI / 2, 1);
  EXPECT_THAT(row_and_column(), testing::Pair(1, 40));
}

TEST(Screen, ItFitsAnySize) {
  Playback playback = Circling(std::string(300, 'w') + "é");
  playback.Advance(5, 1);
  for (const int columns : {0, 1, 7, 30, 31, 79, 400}) {
    for (const int rows : {0, 1, 4, 5, 50}) {
      const auto lines = DrawScreen(playback, 1, Activity::kPaused, {columns, rows}, kPlainUnicode);
      ASSERT_EQ(lines.size(), rows);
      for (const std::string& line : lines) ASSERT_LE(utf8::Length(line), columns) << line;
    }
  }
}

TEST(Screen, NamesCannotDriveTheTerminal) {
  Playback playback = Circling("θ\x1b]0;x\a\r\n\xC2\x9B\xFF");
  playback.Advance(5, 1);
  EXPECT_THAT(Text(playback), AllOf(HasSubstr("θ"), Not(HasSubstr("\x1b")), Not(HasSubstr("\a")),
                                    Not(HasSubstr("\r")), Not(HasSubstr("\xC2\x9B"))));
  EXPECT_THAT(Text(playback, {}), AllOf(HasSubstr("\x1b[0;1;36m"), Not(HasSubstr("\x1b]"))));
  for (const char letter : Text(playback, {.unicode = false, .color = false})) {
    ASSERT_TRUE(letter == '\n' || (letter >= ' ' && letter <= '~')) << static_cast<int>(letter);
  }
}

}  // namespace
}  // namespace atwood::cli::watch_internal
