// The structured part of a refusal.

#ifndef ATWOOD_CLIENT_DIAGNOSTIC_H_
#define ATWOOD_CLIENT_DIAGNOSTIC_H_

#include <optional>

#include "absl/status/status.h"
#include "atwood/v1/model.pb.h"

namespace atwood::client {

// The file, line, column, cause and fix that came with `status`, if the server refused the input.
std::optional<v1::Diagnostic> GetDiagnostic(const absl::Status& status);

}  // namespace atwood::client

#endif  // ATWOOD_CLIENT_DIAGNOSTIC_H_
