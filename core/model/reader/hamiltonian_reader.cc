#include "core/model/reader/hamiltonian_reader.h"

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "core/formula/graph/derivative.h"
#include "core/formula/graph/legendre.h"

namespace atwood::reader_internal {
namespace {

absl::Status CheckAlone(const YamlNode& root) {
  for (const char* key : {"lagrangian", "kinetic", "potential", "particles", "bodies", "gravity"}) {
    if (const YamlNode* node = root.Find(key)) {
      return BadInput(node->key.PlaceAt(),
                      absl::StrCat("a model with a `hamiltonian` cannot have ", Quoted(key)),
                      "put all of the energy into one or the other");
    }
  }
  return absl::OkStatus();
}

// Textbooks write p for that of a single coordinate, p1 for that of q1, and px for that of x.
void ForbidOtherSpellings(const std::string& coordinate, Scope& scope) {
  const std::string reason = absl::StrCat("the momentum of ", Quoted(coordinate), " is called ",
                                          Quoted("p_" + coordinate));
  scope.Forbid("p" + coordinate, reason);
  if (coordinate.front() == 'q') scope.Forbid("p" + coordinate.substr(1), reason);
  if (scope.WhyForbidden("p") == nullptr) scope.Forbid("p", reason);
}

absl::StatusOr<std::vector<Expr>> DeclareMomenta(Reading& reading) {
  const std::vector<Coordinate>& coordinates = reading.model.coordinates;
  std::vector<Expr> momenta;
  for (const Coordinate& q : coordinates) {
    SourceText key = q.key;
    key.text = "p_" + q.name;
    if (std::ranges::count(coordinates, key.text, &Coordinate::name) > 0) {
      return BadInput(key.PlaceAt(), Quoted(key.text) + " is a momentum, and not a coordinate",
                      "leave it out of `coordinates`, since each coordinate comes with its own");
    }
    ATWOOD_RETURN_IF_ERROR(
        reading.names.Declare(key, "the momentum of " + Quoted(q.name)).status());
    reading.scope.Define(key.text, momenta.emplace_back(reading.g.Symbol(key.text, kRate)));
    ForbidOtherSpellings(q.name, reading.scope);
  }
  return momenta;
}

// What keeps the model from being canonical; empty if nothing does.
std::string NeedForLagrangian(const Reading& reading, Expr hamiltonian) {
  if (!reading.model.constraints.empty()) return "`constraints`";
  if (!reading.model.frictions.empty()) return "`friction`";
  if (reading.root.Find("dissipation") != nullptr) return "`dissipation`";
  const Graph& g = reading.g;
  const auto is_step = [&](Expr e) { return g[e].op == Op::kSign && !g.IsConstant(e); };
  return std::ranges::any_of(g.Beneath({hamiltonian}), is_step) ? "a step, `sign`," : "";
}

void MakeCanonical(Reading& reading, Expr hamiltonian, const std::vector<Expr>& momenta) {
  Model& model = reading.model;
  Graph& g = reading.g;
  const std::vector<Expr> velocities = Gradient(g, hamiltonian, momenta);
  for (size_t i = 0; i < momenta.size(); ++i) {
    Coordinate& q = model.coordinates[i];
    q.rate = momenta[i];
    q.acceleration = g.Symbol(g.NameOf(q.rate) + "'", kAcceleration);
    q.velocity = velocities[i];
    reading.scope.SetRate(q.position, q.velocity);
    reading.scope.SetRate(q.rate, q.acceleration);
    model.outputs.push_back({q.name + "'", q.key, q.velocity});
  }
  model.canonical = true;
  model.lagrangian = g.Neg(hamiltonian);
}

void MakeLagrangian(Reading& reading, Expr hamiltonian, const std::vector<Expr>& momenta,
                    const Transformed& transformed) {
  Model& model = reading.model;
  const std::vector<Expr> velocities = Gradient(reading.g, hamiltonian, momenta);
  for (size_t i = 0; i < momenta.size(); ++i) {
    Coordinate& q = model.coordinates[i];
    const std::string name = reading.g.NameOf(momenta[i]);
    q.start_rate = velocities[i];
    model.stand_ins.push_back({name, momenta[i]});
    reading.scope.Define(name, transformed.variables[i]);
    model.outputs.push_back({name, q.key, transformed.variables[i]});
  }
  model.lagrangian = model.unsplit = transformed.function;
}

}  // namespace

absl::Status ReadHamiltonian(Reading& reading, bool prefer_lagrangian) {
  const YamlNode* node = reading.root.Find("hamiltonian");
  if (node == nullptr) return absl::OkStatus();
  ATWOOD_RETURN_IF_ERROR(CheckAlone(reading.root));
  Model& model = reading.model;
  Graph& g = reading.g;
  ATWOOD_ASSIGN_OR_RETURN(const std::vector<Expr> momenta, DeclareMomenta(reading));
  ATWOOD_RETURN_IF_ERROR(reading.ReadTogether(reading.definitions).status());
  ATWOOD_ASSIGN_OR_RETURN(const Expr hamiltonian,
                          reading.formulas.Formula(node, {"`hamiltonian`", kOfState, "H"}));
  const std::vector<Expr> used = g.Beneath({hamiltonian});
  for (size_t i = 0; i < momenta.size(); ++i) {
    const Coordinate& q = model.coordinates[i];
    if (!std::ranges::binary_search(used, q.rate)) continue;
    return BadInput(node->source.PlaceAt(),
                    "a Hamiltonian is a formula of the momenta, so it cannot use the rate " +
                        Quoted(g.NameOf(q.rate)),
                    "write it with " + Quoted(g.NameOf(momenta[i])));
  }

  const std::string need = NeedForLagrangian(reading, hamiltonian);
  std::optional<Transformed> transformed;
  if (prefer_lagrangian || !need.empty()) {
    transformed =
        LegendreTransform(g, hamiltonian, momenta, EachCoordinate(model, &Coordinate::rate));
  }
  if (transformed) {
    MakeLagrangian(reading, hamiltonian, momenta, *transformed);
  } else if (need.empty()) {
    MakeCanonical(reading, hamiltonian, momenta);
  } else {
    return BadInput(node->key.PlaceAt(),
                    absl::StrCat("a model with ", need,
                                 " needs a Hamiltonian with a term in the square of each momentum, "
                                 "and no higher power or other function of one"),
                    "give its `lagrangian` instead");
  }
  return absl::OkStatus();
}

}  // namespace atwood::reader_internal
