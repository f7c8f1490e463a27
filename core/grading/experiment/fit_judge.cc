// Judges the values that a student found from their own measurements by the fit of that table.

#include <algorithm>
#include <cmath>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "core/formula/print/print.h"
#include "core/grading/assignment/judge.h"
#include "core/grading/experiment/experiment.h"
#include "core/grading/experiment/stated_values.h"

namespace atwood {
namespace experiment_internal {
namespace {

using Role = Term::Role;
using Way = Statement::Way;

// In standard errors: how far a value may be from the fitted one, and how far before its rounding.
constexpr double kMostDeviation = 0.5, kDeviationBeforeRounding = 0.1;
// An uncertainty may be this many times too large or too small.
constexpr double kUncertaintyFactor = 2;
// With no limit, a large enough uncertainty of the apparatus would let any rounding pass.
constexpr int kMostPercentForMeasured = 5;
// Two fits whose information criteria are this near are as good as each other.
constexpr double kEquallyGood = 1;

// From best to worst.
enum class Agreement { kRight, kTooLarge, kTooSmall, kTooRounded, kWrongValue, kWrongDimension };

// `errors` are those that may be stated, in rising order.
Agreement AgreementOf(const Way& way, double value, double standard_error,
                      absl::Span<const double> errors) {
  const double miss = std::abs(way.value - value);
  const auto rounds_at = [&](double place) {
    return miss <= place / 2 + kDeviationBeforeRounding * standard_error;
  };
  const bool is_small = way.uncertainty * kUncertaintyFactor < errors.front();
  const bool is_large = way.uncertainty > kUncertaintyFactor * errors.back();
  // A value is usually rounded to the first figure of its uncertainty.
  const double error = is_small || is_large ? standard_error : way.uncertainty;
  const double usual_place = error > 0 ? FirstPlace(error + FirstPlace(error) / 2) : 0;
  const double margin = kMostDeviation * std::clamp(error, standard_error, errors.back());
  if (miss > margin && !rounds_at(std::min(way.last_place, usual_place))) {
    const bool has_three_figures = 100 * way.last_place <= std::abs(way.value);
    return has_three_figures && rounds_at(way.last_place) ? Agreement::kTooRounded
                                                          : Agreement::kWrongValue;
  }
  return is_small ? Agreement::kTooSmall : is_large ? Agreement::kTooLarge : Agreement::kRight;
}

std::string Remark(Agreement agreement, const std::string& name) {
  switch (agreement) {
    case Agreement::kRight:
      return absl::StrCat(name, " agrees with the fit of your table.");
    case Agreement::kTooLarge:
      return absl::StrCat("The value of ", name, " agrees with the fit of your table, but its ",
                          "uncertainty is too large. Give one standard error of the fitted value.");
    case Agreement::kTooSmall:
      return absl::StrCat("The value of ", name, " agrees with the fit of your table, but its ",
                          "uncertainty is too small. It must reflect the scatter of your points, ",
                          "with everything that is unknown left free.");
    case Agreement::kTooRounded:
      return absl::StrCat("Your table tells ", name, " to more figures than you gave. Round it ",
                          "only to the first figure of its standard error.");
    case Agreement::kWrongValue:
      return absl::StrCat("The value of ", name, " is not what the fit of your table gives. Check ",
                          "its unit, and that you fitted this model, to the whole of this table, ",
                          "with the same values free.");
    case Agreement::kWrongDimension:
      return absl::StrCat("The unit of ", name, " has the wrong dimension.");
  }
  return "";
}

// A fit's own warnings have its numbers in them.
void AddAdvice(const FitResult& result, std::vector<std::string>& feedback) {
  const auto warns = [&](FitWarning::Kind kind) {
    return std::ranges::count(result.warnings, kind, &FitWarning::kind) > 0;
  };
  if (warns(FitWarning::Kind::kNotNoise)) {
    feedback.emplace_back(
        "Your residuals follow a pattern, so the model misses something in your experiment, and "
        "the true errors are larger than the fit's. This costs no marks.");
  }
  if (warns(FitWarning::Kind::kStrayRows)) {
    feedback.emplace_back(
        "Some rows lie far from the rest. They count in the fit for as long as they are in the "
        "table.");
  }
}

class FitJudge : public Judge {
 public:
  FitJudge(const Part& part, Experiment experiment, std::vector<Term> terms,
           std::vector<Setting> given)
      : part_(part),
        experiment_(std::move(experiment)),
        terms_(std::move(terms)),
        given_(std::move(given)) {}

  AnswerReading Preview(const Answer& answer) const override {
    Report report;
    const absl::Status status = Read(answer, report);
    return status.ok() ? report.reading : Unreadable(status, report.reading).reading;
  }

  absl::StatusOr<Grade> Assess(const Answer& answer,
                               absl::Span<const Setting> variant) const override {
    const std::vector<Setting> settings = WithGiven(variant);
    ATWOOD_RETURN_IF_ERROR(ResolveValues(experiment_.model(), "", settings).status());
    Report report;
    const absl::Status status = Read(answer, report);
    absl::StatusOr<Grade> grade = status.ok() ? Compare(report, settings) : status;
    if (!grade.ok()) return Unreadable(grade.status(), std::move(report.reading));
    grade->reading = std::move(report.reading);
    return grade;
  }

  absl::Status Check(absl::Span<const Setting> variant) const override {
    const std::vector<Setting> settings = WithGiven(variant);
    ATWOOD_ASSIGN_OR_RETURN(const std::string table, experiment_.SyntheticTable(settings));
    int64_t work = kWorkForAnswer;
    const absl::StatusOr<FittedTable> fitted = experiment_.FitTo({table}, settings, work);
    if (!fitted.ok() || !fitted->ok()) {
      return BadInput(part_.key.PlaceAt(),
                      absl::StrCat("a table of the model's own motion cannot be fitted: ",
                                   fitted.ok() ? fitted->result.reason : fitted.status().message()),
                      "give the model values and a `duration` like those of a real experiment");
    }
    const std::vector<std::string> unknown = Undetermined(fitted->result);
    if (unknown.empty()) return absl::OkStatus();
    std::string fix = "take names out of `free` and `also_free`, or put them under `measured`";
    for (const FittedCombination& each : fitted->result.combinations) {
      absl::StrAppend(&fix, "; the motion does tell ", Quoted(each.formula));
    }
    return BadInput(std::ranges::find(part_.free, unknown[0], &WrittenValue::name)->key.PlaceAt(),
                    "no table of this motion determines " + QuotedList(unknown), fix);
  }

  std::vector<std::string> names() const override {
    std::vector<std::string> names = NamesWith(Role::kAsked);
    std::ranges::copy(NamesWith(Role::kMeasured), std::back_inserter(names));
    return names;
  }

  std::string instructions() const override {
    std::string text = "Hand in a table of your own measurements against time";
    if (part_.columns.empty()) {
      absl::StrAppend(&text, ", with any of ", QuotedList(experiment_.columns()));
    }
    absl::StrAppend(&text, ". Fit the model to it");
    if (!part_.also_free.empty()) {
      absl::StrAppend(&text, ", leaving ", QuotedList(NamesWith(Role::kNuisance)), " free too");
    }
    absl::StrAppend(&text, ", and give each value with one standard error: ", Pattern(terms_), ".");
    if (!part_.measured.empty()) {
      absl::StrAppend(&text, " Measure ", QuotedList(NamesWith(Role::kMeasured)),
                      " on your own apparatus.");
    }
    return text;
  }

  size_t bytes() const override { return experiment_.bytes(); }

 private:
  // An answer as it was read.
  struct Report {
    std::optional<Halves> halves;  // `table` may point into it.
    Answer table;
    Statements statements;
    AnswerReading reading;
  };

  std::vector<std::string> NamesWith(Role role) const {
    std::vector<std::string> names;
    for (const Term& term : terms_) {
      if (term.role == role) names.push_back(term.name);
    }
    return names;
  }

  std::vector<Setting> WithGiven(absl::Span<const Setting> variant) const {
    std::vector<Setting> settings(variant.begin(), variant.end());
    settings.insert(settings.end(), given_.begin(), given_.end());
    return settings;
  }

  std::vector<std::string> Undetermined(const FitResult& result) const {
    std::vector<std::string> names;
    for (size_t i = 0; i < part_.free.size(); ++i) {
      if (!result.values[i].value) names.push_back(terms_[i].name);
    }
    return names;
  }

  // Shows as much as can be read of each half, whatever is wrong with the other.
  absl::Status Read(const Answer& answer, Report& report) const {
    report.halves = SplitHalves(answer.content, terms_);
    report.table = {.content = report.halves ? report.halves->table : answer.content,
                    .columns = answer.columns};
    absl::string_view values = absl::StripAsciiWhitespace(answer.fitted_values);
    if (values.empty() && report.halves) values = report.halves->values;
    const absl::StatusOr<Statements> statements =
        ReadStatements(values, terms_, answer.decimal_comma);
    if (statements.ok()) report.statements = *statements;
    std::string& latex = report.reading.latex;
    for (const std::optional<Statement>& each : report.statements) {
      if (each) absl::StrAppend(&latex, latex.empty() ? "" : " \\\\ ", each->latex);
    }
    if (absl::StripAsciiWhitespace(report.table.content).empty()) {
      return BadInput({}, "the table of your measurements is missing",
                      "hand it in along with the values that you found from it");
    }
    ATWOOD_RETURN_IF_ERROR(experiment_.Read(report.table, report.reading));
    ATWOOD_RETURN_IF_ERROR(statements.status());
    return CheckMeasured(report.statements);
  }

  absl::Status CheckMeasured(const Statements& statements) const {
    for (size_t i = 0; i < terms_.size(); ++i) {
      const std::optional<Statement>& stated = statements[i];
      if (terms_[i].role != Role::kMeasured || !stated) continue;
      const std::string name = Quoted(terms_[i].name);
      if (!stated->has_right_dimension) {
        return BadInput({}, absl::StrCat("the unit of ", name, " has the wrong dimension"),
                        absl::StrCat("write ", Pattern(terms_)));
      }
      const Way& way = stated->ways[0];
      if (100 * way.uncertainty > kMostPercentForMeasured * std::abs(way.value)) {
        return BadInput({}, name + " is too uncertain to fit with",
                        absl::StrCat("measure it to ", kMostPercentForMeasured, "% or better"));
      }
    }
    return absl::OkStatus();
  }

  // Adds the student's own values for either the apparatus or the unknowns.
  std::vector<Setting> WithStated(std::vector<Setting> settings, const Statements& statements,
                                  bool measured) const {
    for (size_t i = 0; i < terms_.size(); ++i) {
      const std::optional<Statement>& stated = statements[i];
      if (stated && stated->has_right_dimension &&
          (terms_[i].role == Role::kMeasured) == measured) {
        settings.push_back({terms_[i].name, NumberText(stated->ways[0].value)});
      }
    }
    return settings;
  }

  // For each name in `free`, the variance that the stated uncertainties of the apparatus add.
  std::vector<double> VariancesFromApparatus(const Report& report, std::vector<Setting> settings,
                                             const FitResult& result, int64_t& work) const {
    for (size_t i = 0; i < result.values.size(); ++i) {
      if (const auto value = result.values[i].value) {
        settings.push_back({terms_[i].name, NumberText(*value)});
      }
    }
    std::vector<double> variances(part_.free.size());
    for (size_t k = result.values.size(); k < terms_.size(); ++k) {
      const std::optional<Statement>& stated = report.statements[k];
      if (!stated || stated->ways[0].uncertainty == 0) continue;
      std::vector<Setting> moved = settings;
      moved.push_back(
          {terms_[k].name, NumberText(stated->ways[0].value + stated->ways[0].uncertainty)});
      const auto other = experiment_.FitTo(report.table, std::move(moved), work);
      for (size_t i = 0; i < variances.size() && other.ok() && other->ok(); ++i) {
        const double value = result.values[i].value.value_or(0);
        variances[i] += std::pow(other->result.values[i].value.value_or(value) - value, 2);
      }
    }
    return variances;
  }

  // One for each name in `free`, which `result` has all determined.
  std::vector<Agreement> Agreements(const Statements& statements, const FitResult& result,
                                    absl::Span<const double> variances = {}) const {
    std::vector<Agreement> agreements(part_.free.size(), Agreement::kWrongDimension);
    for (size_t i = 0; i < agreements.size(); ++i) {
      const std::optional<Statement>& stated = statements[i];
      if (!stated || !stated->has_right_dimension) continue;
      const double error = result.values[i].uncertainty.value_or(0);
      std::vector<double> errors = {error};
      if (!variances.empty()) errors.push_back(std::sqrt(error * error + variances[i]));
      // Many programs scale errors by the scatter even when the table gives uncertainties.
      if (result.chi_squared && result.degrees_of_freedom > 0) {
        const auto degrees = static_cast<double>(result.degrees_of_freedom);
        errors.push_back(error * std::sqrt(*result.chi_squared / degrees));
      }
      std::ranges::sort(errors);
      for (const Way& way : stated->ways) {
        agreements[i] = std::min(
            agreements[i], AgreementOf(way, result.values[i].value.value_or(0), error, errors));
      }
    }
    return agreements;
  }

  bool IsUsable(const absl::StatusOr<FittedTable>& fitted) const {
    return fitted.ok() && fitted->ok() && Undetermined(fitted->result).empty();
  }

  // The search starts from the model's values. If the student's differ from its result, they may
  // belong to a minimum that is as good or better, so a second search starts from them.
  absl::StatusOr<FittedTable> BestFit(const Report& report, const std::vector<Setting>& settings,
                                      int64_t& work) const {
    const auto worst = [&](const FittedTable& fitted) {
      return std::ranges::max(Agreements(report.statements, fitted.result));
    };
    // Half is kept back, lest a hopeless first search leave nothing for the second.
    const int64_t kept = work / 2;
    work -= kept;
    absl::StatusOr<FittedTable> first = experiment_.FitTo(report.table, settings, work);
    work += kept;
    if (IsUsable(first) && worst(*first) != Agreement::kWrongValue) return first;
    absl::StatusOr<FittedTable> second = experiment_.FitTo(
        report.table, WithStated(settings, report.statements, /*measured=*/false), work);
    if (!IsUsable(second)) return first;
    const bool is_as_good =
        !IsUsable(first) ||
        second->result.information_criterion <= first->result.information_criterion + kEquallyGood;
    return is_as_good ? std::move(second) : std::move(first);
  }

  // An error is the answer's fault.
  absl::StatusOr<Grade> Compare(const Report& report, std::vector<Setting> settings) const {
    settings = WithStated(std::move(settings), report.statements, /*measured=*/true);
    int64_t work = kWorkForAnswer;
    ATWOOD_ASSIGN_OR_RETURN(const FittedTable fitted, BestFit(report, settings, work));
    const FitResult& result = fitted.result;
    if (!fitted.ok()) {
      return BadInput({}, "the model's motion could not be fitted to this table",
                      absl::StrCat("check its units, its origin and the direction of its axis, ",
                                   part_.measured.empty() ? "" : "the values of your apparatus, ",
                                   "and that it has only the free motion, from t = 0"));
    }
    if (fitted.noise_free) {
      return Grade{.verdict = Verdict::kIncorrect,
                   .feedback = {"This table follows the model to its last digit, as no measurement "
                                "does. Hand in what you measured, and not a simulation or the "
                                "fitted curve."}};
    }
    if (const std::vector<std::string> unknown = Undetermined(result); !unknown.empty()) {
      return BadInput({}, "this table does not determine " + QuotedList(unknown),
                      "measure a longer stretch of the motion, or more of its columns");
    }
    std::vector<Agreement> agreements = Agreements(report.statements, result);
    if (std::ranges::max(agreements) != Agreement::kRight) {
      agreements = Agreements(report.statements, result,
                              VariancesFromApparatus(report, settings, result, work));
    }
    const Agreement worst = std::ranges::max(agreements);
    Grade grade{.verdict = worst == Agreement::kRight       ? Verdict::kCorrect
                           : worst < Agreement::kWrongValue ? Verdict::kPartial
                                                            : Verdict::kIncorrect};
    for (size_t i = 0; i < agreements.size() && worst != Agreement::kRight; ++i) {
      grade.feedback.push_back(Remark(agreements[i], Quoted(terms_[i].name)));
    }
    AddAdvice(result, grade.feedback);
    return grade;
  }

  const Part& part_;
  const Experiment experiment_;
  const std::vector<Term> terms_;  // In the order of their roles, and then of the file.
  const std::vector<Setting> given_;
};

absl::StatusOr<std::vector<Term>> TermsOf(const Part& part, const Setup& setup) {
  std::vector<Quantity> quantities = setup.values.parameters;
  std::ranges::copy(setup.values.GivenStart(), std::back_inserter(quantities));
  std::vector<Term> terms;
  for (const auto& [role, list] :
       {std::pair(Role::kAsked, &part.free), std::pair(Role::kNuisance, &part.also_free),
        std::pair(Role::kMeasured, &part.measured)}) {
    for (const WrittenValue& each : *list) {
      const auto quantity = std::ranges::find(quantities, each.name, &Quantity::name);
      if (quantity == quantities.end() || setup.model.sizes.contains(each.name)) {
        return BadInput(each.key.PlaceAt(), Quoted(each.name) + " cannot differ among students");
      }
      Measure measure{.unit_text = quantity->unit,
                      .angular = absl::StartsWith(quantity->unit, "rad")};
      if (!quantity->unit.empty()) measure.dimension = quantity->dimension;
      if (measure.angular) measure.turn = Measure::Turn::kTwoPi;
      terms.push_back({each.name, role, std::move(measure)});
    }
  }
  return terms;
}

}  // namespace
}  // namespace experiment_internal

MadeJudge NewFitJudge(const Assignment& /*assignment*/, const Part& part, Setup setup) {
  ATWOOD_ASSIGN_OR_RETURN(auto terms, experiment_internal::TermsOf(part, setup));
  ATWOOD_ASSIGN_OR_RETURN(auto experiment, experiment_internal::Experiment::Make(part, setup));
  return std::make_unique<experiment_internal::FitJudge>(part, std::move(experiment),
                                                         std::move(terms), std::move(setup.given));
}

}  // namespace atwood
