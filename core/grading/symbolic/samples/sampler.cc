#include "core/grading/symbolic/samples/sampler.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "core/formula/parse/parser.h"
#include "core/grading/symbolic/samples/draws.h"
#include "core/grading/symbolic/samples/motion_states.h"
#include "core/grading/symbolic/samples/projection.h"

namespace atwood {
namespace {

using samples_internal::Draws;
using samples_internal::MotionStates;
using samples_internal::SeededRandom;
using Spread = Draws::Spread;

constexpr int64_t kWork = 24'000'000;
constexpr int kMostFailuresInARow = 160, kMostOrderOneFailures = 40, kStatesTried = 12;
// For states that are exact, and for those that come from arithmetic in doubles.
constexpr double kFine = 1e-11, kCoarse = 1e-7;

// Which inequalities are closed, and whether their forces have to push.
struct Contact {
  enum { kAll, kOne, kNone } closed;
  bool pushing = false;
};

bool IsInequality(const Constraint& constraint) {
  return constraint.kind == ConstraintKind::kInequality;
}

class Sampler {
 public:
  Sampler(const Assignment& assignment, const Setup& setup, Graph& graph, const Laws& laws,
          const LawSolver& dynamics, const SamplePlan& plan, const Margins& margins,
          std::optional<MotionStates> motions)
      : setup_(setup),
        model_(setup.model),
        dynamics_(dynamics),
        plan_(plan),
        motions_(std::move(motions)),
        draws_(assignment, setup, random_),
        positions_(graph, laws.gaps, EachCoordinate(model_, &Coordinate::position)),
        rates_(graph, laws.gap_rates, EachCoordinate(model_, &Coordinate::rate)),
        ties_(graph, setup.ties),
        derivations_(graph, plan.derivations),
        keys_(graph, plan.keys),
        margins_(graph, margins.formulas),
        strict_(margins.strict),
        frequencies_(plan.needs_frequencies ||
                     std::ranges::any_of(
                         graph.Beneath(margins.formulas),
                         [&](Expr e) { return std::ranges::count(setup.frequencies, e) > 0; })),
        precision_(motions_ || frequencies_ ? kCoarse : kFine) {}

  SampleSet Draw() {
    KeepToOneSide();
    SampleSet set{.branches = dynamics_.branches() || keys_.branches() || derivations_.branches() ||
                              frequencies_ || motions_,
                  .precision = precision_};
    if (std::ranges::none_of(model_.constraints, IsInequality)) {
      set.all = DrawWith({Contact::kAll});
      return set;
    }
    if (plan_.always_open) {
      set.all = DrawWith({Contact::kNone});
      if (set.all.size() >= kFewestSamples) return set;
    }
    for (const Contact contact : {Contact{Contact::kAll, true}, Contact{Contact::kOne, true},
                                  Contact{Contact::kAll}, Contact{Contact::kOne}}) {
      set.all = DrawWith(contact);
      if (set.all.size() < kFewestSamples) continue;
      if (plan_.always_closed || !set.all.front().freedoms.empty()) return set;
    }
    set.all = DrawWith({Contact::kNone});
    return set;
  }

  bool spent() const { return allowance_.spent(); }

 private:
  // A motion cannot pass a value at which the laws are singular, as they are at a radius of zero.
  void KeepToOneSide() {
    std::optional<Point> point = DrawParameters(0, Spread::kNarrow);
    if (!point) return;
    const std::vector<bool> closed = Closing({Contact::kNone});
    draws_.State(0, Spread::kWide, *point);
    const auto is_regular = [&](Point at) {
      return dynamics_.Solve(at, closed, allowance_).has_value();
    };
    if (!is_regular(*point)) return;
    for (size_t i = 0; i < model_.coordinates.size() && !spent(); ++i) {
      Point at_zero = *point;
      Assign(model_.graph, {model_.coordinates[i].position}, {Ball()}, at_zero);
      if (!is_regular(std::move(at_zero)) && !spent()) draws_.KeepSign(i);
    }
  }

  std::vector<Sample> DrawWith(Contact contact) {
    allowance_ = Allowance(contact.pushing ? kWork / 2 : kWork);
    std::vector<Sample> samples;
    int failures = 0, order_one_failures = 0;
    const size_t order_one_period = draws_.HasExtremes() ? 2 : motions_ ? kMostSamples : 3;
    while (samples.size() < kMostSamples && failures < kMostFailuresInARow && !spent()) {
      const bool order_one = (samples.size() / 2 + 1) % order_one_period == 0 &&
                             order_one_failures < kMostOrderOneFailures;
      std::vector<Sample> pair =
          order_one ? DrawPair(contact, 0, Spread::kOrderOne)
                    : DrawPair(contact, failures, motions_ ? Spread::kNarrow : Spread::kWide);
      int& count = order_one ? order_one_failures : failures;
      count = pair.size() == 2 ? count / 2 : count + 1;
      if (pair.size() == 2) std::ranges::move(pair, std::back_inserter(samples));
    }
    return samples;
  }

  std::vector<Sample> DrawPair(Contact contact, int failures, Spread spread) {
    std::vector<Sample> pair;
    const std::optional<Point> parameters = DrawParameters(failures, spread);
    if (!parameters) return pair;
    const auto keep = [&](Sample sample) {
      if (Complete(sample, contact.pushing) && !spent()) pair.push_back(std::move(sample));
    };
    if (motions_) {
      for (Point& point : motions_->Along(*parameters, allowance_)) {
        Sample sample{.point = std::move(point)};
        if (FindContact(sample, contact)) keep(std::move(sample));
      }
      return pair;
    }
    for (int i = 0; i < kStatesTried && pair.size() < 2; ++i) {
      const std::optional<Point> point =
          plan_.variables.empty() ? parameters : DrawParameters(failures, spread, &*parameters);
      if (!point) continue;
      Sample sample{.point = *point, .closed = Closing(contact)};
      draws_.State(failures, spread, sample.point);
      if (Constrain(sample)) keep(std::move(sample));
    }
    return pair;
  }

  // With `kept`, only the plan's variables are drawn anew.
  std::optional<Point> DrawParameters(int failures, Spread spread, const Point* kept = nullptr) {
    Point point(model_.graph.symbol_count());
    allowance_.Spend(static_cast<int64_t>(point.size()) * kStatesTried);
    Row values;
    for (const double value : draws_.Parameters(failures, spread)) {
      values.emplace_back(value);
    }
    if (kept != nullptr) {
      Row mixed = ValuesOf(model_.graph, model_.parameter_symbols, *kept);
      for (const size_t i : plan_.variables) mixed[i] = values[i];
      values = std::move(mixed);
    }
    Assign(model_.graph, model_.parameter_symbols, values, point);
    values = ties_.At(point, allowance_);
    for (size_t i = 0; i < values.size(); ++i) {
      const bool tied = setup_.ties[i] != model_.parameter_symbols[i];
      const bool flipped = values[i].value() * setup_.values.parameters[i].value < 0;
      if (!values[i].finite() || (tied && flipped)) return std::nullopt;
    }
    Assign(model_.graph, model_.parameter_symbols, values, point);
    if (frequencies_) {
      // The eigenvalues are not found in balls, so their work is counted here.
      const auto modes = static_cast<int64_t>(setup_.frequencies.size());
      allowance_.Spend(1000 + 20 * modes * modes * modes);
      Row found = setup_.frequency_finder.Frequencies(point, allowance_);
      found.resize(setup_.frequencies.size(), Ball::Undefined());
      Assign(model_.graph, setup_.frequencies, found, point);
    }
    return point;
  }

  std::vector<bool> Closing(Contact contact) {
    std::vector<bool> closed;
    std::vector<size_t> inequalities;
    for (const Constraint& constraint : model_.constraints) {
      if (IsInequality(constraint)) inequalities.push_back(closed.size());
      closed.push_back(!IsInequality(constraint) || contact.closed == Contact::kAll);
    }
    if (contact.closed == Contact::kOne) {
      closed[inequalities[random_.Below(inequalities.size())]] = true;
    }
    return closed;
  }

  bool Constrain(Sample& sample) {
    if (sample.closed.empty()) return true;
    if (!positions_.Apply(sample.closed, sample.point, allowance_)) return false;
    const Row gaps = positions_.ValuesAt(sample.point, allowance_);
    for (size_t k = 0; k < gaps.size(); ++k) {
      if (!sample.closed[k] && (gaps[k].lost() || !(gaps[k].value() > 0))) return false;
    }
    return rates_.Apply(sample.closed, sample.point, allowance_);
  }

  // Sets what is closed from the state, and returns whether that is as much as `contact` asks for.
  bool FindContact(Sample& sample, Contact contact) {
    const Row gaps = positions_.ValuesAt(sample.point, allowance_);
    bool all = true, any = false;
    for (size_t k = 0; k < gaps.size(); ++k) {
      const bool inequality = IsInequality(model_.constraints[k]);
      sample.closed.push_back(!inequality || gaps[k].lost());
      all = all && sample.closed.back();
      any = any || (inequality && sample.closed.back());
    }
    return contact.closed == Contact::kAll ? all : any || contact.closed == Contact::kNone;
  }

  // Fills in all but the state, and returns whether the sample is of use.
  bool Complete(Sample& sample, bool pushing) {
    const std::optional<Echelon> laws = dynamics_.Solve(sample.point, sample.closed, allowance_);
    if (!laws) return false;
    sample.rank = laws->rank();
    const Row unknowns = dynamics_.Read(sample.point);
    const size_t n = model_.coordinates.size();
    for (size_t k = 0; pushing && k < sample.closed.size(); ++k) {
      const Ball& force = unknowns[n + k];
      if (IsInequality(model_.constraints[k]) && force.value() < 0 && !force.lost()) return false;
    }
    const std::vector<double> scales = Scales(sample.point, unknowns);
    for (size_t j = 0; j < unknowns.size(); ++j) {
      if (!IsPrecise(unknowns[j], scales[j])) return false;
    }
    // Forces that the laws leave open may be anything.
    sample.point = dynamics_.Moved(std::move(sample.point), Mix(laws->NullSpace(), scales));
    Assign(model_.graph, plan_.derived, derivations_.At(sample.point, allowance_), sample.point);
    for (const Expr symbol : plan_.arbitrary) {
      Assign(model_.graph, {symbol}, {Ball(random_.SignedOctaves(-1, 1))}, sample.point);
    }
    const Row margins = margins_.At(sample.point, allowance_);
    for (size_t k = 0; k < margins.size(); ++k) {
      if (margins[k].lost() ? strict_[k] : !(margins[k].value() > 0)) return false;
    }
    const auto is_known = [&](const Ball& key) {
      return key.finite() && (key.lost() || IsPrecise(key, key.size()));
    };
    if (!std::ranges::all_of(keys_.At(sample.point, allowance_), is_known)) return false;
    Bound(sample, scales);
    return true;
  }

  bool IsPrecise(const Ball& ball, double scale) const {
    return ball.radius() <= precision_ / 16 * scale;
  }

  // A size for each unknown that does not vanish when the unknown does.
  std::vector<double> Scales(const Point& point, const Row& unknowns) const {
    std::vector<double> scales;
    for (size_t j = 0; j < unknowns.size(); ++j) {
      double scale = unknowns[j].size();
      if (j < model_.coordinates.size()) {
        const Coordinate& q = model_.coordinates[j];
        scale += LargestOf(ValuesOf(model_.graph, {q.position, q.rate}, point));
      }
      const double otherwise = AllLost(unknowns) ? 1 : LargestOf(unknowns);
      scales.push_back(scale > 4 * unknowns[j].radius() ? scale : otherwise);
    }
    return scales;
  }

  Row Mix(const std::vector<Row>& basis, const std::vector<double>& scales) {
    Row sum(scales.size());
    for (const Row& vector : basis) {
      double length = 0;
      for (size_t j = 0; j < sum.size(); ++j)
        length = std::max(length, vector[j].size() / scales[j]);
      const Ball weight(random_.SignedOctaves(-1, 1) / length);
      for (size_t j = 0; j < sum.size(); ++j) sum[j] += weight * vector[j];
    }
    return sum;
  }

  void Bound(Sample& sample, const std::vector<double>& scales) {
    const int n = static_cast<int>(model_.coordinates.size());
    Echelon displacements(n), changes(static_cast<int>(scales.size()));
    sample.bounds = dynamics_.ConstraintRows(sample.point, allowance_);
    for (size_t k = 0; k < sample.bounds.size(); ++k) {
      Row& row = sample.bounds[k];
      if (sample.closed[k]) {
        displacements.Add(row, allowance_);
      } else {
        row = Row(scales.size());
        row[n + k] = Ball(1);
      }
      changes.Add(row, allowance_);
    }
    sample.freedoms = displacements.NullSpace();
    sample.offset = Mix(changes.NullSpace(), scales);
    sample.direction = Mix(changes.NullSpace(), scales);
  }

  const Setup& setup_;
  const Model& model_;
  const LawSolver& dynamics_;
  const SamplePlan& plan_;
  std::optional<MotionStates> motions_;
  SeededRandom random_;
  Draws draws_;
  const Projection positions_, rates_;
  const Circuit ties_, derivations_, keys_, margins_;
  const std::vector<bool> strict_;
  const bool frequencies_;
  const double precision_;
  Allowance allowance_{kWork};
};

}  // namespace

absl::StatusOr<Margins> AssumedMargins(const Part& part, const Setup& setup, Graph& graph) {
  Margins margins;
  Scope scope = setup.scope;
  for (const SourceText& source : part.assume) {
    ATWOOD_ASSIGN_OR_RETURN(const Relation relation,
                            ParseRelation(source, {"an assumption"}, scope, graph));
    if (relation.kind == Relation::Kind::kEqual) {
      return BadInput(source.PlaceAt(), "`assume` takes inequalities",
                      "tie or fix a parameter under `given`");
    }
    margins.formulas.push_back(relation.Margin(graph));
    margins.strict.push_back(!relation.inclusive);
  }
  return margins;
}

absl::StatusOr<Margins> MarginsOf(const Part& part, const Setup& setup, Graph& graph) {
  ATWOOD_ASSIGN_OR_RETURN(Margins margins, AssumedMargins(part, setup, graph));
  for (const Stop& stop : setup.model.stops) margins.formulas.push_back(graph.Neg(stop.excess));
  margins.strict.resize(margins.formulas.size(), false);
  if (!part.over_motion) return margins;
  // The laws are those of sliding, and a motion may stick.
  for (const Friction& friction : setup.model.frictions) {
    if (!friction.kinetic.is_zero()) margins.formulas.push_back(SquaredSlip(friction, graph));
  }
  for (const Expr sign : SignsOfRates(setup.model)) {
    margins.formulas.push_back(graph.Pow(graph[sign].a, 2));
  }
  margins.strict.resize(margins.formulas.size(), true);
  return margins;
}

absl::StatusOr<SampleSet> DrawSamples(const Assignment& assignment, const Part& part,
                                      const Setup& setup, Graph& graph, const Laws& laws,
                                      const LawSolver& dynamics, const SamplePlan& plan) {
  ATWOOD_ASSIGN_OR_RETURN(const Margins margins, MarginsOf(part, setup, graph));
  std::optional<MotionStates> motions;
  if (part.over_motion) {
    ATWOOD_ASSIGN_OR_RETURN(motions, MotionStates::Make(assignment, setup));
  }
  if (!plan.slips.empty()) {
    Margins one_way = margins;
    one_way.formulas.insert(one_way.formulas.end(), plan.slips.begin(), plan.slips.end());
    one_way.strict.resize(one_way.formulas.size(), true);
    SampleSet samples =
        Sampler(assignment, setup, graph, laws, dynamics, plan, one_way, motions).Draw();
    if (samples.all.size() >= kFewestSamples && !graph.exhausted()) return samples;
  }
  Sampler sampler(assignment, setup, graph, laws, dynamics, plan, margins, std::move(motions));
  if (graph.exhausted()) return TooLarge(setup.model);
  SampleSet samples = sampler.Draw();
  if (samples.all.size() >= kFewestSamples) return samples;
  return BadInput(part.key.PlaceAt(),
                  sampler.spent()
                      ? "finding states to try answers at takes more work than one part is allowed"
                      : "no states were found to try answers at",
                  "check that the constraints and `assume` can hold where no `stop` does, that the "
                  "laws fix the accelerations there, and that `answer` is real");
}

}  // namespace atwood
