#include "core/grading/symbolic/keys/stated_relation.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_cat.h"
#include "core/formula/tokens/lexer.h"

namespace atwood {
namespace {

constexpr size_t kMostRelations = 8;

// The pieces of `source` between the words `and`. Each keeps its place, with blanks for the rest.
absl::StatusOr<std::vector<SourceText>> SplitAtAnd(const SourceText& source) {
  ATWOOD_ASSIGN_OR_RETURN(const std::vector<Token> tokens, Tokenize(source));
  std::vector<SourceText> pieces;
  size_t begin = 0;
  for (const Token& token : tokens) {
    const bool ends = token.kind == Token::Kind::kEnd;
    if (!ends && !token.IsName("and")) continue;
    if (pieces.size() == kMostRelations) {
      return BadInput(source.PlaceAt(begin),
                      absl::StrCat("`satisfies` may have at most ", kMostRelations, " relations"));
    }
    std::string& text = pieces.emplace_back(source).text;
    if (!ends) text.resize(token.begin);
    std::fill_n(text.begin(), begin, ' ');
    begin = token.end;
  }
  return pieces;
}

// 2 + sin(Σ cₖ xₖ), where no two weights are alike.
Expr GenericFormula(Graph& graph, absl::Span<const Expr> symbols) {
  Expr sum;
  double weight = 1;
  for (const Expr symbol : symbols) {
    weight += 0.375;
    sum = graph.Add(sum, graph.Mul(graph.Number(weight), symbol));
  }
  return graph.Add(graph.Number(2), graph.Make(Op::kSin, sum));
}

class RelationCriterion : public Criterion {
 public:
  RelationCriterion(const StatedRelation& relation, const SampleSet& samples)
      : relation_(relation), samples_(samples) {}

  Judgement Apply(Expr answer, Graph& graph, Allowance& allowance) const override {
    const auto own = relation_.For(answer, graph), of_zero = relation_.For({}, graph),
               spoilt = relation_.For(graph.Mul(answer, relation_.generic()), graph);
    if (!own.ok() || !of_zero.ok() || !spoilt.ok() || graph.exhausted()) return {};
    bool unclear = false;
    for (size_t k = 0; k < own->size(); ++k) {
      const Relation& relation = (*own)[k];
      const Circuit sides(graph, {answer, relation.left, relation.right,
                                  (*of_zero)[k].Margin(graph), (*spoilt)[k].Margin(graph)});
      const Tally::Result result = Test(relation, sides, allowance);
      if (result == Tally::Result::kFails) {
        return {Verdict::kIncorrect, {Explain(relation, sides, k, own->size(), allowance)}};
      }
      unclear = unclear || result == Tally::Result::kUnclear;
    }
    return unclear ? Judgement() : Judgement{Verdict::kCorrect};
  }

 private:
  // The values of a circuit of sides.
  enum { kAnswer, kLeft, kRight, kOfZero, kOfSpoilt };

  // What the round-off of the two sides has to be small beside. Where the relation has a term that
  // is free of the answer, no huge answer can drown it.
  static double SizeOfTerms(const Row& values) {
    if (AnyNonzero({values[kOfZero]})) return values[kOfZero].size();
    double size = 0;
    for (const int k : {kLeft, kRight, kOfSpoilt}) {
      if (AnyNonzero({values[k]})) size = std::max(size, values[k].size());
    }
    return size;
  }

  Tally::Result Test(const Relation& relation, const Circuit& sides, Allowance& allowance) const {
    const bool is_equation = relation.kind == Relation::Kind::kEqual;
    Tally tally;
    int touching = 0;
    for (int i = 0; i < samples_.CountFor(sides.branches() || !is_equation); ++i) {
      const Row values = sides.At(samples_.all[i].point, allowance);
      if (allowance.spent()) return Tally::Result::kUnclear;
      const Ball margin = relation.kind == Relation::Kind::kLess ? values[kRight] - values[kLeft]
                                                                 : values[kLeft] - values[kRight];
      if (!values[kAnswer].defined() || !margin.defined()) {
        ++tally.undefined;
      } else if (AnyNonzero({margin})) {
        if (is_equation || margin.value() < 0) return Tally::Result::kFails;
        ++tally.precise;
      } else if (margin.finite() &&
                 margin.radius() <= samples_.precision * SizeOfTerms(values) + kNoSize) {
        ++tally.precise;
        ++touching;
      } else {
        ++tally.imprecise;
      }
    }
    // Two sides may be too close to tell apart at a few extreme samples.
    const bool is_strict = !is_equation && !relation.inclusive;
    return is_strict && 2 * touching > tally.precise ? Tally::Result::kFails : tally.Outcome();
  }

  std::string Explain(const Relation& relation, const Circuit& sides, size_t index, size_t count,
                      Allowance& allowance) const {
    const auto ratios = CommonRatios(samples_.CountFor(sides.branches()), [&](int i) {
      const Row values = sides.At(samples_.all[i].point, allowance);
      return std::vector<Row>{{values[kLeft]}, {values[kRight]}};
    });
    const bool is_near = relation.kind == Relation::Kind::kEqual && ratios[0] && !allowance.spent();
    return absl::StrCat("Your formula does not ",
                        count == 1 ? "have the property that is asked for"
                                   : absl::StrCat("meet requirement ", index + 1, " of ", count),
                        !is_near ? ", at every state and for every value of the parameters."
                        : IsMinusOne(*ratios[0])
                            ? ": one side of the relation comes out with the wrong sign."
                            : ": one side of the relation is off by a numerical factor.");
  }

  // Sides that are both zero have no size but that of their round-off.
  static constexpr double kNoSize = 1e-25;

  const StatedRelation& relation_;
  const SampleSet& samples_;
};

}  // namespace

absl::StatusOr<StatedRelation> StatedRelation::Make(const Part& part, Setup& setup) {
  const Model& model = setup.model;
  Graph& g = setup.model.graph;
  if (setup.scope.Find("answer") != nullptr) {
    return BadInput(part.satisfies->PlaceAt(), "`answer` is the student's formula in `satisfies`",
                    "give the model's own another name");
  }
  StatedRelation stated;
  ATWOOD_ASSIGN_OR_RETURN(stated.sources_, SplitAtAnd(*part.satisfies));
  stated.scope_ = setup.scope;
  stated.nothing_ = g.Symbol("answer", kTime);
  stated.scope_.SetRate(stated.nothing_, stated.nothing_);

  std::vector<Expr> symbols = {model.time};
  ATWOOD_ASSIGN_OR_RETURN(const std::vector<Relation> plain, stated.For(model.time, g));
  for (size_t k = 0; k < plain.size(); ++k) {
    bool names_answer = false;
    Scope scope = stated.scope_;
    scope.on_use = [&](const std::string& name) { names_answer |= name == "answer"; };
    scope.Define("answer", stated.nothing_);
    ATWOOD_RETURN_IF_ERROR(ParseRelation(stated.sources_[k], {"`satisfies`"}, scope, g).status());
    if (names_answer) continue;
    return BadInput(part.satisfies->PlaceAt(), "each relation in `satisfies` must use `answer`",
                    "write `answer` for the student's formula, as in `bracket(x, answer) = 1`");
  }
  for (const auto member : {&Coordinate::position, &Coordinate::rate, &Coordinate::acceleration}) {
    const std::vector<Expr> more = EachCoordinate(model, member);
    if (more.empty()) break;
    if (!stated.For(GenericFormula(g, more), g).ok()) {
      stated.unfit_roles_ |= g[more[0]].roles;
    } else if (member != &Coordinate::acceleration) {
      symbols.insert(symbols.end(), more.begin(), more.end());
    }
  }
  stated.generic_ = GenericFormula(g, symbols);
  ATWOOD_ASSIGN_OR_RETURN(const std::vector<Relation> all, stated.For(stated.generic_, g));
  for (const Relation& each : all) {
    stated.example_ = g.Add(stated.example_, g.Add(each.left, each.right));
  }
  return stated;
}

absl::StatusOr<std::vector<Relation>> StatedRelation::For(Expr answer, Graph& graph) const {
  Scope scope = scope_;
  scope.Define("answer", graph.Add(answer, nothing_));
  std::vector<Relation> relations;
  for (const SourceText& source : sources_) {
    ATWOOD_ASSIGN_OR_RETURN(relations.emplace_back(),
                            ParseRelation(source, {"`satisfies`"}, scope, graph));
  }
  return relations;
}

std::unique_ptr<const Criterion> StatedRelation::CriterionAt(const SampleSet& samples) const {
  return std::make_unique<RelationCriterion>(*this, samples);
}

}  // namespace atwood
