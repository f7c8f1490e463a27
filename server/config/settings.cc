#include "server/config/settings.h"

#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/strip.h"
#include "base/diagnostic.h"
#include "server/config/quantities.h"

namespace atwood::server {
namespace {

using enum Setting::InPrivate;

constexpr absl::string_view kPrefix = "ATWOOD_";

absl::Status Apply(const Setting& setting, absl::string_view source, absl::string_view text,
                   Settings& settings) {
  // To take it for "not set" would let a slip in a script turn sign-in off.
  const char* const empty = "it is empty; give it a value, or leave it out";
  return Blame(source,
               text.empty() ? absl::InvalidArgumentError(empty) : setting.apply(text, settings));
}

absl::Status Resolve(const Setting& setting, const std::map<std::string, std::string>& flags,
                     Settings& settings) {
  const Setting::InPrivate takes = settings.is_private ? setting.in_private : kFlagOrVariable;
  if (const auto flag = flags.find(setting.name); flag != flags.end()) {
    if (setting.check_flag)
      ATWOOD_RETURN_IF_ERROR(Blame(setting.flag(), setting.check_flag(flag->second)));
    if (takes != kNothing) return Apply(setting, setting.flag(), flag->second, settings);
    return absl::InvalidArgumentError(absl::StrCat("--private excludes ", setting.flag()));
  }
  if (const char* text = std::getenv(setting.variable().c_str());
      text != nullptr && takes == kFlagOrVariable) {
    return Apply(setting, setting.variable(), text, settings);
  }
  if (takes == kNothing || setting.usual.empty()) return absl::OkStatus();
  return setting.apply(setting.usual, settings);
}

absl::Status CheckTogether(const Settings& settings) {
  if (settings.tls && (settings.tls->certificate.empty() || settings.tls->key.empty())) {
    return absl::InvalidArgumentError(
        "--tls-cert (ATWOOD_TLS_CERT) and --tls-key (ATWOOD_TLS_KEY) go together; give both");
  }
  if (settings.hide_equations && settings.key_file.empty()) {
    return absl::InvalidArgumentError(
        "--hide-equations (ATWOOD_HIDE_EQUATIONS) needs --key-file, to tell who is a student");
  }
  if (settings.key_file.empty() && !settings.database_url.empty()) {
    return absl::InvalidArgumentError(
        "a database is for courses, which need --key-file (ATWOOD_KEY_FILE) to tell who is who");
  }
  if (settings.allow_anonymous && !settings.key_file.empty()) {
    return absl::InvalidArgumentError(
        "with --key-file (ATWOOD_KEY_FILE) every call needs a token, so --allow-anonymous "
        "(ATWOOD_ALLOW_ANONYMOUS) cannot hold; leave one out");
  }
  return absl::OkStatus();
}

}  // namespace

std::string Setting::flag() const { return "--" + name; }

std::string Setting::variable() const {
  return absl::StrCat(kPrefix, absl::AsciiStrToUpper(absl::StrReplaceAll(name, {{"-", "_"}})));
}

absl::StatusOr<Settings> ResolveSettings(const std::map<std::string, std::string>& flags,
                                         bool is_private) {
  Settings settings = {.is_private = is_private};
  for (const Setting& setting : AllSettings()) {
    ATWOOD_RETURN_IF_ERROR(Resolve(setting, flags, settings));
  }
  settings.makes_key =
      settings.key_file.empty() && !settings.data_directory.empty() && !settings.allow_anonymous;
  if (settings.makes_key) settings.key_file = KeyFileIn(settings.data_directory);
  ATWOOD_RETURN_IF_ERROR(CheckTogether(settings));
  return settings;
}

absl::StatusOr<Settings> ResolveStorageSettings(const std::map<std::string, std::string>& flags) {
  Settings settings;
  for (const Setting& setting : AllSettings()) {
    const std::string& name = setting.name;
    if (name != "key-file" && name != "data-dir" && name != "database-url") continue;
    ATWOOD_RETURN_IF_ERROR(Resolve(setting, flags, settings));
  }
  return settings;
}

std::string KeyFileIn(const std::string& data_directory) {
  return std::filesystem::path(data_directory) / "keys.json";
}

void WarnOfMisspeltVariables() {
  std::vector<std::string> known;
  for (const Setting& setting : AllSettings()) {
    known.push_back(setting.variable().substr(kPrefix.size()));
  }
  for (char** entry = environ; *entry != nullptr; ++entry) {
    absl::string_view name = *entry;
    name = name.substr(0, name.find('='));
    if (!absl::ConsumePrefix(&name, kPrefix) || std::ranges::count(known, name) > 0) continue;
    // Far-off names belong to the client, or come from Kubernetes for a service called atwood.
    if (const std::string hint = DidYouMean(name, known); !hint.empty()) {
      Log(Level::kWarning, "variable_ignored",
          {{"name", absl::StrCat(kPrefix, name)}, {"fix", hint}});
    }
  }
}

absl::Status CheckPath(absl::string_view text) {
  if (absl::StrContains(text, '\n') || absl::StrContains(text, "-----BEGIN") ||
      absl::StrContains(text, "\"k")) {
    return absl::InvalidArgumentError("give the path of the file, not its contents");
  }
  return absl::OkStatus();
}

}  // namespace atwood::server
