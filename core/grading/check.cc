#include "core/grading/check.h"

#include <algorithm>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "core/grading/assignment/variant.h"
#include "core/grading/disclosure.h"
#include "core/grading/presentation/presentation.h"

namespace atwood {
namespace {

Diagnostic DiagnosticFor(const absl::Status& status, const Part& part) {
  Diagnostic fault =
      DiagnosticOf(status).value_or(Diagnostic{.cause = std::string(status.message())});
  if (fault.place.line == 0) fault.place = part.key.PlaceAt();
  return fault;
}

// `cause` without its numbers, which differ from one variant to the next.
std::string Gist(absl::string_view cause) {
  std::string gist;
  bool in_number = false;
  for (const char c : cause) {
    in_number =
        absl::ascii_isdigit(c) || c == '-' || (in_number && (c == '.' || c == 'e' || c == '+'));
    if (!in_number) gist += c;
  }
  return gist;
}

bool IsSameFault(const Finding& a, const Finding& b) {
  const Place &here = a.diagnostic.place, &there = b.diagnostic.place;
  return a.severity == b.severity && a.part == b.part && here.line == there.line &&
         here.column == there.column && Gist(a.diagnostic.cause) == Gist(b.diagnostic.cause);
}

// Whether corner number `corner` takes the upper end of range number `k`. Each odd corner is the
// opposite of the one before, so the first two are the extremes. With `bits` of them taken by each
// range in turn, the corners are all different, and every range sees both of its ends.
bool TakesUpperEnd(int corner, size_t k, int bits) {
  const bool opposite = corner % 2 == 1;
  const size_t bit = k % bits;
  return opposite != (bit > 0 && (corner >> bit & 1) == 1);
}

}  // namespace

AssignmentCheck::AssignmentCheck(std::shared_ptr<const Grader> grader, int variants)
    : grader_(std::move(grader)) {
  for (const Assignment& problem : grader_->sheet().problems) {
    NoteProblem(static_cast<int>(ranges_.size()));
    // Making the grader has shown them to be sound.
    ranges_.push_back(ReadRanges(problem).value_or(std::vector<DrawRange>()));
    if (!ranges_.back().empty()) variants_ = std::clamp(variants, 0, kMaxCheckedVariants);
  }
  for (int i = 0; i < grader_->part_count(); ++i) {
    const Part& part = grader_->part(i);
    samples_ += static_cast<int>(part.samples.size());
    if (DependsOnVariant(part.kind) && !grader_->problem_of(i).vary.empty()) {
      numeric_parts_.push_back(i);
    }
  }
}

// Reports what concerns no one part.
void AssignmentCheck::NoteProblem(int problem) {
  const Assignment& assignment = grader_->sheet().problems[problem];
  std::vector<Diagnostic> faults;
  if (Problem whole; problem == 0 && grader_->sheet().lists_problems())
    faults = PresentPreamble(grader_->sheet().description, whole);
  const auto posed = grader_->PoseProblem(problem, "", Grader::Solutions::kShown, &faults);
  if (const std::optional<Diagnostic> fault = DiagnosticOf(posed.status()))
    faults.push_back(*fault);
  for (const Diagnostic& fault : faults) Report({.diagnostic = fault});
  for (const Diagnostic& notice : assignment.model.notices) {
    Report({.severity = Severity::kWarning, .diagnostic = notice});
  }
  if (assignment.catalog_name.empty()) return;
  Report({.severity = Severity::kWarning,
          .diagnostic = {{assignment.file_name},
                         absl::StrCat("the catalogue's model ", Quoted(assignment.catalog_name),
                                      " is public, so students can look up its Lagrangian and "
                                      "equations, and simulate it"),
                         "for marks that count, write a model of your own in place"}});
}

// Each part at the model's own values, then the samples, then the variants.
int AssignmentCheck::steps() const {
  return static_cast<int>(grader_->part_count() + samples_ + variants_ * numeric_parts_.size());
}

bool AssignmentCheck::passed() const {
  return std::ranges::count(findings_, Severity::kError, &Finding::severity) == 0;
}

void AssignmentCheck::Step() {
  if (done()) return;
  const int parts = grader_->part_count();
  const int step = steps_taken_++;
  if (step < parts) return CheckPart(step, 0);
  if (step < parts + samples_) return GradeSample(step - parts);
  const int rest = step - parts - samples_, count = static_cast<int>(numeric_parts_.size());
  CheckPart(numeric_parts_[rest % count], 1 + rest / count);
}

absl::StatusOr<std::vector<Setting>> AssignmentCheck::VariantAt(int problem, int index) const {
  const std::vector<DrawRange>& ranges = ranges_[problem];
  std::vector<Setting> variant;
  if (index == 0) return variant;
  int bits = 0;
  while (bits < ranges.size() && (4 << bits) <= variants_) ++bits;
  if (bits == 0 || index > (1 << bits)) {
    return DrawVariant(grader_->sheet().problems[problem], absl::StrCat("check-", index));
  }
  for (size_t k = 0; k < ranges.size(); ++k) {
    variant.push_back(ranges[k].At(TakesUpperEnd(index - 1, k, bits) ? ranges[k].count - 1 : 0));
  }
  return variant;
}

void AssignmentCheck::CheckPart(int part, int variant_index) {
  const Part& asked = grader_->part(part);
  const Grader::PartPlace place = grader_->place_of(part);
  if (const absl::Status& misreading = grader_->misreading(part); !misreading.ok()) {
    if (variant_index == 0) Report({.diagnostic = DiagnosticFor(misreading, asked)});
    return;
  }
  const absl::StatusOr<std::vector<Setting>> variant = VariantAt(place.problem, variant_index);
  if (!variant.ok()) return Report({.diagnostic = DiagnosticFor(variant.status(), asked)});
  const Judge& judge = grader_->judge(part);
  if (const absl::Status status = judge.Check(*variant); !status.ok()) {
    return Report({Severity::kError, asked.name, DiagnosticFor(status, asked), *variant});
  }
  for (Diagnostic& warning : judge.Warnings(*variant)) {
    Report({Severity::kWarning, asked.name, std::move(warning), *variant});
  }
  if (variant_index > 0) return;
  const auto remarks = grader_->disclosure(place.problem).Check(place.part);
  for (const Diagnostic& error : remarks.errors) Report({Severity::kError, asked.name, error});
  for (const Diagnostic& warning : remarks.warnings)
    Report({Severity::kWarning, asked.name, warning});
}

void AssignmentCheck::GradeSample(int index) {
  int part = 0;
  for (; index >= grader_->part(part).samples.size(); ++part) {
    index -= static_cast<int>(grader_->part(part).samples.size());
  }
  if (!grader_->misreading(part).ok()) return;
  const Part& asked = grader_->part(part);
  const SampleAnswer& sample = asked.samples[index];
  Answer answer{sample.answer.text};
  if (sample.table) answer = {.content = sample.table->text, .fitted_values = sample.answer.text};
  if (sample.lagrangian) answer.lagrangian = sample.lagrangian->text;
  const absl::StatusOr<Grade> grade = grader_->Assess(part, "", answer);
  if (!grade.ok()) {
    const Finding fault{Severity::kError, asked.name, DiagnosticFor(grade.status(), asked)};
    // Checking the part has most likely shown it, for these very values.
    const auto same = [&](const Finding& other) { return IsSameFault(fault, other); };
    if (std::ranges::none_of(findings_, same)) findings_.push_back(fault);
    return;
  }
  if (grade->verdict == sample.verdict) return;
  std::string feedback = absl::StrJoin(grade->feedback, " ");
  Report({Severity::kError,
          asked.name,
          {sample.answer.PlaceAt(),
           absl::StrCat("the sample ", Quoted(sample.answer.text), " is ", NameOf(grade->verdict),
                        ", not ", NameOf(sample.verdict)),
           feedback.empty() ? "" : "a student would be told: " + feedback}});
}

void AssignmentCheck::Report(Finding finding) {
  for (Finding& known : findings_) {
    if (!IsSameFault(known, finding)) continue;
    ++known.count;
    return;
  }
  findings_.push_back(std::move(finding));
}

}  // namespace atwood
