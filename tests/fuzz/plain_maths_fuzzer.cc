// Any text can be made plain, stays UTF-8 if it was, and grows by no more than a small factor.

#include "client/cli/terminal/plain_maths.h"

#include <cstddef>
#include <cstdint>
#include <string>

#include "base/utf8.h"
#include "tests/fuzz/require.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const std::string text = atwood::utf8::Repaired(std::string(data, data + size));
  for (const std::string& plain :
       {atwood::cli::PlainMaths(text), atwood::cli::WithPlainMaths(text)}) {
    atwood::Require(atwood::utf8::ValidPrefixSize(plain) == plain.size(), "it stays UTF-8");
    atwood::Require(plain.size() <= 8 * text.size(), "it grows little");
  }
  return 0;
}
