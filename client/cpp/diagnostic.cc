#include "atwood/client/diagnostic.h"

#include <string>

namespace atwood::client {

std::optional<v1::Diagnostic> GetDiagnostic(const absl::Status& status) {
  const auto payload = status.GetPayload("type.googleapis.com/atwood.v1.Diagnostic");
  v1::Diagnostic diagnostic;
  if (!payload || !diagnostic.ParseFromString(std::string(*payload))) return std::nullopt;
  return diagnostic;
}

}  // namespace atwood::client
