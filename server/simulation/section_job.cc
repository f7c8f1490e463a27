// TraceSection: the crossings of a Poincaré section, from one start or from many.

#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "base/diagnostic.h"
#include "core/analysis/section/section.h"
#include "server/simulation/calls.h"
#include "server/simulation/outcomes.h"
#include "server/simulation/requests.h"
#include "server/work/messages.h"

namespace atwood::server {
namespace simulation_internal {
namespace {

// For each of the surface, the energy, the period and the name of the rate to adjust.
constexpr int kMaxSectionTextBytes = 4096;

absl::StatusOr<std::optional<Direction>> DirectionOf(const v1::TraceSectionRequest& request) {
  if (request.both_directions()) {
    if (request.direction() == v1::DIRECTION_UNSPECIFIED) return Direction::kBoth;
    return BadInput({}, "`direction` and `both_directions` are both set", "leave one of them out");
  }
  if (request.direction() == v1::DIRECTION_UNSPECIFIED) return std::nullopt;
  if (v1::Direction_IsValid(request.direction()))
    return static_cast<Direction>(request.direction());
  return BadInput({}, absl::StrCat("unknown number ", request.direction(), " in `direction`"),
                  "the client may be newer than this server");
}

absl::StatusOr<SectionOptions> SectionOptionsOf(const v1::TraceSectionRequest& request) {
  for (const auto& [subject, text] : {std::pair{"the surface has", &request.surface()},
                                      {"the energy has", &request.energy()},
                                      {"the period has", &request.period()},
                                      {"the name of the rate to adjust has", &request.adjust()}}) {
    ATWOOD_RETURN_IF_ERROR(CheckBytes(subject, text->size(), kMaxSectionTextBytes));
  }
  SectionOptions options = {.preset = request.preset(),
                            .surface = request.surface(),
                            .energy = request.energy(),
                            .adjust = request.adjust(),
                            .choose_surface = request.choose_surface(),
                            .stroboscopic = request.stroboscopic(),
                            .period = request.period()};
  if (request.has_wrap_angles()) options.wrap_angles = request.wrap_angles();
  if (request.has_max_crossings()) options.max_crossings = request.max_crossings();
  if (request.has_starts()) options.starts = request.starts();
  ATWOOD_ASSIGN_OR_RETURN(options.settings, SettingsOf(request.settings()));
  ATWOOD_ASSIGN_OR_RETURN(options.direction, DirectionOf(request));
  ATWOOD_ASSIGN_OR_RETURN(options.axes, AxesOf(request.axes()));
  ATWOOD_ASSIGN_OR_RETURN(options.run, OptionsOf(request.integrator(), request));
  return options;
}

v1::Crossings ResultOf(const Crossings& crossings, int skipped) {
  v1::Crossings message;
  message.set_start(crossings.start);
  WriteColumns(crossings.values, *message.mutable_columns());
  for (v1::Series& column : *message.mutable_columns()) {
    column.mutable_values()->ExtractSubrange(0, skipped, nullptr);
  }
  return message;
}

v1::Orbit ResultOf(const Orbit& orbit) {
  v1::Orbit message;
  message.set_start(orbit.start);
  message.mutable_initial_values()->Add(orbit.initial_values.begin(), orbit.initial_values.end());
  message.set_outcome(ToEnum<v1::Outcome>(orbit.outcome));
  message.set_stop(orbit.stop);
  message.set_reason(orbit.reason);
  message.set_end_time(orbit.end_time);
  message.set_crossings(orbit.crossings);
  message.set_energy_drift(orbit.energy_drift);
  return message;
}

class SectionJob final : public JobOf<v1::TraceSectionRequest, v1::TraceSectionResponse> {
 public:
  using JobOf::JobOf;

  Worker NewWorker() override {
    return [this, worker = std::shared_ptr(section_->NewWorker())](Results& found) {
      SectionFinds finds;
      const bool has_more =
          worker->Advance(kWorkPerSlice, [this] { return dispatch_.Take(); }, finds);
      for (const Crossings& crossings : finds.crossings) {
        const int count = crossings.values.rows();
        const int repeated = dispatch_.CountRepeats(crossings.start, count);
        if (repeated == count) continue;
        context_.metrics.frames->Increment(count - repeated);
        found.push_back(std::make_unique<v1::Crossings>(ResultOf(crossings, repeated)));
      }
      for (const Orbit& orbit : finds.orbits) {
        CountRun(context_.metrics, ToEnum<v1::Outcome>(orbit.outcome), orbit.steps,
                 orbit.energy_drift);
        found.push_back(std::make_unique<v1::Orbit>(ResultOf(orbit)));
      }
      return has_more;
    };
  }

 private:
  absl::StatusOr<int64_t> Prepare() override {
    ATWOOD_ASSIGN_OR_RETURN(const SectionOptions options, SectionOptionsOf(request_));
    ATWOOD_ASSIGN_OR_RETURN(section_, Section::Plan(context_.system, options));
    v1::SectionHeader& header = *message_.mutable_header();
    header.set_title(context_.system->model().title);
    for (const Column& column : section_->columns()) *header.add_columns() = ToMessage(column);
    header.set_energy(section_->energy());
    header.set_starts(section_->starts());
    for (const Axis& axis : section_->axes()) *header.add_axes() = ToMessage(axis);
    for (const std::string& notice : section_->notices()) header.add_notices(notice);
    const SectionSurface& surface = section_->surface();
    header.set_surface(surface.text);
    header.set_direction(static_cast<v1::Direction>(surface.direction));
    if (surface.period) header.set_period(*surface.period);
    for (const int column : surface.wrapped_columns) header.add_wrapped_columns(column);
    return header.starts();
  }

  void AddToBatch(Results results) override {
    v1::SectionBatch& batch = *message_.mutable_batch();
    const int64_t before = dispatch_.crossings();
    for (const auto& result : results) {
      if (auto* const crossings = dynamic_cast<v1::Crossings*>(result.get())) {
        dispatch_.NoteCrossings(crossings->start(), crossings->columns(0).values_size());
        *batch.add_crossings() = std::move(*crossings);
      } else {
        auto& orbit = static_cast<v1::Orbit&>(*result);
        dispatch_.NoteEnd(orbit.start(), orbit.outcome(), orbit.stop());
        *batch.add_orbits() = std::move(orbit);
      }
    }
    context_.meter.Charge({.frames = static_cast<double>(dispatch_.crossings() - before)});
  }

  std::shared_ptr<const Section> section_;
};

}  // namespace

}  // namespace simulation_internal

std::unique_ptr<Job> TraceSection(const v1::TraceSectionRequest& request,
                                  const CallContext& context) {
  return std::make_unique<simulation_internal::SectionJob>(request, context);
}

}  // namespace atwood::server
