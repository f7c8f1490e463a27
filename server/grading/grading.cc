#include "server/grading/grading.h"

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "base/utf8.h"
#include "core/grading/grader.h"
#include "server/grading/grading_messages.h"
#include "server/work/messages.h"

namespace atwood::server {
namespace {

constexpr size_t kMaxStudentBytes = 1024;
constexpr size_t kMaxContentBytes = size_t{20} << 20;
// Far more than any judge reads as a formula or a number, and still quick to decode.
constexpr size_t kMaxTypedFileBytes = size_t{1} << 20;

absl::Status CheckStudent(absl::string_view student) {
  return CheckBytes("`student` has", student.size(), kMaxStudentBytes);
}

// What a judge is to read, which may lie in `decoded`. An error is the answer's own fault.
absl::StatusOr<absl::string_view> ContentOf(const v1::Answer& answer, PartKind kind,
                                            std::string& decoded) {
  const absl::string_view bytes = answer.has_file() ? answer.file() : answer.text();
  const bool is_table = kind == PartKind::kTrajectory || kind == PartKind::kFit;
  if (bytes.size() > kMaxContentBytes) {
    return BadInput({}, "the answer is larger than the limit of 20 MiB",
                    is_table ? "write fewer rows or columns" : "");
  }
  // The reader of tables finds their encoding itself, and reports it.
  if (!answer.has_file() || is_table) return bytes;
  if (bytes.size() > kMaxTypedFileBytes) {
    return BadInput({}, "the file is too large to be a typed answer",
                    "save the answer alone as a .txt file, not as a document or a picture");
  }
  absl::StatusOr<utf8::Decoded> typed = utf8::DecodeLines(bytes);
  if (!typed.ok() || absl::StartsWith(typed->text, "{\\rtf") ||
      absl::StartsWith(typed->text, "%PDF")) {
    return BadInput({}, "the file is not plain text",
                    "save the answer as a .txt file, not as a document or a picture");
  }
  decoded = std::move(typed->text);
  return absl::string_view(decoded);
}

Answer ToAnswer(const v1::Answer& message, absl::string_view content) {
  Answer answer = {.content = content,
                   .decimal_comma = message.decimal_comma(),
                   .fitted_values = message.fitted_values()};
  for (const v1::ColumnChoice& choice : message.columns()) {
    answer.columns.push_back({choice.name(), choice.column(), choice.unit()});
  }
  return answer;
}

absl::StatusOr<Grade> Assess(const Grader& grader, int part, absl::string_view student,
                             const v1::Answer& answer, const v1::Answer* lagrangian) {
  const Part& asked = grader.part(part);
  std::string decoded, decoded_lagrangian;
  const absl::StatusOr<absl::string_view> content = ContentOf(answer, asked.kind, decoded);
  if (!content.ok()) return Unreadable(content.status());
  Answer given = ToAnswer(answer, *content);
  if (lagrangian != nullptr && !asked.follow_through.empty()) {
    const auto own = ContentOf(*lagrangian, PartKind::kLagrangian, decoded_lagrangian);
    if (own.ok()) given.lagrangian = *own;
  }
  return grader.Assess(part, student, given);
}

// A spreadsheet drops the zeros of 00123, pandas writes 123.0, and a phone makes `ada` into `Ada`.
std::vector<std::string> EarlierSpellings(absl::string_view student) {
  constexpr size_t kUsualDigits = 10, kFewestZeros = 2;
  std::vector<std::string> ids;
  std::string id(absl::StripSuffix(student, ".0"));
  if (id.empty() || !std::ranges::all_of(id, absl::ascii_isdigit)) {
    ids.push_back(absl::AsciiStrToLower(student));
  } else {
    ids.push_back(id);
    const size_t longest = id[0] == '0' ? 0 : std::max(kUsualDigits, id.size() + kFewestZeros);
    while (id.size() < longest) ids.push_back(id.insert(0, "0"));
  }
  std::erase(ids, student);
  return ids;
}

}  // namespace

std::string DoubtAboutId(absl::string_view student, absl::string_view part,
                         const v1::Answer& answer, const Grader& grader) {
  const absl::StatusOr<int> index = grader.FindPart(part);
  if (!index.ok() || grader.problem_of(*index).vary.empty()) return "";
  const PartKind kind = grader.part(*index).kind;
  if (kind != PartKind::kNumber && kind != PartKind::kTrajectory) return "";
  for (const std::string& id : EarlierSpellings(student)) {
    const absl::StatusOr<Grade> grade = Assess(grader, *index, id, answer, nullptr);
    if (!grade.ok() || grade->verdict != Verdict::kCorrect) continue;
    return absl::StrCat(
        "It is right for the id ", Quoted(id), " but not for ", Quoted(student),
        id[0] == '0' ? ", which may have lost its leading zeros in a spreadsheet" : "",
        ". If that is the student's id, mend it and grade again.");
  }
  return "";
}

absl::StatusOr<v1::Grade> GradeOne(absl::string_view student, absl::string_view part,
                                   const v1::Answer& answer, const v1::Answer* lagrangian,
                                   const Grader& grader, Metrics& metrics) {
  ATWOOD_RETURN_IF_ERROR(CheckStudent(student));
  ATWOOD_ASSIGN_OR_RETURN(const int index, grader.FindPart(part));
  ATWOOD_ASSIGN_OR_RETURN(const Grade grade, Assess(grader, index, student, answer, lagrangian));
  const Part& asked = grader.part(index);
  metrics.verdicts.With({NameOf(asked.kind), NameOf(grade.verdict)}).Increment();
  return ToMessage(grade, asked);
}

v1::Reading PreviewOne(const Grader& grader, int part, absl::string_view student,
                       const v1::Answer& answer) {
  std::string decoded;
  const auto content = ContentOf(answer, grader.part(part).kind, decoded);
  return ToMessage(content.ok() ? grader.Preview(part, student, ToAnswer(answer, *content))
                                : Unreadable(content.status()).reading);
}

std::optional<v1::Answer> Relabelled(const Grader& earlier, const Grader& grader,
                                     absl::string_view student, absl::string_view part,
                                     const v1::Answer& answer) {
  std::string decoded;
  const absl::StatusOr<absl::string_view> content = ContentOf(answer, PartKind::kChoice, decoded);
  const absl::StatusOr<int> then = earlier.FindPart(part), now = grader.FindPart(part);
  if (!content.ok() || !then.ok() || !now.ok() || earlier.part(*then).kind != PartKind::kChoice) {
    return std::nullopt;
  }
  const auto keys = earlier.PickedKeys(*then, student, {*content});
  const auto labels = grader.LabelsByKey(*now, student);
  if (!keys.ok() || !labels.ok()) return std::nullopt;
  v1::Answer same;
  same.set_text(keys->empty() ? "none" : "");
  for (const std::string& key : *keys) {
    if (!labels->contains(key)) return std::nullopt;
    absl::StrAppend(same.mutable_text(), same.text().empty() ? "" : ", ", labels->at(key));
  }
  return same;
}

absl::StatusOr<v1::GetProblemResponse> GetProblem(const v1::GetProblemRequest& request,
                                                  const CallContext& context) {
  ATWOOD_RETURN_IF_ERROR(CheckStudent(request.student()));
  ATWOOD_RETURN_IF_ERROR(context.grader->misreading());
  const auto solutions =
      request.with_solutions() ? Grader::Solutions::kShown : Grader::Solutions::kWithheld;
  ATWOOD_ASSIGN_OR_RETURN(const Problem problem,
                          context.grader->Pose(request.student(), solutions));
  v1::GetProblemResponse response;
  *response.mutable_problem() = ToMessage(problem);
  return response;
}

absl::StatusOr<v1::PreviewAnswerResponse> PreviewAnswer(const v1::PreviewAnswerRequest& request,
                                                        const CallContext& context) {
  const Grader& grader = *context.grader;
  ATWOOD_ASSIGN_OR_RETURN(const int part, grader.FindPart(request.part()));
  v1::PreviewAnswerResponse response;
  *response.mutable_reading() = PreviewOne(grader, part, "", request.answer());
  return response;
}

absl::StatusOr<v1::GradeAnswerResponse> GradeAnswer(const v1::GradeAnswerRequest& request,
                                                    const CallContext& context) {
  const v1::Answer* lagrangian = request.has_lagrangian() ? &request.lagrangian() : nullptr;
  v1::GradeAnswerResponse response;
  ATWOOD_ASSIGN_OR_RETURN(*response.mutable_grade(),
                          GradeOne(request.student(), request.part(), request.answer(), lagrangian,
                                   *context.grader, context.metrics));
  return response;
}

}  // namespace atwood::server
