#include "server/commands/storage.h"

#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <filesystem>
#include <iostream>
#include <string>
#include <utility>

#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "base/diagnostic.h"
#include "base/whole_file.h"
#include "server/auth/key_edits.h"
#include "server/auth/key_ring.h"
#include "server/commands/commands.h"
#include "server/log/logging.h"
#include "server/os/secret_file.h"

namespace atwood::server::commands_internal {
namespace {

namespace fs = std::filesystem;

constexpr char kWaysOut[] =
    "Check that --data-dir or --database-url names the right place, or restore a backup as "
    "docs/operations.md says. To start anew with no courses, move away whatever is left of the "
    "database, and run `atwood-server new-database` once with the same settings";

// The folder of SQLite's files, or the word PostgreSQL, since a URL may hold a password.
std::string PlaceOf(const Settings& settings) {
  return settings.database_url.empty() ? SqliteFolderOf(settings) : "PostgreSQL";
}

std::unique_ptr<Database> DatabaseOf(const Settings& settings, Database::Options options) {
  return settings.database_url.empty()
             ? Database::Sqlite(PlaceOf(settings), std::move(options))
             : Database::Postgres(settings.database_url, std::move(options));
}

absl::Status Unusable(const Settings& settings, const absl::Status& cause,
                      absl::string_view advice) {
  return absl::DataLossError(absl::StrCat("the database in ",
                                          absl::Utf8SafeCHexEscape(PlaceOf(settings)),
                                          " is lost or damaged: ", cause.message(), ". ", advice));
}

bool KeyFileAwaitsDatabase(const std::string& key_file) {
  return AwaitsDatabase(ReadWholeFile(key_file, kMaxKeyFileBytes).value_or(""));
}

// Writes the key file again, without its mark if the database `is_made`.
absl::Status RewriteKeyFile(const std::string& key_file, bool is_made) {
  return EditSecretFile(key_file, [&]() -> absl::StatusOr<std::string> {
    ATWOOD_ASSIGN_OR_RETURN(std::string text, ReadWholeFile(key_file, kMaxKeyFileBytes));
    if (is_made) return WithDatabaseMade(text);
    return text;
  });
}

// Logs a failure unless one of its kind was logged in the last minute.
class FailureLog {
 public:
  void Note(const absl::Status& failure) {
    constexpr int64_t kSecondsBetweenLogs = 60;
    const bool is_damaged = absl::IsDataLoss(failure);
    std::atomic<int64_t>& logged = is_damaged ? damage_logged_ : absence_logged_;
    const int64_t now = absl::ToUnixSeconds(absl::Now());
    if (now < logged + kSecondsBetweenLogs) return;
    logged = now;
    if (!is_damaged) return Log(Level::kError, "database_away", {{"error", failure.message()}});
    Log(Level::kError, "database_damaged", {{"error", failure.message()}, {"fix", kWaysOut}});
  }

 private:
  std::atomic<int64_t> damage_logged_ = 0, absence_logged_ = 0;
};

}  // namespace

std::string SqliteFolderOf(const Settings& settings) {
  return fs::absolute(settings.data_directory.empty()
                          ? fs::path(settings.key_file).replace_filename("atwood-data")
                          : fs::path(settings.data_directory));
}

absl::StatusOr<std::unique_ptr<Database>> OpenExistingDatabase(const Settings& settings) {
  std::unique_ptr<Database> database = DatabaseOf(settings, {});
  const absl::Status opened = database->Open();
  if (opened.ok()) return database;
  return absl::Status(
      opened.code(),
      absl::StrCat(
          "cannot open the database in ", absl::Utf8SafeCHexEscape(PlaceOf(settings)), ": ",
          opened.message(),
          absl::IsDataLoss(opened) ? "; give the server's own --data-dir or --database-url" : ""));
}

absl::Status MakeFirstKey(const std::string& key_file) {
  if (struct stat found; lstat(key_file.c_str(), &found) == 0) return absl::OkStatus();
  ATWOOD_ASSIGN_OR_RETURN(const EditedKeys keys, NewKeys(absl::Now()));
  const std::string folder = fs::path(key_file).parent_path();
  std::error_code ignored;
  const bool has_served = fs::exists(folder + "/atwood.db", ignored);
  const absl::Status made =
      mkdir(folder.c_str(), S_IRWXU) == 0 || errno == EEXIST
          ? CreateSecretFile(key_file, keys.text)
          : absl::ErrnoToStatus(errno, "cannot make " + absl::Utf8SafeCHexEscape(folder));
  if (made.ok()) Log(Level::kInfo, "key_made", {{"at", key_file}, {"id", keys.id}});
  if (made.ok() && has_served) {
    Log(Level::kWarning, "key_lost",
        {{"fix",
          "earlier links and tokens are refused by the new key; restore keys.json, or make new "
          "ones"}});
  }
  if (made.ok() || absl::IsAlreadyExists(made)) return absl::OkStatus();
  return absl::FailedPreconditionError(
      absl::StrCat(made.message(), "; --data-dir (ATWOOD_DATA_DIR) must be a folder that user ",
                   geteuid(), " may write in"));
}

absl::StatusOr<std::unique_ptr<Database>> OpenStorage(const Settings& settings, Metrics& metrics) {
  if (settings.key_file.empty()) return nullptr;
  // The mark is read before the database is looked at, and removed after that is made. So of
  // replicas that start together, one that finds no mark finds the database.
  const bool is_first_start = KeyFileAwaitsDatabase(settings.key_file);
  // A mark that could not be removed would let every later loss pass for a first start.
  const bool may_create = is_first_start && RewriteKeyFile(settings.key_file, false).ok();
  const auto remove_mark = [may_create, key_file = settings.key_file] {
    const absl::Status status = may_create ? RewriteKeyFile(key_file, true) : absl::OkStatus();
    if (!status.ok()) Log(Level::kError, "key_file_not_updated", {{"error", status.message()}});
  };
  const auto note_failure = [&metrics,
                             log = std::make_shared<FailureLog>()](const absl::Status& failure) {
    metrics.database_failures->Increment();
    log->Note(failure);
  };
  std::unique_ptr<Database> database = DatabaseOf(
      settings, {.may_create = may_create, .on_open = remove_mark, .on_failure = note_failure});

  absl::Status opened = database->Open();
  if (absl::IsFailedPrecondition(opened)) return opened;
  if (opened.ok()) {
    Log(Level::kInfo, "database_opened", {{"at", PlaceOf(settings)}});
    return database;
  }
  note_failure(opened);
  if (!absl::IsDataLoss(opened)) return database;
  const char* const doubt =
      may_create       ? ""
      : is_first_start ? "The key file is read-only, so a first start looks the same as a loss. "
                       : "The key file is not a new one, so students' work may have been in it. ";
  return Unusable(settings, opened, absl::StrCat(doubt, kWaysOut));
}

absl::Status NewDatabaseCommand(const Settings& settings) {
  if (settings.key_file.empty()) {
    return absl::InvalidArgumentError("give the server's --data-dir, or its --key-file");
  }
  if (settings.makes_key) ATWOOD_RETURN_IF_ERROR(MakeFirstKey(settings.key_file));
  const bool existed = DatabaseOf(settings, {})->Open().ok();
  absl::Status made = DatabaseOf(settings, {.may_create = true})->Open();
  if (absl::IsDataLoss(made)) {
    return Unusable(settings, made, "Nothing was replaced; first move away what is left of it");
  }
  if (!made.ok()) return made;
  // A key file that is read-only keeps its mark, which servers then pay no heed to.
  if (KeyFileAwaitsDatabase(settings.key_file)) {
    RewriteKeyFile(settings.key_file, true).IgnoreError();
  }
  std::cout << (existed ? "kept the database that was already in " : "made an empty database in ")
            << PlaceOf(settings) << '\n';
  return absl::OkStatus();
}

}  // namespace atwood::server::commands_internal
