#include "client/cli/model_argument.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <string>
#include <system_error>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "atwood/client/diagnostic.h"
#include "client/cli/encoding.h"
#include "client/cli/text.h"
#include "proto/utf8.h"

namespace atwood::cli {
namespace {

// The server has the real limit, which is lower. This one only stops us reading a video to its end.
constexpr size_t kMaxFileBytes = size_t{1024} * 1024;
// The server's limit.
constexpr size_t kMaxFileNameBytes = 256;

bool NamesAFile(const std::string& argument) {
  struct stat file = {};
  return argument == "-" || argument.find_first_of("/.") != std::string::npos ||
         (stat(argument.c_str(), &file) == 0 && S_ISREG(file.st_mode) &&
          (file.st_mode & S_IXUSR) == 0);
}

std::string NameInMessages(absl::string_view path) {
  if (path == "-") return "<stdin>";
  if (path.size() > kMaxFileNameBytes) path = path.substr(path.rfind('/') + 1);
  return utf8::Clipped(OneLine(path), kMaxFileNameBytes);
}

// Reads until the end, or until `bytes` is past the limit. Returns the errno of a failure, or 0.
int ReadAll(int descriptor, std::string& bytes) {
  char buffer[16384];
  while (bytes.size() <= kMaxFileBytes) {
    const ssize_t size = read(descriptor, buffer, sizeof(buffer));
    if (size <= 0) return size == 0 ? 0 : errno;
    bytes.append(buffer, size);
  }
  return 0;
}

absl::StatusOr<std::string> ReadFile(const std::string& path, const std::string& name) {
  std::string bytes;
  const int descriptor = path == "-" ? dup(STDIN_FILENO) : open(path.c_str(), O_RDONLY);
  const int error = descriptor < 0 ? errno : ReadAll(descriptor, bytes);
  if (descriptor >= 0) close(descriptor);
  if (error != 0) {
    return absl::InvalidArgumentError(
        absl::StrCat("cannot read `", name, "`: ", std::generic_category().message(error)));
  }
  if (bytes.size() > kMaxFileBytes) {
    return absl::InvalidArgumentError(
        absl::StrCat("`", name, "` is too large to be a model: it has more than 1 MiB"));
  }
  return DecodeFile(std::move(bytes), name);
}

// The line, or as much of it as fits around the column, above a caret. Empty if there is no such
// line.
std::string Excerpt(absl::string_view text, int line_number, int column) {
  constexpr int kContext = 44;
  const std::vector<absl::string_view> lines =
      absl::StrSplit(absl::StripPrefix(text, "\xEF\xBB\xBF"), '\n');
  if (line_number < 1 || line_number > std::ssize(lines) || column < 1) return "";
  const std::string line = Printable(absl::StripSuffix(lines[line_number - 1], "\r"));
  if (line.empty()) return "";

  const int first = column > 3 * kContext / 2 ? column - kContext : 1;
  std::string shown = first > 1 ? "…" : "";
  std::string caret = first > 1 ? " " : "";
  absl::string_view rest = line;
  for (int at = 1; !rest.empty() && at < first + 2 * kContext; ++at) {
    const size_t size = utf8::FirstCodePointSize(rest);
    if (at >= first) absl::StrAppend(&shown, rest.substr(0, size));
    if (at >= first && at < column) caret += ' ';
    rest.remove_prefix(size);
  }
  const std::string number = absl::StrCat("  ", line_number);
  return absl::StrCat("\n", number, " | ", shown, rest.empty() ? "" : "…", "\n",
                      std::string(number.size(), ' '), " | ", caret, "^");
}

}  // namespace

absl::StatusOr<v1::DescribeModelRequest> ReadModelArguments(const ModelOptions& options) {
  v1::DescribeModelRequest request;
  request.set_preset(options.preset);
  for (const absl::string_view text : options.settings) {
    const size_t equals = text.find('=');
    if (equals == absl::string_view::npos) {
      return absl::InvalidArgumentError(absl::StrCat("--set takes NAME=VALUE, but got ",
                                                     Quoted(text),
                                                     "; write, say, --set \"theta=30 deg\""));
    }
    v1::Setting& setting = *request.add_settings();
    setting.set_name(std::string(absl::StripAsciiWhitespace(text.substr(0, equals))));
    setting.set_value(std::string(absl::StripAsciiWhitespace(text.substr(equals + 1))));
  }

  const std::string model = options.model.value_or("");
  v1::ModelSource& source = *request.mutable_model();
  if (!NamesAFile(model)) {
    source.set_catalog_name(model);
    return request;
  }
  source.set_file_name(NameInMessages(model));
  absl::StatusOr<std::string> text = ReadFile(model, source.file_name());
  if (!text.ok()) return text.status();
  source.set_text(*std::move(text));
  return request;
}

absl::Status Explained(const absl::Status& refusal, const v1::ModelSource& source) {
  if (absl::IsUnimplemented(refusal)) {
    return absl::UnimplementedError("the server does not have this command; it may be too old");
  }
  const std::optional<v1::Diagnostic> diagnostic = client::GetDiagnostic(refusal);
  if (!diagnostic) return refusal;
  const std::string help =
      absl::IsNotFound(refusal)
          ? "\nIt is not a model file here either. `atwood models` lists the catalogue."
          : Excerpt(source.text(), diagnostic->line(), diagnostic->column());
  return {refusal.code(), OneLine(refusal.message()) + help};
}

}  // namespace atwood::cli
