// Makes zip archives and workbooks in memory.

#ifndef ATWOOD_TESTS_CORE_DATA_PACKED_FILES_H_
#define ATWOOD_TESTS_CORE_DATA_PACKED_FILES_H_

#include <zip.h>

#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/string_view.h"

namespace atwood {

using PackedFiles = std::vector<std::pair<std::string, std::string>>;  // Paths and contents.

inline std::string Zipped(const PackedFiles& files, int method = ZIP_CM_DEFLATE,
                          const char* password = nullptr) {
  zip_source_t* const memory = zip_source_buffer_create(nullptr, 0, 0, nullptr);
  zip_source_keep(memory);
  zip_t* const archive = zip_open_from_source(memory, ZIP_TRUNCATE, nullptr);
  for (const auto& [path, contents] : files) {
    const auto entry = zip_file_add(
        archive, path.c_str(), zip_source_buffer(archive, contents.data(), contents.size(), 0), 0);
    zip_set_file_compression(archive, entry, method, method == ZIP_CM_STORE ? 0 : 1);
    if (password != nullptr) zip_file_set_encryption(archive, entry, ZIP_EM_AES_128, password);
  }
  zip_close(archive);
  zip_stat_t stated;
  zip_source_stat(memory, &stated);
  std::string bytes(stated.size, '\0');
  zip_source_open(memory);
  zip_source_read(memory, bytes.data(), bytes.size());
  zip_source_close(memory);
  zip_source_free(memory);
  return bytes;
}

struct PackedSheet {
  std::string rows;  // The XML within `sheetData`.
  std::string name = "Data";
  std::string state = "visible";
};

// `strings` and `styles` are the XML within the roots of those parts. The last sheet comes last.
inline PackedFiles WorkbookParts(const std::vector<PackedSheet>& sheets,
                                 absl::string_view strings = "", absl::string_view styles = "") {
  const auto link = [](absl::string_view id, absl::string_view kind, absl::string_view target) {
    return absl::StrCat("<Relationship Id='", id,
                        "' Type='http://purl.oclc.org/ooxml/officeDocument/relationships/", kind,
                        "' Target='", target, "'/>");
  };
  const auto within = [](absl::string_view name, absl::string_view xml) {
    return absl::StrCat("<", name, ">", xml, "</", name, ">");
  };
  std::string listing;
  std::string links =
      link("a", "sharedStrings", "/xl/strings.xml") + link("b", "styles", "styles.xml");
  PackedFiles parts(5 + sheets.size());
  for (size_t k = 0; k < sheets.size(); ++k) {
    const std::string id = absl::StrCat("sheet", k);
    absl::StrAppend(&listing, "<sheet name='", sheets[k].name, "' state='", sheets[k].state,
                    "' r:id='", id, "'/>");
    links += link(id, "worksheet", absl::StrCat("../xl/", id, ".xml"));
    parts[5 + k] = {absl::StrCat("xl/", id, ".xml"),
                    within("worksheet", within("sheetData", sheets[k].rows))};
  }
  parts[0] = {"_rels/.rels",
              within("Relationships", link("a", "officeDocument", "xl/workbook.xml"))};
  parts[1] = {"xl/workbook.xml", within("workbook", within("sheets", listing))};
  parts[2] = {"xl/_rels/workbook.xml.rels", within("Relationships", links)};
  parts[3] = {"xl/strings.xml", within("sst", strings)};
  parts[4] = {"xl/styles.xml", within("styleSheet", styles)};
  return parts;
}

}  // namespace atwood

#endif  // ATWOOD_TESTS_CORE_DATA_PACKED_FILES_H_
