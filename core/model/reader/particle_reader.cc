#include "core/model/reader/particle_reader.h"

#include <string>

#include "absl/strings/str_cat.h"
#include "core/model/reader/variable_mass.h"

namespace atwood::reader_internal {
namespace {

// The mass that a particle gains or loses.
absl::Status AddStream(Reading& r, const YamlNode& node, Particle& particle,
                       std::optional<Diagnostic>& mass_notice) {
  const YamlNode* absolute = node.Find("stream_velocity");
  const YamlNode* relative = node.Find("exhaust_velocity");
  const YamlNode* given = relative != nullptr ? relative : absolute;
  const bool changes = !r.g.IsConstant(particle.mass);
  if (given == nullptr) {
    if (changes && !mass_notice) {
      mass_notice = NoticeOnParticleMass(r.g, particle, node.key.PlaceAt());
    }
    return absl::OkStatus();
  }
  const Place place = given->key.PlaceAt();
  const std::string key = Quoted(given->key.text), name = Quoted(particle.name);
  if (absolute != nullptr && relative != nullptr) {
    return BadInput(place, name + " has both `stream_velocity` and `exhaust_velocity`",
                    "keep one: the second is the first less the particle's own velocity");
  }
  if (!changes) {
    return BadInput(place, absl::StrCat("the mass of ", name, " is constant, so it has no ", key),
                    "write `mass` as a formula of `t` or of the coordinates");
  }
  ATWOOD_ASSIGN_OR_RETURN(Components stream, r.formulas.Vector(given, {key, kOfState}));
  if (stream.size() != particle.position.size()) {
    return BadInput(place, absl::StrCat(key, " needs as many components as the position of ", name,
                                        ", which has ", particle.position.size()));
  }
  for (size_t k = 0; k < stream.size(); ++k) {
    const Expr velocity = r.scope.TimeDerivative(r.g, particle.position[k]);
    particle.exhaust.push_back(relative != nullptr ? stream[k] : r.g.Sub(stream[k], velocity));
    if (relative != nullptr) stream[k] = r.g.Add(velocity, stream[k]);
  }
  r.AddForces(StreamForces(particle, stream, r.scope, r.model));
  return absl::OkStatus();
}

absl::Status AddParticle(Reading& r, const YamlNode& particle,
                         std::optional<Diagnostic>& mass_notice) {
  ATWOOD_RETURN_IF_ERROR(r.names.DeclareLabel(particle.key, "a particle").status());
  ATWOOD_RETURN_IF_ERROR(AsMap(&particle, "a particle", "{mass: m, position: [x, y]}").status());
  const std::string name = Quoted(particle.key.text);
  ATWOOD_RETURN_IF_ERROR(
      CheckKeys(particle, {"mass", "position", "force", "stream_velocity", "exhaust_velocity"}));
  ATWOOD_ASSIGN_OR_RETURN(const YamlNode* mass_node, Required(particle, "mass", name));
  ATWOOD_ASSIGN_OR_RETURN(const YamlNode* position_node, Required(particle, "position", name));
  ATWOOD_ASSIGN_OR_RETURN(const Expr mass,
                          r.formulas.Formula(mass_node, {"a particle's mass", kOfPosition}));
  ATWOOD_ASSIGN_OR_RETURN(const auto position,
                          r.formulas.Vector(position_node, {"a particle's position", kOfPosition}));
  ATWOOD_ASSIGN_OR_RETURN(const auto force, r.formulas.Vector(particle.Find("force"),
                                                              {"a particle's force", kOfState}));
  Expr speed_squared;
  for (const Expr component : position) {
    speed_squared = r.g.Add(speed_squared, r.g.Pow(r.scope.TimeDerivative(r.g, component), 2));
  }
  AddMass(r, {particle.key.text, mass, position, force, position_node->source}, speed_squared);
  return AddStream(r, particle, r.model.particles.back(), mass_notice);
}

}  // namespace

absl::Status ReadParticles(Reading& reading, std::optional<Diagnostic>& mass_notice) {
  const YamlNode* field = reading.root.Find("gravity");
  ATWOOD_ASSIGN_OR_RETURN(reading.model.gravity,
                          reading.formulas.Vector(field, {"`gravity`", kOfTime}));
  ATWOOD_ASSIGN_OR_RETURN(const Items particles,
                          reading.Section("particles", "bob: {mass: m, position: [x, y]}"));
  if (field != nullptr && particles.empty() && reading.model.bodies.empty()) {
    return BadInput(field->key.PlaceAt(),
                    "`gravity` acts on `particles` and `bodies`, and there are none",
                    "add them, or write the weight's energy under `potential` instead");
  }
  for (const YamlNode& particle : particles) {
    ATWOOD_RETURN_IF_ERROR(AddParticle(reading, particle, mass_notice));
  }
  return absl::OkStatus();
}

void AddMass(Reading& reading, const Particle& particle, Expr speed_squared) {
  Model& model = reading.model;
  Graph& g = reading.g;
  model.particles.push_back(particle);
  reading.AddForceAt(particle.force, particle.position, &Coordinate::position);
  model.kinetic = g.Add(model.kinetic, g.Mul(g.Div(particle.mass, g.Number(2)), speed_squared));
  model.potential =
      g.Sub(model.potential, g.Mul(particle.mass, g.Dot(model.gravity, particle.position)));
}

}  // namespace atwood::reader_internal
