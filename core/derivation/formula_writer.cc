#include "core/derivation/formula_writer.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "absl/strings/str_cat.h"
#include "core/mechanics/symmetry/random_point.h"

namespace atwood::derivation_internal {
namespace {

// At most some 0.2 s.
constexpr int64_t kTidyingEffort = 1'000'000;
// A model with more coordinates than this gets more effort and more room, in proportion.
constexpr int kUsualCoordinates = 64;

}  // namespace

FormulaWriter::FormulaWriter(const Model& model, Graph graph)
    : coordinates_(static_cast<int>(model.coordinates.size())),
      graph_(std::move(graph)),
      effort_{Scaled(kTidyingEffort)} {}

int64_t FormulaWriter::Scaled(int64_t allowance) const {
  return allowance * std::max(coordinates_, kUsualCoordinates) / kUsualCoordinates;
}

void FormulaWriter::RenewEffort() { effort_ = {Scaled(kTidyingEffort)}; }

Expr FormulaWriter::Shorter(Expr formula) {
  const Expr tidy = Tidy(formula);
  return LengthOf(graph_, formula) < LengthOf(graph_, tidy) ? formula : tidy;
}

Printed FormulaWriter::WrittenWhole(Expr formula) {
  return WrittenWithin(formula, static_cast<int>(Scaled(kMaxPrintedSize)));
}

Printed FormulaWriter::WrittenWithin(Expr formula, int max_size) {
  if (std::optional<Printed> printed =
          graph_.exhausted() ? std::nullopt : Print(graph_, formula, max_size)) {
    return *std::move(printed);
  }
  shortened_ = true;
  return {"…", "\\dots"};
}

bool FormulaWriter::Vanishes(Expr formula) {
  if (graph_.exhausted()) return false;
  return IsIdenticallyZero(graph_, formula) || (Tidy(formula).is_zero() && !graph_.exhausted());
}

size_t LengthOf(const Graph& graph, Expr formula, int max_size) {
  const std::optional<Printed> printed = Print(graph, formula, max_size);
  return printed ? printed->text.size() : SIZE_MAX;
}

Printed Joined(const Printed& left, absl::string_view text, absl::string_view latex,
               const Printed& right) {
  return {absl::StrCat(left.text, text, right.text), absl::StrCat(left.latex, latex, right.latex)};
}

Printed Subscripted(absl::string_view letter, const std::string& name) {
  return {absl::StrCat(letter, "_", name), absl::StrCat(letter, "_{", LatexName(name), "}")};
}

}  // namespace atwood::derivation_internal
