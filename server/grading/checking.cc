// CheckAssignment: tests an assignment over many variants, and reports its progress.

#include <optional>
#include <string>

#include "absl/strings/str_cat.h"
#include "core/grading/check.h"
#include "server/grading/grading.h"
#include "server/grading/grading_messages.h"

namespace atwood::server {
namespace {

class Checking final : public SourceOf<v1::CheckAssignmentRequest, v1::CheckAssignmentResponse> {
 public:
  using SourceOf::SourceOf;

  absl::StatusOr<Yield> Advance() override {
    if (!check_) return Begin();
    if (check_->done()) return Conclude("");
    if (const auto quota = context_.meter.Exhausted()) return Conclude(*quota);
    const Stopwatch slice;
    do {
      check_->Step();
    } while (!check_->done() && slice.elapsed() < kSliceTime);
    if (!pace_.Due(/*has_results=*/false)) return Yield::kNothingYet;
    pace_.Sent(/*had_results=*/false);
    message_.mutable_batch()->set_progress(static_cast<double>(check_->steps_taken()) /
                                           check_->steps());
    return Yield::kMessage;
  }

 private:
  absl::StatusOr<Yield> Begin() {
    const int variants = request_.has_variants() ? request_.variants() : kDefaultCheckedVariants;
    if (variants < 0 || variants > kMaxCheckedVariants) {
      return BadInput({}, absl::StrCat("`variants` is ", variants, ", and must be from 0 to ",
                                       kMaxCheckedVariants));
    }
    const AssignmentCheck& check = check_.emplace(context_.grader, variants);
    v1::CheckHeader& header = *message_.mutable_header();
    header.set_title(context_.grader->sheet().title);
    header.set_parts(context_.grader->part_count());
    header.set_variants(check.variants());
    header.set_samples(check.samples());
    return Yield::kMessage;
  }

  Yield Conclude(const std::string& budget_spent) {
    v1::CheckSummary& summary = *message_.mutable_summary();
    summary.set_passed(check_->done() && check_->passed());
    for (const Finding& finding : check_->findings()) *summary.add_findings() = ToMessage(finding);
    summary.set_budget_spent(budget_spent);
    return Yield::kLastMessage;
  }

  std::optional<AssignmentCheck> check_;
};

}  // namespace

std::unique_ptr<Source> CheckAssignment(const v1::CheckAssignmentRequest& request,
                                        const CallContext& context) {
  return std::make_unique<Checking>(request, context);
}

}  // namespace atwood::server
