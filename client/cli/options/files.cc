#include "client/cli/options/files.h"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <fstream>
#include <system_error>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/strip.h"
#include "base/source_text.h"
#include "base/utf8.h"
#include "base/whole_file.h"
#include "client/cli/terminal/text.h"

namespace atwood::cli {
namespace {

// The server has the real limits, which are lower. This only stops us reading a video to its end.
constexpr size_t kMaxFileBytes = size_t{1024} * 1024;

// A fault at the place that follows the good text `before`.
absl::Status FaultAfter(absl::string_view before, absl::string_view name,
                        const std::string& cause) {
  const SourceFile file = {std::string(name), std::string(absl::StripPrefix(before, "\uFEFF"))};
  return absl::InvalidArgumentError(BadInput(file.PlaceAt(before.size()), cause).message());
}

}  // namespace

absl::StatusOr<std::string> ReadBytes(const std::string& path, absl::string_view name,
                                      size_t limit) {
  std::string bytes;
  const int descriptor = path == "-" ? dup(STDIN_FILENO) : open(path.c_str(), O_RDONLY);
  const int error = descriptor < 0 ? errno : ReadDescriptor(descriptor, limit, bytes);
  if (descriptor >= 0) close(descriptor);
  if (error != 0) {
    return absl::InvalidArgumentError(
        absl::StrCat("cannot read `", name, "`: ", std::generic_category().message(error)));
  }
  return bytes;
}

absl::StatusOr<std::string> ReadTextFile(const std::string& path, absl::string_view name,
                                         absl::string_view purpose) {
  ATWOOD_ASSIGN_OR_RETURN(const std::string bytes, ReadBytes(path, name, kMaxFileBytes));
  if (bytes.size() > kMaxFileBytes) {
    return absl::InvalidArgumentError(
        absl::StrCat("`", name, "` is too large to be ", purpose, ": it has more than 1 MiB"));
  }
  const auto [text, encoding, fault] = utf8::Decode(bytes, utf8::OtherBytes::kKeep);
  if (fault != std::string::npos) {
    return FaultAfter(text.substr(0, fault), name, "broken UTF-16; save the file as UTF-8");
  }
  ATWOOD_RETURN_IF_ERROR(CheckUtf8(text, name));
  return text;
}

absl::Status WriteBytes(const std::string& path, const std::string& bytes) {
  std::ofstream file(path, std::ios::binary);
  file << bytes;
  file.close();
  return file ? absl::OkStatus()
              : absl::InvalidArgumentError(absl::StrCat("cannot write `", OneLine(path), "`"));
}

absl::Status CheckUtf8(absl::string_view text, absl::string_view name) {
  const size_t valid = utf8::ValidPrefixSize(text);
  if (valid == text.size()) return absl::OkStatus();
  return FaultAfter(text.substr(0, valid), name,
                    absl::StrFormat("byte 0x%02X is not UTF-8; change the encoding to UTF-8",
                                    static_cast<unsigned char>(text[valid])));
}

}  // namespace atwood::cli
