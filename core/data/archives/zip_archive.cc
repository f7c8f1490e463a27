#include "core/data/archives/zip_archive.h"

#include <zip.h>

#include <algorithm>
#include <cstdint>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "base/diagnostic.h"

namespace atwood::archives_internal {
namespace {

constexpr absl::string_view kEntrySignature = "PK\3\4";
constexpr absl::string_view kListingSignature = "PK\1\2";
constexpr absl::string_view kEndSignature = "PK\5\6";
constexpr size_t kPieceBytes = 64 << 10;
constexpr char kKeepLess[] = "keep only the table, with fewer rows or columns";

size_t Occurrences(absl::string_view bytes, absl::string_view signature) {
  size_t count = 0;
  for (size_t at = 0; (at = bytes.find(signature, at)) != bytes.npos; ++at) ++count;
  return count;
}

absl::Status TooMuchText(size_t most) {
  return BadInput({}, absl::StrCat("the tables hold more than ", most >> 20, " MB of text"),
                  kKeepLess);
}

absl::Status UnpacksTooFar() {
  return BadInput({},
                  absl::StrCat("the file unpacks to more than ", kMaxUnpackedBytes >> 20, " MB"),
                  kKeepLess);
}

}  // namespace

absl::Status Allowance::TakeText(size_t size) {
  if (size > text_bytes) return TooMuchText(max_text_bytes);
  text_bytes -= size;
  return absl::OkStatus();
}

absl::Status Allowance::TakeTable() {
  if (--tables >= 0) return absl::OkStatus();
  return BadInput({},
                  absl::StrCat("the file has more than ", kMaxTablesInFile, " sheets or tables"),
                  "keep only the one with the measurements");
}

absl::Status Damaged(absl::string_view detail) {
  return BadInput({}, absl::StrCat("the xlsx workbook or zip archive is damaged: ", detail),
                  "export it again, or save the table as CSV");
}

bool IsZip(absl::string_view bytes) {
  return absl::StartsWith(bytes, kEntrySignature) || absl::StartsWith(bytes, kEndSignature);
}

ZipArchive::ZipArchive(zip* archive, Allowance& allowance)
    : archive_(archive, zip_discard), allowance_(&allowance) {}

absl::StatusOr<ZipArchive> ZipArchive::Open(absl::string_view bytes, Allowance& allowance) {
  // libzip reads the whole listing, once for each end record, before it can be asked for a count.
  if (Occurrences(bytes, kListingSignature) > allowance.entries ||
      Occurrences(bytes, kEndSignature) > kMaxTablesInFile + 1) {
    return BadInput({}, absl::StrCat("the archive has more than ", kMaxArchiveEntries, " entries"),
                    "pack only the table");
  }
  zip_source_t* const source = zip_source_buffer_create(bytes.data(), bytes.size(), 0, nullptr);
  zip* const opened =
      source == nullptr ? nullptr : zip_open_from_source(source, ZIP_RDONLY, nullptr);
  if (opened == nullptr) {
    zip_source_free(source);
    return Damaged("its list of contents is missing or broken, as when a file is cut short");
  }
  ZipArchive archive(opened, allowance);
  const size_t count = zip_get_num_entries(opened, 0);
  allowance.entries -= std::min(count, allowance.entries);
  archive.paths_.reserve(count);
  for (size_t entry = 0; entry < count; ++entry) {
    const char* const path = zip_get_name(opened, entry, ZIP_FL_ENC_GUESS);
    // PowerShell has written backslashes.
    archive.paths_.push_back(absl::StrReplaceAll(absl::NullSafeStringView(path), {{"\\", "/"}}));
  }
  return archive;
}

std::optional<int> ZipArchive::Find(absl::string_view path) const {
  const auto found = std::ranges::find_if(
      paths_, [&](const std::string& each) { return absl::EqualsIgnoreCase(each, path); });
  if (found == paths_.end()) return std::nullopt;
  return static_cast<int>(found - paths_.begin());
}

absl::Status ZipArchive::Stream(int entry,
                                absl::FunctionRef<absl::Status(absl::string_view)> take) const {
  const auto broken = [&] { return Damaged(Quoted(paths_[entry]) + " cannot be unpacked"); };
  zip_stat_t stated;
  if (zip_stat_index(archive_.get(), entry, 0, &stated) != 0) return broken();
  if (stated.encryption_method != ZIP_EM_NONE) {
    return BadInput({}, "the archive is encrypted", "pack the table with no password");
  }
  // The others are rare, and can take far longer for each byte.
  if (stated.comp_method != ZIP_CM_STORE && stated.comp_method != ZIP_CM_DEFLATE) {
    return BadInput({}, "the archive is compressed by a method other than Deflate",
                    "unpack it, and upload the table in it");
  }
  if (stated.size > allowance_->unpacked_bytes) return UnpacksTooFar();
  // Packed bytes cost time even if they unpack to nothing, and entries may share them.
  allowance_->unpacked_bytes -=
      std::min<uint64_t>(std::max(stated.size, stated.comp_size), allowance_->unpacked_bytes);
  if (stated.size == 0) return absl::OkStatus();

  const std::unique_ptr<zip_file_t, int (*)(zip_file_t*)> file(
      zip_fopen_index(archive_.get(), entry, 0), zip_fclose);
  if (file == nullptr) return broken();
  std::string piece(kPieceBytes, '\0');
  for (uint64_t left = stated.size;;) {
    const int64_t size = zip_fread(file.get(), piece.data(), piece.size());
    if (size < 0 || static_cast<uint64_t>(size) > left) return broken();
    if (size == 0) return left == 0 ? absl::OkStatus() : broken();
    left -= size;
    ATWOOD_RETURN_IF_ERROR(take(absl::string_view(piece.data(), size)));
  }
}

absl::StatusOr<std::string> ZipArchive::Read(int entry) const {
  zip_stat_t stated;
  if (zip_stat_index(archive_.get(), entry, 0, &stated) == 0 &&
      stated.size > allowance_->max_text_bytes) {
    return TooMuchText(allowance_->max_text_bytes);
  }
  std::string contents;
  ATWOOD_RETURN_IF_ERROR(Stream(entry, [&](absl::string_view piece) {
    absl::StrAppend(&contents, piece);
    return absl::OkStatus();
  }));
  return contents;
}

}  // namespace atwood::archives_internal
