#include "core/integrate/momentum_monitor.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

namespace atwood::integrate_internal {
namespace {

// Terms cancel if their sum is less than this share of their sizes.
constexpr double kCancelled = 1e-4;

Sized Plain(double value) { return {value, std::abs(value)}; }

bool HasJump(const Graph& graph, Expr formula) {
  return std::ranges::any_of(graph.Beneath({formula}), [&](Expr e) {
    return graph[e].op == Op::kSign && !graph.IsConstant(e);
  });
}

}  // namespace

Sized Apply(Op op, Sized a, Sized b) {
  const double value = atwood::Apply(op, a.value, b.value);
  switch (op) {
    case Op::kNeg:
      return {value, a.size};
    case Op::kAdd:
    case Op::kSub:
      return {value, a.size + b.size};
    case Op::kMul:
      return {value, a.size * b.size};
    case Op::kDiv:
      return {value, a.size / std::abs(b.value)};
    case Op::kSin:
    case Op::kCos:
      return {value, std::min(1.0, std::abs(value) + a.size)};
    default:
      return Plain(value);
  }
}

MomentumMonitor::MomentumMonitor(const System& system, const Start& start, Dynamics& dynamics)
    : dynamics_(dynamics) {
  const auto& [graph, found] = system.symmetries();
  std::vector<Expr> momenta;
  for (const Symmetry& each : found) {
    if (each.listed || momenta.size() == kMostMeasured || HasJump(graph, each.momentum)) continue;
    momenta.push_back(each.momentum);
    tracks_.push_back({each.name, each.kind});
  }
  if (empty()) return;

  const Model& model = system.model();
  const Program& program = system.program();
  std::vector<Sized> parameters(graph.symbol_count());
  for (size_t k = 0; k < start.parameters.size(); ++k) {
    parameters[graph[model.parameter_symbols[k]].symbol] = Plain(start.parameters[k]);
  }
  formulas_ = {graph, momenta, [](const Node& node) { return Plain(ValueOfConstant(node)); },
               parameters};
  registers_.assign(graph.symbol_count(), program.time.first);
  for (int i = 0; i < program.coordinates; ++i) {
    registers_[graph[model.coordinates[i].position].symbol] = program.state.first + i;
    registers_[graph[model.coordinates[i].rate].symbol] = program.rates.first + i;
  }
  const std::vector<Sized>& values = ValuesAt(State(dynamics.initial_state()));
  for (size_t k = 0; k < tracks_.size(); ++k) {
    tracks_[k].initial_value = values[k].value + 0.0;  // Turns -0 into 0.
    tracks_[k].size = std::isfinite(values[k].size) ? values[k].size : 0;
  }
}

int64_t MomentumMonitor::NextSample(int64_t steps) {
  constexpr uint64_t kInEachDoubling = 4, kLongestGap = 512;
  const auto gap = static_cast<int64_t>(std::clamp(
      std::bit_floor(static_cast<uint64_t>(steps) / kInEachDoubling), uint64_t{1}, kLongestGap));
  return (steps + gap - 1) / gap * gap;
}

const std::vector<Sized>& MomentumMonitor::ValuesAt(const State& state) {
  state.LoadInto(dynamics_);
  // The energy needs the rates too.
  dynamics_.Observe(dynamics_.program().conserved);
  Machine& machine = dynamics_.machine();
  machine.Charge(formulas_.cost());
  return formulas_.With([&](int rank) { return Plain(machine[{registers_[rank], 1}][0][0]); });
}

void MomentumMonitor::Measure(const State& state) {
  const std::vector<Sized>& values = ValuesAt(state);
  for (size_t k = 0; k < tracks_.size(); ++k) {
    Track& track = tracks_[k];
    const double change = std::abs(values[k].value - track.initial_value);
    if (!std::isfinite(change + values[k].size)) continue;
    track.change = std::max(track.change, change);
    track.size = std::max(track.size, values[k].size);
  }
}

std::vector<Drift> MomentumMonitor::Drifts() const {
  std::vector<Drift> drifts;
  for (const Track& track : tracks_) {
    if (!std::isfinite(track.initial_value)) continue;
    double terms = track.size;
    for (const Track& other : tracks_) {
      if (other.kind == track.kind && track.kind != Symmetry::Kind::kShift)
        terms = std::max(terms, other.size);
    }
    Drift drift{track.name, track.initial_value, DriftBasis::kInitialValue,
                std::abs(track.initial_value)};
    if (drift.divisor <= kCancelled * terms) {
      drift.basis = terms > 0 ? DriftBasis::kTerms : DriftBasis::kAbsolute;
      drift.divisor = terms > 0 ? terms : 1;
    }
    drift.maximum = std::min(track.change / drift.divisor, std::numeric_limits<double>::max());
    drifts.push_back(std::move(drift));
  }
  return drifts;
}

void MomentumMonitor::VisitPortable(Archive& archive) {
  std::vector<Track> saved = tracks_;
  archive.Length(saved, kMostMeasured);
  for (Track& each : saved) {
    archive.Text(each.name);
    archive.Number(each.change, 0);
    archive.Number(each.size, 0);
    const auto track = std::ranges::find(tracks_, each.name, &Track::name);
    if (track == tracks_.end() || !archive.ok()) continue;
    track->change = each.change;
    track->size = each.size;
  }
}

}  // namespace atwood::integrate_internal
