#include "core/grading/number/instant.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "core/formula/print/print.h"
#include "core/formula/tokens/lexer.h"
#include "core/grading/exact/laws.h"

namespace atwood {
namespace {

using Kind = AskedInstant::Kind;

// A stop that comes this share of the time before the instant asked for is at that instant.
constexpr double kSameTime = 1e-12;
// A model with no duration is followed for a second, then this many times as long, and so on.
constexpr double kHorizonRatio = 100;
constexpr double kLastHorizon = 1e18;

// Every instant that has a name, under that name.
std::vector<std::pair<std::string, AskedInstant>> NamedInstants(const Model& model) {
  std::vector<std::pair<std::string, AskedInstant>> named;
  const auto add = [&](const std::string& name, absl::string_view suffix, Kind kind) {
    named.emplace_back(absl::StrCat(name, suffix), AskedInstant{.kind = kind, .name = name});
  };
  if (!model.stops.empty()) add("", "stop", Kind::kStop);
  for (const Crossing& event : model.events) add(event.name, "", Kind::kCrossing);
  for (const Stop& stop : model.stops) add(stop.name, "", Kind::kStop);
  for (const Constraint& constraint : model.constraints) {
    if (constraint.kind != ConstraintKind::kInequality) continue;
    add(constraint.name, "", Kind::kContact);
    add(constraint.name, ".release", Kind::kRelease);
    add(constraint.name, ".impact", Kind::kImpact);
    add(constraint.name, ".rebound", Kind::kRebound);
  }
  for (const Friction& friction : model.frictions) {
    add(friction.name, "", Kind::kFriction);
    add(friction.name, ".stick", Kind::kStick);
    add(friction.name, ".slip", Kind::kSlip);
  }
  for (const Expr sign : SignsOfRates(model)) {
    if (const std::optional<Printed> printed = Print(model.graph, sign)) {
      add(printed->text, ".stick", Kind::kStick);
      add(printed->text, ".slip", Kind::kSlip);
    }
  }
  return named;
}

bool Matches(const AskedInstant& instant, const Event& event) {
  if (event.name != instant.name) return false;
  switch (event.kind) {
    case EventKind::kCrossing:
      return instant.kind == Kind::kCrossing;
    case EventKind::kRelease:
      return instant.kind == Kind::kRelease || instant.kind == Kind::kContact;
    case EventKind::kImpact:
      return instant.kind == Kind::kImpact || instant.kind == Kind::kRebound ||
             instant.kind == Kind::kContact;
    case EventKind::kStick:
      return instant.kind == Kind::kStick || instant.kind == Kind::kFriction;
    case EventKind::kSlip:
      return instant.kind == Kind::kSlip || instant.kind == Kind::kFriction;
    case EventKind::kSwitch:
      break;
  }
  return false;
}

void Take(absl::Span<const double> frame, MotionToInstant& reached) {
  reached.frame.assign(frame.begin(), frame.end());
  reached.path.push_back(reached.frame);
  reached.largest.resize(frame.size());
  for (size_t i = 0; i < frame.size(); ++i) {
    reached.largest[i] = std::max(reached.largest[i], std::abs(frame[i]));
  }
}

// Takes the frames of `batch` up to the instant, and the instant too if it is one of its events.
bool TakeBatch(const Batch& batch, const AskedInstant& instant, MotionToInstant& reached) {
  const auto event =
      std::ranges::find_if(batch.events, [&](const Event& each) { return Matches(instant, each); });
  const bool found = event != batch.events.end();
  for (int i = 0; i < batch.frames.rows(); ++i) {
    if (!found || batch.frames.row(i)[0] <= event->time) Take(batch.frames.row(i), reached);
  }
  for (auto each = batch.events.begin(); each != event; ++each) {
    const auto is_like = [&](const Event& other) {
      return other.name == each->name && other.kind == each->kind;
    };
    if (each->kind != EventKind::kCrossing && std::ranges::none_of(reached.changes, is_like)) {
      reached.changes.push_back(*each);
    }
  }
  if (!found) return false;
  const bool after = instant.kind == Kind::kRebound || event->kind == EventKind::kStick ||
                     event->kind == EventKind::kSlip;
  const Table& values = after ? batch.event_values : batch.event_values_before;
  Take(values.row(static_cast<int>(event - batch.events.begin())), reached);
  return true;
}

bool EndsAt(const Summary& summary, const AskedInstant& instant, double end_time) {
  const bool stopped = summary.outcome == Outcome::kStopped;
  if (instant.kind == Kind::kStop) {
    return stopped && (instant.name.empty() || instant.name == summary.stop);
  }
  return instant.kind == Kind::kTime &&
         (summary.outcome == Outcome::kCompleted ||
          (stopped && summary.end_time >= end_time * (1 - kSameTime)));
}

// A run gives its verdict on the drift some steps late, or at its end. So a run that has reached an
// event with a drift that is in doubt is made again, to end there.
absl::Status CheckDrift(const TrueMotion& motion, const Values& values, const Run& run,
                        const MotionToInstant& reached, const SourceText& source) {
  const double drift = std::max(run.summary().drifts[0].maximum,
                                reached.largest[2 + 2 * motion.model().coordinates.size()]);
  if (drift <= kDriftInDoubt) return absl::OkStatus();
  ATWOOD_ASSIGN_OR_RETURN(Run again,
                          Run::Start(motion.system(), values, {.end_time = reached.frame[0]}));
  Batch batch = again.NewBatch(16);
  for (int64_t work = 2 * kWorkForKey; !again.finished(); batch.Clear()) {
    if (work <= 0) return TrueMotion::TooLong(source);
    work -= again.Advance(kWorkPerMillisecond, batch);
  }
  const Summary summary = again.summary();
  return summary.outcome == Outcome::kInaccurate ? TrueMotion::EndedEarly(summary, source, "")
                                                 : absl::OkStatus();
}

}  // namespace

absl::StatusOr<AskedInstant> ReadInstant(const Part& part, Setup& setup) {
  if (!part.at) return AskedInstant{.source = part.key};
  const SourceText& source = *part.at;
  const std::string text(absl::StripAsciiWhitespace(source.text));
  const std::optional<std::string> name = PlainName(text);
  std::vector<std::string> known;
  for (auto& [spelling, instant] : NamedInstants(setup.model)) {
    instant.source = source;
    if (spelling == text || spelling == name) return instant;
    known.push_back(spelling);
  }
  const absl::StatusOr<Expr> time = ReadTime(source, "`at`", setup);
  if (time.ok()) return AskedInstant{.time = *time, .source = source};
  if (!PlainName(text.substr(0, text.find('.')))) return time.status();
  std::string fix = DidYouMean(text, known);
  if (fix.empty()) {
    fix = known.empty() ? "the model has no `events` and no `stop`"
                        : "the model has " + QuotedList(known);
  }
  return BadInput(source.PlaceAt(), Quoted(text) + " is not a time, an event or a stop", fix);
}

absl::StatusOr<MotionToInstant> Reach(const TrueMotion& motion, const Values& values,
                                      const AskedInstant& instant) {
  int64_t work = kWorkForKey;
  return Reach(motion, values, instant, work);
}

absl::StatusOr<MotionToInstant> Reach(const TrueMotion& motion, const Values& values,
                                      const AskedInstant& instant, int64_t& work) {
  double end_time = values.duration.value_or(1);
  if (instant.seconds) {
    end_time = *instant.seconds;
  } else if (instant.kind == Kind::kTime) {
    ATWOOD_ASSIGN_OR_RETURN(end_time, motion.TimeOf(instant.time, instant.source, values));
  }
  const bool open_ended = instant.kind != Kind::kTime && !values.duration;
  while (true) {
    ATWOOD_ASSIGN_OR_RETURN(Run run, Run::Start(motion.system(), values, {.end_time = end_time}));
    Batch batch = run.NewBatch(16);
    MotionToInstant reached;
    while (!run.finished()) {
      if (work <= 0) return TrueMotion::TooLong(instant.source);
      batch.Clear();
      work -= run.Advance(kWorkPerMillisecond, batch);
      if (!TakeBatch(batch, instant, reached)) continue;
      ATWOOD_RETURN_IF_ERROR(CheckDrift(motion, values, run, reached, instant.source));
      return reached;
    }
    const Summary summary = run.summary();
    if (instant.kind == Kind::kStop) reached.stop = summary.stop;
    if (EndsAt(summary, instant, end_time)) return reached;
    if (!open_ended || summary.outcome != Outcome::kCompleted || end_time >= kLastHorizon) {
      return TrueMotion::EndedEarly(summary, instant.source, Quoted(instant.source.text));
    }
    end_time *= kHorizonRatio;
  }
}

}  // namespace atwood
