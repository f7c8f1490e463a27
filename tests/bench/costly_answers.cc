#include "tests/bench/costly_answers.h"

#include <cstddef>
#include <map>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/substitute.h"

namespace atwood {
namespace {

using Named = std::map<std::string, std::string>;

// Just within the limit.
constexpr size_t kTableBytes = (size_t{20} << 20) - 100;

std::string Joined(int count, const std::function<std::string(int)>& piece) {
  std::string text;
  for (int i = 1; i <= count; ++i) text += piece(i);
  return text;
}

std::string Repeated(const std::string& piece, size_t count) {
  return Joined(static_cast<int>(count), [&](int) { return piece; });
}

Named Formulas(int n) {
  const auto nested = [n](const std::string& open, const std::string& core,
                          const std::string& close) {
    return Repeated(open, n) + core + Repeated(close, n);
  };
  const std::string product = Joined(n, [](int i) { return absl::StrCat("(r+", i, "r'+theta')"); });
  return {{"terms", Joined(n, [](int i) { return absl::StrCat("+m r'^2 sin(", i, "theta)"); })},
          {"factors", product},
          {"factors, differentiated", absl::StrCat("d/dt(", product, ")")},
          {"brackets", nested("(", "r", ")")},
          {"nested sines", nested("sin(r+", "theta'", ")")},
          {"nested exponentials", nested("exp(", "r", ")")},
          {"nested fractions", nested("1/(r'+", "theta", ")")},
          {"nested derivatives", nested("d/dt(r*", "theta", ")")},
          {"nested squares", nested("(r'+", "theta", ")^2")},
          {"powers of powers", Repeated("9^", n) + "r"},
          {"as an exponent", absl::StrCat("(r + r' + theta + theta' + m + M + g)^", n)},
          {"letters in a run", Repeated("mMgr", n)},
          {"digits", Repeated("9", n) + " r'"},
          {"equations", Joined(n,
                               [](int i) {
                                 return absl::StrCat(i, "r theta'' + ", 2 * i, "r' theta' = -", i,
                                                     "g sin theta;");
                               })},
          {"cancelling terms", Joined(n, [](int i) {
             return absl::StrCat("+1e30 m g r (sin(", i, "theta)^2 + cos(", i, "theta)^2 - 1)");
           })}};
}

// Answers that are many statements, where those above are one long formula.
Named Statements(int n) {
  const auto each = [n](const char* pattern) {
    return Joined(n, [&](int i) { return absl::Substitute(pattern, i, i - 1); });
  };
  return {{"definitions", absl::StrCat("u0 = r;", each("u$0 = sin(u$1) + u$1 theta;"), "u", n)},
          {"unknowns",
           absl::StrCat("u0 = r'';", each("u$0 + r u$1 = theta'' + u$1 m;"), "m u", n, " = g")},
          {"inequalities", each("sin($0 r) < 2 + $0 theta'^2 and ") + "r > 0"},
          {"alternatives", each("sin($0 r) > 2 + theta'^2 or ") + "r < 0"}};
}

void ForEachTable(const AnswerVisitor& visit) {
  const auto filled = [](const std::string& start, const std::string& piece) {
    return start + Repeated(piece, (kTableBytes - start.size()) / piece.size());
  };
  const auto rows = [](int count, const char* rest) {
    return "t,r,theta\n" + Joined(count, [&](int i) {
             return absl::StrFormat("%.7f%s\n", 2.0 * (i - 1) / (count - 1), rest);
           });
  };
  const auto table = [&](const char* name, const std::string& bytes) {
    visit("computed", absl::StrCat("20 MiB of ", name), bytes);
  };
  table("short rows", rows(1'490'000, ",1,1"));
  table("long numbers", rows(410'000, ",0.99999999999999989,1.5707963267948966"));
  table("one row again and again", filled("", "0 1 1\n"));
  table("one line", filled("", "1,"));
  table("headings", filled("", "t,r,theta\n"));
  table("empty lines", filled("t,r,theta", "\r"));
  table("quotes", filled("t,r,theta\n", "\""));
  table("Windows-1252", filled("t;r;theta\n", "0,5;1\xB0;1\n"));
  table("UTF-16", filled("\xFF\xFE", std::string("0\0\t\0001\0\t\0001\0\n\0", 12)));
  for (const char* part : {"motion", "reach"}) {
    visit(part, "20 MiB of terms", filled("", "r + "));
    visit(part, "20 MiB of empty lines", filled("\xB0", "\r"));
  }
}

}  // namespace

void ForEachCostlyAnswer(const AnswerVisitor& visit) {
  // The costliest lie just within some limit, so the sizes climb in small steps to far past them.
  for (int n = 4; n < 50'000; n += n / 2) {
    for (const auto& [name, text] : Formulas(n)) {
      for (const char* part : {"lagrangian", "motion", "tension", "second", "reach"}) {
        visit(part, absl::StrCat(n, " ", name), text);
      }
    }
  }
  ForEachTable(visit);
}

void ForEachCostlyAnswerOfOtherKinds(const AnswerVisitor& visit) {
  for (int n = 4; n < 20'000; n *= 2) {
    Named answers = Formulas(n);
    answers.merge(Statements(n));
    for (const auto& [name, text] : answers) {
      const std::string label = absl::StrCat(n, " ", name);
      for (const char* part :
           {"condition", "hamilton", "unknowns", "instant", "series", "relation", "uncertain"}) {
        visit(part, label, text);
      }
      // A right answer is the costliest, since nothing ends its trials early.
      const std::string nothing = absl::StrCat("(", text, ") - (", text, ")");
      visit("condition", label,
            absl::StrCat("m r theta'^2 + m g cos(theta) + ", nothing, " > k (r - l)"));
      visit("mode", label, absl::StrCat("(1, ", nothing, ")"));
      visit(
          "vector", label,
          absl::StrCat("(m r' + ", nothing, ", m r theta' + ", nothing, ", m g + ", nothing, ")"));
    }
  }
}

}  // namespace atwood
