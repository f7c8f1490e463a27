#include "core/data/table_reader.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "tests/core/harness.h"

namespace atwood {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

std::vector<WantedColumn> Wanted(const std::string& second = "theta") {
  return {{"r", "`r`", Dimension{{0, 1}}}, {second, "the second", std::nullopt}};
}

// Each entry as "time:value", in order of time and column, or the fault.
std::string Entries(const std::string& file, const std::vector<WantedColumn>& wanted = Wanted(),
                    const std::vector<ColumnChoice>& choices = {}) {
  const std::vector<std::string> coordinates = {"x", "q"};
  std::vector<TableEntry> taken;
  const auto report =
      ReadMotionTable(file, wanted, [&](const TableEntry& entry) { taken.push_back(entry); },
                      {choices, coordinates});
  std::ranges::sort(taken, {}, [](const TableEntry& e) { return std::pair(e.time, e.column); });
  std::vector<std::string> entries;
  entries.reserve(taken.size());
  for (const TableEntry& entry : taken)
    entries.push_back(absl::StrCat(entry.time, ":", entry.value));
  return report.ok() ? absl::StrJoin(entries, " ") : std::string(report.status().message());
}

std::string Utf16(const std::u16string& text, bool big_endian) {
  std::string bytes;
  for (const char16_t unit : u"\ufeff" + text) {
    const auto high = static_cast<char>(unit >> 8), low = static_cast<char>(unit & 0xff);
    bytes += big_endian ? std::string{high, low} : std::string{low, high};
  }
  return bytes;
}

constexpr char kRead[] = "0:1 0:2 0.5:1.25 0.5:-3";

TEST(TableReader, ReadsEachProgramsLayout) {
  const std::vector<std::string> files = {
      "t,r,theta\n0,1,2\n0.5,1.25,-3",
      "mass A\nt\tv\tr\tθ\n0\t\t1\t2\n5.0E-1\t\t1.25E0\t-3\t\n",
      "\"Time (s)\";\"r (cm)\";\"theta (rad)\"\r\n0;100;2\r\n0,5;125;-3\r\nNaN;NaN;NaN\r\n",
      "\"Time (s)\",\"r\",\"theta\"\n\"0\",\"1\",\"2\"\n\"0,5\",\"1,25\",\"-3\"\n",
      "Data Set 1:Time(ms),Data Set 1:r(m),Data Set 1:theta(rad)\r0,1,2\r500,1.25,-3\r",
      "\ufeffTime (s) Run #1,r (m) Run #1,theta (rad) Run #1\n0,1,2\n0.5,1.25,-3\n",
      ("Time (s) Run #1,r (m) Run #1,Time (s) Run #2,r Run #2,theta Run #2\n"
       "7,7,0,1,2\n,,.5,1.25,-3\n"),
      "# M = 3 m = 1\n# t [s]  theta [rad]  r [m]\n  0.0   2.0  1.0\n  0.5  -3.0  1.25\n",
      "# t theta r\n0,2,1\n0.5,-3,1.25\n",
      "t,theta,r\n0 2 1\n0.5 -3 1.25\n",
      "0.0D+00 1.0D+00 2.0D+00 9\n5.0D-01 1.25D+00 −3 9\n",
      "0 1 2\n0,5 1,25 -3\n",
      "My results\n\n0, 1, 2\n0.5, 1.25, -3\n",
      "sep=;\nLab 4;;\nM;3;1\n;;\nr;t;theta\n1;0;2\n1.25;0.5;-3\n;;\nmean;end;\n",
      ",t,r,theta\n0,0.0,1,2\n1,0.5,1.25,-3\n",
      ";0;1;2\n;0,5;1,25;-3\n",
      "t,r,theta\nms,cm,rad\n0,100,2\n500,125,-3\n",
      "t r theta\n(s) (cm) (rad)\n0 100 2\n0.5 125 -3\n",
      "t,r,theta\n,cm,\n0,100,2\n0.5,125,-3\n",
      "T (S);R（CM）;THETA (RAD)\n0;100;2\n0,5;125;-3\n",
      "time_s,r_cm,theta_rad\n0,100,2\n0.5,125,-3\n",
      "t / sec,r/mm,\"Angle theta, radians\"\n0,1000,2\n0.5,1250,-3\n",
      "T (J),Time,R,$\\theta(t)$,note\n9,0,1,2,\"a, \"\"b\"\"\"\n9,0.5,1.25,-3,c\n",
      "t,r_dot,r error,r,theta (rad),theta (deg)\n0,9,9,1,2,9\n0.5,9,9,1.25,-3,9\n",
      "| t | r | theta |\n|---|---|---|\n| 0 | 1 | 2 |\n| 0.5 | 1.25 | -3 |\n",
      "t\t\tr\ttheta\n0\t1\t\t\t2\n0.5\t1.25\t\t\t-3\n",
      "t,r,theta\n0,1,2\n# restart\nt,r,theta\n0.5,1.25,-3\n",
      "t,0,0.5\ntheta,2,-3\nr (cm),100,125\n",
      Utf16(u"t\tr\tθ\r\n0\t1\t2\r\n0,5\t1,25\t-3\r\n", false),
      Utf16(u"t,r,θ\n0,1,2\n0.5,1.25,-3", true),
      "Versuch \x81\x8d\nt;r;theta\n0;1;2\n0,5;1,25;-3\n",
      "t,r,theta\n=\"0\",\u00a01\u00a0,2\u200b\n=\"0.5\",\"1.25\"\u00a0,-3\n",
      "t;r (\xb5m);theta\n0;1e6;2\n0,5;1,25e6;-3\n",
  };
  for (const std::string& file : files) EXPECT_EQ(Entries(file), kRead) << file;
}

TEST(TableReader, PassesOverDefaultHeadersAndRowNumbers) {
  for (const char* file :
       {",0,1,2\n0,0.0,1.0,2.0\n1,0.5,1.25,-3.0\n", "0,1,2\n0.0,1.0,2.0\n0.5,1.25,-3.0\n",
        ";0;1;2\n0;0,0;1,0;2,0\n10;0,5;1,25;-3,0\n",
        ",Unnamed: 0,0,1,2\n0,0,0.0,1.0,2.0\n1,1,0.5,1.25,-3.0\n",
        "Unnamed: 0,t,r,theta\n0,0.0,1.0,2.0\n1,0.5,1.25,-3.0\n",
        ",0,1\n0.0,1.0,2.0\n0.5,1.25,-3.0\n", "t,0,1\n0.0,1.0,2.0\n0.5,1.25,-3.0\n",
        ",theta,r\n0.0,2.0,1.0\n0.5,-3.0,1.25\n",
        "     t  theta     r\n0  0.0    2.0  1.00\n1  0.5   -3.0  1.25\n",
        "     0     1    2\n0  0.0  1.00  2.0\n1  0.5  1.25 -3.0\n",
        "\"\",\"V1\",\"V2\",\"V3\"\n\"1\",0,1,2\n\"2\",0.5,1.25,-3\n",
        ",0.00,1.00,2.00\n0.00,0.00,1.00,2.00\n1.00,0.50,1.25,-3.00\n",
        "0.0,1.0,2.0\n0.0,1.0,2.0\n0.5,1.25,-3.0\n", "Var1,Var2,Var3\n0,1,2\n0.5,1.25,-3\n"}) {
    EXPECT_EQ(Entries(file), kRead) << file;
  }
  const std::vector<WantedColumn> r = {Wanted()[0]};
  EXPECT_EQ(Entries("0,0.0,7.0\n1,0.5,8.0\n2,1.0,6.0\n", r), "0:7 0.5:8 1:6");
  EXPECT_EQ(Entries(",0,1,2,3,4,5\n0,0.0,0.5,1.0,1.5,2.0,2.5\n1,7.0,8.0,9.0,8.0,7.0,6.0\n", r),
            "0:7 0.5:8 1:9 1.5:8 2:7 2.5:6");
  // "0,1" is a row if the motion goes on from it, and otherwise a header.
  EXPECT_EQ(Entries("0,1\n1.0,0.9\n2.0,0.7\n3.0,0.4\n4.0,0.1\n", r), "0:1 1:0.9 2:0.7 3:0.4 4:0.1");
  EXPECT_EQ(Entries("0,1\n1.0,5.9\n2.0,5.7\n3.0,5.4\n4.0,5.1\n", r), "1:5.9 2:5.7 3:5.4 4:5.1");
  EXPECT_THAT(Entries("0,0.0,2.0\n1,2.0,2.0\n2,4.0,2.0\n", r), HasSubstr("or number the rows"));
  EXPECT_THAT(Entries(",0,1\n0,7.0,0.0\n1,6.0,0.5\n", r), HasSubstr("does not rise as times do"));
  EXPECT_THAT(Entries(",r\n0,7.0\n1,6.0\n", r), HasSubstr("no heading names the time"));
}

TEST(TableReader, TellsAMethodFromAUnit) {
  for (const char* heading :
       {"r (RK4)", "r [Runge-Kutta 4]", "r (velocity Verlet)", "r (h = 0.01 s)", "r_rk4",
        "r (4th order)", "r (my code)", "Euler r", "r(t) (solve_ivp)", "r (numerical) (m)"}) {
    EXPECT_EQ(Entries(absl::StrCat("t;", heading, ";theta\n0;1;2\n0.5;1.25;-3")), kRead) << heading;
  }
  for (const char* heading : {"r (cm) (RK4)", "r (RK4) [cm]", "r (RK45, cm)", "r (measured in cm)",
                              "r_euler (cm)", "r_rk4_cm"}) {
    EXPECT_EQ(Entries(absl::StrCat("t;", heading, ";theta\n0;100;2\n0.5;125;-3")), kRead)
        << heading;
  }
  EXPECT_EQ(Entries("t,r (exact),r,theta\n0,9,1,2\n0.5,9,1.25,-3"), kRead);
  EXPECT_THAT(Entries("t,r (Euler),r (RK4),theta\n0,9,1,2\n"), HasSubstr("could both be `r`"));
}

std::vector<WantedColumn> Swinging() {
  return {{"theta", "`theta`", Dimension{}, 0}, {"theta'", "`theta'`", Dimension{{0, 0, -1}}, 1}};
}

TEST(TableReader, PassesOverTheNameOfAnyMethod) {
  const auto read = [](const std::string& label) {
    return Entries(absl::StrCat("t;theta", label, ";omega", label, "\n0;1;2\n0.5;1.25;-3"),
                   Swinging());
  };
  for (const char* label :
       {" (AB2)", " (ab2)", " [AM4]", " (GL4)", " (PEFRL)", " (CN)", " (VV)", " (Beeman)",
        " (Störmer)", " (Forest-Ruth)", " (Bulirsch–Stoer)", " (central difference)", " (no drag)",
        " (Part A)", " (taylor)", "_ab2", " BS3"}) {
    EXPECT_EQ(read(label), kRead) << label;
  }
  for (const char* heading :
       {"r (cm) (AB2)", "r (Beeman) [cm]", "r (PEFRL, cm)", "r_ab2_cm", "r (CM)"}) {
    EXPECT_EQ(Entries(absl::StrCat("t;", heading, ";theta\n0;100;2\n0.5;125;-3")), kRead)
        << heading;
  }
  EXPECT_THAT(Entries("t,r (AB2),r (AB3),theta\n0,9,1,2\n"), HasSubstr("could both be `r`"));
  for (const char* unit : {"PX", "pixels", "degrés", "grados", "Zentimeter", "cn", "a.u.", "см",
                           "10^-3 foo", "tenths of mm", "error", "AB2, px"}) {
    EXPECT_THAT(Entries(absl::StrCat("t;r (", unit, ");theta\n0;1;2\n")),
                HasSubstr("not a known unit"))
        << unit;
  }
}

TEST(TableReader, NeverTakesAnUnknownWordForARemark) {
  const auto read = [](const std::string& bracket) {
    return Entries(absl::StrCat("t;r (", bracket, ");theta\n0;1;2\n0.5;1.25;-3"));
  };
  for (const char* unit :
       {"milimeters", "cetimeters", "furlongs", "Fuß", "pies", "thou", "raw", "ADC", "divisions",
        "squares", "ruler marks", "Earth radii", "Rsun", "x100"}) {
    for (const char* before : {"", "RK4 ", "Euler, ", "measured in ", "unit = "}) {
      EXPECT_THAT(read(absl::StrCat(before, unit)), HasSubstr("not a known unit"))
          << before << unit;
    }
  }
  for (const char* remark :
       {"SSP3", "dp54", "Smith's method", "finite difference", "100 steps", "semi-implicit Euler",
        "Gauss-Legendre", "with air resistance", "computed in Python", "part b", "N=100"}) {
    EXPECT_EQ(read(remark), kRead) << remark;
  }
}

TEST(TableReader, TakesADifferentialForARateIfNothingElseCanBe) {
  EXPECT_EQ(Entries("t,theta,dtheta\n0,1,2\n0.5,1.25,-3", Swinging()), kRead);
  EXPECT_EQ(Entries("t,theta,dtheta,omega\n0,1,9,2\n0.5,1.25,9,-3", Swinging()), kRead);
  EXPECT_THAT(Entries("t,theta,dtheta (rad)\n0,1,2\n0.5,1.25,-3", Swinging()),
              HasSubstr("no heading names"));
}

TEST(TableReader, ReadsUnitsThatAreSpeltAsIdentifiers) {
  for (const char* header :
       {"t_s;theta_rad;omega_rad_s", "t_s;theta_rad;theta_dot_rad_s",
        "t_s;angle_rad;ang_vel_rad_per_sec", "Time_s_;Angle_rad_;AngularVelocity_rad_s_",
        "T_S;THETA_RAD;OMEGA_RAD_S", "t;theta;omega_radps", "t;theta;omega_rad/s",
        "t;theta;omega rad/s", "t;theta;omega (rad_s)", "t;theta_rk4_rad;omega_rad_s_rk4",
        "tijd_s;hoek_rad;snelheid_rad_s", "time in s;theta in rad;omega in rad/s"}) {
    EXPECT_EQ(Entries(absl::StrCat(header, "\n0;1;2\n0.5;1.25;-3"), Swinging()), kRead) << header;
  }
  const std::vector<WantedColumn> sliding = {{"x", "`x`", Dimension{{0, 1}}, 0},
                                             {"x'", "`x'`", Dimension{{0, 1, -1}}, 1}};
  EXPECT_EQ(
      Entries("t_ms,pos_cm,a_m_s2,j_m_s_s,p_kg_m_s,v_mm_s\n0,100,9,9,9,2000\n500,125,9,9,9,-3000",
              sliding),
      kRead);
  const std::vector<WantedColumn> pair = {{"theta1'", "one", Dimension{{0, 0, -1}}, 1},
                                          {"theta2'", "two", Dimension{{0, 0, -1}}, 1}};
  EXPECT_EQ(Entries("t_s,omega_2_rad_s,omega_1_rad_s\n0,2,1\n0.5,-3,1.25", pair), kRead);
}

TEST(TableReader, FindsAColumnByItsUnit) {
  const std::vector<WantedColumn> sliding = {{"x", "`x`", Dimension{{0, 1}}, 0},
                                             {"x'", "`x'`", Dimension{{0, 1, -1}}, 1}};
  const std::vector<WantedColumn> bare = {{"x", "`x`", {}, 0}, {"x'", "`x'`", {}, 1}};
  const auto under = [](const std::string& header) {
    return header + "\n0;9;1;2\n0.5;9;1.25;-3\n";
  };
  for (
      const char* header :
      {"Latest: Time (s);Latest: Acceleration (m/s²);Latest: Position (m);Latest: Velocity (m/s)",
       "Time (s) Run #1;Force (N) Run #1;Position, Ch 1+2 (m) Run #1;Velocity, Ch 1+2 (m/s) Run #1",
       ("VideoAnalysis: Time (s);VideoAnalysis: Y Velocity (m/s);VideoAnalysis: X "
        "(m);VideoAnalysis: X Velocity (m/s)"),
       "Time (s) Auto;Force (N) Auto;Position (m) Auto;Velocity (m/s) Auto",
       "Time (s);Position (m) error;Position (m) Lauf Nr. 1;Velocity (m/s) Lauf Nr. 1",
       "TIME (S);FORCE (N);POSITION (M);VELOCITY (M/S)",
       "Tijd (s);Position error (m);Plaats (m);Snelheid (m/s)", "Time;Other;Height;Rate\ns;N;m;m/s",
       "t;v;x;v_{x}", "t;V;x;v", "time;a;position;velocity"}) {
    EXPECT_EQ(Entries(under(header), sliding), kRead) << header;
    EXPECT_EQ(Entries(under(header), bare), kRead) << header;
  }
  EXPECT_EQ(Entries("t;Distance (cm);v (mm/s)\n0;100;2000\n0.5;125;-3000\n", sliding), kRead);
  const std::vector<WantedColumn> pair = {{"theta1'", "one", Dimension{{0, 0, -1}}, 1},
                                          {"theta2'", "two", Dimension{{0, 0, -1}}, 1}};
  EXPECT_EQ(Entries(under("t;theta1;ω1;omega_2"), pair), kRead);
  EXPECT_EQ(Entries(under("t;f 1 (Hz);Velocity 1 (rad/s);Velocity 2 (rad/s)"), pair), kRead);

  EXPECT_THAT(Entries(under("t;a;b;Velocity (rad/s)"), pair), HasSubstr("no heading names two"));
  EXPECT_THAT(Entries(under("t;Height (m);Reach (cm);v"), sliding), HasSubstr("could both be `x`"));
  EXPECT_THAT(Entries(under("t;a;q (m);v"), sliding), HasSubstr("no heading names `x`"));
  EXPECT_THAT(Entries(under("t;y;x;v"), sliding), HasSubstr("no heading names `x'`"));
}

TEST(TableReader, TakesTheStudentsChoiceOfColumns) {
  const std::pair<const char*, std::vector<ColumnChoice>> cases[] = {
      {"a,b,c\n2,0,1\n-3,0.5,1.25\n", {{"t", "b"}, {"r", "C"}, {"θ", "1"}}},
      {"a b c\n2 0 1\n-3 0.5 1.25\n", {{"t", "b"}, {"r", "c"}, {"theta", "a"}}},
      {"Lab 4;;\na;b;c\nms;cm;\n0;100;2\n500;125;-3\n", {{"t", "1"}, {"r", "2"}, {"theta", "3"}}},
      {"t,theta,r\n0,1,2\n0.5,1.25,-3\n", {{"r", "theta"}, {"theta", "r"}}},
      {"t,r (px),theta\n0,100,2\n0.5,125,-3\n", {{"r", "2", "cm"}}},
      {"t,p (cm),u (cm),theta\n0,9,100,2\n0.5,9,125,-3\n", {{"r", "u (cm)"}}},
      {"A:t,A:r,A:theta,B:t,B:r,B:theta\n7,7,7,0,1,2\n8,8,8,0.5,1.25,-3\n", {{"theta", "6"}}},
      {",0,1,2\n0,2.0,0.0,1.0\n1,-3.0,0.5,1.25\n", {{"t", "3"}, {"theta", "2"}}},
      {"0 2 100\n0.5 -3 125\n", {{"r", "3", "(cm)"}}},
      {"t,0,0.5\nu,2,-3\nr,1,1.25\n", {{"theta", "u"}}}};
  for (const auto& [file, choices] : cases)
    EXPECT_EQ(Entries(file, Wanted(), choices), kRead) << file;

  const std::pair<std::vector<ColumnChoice>, const char*> faults[] = {
      {{{"z", "1"}}, "does not ask for"},
      {{{"r", "0"}}, "from 1 to 4"},
      {{{"r", "99999999999"}}, "from 1 to 4"},
      {{{"r", "b"}}, "no column has the heading `b`"},
      {{{"r", "a"}}, "several columns have"},
      {{{"r", "2"}, {"r", "3"}}, "chosen twice"},
      {{{"r", "2"}, {"theta", "2"}}, "for two quantities"},
      {{{"r", "2", "px"}}, "`px`, chosen for column 2"}};
  for (const auto& [choices, message] : faults) {
    EXPECT_THAT(Entries("t,a,a,theta\n0,1,2,3\n", Wanted(), choices), HasSubstr(message));
  }
}

TEST(TableReader, ListsTheHeadingsEvenOfATableThatItRefuses) {
  const auto headings = [](const std::string& file) {
    std::vector<std::string> found;
    ReadMotionTable(file, Wanted(), [](const TableEntry&) {}, {}, &found).IgnoreError();
    return found;
  };
  EXPECT_THAT(headings("Lab 4,,\n,a,\"b (cm)\"\n0,0.5,1\n"), ElementsAre("", "a", "b (cm)"));
  EXPECT_THAT(headings("t r theta\n0 1 2\n"), ElementsAre("t", "r", "theta"));
  EXPECT_THAT(headings(",0,1\n0,0.0,1\n1,0.5,2\n"), ElementsAre("", "", ""));
}

TEST(TableReader, KnowsEverySpellingOfARate) {
  for (const char* heading :
       {"theta1'", "theta_1_dot", "theta1dot", "θ̇₁", "dtheta1/dt (rad/s)", "$\\dot{\\theta}_1$",
        "Theta1 dot", "Theta1 Dot", "THETA1_DOT", "dθ1/dt"}) {
    EXPECT_EQ(Entries(absl::StrCat("t,theta1,r,", heading, "\n0,9,1,2\n0.5,9,1.25,-3"),
                      Wanted("theta1'")),
              kRead)
        << heading;
  }
}

TEST(TableReader, ReadsARowForEachVariable) {
  EXPECT_EQ(Entries("0.0 1.0 2.0 3.0 4.0 5.0\n0 1 4 9 16 25\n", {Wanted()[0]}),
            "0:0 1:1 2:4 3:9 4:16 5:25");
  EXPECT_EQ(Entries("0 1 2 3 4 5\n1 1 1 1 1 7\n2 2 2 2 2 8\n"),
            "0:1 0:2 1:1 1:2 2:1 2:2 3:1 3:2 4:1 4:2 5:7 5:8");
}

TEST(TableReader, TellsBlanksAndPaddingFromNan) {
  EXPECT_EQ(Entries("t,r,theta\n0,,2\n1,#NUM!,-inf\n2,1e999,1e-999\nnan,nan,nan\n"),
            "0:2 1:nan 1:nan 2:nan 2:0");
  EXPECT_EQ(Entries("t,r,theta\n0,1,2\nnan,nan,nan\n2,3,4\n"), "0:1 0:nan 0:2 0:nan 2:3 2:4");
}

TEST(TableReader, RefusesWhatItWouldHaveToGuess) {
  const std::pair<std::string, const char*> cases[] = {
      {"", "empty"},
      {"I could not get it to run.\n", "no table"},
      {"t,r,theta\n", "no table"},
      {"PK\3\4 and so on", "zip archive is damaged"},
      {"\xD0\xCF\x11\xE0\xA1", "xls workbook"},
      {std::string("\1\0\2\0\0\0\3", 7), "as CSV"},
      {"t,r,theta\n0,0,1,0,2,0\n0,5,1,25,3,5\n", "the header has 3 columns, but the rows have 6"},
      {"0,0,1,0,2,0\n0,5,1,25,3,5\n", "could part the columns or mark the decimals"},
      {"t;r;theta\n0;1;2\n1,500;1;2\n",
       "3:1: the comma in `1,500` could mark decimals or thousands"},
      {"t;r;theta\n0;1.5;2\n0,5;1;2\n", "one decimal mark"},
      {"t,r,theta\n0,1,2\n0.5,1 m,3\n", "3:5: `1 m` is not a number"},
      {"t,r,theta\n0,1,2\n0.5,\"1\"2,3\n", "3:5: `\"1\"2` is not a number"},
      {"t,r,theta\n0,1,2\noops,1,2\n1,1,2\n", "`oops` is not a number"},
      {"t r theta\n0 1 2\n0.5 3\n", "this row has 2 cells"},
      {"t,x,y\n0,1,2\n", "no heading names the second"},
      {"a,b,c\n0,1,2\n", "no heading names the time"},
      {"t,Velocity r,theta\n0,1,2\n", "no heading names `r`"},
      {"# t theta r and so on\n0 1 2\n", "the header has"},
      {"t,r (px),theta\n0,1,2\n", "`px` in the heading of column 2"},
      {"A:t,A:r,A:theta,B:t,B:r,B:theta\n0,1,2,0,1,2\n", "columns 2 and 5 could both be `r`"},
      {"0 1\n0.5 2\n", "3 are needed"},
      {std::string(kMaxTableBytes + 1, '1'), "larger than 20 MB"}};
  for (const auto& [file, message] : cases) {
    EXPECT_THAT(Entries(file), HasSubstr(message)) << file.substr(0, 80);
  }
}

TEST(TableReader, SaysHowTheFileWasRead) {
  const std::string file = "Lab 4\ntheta (\xb0);t;r (cm)\n90;0;100\n89,5;0,1;99\nThe end\n";
  EXPECT_THAT(
      OrFail(ReadMotionTable(file, Wanted(), [](const TableEntry&) {})).notes,
      ElementsAre(
          "The file is Windows-1252 text, with semicolons between the cells and decimal commas.",
          "The header is line 2.", "Column 2 is the time, in SI units.",
          "Column 3 is `r`, in `cm`.", "Column 1 is the second, in `°`.",
          "2 times were read, from line 3 on."));
}

TEST(TableReader, ReadsUnitsUnderShortNamesAndTimesWithColons) {
  EXPECT_EQ(Entries("Latest\nTime\tr\ttheta\nt\tR\tA\nms\tcm\trad\n\n0\t100\t2\n500\t125\t-3\n"),
            kRead);
  EXPECT_EQ(Entries("t,r / 10^-2 m,theta\n0:00.0,100,2\n0:00.5,125,-3\n"), kRead);
}

}  // namespace
}  // namespace atwood
