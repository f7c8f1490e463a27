// Any archive is either refused clearly or gives tables. Checksums stop most mutations, so the
// input is also packed afresh, as paths and contents in turn with form feeds between them.

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "tests/core/data/packed_files.h"
#include "tests/fuzz/unpacking.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const std::string bytes(data, data + size);
  atwood::TryUnpacking(bytes);
  const std::vector<std::string> pieces = absl::StrSplit(bytes, absl::MaxSplits('\f', 15));
  atwood::PackedFiles files(pieces.size() / 2);
  for (size_t k = 0; k < files.size(); ++k) {
    files[k] = {absl::StrCat(k, pieces[2 * k].substr(0, 300)), pieces[2 * k + 1]};
  }
  if (!files.empty()) atwood::TryUnpacking(atwood::Zipped(files, ZIP_CM_STORE));
  return 0;
}
