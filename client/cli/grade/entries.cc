#include "client/cli/grade/entries.h"

#include <algorithm>
#include <map>
#include <utility>

#include "absl/strings/str_cat.h"
#include "base/diagnostic.h"
#include "base/utf8.h"
#include "client/cli/options/files.h"
#include "client/cli/output/report.h"
#include "client/cli/terminal/progress.h"
#include "client/cli/terminal/text.h"

namespace atwood::cli {
namespace {

constexpr size_t kMaxAnswerBytes = size_t{20} << 20;
// A request is no larger unless one answer is, so that it fits even a student's usual quota.
constexpr size_t kRequestBytes = size_t{6} << 20;
constexpr size_t kRequestSubmissions = 20'000;
// Far more than the server reads as a formula.
constexpr size_t kMaxLagrangianBytes = size_t{1} << 20;

// An answer that could not be read may well be right. One that was left empty needs no review.
void Settle(Entry& entry, const v1::Grade& grade, const std::string& doubt) {
  entry.grade = grade;
  const bool is_empty = entry.text.empty() && entry.path.empty() && entry.fitted_values.empty();
  entry.review = doubt;
  if (grade.verdict() != v1::VERDICT_INVALID || is_empty) return;
  // The place in the answer is left out, lest it be taken for a line of the table.
  const v1::Diagnostic& fault = grade.reading().fault();
  entry.review = absl::StrCat("It could not be read: ", fault.cause(),
                              fault.fix().empty() ? "" : "; ", fault.fix(), ".");
}

class Grading {
 public:
  Grading(const GradingSession& grading, const v1::Problem& problem, std::vector<Entry>& entries)
      : grading_(grading), problem_(problem), entries_(entries) {
    for (const Entry& entry : entries) {
      if (!entry.settled()) attempts_[{entry.student, entry.part}].push_back(&entry);
    }
  }

  absl::Status Run() {
    while (true) {
      auto request = grading_.NewRequest<v1::GradeClassRequest>();
      const std::vector<Entry*> sent = Fill(request);
      if (sent.empty()) return absl::OkStatus();
      ATWOOD_RETURN_IF_ERROR(Send(request, sent));
    }
  }

 private:
  // Null if there is none.
  const Entry* LagrangianFor(const Entry& entry, const v1::ProblemPart& part) const {
    const auto found = attempts_.find({entry.student, part.follow_through()});
    if (found == attempts_.end()) return nullptr;
    const std::vector<const Entry*>& attempts = found->second;
    const auto after = std::ranges::upper_bound(attempts, entry.line, {}, &Entry::line);
    return after == attempts.begin() ? *after : after[-1];
  }

  // Gives nothing if the entry has been settled instead.
  std::optional<v1::Submission> Load(Entry& entry) const {
    const v1::ProblemPart& part = *FindPart(problem_, entry.part);
    auto answer = LoadAnswer(entry);
    if (!answer.ok()) {
      entry.error = answer.status();
    } else if (!*answer) {
      Settle(entry, InvalidGrade(kTooLarge, part.points()), "");
    }
    if (entry.settled()) return std::nullopt;
    v1::Submission submission;
    submission.set_student(entry.student);
    submission.set_part(entry.part);
    *submission.mutable_answer() = **std::move(answer);
    if (const Entry* lead = LagrangianFor(entry, part)) {
      // Set even if it is of no use, or the server would look for another.
      v1::Answer& lagrangian = *submission.mutable_lagrangian();
      const auto own = LoadAnswer(*lead);
      if (own.ok() && *own && (*own)->ByteSizeLong() <= kMaxLagrangianBytes) lagrangian = **own;
    }
    return submission;
  }

  std::vector<Entry*> Fill(v1::GradeClassRequest& request) {
    std::vector<Entry*> sent;
    size_t bytes = 0;
    for (Entry& entry : entries_) {
      if (entry.settled()) continue;
      std::optional<v1::Submission> submission = Load(entry);
      if (!submission) continue;
      bytes += submission->ByteSizeLong();
      if (!sent.empty() && (bytes > kRequestBytes || sent.size() == kRequestSubmissions)) break;
      *request.add_submissions() = *std::move(submission);
      sent.push_back(&entry);
    }
    return sent;
  }

  // What a quota leaves ungraded goes into the next request, as long as each gets somewhere.
  absl::Status Send(const v1::GradeClassRequest& request, const std::vector<Entry*>& sent) {
    const auto stream = grading_.session.client.GradeClass(request, grading_.session.call);
    v1::GradeClassResponse message;
    std::string budget_spent;
    while (stream->Read(message)) {
      for (const v1::SubmissionResult& result : message.batch().results()) {
        if (result.index() < 0 || result.index() >= std::ssize(sent)) return MalformedStream();
        Entry& entry = *sent[result.index()];
        if (result.has_grade()) {
          Settle(entry, result.grade(), result.doubt());
        } else {
          entry.error = {static_cast<absl::StatusCode>(result.error().code()),
                         OneLine(result.error().message())};
        }
      }
      if (message.has_summary()) budget_spent = message.summary().budget_spent();
      line_.Update([this] { return Reached(); });
    }
    if (const absl::Status status = stream->Finish(); !status.ok()) return grading_.Explain(status);
    if (std::ranges::any_of(sent, &Entry::settled)) return absl::OkStatus();
    if (budget_spent.empty()) return MalformedStream();
    return absl::ResourceExhaustedError(OneLine(budget_spent));
  }

  Progress Reached() const {
    const int64_t settled = std::ranges::count_if(entries_, &Entry::settled);
    return {.shown = absl::StrCat(settled, " of ", Counted(std::ssize(entries_), "answer")),
            .share = static_cast<double>(settled) / static_cast<double>(entries_.size())};
  }

  const GradingSession& grading_;
  const v1::Problem& problem_;
  std::vector<Entry>& entries_;
  // From a student and a part to those entries, in order.
  std::map<std::pair<std::string, std::string>, std::vector<const Entry*>> attempts_;
  ProgressLine line_;
};

}  // namespace

const v1::ProblemPart* FindPart(const v1::Problem& problem, const std::string& name) {
  const auto found = std::ranges::find(problem.parts(), name, &v1::ProblemPart::name);
  return found == problem.parts().end() ? nullptr : &*found;
}

bool TakesTable(const v1::ProblemPart& part) {
  return part.kind() == v1::PART_KIND_TRAJECTORY || part.kind() == v1::PART_KIND_FIT;
}

bool DependsOnStudent(const v1::Problem& problem, const v1::ProblemPart& part) {
  for (const v1::Problem& each : problem.problems()) {
    if (FindPart(each, part.name()) != nullptr) return DependsOnStudent(each, part);
  }
  return problem.varies() && (part.kind() == v1::PART_KIND_NUMBER || TakesTable(part) ||
                              part.kind() == v1::PART_KIND_CHOICE);
}

bool HasChoice(const v1::Problem& problem) {
  return std::ranges::count(problem.parts(), v1::PART_KIND_CHOICE, &v1::ProblemPart::kind) > 0;
}

v1::Grade InvalidGrade(const std::string& feedback, double max_points) {
  v1::Grade grade;
  grade.set_verdict(v1::VERDICT_INVALID);
  grade.set_max_points(max_points);
  grade.set_feedback(feedback);
  grade.mutable_reading()->mutable_fault()->set_cause(feedback);
  return grade;
}

absl::StatusOr<std::optional<v1::Answer>> LoadAnswer(const Entry& entry) {
  v1::Answer answer;
  answer.set_decimal_comma(entry.decimal_comma);
  answer.set_fitted_values(utf8::Repaired(entry.fitted_values));
  if (entry.path.empty()) {
    answer.set_text(entry.text);
  } else {
    ATWOOD_ASSIGN_OR_RETURN(std::string bytes,
                            ReadBytes(entry.path, OneLine(entry.path), kMaxAnswerBytes));
    answer.set_file(std::move(bytes));
  }
  if (answer.text().size() + answer.file().size() > kMaxAnswerBytes) return std::nullopt;
  return answer;
}

absl::Status GradeEntries(const GradingSession& grading, const v1::Problem& problem,
                          std::vector<Entry>& entries) {
  return Grading(grading, problem, entries).Run();
}

}  // namespace atwood::cli
