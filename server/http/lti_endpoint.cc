#include "server/http/lti_endpoint.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "server/log/logging.h"
#include "server/net/fetch.h"
#include "server/os/guarded.h"

namespace atwood::server::http_internal {
namespace {

constexpr size_t kMaxFormBytes = 64 << 10;
// Of those whose forms have come. A launch takes some milliseconds.
constexpr int kMostOpenRequests = 512;

}  // namespace

bool LtiEndpoint::Serve(const std::shared_ptr<Exchange>& exchange) {
  const HttpRequest& request = exchange->request();
  if (std::ranges::count(kLtiPaths, request.path) == 0) return false;
  if (request.method != "POST") {
    // A launch in a query would leave its token in the logs of proxies.
    Dispatch(exchange, request.path == kLaunchPath ? "" : request.query);
    return true;
  }
  // Whichever of the form and the alarm comes first has the exchange.
  const auto settled = std::make_shared<std::atomic<bool>>(false);
  backend_.alarms.Set(Clock::now() + absl::ToChronoNanoseconds(backend_.settings.upload_time),
                      [settled, waiting = std::weak_ptr(exchange)] {
                        if (settled->exchange(true)) return;
                        if (const auto late = waiting.lock()) {
                          late->Respond(PlainText(408, "The form took too long to arrive."));
                        }
                      });
  exchange->ReadBody(kMaxFormBytes, [self = shared_from_this(), settled,
                                     exchange](absl::StatusOr<std::string> form) {
    if (settled->exchange(true)) return;
    if (!form.ok())
      return exchange->Respond(PlainText(413, "The form is too large, or broke off."));
    self->Dispatch(exchange, *std::move(form));
  });
  return true;
}

void LtiEndpoint::Dispatch(const std::shared_ptr<Exchange>& exchange, std::string form) {
  const auto work = [self = shared_from_this(), exchange, form = std::move(form)] {
    const HttpRequest& request = exchange->request();
    exchange->Respond(
        self->Conclude(request, Guarded([&] { return self->Answer(request, form); })));
    --self->open_requests_;
  };
  if (++open_requests_ <= kMostOpenRequests && backend_.blocking_threads.Start(work)) return;
  --open_requests_;
  exchange->Respond(Conclude(exchange->request(), absl::UnavailableError("the server is busy")));
}

absl::StatusOr<HttpResponse> LtiEndpoint::Answer(const HttpRequest& request,
                                                 const std::string& form) {
  const Settings& settings = backend_.settings;
  if (backend_.database == nullptr) {
    return absl::FailedPreconditionError("this server has no sign-in, which LTI needs");
  }
  std::string base_url = settings.public_url;
  if (base_url.empty()) {
    const absl::StatusOr<std::string> origin =
        OriginOf(absl::StrCat(settings.tls ? "https://" : "http://", request.Header("host")));
    if (!origin.ok()) {
      return absl::FailedPreconditionError(
          "LTI needs https; behind a proxy that ends TLS, the server needs --public-url");
    }
    base_url = *origin + "/";
  }
  const std::shared_ptr<const KeyRing> ring = backend_.keys->Current();
  return AnswerLti({request, DecodeForm(form), base_url, absl::Now(), *ring, *backend_.database,
                    platform_keys_});
}

HttpResponse LtiEndpoint::Conclude(const HttpRequest& request,
                                   absl::StatusOr<HttpResponse> response) const {
  if (response.ok()) {
    const bool has_launched = request.path == kLaunchPath && response->status == 303;
    if (has_launched) backend_.metrics.launches.With({"accepted"}).Increment();
    return *std::move(response);
  }
  const absl::Status& status = response.status();
  const bool is_ours =
      absl::IsUnavailable(status) || absl::IsInternal(status) || absl::IsDataLoss(status);
  const bool is_launch = request.path == kLoginPath || request.path == kLaunchPath;
  const bool is_registration = request.path == kRegisterPath;
  if (is_launch) backend_.metrics.launches.With({is_ours ? "failed" : "refused"}).Increment();
  Log(Level::kWarning,
      is_launch         ? "launch_refused"
      : is_registration ? "registration_refused"
                        : "lti_page_failed",
      {{"path", request.path}, {"peer", request.peer}, {"error", status.message()}});
  return RefusalPage(status, is_registration);
}

std::vector<std::string> LtiEndpoint::FramersOf(const HttpRequest& request) const {
  if (backend_.keys == nullptr || request.query.empty()) return {};
  return FramingOrigins(*backend_.keys->Current(), request.query, absl::Now());
}

}  // namespace atwood::server::http_internal
