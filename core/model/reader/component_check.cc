#include "core/model/reader/component_check.h"

#include <algorithm>
#include <string>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"

namespace atwood::reader_internal {
namespace {

constexpr absl::string_view kAxes = "xyz";
constexpr size_t kMostMismatches = 3;

// Whether `vector` has a component along which the particle moves.
bool ActsOn(const Graph& graph, const Components& vector, const Particle& particle) {
  for (size_t k = 0; k < std::min(vector.size(), particle.position.size()); ++k) {
    if (!vector[k].is_zero() && graph.Uses(particle.position[k], kPosition)) return true;
  }
  return false;
}

// Whether `vector` does nothing to a particle that moves, while the two differ in length.
bool Misses(const Graph& graph, const Components& vector, const Particle& particle) {
  const auto moves = [&](Expr component) { return graph.Uses(component, kPosition); };
  return vector.size() != particle.position.size() &&
         !std::ranges::all_of(vector, &Expr::is_zero) &&
         std::ranges::any_of(particle.position, moves) && !ActsOn(graph, vector, particle);
}

// What the names of the coordinates say of the axes that a position is meant to lie along.
enum class Naming { kSilent, kAgrees, kDisagrees };

Naming NamingOf(const Graph& graph, const Particle& particle) {
  bool agrees = true;
  for (size_t k = 0; k < particle.position.size(); ++k) {
    bool named = !graph.Uses(particle.position[k], kPosition);
    for (const Expr e : graph.Beneath({particle.position[k]})) {
      if (graph[e].op != Op::kSymbol || !graph.Uses(e, kPosition)) continue;
      const size_t axis = kAxes.find(absl::ascii_tolower(graph.NameOf(e).front()));
      if (axis != absl::string_view::npos && axis > k) return Naming::kDisagrees;
      named = named || axis == k;
    }
    agrees = agrees && named;
  }
  return agrees ? Naming::kAgrees : Naming::kSilent;
}

Diagnostic Mismatch(const Particle& particle, absl::string_view key, const Components& vector) {
  const size_t count = particle.position.size();
  return {particle.source.PlaceAt(),
          absl::StrCat(Quoted(key), " does nothing to ", Quoted(particle.name), ": it has ",
                       vector.size(), vector.size() == 1 ? " component" : " components",
                       ", the position has ", count, ", and those left out at the end are 0"),
          "write both out in full, as in `position: [0, y]` for a particle that moves up and down, "
          "or `[x, 0]` for one on the level"};
}

bool AnyHasWeight(const Model& model) {
  return std::ranges::any_of(model.particles, [&](const Particle& particle) {
    return ActsOn(model.graph, model.gravity, particle);
  });
}

}  // namespace

absl::Status CheckComponents(const Model& model) {
  const bool any_has_weight = AnyHasWeight(model);
  for (const Particle& particle : model.particles) {
    const auto naming = [&] { return NamingOf(model.graph, particle); };
    if (Misses(model.graph, particle.force, particle) && naming() != Naming::kAgrees) {
      return ToStatus(Mismatch(particle, "force", particle.force));
    }
    if (!Misses(model.graph, model.gravity, particle)) continue;
    const bool is_short = particle.position.size() < model.gravity.size();
    if (any_has_weight ? naming() == Naming::kDisagrees
                       : !is_short || naming() != Naming::kAgrees) {
      return ToStatus(Mismatch(particle, "gravity", model.gravity));
    }
  }
  return absl::OkStatus();
}

std::vector<Diagnostic> NoticesOnComponents(const Model& model) {
  const bool any_has_weight = AnyHasWeight(model);
  std::vector<Diagnostic> notices;
  for (const Particle& particle : model.particles) {
    if (notices.size() >= kMostMismatches) break;
    if (Misses(model.graph, particle.force, particle)) {
      notices.push_back(Mismatch(particle, "force", particle.force));
    }
    if (Misses(model.graph, model.gravity, particle) &&
        (!any_has_weight || NamingOf(model.graph, particle) != Naming::kAgrees)) {
      notices.push_back(Mismatch(particle, "gravity", model.gravity));
    }
  }
  return notices;
}

}  // namespace atwood::reader_internal
