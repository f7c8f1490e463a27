#include "core/data/archives/other_formats.h"

#include <string>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "base/diagnostic.h"

namespace atwood::archives_internal {
namespace {

struct Format {
  absl::string_view sign, name, fix;
};

constexpr absl::string_view kSaveAsTable =
    "save or export the table as CSV or xlsx, and upload that";
constexpr absl::string_view kUnpack = "unpack it, and upload the table in it";
constexpr absl::string_view kCompoundFile = "\xD0\xCF\x11\xE0";
// The name of the stream, in UTF-16, in which a compound file keeps an xlsx that has a password.
constexpr absl::string_view kEncryptedStream("E\0n\0c\0r\0y\0p\0t\0e\0d\0P\0a\0c\0k\0a\0g\0e", 31);

// By their first bytes.
constexpr Format kFormats[] = {
    {kCompoundFile, "an old xls workbook", kSaveAsTable},
    {"\x1F\x8B", "a gzip archive", kUnpack},
    {"7z\xBC\xAF", "a 7z archive", kUnpack},
    {"Rar!\x1A", "a RAR archive", kUnpack},
    {"\x93NUMPY", "a binary NumPy array", "write it with numpy.savetxt"},
    {"MATLAB 5.0", "a MAT-file", "write the table with writematrix"},
    {"MATLAB 7.3", "a MAT-file", "write the table with writematrix"},
    {"%PDF", "a PDF", kSaveAsTable},
    {"\x89PNG", "a picture", "upload the numbers, not their plot"},
    {"\xFF\xD8\xFF", "a picture", "upload the numbers, not their plot"},
    {"{\\rtf", "rich text", kSaveAsTable},
    {"<?xml", "XML", kSaveAsTable},
};

// Those that are zip archives, by the end of an entry's path.
constexpr Format kZippedFormats[] = {
    {"META-INF/manifest.xml", "an OpenDocument file, such as an ods spreadsheet", kSaveAsTable},
    {"Index/Document.iwa", "a document of Apple's Numbers or Pages", kSaveAsTable},
    {".numbers/Index.zip", "a document of Apple's Numbers", kSaveAsTable},
};

absl::Status Refusal(const Format& format) {
  return BadInput({},
                  absl::StrCat("the file is ", format.name, ", which cannot be read as a table"),
                  std::string(format.fix));
}

}  // namespace

absl::Status RefuseOtherFormat(absl::string_view bytes) {
  if (absl::StartsWith(bytes, kCompoundFile) && absl::StrContains(bytes, kEncryptedStream)) {
    return BadInput({}, "the workbook is encrypted", "save it with no password, or as CSV");
  }
  for (const Format& format : kFormats) {
    if (absl::StartsWith(bytes, format.sign)) return Refusal(format);
  }
  return absl::OkStatus();
}

absl::Status RefuseOtherFormat(const ZipArchive& archive) {
  for (const Format& format : kZippedFormats) {
    for (const std::string& path : archive.paths()) {
      if (absl::EndsWith(path, format.sign)) return Refusal(format);
    }
  }
  return absl::OkStatus();
}

}  // namespace atwood::archives_internal
