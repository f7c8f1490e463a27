#include "core/grading/symbolic/keyed_rule.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_cat.h"

namespace atwood::symbolic_internal {
namespace {

// Some rows at each sample.
using RowsByState = std::vector<std::vector<Row>>;

// For each row after the first, how many of it make up the first, if any multiple of row `free` of
// `others` may be added. That multiple is eliminated at the first place where the row is not zero.
Excesses RatiosBeside(const RowsByState& readings, const RowsByState& others, size_t free,
                      Allowance& allowance) {
  for (size_t pivot = 0; pivot < readings.size(); ++pivot) {
    const Row& there = others[pivot][free];
    const size_t j =
        std::ranges::find_if(there, [](const Ball& b) { return AnyNonzero({b}); }) - there.begin();
    if (j == there.size() || !AllFinite(readings[pivot][0])) continue;
    return CommonRatios(static_cast<int>(readings.size()), [&](int i) {
      std::vector<Row> rows = readings[i];
      for (size_t k = 0; k < rows.size(); ++k) {
        const Ball share = readings[pivot][k][j] / there[j];
        for (size_t c = 0; c < rows[k].size(); ++c) rows[k][c] -= share * others[i][free][c];
      }
      if (!allowance.Spend(static_cast<int64_t>(8 * rows.size() * rows[0].size()))) rows.clear();
      return rows;
    });
  }
  return {};
}

// The `expanded` terms of `formula`, and then those that a physicist would write with a bracket.
std::vector<Term> WithBrackets(Graph& graph, Expr formula, std::vector<Term> expanded) {
  for (const auto& more : {CollectedTerms(graph, expanded), BracketedTerms(graph, formula)}) {
    expanded.insert(expanded.end(), more.begin(), more.end());
  }
  return expanded;
}

// The criteria of a `formula` part are in a module of their own.
class FormulaRule : public Rule {
 public:
  explicit FormulaRule(const Question& question) : criterion_(*question.formula) {}

  Judgement Apply(absl::Span<const Expr> answer, Workspace& workspace) const override {
    if (workspace.exhausted()) return {};
    return criterion_.Apply(answer[0], workspace.graph, workspace.allowance);
  }
  Row KeyValues(const Sample& sample, Allowance& allowance) const override {
    return criterion_.KeyValues(sample, allowance);
  }

 private:
  const Criterion& criterion_;
};

}  // namespace

std::unique_ptr<const Rule> NewFormulaRule(const Question& question) {
  return std::make_unique<FormulaRule>(question);
}

KeyedRule::KeyedRule(const Question& question, const KeyedKind& kind)
    : question_(question), samples_(question.samples), kind_(kind) {
  Workspace workspace(question);
  const Measurement key = Measure(workspace.graph, question.key);
  for (int i = 0; i < samples_.all.size(); ++i) {
    // Drawing the samples took more, and was bounded.
    Allowance allowance = workspace.allowance;
    key_.push_back(key.read(i, allowance)[0]);
  }
  if (kind.written == nullptr) return;
  Graph graph = question.model().graph;
  const Expr written = kind.written(question, graph);
  const auto terms =
      WithBrackets(graph, written, TermsOfEveryForm(graph, written, &question.setup));
  terms_ = MeasureTerms(graph, terms);
  if (graph.exhausted()) return;
  for (const Term& term : terms) {
    key_terms_.push_back({term, {graph, term.monomial}, kind.describe(graph, term.monomial)});
  }
}

Judgement KeyedRule::Apply(absl::Span<const Expr> answer, Workspace& workspace) const {
  const Measurement measured = Measure(workspace.graph, answer[0]);
  const Tally::Result result = CompareWithKey(measured, workspace);
  if (result == Tally::Result::kUnclear) return {};
  if (result == Tally::Result::kHolds) return {Verdict::kCorrect};
  return JudgeWrong(answer[0], measured, workspace);
}

Judgement KeyedRule::JudgeWrong(Expr formula, const Measurement& answer,
                                Workspace& workspace) const {
  if (std::optional<std::string> slip = WrongTerm(formula, answer, workspace)) {
    return {Verdict::kPartial, {*std::move(slip)}};
  }
  const std::optional<Ball> multiple = Multiple(answer, workspace);
  return {Verdict::kIncorrect,
          {!multiple               ? kind_.mismatch
           : IsMinusOne(*multiple) ? "Your answer has the wrong sign."
                                   : "Your answer is off by a numerical factor."}};
}

Measurement KeyedRule::MeasureTerms(Graph& graph, const std::vector<Term>& terms) const {
  std::vector<Expr> monomials;
  monomials.reserve(terms.size());
  for (const Term& term : terms) monomials.push_back(term.monomial);
  return kind_.measure(question_, graph, monomials);
}

Tally::Result KeyedRule::CompareWithKey(const Measurement& answer, Workspace& workspace) const {
  if (workspace.exhausted()) return Tally::Result::kUnclear;
  return Compare(answer, key_, samples_, kind_.may_be_undefined, workspace.allowance);
}

std::optional<Ball> KeyedRule::Multiple(const Measurement& answer, Workspace& workspace) const {
  const auto ratios = CommonRatios(samples_.CountFor(answer.branches), [&](int i) {
    return std::vector<Row>{answer.read(i, workspace.allowance)[0], key_[i]};
  });
  return workspace.exhausted() ? std::nullopt : ratios[0];
}

// For each term, how many of it the answer has too many.
Excesses KeyedRule::ExcessesOf(const Measurement& answer, const Measurement& terms,
                               Workspace& workspace) const {
  auto ratios = CommonRatios(samples_.CountFor(answer.branches), [&](int i) {
    std::vector<Row> rows = terms.read(i, workspace.allowance);
    rows.insert(rows.begin(), Difference(answer.read(i, workspace.allowance)[0], key_[i]));
    return rows;
  });
  if (workspace.exhausted()) ratios.clear();
  return ratios;
}

std::optional<std::string> KeyedRule::WrongTerm(Expr formula, const Measurement& answer,
                                                Workspace& workspace) const {
  if (kind_.written == nullptr) return std::nullopt;
  // With nothing left, it is not one term that is missing.
  if (!AnyNonzero(answer.read(0, workspace.allowance)[0]) && !answer.branches) return std::nullopt;
  const Excesses excesses = key_terms_.empty() ? Excesses() : ExcessesOf(answer, terms_, workspace);
  if (const auto found = FaultAmongKeyTerms(key_terms_, excesses)) {
    return absl::StrCat(key_terms_[found->term].description, " ", found->fault, ".");
  }
  const std::vector<Term> own =
      WithBrackets(workspace.graph, formula, TermsOf(workspace.graph, formula));
  if (const auto found = FaultAmongOwnTerms(
          own, ExcessesOf(answer, MeasureTerms(workspace.graph, own), workspace))) {
    return absl::StrCat(kind_.describe(workspace.graph, own[found->term].monomial), " ",
                        found->fault, ".");
  }
  return ReplacedTerm(formula, answer, workspace);
}

// Looks for a term of the answer that stands in place of one of the key's. Leaving it out would
// make that one missing, and a try at a term must not earn less than no try.
std::optional<std::string> KeyedRule::ReplacedTerm(Expr formula, const Measurement& answer,
                                                   Workspace& workspace) const {
  // These forms of the answer are simplified as the key's are.
  std::vector<Term> own = TermsOfEveryForm(workspace.graph, formula);
  if (key_terms_.empty() || own.size() < 2) return std::nullopt;
  own = WithBrackets(workspace.graph, formula, std::move(own));
  const Measurement own_measured = MeasureTerms(workspace.graph, own);
  RowsByState readings, own_readings;
  for (int i = 0; i < std::min(samples_.CountFor(answer.branches), 2 * kFewestSamples); ++i) {
    std::vector<Row>& rows = readings.emplace_back(terms_.read(i, workspace.allowance));
    rows.insert(rows.begin(), Difference(answer.read(i, workspace.allowance)[0], key_[i]));
    own_readings.push_back(own_measured.read(i, workspace.allowance));
    if (workspace.exhausted()) return std::nullopt;
  }
  for (size_t k = 0; k < own.size(); ++k) {
    const TermSymbols symbols(workspace.graph, own[k].monomial);
    const auto is_like = [&](const KeyTerm& right) { return symbols.Resembles(right.symbols); };
    if (std::ranges::none_of(key_terms_, is_like)) continue;
    const auto excesses = RatiosBeside(readings, own_readings, k, workspace.allowance);
    if (workspace.exhausted()) break;
    const auto found = FaultAmongKeyTerms(key_terms_, excesses, own[k].separable);
    if (!found || found->fault != kMissing) continue;
    // Of terms that act alike, it may resemble any.
    for (size_t j = 0; j < excesses.size(); ++j) {
      if (excesses[j] && is_like(key_terms_[j])) {
        return absl::StrCat(key_terms_[j].description, " ", kWrongFactor, ".");
      }
    }
  }
  return std::nullopt;
}

Measurement MeasureValues(const Question& question, Graph& graph, absl::Span<const Expr> formulas) {
  return ValuesAt(question.samples, graph, formulas);
}

}  // namespace atwood::symbolic_internal
