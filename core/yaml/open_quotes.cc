#include "core/yaml/open_quotes.h"

#include "base/diagnostic.h"
#include "core/yaml/yaml_slips.h"

namespace atwood {

absl::Status CheckQuotes(const YamlNode& node) {
  const SourceText& source = node.source;
  if (node.kind == YamlNode::Kind::kScalar &&
      yaml_internal::IsLeftOpen(absl::string_view(source.file->text).substr(source.file_offset))) {
    return ToStatus(yaml_internal::OpenQuote(*source.file, source.file_offset));
  }
  for (const YamlNode& item : node.items) ATWOOD_RETURN_IF_ERROR(CheckQuotes(item));
  return absl::OkStatus();
}

}  // namespace atwood
