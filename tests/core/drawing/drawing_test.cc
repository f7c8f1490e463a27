#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>
#include <map>
#include <string>
#include <vector>

#include "core/drawing/placement.h"
#include "core/model/catalog.h"
#include "tests/core/drawing/picture.h"

namespace atwood {
namespace {

using ::testing::DoubleNear;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

constexpr char kBob[] = R"(
parameters: {m: 2, g: 9, l: 3}
coordinates: [theta]
particles: {bob: {mass: m, position: [l*sin(theta), -l*cos(theta)]}}
gravity: [0, -g]
initial: {theta: 0.5, theta': 2}
outputs: {push: m*theta''}
)";

TEST(Sketch, ParticlesGetBodiesWeightsAndTheRodsThatTheyImply) {
  const Picture bob(kBob);
  EXPECT_THAT(bob.At("bob"), Near(3 * std::sin(0.5), -3 * std::cos(0.5)));
  EXPECT_THAT(bob.Of(bob.Named("weight on bob").vector), Near(0, -18));
  EXPECT_NEAR(bob.ValueOf(bob.sketch().kinetic()), 36, 1e-12);
  EXPECT_NEAR(bob.ValueOf(bob.sketch().potential()), -54 * std::cos(0.5), 1e-12);
  EXPECT_EQ(bob.Count(ShapeKind::kPivot), 1);
  EXPECT_EQ(Picture("double-pendulum").Count(ShapeKind::kRod), 2);
}

TEST(Sketch, ATrailIsTrueOrFalseInAnyCase) {
  const std::string body = std::string(kBob) + "drawing: {a: {kind: body, at: bob, trail: ";
  EXPECT_TRUE(Picture(body + "TRUE}}").Named("a").trail);
  EXPECT_FALSE(Picture(body + "False}}").Named("a").trail);
}

TEST(Sketch, AConstraintOnADistanceIsARodOrAString) {
  const auto with = [](const std::string& constraint) {
    return Picture(
        "{coordinates: [x, y], particles: {bob: {mass: 1, position: [x, y]}}, gravity: [0, -9],"
        " initial: {x: 0.6, y: -0.8}, constraints: {c: " +
        constraint + "}}");
  };
  EXPECT_EQ(with("x^2 + y^2 = 1").Count(ShapeKind::kRod), 1);
  EXPECT_EQ(with("x^2 + y^2 <= 1").Count(ShapeKind::kString), 1);
  for (const char* other : {"x^2 + y^2 >= 1", "x + y = -0.2"}) {
    EXPECT_EQ(with(other).Count(ShapeKind::kRod) + with(other).Count(ShapeKind::kString), 0);
  }
}

TEST(Sketch, GravityPointsDownAndAModelWithNoParticlesHasNoShapes) {
  EXPECT_THAT(Picture("{coordinates: [x], particles: {b: {mass: 1, position: [x]}}, gravity: [9],"
                      " initial: {x: 2}}")
                  .At("b"),
              Near(0, -2));
  EXPECT_TRUE(
      Picture("{coordinates: [x], kinetic: x'^2, initial: {x: 2}}").sketch().shapes().empty());
}

TEST(Sketch, ShapesMayUseColumnsAndOneAnother) {
  const Picture picture(std::string(kBob) + R"(drawing:
  wheel: {kind: pulley, at: [1, l], radius: l/4}
  bob: {kind: block, at: [theta, theta']}
  line: {kind: string, through: [[0, 0], wheel, bob]}
  arrow: {kind: force, at: bob, vector: [push, t]}
  arc: {kind: curve, at: [s, s^2], along: s, from: 1, to: l})");
  EXPECT_THAT(picture.At("line", 2), Near(0.5, 2));
  EXPECT_THAT(picture.At("weight on bob"), Near(0.5, 2));
  EXPECT_EQ(picture.ValueOf(picture.Named("line").points[1].radius), 0.75);
  EXPECT_THAT(picture.Of(picture.Named("arrow").vector), Near(-6 * std::sin(0.5), 0));
  EXPECT_THAT(picture.At("arc", 24), Near(2, 4));
  EXPECT_EQ(picture.Count(ShapeKind::kRod), 0);
}

TEST(Sketch, EveryCatalogueModelHasABodyAndOnlyFiniteNumbers) {
  for (const CatalogFile& file : Catalog()) {
    const Picture picture(std::string(file.name), 0.7);
    EXPECT_GT(picture.Count(ShapeKind::kBody) + picture.Count(ShapeKind::kBlock), 0) << file.name;
    for (const Shape& shape : picture.sketch().shapes()) {
      for (const ShapePoint& point : shape.points) {
        EXPECT_TRUE(std::isfinite(picture.Of(point.position)[0] + picture.Of(point.position)[1]));
      }
    }
  }
}

TEST(DrawingSection, AFaultHasItsPlaceAndTheWayOut) {
  const std::map<std::string, std::string> faults = {
      {"{kind: rope}", "m.yaml:8:21: unknown kind of shape `rope`; the kinds are"},
      {"{at: [0, 0]}", "`a` needs `kind`"},
      {"{kind: pulley, at: [0, 0]}", "a pulley needs `radius`"},
      {"{kind: body}", "a body needs `at`"},
      {"{kind: rod, through: [bob]}", "at least two points"},
      {"{kind: rod, through: [bbo, [0, 0]]}", "did you mean `bob`"},
      {"{kind: pivot, at: [theta'', 0]}", "name the formula under `outputs`"},
      {"{kind: pivot, at: [0, 0, 0, 0]}", "1 to 3 components"},
      {"{kind: pivot, at: bob, radius: 1}", "`radius`"},
      {"{kind: body, at: bob, trail: maybe}", "`true` or `false`"},
      {"{kind: curve, at: [l, l], along: l, from: 0, to: 1}", "already has a meaning"}};
  for (const auto& [shape, message] : faults) {
    EXPECT_THAT(Refusal(std::string(kBob) + "drawing: {a: " + shape + "}"), HasSubstr(message));
  }
}

TEST(Sketch, AParticleHangsFromASupportThatIsNotTheOrigin) {
  const Picture shaken(R"(
coordinates: [a, b]
particles:
  shaken: {mass: 1, position: [0.3*sin(5*t) + 2*sin(a), -2*cos(a)]}
  raised: {mass: 2, position: [4 + 3*sin(b), 3*(1 - cos(b))]}
initial: {a: 0.2, b: 0.4})",
                       0.5);
  EXPECT_EQ(shaken.Count(ShapeKind::kRod), 2);
  EXPECT_THAT(shaken.At("link 1"), Near(0.3 * std::sin(2.5), 0, 1e-14));
  EXPECT_THAT(shaken.At("link 2"), Near(4, 3, 1e-14));

  const Picture four_bar(R"(
coordinates: [x1, y1, x2, y2]
particles: {p: {mass: 1, position: [x1, y1]}, q: {mass: 2, position: [x2, y2]}}
constraints:
  crank: x1^2 + y1^2 = 1
  coupler: (x2 - x1)^2 + (y2 - y1)^2 = 6.25
  rocker: (x2 - 2.5)^2 + (y2 + 1)^2 = 9
initial: {x1: 1, y1: 0, x2: 2.5, y2: 2})");
  EXPECT_EQ(four_bar.Count(ShapeKind::kRod), 3);
  EXPECT_EQ(four_bar.Count(ShapeKind::kPivot), 2);
  EXPECT_THAT(four_bar.At("link 3"), Near(2.5, -1, 1e-14));
}

std::vector<double> Placed(const std::string& name, const std::string& shape, double x, double y) {
  const auto system = OrFail(CompileModel(name));
  return OrFail(PlaceBody(system->model(), OrFail(ResolveValues(system->model())), {shape, x, y}));
}

TEST(Placement, BringsABodyAsNearAsItCanGo) {
  EXPECT_THAT(Placed("elastic-pendulum", "bob", -0.6, -0.8), Near(1, -std::atan2(0.6, 0.8), 1e-6));
  EXPECT_THAT(Placed(kBob, "bob", 10, 0), ElementsAre(DoubleNear(M_PI / 2, 1e-6)));
  const std::vector<double> angles = Placed("double-pendulum", "lower", 0.5, -1.2);
  EXPECT_NEAR(std::sin(angles[0]) + 0.8 * std::sin(angles[1]), 0.5, 1e-6);
  EXPECT_NEAR(std::cos(angles[0]) + 0.8 * std::cos(angles[1]), 1.2, 1e-6);
}

TEST(Placement, KeepsConstraintsAndSetsOffNoStop) {
  const std::vector<double> rod = Placed("pendulum-cartesian", "bob", 3, -4);
  EXPECT_THAT(rod, Near(0.48, -0.64, 1e-5));
  EXPECT_NEAR(std::hypot(rod[0], rod[1]), 0.8, 1e-14);
  EXPECT_THAT(Placed("slack-string", "bob", 0.3, -0.2), Near(0.3, -0.2, 1e-6));
  EXPECT_THAT(Placed("slack-string", "bob", 3, -4), Near(0.6, -0.8, 1e-2));
  // Short of the stop by more than six digits can round away.
  EXPECT_THAT(Placed("atwood", "left", 0, -9)[0], DoubleNear(3.95, 0.0499));
  EXPECT_THROW(Placed("atwood", "string", 0, 0), std::runtime_error);
}

TEST(Placement, FollowsAnOutputOfTheCoordinatesAndRefusesAnyOther) {
  const std::string model = R"(
coordinates: [x]
lagrangian: x'^2/2 - x
initial: {x: 1}
outputs: {twice: 2*x, push: x''}
drawing: {a: {kind: body, at: [twice, 0]}, b: {kind: body, at: [push, 0]}})";
  EXPECT_THAT(Placed(model, "a", 5, 0), ElementsAre(DoubleNear(2.5, 1e-6)));
  EXPECT_THAT([&] { Placed(model, "b", 5, 0); },
              testing::ThrowsMessage<std::runtime_error>(HasSubstr("`b` cannot be dragged")));
}

TEST(Energies, AreTheTrueOnesWhereASupportIsDriven) {
  const Picture hoop("bead-on-rotating-hoop");
  const double angle = 20 * M_PI / 180, speed = 6 * 0.5 * std::sin(angle);
  EXPECT_NEAR(hoop.ValueOf(hoop.sketch().kinetic()), 0.1 * speed * speed / 2, 1e-14);
  EXPECT_NEAR(hoop.ValueOf(hoop.sketch().potential()), -0.1 * 9.81 * 0.5 * std::cos(angle), 1e-14);
}

TEST(CatalogueDrawing, TheSwingingMachinesStringKeepsItsLength) {
  for (const std::string name : {"", "-chaotic", "-crash", "-smile", "-runaway"}) {
    const auto length_at = [&](double time) {
      const Picture picture("swinging-atwood" + name, time);
      const auto bob = picture.Of(picture.Named("bob").points[0].position);
      const double height = picture.Of(picture.Named("counterweight").points[0].position)[1];
      EXPECT_LT(height, -0.4) << name;
      return std::hypot(bob[0], bob[1]) - height;
    };
    for (const double time : {0.3, 1.1, 3.7}) EXPECT_NEAR(length_at(time), length_at(0), 1e-9);
  }
}

}  // namespace
}  // namespace atwood
