// The schema's tables and their columns, for work that must cover all of them.

#ifndef ATWOOD_SERVER_STORE_TABLES_H_
#define ATWOOD_SERVER_STORE_TABLES_H_

#include <cstdint>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "server/store/session.h"

namespace atwood::server {

struct SqlColumn {
  enum class Type : uint8_t { kInteger, kNumber, kText, kBytes };

  std::string name;
  Type type = Type::kText;
};

struct SqlTable {
  bool Has(absl::string_view column) const;

  std::string name;
  std::vector<SqlColumn> columns;
};

// The tables of the migrations that have been applied, without `migrations` itself.
absl::StatusOr<std::vector<SqlTable>> ReadTables(Session& session);

}  // namespace atwood::server

#endif  // ATWOOD_SERVER_STORE_TABLES_H_
