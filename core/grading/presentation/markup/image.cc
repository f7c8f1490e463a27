#include "core/grading/presentation/markup/image.h"

#include <expat.h>

#include <cstdint>
#include <map>
#include <memory>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "base/diagnostic.h"
#include "core/grading/presentation/markup/markdown.h"

namespace atwood {
namespace {

constexpr absl::string_view kSvgSpace = "http://www.w3.org/2000/svg";
constexpr absl::string_view kXlinkSpace = "http://www.w3.org/1999/xlink";
constexpr absl::string_view kXmlSpace = "http://www.w3.org/XML/1998/namespace";
constexpr absl::string_view kHarmlessElements =
    " svg g defs symbol use title desc style switch path rect circle ellipse line polyline polygon "
    "text tspan textPath image marker pattern clipPath mask linearGradient radialGradient stop "
    "filter feBlend feColorMatrix feComposite feDropShadow feFlood feGaussianBlur feMerge "
    "feMergeNode feOffset ";
constexpr size_t kDeepestSvg = 64;
// With every `use` written out.
constexpr int kMostSvgElements = 100'000;

// Whether CSS, or an attribute that is read as CSS, could fetch anything. An escape could spell any
// word, so none is allowed.
bool CouldFetch(absl::string_view css) {
  const std::string text = absl::AsciiStrToLower(css);
  for (const absl::string_view word : {"\\", "@import", "image(", "image-set(", "src("}) {
    if (absl::StrContains(text, word)) return true;
  }
  for (size_t at = 0; (at = text.find("url(", at)) != std::string::npos;) {
    at = text.find_first_not_of(" \"'", at + 4);
    if (at == std::string::npos || text[at] != '#') return true;
  }
  return false;
}

// Expat gives a name as its namespace, a space and its local name.
std::pair<absl::string_view, absl::string_view> SplitName(absl::string_view name) {
  const size_t gap = name.rfind(' ');
  if (gap == absl::string_view::npos) return {"", name};
  return {name.substr(0, gap), name.substr(gap + 1)};
}

class SvgRewriter {
 public:
  SvgRewriter() : parser_(XML_ParserCreateNS(nullptr, ' '), &XML_ParserFree) {
    XML_SetUserData(parser_.get(), this);
    XML_SetElementHandler(
        parser_.get(),
        [](void* self, const char* name, const char** attributes) {
          static_cast<SvgRewriter*>(self)->Open(name, attributes);
        },
        [](void* self, const char* /*name*/) { static_cast<SvgRewriter*>(self)->Close(); });
    XML_SetCharacterDataHandler(parser_.get(), [](void* self, const char* text, int size) {
      static_cast<SvgRewriter*>(self)->AddText(absl::string_view(text, size));
    });
    XML_SetStartDoctypeDeclHandler(
        parser_.get(), [](void* self, const char*, const char*, const char*, int has_subset) {
          if (has_subset != 0) static_cast<SvgRewriter*>(self)->Refuse("declares entities");
        });
  }

  absl::StatusOr<std::string> Rewrite(absl::string_view text) && {
    const XML_Status status =
        XML_Parse(parser_.get(), text.data(), static_cast<int>(text.size()), 1);
    ATWOOD_RETURN_IF_ERROR(fault_);
    if (status != XML_STATUS_OK) {
      return BadInput({}, absl::StrCat("the figure is neither a PNG nor a well-formed SVG: ",
                                       XML_ErrorString(XML_GetErrorCode(parser_.get())),
                                       " on its line ", XML_GetCurrentLineNumber(parser_.get())));
    }
    int allowance = kMostSvgElements;
    if (!Fits(0, 0, allowance)) {
      return BadInput({},
                      absl::StrCat("the SVG has over ", kMostSvgElements,
                                   " elements once each `use` is written out"),
                      "save it as a PNG");
    }
    return std::move(svg_);
  }

 private:
  struct Element {
    std::string name;
    std::vector<int> children;
    std::vector<std::string> uses;  // The ids of the elements that it copies.
  };

  void Refuse(absl::string_view what) {
    if (!fault_.ok()) return;
    fault_ = BadInput(
        {},
        absl::StrCat("the SVG ", what, ", on its line ", XML_GetCurrentLineNumber(parser_.get())),
        "a figure is a still picture in one file: take that out, or save it as a PNG");
    XML_StopParser(parser_.get(), XML_FALSE);
  }

  void Open(absl::string_view full_name, const char** attributes) {
    const auto [space, name] = SplitName(full_name);
    const bool is_svg = space.empty() || space == kSvgSpace;
    if (open_.empty() && (!is_svg || name != "svg")) Refuse("does not begin with `<svg>`");
    if (skipped_ > 0 || !is_svg || name == "metadata" || !fault_.ok()) {
      ++skipped_;
      return;
    }
    if (!absl::StrContains(kHarmlessElements, absl::StrCat(" ", name, " ")) || InStyle()) {
      Refuse("has the element " + Quoted(name));
    }
    if (open_.size() >= kDeepestSvg) Refuse("is nested too deeply");
    absl::StrAppend(&svg_, "<", name);
    if (open_.empty()) {
      absl::StrAppend(&svg_, " xmlns=\"", kSvgSpace, "\" xmlns:xlink=\"", kXlinkSpace, "\"");
    } else {
      elements_[open_.back()].children.push_back(static_cast<int>(elements_.size()));
    }
    open_.push_back(static_cast<int>(elements_.size()));
    elements_.push_back({std::string(name)});
    for (; *attributes != nullptr; attributes += 2) AddAttribute(attributes[0], attributes[1]);
    svg_ += '>';
  }

  void AddAttribute(absl::string_view full_name, absl::string_view value) {
    const auto [space, name] = SplitName(full_name);
    const absl::string_view prefix = space == kXlinkSpace && name == "href"  ? "xlink:"
                                     : space == kXmlSpace && name == "space" ? "xml:"
                                                                             : "";
    // A label for a screen reader may hold LaTeX, and an image has its `alt`.
    if ((prefix.empty() && !space.empty()) || absl::StartsWith(name, "aria-") ||
        absl::StartsWith(name, "data-")) {
      return;
    }
    Element& element = elements_.back();
    if (absl::StartsWithIgnoreCase(name, "on")) Refuse("has the event handler " + Quoted(name));
    if (name == "id") ids_.emplace(value, open_.back());
    if (absl::EqualsIgnoreCase(name, "href")) {
      const bool is_inlaid =
          element.name == "image" && (absl::StartsWith(value, "data:image/png;base64,") ||
                                      absl::StartsWith(value, "data:image/jpeg;base64,"));
      const bool is_own =
          element.name != "image" && absl::StartsWith(value, "#") && !absl::StrContains(value, '%');
      if (is_own) element.uses.emplace_back(value.substr(1));
      if (!is_own && !is_inlaid) Refuse("refers to " + Quoted(value));
    } else if (CouldFetch(value)) {
      Refuse("may refer to another file in " + Quoted(name));
    }
    absl::StrAppend(&svg_, " ", prefix, name, "=\"", EscapedForXml(value), "\"");
  }

  bool InStyle() const { return !open_.empty() && elements_[open_.back()].name == "style"; }

  void AddText(absl::string_view text) {
    if (skipped_ > 0) return;
    if (InStyle()) absl::StrAppend(&style_, text);
    svg_ += EscapedForXml(text);
  }

  void Close() {
    if (skipped_ > 0) {
      --skipped_;
      return;
    }
    if (CouldFetch(std::exchange(style_, ""))) Refuse("may refer to another file in its `style`");
    absl::StrAppend(&svg_, "</", elements_[open_.back()].name, ">");
    open_.pop_back();
  }

  // Whether an element, with all that it holds and copies, is within the `allowance`.
  bool Fits(int index, size_t depth, int& allowance) const {
    if (--allowance < 0 || depth > 2 * kDeepestSvg) return false;
    for (const std::string& id : elements_[index].uses) {
      const auto used = ids_.find(id);
      if (used != ids_.end() && !Fits(used->second, depth + 1, allowance)) return false;
    }
    for (const int child : elements_[index].children) {
      if (!Fits(child, depth + 1, allowance)) return false;
    }
    return true;
  }

  const std::unique_ptr<XML_ParserStruct, decltype(&XML_ParserFree)> parser_;
  absl::Status fault_;
  std::string svg_, style_;
  std::vector<Element> elements_;
  std::map<std::string, int> ids_;
  std::vector<int> open_;
  int skipped_ = 0;  // How deep it is in an element that is left out.
};

// A PNG opens with its signature and the chunk IHDR, which begins with the width and the height.
absl::Status CheckPng(absl::string_view bytes) {
  constexpr size_t kHeaderName = 12, kWidth = 16, kHeight = 20, kShortest = 45;
  if (bytes.size() < kShortest || bytes.substr(kHeaderName, 4) != "IHDR" ||
      !absl::StrContains(bytes, "IEND")) {
    return BadInput({}, "the PNG is damaged or cut short");
  }
  for (const size_t at : {kWidth, kHeight}) {
    uint32_t side = 0;
    for (const char byte : bytes.substr(at, 4)) side = side << 8U | static_cast<uint8_t>(byte);
    if (side == 0 || side > kMaxImageSide) {
      return BadInput({}, absl::StrCat("a side of the PNG has ", side, " pixels"),
                      absl::StrCat("it may have from 1 to ", kMaxImageSide));
    }
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<Image> ReadImage(absl::string_view bytes) {
  if (bytes.size() > kMaxImageBytes) {
    return BadInput(
        {}, absl::StrCat("the figure is too large: the limit is ", kMaxImageBytes / 1024, " KiB"));
  }
  if (absl::StartsWith(bytes, "\x89PNG\r\n\x1a\n")) {
    ATWOOD_RETURN_IF_ERROR(CheckPng(bytes));
    return Image{std::string(kPngType), std::string(bytes)};
  }
  ATWOOD_ASSIGN_OR_RETURN(std::string svg, SvgRewriter().Rewrite(bytes));
  return Image{std::string(kSvgType), std::move(svg)};
}

}  // namespace atwood
