#include "server/grading/grading_messages.h"

#include <optional>
#include <string>

#include "absl/strings/str_join.h"
#include "base/utf8.h"
#include "server/work/messages.h"

// Whatever may quote an answer is repaired, since one stray byte would make a whole batch
// unreadable.

namespace atwood::server {
namespace {

static_assert(ToEnum<v1::PartKind>(PartKind::kTrajectory) == v1::PART_KIND_TRAJECTORY);
static_assert(std::size(kPartKinds) == v1::PartKind_MAX, "each kind of part needs its proto value");
static_assert(ToEnum<v1::Verdict>(Verdict::kInvalid) == v1::VERDICT_INVALID);

v1::ProblemPart PartMessage(const Problem::Question& question) {
  v1::ProblemPart part;
  part.set_name(question.name);
  part.set_kind(ToEnum<v1::PartKind>(question.kind));
  part.set_title(question.title);
  part.set_ask(question.ask);
  part.set_points(question.points);
  for (const std::string& name : question.names) part.add_names(name);
  for (const Quantity& value : question.given) *part.add_given() = ToMessage(value);
  part.set_unit(question.unit);
  for (const std::string& column : question.columns) part.add_columns(column);
  part.set_follow_through(question.follow_through);
  part.set_ask_html(question.ask_html);
  for (const Problem::Option& shown : question.options) {
    v1::ProblemOption& option = *part.add_options();
    option.set_label(shown.label);
    option.set_text(shown.prose.text);
    option.set_html(shown.prose.html);
  }
  part.set_several(question.several);
  part.set_instructions(question.instructions);
  return part;
}

}  // namespace

v1::Problem ToMessage(const Problem& problem) {
  v1::Problem message;
  message.set_varies(problem.varies);
  message.set_title(problem.title);
  message.set_description(problem.description);
  message.set_model_title(problem.model_title);
  message.set_model_description(problem.model_description);
  for (const std::string& name : problem.coordinates) message.add_coordinates(name);
  for (const Quantity& value : problem.parameters) *message.add_parameters() = ToMessage(value);
  for (const Quantity& value : problem.initial) *message.add_initial_values() = ToMessage(value);
  for (const Problem::ShownConstraint& shown : problem.constraints) {
    v1::ProblemConstraint& constraint = *message.add_constraints();
    constraint.set_force(shown.force);
    constraint.set_kind(ToEnum<v1::ConstraintKind>(shown.kind));
    *constraint.mutable_function() = ToMessage(shown.function);
  }
  for (const Problem::ShownFriction& shown : problem.frictions) {
    v1::ProblemFriction& friction = *message.add_frictions();
    friction.set_force(shown.force);
    *friction.mutable_slip() = ToMessage(shown.slip);
  }
  for (const Problem::Question& part : problem.parts) *message.add_parts() = PartMessage(part);
  for (const Problem& each : problem.problems) *message.add_problems() = ToMessage(each);
  message.set_name(problem.name);
  message.set_description_html(problem.description_html);
  if (problem.figure) {
    v1::ProblemFigure& figure = *message.mutable_figure();
    figure.set_media_type(problem.figure->media_type);
    figure.set_content(problem.figure->content);
    figure.set_alt(problem.figure->alt);
  }
  message.set_solution(problem.solution.text);
  message.set_solution_html(problem.solution.html);
  return message;
}

v1::Reading ToMessage(const AnswerReading& reading) {
  v1::Reading message;
  message.set_latex(utf8::Repaired(reading.latex));
  for (const std::string& note : reading.notes) message.add_notes(utf8::Repaired(note));
  for (const std::string& each : reading.headings) message.add_headings(utf8::Repaired(each));
  if (reading.fault) *message.mutable_fault() = ToMessage(*reading.fault);
  return message;
}

v1::Grade ToMessage(const Grade& grade, const Part& part) {
  v1::Grade message;
  message.set_verdict(ToEnum<v1::Verdict>(grade.verdict));
  message.set_score(grade.score);
  message.set_points(grade.score * part.points);
  message.set_max_points(part.points);
  message.set_feedback(utf8::Repaired(absl::StrJoin(grade.feedback, "\n")));
  *message.mutable_reading() = ToMessage(grade.reading);
  message.set_followed_through(grade.followed_through);
  return message;
}

v1::Finding ToMessage(const Finding& finding) {
  v1::Finding message;
  message.set_severity(finding.severity == Severity::kError ? v1::SEVERITY_ERROR
                                                            : v1::SEVERITY_WARNING);
  message.set_part(finding.part);
  *message.mutable_diagnostic() = ToMessage(finding.diagnostic);
  for (const Setting& setting : finding.variant) {
    v1::Setting& drawn = *message.add_variant();
    drawn.set_name(setting.name);
    drawn.set_value(setting.value);
  }
  message.set_count(finding.count);
  return message;
}

v1::SubmissionError ToSubmissionError(const absl::Status& status) {
  v1::SubmissionError error;
  error.set_code(status.raw_code());
  error.set_message(utf8::Repaired(status.message()));
  if (const std::optional<Diagnostic> diagnostic = DiagnosticOf(status)) {
    *error.mutable_diagnostic() = ToMessage(*diagnostic);
  }
  return error;
}

}  // namespace atwood::server
