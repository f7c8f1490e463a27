// Any text is either refused clearly or is a model, which can be derived and run. The frames of
// the run are finite and in order, and each slice of it ends.

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <memory>
#include <string>
#include <utility>

#include "core/derivation/derivation.h"
#include "core/integrate/run.h"
#include "core/mechanics/system.h"
#include "core/model/model.h"
#include "core/model/reader/model_reader.h"
#include "core/model/values.h"
#include "tests/fuzz/require.h"

namespace atwood {
namespace {

// A millisecond of an ordinary build in all, which takes a small model through its first events.
constexpr int kSlices = 6;
constexpr int64_t kSliceWork = kWorkPerMillisecond / kSlices;
constexpr int kBatchCapacity = 8;

// The text's length picks the method, so that every input is a plain model file.
RunOptions OptionsFor(size_t length, const Values& values) {
  constexpr Method kMethods[] = {Method::kAuto,  Method::kGlrk4,  Method::kAuto,
                                 Method::kGauss, Method::kAuto,   Method::kRk4,
                                 Method::kAuto,  Method::kVerlet, Method::kSymplecticEuler,
                                 Method::kAuto,  Method::kEuler};
  RunOptions options = {.method = kMethods[length % std::size(kMethods)]};
  if (options.method == Method::kGauss) options.stages = 1 + length % 8;
  if (options.method != Method::kAuto) options.step = 0.05;
  if (!values.duration) options.end_time = 10;
  options.frame_interval = 0.25;
  return options;
}

void RequireFinite(const Table& table) {
  for (int i = 0; i < table.rows(); ++i) {
    Require(std::ranges::all_of(table.row(i), [](double x) { return std::isfinite(x); }),
            "every value in a batch is finite");
  }
}

void Advance(Run& run) {
  Batch batch = run.NewBatch(kBatchCapacity);
  double time = 0;
  for (int slice = 0; slice < kSlices && !run.finished(); ++slice) {
    batch.Clear();
    run.Advance(kSliceWork, batch);
    Require(batch.size() <= kBatchCapacity, "a batch keeps to its capacity");
    for (const Table* table : {&batch.frames, &batch.invariant_drifts, &batch.event_values,
                               &batch.event_values_before}) {
      RequireFinite(*table);
    }
    for (int i = 0; i < batch.frames.rows(); ++i) {
      const double previous = std::exchange(time, batch.frames.row(i)[0]);
      Require(previous <= time && time <= run.plan().end_time, "frames are in order of time");
    }
  }
  const Summary summary = run.summary();
  Require(!run.finished() || summary.end_time >= time, "no frame comes after the end");
}

absl::Status Try(const std::string& text) {
  ATWOOD_ASSIGN_OR_RETURN(Model read, ReadModel(text, "m.yaml"));
  ATWOOD_ASSIGN_OR_RETURN(const auto system, System::Compile(std::move(read)));
  const Model& model = system->model();
  const Derivation derivation = Derive(model);
  Require(derivation.equations.size() + model.bodies.size() >= model.coordinates.size() &&
              derivation.hamilton.pairs.size() == derivation.equations.size(),
          "each degree of freedom has an equation, and two of Hamilton's");
  const bool with_preset = !model.presets.empty() && text.size() % 2 == 1;
  ATWOOD_ASSIGN_OR_RETURN(const Values values,
                          ResolveValues(model, with_preset ? model.presets.back().name : ""));
  ATWOOD_ASSIGN_OR_RETURN(Run run, Run::Start(system, values, OptionsFor(text.size(), values)));
  Advance(run);
  return absl::OkStatus();
}

}  // namespace
}  // namespace atwood

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const absl::Status status = atwood::Try(std::string(data, data + size));
  if (!status.ok()) atwood::RequireClearRefusal(status);
  return 0;
}
