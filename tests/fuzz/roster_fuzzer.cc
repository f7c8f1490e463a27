// A class list, as text or a workbook.

#include <cstdint>
#include <set>
#include <string>

#include "absl/strings/ascii.h"
#include "base/utf8.h"
#include "server/auth/roster/roster.h"
#include "server/auth/token.h"
#include "tests/fuzz/require.h"

namespace atwood::server {
namespace {

bool IsUtf8(absl::string_view text) { return utf8::ValidPrefixSize(text) == text.size(); }

void TryRoster(absl::string_view bytes, absl::string_view column) {
  const absl::StatusOr<Roster> roster = ReadRoster(bytes, column);
  if (!roster.ok()) {
    const absl::string_view message = roster.status().message();
    return Require(absl::IsInvalidArgument(roster.status()) && IsUtf8(message),
                   "bad input is reported as such", message);
  }
  Require(!roster->members.empty(), "a roster has somebody");
  for (const std::string& note : roster->notes) Require(IsUtf8(note), "a note is UTF-8", note);
  std::set<std::string> subjects;
  for (const auto& [subject, role, person, line] : roster->members) {
    Require(CheckRosterSubject(subject).ok(), "a token can have each subject", subject);
    Require(subjects.insert(absl::AsciiStrToLower(subject)).second, "nobody comes twice", subject);
    for (const std::string& field : {person.name, person.email, person.number, person.login,
                                     person.section, person.canvas_id}) {
      Require(IsUtf8(field) && field.find('\n') == std::string::npos, "a field is a line", field);
    }
  }
}

}  // namespace
}  // namespace atwood::server

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const std::string bytes(data, data + size);
  atwood::server::TryRoster(bytes, "");
  atwood::server::TryRoster(bytes, "ID");
  return 0;
}
