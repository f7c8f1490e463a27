#include "server/lti/gradebook/line_items.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/time/clock.h"
#include "base/diagnostic.h"
#include "base/utf8.h"
#include "nlohmann/json.hpp"
#include "server/lti/platform/platforms.h"
#include "server/lti/platform/services.h"

namespace atwood::server {
namespace {

constexpr char kLineItemScope[] = "https://purl.imsglobal.org/spec/lti-ags/scope/lineitem";
constexpr char kOurTag[] = "atwood";
// With the rest of its key, it has to fit in an index of PostgreSQL.
constexpr size_t kMaxLineItemBytes = 1500;
constexpr size_t kMaxLabelBytes = 250;

// How well a column of the platform's list fits the request; 0 for not at all.
int Fit(const ColumnRequest& request, const Json& item) {
  const std::string url = StringMember(item, "id").value_or("");
  if (!IsLineItemUrl(url)) return 0;
  if (request.own.contains(url)) return 3;
  // A link may have been pointed at another assignment since its column was named.
  if (request.foreign.contains(url)) return 0;
  if (StringMember(item, "resourceId") == request.link.assignment) return 2;
  return !request.link.id.empty() && StringMember(item, "resourceLinkId") == request.link.id ? 1
                                                                                             : 0;
}

absl::StatusOr<std::optional<FoundColumn>> FindColumn(const v1::Platform& platform,
                                                      const ServiceAccess& access,
                                                      const ColumnRequest& request) {
  std::optional<FoundColumn> found;
  int best = 0;
  const auto take = [&](const Json& page) {
    if (!page.is_array()) return absl::FailedPreconditionError("the gradebook gave no list");
    for (const Json& item : page) {
      const int fit = Fit(request, item);
      if (fit <= best) continue;
      best = fit;
      found = {item.at("id").get<std::string>(), StringMember(item, "tag") == kOurTag};
    }
    return absl::OkStatus();
  };
  ATWOOD_RETURN_IF_ERROR(ReadPages(platform, access, "the gradebook", request.link.line_items,
                                   "application/vnd.ims.lis.v2.lineitemcontainer+json", take));
  return found;
}

absl::StatusOr<FoundColumn> MakeColumn(const v1::Platform& platform, const ServiceAccess& access,
                                       const ColumnRequest& request) {
  const PlatformLink& link = request.link;
  Json item = {{"label", utf8::Clipped(request.label, kMaxLabelBytes)},
               {"scoreMaximum", request.max_points},
               {"resourceId", link.assignment},
               {"tag", kOurTag},
               {"submissionReview", {{"custom", {{"assignment", link.assignment}}}}}};
  // Canvas refuses the id of a link that is not one of its assignments.
  if (!IsCanvas(platform, link.line_items) && !link.id.empty()) item["resourceLinkId"] = link.id;
  ATWOOD_ASSIGN_OR_RETURN(
      const std::string answer,
      Ask(platform, "the gradebook", link.line_items,
          {access.authorization, "Content-Type: application/vnd.ims.lis.v2.lineitem+json"},
          item.dump()));
  const std::string url =
      StringMember(ParseJsonObject(answer).value_or(Json::object()), "id").value_or("");
  if (IsLineItemUrl(url)) return FoundColumn{url, true};
  return absl::FailedPreconditionError("the gradebook gave no address for the new column");
}

}  // namespace

bool IsCanvas(const v1::Platform& platform, const std::string& url) {
  return absl::EndsWith(platform.issuer(), ".instructure.com") ||
         absl::StrContains(platform.auth_url(), "/api/lti/authorize") ||
         absl::StrContains(url, "/api/lti/courses/");
}

bool IsLineItemUrl(absl::string_view url) {
  return !url.empty() && url.size() <= kMaxLineItemBytes &&
         std::ranges::all_of(url, absl::ascii_isgraph);
}

absl::StatusOr<FoundColumn> FindOrMakeColumn(Database& database, const ColumnRequest& request) {
  ATWOOD_ASSIGN_OR_RETURN(const v1::Platform platform,
                          ReadPlatform(database, request.link.platform));
  ATWOOD_ASSIGN_OR_RETURN(const ServiceAccess access,
                          RequestAccess(database, platform, "make columns", kLineItemScope));
  ATWOOD_ASSIGN_OR_RETURN(std::optional<FoundColumn> found, FindColumn(platform, access, request));
  if (found) return *std::move(found);
  // Once the lease is over, another replica may be making the column.
  if (absl::Now() + 2 * kLongestFetch > request.leased_until) {
    return absl::UnavailableError("the gradebook is too slow in listing its columns");
  }
  return MakeColumn(platform, access, request);
}

}  // namespace atwood::server
