// The constants of the methods, such as their coefficients. They are the same for every model, so
// the process has one copy of them, which instructions read as if it were more registers.

#ifndef ATWOOD_CORE_KERNEL_TAPE_SHARED_CONSTANTS_H_
#define ATWOOD_CORE_KERNEL_TAPE_SHARED_CONSTANTS_H_

#include <optional>

#include "absl/types/span.h"
#include "core/kernel/tape/tape.h"

namespace atwood {

// The index of the first as a register. Its offset is the top bit of an operand.
inline constexpr int kFirstSharedConstant = 1 << 25;
static_assert(OffsetOf(kFirstSharedConstant) == 1U << 31);
// Several times what all the methods together need.
inline constexpr int kMostSharedConstants = 8192;

// They never move, and one that has been given out never changes.
const Lanes* SharedConstants();

// Registers that hold `rows`, and must not be written. Nothing if there is no more room.
// Thread-safe.
std::optional<Block> ShareConstants(absl::Span<const Lanes> rows);

}  // namespace atwood

#endif  // ATWOOD_CORE_KERNEL_TAPE_SHARED_CONSTANTS_H_
