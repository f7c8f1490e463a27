// Reads the cells of one sheet of an xlsx workbook (ECMA-376, part 1, 18.3 and 18.4).

#ifndef ATWOOD_CORE_DATA_ARCHIVES_WORKSHEET_H_
#define ATWOOD_CORE_DATA_ARCHIVES_WORKSHEET_H_

#include <cstdint>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "core/data/archives/cell_formats.h"
#include "core/data/archives/table_file.h"
#include "core/data/archives/zip_archive.h"

namespace atwood::archives_internal {

// The texts that cells refer to by number, end to end.
struct SharedStrings {
  std::string text;
  std::vector<uint32_t> bounds = {0};
};

absl::StatusOr<SharedStrings> ReadSharedStrings(const ZipArchive& archive, absl::string_view path);

// What the sheets of a workbook have in common.
struct WorkbookContext {
  SharedStrings strings;
  std::vector<CellStyle> formats;
  bool values_may_be_stale = false;  // It asks for its formulas to be computed when it is opened.
};

// The result has no name, and no text if the sheet is empty.
absl::StatusOr<TableText> ReadWorksheet(const ZipArchive& archive, absl::string_view path,
                                        const WorkbookContext& context, Allowance& allowance);

}  // namespace atwood::archives_internal

#endif  // ATWOOD_CORE_DATA_ARCHIVES_WORKSHEET_H_
