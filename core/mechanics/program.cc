#include "core/mechanics/program.h"

#include <optional>
#include <set>
#include <utility>

#include "core/formula/derivative.h"
#include "core/kernel/tape_builder.h"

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
        forces_(equations_.momentum_rates) {
    if (!equations_.power.is_zero()) forces_.push_back(equations_.power);
  }

  bool Compile() && {
    LayOutRegisters();
    CompilePieces();
    if (equations_.quadratic) CompileOnePass();
    CompileProbes();
    std::optional<Tape> tape = std::move(builder_).Finish();
    if (!tape || g_.exhausted()) return false;
    program_.tape = *std::move(tape);
    return true;
  }

 private:
  // Symbols for the registers of `block`.
  Formulas SymbolsFor(Block block) {
    Formulas symbols(block.size);
    for (Expr& symbol : symbols) symbol = g_.Symbol("", kAuxiliary);
    builder_.Bind(symbols, block);
    return symbols;
  }

  Formulas Difference(Formulas a, const Formulas& b) {
    for (size_t i = 0; i < a.size(); ++i) a[i] = g_.Sub(a[i], b[i]);
    return a;
  }

  void LayOutRegisters() {
    const int state_size = n_ + static_cast<int>(forces_.size());
    program_.time = builder_.Bind({model_.time});
    program_.state = builder_.Allocate(state_size);
    builder_.Bind(EachCoordinate(model_, &Coordinate::position), program_.state);
    momenta_ = SymbolsFor(program_.state.Part(n_, n_));
    program_.derivative = builder_.Allocate(state_size);
    builder_.Bind(rates_, program_.derivative);
    program_.parameters = builder_.Bind(model_.parameter_symbols);
    program_.accelerations = builder_.Bind(EachCoordinate(model_, &Coordinate::acceleration));
    program_.mass_matrix = builder_.Allocate(SymmetricMatrix::IndexOf(n_, 0));
    program_.right_side = builder_.Allocate(n_);
    program_.solution = builder_.Allocate(n_);
  }

  void CompilePieces() {
    program_.find_momenta = builder_.Compile(equations_.momenta, program_.right_side);
    program_.find_mass_matrix =
        builder_.Compile(equations_.mass_matrix.entries, program_.mass_matrix);
    program_.find_forces =
        builder_.Compile(forces_, program_.derivative.Part(n_, program_.derivative.size - n_));
    const Formulas coasting = DerivativeAlong(g_, equations_.momenta, Coasting(model_, g_));
    program_.find_inertial_forces =
        builder_.Compile(Difference(equations_.momentum_rates, coasting), program_.right_side);

    SymmetricMatrix stored = equations_.mass_matrix;
    const Formulas registers = SymbolsFor(program_.mass_matrix);
    for (size_t i = 0; i < registers.size(); ++i) {
      if (!g_.IsConstant(stored.entries[i])) stored.entries[i] = registers[i];
    }
    program_.solve = builder_.Compile(
        UnrolledLdlt(g_, stored).Solve(SymbolsFor(program_.right_side)), program_.solution);
  }

  void CompileOnePass() {
    const Formulas rates = UnrolledLdlt(g_, equations_.mass_matrix)
                               .Solve(Difference(momenta_, AtRest(model_, g_, equations_.momenta)));
    absl::flat_hash_map<Expr, Expr> solved;
    for (int i = 0; i < n_; ++i) solved[rates_[i]] = rates[i];
    program_.differentiate = builder_.Compile(
        Joined(rates, g_.Substitute(forces_, std::move(solved))), program_.derivative);
  }

  Probe ProbeOf(Formulas formulas) {
    // p·q' - L is stationary in q', so with the state's own p the error in the rates drops out.
    const Expr energy = g_.Sub(g_.Dot(momenta_, rates_), model_.lagrangian);
    if (g_.Uses(model_.energy, kRate))
      formulas = g_.Substitute(formulas, {{model_.energy, energy}});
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
    program_.columns = ProbeOf(Joined(Joined({model_.energy}, outputs), invariants));
    program_.conserved = ProbeOf(Joined({model_.energy}, invariants));
    const Formulas conditions =
        Joined(Each(model_.stops, &Stop::excess), Each(model_.events, &Crossing::difference));
    const Formulas switches = SwitchingFunctions(g_, Joined(forces_, equations_.momenta));
    program_.switch_count = static_cast<int>(switches.size());
    program_.watched = ProbeOf(Joined(conditions, switches));
    CompileGains(Joined(conditions, switches));
    Expr twice_kinetic;
    for (int i = 0; i < n_; ++i) {
      Formulas row(n_);
      for (int j = 0; j < n_; ++j) row[j] = equations_.mass_matrix(i, j);
      twice_kinetic = g_.Add(twice_kinetic, g_.Mul(rates_[i], g_.Dot(row, rates_)));
    }
    program_.kinetic = ProbeOf({g_.Div(twice_kinetic, g_.Number(2))});
  }

  const Model& model_;
  Program& program_;
  Graph& g_;
  const Equations& equations_;
  const int n_;
  TapeBuilder builder_;
  const Formulas rates_;
  Formulas momenta_;  // Symbols for those of the state.
  Formulas forces_;   // The derivative of the state, after the rates.
};

}  // namespace

absl::StatusOr<std::unique_ptr<const Program>> CompileProgram(const Model& model) {
  auto program = std::make_unique<Program>();
  program->coordinates = static_cast<int>(model.coordinates.size());
  // Simplifying must not be what makes a model too large.
  for (const bool simplify : {true, false}) {
    program->graph = model.graph;
    program->equations = DeriveEquations(model, program->graph, simplify);
    if (program->graph.size() < Graph::kMaxNodes / 2 && !program->graph.exhausted()) break;
  }
  if (program->graph.exhausted() || !Compiler(model, *program).Compile()) return TooLarge(model);
  return program;
}

}  // namespace atwood
