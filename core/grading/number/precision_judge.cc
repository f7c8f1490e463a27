#include "core/grading/number/precision_judge.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "core/formula/parse/parser.h"
#include "core/grading/number/number_key.h"
#include "core/grading/number/typed_uncertainty.h"
#include "core/model/value_reader.h"

namespace atwood::number_internal {
namespace {

// More would be beyond what a key from a run can be trusted to.
constexpr int kMostFigures = 9;
// A key that is within this share of the last place of a tie may be rounded either way.
constexpr double kTie = 0.005;

// One way to read a typed number.
struct Written {
  double magnitude = 0;  // In the unit that was typed.
  double factor = 1;     // From that unit to SI.
  std::optional<Figures> figures;
};

// The worth of the last of `figures` significant figures of `value`, which is not 0.
double LastPlace(double value, int figures) {
  constexpr double kRoundOff = 1e-12;
  return std::pow(10, std::floor(std::log10(std::abs(value)) + kRoundOff) + 1 - figures);
}

// Whether `written`, taken to have that many figures, is what `key` rounds to.
bool RoundsTo(double key, const Written& written, int figures) {
  if (written.magnitude == 0 || key == 0) return false;
  const double in_unit = key / written.factor;
  const double place = std::min(LastPlace(in_unit, figures), LastPlace(written.magnitude, figures));
  return std::abs(written.magnitude - in_unit) <= (0.5 + kTie) * place;
}

// The same, with the figures that it has, if those are `least` or more.
bool IsRounded(double key, const Written& written, int least) {
  return written.figures && written.figures->most >= least &&
         RoundsTo(key, written, std::max(least, written.figures->least));
}

// Whether `key` rounds to `written` at the last place that was typed, as 0.096 does to 0.10. With
// one figure that would be too coarse: 0.052 is not 0.1.
bool IsRoundedAtLastPlace(double key, const Written& written) {
  if (!written.figures || written.figures->least < 2) return false;
  return std::abs(written.magnitude - key / written.factor) <=
         (0.5 + kTie) * LastPlace(written.magnitude, written.figures->least);
}

std::string FiguresPhrase(int count) {
  return absl::StrCat(count, " significant figure", count == 1 ? "" : "s");
}

// With the zeros that it was typed with.
std::string Latex(const Written& written) {
  if (!written.figures || written.figures->least < written.figures->most ||
      written.figures->most > 2 * kMostFigures) {
    return NumberLatex(written.magnitude);
  }
  std::string text = absl::StrFormat("%#.*g", written.figures->most, written.magnitude);
  const size_t e = std::min(text.find('e'), text.size());
  std::string digits = text.substr(0, text[e - 1] == '.' ? e - 1 : e);
  int exponent = 0;
  if (e == text.size() || !absl::SimpleAtoi(text.substr(e + 1), &exponent)) return digits;
  return absl::StrCat(digits, " \\times 10^{", exponent, "}");
}

class PrecisionJudge : public Judge {
 public:
  PrecisionJudge(const Part& part, std::unique_ptr<const Judge> plain, Measure measure, int figures,
                 NumberKeys values, std::optional<NumberKeys> uncertainties)
      : part_(part),
        plain_(std::move(plain)),
        measure_(std::move(measure)),
        figures_(figures),
        values_(std::move(values)),
        uncertainties_(std::move(uncertainties)) {}

  AnswerReading Preview(const Answer& answer) const override {
    const absl::StatusOr<std::vector<ReadAnswer>> read = Read(answer);
    return read.ok() ? ReadingOf(answer, read->front(), read->size())
                     : Unreadable(read.status()).reading;
  }

  absl::StatusOr<Grade> Assess(const Answer& answer,
                               absl::Span<const Setting> variant) const override {
    ATWOOD_ASSIGN_OR_RETURN(const Keys keys, KeysFor(variant));
    const absl::StatusOr<std::vector<ReadAnswer>> read = Read(answer);
    if (!read.ok()) return Unreadable(read.status());
    std::optional<Grade> best;
    for (const ReadAnswer& each : *read) {
      ATWOOD_ASSIGN_OR_RETURN(Grade grade, plain_->Assess(ValueOf(answer, each), variant));
      if (each.value.fits) JudgeValue(each.value, keys, grade);
      if (uncertainties_) JudgeUncertainty(each, keys, grade);
      grade.reading = ReadingOf(answer, each, read->size());
      if (!best || grade.verdict < best->verdict) best = std::move(grade);
    }
    return *std::move(best);
  }

  absl::Status Check(absl::Span<const Setting> variant) const override {
    ATWOOD_RETURN_IF_ERROR(plain_->Check(variant));
    ATWOOD_ASSIGN_OR_RETURN(const Keys keys, KeysFor(variant));
    if (figures_ > 0 && !IsZero(keys.value)) {
      ATWOOD_RETURN_IF_ERROR(
          values_.CheckTrust(variant, keys.value, kTie * LastPlace(keys.value.value, figures_)));
    }
    if (!uncertainties_) return absl::OkStatus();
    return uncertainties_->CheckTrust(variant, keys.uncertainty,
                                      kTie * LastPlace(keys.uncertainty.value, 2));
  }

  std::vector<Diagnostic> Warnings(absl::Span<const Setting> variant) const override {
    std::vector<Diagnostic> warnings = plain_->Warnings(variant);
    const absl::StatusOr<NumberKey> key = values_.For(variant);
    if (part_.figures && key.ok() && key->first != key->value && !IsZero(*key) &&
        std::abs(key->first - key->value) < LastPlace(key->value, figures_) / 2) {
      warnings.push_back({part_.figures->PlaceAt(),
                          "to so few figures, the key may be the same as the value at the start",
                          "ask for more `figures`, or for the change"});
    }
    return warnings;
  }

  std::optional<double> Key(absl::Span<const Setting> variant) const override {
    return plain_->Key(variant);
  }

  std::vector<std::optional<double>> AllKeys(absl::Span<const Setting> variant) const override {
    if (!uncertainties_) return {Key(variant)};
    const absl::StatusOr<NumberKey> uncertainty = uncertainties_->For(variant);
    return {Key(variant), uncertainty.ok() ? std::optional(uncertainty->value) : std::nullopt};
  }

  bool Differs(absl::Span<const Setting> a, absl::Span<const Setting> b) const override {
    if (plain_->Differs(a, b)) return true;
    if (!uncertainties_) return false;
    const absl::StatusOr<NumberKey> one = uncertainties_->For(a), other = uncertainties_->For(b);
    return !one.ok() || !other.ok() ||
           std::abs(one->value - other->value) > one->noise + other->noise;
  }

  std::string instructions() const override {
    std::string text;
    if (figures_ > 0) text = absl::StrCat("Round to ", FiguresPhrase(figures_), ".");
    if (!uncertainties_) return text;
    return absl::StrCat(text, text.empty() ? "" : " ",
                        "Give the value with its uncertainty, as in `2.50 ± 0.03 m`, "
                        "`2.50 +/- 0.03 m` or `2.50(3) m`.");
  }

  size_t bytes() const override {
    return plain_->bytes() + values_.bytes() + (uncertainties_ ? uncertainties_->bytes() : 0);
  }

 private:
  struct Keys {
    NumberKey value, uncertainty;
  };

  struct ReadNumber {
    std::vector<Written> ways;  // At least one.
    std::optional<TypedUnit> unit;
    bool fits = true;  // It has the dimension that is asked for.
  };

  struct ReadAnswer {
    ValueAndUncertainty texts;
    ReadNumber value, uncertainty;
  };

  static bool IsZero(const NumberKey& key) { return std::abs(key.value) <= key.noise; }

  static Answer ValueOf(Answer answer, const ReadAnswer& read) {
    answer.content = read.texts.value;
    return answer;
  }

  absl::StatusOr<Keys> KeysFor(absl::Span<const Setting> variant) const {
    Keys keys;
    ATWOOD_ASSIGN_OR_RETURN(keys.value, values_.For(variant));
    if (!uncertainties_) return keys;
    ATWOOD_ASSIGN_OR_RETURN(keys.uncertainty, uncertainties_->For(variant));
    if (keys.uncertainty.value > keys.uncertainty.noise) return keys;
    return BadInput(part_.uncertainty.value_or(part_.key).PlaceAt(),
                    absl::StrCat("`uncertainty` must be positive, and is ", keys.uncertainty.value),
                    "put it in `abs(...)` if it can be negative");
  }

  static absl::StatusOr<ReadNumber> ReadOne(const std::string& text, const Measure& measure,
                                            bool decimal_comma) {
    ATWOOD_ASSIGN_OR_RETURN(const TypedNumber number,
                            ReadTypedNumber(text, measure.dimension, decimal_comma));
    ATWOOD_ASSIGN_OR_RETURN(const std::vector<long double> factors, FactorsOf(number, measure));
    ReadNumber read{.unit = number.unit ? number.unit : measure.unit};
    read.fits =
        !number.unit || !measure.dimension || number.unit->unit.dimension == *measure.dimension;
    for (const long double factor : factors) {
      read.ways.push_back({number.magnitude, static_cast<double>(factor), number.figures});
      if (!number.other_magnitude) continue;
      read.ways.push_back(
          {*number.other_magnitude, static_cast<double>(factor), number.other_figures});
    }
    return read;
  }

  // Those of the answer's readings that can be read: at least one.
  absl::StatusOr<std::vector<ReadAnswer>> Read(const Answer& answer) const {
    std::vector<ValueAndUncertainty> splits = {{std::string(answer.content)}};
    if (uncertainties_) {
      const bool pure = measure_.dimension.value_or(Dimension{}) == Dimension{};
      ATWOOD_ASSIGN_OR_RETURN(splits, SplitUncertainty(answer.content, pure));
    }
    std::vector<ReadAnswer> all;
    absl::Status fault;
    for (const ValueAndUncertainty& texts : splits) {
      const auto value = ReadOne(texts.value, measure_, answer.decimal_comma);
      const auto uncertainty =
          uncertainties_ ? ReadOne(texts.uncertainty, texts.percent ? Measure() : measure_,
                                   answer.decimal_comma)
                         : value;
      if (value.ok() && uncertainty.ok()) all.push_back({texts, *value, *uncertainty});
      fault.Update(value.ok() ? uncertainty.status() : value.status());
    }
    // A place in one of the two is none in what was typed.
    if (all.empty()) return uncertainties_ ? PlacedAt({}, fault) : fault;
    return all;
  }

  AnswerReading ReadingOf(const Answer& answer, const ReadAnswer& read, size_t readings) const {
    const auto latex = [](const ReadNumber& number) {
      const bool shown = number.unit && number.unit->text != "1";
      return Latex(number.ways[0]) + (shown ? "\\," + number.unit->latex : "");
    };
    AnswerReading reading = plain_->Preview(ValueOf(answer, read));
    reading.latex = latex(read.value);
    if (uncertainties_) {
      absl::StrAppend(&reading.latex, " \\pm ", latex(read.uncertainty),
                      read.texts.percent ? "\\,\\%" : "");
    }
    if (readings > 1) {
      reading.notes.emplace_back(
          "The end of this can belong to both numbers, or to the uncertainty alone. Either counts "
          "if it is right.");
    }
    return reading;
  }

  // `grade` is the one that the value has earned by the tolerance alone.
  void JudgeValue(const ReadNumber& value, const Keys& keys, Grade& grade) const {
    if (IsZero(keys.value)) return;
    const double key = keys.value.value;
    const auto any = [&](const auto& test) { return std::ranges::any_of(value.ways, test); };
    const auto is_within_uncertainty = [&](const Written& way) {
      return std::abs(way.magnitude * way.factor - key) <=
             keys.uncertainty.value + keys.value.noise;
    };
    if (uncertainties_ && !part_.has_tolerance && !part_.absolute &&
        grade.verdict == Verdict::kCorrect && !any(is_within_uncertainty)) {
      grade = {.verdict = Verdict::kIncorrect,
               .feedback = {"Your value is off by more than the right uncertainty. Keep more "
                            "figures while you work."}};
    }
    if (figures_ == 0) {
      // A value is usually rounded to the first figure of its uncertainty.
      const auto is_rounded_to_it = [&](const Written& way) {
        const double uncertainty = keys.uncertainty.value / way.factor;
        const double place = LastPlace(uncertainty + LastPlace(uncertainty, 1) / 2, 1);
        const auto figures =
            static_cast<int>(std::lround(std::log10(LastPlace(key / way.factor, 1) / place))) + 1;
        return IsRounded(key, way, std::max(1, figures));
      };
      if (any(is_rounded_to_it)) grade = {.verdict = Verdict::kCorrect};
      return;
    }
    const auto has_figures = [&](const Written& way) {
      return way.figures && way.figures->least <= figures_ && figures_ <= way.figures->most;
    };
    if (any([&](const Written& way) { return has_figures(way) && RoundsTo(key, way, figures_); })) {
      grade = {.verdict = Verdict::kCorrect};
      return;
    }
    const int fewest = std::clamp(figures_ - 1, 1, 2);
    if (grade.verdict != Verdict::kCorrect &&
        !any([&](const Written& way) { return IsRounded(key, way, fewest); })) {
      return;
    }
    grade = {.verdict = Verdict::kPartial, .feedback = {FaultInFigures(value.ways[0])}};
  }

  std::string FaultInFigures(const Written& way) const {
    if (!way.figures) {
      return absl::StrCat("Your answer has the right value, but is to be one decimal number with ",
                          FiguresPhrase(figures_), ".");
    }
    const int count = std::clamp(figures_, way.figures->least, way.figures->most);
    if (count == figures_) {
      return "Your answer is close, but is not the right value rounded. Keep more figures while "
             "you work, and round only at the end.";
    }
    return absl::StrCat("Your answer has the right value, but ", FiguresPhrase(count),
                        " instead of ", figures_, ".",
                        count < figures_ ? " A zero at the end of the decimals counts." : "");
  }

  void JudgeUncertainty(const ReadAnswer& read, const Keys& keys, Grade& grade) const {
    const double key =
        keys.uncertainty.value * (read.texts.percent ? 100 / std::abs(keys.value.value) : 1);
    const auto is_right = [&](const Written& way) {
      return std::abs(way.magnitude * way.factor / key - 1) <= part_.tolerance ||
             IsRounded(key, way, 1) || IsRoundedAtLastPlace(key, way);
    };
    const ReadNumber& typed = read.uncertainty;
    if (typed.fits && std::isfinite(key) && std::ranges::any_of(typed.ways, is_right)) {
      if (grade.verdict != Verdict::kCorrect) {
        grade.feedback.emplace_back("The uncertainty is right.");
      }
      return;
    }
    const char* fault = !typed.fits ? "has the wrong dimension."
                        : typed.ways[0].magnitude * typed.ways[0].factor > key ? "is too large."
                                                                               : "is too small.";
    const bool value_is_right = grade.verdict == Verdict::kCorrect;
    grade.feedback.push_back(absl::StrCat(
        value_is_right ? "The value is right, but its uncertainty " : "The uncertainty ", fault));
    if (value_is_right) grade.verdict = Verdict::kPartial;
  }

  const Part& part_;
  const std::unique_ptr<const Judge> plain_;
  const Measure measure_;
  const int figures_;  // 0 if any number will do.
  const NumberKeys values_;
  const std::optional<NumberKeys> uncertainties_;
};

// A formula in SI units, or else a number with a unit.
absl::StatusOr<Expr> ParseUncertainty(const SourceText& source, Setup& setup,
                                      const Measure& measure) {
  absl::StatusOr<Expr> formula =
      ParseFormula(source, {"`uncertainty`"}, setup.scope, setup.model.graph);
  if (formula.ok()) return formula;
  const absl::StatusOr<TypedNumber> number = ReadMargin(source, measure.dimension);
  if (!number.ok()) return formula;
  const std::optional<TypedUnit>& unit = number->unit;
  if (!unit) return formula;
  if (unit->unit.dimension != measure.dimension.value_or(unit->unit.dimension)) {
    return BadInput(source.PlaceAt(),
                    absl::StrCat("`uncertainty` is ", DimensionPhrase(unit->unit.dimension),
                                 ", but the answer is ",
                                 DimensionPhrase(measure.dimension.value_or(Dimension{}))),
                    "give it in a unit of the answer, or as a formula with `*`");
  }
  ATWOOD_ASSIGN_OR_RETURN(const std::vector<long double> factors, FactorsOf(*number, measure));
  return setup.model.graph.Number(static_cast<double>(number->magnitude * factors[0]));
}

absl::StatusOr<NumberKeys> ReadUncertainty(const Part& part, const SourceText& source, Setup setup,
                                           const Measure& measure) {
  ATWOOD_ASSIGN_OR_RETURN(const Expr formula, ParseUncertainty(source, setup, measure));
  const std::optional<Dimension> dimension = DimensionIn(setup, formula);
  const bool is_certain =
      setup.model.graph[formula].roles != 0 && DimensionIn(setup, setup.model.lagrangian);
  if (is_certain && dimension && measure.dimension && *dimension != *measure.dimension) {
    return BadInput(source.PlaceAt(),
                    absl::StrCat("`uncertainty` is ", DimensionPhrase(*dimension),
                                 ", but the answer is ", DimensionPhrase(*measure.dimension)),
                    "give the uncertainty itself, and not its share of the answer");
  }
  return NumberKeys::Make(part, std::move(setup), formula);
}

}  // namespace

MadeJudge NewPrecisionJudge(const Part& part, Setup setup, Expr formula, Measure measure,
                            std::unique_ptr<const Judge> plain) {
  int figures = 0;
  if (part.figures &&
      (!absl::SimpleAtoi(part.figures->text, &figures) || figures < 1 || figures > kMostFigures)) {
    return BadInput(part.figures->PlaceAt(),
                    absl::StrCat("`figures` must be a whole number from 1 to ", kMostFigures),
                    "write `figures: 3` for three significant figures");
  }
  std::optional<NumberKeys> uncertainties;
  if (part.uncertainty) {
    ATWOOD_ASSIGN_OR_RETURN(NumberKeys keys,
                            ReadUncertainty(part, *part.uncertainty, setup, measure));
    uncertainties.emplace(std::move(keys));
  }
  ATWOOD_ASSIGN_OR_RETURN(NumberKeys values, NumberKeys::Make(part, std::move(setup), formula));
  return std::make_unique<PrecisionJudge>(part, std::move(plain), std::move(measure), figures,
                                          std::move(values), std::move(uncertainties));
}

}  // namespace atwood::number_internal
