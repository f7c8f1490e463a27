#include "core/formula/parse/grammar.h"

#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"

namespace atwood::parse_internal {
namespace {

constexpr std::pair<Role, absl::string_view> kRoleNames[] = {{kAuxiliary, "a constraint force"},
                                                             {kAcceleration, "an acceleration"},
                                                             {kRate, "a rate"},
                                                             {kPosition, "a coordinate"},
                                                             {kTime, "the time"}};

constexpr int kMaxPrimes = 8;

}  // namespace

Grammar::Parsed Grammar::WholeFormula() {
  if (Peek().IsName(context_.label) && Peek(1).Is("=")) next_ = 2;
  ATWOOD_ASSIGN_OR_RETURN(const Expr formula, Sum());
  ATWOOD_RETURN_IF_ERROR(ExpectEnd());
  return formula;
}

absl::StatusOr<Relation> Grammar::WholeRelation() {
  ATWOOD_ASSIGN_OR_RETURN(const Expr left, Sum());
  if (Peek().kind == Token::Kind::kEnd) {
    return Error(Peek(), absl::StrCat(context_.subject, " needs a comparison"),
                 "compare two formulas with =, <, >, <= or >=");
  }
  if (!Peek().Relates()) return Unexpected();
  const std::string& sign = Take().text;
  ATWOOD_ASSIGN_OR_RETURN(const Expr right, Sum());
  if (Peek().Relates()) {
    return Error(Peek(), "only one comparison is allowed", "give each its own entry");
  }
  ATWOOD_RETURN_IF_ERROR(ExpectEnd());
  using Kind = Relation::Kind;
  const Kind kind = sign[0] == '<' ? Kind::kLess : sign[0] == '>' ? Kind::kGreater : Kind::kEqual;
  return Relation{left, right, kind, sign.size() == 2};
}

Grammar::Parsed Grammar::Sum() {
  ATWOOD_ASSIGN_OR_RETURN(Expr sum, Product());
  while (Peek().Is("+") || Peek().Is("-")) {
    const Op op = Take().Is("+") ? Op::kAdd : Op::kSub;
    ATWOOD_ASSIGN_OR_RETURN(const Expr term, Product());
    sum = g_.Make(op, sum, term);
  }
  return sum;
}

Grammar::Parsed Grammar::Product() {
  size_t numerator = next_;
  ATWOOD_ASSIGN_OR_RETURN(Expr product, Signed());
  while (Peek().Is("*") || Peek().Is("/") || AtImpliedFactor()) {
    const bool divides = Accept("/");
    if (!divides) Accept("*");
    const size_t start = next_;
    ATWOOD_ASSIGN_OR_RETURN(Expr factor, Signed());
    if (divides) {
      ATWOOD_ASSIGN_OR_RETURN(factor, Denominator(numerator, start, product, factor));
    }
    product = g_.Make(divides ? Op::kDiv : Op::kMul, product, factor);
    if (!divides) numerator = start;
  }
  return product;
}

// Runs one of the rules through which the grammar recurs.
Grammar::Parsed Grammar::Nested(Parsed (Grammar::*rule)()) {
  // Each level of brackets passes through here twice.
  if (depth_ > 2 * kMaxFormulaNesting + 1) {
    return Error(Peek(),
                 absl::StrCat("the formula is nested more than ", kMaxFormulaNesting, " deep"),
                 answer_ != nullptr ? "" : "name its parts under `define`");
  }
  ++depth_;
  Parsed result = (this->*rule)();
  --depth_;
  return result;
}

Grammar::Parsed Grammar::SignedBody() {
  if (Accept("+")) return Signed();
  if (Accept("-")) {
    ATWOOD_ASSIGN_OR_RETURN(const Expr operand, Signed());
    return g_.Neg(operand);
  }
  const Token& first = Peek();
  ATWOOD_ASSIGN_OR_RETURN(const Expr base, Operand());
  return Raised(first, base);
}

// `base`, which starts at `first`, with the power that follows it if there is one.
Grammar::Parsed Grammar::Raised(const Token& first, Expr base) {
  if (!Accept("^")) return base;
  ATWOOD_ASSIGN_OR_RETURN(Expr exponent, Signed());
  if (answer_ != nullptr) {
    ATWOOD_ASSIGN_OR_RETURN(exponent, FinishExponent(first, base, exponent));
  }
  return g_.Pow(base, exponent);
}

Grammar::Parsed Grammar::OperandBody() {
  const Token& first = Peek();
  ATWOOD_ASSIGN_OR_RETURN(Expr operand, Primary());
  const bool is_variable =
      first.kind == Token::Kind::kName
          ? FindFunction(first.text) == nullptr || scope_.Find(first.text) != nullptr
          : first.Is("\\dot") || first.Is("\\ddot");
  const bool moves = is_variable && g_.Uses(operand, ~(kParameter | kTime));
  if (moves) next_ += LengthOfTime();
  for (int primes = 1; Accept("'"); ++primes) {
    if (primes > kMaxPrimes)
      return Error(first, absl::StrCat("at most ", kMaxPrimes, " primes may follow one another"));
    ATWOOD_ASSIGN_OR_RETURN(operand, Differentiate(first, operand, 1));
  }
  if (moves) next_ += LengthOfTime();
  if (moves && Peek().Opens() && Peek(1).text == "0" && Peek(2).Closes()) {
    ATWOOD_ASSIGN_OR_RETURN(operand, InitialValue(first, operand));
  }
  if (answer_ != nullptr && g_[operand].op == Op::kSymbol) answer_->on_symbol(operand, first.begin);
  for (const auto& [role, name] : kRoleNames) {
    if (g_.Uses(operand, role & ~context_.roles)) {
      const bool may_be_friction = role == kAuxiliary && context_.subject == "a force";
      return Error(first,
                   absl::StrCat(context_.subject, " cannot depend on ", name, ", as ",
                                Quoted(Since(first)), " does"),
                   may_be_friction ? "write dry friction under the key `friction`" : "");
    }
  }
  return operand;
}

// `variable`, which starts at `first`, is followed by (0).
Grammar::Parsed Grammar::InitialValue(const Token& first, Expr variable) {
  const Expr* value =
      g_[variable].op == Op::kSymbol ? scope_.Find(g_.NameOf(variable) + kAtStart) : nullptr;
  if (value == nullptr) {
    return Error(first, Quoted(Since(first) + kAtStart) + " has no meaning here",
                 answer_ != nullptr ? "an answer is a formula of the present state"
                                    : "make the initial value a parameter");
  }
  next_ += 3;
  return *value;
}

// The tokens that the (t) of x(t) takes, if it is next. SymPy puts it in braces, and Mathematica
// has square brackets.
size_t Grammar::LengthOfTime() const {
  const size_t braces = Peek().Is("{") && Peek(4).Is("}") ? 1 : 0;
  const bool is_time = !Peek(braces).Is("{") && Peek(braces + 1).IsName("t") &&
                       Pairs(Peek(braces), Peek(braces + 2));
  return is_time ? 3 + 2 * braces : 0;
}

Grammar::Parsed Grammar::Differentiate(const Token& first, Expr formula, int times) {
  for (int i = 0; i < times; ++i) {
    // A dot over x₀ makes it the initial rate.
    absl::string_view name = g_[formula].op == Op::kSymbol ? g_.NameOf(formula).c_str() : "";
    if (absl::ConsumeSuffix(&name, kAtStart)) {
      if (const Expr* rate = scope_.Find(absl::StrCat(name, "'", kAtStart))) {
        formula = *rate;
        continue;
      }
    }
    if (g_[formula].op == Op::kSymbol && g_.IsConstant(formula) &&
        scope_.Find(g_.NameOf(formula)) != nullptr) {
      return Error(first, Quoted(g_.NameOf(formula)) + " is a parameter, so it has no rate",
                   answer_ != nullptr ? "" : "list it under `coordinates` if it moves");
    }
    if (g_[formula].op == Op::kSymbol && g_.Uses(formula, kAcceleration) &&
        absl::EndsWith(name, "'") && !absl::EndsWith(name, "''")) {
      return Error(first, Quoted(Since(first)) +
                              " is a second derivative, and Hamilton's equations have none");
    }
    if (g_.Uses(formula, kAcceleration | kAuxiliary)) {
      return Error(first, Quoted(Since(first)) +
                              " needs the rate of an acceleration or a force, which is not known");
    }
    formula =
        answer_ != nullptr ? answer_->differentiate(formula) : scope_.TimeDerivative(g_, formula);
  }
  return formula;
}

Grammar::Parsed Grammar::Primary() {
  const Token& token = Take();
  const bool only_in_answers = token.Is("|") || token.Is("d/dt") || IsRootSign(token) ||
                               (token.IsNumber() && Peek().Is("°"));
  if (answer_ != nullptr && only_in_answers) return AnswerPrimary(token);
  if (token.kind == Token::Kind::kNumber) return g_.Number(token.number);
  if (token.kind == Token::Kind::kName) return Named(token);
  if (token.Opens()) return Bracketed(token);
  if (token.Is("√") || token.Is("d/dt") || token.Is("\\frac") || token.Is("\\dot") ||
      token.Is("\\ddot")) {
    ATWOOD_ASSIGN_OR_RETURN(const Expr operand, Operand());
    if (token.Is("√")) return g_.Make(Op::kSqrt, operand);
    if (!token.Is("\\frac")) return Differentiate(token, operand, token.Is("\\ddot") ? 2 : 1);
    ATWOOD_ASSIGN_OR_RETURN(const Expr denominator, Operand());
    return g_.Div(operand, denominator);
  }
  if (token.kind == Token::Kind::kEnd || token.Is(";")) {
    return Error(token, tokens_.size() == 1 ? absl::StrCat(context_.subject, " is empty")
                                            : "the formula ends too soon");
  }
  return Error(token, "expected a number, a name or `(`, but found " + Quoted(Spelled(token)));
}

Grammar::Parsed Grammar::Bracketed(const Token& opening) {
  const bool outer = std::exchange(in_bars_, opening.Is("|"));
  ATWOOD_ASSIGN_OR_RETURN(const Expr inside, Sum());
  ATWOOD_RETURN_IF_ERROR(Close(opening));
  in_bars_ = outer;
  return inside;
}

absl::Status Grammar::Close(const Token& opening) {
  if (Accept(opening.Is("(") ? ")" : opening.Is("[") ? "]" : opening.Is("{") ? "}" : "|"))
    return absl::OkStatus();
  const bool ends = Peek().kind == Token::Kind::kEnd ||
                    (answer_ != nullptr && (Peek().Is("=") || Peek().Is(";")));
  if (!ends) return Unexpected();
  return Error(opening, absl::StrCat("this ", Quoted(opening.text), " is never closed"));
}

Grammar::Parsed Grammar::Named(const Token& token) {
  if (token.text == "pi") return g_.Pi();
  if (MeansExponential(token)) return Exponential(token);
  if (scope_.Find(token.text) == nullptr) {
    if (answer_ != nullptr && token.text == "Pi") return g_.Pi();
    if (const Function* function = FindFunction(token.text)) return Call(token, *function);
    if (scope_.bracket && token.text == "bracket") return PoissonBracket(token);
    if (const std::string* reason = scope_.WhyForbidden(token.text)) return Error(token, *reason);
  }
  if (std::string name = scope_.Respelled(token.text); !name.empty()) {
    int primes = 0;
    for (; name.back() == '\''; name.pop_back()) ++primes;
    if (scope_.on_use) scope_.on_use(name);
    return Differentiate(token, *scope_.Find(name), primes);
  }
  return Unknown(token);
}

Grammar::Parsed Grammar::PoissonBracket(const Token& name) {
  ATWOOD_ASSIGN_OR_RETURN(const std::vector<Expr> arguments, Arguments(name));
  if (arguments.size() != 2) {
    return Error(name, absl::StrCat("`bracket` takes two arguments, not ", arguments.size()));
  }
  Parsed value = scope_.bracket(g_, arguments[0], arguments[1]);
  const std::optional<Diagnostic> fault = DiagnosticOf(value.status());
  return fault ? Error(name, fault->cause, fault->fix) : value;
}

Grammar::Parsed Grammar::Exponential(const Token& base) {
  Take();
  const Token& first = Peek();
  ATWOOD_ASSIGN_OR_RETURN(Expr exponent, Signed());
  const bool is_superscript = Last().IsNumber() && Last().text.empty();
  if (answer_ != nullptr && !first.Opens() && !is_superscript) {
    ATWOOD_ASSIGN_OR_RETURN(exponent, Unbracketed(base, first, exponent));
  }
  return g_.Make(Op::kExp, exponent);
}

Grammar::Parsed Grammar::Call(const Token& name, const Function& named) {
  const Function* function = &named;
  Expr power = g_.Number(1);
  if (Accept("^")) {
    const bool negative = Accept("-");
    ATWOOD_ASSIGN_OR_RETURN(power, Operand());
    if (negative) power = g_.Neg(power);
    if (g_.NumberOf(power) == -1.0 ||
        (g_[power].op == Op::kNeg && g_.NumberOf(g_[power].a) == 1.0)) {
      function = FindFunction(absl::StrCat("a", named.name));
      if (function == nullptr) return Error(name, Quoted(Since(name)) + " can be read two ways");
      power = g_.Number(1);
    }
  }
  ATWOOD_ASSIGN_OR_RETURN(std::vector<Expr> arguments, Arguments(name));
  Op op = function->op;
  // Mathematica's ArcTan[x, y], whose LaTeX is \tan^{-1}(x, y), is atan2(y, x).
  if (answer_ != nullptr && op == Op::kAtan && arguments.size() == 2 &&
      (named.name == "tan" || Spelled(name) == "ArcTan")) {
    op = Op::kAtan2;
    std::swap(arguments[0], arguments[1]);
  }
  const bool any_number = op == Op::kMin || op == Op::kMax;
  if (any_number ? arguments.size() < 2 : arguments.size() != Arity(op)) {
    return Error(name, absl::StrCat(Quoted(name.text), " takes ",
                                    any_number       ? "two or more arguments"
                                    : Arity(op) == 2 ? "two arguments"
                                                     : "one argument",
                                    ", not ", arguments.size()));
  }
  const Expr argument = arguments[0];
  if (function->of_reciprocal) arguments[0] = g_.Div(g_.Number(1), argument);
  Expr value = Arity(op) == 1 ? g_.Make(op, arguments[0]) : arguments[0];
  // Algebra systems give acot negative values, and many textbooks give it those from 0 to π.
  if (answer_ != nullptr && function->of_reciprocal && op == Op::kAtan &&
      !g_.IsConstant(argument) &&
      answer_->readings.TakesSecond({"acot", "atan(1/…)", "pi/2 - atan(…)"})) {
    value = g_.Sub(g_.Div(g_.Pi(), g_.Number(2)), g_.Make(op, argument));
  }
  for (size_t i = 1; i < arguments.size(); ++i) value = g_.Make(op, value, arguments[i]);
  if (function->reciprocal) value = g_.Div(g_.Number(1), value);
  return g_.NumberOf(power) == 1.0 ? value : g_.Pow(value, power);
}

absl::StatusOr<std::vector<Expr>> Grammar::Arguments(const Token& name) {
  std::vector<Expr> arguments;
  if (Peek().Opens()) {
    const Token& opening = Take();
    const bool outer = std::exchange(in_bars_, false);
    do {
      ATWOOD_ASSIGN_OR_RETURN(arguments.emplace_back(), Sum());
    } while (Accept(","));
    ATWOOD_RETURN_IF_ERROR(Close(opening));
    in_bars_ = outer;
    return arguments;
  }
  if (answer_ != nullptr) {
    ATWOOD_ASSIGN_OR_RETURN(arguments.emplace_back(), BareArgument(name));
    return arguments;
  }
  const std::string example = "write " + Quoted(absl::StrCat(name.text, "(...)"));
  if (Peek().kind != Token::Kind::kName && Peek().kind != Token::Kind::kNumber) {
    return Error(name, Quoted(name.text) + " is a function, and needs an argument", example);
  }
  ATWOOD_ASSIGN_OR_RETURN(arguments.emplace_back(), Operand());
  // No one means cos(w)*t by `cos w*t`, and `cos theta/2` could be either.
  const bool open_ended = g_.IsConstant(arguments[0])
                              ? Peek().Is("*") || Peek().Is("/")
                              : Peek().Is("/") && Peek(1).kind == Token::Kind::kNumber;
  if (open_ended || Peek().Is("^")) {
    return Error(Peek(), "what follows could belong to the function or to its argument", example);
  }
  return arguments;
}

}  // namespace atwood::parse_internal
