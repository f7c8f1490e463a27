#include "core/grading/assignment/range.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdlib>
#include <optional>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "core/formula/graph/evaluate.h"
#include "core/formula/print/print.h"
#include "core/grading/assignment/stated_value.h"
#include "core/model/value_reader.h"

namespace atwood {
namespace {

// A value is rounded to this many places after the leading digit of the larger end, which sheds the
// round-off of units and sums, and with it any difference between platforms.
constexpr int kPlaces = 12;
// With no `step` there are at least 10^4 steps, unless they would be finer than this.
constexpr int kDefaultPlacesOfWidth = 4;
constexpr int kMostDefaultPlaces = 8;
// A step is at least this share of the larger end, so that round-off is far below kStepSlack.
constexpr double kFinestShare = 1e-9;
// An end that misses a value by this share of a step includes it.
constexpr double kStepSlack = 1e-5;
constexpr double kSmallestEnd = 1e-100, kLargestEnd = 1e100;

// By way of text, since pow and log10 do not round alike everywhere.
double Decimal(int64_t digits, int exponent) {
  const std::string text = absl::StrCat(digits, "e", exponent);
  double value = 0;
  std::from_chars(text.data(), text.data() + text.size(), value);
  return value;
}

// The power of ten of the leading digit, once `value` is rounded to six digits.
int Exponent(double value) {
  const std::string text = absl::StrFormat("%.5e", value);
  return static_cast<int>(std::strtol(&text[text.find('e') + 1], nullptr, 10));
}

bool IsDecimalMultiple(const Unit& unit) {
  const auto factor = static_cast<double>(unit.factor);
  return std::abs(factor / Decimal(1, Exponent(factor)) - 1) < 1e-12;
}

struct Bound {
  double value = 0;  // In SI units.
  StatedValue stated;
};

class RangeReader {
 public:
  RangeReader(const Model& model, Values values) : values_(std::move(values)) {
    for (const WrittenValue& parameter : model.parameters) {
      scope_.Define(parameter.name, graph_.Symbol(parameter.name, kParameter));
    }
  }

  absl::StatusOr<DrawRange> Read(const Variation& variation) {
    ATWOOD_ASSIGN_OR_RETURN(const Quantity* varied, Find(variation));
    std::optional<Dimension> dimension = varied->dimension;
    ATWOOD_ASSIGN_OR_RETURN(const Bound from, ReadBound(variation, variation.from, dimension));
    ATWOOD_ASSIGN_OR_RETURN(const Bound to, ReadBound(variation, variation.to, dimension));
    const double size = std::max(std::abs(from.value), std::abs(to.value));
    const double width =
        std::abs(to.value - from.value) <= 4 * kEpsilon * size ? 0 : to.value - from.value;
    if (width < 0) {
      return BadInput(variation.to.PlaceAt(),
                      absl::StrCat("the range of ", Quoted(variation.name), " runs backwards"),
                      "put the smaller end in `from`; a bare number is in SI units");
    }
    if (width > 0 && width < 10 * kFinestShare * size) {
      return BadInput(variation.to.PlaceAt(), "the ends of this range agree to eight digits",
                      "vary their difference, as a parameter of its own");
    }

    DrawRange range{
        .name = variation.name, .first = from.value, .unit = SiUnit(*varied, dimension)};
    if (!variation.step) {
      if (width == 0) return range;
      range.step = Decimal(1, std::max(Exponent(width) - kDefaultPlacesOfWidth,
                                       Exponent(size) - kMostDefaultPlaces));
      const double lowest = std::ceil(from.value / range.step - kStepSlack);
      range.first = lowest * range.step;
      range.count = 1 + std::llround(std::floor(to.value / range.step + kStepSlack) - lowest);
      return range;
    }

    ATWOOD_ASSIGN_OR_RETURN(const Bound step, ReadBound(variation, *variation.step, dimension));
    ATWOOD_RETURN_IF_ERROR(CheckStep(*variation.step, step.value, width, size));
    range.step = step.value;
    range.count = 1 + static_cast<int64_t>(width / step.value + kStepSlack);
    if (const std::optional<Unit>& unit = step.stated.unit; unit && !IsDecimalMultiple(*unit)) {
      range.first /= static_cast<double>(unit->factor);
      range.step /= static_cast<double>(unit->factor);
      range.unit = step.stated.unit_text;
    }
    return range;
  }

 private:
  absl::StatusOr<const Quantity*> Find(const Variation& variation) const {
    for (const auto* group : {&values_.parameters, &values_.initial, &values_.stand_ins}) {
      const auto found = std::ranges::find(*group, variation.name, &Quantity::name);
      if (found != group->end()) return &*found;
    }
    return BadInput(variation.key.PlaceAt(),
                    Quoted(variation.name) + " is not a parameter, a coordinate or a rate");
  }

  // Empty if it would not read back, as with a power of 1/3: a bare number is in SI units too.
  static std::string SiUnit(const Quantity& varied, const std::optional<Dimension>& dimension) {
    const absl::StatusOr<Unit> unit = ParseUnit({varied.unit});
    return unit.ok() && unit->dimension == dimension ? varied.unit : "";
  }

  // `dimension` is learnt from the first unit if the model leaves it open.
  absl::StatusOr<Bound> ReadBound(const Variation& variation, const SourceText& source,
                                  std::optional<Dimension>& dimension) {
    ATWOOD_ASSIGN_OR_RETURN(StatedValue stated, ReadStatedValue(source, "a range", scope_, graph_));
    if (graph_.Uses(stated.formula, kParameter)) {
      return BadInput(source.PlaceAt(),
                      "a range cannot use a parameter, since editing that would change the draws",
                      "write a number, or vary a ratio that is a parameter of its own");
    }
    if (stated.unit && !dimension) dimension = stated.unit->dimension;
    if (stated.unit && dimension && stated.unit->dimension != *dimension) {
      return BadInput(
          source.PlaceAt(),
          absl::StrCat(Quoted(variation.name), " is ", DimensionPhrase(*dimension), ", but ",
                       Quoted(source.text), " is ", DimensionPhrase(stated.unit->dimension)),
          "give a unit of the same dimension, or a bare number in SI units");
    }
    const double value = Evaluate(graph_, stated.formula, {}).value;
    if (value != 0 && !(std::abs(value) >= kSmallestEnd && std::abs(value) <= kLargestEnd)) {
      return BadInput(source.PlaceAt(),
                      Quoted(source.text) + " must be 0, or of a size from 1e-100 to 1e100");
    }
    return Bound{value, std::move(stated)};
  }

  static absl::Status CheckStep(const SourceText& source, double step, double width, double size) {
    if (step <= 0) return BadInput(source.PlaceAt(), "`step` must be greater than zero");
    if (step < kFinestShare * size) {
      return BadInput(source.PlaceAt(), "`step` is less than a billionth of the values",
                      "use a larger one, or leave it out");
    }
    if (width > 0 && width / step + kStepSlack < 1) {
      return BadInput(source.PlaceAt(), "`step` is longer than the range, so nothing would vary",
                      "give it a unit: a bare number is in SI units");
    }
    return absl::OkStatus();
  }

  const Values values_;
  Graph graph_;
  Scope scope_;
};

}  // namespace

Setting DrawRange::At(int64_t index) const {
  const double last = first + static_cast<double>(count - 1) * step;
  const int exponent = Exponent(std::max(std::abs(first), std::abs(last))) - kPlaces;
  const double exact = first + static_cast<double>(index) * step;
  const double value = Decimal(std::llround(exact / Decimal(1, exponent)), exponent);
  return {name, absl::StrCat(NumberText(value), unit.empty() ? "" : " ", unit)};
}

absl::StatusOr<std::vector<DrawRange>> ReadRanges(const Assignment& assignment) {
  std::vector<DrawRange> ranges;
  if (assignment.vary.empty()) return ranges;
  ATWOOD_ASSIGN_OR_RETURN(Values values, ResolveValues(assignment.model));
  RangeReader reader(assignment.model, std::move(values));
  for (const Variation& variation : assignment.vary) {
    ATWOOD_ASSIGN_OR_RETURN(ranges.emplace_back(), reader.Read(variation));
  }
  return ranges;
}

}  // namespace atwood
