#include "core/formula/units.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/strip.h"
#include "core/formula/lexer.h"

namespace atwood {
namespace {

struct NamedUnit {
  absl::string_view name;
  Dimension dimension;
  long double factor = 1;
  bool takes_prefixes = true;
};

constexpr long double kDegree = std::numbers::pi_v<long double> / 180;

// The lexer spells Greek letters out, so Ω arrives as "Omega" and µ as "mu".
constexpr NamedUnit kUnits[] = {
    {"g", {{1}}, 1e-3L},
    {"m", {{0, 1}}},
    {"s", {{0, 0, 1}}},
    {"A", {{0, 0, 0, 1}}},
    {"K", {{0, 0, 0, 0, 1}}},
    {"mol", {{0, 0, 0, 0, 0, 1}}},
    {"cd", {{0, 0, 0, 0, 0, 0, 1}}},
    {"rad", {}},
    {"sr", {}},
    {"deg", {}, kDegree, false},
    {"°", {}, kDegree, false},
    {"min", {{0, 0, 1}}, 60, false},
    {"h", {{0, 0, 1}}, 3600, false},
    {"Hz", {{0, 0, -1}}},
    {"N", {{1, 1, -2}}},
    {"Pa", {{1, -1, -2}}},
    {"J", {{1, 2, -2}}},
    {"W", {{1, 2, -3}}},
    {"C", {{0, 0, 1, 1}}},
    {"V", {{1, 2, -3, -1}}},
    {"F", {{-1, -2, 4, 2}}},
    {"ohm", {{1, 2, -3, -2}}},
    {"Ohm", {{1, 2, -3, -2}}},
    {"Omega", {{1, 2, -3, -2}}},
    {"S", {{-1, -2, 3, 2}}},
    {"Wb", {{1, 2, -2, -1}}},
    {"T", {{1, 0, -2, -1}}},
    {"H", {{1, 2, -2, -2}}},
    {"lm", {{0, 0, 0, 0, 0, 0, 1}}},
    {"lx", {{0, -2, 0, 0, 0, 0, 1}}},
    {"Bq", {{0, 0, -1}}},
    {"Gy", {{0, 2, -2}}},
    {"Sv", {{0, 2, -2}}},
    {"kat", {{0, 0, -1, 0, 0, 1}}},
};

constexpr std::pair<absl::string_view, int> kPrefixes[] = {
    {"", 0},    {"q", -30}, {"r", -27}, {"y", -24}, {"z", -21}, {"a", -18}, {"f", -15},
    {"p", -12}, {"n", -9},  {"u", -6},  {"mu", -6}, {"m", -3},  {"c", -2},  {"d", -1},
    {"da", 1},  {"h", 2},   {"k", 3},   {"M", 6},   {"G", 9},   {"T", 12},  {"P", 15},
    {"E", 18},  {"Z", 21},  {"Y", 24},  {"R", 27},  {"Q", 30}};

// Dimensions that read better by name than in base units.
constexpr std::pair<absl::string_view, Dimension> kNamedDimensions[] = {
    {"N", {{1, 1, -2}}},       {"J", {{1, 2, -2}}},      {"W", {{1, 2, -3}}},
    {"N/m", {{1, 0, -2}}},     {"C", {{0, 0, 1, 1}}},    {"V", {{1, 2, -3, -1}}},
    {"V/m", {{1, 1, -3, -1}}}, {"T", {{1, 0, -2, -1}}},  {"F", {{-1, -2, 4, 2}}},
    {"H", {{1, 2, -2, -2}}},   {"ohm", {{1, 2, -3, -2}}}};

std::optional<Unit> FindUnit(absl::string_view word) {
  for (const auto& [prefix, exponent] : kPrefixes) {
    absl::string_view name = word;
    if (!absl::ConsumePrefix(&name, prefix)) continue;
    for (const NamedUnit& unit : kUnits) {
      if (unit.name != name || (exponent != 0 && !unit.takes_prefixes)) continue;
      return Unit{unit.factor * std::pow(10.0L, exponent), unit.dimension,
                  name == "rad" || unit.factor == kDegree};
    }
  }
  return std::nullopt;
}

void MultiplyBy(Unit& unit, const Unit& other, double power) {
  unit.factor *= std::pow(other.factor, static_cast<long double>(power));
  unit.dimension = unit.dimension.Times(other.dimension, power);
  unit.has_angle = unit.has_angle || (other.has_angle && power > 0);
}

class UnitParser {
 public:
  UnitParser(const SourceText& source, std::vector<Token> tokens)
      : source_(source), tokens_(std::move(tokens)) {}

  // Reads up to the end, or up to and including ")" if `bracketed`.
  absl::StatusOr<Unit> Product(bool bracketed) {
    Unit unit;
    bool divided = false;
    for (bool first = true; first || !(bracketed ? Accept(")") : AtEnd()); first = false) {
      const bool divides = Accept("/");
      if (divided && !divides && !AtEnd()) {
        return Error("a unit after a division can be read two ways",
                     "use brackets, as in `kg/(m s)`, or put it before the `/`");
      }
      divided = divides;
      if (!divides && !first) Accept("*");
      ATWOOD_ASSIGN_OR_RETURN(const Unit factor, Factor(bracketed));
      ATWOOD_ASSIGN_OR_RETURN(const double power, Power());
      MultiplyBy(unit, factor, divides ? -power : power);
    }
    return unit;
  }

 private:
  const Token& Peek() const { return tokens_[next_]; }
  bool AtEnd() const { return Peek().kind == Token::Kind::kEnd; }
  bool Accept(absl::string_view sign) {
    if (!Peek().Is(sign)) return false;
    ++next_;
    return true;
  }
  absl::Status Error(std::string cause, std::string fix) const {
    return BadInput(source_.PlaceAt(Peek().begin), std::move(cause), std::move(fix));
  }

  absl::StatusOr<Unit> Factor(bool bracketed) {
    if (!bracketed && Accept("(")) return Product(true);
    const Token& token = Peek();
    std::optional<Unit> unit = token.number == 1 ? Unit{} : FindUnit(token.text);
    if (unit) {
      ++next_;
      return *unit;
    }
    if (token.kind != Token::Kind::kName) {
      return Error("expected a unit",
                   "a value is one number with a unit, or a formula of parameters with none");
    }
    std::string fix = "use SI units, `deg`, `min` or `h`, and write a product with `*`";
    static constexpr std::pair<absl::string_view, absl::string_view> kSlips[] = {
        {"sec", "s"},    {"second", "s"}, {"degree", "deg"}, {"radian", "rad"}, {"Kg", "kg"},
        {"KG", "kg"},    {"hr", "h"},     {"meter", "m"},    {"metre", "m"},    {"Nm", "N m"},
        {"kgm", "kg m"}, {"Ns", "N s"},   {"s2", "s^2"},     {"m2", "m^2"},     {"m3", "m^3"}};
    for (const auto& [slip, meant] : kSlips) {
      if (absl::StripSuffix(token.text, "s") == slip || token.text == slip) {
        fix = absl::StrCat("did you mean ", Quoted(meant), "?");
      }
    }
    return Error("unknown unit " + Quoted(token.text), fix);
  }

  absl::StatusOr<double> Power() {
    if (!Accept("^")) return 1;
    const bool bracketed = Accept("(") || Accept("{");
    double power = Accept("-") ? -1 : 1;
    const auto malformed = [&] { return Error("expected a power", "write it as in `s^-2`"); };
    if (Peek().kind != Token::Kind::kNumber) return malformed();
    power *= tokens_[next_++].number;
    if (bracketed && Accept("/")) {
      if (Peek().number == 0) return malformed();
      power /= tokens_[next_++].number;
    }
    if (bracketed && !Accept(")") && !Accept("}")) return malformed();
    return power;
  }

  const SourceText& source_;
  const std::vector<Token> tokens_;
  size_t next_ = 0;
};

std::optional<Dimension> DimensionOf(const Graph& graph, const Node& node,
                                     const std::optional<Dimension>& a,
                                     const std::optional<Dimension>& b) {
  switch (node.op) {
    case Op::kNeg:
    case Op::kAbs:
      return a;
    case Op::kSqrt:
      return a ? std::optional(Dimension{}.Times(*a, 0.5)) : std::nullopt;
    case Op::kMul:
    case Op::kDiv:
      return a && b ? std::optional(a->Times(*b, node.op == Op::kMul ? 1 : -1)) : std::nullopt;
    case Op::kAdd:
    case Op::kSub:
    case Op::kMin:
    case Op::kMax:
      if (graph[node.a].roles == 0) return b;
      if (graph[node.b].roles == 0) return a;
      return a == b ? a : std::nullopt;
    case Op::kPow:
      if (const auto n = graph.NumberOf(node.b); a && n) return Dimension{}.Times(*a, *n);
      return a == Dimension{} ? a : std::nullopt;
    default:
      return Dimension{};
  }
}

}  // namespace

Dimension Dimension::Times(const Dimension& other, double power) const {
  Dimension product = *this;
  for (size_t i = 0; i < powers.size(); ++i) product.powers[i] += other.powers[i] * power;
  return product;
}

std::string UnitText(const Dimension& dimension) {
  for (const auto& [name, named] : kNamedDimensions) {
    if (named == dimension) return std::string(name);
  }
  constexpr absl::string_view kBaseUnits[] = {"kg", "m", "s", "A", "K", "mol", "cd"};
  std::vector<std::string> above, below;
  for (size_t i = 0; i < dimension.powers.size(); ++i) {
    const double power = dimension.powers[i];
    if (power == 0) continue;
    (power > 0 ? above : below)
        .push_back(std::abs(power) == 1 ? std::string(kBaseUnits[i])
                                        : absl::StrCat(kBaseUnits[i], "^", std::abs(power)));
  }
  std::string text = absl::StrJoin(above, " ");
  if (below.empty()) return text;
  return absl::StrCat(above.empty() ? "1" : text, below.size() > 1 ? "/(" : "/",
                      absl::StrJoin(below, " "), below.size() > 1 ? ")" : "");
}

absl::StatusOr<Unit> ParseUnit(const SourceText& source, size_t offset) {
  ATWOOD_ASSIGN_OR_RETURN(std::vector<Token> tokens, Tokenize(source, offset));
  return UnitParser(source, std::move(tokens)).Product(false);
}

std::vector<std::optional<Dimension>> InferDimensions(
    const Graph& graph, absl::Span<const Expr> formulas,
    absl::Span<const std::optional<Dimension>> symbols) {
  absl::flat_hash_map<Expr, std::optional<Dimension>> known;
  for (const Expr e : graph.Beneath(formulas)) {
    const Node node = graph[e];
    const std::optional<Dimension> a = known[node.a];
    const std::optional<Dimension> b = known[node.b];
    known[e] = node.op == Op::kSymbol ? symbols[node.symbol] : DimensionOf(graph, node, a, b);
  }
  std::vector<std::optional<Dimension>> results;
  results.reserve(formulas.size());
  for (const Expr formula : formulas) results.push_back(known[formula]);
  return results;
}

}  // namespace atwood
