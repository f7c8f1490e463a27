// Reads and checks the claims of an LTI launch, once its signature has been verified.

#ifndef ATWOOD_SERVER_LTI_LAUNCH_H_
#define ATWOOD_SERVER_LTI_LAUNCH_H_

#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "atwood/v1/lti.pb.h"
#include "server/auth/caller.h"
#include "server/jwt/jose.h"

namespace atwood::server::lti_internal {

inline constexpr char kLtiClaim[] = "https://purl.imsglobal.org/spec/lti/claim/";
inline constexpr char kDeepLinkingClaim[] = "https://purl.imsglobal.org/spec/lti-dl/claim/";
inline constexpr char kScoreScope[] = "https://purl.imsglobal.org/spec/lti-ags/scope/score";

struct Launch {
  struct Picking {
    std::string return_url;
    std::optional<std::string> data;
  };

  // One student's work, opened from the gradebook.
  struct Review {
    std::string student;
    // A user can make Canvas sign any address of ours, so this says only what the lab is to show.
    std::string assignment;
  };

  Caller caller;            // Never an operator.
  bool is_learner = false;  // The gradebook has a row for this user.
  bool is_from_moodle = false;
  bool may_only_mark = false;  // An instructor for whom MayEdit has to decide.
  std::string page_url;        // Of the platform's page that the user came from, if it says.
  std::optional<Review> review;
  std::string platform_user, name, deployment;
  std::string assignment, lab;                 // What the link leads to; both may be empty.
  std::string link_id, line_item, line_items;  // As in a PlatformLink.
  std::string memberships_url;                 // Of Names and Roles; may be empty.
  std::optional<Picking> picking;              // For a Deep Linking request.
};

// `launch_url` is where launches are to be sent. UNAUTHENTICATED for one that is not for this
// tool, this login or this time.
absl::StatusOr<Launch> ReadLaunch(const Json& claims, const v1::Platform& platform,
                                  const std::string& nonce, const std::string& launch_url,
                                  absl::Time now);

// Adds the origins of the launch's services to a platform that learns them. Returns whether any was
// new.
bool LearnOrigins(const Json& claims, v1::Platform& platform);

// Whether `text` can follow the "#" of a link to the lab, and holds no token.
bool IsLabSetUp(absl::string_view text);

}  // namespace atwood::server::lti_internal

#endif  // ATWOOD_SERVER_LTI_LAUNCH_H_
