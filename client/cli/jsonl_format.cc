#include <iterator>
#include <vector>

#include "client/cli/format.h"
#include "client/cli/methods.h"
#include "client/cli/text.h"
#include "nlohmann/json.hpp"

namespace atwood::cli {
namespace {

using Json = nlohmann::ordered_json;

// In ASCII, so that no control character of any kind is written as it is.
std::string Dump(const Json& json) {
  return json.dump(-1, ' ', /*ensure_ascii=*/true, Json::error_handler_t::replace);
}

template <typename List, typename Convert>
Json ArrayOf(const List& list, const Convert& convert) {
  Json array = Json::array();
  for (const auto& element : list) array.push_back(convert(element));
  return array;
}

std::string KindOf(v1::EventKind kind) { return EnumWord(v1::EventKind_Name(kind), "EVENT_KIND_"); }

Json ColumnJson(const v1::Column& column) {
  return {{"name", column.name()},
          {"kind", EnumWord(v1::ColumnKind_Name(column.kind()), "COLUMN_KIND_")},
          {"unit", column.unit()}};
}

Json QuantityJson(const v1::Quantity& quantity) {
  return {{"name", quantity.name()}, {"value", quantity.value()}, {"unit", quantity.unit()}};
}

Json DriftJson(const v1::Drift& drift) {
  return {{"name", drift.name()},
          {"initial_value", drift.initial_value()},
          {"basis", EnumWord(v1::DriftBasis_Name(drift.basis()), "DRIFT_BASIS_")},
          {"divisor", drift.divisor()},
          {"maximum", drift.maximum()}};
}

Json EventJson(const v1::Event& event) {
  Json json = {{"t", event.time()}, {"name", event.name()}, {"kind", KindOf(event.kind())}};
  if (event.direction() != v1::DIRECTION_UNSPECIFIED) {
    json["direction"] = EnumWord(v1::Direction_Name(event.direction()), "DIRECTION_");
  }
  if (event.has_impulse()) json["impulse"] = event.impulse();
  return json;
}

Json ViolationJson(const v1::Violation& violation) {
  return {{"name", violation.name()}, {"maximum", violation.maximum()}};
}

Json CountJson(const v1::EventCount& count) {
  return {{"name", count.name()}, {"kind", KindOf(count.kind())}, {"count", count.count()}};
}

// Appends {"name":value,...}, given each `"name":` and a function from its index to its value.
template <typename Value>
void AppendObject(const std::vector<std::string>& keys, const Value& value, std::string& out) {
  out += '{';
  for (int i = 0; i < std::ssize(keys); ++i) {
    if (i > 0) out += ',';
    out += keys[i];
    AppendExact(out, value(i));
  }
  out += '}';
}

// Frames and their values are written by hand, because there can be millions of them a second.
class JsonlFormat final : public Format {
 public:
  void AppendHeader(const v1::Header& header, std::string& out) override {
    for (const v1::Column& column : header.columns()) {
      column_keys_.push_back(Dump(column.name()) + ':');
      if (column.kind() == v1::COLUMN_KIND_INVARIANT)
        invariant_keys_.push_back(column_keys_.back());
    }
    const v1::Integrator& integrator = header.integrator();
    out += Dump({{"type", "header"},
                 {"title", header.title()},
                 {"columns", ArrayOf(header.columns(), ColumnJson)},
                 {"parameters", ArrayOf(header.parameters(), QuantityJson)},
                 {"method", MethodName(integrator)},
                 {"step", integrator.has_step() ? Json(integrator.step()) : Json()},
                 {"tolerance", integrator.has_tolerance() ? Json(integrator.tolerance()) : Json()},
                 {"end_time", header.end_time()},
                 {"frame_interval", header.frame_interval()},
                 {"drifts", ArrayOf(header.drifts(), DriftJson)},
                 {"notices", header.notices()}});
    out += '\n';
  }

  void AppendBatch(const v1::Batch& batch, std::string& out) override {
    auto event = batch.events().begin();
    for (int frame = 0; frame < FrameCount(batch); ++frame) {
      const double time = batch.columns(0).values(frame);
      for (; event != batch.events().end() && event->time() <= time; ++event) {
        AppendEvent(*event, out);
      }
      AppendFrame(batch, frame, out);
    }
    for (; event != batch.events().end(); ++event) AppendEvent(*event, out);
  }

  void AppendSummary(const v1::Summary& summary, std::string& out) override {
    out += Dump({{"type", "summary"},
                 {"outcome", EnumWord(v1::Outcome_Name(summary.outcome()), "OUTCOME_")},
                 {"stop", summary.stop().empty() ? Json() : Json(summary.stop())},
                 {"reason", summary.reason()},
                 {"end_time", summary.end_time()},
                 {"drifts", ArrayOf(summary.drifts(), DriftJson)},
                 {"violations", ArrayOf(summary.violations(), ViolationJson)},
                 {"impact_loss", summary.has_impact_loss() ? Json(summary.impact_loss()) : Json()},
                 {"frames", summary.frames()},
                 {"steps", summary.steps()},
                 {"rejected_steps", summary.rejected_steps()},
                 {"evaluations", summary.evaluations()},
                 {"event_counts", ArrayOf(summary.event_counts(), CountJson)},
                 {"first_events", ArrayOf(summary.first_events(), EventJson)},
                 {"notices", summary.notices()},
                 {"compute_seconds", summary.compute_seconds()}});
    out += '\n';
  }

 private:
  void AppendFrame(const v1::Batch& batch, int frame, std::string& out) const {
    out += R"({"type":"frame","t":)";
    AppendExact(out, batch.columns(0).values(frame));
    out += R"(,"values":)";
    AppendObject(column_keys_, [&](int i) { return batch.columns(i).values(frame); }, out);
    out += R"(,"invariant_drifts":)";
    AppendObject(
        invariant_keys_, [&](int i) { return batch.invariant_drifts(i).values(frame); }, out);
    out += "}\n";
  }

  void AppendEvent(const v1::Event& event, std::string& out) const {
    Json record = {{"type", "event"}};
    record.update(EventJson(event));
    out += Dump(record);
    out.back() = ',';
    out += R"("values":)";
    AppendObject(column_keys_, [&](int i) { return event.values(i); }, out);
    if (!event.values_before().empty()) {
      out += R"(,"values_before":)";
      AppendObject(column_keys_, [&](int i) { return event.values_before(i); }, out);
    }
    out += "}\n";
  }

  std::vector<std::string> column_keys_;
  std::vector<std::string> invariant_keys_;
};

}  // namespace

std::unique_ptr<Format> NewJsonlFormat() { return std::make_unique<JsonlFormat>(); }

}  // namespace atwood::cli
