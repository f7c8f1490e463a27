#include "server/flags.h"

#include <sched.h>

#include "CLI/App.hpp"
#include "CLI/Config.hpp"
#include "CLI/Formatter.hpp"
#include "absl/strings/str_cat.h"

namespace atwood::server {
namespace {

constexpr int kMaxWorkers = 1024;

// The cores that this process may use, which in a container can be fewer than the machine has.
int UsableCores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof(cores), &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

absl::Status Mistake(absl::string_view flag, absl::string_view cause) {
  return absl::InvalidArgumentError(absl::StrCat(flag, ": ", cause));
}

}  // namespace

absl::StatusOr<Flags> ParseFlags(int argc, const char* const* argv) {
  Flags flags = {.workers = UsableCores(), .log_level = "info"};
  std::string listen = "127.0.0.1:50051";
  std::string metrics = "127.0.0.1:9464";

  CLI::App app("Derives equations of motion from Lagrangians, and streams their solutions.",
               "atwood-server");
  app.set_version_flag("--version", "atwood-server " ATWOOD_VERSION, "Print the version and exit");
  CLI::Option* listen_flag =
      app.add_option("--listen", listen, "HOST:PORT or unix:PATH for gRPC (" + listen + ")")
          ->option_text("ADDRESS");
  CLI::Option* metrics_flag =
      app.add_option("--metrics", metrics, "HOST:PORT for Prometheus, or off (" + metrics + ")")
          ->option_text("ADDRESS");
  app.add_option("--workers", flags.workers, "Threads that compute (one for each core)")
      ->check(CLI::Range(1, kMaxWorkers))
      ->option_text("N");
  app.add_option("--log-level", flags.log_level, "debug, info, warning, error or off (info)")
      ->check(CLI::IsMember({"debug", "info", "warning", "error", "off"}))
      ->option_text("LEVEL");
  app.add_flag("--private", flags.is_private,
               "Serve on a private socket until standard input closes")
      ->excludes(listen_flag, metrics_flag)
      ->option_text(" ");
  app.footer(
      "Port 0 takes any free port. The bound addresses go to standard output, and the log to\n"
      "standard error. SIGTERM or SIGINT stops the server. There is no sign-in and no TLS.");
  try {
    app.parse(argc, argv);
  } catch (const CLI::CallForHelp&) {
    return Flags{.reply = app.help()};
  } catch (const CLI::CallForVersion& version) {
    return Flags{.reply = absl::StrCat(version.what(), "\n")};
  } catch (const CLI::ParseError& error) {
    return absl::InvalidArgumentError(absl::StrCat(error.what(), "; see `atwood-server --help`"));
  }

  const absl::StatusOr<Address> listen_address = Address::Parse(listen);
  if (!listen_address.ok()) return Mistake("--listen", listen_address.status().message());
  flags.listen = *listen_address;
  if (metrics == "off" || flags.is_private) return flags;

  const absl::StatusOr<Address> metrics_address = Address::Parse(metrics);
  if (!metrics_address.ok()) return Mistake("--metrics", metrics_address.status().message());
  if (metrics_address->is_unix()) {
    return Mistake("--metrics", "Prometheus collects over TCP; write HOST:PORT, or off");
  }
  flags.metrics = *metrics_address;
  return flags;
}

}  // namespace atwood::server
