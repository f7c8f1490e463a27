#include "core/formula/parser.h"

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "core/formula/lexer.h"
#include "core/formula/vocabulary.h"

namespace atwood {
namespace {

using Parsed = absl::StatusOr<Expr>;

constexpr std::pair<Role, absl::string_view> kRoleNames[] = {{kAuxiliary, "a constraint force"},
                                                             {kAcceleration, "an acceleration"},
                                                             {kRate, "a rate"},
                                                             {kPosition, "a coordinate"},
                                                             {kTime, "the time"}};

constexpr int kMaxPrimes = 8;

bool Opens(const Token& token) { return token.Is("(") || token.Is("[") || token.Is("{"); }

bool Relates(const Token& token) {
  return token.kind == Token::Kind::kSign && absl::StrContains("<>=", token.text[0]);
}

class Parser {
 public:
  Parser(const SourceText& source, std::vector<Token> tokens, const Context& context, Scope& scope,
         Graph& graph)
      : source_(source), tokens_(std::move(tokens)), context_(context), scope_(scope), g_(graph) {}

  Parsed WholeFormula() {
    if (IsName(Peek(), context_.label) && Peek(1).Is("=")) next_ = 2;
    ATWOOD_ASSIGN_OR_RETURN(const Expr formula, Sum());
    ATWOOD_RETURN_IF_ERROR(ExpectEnd());
    return formula;
  }

  absl::StatusOr<Relation> WholeRelation() {
    ATWOOD_ASSIGN_OR_RETURN(const Expr left, Sum());
    if (Peek().kind == Token::Kind::kEnd) {
      return Error(Peek(), absl::StrCat(context_.subject, " needs a comparison"),
                   "compare two formulas with =, <, >, <= or >=");
    }
    if (!Relates(Peek())) return Unexpected();
    const std::string& sign = Take().text;
    ATWOOD_ASSIGN_OR_RETURN(const Expr right, Sum());
    if (Relates(Peek())) {
      return Error(Peek(), "only one comparison is allowed", "give each its own entry");
    }
    ATWOOD_RETURN_IF_ERROR(ExpectEnd());
    using Kind = Relation::Kind;
    const Kind kind = sign[0] == '<' ? Kind::kLess : sign[0] == '>' ? Kind::kGreater : Kind::kEqual;
    return Relation{left, right, kind, sign.size() == 2};
  }

 private:
  const Token& Peek(size_t ahead = 0) const {
    return tokens_[std::min(next_ + ahead, tokens_.size() - 1)];
  }
  const Token& Take() { return tokens_[std::min(next_++, tokens_.size() - 1)]; }
  bool Accept(absl::string_view sign) {
    if (!Peek().Is(sign)) return false;
    ++next_;
    return true;
  }
  static bool IsName(const Token& token, absl::string_view name) {
    return token.kind == Token::Kind::kName && token.text == name;
  }
  // The source from `first` to the last token taken.
  std::string Since(const Token& first) const {
    return source_.text.substr(first.begin, tokens_[next_ - 1].end - first.begin);
  }
  std::string Spelled(const Token& token) const {
    return source_.text.substr(token.begin, token.end - token.begin);
  }

  absl::Status Error(const Token& at, std::string cause, std::string fix = "") const {
    return BadInput(source_.PlaceAt(at.begin), std::move(cause), std::move(fix));
  }

  absl::Status ExpectEnd() const {
    return Peek().kind == Token::Kind::kEnd ? absl::OkStatus() : Unexpected();
  }

  // The next token follows a complete operand, but cannot continue the formula.
  absl::Status Unexpected() const {
    const Token& token = Peek();
    const Token& last = tokens_[next_ - 1];
    const bool after_number = last.kind == Token::Kind::kNumber;
    if (token.Is("°") || (after_number && IsName(token, "deg"))) {
      return Error(token, "a formula takes no units",
                   "use radians, such as `pi/2`, or make the angle a parameter");
    }
    const bool unit_follows = IsName(Peek(2), "s") && scope_.Find("s") == nullptr;
    if (after_number && token.kind == Token::Kind::kName && token.text != "pi" &&
        FindFunction(token.text) == nullptr &&
        (scope_.Respelled(token.text).empty() || unit_follows) &&
        AsProduct(token.text).size() <= token.text.size()) {
      return Error(token, "a formula takes no units",
                   "use a number in SI units, or make the quantity a parameter");
    }
    if (token.Is(",") && after_number && Peek(1).kind == Token::Kind::kNumber) {
      return Error(token, "unexpected `,`", "write decimals with a point");
    }
    if (token.kind != Token::Kind::kSign || Opens(token) || token.Is("√") ||
        token.text[0] == '\\') {
      std::string fix = "write " + Quoted(absl::StrCat(Spelled(last), "*", Spelled(token)));
      if (after_number && token.kind == Token::Kind::kName) {
        absl::StrAppend(&fix, " for a product, or use a parameter for a value with a unit");
      }
      return Error(token, "an operator is missing before " + Quoted(Spelled(token)), fix);
    }
    return Error(
        token, "unexpected " + Quoted(Spelled(token)),
        Relates(token) ? absl::StrCat(context_.subject, " is a formula, not a comparison") : "");
  }

  Parsed Sum() {
    ATWOOD_ASSIGN_OR_RETURN(Expr sum, Product());
    while (Peek().Is("+") || Peek().Is("-")) {
      const Op op = Take().Is("+") ? Op::kAdd : Op::kSub;
      ATWOOD_ASSIGN_OR_RETURN(const Expr term, Product());
      sum = g_.Make(op, sum, term);
    }
    return sum;
  }

  Parsed Product() {
    ATWOOD_ASSIGN_OR_RETURN(Expr product, Signed());
    while (Peek().Is("*") || Peek().Is("/")) {
      const Token& sign = Take();
      ATWOOD_ASSIGN_OR_RETURN(const Expr factor, Signed());
      product = g_.Make(sign.Is("*") ? Op::kMul : Op::kDiv, product, factor);
    }
    return product;
  }

  // Runs one of the rules through which the grammar recurs.
  Parsed Nested(Parsed (Parser::*rule)()) {
    // Each level of brackets passes through here twice.
    if (depth_ > 2 * kMaxFormulaNesting + 1) {
      return Error(Peek(),
                   absl::StrCat("the formula is nested more than ", kMaxFormulaNesting, " deep"),
                   "name its parts under `define`");
    }
    ++depth_;
    Parsed result = (this->*rule)();
    --depth_;
    return result;
  }

  Parsed Signed() { return Nested(&Parser::SignedBody); }
  Parsed SignedBody() {
    if (Accept("+")) return Signed();
    if (Accept("-")) {
      ATWOOD_ASSIGN_OR_RETURN(const Expr operand, Signed());
      return g_.Neg(operand);
    }
    ATWOOD_ASSIGN_OR_RETURN(const Expr base, Operand());
    if (!Accept("^")) return base;
    ATWOOD_ASSIGN_OR_RETURN(const Expr exponent, Signed());
    return g_.Pow(base, exponent);
  }

  // A primary with its primes.
  Parsed Operand() { return Nested(&Parser::OperandBody); }
  Parsed OperandBody() {
    const Token& first = Peek();
    ATWOOD_ASSIGN_OR_RETURN(Expr operand, Primary());
    for (int primes = 1; Accept("'"); ++primes) {
      if (primes > kMaxPrimes)
        return Error(first, absl::StrCat("at most ", kMaxPrimes, " primes may follow one another"));
      ATWOOD_ASSIGN_OR_RETURN(operand, Differentiate(first, operand, 1));
    }
    const bool of_time = Peek().Is("(") && IsName(Peek(1), "t") && Peek(2).Is(")");
    if (of_time && first.kind == Token::Kind::kName && g_.Uses(operand, ~(kParameter | kTime)) &&
        !tokens_[next_ - 1].Is(")")) {
      next_ += 3;
    }
    for (const auto& [role, name] : kRoleNames) {
      if (g_.Uses(operand, role & ~context_.roles)) {
        return Error(first, absl::StrCat(context_.subject, " cannot depend on ", name, ", as ",
                                         Quoted(Since(first)), " does"));
      }
    }
    return operand;
  }

  Parsed Differentiate(const Token& first, Expr formula, int times) {
    for (int i = 0; i < times; ++i) {
      if (g_[formula].op == Op::kSymbol && g_.IsConstant(formula)) {
        return Error(first, Quoted(g_.NameOf(formula)) + " is a parameter, so it has no rate",
                     "list it under `coordinates` if it moves");
      }
      if (g_.Uses(formula, kAcceleration | kAuxiliary)) {
        return Error(first,
                     Quoted(Since(first)) +
                         " needs the rate of an acceleration or a force, which is not known");
      }
      formula = scope_.TimeDerivative(g_, formula);
    }
    return formula;
  }

  Parsed Primary() {
    const Token& token = Take();
    if (token.kind == Token::Kind::kNumber) return g_.Number(token.number);
    if (token.kind == Token::Kind::kName) return Named(token);
    if (Opens(token)) {
      ATWOOD_ASSIGN_OR_RETURN(const Expr inside, Sum());
      ATWOOD_RETURN_IF_ERROR(Close(token));
      return inside;
    }
    if (token.Is("√") || token.Is("\\frac") || token.Is("\\dot") || token.Is("\\ddot")) {
      ATWOOD_ASSIGN_OR_RETURN(const Expr operand, Operand());
      if (token.Is("√")) return g_.Make(Op::kSqrt, operand);
      if (!token.Is("\\frac")) return Differentiate(token, operand, token.Is("\\dot") ? 1 : 2);
      ATWOOD_ASSIGN_OR_RETURN(const Expr denominator, Operand());
      return g_.Div(operand, denominator);
    }
    if (token.kind == Token::Kind::kEnd) {
      return Error(token, tokens_.size() == 1 ? absl::StrCat(context_.subject, " is empty")
                                              : "the formula ends too soon");
    }
    return Error(token, "expected a number, a name or `(`, but found " + Quoted(Spelled(token)));
  }

  absl::Status Close(const Token& opening) {
    if (Accept(opening.Is("(") ? ")" : opening.Is("[") ? "]" : "}")) return absl::OkStatus();
    if (Peek().kind != Token::Kind::kEnd) return Unexpected();
    return Error(opening, absl::StrCat("this ", Quoted(opening.text), " is never closed"));
  }

  Parsed Named(const Token& token) {
    if (token.text == "pi") return g_.Pi();
    if (scope_.Find(token.text) == nullptr) {
      if (const Function* function = FindFunction(token.text)) return Call(token, *function);
      if (const std::string* reason = scope_.WhyForbidden(token.text)) return Error(token, *reason);
    }
    if (!scope_.Respelled(token.text).empty()) return Declared(token, token.text, 0);
    if (token.text == "e" && Accept("^")) {
      ATWOOD_ASSIGN_OR_RETURN(const Expr exponent, Signed());
      return g_.Make(Op::kExp, exponent);
    }
    if (std::optional<Parsed> derivative = Leibniz(token)) return *std::move(derivative);
    return Unknown(token);
  }

  Parsed Declared(const Token& token, const std::string& spelling, int primes) {
    std::string name = scope_.Respelled(spelling);
    for (; name.back() == '\''; name.pop_back()) ++primes;
    if (scope_.on_use) scope_.on_use(name);
    return Differentiate(token, *scope_.Find(name), primes);
  }

  // d/dt(...), dx/dt or d^2x/dt^2, if one of them starts at `token`.
  std::optional<Parsed> Leibniz(const Token& token) {
    const auto over_dt = [&](size_t at) { return Peek(at).Is("/") && IsName(Peek(at + 1), "dt"); };
    const auto squared = [&](size_t at) { return Peek(at).Is("^") && Peek(at + 1).number == 2; };
    if (token.text == "d" && over_dt(0)) {
      next_ += 2;
      const Parsed operand = Operand();
      return operand.ok() ? Differentiate(token, *operand, 1) : operand;
    }
    if (token.text[0] == 'd' && over_dt(0) && !scope_.Respelled(token.text.substr(1)).empty()) {
      next_ += 2;
      return Declared(token, token.text.substr(1), 1);
    }
    if (token.text == "d" && squared(0) && over_dt(3) && squared(5) &&
        !scope_.Respelled(Peek(2).text).empty()) {
      const std::string& name = Peek(2).text;
      next_ += 7;
      return Declared(token, name, 2);
    }
    return std::nullopt;
  }

  absl::Status Unknown(const Token& token) const {
    std::vector<std::string> known = scope_.names();
    const bool called = Peek().Is("(");
    if (called) known.clear();
    if (called || token.text.size() > 2) {
      for (const Function& function : kFunctions) known.emplace_back(function.name);
    }
    known.emplace_back("pi");
    std::string fix = DidYouMean(token.text, known);
    if (const std::string product = AsProduct(token.text); !product.empty()) {
      fix = absl::StrCat("did you mean ", Quoted(product), "?");
    }
    if (fix.empty() && !called) fix = "declare it under `parameters`";
    return Error(token,
                 absl::StrCat("unknown ", called ? "function " : "name ", Quoted(token.text)), fix);
  }

  // "m*g*l" for "mgl", if the longest declared names in turn make up the whole word.
  std::string AsProduct(absl::string_view word) const {
    std::string product;
    while (!word.empty()) {
      size_t length = word.size();
      while (length > 0 && scope_.Find(word.substr(0, length)) == nullptr) --length;
      if (length == 0) return "";
      absl::StrAppend(&product, product.empty() ? "" : "*", word.substr(0, length));
      word.remove_prefix(length);
    }
    return product;
  }

  Parsed Call(const Token& name, const Function& function) {
    Op op = function.op;
    Expr power = g_.Number(1);
    if (Accept("^")) {
      const bool negative = Accept("-");
      ATWOOD_ASSIGN_OR_RETURN(power, Operand());
      if (negative) power = g_.Neg(power);
      if (g_.NumberOf(power) == -1.0) {
        const Function* inverse = FindFunction(absl::StrCat("a", function.name));
        if (inverse == nullptr) return Error(name, Quoted(Since(name)) + " can be read two ways");
        op = inverse->op;
        power = g_.Number(1);
      }
    }
    ATWOOD_ASSIGN_OR_RETURN(const std::vector<Expr> arguments, Arguments(name));
    const bool any_number = op == Op::kMin || op == Op::kMax;
    if (any_number ? arguments.size() < 2 : arguments.size() != Arity(op)) {
      return Error(name, absl::StrCat(Quoted(name.text), " takes ",
                                      any_number       ? "two or more arguments"
                                      : Arity(op) == 2 ? "two arguments"
                                                       : "one argument",
                                      ", not ", arguments.size()));
    }
    Expr value = Arity(op) == 1 ? g_.Make(op, arguments[0]) : arguments[0];
    for (size_t i = 1; i < arguments.size(); ++i) value = g_.Make(op, value, arguments[i]);
    return g_.Pow(function.reciprocal ? g_.Div(g_.Number(1), value) : value, power);
  }

  absl::StatusOr<std::vector<Expr>> Arguments(const Token& name) {
    std::vector<Expr> arguments;
    if (Opens(Peek())) {
      const Token& opening = Take();
      do {
        ATWOOD_ASSIGN_OR_RETURN(arguments.emplace_back(), Sum());
      } while (Accept(","));
      ATWOOD_RETURN_IF_ERROR(Close(opening));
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

  const SourceText& source_;
  const std::vector<Token> tokens_;
  const Context& context_;
  Scope& scope_;
  Graph& g_;
  size_t next_ = 0;
  int depth_ = 0;
};

}  // namespace

absl::StatusOr<Expr> ParseFormula(const SourceText& source, const Context& context, Scope& scope,
                                  Graph& graph) {
  ATWOOD_ASSIGN_OR_RETURN(std::vector<Token> tokens, Tokenize(source));
  return Parser(source, std::move(tokens), context, scope, graph).WholeFormula();
}

absl::StatusOr<Relation> ParseRelation(const SourceText& source, const Context& context,
                                       Scope& scope, Graph& graph) {
  ATWOOD_ASSIGN_OR_RETURN(std::vector<Token> tokens, Tokenize(source));
  return Parser(source, std::move(tokens), context, scope, graph).WholeRelation();
}

}  // namespace atwood
