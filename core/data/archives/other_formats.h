// Recognises the files that students upload in place of a table, to say what each is and what to
// do.

#ifndef ATWOOD_CORE_DATA_ARCHIVES_OTHER_FORMATS_H_
#define ATWOOD_CORE_DATA_ARCHIVES_OTHER_FORMATS_H_

#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "core/data/archives/zip_archive.h"

namespace atwood::archives_internal {

// Each gives OK unless it knows the format.
absl::Status RefuseOtherFormat(absl::string_view bytes);
absl::Status RefuseOtherFormat(const ZipArchive& archive);

}  // namespace atwood::archives_internal

#endif  // ATWOOD_CORE_DATA_ARCHIVES_OTHER_FORMATS_H_
