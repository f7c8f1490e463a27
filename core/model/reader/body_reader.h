// Reads `bodies`, and expands them into coordinates, named formulas and terms of the Lagrangian.

#ifndef ATWOOD_CORE_MODEL_READER_BODY_READER_H_
#define ATWOOD_CORE_MODEL_READER_BODY_READER_H_

#include "absl/status/status.h"
#include "core/model/reader/reading.h"

namespace atwood::reader_internal {

// Adds the coordinates and stand-ins of free bodies, and to `reading.definitions` the names that
// bodies give, since those and the file's own may use each other. The file's parameters,
// coordinates, constraints, frictions and definitions must be declared.
absl::Status DeclareBodies(Reading& reading);

// After the definitions and `gravity` are read.
absl::Status ReadBodies(Reading& reading);

}  // namespace atwood::reader_internal

#endif  // ATWOOD_CORE_MODEL_READER_BODY_READER_H_
