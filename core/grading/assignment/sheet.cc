#include "core/grading/assignment/sheet.h"

#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "core/grading/assignment/part_reader.h"
#include "core/model/names.h"
#include "core/yaml/open_quotes.h"
#include "core/yaml/yaml_tree.h"

namespace atwood {
namespace {

using assignment_internal::MarkdownAt;
using assignment_internal::ProseAt;
using assignment_internal::ReadProblem;

absl::Status CheckIsAssignment(const YamlNode& root, const std::string& file_name) {
  const bool is_map = root.kind == YamlNode::Kind::kMap;
  if (is_map && root.Find("coordinates") == nullptr && root.Find("bodies") == nullptr) {
    return absl::OkStatus();
  }
  return BadInput({file_name, 1, 1},
                  root.kind == YamlNode::Kind::kNull ? "the assignment is empty"
                  : is_map                           ? "this is a model, not an assignment"
                                                     : "an assignment must hold `key: value` pairs",
                  "an assignment has `model` and `parts`, or `problems`");
}

absl::StatusOr<absl::Span<const YamlNode>> ListedProblems(const YamlNode& root,
                                                          const YamlNode& problems) {
  constexpr absl::string_view kExample = "problems: {swing: {model: pendulum, parts: ...}}";
  for (const char* key : {"model", "parameters", "define", "vary", "hide", "show", "assume",
                          "figure", "solution", "parts"}) {
    if (const YamlNode* item = root.Find(key)) {
      return BadInput(item->key.PlaceAt(),
                      absl::StrCat(Quoted(key), " belongs to a problem, not to the whole sheet"),
                      "indent it under the name of one of the `problems`");
    }
  }
  ATWOOD_RETURN_IF_ERROR(CheckKeys(root, {"title", "description", "seed", "problems"}));
  ATWOOD_ASSIGN_OR_RETURN(const auto items, AsMap(&problems, "`problems`", kExample));
  if (items.empty()) {
    return BadInput(problems.key.PlaceAt(), "the sheet has no `problems`",
                    "list them, as in " + Quoted(kExample));
  }
  if (items.size() <= kMaxProblems) return items;
  return BadInput(problems.key.PlaceAt(),
                  absl::StrCat("a sheet may have at most ", kMaxProblems, " problems"),
                  "split it in two");
}

absl::Status ReadProblems(const YamlNode& root, const YamlNode& problems,
                          const std::string& file_name, Sheet& sheet) {
  ATWOOD_ASSIGN_OR_RETURN(const auto items, ListedProblems(root, problems));
  ATWOOD_ASSIGN_OR_RETURN(const std::string seed, ProseAt(root, "seed"));
  size_t parts = 0;
  for (const YamlNode& item : items) {
    Assignment& problem = sheet.problems.emplace_back();
    problem.file_name = file_name;
    problem.seed = seed;
    ATWOOD_ASSIGN_OR_RETURN(problem.name, ReadLabel(item.key, "a problem"));
    if (absl::StrContains(problem.name, '.')) {
      return BadInput(item.key.PlaceAt(), "the name of a problem cannot hold `.`",
                      "use `-`, since a dot joins it to the names of its parts");
    }
    ATWOOD_RETURN_IF_ERROR(
        AsMap(&item, "the problem " + Quoted(problem.name), "{model: pendulum, parts: ...}")
            .status());
    ATWOOD_RETURN_IF_ERROR(ReadProblem(item, problem));
    parts += problem.parts.size();
    if (parts > kMaxSheetParts) {
      return BadInput(item.key.PlaceAt(),
                      absl::StrCat("a sheet may have at most ", kMaxSheetParts, " parts in all"),
                      "split it in two");
    }
  }
  return absl::OkStatus();
}

absl::Status AttachFigures(const FigureFiles& files, Sheet& sheet) {
  size_t total = 0;
  for (Assignment& problem : sheet.problems) {
    if (!problem.figure || !problem.figure->is_file()) continue;
    const SourceText& name = problem.figure->name;
    const auto file = files.find(name.text);
    if (file == files.end()) continue;
    total += file->second.size();
    if (file->second.size() > kMaxFigureBytes || total > kMaxSheetFigureBytes) {
      return BadInput(name.PlaceAt(),
                      absl::StrCat("the figure ", Quoted(name.text), " is too large: the limit is ",
                                   kMaxFigureBytes >> 20, " MiB each, and ",
                                   kMaxSheetFigureBytes >> 20, " MiB for a sheet"),
                      "save it with fewer pixels, or as SVG");
    }
    ATWOOD_RETURN_IF_ERROR(problem.figure->SetImage(file->second));
  }
  return absl::OkStatus();
}

absl::StatusOr<Sheet> SheetOf(const YamlNode& root, const std::string& name,
                              const FigureFiles& files) {
  ATWOOD_RETURN_IF_ERROR(CheckIsAssignment(root, name));
  Sheet sheet;
  if (const YamlNode* problems = root.Find("problems")) {
    ATWOOD_RETURN_IF_ERROR(ReadProblems(root, *problems, name, sheet));
  } else {
    sheet.problems.emplace_back().file_name = name;
    ATWOOD_RETURN_IF_ERROR(ReadProblem(root, sheet.problems.front()));
  }
  ATWOOD_ASSIGN_OR_RETURN(sheet.title, ProseAt(root, "title"));
  ATWOOD_ASSIGN_OR_RETURN(sheet.description, MarkdownAt(root, "description"));
  ATWOOD_RETURN_IF_ERROR(AttachFigures(files, sheet));
  return sheet;
}

}  // namespace

absl::StatusOr<Sheet> ReadSheet(absl::string_view text, absl::string_view file_name,
                                const FigureFiles& files) {
  const std::string name(file_name);
  if (text.size() > kMaxAssignmentBytes) {
    return BadInput({name}, absl::StrCat("the assignment is too large: the limit is ",
                                         kMaxAssignmentBytes / 1024, " KiB of text"));
  }
  ATWOOD_ASSIGN_OR_RETURN(const YamlNode root, ReadYaml(text, file_name));
  absl::StatusOr<Sheet> sheet = SheetOf(root, name, files);
  // An open quote is the likely cause of any other fault.
  if (!sheet.ok()) ATWOOD_RETURN_IF_ERROR(CheckQuotes(root));
  return sheet;
}

absl::StatusOr<Assignment> ReadAssignment(absl::string_view text, absl::string_view file_name) {
  ATWOOD_ASSIGN_OR_RETURN(Sheet sheet, ReadSheet(text, file_name));
  return std::move(sheet.problems.front());
}

}  // namespace atwood
