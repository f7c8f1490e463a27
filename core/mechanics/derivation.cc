#include "core/mechanics/derivation.h"

#include <optional>

#include "absl/strings/str_cat.h"
#include "core/formula/derivative.h"
#include "core/formula/simplify.h"
#include "core/mechanics/equations.h"

namespace atwood {
namespace {

// At most some 0.2 s.
constexpr int64_t kTidyingEffort = 1'000'000;

class Deriver {
 public:
  explicit Deriver(const Model& model) : model_(model), g_(model.graph) {}

  Derivation Derive() && {
    const Expr lagrangian = Tidy(model_.lagrangian);
    derivation_.lagrangian = Written(lagrangian);
    const auto momenta = Gradient(g_, lagrangian, EachCoordinate(model_, &Coordinate::rate));
    const auto gradient = Gradient(g_, lagrangian, EachCoordinate(model_, &Coordinate::position));
    Seeds motion = Coasting(model_, g_);
    for (const Coordinate& q : model_.coordinates) motion[q.rate] = q.acceleration;
    const auto momentum_rates = DerivativeAlong(g_, momenta, motion);
    for (size_t i = 0; i < model_.coordinates.size(); ++i) {
      const Coordinate& q = model_.coordinates[i];
      const Printed left = Written(Tidy(g_.Sub(momentum_rates[i], gradient[i])));
      const Printed right = Written(Tidy(q.force));
      derivation_.equations.push_back({q.name,
                                       {absl::StrCat(left.text, " = ", right.text),
                                        absl::StrCat(left.latex, " = ", right.latex)}});
    }
    return std::move(derivation_);
  }

 private:
  Expr Tidy(Expr formula) { return SimplifyForReading(g_, formula, effort_); }

  Printed Written(Expr formula) {
    if (std::optional<Printed> printed = g_.exhausted() ? std::nullopt : Print(g_, formula)) {
      return *std::move(printed);
    }
    derivation_.notices = {
        "formulas shown as … are too long to write out; they are integrated in full"};
    return {"…", "\\dots"};
  }

  const Model& model_;
  Graph g_;
  Effort effort_{kTidyingEffort};
  Derivation derivation_;
};

}  // namespace

Derivation Derive(const Model& model) { return Deriver(model).Derive(); }

}  // namespace atwood
