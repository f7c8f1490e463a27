// The judge of a `condition` part: an answer is right if it selects the same region as the key.

#include <algorithm>
#include <optional>
#include <utility>

#include "absl/strings/str_cat.h"
#include "core/grading/assignment/judge.h"
#include "core/grading/condition/condition_text.h"
#include "core/grading/condition/survey.h"

namespace atwood {
namespace condition_internal {
namespace {

constexpr int64_t kWorkOnAnswer = 16'000'000;

bool HasEquation(const Condition& condition) {
  return std::ranges::count(condition.kinds, Condition::Kind::kZero) > 0;
}

std::string Mismatch(const Overlap& overlap, const Condition& key, const Condition& answer) {
  const bool extra = overlap.extra() > 0, missing = overlap.missing() > 0;
  if (HasEquation(key) && !HasEquation(answer)) {
    return "This holds for a whole range of values or for none, but what is asked for is an "
           "equation.";
  }
  if (HasEquation(answer) && !HasEquation(key) && missing) {
    return "An equation can only mark a boundary. Say on which side of it the condition holds.";
  }
  if (HasEquation(key)) {
    return !missing ? "Your condition holds where it should, but it has other solutions too."
           : extra || overlap.solved.agreed() == 0
               ? "Your equation does not have the right solutions."
               : "Your equation has only some of the right solutions.";
  }
  if (overlap.far.agreed() + overlap.near.agreed() == 0) {
    return "The boundary is right, but your condition holds on the wrong side of it. Multiplying "
           "or dividing by a negative quantity turns an inequality round.";
  }
  if (extra && missing) {
    return "Your condition admits some cases that it should not, and leaves out some that it "
           "should admit.";
  }
  return extra ? "Your condition is necessary but not sufficient: it admits some cases that it "
                 "should not."
               : "Your condition is sufficient but not necessary: it leaves out some cases that it "
                 "should admit.";
}

class ConditionJudge : public Judge {
 public:
  ConditionJudge(const Part& part, std::unique_ptr<const Domain> domain)
      : part_(part),
        domain_(std::move(domain)),
        graph_(domain_->setup().model.graph),
        reader_(domain_->setup().model, graph_, domain_->names(), false),
        survey_(*domain_) {}

  // A key with nothing on one side of it could not tell right answers from wrong.
  absl::Status CheckRegion() const {
    const Place place = part_.answer->PlaceAt();
    if (!survey_.complete()) {
      return BadInput(place,
                      "mapping where `answer` holds takes more work than one part is allowed",
                      "ask about a smaller model, or fix some parameters under `given`");
    }
    const bool holds = survey_.Found(Truth::kTrue), fails = survey_.Found(Truth::kFalse);
    if (holds && fails) return absl::OkStatus();
    if (fails) {
      return BadInput(place, "`answer` holds nowhere that it was tried",
                      "check it against `assume` and `given`; parameters keep their signs");
    }
    return BadInput(place, "`answer` fails nowhere that it was tried, so it is no condition",
                    "check that `assume`, `given` and `about` do not imply it; to ask for a "
                    "constraint, name that under `hide`");
  }

  AnswerReading Preview(const Answer& answer) const override {
    Graph graph = graph_;
    const absl::StatusOr<std::vector<Reading>> readings = Read(answer.content, graph);
    if (!readings.ok()) return Unreadable(readings.status()).reading;
    AnswerReading shown = readings->front().shown;
    if (!shown.notes.empty()) shown.notes.emplace_back("the reading that earns most will count");
    return shown;
  }

  absl::StatusOr<Grade> Assess(const Answer& answer,
                               absl::Span<const Setting> /*variant*/) const override {
    Graph graph = graph_;
    const absl::StatusOr<std::vector<Reading>> readings = Read(answer.content, graph);
    if (!readings.ok()) return Unreadable(readings.status());
    Allowance allowance(kWorkOnAnswer);
    std::optional<Grade> best;
    for (const Reading& reading : *readings) {
      Grade grade = GradeOf(reading, graph, allowance);
      if (!best || grade.verdict < best->verdict) best = std::move(grade);
      if (best->verdict == Verdict::kCorrect || allowance.spent()) break;
    }
    return *std::move(best);
  }

  absl::Status Check(absl::Span<const Setting> /*variant*/) const override {
    Graph graph = graph_;
    Allowance allowance(kWorkOnAnswer);
    if (GradeOf({domain_->key()}, graph, allowance).verdict != Verdict::kCorrect) {
      return BadInput(part_.key.PlaceAt(),
                      "not even the key can be judged within the limits of work and precision",
                      "ask about a smaller model, or narrow the samples with `assume`");
    }
    const auto names_state = [&](const AnswerName& entry) {
      return entry.refusal.empty() && !graph_.IsConstant(entry.meaning);
    };
    for (const Expr symbol : survey_.decisive()) {
      if (graph_.IsConstant(symbol) || std::ranges::any_of(domain_->names(), names_state)) continue;
      return BadInput(part_.answer->PlaceAt(),
                      "whether `answer` holds depends on " + Quoted(graph_.NameOf(symbol)) +
                          ", which `using` leaves out",
                      "add it to `using`, or narrow the states with `assume`");
    }
    return absl::OkStatus();
  }

  std::vector<Diagnostic> Warnings(absl::Span<const Setting> /*variant*/) const override {
    std::vector<Diagnostic> warnings;
    for (const AnswerName& entry : domain_->names()) {
      if (!entry.hidden || std::ranges::count(survey_.decisive(), entry.meaning) == 0) continue;
      warnings.push_back({part_.key.PlaceAt(),
                          "the answer depends on " + Quoted(entry.name) + ", which is hidden",
                          "name it in `ask`, since it is accepted but never shown"});
    }
    const auto accelerates = [&](Expr margin) { return graph_.Uses(margin, kAcceleration); };
    if (!part_.allowed && !domain_->asks_for_constraint() &&
        std::ranges::any_of(domain_->key().margins, accelerates)) {
      warnings.push_back({part_.key.PlaceAt(),
                          "an answer may name the accelerations, and so only restate the question",
                          "list the names that it may have under `using`, or write `using: []`"});
    }
    return warnings;
  }

  std::vector<std::string> names() const override { return reader_.offered(); }

  std::string instructions() const override {
    return "Write an inequality or an equation, with <, <=, >, >= or =. Join several with `and` or "
           "`or`, or chain them as in `a < b < c`.";
  }

  size_t bytes() const override { return survey_.bytes(); }

 private:
  struct Reading {
    Condition condition;
    AnswerReading shown;
  };

  absl::StatusOr<std::vector<Reading>> Read(absl::string_view content, Graph& graph) const {
    ATWOOD_ASSIGN_OR_RETURN(const CompoundText text, TextOfCondition(content));
    ATWOOD_ASSIGN_OR_RETURN(const ConditionText cut, CutCondition(text, &reader_));
    ATWOOD_ASSIGN_OR_RETURN(const std::vector<CompoundReading> ways,
                            ReadCompound(reader_, cut.formulas, cut.definitions, graph));
    std::vector<Reading> readings;
    readings.reserve(ways.size());
    for (const CompoundReading& way : ways) {
      readings.push_back({domain_->WithSignedSquares(cut.With(way.formulas, graph), graph),
                          {way.definitions + cut.Latex(way.latex), way.notes}});
    }
    if (graph.exhausted()) return TooInvolved();
    return readings;
  }

  Grade GradeOf(const Reading& reading, Graph& graph, Allowance& allowance) const {
    const Overlap overlap = survey_.Compare(Gauge(*domain_, graph, reading.condition), allowance);
    if (allowance.spent()) return Unreadable(TooInvolved(), reading.shown);
    if (overlap.differs()) {
      Grade grade{.verdict = Verdict::kIncorrect,
                  .feedback = {Mismatch(overlap, domain_->key(), reading.condition)},
                  .reading = reading.shown};
      if (auto hint = Hint(reading.condition, graph)) grade.feedback.push_back(*std::move(hint));
      return grade;
    }
    if (overlap.clear()) return {.verdict = Verdict::kCorrect, .reading = reading.shown};
    return Unreadable(
        BadInput({}, "the answer overflows, or cancels so far that nothing is left to judge",
                 "write it in a simpler form"),
        reading.shown);
  }

  std::optional<std::string> Hint(const Condition& answer, Graph& graph) const {
    const auto roles_of = [&](const Condition& condition) {
      int roles = 0;
      for (const Expr margin : condition.margins) roles |= graph[margin].roles;
      return roles;
    };
    if (domain_->asks_for_constraint()) {
      const auto order = [](int roles) {
        return (roles & kAcceleration) != 0 ? "accelerations"
               : (roles & kRate) != 0       ? "velocities"
                                            : "positions";
      };
      const absl::string_view asked = order(roles_of(domain_->key()));
      if (asked == order(roles_of(answer))) return std::nullopt;
      return absl::StrCat("What is asked for is a relation between ", asked, ".");
    }
    // A parameter can also come in through the state, or a frequency.
    const Domain::Needs needs = domain_->NeedsOf(graph, answer.margins);
    if (needs.state || needs.frequencies) return std::nullopt;
    const std::vector<Expr> used = graph.Beneath(WithTies(domain_->setup(), graph, answer.margins));
    std::vector<std::string> absent;
    for (const AnswerName& entry : domain_->names()) {
      if (!entry.hidden && entry.refusal.empty() &&
          std::ranges::count(survey_.decisive(), entry.meaning) > 0 &&
          !std::ranges::binary_search(used, entry.meaning)) {
        absent.push_back(entry.name);
      }
    }
    if (absent.empty()) return std::nullopt;
    return absl::StrCat(
        QuotedList(absent),
        absent.size() == 1 ? " matters here, but never appears" : " matter here, but never appear",
        " in your answer.");
  }

  const Part& part_;
  const std::unique_ptr<const Domain> domain_;
  Graph graph_;  // The model's, with what the reader adds.
  const AnswerReader reader_;
  const Survey survey_;
};

}  // namespace
}  // namespace condition_internal

MadeJudge NewConditionJudge(const Assignment& assignment, const Part& part, Setup setup) {
  ATWOOD_ASSIGN_OR_RETURN(auto domain,
                          condition_internal::Domain::Make(assignment, part, std::move(setup)));
  auto judge = std::make_unique<condition_internal::ConditionJudge>(part, std::move(domain));
  ATWOOD_RETURN_IF_ERROR(judge->CheckRegion());
  return judge;
}

}  // namespace atwood
