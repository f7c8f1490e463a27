// Models that read one way and were meant in another.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <string>
#include <tuple>
#include <vector>

#include "absl/strings/str_cat.h"
#include "core/model/catalog.h"
#include "core/model/reader/model_reader.h"
#include "core/model/values.h"
#include "tests/core/harness.h"

namespace atwood {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

std::string AtwoodWith(const std::string& parameters) {
  return absl::StrCat("parameters: {", parameters, "}\ncoordinates: [x]\ninitial: {x: 0}\n",
                      "lagrangian: (M + m)*x'^2/2 + (M - m)*g*x\nduration: 1\n");
}

std::string Pendulum(const std::string& parameters) {
  return absl::StrCat("parameters: {", parameters, "}\ncoordinates: [theta]\ninitial: {theta: 1}\n",
                      "lagrangian: m*l^2*theta'^2/2 + m*g*l*cos(theta)\nduration: 1\n");
}

std::string Falling(const std::string& parameters, const std::string& start) {
  return absl::StrCat("parameters: {", parameters, "}\ncoordinates: [y]\ninitial: {", start, "}\n",
                      "lagrangian: m*y'^2/2 - m*g*y\nduration: 1\n");
}

std::vector<std::string> Notices(const std::string& text) {
  std::vector<std::string> causes;
  for (const Diagnostic& notice : OrFail(ReadModel(text, "m.yaml")).notices) {
    causes.push_back(notice.cause);
  }
  return causes;
}

TEST(UnitOrProduct, IsRefusedWhereOnlyTheProductFits) {
  EXPECT_THAT(Refusal(AtwoodWith("m: 1 kg, M: 3 m, g: 9.81 m/s^2")),
              AllOf(HasSubstr("m.yaml:1:"), HasSubstr("`3*m`"), HasSubstr("`300 cm`")));
  EXPECT_THAT(Refusal(Falling("m: 1 kg, g: 9.81 m/s^2, h: 2 m", "y: 2 h")),
              AllOf(HasSubstr("`2*h`"), HasSubstr("`7200 s`")));
  EXPECT_THAT(Refusal("parameters: {m: 1 kg, g: 9.81 m/s^2, a: 2 g}\ncoordinates: [y]\n"
                      "initial: {y: 0 m}\nlagrangian: m*y'^2/2 - m*(g + a)*y\nduration: 1"),
              AllOf(HasSubstr("`2*g`"), HasSubstr("`0.002 kg`")));
  // No sum compares a with g here, but L must be an energy.
  EXPECT_THAT(Refusal("parameters: {m: 1 kg, g: 9.81 m/s^2, a: 2 g}\ncoordinates: [y]\n"
                      "initial: {y: 0 m}\nlagrangian: m*y'^2/2 - m*a*y\nduration: 1"),
              HasSubstr("`2*g`"));
  EXPECT_THAT(Refusal("parameters: {m: 1 kg, g: 9.81 m/s^2, W: 2 m g}\ncoordinates: [y]\n"
                      "initial: {y: 0 m}\nlagrangian: m*y'^2/2 - W*y\nduration: 1"),
              HasSubstr("`2*m*g`"));
}

TEST(UnitOrProduct, IsRefusedWhereTheModelHasNoOtherUnits) {
  EXPECT_THAT(Refusal(AtwoodWith("m: 1, M: 3 m, g: 9.81")), HasSubstr("`3*m`"));
  EXPECT_THAT(Refusal(Falling("m: 1, g: 9.81, h: 2", "y: 2 h")), HasSubstr("`2*h`"));
  EXPECT_THAT(Refusal(AtwoodWith("m: 1, M: 3, g: 9.81"), {}, {{"M", "3 m"}}), HasSubstr("`3*m`"));
}

// No formula says what dimension `more` has.
std::string FallingBeside(const std::string& more) {
  return Falling("m: 1 kg, g: 9.81 m/s^2, h: 20 m, " + more, "y: 0.5 m");
}

TEST(UnitOrProduct, IsRefusedWhereTheFormulasCannotTell) {
  for (const auto& [value, product, unit] : {std::tuple("a: 2 g", "`2*g`", "`0.002 kg`"),
                                             {"M: 3 m", "`3*m`", "`300 cm`"},
                                             {"Mcart: 3 m", "`3*m`", "`300 cm`"},
                                             {"H: 2 h", "`2*h`", "`7200 s`"},
                                             {"F: 2 mg", "`2*m*g`", " kg`"},
                                             {"W: 2 m g", "`2*m*g`", "`0.002 kg m`"},
                                             {"A: 1 cm, B: 2 A", "`2*A`", "`2`"},
                                             {"N: 20 N, f: 0.3 N", "`0.3*N`", "`0.3`"}}) {
    EXPECT_THAT(Refusal(FallingBeside(value)), AllOf(HasSubstr(product), HasSubstr(unit)));
  }
  EXPECT_THAT(Refusal(Falling("m: 1 kg, h: 3, g: 9.81", "y: 2 h")), HasSubstr("`2*h`"));
  EXPECT_THAT(Refusal(FallingBeside("M: 2"), {}, {{"M", "3 m"}}), HasSubstr("`3*m`"));
  for (const std::string name : {"M", "B"}) {
    EXPECT_THAT(Refusal(absl::StrCat("parameters: {m: 1, k: 4 N/m, ", name, ": 3 m}\n",
                                     "coordinates: [x]\ninitial: {x: 1}\nduration: 1\n",
                                     "lagrangian: ", name, "*x'^2/2 - k*x^2/2")),
                HasSubstr("`3*m`"));
  }
}

TEST(UnitOrProduct, KeepsItsUnitWhereNoProductIsPlausible) {
  for (const char* value :
       {"l: 2 m", "x0: 0.5 m", "max_height: 3 m", "M: 300 g", "m2: 5 mg", "T: 2 h",
        "k: 4 N/m, cargo: 2 kg", "s: 2 m, v0: 3 m/s, tau: 2 s", "c: 1, d: 3 cm", "N: 3, F: 2 N"}) {
    EXPECT_EQ(Refusal(FallingBeside(value)), "") << value;
  }
  EXPECT_EQ(Refusal(Pendulum("m: 200 g, l: 2 m, g: 9.81")), "");
}

TEST(UnitOrProduct, OnlyANameForTheProductPutsACommonUnitInDoubt) {
  for (const char* value : {"mount_height: 3 m", "moon_radius: 1737000 m", "payload_arm: 3 m",
                            "mesh: 3 m", "mass_offset: 2 m", "x_m: 2 m", "dm: 5 g", "bob: 200 g",
                            "day: 24 h", "half_life: 6 h", "s: 2 m, pulse: 1 s"}) {
    EXPECT_EQ(Refusal(FallingBeside(value)), "") << value;
  }
  for (const char* value : {"m_cart: 3 m", "cart_mass: 3 m", "mbob: 3 m", "payload: 3 m",
                            "max_a: 2 g", "accel: 2 g", "top: 2 h", "s: 2 m, d: 3 s"}) {
    EXPECT_THAT(Refusal(FallingBeside(value)), HasSubstr("do not tell which")) << value;
  }
  EXPECT_THAT(Refusal("parameters: {m: 1 kg, g: 9.81, boost: 2 g}\ncoordinates: [y]\n"
                      "initial: {y: 1 cm}\nlagrangian: m*y'^2/2 - m*boost*y\nduration: 1"),
              HasSubstr("`2*g`"));
}

TEST(UnitOrProduct, TheDurationIsATime) {
  EXPECT_EQ(Refusal("parameters: {m: 1 kg, h: 2 m, trip: 2 h}\ncoordinates: [y]\n"
                    "initial: {y: h}\nlagrangian: m*y'^2/2\nduration: trip/2"),
            "");
}

TEST(UnitOrProduct, AUnitThatFitsStays) {
  for (const char* parameters : {"m: 1 kg, l: 2 m, g: 9.81 m/s^2",
                                 "m: 500 g, l: 2 m, g: 9.81 m/s^2", "m: 1 kg, l: 2 m, g: 9.81"}) {
    const Model model = OrFail(ReadModel(Pendulum(parameters), "m.yaml"));
    EXPECT_EQ(OrFail(ResolveValues(model)).parameters[1].value, 2) << parameters;
    EXPECT_THAT(model.notices, IsEmpty()) << parameters;
  }
  EXPECT_EQ(Refusal(AtwoodWith("m: 100 g, M: 300 g, g: 9.81 m/s^2")), "");
  EXPECT_EQ(Refusal(Falling("m: 1 kg, g: 9.81 m/s^2", "y: 2 m, y': 3 m/s")), "");
}

TEST(Dimensions, TermsThatDifferAreNamed) {
  EXPECT_THAT(Notices("parameters: {m: 1 kg, k: 3 N/m}\ncoordinates: [x]\ninitial: {x: 1 cm}\n"
                      "lagrangian: m*x'^2/2 - k*x"),
              ElementsAre(AllOf(HasSubstr("`m*x'^2/2` (in J)"), HasSubstr("`k*x` (in N)"))));
  EXPECT_THAT(Notices("parameters: {m: 1 kg, E: 3 J}\ncoordinates: [x]\ninitial: {x: 1 cm}\n"
                      "lagrangian: m*x'^2/2 - E*cos(x)"),
              ElementsAre(HasSubstr("needs a pure number")));
  EXPECT_THAT(Notices("parameters: {m: 1, k: 3}\ncoordinates: [x]\ninitial: {x: 1}\n"
                      "lagrangian: m*x'^2/2 - k*x - cos(x)"),
              IsEmpty());
}

TEST(Dimensions, TheCatalogueHasNoNotice) {
  for (const CatalogFile& file : Catalog()) {
    EXPECT_THAT(Notices(std::string(file.text)), IsEmpty()) << file.name;
  }
}

TEST(Components, AShortPositionCannotMissGravityUnseen) {
  const auto with = [](const std::string& particles) {
    return absl::StrCat("parameters: {g: 9.81}\ncoordinates: [x, y]\ninitial: {x: 0, y: 1}\n",
                        "gravity: [0, -g]\nduration: 1\nparticles: ", particles);
  };
  EXPECT_THAT(Refusal("parameters: {g: 9.81}\ncoordinates: [y]\ninitial: {y: 1}\nduration: 1\n"
                      "gravity: [0, -g]\nparticles: {ball: {mass: 1, position: [y]}}"),
              AllOf(HasSubstr("`gravity` does nothing to `ball`"), HasSubstr("[0, y]")));
  EXPECT_THAT(Refusal(with("{a: {mass: 1, position: [0, x]}, b: {mass: 1, position: [y]}}")),
              HasSubstr("does nothing to `b`"));
  // A cart on the level.
  EXPECT_THAT(Notices(with("{cart: {mass: 1, position: [x]}, bob: {mass: 1, position: [x, y]}}")),
              IsEmpty());
}

}  // namespace
}  // namespace atwood
