// `atwood derive`: a model's Lagrangian and equations of motion.

#include <string>

#include "absl/strings/str_cat.h"
#include "client/cli/commands.h"
#include "client/cli/console.h"
#include "client/cli/session.h"
#include "client/cli/text.h"

namespace atwood::cli {
namespace {

std::string AsText(const v1::DescribeModelResponse& model) {
  const v1::Derivation& derivation = model.derivation();
  Rows equations;
  for (const v1::EquationOfMotion& equation : derivation.equations()) {
    equations.push_back({equation.coordinate() + ":", equation.equation().text()});
  }
  return absl::StrCat(model.title().empty() ? "" : OneLine(model.title()) + "\n\n",
                      "Lagrangian\n  L = ", derivation.lagrangian().text(),
                      "\n\nEquations of motion\n", Aligned(equations, "  "));
}

// One environment of amsmath, ready to paste into a document.
std::string AsLatex(const v1::Derivation& derivation) {
  std::string latex = absl::StrCat("\\begin{gather*}\n  L = ", derivation.lagrangian().latex());
  for (const v1::EquationOfMotion& equation : derivation.equations()) {
    absl::StrAppend(&latex, " \\\\\n  ", equation.equation().latex());
  }
  return absl::StrCat(latex, "\n\\end{gather*}\n");
}

}  // namespace

absl::Status DeriveCommand(const DeriveOptions& options) {
  const absl::StatusOr<v1::DescribeModelResponse> model = Describe(options);
  if (!model.ok()) return model.status();
  for (const std::string& notice : model->derivation().notices()) {
    Remark(absl::StrCat("Note: ", notice, "\n"));
  }
  return Print(
      Printable(options.format == "latex" ? AsLatex(model->derivation()) : AsText(*model)));
}

}  // namespace atwood::cli
