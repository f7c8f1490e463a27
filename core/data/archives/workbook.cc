#include "core/data/archives/workbook.h"

#include <algorithm>
#include <filesystem>
#include <string>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "base/diagnostic.h"
#include "core/data/archives/worksheet.h"
#include "core/data/archives/xml_part.h"

namespace atwood::archives_internal {
namespace {

constexpr absl::string_view kRootRelationships = "_rels/.rels";
constexpr absl::string_view kPhyphoxMetadata[] = {"Metadata Device", "Metadata Time"};
constexpr size_t kMaxTargetBytes = 1024;

// A link from one part to another.
struct Relationship {
  std::string id;
  std::string kind;  // The last word of its type, such as "worksheet".
  std::string path;  // In the archive.
};

// The links from the part at `source`, or from the package itself if that is empty.
absl::StatusOr<std::vector<Relationship>> ReadRelationships(const ZipArchive& archive,
                                                            const std::filesystem::path& source) {
  const std::filesystem::path folder = source.parent_path();
  const std::string list = (folder / "_rels" / source.filename()).string() + ".rels";
  std::vector<Relationship> links;
  ATWOOD_RETURN_IF_ERROR(ReadXmlPart(archive, list, [&](const XmlElement& element) {
    if (element.name != "Relationship") return absl::OkStatus();
    const absl::string_view type = element.Attribute("Type");
    const std::string target(element.Attribute("Target").substr(0, kMaxTargetBytes));
    if (links.size() == kMaxArchiveEntries) return Damaged(Quoted(list) + " has too many links");
    links.push_back({std::string(element.Attribute("Id")),
                     std::string(type.substr(type.rfind('/') + 1)),
                     (folder / target).lexically_normal().relative_path().string()});
    return absl::OkStatus();
  }));
  return links;
}

// Empty if there is none.
std::string PathOfKind(const std::vector<Relationship>& links, const std::string& kind) {
  const auto found = std::ranges::find(links, kind, &Relationship::kind);
  return found == links.end() ? "" : found->path;
}

absl::StatusOr<std::string> FindWorkbookPart(const ZipArchive& archive) {
  ATWOOD_ASSIGN_OR_RETURN(const auto links, ReadRelationships(archive, ""));
  std::string path = PathOfKind(links, "officeDocument");
  if (absl::EndsWith(path, ".bin")) {
    return BadInput({}, "the file is a binary xlsb workbook", "save it as xlsx or CSV");
  }
  if (path.empty() || absl::StartsWith(path, "word/") || absl::StartsWith(path, "ppt/")) {
    return BadInput({}, "the file is a document or a presentation, not a workbook",
                    "put the table in a spreadsheet, and save it as xlsx or CSV");
  }
  return path;
}

struct SheetListing {
  std::string name, path;
  bool is_hidden = false;
};

absl::StatusOr<std::vector<SheetListing>> ListSheets(const ZipArchive& archive,
                                                     const std::string& path,
                                                     const std::vector<Relationship>& links,
                                                     WorkbookContext& context) {
  std::vector<SheetListing> sheets;
  int listed = 0;
  ATWOOD_RETURN_IF_ERROR(ReadXmlPart(archive, path, [&](const XmlElement& element) {
    if (element.name == "calcPr") {
      const absl::string_view asks = element.Attribute("fullCalcOnLoad");
      context.values_may_be_stale = asks == "1" || asks == "true";
    }
    if (element.name != "sheet") return absl::OkStatus();
    const absl::string_view name = element.Attribute("name"), state = element.Attribute("state");
    const auto link = std::ranges::find(links, element.Attribute("id"), &Relationship::id);
    if (link == links.end() || ++listed > kMaxArchiveEntries) {
      return Damaged(absl::StrCat("the sheet ", Quoted(name), " is missing"));
    }
    // A chart can have a sheet to itself.
    if (link->kind == "worksheet" && std::ranges::count(kPhyphoxMetadata, name) == 0) {
      sheets.push_back({std::string(name), link->path, !state.empty() && state != "visible"});
    }
    return absl::OkStatus();
  }));
  return sheets;
}

}  // namespace

bool IsOfficeDocument(const ZipArchive& archive) {
  return archive.Find(kRootRelationships).has_value();
}

absl::StatusOr<std::vector<TableText>> ReadWorkbook(const ZipArchive& archive,
                                                    Allowance& allowance) {
  ATWOOD_ASSIGN_OR_RETURN(const std::string path, FindWorkbookPart(archive));
  ATWOOD_ASSIGN_OR_RETURN(const auto links, ReadRelationships(archive, path));
  WorkbookContext context;
  ATWOOD_ASSIGN_OR_RETURN(const auto sheets, ListSheets(archive, path, links, context));
  // Some writers link to these parts even when they leave them out.
  if (const std::string part = PathOfKind(links, "sharedStrings"); archive.Find(part)) {
    ATWOOD_ASSIGN_OR_RETURN(context.strings, ReadSharedStrings(archive, part));
  }
  if (const std::string part = PathOfKind(links, "styles"); archive.Find(part)) {
    ATWOOD_ASSIGN_OR_RETURN(context.formats, ReadCellFormats(archive, part));
  }

  std::vector<TableText> tables;
  for (const bool hidden : {false, true}) {
    for (const SheetListing& sheet : sheets) {
      if (sheet.is_hidden != hidden) continue;
      ATWOOD_RETURN_IF_ERROR(allowance.TakeTable());
      ATWOOD_ASSIGN_OR_RETURN(TableText table,
                              ReadWorksheet(archive, sheet.path, context, allowance));
      table.name = sheet.name;
      table.is_sheet = true;
      if (!table.text.empty()) tables.push_back(std::move(table));
    }
    if (!tables.empty()) break;
  }
  return tables;
}

}  // namespace atwood::archives_internal
