// Judges an uploaded table by the true motion at the table's own times.

#include <algorithm>
#include <cmath>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "core/data/headings/heading_parts.h"
#include "core/formula/parse/parser.h"
#include "core/formula/print/print.h"
#include "core/grading/assignment/judge.h"
#include "core/grading/number/typed_number.h"
#include "core/grading/trajectory/energy_growth.h"
#include "core/grading/trajectory/table_verdict.h"

namespace atwood {
namespace trajectory_internal {
namespace {

// The shares of the tolerance that interpolation and the run's round-off may use up.
constexpr double kShareForCurves = 1e-3;
constexpr double kShareForRun = 0.1;
// A prime, so that the rows are unlikely to fall on the same phase of an oscillation.
constexpr int kRowsInKey = 199;
// Beside a column that moves by more, one that moves by under this share of its size is taken as
// constant. The radius of a circular orbit does so when the speed is given to a few digits.
constexpr double kSteadyShare = 1e-4;
// In radians. A share of many turns would let any angle pass, modulo a turn.
constexpr double kWidestForAngle = 0.5;
// Six significant digits, which many programs print, may be off by this share.
constexpr double kUsualRounding = 5e-6;

struct Columns {
  std::vector<NamedFormula> formulas;
  std::vector<WantedColumn> wanted;
  std::vector<ColumnRule> rules;         // With `absolute` for a margin.
  std::vector<std::string> coordinates;  // All of the model's, as by NameKey.
};

std::optional<int> DerivativesIn(const Model& model, Expr formula) {
  for (const Coordinate& q : model.coordinates) {
    if (formula == q.position) return 0;
    if (formula == q.rate) return 1;
    if (formula == q.acceleration) return 2;
  }
  return std::nullopt;
}

absl::Status ReadColumns(const Assignment& assignment, const Part& part, Setup& setup,
                         Columns& columns) {
  for (const Coordinate& q : setup.model.coordinates)
    columns.coordinates.push_back(NameKey(q.name));
  std::vector<std::string> keys = {"t"};
  for (const SourceText& source : part.columns) {
    ATWOOD_ASSIGN_OR_RETURN(const Expr formula,
                            ParseFormula(source, {"a column"}, setup.scope, setup.model.graph));
    const std::string key = NameKey(source.text);
    if (key.empty()) {
      return BadInput(source.PlaceAt(), "a column needs a name, which a formula is not",
                      "name it under the model's `outputs`");
    }
    if (std::ranges::count(keys, key) > 0) {
      return BadInput(source.PlaceAt(), "a table already has the column " + Quoted(source.text),
                      key == "t" ? "leave the time out of `columns`" : "");
    }
    keys.push_back(key);
    const Graph& graph = setup.model.graph;
    const bool is_symbol = graph[formula].op == Op::kSymbol;
    // Of a hidden constraint, the name of the force is no secret.
    const bool hidden =
        !graph.Uses(formula, kAuxiliary) &&
        (assignment.Hides(source.text) || (is_symbol && assignment.Hides(graph.NameOf(formula))));
    columns.formulas.push_back({source.text, source, formula});
    columns.wanted.push_back({source.text,
                              hidden
                                  ? absl::StrCat("quantity ", keys.size() - 1, " of the question")
                                  : Quoted(source.text),
                              DimensionIn(setup, formula), DerivativesIn(setup.model, formula)});
    columns.rules.push_back(
        {.tolerance = part.tolerance,
         .may_lack_ends = graph.Uses(formula, kRate | kAcceleration | kAuxiliary)});
  }
  return absl::OkStatus();
}

absl::Status ReadAngles(const Part& part, Setup& setup, Columns& columns) {
  for (const SourceText& source : part.angles) {
    ATWOOD_ASSIGN_OR_RETURN(const Expr formula,
                            ParseFormula(source, {"an angle"}, setup.scope, setup.model.graph));
    const size_t k = std::ranges::find(columns.formulas, formula, &NamedFormula::formula) -
                     columns.formulas.begin();
    if (k == columns.formulas.size()) {
      return BadInput(source.PlaceAt(), Quoted(source.text) + " is not among the `columns`");
    }
    std::optional<Dimension>& dimension = columns.wanted[k].dimension;
    if (dimension.value_or(Dimension{}) != Dimension{}) {
      return BadInput(source.PlaceAt(), Quoted(source.text) + " is not an angle");
    }
    dimension = Dimension{};
    columns.rules[k].is_angle = true;
  }
  return absl::OkStatus();
}

// A bare number is in SI units and holds for every column, and any other for those of its
// dimension.
absl::Status ReadAbsolute(const Part& part, Columns& columns) {
  if (!part.absolute) return absl::OkStatus();
  const Place place = part.absolute->PlaceAt();
  ATWOOD_ASSIGN_OR_RETURN(const TypedNumber number, ReadMargin(*part.absolute, std::nullopt));
  bool used = false;
  for (size_t k = 0; k < columns.wanted.size(); ++k) {
    const std::optional<Dimension>& dimension = columns.wanted[k].dimension;
    if (number.unit && dimension && number.unit->unit.dimension != *dimension) continue;
    columns.rules[k].margin =
        static_cast<double>(number.magnitude * (number.unit ? number.unit->unit.factor : 1));
    used = true;
  }
  return used ? absl::OkStatus() : BadInput(place, "no column has the dimension of `absolute`");
}

// What the tolerance of each column is a share of.
std::vector<double> ScalesOf(const TrueCurves& curves, int columns) {
  const auto moves_well = [&](int k) {
    return curves.moves(k) && curves.scale(k) >= kSteadyShare * curves.largest(k);
  };
  bool any_moves_well = false;
  for (int k = 0; k < columns; ++k) any_moves_well |= moves_well(k);
  std::vector<double> scales(columns);
  for (int k = 0; k < columns; ++k) {
    scales[k] = any_moves_well && !moves_well(k) ? curves.largest(k) : curves.scale(k);
  }
  return scales;
}

// A time that is worked out from the parameters may give away a hidden one, or another part's key.
TableInterval WhatMayBeTold(const Assignment& assignment, bool until_is_formula) {
  const bool hides = !assignment.hide.empty();
  const bool has_key = std::ranges::any_of(
      assignment.parts, [](const Part& part) { return part.answer.has_value(); });
  return {.tells_until = !until_is_formula || !(hides || has_key), .tells_departure = !hides};
}

class TrajectoryJudge : public Judge {
 public:
  TrajectoryJudge(const Part& part, TrueMotion motion, Columns columns, Expr until,
                  TableInterval told)
      : part_(part),
        motion_(std::move(motion)),
        columns_(std::move(columns)),
        until_(until),
        until_source_(*part.until),
        told_(told) {}

  AnswerReading Preview(const Answer& answer) const override {
    AnswerReading reading;
    const absl::StatusOr<TableReport> report = Read(answer, [](const TableEntry&) {}, reading);
    return report.ok() ? reading : Unreadable(report.status(), std::move(reading)).reading;
  }

  absl::StatusOr<Grade> Assess(const Answer& answer,
                               absl::Span<const Setting> variant) const override {
    ATWOOD_ASSIGN_OR_RETURN(const Values values, motion_.ValuesFor(variant));
    ATWOOD_ASSIGN_OR_RETURN(const TrueCurves curves, Trace(values));
    return Compare(answer, values, curves);
  }

  absl::Status Check(absl::Span<const Setting> variant) const override {
    ATWOOD_ASSIGN_OR_RETURN(const Values values, motion_.ValuesFor(variant));
    ATWOOD_ASSIGN_OR_RETURN(const TrueCurves curves, Trace(values));
    const std::vector<double> scales = ScalesOf(curves, count());
    std::optional<double> finest;
    for (int k = 0; k < count(); ++k) {
      if (curves.largest(k) <= curves.noise(k)) continue;
      const double scale = std::max(scales[k], columns_.rules[k].margin / part_.tolerance);
      finest = std::min(finest.value_or(1), scale / curves.largest(k));
    }
    if (finest) {
      ATWOOD_RETURN_IF_ERROR(motion_.CheckTrust(
          values, curves.until(), kShareForRun * part_.tolerance * *finest, until_source_));
    }
    ATWOOD_ASSIGN_OR_RETURN(const std::string key, KeyTable(values, curves.until()));
    const Grade grade = Compare({key}, values, curves);
    if (grade.verdict == Verdict::kCorrect) return absl::OkStatus();
    return BadInput(part_.key.PlaceAt(), "the true motion, written as a table, is not accepted",
                    "its feedback is " + Quoted(grade.feedback.front()));
  }

  std::vector<Diagnostic> Warnings(absl::Span<const Setting> variant) const override {
    std::vector<Diagnostic> warnings;
    const absl::StatusOr<TrueCurves> curves = TraceFor(variant);
    if (!curves.ok()) return warnings;
    const std::vector<ColumnRule> rules = RulesFor(*curves);
    bool moves = false;
    for (int k = 0; k < count(); ++k) {
      const SourceText& column = part_.columns[k];
      const double rounding = kUsualRounding * curves->largest(k);
      moves |= curves->moves(k);
      if (columns_.rules[k].margin == 0 && curves->largest(k) <= curves->noise(k)) {
        warnings.push_back({column.PlaceAt(),
                            Quoted(column.text) + " is zero throughout, so a relative tolerance "
                                                  "leaves next to no margin",
                            "add `absolute`"});
      } else if (rules[k].margin < rounding && part_.tolerance > kUsualRounding) {
        warnings.push_back({column.PlaceAt(),
                            Quoted(column.text) + " moves so little beside its size that a table "
                                                  "needs more than six significant digits",
                            "say so in `ask`, ask for the displacement, or add `absolute`"});
      }
    }
    if (!moves) {
      warnings.push_back({part_.key.PlaceAt(), "no column moves, so a constant table is right",
                          "add a column that moves, or ask for a `number`"});
    }
    return warnings;
  }

  bool Differs(absl::Span<const Setting> a, absl::Span<const Setting> b) const override {
    const absl::StatusOr<TrueCurves> one = TraceFor(a), other = TraceFor(b);
    if (!one.ok() || !other.ok()) return true;
    const std::vector<ColumnRule> rules = RulesFor(*one);
    for (int i = 0; i < kRowsInKey; ++i) {
      const double time = std::min(one->until(), other->until()) * i / kRowsInKey;
      for (int k = 0; k < count(); ++k) {
        const double change = std::abs(one->At(k, time) - other->At(k, time));
        if (change > kShareForRun * rules[k].margin + one->noise(k) + other->noise(k)) return true;
      }
    }
    return false;
  }

  size_t bytes() const override { return motion_.bytes(); }

 private:
  int count() const { return static_cast<int>(columns_.rules.size()); }

  std::vector<ColumnRule> RulesFor(const TrueCurves& curves) const {
    const std::vector<double> scales = ScalesOf(curves, count());
    std::vector<ColumnRule> rules = columns_.rules;
    for (int k = 0; k < count(); ++k) {
      double relative = part_.tolerance * scales[k];
      if (rules[k].is_angle) relative = std::min(relative, kWidestForAngle);
      rules[k].margin = std::max({rules[k].margin, relative, curves.noise(k)});
    }
    return rules;
  }

  absl::StatusOr<TrueCurves> Trace(const Values& values) const {
    ATWOOD_ASSIGN_OR_RETURN(const double until, motion_.TimeOf(until_, until_source_, values));
    if (until == 0) return BadInput(until_source_.PlaceAt(), "`until` must be greater than zero");
    return TrueCurves::Trace(motion_, values, until, kShareForCurves * part_.tolerance,
                             until_source_);
  }

  absl::StatusOr<TrueCurves> TraceFor(absl::Span<const Setting> variant) const {
    ATWOOD_ASSIGN_OR_RETURN(const Values values, motion_.ValuesFor(variant));
    return Trace(values);
  }

  absl::StatusOr<TableReport> Read(const Answer& answer,
                                   absl::FunctionRef<void(const TableEntry&)> take,
                                   AnswerReading& reading) const {
    absl::StatusOr<TableReport> report =
        ReadMotionTable(answer.content, columns_.wanted, take,
                        {answer.columns, columns_.coordinates}, &reading.headings);
    if (report.ok()) reading.notes = std::move(report->notes);
    return report;
  }

  Grade Compare(const Answer& answer, const Values& values, const TrueCurves& curves) const {
    std::vector<ColumnComparison> comparisons;
    comparisons.reserve(columns_.rules.size());
    const std::vector<ColumnRule> rules = RulesFor(curves);
    for (int k = 0; k < count(); ++k) comparisons.emplace_back(curves, k, rules[k]);
    AnswerReading reading;
    const absl::StatusOr<TableReport> report = Read(
        answer, [&](const TableEntry& entry) { comparisons[entry.column].Take(entry); }, reading);
    if (!report.ok()) return Unreadable(report.status(), std::move(reading));
    for (size_t k = 0; k < comparisons.size(); ++k) comparisons[k].SetRows(report->spans[k]);

    Grade grade{.verdict = Verdict::kIncorrect};
    for (const std::string& label : report->wrong_dimensions) {
      grade.feedback.push_back("The heading gives " + label + " a unit of the wrong dimension.");
    }
    if (grade.feedback.empty()) {
      TableInterval interval = told_;
      interval.until = curves.until();
      grade = JudgeColumns(comparisons, columns_.wanted, interval,
                           [&] { return GainsEnergy(motion_, values, curves, comparisons); });
    }
    grade.reading = std::move(reading);
    return grade;
  }

  // From a run's own frames, and so a test of the curves too.
  absl::StatusOr<std::string> KeyTable(const Values& values, double until) const {
    std::string table = "t";
    for (const WantedColumn& column : columns_.wanted) absl::StrAppend(&table, ",", column.name);
    ATWOOD_ASSIGN_OR_RETURN(Run run,
                            Run::Start(motion_.system(), values,
                                       {.end_time = until, .frame_interval = until / kRowsInKey}));
    Batch batch = run.NewBatch(kRowsInKey);
    // Trace has shown that the work is bounded.
    for (; !run.finished(); batch.Clear()) {
      run.Advance(kWorkForKey, batch);
      for (int i = 0; i < batch.frames.rows(); ++i) {
        absl::StrAppend(&table, "\n", NumberText(batch.frames.row(i)[0]));
        for (const double value : batch.frames.row(i).last(columns_.wanted.size())) {
          absl::StrAppend(&table, ",", NumberText(value));
        }
      }
    }
    return table;
  }

  const Part& part_;
  const TrueMotion motion_;
  const Columns columns_;
  const Expr until_;
  const SourceText until_source_;
  const TableInterval told_;  // Without `until`, which depends on the variant.
};

}  // namespace
}  // namespace trajectory_internal

MadeJudge NewTrajectoryJudge(const Assignment& assignment, const Part& part, Setup setup) {
  ATWOOD_ASSIGN_OR_RETURN(const Expr until, ReadTime(*part.until, "`until`", setup));
  const trajectory_internal::TableInterval told =
      trajectory_internal::WhatMayBeTold(assignment, setup.model.graph.Uses(until, kParameter));
  trajectory_internal::Columns columns;
  ATWOOD_RETURN_IF_ERROR(trajectory_internal::ReadColumns(assignment, part, setup, columns));
  ATWOOD_RETURN_IF_ERROR(trajectory_internal::ReadAngles(part, setup, columns));
  ATWOOD_RETURN_IF_ERROR(trajectory_internal::ReadAbsolute(part, columns));
  ATWOOD_ASSIGN_OR_RETURN(TrueMotion motion,
                          TrueMotion::Make(part, std::move(setup), columns.formulas, {until}));
  return std::make_unique<trajectory_internal::TrajectoryJudge>(part, std::move(motion),
                                                                std::move(columns), until, told);
}

}  // namespace atwood
