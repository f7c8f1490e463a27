// Finds and reads the sheets of an xlsx workbook.

#ifndef ATWOOD_CORE_DATA_ARCHIVES_WORKBOOK_H_
#define ATWOOD_CORE_DATA_ARCHIVES_WORKBOOK_H_

#include <vector>

#include "absl/status/statusor.h"
#include "core/data/archives/table_file.h"
#include "core/data/archives/zip_archive.h"

namespace atwood::archives_internal {

// Whether `archive` is laid out as an OOXML document, of any kind.
bool IsOfficeDocument(const ZipArchive& archive);

// Gives the sheets that UnpackTables describes, of which there may be none. Their names are as the
// workbook has them.
absl::StatusOr<std::vector<TableText>> ReadWorkbook(const ZipArchive& archive,
                                                    Allowance& allowance);

}  // namespace atwood::archives_internal

#endif  // ATWOOD_CORE_DATA_ARCHIVES_WORKBOOK_H_
