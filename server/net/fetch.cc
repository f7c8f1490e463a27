#include "server/net/fetch.h"

#include <curl/curl.h>

#include <algorithm>
#include <memory>
#include <optional>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "server/net/origins.h"

namespace atwood::server {
namespace {

constexpr size_t kMaxUrlBytes = 8 << 10;

using CurlText = std::unique_ptr<char, decltype(&curl_free)>;

std::optional<std::string> PartOf(CURLU* url, CURLUPart part, unsigned flags = 0) {
  char* text = nullptr;
  if (curl_url_get(url, part, &text, flags) != CURLUE_OK) return std::nullopt;
  const CurlText owned(text, curl_free);
  return text;
}

// libcurl takes a length of 0 to mean that it should look for the end, so these take whole strings.
std::string Escaped(const std::string& text) {
  const CurlText escaped(curl_easy_escape(nullptr, text.c_str(), static_cast<int>(text.size())),
                         curl_free);
  return escaped == nullptr ? "" : escaped.get();
}

std::string Unescaped(std::string text) {
  std::ranges::replace(text, '+', ' ');
  int size = 0;
  const CurlText plain(
      curl_easy_unescape(nullptr, text.c_str(), static_cast<int>(text.size()), &size), curl_free);
  return {plain.get(), plain.get() + size};
}

struct Download {
  size_t most_bytes = 0;
  Fetched fetched;
};

size_t Take(char* bytes, size_t /*one*/, size_t count, void* target) {
  Download& download = *static_cast<Download*>(target);
  if (download.fetched.body.size() + count > download.most_bytes) return 0;
  download.fetched.body.append(bytes, count);
  return count;
}

size_t TakeHeader(char* bytes, size_t /*one*/, size_t count, void* target) {
  Fetched& fetched = static_cast<Download*>(target)->fetched;
  const absl::string_view line = absl::StripTrailingAsciiWhitespace({bytes, count});
  constexpr absl::string_view kLink = "link:";
  if (absl::StartsWith(line, "HTTP/")) {
    const std::vector<std::string> words = absl::StrSplit(line, absl::MaxSplits(' ', 2));
    fetched.reason = words.size() == 3 ? words[2] : std::string();
  } else if (absl::StartsWithIgnoreCase(line, kLink) && fetched.links.size() < kMostAnswerBytes) {
    absl::StrAppend(&fetched.links, fetched.links.empty() ? "" : ",", line.substr(kLink.size()));
  }
  return count;
}

}  // namespace

absl::StatusOr<std::string> OriginOf(const std::string& url) {
  const std::unique_ptr<CURLU, decltype(&curl_url_cleanup)> parsed(curl_url(), curl_url_cleanup);
  // A browser takes a backslash for a slash, and so could see another host.
  const auto fits = [](char c) { return absl::ascii_isgraph(c) && c != '\\' && c != '#'; };
  if (url.size() > kMaxUrlBytes || !std::ranges::all_of(url, fits) ||
      curl_url_set(parsed.get(), CURLUPART_URL, url.c_str(), CURLU_DISALLOW_USER) != CURLUE_OK) {
    return absl::InvalidArgumentError("is not a plain URL, such as https://HOST/PATH");
  }
  const std::string scheme = PartOf(parsed.get(), CURLUPART_SCHEME).value_or("");
  const std::string host = PartOf(parsed.get(), CURLUPART_HOST).value_or("");
  const std::optional<std::string> port =
      PartOf(parsed.get(), CURLUPART_PORT, CURLU_NO_DEFAULT_PORT);
  if (scheme != "https" && !(scheme == "http" && IsLoopbackName(host))) {
    return absl::InvalidArgumentError("must begin with https://, unless its host is loopback");
  }
  const auto origins = ParseOrigins(absl::StrCat(scheme, "://", host, port ? ":" + *port : ""));
  if (origins.ok() && origins->size() == 1) return origins->front();
  return absl::InvalidArgumentError("has a host that is not a plain name");
}

std::string EncodeForm(const Fields& fields) {
  std::string form;
  for (const auto& [name, value] : fields) {
    absl::StrAppend(&form, form.empty() ? "" : "&", Escaped(name), "=", Escaped(value));
  }
  return form;
}

std::map<std::string, std::string> DecodeForm(absl::string_view form) {
  std::map<std::string, std::string> fields;
  for (const absl::string_view field : absl::StrSplit(form, '&', absl::SkipEmpty())) {
    const std::pair<std::string, std::string> parts =
        absl::StrSplit(field, absl::MaxSplits('=', 1));
    fields.try_emplace(Unescaped(parts.first), Unescaped(parts.second));
  }
  return fields;
}

// NOLINTBEGIN(google-runtime-int): libcurl's options are longs.
absl::StatusOr<Fetched> Fetch(const std::string& url, const std::vector<std::string>& headers,
                              const std::string& body,
                              const std::function<void(void* curl)>& customize, size_t most_bytes) {
  static const CURLcode started = curl_global_init(CURL_GLOBAL_DEFAULT);
  const std::unique_ptr<CURL, decltype(&curl_easy_cleanup)> handle(
      started == CURLE_OK ? curl_easy_init() : nullptr, curl_easy_cleanup);
  if (handle == nullptr) return absl::UnavailableError("libcurl could not start");
  curl_slist* list = curl_slist_append(nullptr, "Expect:");
  for (const std::string& header : headers) curl_slist_append(list, header.c_str());
  const std::unique_ptr<curl_slist, decltype(&curl_slist_free_all)> owned(list,
                                                                          curl_slist_free_all);

  Download download = {.most_bytes = most_bytes};
  CURL* const curl = handle.get();
  curl_easy_setopt(curl, CURLOPT_URL, url.c_str());
  curl_easy_setopt(curl, CURLOPT_PROTOCOLS_STR, "http,https");
  curl_easy_setopt(curl, CURLOPT_FOLLOWLOCATION, 0L);
  curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
  curl_easy_setopt(curl, CURLOPT_TIMEOUT, static_cast<long>(absl::ToInt64Seconds(kLongestFetch)));
  curl_easy_setopt(curl, CURLOPT_USERAGENT, "atwood");  // Canvas refuses a call without one.
  curl_easy_setopt(curl, CURLOPT_HTTPHEADER, list);
  curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, Take);
  curl_easy_setopt(curl, CURLOPT_WRITEDATA, &download);
  curl_easy_setopt(curl, CURLOPT_HEADERFUNCTION, TakeHeader);
  curl_easy_setopt(curl, CURLOPT_HEADERDATA, &download);
  // Plain HTTP is for this machine, which the environment's proxy is not on.
  if (absl::StartsWithIgnoreCase(url, "http:")) curl_easy_setopt(curl, CURLOPT_PROXY, "");
  if (const char* authorities = std::getenv("SSL_CERT_FILE")) {
    curl_easy_setopt(curl, CURLOPT_CAINFO, authorities);
  }
  if (!body.empty()) {
    curl_easy_setopt(curl, CURLOPT_POSTFIELDSIZE, static_cast<long>(body.size()));
    curl_easy_setopt(curl, CURLOPT_POSTFIELDS, body.data());
  }
  if (customize) customize(curl);
  if (const CURLcode code = curl_easy_perform(curl); code != CURLE_OK) {
    return absl::UnavailableError(code == CURLE_WRITE_ERROR ? "its answer is too large"
                                                            : curl_easy_strerror(code));
  }
  long status = 0;
  curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &status);
  download.fetched.status = static_cast<int>(status);
  return std::move(download.fetched);
}
// NOLINTEND(google-runtime-int)

}  // namespace atwood::server
