// GradeClass: the grades of many submissions.

#include <algorithm>
#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "core/grading/grader.h"
#include "server/grading/grading.h"
#include "server/grading/grading_messages.h"
#include "server/os/guarded.h"

namespace atwood::server {
namespace {

constexpr int kMaxSubmissions = 50'000;

// Each submission counts as one run.
class ClassJob final : public JobOf<v1::GradeClassRequest, v1::GradeClassResponse> {
 public:
  using JobOf::JobOf;

  Worker NewWorker() override {
    return [this](Results& found) {
      const Stopwatch slice;
      do {
        const std::optional<int64_t> index = dispatch_.Take();
        if (!index) return false;
        found.push_back(std::make_unique<v1::SubmissionResult>(ResultOf(static_cast<int>(*index))));
      } while (slice.elapsed() < kSliceTime);
      return true;
    };
  }

 private:
  absl::StatusOr<int64_t> Prepare() override {
    const int count = request_.submissions_size();
    if (count > kMaxSubmissions) {
      return BadInput(
          {}, absl::StrCat("there are ", count, " submissions, and the limit is ", kMaxSubmissions),
          "send them in several requests");
    }
    for (int i = 0; i < context_.grader->part_count(); ++i) {
      const Part& part = context_.grader->part(i);
      if (!part.follow_through.empty()) leads_[part.name] = part.follow_through;
    }
    for (int index = 0; index < count && !leads_.empty(); ++index) {
      const v1::Submission& submission = request_.submissions(index);
      if (submission.student().empty()) continue;
      attempts_[{submission.student(), submission.part()}].push_back(index);
    }
    message_.mutable_header()->set_title(context_.grader->sheet().title);
    message_.mutable_header()->set_submissions(count);
    return count;
  }

  // The answer that a submission follows through from, or null if there is none.
  const v1::Answer* LagrangianFor(int index) const {
    const v1::Submission& submission = request_.submissions(index);
    if (submission.has_lagrangian()) return &submission.lagrangian();
    const auto lead = leads_.find(submission.part());
    if (lead == leads_.end()) return nullptr;
    const auto found = attempts_.find({submission.student(), lead->second});
    if (found == attempts_.end()) return nullptr;
    const std::vector<int>& indices = found->second;
    const auto after = std::ranges::upper_bound(indices, index);
    return &request_.submissions(after == indices.begin() ? *after : after[-1]).answer();
  }

  v1::SubmissionResult ResultOf(int index) const {
    const v1::Submission& submission = request_.submissions(index);
    v1::SubmissionResult result;
    absl::StatusOr<v1::Grade> grade = Guarded([&] {
      absl::StatusOr<v1::Grade> own =
          GradeOne(submission.student(), submission.part(), submission.answer(),
                   LagrangianFor(index), *context_.grader, context_.metrics);
      if (own.ok() && own->verdict() != v1::VERDICT_CORRECT &&
          own->verdict() != v1::VERDICT_INVALID) {
        result.set_doubt(DoubtAboutId(submission.student(), submission.part(), submission.answer(),
                                      *context_.grader));
      }
      return own;
    });
    result.set_index(index);
    if (grade.ok()) {
      *result.mutable_grade() = *std::move(grade);
    } else {
      *result.mutable_error() = ToSubmissionError(grade.status());
    }
    return result;
  }

  void AddToBatch(Results results) override {
    for (auto& found : results) {
      auto* const result = static_cast<v1::SubmissionResult*>(found.release());
      message_.mutable_batch()->mutable_results()->AddAllocated(result);
      dispatch_.NoteEnd(result->index(), v1::OUTCOME_COMPLETED, "");
    }
  }

  // From a part to the one that it follows through from.
  std::map<absl::string_view, absl::string_view> leads_;
  // From a student and a part to the indices of such submissions, in rising order.
  std::map<std::pair<absl::string_view, absl::string_view>, std::vector<int>> attempts_;
};

}  // namespace

std::unique_ptr<Job> GradeClass(const v1::GradeClassRequest& request, const CallContext& context) {
  return std::make_unique<ClassJob>(request, context);
}

}  // namespace atwood::server
