#include "core/grading/symbolic/symbolic_judge.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_cat.h"
#include "core/grading/assignment/judge.h"
#include "core/grading/assignment/true_motion.h"
#include "core/grading/symbolic/hints.h"
#include "core/grading/symbolic/keys/formula_notes.h"
#include "core/grading/symbolic/real_attempt.h"
#include "core/grading/symbolic/samples/comparison.h"

namespace atwood {
namespace symbolic_internal {
namespace {

// Those that have no fault.
std::vector<TypedAnswer> EveryReading(const AnswerReader& reader, absl::string_view text,
                                      Workspace& workspace) {
  Readings readings;
  std::vector<TypedAnswer> all;
  do {
    TypedAnswer typed = reader.Read(text, readings, workspace.graph);
    if (typed.fault.ok()) all.push_back(std::move(typed));
  } while (!workspace.exhausted() && readings.Next());
  return all;
}

OpenEnds OpenEndsOf(const Part& part) {
  return {.constant = part.up_to == UpTo::kConstant || part.kind == PartKind::kLagrangian ||
                      part.kind == PartKind::kHamiltonian || part.kind == PartKind::kInvariant,
          .remainder = !part.order.empty()};
}

class SymbolicJudge : public Judge {
 public:
  SymbolicJudge(std::unique_ptr<Question> question, VectorEntry entry)
      : question_(std::move(question)),
        reader_(question_->model(), question_->setup.model.graph, question_->names,
                question_->part.kind == PartKind::kEquations, entry, OpenEndsOf(question_->part)),
        lagrangian_reader_(question_->model(), question_->setup.model.graph,
                           question_->lagrangian_names, false, {}, {.constant = true}),
        rule_(question_->new_rule(*question_)),
        needed_(NeededParameters(*question_, *rule_)),
        dimension_(DimensionIn(question_->setup, question_->key)) {
    const Setup& setup = question_->setup;
    const Part& part = question_->part;
    // A bare number in the model, or one that `given` or `about` brings in, may stand for any unit.
    const auto is_bare = [&](Expr tie) { return setup.model.graph[tie].roles == 0; };
    has_dimensions_ =
        (DimensionIn(setup, part.hamilton_form ? setup.model.energy : setup.model.lagrangian) ||
         (dimension_ && IsStillWithUnits(setup, question_->key))) &&
        !part.over_motion && !(part.at && MayNeedNumbers(question_->assignment, part, setup)) &&
        part.about.empty() && std::ranges::none_of(setup.ties, is_bare);
  }

  AnswerReading Preview(const Answer& answer) const override {
    Workspace workspace(*question_);
    Readings readings;
    const TypedAnswer typed = reader_.Read(answer.content, readings, workspace.graph);
    AnswerReading reading{typed.latex, typed.notes};
    if (!reading.notes.empty())
      reading.notes.emplace_back("the reading that earns most will count");
    return typed.fault.ok() ? reading : Unreadable(typed.fault, std::move(reading)).reading;
  }

  absl::StatusOr<Grade> Assess(const Answer& answer,
                               absl::Span<const Setting> /*variant*/) const override {
    Workspace workspace(*question_);
    auto [typed, judgement] = BestReading(answer.content, workspace);
    AnswerReading reading{typed.latex, typed.notes};
    if (!typed.fault.ok()) return Unreadable(typed.fault, std::move(reading));
    if (judgement.verdict == Verdict::kInvalid) {
      return Unreadable(workspace.exhausted() ? TooInvolved() : Indeterminate(),
                        std::move(reading));
    }
    Grade grade{.verdict = judgement.verdict,
                .feedback = std::move(judgement.feedback),
                .reading = std::move(reading)};
    if (grade.verdict == Verdict::kCorrect) return grade;
    const FollowThrough follow_through = FollowsThrough(answer, grade.reading);
    if (follow_through == FollowThrough::kUnearned) {
      grade.feedback.emplace_back(
          "These equations follow from your Lagrangian, but it is too far from the system's, or "
          "leaves too simple a problem, for that to earn marks.");
    }
    if (follow_through == FollowThrough::kEarned) {
      grade.verdict = Verdict::kCorrect;
      grade.followed_through = true;
      grade.feedback = {
          "These are not the system's equations, but they follow from your Lagrangian, so they "
          "earn this part's marks."};
      return grade;
    }
    grade.feedback.insert(grade.feedback.end(), typed.remarks.begin(), typed.remarks.end());
    for (std::optional<std::string> hint :
         {AbsentParameters(*question_, needed_, typed, workspace.graph),
          has_dimensions_ ? ClashOfDimensions(reader_, typed, dimension_) : std::nullopt}) {
      if (hint) grade.feedback.push_back(*std::move(hint));
    }
    return grade;
  }

  absl::Status Check(absl::Span<const Setting> /*variant*/) const override {
    const Part& part = question_->part;
    const Place place = part.key.PlaceAt();
    Workspace workspace(*question_);
    const std::vector<Expr> key =
        part.kind == PartKind::kEquations ? question_->motion : std::vector{question_->key};
    const Verdict verdict = rule_->Apply(key, workspace).verdict;
    // An invariant has no key, but a constant has to be judged.
    // A relation has none either, and the key of a series is no polynomial.
    const bool is_tried = !part.satisfies && part.order.empty();
    if (is_tried &&
        verdict != (part.kind == PartKind::kInvariant ? Verdict::kIncorrect : Verdict::kCorrect)) {
      return BadInput(place,
                      "not even the key can be judged within the limits of work and precision",
                      "ask about a smaller model, or narrow the samples with `assume`");
    }
    for (const AnswerName& entry : reader_.names()) {
      const bool is_force =
          std::ranges::count(question_->model().constraints, entry.meaning, &Constraint::force) > 0;
      if (part.multipliers && is_force && !entry.refusal.empty()) {
        return BadInput(
            place, "`multipliers` asks for " + Quoted(entry.name) + ", which `using` leaves out");
      }
    }
    return absl::OkStatus();
  }

  std::vector<Diagnostic> Warnings(absl::Span<const Setting> /*variant*/) const override {
    const Part& part = question_->part;
    std::vector<Diagnostic> warnings;
    for (const int i : needed_) {
      if (!reader_.names()[i].hidden) continue;
      warnings.push_back(
          {part.key.PlaceAt(),
           "the answer depends on " + Quoted(reader_.names()[i].name) + ", which is hidden",
           "name it in `ask`, since it is accepted but never shown"});
    }
    const std::vector<Constraint>& constraints = question_->model().constraints;
    for (size_t k = 0; k < constraints.size() && part.kind != PartKind::kFormula; ++k) {
      const auto is_closed = [k](const Sample& sample) { return sample.closed[k]; };
      if (constraints[k].kind != ConstraintKind::kInequality || part.multipliers ||
          !std::ranges::any_of(question_->samples.all, is_closed)) {
        continue;
      }
      warnings.push_back({part.key.PlaceAt(),
                          "answers are tried with " + Quoted(constraints[k].name) + " closed",
                          "to ask about free flight, `assume` the same inequality with < or >"});
    }
    if (question_->formula) {
      Workspace workspace(*question_);
      const bool zero_passes =
          part.answers.empty() && rule_->Apply({Expr{}}, workspace).verdict == Verdict::kCorrect;
      std::ranges::copy(FormulaWarnings(part, question_->setup, question_->samples, zero_passes),
                        std::back_inserter(warnings));
    }
    return warnings;
  }

  std::vector<std::string> names() const override { return reader_.offered(); }

  std::string instructions() const override {
    const Part& part = question_->part;
    if (part.hamilton_form) {
      const std::string& first = question_->model().coordinates.front().name;
      return absl::StrCat("Give first-order equations for every coordinate and momentum, such as `",
                          first, "' = ...` and `p_", first, "' = ...`.");
    }
    return question_->formula ? FormulaInstructions(question_->assignment, part, question_->setup)
                              : "";
  }

  size_t bytes() const override {
    const Sample& sample = question_->samples.all.front();
    // The rows of a sample, and for an invariant its tangents, which are some six times as many.
    const size_t rows = question_->part.kind == PartKind::kInvariant ? 8 : 1;
    const size_t width = sample.offset.size() + 2;
    constexpr size_t kBytesPerStep = 16, kCopiesOfTheModel = 40;
    return question_->samples.all.size() * sizeof(Ball) *
               (sample.point.size() + rows * width * width) +
           kBytesPerStep * kCopiesOfTheModel * question_->model().graph.size();
  }

 private:
  static absl::Status Indeterminate() {
    return BadInput(
        {},
        "the answer overflows, divides by zero, or cancels so far that nothing is left to judge",
        "write it in a simpler form");
  }

  enum class FollowThrough { kNone, kUnearned, kEarned };

  // It has an allowance of its own, since the search for a slip may have used up the first.
  // If the equations follow in some reading, that one replaces `reading`.
  FollowThrough FollowsThrough(const Answer& answer, AnswerReading& reading) const {
    if (question_->part.follow_through.empty() || !answer.lagrangian) return FollowThrough::kNone;
    Workspace workspace(*question_);
    FollowThrough result = FollowThrough::kNone;
    const std::vector<TypedAnswer> equations = EveryReading(reader_, answer.content, workspace);
    for (const TypedAnswer& own : EveryReading(lagrangian_reader_, *answer.lagrangian, workspace)) {
      for (const TypedAnswer& typed : equations) {
        if (workspace.exhausted()) return result;
        if (!rule_->FollowsFrom(own.formulas[0], typed.formulas, workspace)) continue;
        result = FollowThrough::kUnearned;
        if (!IsRealAttempt(*question_, own.formulas[0], workspace)) break;
        reading = {typed.latex, typed.notes};
        return FollowThrough::kEarned;
      }
    }
    return result;
  }

  // The reading that earns most, or the first of those that do. An answer that is wrong in every
  // reading is wrong: were it INVALID, a doubt would buy any number of attempts.
  std::pair<TypedAnswer, Judgement> BestReading(absl::string_view text,
                                                Workspace& workspace) const {
    Readings readings;
    std::optional<std::pair<TypedAnswer, Judgement>> best;
    do {
      TypedAnswer typed = reader_.Read(text, readings, workspace.graph);
      workspace.captions = typed.captions;
      Judgement judgement =
          typed.fault.ok() ? rule_->Apply(typed.formulas, workspace) : Judgement();
      if (!best || judgement.verdict < best->second.verdict) {
        best.emplace(std::move(typed), std::move(judgement));
      }
    } while (best->second.verdict != Verdict::kCorrect && !workspace.exhausted() &&
             readings.Next());
    return *std::move(best);
  }

  const std::unique_ptr<Question> question_;
  const AnswerReader reader_, lagrangian_reader_;
  const std::unique_ptr<const Rule> rule_;
  const std::vector<int> needed_;
  const std::optional<Dimension> dimension_;  // Of the answer.
  bool has_dimensions_ = false;
};

}  // namespace
}  // namespace symbolic_internal

MadeJudge NewSymbolicJudge(const Assignment& assignment, const Part& part, Setup setup) {
  return NewEntryJudge(assignment, part, std::move(setup), {});
}

MadeJudge NewEntryJudge(const Assignment& assignment, const Part& part, Setup setup,
                        VectorEntry entry) {
  ATWOOD_ASSIGN_OR_RETURN(auto question,
                          symbolic_internal::PrepareQuestion(assignment, part, std::move(setup)));
  return std::make_unique<symbolic_internal::SymbolicJudge>(std::move(question), entry);
}

}  // namespace atwood
