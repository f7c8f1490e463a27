// An operator's calls: which platforms may launch.

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "server/course/records/pages.h"
#include "server/lti/calls.h"
#include "server/lti/platform/platforms.h"

namespace atwood::server {
namespace {

constexpr int kMostDeployments = 1000;
constexpr int kMostPlatformsInPage = 100;

absl::Status CheckName(const char* field, const std::string& text) {
  if (CheckSubject(text).ok() && absl::StripAsciiWhitespace(text) == text) return absl::OkStatus();
  return BadInput({}, absl::StrCat("`", field,
                                   "` must have 1 to 256 bytes, with no control "
                                   "character and no space at either end"));
}

absl::StatusOr<std::string> CheckUrl(const char* field, const std::string& url) {
  absl::StatusOr<std::string> origin = OriginOf(url);
  if (origin.ok()) return origin;
  return BadInput({}, absl::StrCat("`", field, "` ", origin.status().message()));
}

}  // namespace

absl::StatusOr<v1::Platform> lti_internal::CheckedPlatform(v1::Platform platform) {
  ATWOOD_RETURN_IF_ERROR(CheckName("issuer", platform.issuer()));
  ATWOOD_RETURN_IF_ERROR(CheckName("client_id", platform.client_id()));
  if ((platform.deployment_ids().empty() && !platform.learn_from_launches()) ||
      platform.deployment_ids_size() > kMostDeployments || platform.origins_size() > kMostOrigins) {
    return BadInput({}, absl::StrCat("a platform needs 1 to ", kMostDeployments,
                                     " deployments, and may have ", kMostOrigins, " origins"));
  }
  for (const std::string& id : platform.deployment_ids()) {
    ATWOOD_RETURN_IF_ERROR(CheckName("deployment_ids", id));
  }
  ATWOOD_RETURN_IF_ERROR(CheckUrl("auth_url", platform.auth_url()).status());
  ATWOOD_RETURN_IF_ERROR(CheckUrl("token_url", platform.token_url()).status());
  ATWOOD_RETURN_IF_ERROR(CheckUrl("keys_url", platform.keys_url()).status());
  if (!platform.token_audience().empty()) {
    ATWOOD_RETURN_IF_ERROR(CheckName("token_audience", platform.token_audience()));
  }
  for (std::string& origin : *platform.mutable_origins()) {
    ATWOOD_ASSIGN_OR_RETURN(origin, CheckUrl("origins", origin));
  }
  platform.DiscardUnknownFields();
  return platform;
}

absl::StatusOr<v1::RegisterPlatformResponse> RegisterPlatform(
    const v1::RegisterPlatformRequest& request, const CourseContext& context) {
  ATWOOD_ASSIGN_OR_RETURN(const v1::Platform platform,
                          lti_internal::CheckedPlatform(request.platform()));
  const char* const sql =
      "INSERT INTO platforms (id, issuer, registration) VALUES ($1, $2, $3) "
      "ON CONFLICT (id) DO UPDATE SET registration = $3";
  ATWOOD_RETURN_IF_ERROR(
      context.database
          .Query(Access::kWrite, sql,
                 {IdOf(platform), platform.issuer(), Bytes{platform.SerializeAsString()}})
          .status());
  v1::RegisterPlatformResponse response;
  *response.mutable_platform() = platform;
  return response;
}

absl::StatusOr<v1::ListPlatformsResponse> ListPlatforms(const v1::ListPlatformsRequest& request,
                                                        const CourseContext& context) {
  ATWOOD_ASSIGN_OR_RETURN(const Page page, Page::Of(request, kMostPlatformsInPage));
  ATWOOD_ASSIGN_OR_RETURN(
      Rows rows, context.database.Query(
                     Access::kRead,
                     "SELECT id, registration FROM platforms WHERE id > $1 ORDER BY id LIMIT $2",
                     {page.after, page.limit()}));
  v1::ListPlatformsResponse response;
  response.set_next_page_token(page.Cut(rows));
  for (const Row& row : rows) response.add_platforms()->ParseFromString(row.text(1));
  return response;
}

absl::StatusOr<v1::DeletePlatformResponse> DeletePlatform(const v1::DeletePlatformRequest& request,
                                                          const CourseContext& context) {
  ATWOOD_RETURN_IF_ERROR(CheckName("issuer", request.issuer()));
  ATWOOD_RETURN_IF_ERROR(CheckName("client_id", request.client_id()));
  ATWOOD_ASSIGN_OR_RETURN(
      const Rows rows,
      context.database.Query(Access::kWrite, "DELETE FROM platforms WHERE id = $1 RETURNING 1",
                             {NameFrom({request.issuer(), request.client_id()})}));
  v1::DeletePlatformResponse response;
  response.set_found(!rows.empty());
  return response;
}

}  // namespace atwood::server
