#include "server/lti/platform/configuration.h"

#include <algorithm>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "nlohmann/json.hpp"
#include "server/lti/platform/variables.h"

namespace atwood::server {
namespace {

constexpr char kToolName[] = "atwood";
constexpr char kToolDescription[] = "Graded problems and a lab for Lagrangian mechanics";
constexpr char kCanvasPrefix[] = "https://canvas.instructure.com/lti/";
constexpr const char* kCanvasPlacements[] = {"assignment_selection", "link_selection"};

std::vector<std::string> WantedScopes() {
  return {"https://purl.imsglobal.org/spec/lti-ags/scope/score",
          "https://purl.imsglobal.org/spec/lti-ags/scope/result.readonly",
          "https://purl.imsglobal.org/spec/lti-ags/scope/lineitem",
          "https://purl.imsglobal.org/spec/lti-ags/scope/lineitem.readonly",
          "https://purl.imsglobal.org/spec/lti-nrps/scope/contextmembership.readonly"};
}

Json WantedVariables() {
  Json variables = Json::object();
  for (const auto& [name, expression] : kCustomVariables) variables[name] = expression;
  return variables;
}

// With any port, as Moodle compares it.
std::string DomainOf(const std::string& base_url) {
  const std::vector<std::string> pieces = absl::StrSplit(base_url, '/');
  return pieces.at(2);
}

}  // namespace

std::string FamilyOf(const Json& openid) {
  const Json product =
      openid.value("https://purl.imsglobal.org/spec/lti-platform-configuration", Json::object());
  return StringMember(product, "product_family_code").value_or("");
}

Json RegistrationFor(const std::string& base_url, const Json& openid) {
  const std::string launch_url = absl::StrCat(base_url, "lti/launch");
  // A platform may refuse the whole registration for one scope that it does not have.
  std::vector<std::string> scopes = WantedScopes();
  if (const Json offered = openid.value("scopes_supported", Json()); offered.is_array()) {
    std::erase_if(scopes, [&](const std::string& scope) {
      return std::find(offered.begin(), offered.end(), scope) == offered.end();
    });
  }
  Json picking = {
      {"type", "LtiDeepLinkingRequest"}, {"target_link_uri", launch_url}, {"label", kToolName}};
  Json tool = {{"domain", DomainOf(base_url)},
               {"target_link_uri", launch_url},
               {"description", kToolDescription},
               {"custom_parameters", WantedVariables()},
               {"claims", {"iss", "sub", "name", "given_name", "family_name", "email"}}};
  if (FamilyOf(openid) == "canvas") {
    for (const char* placement : kCanvasPlacements) {
      picking["placements"].push_back(absl::StrCat(kCanvasPrefix, placement));
    }
    tool[absl::StrCat(kCanvasPrefix, "privacy_level")] = "public";
  } else {
    picking["placements"].push_back("ContentArea");
  }
  tool["messages"] = Json::array({picking});
  return {{"application_type", "web"},
          {"client_name", kToolName},
          {"response_types", Json::array({"id_token"})},
          {"grant_types", Json::array({"implicit", "client_credentials"})},
          {"token_endpoint_auth_method", "private_key_jwt"},
          {"initiate_login_uri", absl::StrCat(base_url, "lti/login")},
          {"redirect_uris", Json::array({launch_url})},
          {"jwks_uri", absl::StrCat(base_url, "lti/keys")},
          {"scope", absl::StrJoin(scopes, " ")},
          {kToolConfiguration, tool}};
}

Json CanvasKey(const std::string& base_url) {
  const std::string launch_url = absl::StrCat(base_url, "lti/launch");
  Json settings = {{"text", kToolName}};
  for (const char* placement : kCanvasPlacements) {
    settings["placements"].push_back({{"placement", placement},
                                      {"message_type", "LtiDeepLinkingRequest"},
                                      {"target_link_uri", launch_url},
                                      {"selection_width", 1100},
                                      {"selection_height", 750}});
  }
  const Json extension = {{"platform", "canvas.instructure.com"},
                          {"domain", DomainOf(base_url)},
                          {"privacy_level", "public"},
                          {"settings", settings}};
  return {{"title", kToolName},
          {"description", kToolDescription},
          {"oidc_initiation_url", absl::StrCat(base_url, "lti/login")},
          {"target_link_uri", launch_url},
          {"public_jwk_url", absl::StrCat(base_url, "lti/keys")},
          {"scopes", WantedScopes()},
          {"custom_fields", WantedVariables()},
          {"extensions", Json::array({extension})}};
}

}  // namespace atwood::server
