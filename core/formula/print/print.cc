#include "core/formula/print/print.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/strip.h"
#include "core/formula/graph/vocabulary.h"

namespace atwood {
namespace {

// Within the parser's limit, so that what is printed can be read.
constexpr int kMaxDepth = 90;

// How tightly a formula holds together; one that is looser than its place needs brackets.
enum Binding { kSum, kSigned, kProduct, kPower, kAtom };

bool IsGreek(absl::string_view word) {
  return std::any_of(std::begin(kGreekLetters), std::end(kGreekLetters),
                     [&](const GreekLetter& letter) { return letter.name == word; });
}

bool IsTypeset(absl::string_view name) { return absl::StartsWith(name, "\\"); }

std::string LatexWord(absl::string_view word) {
  if (IsGreek(word)) return absl::StrCat("\\", word);
  if (word.size() == 1 || std::all_of(word.begin(), word.end(), absl::ascii_isdigit)) {
    return std::string(word);
  }
  const bool ascii = std::all_of(word.begin(), word.end(), absl::ascii_isascii);
  return absl::StrCat(ascii ? "\\mathrm{" : "\\text{", absl::StrReplaceAll(word, {{"_", "\\_"}}),
                      "}");
}

std::string LatexNumber(double value) {
  std::string text = NumberText(value);
  const size_t e = text.find('e');
  if (e == std::string::npos) return text;
  return absl::StrCat(text.substr(0, e), " \\times 10^{", std::stoi(text.substr(e + 1)), "}");
}

const Function& FunctionFor(Op op) {
  return *std::find_if(std::begin(kFunctions), std::end(kFunctions),
                       [op](const Function& function) { return function.op == op; });
}

class Printer {
 public:
  Printer(const Graph& graph, int max_size) : g_(graph), room_(max_size) {}

  bool fitted() const { return room_ >= 0; }

  // `e`, in brackets if it binds less tightly than `needed`.
  Printed Write(Expr e, Binding needed) {
    if (--room_ < 0 || depth_ > kMaxDepth) {
      room_ = -1;
      return {};
    }
    ++depth_;
    Printed printed = Bare(e);
    --depth_;
    if (BindingOf(e) >= needed) return printed;
    return {absl::StrCat("(", printed.text, ")"), Bracketed(printed.latex)};
  }

 private:
  static std::string Bracketed(absl::string_view latex) {
    return absl::StrCat("\\left(", latex, "\\right)");
  }

  Binding BindingOf(Expr e) const {
    const Node node = g_[e];
    switch (node.op) {
      case Op::kAdd:
      case Op::kSub:
        return kSum;
      case Op::kNeg:
        return kSigned;
      case Op::kMul:
        while (g_[e].op == Op::kMul) e = g_[e].a;
        return g_[e].op == Op::kNeg ? kSigned : kProduct;
      case Op::kDiv:
        return kProduct;
      case Op::kPow:
        return kPower;
      case Op::kNumber:
        return node.number < 0 ? kSigned : kAtom;
      case Op::kSymbol:
        return IsTypeset(g_.NameOf(e)) ? kProduct : kAtom;
      default:
        return kAtom;
    }
  }

  Printed Bare(Expr e) {
    const Node node = g_[e];
    switch (node.op) {
      case Op::kNumber:
        return {NumberText(node.number), LatexNumber(node.number)};
      case Op::kPi:
        return {"pi", "\\pi"};
      case Op::kSymbol:
        if (IsTypeset(g_.NameOf(e))) return {g_.NameOf(e), g_.NameOf(e)};
        if (node.roles == kAuxiliary) {
          return {g_.NameOf(e), absl::StrCat("\\lambda_{", LatexName(g_.NameOf(e)), "}")};
        }
        return {g_.NameOf(e), LatexName(g_.NameOf(e))};
      case Op::kNeg: {
        const Printed operand = Write(node.a, kProduct);
        return {"-" + operand.text, "-" + operand.latex};
      }
      case Op::kAdd:
      case Op::kSub:
        return Chain(e, kSum);
      case Op::kMul:
        return Chain(e, kProduct);
      case Op::kDiv:
        return Quotient(node);
      case Op::kPow:
        return Power(node);
      default:
        return Call(node, "");
    }
  }

  // Sums and products lean left and can be long, so they are walked in a loop.
  Printed Chain(Expr e, Binding binding) {
    std::vector<Node> links;
    for (; binding == kSum ? BindingOf(e) == kSum : g_[e].op == Op::kMul; e = g_[e].a) {
      links.push_back(g_[e]);
    }
    Printed chain = Write(e, binding == kProduct && g_[e].op == Op::kNeg ? kSigned : binding);
    for (auto link = links.rbegin(); link != links.rend() && fitted(); ++link) {
      const bool is_product = link->op == Op::kMul;
      const Printed next = Write(link->b, link->op == Op::kAdd ? kSum : kProduct);
      const char* sign = is_product ? "*" : link->op == Op::kAdd ? " + " : " - ";
      const bool needs_dot = !next.latex.empty() && (absl::ascii_isdigit(next.latex[0]) ||
                                                     absl::StartsWith(next.latex, "\\frac"));
      absl::StrAppend(&chain.text, sign, next.text);
      absl::StrAppend(&chain.latex, !is_product ? sign : needs_dot ? " \\cdot " : " ", next.latex);
    }
    return chain;
  }

  Printed Quotient(const Node& node) {
    const Printed above = Write(node.a, kProduct);
    const Printed below = Write(node.b, kPower);
    const auto unbracketed = [&](Expr e, Binding needed, absl::string_view latex) {
      if (BindingOf(e) >= needed) return latex;
      return absl::StripSuffix(absl::StripPrefix(latex, "\\left("), "\\right)");
    };
    std::string text = absl::StrCat(above.text, "/", below.text);
    if (g_.NumberOf(node.b) && !g_.NumberOf(node.a)) {
      // ½ m v², with any leading number moved up into the fraction.
      Expr first = node.a;
      while (g_[first].op == Op::kMul) first = g_[first].a;
      const std::string number = LatexNumber(g_.NumberOf(first).value_or(1));
      absl::string_view rest = above.latex;
      if (g_.NumberOf(first)) absl::ConsumePrefix(&rest, number + " ");
      if (!rest.empty() && !absl::ascii_isdigit(rest[0])) {
        return {text, absl::StrCat("\\frac{", number, "}{", below.latex, "} ", rest)};
      }
    }
    return {text, absl::StrCat("\\frac{", unbracketed(node.a, kProduct, above.latex), "}{",
                               unbracketed(node.b, kPower, below.latex), "}")};
  }

  Printed Power(const Node& node) {
    // To the parser, an exponent and its brackets are two levels of nesting.
    ++depth_;
    Printed exponent = Write(node.b, kSum);
    --depth_;
    if (BindingOf(node.b) < kAtom) exponent.text = absl::StrCat("(", exponent.text, ")");
    const Op op = g_[node.a].op;
    const std::string raised = absl::StrCat("^{", exponent.latex, "}");
    if (op >= Op::kSin && op <= Op::kTan && g_[node.b].number > 0) {
      const Printed call = Call(g_[node.a], raised);
      return {absl::StrCat(call.text, "^", exponent.text), call.latex};
    }
    Printed base = Write(node.a, kAtom);
    const bool is_call = BindingOf(node.a) == kAtom && Arity(op) > 0 && op != Op::kAbs;
    if (is_call || (op == Op::kNumber && absl::EndsWith(base.latex, "}"))) {
      base.latex = Bracketed(base.latex);
    }
    return {absl::StrCat(base.text, "^", exponent.text), base.latex + raised};
  }

  // `raised` goes between the function's name and its argument in LaTeX.
  Printed Call(const Node& node, absl::string_view raised) {
    const Function& function = FunctionFor(node.op);
    Printed inside = Write(node.a, kSum);
    if (Arity(node.op) == 2) {
      const Printed second = Write(node.b, kSum);
      absl::StrAppend(&inside.text, ", ", second.text);
      absl::StrAppend(&inside.latex, ", ", second.latex);
    }
    std::string text = absl::StrCat(function.name, "(", inside.text, ")");
    if (node.op == Op::kSqrt) return {text, absl::StrCat("\\sqrt{", inside.latex, "}")};
    if (node.op == Op::kAbs) return {text, absl::StrCat("\\left|", inside.latex, "\\right|")};
    const bool plain = node.op <= Op::kTan && g_[node.a].op == Op::kSymbol;
    return {text, absl::StrCat(function.latex, raised,
                               plain ? " " + inside.latex + "\\," : Bracketed(inside.latex))};
  }

  const Graph& g_;
  int room_;
  int depth_ = 0;
};

}  // namespace

std::optional<Printed> Print(const Graph& graph, Expr formula, int max_size) {
  Printer printer(graph, max_size);
  Printed printed = printer.Write(formula, kSum);
  if (!printer.fitted()) return std::nullopt;
  // The thin space that closes an argument without brackets matters only before another factor.
  printed.latex =
      absl::StrReplaceAll(absl::StripSuffix(printed.latex, "\\,"), {{"\\, +", " +"},
                                                                    {"\\, -", " -"},
                                                                    {"\\,}", "}"},
                                                                    {"\\,\\right", "\\right"},
                                                                    {"\\, \\sin", " \\sin"},
                                                                    {"\\, \\cos", " \\cos"}});
  return printed;
}

std::string LatexName(absl::string_view name) {
  // An initial value, such as x'(0).
  const absl::string_view start = absl::ConsumeSuffix(&name, "(0)") ? "(0)" : "";
  int primes = 0;
  while (absl::ConsumeSuffix(&name, "'")) ++primes;
  // The subscript follows the first underscore, or else is the trailing digits.
  absl::string_view stem = name.substr(0, name.find_last_not_of("0123456789") + 1);
  absl::string_view subscript = name.substr(stem.size());
  if (const size_t bar = name.find('_'); bar != 0 && bar < name.size() - 1) {
    stem = name.substr(0, bar);
    subscript = name.substr(bar + 1);
  }
  std::string latex = stem == "_" ? "\\_" : LatexWord(stem);
  if (primes > 0) latex = absl::StrCat(primes == 1 ? "\\dot{" : "\\ddot{", latex, "}");
  if (subscript.empty()) return absl::StrCat(latex, start);
  return absl::StrCat(latex, "_{", subscript == "_" ? "\\_" : LatexWord(subscript), "}", start);
}

std::string NumberText(double value) {
  char digits[32];
  return {digits, std::to_chars(std::begin(digits), std::end(digits), value).ptr};
}

}  // namespace atwood
