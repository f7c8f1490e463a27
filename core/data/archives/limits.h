// How large a file of tables may be. A zip archive can unpack to a thousand times its size.

#ifndef ATWOOD_CORE_DATA_ARCHIVES_LIMITS_H_
#define ATWOOD_CORE_DATA_ARCHIVES_LIMITS_H_

#include <cstddef>

namespace atwood {

// Of the file, and of the text of all its tables together.
inline constexpr size_t kMaxTableBytes = size_t{20} << 20;
// The same for a fit, since a sensor writes many more rows than an exercise asks for.
inline constexpr size_t kMaxMeasuredBytes = size_t{64} << 20;
// Of all that is unpacked from it. A sheet's XML is about three times as large as its text.
inline constexpr size_t kMaxUnpackedBytes = size_t{64} << 20;
// Of an archive and the workbooks in it together.
inline constexpr int kMaxArchiveEntries = 1000;
// Sheets and files that could be tables.
inline constexpr int kMaxTablesInFile = 64;

}  // namespace atwood

#endif  // ATWOOD_CORE_DATA_ARCHIVES_LIMITS_H_
