#include "core/grading/vector/vector_judge.h"

#include <algorithm>
#include <deque>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "core/formula/tokens/plain_vector.h"
#include "core/grading/symbolic/symbolic_judge.h"
#include "core/grading/vector/typed_vector.h"

namespace atwood {
namespace {

// Each component may take as much work as a whole answer.
constexpr size_t kMostComponents = 6;

template <typename T>
void AddIfNew(std::vector<T>& list, T item) {
  if (std::ranges::count(list, item) == 0) list.push_back(std::move(item));
}

class VectorJudge : public Judge {
 public:
  explicit VectorJudge(const Part& part) : part_(part), size_(part.answers.size()) {}

  absl::Status MakeJudges(const Assignment& assignment, const Setup& setup) {
    for (size_t k = 0; k < size_; ++k) {
      Part& component = parts_.emplace_back(part_);
      component.answer = part_.answers[k];
      // Every multiple of a component that is zero is zero, and it has no factor to find.
      if (part_.up_to == UpTo::kFactor) component.up_to = UpTo::kNothing;
      ATWOOD_ASSIGN_OR_RETURN(components_.emplace_back(),
                              is_number() ? NewNumberJudge(assignment, component, setup)
                                          : NewEntryJudge(assignment, component, setup, Entry(k)));
    }
    return part_.up_to == UpTo::kFactor ? MakeRatios(assignment, setup) : absl::OkStatus();
  }

  AnswerReading Preview(const Answer& answer) const override {
    const absl::StatusOr<std::vector<std::string>> texts = TextsOf(answer);
    if (!texts.ok()) return Unreadable(texts.status()).reading;
    std::vector<AnswerReading> readings;
    readings.reserve(size_);
    for (size_t k = 0; k < size_; ++k) {
      readings.push_back(components_[k]->Preview(With(answer, (*texts)[k])));
    }
    return Joined(readings);
  }

  absl::StatusOr<Grade> Assess(const Answer& answer,
                               absl::Span<const Setting> variant) const override {
    const absl::StatusOr<std::vector<std::string>> texts = TextsOf(answer);
    if (!texts.ok()) return Unreadable(texts.status());
    std::vector<Grade> grades;
    std::vector<AnswerReading> readings;
    for (size_t k = 0; k < size_; ++k) {
      ATWOOD_ASSIGN_OR_RETURN(Grade grade,
                              components_[k]->Assess(With(answer, (*texts)[k]), variant));
      readings.push_back(grade.reading);
      grades.push_back(std::move(grade));
      if (grades.back().verdict != Verdict::kInvalid) continue;
      const AnswerReading reading = Joined(readings);
      return reading.fault ? Unreadable(ToStatus(*reading.fault), reading) : grades.back();
    }
    Grade grade = Combined(grades);
    grade.reading = Joined(readings);
    for (size_t k = 0; k < ratios_.size() && grade.verdict == Verdict::kCorrect; ++k) {
      ATWOOD_ASSIGN_OR_RETURN(const Grade ratio, ratios_[k]->Assess(answer, variant));
      if (ratio.verdict == Verdict::kCorrect) continue;
      grade.verdict = Verdict::kIncorrect;
      grade.feedback = {"The components are not in the right proportion to one another."};
    }
    return grade;
  }

  absl::Status Check(absl::Span<const Setting> variant) const override {
    for (const auto& judge : components_) ATWOOD_RETURN_IF_ERROR(judge->Check(variant));
    return absl::OkStatus();
  }

  std::vector<Diagnostic> Warnings(absl::Span<const Setting> variant) const override {
    std::vector<Diagnostic> warnings;
    for (const auto& judge : components_) {
      for (Diagnostic& warning : judge->Warnings(variant)) {
        if (std::ranges::count(warnings, warning.cause, &Diagnostic::cause) == 0) {
          warnings.push_back(std::move(warning));
        }
      }
    }
    const absl::StatusOr<Grade> zero = Assess({Zero()}, variant);
    if (zero.ok() && zero->verdict == Verdict::kCorrect) {
      warnings.push_back({part_.answers[0].PlaceAt(), "every component of `answer` is zero"});
    }
    return warnings;
  }

  std::vector<std::optional<double>> AllKeys(absl::Span<const Setting> variant) const override {
    std::vector<std::optional<double>> keys;
    keys.reserve(size_);
    for (const auto& judge : components_) keys.push_back(judge->Key(variant));
    return keys;
  }

  bool Differs(absl::Span<const Setting> a, absl::Span<const Setting> b) const override {
    return std::ranges::any_of(components_,
                               [&](const auto& judge) { return judge->Differs(a, b); });
  }

  std::vector<std::string> names() const override {
    std::vector<std::string> names = components_[0]->names();
    for (const auto& judge : components_) {
      const std::vector<std::string> allowed = judge->names();
      std::erase_if(names,
                    [&](const auto& name) { return std::ranges::count(allowed, name) == 0; });
    }
    return names;
  }

  std::string instructions() const override {
    const std::string scalar = components_[0]->instructions();
    return absl::StrCat("The answer is a vector: ", HowToWriteVector(size_),
                        is_number() ? ", with a unit after the whole or on each." : ".",
                        scalar.empty() ? "" : " ", scalar);
  }

  size_t bytes() const override {
    size_t total = 0;
    for (const auto& judge : components_) total += judge->bytes();
    for (const auto& judge : ratios_) total += judge->bytes();
    return total;
  }

 private:
  bool is_number() const { return part_.kind == PartKind::kNumber; }

  VectorEntry Entry(size_t k) const { return {static_cast<int>(size_), static_cast<int>(k)}; }

  std::string Zero() const {
    return absl::StrCat("(", absl::StrJoin(std::vector<std::string>(size_, "0"), ", "), ")");
  }

  // Each component is right up to a factor of its own. Their ratios show that it is the same one.
  absl::Status MakeRatios(const Assignment& assignment, const Setup& setup) {
    if (!part_.order.empty()) {
      return BadInput(part_.key.PlaceAt(), "a vector cannot have both `order` and `up_to: factor`",
                      "give the polynomials as `answer`, and leave out `order`");
    }
    std::optional<size_t> first;
    for (size_t k = 0; k < size_; ++k) {
      ATWOOD_ASSIGN_OR_RETURN(const Grade zero, components_[k]->Assess({Zero()}, {}));
      if (zero.verdict == Verdict::kCorrect) continue;
      parts_[k].up_to = UpTo::kFactor;
      ATWOOD_ASSIGN_OR_RETURN(components_[k],
                              NewEntryJudge(assignment, parts_[k], setup, Entry(k)));
      if (!first) {
        first = k;
        continue;
      }
      Part& ratio = parts_.emplace_back(part_);
      ratio.up_to = UpTo::kNothing;
      ratio.answer = part_.answers[k];
      ratio.answer->text =
          absl::StrCat("(", part_.answers[k].text, ")/(", part_.answers[*first].text, ")");
      VectorEntry entry = Entry(k);
      entry.over = static_cast<int>(*first);
      ATWOOD_ASSIGN_OR_RETURN(ratios_.emplace_back(),
                              NewEntryJudge(assignment, ratio, setup, entry));
    }
    return absl::OkStatus();
  }

  static Answer With(Answer answer, absl::string_view content) {
    answer.content = content;
    return answer;
  }

  // What each component's judge is to read. That of a formula picks its own from the whole.
  absl::StatusOr<std::vector<std::string>> TextsOf(const Answer& answer) const {
    if (is_number()) return SplitTypedVector(answer.content, size_);
    return std::vector<std::string>(size_, std::string(answer.content));
  }

  static std::string NameOf(size_t k) {
    constexpr absl::string_view kOrdinals[kMostComponents] = {"first",  "second", "third",
                                                              "fourth", "fifth",  "sixth"};
    return absl::StrCat("the ", kOrdinals[k], " component");
  }

  AnswerReading Joined(const std::vector<AnswerReading>& readings) const {
    AnswerReading joined{.latex = readings[0].latex};
    std::vector<std::string> latex;
    for (size_t k = 0; k < readings.size(); ++k) {
      latex.push_back(readings[k].latex);
      for (const std::string& note : readings[k].notes) AddIfNew(joined.notes, note);
      // The reading that a component needed is the one to show.
      if (readings[k].notes != readings[0].notes) joined.latex = readings[k].latex;
      if (joined.fault || !readings[k].fault) continue;
      joined.fault = readings[k].fault;
      if (!is_number()) continue;
      joined.fault->place = {};
      joined.fault->cause = absl::StrCat("in ", NameOf(k), ": ", joined.fault->cause);
    }
    if (is_number()) joined.latex = joined.fault ? "" : VectorLatex(latex);
    return joined;
  }

  // The verdict is that of the worst component.
  Grade Combined(const std::vector<Grade>& grades) const {
    Grade combined{.verdict = Verdict::kCorrect};
    size_t wrong = 0;
    for (size_t k = 0; k < size_; ++k) {
      if (grades[k].verdict == Verdict::kCorrect) continue;
      ++wrong;
      combined.verdict = std::max(combined.verdict, grades[k].verdict);
      std::string name = NameOf(k);
      name[0] = absl::ascii_toupper(name[0]);
      std::string feedback = absl::StrJoin(grades[k].feedback, " ");
      const bool names_it = feedback.starts_with("Your answer");
      feedback =
          absl::StrReplaceAll(feedback, {{"Your answer", name}, {"your answer", "that component"}});
      combined.feedback.push_back(names_it ? feedback : absl::StrCat(name, " is off. ", feedback));
    }
    if (wrong > 0 && wrong < size_) {
      combined.feedback.emplace_back(size_ - wrong == 1 ? "The other component is right."
                                                        : "The other components are right.");
    }
    return combined;
  }

  const Part& part_;
  const size_t size_;
  std::deque<Part> parts_;  // Those of the judges, which keep their addresses.
  std::vector<std::unique_ptr<const Judge>> components_, ratios_;
};

}  // namespace

MadeJudge NewVectorJudge(const Assignment& assignment, const Part& part, const Setup& setup) {
  if (part.answers.size() < 2 || part.answers.size() > kMostComponents) {
    return BadInput(part.key.PlaceAt(),
                    absl::StrCat("a vector has from 2 to ", kMostComponents, " components"),
                    "write one formula without brackets, or ask for the rest in another part");
  }
  if (part.uncertainty) {
    return BadInput(part.uncertainty->PlaceAt(), "a vector cannot have an `uncertainty`",
                    "ask for each component in a part of its own");
  }
  auto judge = std::make_unique<VectorJudge>(part);
  ATWOOD_RETURN_IF_ERROR(judge->MakeJudges(assignment, setup));
  return judge;
}

}  // namespace atwood
