#include "client/cli/page/typesetter.h"

#include <utility>
#include <vector>

#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"

namespace atwood::cli::page_internal {
namespace {

// This gives kStyle, kScript, kScriptSha256 and kFonts, all but the first in hexadecimal.
#include "katex_files.inc"

std::string HexToBase64(absl::string_view hex) {
  return absl::Base64Escape(absl::HexStringToBytes(hex));
}

}  // namespace

Typesetter EmbeddedTypesetter() {
  std::vector<std::pair<std::string, std::string>> fonts;
  for (const auto& [path, hex] : kFonts) {
    fonts.emplace_back(path, absl::StrCat("data:font/woff2;base64,", HexToBase64(hex)));
  }
  return {absl::StrReplaceAll(kStyle, fonts), absl::HexStringToBytes(kScript),
          absl::StrCat("'sha256-", HexToBase64(kScriptSha256), "'")};
}

}  // namespace atwood::cli::page_internal
