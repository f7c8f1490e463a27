// A model with its equations derived and compiled.

#ifndef ATWOOD_CORE_MECHANICS_SYSTEM_H_
#define ATWOOD_CORE_MECHANICS_SYSTEM_H_

#include <cstddef>
#include <memory>
#include <mutex>

#include "absl/status/statusor.h"
#include "core/kernel/tape/tape.h"
#include "core/model/model.h"

namespace atwood {

struct Program;
struct Symmetries;

// Immutable, so any number of runs on any threads can share one. It does not depend on the values
// of the parameters.
class System {
 public:
  // Refuses, with INVALID_ARGUMENT and a Diagnostic, a model whose equations are too large.
  static absl::StatusOr<std::shared_ptr<const System>> Compile(
      Model model, Compiling compiling = Compiling::kWhenBusy);

  System(Model model, std::unique_ptr<const Program> program);
  ~System();

  const Model& model() const { return model_; }
  const Program& program() const { return *program_; }
  // They are found when they are first wanted. The result lasts as long as this does.
  const Symmetries& symmetries() const;
  // The memory that it holds, the model's included, to within a factor of two. It grows as runs
  // add their steps and machine code.
  size_t bytes() const;

 private:
  Model model_;
  std::unique_ptr<const Program> program_;
  mutable std::mutex mutex_;
  mutable std::unique_ptr<const Symmetries> symmetries_;
};

}  // namespace atwood

#endif  // ATWOOD_CORE_MECHANICS_SYSTEM_H_
