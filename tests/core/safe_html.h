// What the HTML of an author's Markdown may hold, stated apart from the code that makes it.

#ifndef ATWOOD_TESTS_CORE_SAFE_HTML_H_
#define ATWOOD_TESTS_CORE_SAFE_HTML_H_

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/string_view.h"
#include "absl/strings/strip.h"

namespace atwood {

// `tag` is what lies between < and >.
inline bool IsSafeTag(absl::string_view tag) {
  for (const char* opening :
       {"a href=\"http://", "a href=\"https://", "a href=\"mailto:", "ol start=\""}) {
    if (absl::ConsumePrefix(&tag, opening)) return !tag.empty() && tag.find('"') == tag.size() - 1;
  }
  return absl::StrContains(
      "<p><em><strong><code><pre><ul><ol><li><a><blockquote><h1><h2><h3><h4><h5><h6><br /><hr "
      "/><span>"
      "<span class=\"math inline\"><span class=\"math display\">",
      absl::StrCat("<", absl::StripPrefix(tag, "/"), ">"));
}

inline bool IsSafeHtml(absl::string_view html) {
  for (size_t at = 0; (at = html.find('<', at)) != absl::string_view::npos;) {
    const size_t end = html.find('>', ++at);
    if (end == absl::string_view::npos || !IsSafeTag(html.substr(at, end - at))) return false;
  }
  return true;
}

}  // namespace atwood

#endif  // ATWOOD_TESTS_CORE_SAFE_HTML_H_
