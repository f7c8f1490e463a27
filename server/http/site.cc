#include "server/http/site.h"

#include <algorithm>
#include <map>

#include "absl/time/clock.h"
#include "absl/time/time.h"
#include "server/http/connect_call.h"
#include "server/http/connect_format.h"
#include "server/http/lab_files.h"
#include "server/http/lti_endpoint.h"
#include "server/net/origins.h"

namespace atwood::server {
namespace http_internal {
namespace {

HttpResponse Preflight() {
  return {204,
          {{"Access-Control-Allow-Methods", "POST"},
           {"Access-Control-Allow-Headers",
            "Authorization, Content-Type, Content-Encoding, Connect-Content-Encoding, "
            "Connect-Accept-Encoding, Connect-Protocol-Version, Connect-Timeout-Ms, X-User-Agent"},
           {"Access-Control-Max-Age", "7200"}}};
}

class Site {
 public:
  explicit Site(Backend& backend)
      : backend_(backend), lti_(std::make_shared<LtiEndpoint>(backend)) {
    for (const Route& route : Routes()) routes_[route.path()] = &route;
  }

  void operator()(const std::shared_ptr<Exchange>& exchange) const {
    const HttpRequest& request = exchange->request();
    const std::vector<std::string>& origins = backend_.settings.http_origins;
    const absl::string_view host = request.Header("host"), origin = request.Header("origin");
    const bool listed = std::ranges::count(origins, origin) > 0;
    exchange->AddHeader("X-Content-Type-Options", "nosniff");
    // The lab reads the server's clock from this, to tell when an assignment closes.
    exchange->AddHeader(
        "Date", absl::FormatTime("%a, %d %b %Y %H:%M:%S GMT", absl::Now(), absl::UTCTimeZone()));
    if (listed) {
      exchange->AddHeader("Access-Control-Allow-Origin", std::string(origin));
      exchange->AddHeader("Access-Control-Expose-Headers", "Retry-After");
      exchange->AddHeader("Vary", "Origin");
    }
    const bool reads = request.method == "GET" || request.method == "HEAD";

    // A balancer calls these by any name, and they tell no secret.
    if (reads && (request.path == "/healthz" || request.path == "/readyz")) {
      return exchange->Respond(Health(request));
    }
    if (backend_.keys == nullptr && !IsLoopbackName(host)) {
      return Refuse(
          *exchange, "host",
          "a server without sign-in answers only to localhost and its loopback addresses");
    }
    // A browser on another machine then never loads the lab, which would send its token in clear.
    if (backend_.settings.localhost_only && !IsLoopbackName(host)) {
      return Refuse(*exchange, "host",
                    "this server was started with --localhost-only; other machines need it to have "
                    "TLS instead");
    }
    // A platform's pages post to these, and each makes its own checks.
    if (lti_->Serve(exchange)) return;
    if (!origin.empty() && !listed && !IsOwnOrigin(origin, host)) {
      return Refuse(
          *exchange, "origin",
          "pages of other origins may call this server only if --http-origins lists them");
    }
    const auto route = routes_.find(request.path);
    if (route == routes_.end()) {
      if (!reads) return exchange->Respond(PlainText(404, "There is no such call."));
      return exchange->Respond(LabFile(request, origins, lti_->FramersOf(request)));
    }
    if (request.method == "POST") return ServeCall(backend_, *route->second, exchange);
    exchange->Respond(request.method == "OPTIONS"
                          ? Preflight()
                          : HttpResponse{405, {{"Allow", "OPTIONS, POST"}}});
  }

 private:
  HttpResponse Health(const HttpRequest& request) const {
    const absl::Status admitted = backend_.tokenless.AdmitCheck(request.peer).status();
    if (!admitted.ok()) return UnaryError(admitted);
    if (backend_.draining) return PlainText(503, "draining");
    if (request.path == "/readyz" && !backend_.database_answers()) {
      return PlainText(503, "the database does not answer");
    }
    return PlainText(200, "ok");
  }

  void Refuse(Exchange& exchange, absl::string_view reason, absl::string_view message) const {
    backend_.metrics.refusals.With({reason}).Increment();
    exchange.Respond(UnaryError(absl::PermissionDeniedError(message)));
  }

  Backend& backend_;
  std::shared_ptr<LtiEndpoint> lti_;
  std::map<std::string, const Route*> routes_;
};

}  // namespace

}  // namespace http_internal

HttpHandler NewSite(Backend& backend) { return http_internal::Site(backend); }

}  // namespace atwood::server
