// Judges a number: right if it is within the tolerance of the key, in any unit of its dimension.

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>
#include <memory>
#include <numeric>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "core/formula/parse/parser.h"
#include "core/grading/assignment/judge.h"
#include "core/grading/number/number_key.h"
#include "core/grading/number/number_measure.h"
#include "core/grading/number/precision_judge.h"
#include "core/grading/number/slips.h"
#include "core/grading/number/typed_number.h"
#include "core/model/value_reader.h"

namespace atwood {
namespace number_internal {
namespace {

// The key's own error may use up this share of the margin.
constexpr double kShareOfMargin = 0.1;
// Two keys that differ by under this share of the margin are the same.
constexpr double kNegligibleShare = 1e-3;
// A key below this share of its scale is near zero.
constexpr double kNearZero = 1e-3;
// `absolute` is too wide if the whole motion stays within this many times it.
constexpr double kMarginsInSmallMotion = 10;

// One way to read an answer.
struct Candidate {
  double magnitude = 0;    // In the unit that was typed.
  long double factor = 1;  // From that unit to SI.
  std::string words;       // What tells it from another.

  double value() const { return static_cast<double>(magnitude * factor); }
};

struct ReadAnswer {
  std::optional<TypedUnit> unit;
  std::vector<Candidate> candidates;  // At least one. The answer is right if any of them is.
};

// In SI units. A bare number is in the part's unit, as an answer is.
absl::StatusOr<double> ReadAbsolute(const Part& part, const Measure& measure) {
  if (!part.absolute) return 0;
  ATWOOD_ASSIGN_OR_RETURN(const TypedNumber number, ReadMargin(*part.absolute, measure.dimension));
  const std::optional<TypedUnit>& unit = number.unit;
  if (unit && measure.dimension && unit->unit.dimension != *measure.dimension) {
    return BadInput(part.absolute->PlaceAt(),
                    absl::StrCat("`absolute` must be ", DimensionPhrase(*measure.dimension),
                                 ", as the answer is"));
  }
  return static_cast<double>(number.magnitude * (unit ? unit->unit.factor : measure.factor()));
}

// What a student who works out no motion could answer: the value at the start, or the centre of an
// oscillation.
std::array<double, 2> RestingValues(const NumberKey& key) {
  return {key.first, std::midpoint(key.lowest, key.highest)};
}

// Whether `candidate` is the key rounded to as many figures as it has, and those are enough to tell
// it from the resting values.
bool IsRoundedKey(const Candidate& candidate, const NumberKey& key) {
  constexpr int kMostPlaces = 14;
  const auto rounded = [&](double value, int places) {
    const auto in_unit = static_cast<double>(value / candidate.factor);
    return std::strtod(absl::StrFormat("%.*e", places, in_unit).c_str(), nullptr);
  };
  for (int places = 0; places <= kMostPlaces; ++places) {
    const auto matches = [&](double value) {
      return rounded(value, places) == candidate.magnitude;
    };
    if (matches(candidate.value())) {
      return matches(key.value) && std::ranges::none_of(RestingValues(key), matches);
    }
  }
  return false;
}

class NumberJudge : public Judge {
 public:
  NumberJudge(const Part& part, NumberKeys keys, Measure measure, double absolute, bool literal,
              std::optional<NumberKeys> lengths)
      : part_(part),
        keys_(std::move(keys)),
        measure_(std::move(measure)),
        absolute_(absolute),
        literal_(literal),
        lengths_(std::move(lengths)) {}

  AnswerReading Preview(const Answer& answer) const override {
    const absl::StatusOr<ReadAnswer> read = Read(answer);
    return read.ok() ? ReadingOf(*read, nullptr) : Unreadable(read.status()).reading;
  }

  absl::StatusOr<Grade> Assess(const Answer& answer,
                               absl::Span<const Setting> variant) const override {
    ATWOOD_ASSIGN_OR_RETURN(const NumberKey key, KeyFor(variant));
    return Compare(answer, key);
  }

  absl::Status Check(absl::Span<const Setting> variant) const override {
    ATWOOD_ASSIGN_OR_RETURN(const NumberKey key, KeyFor(variant));
    const std::string typed =
        absl::StrFormat("%.12g", static_cast<double>(key.value / measure_.factor()));
    const std::string unit = measure_.unit_text == "1" ? "" : measure_.unit_text;
    for (const std::string& spelling : {typed, absl::StrCat(typed, " ", unit)}) {
      if (Compare({spelling}, key).verdict == Verdict::kCorrect) continue;
      return BadInput(part_.key.PlaceAt(),
                      absl::StrCat("the key, typed as ", Quoted(spelling), ", is not accepted"),
                      "check `unit`, and loosen `tolerance`");
    }
    if (AbsoluteHidesMotion(key)) {
      return BadInput(
          part_.absolute.value_or(part_.key).PlaceAt(),
          absl::StrCat(
              "`absolute` is so wide that standing still passes: `answer` changes by only ",
              key.highest - key.lowest, " on the way to the key, ", key.value),
          "make `absolute` much smaller than that change, or leave it out");
    }
    // A zero that has no margin but round-off gets a warning instead.
    const double margin =
        IsZero(key) && absolute_ == 0 ? part_.tolerance * key.scale : MarginOf(key);
    return keys_.CheckTrust(variant, key, kShareOfMargin * margin);
  }

  std::vector<Diagnostic> Warnings(absl::Span<const Setting> variant) const override {
    std::vector<Diagnostic> warnings;
    const Place place = part_.answer.value_or(part_.key).PlaceAt();
    const absl::StatusOr<NumberKey> key = KeyFor(variant);
    if (key.ok() && !part_.absolute && !lengths_ && IsNearZero(*key)) {
      warnings.push_back({place,
                          absl::StrCat("the key, ", key->value, ", is zero or near it, so a ",
                                       "relative tolerance leaves next to no margin"),
                          "add `absolute`"});
    }
    if (key.ok() && FollowsMotion(*key)) {
      warnings.push_back(
          {place,
           "`answer` hardly changes beside its size, so the tolerance is a share of that change",
           "tell students to give many figures, or ask for the change, as in `x - l`"});
    }
    if (!measure_.dimension) {
      warnings.push_back({place, "the dimension of `answer` is not known, so any unit passes",
                          "add `unit`; for a pure number, `unit: 1`"});
    }
    if (literal_ && measure_.factor() != 1) {
      warnings.push_back({place, "this number is in SI units, not in " + Quoted(measure_.unit_text),
                          "if that is not meant, make it a parameter with its unit"});
    }
    return warnings;
  }

  std::optional<double> Key(absl::Span<const Setting> variant) const override {
    const absl::StatusOr<NumberKey> key = KeyFor(variant);
    return key.ok() ? std::optional(key->value) : std::nullopt;
  }

  std::string key_unit() const override {
    return UnitText(measure_.dimension.value_or(Dimension()));
  }

  bool Differs(absl::Span<const Setting> a, absl::Span<const Setting> b) const override {
    const absl::StatusOr<NumberKey> one = KeyFor(a), other = KeyFor(b);
    return !one.ok() || !other.ok() ||
           std::abs(one->value - other->value) >
               kNegligibleShare * MarginOf(*one) + one->noise + other->noise;
  }

  size_t bytes() const override { return keys_.bytes() + (lengths_ ? lengths_->bytes() : 0); }

 private:
  static bool IsZero(const NumberKey& key) { return std::abs(key.value) <= key.noise; }
  static bool IsNearZero(const NumberKey& key) {
    return IsZero(key) || std::abs(key.value) < kNearZero * key.scale;
  }

  // A component that is next to zero takes its margin from the length of its vector.
  absl::StatusOr<NumberKey> KeyFor(absl::Span<const Setting> variant) const {
    constexpr double kShareOfLength = 0.1;
    ATWOOD_ASSIGN_OR_RETURN(NumberKey key, keys_.For(variant));
    if (!lengths_ || !IsNearZero(key)) return key;
    ATWOOD_ASSIGN_OR_RETURN(const NumberKey length, lengths_->For(variant));
    key.noise += part_.tolerance * kShareOfLength * length.value;
    return key;
  }

  bool AbsoluteHidesMotion(const NumberKey& key) const {
    const double motion = key.highest - key.lowest;
    const auto passes = [&](double value) { return std::abs(value - key.value) <= absolute_; };
    return motion > 0 && motion < kMarginsInSmallMotion * absolute_ &&
           std::ranges::any_of(RestingValues(key), passes);
  }

  // The noise also lets in an answer that is on the very edge of the tolerance.
  double MarginAt(double size, const NumberKey& key) const {
    return std::max(part_.tolerance * std::abs(size), absolute_) + key.noise;
  }

  // Whether the tolerance is a share of the motion, because as a share of the key it would let in a
  // resting value.
  bool FollowsMotion(const NumberKey& key) const {
    return std::ranges::any_of(RestingValues(key), [&](double value) {
      const double error = std::abs(value - key.value);
      return error <= MarginAt(key.value, key) && error > MarginAt(key.highest - key.lowest, key);
    });
  }

  double MarginOf(const NumberKey& key) const {
    return MarginAt(FollowsMotion(key) ? key.highest - key.lowest : key.value, key);
  }

  bool Accepts(const Candidate& candidate, const NumberKey& key) const {
    const double error = std::abs(candidate.value() - key.value);
    return error <= MarginOf(key) ||
           (error <= MarginAt(key.value, key) && IsRoundedKey(candidate, key));
  }

  absl::StatusOr<ReadAnswer> Read(const Answer& answer) const {
    ATWOOD_ASSIGN_OR_RETURN(
        const TypedNumber number,
        ReadTypedNumber(answer.content, measure_.dimension, answer.decimal_comma));
    ATWOOD_ASSIGN_OR_RETURN(const std::vector<long double> factors, FactorsOf(number, measure_));
    std::vector<double> magnitudes = {number.magnitude};
    if (number.other_magnitude) magnitudes.push_back(*number.other_magnitude);
    ReadAnswer read{number.unit};
    for (const double magnitude : magnitudes) {
      for (const long double factor : factors) {
        Candidate& added = read.candidates.emplace_back(Candidate{magnitude, factor});
        added.words = factors.size() == 1 ? absl::StrCat(magnitude)
                                          : absl::StrCat(added.value(), " in SI units");
      }
    }
    return read;
  }

  // `right` is the candidate that was found right, or null.
  AnswerReading ReadingOf(const ReadAnswer& read, const Candidate* right) const {
    const std::optional<TypedUnit>& unit = read.unit ? read.unit : measure_.unit;
    const bool shown = unit && unit->text != "1";
    AnswerReading reading{.latex = NumberLatex((right ? *right : read.candidates[0]).magnitude) +
                                   (shown ? "\\," + unit->latex : "")};
    if (read.candidates.size() == 1) return reading;
    const auto words = [](std::string* out, const Candidate& each) { *out += each.words; };
    reading.notes.push_back(absl::StrCat("This can mean ",
                                         absl::StrJoin(read.candidates, " or ", words), ". ",
                                         right ? absl::StrCat("It was taken as ", right->words, ".")
                                               : "Either counts if it is right."));
    return reading;
  }

  Grade Compare(const Answer& answer, const NumberKey& key) const {
    const absl::StatusOr<ReadAnswer> read = Read(answer);
    if (!read.ok()) return Unreadable(read.status());
    Grade grade{.verdict = Verdict::kIncorrect, .reading = ReadingOf(*read, nullptr)};
    const std::optional<TypedUnit>& unit = read->unit;
    if (unit && measure_.dimension && unit->unit.dimension != *measure_.dimension) {
      grade.feedback.push_back(absl::StrCat(
          "Your answer has the wrong dimension: it is ", DimensionPhrase(unit->unit.dimension),
          ", but the quantity asked for is ", DimensionPhrase(*measure_.dimension), "."));
      return grade;
    }

    for (const Candidate& candidate : read->candidates) {
      if (Accepts(candidate, key)) {
        return {.verdict = Verdict::kCorrect, .reading = ReadingOf(*read, &candidate)};
      }
    }
    const double margin = MarginOf(key);
    const auto fits = [&](double factor) {
      return std::abs(read->candidates[0].value() / factor - key.value) <= margin;
    };
    // Any answer at all, scaled down far enough, is within the margin of a zero.
    const std::optional<Slip> slip =
        margin < std::abs(key.value) / 2 ? FindSlip(measure_.dimension, fits) : std::nullopt;
    grade.feedback.push_back(
        slip ? absl::StrCat("Your answer", Predicate(*slip))
        : FollowsMotion(key)
            ? absl::StrCat("This quantity changes little, and your answer must be right to ",
                           100 * part_.tolerance, "% of that change, so keep enough figures.")
            : absl::StrCat("Your answer is not within ", 100 * part_.tolerance,
                           "% of the right value."));
    if (!unit && !measure_.unit_text.empty() && measure_.unit_text != "1") {
      grade.feedback.push_back(
          absl::StrCat("A number with no unit is read in ", Quoted(measure_.unit_text), "."));
    }
    return grade;
  }

  const Part& part_;
  const NumberKeys keys_;
  const Measure measure_;
  const double absolute_;
  const bool literal_;  // The key is written as a plain number.
  const std::optional<NumberKeys>
      lengths_;  // Of the vector that the key is a component of, if any.
};

// The vector that `formula` is a component of.
struct WholeVector {
  Expr measured;  // The component that tells the dimension: `formula`, unless that is just 0.
  Expr length;    // Over the components of that dimension.
};

absl::StatusOr<WholeVector> ReadVector(const Part& part, Setup& setup, Expr formula) {
  Graph& g = setup.model.graph;
  WholeVector whole{.measured = formula};
  std::vector<Expr> components;
  for (const SourceText& source : part.answers) {
    ATWOOD_ASSIGN_OR_RETURN(components.emplace_back(),
                            ParseFormula(source, {"`answer`"}, setup.scope, g));
    if (whole.measured.is_zero()) whole.measured = components.back();
  }
  std::erase_if(components, [&](Expr each) {
    return DimensionIn(setup, each) != DimensionIn(setup, whole.measured);
  });
  whole.length = g.Make(Op::kSqrt, g.Dot(components, components));
  return whole;
}

}  // namespace
}  // namespace number_internal

MadeJudge NewNumberJudge(const Assignment& /*assignment*/, const Part& part, Setup setup) {
  ATWOOD_ASSIGN_OR_RETURN(const Expr formula,
                          ParseFormula(*part.answer, {"`answer`"}, setup.scope, setup.model.graph));
  Expr measured = formula;
  std::optional<NumberKeys> lengths;
  if (!part.answers.empty()) {
    ATWOOD_ASSIGN_OR_RETURN(const auto whole, number_internal::ReadVector(part, setup, formula));
    ATWOOD_ASSIGN_OR_RETURN(NumberKeys keys, NumberKeys::Make(part, setup, whole.length));
    measured = whole.measured;
    lengths.emplace(std::move(keys));
  }
  ATWOOD_ASSIGN_OR_RETURN(Measure measure, ReadMeasure(part, setup, measured));
  ATWOOD_ASSIGN_OR_RETURN(const double absolute, number_internal::ReadAbsolute(part, measure));
  const bool literal = setup.model.graph.NumberOf(formula).value_or(0) != 0;
  ATWOOD_ASSIGN_OR_RETURN(NumberKeys keys, NumberKeys::Make(part, setup, formula));
  auto plain = std::make_unique<number_internal::NumberJudge>(
      part, std::move(keys), measure, absolute, literal, std::move(lengths));
  if (!part.figures && !part.uncertainty) return plain;
  return number_internal::NewPrecisionJudge(part, std::move(setup), formula, std::move(measure),
                                            std::move(plain));
}

}  // namespace atwood
