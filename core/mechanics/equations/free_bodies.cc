#include "core/mechanics/equations/free_bodies.h"

#include <algorithm>

#include "core/mechanics/equations/equations.h"
#include "core/model/rotation.h"

namespace atwood::equations_internal {

std::vector<Expr> SlopesWithFreeBodies(const Model& model, Graph& graph,
                                       absl::Span<const Expr> momenta,
                                       absl::Span<const Expr> others) {
  // A model whose rates are u. The first of each body's four is the rate of the length.
  Model hamel{.time = model.time, .coordinates = model.coordinates};
  std::vector<Expr> rates = EachCoordinate(model, &Coordinate::rate);
  absl::flat_hash_map<Expr, Expr> in_u;
  for (const Body& body : model.bodies) {
    if (!body.is_free()) continue;
    Coordinate* const e = &hamel.coordinates[body.euler_parameters];
    for (int k = 0; k < kEulerParameters; ++k) {
      in_u[k == 0 ? body.swelling : body.spin[k - 1]] = e[k].rate = graph.Symbol("", kRate);
    }
    const Quaternion turning =
        RatesOf(graph, {e[0].position, e[1].position, e[2].position, e[3].position},
                {e[1].rate, e[2].rate, e[3].rate});
    for (int k = 0; k < kEulerParameters; ++k) {
      Expr& rate = rates[body.euler_parameters + k];
      in_u[rate] = turning[k];
      rate = turning[k];
    }
  }
  hamel.lagrangian = graph.Substitute({model.lagrangian}, in_u)[0];
  const Equations equations = DeriveEquations(hamel, graph, /*simplify=*/true);

  const std::vector<Expr> u = EachCoordinate(hamel, &Coordinate::rate);
  const Expr pairing = graph.Dot(momenta, rates);
  std::vector<Expr> right_side = Gradient(graph, pairing, u);
  const std::vector<Expr> at_rest = AtRest(hamel, graph, equations.momenta);
  const std::vector<Expr> bending =
      Gradient(graph, pairing, EachCoordinate(model, &Coordinate::position));
  std::vector<Expr> slopes = rates;
  for (size_t i = 0; i < u.size(); ++i) {
    right_side[i] = graph.Sub(right_side[i], at_rest[i]);
    slopes.push_back(graph.Sub(equations.momentum_rates[i], bending[i]));
  }
  slopes.insert(slopes.end(), others.begin(), others.end());

  const std::vector<Expr> solved = UnrolledLdlt(graph, equations.mass_matrix).Solve(right_side);
  absl::flat_hash_map<Expr, Expr> in_p;
  for (size_t i = 0; i < u.size(); ++i) in_p[u[i]] = solved[i];
  return graph.Substitute(graph.Substitute(slopes, in_u), in_p);
}

}  // namespace atwood::equations_internal
