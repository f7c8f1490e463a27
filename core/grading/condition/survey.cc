#include "core/grading/condition/survey.h"

#include <algorithm>
#include <utility>

namespace atwood::condition_internal {
namespace {

// What an inequality says on its own boundary is of no account.
std::vector<Side> OnlyEquationsOn(const Condition& condition, std::vector<Side> sides) {
  for (size_t k = 0; k < sides.size(); ++k) {
    if (sides[k] == Side::kOn && !condition.IsEquation(k)) sides[k] = Side::kUnknown;
  }
  return sides;
}

// For each margin, whether it is zero over a whole region, as that of `0 = 0` or `|x| = x` is.
std::vector<bool> FlatMargins(size_t margins, absl::Span<const Line> lines,
                              absl::Span<const std::vector<Row>> features) {
  // A margin with more has cancelled, and need not be zero.
  constexpr double kSlightRoundOff = 1e-12;
  std::vector<bool> flat;
  for (size_t k = 0; k < margins; ++k) {
    int all = 0, lost = 0;
    for (size_t i = 0; i < lines.size(); ++i) {
      for (size_t j = 0; j < features[i].size(); ++j) {
        if (lines[i].stations[j].at_boundary) continue;
        ++all;
        lost += features[i][j][k].lost() && features[i][j][k].radius() < kSlightRoundOff ? 1 : 0;
      }
    }
    flat.push_back(8 * lost > all);
  }
  return flat;
}

}  // namespace

// One point at which an answer is tried.
struct Survey::Trial {
  Overlap::Counts Overlap::* place;
  Truth key;
  std::vector<Side> answer;
};

Survey::Survey(const Domain& domain)
    : domain_(domain),
      key_(domain, domain.setup().model.graph, domain.key()),
      not_real_(domain.key().margins.size(), Truth::kUnknown) {
  const size_t enough_lines = domain.costly() ? 6 : 16;
  Allowance laying(24'000'000), reading(8'000'000);
  lines_ = LayLines(domain, key_, solutions_, laying);
  for (const Solution& solution : solutions_) on_solutions_.push_back(KeyAt(solution, reading));
  for (const Line& line : lines_) {
    std::vector<Truth>& truths = on_lines_.emplace_back();
    for (const Station& station : line.stations) truths.push_back(KeyAt(station.point, reading));
    MarkUnreached(line, reading);
    const Expr symbol = domain.variables()[line.variable].symbol;
    if (std::ranges::count(truths, Truth::kTrue) > 0 &&
        std::ranges::count(truths, Truth::kFalse) > 0 &&
        std::ranges::count(decisive_, symbol) == 0) {
      decisive_.push_back(symbol);
    }
  }
  complete_ =
      !reading.spent() &&
      (!laying.spent() || lines_.size() >= std::max(enough_lines, 2 * domain.variables().size()));
}

// Beyond a border at which the key fails, an answer must fail too. That is not asked if a margin
// nears zero on the way out, since a right formula may then have its boundary out there.
void Survey::MarkUnreached(const Line& line, Allowance& allowance) {
  constexpr double kSteady = 1 - 1e-6;
  const std::vector<Station>& stations = line.stations;
  if (stations.size() < 2) return;
  for (const Station& beyond : line.unreached) {
    const bool is_below = beyond.at < stations.front().at;
    if (!is_below && beyond.at < stations.back().at) continue;
    const Point& edge = (is_below ? stations.front() : stations.back()).point;
    const Row outer = key_.Features(edge, allowance);
    const Row inner = key_.Features(stations[is_below ? 1 : stations.size() - 2].point, allowance);
    bool stays_false = KeyAt(edge, allowance) == Truth::kFalse;
    for (size_t k = 0; k < not_real_.size(); ++k) {
      stays_false = stays_false && outer[k].size() >= kSteady * inner[k].size();
    }
    if (stays_false) unreached_.push_back(beyond.point);
  }
}

Truth Survey::KeyAt(const Point& point, Allowance& allowance) const {
  return domain_.key().At(key_.Sides(key_.Features(point, allowance)), not_real_);
}

Truth Survey::KeyAt(const Solution& solution, Allowance& allowance) const {
  return domain_.key().At(OnlyEquationsOn(domain_.key(), key_.Sides(solution, allowance)),
                          not_real_);
}

bool Survey::Found(Truth truth) const {
  const auto has_it = [&](const std::vector<Truth>& all) {
    return std::ranges::count(all, truth) > 0;
  };
  return has_it(on_solutions_) || std::ranges::any_of(on_lines_, has_it);
}

size_t Survey::bytes() const {
  size_t points = unreached_.size() + 3 * solutions_.size() + 3 * domain_.samples().size();
  for (const Line& line : lines_) points += line.stations.size() + line.unreached.size();
  return points * (sizeof(Station) + sizeof(Ball) * domain_.samples().front().point.size());
}

Overlap Survey::Compare(const Gauge& answer, Allowance& allowance) const {
  const Condition& condition = answer.condition();
  const size_t margins = condition.margins.size();
  std::vector<std::vector<Row>> features;
  for (const Line& line : lines_) {
    std::vector<Row>& rows = features.emplace_back();
    for (const Station& each : line.stations)
      rows.push_back(answer.Features(each.point, allowance));
  }
  const std::vector<bool> flat = FlatMargins(margins, lines_, features);
  const auto sides_of = [&](const Row& values) {
    std::vector<Side> sides = answer.Sides(values);
    for (size_t k = 0; k < margins; ++k) {
      if (flat[k] && values[k].finite() && values[k].lost()) sides[k] = Side::kOn;
    }
    return sides;
  };

  // A comparison that is not real does not hold. But `alpha < asin(mu)` is a usual way to write
  // `sin(alpha) < mu`, so one that draws a boundary of the key may also hold wherever it is not
  // real.
  const std::vector<Truth> strict(margins, Truth::kFalse);
  std::vector<Truth> lenient = strict;
  std::vector<Trial> trials;
  for (size_t i = 0; i < lines_.size(); ++i) {
    const std::vector<Station>& stations = lines_[i].stations;
    for (size_t j = 0; j < stations.size(); ++j) {
      trials.push_back({stations[j].at_boundary ? &Overlap::near : &Overlap::far, on_lines_[i][j],
                        sides_of(features[i][j])});
      if (j == 0 || !stations[j].at_boundary || !stations[j - 1].at_boundary) continue;
      for (size_t k = 0; k < margins; ++k) {
        const bool crosses = features[i][j][k].value() * features[i][j - 1][k].value() < 0;
        if (crosses && !condition.IsEquation(k)) lenient[k] = Truth::kTrue;
      }
    }
  }
  for (size_t i = 0; i < solutions_.size(); ++i) {
    trials.push_back({&Overlap::solved, on_solutions_[i], answer.Sides(solutions_[i], allowance)});
  }
  for (const Point& point : unreached_) {
    if (answer.needs().state) break;  // There is no state to judge it by.
    std::vector<Side> sides = sides_of(answer.Features(point, allowance));
    if (condition.At(sides, strict) != Truth::kTrue) continue;
    trials.push_back({&Overlap::far, Truth::kFalse, std::move(sides)});
  }
  const auto count = [&](absl::Span<const Truth> not_real) {
    Overlap overlap;
    for (const auto& [place, key, sides] : trials) {
      if (key != Truth::kUnknown) ++(overlap.*place).At(key, condition.At(sides, not_real));
    }
    return overlap;
  };
  if (const Overlap first = count(strict); first.differs() && count(lenient).differs())
    return first;

  const Findings own = SearchLines(domain_, answer, lines_, features, allowance);
  for (const Point& point : own.points) {
    trials.push_back(
        {&Overlap::far, KeyAt(point, allowance), sides_of(answer.Features(point, allowance))});
  }
  for (const Solution& solution : own.solutions) {
    trials.push_back({&Overlap::far, KeyAt(solution, allowance),
                      OnlyEquationsOn(condition, answer.Sides(solution, allowance))});
  }
  const Overlap first = count(strict), second = count(lenient);
  return first.differs() && !second.differs() ? second : first;
}

}  // namespace atwood::condition_internal
