// Where the key of a condition holds, mapped once, so that each answer can be laid over it.

#ifndef ATWOOD_CORE_GRADING_CONDITION_SURVEY_H_
#define ATWOOD_CORE_GRADING_CONDITION_SURVEY_H_

#include <array>
#include <vector>

#include "core/grading/condition/boundary_search.h"

namespace atwood::condition_internal {

// Counts the points at which the key is known, by what the key and an answer say there.
struct Overlap {
  struct Counts {
    int& At(Truth key, Truth answer) {
      return counts[key == Truth::kTrue ? 1 : 0][static_cast<int>(answer)];
    }
    int extra() const { return counts[0][2]; }    // The answer holds, but not the key.
    int missing() const { return counts[1][0]; }  // The reverse.
    int agreed() const { return counts[0][0] + counts[1][2]; }
    // Whether round-off leaves enough of the answer, both inside the key's region and outside.
    bool clear() const {
      return counts[0][1] <= 2 * counts[0][0] && counts[1][1] <= 2 * counts[1][2];
    }

    std::array<std::array<int, 3>, 2> counts = {};
  };

  int extra() const { return far.extra() + near.extra() + solved.extra(); }
  int missing() const { return far.missing() + near.missing() + solved.missing(); }
  bool differs() const { return extra() + missing() > 0; }
  bool clear() const { return far.clear() && near.clear() && solved.clear(); }

  // Away from the boundaries, next to one, and at the solutions of equations.
  Counts far, near, solved;
};

// Immutable and thread-safe.
class Survey {
 public:
  // `domain` outlives this.
  explicit Survey(const Domain& domain);

  // Whether the key was anywhere found to have that truth.
  bool Found(Truth truth) const;
  // Whether the work allowed was enough to judge by.
  bool complete() const { return complete_; }
  // The symbols of the variables that alone can take a point out of the key's region.
  const std::vector<Expr>& decisive() const { return decisive_; }
  size_t bytes() const;

  // It means nothing if the allowance runs out.
  Overlap Compare(const Gauge& answer, Allowance& allowance) const;

 private:
  struct Trial;

  void MarkUnreached(const Line& line, Allowance& allowance);
  Truth KeyAt(const Point& point, Allowance& allowance) const;
  Truth KeyAt(const Solution& solution, Allowance& allowance) const;

  const Domain& domain_;
  const Gauge key_;
  const std::vector<Truth> not_real_;  // Nothing is asked where the key is not real.
  std::vector<Line> lines_;
  std::vector<std::vector<Truth>> on_lines_;
  std::vector<Solution> solutions_;
  std::vector<Truth> on_solutions_;
  std::vector<Point> unreached_;  // The instant never comes there, and an answer must not hold.
  std::vector<Expr> decisive_;
  bool complete_ = false;
};

}  // namespace atwood::condition_internal

#endif  // ATWOOD_CORE_GRADING_CONDITION_SURVEY_H_
