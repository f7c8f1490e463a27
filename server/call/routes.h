// The table of all methods of the API: who may call each, and which function handles it.

#ifndef ATWOOD_SERVER_CALL_ROUTES_H_
#define ATWOOD_SERVER_CALL_ROUTES_H_

#include <cstddef>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "google/protobuf/descriptor.h"
#include "google/protobuf/message.h"
#include "server/auth/caller.h"

namespace atwood::server {

class Call;
class Driver;

// Well above the limits on a model and its settings, so that those are refused in their own words.
inline constexpr size_t kSmallRequestBytes = size_t{2} << 20;
// Likewise for a student's table, with its assignment.
inline constexpr size_t kLargeRequestBytes = size_t{24} << 20;

struct Route {
  // The same for gRPC and for Connect: "/atwood.v1.SimulationService/Simulate".
  std::string path() const { return "/" + method->service()->full_name() + "/" + method->name(); }
  // In JSON, base 64 makes a file a third longer.
  size_t max_body_bytes(bool is_json) const {
    return is_json ? max_request_bytes / 3 * 4 : max_request_bytes;
  }

  const google::protobuf::MethodDescriptor* method;
  Role least_role;
  // Makes the driver of a call whose request has been read. The call outlives the result.
  std::function<std::unique_ptr<Driver>(Call&)> new_driver;
  // Whether the handler has a thread of its own, from which it hands its computing to the workers.
  bool blocks = false;
  size_t max_request_bytes = kSmallRequestBytes;
  // Whether all the work of a request comes in short slices, once its model or assignment is ready.
  // If not, it waits while the workers are saturated.
  bool (*is_sliced)(const google::protobuf::Message& request) =
      [](const google::protobuf::Message& /*request*/) { return true; };
};

// A method that is not here is not served. The result lasts for ever.
const std::vector<Route>& Routes();

// What a body counts for against the limits on requests.
inline size_t CountedBytes(size_t bytes, bool is_json) { return is_json ? bytes / 4 * 3 : bytes; }
// Refuses a request that is larger than its route takes.
absl::Status CheckRequestSize(const Route& route, size_t bytes);
// The same refusal, of a request that was not read to its end.
absl::Status RequestTooLarge(const Route& route);

}  // namespace atwood::server

#endif  // ATWOOD_SERVER_CALL_ROUTES_H_
