#include "core/grading/number/number_key.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "absl/strings/str_cat.h"
#include "core/formula/graph/evaluate.h"
#include "core/grading/number/thin_layers.h"

namespace atwood {
namespace {

using number_internal::SkipThinLayers;

// A short run at round-off is good to this share of the size of each column, with room to spare.
constexpr double kNoiseShare = 1e-12;
// Large enough to stand above round-off, and small enough to be linear.
constexpr double kProbeShare = 1e-8;
// The change under perturbation is one sample of the noise, which may be small by chance.
constexpr double kNoiseMargin = 16;
// A key above this, in SI units, is not what is left of a cancellation among the parameters.
constexpr double kSuspiciouslySmall = 1e-9;
// A conserved quantity drifts by less than this many times its noise, even in a long run.
constexpr double kDriftMargin = 1000;

}  // namespace

absl::StatusOr<NumberKeys> NumberKeys::Make(const Part& part, Setup setup, Expr formula) {
  ATWOOD_ASSIGN_OR_RETURN(AskedInstant instant, ReadInstant(part, setup));
  if (instant.kind == AskedInstant::Kind::kTime && instant.time.is_zero()) {
    formula = SkipThinLayers(part, formula, setup);
  }
  // The formula is no output itself, since it need not be finite before its instant, as x/t is not.
  Graph& graph = setup.model.graph;
  std::vector<NamedFormula> outputs;
  std::vector<Expr> symbols;
  if (graph.Uses(formula, kAcceleration)) {
    for (const Coordinate& q : setup.model.coordinates) {
      outputs.push_back({q.name + "''", q.key, q.acceleration});
      symbols.push_back(q.acceleration);
    }
  }
  // Only the run knows what the sign of a rate comes to while that rate is zero.
  const std::vector<Expr> used = graph.Beneath({formula});
  absl::flat_hash_map<Expr, Expr> stand_ins;
  for (const Expr sign : SignsOfRates(setup.model)) {
    if (!std::ranges::binary_search(used, sign)) continue;
    outputs.push_back({"sign", part.key, sign});
    symbols.push_back(stand_ins[sign] = graph.Symbol("sign", kAuxiliary));
  }
  if (!stand_ins.empty()) formula = graph.Substitute({formula}, stand_ins)[0];
  ATWOOD_ASSIGN_OR_RETURN(TrueMotion motion,
                          TrueMotion::Make(part, std::move(setup), std::move(outputs),
                                           {formula, instant.time}, instant.name));
  return NumberKeys(std::move(motion), std::move(instant), formula, symbols,
                    part.answer.value_or(part.key).PlaceAt());
}

NumberKeys::NumberKeys(TrueMotion motion, AskedInstant instant, Expr formula,
                       absl::Span<const Expr> outputs, Place place)
    : motion_(std::move(motion)),
      instant_(std::move(instant)),
      formula_(formula),
      place_(std::move(place)) {
  const Model& model = motion_.model();
  std::vector<Expr> columns = {model.time};
  for (const Coordinate& q : model.coordinates) columns.push_back(q.position);
  for (const Coordinate& q : model.coordinates) columns.push_back(q.rate);
  columns.resize(columns.size() + 2);  // The energy and its drift.
  for (const Expr force : ForceSymbols(model)) columns.push_back(force);
  columns.insert(columns.end(), outputs.begin(), outputs.end());
  for (const Expr e : model.graph.Beneath({formula})) {
    const auto column = std::ranges::find(columns, e);
    if (model.graph[e].op != Op::kSymbol || column == columns.end()) continue;
    sources_.push_back({model.graph[e].symbol, static_cast<int>(column - columns.begin())});
  }
}

absl::StatusOr<NumberKey> NumberKeys::For(absl::Span<const Setting> variant) const {
  ATWOOD_ASSIGN_OR_RETURN(const Values values, motion_.ValuesFor(variant));
  // A formula of the parameters alone needs no motion, nor a start from which there could be one.
  MotionToInstant reached;
  if (!sources_.empty() || instant_.kind != AskedInstant::Kind::kTime) {
    ATWOOD_ASSIGN_OR_RETURN(reached, Reach(motion_, values, instant_));
  }
  const Graph& graph = motion_.model().graph;
  std::vector<double> symbols = SymbolsAt(values, reached);
  const Estimate estimate = Evaluate(graph, formula_, symbols);
  NumberKey key{.value = estimate.value, .time = reached.frame.empty() ? 0 : reached.frame[0]};
  if (!std::isfinite(key.value)) {
    return BadInput(place_, absl::StrCat("`answer` is not a finite number at ", key.time, " s"),
                    "look for a division by zero, or a root or logarithm of a negative number");
  }

  for (const auto& [symbol, column] : sources_) {
    symbols[symbol] += kProbeShare * reached.largest[column];
    const double change = std::abs(Evaluate(graph, formula_, symbols).value - key.value);
    if (std::isfinite(change)) key.scale += change / kProbeShare;
    symbols[symbol] = reached.frame[column];
  }
  key.noise = kNoiseShare * key.scale;
  if (std::isfinite(estimate.round_off)) key.noise += 4 * estimate.round_off;
  if (std::abs(key.value) < kSuspiciouslySmall && !sources_.empty()) {
    key.noise += kNoiseMargin * ChangeUnderPerturbation(values, reached, key.value);
  }
  FindRange(reached, std::move(symbols), key);
  return key;
}

void NumberKeys::FindRange(const MotionToInstant& reached, std::vector<double> symbols,
                           NumberKey& key) const {
  key.first = key.lowest = key.highest = key.value;
  for (auto frame = reached.path.rbegin(); frame != reached.path.rend(); ++frame) {
    for (const auto& [symbol, column] : sources_) symbols[symbol] = (*frame)[column];
    const double value = Evaluate(motion_.model().graph, formula_, symbols).value;
    if (!std::isfinite(value)) continue;
    key.first = value;
    key.lowest = std::min(key.lowest, value);
    key.highest = std::max(key.highest, value);
  }
  if (key.highest - key.lowest <= kDriftMargin * key.noise) {
    key.first = key.lowest = key.highest = key.value;
  }
}

absl::Status NumberKeys::CheckTrust(absl::Span<const Setting> variant, const NumberKey& key,
                                    double error) const {
  // It does not depend on the motion, or only on a part of it that is nothing but round-off.
  if (key.scale <= key.noise) return absl::OkStatus();
  ATWOOD_ASSIGN_OR_RETURN(const Values values, motion_.ValuesFor(variant));
  // Even a key that hardly depends on the state, such as the energy at an event, needs the motion.
  constexpr double kLoosestShare = 0.01;
  return motion_.CheckTrust(values, key.time, std::min(error / key.scale, kLoosestShare),
                            instant_.source);
}

std::vector<double> NumberKeys::SymbolsAt(const Values& values,
                                          const MotionToInstant& reached) const {
  std::vector<double> symbols = motion_.Symbols(values);
  for (const auto& [symbol, column] : sources_) symbols[symbol] = reached.frame[column];
  return symbols;
}

// Finds the likes of m g cos(90°), whose size gives no hint that it is zero.
double NumberKeys::ChangeUnderPerturbation(const Values& values, const MotionToInstant& reached,
                                           double key) const {
  const Values perturbed = Perturbed(values);
  const absl::StatusOr<MotionToInstant> other = Reach(motion_, perturbed, instant_);
  if (!other.ok() || !AreClose(motion_.model(), reached.frame, other->frame)) return 0;
  const double change =
      Evaluate(motion_.model().graph, formula_, SymbolsAt(perturbed, *other)).value - key;
  return std::isfinite(change) ? std::abs(change) : 0;
}

}  // namespace atwood
