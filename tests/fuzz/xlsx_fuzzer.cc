// Any workbook is either refused clearly or gives tables. The input is the XML of a sheet's rows,
// the shared texts, the styles, and perhaps the workbook and its links, with form feeds between
// them.

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "absl/strings/str_split.h"
#include "tests/core/data/packed_files.h"
#include "tests/fuzz/unpacking.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  std::vector<std::string> xml = absl::StrSplit(std::string(data, data + size), '\f');
  xml.resize(5);
  atwood::PackedFiles parts = atwood::WorkbookParts({{xml[0]}}, xml[1], xml[2]);
  if (!xml[3].empty()) parts[1].second = xml[3];
  if (!xml[4].empty()) parts[2].second = xml[4];
  atwood::TryUnpacking(atwood::Zipped(parts, ZIP_CM_STORE));
  return 0;
}
