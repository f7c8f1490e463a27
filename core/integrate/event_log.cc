#include "core/integrate/event_log.h"

#include <algorithm>
#include <utility>

namespace atwood::integrate_internal {

EventLog::EventLog(const Model& model, absl::Span<const Switch> switches, int columns)
    : before_(columns, 1),
      after_(columns, 1),
      known_(model.events.size()),
      met_(model.events.size()) {
  for (const Crossing& event : model.events) counts_.push_back({event.name});
  for (const Constraint& constraint : model.constraints) {
    if (constraint.kind != ConstraintKind::kInequality) continue;
    counts_.push_back({constraint.name, EventKind::kRelease});
    counts_.push_back({constraint.name, EventKind::kImpact});
  }
  first_of_switches_ = counts_.size();
  for (const Switch& each : switches) {
    if (!each.jumps) continue;
    const bool slides = each.level == Switch::Level::kRate;
    counts_.push_back({each.name, slides ? EventKind::kStick : EventKind::kSwitch});
    if (slides) counts_.push_back({each.name, EventKind::kSlip});
  }
  waiting_.reserve(counts_.size());
  if (can_happen()) first_.reserve(kEventsInSummary);
}

void EventLog::AddCrossing(int index, const Event& event, double leeway) {
  // One that has not come by now was a graze, and must not be mistaken for a later one.
  if (event.time > known_until_) known_ = met_;
  if (++met_[index] <= known_[index]) return;
  known_[index] = met_[index];
  known_until_ = std::max(known_until_, event.time + leeway);
  Add(event);
}

void EventLog::Mark() {
  for (size_t i = 0; i < met_.size(); ++i) known_[i] -= std::exchange(met_[i], 0);
}

void EventLog::DeliverOne(Batch& batch) {
  const Event event = waiting_.front();
  waiting_.erase(waiting_.begin());
  batch.events.push_back(event);
  batch.event_values.Append(after_.row(0));
  batch.event_values_before.Append(Before(event).row(0));
  ++std::ranges::find_if(counts_, [&](const EventCount& count) {
      return count.Counts(event);
    })->count;
  if (first_.size() < kEventsInSummary) first_.push_back(event);
}

// Twice its place among the counts, plus one if it is falling; its time; and an impact's impulse.
void EventLog::VisitEvent(Archive& archive, Event& event) const {
  const auto is_its = [&](const EventCount& count) { return count.Counts(event); };
  int64_t tag = 2 * (std::ranges::find_if(counts_, is_its) - counts_.begin()) +
                (event.direction == Direction::kFalling ? 1 : 0);
  archive.Integer(tag, 0, 2 * std::ssize(counts_) - 1);
  if (!archive.ok()) return;
  event.name = counts_[tag / 2].name;
  event.kind = counts_[tag / 2].kind;
  if (event.kind == EventKind::kCrossing) {
    event.direction = tag % 2 == 1 ? Direction::kFalling : Direction::kRising;
  }
  archive.Number(event.time, 0);
  if (event.kind == EventKind::kImpact) archive.Number(event.impulse);
}

void EventLog::VisitPortable(Archive& archive, bool with_first_events) {
  if (first_of_switches_ > 0) VisitEvents(archive, with_first_events);
  if (counts_.size() == first_of_switches_) return;
  archive.OptionalField(1, [&] {
    if (first_of_switches_ == 0) VisitEvents(archive, with_first_events);
    for (size_t i = first_of_switches_; i < counts_.size(); ++i) archive.Count(counts_[i].count);
  });
}

void EventLog::VisitEvents(Archive& archive, bool with_first_events) {
  for (size_t i = 0; i < first_of_switches_; ++i) archive.Count(counts_[i].count);
  std::vector<Event> none;
  std::vector<Event>& first = with_first_events || archive.reading() ? first_ : none;
  archive.Length(first, kEventsInSummary);
  for (Event& event : first) VisitEvent(archive, event);
  archive.Length(waiting_, counts_.size());
  for (Event& event : waiting_) VisitEvent(archive, event);
  for (Table* table : {&before_, &after_}) {
    if (!waiting()) break;
    std::vector<double> row(table->width());
    const Table& source = table == &before_ ? Before(waiting_.front()) : after_;
    if (!archive.reading()) std::ranges::copy(source.row(0), row.begin());
    archive.Numbers(row);
    table->Clear();
    table->Append(row);
  }
  for (int64_t& known : known_) archive.Count(known);
  archive.Number(known_until_, 0);
}

void EventLog::VisitExact(Archive& archive) {
  for (size_t i = 0; i < met_.size(); ++i) archive.Integer(met_[i], 0, known_[i]);
}

}  // namespace atwood::integrate_internal
