#include "core/model/reader/variable_mass.h"

#include <algorithm>
#include <string>

#include "absl/strings/str_cat.h"
#include "core/formula/graph/derivative.h"
#include "core/formula/graph/simplify.h"
#include "core/model/columns.h"
#include "core/model/values.h"

namespace atwood::reader_internal {
namespace {

// Rockets and chains have short formulas, and these bound the work of looking for one.
constexpr size_t kLongestSearched = 300;
constexpr int64_t kEffortOnInertia = 20'000;

std::string Assumption(bool on_position) {
  return on_position ? "so Lagrange's equations assume that no energy is lost as mass joins or "
                       "leaves, which is not so for a chain that leaves or meets a pile"
                     : "so Lagrange's equations assume that the mass which joins or leaves is at "
                       "rest, which is not so for a rocket or a leak";
}

// The changing inertia of constant masses is a sum of squares, or of sines and cosines.
bool MayBeGeometry(const Graph& graph, Expr formula) {
  return std::ranges::any_of(graph.Beneath({formula}), [&](Expr e) {
    const Node node = graph[e];
    const bool is_product =
        node.op == Op::kMul && graph.Uses(node.a, kTime) && graph.Uses(node.b, kTime);
    return graph.Uses(e, kTime) && (is_product || node.op == Op::kPow || node.op == Op::kSin ||
                                    node.op == Op::kCos || node.op == Op::kTan);
  });
}

// Whether one of `nodes` is a formula of the time, in kilograms, that has a name or no geometry.
bool HoldsMassOfTime(const Model& model, absl::Span<const Expr> nodes) {
  const absl::StatusOr<Values> values = ResolveValues(model);
  if (!values.ok()) return false;
  const Graph& graph = model.graph;
  const auto dimensions = InferDimensions(graph, nodes, SymbolDimensions(model, *values));
  for (size_t k = 0; k < nodes.size(); ++k) {
    if (graph[nodes[k]].roles != (kParameter | kTime) || dimensions[k] != Dimension{{1}}) continue;
    if (std::ranges::count(model.definitions, nodes[k], &NamedFormula::formula) > 0 ||
        !MayBeGeometry(graph, nodes[k])) {
      return true;
    }
  }
  return false;
}

}  // namespace

std::vector<Expr> StreamForces(const Particle& particle, const Components& stream, Scope& scope,
                               Model& model) {
  Graph& g = model.graph;
  const std::vector<Expr> positions = EachCoordinate(model, &Coordinate::position);
  const Expr flow = scope.TimeDerivative(g, particle.mass);
  std::vector<Expr> forces(positions.size());
  Expr per_mass = g.Dot(model.gravity, particle.position);
  for (size_t k = 0; k < stream.size(); ++k) {
    const Expr velocity = scope.TimeDerivative(g, particle.position[k]);
    per_mass = g.Add(per_mass, g.Div(g.Pow(velocity, 2), g.Number(2)));
    const std::vector<Expr> shares = Gradient(g, particle.position[k], positions);
    for (size_t i = 0; i < forces.size(); ++i) {
      forces[i] = g.Add(forces[i], g.Mul(g.Mul(flow, stream[k]), shares[i]));
    }
  }
  const std::vector<Expr> slopes = Gradient(g, particle.mass, positions);
  for (size_t i = 0; i < forces.size(); ++i) {
    forces[i] = g.Sub(forces[i], g.Mul(slopes[i], per_mass));
  }
  return forces;
}

Diagnostic NoticeOnParticleMass(const Graph& graph, const Particle& particle, Place place) {
  const bool on_position = graph.Uses(particle.mass, kPosition);
  return {std::move(place),
          absl::StrCat("the mass of ", Quoted(particle.name), " depends on ",
                       on_position ? "the coordinates, " : "`t`, ", Assumption(on_position)),
          "give the velocity of that mass as `stream_velocity`, or relative to the particle as "
          "`exhaust_velocity`"};
}

std::optional<Diagnostic> NoticeOnWrittenMass(const Model& model, Expr written) {
  if (!model.graph.Uses(written, kRate)) return std::nullopt;
  const std::vector<Expr> nodes = model.graph.Beneath({written});
  if (nodes.size() > kLongestSearched) return std::nullopt;
  Graph g = model.graph;
  Effort effort{kEffortOnInertia};
  const auto slope_of = [&](Expr formula, Expr symbol) {
    return Gradient(g, formula, {symbol})[0];
  };
  for (const Coordinate& q : model.coordinates) {
    const Expr inertia = slope_of(slope_of(written, q.rate), q.rate);
    for (const Expr symbol : {model.time, q.position}) {
      const bool on_position = symbol == q.position;
      const Expr slope = slope_of(inertia, symbol);
      if (slope.is_zero()) continue;
      // No sum of squares is linear in what it depends on.
      const bool plain =
          slope_of(slope, symbol).is_zero() || (!on_position && HoldsMassOfTime(model, nodes));
      if (!plain || SimplifyForReading(g, slope, effort).is_zero() || g.exhausted()) continue;
      return Diagnostic{
          q.key.PlaceAt(),
          absl::StrCat("the mass that moves with ", Quoted(q.name), " depends on ",
                       Quoted(g.NameOf(symbol)), ", ", Assumption(on_position)),
          "unless `forces` allows for that, write it under `particles`, with `stream_velocity` or "
          "`exhaust_velocity`"};
    }
  }
  return std::nullopt;
}

}  // namespace atwood::reader_internal
