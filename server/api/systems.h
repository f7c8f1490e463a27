// From the model that a request names to a compiled system.

#ifndef ATWOOD_SERVER_API_SYSTEMS_H_
#define ATWOOD_SERVER_API_SYSTEMS_H_

#include <map>
#include <memory>
#include <mutex>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "atwood/v1/model.pb.h"
#include "core/mechanics/system.h"
#include "server/metrics/metrics.h"

namespace atwood::server {

// A file name is repeated in every error, and errors travel in metadata of limited size.
inline constexpr int kMaxFileNameBytes = 256;

// Compiles each catalogue model once, when it is first asked for, and a text every time. Either may
// take a while, so call it on a worker. Thread-safe.
class Systems {
 public:
  explicit Systems(Metrics& metrics);

  // A fault gives INVALID_ARGUMENT or NOT_FOUND, with a Diagnostic.
  absl::StatusOr<std::shared_ptr<const System>> Get(const v1::ModelSource& source);
  absl::StatusOr<std::shared_ptr<const System>> FromCatalog(absl::string_view name);

 private:
  struct Entry {
    std::once_flag compiled;
    absl::StatusOr<std::shared_ptr<const System>> system;
  };

  Metrics& metrics_;
  std::map<absl::string_view, Entry> catalog_;  // The keys are fixed on construction.
};

}  // namespace atwood::server

#endif  // ATWOOD_SERVER_API_SYSTEMS_H_
