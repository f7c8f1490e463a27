// Sends the scores in the outbox to their platforms, and makes the columns that links lack. Every
// replica of the server does so, and they share the work through the database.
//
// Each try has a later timestamp than the one before. So a platform never refuses a score as a
// repeat, even after its reply was lost, and a try that was delayed cannot undo a later one.

#ifndef ATWOOD_SERVER_LTI_GRADEBOOK_SCORE_SENDER_H_
#define ATWOOD_SERVER_LTI_GRADEBOOK_SCORE_SENDER_H_

#include <thread>

#include "server/metrics/metrics.h"
#include "server/store/database.h"

namespace atwood::server {

// Destroying the thread stops it, once the posts that are under way have ended. Both arguments must
// outlive it.
std::jthread StartSendingScores(Database& database, Metrics& metrics);

}  // namespace atwood::server

#endif  // ATWOOD_SERVER_LTI_GRADEBOOK_SCORE_SENDER_H_
