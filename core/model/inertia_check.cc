#include "core/model/inertia_check.h"

#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "core/formula/graph/evaluate.h"

namespace atwood {
namespace {

// A thin plate may be typed as [0.333, 0.333, 0.667].
constexpr double kRoundingOfMoments = 2e-3;

absl::Status CheckBody(const Body& body, double mass, std::vector<double> moments) {
  const auto error = [&](absl::string_view cause, const std::string& fix) {
    return BadInput(body.inertia_source.PlaceAt(),
                    absl::StrCat("the inertia of ", Quoted(body.name), " is impossible: ", cause),
                    fix);
  };
  if (!(mass >= 0)) {
    return BadInput(body.key.PlaceAt(),
                    absl::StrCat("the mass of ", Quoted(body.name), " is ", mass),
                    "give it a mass that is not negative");
  }
  for (const double moment : moments) {
    if (!(moment >= 0) || std::isinf(moment)) {
      return error(absl::StrCat("a moment is ", moment), "give moments that are not negative");
    }
  }
  if (!body.in_space()) return absl::OkStatus();
  std::ranges::sort(moments);
  if (moments[0] + moments[1] >= (1 - kRoundingOfMoments) * moments[2]) return absl::OkStatus();
  return error(absl::StrCat("the moment ", moments[2], " is more than the sum of the other two, ",
                            moments[0], " and ", moments[1]),
               "give the principal moments about the centre of mass");
}

}  // namespace

absl::Status CheckInertias(const Model& model, const Values& values) {
  if (model.bodies.empty()) return absl::OkStatus();
  const Graph& graph = model.graph;
  std::vector<double> symbols(graph.symbol_count());
  for (size_t i = 0; i < values.parameters.size(); ++i) {
    symbols[graph[model.parameter_symbols[i]].symbol] = values.parameters[i].value;
  }
  for (size_t i = 0; i < model.coordinates.size(); ++i) {
    symbols[graph[model.coordinates[i].position].symbol] = values.initial[i].value;
  }
  for (const Body& body : model.bodies) {
    Components formulas = body.inertia;
    formulas.push_back(model.particles[body.particle].mass);
    std::vector<double> numbers = Evaluator<double>(graph, formulas).CopyAt(symbols);
    const double mass = numbers.back();
    numbers.pop_back();
    ATWOOD_RETURN_IF_ERROR(CheckBody(body, mass, numbers));
  }
  return absl::OkStatus();
}

}  // namespace atwood
