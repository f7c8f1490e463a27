// What the instruments make of their arguments, good and bad.

#include <string>
#include <vector>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/harness/files.h"
#include "tests/harness/models.h"
#include "tests/harness/process.h"

namespace atwood::harness {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

// The last of each case is what the message must say, and the others go after `command`.
void ExpectRefusals(const std::vector<std::string>& command,
                    const std::vector<std::vector<std::string>>& cases) {
  for (const std::vector<std::string>& each : cases) {
    std::vector<std::string> arguments = command;
    arguments.insert(arguments.end(), each.begin(), each.end() - 1);
    const Ended ended = Atwood(arguments);
    SCOPED_TRACE(testing::PrintToString(arguments));
    EXPECT_EQ(ended.exit_code, 2);
    EXPECT_EQ(ended.out, "");
    EXPECT_THAT(ended.err, HasSubstr(each.back()));
  }
}

std::vector<double> AxisValues(const std::string& axis) {
  const Ended sweep =
      Atwood({"sweep", "--vary", axis, "-", "--format", "csv"}, {.input = kOscillator});
  const std::vector<std::string> lines = Lines(sweep.out);
  std::vector<double> values;
  for (size_t i = 1; i < lines.size(); ++i) values.push_back(std::stod(lines[i]));
  return values;
}

TEST(InstrumentInput, AnAxisIsARangeOrAListOfValuesAsInAModel) {
  EXPECT_THAT(AxisValues("x=-1:1:5"), ElementsAre(-1, -0.5, 0, 0.5, 1));
  EXPECT_THAT(AxisValues("k = 1 : 100 N/m : 3 : log"), ElementsAre(1, 10, 100));
  EXPECT_THAT(AxisValues("x'=25 cm/s, max(2, 3),-1"), ElementsAre(0.25, 3, -1));
  EXPECT_THAT(AxisValues("m=7"), ElementsAre(7));
}

TEST(InstrumentInput, ABadGridIsRefusedWithItsFault) {
  ExpectRefusals({"sweep", "swinging-atwood"},
                 {{"--vary is required"},
                  {"--vary", "M=", "the grid is empty"},
                  {"--vary", "M=1:2:0", "the grid is empty"},
                  {"--vary", "M=1:2:100000", "the grid is too large"},
                  {"--vary", "M=1:2:2000", "--vary", "m=1:2:2000", "the grid is too large"},
                  {"--vary", "M=1", "--vary", "m=1", "--vary", "g=1", "3 axes"},
                  {"--vary", "M=1", "--vary", "M=2", "on both axes"},
                  {"--vary", "thta=1,2", "did you mean `theta`?"},
                  {"--vary", "M=1 m,2 m", "`M`"},
                  {"--vary", "M=0:2:3:log", "logarithmic"},
                  {"--vary", "M", "NAME=FIRST:LAST:COUNT"},
                  {"--vary", "M=1:2", "NAME=FIRST:LAST:COUNT"},
                  {"--vary", "M=1:2:3:lin", "NAME=FIRST:LAST:COUNT"},
                  {"--vary", "M=1:2:0.1", "whole number"},
                  {"--vary", "M=1,2", "--until", "-1", "end time"},
                  {"--vary", "M=1,2", "--preset", "chaos", "`chaos`"}});
}

TEST(InstrumentInput, ABadSectionIsRefusedWithItsFault) {
  ExpectRefusals(
      {"poincare", "swinging-atwood"},
      {{"--stroboscopic", "give the period"}, {"--section", "thta = 0", "did you mean `theta`?"}});
  ExpectRefusals({"poincare", "swinging-atwood", "--section", "theta = 0"},
                 {{"--energy", "-5 J", "energy"},
                  {"--energy", "3 kg", "energy"},
                  {"--direction", "up", "rising"},
                  {"--crossings", "0", "crossings"},
                  {"--crossings", "many", "whole number"},
                  {"--starts", "0", "starts"},
                  {"--starts", "1e99", "whole number"},
                  {"--starts", "2", "--vary", "r=1,2", "--starts"},
                  {"--vary", "r=1:2:5000", "the grid is too large"},
                  {"--adjust", "phi'", "`phi'`"}});
}

TEST(InstrumentInput, OtherFaultsAreRefusedByName) {
  ExpectRefusals({}, {{"modes", "atwood", "no equilibrium"},
                      {"modes", "pendulum", "--set", "thta=1", "did you mean `theta`?"},
                      {"modes", "pendulm", "`atwood models` lists the catalogue"},
                      {"lyapunov", "pendulum", "--until", "0", "end time"},
                      {"lyapunov", "pendulum", "--every", "often", "--every takes a time"},
                      {"compare", "pendulum", "--methods", "", "no methods"},
                      {"compare", "pendulum", "--methods", "auto,rk5", "unknown method `rk5`"},
                      {"compare", "pendulum", "--methods", "rk4:fine", "the step in --methods"},
                      {"compare", "pendulum", "--methods", "rk4:0", "the step must be"},
                      {"compare", "rolling-disk", "--methods", "verlet", "cannot keep"},
                      {"run", "pendulum", "--trust", "0", "tolerance"},
                      {"run", "pendulum", "--trust", "-1", "tolerance"},
                      {"run", "pendulum", "--trust", "nan", "tolerance"},
                      {"run", "pendulum", "--trust=lots", "--trust takes a number"},
                      {"run", "pendulum", "--trust", "lots", "lots"}});
}

TEST(InstrumentInput, AMistakeInTheModelIsShownInPlace) {
  for (const std::string command : {"sweep", "poincare", "lyapunov", "modes", "compare"}) {
    std::vector<std::string> arguments = {command, "-"};
    if (command == "sweep") arguments.emplace_back("--vary=theta=1,2");
    const Ended ended = Atwood(arguments, {.input = kMisspelt});
    EXPECT_EQ(ended.exit_code, 2) << command;
    EXPECT_THAT(ended.err, HasSubstr("3 | potential: -10*cos(thta)")) << command;
  }
}

TEST(InstrumentInput, TrustTakesANumberAndNeverTheModel) {
  const Ended last = Atwood({"run", "pendulum", "--until", "1", "--trust"});
  EXPECT_THAT(last.err, HasSubstr("within 1e-06"));
  const Ended first = Atwood({"run", "--trust", "pendulum", "--until", "1"});
  EXPECT_EQ(first.exit_code, 0);
  EXPECT_EQ(first.out, last.out);
  EXPECT_THAT(Atwood({"run", "--trust", "1e-3", "pendulum"}).err, HasSubstr("within 0.001"));
}

}  // namespace
}  // namespace atwood::harness
