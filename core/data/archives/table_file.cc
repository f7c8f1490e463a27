#include "core/data/archives/table_file.h"

#include <algorithm>
#include <optional>
#include <set>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "base/diagnostic.h"
#include "base/utf8.h"
#include "core/data/archives/other_formats.h"
#include "core/data/archives/workbook.h"
#include "core/data/archives/zip_archive.h"

namespace atwood {
namespace archives_internal {
namespace {

using Tables = std::vector<TableText>;

// A workbook, in phyphox's archive, in the archive that a student made of a folder.
constexpr int kMaxNesting = 3;
constexpr size_t kMaxNameBytes = 120;
constexpr absl::string_view kTableExtensions[] = {".csv", ".tsv",  ".txt",  ".dat",
                                                  ".tab", ".xlsx", ".xlsm", ".zip"};

absl::StatusOr<Tables> Unpack(absl::string_view bytes, int depth, Allowance& allowance);

absl::Status Within(absl::string_view where, const absl::Status& status) {
  Diagnostic fault =
      DiagnosticOf(status).value_or(Diagnostic{.cause = std::string(status.message())});
  fault.cause = absl::StrCat("in ", where, ", ", fault.cause);
  return ToStatus(fault);
}

absl::string_view FileNameOf(absl::string_view path) { return path.substr(path.rfind('/') + 1); }

// With its point, or empty.
absl::string_view ExtensionOf(absl::string_view path) {
  const absl::string_view name = FileNameOf(path);
  return name.substr(std::min(name.rfind('.'), name.size()));
}

// Folders, phyphox's metadata, and what macOS and Office leave beside a user's files.
bool IsClutter(absl::string_view path) {
  const absl::string_view name = FileNameOf(path);
  const std::string rooted = absl::StrCat("/", path);
  return name.empty() || name[0] == '.' || absl::StartsWith(name, "~$") ||
         absl::StrContains(rooted, "/__MACOSX/") ||
         absl::EndsWith(rooted, absl::StrCat("/meta/", name));
}

bool HasTableExtension(absl::string_view path) {
  return std::ranges::count(kTableExtensions, absl::AsciiStrToLower(ExtensionOf(path))) > 0;
}

// The length of the folder that all of `entries` lie in.
size_t CommonFolderSize(const ZipArchive& archive, const std::vector<int>& entries) {
  absl::string_view common = archive.paths()[entries.front()];
  for (const int entry : entries) {
    common = common.substr(
        0, std::ranges::mismatch(common, archive.paths()[entry]).in1 - common.begin());
  }
  return common.rfind('/') + 1;
}

absl::StatusOr<Tables> UnpackEntries(const ZipArchive& archive, int depth, Allowance& allowance) {
  std::vector<int> entries;
  std::vector<std::string> names;
  for (int entry = 0; entry < archive.paths().size(); ++entry) {
    const std::string& path = archive.paths()[entry];
    if (IsClutter(path)) continue;
    entries.push_back(entry);
    names.emplace_back(FileNameOf(path));
  }
  // A file that is alone is read whatever its name, if only to say what it is.
  if (entries.size() > 1) {
    std::erase_if(entries, [&](int entry) { return !HasTableExtension(archive.paths()[entry]); });
  }
  if (entries.empty()) {
    return BadInput({},
                    names.empty() ? "the archive holds no table"
                                  : "the archive holds no table, only " + QuotedList(names),
                    "pack a CSV file or an xlsx workbook");
  }
  const size_t folder = CommonFolderSize(archive, entries);
  Tables tables;
  for (const int entry : entries) {
    absl::string_view name = absl::string_view(archive.paths()[entry]).substr(folder);
    const absl::StatusOr<std::string> bytes = archive.Read(entry);
    absl::StatusOr<Tables> inner =
        bytes.ok() ? Unpack(*bytes, depth + 1, allowance) : bytes.status();
    if (!inner.ok()) return Within(Quoted(name), inner.status());
    name.remove_suffix(ExtensionOf(name).size());
    name = name.substr(0, kMaxNameBytes);
    for (TableText& table : *inner) {
      if (table.name.empty()) {
        table.name = std::string(name);
      } else if (entries.size() > 1) {
        table.name = absl::StrCat(name, "/", table.name);
      }
      if (!table.text.empty()) tables.push_back(std::move(table));
    }
  }
  return tables;
}

absl::StatusOr<Tables> UnpackText(absl::string_view bytes, int depth, Allowance& allowance) {
  ATWOOD_RETURN_IF_ERROR(RefuseOtherFormat(bytes));
  if (depth > 0) {
    ATWOOD_RETURN_IF_ERROR(allowance.TakeTable());
    ATWOOD_RETURN_IF_ERROR(allowance.TakeText(bytes.size()));
  }
  absl::StatusOr<utf8::Decoded> decoded = utf8::DecodeLines(bytes);
  if (!decoded.ok()) {
    return BadInput({},
                    absl::StrCat("the file cannot be read as text: ", decoded.status().message()),
                    "save or export the table as CSV or xlsx, and upload that");
  }
  Tables tables(1);
  // Windows-1252 leaves five bytes undefined, which other old encodings use.
  tables[0].text = decoded->fault == std::string::npos ? std::move(decoded->text)
                                                       : utf8::Repaired(decoded->text);
  tables[0].encoding = decoded->encoding;
  return tables;
}

absl::StatusOr<Tables> Unpack(absl::string_view bytes, int depth, Allowance& allowance) {
  if (!IsZip(bytes)) return UnpackText(bytes, depth, allowance);
  if (depth == kMaxNesting) {
    return BadInput({}, "the archives lie too deep within each other", "upload the table itself");
  }
  ATWOOD_ASSIGN_OR_RETURN(const ZipArchive archive, ZipArchive::Open(bytes, allowance));
  if (IsOfficeDocument(archive)) return ReadWorkbook(archive, allowance);
  ATWOOD_RETURN_IF_ERROR(RefuseOtherFormat(archive));
  return UnpackEntries(archive, depth, allowance);
}

std::string PrintableName(absl::string_view name) {
  std::string printable;
  for (name = absl::StripAsciiWhitespace(name); !name.empty();) {
    const char32_t character = TakeCharacter(name);
    const bool is_safe = !utf8::IsControl(character) && !utf8::ChangesDirection(character);
    utf8::Append(is_safe ? character : kBrokenCharacter, printable);
  }
  return printable.empty() ? "unnamed" : utf8::Clipped(printable, kMaxNameBytes);
}

void MakeNamesUnique(Tables& tables) {
  std::set<std::string> taken;
  for (TableText& table : tables) {
    const std::string name = PrintableName(table.name);
    table.name = name;
    for (int copy = 2; !taken.insert(table.name).second; ++copy) {
      table.name = absl::StrCat(name, " (", copy, ")");
    }
  }
}

// The sheet's column, from 1, in which a place in its text lies.
int SheetColumnAt(absl::string_view text, const Place& place) {
  for (int line = 1; line < place.line; ++line) {
    text.remove_prefix(std::min(text.find('\n'), text.size() - 1) + 1);
    if (text.empty()) return 1;
  }
  int column = 1;
  for (int k = 1; k < place.column && !text.empty(); ++k) {
    column += TakeCharacter(text) == '\t' ? 1 : 0;
  }
  return column;
}

}  // namespace
}  // namespace archives_internal

absl::Status TableText::Named(const absl::Status& fault) const {
  std::optional<Diagnostic> diagnostic = DiagnosticOf(fault);
  if (name.empty() || !diagnostic) return fault;
  if (is_sheet && diagnostic->place.column > 0) {
    diagnostic->place.column = archives_internal::SheetColumnAt(text, diagnostic->place);
  }
  if (lacks_values) {
    diagnostic->fix = absl::StrCat(
        "its formulas were saved with no values, so open it in a "
        "spreadsheet and save it again",
        diagnostic->fix.empty() ? "" : ", or ", diagnostic->fix);
  }
  return archives_internal::Within(absl::StrCat(is_sheet ? "the sheet " : "", Quoted(name)),
                                   ToStatus(*diagnostic));
}

std::string TableText::Note(absl::string_view cells) const {
  if (is_sheet) {
    return absl::StrCat("The table is the sheet ", Quoted(name), " of a workbook.",
                        has_clock_times ? " Cells that show a time were read as seconds." : "",
                        lacks_values ? " Formulas with no saved value were not read." : "");
  }
  return absl::StrCat("The file ", name.empty() ? "" : Quoted(name) + " in the archive ", "is ",
                      encoding, " text, with ", cells, ".");
}

absl::StatusOr<std::vector<TableText>> UnpackTables(absl::string_view bytes, size_t max_bytes) {
  if (bytes.size() > max_bytes) {
    return BadInput({}, absl::StrCat("the file is larger than ", max_bytes >> 20, " MB"),
                    "write fewer rows");
  }
  archives_internal::Allowance allowance{max_bytes};
  ATWOOD_ASSIGN_OR_RETURN(std::vector<TableText> tables,
                          archives_internal::Unpack(bytes, 0, allowance));
  if (tables.empty()) {
    return BadInput({}, "every sheet or table in the file is empty",
                    "save it again with the measurements in it");
  }
  if (archives_internal::IsZip(bytes)) archives_internal::MakeNamesUnique(tables);
  return tables;
}

}  // namespace atwood
