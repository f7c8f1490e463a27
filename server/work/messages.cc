#include "server/work/messages.h"

#include "absl/strings/str_cat.h"
#include "base/utf8.h"

#include <string>

namespace atwood::server {
namespace {

static_assert(ToEnum<v1::Method>(Method::kRk4) == v1::METHOD_RK4);
static_assert(ToEnum<v1::DriftBasis>(DriftBasis::kAbsolute) == v1::DRIFT_BASIS_ABSOLUTE);
static_assert(ToEnum<v1::EventKind>(EventKind::kImpact) == v1::EVENT_KIND_IMPACT);
static_assert(ToEnum<v1::EventKind>(EventKind::kSwitch) == v1::EVENT_KIND_SWITCH);
static_assert(ToEnum<v1::Conservation>(Conservation::kNotConserved) ==
              v1::CONSERVATION_NOT_CONSERVED);
static_assert(ToEnum<v1::ConstraintKind>(ConstraintKind::kInequality) ==
              v1::CONSTRAINT_KIND_INEQUALITY);
static_assert(ToEnum<v1::Outcome>(Outcome::kBadStart) == v1::OUTCOME_BAD_START);
static_assert(ToEnum<v1::Outcome>(Outcome::kInaccurate) == v1::OUTCOME_INACCURATE);
// Here the core's first value, kBoth, is the API's DIRECTION_UNSPECIFIED.
static_assert(static_cast<v1::Direction>(Direction::kFalling) == v1::DIRECTION_FALLING);

// The core lists these in the order of the columns, which is not that of the API.
v1::ColumnKind KindOf(ColumnKind kind) {
  switch (kind) {
    case ColumnKind::kTime:
      return v1::COLUMN_KIND_TIME;
    case ColumnKind::kCoordinate:
      return v1::COLUMN_KIND_COORDINATE;
    case ColumnKind::kRate:
      return v1::COLUMN_KIND_RATE;
    case ColumnKind::kEnergy:
      return v1::COLUMN_KIND_ENERGY;
    case ColumnKind::kEnergyDrift:
      return v1::COLUMN_KIND_ENERGY_DRIFT;
    case ColumnKind::kConstraintForce:
      return v1::COLUMN_KIND_CONSTRAINT_FORCE;
    case ColumnKind::kOutput:
      return v1::COLUMN_KIND_OUTPUT;
    case ColumnKind::kInvariant:
      return v1::COLUMN_KIND_INVARIANT;
  }
  return v1::COLUMN_KIND_UNSPECIFIED;
}

v1::Event ToMessage(const Event& event) {
  v1::Event message;
  message.set_name(std::string(event.name));
  message.set_kind(ToEnum<v1::EventKind>(event.kind));
  message.set_time(event.time);
  message.set_direction(static_cast<v1::Direction>(event.direction));
  if (event.kind == EventKind::kImpact) message.set_impulse(event.impulse);
  return message;
}

}  // namespace

absl::Status CheckBytes(absl::string_view subject, size_t bytes, size_t limit) {
  if (bytes <= limit) return absl::OkStatus();
  return BadInput({}, absl::StrCat(subject, " ", bytes, " bytes, and the limit is ", limit));
}

v1::Diagnostic ToMessage(const Diagnostic& diagnostic) {
  v1::Diagnostic message;
  message.set_file_name(diagnostic.place.file_name);
  message.set_line(diagnostic.place.line);
  message.set_column(diagnostic.place.column);
  message.set_cause(utf8::Repaired(diagnostic.cause));
  message.set_fix(utf8::Repaired(diagnostic.fix));
  return message;
}

v1::Formula ToMessage(const Printed& printed) {
  v1::Formula message;
  message.set_text(printed.text);
  message.set_latex(printed.latex);
  return message;
}

v1::Column ToMessage(const Column& column) {
  v1::Column message;
  message.set_name(column.name);
  message.set_kind(KindOf(column.kind));
  message.set_unit(column.unit);
  return message;
}

v1::Quantity ToMessage(const Quantity& quantity) {
  v1::Quantity message;
  message.set_name(quantity.name);
  message.set_value(quantity.value);
  message.set_unit(quantity.unit);
  message.set_text(quantity.text);
  return message;
}

v1::Preset ToMessage(const Preset& preset) {
  v1::Preset message;
  message.set_name(preset.name);
  for (const WrittenValue& written : preset.values) {
    v1::Setting& setting = *message.add_settings();
    setting.set_name(written.name);
    setting.set_value(written.value.text);
  }
  return message;
}

v1::Derivation ToMessage(const Derivation& derivation) {
  v1::Derivation message;
  if (!derivation.lagrangian.text.empty())
    *message.mutable_lagrangian() = ToMessage(derivation.lagrangian);
  for (const EquationOfMotion& equation : derivation.equations) {
    v1::EquationOfMotion& added = *message.add_equations();
    added.set_coordinate(equation.coordinate);
    *added.mutable_equation() = ToMessage(equation.equation);
    *added.mutable_momentum_symbol() = ToMessage(equation.momentum_symbol);
    *added.mutable_momentum() = ToMessage(equation.momentum);
    *added.mutable_force_symbol() = ToMessage(equation.force_symbol);
    *added.mutable_force() = ToMessage(equation.force);
    added.set_momentum_conserved(equation.momentum_conserved);
  }
  if (derivation.kinetic) *message.mutable_kinetic() = ToMessage(*derivation.kinetic);
  if (derivation.potential) *message.mutable_potential() = ToMessage(*derivation.potential);
  for (const WrittenConstraint& constraint : derivation.constraints) {
    v1::Constraint& added = *message.add_constraints();
    added.set_name(constraint.name);
    added.set_kind(ToEnum<v1::ConstraintKind>(constraint.kind));
    *added.mutable_multiplier() = ToMessage(constraint.multiplier);
    *added.mutable_relation() = ToMessage(constraint.relation);
  }
  for (const WrittenFriction& friction : derivation.frictions) {
    v1::Friction& added = *message.add_frictions();
    added.set_name(friction.name);
    for (const Printed& law : friction.sliding) *added.add_sliding() = ToMessage(law);
    *added.mutable_sticking() = ToMessage(friction.sticking);
    *added.mutable_limit() = ToMessage(friction.limit);
  }
  *message.mutable_energy() = ToMessage(derivation.energy);
  message.set_energy_conservation(ToEnum<v1::Conservation>(derivation.energy_conservation));
  message.set_energy_reason(derivation.energy_reason);
  for (const ConservedMomentum& momentum : derivation.conserved_momenta) {
    v1::ConservedMomentum& added = *message.add_conserved_momenta();
    *added.mutable_symbol() = ToMessage(momentum.symbol);
    *added.mutable_formula() = ToMessage(momentum.formula);
    added.set_symmetry(momentum.symmetry);
    added.set_changes_lagrangian(momentum.changes_lagrangian);
  }
  if (const std::optional<EffectivePotential>& reduced = derivation.effective_potential) {
    v1::EffectivePotential& added = *message.mutable_effective_potential();
    added.set_coordinate(reduced->coordinate);
    *added.mutable_potential() = ToMessage(reduced->potential);
    *added.mutable_inertia() = ToMessage(reduced->inertia);
  }
  v1::HamiltonsEquations& hamilton = *message.mutable_hamilton();
  *hamilton.mutable_hamiltonian() = ToMessage(derivation.hamilton.hamiltonian);
  for (const CanonicalPair& pair : derivation.hamilton.pairs) {
    v1::CanonicalPair& added = *hamilton.add_pairs();
    added.set_coordinate(pair.coordinate);
    *added.mutable_velocity() = ToMessage(pair.velocity);
    *added.mutable_force() = ToMessage(pair.force);
  }
  hamilton.set_implicit_reason(derivation.hamilton.implicit_reason);
  for (const Printed& law : derivation.kinematics) *message.add_kinematics() = ToMessage(law);
  message.set_from_hamiltonian(derivation.from_hamiltonian);
  for (const std::string& notice : derivation.notices) message.add_notices(notice);
  return message;
}

v1::Integrator ToMessage(const Plan& plan) {
  v1::Integrator message;
  message.set_method(ToEnum<v1::Method>(plan.method));
  if (plan.method == Method::kGauss) message.set_stages(plan.stages);
  if (plan.step) message.set_step(*plan.step);
  if (plan.tolerance) message.set_tolerance(*plan.tolerance);
  return message;
}

v1::Drift ToMessage(const Drift& drift) {
  v1::Drift message;
  message.set_name(drift.name);
  message.set_initial_value(drift.initial_value);
  message.set_basis(ToEnum<v1::DriftBasis>(drift.basis));
  message.set_divisor(drift.divisor);
  message.set_maximum(drift.maximum);
  return message;
}

v1::Summary ToMessage(const Summary& summary) {
  v1::Summary message;
  message.set_outcome(ToEnum<v1::Outcome>(summary.outcome));
  message.set_stop(summary.stop);
  message.set_reason(summary.reason);
  message.set_end_time(summary.end_time);
  for (const Drift& drift : summary.drifts) *message.add_drifts() = ToMessage(drift);
  for (const Drift& drift : summary.momentum_drifts)
    *message.add_momentum_drifts() = ToMessage(drift);
  message.set_frames(summary.frames);
  message.set_steps(summary.steps);
  message.set_rejected_steps(summary.rejected_steps);
  message.set_evaluations(summary.evaluations);
  for (const EventCount& count : summary.event_counts) {
    v1::EventCount& added = *message.add_event_counts();
    added.set_name(std::string(count.name));
    added.set_kind(ToEnum<v1::EventKind>(count.kind));
    added.set_count(count.count);
  }
  for (const Event& event : summary.first_events) *message.add_first_events() = ToMessage(event);
  for (const Violation& violation : summary.violations) {
    v1::Violation& added = *message.add_violations();
    added.set_name(violation.constraint);
    added.set_maximum(violation.maximum);
  }
  if (summary.impact_loss) message.set_impact_loss(*summary.impact_loss);
  if (summary.friction_work) message.set_friction_work(*summary.friction_work);
  for (const std::string& notice : summary.notices) message.add_notices(notice);
  return message;
}

v1::GridAxis ToMessage(const Axis& axis) {
  v1::GridAxis message;
  message.set_name(axis.name);
  message.set_unit(axis.unit);
  message.mutable_values()->Add(axis.values.begin(), axis.values.end());
  return message;
}

void WriteColumns(const Table& table, google::protobuf::RepeatedPtrField<v1::Series>& columns) {
  for (int column = 0; column < table.width(); ++column) {
    google::protobuf::RepeatedField<double>& values = *columns.Add()->mutable_values();
    values.Reserve(table.rows());
    for (int row = 0; row < table.rows(); ++row) values.AddAlreadyReserved(table.row(row)[column]);
  }
}

void WriteBatch(const Batch& batch, double time_reached, v1::Batch& message) {
  message.Clear();
  WriteColumns(batch.frames, *message.mutable_columns());
  WriteColumns(batch.invariant_drifts, *message.mutable_invariant_drifts());
  for (int i = 0; i < batch.event_values.rows(); ++i) {
    const absl::Span<const double> values = batch.event_values.row(i);
    v1::Event& event = *message.add_events();
    event = ToMessage(batch.events[i]);
    event.mutable_values()->Add(values.begin(), values.end());
    if (batch.events[i].kind == EventKind::kCrossing) continue;
    const absl::Span<const double> before = batch.event_values_before.row(i);
    event.mutable_values_before()->Add(before.begin(), before.end());
  }
  message.set_time_reached(time_reached);
}

}  // namespace atwood::server
