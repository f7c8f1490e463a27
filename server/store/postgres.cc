// A Session on a PostgreSQL server.

#include <libpq-fe.h>
#include <poll.h>

#include <array>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_replace.h"
#include "absl/time/clock.h"
#include "base/diagnostic.h"
#include "server/store/session.h"

namespace atwood::server {
namespace {

// A server that hangs, or whose machine is gone, says nothing at all.
constexpr absl::Duration kLongestStatement = absl::Seconds(10);
constexpr absl::Duration kLongestBulkStatement = absl::Hours(1);
constexpr Oid kBytea = 17, kBigint = 20, kText = 25, kDouble = 701;

// A replica that hangs must not keep its locks. An acknowledgement must mean that it is on disk.
// Each transaction sets these anew, since a pooler may give it any connection. For the same reason
// nothing else outlasts a transaction: no lock, and no prepared statement.
constexpr char kSettings[] =
    "SELECT set_config('idle_in_transaction_session_timeout', '8s', true),"
    " set_config('statement_timeout', '10s', true), set_config('extra_float_digits', '3', true),"
    " set_config('synchronous_commit', replace(current_setting('synchronous_commit'), 'off', 'on'),"
    " true)";

using Connection = std::unique_ptr<PGconn, decltype(&PQfinish)>;
using Result = std::unique_ptr<PGresult, decltype(&PQclear)>;
using Options = std::unique_ptr<PQconninfoOption, decltype(&PQconninfoFree)>;

struct Arguments {
  void operator()(int64_t value) { AddText(kBigint, absl::StrCat(value)); }
  void operator()(double value) { AddText(kDouble, absl::StrFormat("%.17g", value)); }
  void operator()(absl::string_view text) { AddBinary(kText, text); }
  void operator()(Bytes value) { AddBinary(kBytea, value.bytes); }
  void operator()(absl::Time time) {
    time == absl::InfiniteFuture() ? Add(kBigint, nullptr, 0, false)
                                   : (*this)(absl::ToUnixMillis(time));
  }

  void AddText(Oid type, std::string text) {
    Add(type, texts.emplace_back(std::move(text)).c_str(), 0, false);
  }
  void AddBinary(Oid type, absl::string_view bytes) {
    Add(type, bytes.empty() ? "" : bytes.data(), bytes.size(), true);
  }
  void Add(Oid type, const char* value, size_t length, bool binary) {
    types.push_back(type);
    values.push_back(value);
    lengths.push_back(static_cast<int>(length));
    formats.push_back(binary ? 1 : 0);
  }

  std::vector<std::string> texts;  // Reserved, so that they never move.
  std::vector<Oid> types;
  std::vector<const char*> values;
  std::vector<int> lengths, formats;
};

std::optional<std::string> CellOf(const PGresult* result, int row, int column) {
  if (PQgetisnull(result, row, column) != 0) return std::nullopt;
  const char* text = PQgetvalue(result, row, column);
  if (PQftype(result, column) != kBytea) return text;
  size_t size = 0;
  const std::unique_ptr<unsigned char, decltype(&PQfreemem)> bytes(
      PQunescapeBytea(reinterpret_cast<const unsigned char*>(text), &size), PQfreemem);
  if (bytes == nullptr) throw std::bad_alloc();
  return std::string(bytes.get(), bytes.get() + size);
}

Row RowOf(const PGresult* result, int number) {
  Row row;
  for (int i = 0; i < PQnfields(result); ++i) row.Append(CellOf(result, number, i));
  return row;
}

absl::Status Away(const PGconn* connection) {
  const absl::string_view message = PQerrorMessage(connection);
  return absl::UnavailableError(message.substr(0, message.find('\n')));
}

class PostgresSession final : public Session {
 public:
  explicit PostgresSession(Connection connection) : connection_(std::move(connection)) {}

  absl::StatusOr<Rows> Execute(const std::string& sql,
                               absl::Span<const Parameter> parameters) override {
    Arguments arguments;
    arguments.texts.reserve(parameters.size());
    for (const Parameter& parameter : parameters) std::visit(arguments, parameter);
    if (PQsendQueryParams(connection_.get(), sql.c_str(), static_cast<int>(parameters.size()),
                          arguments.types.data(), arguments.values.data(), arguments.lengths.data(),
                          arguments.formats.data(), 0) == 0) {
      return Away(connection_.get());
    }
    const absl::Time deadline = absl::Now() + longest_statement_;
    ATWOOD_ASSIGN_OR_RETURN(const Result result, Await(deadline));
    ATWOOD_RETURN_IF_ERROR(StatusOf(result.get()));
    ATWOOD_RETURN_IF_ERROR(Await(deadline).status());  // The end of the results.
    Rows rows(PQntuples(result.get()));
    for (int i = 0; i < std::ssize(rows); ++i) rows[i] = RowOf(result.get(), i);
    return rows;
  }

  absl::Status Scan(const std::string& sql, absl::FunctionRef<absl::Status(Row)> take) override {
    if (PQsendQuery(connection_.get(), sql.c_str()) == 0 ||
        PQsetSingleRowMode(connection_.get()) == 0) {
      return Away(connection_.get());
    }
    while (true) {
      ATWOOD_ASSIGN_OR_RETURN(const Result result, Await(absl::Now() + longest_statement_));
      if (result == nullptr) return absl::OkStatus();
      const bool is_row = PQresultStatus(result.get()) == PGRES_SINGLE_TUPLE;
      ATWOOD_RETURN_IF_ERROR(is_row ? take(RowOf(result.get(), 0)) : StatusOf(result.get()));
    }
  }

  // A wait for a lock stays short, since others queue behind it.
  absl::Status AllowLongStatements() override {
    ATWOOD_RETURN_IF_ERROR(Run(
        "SELECT set_config('statement_timeout', $1, true), set_config('lock_timeout', $2, true)",
        {absl::StrCat(absl::ToInt64Milliseconds(kLongestBulkStatement)),
         absl::StrCat(absl::ToInt64Milliseconds(kLongestStatement))}));
    longest_statement_ = kLongestBulkStatement;
    return absl::OkStatus();
  }

  absl::Status Lock(absl::string_view name) override {
    return Run("SELECT pg_advisory_xact_lock(hashtextextended($1, 0))", {name});
  }
  absl::Status Share(absl::string_view name) override {
    return Run("SELECT pg_advisory_xact_lock_shared(hashtextextended($1, 0))", {name});
  }

  absl::Status Begin(Access access) override {
    longest_statement_ = kLongestStatement;
    const char* const mode =
        access == Access::kRead ? "REPEATABLE READ READ ONLY" : "READ COMMITTED";
    return RunTogether(absl::StrCat("BEGIN ISOLATION LEVEL ", mode, "; ", kSettings));
  }
  absl::Status Commit(Access /*access*/) override { return Run("COMMIT"); }

  std::string Translate(absl::string_view definition) const override {
    return absl::StrReplaceAll(
        definition, {{"KEY_TEXT", "TEXT COLLATE \"C\""}, {"SERIAL_KEY", "BIGSERIAL PRIMARY KEY"}});
  }

  absl::StatusOr<bool> HasTable(absl::string_view name) override {
    ATWOOD_ASSIGN_OR_RETURN(
        const Rows rows,
        Query("SELECT 1 FROM pg_tables WHERE schemaname = current_schema() AND tablename = $1",
              {name}));
    return !rows.empty();
  }

  absl::StatusOr<Rows> ColumnsOf(absl::string_view table) override {
    return Query(
        "SELECT attname, format_type(atttypid, NULL) FROM pg_attribute"
        " WHERE attrelid = to_regclass($1) AND attnum > 0 AND NOT attisdropped ORDER BY attnum",
        {table});
  }

  absl::Status Verify() override { return absl::OkStatus(); }
  absl::Status Adopt() override { return absl::OkStatus(); }

 private:
  // Several statements in one round trip.
  absl::Status RunTogether(const std::string& sql) {
    if (PQsendQuery(connection_.get(), sql.c_str()) == 0) return Away(connection_.get());
    const absl::Time deadline = absl::Now() + kLongestStatement;
    while (true) {
      ATWOOD_ASSIGN_OR_RETURN(const Result result, Await(deadline));
      if (result == nullptr) return absl::OkStatus();
      ATWOOD_RETURN_IF_ERROR(StatusOf(result.get()));
    }
  }

  absl::StatusOr<Result> Await(absl::Time deadline) {
    PGconn* const connection = connection_.get();
    while (true) {
      const int unsent = PQflush(connection);
      if (unsent < 0) return Away(connection);
      if (unsent == 0 && PQisBusy(connection) == 0) return Result(PQgetResult(connection), PQclear);
      const int64_t milliseconds = absl::ToInt64Milliseconds(deadline - absl::Now());
      if (milliseconds <= 0) return absl::UnavailableError("it does not answer");
      pollfd socket = {.fd = PQsocket(connection), .events = POLLIN};
      if (unsent > 0) socket.events |= POLLOUT;
      poll(&socket, 1, static_cast<int>(milliseconds));
      if (PQconsumeInput(connection) == 0) return Away(connection);
    }
  }

  absl::Status StatusOf(const PGresult* result) const {
    const ExecStatusType status = PQresultStatus(result);
    if (status == PGRES_COMMAND_OK || status == PGRES_TUPLES_OK) return absl::OkStatus();
    const char* state = PQresultErrorField(result, PG_DIAG_SQLSTATE);
    if (state == nullptr) return Away(connection_.get());
    const absl::string_view message =
        absl::NullSafeStringView(PQresultErrorField(result, PG_DIAG_MESSAGE_PRIMARY));
    // These are data_corrupted, index_corrupted and undefined_file.
    for (const absl::string_view damage : {"XX001", "XX002", "58P01"}) {
      if (state == damage) return absl::DataLossError(message);
    }
    // Bad data, a broken constraint or bad SQL; but 42501 is a right that was not granted.
    const bool is_ours = absl::StartsWith(state, "22") || absl::StartsWith(state, "23") ||
                         (absl::StartsWith(state, "42") && absl::string_view(state) != "42501");
    return {is_ours ? absl::StatusCode::kInternal : absl::StatusCode::kUnavailable, message};
  }

  Connection connection_;
  absl::Duration longest_statement_ = kLongestStatement;
};

// Tells what PgBouncer will always refuse from an absence that may pass. It has only its words.
absl::Status ExplainPooler(const absl::Status& failure) {
  const auto refusal = [&](absl::string_view fix) {
    return absl::FailedPreconditionError(
        absl::StrCat("the database's pooler refuses this server: ", failure.message(), "; ", fix));
  };
  if (absl::StrContains(failure.message(), "statement pooling")) {
    return refusal("set its pool_mode to transaction or session");
  }
  if (absl::StrContains(failure.message(), "unsupported startup parameter")) {
    return refusal("take that out of the URL or PGOPTIONS, and set it with ALTER ROLE instead");
  }
  if (absl::StrContains(failure.message(), "no such database")) {
    return refusal("name the database in its section [databases]");
  }
  return failure;
}

// libpq's own complaint could quote the password.
Options Parse(absl::string_view url) {
  return {PQconninfoParse(std::string(url).c_str(), nullptr), PQconninfoFree};
}

}  // namespace

absl::Status CheckPostgresUrl(absl::string_view url) {
  const bool is_url =
      absl::StartsWith(url, "postgres://") || absl::StartsWith(url, "postgresql://");
  if (is_url && Parse(url) != nullptr) return absl::OkStatus();
  return absl::InvalidArgumentError("it is not of the form postgresql://USER@HOST:PORT/DATABASE");
}

absl::Status CheckHasNoPassword(absl::string_view url) {
  const Options options = Parse(url);
  for (const auto* option = options.get(); option && option->keyword != nullptr; ++option) {
    if (option->val == nullptr || !absl::EndsWith(option->keyword, "password")) continue;
    return absl::InvalidArgumentError(
        "other users can read a command line; put the password in PGPASSWORD, or the whole URL in "
        "ATWOOD_DATABASE_URL");
  }
  return absl::OkStatus();
}

absl::StatusOr<std::unique_ptr<Session>> ConnectToPostgres(const std::string& url) {
  // What the URL says wins over the keys before it.
  const std::array<const char*, 5> keys = {"connect_timeout", "fallback_application_name", "dbname",
                                           "client_encoding"};
  const std::array<const char*, 5> values = {"3", "atwood", url.c_str(), "UTF8"};
  Connection connection(PQconnectdbParams(keys.data(), values.data(), 1), PQfinish);
  if (PQstatus(connection.get()) != CONNECTION_OK || PQsetnonblocking(connection.get(), 1) != 0) {
    // A failure to connect has no SQLSTATE. In another language, the database passes for away.
    const absl::Status away = Away(connection.get());
    const std::string missing = absl::StrCat(
        "database \"", absl::NullSafeStringView(PQdb(connection.get())), "\" does not exist");
    return absl::StrContains(away.message(), missing) ? absl::NotFoundError(missing)
                                                      : ExplainPooler(away);
  }
  // By default they would go to standard error, among the lines of the log.
  PQsetNoticeProcessor(connection.get(), [](void* /*unused*/, const char* /*notice*/) {}, nullptr);
  auto session = std::make_unique<PostgresSession>(std::move(connection));
  // A pooler takes any connection, and only a transaction shows whether it will do.
  absl::Status trial = session->Begin(Access::kRead);
  if (trial.ok()) trial = session->Commit(Access::kRead);
  if (!trial.ok()) return ExplainPooler(trial);
  return session;
}

}  // namespace atwood::server
