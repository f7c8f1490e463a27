#include "core/mechanics/symmetry/variation.h"

#include <algorithm>
#include <utility>

namespace atwood::symmetry_internal {

std::vector<Expr> StateSymbols(const Model& model) {
  std::vector<Expr> symbols = EachCoordinate(model, &Coordinate::position);
  for (const Coordinate& q : model.coordinates) symbols.push_back(q.rate);
  return symbols;
}

std::vector<bool> ShiftableCoordinates(const Model& model) {
  std::vector<bool> shiftable(model.coordinates.size(), true);
  for (const Body& body : model.bodies) {
    if (body.is_free())
      std::fill_n(shiftable.begin() + body.euler_parameters, kEulerParameters, false);
  }
  return shiftable;
}

std::vector<Expr> LawsOfMotion(const Model& model) {
  std::vector<Expr> laws = StateSymbols(model);
  laws.push_back(model.lagrangian);
  for (const Coordinate& q : model.coordinates) laws.push_back(q.force);
  for (const Constraint& constraint : model.constraints) laws.push_back(constraint.function);
  for (const Friction& friction : model.frictions) {
    laws.insert(laws.end(), friction.slip.begin(), friction.slip.end());
  }
  return laws;
}

Variation VariationAt(const Model& model, RandomPoint& point, PointSeeds seeds) {
  point.MoveTo(seeds);
  const std::vector<Expr> positions = EachCoordinate(model, &Coordinate::position);
  const std::vector<Expr> rates = EachCoordinate(model, &Coordinate::rate);
  Variation at;
  int weights = 0;
  for (const Constraint& constraint : model.constraints) {
    if (constraint.kind != ConstraintKind::kVelocity)
      point.Pull(constraint.function, point.Weight(++weights));
  }
  at.pushes = point.TakeGradient(positions);
  for (const Constraint& constraint : model.constraints) {
    if (constraint.kind == ConstraintKind::kVelocity)
      point.Pull(constraint.function, point.Weight(++weights));
  }
  for (const Friction& friction : model.frictions) {
    for (const Expr slip : friction.slip) point.Pull(slip, point.Weight(++weights));
  }
  const Residues along_rates = point.TakeGradient(rates);
  point.Pull(model.lagrangian);
  const Residues gradient = point.TakeGradient(StateSymbols(model));
  const auto middle = gradient.begin() + std::ssize(positions);
  at.slopes.assign(gradient.begin(), middle);
  at.momenta.assign(middle, gradient.end());
  for (size_t i = 0; i < positions.size(); ++i) {
    at.pushes[i] += along_rates[i] + point[model.coordinates[i].force];
    at.positions.push_back(point[positions[i]]);
    at.velocities.push_back(point[rates[i]]);
    // There the "rate" is p, and the "Lagrangian" is -H.
    if (model.canonical) at.velocities[i] = -std::exchange(at.momenta[i], at.velocities[i]);
  }
  return at;
}

}  // namespace atwood::symmetry_internal
