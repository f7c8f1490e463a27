#include "server/store/tables.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "base/diagnostic.h"
#include "server/store/schema.h"

namespace atwood::server {
namespace {

SqlColumn::Type TypeNamed(absl::string_view declared) {
  const std::string type = absl::AsciiStrToLower(declared);
  if (type == "bigint" || type == "integer") return SqlColumn::Type::kInteger;
  if (type == "double precision") return SqlColumn::Type::kNumber;
  return type == "bytea" ? SqlColumn::Type::kBytes : SqlColumn::Type::kText;
}

}  // namespace

bool SqlTable::Has(absl::string_view column) const {
  return std::ranges::any_of(columns, [&](const SqlColumn& each) { return each.name == column; });
}

absl::StatusOr<std::vector<SqlTable>> ReadTables(Session& session) {
  ATWOOD_ASSIGN_OR_RETURN(const auto applied, store_internal::AppliedMigrations(session));
  std::vector<SqlTable> tables;
  for (const absl::string_view name : store_internal::TablesOf(applied)) {
    ATWOOD_ASSIGN_OR_RETURN(const Rows rows, session.ColumnsOf(name));
    SqlTable& table = tables.emplace_back(SqlTable{.name = std::string(name)});
    table.columns.reserve(rows.size());
    for (const Row& row : rows) table.columns.push_back({row.text(0), TypeNamed(row.text(1))});
  }
  return tables;
}

}  // namespace atwood::server
