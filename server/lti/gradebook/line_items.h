// Describes, finds and makes the columns of a platform's gradebook, which LTI calls line items.

#ifndef ATWOOD_SERVER_LTI_GRADEBOOK_LINE_ITEMS_H_
#define ATWOOD_SERVER_LTI_GRADEBOOK_LINE_ITEMS_H_

#include <string>

#include "absl/status/statusor.h"
#include "atwood/v1/lti.pb.h"
#include "server/course/records/columns.h"
#include "server/jwt/jose.h"
#include "server/store/database.h"

namespace atwood::server {

// By its issuer or, for a site that has chosen its own, by the `url` of a column, if there is one.
bool IsCanvas(const v1::Platform& platform, const std::string& url = "");

// Whether `url` is plain enough, and short enough, to be kept as that of a column or a list of
// them.
bool IsLineItemUrl(absl::string_view url);

// Takes a column that the assignment or the link has in the platform already, and otherwise makes
// one. So it is safe to repeat, while nobody else does it at once. Fails as Ask does.
absl::StatusOr<FoundColumn> FindOrMakeColumn(Database& database, const ColumnRequest& request);

}  // namespace atwood::server

#endif  // ATWOOD_SERVER_LTI_GRADEBOOK_LINE_ITEMS_H_
