// Finds a roster's header, and what each of its columns holds.

#ifndef ATWOOD_SERVER_AUTH_ROSTER_COLUMNS_H_
#define ATWOOD_SERVER_AUTH_ROSTER_COLUMNS_H_

#include <cstddef>
#include <cstdint>
#include <optional>

#include "absl/status/statusor.h"
#include "base/csv.h"
#include "server/auth/roster/person.h"

namespace atwood::server::roster_internal {

// Every row's cell in this column is empty.
inline constexpr size_t kNoColumn = SIZE_MAX;

struct Layout {
  Person PersonIn(const text::Row& row) const;

  std::optional<size_t> header;  // An index of a row. A bare list has none.
  // Indices of cells.
  size_t subject = 0, role = kNoColumn, status = kNoColumn;
  size_t name = kNoColumn, given_name = kNoColumn, family_name = kNoColumn;
  size_t email = kNoColumn, number = kNoColumn, login = kNoColumn, section = kNoColumn;
  size_t canvas_id = kNoColumn;
};

// `rows` is not empty. `column` is the heading of the subjects, or empty for the usual ones.
absl::StatusOr<Layout> FindLayout(absl::Span<const text::Row> rows, absl::string_view column);

}  // namespace atwood::server::roster_internal

#endif  // ATWOOD_SERVER_AUTH_ROSTER_COLUMNS_H_
