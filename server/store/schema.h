// The tables, as numbered migrations. One that has been released never changes: add another.

#ifndef ATWOOD_SERVER_STORE_SCHEMA_H_
#define ATWOOD_SERVER_STORE_SCHEMA_H_

#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "server/store/session.h"

namespace atwood::server::store_internal {

// In order, from number 1. Each is a list of statements that end in ";".
absl::Span<const absl::string_view> Migrations();

// Applies those of `migrations` that the database lacks: all or none, and once however many
// replicas try. A database that has more is FAILED_PRECONDITION, and is not written to.
absl::Status Migrate(Session& session, absl::Span<const absl::string_view> migrations);

// The same, within a transaction that holds the lock "migrations".
absl::Status ApplyMigrations(Session& session, absl::Span<const absl::string_view> migrations);

// Those of Migrations() that the database has.
absl::StatusOr<absl::Span<const absl::string_view>> AppliedMigrations(Session& session);

// The tables that `migrations` create. No migration drops or renames one.
std::vector<absl::string_view> TablesOf(absl::Span<const absl::string_view> migrations);

// Within a transaction: the same refusal, if another replica has migrated further since, and
// DATA_LOSS if the record of the migrations has been emptied.
absl::Status CheckVersion(Session& session, absl::Span<const absl::string_view> migrations);

// Gives DATA_LOSS if a table of the migrations that have been applied is missing or, unless it
// `may_be_new`, if none has been applied. It refuses a newer schema too, and writes nothing.
absl::Status CheckTables(Session& session, absl::Span<const absl::string_view> migrations,
                         bool may_be_new);

}  // namespace atwood::server::store_internal

#endif  // ATWOOD_SERVER_STORE_SCHEMA_H_
