// `atwood-server token` and `atwood-server link`.

#include <iostream>
#include <optional>
#include <utility>

#include "absl/strings/escaping.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "absl/time/clock.h"
#include "base/csv.h"
#include "base/diagnostic.h"
#include "base/whole_file.h"
#include "server/auth/key_ring.h"
#include "server/auth/roster/roster.h"
#include "server/auth/token.h"
#include "server/commands/commands.h"
#include "server/commands/lab_link.h"
#include "server/config/quantities.h"

namespace atwood::server::commands_internal {
namespace {

constexpr absl::Duration kLongestLifetime = absl::Hours(3650 * 24);

absl::Status AddQuota(absl::string_view text, LimitOverrides& quota) {
  const std::pair<std::string, std::string> parts = absl::StrSplit(text, absl::MaxSplits('=', 1));
  const std::string name = absl::StrReplaceAll(parts.first, {{"-", "_"}});
  std::vector<std::string> names;
  for (const LimitField& field : kLimitFields) {
    if (name == field.name && !parts.second.empty()) {
      ATWOOD_ASSIGN_OR_RETURN(quota[name], ParseLimit(field, parts.second));
      return absl::OkStatus();
    }
    names.emplace_back(field.name);
  }
  return IsNot(text, "NAME=LIMIT with one of the names " + absl::StrJoin(names, ", "));
}

absl::StatusOr<Roster> LoadRoster(const TokenOrder& order) {
  const bool piped = order.roster == "-";
  ATWOOD_ASSIGN_OR_RETURN(
      const std::string bytes,
      ReadWholeFile(piped ? "/dev/stdin" : order.roster, kMaxRosterBytes, Pipes::kAccept));
  absl::StatusOr<Roster> roster = ReadRoster(bytes, order.column);
  if (roster.ok()) return roster;
  return Blame(piped ? "standard input" : absl::Utf8SafeCHexEscape(order.roster), roster.status());
}

}  // namespace

absl::StatusOr<TokenOrder> ParseTokenOptions(const TokenOptions& options) {
  TokenOrder order = {
      .caller = {.subject = options.subject}, .roster = options.roster, .column = options.column};
  if (options.roster.empty()) {
    if (options.subject.empty()) return absl::InvalidArgumentError("give --subject or --roster");
    ATWOOD_RETURN_IF_ERROR(Blame("--subject", CheckRosterSubject(options.subject)));
  }
  if (options.course) {
    ATWOOD_RETURN_IF_ERROR(Blame("--course", CheckCourse(*options.course)));
    order.caller.course = *options.course;
  }
  const std::optional<Role> role = RoleNamed(options.role);
  if (!role)
    return Blame("--role", IsNot(options.role, "student, assistant, instructor or operator"));
  order.caller.role = *role;
  const auto lifetime = ParseDuration(options.expires, absl::Seconds(1), kLongestLifetime);
  if (!lifetime.ok()) return Blame("--expires", lifetime.status());
  order.lifetime = *lifetime;
  for (const std::string& text : options.quota) {
    ATWOOD_RETURN_IF_ERROR(Blame("--quota", AddQuota(text, order.caller.quota)));
  }
  return order;
}

absl::Status TokenCommand(const std::string& key_file, const TokenOrder& order) {
  ATWOOD_ASSIGN_OR_RETURN(const KeyRing ring, KeyRing::Read(key_file));
  WarnIfReadableByAll(key_file);
  const absl::Time now = absl::Now();
  const absl::Time expiry = now + order.lifetime;
  const bool as_link = !order.lab_url.empty();
  const auto mint = [&](const Caller& caller) {
    const std::string token = MintToken(ring, caller, now, expiry);
    return as_link ? LinkWithToken(order.lab_url, token) : token;
  };
  if (as_link && IsInTheClear(order.lab_url)) {
    std::cerr << "atwood-server: that address has no TLS, so others on the network can take the "
                 "token of whoever opens a link\n";
  }
  if (order.roster.empty()) {
    std::cout << mint(order.caller) << '\n';
    return absl::OkStatus();
  }

  ATWOOD_ASSIGN_OR_RETURN(const Roster roster, LoadRoster(order));
  for (const std::string& note : roster.notes) std::cerr << note << '\n';
  const std::string expires = absl::FormatTime("%Y-%m-%dT%H:%M:%SZ", expiry, absl::UTCTimeZone());
  std::cout << text::CsvLine({"subject", "role", "expires", as_link ? "link" : "token"});
  for (const Roster::Member& member : roster.members) {
    const Caller caller = {member.subject, member.role.value_or(order.caller.role),
                           order.caller.quota, order.caller.course};
    std::cout << text::CsvLine({caller.subject, NameOf(caller.role), expires, mint(caller)});
  }
  return absl::OkStatus();
}

}  // namespace atwood::server::commands_internal
