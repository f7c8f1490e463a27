// What families and sums are written out as, and how their faults are reported.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <string>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "core/model/families/families.h"

namespace atwood {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Pair;
using testing::StartsWith;

// The text of each test starts on line 4.
constexpr char kHead[] =
    "parameters: {N: 3, M: N - 1, k: 2}\nindices: {i: 1..N, j: i+1..N, n: 0..1}\n"
    "coordinates: [x_i, θ_i, u_i_n]\n";

std::string Flow(const YamlNode& node) {
  if (node.kind == YamlNode::Kind::kScalar) return node.source.text;
  const bool is_map = node.kind == YamlNode::Kind::kMap;
  const auto write = [&](std::string* text, const YamlNode& item) {
    absl::StrAppend(text, is_map ? item.key.text + ": " : "", Flow(item));
  };
  return absl::StrCat(is_map ? "{" : "[", absl::StrJoin(node.items, ", ", write),
                      is_map ? "}" : "]");
}

absl::StatusOr<Expansion> Expand(const std::string& text, const SizeChoice& choice = {}) {
  ATWOOD_ASSIGN_OR_RETURN(const YamlNode root, ReadYaml(text, "m.yaml"));
  return ExpandFamilies(root, choice);
}

// The last section of `text`, written out; or else the refusal.
std::string Last(const std::string& text, const SizeChoice& choice = {}) {
  const absl::StatusOr<Expansion> expansion = Expand(text, choice);
  return expansion.ok() ? Flow(expansion->root.items.back())
                        : std::string(expansion.status().message());
}

std::string After(const std::string& text) { return Last(kHead + text); }

TEST(Expansion, GivesAnEntryForEachValue) {
  EXPECT_EQ(After(""), "[x_1, x_2, x_3, θ_1, θ_2, θ_3, u_1_0, u_1_1, u_2_0, u_2_1, u_3_0, u_3_1]");
  EXPECT_EQ(After("initial: {x_i': i/N}"), "{x_1': 1/N, x_2': 2/N, x_3': 3/N}");
  EXPECT_EQ(After("particles: {b_n: {mass: n, position: [x_(n+1), 0]}}"),
            "{b_0: {mass: 0, position: [x_1, 0]}, b_1: {mass: 1, position: [x_2, 0]}}");
  EXPECT_EQ(After("bodies: {b_n: {turns: [z: x_(n+1)], points: {tip_n_n: [n]}}}"),
            "{b_0: {turns: [{z: x_1}], points: {tip_0_0: [0]}}, "
            "b_1: {turns: [{z: x_2}], points: {tip_1_1: [1]}}}");
}

TEST(Expansion, RunsADependentRangeInsideTheOther) {
  EXPECT_EQ(After("define: {r_j_i: x_j - x_i}"),
            "{r_2_1: x_2 - x_1, r_3_1: x_3 - x_1, r_3_2: x_3 - x_2}");
  EXPECT_EQ(After("potential: sum_i(sum_j(i*j))"), "((((1*2) + (1*3))) + (((2*3))) + ((0)))");
  EXPECT_EQ(After("potential: sum_i_j(i*j)"), "((1*2) + (1*3) + (2*3))");
}

TEST(Expansion, ReadsEverySpellingOfASubscript) {
  for (const auto& [written, plain] :
       {std::pair("x_N + x_M + x_{N}", "x_3 + x_2 + x_3"),
        {"x_{n+1}' + x_( N - 1 )^2", "x_2' + x_2^2"},
        {"u_(n+1)_n + u_{N,n} + u_N_n", "u_2_1 + u_3_1 + u_3_1"},
        {"p_x_n + p_x_N + x_n_dot", "p_x_1 + p_x_3 + x_1_dot"},
        {"theta_n + \\theta_N + θ̇_n²", "theta_1 + \\theta_3 + θ̇_1²"},
        {"x'_n + \\dot{x}_N + dx_N/dt", "x'_1 + \\dot{x}_3 + dx_3/dt"},
        {"mu_k + F_N + x_{max} + x_1", "mu_k + F_N + x_{max} + x_1"},
        {"2n + x_(n)2 + 1e-3*n", "2(1) + x_1 2 + 1e-3*1"}}) {
    EXPECT_EQ(After(absl::StrCat("potential: sum(n = 1..1, ", written, ")")),
              absl::StrCat("((", plain, "))"));
  }
}

TEST(Expansion, LeavesADeclaredNameWhoseSubscriptIsAParameter) {
  EXPECT_EQ(After("define: {x_k: x_k + x_(k), x_(N+1): 0}"), "{x_k: x_k + x_2, x_4: 0}");
}

TEST(Expansion, NamesNegativeSubscriptsWithAnM) {
  EXPECT_EQ(Last("indices: {i: -1..1}\ndefine: {y_i: i^2 + y_(-i)}"),
            "{y_m1: (-1)^2 + y_1, y_0: 0^2 + y_0, y_1: 1^2 + y_m1}");
}

TEST(Expansion, LetsAMembersOwnEntryWin) {
  EXPECT_EQ(After("initial: {x_i: 0, x_2: a}"), "{x_1: 0, x_2: a, x_3: 0}");
  EXPECT_EQ(After("initial: {x_N: a, x_i: 0}"), "{x_3: a, x_1: 0, x_2: 0}");
  EXPECT_EQ(After("initial: {θ_i: 0, theta2: a}"), "{θ_1: 0, theta2: a, θ_3: 0}");
  EXPECT_EQ(After("initial: {u_i_n: 0, u_2_n: 1, u_2_0: 2}"),
            "{u_1_0: 0, u_1_1: 0, u_2_0: 2, u_2_1: 1, u_3_0: 0, u_3_1: 0}");
  // The family's formula would name X_0.
  EXPECT_EQ(After("define: {X_i: X_(i-1) + 1, X_1: 0}"), "{X_1: 0, X_2: X_1 + 1, X_3: X_2 + 1}");
}

TEST(Expansion, KeepsUnitsAndProse) {
  const std::string head = "indices: {m: 1..2, s: 1..2, N: 1..2}\n";
  EXPECT_EQ(Last(head + "parameters: {k_m: 50 N/m, l_m: -1m, w: 2/s, v: 3 1/s, d_m: m cm}"),
            "{k_1: 50 N/m, k_2: 50 N/m, l_1: -1m, l_2: -1m, w: 2/s, v: 3 1/s, d_1: 1 cm, "
            "d_2: 2 cm}");
  EXPECT_EQ(After("title: x_i and sum(i = 1..N, i)"), "x_i and sum(i = 1..N, i)");
  EXPECT_EQ(After("presets: {mode_i: {k: 3}}"), "{mode_i: {k: 3}}");
}

TEST(Expansion, RepeatsThePointsOfALine) {
  EXPECT_EQ(After("drawing: {b_n: {label: m_n i}, s: {through: [[0, 0], b_n, [i, x_i]]}}"),
            "{b_0: {label: m_0 i}, b_1: {label: m_1 i}, "
            "s: {through: [[0, 0], b_0, b_1, [1, x_1], [2, x_2], [3, x_3]]}}");
}

TEST(Expansion, IsNotNeededWithoutIndicesOrARange) {
  EXPECT_FALSE(
      HasFamilies(*ReadYaml("title: sum(j = 1..2, j)\ndefine: {sum: v_i}\nstop: {a: sum(t) = 1}\n"
                            "drawing: {a: {label: sum(j = 1)}}",
                            "")));
  EXPECT_EQ(Last("coordinates: [x1, x2]\nkinetic: sum(j = 1..2, x_j')"), "((x_1') + (x_2'))");
  EXPECT_TRUE(HasFamilies(*ReadYaml("kinetic: sum (j=1..2, x_j')", "")));
}

TEST(Expansion, TakesSizesFromAPresetAndThenFromSettings) {
  const std::string text =
      "parameters: {n: 1, N: 2*n, k: 5}\nindices: {i: 1..N}\n"
      "presets: {long: {n: 2, x_N: 1}, soft: {k: 1, x_(N/2): 1}}\ncoordinates: [x_i]";
  EXPECT_THAT(Expand(text)->sizes, ElementsAre(Pair("N", 2), Pair("n", 1)));
  EXPECT_THAT(Expand(text)->presets_of_other_sizes, ElementsAre("long"));
  EXPECT_EQ(Flow(*Expand(text)->root.Find("presets")),
            "{long: {n: 2, x_4: 1}, soft: {k: 1, x_1: 1}}");
  EXPECT_EQ(Last(text, {"long"}), "[x_1, x_2, x_3, x_4]");
  const Expansion odd = *Expand(text, {"long", {{"N", "3"}, {"k", "9"}}});
  EXPECT_EQ(Flow(odd.root),
            "{parameters: {n: 1, N: 3, k: 5}, presets: {long: {n: 2, x_3: 1}}, "
            "coordinates: [x_1, x_2, x_3]}");
}

TEST(Expansion, KeepsThePlaceOfEveryByte) {
  const Expansion expansion =
      *Expand(absl::StrCat(kHead, "potential: >\n  sum_i(x_i^2\n    + oops)\n  + last\ntitle: a"));
  const SourceText& text = expansion.root.Find("potential")->source;
  const auto place = [&](size_t offset) {
    return std::pair(text.PlaceAt(offset).line, text.PlaceAt(offset).column);
  };
  EXPECT_THAT(place(text.text.find("x_3")), Pair(5, 9));
  EXPECT_THAT(place(text.text.rfind("oops")), Pair(6, 7));
  EXPECT_THAT(place(text.text.find("last")), Pair(7, 5));
}

TEST(Expansion, SaysWhichMemberIsMissing) {
  EXPECT_EQ(After("potential: sum(j = 1..N, x_(j+1) - x_j)"),
            "m.yaml:4:26: `x_(j+1)` is `x_4` when j = 3, and the model has no such name; shorten "
            "the range, or give that member an entry, as in `define: {x_(N+1): 0}`");
  EXPECT_THAT(After("kinetic: sum_i(y_i)"), HasSubstr("declare the family"));
  // It must not pass for another spelling of u_11_1.
  EXPECT_THAT(Last("indices: {i: 1..11, j: 1..10}\ncoordinates: [u_i_j]\nkinetic: u_1_(11)"),
              HasSubstr("is `u_1_11`, and the model has no such name"));
}

TEST(Expansion, RefusesEachFaultAtItsLine) {
  for (const auto& [text, message] :
       {std::pair("kinetic: x_i'^2", "the index `i` has no value here; use it inside `sum_i(...)`"),
        {"initial: {x_1: i}", "the index `i` has no value here"},
        {"kinetic: x_(q+1)", "`q` is neither an index nor a parameter"},
        {"kinetic: x_(N/2)", "`N/2` is 1.5 (N = 3)"},
        {"kinetic: x_(1/0)", "must be a whole number"},
        {"kinetic: x_(N+", "this `(` is never closed"},
        {"kinetic: x_(N+)", "the formula ends too soon"},
        {"kinetic: sum_i(x_i", "this `(` is never closed"},
        {"kinetic: sum_i x_i", "a sum needs its term in brackets"},
        {"kinetic: sum_q(x_q)", "`q` is not declared under `indices`"},
        {"kinetic: sum(x_i)", "this sum needs an index, a range and a term"},
        {"kinetic: sum(q = 3, x_q)", "`3` is not a range"},
        {"kinetic: sum(k = 1..N, k*x_k)", "`k` is already a name, on line 1"},
        {"kinetic: sum(t = 1..N, x_t)", "`t` cannot be the name of an index"},
        {"kinetic: sum_i(sum_i(x_i))", "the index `i` already has a value here"},
        {"kinetic: sum_i_n(u_in)", "write `_i_n`"},
        {"kinetic: sum(s = 1..1e9, 1)", "has 1000000000 values, and the limit is 10000"},
        {"kinetic: sum(a = 1..9999, sum(b = 1..9999, a))", "the model is too large"},
        {"initial: {u_i_0: 1, u_1_n: 2}", "`u_i_0` and `u_1_n` both give `u_1_0`"},
        {"define: {y_(i+n): i}", "`y_(i+n)` is `y_2` more than once"},
        {"initial: {x_(i+1): 0}", "`x_(i+1)` is `x_4` when i = 3"}}) {
    EXPECT_THAT(After(text), AllOf(StartsWith("m.yaml:4:"), HasSubstr(message)));
  }
}

TEST(Expansion, RefusesFaultyRanges) {
  for (const auto& [text, message] :
       {std::pair("parameters: {N: 2.5}\nindices: {i: 1..N}", "m.yaml:2:17: `N` is 2.5;"),
        {"parameters: {N: 1e9}\nindices: {i: 1..N}",
         "m.yaml:2:14: the range `1..N` has 1000000000"},
        {"parameters: {N: 1e300}\nindices: {i: 1..N}", "which is too large"},
        {"parameters: {N: 2 m}\nindices: {i: 1..N}",
         "m.yaml:1:17: a range or a subscript uses `N`"},
        {"parameters: {N: N + 1}\nindices: {i: 1..N}", "`N` is defined in terms of itself"},
        {"indices: {i: 1..N}", "`N` is neither an index nor a parameter"},
        {"indices: {i: [1, 3]}", "write it as in `i: 1..N`"},
        {"indices: {i: 1..2..9}", "is not a range"},
        {"indices: {i_1: 1..2}", "cannot be the name of an index"},
        {"indices: {i: 1..j, j: 1..i}\ncoordinates: [x_i]", "depends on itself"},
        {"indices: {s: 1..2}\nparameters: {w_s: 2/s}", "can be read with a unit or an index"},
        {"indices: {a: 1..9999, b: 1..9999, c: 1..0}\ncoordinates: [x_a_b_c]", "too large"}}) {
    EXPECT_THAT(Last(text), HasSubstr(message));
  }
}

}  // namespace
}  // namespace atwood
