#include "core/data/archives/xml_part.h"

#include <expat.h>
#include <malloc.h>

#include <cstdlib>
#include <memory>
#include <optional>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "base/diagnostic.h"

namespace atwood::archives_internal {
namespace {

// Expat keeps every open element, every distinct name and the whole of a tag. This one bound on its
// memory limits all three. A real workbook needs about 150 kB.
constexpr size_t kMaxParserBytes = 1 << 20;
// A cell has at most 32,767 characters.
constexpr size_t kMaxElementText = 256 << 10;

// Expat passes its allocator no context. A parser lives within one call, on one thread.
thread_local size_t parser_bytes = 0;

void* Reallocate(void* block, size_t size) {
  const size_t others = parser_bytes - malloc_usable_size(block);
  if (size > kMaxParserBytes || others + size > kMaxParserBytes) return nullptr;
  void* const moved = std::realloc(block, size == 0 ? 1 : size);
  if (moved != nullptr) parser_bytes = others + malloc_usable_size(moved);
  return moved;
}

void* Allocate(size_t size) { return Reallocate(nullptr, size); }

void Release(void* block) {
  parser_bytes -= malloc_usable_size(block);
  std::free(block);
}

constexpr XML_Memory_Handling_Suite kBoundedMemory = {Allocate, Reallocate, Release};

absl::string_view LocalName(const char* name) {
  const char* start = name;
  for (; *name != '\0'; ++name) {
    if (*name == ':') start = name + 1;
  }
  return {start, static_cast<size_t>(name - start)};
}

class PartParser {
 public:
  PartParser(absl::string_view path, OnXmlStart on_start, OnXmlEnd on_end)
      : path_(path), on_start_(on_start), on_end_(on_end) {
    XML_SetUserData(parser_.get(), this);
    XML_SetElementHandler(parser_.get(), Start, End);
    XML_SetCharacterDataHandler(parser_.get(), Text);
    XML_SetStartDoctypeDeclHandler(parser_.get(), DocumentType);
  }

  absl::Status Parse(absl::string_view piece, bool is_last) {
    if (XML_Parse(parser_.get(), piece.data(), static_cast<int>(piece.size()), is_last ? 1 : 0) ==
        XML_STATUS_OK) {
      return status_;
    }
    if (!status_.ok()) return status_;
    return Fault(XML_GetErrorCode(parser_.get()) == XML_ERROR_NO_MEMORY
                     ? "has XML that is too deep or intricate"
                     : "is not well-formed XML");
  }

 private:
  static void Start(void* data, const char* name, const char** attributes) {
    auto& self = *static_cast<PartParser*>(data);
    if (self.status_.ok()) self.Check(self.on_start_({LocalName(name), attributes}));
    self.text_.clear();
  }

  static void End(void* data, const char* name) {
    auto& self = *static_cast<PartParser*>(data);
    if (self.status_.ok()) self.Check(self.on_end_(LocalName(name), self.text_));
    self.text_.clear();
  }

  static void Text(void* data, const char* text, int size) {
    auto& self = *static_cast<PartParser*>(data);
    self.text_.append(text, size);
    if (self.text_.size() > kMaxElementText) self.Check(self.Fault("has a text that is too long"));
  }

  static void DocumentType(void* data, const char*, const char*, const char*, int) {
    auto& self = *static_cast<PartParser*>(data);
    self.Check(self.Fault("declares a document type"));
  }

  absl::Status Fault(absl::string_view what) const {
    return Damaged(absl::StrCat(Quoted(path_), " ", what));
  }

  void Check(absl::Status status) {
    if (status.ok() || !status_.ok()) return;
    status_ = std::move(status);
    XML_StopParser(parser_.get(), XML_FALSE);
  }

  const absl::string_view path_;
  const OnXmlStart on_start_;
  const OnXmlEnd on_end_;
  const std::unique_ptr<XML_ParserStruct, void (*)(XML_Parser)> parser_{
      XML_ParserCreate_MM(nullptr, &kBoundedMemory, nullptr), XML_ParserFree};
  std::string text_;
  absl::Status status_;
};

}  // namespace

absl::string_view XmlElement::Attribute(absl::string_view wanted) const {
  for (const char* const* each = attributes; *each != nullptr; each += 2) {
    if (LocalName(each[0]) == wanted && !absl::StartsWith(each[0], "xmlns:")) return each[1];
  }
  return "";
}

absl::Status ReadXmlPart(const ZipArchive& archive, absl::string_view path, OnXmlStart on_start,
                         OnXmlEnd on_end) {
  const std::optional<int> entry = archive.Find(path);
  if (!entry) return Damaged(Quoted(path) + " is missing");
  PartParser parser(path, on_start, on_end);
  ATWOOD_RETURN_IF_ERROR(
      archive.Stream(*entry, [&](absl::string_view piece) { return parser.Parse(piece, false); }));
  return parser.Parse("", true);
}

absl::Status ReadXmlPart(const ZipArchive& archive, absl::string_view path, OnXmlStart on_start) {
  return ReadXmlPart(archive, path, on_start,
                     [](absl::string_view, absl::string_view) { return absl::OkStatus(); });
}

}  // namespace atwood::archives_internal
