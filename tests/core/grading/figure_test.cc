#include "core/grading/presentation/figure/figure.h"

#include <regex>
#include <string>
#include <vector>

#include "core/grading/presentation/figure/lettering.h"
#include "core/grading/presentation/markup/image.h"
#include "core/model/catalog.h"
#include "core/model/reader/model_reader.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace atwood {
namespace {

using ::testing::HasSubstr;
using ::testing::IsSupersetOf;
using ::testing::Not;
using ::testing::UnorderedElementsAre;

DrawnFigure FigureOf(absl::string_view text, const FigureOptions& options = {}) {
  const absl::StatusOr<Model> model = ReadModel(CatalogText(text).value_or(text), "model");
  const absl::StatusOr<DrawnFigure> figure =
      model.ok() ? DrawFigure(*model, options) : model.status();
  EXPECT_TRUE(figure.ok()) << figure.status();
  return figure.value_or(DrawnFigure());
}

TEST(Figure, LabelsWhatATextbookWould) {
  const DrawnFigure figure = FigureOf("double-pendulum");
  EXPECT_THAT(figure.labelled,
              UnorderedElementsAre("theta1", "theta2", "l1", "l2", "m1", "m2", "g"));
  EXPECT_THAT(figure.alt, HasSubstr("the angle θ1, the angle θ2, the length l1, the length l2"));
  EXPECT_THAT(FigureOf("rolling-cylinder").alt,
              HasSubstr("the displacement x, the rotation φ, the angle α"));
  EXPECT_THAT(FigureOf("bead-off-sphere").alt, HasSubstr("the axis x, the axis y, the radius R"));
  EXPECT_THAT(FigureOf("spherical-pendulum").labelled, IsSupersetOf({"theta", "phi", "l"}));
}

TEST(Figure, AValueThatIsEqualOnlyByChanceIsNotLabelled) {
  EXPECT_THAT(FigureOf(R"(
parameters: {m: 1 kg, d: 1 m, l: 1 m, alpha: 0.5 rad}
coordinates: [theta]
particles: {bob: {mass: m, position: [l*sin(theta), -l*cos(theta)]}}
initial: {theta: 0.5 rad})")
                  .labelled,
              UnorderedElementsAre("theta", "l", "m"));
}

TEST(Figure, ACoordinateIsMarkedWhereItChangesAndARoofIsNotMeasured) {
  const DrawnFigure figure = FigureOf(R"(
parameters: {R: 1 m, d: 3 m}
coordinates: [r]
particles: {bob: {mass: 1, position: [0.6*r, -0.8*r]}}
initial: {r: R}
drawing:
  roof: {kind: surface, through: [[d/2, 2*R], [-d/2, 2*R]]}
  hoop: {kind: curve, at: [R*cos(s), R*sin(s)], along: s, from: 0, to: 2*pi})");
  EXPECT_THAT(figure.alt, HasSubstr("It marks the distance r and the radius R."));
}

TEST(Figure, LabelsTheMembersOfAFamily) {
  EXPECT_THAT(FigureOf(R"(
parameters: {N: 2, m: 1 kg, a: 1 m}
indices: {j: 1..N}
coordinates: [x_j]
particles: {bead_j: {mass: m, position: [j*a + x_j, 0]}}
initial: {x_j: 0 m})")
                  .labelled,
              IsSupersetOf({"x_1", "x_2", "m"}));
}

TEST(Figure, FollowsAShownValueAndIgnoresAWithheldOne) {
  for (const std::string name : {"l2", "theta1", "m2"}) {
    const auto at = [&](const std::string& value, bool hide) {
      FigureOptions options{.variant = {{name, value}}};
      if (hide) options.withheld = options.hidden = {name};
      return FigureOf("double-pendulum", options).svg;
    };
    EXPECT_NE(at("0.1", false), at("2.1", false)) << name;
    EXPECT_EQ(at("0.1", true), at("2.1", true)) << name;
  }
  EXPECT_THAT(FigureOf("double-pendulum", {.withheld = {"l2"}}).svg, HasSubstr("Not to scale"));
}

TEST(Figure, ALabelStaysText) {
  const std::string svg = FigureOf(R"(
coordinates: [x]
lagrangian: x'^2/2
initial: {x: 0}
drawing: {box: {kind: block, at: [x, 0], label: '</text><script>f()</script>'}})")
                              .svg;
  EXPECT_THAT(svg, Not(HasSubstr("<script")));
  EXPECT_TRUE(ReadImage(svg).ok());
}

TEST(Figure, EveryCatalogueModelGivesACleanSvgWhoseLabelsStayApart) {
  const std::regex label(R"re(<text x="([^"]*)" y="([^"]*)"[^>]*>(.*?)</text>)re"),
      tag("<[^>]*>|\u200B");
  for (const auto& [name, model] : Catalog()) {
    const std::string svg = FigureOf(model).svg;
    EXPECT_TRUE(ReadImage(svg).ok()) << name;
    struct Box {
      double x, y, width;
    };
    std::vector<Box> boxes;
    for (std::sregex_iterator each(svg.begin(), svg.end(), label), end; each != end; ++each) {
      const std::string text = std::regex_replace((*each)[3].str(), tag, "");
      const Box box = {std::stod((*each)[1]), std::stod((*each)[2]),
                       figure_internal::Letter(text).width};
      for (const Box& other : boxes) {
        EXPECT_TRUE(std::abs(box.x - other.x) >= (box.width + other.width) / 2 ||
                    std::abs(box.y - other.y) >= 0.85 * figure_internal::kFontSize)
            << name << ": " << text;
      }
      boxes.push_back(box);
    }
  }
}

}  // namespace
}  // namespace atwood
