#include "server/commands/flags.h"

#include <cstdlib>
#include <functional>
#include <iostream>
#include <map>
#include <string>

#include "CLI/App.hpp"
#include "CLI/Config.hpp"
#include "CLI/Formatter.hpp"
#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "base/diagnostic.h"
#include "server/commands/admin_flags.h"
#include "server/commands/commands.h"
#include "server/commands/lab_link.h"
#include "server/config/quantities.h"
#include "server/config/settings.h"
#include "server/log/logging.h"

namespace atwood::server {
namespace commands_internal {
namespace {

// What was asked for: to serve, to work on keys or tokens, or to print help.
using Command = std::function<absl::Status()>;

constexpr size_t kHelpColumn = 34;
// A link opens a course, so a server for one class needs no name for it.
constexpr char kCourseOfLinks[] = "class";
constexpr char kFooter[] =
    "Each setting shows its variable and (its default). A flag wins over a variable. Any limit "
    "may\n"
    "be off. Port 0 takes any free port. The bound addresses go to standard output, and the log "
    "to\n"
    "standard error. SIGTERM drains and then stops the server; SIGINT stops it at once.";

Command Print(const std::string& text) {
  return [text] {
    std::cout << text;
    return absl::OkStatus();
  };
}

void AddSettings(CLI::App& app) {
  for (const Setting& setting : AllSettings()) {
    const std::string help = absl::StrCat(setting.meaning, "\n", setting.variable(), " (",
                                          setting.usual.empty() ? "none" : setting.usual, ")");
    CLI::Option* option =
        setting.form.empty() ? app.add_flag(setting.flag()) : app.add_option(setting.flag());
    option->description(help)->group(setting.group)->option_text(setting.form + " ");
  }
}

std::map<std::string, std::string> GivenSettings(const CLI::App& app) {
  std::map<std::string, std::string> given;
  for (const Setting& setting : AllSettings()) {
    const CLI::results_t& texts = app.get_option(setting.flag())->results();
    if (!texts.empty()) given[setting.name] = texts.back();
  }
  return given;
}

// Where a command was told to find the keys.
struct KeyPlace {
  std::string file, folder;
};

CLI::App& AddCommand(CLI::App& parent, const char* name, const char* meaning, KeyPlace& key_place) {
  CLI::App& command = *parent.add_subcommand(name, meaning);
  command.add_option("--key-file", key_place.file, "The key file, or else ATWOOD_KEY_FILE")
      ->option_text("FILE");
  command
      .add_option("--data-dir", key_place.folder, "Or a server's data folder, or ATWOOD_DATA_DIR")
      ->option_text("FOLDER");
  return command;
}

CLI::App& AddKey(CLI::App& app, KeyOptions& options, KeyPlace& key_place) {
  using enum KeyOptions::Action;
  CLI::App& key = *app.add_subcommand("key", "Make, rotate, retire or list signing keys");
  key.require_subcommand(1);
  const auto add = [&](const char* name, const char* meaning, KeyOptions::Action action) {
    return AddCommand(key, name, meaning, key_place).preparse_callback([&options, action](size_t) {
      options.action = action;
    });
  };
  const auto then = [&options](KeyOptions::Action action) {
    return [&options, action](const std::string&) { options.action = action; };
  };
  add("new", "Make a key file; never overwrites one", kNew);
  CLI::App* rotate = add("rotate", "Sign with a new key, and keep the old ones to verify", kRotate);
  CLI::Option* stage = rotate->add_flag("--stage")->description(
      "Only verify with the new key, until every replica has it");
  stage->each(then(kStage))->option_text(" ");
  rotate->add_option("--promote", options.id, "Sign with this staged key, and make no new one")
      ->each(then(kPromote))
      ->excludes(stage)
      ->option_text("ID");
  add("retire", "Remove a key, and so end all tokens that it signed", kRetire)
      ->add_option("id", options.id, "As `key list` shows it")
      ->required()
      ->option_text(" ");
  add("list", "Show each key's id, and whether it signs", kList);
  return key;
}

void AddTokenOptions(CLI::App& token, TokenOptions& options) {
  CLI::Option* subject =
      token.add_option("--subject", options.subject, "Whose token it is")->option_text("NAME");
  CLI::Option* roster = token
                            .add_option("--roster", options.roster,
                                        "A CSV or a list of subjects; - for standard input")
                            ->excludes(subject)
                            ->option_text("FILE");
  token
      .add_option("--column", options.column, "The roster's column of subjects (found by its name)")
      ->needs(roster)
      ->option_text("NAME");
  token
      .add_option("--role", options.role,
                  "student, assistant, instructor or operator (" + options.role + ")")
      ->option_text("ROLE");
  token
      .add_option_function<std::string>(
          "--course", [&options](const std::string& course) { options.course = course; },
          "The course whose assignments it opens (" + options.course.value_or("none") + ")")
      ->option_text("NAME");
  token.add_option("--expires", options.expires, "How long it lasts (" + options.expires + ")")
      ->option_text("DURATION");
  token.add_option("--quota", options.quota, "In place of a --user-* limit, such as streams=500")
      ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll)
      ->option_text("NAME=LIMIT ...");
}

CLI::App& AddLink(CLI::App& app, TokenOptions& options, std::string& url, KeyPlace& key_place) {
  CLI::App& link = AddCommand(
      app, "link", "Print a link that signs in to the lab, or one for each row of a roster",
      key_place);
  AddTokenOptions(link, options);
  link.add_option("--url", url, "The lab's address (from ATWOOD_PUBLIC_URL or ATWOOD_HTTP)")
      ->option_text("URL");
  link.footer("With neither --subject nor --roster, the link is an instructor's.");
  return link;
}

absl::StatusOr<std::string> LabUrlOfCommand(const CLI::App& link, const std::string& url,
                                            const std::string& key_file) {
  if (link.count("--url") > 0) {
    absl::StatusOr<std::string> parsed = ParseLabUrl(url);
    if (parsed.ok()) return parsed;
    return Blame("--url", parsed.status());
  }
  ATWOOD_ASSIGN_OR_RETURN(const Settings settings,
                          ResolveSettings({{"key-file", key_file}}, false));
  if (!settings.public_url.empty()) return settings.public_url;
  // A class is not at this machine, and may know it by any name.
  if (link.count("--roster") == 0 && settings.http && settings.http->port != 0) {
    return LocalUrl(*settings.http, settings.tls.has_value());
  }
  return absl::InvalidArgumentError(
      "give the lab's address, as in --url https://physics.example.edu/");
}

absl::StatusOr<TokenOrder> LinkOrder(const CLI::App& link, TokenOptions options,
                                     const std::string& url, const std::string& key_file) {
  if (link.count("--subject") + link.count("--roster") == 0) {
    if (link.count("--role") == 0) options.role = "instructor";
    options.subject = options.role;
  }
  ATWOOD_ASSIGN_OR_RETURN(TokenOrder order, ParseTokenOptions(options));
  ATWOOD_ASSIGN_OR_RETURN(order.lab_url, LabUrlOfCommand(link, url, key_file));
  return order;
}

// The flags may come before or after the command's name.
absl::StatusOr<std::string> KeyFileOfCommand(const KeyPlace& place,
                                             std::map<std::string, std::string> settings) {
  auto [path, folder] = place;
  if (const auto flag = settings.extract("key-file"); flag && path.empty()) path = flag.mapped();
  if (const auto flag = settings.extract("data-dir"); flag && folder.empty())
    folder = flag.mapped();
  if (!settings.empty()) {
    return absl::InvalidArgumentError(
        absl::StrCat("--", settings.begin()->first, " is for serving, not for this command"));
  }
  // In the order in which the server itself looks.
  if (path.empty()) path = std::string(absl::NullSafeStringView(std::getenv("ATWOOD_KEY_FILE")));
  if (folder.empty())
    folder = std::string(absl::NullSafeStringView(std::getenv("ATWOOD_DATA_DIR")));
  if (path.empty() && !folder.empty()) path = KeyFileIn(folder);
  if (path.empty()) {
    return absl::InvalidArgumentError(
        "give --key-file FILE, or set ATWOOD_KEY_FILE; or give the server's --data-dir");
  }
  ATWOOD_RETURN_IF_ERROR(CheckPath(path));
  return path;
}

absl::StatusOr<Command> ParseFlags(int argc, const char* const* argv) {
  CLI::App app("Derives equations of motion from Lagrangians, and streams their solutions.",
               "atwood-server");
  app.get_formatter()->column_width(kHelpColumn);
  app.get_formatter()->label("SUBCOMMAND", "COMMAND");
  app.option_defaults()->multi_option_policy(CLI::MultiOptionPolicy::TakeLast);
  app.set_version_flag("--version", "atwood-server " ATWOOD_VERSION, "Print the version and exit");
  const CLI::Option* is_private =
      app.add_flag("--private")
          ->description("Serve one parent process, until standard input closes");
  AddSettings(app);
  KeyPlace key_place;
  KeyOptions key_options;
  TokenOptions token_options, link_options = {.course = kCourseOfLinks};
  std::string url;
  app.group("Commands")->require_subcommand(0, 1);
  const CLI::App& key = AddKey(app, key_options, key_place);
  AddTokenOptions(
      AddCommand(app, "token", "Mint a token, or one for each row of a roster", key_place),
      token_options);
  const CLI::App& link = AddLink(app, link_options, url, key_place);
  CLI::App& health =
      *app.add_subcommand("health", "Ask whether the server at --listen is ready")->fallthrough();
  bool is_live_enough = false;
  health.add_flag("--live", is_live_enough, "Ignore whether its database answers");
  const CLI::App& new_database =
      *app.add_subcommand("new-database", "Make an empty database, where one is missing or lost")
           ->fallthrough();
  AdminFlags admin(app);
  app.footer(kFooter);
  try {
    app.parse(argc, argv);
  } catch (const CLI::CallForHelp&) {
    return Print(app.help());
  } catch (const CLI::CallForVersion& version) {
    return Print(absl::StrCat(version.what(), "\n"));
  } catch (const CLI::ParseError& error) {
    const std::vector<CLI::App*> named = app.get_subcommands();
    const std::string command = named.empty() ? "" : named.front()->get_name() + " ";
    return absl::InvalidArgumentError(absl::StrCat(absl::Utf8SafeCHexEscape(error.what()),
                                                   "; see `atwood-server ", command, "--help`"));
  }

  if (admin.parsed()) return admin.ToCommand(GivenSettings(app));
  if (app.get_subcommands().empty() || health.parsed() || new_database.parsed()) {
    ATWOOD_ASSIGN_OR_RETURN(const Settings settings,
                            ResolveSettings(GivenSettings(app), is_private->as<bool>()));
    if (health.parsed()) return [=] { return HealthCommand(settings, is_live_enough); };
    if (new_database.parsed()) return [settings] { return NewDatabaseCommand(settings); };
    return [settings] { return ServeCommand(settings); };
  }
  ATWOOD_ASSIGN_OR_RETURN(const std::string key_file,
                          KeyFileOfCommand(key_place, GivenSettings(app)));
  if (key.parsed()) return [=] { return KeyCommand(key_file, key_options); };
  ATWOOD_ASSIGN_OR_RETURN(const TokenOrder order, link.parsed()
                                                      ? LinkOrder(link, link_options, url, key_file)
                                                      : ParseTokenOptions(token_options));
  return [=] { return TokenCommand(key_file, order); };
}

}  // namespace

}  // namespace commands_internal

int RunCommandLine(int argc, const char* const* argv) {
  const auto command = commands_internal::ParseFlags(argc, argv);
  absl::Status status = command.ok() ? (*command)() : command.status();
  // Half a list of tokens on a full disk must not pass for the whole.
  if (!std::cout.flush()) status.Update(absl::DataLossError("cannot write to standard output"));
  if (status.ok()) return 0;
  FlushLog();
  std::cerr << "atwood-server: " << status.message() << '\n';
  return command.ok() ? 1 : 2;
}

}  // namespace atwood::server
