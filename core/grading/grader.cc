#include "core/grading/grader.h"

#include <algorithm>
#include <array>
#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "core/formula/parse/parser.h"
#include "core/grading/assignment/variant.h"
#include "core/grading/disclosure.h"
#include "core/model/dimension_check.h"
#include "core/model/reader/model_reader.h"

namespace atwood {
namespace {

// Of the model, with its own values and with each end of the ranges.
absl::Status MisreadingOfModel(const Assignment& assignment) {
  ATWOOD_RETURN_IF_ERROR(CheckMeaning(assignment.model));
  for (const auto end : {&Variation::from, &Variation::to}) {
    std::vector<WrittenValue> ends;
    ends.reserve(assignment.vary.size());
    for (const Variation& each : assignment.vary) ends.push_back({each.name, each.key, each.*end});
    if (!ends.empty()) ATWOOD_RETURN_IF_ERROR(CheckReadings(assignment.model, ends));
  }
  return absl::OkStatus();
}

// The sums in a part's key say more about the dimensions of the values.
absl::Status MisreadingOfPart(const Part& part, const Setup& setup) {
  std::vector<WrittenValue> values = part.given;
  values.insert(values.end(), part.about.begin(), part.about.end());
  if (values.empty() && !part.answer) return absl::OkStatus();
  Model model = setup.model;
  Scope scope = setup.scope;
  const Expr key =
      part.answer ? ParseFormula(*part.answer, {"`answer`"}, scope, model.graph).value_or(Expr{})
                  : Expr{};
  return CheckReadings(model, values, {key});
}

MadeJudge NewJudge(const Assignment& assignment, const Part& part, Setup setup) {
  // In the order of AnswerForm.
  constexpr std::array kMakers = {&NewSymbolicJudge, &NewNumberJudge, &NewTrajectoryJudge};
  return kMakers[static_cast<int>(FormOf(part.kind))](assignment, part, std::move(setup));
}

}  // namespace

absl::StatusOr<std::shared_ptr<const Grader>> Grader::Make(absl::string_view text,
                                                           absl::string_view file_name,
                                                           absl::string_view draw_secret) {
  ATWOOD_ASSIGN_OR_RETURN(Assignment assignment, ReadAssignment(text, file_name));
  ATWOOD_RETURN_IF_ERROR(DrawVariant(assignment, "").status());
  std::shared_ptr<Grader> grader(new Grader(std::move(assignment), draw_secret));
  const absl::Status of_model = MisreadingOfModel(grader->assignment_);
  for (const Part& part : grader->assignment_.parts) {
    absl::StatusOr<Setup> setup = MakeSetup(grader->assignment_, part);
    const absl::Status misreading =
        of_model.ok() && setup.ok() ? MisreadingOfPart(part, *setup) : of_model;
    MadeJudge judge =
        setup.ok() ? NewJudge(grader->assignment_, part, *std::move(setup)) : setup.status();
    // A misreading is the likely cause of any other fault.
    if (!judge.ok()) return misreading.ok() ? judge.status() : misreading;
    grader->judges_.push_back(*std::move(judge));
    grader->misreadings_.push_back(misreading);
  }
  grader->disclosure_ =
      std::make_unique<grading_internal::Disclosure>(grader->assignment_, grader->judges_);
  return grader;
}

Grader::Grader(Assignment assignment, absl::string_view draw_secret)
    : assignment_(std::move(assignment)), draw_secret_(draw_secret) {}

Grader::~Grader() = default;

absl::Status Grader::misreading() const {
  const auto first = std::ranges::find_if_not(misreadings_, &absl::Status::ok);
  return first == misreadings_.end() ? absl::OkStatus() : *first;
}

absl::StatusOr<int> Grader::FindPart(absl::string_view name) const {
  std::vector<std::string> names;
  for (const Part& part : assignment_.parts) {
    if (part.name == name) return static_cast<int>(names.size());
    names.push_back(part.name);
  }
  const std::string fix = DidYouMean(name, names);
  return BadInput({}, name.empty() ? "no part is named" : "unknown part " + Quoted(name),
                  fix.empty() ? "the assignment has " + QuotedList(names) : fix);
}

absl::StatusOr<Problem> Grader::Pose(absl::string_view student) const {
  ATWOOD_ASSIGN_OR_RETURN(const std::vector<Setting> variant,
                          DrawVariant(assignment_, student, draw_secret_));
  return disclosure_->Pose(variant);
}

absl::StatusOr<Grade> Grader::Assess(int part, absl::string_view student,
                                     const Answer& answer) const {
  ATWOOD_RETURN_IF_ERROR(misreadings_[part]);
  const Part& asked = assignment_.parts[part];
  std::vector<Setting> variant;
  if (DependsOnVariant(asked.kind)) {
    ATWOOD_ASSIGN_OR_RETURN(variant, DrawVariant(assignment_, student, draw_secret_));
  }
  ATWOOD_ASSIGN_OR_RETURN(Grade grade, judges_[part]->Assess(answer, variant));
  grade.score = grade.verdict == Verdict::kCorrect   ? 1
                : grade.verdict == Verdict::kPartial ? asked.partial
                                                     : 0;
  return grade;
}

size_t Grader::bytes() const {
  // A node with its entry in the index, in two copies of the model for each judge.
  constexpr size_t kBytesPerNode = 128, kBytesPerPart = 16 << 10;
  const size_t model = kBytesPerNode * assignment_.model.graph.size() + kBytesPerPart;
  const SourceText& anywhere = assignment_.parts.front().key;
  size_t total = model + 2 * anywhere.file->text.size();
  for (const auto& judge : judges_) total += model + judge->bytes();
  return total;
}

}  // namespace atwood
