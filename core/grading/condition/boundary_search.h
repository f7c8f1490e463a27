// Finds the points at which to compare two conditions. Two regions that are nearly the same differ
// only next to their boundaries, where a random point hardly ever falls. So each condition is
// followed along lines through the domain, on which one variable changes. Wherever a margin or a
// sum within it changes sign, or dips towards zero, that place is narrowed down, and the points on
// either side of it are taken. For an equation, so is the solution itself.

#ifndef ATWOOD_CORE_GRADING_CONDITION_BOUNDARY_SEARCH_H_
#define ATWOOD_CORE_GRADING_CONDITION_BOUNDARY_SEARCH_H_

#include <vector>

#include "core/grading/condition/domain.h"

namespace atwood::condition_internal {

struct Station {
  double at = 0;  // The value that the line's variable was given.
  Point point;
  bool at_boundary = false;
};

struct Line {
  size_t variable = 0;  // Of Domain::variables().
  std::vector<bool> closed;
  std::vector<Station> stations;   // In rising order.
  std::vector<Station> unreached;  // Where the instant of `at` never comes. They have no state.
};

// A point at which some equations hold, as nearly as doubles allow.
struct Solution {
  Point point;
  std::vector<Point> neighbours;  // A little way off, to tell a zero from a small number by.
};

// A condition, ready to be evaluated. Immutable.
class Gauge {
 public:
  Gauge(const Domain& domain, const Graph& graph, Condition condition);

  const Condition& condition() const { return condition_; }
  Domain::Needs needs() const { return needs_; }
  // The margins, and then some of the sums within them.
  Row Features(const Point& point, Allowance& allowance) const {
    return features_.At(point, allowance);
  }
  std::vector<Side> Sides(const Row& features) const;
  // Only here can a side be kOn.
  std::vector<Side> Sides(const Solution& solution, Allowance& allowance) const;

 private:
  Condition condition_;
  Domain::Needs needs_;
  Circuit features_;
};

// Lays lines through the domain, most of them across the boundary of `key`, with stations on
// either side of it. It adds the solutions of the key's equations to `solutions`.
std::vector<Line> LayLines(const Domain& domain, const Gauge& key, std::vector<Solution>& solutions,
                           Allowance& allowance);

struct Findings {
  std::vector<Point> points;
  std::vector<Solution> solutions;
};

// Searches `lines` for the boundaries of `answer` that they do not have already. `features` are
// those of `answer`, at each station of each line.
Findings SearchLines(const Domain& domain, const Gauge& answer, absl::Span<const Line> lines,
                     absl::Span<const std::vector<Row>> features, Allowance& allowance);

}  // namespace atwood::condition_internal

#endif  // ATWOOD_CORE_GRADING_CONDITION_BOUNDARY_SEARCH_H_
