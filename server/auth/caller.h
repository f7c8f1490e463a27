// The identity and the rights of whoever makes a call, as their token states them.

#ifndef ATWOOD_SERVER_AUTH_CALLER_H_
#define ATWOOD_SERVER_AUTH_CALLER_H_

#include <optional>
#include <string>

#include "absl/time/time.h"
#include "server/quota/limits.h"

namespace atwood::server {

// Each may do all that those before it may.
enum class Role { kStudent, kAssistant, kInstructor, kOperator };

// Begins the subjects and the courses that come from an LTI launch, and no others.
inline constexpr char kLtiPrefix[] = "lti:";

struct Caller {
  std::string subject;
  Role role = Role::kStudent;
  LimitOverrides quota;
  std::string course;                        // Empty if the token belongs to none.
  absl::Time issued = absl::InfinitePast();  // The token's `iat`, if it has one.
  // For a launch from a platform: the assignment of its link, or empty if that has none.
  std::optional<std::string> link;
};

}  // namespace atwood::server

#endif  // ATWOOD_SERVER_AUTH_CALLER_H_
