// Any bytes are either refused as a snapshot, or give a run whose slices end and whose figures are
// finite. Random bytes would never get past the fingerprint, so the input is a list of edits to a
// true snapshot:
//
//   which run, which of its snapshots, which fidelity, then for each edit: kind, place (2), value

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "core/analysis/lyapunov/lyapunov.h"
#include "core/analysis/trust/trust.h"
#include "core/integrate/run.h"
#include "core/model/catalog.h"
#include "core/model/reader/model_reader.h"
#include "tests/fuzz/require.h"

namespace atwood {
namespace {

constexpr int kSlices = 8;
constexpr int64_t kSliceWork = kWorkPerMillisecond / 32;
constexpr int kBatchCapacity = 8;
constexpr size_t kSnapshotsOfEach = 256;
constexpr double kTrustTolerance = 1e-9;

enum class Kind { kRun, kTrust, kLyapunov };

struct Recipe {
  Kind kind;
  const char* model;
  RunOptions options;
};

template <typename T>
T Valid(absl::StatusOr<T> result) {
  Require(result.ok(), "the catalogue's runs start", result.status().message());
  return *std::move(result);
}

void RequireFinite(absl::Span<const double> values) {
  Require(std::ranges::all_of(values, [](double x) { return std::isfinite(x); }),
          "every figure is finite");
}

struct Arguments {
  explicit Arguments(const Recipe& recipe)
      : recipe(recipe),
        system(
            Valid(System::Compile(Valid(ReadModel(Valid(CatalogText(recipe.model)), "m.yaml"))))),
        values(Valid(ResolveValues(system->model()))) {}

  Recipe recipe;
  std::shared_ptr<const System> system;
  Values values;
};

// A run of any kind. A monitor's own run is restored from `beside`, which is never edited.
class Subject {
 public:
  struct Saved {
    Snapshot own, beside;
  };

  explicit Subject(const Arguments& arguments) {
    const auto& [recipe, system, values] = arguments;
    if (recipe.kind == Kind::kLyapunov) {
      lyapunov_ = Valid(LyapunovRun::Start(system, values, recipe.options));
      return;
    }
    run_ = Valid(Run::Start(system, values, recipe.options));
    if (recipe.kind == Kind::kTrust)
      monitor_ = Valid(TrustMonitor::Start(system, values, recipe.options, kTrustTolerance));
  }

  bool finished() const { return lyapunov_ ? lyapunov_->finished() : run_->finished(); }

  Saved Save() const {
    if (lyapunov_) return {lyapunov_->Save()};
    return monitor_ ? Saved{monitor_->Save(), run_->Save()} : Saved{run_->Save()};
  }

  absl::Status Restore(const Saved& saved, Fidelity fidelity) {
    if (lyapunov_) return lyapunov_->Restore(saved.own, fidelity);
    if (!monitor_) return run_->Restore(saved.own, fidelity);
    Require(run_->Restore(saved.beside, fidelity).ok(), "a true snapshot is restored");
    return monitor_->Restore(saved.own, fidelity, *run_);
  }

  // False if the monitor has not caught up, so that the run may not go on.
  bool Advance(int64_t work) {
    if (lyapunov_) {
      std::vector<LyapunovEstimate> estimates;
      lyapunov_->Advance(work, estimates);
      for (const LyapunovEstimate& each : estimates) RequireFinite({each.time, each.exponent});
      RequireFinite({lyapunov_->exponent().value_or(0), lyapunov_->uncertainty().value_or(0)});
      return true;
    }
    Batch batch = run_->NewBatch(kBatchCapacity);
    run_->Advance(work, batch);
    Require(batch.size() <= kBatchCapacity, "a batch keeps to its capacity");
    for (const Table* table : {&batch.frames, &batch.invariant_drifts, &batch.event_values,
                               &batch.event_values_before}) {
      for (int i = 0; i < table->rows(); ++i) RequireFinite(table->row(i));
    }
    for (const Event& event : batch.events) RequireFinite({event.time, event.impulse});
    for (const Drift& drift : run_->summary().drifts) RequireFinite({drift.maximum});
    if (!monitor_) return true;
    std::vector<double> errors;
    const bool caught_up = monitor_->CatchUp(*run_, batch.frames, 4 * kWorkPerMillisecond, errors);
    RequireFinite(errors);
    RequireFinite({monitor_->error(), monitor_->trusted_until()});
    return caught_up;
  }

 private:
  std::optional<Run> run_;
  std::optional<TrustMonitor> monitor_;
  std::optional<LyapunovRun> lyapunov_;
};

struct Case {
  explicit Case(const Recipe& recipe) : arguments(recipe) {
    Subject subject(arguments);
    while (snapshots.size() < kSnapshotsOfEach && !subject.finished()) {
      Require(subject.Advance(0), "a monitor keeps up with a true run");
      snapshots.push_back(subject.Save());
    }
  }

  Arguments arguments;
  std::vector<Subject::Saved> snapshots;
};

const std::vector<Case>& Cases() {
  static const std::vector<Case> kCases = [] {
    const Recipe recipes[] = {
        {Kind::kRun, "swinging-atwood-crash", {.frame_interval = 0.2}},
        {Kind::kRun, "kepler", {.frame_interval = 2}},
        {Kind::kRun, "kepler", {Method::kGlrk4, {}, 0.002}},
        {Kind::kRun, "pendulum", {Method::kVerlet, {}, 0.1}},
        {Kind::kRun, "bouncing-ball", {.frame_interval = 0.5}},
        {Kind::kRun, "slack-string", {Method::kGauss, 3, 0.1, {}, {}, 1}},
        {Kind::kRun, "chaplygin-sleigh", {Method::kRk4, {}, 0.1}},
        {Kind::kTrust, "pendulum", {.tolerance = 1e-8}},
        {Kind::kTrust, "bouncing-ball", {.frame_interval = 0.5}},
        {Kind::kLyapunov, "double-pendulum", {.tolerance = 1e-8}},
        {Kind::kLyapunov, "swinging-atwood-crash", {Method::kGlrk4, {}, 0.02}},
        {Kind::kLyapunov, "bouncing-ball", {.frame_interval = 0.5}},
    };
    return std::vector<Case>(std::begin(recipes), std::end(recipes));
  }();
  return kCases;
}

// Zero once the input has run out.
size_t TakeByte(absl::Span<const uint8_t>& input) {
  if (input.empty()) return 0;
  const uint8_t byte = input[0];
  input.remove_prefix(1);
  return byte;
}

std::string AwkwardNumber(size_t choice) {
  using Limits = std::numeric_limits<double>;
  constexpr double kSizes[] = {0,
                               Limits::denorm_min(),
                               1e-300,
                               1e-150,
                               1e-17,
                               1e-3,
                               1,
                               3,
                               1e17,
                               1e150,
                               Limits::max(),
                               Limits::infinity(),
                               Limits::quiet_NaN()};
  const double number = (choice % 2 == 0 ? 1 : -1) * kSizes[choice / 2 % std::size(kSizes)];
  return {reinterpret_cast<const char*>(&number), sizeof number};
}

void Edit(absl::Span<const uint8_t>& input, Snapshot& snapshot) {
  const size_t kind = TakeByte(input);
  std::string& bytes = kind % 2 == 0 ? snapshot.portable : snapshot.exact;
  const size_t low = TakeByte(input), high = TakeByte(input), value = TakeByte(input);
  const size_t place = (low + (high << 8)) % (bytes.size() + 1);
  switch (kind / 2 % 8) {
    case 0:
      bytes.insert(place, 1, static_cast<char>(value));
      break;
    case 1:
      bytes.erase(place, value);
      break;
    case 2:
    case 3:
    case 4:
      bytes.replace(place, 1, 1, static_cast<char>(value));
      break;
    default:
      bytes.replace(place, sizeof(double), AwkwardNumber(value));
  }
}

void Try(absl::Span<const uint8_t> input) {
  const Case& chosen = Cases()[TakeByte(input) % Cases().size()];
  Subject::Saved saved = chosen.snapshots[TakeByte(input) % chosen.snapshots.size()];
  const Fidelity fidelity = TakeByte(input) % 2 == 0 ? Fidelity::kExact : Fidelity::kFromState;
  const bool edited = !input.empty();
  while (!input.empty()) Edit(input, saved.own);

  Subject subject(chosen.arguments);
  if (const absl::Status status = subject.Restore(saved, fidelity); !status.ok()) {
    Require(edited, "a true snapshot is restored", status.message());
    Require(absl::IsInvalidArgument(status) || absl::IsFailedPrecondition(status),
            "a bad snapshot is reported as such", status.message());
    return;
  }
  for (int slice = 0; slice < kSlices; ++slice) {
    if (!subject.Advance(kSliceWork)) return;
    subject.Save();
  }
}

}  // namespace
}  // namespace atwood

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  atwood::Try({data, size});
  return 0;
}
