// The server's log.

#ifndef ATWOOD_SERVER_LOGGING_H_
#define ATWOOD_SERVER_LOGGING_H_

#include <string>

namespace atwood::server {

// Sends spdlog's output, and what gRPC and protobuf have to say, to standard error. `level` is one
// of spdlog's names. Call it before any thread starts.
void StartLogging(const std::string& level);

}  // namespace atwood::server

#endif  // ATWOOD_SERVER_LOGGING_H_
