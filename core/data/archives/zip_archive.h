// Reads a zip archive that is in memory, within the limits on what it may unpack to.

#ifndef ATWOOD_CORE_DATA_ARCHIVES_ZIP_ARCHIVE_H_
#define ATWOOD_CORE_DATA_ARCHIVES_ZIP_ARCHIVE_H_

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "core/data/archives/limits.h"

struct zip;

namespace atwood::archives_internal {

// What is left of the limits for one uploaded file.
struct Allowance {
  absl::Status TakeText(size_t size);
  absl::Status TakeTable();

  size_t max_text_bytes = kMaxTableBytes;
  size_t text_bytes = max_text_bytes;
  size_t unpacked_bytes = kMaxUnpackedBytes;
  size_t entries = kMaxArchiveEntries;
  int tables = kMaxTablesInFile;
};

// The refusal of a file that breaks the rules of its format.
absl::Status Damaged(absl::string_view detail);

bool IsZip(absl::string_view bytes);

class ZipArchive {
 public:
  // Both arguments must outlive the archive.
  static absl::StatusOr<ZipArchive> Open(absl::string_view bytes, Allowance& allowance);

  // Of the entries, in order, with "/" after each folder.
  const std::vector<std::string>& paths() const { return paths_; }
  // The entry at `path`, in any case.
  std::optional<int> Find(absl::string_view path) const;

  // Gives the contents of an entry to `take`, a piece at a time, until that fails.
  absl::Status Stream(int entry, absl::FunctionRef<absl::Status(absl::string_view)> take) const;
  // Refuses an entry that is larger than a table may be.
  absl::StatusOr<std::string> Read(int entry) const;

 private:
  ZipArchive(zip* archive, Allowance& allowance);

  std::unique_ptr<zip, void (*)(zip*)> archive_;
  Allowance* allowance_;
  std::vector<std::string> paths_;
};

}  // namespace atwood::archives_internal

#endif  // ATWOOD_CORE_DATA_ARCHIVES_ZIP_ARCHIVE_H_
