// Reads what a launch says of its course and its activity: the title, the courses that it was
// copied from, and the release and due times.

#ifndef ATWOOD_SERVER_LTI_CONTEXT_CLAIMS_H_
#define ATWOOD_SERVER_LTI_CONTEXT_CLAIMS_H_

#include "atwood/v1/lti.pb.h"
#include "server/course/life/arrival.h"
#include "server/jwt/jose.h"

namespace atwood::server {

// Completes `arrival` from the claims of a launch that has been verified. What is missing or
// malformed is left out, as is a variable that the platform has not substituted.
Arrival WithContextClaims(Arrival arrival, const Json& claims, const v1::Platform& platform);

}  // namespace atwood::server

#endif  // ATWOOD_SERVER_LTI_CONTEXT_CLAIMS_H_
