#include "server/course/records/disclosure.h"

namespace atwood::server {

void Disclose(const Published& published, Role reader, absl::Time now, v1::Standing& standing) {
  if (reader != Role::kStudent) return;
  const v1::Withholding withheld = WithheldAt(published, standing, now);
  if (withheld == v1::WITHHOLDING_SCORES) {
    standing.set_withheld(true);
    standing.clear_points();
  }
  for (v1::PartStanding& part : *standing.mutable_parts()) {
    if (standing.withheld()) {
      part.clear_points();
      part.clear_mark();
    }
    if (!part.has_mark()) continue;
    part.mutable_mark()->clear_marker();
    if (withheld == v1::WITHHOLDING_FEEDBACK) part.mutable_mark()->clear_comment();
  }
}

void Disclose(const Published& published, const v1::Standing& standing, Role reader, absl::Time now,
              v1::Attempt& attempt) {
  if (!attempt.id().empty()) {
    const absl::Time submitted = ToTime(attempt.submit_time(), "submit_time").value_or(now);
    attempt.set_late_penalty(LatePenalty(published, standing, submitted));
  }
  const v1::Withholding withheld = WithheldAt(published, standing, now);
  v1::Grade& grade = *attempt.mutable_grade();
  // Why an answer cannot be read is no more than a preview tells.
  if (reader != Role::kStudent || withheld == v1::WITHHOLDING_NOTHING ||
      grade.verdict() == v1::VERDICT_INVALID) {
    return;
  }
  attempt.set_withheld(withheld);
  grade.clear_feedback();
  if (withheld == v1::WITHHOLDING_FEEDBACK) return;
  // The reading goes too: of two that are possible, it is the one that earned more.
  const double max_points = grade.max_points();
  grade.Clear();
  grade.set_max_points(max_points);
  grade.mutable_reading();
}

}  // namespace atwood::server
