#include "client/cli/fit/fit_request.h"

#include <algorithm>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "base/diagnostic.h"
#include "base/utf8.h"
#include "client/cli/connection/model_argument.h"
#include "client/cli/options/arguments.h"
#include "client/cli/options/files.h"
#include "client/cli/terminal/text.h"

namespace atwood::cli::fit_internal {
namespace {

// The server's limit on one table. A request has little room for more.
constexpr size_t kMaxDataBytes = size_t{20} << 20;
// Together they leave a table's name within the server's limit.
constexpr size_t kMaxPathBytes = 160, kMaxRunBytes = 64;

void ReadNames(const std::vector<std::string>& lists,
               google::protobuf::RepeatedPtrField<std::string>& names) {
  for (const std::string& list : lists) {
    for (const absl::string_view name : absl::StrSplit(list, ',', absl::SkipWhitespace())) {
      names.Add(std::string(absl::StripAsciiWhitespace(name)));
    }
  }
}

absl::StatusOr<v1::Setting> ReadPair(absl::string_view flag, absl::string_view form,
                                     absl::string_view text) {
  const std::pair<absl::string_view, absl::string_view> sides =
      absl::StrSplit(text, absl::MaxSplits('=', 1));
  v1::Setting pair;
  pair.set_name(std::string(absl::StripAsciiWhitespace(sides.first)));
  pair.set_value(std::string(absl::StripAsciiWhitespace(sides.second)));
  if (pair.name().empty() || pair.value().empty()) return Mistake(flag, form, text);
  return pair;
}

// What all tables have in common.
absl::StatusOr<v1::DataTable> ColumnsOf(const FitOptions& options) {
  v1::DataTable table;
  auto& choices = *table.mutable_columns();
  ATWOOD_RETURN_IF_ERROR(ReadColumnChoices(options.columns, choices));
  for (const std::string& text : options.units) {
    ATWOOD_ASSIGN_OR_RETURN(const v1::Setting unit,
                            ReadPair("--unit", "NAME=UNIT, such as x=cm", text));
    const auto found = std::find_if(choices.begin(), choices.end(), [&](const auto& choice) {
      return choice.name() == unit.name();
    });
    v1::ColumnChoice& choice = found != choices.end() ? *found : *choices.Add();
    choice.set_name(unit.name());
    choice.set_unit(unit.value());
  }
  ReadNames(options.ignored, *table.mutable_ignored());
  return table;
}

std::string TableName(const std::string& path, const std::string& run) {
  const std::string file =
      NameInMessages(path.size() > kMaxPathBytes ? path.substr(path.rfind('/') + 1) : path);
  return absl::StrCat(utf8::Clipped(file, kMaxPathBytes), run.empty() ? "" : ", run ",
                      utf8::Clipped(OneLine(run), kMaxRunBytes));
}

absl::Status ReadTables(const FitOptions& options, v1::FitRequest& request) {
  if (std::ranges::count(options.data, "-") + (options.model == "-" ? 1 : 0) > 1) {
    return absl::InvalidArgumentError("only one of the model and the tables can be standard input");
  }
  ATWOOD_ASSIGN_OR_RETURN(const v1::DataTable common, ColumnsOf(options));
  const std::vector<std::string> runs =
      options.runs.empty() ? std::vector<std::string>(1) : options.runs;
  std::map<std::string, int> uses;
  size_t total = 0;
  for (const std::string& path : options.data) {
    ATWOOD_ASSIGN_OR_RETURN(const std::string bytes,
                            ReadBytes(path, NameInMessages(path), kMaxDataBytes));
    total += bytes.size() * runs.size();
    if (total > kMaxDataBytes) {
      return absl::InvalidArgumentError(
          absl::StrCat("with ", Quoted(path),
                       " the tables have more than 20 MiB; export fewer rows or columns"));
    }
    for (const std::string& run : runs) {
      v1::DataTable& table = *request.add_tables() = common;
      const std::string name = TableName(path, runs.size() > 1 ? run : "");
      const int use = ++uses[name];
      table.set_name(use == 1 ? name : absl::StrCat(name, " #", use));
      table.set_file(bytes);
      table.set_run(run);
    }
  }
  return absl::OkStatus();
}

absl::Status ReadTimes(absl::string_view flag, const std::vector<std::string>& texts,
                       void (v1::DataTable::*set)(double), v1::FitRequest& request) {
  if (texts.empty()) return absl::OkStatus();
  if (texts.size() > 1 && std::ssize(texts) != request.tables_size()) {
    return absl::InvalidArgumentError(absl::StrCat(flag, " is given ", texts.size(), " times for ",
                                                   Counted(request.tables_size(), "table"),
                                                   "; give it once, or once for each table"));
  }
  for (int i = 0; i < request.tables_size(); ++i) {
    ATWOOD_RETURN_IF_ERROR(ReadTime(flag, texts[texts.size() > 1 ? i : 0],
                                    [&](double time) { (request.mutable_tables(i)->*set)(time); }));
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<v1::FitRequest> RequestOf(const FitOptions& options) {
  v1::FitRequest request;
  ReadNames(options.free, *request.mutable_free());
  for (const std::string& text : options.sigmas) {
    ATWOOD_ASSIGN_OR_RETURN(*request.add_sigmas(),
                            ReadPair("--sigma", "NAME=VALUE, such as \"x=0.5 mm\"", text));
  }
  ATWOOD_RETURN_IF_ERROR(ReadTables(options, request));
  ATWOOD_RETURN_IF_ERROR(ReadTimes("--from", options.from, &v1::DataTable::set_from_time, request));
  ATWOOD_RETURN_IF_ERROR(ReadTimes("--to", options.to, &v1::DataTable::set_to_time, request));
  ATWOOD_RETURN_IF_ERROR(ReadTimes("--zero", options.zero, &v1::DataTable::set_zero_time, request));
  request.set_with_motion(options.residuals || options.motion);
  return request;
}

}  // namespace atwood::cli::fit_internal
