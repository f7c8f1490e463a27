// Drawings in three dimensions, and of rigid bodies.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>
#include <map>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "core/drawing/placement.h"
#include "core/formula/print/print.h"
#include "tests/core/drawing/picture.h"

namespace atwood {
namespace {

using ::testing::HasSubstr;

auto Near3(double x, double y, double z, double margin = 1e-7) {
  return testing::Pointwise(testing::DoubleNear(margin), std::vector{x, y, z});
}

std::vector<double> SizesOf(const Picture& picture, const std::string& name) {
  std::vector<double> sizes;
  for (const Expr size : picture.Named(name).solid.value().sizes) {
    sizes.push_back(picture.ValueOf(size));
  }
  return sizes;
}

// A body of 3 kg, turned by 0.4 about z.
std::string InSpace(const std::string& inertia, const std::string& drawing = "") {
  return absl::StrCat("coordinates: [a]\nbodies: {b: {mass: 3, inertia: ", inertia,
                      ", position: [1, 2, 3], turns: [z: a], points: {p: [2, 0, 0]}}}\n"
                      "initial: {a: 0.4}\n",
                      drawing.empty() ? "" : "drawing: ", drawing);
}

TEST(SpatialView, IsARotationThatKeepsGravityDown) {
  for (const char* gravity :
       {"-9, 0, 0", "9, 0, 0", "0, -9, 0", "0, 9, 0", "0, 0, -9", "0, 0, 9"}) {
    SCOPED_TRACE(gravity);
    const Picture picture(
        absl::StrCat("{coordinates: [x, y, z], particles: {b: {mass: 2, position: [x, y, z]}},"
                     " initial: {x: 1, y: 2, z: 5}, gravity: [",
                     gravity, "]}"));
    EXPECT_THAT(picture.InSpace(picture.Named("b").points[0].position), Near3(1, 2, 5));
    const auto& [vertical, axes] = picture.sketch().space().value();
    for (int k = 0; k < 3; ++k) {
      const int i = (k + 1) % 3, j = (k + 2) % 3;
      EXPECT_NEAR(axes[0][i] * axes[1][j] - axes[0][j] * axes[1][i], axes[2][k], 1e-15);
      EXPECT_NEAR(picture.ValueOf(picture.Named("weight on b").vector[k]), -18 * vertical[k],
                  1e-13);
    }
  }
  EXPECT_FALSE(Picture("pendulum").sketch().space());
  EXPECT_FALSE(Picture("falling-ladder").sketch().space());
}

TEST(Solid, WithNoDrawingHasTheBodysMassAndMoments) {
  const double c = std::cos(0.4), s = std::sin(0.4);
  const Picture box(InSpace("[3*(2^2 + 5^2)/12, 3*(1 + 5^2)/12, 3*(1 + 2^2)/12]"));
  EXPECT_EQ(box.Named("b").solid->form, SolidForm::kBox);
  EXPECT_THAT(SizesOf(box, "b"), Near3(1, 2, 5));
  EXPECT_THAT(box.InSpace(box.Named("b").solid->axes[0]), Near3(c, s, 0));
  EXPECT_THAT(box.InSpace(box.Named("p").points[0].position), Near3(1 + 2 * c, 2 + 2 * s, 3));

  const Picture ball(InSpace("[2*3*4/5, 2*3*4/5, 2*3*4/5]"));
  EXPECT_EQ(ball.Named("b").solid->form, SolidForm::kBall);
  EXPECT_THAT(SizesOf(ball, "b"), Near3(4, 4, 4));

  const Picture disc(InSpace("[3*4/4, 3*4/2, 3*4/4]"));
  EXPECT_EQ(disc.Named("b").solid->form, SolidForm::kCylinder);
  EXPECT_THAT(SizesOf(disc, "b"), Near3(4, 4, 0));
  EXPECT_THAT(disc.InSpace(disc.Named("b").solid->axes[2]), Near3(-s, c, 0));

  const Picture rod(InSpace("[0, 3*49/12, 3*49/12]"));
  EXPECT_THAT(SizesOf(rod, "b"), Near3(0, 0, 7));
  EXPECT_THAT(rod.InSpace(rod.Named("b").solid->axes[2]), Near3(c, s, 0));
}

TEST(Solid, InThePlaneIsADiscUnlessAPointIsWhereACornerWouldBe) {
  const auto with = [](const std::string& keys) {
    return Picture(
        "{coordinates: [a], initial: {a: 0.4}, bodies: {b: {mass: 3, angle: a, "
        "position: [0, 0], " +
        keys + "}}}");
  };
  EXPECT_THAT(SizesOf(with("inertia: 3*4/2, points: {rim: [2, 0]}"), "b"), Near3(4, 4, 0));
  const Picture plate = with("inertia: 3*(4 + 36)/12, points: {corner: [-1, 3]}");
  EXPECT_EQ(plate.Named("b").solid->form, SolidForm::kBox);
  EXPECT_THAT(SizesOf(plate, "b"), Near3(2, 6, 0));

  const Picture stick = with("inertia: 3*25/12, centre: [0, -2.5]");
  EXPECT_THAT(SizesOf(stick, "b"), Near3(0, 0, 5));
  EXPECT_THAT(stick.Of(stick.Named("b").solid->axes[2]), Near(-std::sin(0.4), std::cos(0.4)));
  EXPECT_THAT(stick.At("pivot of b"), Near(0, 0));
  EXPECT_THAT(stick.At("stem of b", 1), Near(2.5 * std::sin(0.4), -2.5 * std::cos(0.4)));
  EXPECT_FALSE(with("inertia: 0, centre: [0, -1]").Named("b").solid);
}

TEST(Solid, ADrawingChoosesItsFormAndTheMomentsFillInTheRest) {
  // A cone of radius 2 and height 5.
  const std::string cone = "[3*3*(16 + 25)/80, 3*3*(16 + 25)/80, 3*3*4/10]";
  EXPECT_THAT(SizesOf(Picture(InSpace(cone, "{b: {kind: cone}}")), "b"), Near3(4, 4, 5));
  EXPECT_THAT(SizesOf(Picture(InSpace(cone, "{b: {kind: cone, length: 9}}")), "b"), Near3(4, 4, 9));
  EXPECT_THAT(SizesOf(Picture(InSpace(cone, "{b: {kind: body, radius: 3}}")), "b"), Near3(6, 6, 6));

  const Picture parts(InSpace(cone, R"(
  head: {kind: box, of: b, at: p, size: [1, 2, a]}
  shaft: {kind: rod, of: b, axis: -x, length: 4}
  cord: {kind: string, through: [p, [0, 0, 0]]})"));
  EXPECT_THAT(SizesOf(parts, "head"), Near3(1, 2, 0.4));
  EXPECT_EQ(parts.At("head"), parts.At("p"));
  EXPECT_EQ(parts.At("cord"), parts.At("p"));
  EXPECT_THAT(parts.InSpace(parts.Named("shaft").solid->axes[2]),
              Near3(-std::cos(0.4), -std::sin(0.4), 0));
  EXPECT_EQ(parts.Count(ShapeKind::kBody), 2);
}

TEST(Solid, AFaultHasItsPlaceAndTheWayOut) {
  const std::map<std::string, std::string> faults = {
      {"{c: {kind: cone}}",
       "m.yaml:4:11: a cone shows a rigid body, and `c` is not under `bodies`"},
      {"{c: {kind: rod, of: [b]}}", "`of`"},
      {"{c: {kind: rod}}", "a rod needs `through`"},
      {"{b: {kind: disc, axis: w}}", "`axis` must be `x`, `y` or `z`"},
      {"{b: {kind: ball, length: 1}}", "`length`"},
      {"{b: {kind: box, size: 1}}", "must be a list"},
      {"{q: {kind: point}}", "a point needs `at`"}};
  for (const auto& [drawing, message] : faults) {
    EXPECT_THAT(Refusal(InSpace("[1, 1, 1]", drawing)), HasSubstr(message));
  }
}

TEST(Placement, ASolidIsHeldWhereItWasGripped) {
  const auto system = OrFail(CompileModel("physical-pendulum"));
  const Values values = OrFail(ResolveValues(system->model()));
  // The stick's upper end, which is on the other side of the nail from its centre.
  const Drag drag = {.shape = "stick", .x = -0.06, .y = 0.08, .grip = {0, 0, 0.5}};
  EXPECT_NEAR(OrFail(PlaceBody(system->model(), values, drag))[0], std::atan2(3, 4), 1e-6);
}

TEST(Placement, MovesAFreeParticleAcrossTheView) {
  const auto system = OrFail(CompileModel("charge-in-magnetic-field"));
  const auto axes = Picture("charge-in-magnetic-field").sketch().space().value().axes;
  const auto placed =
      OrFail(PlaceBody(system->model(), OrFail(ResolveValues(system->model())), {"charge", 2, -3}));
  const auto along = [&](int k) { return 2 * axes[k][0] - 3 * axes[k][1]; };
  EXPECT_THAT(placed, Near3(along(0), along(1), along(2), 1e-6));
}

TEST(Placement, TurnsAFreeBodyByItsStartingAnglesInAnyView) {
  const std::string text = R"(
bodies: {b: {mass: 1, inertia: [1, 2, 2.5], position: [0, 0, 0], orientation: free, points: {p: [1, 2, 2]}}}
outputs: {across: p_x, away: p_y}
initial: {b_w2: 5})";
  const auto system = OrFail(CompileModel(text));
  const Model& model = system->model();
  const Values values = OrFail(ResolveValues(model));
  const auto axes = Picture(text).sketch().space().value().axes;
  // Seen from straight above.
  const auto placed = OrFail(PlaceBody(model, values, {"p", -1.5, 0.7, axes[0], axes[1]}));
  std::vector<Setting> settings;
  for (const Quantity& each : StartFrom(model, values, placed).GivenStart()) {
    settings.push_back({each.name, NumberText(each.value)});
  }
  const Trajectory start = Simulate(text, {.end_time = 0}, settings);
  EXPECT_THAT((std::vector{start.Last("across"), start.Last("away"), start.Last("b_w2")}),
              Near3(-1.5, 0.7, 5, 1e-6));
}

TEST(Energies, OfAHamiltonianWithAVectorPotentialAreTheTrueOnes) {
  const Picture picture("charge-in-crossed-fields", 0.6);
  const double y = Simulate("charge-in-crossed-fields", {.end_time = 0.6}).Last("y");
  EXPECT_NEAR(picture.ValueOf(picture.sketch().potential()), -1.5 * y, 1e-13);
}

}  // namespace
}  // namespace atwood
