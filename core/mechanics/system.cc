#include "core/mechanics/system.h"

#include <utility>
#include <vector>

#include "core/mechanics/equations/program.h"
#include "core/mechanics/symmetry/symmetries.h"

namespace atwood {
namespace {

template <typename... T>
size_t BytesOf(const std::vector<T>&... lists) {
  return (... + (lists.capacity() * sizeof(T)));
}

size_t BytesOf(const Graph& graph) {
  // Every graph here has been compacted.
  return sizeof(Node) * graph.size() + sizeof(std::string) * graph.symbol_count();
}

size_t BytesOf(const Model& model) {
  // The text is held as given, for the places of diagnostics, and in pieces as names and values.
  constexpr size_t kCopiesOfText = 3;
  size_t bytes = kCopiesOfText * model.text.size() + BytesOf(model.graph) +
                 BytesOf(model.parameters, model.coordinates, model.definitions, model.constraints,
                         model.initial, model.stops, model.events, model.outputs, model.invariants,
                         model.presets, model.particles);
  if (model.drawing != nullptr)
    bytes += BytesOf(model.drawing->graph) + BytesOf(model.drawing->shapes);
  // The values of a family's members are not in the text.
  const auto add_members = [&](const std::vector<WrittenValue>& values) {
    for (const WrittenValue& each : values) {
      for (const SourceText* text : {&each.key, &each.value}) {
        if (text->origin == nullptr) continue;
        bytes += text->text.size() + text->origin->written.size() + BytesOf(text->origin->offsets);
      }
    }
  };
  add_members(model.parameters);
  add_members(model.initial);
  for (const Preset& preset : model.presets) {
    bytes += BytesOf(preset.values);
    add_members(preset.values);
  }
  return bytes;
}

size_t BytesOf(const Program& program) {
  const size_t coordinates = program.coordinates;
  size_t bytes = sizeof(Program) + BytesOf(program.graph) + program.supplements.bytes() +
                 BytesOf(program.tape.numbers, program.watches, program.switches) +
                 (coordinates + program.multipliers.size) * coordinates * sizeof(Expr);
  for (const Routine* routine : {&program.tape.setup,
                                 &program.differentiate,
                                 &program.relaxation.drive,
                                 &program.relaxation.pass,
                                 &program.find_rates,
                                 &program.find_momenta,
                                 &program.find_matrices,
                                 &program.find_forces,
                                 &program.find_reactions,
                                 &program.find_inertial_forces,
                                 &program.solve,
                                 &program.columns.routine,
                                 &program.conserved.routine,
                                 &program.gaps.routine,
                                 &program.kinetic.routine,
                                 &program.watched.routine,
                                 &program.watched_gains.routine,
                                 &program.set_matrices,
                                 &program.features.routine,
                                 &program.drive_frequencies.routine,
                                 &program.find_switch_laws,
                                 &program.find_switch_rates,
                                 &program.find_constraint_readings,
                                 &program.switch_normals.routine,
                                 &program.switch_thrusts.routine}) {
    bytes += routine->bytes();
  }
  return bytes;
}

}  // namespace

absl::StatusOr<std::shared_ptr<const System>> System::Compile(Model model, Compiling compiling) {
  ATWOOD_ASSIGN_OR_RETURN(std::unique_ptr<const Program> program, CompileProgram(model, compiling));
  model.graph.Compact();
  return std::make_shared<const System>(std::move(model), std::move(program));
}

System::System(Model model, std::unique_ptr<const Program> program)
    : model_(std::move(model)), program_(std::move(program)) {}

System::~System() = default;

const Symmetries& System::symmetries() const {
  std::unique_lock lock(mutex_);
  if (symmetries_ != nullptr) return *symmetries_;
  // Nobody waits for this. If two search at once, the first to finish is kept.
  lock.unlock();
  auto symmetries = std::make_unique<Symmetries>(FindSymmetries(model_));
  if (symmetries->found.empty()) symmetries->graph = {};
  lock.lock();
  if (symmetries_ == nullptr) symmetries_ = std::move(symmetries);
  return *symmetries_;
}

size_t System::bytes() const {
  const std::lock_guard lock(mutex_);
  return sizeof(System) + BytesOf(model_) + BytesOf(*program_) +
         (symmetries_ != nullptr ? BytesOf(symmetries_->graph) : 0);
}

}  // namespace atwood
