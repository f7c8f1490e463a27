// What an operator does with learning platforms.

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "base/diagnostic.h"
#include "client/cli/course/commands.h"
#include "client/cli/course/terms.h"
#include "client/cli/grade/course_session.h"
#include "client/cli/terminal/console.h"
#include "client/cli/terminal/text.h"

namespace atwood::cli::course_internal {
namespace {

using client::Courses;

std::string PlatformText(const v1::Platform& platform) {
  Rows rows = {
      {"issuer", platform.issuer()},
      {"client id", platform.client_id()},
      {"deployments",
       platform.learn_from_launches() ? "any" : absl::StrJoin(platform.deployment_ids(), " ")},
      {"auth URL", platform.auth_url()},
      {"token URL", platform.token_url()},
      {"token audience", platform.token_audience()},
      {"keys URL", platform.keys_url()},
      {"other origins", absl::StrJoin(platform.origins(), " ")}};
  std::erase_if(rows, [](const auto& row) { return row[1].empty(); });
  return Aligned(rows);
}

}  // namespace

absl::Status AddPlatformCommand(const PlatformOptions& options) {
  v1::RegisterPlatformRequest request;
  v1::Platform& platform = *request.mutable_platform();
  const auto or_canvas = [&](const std::string& given, const char* hosted) {
    return given.empty() && options.is_canvas ? hosted : given;
  };
  platform.set_learn_from_launches(options.is_canvas);
  platform.set_issuer(or_canvas(options.issuer, "https://canvas.instructure.com"));
  platform.set_client_id(options.client_id);
  platform.mutable_deployment_ids()->Add(options.deployments.begin(), options.deployments.end());
  platform.set_auth_url(
      or_canvas(options.auth_url, "https://sso.canvaslms.com/api/lti/authorize_redirect"));
  platform.set_token_url(
      or_canvas(options.token_url, "https://sso.canvaslms.com/login/oauth2/token"));
  platform.set_keys_url(
      or_canvas(options.keys_url, "https://sso.canvaslms.com/api/lti/security/jwks"));
  platform.set_token_audience(options.token_audience);
  platform.mutable_origins()->Add(options.origins.begin(), options.origins.end());
  if (!options.is_canvas &&
      (options.issuer.empty() || options.deployments.empty() || options.auth_url.empty() ||
       options.token_url.empty() || options.keys_url.empty())) {
    return BadInput({},
                    "--issuer, --deployment, --auth-url, --token-url and --keys-url are required",
                    "or give --canvas, or use `atwood platform invite`");
  }
  const auto response = CallOnce(options, &Courses::RegisterPlatform, request);
  return response.ok() ? Print(PlatformText(response->platform())) : response.status();
}

absl::Status InvitePlatformCommand(const PlatformOptions& options) {
  v1::InvitePlatformRequest request;
  request.set_days(options.days);
  request.set_tool_url(options.tool_url);
  request.set_issuer(options.issuer);
  ATWOOD_ASSIGN_OR_RETURN(const auto response,
                          CallOnce(options, &Courses::InvitePlatform, request));
  if (absl::StartsWith(response.url(), "/")) {
    return BadInput({}, "the server has no --public-url", "give the lab's address as --tool-url");
  }
  return Print(absl::StrCat(
      response.url(),
      "\n\nGive this address to the platform's administrator alone. It works once, until ",
      TimeText(response.expire_time()), ".\n"));
}

absl::Status ListPlatformsCommand(const PlatformOptions& options) {
  ATWOOD_ASSIGN_OR_RETURN(const auto list,
                          ListWhole(options, &Courses::ListPlatforms, v1::ListPlatformsRequest()));
  std::string text;
  for (const v1::Platform& each : list.platforms()) {
    text += (text.empty() ? "" : "\n") + PlatformText(each);
  }
  return Print(text.empty() ? "No platform is registered.\n" : text);
}

absl::Status RemovePlatformCommand(const PlatformOptions& options) {
  v1::DeletePlatformRequest request;
  request.set_issuer(options.issuer);
  request.set_client_id(options.client_id);
  const auto response = CallOnce(options, &Courses::DeletePlatform, request);
  if (!response.ok() || response->found()) return response.status();
  return absl::NotFoundError(
      "no platform has that issuer and client id; see `atwood platform list`");
}

}  // namespace atwood::cli::course_internal
