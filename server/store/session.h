// All that the server asks of a database. Statements are in the SQL that SQLite and PostgreSQL
// share, with parameters $1, $2 and so on.

#ifndef ATWOOD_SERVER_STORE_SESSION_H_
#define ATWOOD_SERVER_STORE_SESSION_H_

#include <cstdint>
#include <initializer_list>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "absl/time/time.h"
#include "absl/types/span.h"

namespace atwood::server {

// For a BYTEA column. Text must be UTF-8 without a zero byte, so all that users type goes as this.
struct Bytes {
  absl::string_view bytes;
};

// A time is stored as milliseconds since 1970, and an infinite one as NULL.
using Parameter = std::variant<int64_t, double, absl::string_view, Bytes, absl::Time>;
using Parameters = std::initializer_list<Parameter>;

// Text and bytes are as they are stored, and numbers are in decimal. NULL reads as nothing.
class Row {
 public:
  void Append(std::optional<std::string> cell) { cells_.push_back(std::move(cell)); }

  bool is_null(int column) const { return !cells_.at(column); }
  const std::string& text(int column) const;
  int64_t integer(int column) const;
  double number(int column) const;
  // The infinite future for NULL.
  absl::Time time(int column) const;

 private:
  std::vector<std::optional<std::string>> cells_;
};
using Rows = std::vector<Row>;

enum class Access {
  kRead,   // Sees one state of the database.
  kWrite,  // Sees what others have committed, and takes locks against them.
  kErase,  // The same, and leaves no trace of what it deletes where that can be helped.
};

// One connection, for one thread at a time. No error quotes a parameter. UNAVAILABLE means that
// another attempt may do better, on another connection, and DATA_LOSS that the database is damaged.
class Session {
 public:
  virtual ~Session() = default;

  virtual absl::StatusOr<Rows> Execute(const std::string& sql,
                                       absl::Span<const Parameter> parameters) = 0;
  absl::StatusOr<Rows> Query(const std::string& sql, Parameters parameters = {}) {
    return Execute(sql, absl::MakeConstSpan(parameters.begin(), parameters.size()));
  }
  absl::Status Run(const std::string& sql, Parameters parameters = {}) {
    return Query(sql, parameters).status();
  }

  // Holds one row at a time, and `take` may not use this session. After an error, nobody may.
  virtual absl::Status Scan(const std::string& sql, absl::FunctionRef<absl::Status(Row)> take) = 0;
  // For the rest of this transaction, a statement may take as long as a whole table needs.
  virtual absl::Status AllowLongStatements() = 0;

  // In a transaction that writes: waits until no other holds `name`, and holds it to the end.
  virtual absl::Status Lock(absl::string_view name) = 0;
  // The same, but those who only share a name do not wait for one another.
  virtual absl::Status Share(absl::string_view name) = 0;

  // For a Database. What Commit has accepted survives the loss of power.
  virtual absl::Status Begin(Access access) = 0;
  virtual absl::Status Commit(Access access) = 0;
  // Turns the types `KEY_TEXT`, which sorts by its bytes, and `SERIAL_KEY` into this engine's.
  virtual std::string Translate(absl::string_view definition) const = 0;
  virtual absl::StatusOr<bool> HasTable(absl::string_view name) = 0;
  // The name and the declared type of each.
  virtual absl::StatusOr<Rows> ColumnsOf(absl::string_view table) = 0;
  // Looks for damage in all that is stored, if the engine leaves that to its user.
  virtual absl::Status Verify() = 0;
  // Makes any lasting settings, once the schema is known to be one that we may touch.
  virtual absl::Status Adopt() = 0;
};

// Makes the directory and an empty file, unless there is a file or what remains of one.
absl::Status CreateSqliteFile(const std::string& directory);
// Puts a file beside the database, on account of which ConnectToSqlite refuses it.
absl::Status MarkSqliteAsMoved(const std::string& directory);
// Both give NOT_FOUND if there is no such database.
absl::StatusOr<std::unique_ptr<Session>> ConnectToSqlite(const std::string& directory);
absl::StatusOr<std::unique_ptr<Session>> ConnectToPostgres(const std::string& url);
// For a command line, which other users can read.
absl::Status CheckHasNoPassword(absl::string_view url);
absl::Status CheckPostgresUrl(absl::string_view url);

}  // namespace atwood::server

#endif  // ATWOOD_SERVER_STORE_SESSION_H_
