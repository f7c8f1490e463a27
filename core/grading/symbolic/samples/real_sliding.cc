#include "core/grading/symbolic/samples/real_sliding.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "absl/strings/str_cat.h"
#include "core/formula/parse/parser.h"
#include "core/grading/assignment/true_motion.h"
#include "core/grading/assignment/variant.h"
#include "core/grading/exact/laws.h"

namespace atwood {
namespace {

constexpr int kVariantsFollowed = 12;
constexpr int64_t kWorkForSliding = 10 * kWorkPerMillisecond;
constexpr double kSecondsWithoutDuration = 10;
// A slip is round-off if it is under this share of the largest rate, or under this in SI units,
// since every rate of a body that has never moved may be round-off.
constexpr double kStillShare = 1e-9, kStillSlip = 1e-13;

// The signs that a quantity has had.
struct SignsSeen {
  void Note(double value, double noise) {
    positive = positive || value > noise;
    negative = negative || value < -noise;
  }
  bool any() const { return positive || negative; }

  bool positive = false, negative = false;
};

// One component of a sliding velocity.
struct SlipRecord {
  Expr slip;
  Expr push;  // While it sticks, this has the sign of the slip that the friction prevents.
  SignsSeen slides, pushed;
};

bool AssumesRates(const Part& part, const Setup& setup) {
  Graph graph = setup.model.graph;
  Scope scope = setup.scope;
  return std::ranges::any_of(part.assume, [&](const SourceText& source) {
    const absl::StatusOr<Relation> relation =
        ParseRelation(source, {"an assumption"}, scope, graph);
    return relation.ok() && graph.Uses(relation->Margin(graph), kRate);
  });
}

// The outputs of `motion` are the slip and the push of each record.
void FollowOneMotion(const TrueMotion& motion, const Values& values,
                     std::vector<SlipRecord>& records) {
  absl::StatusOr<Run> run = Run::Start(
      motion.system(), values, {.end_time = values.duration.value_or(kSecondsWithoutDuration)});
  if (!run.ok()) return;
  const size_t n = motion.model().coordinates.size();
  Batch batch = run->NewBatch(64);
  double fastest = 0;
  for (int64_t work = kWorkForSliding; !run->finished() && work > 0;) {
    batch.Clear();
    work -= 1 + run->Advance(kWorkPerMillisecond, batch);
    for (int i = 0; i < batch.frames.rows(); ++i) {
      const absl::Span<const double> frame = batch.frames.row(i);
      for (const double rate : frame.subspan(1 + n, n)) fastest = std::max(fastest, std::abs(rate));
      const absl::Span<const double> outputs = frame.last(2 * records.size());
      for (size_t k = 0; k < records.size(); ++k) {
        records[k].slides.Note(outputs[2 * k], std::max(kStillShare * fastest, kStillSlip));
        records[k].pushed.Note(outputs[2 * k + 1], 0);
      }
    }
  }
}

// Returns false if there is no motion to follow.
bool FollowMotions(const Assignment& assignment, const Part& part, const Setup& setup,
                   std::vector<SlipRecord>& records) {
  std::vector<NamedFormula> outputs;
  for (const SlipRecord& record : records) {
    outputs.insert(outputs.end(),
                   {{"slip", part.key, record.slip}, {"push", part.key, record.push}});
  }
  const absl::StatusOr<TrueMotion> motion = TrueMotion::Make(part, setup, std::move(outputs), {});
  if (!motion.ok()) return false;
  for (int i = 0; i <= (assignment.vary.empty() ? 0 : kVariantsFollowed); ++i) {
    const auto variant = DrawVariant(assignment, i == 0 ? "" : absl::StrCat("sliding-", i));
    if (!variant.ok()) continue;
    const absl::StatusOr<Values> values = motion->ValuesFor(*variant);
    if (values.ok()) FollowOneMotion(*motion, *values, records);
  }
  return std::ranges::any_of(
      records, [](const SlipRecord& each) { return each.slides.any() || each.pushed.any(); });
}

void AddIfOneWay(const SlipRecord& record, Graph& graph, std::vector<Expr>& slips) {
  const SignsSeen& seen = record.slides.any() ? record.slides : record.pushed;
  if (seen.positive == seen.negative) return;
  slips.push_back(seen.positive ? record.slip : graph.Neg(record.slip));
}

}  // namespace

std::vector<Expr> FollowRealSliding(const Assignment& assignment, const Part& part, Setup& setup) {
  if (part.kind == PartKind::kLagrangian || part.kind == PartKind::kHamiltonian ||
      !part.about.empty()) {
    return {};
  }
  Model& model = setup.model;
  Graph& g = model.graph;
  std::vector<SlipRecord> records;
  for (const Friction& friction : model.frictions) {
    for (size_t k = 0; k < friction.slip.size(); ++k) {
      records.push_back({friction.slip[k], g.Neg(friction.forces[k])});
    }
  }
  for (const Expr sign : SignsOfRates(model)) records.push_back({g[sign].a, sign});
  if (records.empty() || AssumesRates(part, setup) ||
      !FollowMotions(assignment, part, setup, records)) {
    return {};
  }

  std::vector<Expr> slips;
  std::vector<Friction> sliding;
  auto record = records.begin();
  for (const Friction& friction : model.frictions) {
    const auto first = std::exchange(record, record + std::ssize(friction.slip));
    const bool holds =
        std::none_of(first, record, [](const SlipRecord& each) { return each.slides.any(); });
    const bool leaves_motion =
        model.constraints.size() + friction.slip.size() < model.coordinates.size();
    const bool asks_for_value =
        part.kind == PartKind::kFormula || part.kind == PartKind::kCondition;
    if (!holds || !(leaves_motion || asks_for_value)) {
      sliding.push_back(friction);
      if (friction.slip.size() == 1) AddIfOneWay(*first, g, slips);
      continue;
    }
    for (size_t k = 0; k < friction.slip.size(); ++k) {
      model.constraints.push_back({.name = g.NameOf(friction.forces[k]),
                                   .key = friction.key,
                                   .force = friction.forces[k],
                                   .kind = ConstraintKind::kVelocity,
                                   .left = friction.slip[k],
                                   .function = friction.slip[k]});
    }
  }
  model.frictions = std::move(sliding);
  for (; record != records.end(); ++record) AddIfOneWay(*record, g, slips);
  return slips;
}

}  // namespace atwood
