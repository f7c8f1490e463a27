#include "server/store/transfer.h"

#include <algorithm>
#include <functional>
#include <memory>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "base/diagnostic.h"
#include "server/store/schema.h"
#include "server/store/session.h"
#include "server/store/tables.h"

namespace atwood::server {
namespace store_internal {
namespace {

// A statement takes at most 65,535 parameters.
constexpr size_t kCellsInBatch = 4000, kBytesInBatch = 4 << 20;

absl::Status In(absl::string_view place, const absl::Status& status) {
  return {status.code(), absl::StrCat(place, ": ", status.message())};
}

std::string ColumnList(const SqlTable& table) {
  return absl::StrJoin(table.columns, ", ", [](std::string* list, const SqlColumn& column) {
    absl::StrAppend(list, "\"", column.name, "\"");
  });
}

std::string SelectAll(const SqlTable& table) {
  return absl::StrCat("SELECT ", ColumnList(table), " FROM ", table.name);
}

// Of a table's rows, in any order and from either engine.
struct Checksum {
  void Add(const SqlTable& table, const Row& row) {
    std::string cells;
    for (int i = 0; i < std::ssize(table.columns); ++i) {
      // The engines write one number with different digits.
      const size_t hash = table.columns[i].type == SqlColumn::Type::kNumber
                              ? std::hash<std::string>()(absl::StrFormat("%a", row.number(i)))
                              : std::hash<std::string>()(row.text(i));
      absl::StrAppend(&cells, row.is_null(i) ? "null" : absl::StrCat(hash), " ");
    }
    sum += std::hash<std::string>()(cells);
    ++rows;
  }
  bool operator==(const Checksum&) const = default;

  int64_t rows = 0;
  uint64_t sum = 0;
};

Parameter ValueOf(const Row& row, int column, SqlColumn::Type type) {
  if (type == SqlColumn::Type::kInteger) return row.integer(column);
  if (type == SqlColumn::Type::kNumber) return row.number(column);
  if (type == SqlColumn::Type::kBytes) return Bytes{row.text(column)};
  return absl::string_view(row.text(column));
}

absl::Status InsertRows(Session& target, const SqlTable& table, const Rows& rows) {
  if (rows.empty()) return absl::OkStatus();
  std::string sql = absl::StrCat("INSERT INTO ", table.name, " (", ColumnList(table), ") VALUES ");
  std::vector<Parameter> values;
  for (const Row& row : rows) {
    for (int i = 0; i < std::ssize(table.columns); ++i) {
      if (!row.is_null(i)) values.push_back(ValueOf(row, i, table.columns[i].type));
      absl::StrAppend(&sql, i == 0 ? "(" : ",",
                      row.is_null(i) ? "NULL" : absl::StrCat("$", values.size()));
    }
    absl::StrAppend(&sql, &row == &rows.back() ? ")" : "),");
  }
  return target.Execute(sql, values).status();
}

absl::StatusOr<int64_t> CopyTable(Session& source, Session& target, const SqlTable& table) {
  Checksum read, written;
  Rows batch;
  size_t bytes = 0;
  ATWOOD_RETURN_IF_ERROR(source.Scan(SelectAll(table), [&](Row row) {
    read.Add(table, row);
    for (int i = 0; i < std::ssize(table.columns); ++i) bytes += row.text(i).size();
    batch.push_back(std::move(row));
    if (bytes < kBytesInBatch && batch.size() * table.columns.size() < kCellsInBatch) {
      return absl::OkStatus();
    }
    bytes = 0;
    return InsertRows(target, table, std::exchange(batch, {}));
  }));
  ATWOOD_RETURN_IF_ERROR(InsertRows(target, table, std::exchange(batch, {})));
  ATWOOD_RETURN_IF_ERROR(target.Scan(SelectAll(table), [&](const Row& row) {
    written.Add(table, row);
    return absl::OkStatus();
  }));
  if (written != read) return absl::DataLossError("its copy differs from the original");
  // The planner knows nothing of a table that has just been filled.
  ATWOOD_RETURN_IF_ERROR(target.Run(absl::StrCat("ANALYZE ", table.name)));
  return read.rows;
}

// The id of a row that has been deleted is not given out again either.
absl::Status CopySequences(Session& source, Session& target) {
  ATWOOD_ASSIGN_OR_RETURN(
      const Rows rows, source.Query("SELECT s.name, c.name, s.seq FROM sqlite_sequence s,"
                                    " pragma_table_info(s.name) c WHERE c.pk = 1 AND s.seq > 0"));
  for (const Row& row : rows) {
    ATWOOD_ASSIGN_OR_RETURN(const bool is_copied, target.HasTable(row.text(0)));
    if (!is_copied) continue;
    ATWOOD_RETURN_IF_ERROR(target.Run("SELECT setval(pg_get_serial_sequence($1, $2), $3)",
                                      {row.text(0), row.text(1), row.integer(2)}));
  }
  return absl::OkStatus();
}

// Returns a session that has the file to itself until it is destroyed.
absl::StatusOr<std::unique_ptr<Session>> TakeSource(const std::string& directory) {
  ATWOOD_ASSIGN_OR_RETURN(std::unique_ptr<Session> source, ConnectToSqlite(directory));
  // With a write-ahead log even an idle connection holds a shared lock, which excludes this one.
  ATWOOD_RETURN_IF_ERROR(source->Run("PRAGMA busy_timeout = 500"));
  ATWOOD_RETURN_IF_ERROR(source->Run("PRAGMA locking_mode = EXCLUSIVE"));
  const absl::Status taken = source->Run("BEGIN EXCLUSIVE");
  if (absl::IsUnavailable(taken)) {
    return absl::FailedPreconditionError(absl::StrCat("a server or another program is using it (",
                                                      taken.message(), "); stop that first"));
  }
  ATWOOD_RETURN_IF_ERROR(taken);
  ATWOOD_RETURN_IF_ERROR(source->Verify());
  ATWOOD_RETURN_IF_ERROR(CheckTables(*source, Migrations(), /*may_be_new=*/false));
  return source;
}

// Returns a session in a transaction in which none of our tables exists.
absl::StatusOr<std::unique_ptr<Session>> TakeTarget(const std::string& url) {
  ATWOOD_ASSIGN_OR_RETURN(std::unique_ptr<Session> target, ConnectToPostgres(url));
  ATWOOD_RETURN_IF_ERROR(target->Begin(Access::kWrite));
  ATWOOD_RETURN_IF_ERROR(target->Lock("migrations"));
  ATWOOD_RETURN_IF_ERROR(target->AllowLongStatements());
  ATWOOD_ASSIGN_OR_RETURN(const Rows names,
                          target->Query("SELECT quote_ident(tablename) FROM pg_tables"
                                        " WHERE schemaname = current_schema() ORDER BY 1"));
  for (const Row& name : names) {
    if (name.text(0) == "migrations") continue;
    ATWOOD_RETURN_IF_ERROR(target->Run(absl::StrCat("LOCK ", name.text(0), " IN SHARE MODE")));
    ATWOOD_ASSIGN_OR_RETURN(
        const Rows any, target->Query(absl::StrCat("SELECT 1 FROM ", name.text(0), " LIMIT 1")));
    if (any.empty()) continue;
    return absl::FailedPreconditionError(absl::StrCat(
        "it has data already, in the table ", Quoted(name.text(0)), "; give an empty database"));
  }
  // The empty tables that a server has made may be of a later schema than the source's.
  ATWOOD_ASSIGN_OR_RETURN(const bool begun, target->HasTable("migrations"));
  if (!begun) return target;
  ATWOOD_RETURN_IF_ERROR(CheckTables(*target, Migrations(), /*may_be_new=*/false));
  ATWOOD_ASSIGN_OR_RETURN(const auto applied, AppliedMigrations(*target));
  ATWOOD_RETURN_IF_ERROR(
      target->Run(absl::StrCat("DROP TABLE migrations, ", absl::StrJoin(TablesOf(applied), ", "))));
  return target;
}

// Does all but commit.
absl::StatusOr<int64_t> CopyDatabase(Session& source, Session& target) {
  ATWOOD_ASSIGN_OR_RETURN(const auto applied, AppliedMigrations(source));
  ATWOOD_RETURN_IF_ERROR(ApplyMigrations(target, applied));
  ATWOOD_ASSIGN_OR_RETURN(const std::vector<SqlTable> tables, ReadTables(source));
  int64_t rows = 0;
  for (const SqlTable& table : tables) {
    const absl::StatusOr<int64_t> copied = CopyTable(source, target, table);
    if (!copied.ok()) return In(absl::StrCat("the table `", table.name, "`"), copied.status());
    rows += *copied;
  }
  ATWOOD_RETURN_IF_ERROR(CopySequences(source, target));
  ATWOOD_RETURN_IF_ERROR(ApplyMigrations(target, Migrations()));
  return rows;
}

}  // namespace
}  // namespace store_internal

absl::StatusOr<int64_t> MoveToPostgres(const std::string& directory, const std::string& url) {
  using store_internal::In;
  const auto source = store_internal::TakeSource(directory);
  if (!source.ok()) return In("nothing was moved: SQLite", source.status());
  const auto target = store_internal::TakeTarget(url);
  if (!target.ok()) return In("nothing was moved: PostgreSQL", target.status());
  absl::StatusOr<int64_t> rows = store_internal::CopyDatabase(**source, **target);
  if (!rows.ok()) return In("nothing was moved", rows.status());
  if (const absl::Status committed = (*target)->Commit(Access::kWrite); !committed.ok()) {
    return In("PostgreSQL did not confirm the move, so it has all or nothing", committed);
  }
  if (const absl::Status marked = MarkSqliteAsMoved(directory); !marked.ok()) {
    return In("the database was moved, but nothing keeps a server from the old one", marked);
  }
  return rows;
}

}  // namespace atwood::server
