// Moving a database from SQLite to PostgreSQL.

#ifndef ATWOOD_SERVER_STORE_TRANSFER_H_
#define ATWOOD_SERVER_STORE_TRANSFER_H_

#include <cstdint>
#include <string>

#include "absl/status/statusor.h"

namespace atwood::server {

// Copies every table and sequence, reads the copy back to compare it, and migrates it, all in one
// transaction. Refuses a source that another program has open, and a target that has any row.
// The source keeps its contents and its schema, but is marked as moved, so that no server opens it.
// Memory holds a few megabytes and the largest row. Returns the number of rows.
absl::StatusOr<int64_t> MoveToPostgres(const std::string& directory, const std::string& url);

}  // namespace atwood::server

#endif  // ATWOOD_SERVER_STORE_TRANSFER_H_
