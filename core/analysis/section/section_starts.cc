#include "core/analysis/section/section_starts.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "core/mechanics/equations/program.h"

namespace atwood::section_internal {
namespace {

// A grid that cannot be searched with this much is let through, and its points speak for
// themselves.
constexpr int64_t kGridWork = 200 * kWorkPerMillisecond;

std::string Joules(double energy) { return absl::StrFormat("%.10g J", energy); }

// It is read as one more parameter, so that it may use the others, and `energy` for the start's
// own.
absl::StatusOr<double> ReadEnergy(const Model& model, const Values& values, double own,
                                  const std::string& text) {
  if (text.empty()) return own;
  Model names{
      .graph = model.graph, .coordinates = model.coordinates, .definitions = model.definitions};
  for (const Quantity& parameter : values.parameters) {
    names.parameters.push_back({parameter.name, {}, {absl::StrFormat("%.17g", parameter.value)}});
  }
  names.parameters.push_back({"energy", {}, {absl::StrFormat("%.17g J", own)}});
  ATWOOD_ASSIGN_OR_RETURN(const ValueRules rules, ValueRules::Make(names, "", {}));
  ATWOOD_ASSIGN_OR_RETURN(const std::vector<double> energy, rules.Read("energy", {text}));
  return energy[0];
}

// Judged at a state of no special kind, since a damping of zero still has its formula.
bool ConservesEnergy(const System& system, const Start& start) {
  const Program& program = system.program();
  std::vector<double> symbols(program.graph.symbol_count());
  for (size_t rank = 0; rank < symbols.size(); ++rank) symbols[rank] = 1 / std::sqrt(rank + 5);
  const Model& model = system.model();
  for (size_t i = 0; i < start.parameters.size(); ++i) {
    symbols[model.graph[model.parameter_symbols[i]].symbol] = start.parameters[i];
  }
  std::vector<Expr> sources = {program.equations.power};
  for (size_t k = 0; k < model.constraints.size(); ++k) {
    if (model.constraints[k].kind == ConstraintKind::kInequality && start.restitutions[k] < 1) {
      return false;
    }
    sources.push_back(program.equations.constraints[k].offset);
  }
  return std::ranges::all_of(Evaluate(program.graph, sources, symbols), &Estimate::lost);
}

absl::Status CheckCounts(const SectionOptions& options) {
  if (!options.starts) return absl::OkStatus();
  if (!options.axes.empty()) {
    return BadInput({}, "the section has both a number of starts and axes",
                    "give one or the other: axes make a start of every point of their grid");
  }
  if (*options.starts >= 1 && *options.starts <= kMaxSectionStarts) return absl::OkStatus();
  return BadInput({}, absl::StrCat("the number of starts must be from 1 to ", kMaxSectionStarts,
                                   ", not ", *options.starts));
}

// Adds the coordinates that follow from `angle` to `fixed`.
void FixOrientation(const Model& model, const StandIn& angle, std::vector<int>& fixed) {
  for (int i = 0; i < model.coordinates.size(); ++i) {
    const std::optional<Expr>& start = model.coordinates[i].start_position;
    if (start && std::ranges::count(model.graph.Beneath({*start}), angle.symbol) > 0 &&
        std::ranges::count(fixed, i) == 0) {
      fixed.push_back(i);
    }
  }
}

}  // namespace

SectionStarts::SectionStarts(const System& system, Values values, const Start& start, double energy)
    : n_(system.program().coordinates),
      values_(std::move(values)),
      start_(start),
      shell_(system, start, energy) {}

absl::StatusOr<SectionStarts> SectionStarts::Make(const std::shared_ptr<const System>& system,
                                                  const ValueRules& rules,
                                                  const SectionOptions& options,
                                                  bool stroboscopic) {
  ATWOOD_RETURN_IF_ERROR(CheckCounts(options));
  const Model& model = system->model();
  ATWOOD_ASSIGN_OR_RETURN(const Start start, ExamineStart(*system, rules.values()));
  ATWOOD_ASSIGN_OR_RETURN(const double energy,
                          ReadEnergy(model, rules.values(), start.energy.value, options.energy));
  SectionStarts starts(*system, rules.values(), start, energy);
  starts.size_ = options.starts.value_or(1);
  starts.shares_energy_ =
      !stroboscopic || options.axes.empty() || !options.energy.empty() || !options.adjust.empty();
  if (!options.axes.empty()) ATWOOD_RETURN_IF_ERROR(starts.ReadAxes(model, rules, options));
  if (!options.adjust.empty()) ATWOOD_RETURN_IF_ERROR(starts.ReadAdjust(rules, options.adjust));

  if (!starts.shares_energy_) return starts;
  if (starts.grid_) {
    ATWOOD_RETURN_IF_ERROR(starts.CheckGrid());
  } else if (const Candidate own = starts.WithEnergy(0); starts.size_ > 1) {
    ATWOOD_RETURN_IF_ERROR(starts.Spread(system, own.least));
  } else if (own.least) {
    return starts.Unreachable(*own.least,
                              "give more energy, move the start, or ask for several starts");
  } else {
    ATWOOD_RETURN_IF_ERROR(own.values.status());
  }
  if (starts.size_ > 1 && !ConservesEnergy(*system, start)) {
    starts.notices_.emplace_back(
        "the model does not conserve energy, so the starts share theirs at t = 0 only");
  }
  return starts;
}

absl::Status SectionStarts::ReadAxes(const Model& model, const ValueRules& rules,
                                     const SectionOptions& options) {
  ATWOOD_ASSIGN_OR_RETURN(
      grid_, Grid::Make(model, options.preset, options.settings, options.axes, kMaxSectionStarts));
  axes_ = grid_->axes();
  size_ = static_cast<int>(grid_->size());
  for (const Axis& axis : axes_) {
    ATWOOD_ASSIGN_OR_RETURN(int index, rules.IndexOf(axis.name));
    index -= static_cast<int>(values_.parameters.size());
    if (index < 0) {
      return BadInput({}, Quoted(axis.name) + " is a parameter, so it cannot be a section's axis",
                      "vary a coordinate or a rate, and make a section for each value of this");
    }
    varied_.push_back(index);
    if (index < n_) {
      fixed_positions_.push_back(index);
    } else if (index < 2 * n_ || shell_.stand_ins().Has(index - n_)) {
      fixed_rates_.push_back(index - n_);
    } else {
      FixOrientation(model, model.stand_ins[index - 2 * n_], fixed_positions_);
    }
  }
  if (fixed_rates_.size() < n_ || !shares_energy_) return absl::OkStatus();
  return BadInput({}, "every rate is an axis, so none is left to give the starts their energy",
                  "vary a coordinate instead, or ask for a number of starts");
}

absl::Status SectionStarts::ReadAdjust(const ValueRules& rules, const std::string& name) {
  const int index = rules.IndexOf(name).value_or(-1) - static_cast<int>(values_.parameters.size());
  std::vector<int> given = shell_.stand_ins().numbers();
  for (int i = n_; i-- > 0;) {
    if (!GivenRate(values_, i).derived) given.insert(given.begin(), i);
  }
  if (std::ranges::count(given, index - n_) == 0) {
    std::vector<std::string> rates;
    rates.reserve(given.size());
    for (const int i : given) rates.push_back(GivenRate(values_, i).name);
    const std::string nearest = DidYouMean(name, rates);
    if (absl::EndsWith(name, "'") && !absl::EndsWith(rates.back(), "'")) {
      return BadInput({}, Quoted(name) + " cannot be adjusted, since the start does not give it",
                      "adjust one of " + QuotedList(rates));
    }
    return BadInput({}, Quoted(name) + " is not a rate, so it cannot be adjusted",
                    nearest.empty() ? "the rates are " + QuotedList(rates) : nearest);
  }
  adjusted_ = index - n_;
  if (std::ranges::count(varied_, index) == 0) return absl::OkStatus();
  return BadInput(
      {}, Quoted(GivenRate(values_, *adjusted_).name) + " cannot be both an axis and adjusted",
      "adjust another rate");
}

absl::Status SectionStarts::Unreachable(double least, std::string fix) const {
  if (least < energy()) {
    return BadInput({}, "no start can have the energy " + Joules(energy()),
                    "no rates were found that give so much");
  }
  return BadInput({},
                  absl::StrCat("no start can have the energy ", Joules(energy()),
                               ": the least that was found is ", Joules(least)),
                  std::move(fix));
}

absl::Status SectionStarts::Spread(const std::shared_ptr<const System>& system,
                                   std::optional<double> least) {
  shell_.HoldContacts(true);
  const std::optional<AllowedRates> allowed = shell_.Allowed(start_.positions, start_.rates);
  spread_holds_contacts_ = allowed && !allowed->directions.empty();
  shell_.HoldContacts(spread_holds_contacts_);
  Point origin = start_.positions;
  if (least) {
    origin = Descend(shell_, origin);
    const double lowest = std::fmin(*least, shell_.LeastEnergy(origin));
    if (lowest > energy() && !shell_.Contains(origin, Point(n_))) {
      return Unreachable(lowest, "give more energy, or start nearer to a deeper well");
    }
  }
  spread_.emplace(system, values_, shell_, origin, adjusted_);
  if (least && !spread_->At(shell_, 1)) {
    return BadInput({}, "no start can have the energy " + Joules(energy()),
                    "no state of that energy was found outside the model's stops");
  }
  const AccessibleRegion& region = spread_->region();
  for (int i = 0; i < n_; ++i) {
    if (!region.open(i)) continue;
    notices_.push_back(absl::StrFormat(
        "at this energy %s has no bound, and the starts keep it between about %.3g and %.3g",
        Quoted(values_.initial[i].name), region.low()[i], region.high()[i]));
  }
  return absl::OkStatus();
}

absl::Status SectionStarts::CheckGrid() {
  const int64_t work_limit = shell_.work() + kGridWork;
  std::optional<double> least;
  absl::Status fault;
  for (int index = 0; index < size_; ++index) {
    const Candidate point = WithEnergy(index);
    if (point.values.ok() || shell_.work() > work_limit) return absl::OkStatus();
    if (point.least) least = std::min(*point.least, least.value_or(*point.least));
    fault.Update(point.values.status());
  }
  if (least) return Unreachable(*least, "give more energy, or move the axes");
  return BadInput(
      {}, absl::StrCat("no point of the grid can be a start: at the first, ", fault.message()));
}

std::optional<RateLine> SectionStarts::LineThrough(const Point& positions, const Point& rates) {
  if (adjusted_) return shell_.Adjusting(*adjusted_, positions, rates, fixed_rates_);
  const std::optional<AllowedRates> allowed = shell_.Allowed(positions, rates, fixed_rates_);
  if (!allowed || allowed->directions.empty()) return std::nullopt;
  Point free = rates;
  for (const int i : fixed_rates_) {
    if (i < n_) free[i] = 0;
  }
  // What is left of a rate that the constraints all but fix is round-off, and points anywhere.
  const Point excess = Moved(rates, -1, allowed->slowest);
  if (Norm(free) > 0 && Norm(excess) > std::sqrt(kEpsilon) * Norm(rates)) {
    return RateLine{allowed->slowest, excess};
  }
  // From rest, straight through the surface, since a motion along it might never leave it.
  const Point normal = shell_.SurfaceNormal(positions);
  Point through(n_);
  for (const Point& direction : allowed->directions) {
    through = Moved(through, Dot(normal, direction), direction);
  }
  return RateLine{allowed->slowest, Norm(through) > 0 ? through : allowed->directions.back()};
}

absl::StatusOr<Values> SectionStarts::Given(int index) const {
  Values given = WithState(values_, start_.positions, start_.rates);
  if (!grid_) return given;
  ATWOOD_ASSIGN_OR_RETURN(const Values point, grid_->ValuesAt(index));
  given.stand_ins = point.stand_ins;
  for (int i = 0; i < 2 * n_; ++i) {
    if (point.initial[i].derived || std::ranges::count(varied_, i) > 0) {
      given.initial[i].value = point.initial[i].value;
    }
  }
  return given;
}

SectionStarts::Candidate SectionStarts::WithEnergy(int index) {
  if (!grid_ && shell_.Contains(start_.positions, start_.rates)) return {values_};
  const absl::StatusOr<Values> given = Given(index);
  if (!given.ok()) return {given.status()};
  Point given_positions(n_), given_rates(n_);
  for (int i = 0; i < n_; ++i) {
    given_positions[i] = given->initial[i].value;
    given_rates[i] = given->initial[n_ + i].value;
  }
  for (const bool hold_contacts : {true, false}) {
    shell_.HoldContacts(hold_contacts);
    Point positions = given_positions;
    if (!shell_.Project(positions, fixed_positions_)) continue;
    const Point matched =
        shell_.Matching(positions, given_rates, [&](int i) { return GivenRate(*given, i).value; });
    const std::optional<Point> rates = shell_.Nearest(positions, matched, fixed_rates_);
    if (!rates) continue;
    if (shell_.Contains(positions, *rates)) return {WithState(values_, positions, *rates)};
    const std::optional<RateLine> line = LineThrough(positions, *rates);
    if (!line) continue;
    if (const std::optional<Point> reached = shell_.Reach(positions, *line)) {
      return {WithState(values_, positions, *reached)};
    }
    const double least = shell_.EnergyAt(positions, line->slowest);
    if (!std::isfinite(least)) return {BadInput({}, "the energy is not a finite number there")};
    return {BadInput({}, absl::StrCat("it cannot have the energy ", Joules(energy()),
                                      least < energy() ? ": no rates were found that give so much"
                                                       : ": its least is " + Joules(least))),
            least};
  }
  return {
      BadInput({}, absl::StrCat("the constraints cannot be met while ",
                                adjusted_ ? Quoted(GivenRate(values_, *adjusted_).name) : "a rate",
                                " is changed to give the start its energy"))};
}

absl::StatusOr<Values> SectionStarts::At(int index, int64_t& work) {
  if (grid_ && !shares_energy_) return grid_->ValuesAt(index);
  const int64_t before = shell_.work();
  absl::StatusOr<Values> values = BadInput(
      {}, absl::StrCat("no state of the energy ", Joules(energy()), " was found that can be run"));
  if (!spread_ || index == 0) {
    values = WithEnergy(index).values;
  } else {
    shell_.HoldContacts(spread_holds_contacts_);
    if (std::optional<Values> found = spread_->At(shell_, index)) values = *std::move(found);
  }
  work += shell_.work() - before;
  return values;
}

}  // namespace atwood::section_internal
