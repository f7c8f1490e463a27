#include "client/cli/output/json.h"

#include "client/cli/options/methods.h"
#include "client/cli/output/report.h"
#include "google/protobuf/util/json_util.h"

namespace atwood::cli {
namespace {

std::string KindOf(v1::EventKind kind) { return EnumWord(v1::EventKind_Name(kind), "EVENT_KIND_"); }

Json ViolationJson(const v1::Violation& violation) {
  return {{"name", violation.name()}, {"maximum", violation.maximum()}};
}

Json CountJson(const v1::EventCount& count) {
  return {{"name", count.name()}, {"kind", KindOf(count.kind())}, {"count", count.count()}};
}

}  // namespace

std::string Dump(const Json& json) {
  return json.dump(-1, ' ', /*ensure_ascii=*/true, Json::error_handler_t::replace);
}

Json Merged(std::initializer_list<Json> objects) {
  Json merged = Json::object();
  for (const Json& object : objects) merged.update(object);
  return merged;
}

void AppendRecord(const char* type, const Json& object, std::string& out) {
  Json record = {{"type", type}};
  record.update(object);
  out += Dump(record);
  out += '\n';
}

Json MessageJson(const google::protobuf::Message& message) {
  google::protobuf::util::JsonPrintOptions options;
  options.preserve_proto_field_names = true;
  options.always_print_primitive_fields = true;
  std::string json;
  if (!google::protobuf::util::MessageToJsonString(message, &json, options).ok()) return {};
  return Json::parse(json, nullptr, /*allow_exceptions=*/false);
}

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

Json AxisJson(const v1::GridAxis& axis) {
  return {{"name", axis.name()}, {"unit", axis.unit()}, {"values", axis.values()}};
}

Json OutcomeCountJson(const v1::OutcomeCount& count) {
  return {{"outcome", OutcomeWord(count.outcome())},
          {"stop", TextOrNull(count.stop())},
          {"count", count.count()}};
}

Json IntegratorJson(const v1::Integrator& integrator) {
  return {{"method", MethodName(integrator)},
          {"step", integrator.has_step() ? Json(integrator.step()) : Json()},
          {"tolerance", integrator.has_tolerance() ? Json(integrator.tolerance()) : Json()}};
}

Json SummaryJson(const v1::Summary& summary) {
  Json json = {
      {"outcome", OutcomeWord(summary.outcome())},
      {"stop", TextOrNull(summary.stop())},
      {"reason", summary.reason()},
      {"end_time", summary.end_time()},
      {"drifts", ArrayOf(summary.drifts(), DriftJson)},
      {"momentum_drifts", ArrayOf(summary.momentum_drifts(), DriftJson)},
      {"violations", ArrayOf(summary.violations(), ViolationJson)},
      {"impact_loss", summary.has_impact_loss() ? Json(summary.impact_loss()) : Json()},
      {"friction_work", summary.has_friction_work() ? Json(summary.friction_work()) : Json()},
      {"frames", summary.frames()},
      {"steps", summary.steps()},
      {"rejected_steps", summary.rejected_steps()},
      {"evaluations", summary.evaluations()},
      {"event_counts", ArrayOf(summary.event_counts(), CountJson)},
      {"first_events", ArrayOf(summary.first_events(), EventJson)},
      {"notices", summary.notices()}};
  if (summary.has_trust()) {
    const v1::Trust& trust = summary.trust();
    json["trust"] = {{"tolerance", trust.tolerance()},
                     {"trusted_until", trust.trusted_until()},
                     {"exceeded", trust.exceeded()},
                     {"error", trust.error()}};
  }
  return json;
}

}  // namespace atwood::cli
