// Reads and writes the files that a command line names, and checks that text is UTF-8, as the API
// needs.

#ifndef ATWOOD_CLIENT_CLI_OPTIONS_FILES_H_
#define ATWOOD_CLIENT_CLI_OPTIONS_FILES_H_

#include <cstddef>
#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"

namespace atwood::cli {

// The file, or standard input for "-". If it has more than `limit` bytes, so does the result, but
// not many more. An error calls it `name`.
absl::StatusOr<std::string> ReadBytes(const std::string& path, absl::string_view name,
                                      size_t limit);

// The file, or standard input for "-", as UTF-8. It converts UTF-16, which Windows PowerShell's `>`
// writes. An error calls the file `name`, says that it was to be `purpose` ("a model"), and quotes
// neither the path nor the contents.
absl::StatusOr<std::string> ReadTextFile(const std::string& path, absl::string_view name,
                                         absl::string_view purpose);

// Makes or replaces the file.
absl::Status WriteBytes(const std::string& path, const std::string& bytes);

// Refuses the first byte that is not UTF-8, with the message "name:line:column: ...".
absl::Status CheckUtf8(absl::string_view text, absl::string_view name);

}  // namespace atwood::cli

#endif  // ATWOOD_CLIENT_CLI_OPTIONS_FILES_H_
