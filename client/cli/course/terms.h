// Reads and formats due times, limits on attempts, and a student's points so far.

#ifndef ATWOOD_CLIENT_CLI_COURSE_TERMS_H_
#define ATWOOD_CLIENT_CLI_COURSE_TERMS_H_

#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "atwood/v1/course.pb.h"

namespace atwood::cli::course_internal {

// "2027-01-15 23:59", in this machine's time zone unless it ends in Z or an offset. A time without
// seconds, or a date without a time, means its last second.
absl::StatusOr<google::protobuf::Timestamp> ReadDue(const std::string& text);
// The same, but it means the first second.
absl::StatusOr<google::protobuf::Timestamp> ReadOpening(const std::string& text);
// In this machine's time zone, which it names.
std::string TimeText(const google::protobuf::Timestamp& time);

// "Due ...; 3 attempts at each part.", and then any release time and RulesText.
std::string TermsText(const v1::Assignment& assignment);
// A sentence for any late rule and for any withholding, each after a newline.
std::string RulesText(const v1::Assignment& assignment);
// A line for each part, the total, and any markers' comments.
std::string StandingText(const v1::Standing& standing);
// Its grade, as far as that is not withheld, and any late penalty.
std::string AttemptText(const v1::Attempt& attempt);

// Tells an instructor, on standard error, what a published assignment needs mended.
void RemarkOnFaults(const v1::GetAssignmentResponse& shown);

// Prints `message` as JSON if `format` says so, and otherwise `text`.
absl::Status PrintEither(const std::string& format, const google::protobuf::Message& message,
                         absl::string_view text);

}  // namespace atwood::cli::course_internal

#endif  // ATWOOD_CLIENT_CLI_COURSE_TERMS_H_
