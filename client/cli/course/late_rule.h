// Reads and formats the rule for late answers.

#ifndef ATWOOD_CLIENT_CLI_COURSE_LATE_RULE_H_
#define ATWOOD_CLIENT_CLI_COURSE_LATE_RULE_H_

#include <string>

#include "absl/status/statusor.h"
#include "atwood/v1/terms.pb.h"

namespace atwood::cli::course_internal {

// "50%", "10%/day" or "5% per 12 hours", and then perhaps "for 3 days".
absl::StatusOr<v1::LateRule> ReadLateRule(const std::string& text);
// "A late answer loses 10% for each day begun, and is taken for 3 days."
std::string LateRuleText(const v1::LateRule& rule);

}  // namespace atwood::cli::course_internal

#endif  // ATWOOD_CLIENT_CLI_COURSE_LATE_RULE_H_
