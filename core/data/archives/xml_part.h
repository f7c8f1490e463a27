// Streams one of the XML files of a workbook, which OOXML calls parts, through Expat.

#ifndef ATWOOD_CORE_DATA_ARCHIVES_XML_PART_H_
#define ATWOOD_CORE_DATA_ARCHIVES_XML_PART_H_

#include <string>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "core/data/archives/zip_archive.h"

namespace atwood::archives_internal {

// Names have no prefixes, and namespaces are not looked at. Strict and transitional OOXML differ in
// those, and so read alike.
struct XmlElement {
  // Empty if it has no such attribute.
  absl::string_view Attribute(absl::string_view wanted) const;

  absl::string_view name;
  const char* const* attributes = nullptr;  // Names and values in turn, and then null.
};

using OnXmlStart = absl::FunctionRef<absl::Status(const XmlElement&)>;
// `text` is what lies between the end of the element and the tag before that.
using OnXmlEnd = absl::FunctionRef<absl::Status(absl::string_view name, absl::string_view text)>;

// Stops at the first failure of either function. A part that is missing or declares a document
// type is refused, so that no entity is ever expanded.
absl::Status ReadXmlPart(const ZipArchive& archive, absl::string_view path, OnXmlStart on_start,
                         OnXmlEnd on_end);
absl::Status ReadXmlPart(const ZipArchive& archive, absl::string_view path, OnXmlStart on_start);

}  // namespace atwood::archives_internal

#endif  // ATWOOD_CORE_DATA_ARCHIVES_XML_PART_H_
