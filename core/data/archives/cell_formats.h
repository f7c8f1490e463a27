// Which cells of a workbook show their numbers as times or dates. Such a number counts days.

#ifndef ATWOOD_CORE_DATA_ARCHIVES_CELL_FORMATS_H_
#define ATWOOD_CORE_DATA_ARCHIVES_CELL_FORMATS_H_

#include <cstdint>
#include <optional>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "core/data/archives/zip_archive.h"

namespace atwood::archives_internal {

enum class CellFormat : uint8_t {
  kNumber,
  kTime,  // With or without a date.
  kDate,
};

struct CellStyle {
  CellFormat format = CellFormat::kNumber;
  // Under the code `00000`, 123 is shown and exported as 00123. Ids are kept in that way.
  uint8_t least_digits = 0;
};

// Each style, by the index that a cell gives in its attribute `s`.
absl::StatusOr<std::vector<CellStyle>> ReadCellFormats(const ZipArchive& archive,
                                                       absl::string_view path);

// Strict OOXML writes a time as in ISO 8601. This gives the number that it stands for.
std::optional<double> DaysOfIsoTime(absl::string_view text);

}  // namespace atwood::archives_internal

#endif  // ATWOOD_CORE_DATA_ARCHIVES_CELL_FORMATS_H_
