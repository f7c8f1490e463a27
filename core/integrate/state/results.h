// What a run produces: frames and events in batches, and a summary.

#ifndef ATWOOD_CORE_INTEGRATE_STATE_RESULTS_H_
#define ATWOOD_CORE_INTEGRATE_STATE_RESULTS_H_

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "core/model/model.h"

namespace atwood {

// Rows of numbers, all of one width.
class Table {
 public:
  Table(int width, int capacity) : width_(width) {
    values_.reserve(static_cast<size_t>(width) * capacity);
  }

  int width() const { return width_; }
  int rows() const { return rows_; }
  absl::Span<const double> row(int index) const {
    return absl::MakeConstSpan(values_).subspan(static_cast<size_t>(index) * width_, width_);
  }

  // These two allocate only beyond the capacity. The first returns a row that is still to be
  // filled.
  double* AddRow() {
    const size_t first = static_cast<size_t>(rows_++) * width_;
    if (first + width_ > values_.size()) values_.resize(first + width_);
    return values_.data() + first;
  }
  void Append(absl::Span<const double> row) { std::ranges::copy(row, AddRow()); }
  void DropRow() { --rows_; }
  void Clear() { rows_ = 0; }

 private:
  int width_;
  int rows_ = 0;
  std::vector<double> values_;  // It may go on beyond the last row.
};

// A friction sticks and slips. So does a switch such as `sign(x')`, and kSwitch is for one that
// passes from one branch to the other with a jump in the forces or the rates.
enum class EventKind { kCrossing, kRelease, kImpact, kStick, kSlip, kSwitch };

struct Event {
  absl::string_view name;  // Into the model, which the run keeps alive.
  EventKind kind = EventKind::kCrossing;
  double time = 0;
  Direction direction = Direction::kBoth;  // For a crossing, rising or falling.
  double impulse = 0;  // For an impact, the integral of the constraint's force over it.
};

// Consecutive frames and the events among them, every value finite.
struct Batch {
  int capacity;            // For frames and events together.
  Table frames;            // One value for each column.
  Table invariant_drifts;  // A row for each frame, one value for each invariant.
  std::vector<Event> events;
  Table event_values;         // A row for each event, one value for each column.
  Table event_values_before;  // The same just before each event, which differ only for a contact.

  int size() const { return frames.rows() + event_values.rows(); }
  bool full() const { return size() >= capacity; }
  void Clear() {
    frames.Clear();
    invariant_drifts.Clear();
    events.clear();
    event_values.Clear();
    event_values_before.Clear();
  }
};

enum class DriftBasis { kInitialValue, kEnergyScale, kAbsolute, kTerms };

// Drift is |value - initial_value| / divisor, with the energy taken net of work done.
struct Drift {
  std::string name;
  double initial_value = 0;
  DriftBasis basis = DriftBasis::kInitialValue;
  double divisor = 1;
  double maximum = 0;  // Over the ends of all steps and over all frames.
};

// Snapshots and the API hold these by their numbers.
enum class Outcome {
  kCompleted = 0,
  kStopped = 1,
  kSingularity = 2,
  kNotConverged = 3,
  kBadStart = 4,    // For one of many runs; a run by itself is refused instead.
  kInaccurate = 6,  // The drift shows that the motion is wrong. The API's 5 is for its quotas.
};

// No run is kInaccurate while the drift of its energy is at most this.
inline constexpr double kDriftInDoubt = 5e-7;

// How and when a run ended.
struct Ending {
  Outcome outcome = Outcome::kCompleted;
  double time = 0;
  std::string reason;  // As in Summary.
  int stop = 0;        // Among the model's, for kStopped.
};

struct EventCount {
  bool Counts(const Event& event) const {
    return name.data() == event.name.data() && kind == event.kind;
  }

  absl::string_view name;
  EventKind kind = EventKind::kCrossing;
  int64_t count = 0;
};

struct Violation {
  std::string constraint;
  double maximum =
      0;  // In the units of its function, over the ends of all steps and over all frames.
};

inline constexpr int kEventsInSummary = 100;

struct Summary {
  Outcome outcome = Outcome::kCompleted;
  std::string stop;    // The condition's name, for kStopped.
  std::string reason;  // A phrase for people, without the time: "stop `bob_at_pulley` became true".
  double end_time = 0;
  std::vector<Drift> drifts;           // The energy, then each invariant.
  std::vector<Drift> momentum_drifts;  // See RunOptions::measures_momenta.
  int64_t frames = 0;
  int64_t steps = 0;
  int64_t rejected_steps = 0;
  int64_t evaluations = 0;  // Of the equations of motion, less those for frames and events.
  std::vector<EventCount> event_counts;
  std::vector<Event> first_events;
  std::vector<Violation> violations;
  std::optional<double> impact_loss;    // The energy that impacts took, if there are inequalities.
  std::optional<double> friction_work;  // Done by the model's `friction` in sliding, if it has any.
  std::vector<std::string> notices;
};

}  // namespace atwood

#endif  // ATWOOD_CORE_INTEGRATE_STATE_RESULTS_H_
