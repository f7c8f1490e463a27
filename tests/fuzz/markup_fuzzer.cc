// Any text gives safe HTML, and has blanks that lie in order within it. Any file is either refused
// clearly or is an image that reads again.

#include <cstddef>
#include <cstdint>
#include <string>

#include "core/grading/presentation/markup/blanks.h"
#include "core/grading/presentation/markup/image.h"
#include "core/grading/presentation/markup/markdown.h"
#include "tests/core/safe_html.h"
#include "tests/fuzz/require.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using atwood::Require;
  const std::string text(data, data + size), html = atwood::MarkdownToHtml(text);
  Require(atwood::IsSafeHtml(html), "Markdown gives only safe tags", html);
  Require(atwood::utf8::ValidPrefixSize(html) == html.size(), "HTML is UTF-8", html);

  size_t done = 0;
  for (const atwood::Blank& blank : atwood::FindBlanks(text)) {
    Require(blank.begin >= done && text.substr(blank.begin, 2) == "{{" &&
                text.substr(blank.end - 2, 2) == "}}",
            "blanks are in braces, and in order");
    done = blank.end;
  }

  const absl::StatusOr<atwood::Image> image = atwood::ReadImage(text);
  if (!image.ok()) {
    atwood::RequireClearRefusal(image.status());
  } else if (image->media_type == atwood::kSvgType) {
    Require(!absl::StrContains(image->content, "<script"), "an SVG has no script", image->content);
    Require(atwood::ReadImage(image->content).ok(), "a clean SVG reads again", image->content);
  }
  return 0;
}
