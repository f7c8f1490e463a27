// The small pages that a browser sees on its way through a launch. Their script is the lab's
// lti.ts.

#ifndef ATWOOD_SERVER_LTI_PAGES_H_
#define ATWOOD_SERVER_LTI_PAGES_H_

#include "server/net/exchange.h"
#include "server/net/fetch.h"

namespace atwood::server::lti_internal {

// `data` becomes data- attributes of a form, and `fields` its hidden inputs.
HttpResponse RelayPage(const Fields& data, const Fields& fields);
HttpResponse NoticePage(absl::string_view text);
// Tells the platform's page that a registration is complete.
HttpResponse RegisteredPage();
// `location` must hold only what a URL may.
HttpResponse Redirect(const std::string& location);

}  // namespace atwood::server::lti_internal

#endif  // ATWOOD_SERVER_LTI_PAGES_H_
