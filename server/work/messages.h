// The core's values as messages of the API.

#ifndef ATWOOD_SERVER_WORK_MESSAGES_H_
#define ATWOOD_SERVER_WORK_MESSAGES_H_

#include "atwood/v1/model.pb.h"
#include "atwood/v1/run.pb.h"
#include "atwood/v1/sweep.pb.h"
#include "base/diagnostic.h"
#include "core/analysis/sweep/grid.h"
#include "core/derivation/derivation.h"
#include "core/integrate/state/options.h"
#include "core/integrate/state/results.h"
#include "core/model/columns.h"
#include "core/model/model.h"
#include "core/model/values.h"

namespace atwood::server {

// The API's enums list the core's values in the same order, after their own UNSPECIFIED. Wherever
// this is used for an enum, a static_assert checks its last value.
template <typename ApiEnum, typename CoreEnum>
constexpr ApiEnum ToEnum(CoreEnum value) {
  return static_cast<ApiEnum>(static_cast<int>(value) + 1);
}

// Refuses a part of a request that is too large. `subject` begins the message: "the settings have".
absl::Status CheckBytes(absl::string_view subject, size_t bytes, size_t limit);

v1::Diagnostic ToMessage(const Diagnostic& diagnostic);
v1::Formula ToMessage(const Printed& printed);
v1::Column ToMessage(const Column& column);
v1::Quantity ToMessage(const Quantity& quantity);
v1::Preset ToMessage(const Preset& preset);
v1::Derivation ToMessage(const Derivation& derivation);
// A request with this integrator repeats the run.
v1::Integrator ToMessage(const Plan& plan);
v1::Drift ToMessage(const Drift& drift);
v1::Summary ToMessage(const Summary& summary);
v1::GridAxis ToMessage(const Axis& axis);

// Appends a series for each column of `table`.
void WriteColumns(const Table& table, google::protobuf::RepeatedPtrField<v1::Series>& columns);

// Turns rows into columns. `message` is overwritten, and its memory used again.
void WriteBatch(const Batch& batch, double time_reached, v1::Batch& message);

}  // namespace atwood::server

#endif  // ATWOOD_SERVER_WORK_MESSAGES_H_
