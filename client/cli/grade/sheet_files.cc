#include "client/cli/grade/sheet_files.h"

#include <algorithm>
#include <filesystem>
#include <set>
#include <system_error>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "base/diagnostic.h"
#include "client/cli/connection/model_argument.h"
#include "client/cli/options/files.h"
#include "client/cli/terminal/console.h"
#include "client/cli/terminal/text.h"

namespace atwood::cli {
namespace {

namespace fs = std::filesystem;

// Both are past the server's limits, so that it is the one to refuse a sheet.
constexpr size_t kMaxFiles = 64, kMaxFigureBytes = size_t{4} << 20;

// Whether `name` is that of a picture in some folder or under it.
bool IsFigureName(const std::string& name) {
  const fs::path path = name;
  return (absl::EndsWithIgnoreCase(name, ".png") || absl::EndsWithIgnoreCase(name, ".svg")) &&
         path.is_relative() && std::ranges::count(path, fs::path("..")) == 0 &&
         std::ranges::none_of(name, absl::ascii_iscntrl);
}

// The values of the keys `figure` and `file`. Only the server reads YAML, and it ignores any file
// that is found here by mistake.
std::set<std::string> FigureNames(absl::string_view text) {
  constexpr size_t kMaxNameBytes = 512;
  std::set<std::string> names;
  for (size_t colon = text.find(':'); colon != absl::string_view::npos;
       colon = text.find(':', colon + 1)) {
    absl::string_view key = text.substr(0, colon);
    key = key.substr(0, key.find_last_not_of(" \"'") + 1);
    if (!absl::EndsWith(key, "figure") && !absl::EndsWith(key, "file")) continue;
    absl::string_view value =
        absl::StripLeadingAsciiWhitespace(text.substr(colon + 1, kMaxNameBytes));
    if (absl::StartsWith(value, "&")) value.remove_prefix(value.find(' ') + 1);
    const char* ends = absl::ConsumePrefix(&value, "\"")  ? "\""
                       : absl::ConsumePrefix(&value, "'") ? "'"
                                                          : ",}#\r\n";
    std::string name(absl::StripAsciiWhitespace(value.substr(0, value.find_first_of(ends))));
    if (IsFigureName(name)) names.insert(std::move(name));
  }
  return names;
}

absl::Status Write(const fs::path& path, const std::string& bytes) {
  std::error_code ignored;
  fs::create_directories(path.parent_path(), ignored);
  return WriteBytes(path.string(), bytes);
}

}  // namespace

absl::StatusOr<v1::AssignmentSource> ReadSheetFiles(const std::string& path) {
  v1::AssignmentSource source;
  source.set_file_name(NameInMessages(path));
  ATWOOD_ASSIGN_OR_RETURN(*source.mutable_text(),
                          ReadTextFile(path, NameInMessages(path), "an assignment"));
  std::error_code error;
  const fs::path folder = fs::canonical(fs::absolute(path, error).parent_path(), error);
  if (path == "-" || error) return source;
  size_t total = 0;
  for (const std::string& name : FigureNames(source.text())) {
    const fs::path file = fs::canonical(folder / name, error);
    if (error || !fs::is_regular_file(file, error)) continue;
    if (std::ranges::mismatch(folder, file).in1 != folder.end()) {
      return absl::InvalidArgumentError(
          absl::StrCat("the figure ", Quoted(name),
                       " is a link that leads out of the sheet's folder; copy it in"));
    }
    ATWOOD_ASSIGN_OR_RETURN(std::string bytes, ReadBytes(file, OneLine(name), kMaxFigureBytes));
    total += bytes.size();
    (*source.mutable_files())[name] = std::move(bytes);
    if (total > kMaxFigureBytes || source.files().size() == kMaxFiles) break;
  }
  return source;
}

absl::Status WriteSheetFiles(const v1::AssignmentSource& source, const std::string& folder) {
  for (const auto& [name, content] : source.files()) {
    // The names may have come from a server.
    if (IsFigureName(name)) ATWOOD_RETURN_IF_ERROR(Write(fs::path(folder) / name, content));
  }
  return Write(fs::path(folder) / "assignment.yaml", source.text());
}

absl::Status SaveFigures(const v1::Problem& problem, const std::string& folder) {
  for (const v1::Problem& each : problem.problems()) {
    ATWOOD_RETURN_IF_ERROR(SaveFigures(each, folder));
  }
  if (!problem.has_figure()) return absl::OkStatus();
  const std::string name =
      absl::StrCat(problem.name().empty() ? "figure" : problem.name(),
                   problem.figure().media_type() == "image/png" ? ".png" : ".svg");
  if (!IsFigureName(name)) return absl::DataLossError("the server gave a problem a bad name");
  const fs::path path = fs::path(folder) / name;
  ATWOOD_RETURN_IF_ERROR(Write(path, problem.figure().content()));
  Remark("Saved `" + OneLine(path.string()) + "`.\n");
  return absl::OkStatus();
}

}  // namespace atwood::cli
