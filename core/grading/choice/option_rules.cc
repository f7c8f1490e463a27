#include "core/grading/choice/option_rules.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "absl/strings/str_cat.h"
#include "core/formula/parse/parser.h"
#include "core/formula/tokens/lexer.h"
#include "core/grading/assignment/stated_value.h"
#include "core/grading/assignment/true_motion.h"
#include "core/model/value_reader.h"

namespace atwood::choice_internal {

class OptionRules::Reader {
 public:
  Reader(const Part& part, Setup& setup) : part_(part), setup_(setup), g_(setup.model.graph) {}

  absl::StatusOr<Condition> Read(const SourceText& source) {
    ATWOOD_ASSIGN_OR_RETURN(const std::vector<Token> tokens, Tokenize(source));
    Condition condition(1);
    const Token* sign = nullptr;  // Between `left` and the side that is being read.
    Side left;
    size_t begin = 0;
    int depth = 0;
    for (const Token& token : tokens) {
      depth += token.Opens() ? 1 : token.Closes() ? -1 : 0;
      const bool is_end = token.kind == Token::Kind::kEnd;
      if (!is_end && !token.Relates() && !token.IsName("and") && !token.IsName("or")) continue;
      if ((depth > 0 && !is_end) || (sign == nullptr && !token.Relates())) {
        return BadInput(source.PlaceAt(begin), "`when` needs a comparison here",
                        "write it as in `h > 5*R/2` or `0 < a < b or a > c`, with no brackets "
                        "round a comparison");
      }
      ATWOOD_ASSIGN_OR_RETURN(const Side side,
                              ReadSide(source, begin, is_end ? source.text.size() : token.begin));
      if (sign != nullptr) {
        ATWOOD_ASSIGN_OR_RETURN(condition.back().emplace_back(),
                                Compare(left, sign->text, side, source.PlaceAt(sign->begin)));
      }
      if (token.IsName("or")) condition.emplace_back();
      sign = token.Relates() ? &token : nullptr;
      left = side;
      begin = token.end;
    }
    return condition;
  }

  const std::vector<Expr>& differences() const { return differences_; }

 private:
  struct Side {
    Expr formula;
    std::optional<Dimension> stated;  // If it is a number with a unit.
  };

  absl::StatusOr<Side> ReadSide(const SourceText& source, size_t begin, size_t end) {
    SourceText side = source;
    side.text = source.text.substr(begin, end - begin);
    side.file_offset += begin;
    const absl::StatusOr<Expr> formula = ParseFormula(side, {"`when`"}, setup_.scope, g_);
    if (formula.ok()) return Side{*formula};
    const auto value = ReadStatedValue(side, "`when`", setup_.scope, g_);
    if (!value.ok() || !value->unit || value->may_be_product) return formula.status();
    return Side{value->formula, value->unit->dimension};
  }

  // Catches `M > 3 m`, in which m is a metre and not a mass.
  absl::Status CheckUnit(const Side& value, const Side& other, const Place& place) const {
    const std::optional<Dimension> wanted = DimensionIn(setup_, other.formula);
    if (!value.stated || !wanted || *wanted == *value.stated) return absl::OkStatus();
    return BadInput(place,
                    absl::StrCat("one side is ", DimensionPhrase(*wanted), ", but the other is ",
                                 DimensionPhrase(*value.stated)),
                    "correct the unit, or write a product with `*`");
  }

  absl::StatusOr<Comparison> Compare(const Side& left, const std::string& sign, const Side& right,
                                     const Place& place) {
    ATWOOD_RETURN_IF_ERROR(CheckUnit(left, right, place));
    ATWOOD_RETURN_IF_ERROR(CheckUnit(right, left, place));
    Comparison comparison{
        .negative = sign[0] == '<', .zero = sign.back() == '=', .positive = sign[0] == '>'};
    Expr difference = g_.Sub(left.formula, right.formula);
    if (const Expr opposite = g_.Sub(right.formula, left.formula);
        std::ranges::count(differences_, opposite) > 0) {
      difference = opposite;
      std::swap(comparison.negative, comparison.positive);
    }
    comparison.difference =
        static_cast<int>(std::ranges::find(differences_, difference) - differences_.begin());
    if (comparison.difference == std::ssize(differences_)) differences_.push_back(difference);
    const int most = part_.at ? kMaxComparisonsAtAnInstant : kMaxComparisons;
    if (std::ssize(differences_) <= most) return comparison;
    return BadInput(place,
                    absl::StrCat("a choice", part_.at ? " with `at`" : "", " may make at most ",
                                 most, " different comparisons"),
                    "split it into two parts");
  }

  const Part& part_;
  Setup& setup_;
  Graph& g_;
  std::vector<Expr> differences_;
};

absl::StatusOr<OptionRules> OptionRules::Make(const Part& part, Setup setup) {
  OptionRules rules(part);
  Reader reader(part, setup);
  for (const ChoiceOption& option : part.options) {
    std::vector<Condition>& conditions = rules.conditions_.emplace_back();
    for (const SourceText& source : option.when) {
      ATWOOD_ASSIGN_OR_RETURN(conditions.emplace_back(), reader.Read(source));
    }
  }
  for (const Expr difference : reader.differences()) {
    ATWOOD_ASSIGN_OR_RETURN(NumberKeys keys, NumberKeys::Make(part, setup, difference));
    rules.differences_.push_back(std::move(keys));
  }
  return rules;
}

absl::StatusOr<RightOptions> OptionRules::At(absl::Span<const Setting> variant) const {
  RightOptions right;
  std::vector<int> signs;
  for (const NumberKeys& keys : differences_) {
    ATWOOD_ASSIGN_OR_RETURN(const NumberKey key, keys.For(variant));
    right.differences.push_back(key.value);
    signs.push_back(std::abs(key.value) <= key.noise ? 0 : key.value < 0 ? -1 : 1);
  }
  right.on_boundary = std::ranges::count(signs, 0) > 0;
  right.indices = Holding(signs, false);
  right.with_boundaries = Holding(signs, true);
  return right;
}

std::vector<int> OptionRules::Holding(absl::Span<const int> signs, bool with_boundaries) const {
  const auto compares = [&](const Comparison& each) {
    const int sign = signs[each.difference];
    return sign < 0 ? each.negative : sign > 0 ? each.positive : each.zero || with_boundaries;
  };
  const auto holds = [&](const Condition& condition) {
    return std::ranges::any_of(condition, [&](const std::vector<Comparison>& alternative) {
      return std::ranges::all_of(alternative, compares);
    });
  };
  std::vector<int> indices;
  for (int i = 0; i < std::ssize(conditions_); ++i) {
    const std::vector<Condition>& when = conditions_[i];
    if (when.empty() ? part_->options[i].listed : std::ranges::all_of(when, holds)) {
      indices.push_back(i);
    }
  }
  return indices;
}

absl::Status OptionRules::CheckTrust(absl::Span<const Setting> variant) const {
  for (const NumberKeys& keys : differences_) {
    ATWOOD_ASSIGN_OR_RETURN(const NumberKey key, keys.For(variant));
    if (std::abs(key.value) <= key.noise) continue;
    ATWOOD_RETURN_IF_ERROR(keys.CheckTrust(variant, key, std::abs(key.value) / 2));
  }
  return absl::OkStatus();
}

size_t OptionRules::bytes() const {
  size_t total = 0;
  for (const NumberKeys& keys : differences_) total += keys.bytes();
  return total;
}

}  // namespace atwood::choice_internal
