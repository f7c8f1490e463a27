#include "core/grading/condition/boundary_search.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <optional>
#include <random>
#include <utility>

#include "core/grading/condition/solutions.h"
#include "core/numeric/bracket.h"

namespace atwood::condition_internal {
namespace {

bool AreOpposite(const Ball& a, const Ball& b) {
  return a.finite() && b.finite() && !a.lost() && !b.lost() && (a.value() > 0) != (b.value() > 0);
}

// In ratio if they have one sign, since stations may be decades apart.
double Between(double a, double b, double share = 0.5) {
  return a * b > 0 ? a * std::pow(b / a, share) : a + (b - a) * share;
}

// Moves along one line, from the station `from`.
class Walker {
 public:
  Walker(const Domain& domain, const Line& line, Point from, Allowance& allowance)
      : domain_(domain), line_(line), from_(std::move(from)), allowance_(allowance) {}

  std::optional<Station> StationAt(double at, std::vector<Station>* unreached = nullptr) const {
    Point point = Moved(at);
    bool never_comes = false;
    if (!domain_.Settle(point, line_.closed, allowance_, &never_comes)) {
      if (never_comes && unreached != nullptr) unreached->push_back({at, std::move(point)});
      return std::nullopt;
    }
    return Station{at, std::move(point)};
  }

  // The station nearest to the edge of the domain, between one inside and a place outside.
  std::optional<Station> Edge(double inside, double outside) const {
    const int halvings = domain_.costly() ? 3 : 20;
    std::optional<Station> nearest;
    for (int i = 0; i < halvings; ++i) {
      const double middle = Between(inside, outside);
      std::optional<Station> station = StationAt(middle);
      (station ? inside : outside) = middle;
      if (station) nearest = std::move(station);
    }
    return nearest;
  }

  // It is 0 where it is lost, and NaN where it is not real.
  double Feature(const Gauge& gauge, size_t k, double at) const {
    Point point = Moved(at);
    if (!domain_.Settle(point, line_.closed, gauge.needs(), allowance_)) return NAN;
    const Ball value = gauge.Features(point, allowance_)[k];
    return !value.finite() ? NAN : value.lost() ? 0 : value.value();
  }

  // Adds what there is to try where feature `k` changes sign within `bracket`.
  void Cross(const Gauge& gauge, size_t k, Bracket bracket, std::vector<Station>& stations,
             std::vector<Solution>& solutions) const {
    auto& [before, after] = bracket;
    while (before.at * after.at > 0 && std::abs(std::log2(after.at / before.at)) > 1) {
      const double at = Between(before.at, after.at), value = Feature(gauge, k, at);
      (value * before.value > 0 ? before : after) = {at, value};
    }
    const double scale = std::max(std::abs(before.at), std::abs(after.at));
    bracket = Narrow(bracket, 4e-16 * scale, [&](double at) { return Feature(gauge, k, at); });
    Surround(gauge, std::abs(after.value) < std::abs(before.value) ? after.at : before.at, scale,
             stations, solutions);
  }

  // The same where it comes nearest to zero, by golden section, between two places where it has
  // the sign of `sign`.
  void Dip(const Gauge& gauge, size_t k, double low, double high, double sign,
           std::vector<Station>& stations, std::vector<Solution>& solutions) const {
    constexpr int kSections = 30;
    constexpr double kShare = 2 - std::numbers::phi;
    const FunctionValue start{low, Feature(gauge, k, low)}, end{high, Feature(gauge, k, high)};
    FunctionValue best{Between(low, high, kShare), 0};
    best.value = Feature(gauge, k, best.at);
    for (int i = 0; i < kSections && best.value * sign > 0; ++i) {
      const double at = Between(best.at, high, kShare), value = Feature(gauge, k, at);
      if (value * sign < best.value * sign) {
        low = std::exchange(best, {at, value}).at;
      } else {
        high = std::exchange(low, at);
      }
    }
    if (!(best.value * sign < 0)) return;
    Cross(gauge, k, {start, best}, stations, solutions);
    Cross(gauge, k, {best, end}, stations, solutions);
  }

 private:
  Point Moved(double at) const {
    Point point = from_;
    point[domain_.variables()[line_.variable].rank] = Ball(at);
    return point;
  }

  // The outer pair of stations tells something even of an answer with much round-off.
  void Surround(const Gauge& gauge, double root, double scale, std::vector<Station>& stations,
                std::vector<Solution>& solutions) const {
    const double outer = domain_.coarse() ? 1e-4 : 1e-5, inner = domain_.coarse() ? 1e-7 : 1e-12;
    for (const double offset : {-outer, -inner, inner, outer}) {
      std::optional<Station> station = StationAt(root + offset * scale);
      if (station) stations.emplace_back(*std::move(station)).at_boundary = true;
    }
    bool has_equation = false;
    for (size_t k = 0; k < gauge.condition().kinds.size(); ++k) {
      has_equation = has_equation || gauge.condition().IsEquation(k);
    }
    if (!has_equation) return;
    std::vector<double> scales(domain_.variables().size());
    scales[line_.variable] = scale;
    auto solution = WithNeighbours(domain_, Moved(root), line_.closed, scales, allowance_);
    if (solution) solutions.push_back(*std::move(solution));
  }

  const Domain& domain_;
  const Line& line_;
  const Point from_;
  Allowance& allowance_;
};

// Follows the features of one condition along lines, and stops at each when it has found enough.
class Tracker {
 public:
  // Each margin gets up to `most` crossings, and each sum within one a quarter of that.
  Tracker(const Domain& domain, const Gauge& gauge, int most, Allowance& allowance)
      : domain_(domain), gauge_(gauge), most_(most), allowance_(allowance) {}

  // Returns whether a margin changes sign along the line.
  bool Follow(const Line& line, absl::Span<const Row> features, std::vector<Station>& stations,
              std::vector<Solution>& solutions) {
    // So that every variable has its turn.
    constexpr int kMostOnOneLine = 3, kMostDips = 6;
    constexpr double kNarrowAlready = 1e-6;
    const size_t margins = gauge_.condition().margins.size();
    crossings_.resize(features[0].size());
    dips_.resize(margins);
    bool crossed = false;
    for (size_t k = 0; k < crossings_.size(); ++k) {
      int here = 0;
      for (size_t i = 1; i < features.size() && here < kMostOnOneLine && !allowance_.spent(); ++i) {
        const Station &a = line.stations[i - 1], &b = line.stations[i];
        const Ball &before = features[i - 1][k], &after = features[i][k];
        const auto walker = [&] { return Walker(domain_, line, b.point, allowance_); };
        if (AreOpposite(before, after)) {
          crossed = crossed || k < margins;
          const bool known =
              a.at_boundary && b.at_boundary &&
              b.at - a.at <= kNarrowAlready * std::max(std::abs(a.at), std::abs(b.at));
          if (known || crossings_[k] >= (k < margins ? most_ : most_ / 4)) continue;
          ++crossings_[k];
          ++here;
          walker().Cross(gauge_, k, {{a.at, before.value()}, {b.at, after.value()}}, stations,
                         solutions);
        } else if (k < margins && i + 1 < features.size() && dips_[k] < kMostDips &&
                   !b.at_boundary && IsDip(before, after, features[i + 1][k])) {
          ++dips_[k];
          walker().Dip(gauge_, k, a.at, line.stations[i + 1].at, after.value(), stations,
                       solutions);
        }
      }
    }
    return crossed;
  }

 private:
  static bool IsDip(const Ball& before, const Ball& middle, const Ball& after) {
    return middle.finite() && !middle.lost() && before.value() / middle.value() > 1.01 &&
           after.value() / middle.value() > 1.01;
  }

  const Domain& domain_;
  const Gauge& gauge_;
  const int most_;
  Allowance& allowance_;
  std::vector<int> crossings_, dips_;
};

// Some of the values that `variable` has in the samples, and if `far` others far beyond them.
std::vector<double> PlacesAlong(const SampleSpace::Variable& variable, bool is_coordinate, bool far,
                                size_t turn) {
  using std::numbers::pi;
  constexpr double kFar = 1e3, kNearEnd = 1e-6;
  const std::vector<double>& values = variable.values;
  const size_t stride = values.size() / (variable.angle || variable.either_sign ? 10 : 6) + 1;
  std::vector<double> places;
  for (size_t i = turn % stride; i < values.size(); i += stride) places.push_back(values[i]);
  for (const double end : {values.front(), values.back()}) {
    if (!far) {
      places.push_back(end);
      continue;
    }
    if (variable.angle) {
      places.push_back(std::copysign((is_coordinate ? pi : 2 * pi) - kNearEnd, end));
      if (!variable.either_sign) places.push_back(std::copysign(kNearEnd, end));
      continue;
    }
    const bool is_inner = !variable.either_sign && (end == values.front()) == (end > 0);
    places.push_back(is_inner ? end / kFar : end * kFar);
  }
  std::ranges::sort(places);
  places.erase(std::ranges::unique(places).begin(), places.end());
  return places;
}

Line LayLine(const Domain& domain, size_t variable, const Point& through,
             const std::vector<bool>& closed, size_t turn, Allowance& allowance) {
  Line line{.variable = variable, .closed = closed};
  const SampleSpace::Variable& along = domain.variables()[variable];
  const bool is_coordinate = !domain.setup().model.graph.IsConstant(along.symbol);
  std::vector<double> places = PlacesAlong(along, is_coordinate, !domain.costly(), turn);
  const double own = through[along.rank].value();
  if (!std::ranges::binary_search(places, own)) {
    places.insert(std::ranges::lower_bound(places, own), own);
  }
  const Walker walker(domain, line, through, allowance);
  bool was_inside = false;
  for (size_t i = 0; i < places.size(); ++i) {
    std::optional<Station> station = walker.StationAt(places[i], &line.unreached);
    if (i > 0 && station.has_value() != was_inside) {
      auto edge = was_inside ? walker.Edge(places[i - 1], places[i])
                             : walker.Edge(places[i], places[i - 1]);
      if (edge) line.stations.push_back(*std::move(edge));
    }
    was_inside = station.has_value();
    if (station) line.stations.push_back(*std::move(station));
  }
  return line;
}

std::vector<Expr> FeaturesOf(const Graph& graph, const std::vector<Expr>& margins) {
  constexpr size_t kMostSums = 12;
  std::vector<Expr> features = margins;
  const std::vector<Expr> nodes = graph.Beneath(margins);
  const auto add = [&](Expr e) {
    const Op op = graph[e].op;
    if ((op == Op::kAdd || op == Op::kSub || op == Op::kSymbol) && graph[e].roles != 0 &&
        features.size() < margins.size() + kMostSums && std::ranges::count(features, e) == 0) {
      features.push_back(e);
    }
  };
  // A zero matters in a factor, or under a power or a function, but not in a term of a sum.
  for (auto e = nodes.rbegin(); e != nodes.rend(); ++e) {
    const Node node = graph[*e];
    if (Arity(node.op) == 0 || node.op == Op::kAdd || node.op == Op::kSub) continue;
    for (const Expr operand : {node.a, node.b}) {
      if (graph[operand].op != Op::kSymbol || !graph.IsConstant(operand)) add(operand);
    }
  }
  return features;
}

}  // namespace

Gauge::Gauge(const Domain& domain, const Graph& graph, Condition condition)
    : condition_(std::move(condition)),
      needs_(domain.NeedsOf(graph, condition_.margins)),
      features_(graph, FeaturesOf(graph, condition_.margins)) {}

std::vector<Side> Gauge::Sides(const Row& features) const {
  std::vector<Side> sides(condition_.margins.size());
  for (size_t k = 0; k < sides.size(); ++k) sides[k] = SideOf(features[k]);
  return sides;
}

std::vector<Side> Gauge::Sides(const Solution& solution, Allowance& allowance) const {
  // A root is some 1e5 times nearer than its neighbours. Under a square root that is 300.
  constexpr double kMuchSmaller = 0.03;
  const Row here = Features(solution.point, allowance);
  std::vector<Side> sides = Sides(here);
  for (const Point& neighbour : solution.neighbours) {
    const Row there = Features(neighbour, allowance);
    for (size_t k = 0; k < sides.size(); ++k) {
      if (here[k].finite() && (here[k].lost() || here[k].size() < kMuchSmaller * there[k].size())) {
        sides[k] = Side::kOn;
      }
    }
  }
  return sides;
}

std::vector<Line> LayLines(const Domain& domain, const Gauge& key, std::vector<Solution>& solutions,
                           Allowance& allowance) {
  const size_t variables = domain.variables().size();
  const size_t turns = domain.costly() ? 5 * variables : std::max<size_t>(64, 7 * variables);
  const std::vector<Truth> not_real(key.condition().margins.size(), Truth::kUnknown);
  Tracker tracker(domain, key, domain.costly() ? 12 : 40, allowance);
  std::mt19937_64 random;  // The same on every platform.
  std::vector<Line> lines;
  std::vector<size_t> crossed;  // The variables that have been seen to matter.
  // Each variable is tried in turn through a point outside the key's region, one inside it, and a
  // sample, since either side may be small.
  std::array<std::vector<Sample>, 2> sides;
  std::vector<size_t> laid(variables);
  size_t next = 0;
  for (size_t turn = 0; variables > 0 && turn < turns; ++turn) {
    const size_t variable =
        turn % 2 == 1 && !crossed.empty() ? crossed[turn / 2 % crossed.size()] : next++ % variables;
    const size_t side = (laid[variable]++ + 2) % 3;
    const std::vector<Sample>& bases =
        side < 2 && !sides[side].empty() ? sides[side] : domain.samples();
    const Sample& base = bases[random() % bases.size()];
    Line line = LayLine(domain, variable, base.point, base.closed, turn, allowance);
    if (line.stations.empty()) continue;
    std::vector<Row> features;
    std::array<std::vector<size_t>, 2> on_side;
    for (size_t i = 0; i < line.stations.size(); ++i) {
      features.push_back(key.Features(line.stations[i].point, allowance));
      const Truth truth = key.condition().At(key.Sides(features[i]), not_real);
      const bool is_far = i == 0 || i + 1 == line.stations.size();
      if (!is_far && truth != Truth::kUnknown) on_side[truth == Truth::kTrue ? 1 : 0].push_back(i);
    }
    for (size_t k = 0; k < sides.size(); ++k) {
      if (on_side[k].empty()) continue;
      sides[k].push_back(
          {line.stations[on_side[k][random() % on_side[k].size()]].point, line.closed});
    }
    std::vector<Station> more;
    if (tracker.Follow(line, features, more, solutions) &&
        std::ranges::count(crossed, variable) == 0) {
      crossed.push_back(variable);
    }
    if (allowance.spent()) break;
    std::ranges::move(more, std::back_inserter(line.stations));
    std::ranges::stable_sort(line.stations, {}, &Station::at);
    lines.push_back(std::move(line));
  }
  std::ranges::move(CommonSolutions(domain, key, lines, allowance), std::back_inserter(solutions));
  return lines;
}

Findings SearchLines(const Domain& domain, const Gauge& answer, absl::Span<const Line> lines,
                     absl::Span<const std::vector<Row>> features, Allowance& allowance) {
  Tracker tracker(domain, answer, domain.costly() ? 8 : 24, allowance);
  Findings findings{.solutions = CommonSolutions(domain, answer, lines, allowance)};
  std::vector<Station> stations;
  for (size_t i = 0; i < lines.size(); ++i) {
    tracker.Follow(lines[i], features[i], stations, findings.solutions);
  }
  for (Station& station : stations) findings.points.push_back(std::move(station.point));
  return findings;
}

}  // namespace atwood::condition_internal
