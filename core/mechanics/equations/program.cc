#include "core/mechanics/equations/program.h"

#include <algorithm>
#include <optional>
#include <set>
#include <utility>

#include "core/formula/graph/derivative.h"
#include "core/kernel/tape/tape_builder.h"
#include "core/mechanics/equations/coupling.h"
#include "core/mechanics/equations/free_bodies.h"
#include "core/mechanics/equations/freeze.h"

namespace atwood {
namespace {

using Formulas = std::vector<Expr>;

Formulas Joined(Formulas first, absl::Span<const Expr> second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

template <typename Entry>
Formulas Each(const std::vector<Entry>& entries, Expr Entry::* member) {
  Formulas formulas;
  for (const Entry& entry : entries) formulas.push_back(entry.*member);
  return formulas;
}

class Compiler {
 public:
  Compiler(const Model& model, Program& program)
      : model_(model),
        program_(program),
        g_(program.graph),
        equations_(program.equations),
        n_(program.coordinates),
        builder_(program.graph),
        rates_(EachCoordinate(model, &Coordinate::rate)),
        m_(static_cast<int>(model.constraints.size())),
        multipliers_(Each(model.constraints, &Constraint::force)),
        forces_(equations_.momentum_rates) {
    program.contact_count = static_cast<int>(
        std::ranges::count(model.constraints, ConstraintKind::kInequality, &Constraint::kind));
    const bool constraints_move =
        std::ranges::any_of(equations_.constraints,
                            [](const auto& constraint) { return !constraint.offset.is_zero(); });
    if (!equations_.power.is_zero() || constraints_move || program.has_jumps()) {
      forces_.push_back(equations_.power);
    }
    Expr friction_power;
    for (const Friction& friction : model.frictions) {
      friction_power = g_.Add(friction_power, g_.Dot(friction.forces, friction.slip));
    }
    if (!model.frictions.empty()) forces_.push_back(friction_power);
    AddForcesOfSteps();
    FindSparsity();
  }

  bool Compile() && {
    LayOutRegisters();
    CompilePieces();
    program_.has_one_pass = m_ > 0 || equations_.quadratic;
    if (m_ > 0) {
      CompilePass(ConstrainedDerivative(), rates_);
    } else if (model_.canonical) {
      CompilePass(Joined(EachCoordinate(model_, &Coordinate::velocity), forces_), rates_);
    } else if (program_.has_one_pass) {
      CompileWithMomenta();
    }
    CompileProbes();
    CompileSwitches();
    std::optional<Tape> tape = std::move(builder_).Finish();
    if (!tape || g_.exhausted()) return false;
    program_.tape = *std::move(tape);
    return true;
  }

 private:
  // Symbols for the registers of `block`.
  Formulas SymbolsFor(Block block, Role role = kAuxiliary) {
    Formulas symbols(block.size);
    for (Expr& symbol : symbols) symbol = g_.Symbol("", role);
    builder_.Bind(symbols, block);
    return symbols;
  }

  Formulas Difference(Formulas a, const Formulas& b) {
    for (size_t i = 0; i < a.size(); ++i) a[i] = g_.Sub(a[i], b[i]);
    return a;
  }

  // A step that cannot be climbed pushes back along its normal, and does work only if it moves.
  void AddForcesOfSteps() {
    for (const Switch& each : program_.switches) {
      for (int i = 0; i <= n_ && each.stepped; ++i) {
        forces_[i] = g_.Make(i < n_ ? Op::kAdd : Op::kSub, forces_[i],
                             g_.Mul(each.values[1], each.normal[i]));
      }
    }
  }

  void FindSparsity() {
    for (const ConstraintEquations& constraint : equations_.constraints) {
      std::vector<int>& columns = program_.gradient_columns.emplace_back();
      for (int i = 0; i < n_; ++i) {
        if (!constraint.gradient[i].is_zero()) columns.push_back(i);
        program_.gradients_vary = program_.gradients_vary || !g_.IsConstant(constraint.gradient[i]);
      }
    }
    program_.compiled_constraints = equations_internal::ConstraintsToCompile(
        model_, equations_.mass_matrix, program_.gradient_columns);
  }

  bool IsCompiled(int k) const {
    return std::ranges::binary_search(program_.compiled_constraints, k);
  }

  // As SolveWithConstraints, where those that are not compiled do not act.
  Formulas SolveCompiled(const SymmetricMatrix& masses, const std::vector<Formulas>& gradients,
                         const Formulas& right_side) {
    std::vector<Formulas> rows;
    Formulas acting, sides(right_side.begin(), right_side.begin() + n_);
    for (const int k : program_.compiled_constraints) {
      rows.push_back(gradients[k]);
      acting.push_back(acting_[k]);
      sides.push_back(right_side[n_ + k]);
    }
    const Formulas found = SolveWithConstraints(g_, masses, rows, acting, sides);
    Formulas solution(found.begin(), found.begin() + n_);
    solution.resize(n_ + m_);
    for (size_t r = 0; r < rows.size(); ++r) {
      solution[n_ + program_.compiled_constraints[r]] = found[n_ + r];
    }
    return solution;
  }

  void LayOutSwitches() {
    Formulas values, controls;
    bool acts_in_impacts = false;
    for (const Switch& each : program_.switches) {
      values = Joined(std::move(values), each.values);
      controls = Joined(std::move(controls), each.controls);
      acts_in_impacts = acts_in_impacts || g_.Uses(each.readings[Switch::kStatic], kAuxiliary);
      program_.solves_switches = program_.solves_switches || each.can_hold();
    }
    program_.switch_values = builder_.Bind(values);
    program_.switch_controls = builder_.Bind(controls);
    program_.drives = builder_.Allocate(acts_in_impacts && program_.contact_count > 0 ? m_ : 0);
    curvatures_ = Each(equations_.constraints, &ConstraintEquations::curvature);
    if (program_.drives.size > 0)
      curvatures_ = Difference(curvatures_, SymbolsFor(program_.drives, kMode));
  }

  void LayOutRegisters() {
    const int size = n_ + static_cast<int>(forces_.size());
    program_.time = builder_.Bind({model_.time});
    program_.state = builder_.Allocate(size);
    program_.derivative = builder_.Allocate(size);
    program_.multipliers = builder_.Bind(multipliers_);
    if (m_ > 0) {
      program_.rates = program_.state.Part(n_, n_);
      program_.accelerations = program_.derivative.Part(n_, n_);
      program_.forces = builder_.Allocate(size - n_);
      program_.reactions = builder_.Allocate(size - n_);
    } else if (model_.canonical) {
      program_.rates = program_.state.Part(n_, n_);
      program_.accelerations = program_.derivative.Part(n_, n_);
      program_.forces = program_.derivative.Part(n_, size - n_);
    } else {
      momenta_ = SymbolsFor(program_.state.Part(n_, n_));
      program_.rates = program_.derivative.Part(0, n_);
      program_.accelerations = builder_.Allocate(n_);
      program_.forces = program_.derivative.Part(n_, size - n_);
    }
    builder_.Bind(EachCoordinate(model_, &Coordinate::position), program_.state);
    builder_.Bind(rates_, program_.rates);
    builder_.Bind(EachCoordinate(model_, &Coordinate::acceleration), program_.accelerations);
    program_.parameters = builder_.Bind(model_.parameter_symbols);
    program_.acting = builder_.Allocate(m_);
    acting_ = SymbolsFor(program_.acting);
    program_.mass_matrix = builder_.Allocate(SymmetricMatrix::IndexOf(n_, 0));
    program_.jacobian = builder_.Allocate(m_ * n_);
    program_.right_side = builder_.Allocate(n_ + m_);
    program_.solution = builder_.Allocate(n_ + m_);
    LayOutSwitches();
  }

  std::vector<Formulas> Gradients() const {
    std::vector<Formulas> gradients;
    gradients.reserve(m_);
    for (const ConstraintEquations& constraint : equations_.constraints)
      gradients.push_back(constraint.gradient);
    return gradients;
  }

  // Gᵀλ and, if the state has W, -b·λ.
  Formulas Reactions(absl::Span<const Expr> multipliers) {
    Formulas reactions(forces_.size());
    for (int k = 0; k < m_; ++k) {
      const ConstraintEquations& constraint = equations_.constraints[k];
      for (int i = 0; i < reactions.size() && i <= n_; ++i) {
        const Expr entry = i < n_ ? constraint.gradient[i] : g_.Neg(constraint.offset);
        reactions[i] =
            g_.Add(reactions[i], g_.Mul(g_.Make(Op::kGate, acting_[k], entry), multipliers[k]));
      }
    }
    return reactions;
  }

  void CompilePieces() {
    program_.find_momenta = builder_.Compile(equations_.momenta, program_.right_side);
    program_.find_forces = builder_.Compile(forces_, program_.forces);
    if (m_ > 0)
      program_.find_reactions = builder_.Compile(Reactions(multipliers_), program_.reactions);
    const Formulas coasting = DerivativeAlong(g_, equations_.momenta, Coasting(model_, g_));
    inertial_forces_ =
        Joined(Difference({forces_.begin(), forces_.begin() + n_}, coasting), curvatures_);
    program_.find_inertial_forces = builder_.Compile(inertial_forces_, program_.right_side);

    SymmetricMatrix masses = equations_.mass_matrix;
    std::vector<Formulas> gradients = Gradients();
    Formulas entries = masses.entries;
    for (const Formulas& gradient : gradients) entries = Joined(std::move(entries), gradient);
    const Block matrices{program_.mass_matrix.first, static_cast<int>(entries.size())};
    const auto varies = [&](int i) { return !g_.IsConstant(entries[i]); };
    program_.find_matrices = builder_.Compile(entries, matrices, varies);
    program_.set_matrices = builder_.Compile(
        entries, matrices, [&](int i) { return !varies(i) && !entries[i].is_zero(); });

    // The solver reads the entries that vary from their registers.
    int next = 0;
    const auto store = [&](Formulas& formulas) {
      for (Expr& formula : formulas) {
        if (varies(next)) formula = SymbolsFor(matrices.Part(next, 1))[0];
        ++next;
      }
    };
    store(masses.entries);
    std::ranges::for_each(gradients, store);
    program_.solve =
        builder_.Compile(SolveCompiled(masses, gradients, SymbolsFor(program_.right_side)),
                         program_.solution, [&](int i) { return i < n_ || IsCompiled(i - n_); });
  }

  void CompileWithMomenta() {
    const bool has_free_bodies = std::ranges::any_of(model_.bodies, &Body::is_free);
    const Formulas slopes = has_free_bodies && program_.switches.empty()
                                ? equations_internal::SlopesWithFreeBodies(
                                      model_, g_, momenta_, absl::MakeSpan(forces_).subspan(n_))
                                : SlopesFromMomenta();
    CompilePass(slopes, momenta_);
    program_.find_rates = builder_.Compile(absl::MakeSpan(slopes).first(n_), program_.rates);
  }

  Formulas SlopesFromMomenta() {
    const Formulas rates = UnrolledLdlt(g_, equations_.mass_matrix)
                               .Solve(Difference(momenta_, AtRest(model_, g_, equations_.momenta)));
    absl::flat_hash_map<Expr, Expr> solved;
    for (int i = 0; i < n_; ++i) solved[rates_[i]] = rates[i];
    return Joined(rates, g_.Substitute(forces_, solved));
  }

  // `motion` is the part of the state after the coordinates. Any multipliers follow the `slopes`.
  void CompilePass(Formulas slopes, const Formulas& motion) {
    program_.differentiate = builder_.Compile(slopes, program_.derivative);
    if (program_.solves_switches) return;
    slopes.resize(program_.state.size);
    const Formulas features = Each(program_.sharp_features, &SharpFeature::function);
    program_.uses_time =
        std::ranges::any_of(Joined(slopes, features), [&](Expr e) { return g_.Uses(e, kTime); });
    const Formulas state =
        Joined(Joined(EachCoordinate(model_, &Coordinate::position), motion),
               SymbolsFor(program_.state.Part(2 * n_, program_.state.size - 2 * n_)));
    // Constraints hold some divisors at a constant. Regrouping may take the reciprocal of one,
    // whose rounding would then have one sign for ever, and make the energy drift.
    program_.relaxation = builder_.CompileRelaxation(slopes, program_.derivative, state, n_,
                                                     features, /*regroups=*/m_ == 0);
  }

  // With the multipliers after it.
  Formulas ConstrainedDerivative() {
    const Formulas solution = SolveCompiled(equations_.mass_matrix, Gradients(), inertial_forces_);
    const absl::Span<const Expr> multipliers = absl::MakeConstSpan(solution).subspan(n_);
    Formulas derivative = Joined(rates_, absl::MakeConstSpan(solution).first(n_));
    const Formulas reactions = Reactions(multipliers);
    for (size_t i = n_; i < forces_.size(); ++i)
      derivative.push_back(g_.Add(forces_[i], reactions[i]));
    return Joined(derivative, multipliers);
  }

  Probe ProbeOf(Formulas formulas) {
    if (!momenta_.empty() && g_.Uses(model_.energy, kRate)) {
      // p·q' - L is stationary in q', so with the state's own p the error in the rates drops out.
      const Expr energy = g_.Sub(g_.Dot(momenta_, rates_), model_.lagrangian);
      formulas = g_.Substitute(formulas, {{model_.energy, energy}});
    }
    Probe probe{.results = builder_.Allocate(static_cast<int>(formulas.size()))};
    probe.routine = builder_.Compile(formulas, probe.results);
    for (const Expr formula : formulas) probe.roles |= g_[formula].roles;
    return probe;
  }

  void CompileGains(const Formulas& watched) {
    if ((program_.watched.roles & ~(kParameter | kPosition)) != 0 ||
        !SwitchingFunctions(g_, watched).empty()) {
      return;
    }
    Formulas gains;
    std::set<int> used;
    for (const Expr function : watched) {
      const Formulas gradient =
          Gradient(g_, function, EachCoordinate(model_, &Coordinate::position));
      Expr& gain = gains.emplace_back();
      for (int i = 0; i < n_; ++i) {
        if (!g_.IsConstant(gradient[i])) return;
        if (!gradient[i].is_zero()) used.insert(i);
        gain = g_.Add(gain, g_.Make(Op::kAbs, gradient[i]));
      }
    }
    program_.watched_coordinates.assign(used.begin(), used.end());
    program_.watched_gains = ProbeOf(gains);
  }

  void CompileProbes() {
    const Formulas invariants = Each(model_.invariants, &NamedFormula::formula);
    const Formulas outputs = Each(model_.outputs, &NamedFormula::formula);
    program_.columns =
        ProbeOf(Joined(Joined(Joined({model_.energy}, ForceSymbols(model_)), outputs), invariants));
    program_.conserved = ProbeOf(Joined({model_.energy}, invariants));
    program_.gaps = ProbeOf(Joined(Each(equations_.constraints, &ConstraintEquations::gap),
                                   Each(equations_.constraints, &ConstraintEquations::gap_rate)));
    program_.watches = WatchesOf(model_, equations_, program_.switches, acting_, g_);
    program_.has_corners =
        program_.has_corners ||
        std::ranges::count(program_.watches, Watch::Kind::kCorner, &Watch::kind) > 0;
    program_.features = ProbeOf(Each(program_.sharp_features, &SharpFeature::function));
    program_.drive_frequencies = ProbeOf(DriveFrequenciesOf(g_, inertial_forces_, model_.time));
    const Formulas watched = Each(program_.watches, &Watch::function);
    program_.watched = ProbeOf(watched);
    CompileGains(watched);
    program_.kinetic = ProbeOf({KineticEnergy()});
  }

  Expr KineticEnergy() {
    if (model_.canonical) return g_.Sub(model_.energy, AtRest(model_, g_, {model_.energy})[0]);
    Expr twice_kinetic;
    for (int i = 0; i < n_; ++i) {
      Formulas row(n_);
      for (int j = 0; j < n_; ++j) row[j] = equations_.mass_matrix(i, j);
      twice_kinetic = g_.Add(twice_kinetic, g_.Mul(rates_[i], g_.Dot(row, rates_)));
    }
    return g_.Div(twice_kinetic, g_.Number(2));
  }

  void CompileSwitches() {
    if (program_.switches.empty()) return;
    Formulas laws, rates, of_constraints, normals, thrusts;
    for (const Switch& each : program_.switches) {
      const absl::Span<const Expr> readings = each.readings;
      laws = Joined(std::move(laws), readings.first(Switch::kLaws));
      rates = Joined(std::move(rates), readings.subspan(Switch::kLaws));
      normals = Joined(std::move(normals), each.normal);
      thrusts = Joined(std::move(thrusts), each.thrust);
      thrusts.resize(normals.size());
    }
    const Formulas accelerations = EachCoordinate(model_, &Coordinate::acceleration);
    for (int k = 0; k < m_ && program_.solves_switches; ++k) {
      const ConstraintEquations& each = equations_.constraints[k];
      const Expr acceleration = g_.Add(g_.Dot(each.gradient, accelerations), curvatures_[k]);
      of_constraints.insert(of_constraints.end(),
                            {each.gap, each.gap_rate, acceleration, multipliers_[k]});
    }
    program_.switch_readings =
        builder_.Allocate(static_cast<int>(laws.size() + rates.size() + of_constraints.size()));
    int next = 0;
    const auto compile = [&](const Formulas& formulas) {
      const int size = static_cast<int>(formulas.size());
      return builder_.Compile(
          formulas, program_.switch_readings.Part(std::exchange(next, next + size), size));
    };
    program_.find_switch_laws = compile(laws);
    program_.find_switch_rates = compile(rates);
    program_.find_constraint_readings = compile(of_constraints);
    program_.switch_normals = ProbeOf(normals);
    program_.switch_thrusts = ProbeOf(thrusts);
  }

  const Model& model_;
  Program& program_;
  Graph& g_;
  const Equations& equations_;
  const int n_;
  TapeBuilder builder_;
  const Formulas rates_;
  const int m_;
  const Formulas multipliers_;
  Formulas acting_;
  Formulas curvatures_;  // Less the drives.
  Formulas inertial_forces_;
  Formulas momenta_;  // Symbols for those of the state.
  Formulas forces_;   // dp/dt, and the rates of the works that the state has.
};

}  // namespace

absl::StatusOr<std::unique_ptr<const Program>> CompileProgram(const Model& written,
                                                              Compiling compiling) {
  auto program = std::make_unique<Program>();
  std::optional<equations_internal::FrozenModel> frozen = equations_internal::Freeze(written);
  const Model& model = frozen ? frozen->model : written;
  program->coordinates = static_cast<int>(model.coordinates.size());
  program->energy = model.energy;
  program->has_corners = frozen.has_value();
  if (frozen) program->switches = std::move(frozen->switches);
  // Simplifying must not be what makes a model too large.
  for (const bool simplify : {true, false}) {
    program->graph = model.graph;
    program->equations = DeriveEquations(model, program->graph, simplify);
    if (program->graph.size() < Graph::kMaxNodes / 2 && !program->graph.exhausted()) break;
  }
  program->sharp_features = SharpFeaturesOf(program->graph, equations_internal::LawsIn(written),
                                            frozen ? frozen->squares : std::vector<Expr>());
  program->poles = PolesOf(model, program->graph, program->equations.mass_matrix);
  if (program->graph.exhausted() || !Compiler(model, *program).Compile()) return TooLarge(model);
  program->tape.compiling = compiling;
  program->graph.Compact();
  return program;
}

}  // namespace atwood
