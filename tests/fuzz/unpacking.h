// What must hold of any file that may be a workbook or an archive.

#ifndef ATWOOD_TESTS_FUZZ_UNPACKING_H_
#define ATWOOD_TESTS_FUZZ_UNPACKING_H_

#include <cmath>
#include <set>
#include <string>

#include "base/utf8.h"
#include "core/data/archives/table_file.h"
#include "core/data/table_reader.h"
#include "tests/fuzz/require.h"

namespace atwood {

inline void TryUnpacking(absl::string_view bytes) {
  const auto tables = UnpackTables(bytes);
  if (!tables.ok()) return RequireClearRefusal(tables.status());
  Require(!tables->empty() && tables->size() <= kMaxTablesInFile, "the tables are within bounds");
  std::set<std::string> names;
  for (const TableText& table : *tables) {
    Require(names.insert(table.name).second, "names are unique", table.name);
    Require(utf8::ValidPrefixSize(table.text) == table.text.size(), "a table is UTF-8");
    RequireClearRefusal(table.Named(BadInput({"", 2, 3}, table.Note("tabs"))));
  }
  const WantedColumn wanted[] = {{"x", "x", Dimension{{0, 1}}, 0}};
  const auto report = ReadMotionTable(bytes, wanted, [](const TableEntry& entry) {
    Require(std::isfinite(entry.time) && !std::isinf(entry.value), "an entry is finite, or NaN");
  });
  if (!report.ok()) RequireClearRefusal(report.status());
}

}  // namespace atwood

#endif  // ATWOOD_TESTS_FUZZ_UNPACKING_H_
