#include "core/mechanics/system.h"

#include <utility>

#include "core/mechanics/program.h"

namespace atwood {

absl::StatusOr<std::shared_ptr<const System>> System::Compile(Model model) {
  ATWOOD_ASSIGN_OR_RETURN(std::unique_ptr<const Program> program, CompileProgram(model));
  return std::make_shared<const System>(std::move(model), std::move(program));
}

System::System(Model model, std::unique_ptr<const Program> program)
    : model_(std::move(model)), program_(std::move(program)) {}

System::~System() = default;

}  // namespace atwood
