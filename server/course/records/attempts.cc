#include "server/course/records/attempts.h"

#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "base/diagnostic.h"
#include "base/utf8.h"

namespace atwood::server {
namespace {

constexpr size_t kExcerptBytes = 4 << 10;
constexpr size_t kMistakeBytes = 500;
// Of one student's answers to one assignment, so that nobody can fill the disk.
constexpr int64_t kMostStoredBytes = 128 << 20;
constexpr size_t kMaxChoicesBytes = 8 << 10;

// What is the same in the feedback of all who make one mistake: all but the numbers. Digits that
// belong to a name stay.
std::string MistakeOf(const v1::Grade& grade) {
  if (grade.verdict() == v1::VERDICT_CORRECT) return "";
  std::string mistake = "!";
  for (const char c : grade.feedback().substr(0, kMistakeBytes)) {
    const bool in_name = absl::ascii_isalnum(mistake.back()) || mistake.back() == '_';
    const bool in_number = absl::ascii_isdigit(c) ? !in_name : c == '.' && mistake.back() == '#';
    if (!in_number || mistake.back() != '#') mistake += in_number ? '#' : c;
  }
  return mistake;
}

int64_t IsReadable(const v1::Grade& grade) { return grade.verdict() != v1::VERDICT_INVALID; }

// All of an answer but its content, serialized. It says how the content is to be read, and has the
// values of a fit.
std::string ChoicesOf(const v1::Answer& answer) {
  v1::Answer choices;
  *choices.mutable_columns() = answer.columns();
  choices.set_decimal_comma(answer.decimal_comma());
  choices.set_fitted_values(answer.fitted_values());
  return choices.SerializeAsString();
}

// An attempt is replaced if a later one at its part is blind, unless a regrade has given that back.
absl::Status NoteReplacements(Session& session, const std::string& course,
                              const std::string& assignment, const std::string& student,
                              const std::string& part) {
  const char* const own = " WHERE course = $1 AND assignment = $2 AND student = $3 AND part = $4";
  return session.Run(absl::StrCat("UPDATE attempts SET replaced = 1 - replaced", own,
                                  " AND replaced <> CASE WHEN id < (SELECT MAX(id) FROM attempts",
                                  own, " AND blind = 1 AND readable = 1) THEN 1 ELSE 0 END"),
                     {course, assignment, student, part});
}

}  // namespace

absl::StatusOr<int64_t> ReadAttemptId(const std::string& text) {
  int64_t id = 0;
  if (absl::SimpleAtoi(text, &id)) return id;
  return BadInput({}, Quoted(text) + " is not the id of an attempt");
}

absl::Status NoSuchAttempt() {
  return ToStatus({.cause = "there is no such attempt"}, absl::StatusCode::kNotFound);
}

v1::Attempt AttemptOf(const Row& row) {
  v1::Attempt attempt;
  attempt.set_id(row.text(0));
  attempt.set_part(row.text(1));
  *attempt.mutable_submit_time() = ToTimestamp(row.time(2));
  attempt.set_version(row.integer(3));
  attempt.mutable_grade()->ParseFromString(row.text(4));
  attempt.set_text(row.text(5));
  attempt.set_answer_bytes(row.integer(6));
  return attempt;
}

const std::string& ContentOf(const v1::Answer& answer) {
  return answer.has_file() ? answer.file() : answer.text();
}

absl::Status CheckChoices(const v1::Answer& answer) {
  if (ChoicesOf(answer).size() <= kMaxChoicesBytes) return absl::OkStatus();
  return BadInput({},
                  absl::StrCat("`columns` and `fitted_values` may have ", kMaxChoicesBytes >> 10,
                               " KiB in all"),
                  "name each column by its number, and send a table as `text` or `file`");
}

v1::Attempt NewAttempt(const v1::SubmitAnswerRequest& request, absl::Time now, int64_t version,
                       v1::Grade grade) {
  v1::Attempt attempt;
  attempt.set_part(request.part());
  *attempt.mutable_submit_time() = ToTimestamp(now);
  attempt.set_version(version);
  *attempt.mutable_grade() = std::move(grade);
  const v1::Answer& answer = request.answer();
  const std::string& typed =
      answer.fitted_values().empty() ? answer.text() : answer.fitted_values();
  attempt.set_text(utf8::Clipped(typed.substr(0, 2 * kExcerptBytes), kExcerptBytes));
  attempt.set_answer_bytes(ContentOf(answer).size());
  return attempt;
}

absl::StatusOr<std::optional<v1::Attempt>> FindRepeat(Session& session, const std::string& course,
                                                      const std::string& student,
                                                      const v1::SubmitAnswerRequest& request) {
  ATWOOD_ASSIGN_OR_RETURN(
      const Rows rows,
      session.Query(
          absl::StrCat(kSelectAttempts, "WHERE course = $1 AND student = $2 AND request_id = $3"),
          {course, student, request.request_id()}));
  if (rows.empty()) return std::nullopt;
  ATWOOD_ASSIGN_OR_RETURN(const Rows same,
                          session.Query("SELECT 1 FROM attempts JOIN answers ON attempt = id"
                                        " WHERE id = $1 AND assignment = $2 AND content = $3"
                                        " AND COALESCE(choices, $5) = $4",
                                        {rows[0].integer(0), request.assignment_id(),
                                         Bytes{ContentOf(request.answer())},
                                         Bytes{ChoicesOf(request.answer())}, Bytes{}}));
  v1::Attempt kept = AttemptOf(rows[0]);
  if (!same.empty() && kept.part() == request.part()) return kept;
  return ToStatus({.cause = "this `request_id` was used for another answer",
                   .fix = "give each answer a new one"},
                  absl::StatusCode::kAlreadyExists);
}

absl::StatusOr<std::optional<v1::Attempt>> FindSameAnswer(Session& session,
                                                          const std::string& course,
                                                          const std::string& student,
                                                          const v1::SubmitAnswerRequest& request,
                                                          double score) {
  const std::string& content = ContentOf(request.answer());
  ATWOOD_ASSIGN_OR_RETURN(
      const Rows rows,
      session.Query(
          absl::StrCat(kSelectAttempts,
                       "JOIN answers ON attempt = id"
                       " WHERE course = $1 AND assignment = $2 AND student = $3 AND part = $4"
                       " AND readable = 1 AND replaced = 0 AND score >= $5"
                       " AND answer_bytes = $6 AND content = $7"
                       " AND COALESCE(choices, $9) = $8 ORDER BY score DESC, id DESC LIMIT 1"),
          {course, request.assignment_id(), student, request.part(), score, std::ssize(content),
           Bytes{content}, Bytes{ChoicesOf(request.answer())}, Bytes{}}));
  if (rows.empty()) return std::nullopt;
  return AttemptOf(rows[0]);
}

absl::StatusOr<std::optional<v1::Attempt>> FindUnchangedAnswer(
    Session& session, const Published& published, const std::string& student,
    const v1::SubmitAnswerRequest& request, const std::string& follows) {
  ATWOOD_ASSIGN_OR_RETURN(
      const Rows rows,
      session.Query(
          absl::StrCat(kSelectAttempts,
                       "JOIN answers ON attempt = id WHERE id = (SELECT MAX(id)"
                       " FROM attempts WHERE course = $1 AND assignment = $2"
                       " AND student = $3 AND part IN ($4, $5) AND readable = 1)"
                       " AND part = $4 AND graded_version = $6 AND content = $7"
                       " AND COALESCE(choices, $9) = $8"),
          {published.course, published.id, student, request.part(), follows, published.version,
           Bytes{ContentOf(request.answer())}, Bytes{ChoicesOf(request.answer())}, Bytes{}}));
  if (rows.empty()) return std::nullopt;
  return AttemptOf(rows[0]);
}

absl::Status KeepAttempt(Session& session, const Published& published, const std::string& student,
                         const v1::SubmitAnswerRequest& request, v1::Attempt& attempt) {
  const std::string& course = published.course;
  const bool is_blind = published.withholding == v1::WITHHOLDING_SCORES;
  ATWOOD_ASSIGN_OR_RETURN(const Rows held,
                          session.Query("SELECT SUM(answer_bytes) FROM attempts"
                                        " WHERE course = $1 AND assignment = $2 AND student = $3",
                                        {course, request.assignment_id(), student}));
  if (held[0].integer(0) + attempt.answer_bytes() > kMostStoredBytes) {
    return ToStatus({.cause = absl::StrCat("your answers to this assignment may have ",
                                           kMostStoredBytes >> 20, " MiB in all"),
                     .fix = "send a table with fewer rows"},
                    absl::StatusCode::kFailedPrecondition);
  }
  const v1::Grade& grade = attempt.grade();
  ATWOOD_ASSIGN_OR_RETURN(const absl::Time time, ToTime(attempt.submit_time(), "submit_time"));
  ATWOOD_ASSIGN_OR_RETURN(
      const Rows made,
      session.Query(
          "INSERT INTO attempts (course, assignment, student, part, request_id, submitted_at,"
          " answered_version, graded_version, readable, score, mistake, is_file, answer_bytes,"
          " excerpt, grade, blind)"
          " VALUES ($1, $2, $3, $4, $5, $6, $7, $7, $8, $9, $10, $11, $12, $13, $14, $15)"
          " RETURNING id",
          {course, request.assignment_id(), student, request.part(), request.request_id(), time,
           int64_t{attempt.version()}, IsReadable(grade), grade.score(), Bytes{MistakeOf(grade)},
           int64_t{request.answer().has_file()}, int64_t{attempt.answer_bytes()},
           Bytes{attempt.text()}, Bytes{grade.SerializeAsString()}, int64_t{is_blind}}));
  attempt.set_id(made[0].text(0));
  if (is_blind) {
    ATWOOD_RETURN_IF_ERROR(
        NoteReplacements(session, course, published.id, student, request.part()));
  }
  return session.Run(
      "INSERT INTO answers VALUES ($1, $2, $3)",
      {made[0].integer(0), Bytes{ContentOf(request.answer())}, Bytes{ChoicesOf(request.answer())}});
}

absl::Status ReplaceGrade(Session& session, int64_t attempt, int64_t version,
                          const v1::Grade& grade) {
  ATWOOD_ASSIGN_OR_RETURN(
      const Rows changed,
      session.Query("UPDATE attempts SET graded_version = $2, readable = $3, score = $4, mistake = "
                    "$5, grade = $6"
                    " WHERE id = $1 AND graded_version <= $2"
                    " RETURNING blind, course, assignment, student, part",
                    {attempt, version, IsReadable(grade), grade.score(), Bytes{MistakeOf(grade)},
                     Bytes{grade.SerializeAsString()}}));
  if (changed.empty() || changed[0].integer(0) == 0) return absl::OkStatus();
  const Row& row = changed[0];
  return NoteReplacements(session, row.text(1), row.text(2), row.text(3), row.text(4));
}

absl::StatusOr<v1::Answer> ReadAnswer(Session& session, const std::string& course,
                                      const std::string& student, int64_t attempt) {
  ATWOOD_ASSIGN_OR_RETURN(
      const Rows rows,
      session.Query("SELECT is_file, content, choices FROM attempts JOIN answers ON attempt = id"
                    " WHERE id = $1 AND course = $2 AND (student = $3 OR $3 = '')",
                    {attempt, course, student}));
  if (rows.empty()) return NoSuchAttempt();
  v1::Answer answer;
  answer.ParseFromString(rows[0].text(2));
  *(rows[0].integer(0) != 0 ? answer.mutable_file() : answer.mutable_text()) = rows[0].text(1);
  return answer;
}

absl::StatusOr<std::vector<v1::Answer>> ReadBestAnswers(Session& session,
                                                        const Published& published,
                                                        const std::string& student,
                                                        const std::string& part, int64_t before) {
  const char* const earlier =
      " FROM attempts WHERE course = $1 AND assignment = $2 AND student = $3 AND part = $4"
      " AND id < $5 AND readable = 1";
  ATWOOD_ASSIGN_OR_RETURN(
      const Rows best,
      session.Query(
          absl::StrCat("SELECT id, score", earlier, " AND id >= COALESCE((SELECT MAX(id)", earlier,
                       " AND blind = 1), 0) ORDER BY score DESC, id DESC LIMIT 5"),
          {published.course, published.id, student, part, before}));
  std::vector<v1::Answer> answers;
  for (const Row& row : best) {
    if (row.number(1) < best[0].number(1)) break;
    ATWOOD_ASSIGN_OR_RETURN(answers.emplace_back(),
                            ReadAnswer(session, published.course, student, row.integer(0)));
  }
  return answers;
}

}  // namespace atwood::server
