#include "core/analysis/section/section_surface.h"

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "core/model/reader/model_reader.h"

namespace atwood::section_internal {
namespace {

bool IsRelation(absl::string_view text) {
  constexpr absl::string_view kSigns[] = {"=", "<", ">", "≤", "≥"};
  return std::ranges::any_of(kSigns, [&](auto sign) { return absl::StrContains(text, sign); });
}

absl::Status NoSuchEvent(const Model& model, absl::string_view name) {
  std::vector<std::string> events;
  events.reserve(model.events.size());
  for (const Crossing& event : model.events) events.push_back(event.name);
  const std::string meant = absl::StrCat(name, " = 0");
  const bool is_formula = !name.empty() && WithSurface(model, meant, Direction::kBoth).ok();
  const std::string ways = absl::StrCat(
      "write an equation, such as ",
      Quoted(is_formula ? meant : model.coordinates.back().name + " = 0"),
      events.empty() ? "" : ", or name one of the model's events: " + QuotedList(events));
  if (name.empty()) return BadInput({}, "the section has no surface", ways);
  const std::string nearest = is_formula ? "" : DidYouMean(name, events);
  return BadInput({},
                  absl::StrCat("the section's surface ", Quoted(name),
                               " is neither an event of the model nor an equation"),
                  nearest.empty() ? ways : nearest);
}

}  // namespace

absl::StatusOr<std::shared_ptr<const System>> CompileSurface(std::shared_ptr<const System> system,
                                                             absl::string_view surface,
                                                             std::optional<Direction> direction) {
  const Model& model = system->model();
  surface = absl::StripAsciiWhitespace(surface);
  if (IsRelation(surface)) {
    ATWOOD_ASSIGN_OR_RETURN(Model cut,
                            WithSurface(model, surface, direction.value_or(Direction::kRising)));
    return System::Compile(std::move(cut));
  }
  const bool alone = model.events.size() == 1;
  const auto event = std::ranges::find_if(model.events, [&](const Crossing& candidate) {
    return candidate.name == surface || (alone && surface.empty());
  });
  if (event == model.events.end()) return NoSuchEvent(model, surface);
  if (alone && direction.value_or(event->direction) == event->direction) return system;
  Model cut = model;
  cut.events = {*event};
  cut.events[0].direction = direction.value_or(event->direction);
  return System::Compile(std::move(cut));
}

}  // namespace atwood::section_internal
