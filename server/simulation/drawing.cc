#include "server/simulation/drawing.h"

#include <algorithm>
#include <string>
#include <tuple>
#include <utility>

#include "absl/strings/str_format.h"
#include "core/drawing/adjustment.h"
#include "core/drawing/placement.h"
#include "core/formula/print/print.h"
#include "core/integrate/run.h"
#include "server/simulation/calls.h"
#include "server/simulation/requests.h"
#include "server/work/messages.h"
#include "server/work/pace.h"

namespace atwood::server {
namespace simulation_internal {
namespace {

static_assert(ToEnum<v1::ShapeKind>(ShapeKind::kPoint) == v1::SHAPE_KIND_POINT);
static_assert(ToEnum<v1::SolidForm>(SolidForm::kBall) == v1::SOLID_FORM_BALL);

void WriteDirection(const ViewVector& direction, v1::Vector* message) {
  message->mutable_x()->set_constant(direction[0]);
  message->mutable_y()->set_constant(direction[1]);
  message->mutable_depth()->set_constant(direction[2]);
}

class DrawingWriter {
 public:
  DrawingWriter(const Sketch& sketch, const std::vector<double>* still)
      : sketch_(sketch), still_(still) {}

  void Write(Expr formula, v1::Scalar* message) const {
    const Sketch::Number number = sketch_.NumberFor(formula);
    if (number.series && still_ == nullptr) return message->set_series(*number.series);
    message->set_constant(number.series ? (*still_)[*number.series] : number.constant);
  }

  void Write(const Components& components, v1::Vector* message) const {
    Write(components[0], message->mutable_x());
    Write(components[1], message->mutable_y());
    if (!components[2].is_zero()) Write(components[2], message->mutable_depth());
  }

  void Write(const Solid& solid, v1::Solid* message) const {
    message->set_form(ToEnum<v1::SolidForm>(solid.form));
    for (const Components& axis : solid.axes) Write(axis, message->add_axes());
    for (const Expr size : solid.sizes) Write(size, message->add_sizes());
  }

  void Write(const Shape& shape, v1::Shape* message) const {
    message->set_name(shape.name);
    message->set_kind(ToEnum<v1::ShapeKind>(shape.kind));
    message->set_label(shape.label);
    message->set_trail(shape.trail);
    for (const ShapePoint& point : shape.points) {
      v1::ShapePoint& written = *message->add_points();
      Write(point.position, written.mutable_position());
      if (!point.radius.is_zero()) Write(point.radius, written.mutable_radius());
    }
    if (!shape.vector.empty()) Write(shape.vector, message->mutable_force());
    if (shape.mass) Write(*shape.mass, message->mutable_mass());
    if (shape.radius) Write(*shape.radius, message->mutable_radius());
    if (shape.angle) Write(*shape.angle, message->mutable_angle());
    if (shape.length) Write(*shape.length, message->mutable_length());
    if (shape.solid) Write(*shape.solid, message->mutable_solid());
  }

 private:
  const Sketch& sketch_;
  const std::vector<double>* still_;
};

absl::StatusOr<v1::Drawing> DrawStart(const CallContext& context, const Values& values) {
  ATWOOD_ASSIGN_OR_RETURN(Run run, Run::Start(context.system, values, {.end_time = 0}));
  Batch batch = run.NewBatch(1 + static_cast<int>(run.summary().event_counts.size()));
  while (batch.frames.rows() == 0 && !run.finished() && !batch.full()) {
    run.Advance(kWorkPerSlice, batch);
  }
  if (batch.frames.rows() == 0) return BadInput({}, "the motion cannot start there");
  ATWOOD_ASSIGN_OR_RETURN(Sketch sketch, Sketch::Make(context.system->model(), values));
  return DrawingOf(sketch, &sketch.Trace(batch.frames.row(0)));
}

absl::StatusOr<Drag> DragOf(const v1::PlaceBodyRequest& request) {
  Drag drag = {request.shape(), request.x(), request.y()};
  for (const auto& [name, given, numbers] : {std::tuple("`right`", &request.right(), &drag.right),
                                             std::tuple("`up`", &request.up(), &drag.up),
                                             std::tuple("`grip`", &request.grip(), &drag.grip)}) {
    if (!given->empty() && given->size() != 3) {
      return BadInput({},
                      absl::StrFormat("%s has three numbers or none, not %d", name, given->size()));
    }
    std::ranges::copy(*given, numbers->begin());
  }
  return drag;
}

// A setting for each value of `start` that is not that of `values`.
v1::PlaceBodyResponse Differences(const Model& model, const Values& values,
                                  const std::vector<Quantity>& start) {
  const std::vector<Quantity> given = values.GivenStart();
  v1::PlaceBodyResponse response;
  for (size_t i = 0; i < start.size(); ++i) {
    const double value = start[i].value;
    if (value == given[i].value) continue;
    v1::Setting& message = *response.add_settings();
    message.set_name(start[i].name);
    // A hand is good to a few digits, but a constraint wants them all.
    message.set_value(model.constraints.empty() ? absl::StrFormat("%.6g", value)
                                                : NumberText(value));
  }
  return response;
}

absl::StatusOr<v1::PlaceBodyResponse> FollowDrag(const v1::PlaceBodyRequest& request,
                                                 const CallContext& context,
                                                 std::vector<Setting> settings) {
  const Model& model = context.system->model();
  ATWOOD_ASSIGN_OR_RETURN(const Values before, ResolveValues(model, request.preset(), settings));
  ATWOOD_ASSIGN_OR_RETURN(const Drag drag, DragOf(request));
  ATWOOD_ASSIGN_OR_RETURN(const std::vector<double> placed, atwood::PlaceBody(model, before, drag));
  ATWOOD_ASSIGN_OR_RETURN(const std::vector<Quantity> start,
                          AdjustStart(model, before, StartFrom(model, before, placed)));
  v1::PlaceBodyResponse response = Differences(model, before, start);
  for (const v1::Setting& each : response.settings()) {
    settings.push_back({each.name(), each.value()});
  }
  ATWOOD_ASSIGN_OR_RETURN(const Values after, ResolveValues(model, request.preset(), settings));
  ATWOOD_ASSIGN_OR_RETURN(*response.mutable_drawing(), DrawStart(context, after));
  return response;
}

absl::StatusOr<v1::PlaceBodyResponse> FollowChanges(const v1::PlaceBodyRequest& request,
                                                    const Model& model,
                                                    std::vector<Setting> settings) {
  if (request.kept_size() > 2 * kMaxCoordinates) {
    return BadInput({}, absl::StrFormat("`kept` has %d names, and the limit is %d",
                                        request.kept_size(), 2 * kMaxCoordinates));
  }
  // A change may be what puts a bad setting right.
  const absl::StatusOr<Values> before = ResolveValues(model, request.preset(), settings);
  ATWOOD_ASSIGN_OR_RETURN(const std::vector<Setting> changes, SettingsOf(request.changes()));
  std::vector<std::string> held;
  for (const Setting& change : changes) {
    settings.push_back(change);
    held.push_back(change.name);
  }
  held.insert(held.end(), request.kept().begin(), request.kept().end());
  ATWOOD_ASSIGN_OR_RETURN(const Values after, ResolveValues(model, request.preset(), settings));
  ATWOOD_ASSIGN_OR_RETURN(const std::vector<Quantity> start,
                          AdjustStart(model, before.ok() ? *before : after, after, held));
  return Differences(model, after, start);
}

}  // namespace

v1::Drawing DrawingOf(const Sketch& sketch, const std::vector<double>* still) {
  v1::Drawing message;
  const DrawingWriter writer(sketch, still);
  for (const Shape& shape : sketch.shapes()) writer.Write(shape, message.add_shapes());
  writer.Write(sketch.kinetic(), message.mutable_kinetic());
  writer.Write(sketch.potential(), message.mutable_potential());
  if (const auto& space = sketch.space()) {
    WriteDirection(space->vertical, message.mutable_vertical());
    for (const ViewVector& axis : space->axes) WriteDirection(axis, message.add_axes());
  }
  return message;
}

void WriteSeries(Sketch& sketch, const Table& frames,
                 google::protobuf::RepeatedPtrField<v1::Series>& series) {
  series.Clear();
  while (series.size() < sketch.series()) series.Add();
  for (int i = 0; i < frames.rows(); ++i) {
    const std::vector<double>& values = sketch.Trace(frames.row(i));
    for (int k = 0; k < series.size(); ++k) series[k].add_values(values[k]);
  }
}

}  // namespace simulation_internal

absl::StatusOr<v1::PlaceBodyResponse> PlaceBody(const v1::PlaceBodyRequest& request,
                                                const CallContext& context) {
  ATWOOD_ASSIGN_OR_RETURN(std::vector<Setting> settings, SettingsOf(request.settings()));
  if (request.changes().empty()) {
    return simulation_internal::FollowDrag(request, context, std::move(settings));
  }
  if (!request.shape().empty()) return BadInput({}, "give a `shape` or `changes`, but not both");
  return simulation_internal::FollowChanges(request, context.system->model(), std::move(settings));
}

}  // namespace atwood::server
