// A Session on the file atwood.db of a directory.

#include <fcntl.h>
#include <sqlite3.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstring>
#include <filesystem>
#include <map>
#include <mutex>
#include <system_error>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_replace.h"
#include "base/diagnostic.h"
#include "server/store/session.h"

namespace atwood::server {
namespace {

// For a lock that another process holds, such as a backup's.
constexpr int kBusyMilliseconds = 5000;

template <auto kFree>
struct Freeing {
  void operator()(auto* handle) const { kFree(handle); }
};
using Handle = std::unique_ptr<sqlite3, Freeing<sqlite3_close_v2>>;
using Statement = std::unique_ptr<sqlite3_stmt, Freeing<sqlite3_finalize>>;

struct Binder {
  int operator()(int64_t value) const { return sqlite3_bind_int64(statement, index, value); }
  int operator()(double value) const { return sqlite3_bind_double(statement, index, value); }
  // A null pointer would be NULL.
  int operator()(absl::string_view text) const {
    return sqlite3_bind_text64(statement, index, text.empty() ? "" : text.data(), text.size(),
                               SQLITE_STATIC, SQLITE_UTF8);
  }
  int operator()(Bytes value) const {
    return sqlite3_bind_blob64(statement, index, value.bytes.empty() ? "" : value.bytes.data(),
                               value.bytes.size(), SQLITE_STATIC);
  }
  int operator()(absl::Time time) const {
    return time == absl::InfiniteFuture() ? sqlite3_bind_null(statement, index)
                                          : (*this)(absl::ToUnixMillis(time));
  }

  sqlite3_stmt* statement;
  int index;
};

std::optional<std::string> CellOf(sqlite3_stmt* statement, int column) {
  const int type = sqlite3_column_type(statement, column);
  if (type == SQLITE_NULL) return std::nullopt;
  // SQLite's own text has only 15 digits.
  if (type == SQLITE_FLOAT) {
    return absl::StrFormat("%.17g", sqlite3_column_double(statement, column));
  }
  const auto* bytes = static_cast<const char*>(sqlite3_column_blob(statement, column));
  return std::string(bytes, bytes + sqlite3_column_bytes(statement, column));
}

class SqliteSession final : public Session {
 public:
  explicit SqliteSession(Handle handle) : handle_(std::move(handle)) {}

  absl::StatusOr<Rows> Execute(const std::string& sql,
                               absl::Span<const Parameter> parameters) override {
    Rows rows;
    ATWOOD_RETURN_IF_ERROR(Step(sql, parameters, [&](Row row) {
      rows.push_back(std::move(row));
      return absl::OkStatus();
    }));
    return rows;
  }

  absl::Status Scan(const std::string& sql, absl::FunctionRef<absl::Status(Row)> take) override {
    return Step(sql, {}, take);
  }

  absl::Status AllowLongStatements() override { return absl::OkStatus(); }

  // A writer has the whole file.
  absl::Status Lock(absl::string_view /*name*/) override { return absl::OkStatus(); }
  absl::Status Share(absl::string_view /*name*/) override { return absl::OkStatus(); }

  absl::Status Begin(Access access) override {
    return Run(access == Access::kRead ? "BEGIN" : "BEGIN IMMEDIATE", {});
  }

  absl::Status Commit(Access access) override {
    ATWOOD_RETURN_IF_ERROR(CheckFile());
    ATWOOD_RETURN_IF_ERROR(Run("COMMIT"));
    return access == Access::kErase ? Run("PRAGMA wal_checkpoint(TRUNCATE)") : absl::OkStatus();
  }

  std::string Translate(absl::string_view definition) const override {
    return absl::StrReplaceAll(
        definition, {{"KEY_TEXT", "TEXT"}, {"SERIAL_KEY", "INTEGER PRIMARY KEY AUTOINCREMENT"}});
  }

  absl::StatusOr<bool> HasTable(absl::string_view name) override {
    ATWOOD_ASSIGN_OR_RETURN(const Rows rows,
                            Query("SELECT 1 FROM sqlite_master WHERE name = $1", {name}));
    return !rows.empty();
  }

  absl::StatusOr<Rows> ColumnsOf(absl::string_view table) override {
    return Query("SELECT name, type FROM pragma_table_info($1) ORDER BY cid", {table});
  }

  absl::Status Verify() override {
    ATWOOD_ASSIGN_OR_RETURN(const Rows rows, Query("PRAGMA quick_check(1)", {}));
    const std::string& verdict = rows.at(0).text(0);
    if (verdict == "ok") return absl::OkStatus();
    return absl::DataLossError(absl::StrReplaceAll(verdict, {{"*** in database main ***\n", ""}}));
  }

  // Readers then never wait for the writer.
  absl::Status Adopt() override { return Run("PRAGMA journal_mode = WAL"); }

 private:
  absl::Status Step(const std::string& sql, absl::Span<const Parameter> parameters,
                    absl::FunctionRef<absl::Status(Row)> take) {
    ATWOOD_ASSIGN_OR_RETURN(sqlite3_stmt* const statement, Prepare(sql));
    const std::unique_ptr<sqlite3_stmt, Freeing<sqlite3_reset>> reset(statement);
    int index = 0;
    for (const Parameter& parameter : parameters) {
      if (std::visit(Binder{statement, ++index}, parameter) != SQLITE_OK) return Failure();
    }
    int code = sqlite3_step(statement);
    for (; code == SQLITE_ROW; code = sqlite3_step(statement)) {
      Row row;
      for (int i = 0; i < sqlite3_column_count(statement); ++i) row.Append(CellOf(statement, i));
      ATWOOD_RETURN_IF_ERROR(take(std::move(row)));
    }
    return code == SQLITE_DONE ? absl::OkStatus() : Failure();
  }

  // Commits go to the -wal file, so they succeed even if the database file has been moved, deleted
  // or overwritten, and then nobody will find them.
  absl::Status CheckFile() {
    int moved = 0;
    sqlite3_file_control(handle_.get(), "main", SQLITE_FCNTL_HAS_MOVED, &moved);
    if (moved != 0) return absl::UnavailableError("its file has been moved or deleted");
    // The header is read through SQLite, since closing another descriptor would drop its locks.
    sqlite3_file* file = nullptr;
    sqlite3_file_control(handle_.get(), "main", SQLITE_FCNTL_FILE_POINTER,
                         static_cast<void*>(&file));
    constexpr auto kHeader = std::to_array("SQLite format 3");
    std::array<char, kHeader.size()> header = {};
    if (file->pMethods->xRead(file, header.data(), header.size(), 0) == SQLITE_IOERR_READ) {
      return absl::UnavailableError("its file cannot be read");
    }
    if (header == kHeader) return absl::OkStatus();
    return absl::DataLossError("its file has been emptied or overwritten");
  }

  absl::StatusOr<sqlite3_stmt*> Prepare(const std::string& sql) {
    Statement& statement = statements_[sql];
    if (statement != nullptr) return statement.get();
    // SQLite would number "$2" by where it first appears.
    const std::string numbered = absl::StrReplaceAll(sql, {{"$", "?"}});
    sqlite3_stmt* prepared = nullptr;
    if (sqlite3_prepare_v2(handle_.get(), numbered.c_str(), -1, &prepared, nullptr) != SQLITE_OK) {
      return Failure();
    }
    statement.reset(prepared);
    return prepared;
  }

  absl::Status Failure() const {
    const int code = sqlite3_errcode(handle_.get());
    if (code == SQLITE_CORRUPT || code == SQLITE_NOTADB) {
      return absl::DataLossError(sqlite3_errmsg(handle_.get()));
    }
    const bool is_ours = code == SQLITE_ERROR || code == SQLITE_CONSTRAINT || code == SQLITE_RANGE;
    return {is_ours ? absl::StatusCode::kInternal : absl::StatusCode::kUnavailable,
            sqlite3_errmsg(handle_.get())};
  }

  Handle handle_;
  std::map<std::string, Statement> statements_;
};

std::filesystem::path FileIn(const std::string& directory) {
  return std::filesystem::path(directory) / "atwood.db";
}

std::filesystem::path MovedMarkIn(const std::string& directory) {
  return std::filesystem::path(directory) / "moved-to-postgresql";
}

// Work or a revocation that went to the old copy would be lost without a sign.
absl::Status CheckNotMoved(const std::string& directory) {
  const std::filesystem::path mark = MovedMarkIn(directory);
  if (access(mark.c_str(), F_OK) != 0) return absl::OkStatus();
  return absl::FailedPreconditionError(absl::StrCat(
      "the database has been moved to PostgreSQL, so give its --database-url; to go back to the "
      "old copy, without any later work, delete ",
      mark.string()));
}

// SQLite deletes the log of an empty file, and that log may hold the latest work of the lost one.
absl::Status CheckLogHasFile(const std::filesystem::path& file) {
  std::error_code error;
  if (!std::filesystem::exists(file.string() + "-wal", error)) return absl::OkStatus();
  // After an error the size is -1.
  if (std::filesystem::file_size(file, error) != 0 &&
      error != std::errc::no_such_file_or_directory) {
    return absl::OkStatus();
  }
  return absl::DataLossError("atwood.db is missing or empty, but atwood.db-wal is there");
}

}  // namespace

// It holds students' work and a private key, so it is for its owner alone.
absl::Status CreateSqliteFile(const std::string& directory) {
  const std::filesystem::path file = FileIn(directory);
  // Closing any descriptor of the file would drop the locks of this whole process.
  static std::mutex mutex;
  const std::lock_guard lock(mutex);
  if (access(file.c_str(), F_OK) == 0) return absl::OkStatus();
  ATWOOD_RETURN_IF_ERROR(CheckLogHasFile(file));
  const bool has_directory = mkdir(file.parent_path().c_str(), 0700) == 0 || errno == EEXIST;
  const int made = has_directory ? open(file.c_str(), O_CREAT | O_WRONLY | O_CLOEXEC, 0600) : -1;
  if (made >= 0 && close(made) == 0) return absl::OkStatus();
  return absl::UnavailableError(absl::StrCat("cannot make ", file.string(), ": ", strerror(errno)));
}

absl::Status MarkSqliteAsMoved(const std::string& directory) {
  const std::filesystem::path mark = MovedMarkIn(directory);
  const int made = open(mark.c_str(), O_CREAT | O_WRONLY | O_CLOEXEC | O_SYNC, 0600);
  if (made >= 0 && close(made) == 0) return absl::OkStatus();
  return absl::ErrnoToStatus(errno, absl::StrCat("cannot make ", mark.string()));
}

absl::StatusOr<std::unique_ptr<Session>> ConnectToSqlite(const std::string& directory) {
  ATWOOD_RETURN_IF_ERROR(CheckNotMoved(directory));
  const std::filesystem::path file = FileIn(directory);
  ATWOOD_RETURN_IF_ERROR(CheckLogHasFile(file));
  if (access(file.c_str(), F_OK) != 0 && errno == ENOENT) {
    return absl::NotFoundError("atwood.db is missing");
  }
  sqlite3* opened = nullptr;
  const int code =
      sqlite3_open_v2(file.c_str(), &opened, SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX, nullptr);
  Handle handle(opened);
  if (code != SQLITE_OK) {
    return absl::UnavailableError(absl::StrCat(file.string(), ": ", sqlite3_errstr(code)));
  }
  sqlite3_busy_timeout(opened, kBusyMilliseconds);
  auto session = std::make_unique<SqliteSession>(std::move(handle));
  ATWOOD_RETURN_IF_ERROR(session->Run("PRAGMA synchronous = FULL"));
  ATWOOD_RETURN_IF_ERROR(session->Run("PRAGMA secure_delete = ON"));
  // A container may have nowhere else to write.
  ATWOOD_RETURN_IF_ERROR(session->Run("PRAGMA temp_store = MEMORY"));
  // A move may have ended while those waited for its lock.
  ATWOOD_RETURN_IF_ERROR(CheckNotMoved(directory));
  return session;
}

}  // namespace atwood::server
