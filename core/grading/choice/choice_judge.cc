// Judges a choice: right if it picks all the right options, and no other.

#include <algorithm>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "core/grading/assignment/judge.h"
#include "core/grading/assignment/variant.h"
#include "core/grading/choice/option_names.h"
#include "core/grading/choice/option_rules.h"

namespace atwood {
namespace choice_internal {
namespace {

// Whether several options are right for some student, as far as a few draws show.
bool FindsSeveral(const Assignment& assignment, const Part& part, const OptionRules& rules) {
  const int draws = assignment.vary.empty() ? 0 : part.at ? 2 : 16;
  for (int i = 0; i <= draws; ++i) {
    const auto variant = DrawVariant(assignment, i == 0 ? "" : absl::StrCat("choice-", i));
    if (!variant.ok()) continue;
    const absl::StatusOr<RightOptions> right = rules.At(*variant);
    if (right.ok() && right->indices.size() > 1 && !right->on_boundary) return true;
  }
  return false;
}

class ChoiceJudge : public Judge {
 public:
  ChoiceJudge(const Assignment& assignment, const Part& part, OptionRules rules)
      : part_(part),
        rules_(std::move(rules)),
        several_(part.several ? *part.several
                              : !part.answers.empty() || FindsSeveral(assignment, part, rules_)) {}

  AnswerReading Preview(const Answer& answer) const override {
    const absl::StatusOr<std::vector<int>> picked = Read(answer);
    return picked.ok() ? ReadingOf(*picked, answer) : Unreadable(picked.status()).reading;
  }

  absl::StatusOr<Grade> Assess(const Answer& answer,
                               absl::Span<const Setting> variant) const override {
    const absl::StatusOr<std::vector<int>> picked = Read(answer);
    if (!picked.ok()) return Unreadable(picked.status());
    ATWOOD_ASSIGN_OR_RETURN(const RightOptions right, RightAt(variant));
    Grade grade{.verdict = Verdict::kCorrect, .reading = ReadingOf(*picked, answer)};
    // A student who is told to pick one cannot be blamed for a tie.
    if (several_ ? *picked == right.indices : std::ranges::includes(right.indices, *picked)) {
      return grade;
    }
    grade.verdict = Verdict::kIncorrect;
    // A remark on some of several options would tell which of them to keep.
    if (several_ || picked->size() > 1) {
      grade.feedback = {several_ ? "Choose every option that is right, and no other."
                                 : "Only one option is right."};
      return grade;
    }
    // Its label would differ from one student to the next, in a list of common mistakes.
    const ChoiceOption& option = part_.options[picked->front()];
    const bool is_plain = option.text.text.find_first_of("${`\n") == std::string::npos;
    grade.feedback = {(is_plain ? Quoted(option.text.text) : "That option") + " is not right."};
    if (!option.feedback.empty()) grade.feedback.push_back(option.feedback);
    return grade;
  }

  absl::Status Check(absl::Span<const Setting> variant) const override {
    ATWOOD_ASSIGN_OR_RETURN(const RightOptions right, RightAt(variant));
    if (!several_ && right.indices.size() > 1 && !right.on_boundary) {
      return BadInput(part_.key.PlaceAt(),
                      absl::StrCat("students pick one option, but ", KeysOf(right), " are right"),
                      "make their `when` exclude each other, or add `several: true`");
    }
    return rules_.CheckTrust(variant);
  }

  std::vector<Diagnostic> Warnings(absl::Span<const Setting> variant) const override {
    std::vector<Diagnostic> warnings;
    const absl::StatusOr<RightOptions> right = RightAt(variant);
    if (right.ok() && right->indices.size() > 1 && !several_) {
      warnings.push_back({part_.key.PlaceAt(),
                          absl::StrCat("the values lie on the boundary between ", KeysOf(*right),
                                       ", so either is accepted"),
                          "shift the ranges, or give the boundary to one option with <= or >="});
    }
    if (!variant.empty()) return warnings;
    if (several_ && !part_.several && part_.answers.empty()) {
      warnings.push_back({part_.key.PlaceAt(),
                          "several options can be right, so students must pick all that are",
                          "if you mean that, add `several: true`"});
    }
    if (const std::optional<SourceText> key = TellingKey(part_)) {
      warnings.push_back({key->PlaceAt(),
                          absl::StrCat("the key ", Quoted(key->text),
                                       " could be guessed, so students cannot answer with keys"),
                          "name each option for what it says, as in `hoop: A hoop`"});
    }
    return warnings;
  }

  bool Differs(absl::Span<const Setting> a, absl::Span<const Setting> b) const override {
    const absl::StatusOr<RightOptions> one = rules_.At(a), other = rules_.At(b);
    return !one.ok() || !other.ok() || one->differences != other->differences;
  }

  bool takes_several() const override { return several_; }

  std::string instructions() const override {
    if (!several_) return "";
    const bool may_be_none = std::ranges::none_of(part_.options, &ChoiceOption::listed);
    return absl::StrCat("Choose all that are right",
                        may_be_none ? ", or answer `none` if none is." : ".");
  }

  size_t bytes() const override { return rules_.bytes(); }

 private:
  absl::StatusOr<std::vector<int>> Read(const Answer& answer) const {
    ATWOOD_ASSIGN_OR_RETURN(std::vector<int> picked, PickedOptions(part_, answer));
    if (picked.empty() && !several_) return BadInput({}, "one of the options is right", "pick it");
    return picked;
  }

  absl::StatusOr<RightOptions> RightAt(absl::Span<const Setting> variant) const {
    ATWOOD_ASSIGN_OR_RETURN(RightOptions right, rules_.At(variant));
    if (several_) return right;
    if (right.indices.empty()) right.indices = right.with_boundaries;
    if (!right.indices.empty()) return right;
    return BadInput(part_.key.PlaceAt(), "no option is right",
                    "make the options' `when` cover every case, or narrow the ranges");
  }

  std::string KeysOf(const RightOptions& right) const {
    std::vector<std::string> keys;
    keys.reserve(right.indices.size());
    for (const int i : right.indices) keys.push_back(part_.options[i].key.text);
    return QuotedList(keys);
  }

  // The labels, as this student sees them.
  AnswerReading ReadingOf(const std::vector<int>& picked, const Answer& answer) const {
    const std::vector<std::string> labels = OptionLabels(part_);
    std::vector<std::string> shown;
    for (int place = 0; place < std::ssize(labels); ++place) {
      const int i = answer.option_order.empty() ? place : answer.option_order[place];
      if (std::ranges::binary_search(picked, i)) shown.push_back(labels[place]);
    }
    return {absl::StrCat("\\text{", shown.empty() ? "none" : absl::StrJoin(shown, ", "), "}")};
  }

  const Part& part_;
  const OptionRules rules_;
  const bool several_;
};

}  // namespace
}  // namespace choice_internal

MadeJudge NewChoiceJudge(const Assignment& assignment, const Part& part, Setup setup) {
  ATWOOD_ASSIGN_OR_RETURN(auto rules, choice_internal::OptionRules::Make(part, std::move(setup)));
  return std::make_unique<choice_internal::ChoiceJudge>(assignment, part, std::move(rules));
}

}  // namespace atwood
