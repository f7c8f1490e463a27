#include "server/lti/pages.h"

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "base/utf8.h"
#include "server/lti/tool.h"

namespace atwood::server {
namespace lti_internal {
namespace {

std::string Html(absl::string_view text) {
  return absl::StrReplaceAll(utf8::Repaired(text),
                             {{"&", "&amp;"}, {"<", "&lt;"}, {">", "&gt;"}, {"\"", "&quot;"}});
}

// Any site may frame it, since the platform is not yet known, and it has nothing to click that a
// link would not do as well. With no referrer, its form would have no origin.
HttpResponse PageOf(int status, absl::string_view body) {
  return {
      status,
      {{"Content-Type", "text/html; charset=utf-8"},
       {"Cache-Control", "no-store"},
       {"Referrer-Policy", "strict-origin"},
       {"Content-Security-Policy",
        "default-src 'none'; script-src 'self'; style-src 'unsafe-inline'; base-uri 'none'"}},
      absl::StrCat("<!doctype html><html lang=\"en\"><meta charset=\"utf-8\">"
                   "<meta name=\"viewport\" content=\"width=device-width\"><title>atwood</title>"
                   "<style>body { margin: 2rem; font: 1rem/1.5 system-ui, sans-serif } "
                   "button { padding: 0.5rem 1rem; font: inherit }</style>",
                   body, "</html>\n")};
}

}  // namespace

HttpResponse RelayPage(const Fields& data, const Fields& fields) {
  std::string form = "<form hidden method=\"post\"";
  for (const auto& [name, value] : data) {
    absl::StrAppend(&form, " data-", name, "=\"", Html(value), "\"");
  }
  form += ">";
  for (const auto& [name, value] : fields) {
    absl::StrAppend(&form, R"(<input type="hidden" name=")", Html(name), "\" value=\"", Html(value),
                    "\">");
  }
  return PageOf(200, absl::StrCat(form,
                                  "<p>This browser does not let atwood sign you in inside the "
                                  "course page.</p><button>Open in a new window</button></form>"
                                  "<noscript>atwood needs JavaScript.</noscript>"
                                  R"(<script type="module" src="../lti.js"></script>)"));
}

HttpResponse NoticePage(absl::string_view text) {
  return PageOf(200, absl::StrCat("<p>", Html(text), "</p>"));
}

HttpResponse RegisteredPage() {
  return PageOf(200,
                "<p>atwood is registered. Now turn it on in your platform.</p>"
                R"(<form hidden data-step="registered"></form>)"
                R"(<script type="module" src="../lti.js"></script>)");
}

HttpResponse Redirect(const std::string& location) {
  return {303, {{"Location", location}, {"Cache-Control", "no-store"}}};
}

}  // namespace lti_internal

HttpResponse RefusalPage(const absl::Status& status, bool was_registering) {
  const int code = absl::IsUnavailable(status)        ? 503
                   : absl::IsInternal(status)         ? 500
                   : absl::IsDataLoss(status)         ? 500
                   : absl::IsUnauthenticated(status)  ? 401
                   : absl::IsPermissionDenied(status) ? 403
                                                      : 400;
  return lti_internal::PageOf(
      code, absl::StrCat(
                R"(<p role="alert">atwood could not be )",
                was_registering ? "registered: " : "opened: ", lti_internal::Html(status.message()),
                ".</p><p>", was_registering ? "" : "Open the link in your course again. ",
                "If this keeps happening, show it to whoever runs the server.</p>"));
}

}  // namespace atwood::server
