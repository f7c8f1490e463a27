#include "core/grading/assignment/true_motion.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

#include "absl/strings/str_cat.h"
#include "core/analysis/trust/trust.h"
#include "core/formula/graph/evaluate.h"
#include "core/formula/print/print.h"
#include "core/grading/assignment/stated_value.h"
#include "core/model/value_reader.h"

namespace atwood {
namespace {

// The monitor follows five more motions.
constexpr int64_t kWorkForTrust = 10 * kWorkForKey;
constexpr double kCloseShare = 1e-9;

// Advances `run` to its end, and calls `take` with each batch of frames until it returns false.
template <typename Take>
bool RunThrough(Run& run, int64_t& work, Take take) {
  Batch batch = run.NewBatch(64);
  while (!run.finished() && work > 0) {
    batch.Clear();
    work -= run.Advance(kWorkPerMillisecond, batch);
    if (!take(batch.frames)) return true;
  }
  return run.finished() && work > 0;
}

}  // namespace

absl::StatusOr<TrueMotion> TrueMotion::Make(const Part& part, Setup setup,
                                            std::vector<NamedFormula> outputs,
                                            absl::Span<const Expr> uses, absl::string_view event) {
  if (setup.model.graph.exhausted()) return TooLarge(setup.model);
  TrueMotion motion;
  motion.place_ = part.key.PlaceAt();
  Model model = setup.model;
  std::vector<Expr> formulas(uses.begin(), uses.end());
  for (const NamedFormula& output : outputs) formulas.push_back(output.formula);
  const std::vector<Expr> used = model.graph.Beneath(formulas);
  for (int k = 0; k < setup.frequencies.size(); ++k) {
    const Expr symbol = setup.frequencies[k];
    if (std::ranges::count(used, symbol) == 0) continue;
    motion.frequencies_.push_back(k);
    model.parameters.push_back({model.graph.NameOf(symbol), {}, {"1 rad/s"}});
    model.parameter_symbols.push_back(symbol);
  }
  model.outputs = std::move(outputs);
  model.invariants.clear();
  std::erase_if(model.events, [&](const Crossing& each) { return each.name != event; });
  if (!model.coordinates.empty()) {
    ATWOOD_ASSIGN_OR_RETURN(motion.system_, System::Compile(std::move(model)));
  } else if (std::ranges::count(used, model.time) > 0) {
    return BadInput(motion.place_, "`t` has no value in a problem with no `model`",
                    "give the time as a parameter with another name");
  }
  motion.setup_ = std::make_shared<const Setup>(std::move(setup));
  return motion;
}

absl::StatusOr<Values> TrueMotion::ValuesFor(absl::Span<const Setting> variant) const {
  std::vector<Setting> settings(variant.begin(), variant.end());
  settings.insert(settings.end(), setup_->given.begin(), setup_->given.end());
  ATWOOD_ASSIGN_OR_RETURN(Values values, ResolveValues(setup_->model, "", settings));
  if (frequencies_.empty()) return values;
  const std::vector<double> frequencies = NormalFrequencies(*setup_, values);
  for (const int k : frequencies_) {
    const std::string& name = model().graph.NameOf(setup_->frequencies[k]);
    if (k >= frequencies.size() || !std::isfinite(frequencies[k])) {
      return BadInput(place_, Quoted(name) + " has no value, since that mode does not oscillate",
                      "choose values at which the equilibrium in `about` is stable");
    }
    values.parameters.push_back(
        {name, frequencies[k], "rad/s", NumberText(frequencies[k]), kFrequencyDimension});
  }
  return values;
}

std::vector<double> TrueMotion::Symbols(const Values& values) const {
  const Graph& graph = model().graph;
  std::vector<double> symbols(graph.symbol_count());
  for (size_t i = 0; i < values.parameters.size(); ++i) {
    symbols[graph[model().parameter_symbols[i]].symbol] = values.parameters[i].value;
  }
  return symbols;
}

absl::StatusOr<double> TrueMotion::TimeOf(Expr formula, const SourceText& source,
                                          const Values& values) const {
  const double time = Evaluate(model().graph, formula, Symbols(values)).value;
  if (time >= 0 && std::isfinite(time)) return time;
  return BadInput(source.PlaceAt(),
                  absl::StrCat("a time must be a finite number, zero or more, but ",
                               Quoted(source.text), " is ", time));
}

absl::Status TrueMotion::EndedEarly(const Summary& summary, const SourceText& source,
                                    absl::string_view goal) {
  if (summary.outcome == Outcome::kInaccurate) {
    return BadInput(source.PlaceAt(),
                    absl::StrCat("no key is taken from this motion: by ", summary.end_time, " s ",
                                 summary.reason),
                    "ask about an earlier time, or change the model");
  }
  return BadInput(
      source.PlaceAt(),
      absl::StrCat(goal, " is never reached: at ", summary.end_time, " s ", summary.reason),
      summary.outcome == Outcome::kCompleted
          ? "give the model a longer `duration`, or change its values or their ranges"
          : "ask about an earlier time, or change the model's values or their ranges");
}

absl::Status TrueMotion::TooLong(const SourceText& source) {
  return BadInput(source.PlaceAt(),
                  "following the motion this far takes more work than one answer is allowed",
                  "ask about an earlier time, or shorten the model's `duration`");
}

absl::Status TrueMotion::CheckTrust(const Values& values, double time, double share,
                                    const SourceText& source) const {
  if (time == 0) return absl::OkStatus();
  const RunOptions options{.end_time = time};
  const size_t components = values.initial.size();
  int64_t work = kWorkForTrust;

  double largest = 0;
  ATWOOD_ASSIGN_OR_RETURN(Run run, Run::Start(system_, values, options));
  const auto measure = [&](const Table& frames) {
    for (int i = 0; i < frames.rows(); ++i) {
      for (const double value : frames.row(i).subspan(1, components)) {
        largest = std::max(largest, std::abs(value));
      }
    }
    return true;
  };
  if (!RunThrough(run, work, measure)) return TooLong(source);
  if (!std::isnormal(share * largest)) return absl::OkStatus();

  ATWOOD_ASSIGN_OR_RETURN(run, Run::Start(system_, values, options));
  ATWOOD_ASSIGN_OR_RETURN(TrustMonitor monitor,
                          TrustMonitor::Start(system_, values, options, share * largest));
  const auto follow = [&](const Table& frames) {
    std::vector<double> errors;
    while (work > 0 && !monitor.CatchUp(run, frames, kWorkPerMillisecond, errors)) {
      work -= kWorkPerMillisecond;
    }
    return !monitor.exceeded();
  };
  if (!RunThrough(run, work, follow)) return TooLong(source);
  if (!monitor.exceeded()) return absl::OkStatus();
  return BadInput(source.PlaceAt(),
                  absl::StrCat("this asks about ", time, " s, past the trusted time: round-off ",
                               "leaves the motion good to the part's tolerance only until ",
                               monitor.trusted_until(), " s"),
                  "ask about an earlier time, or loosen `tolerance`");
}

absl::StatusOr<Expr> ReadTime(const SourceText& source, const std::string& subject, Setup& setup) {
  ATWOOD_ASSIGN_OR_RETURN(const StatedValue time,
                          ReadStatedValue(source, subject, setup.scope, setup.model.graph));
  if (time.unit && time.unit->dimension != kTimeDimension) {
    return BadInput(source.PlaceAt(),
                    absl::StrCat(subject, " must be a time, but ", Quoted(source.text), " is ",
                                 DimensionPhrase(time.unit->dimension)));
  }
  return time.formula;
}

std::optional<Dimension> DimensionIn(const Setup& setup, Expr formula) {
  const Graph& graph = setup.model.graph;
  // A bare number is in SI units, whichever they are.
  if (graph[formula].roles == 0) return std::nullopt;
  std::vector<std::optional<Dimension>> symbols = SymbolDimensions(setup.model, setup.values);
  for (const Expr omega : setup.frequencies) symbols[graph[omega].symbol] = kFrequencyDimension;
  return InferDimensions(graph, {formula}, symbols)[0];
}

bool IsStillWithUnits(const Setup& setup, Expr formula) {
  if (!setup.model.coordinates.empty()) return false;
  const std::vector<Expr> used = setup.model.graph.Beneath({formula});
  for (size_t i = 0; i < setup.values.parameters.size(); ++i) {
    const bool is_used = std::ranges::count(used, setup.model.parameter_symbols[i]) > 0;
    if (is_used && setup.values.parameters[i].unit.empty()) return false;
  }
  return true;
}

Values Perturbed(Values values) {
  constexpr double kRoundings = 16;
  for (auto* group : {&values.parameters, &values.initial}) {
    for (Quantity& quantity : *group) {
      // Values with the same digits move alike, which keeps a symmetry or a balance such as l/2.
      const uint64_t digits = std::bit_cast<uint64_t>(quantity.value) << 12;
      // They shrink, so that a restitution of 1 stays within its range.
      quantity.value *= 1 - kRoundings * kEpsilon * static_cast<double>(1 + digits % 7);
    }
  }
  return values;
}

bool AreClose(const Model& model, absl::Span<const double> a, absl::Span<const double> b) {
  // In SI units at the least, since a whole motion can be round-off.
  double size = 1, distance = 0;
  for (size_t i = 1; i <= 2 * model.coordinates.size(); ++i) {
    size = std::max(size, std::abs(a[i]));
    distance = std::max(distance, std::abs(a[i] - b[i]));
  }
  return distance <= kCloseShare * size;
}

}  // namespace atwood
