// The whole search for a fit, from the user's guesses to its result, as one blocking call.

#ifndef ATWOOD_CORE_ANALYSIS_FIT_SEARCH_H_
#define ATWOOD_CORE_ANALYSIS_FIT_SEARCH_H_

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "core/analysis/fit/fit.h"
#include "core/analysis/fit/polish.h"
#include "core/analysis/fit/stretches.h"

namespace atwood::fit_internal {

class Search {
 public:
  // `spend` is as fit::Spend. The problem must outlive this.
  Search(const FitProblem& problem, std::function<bool(int64_t)> spend);

  FitResult Run();
  // These may be called while `spend` has the search paused.
  FitProgress progress() const;
  std::vector<FitCurve> Curves() const;
  bool FollowedChaos() const { return shown_.segmented(); }

 private:
  void Stepped(const Motion* motion);
  Attempt NextAttempt(int number, const Track& best);
  Track Explore();
  Track FollowLeniently(const Track& best);
  std::optional<Polished> PolishTrack(Track& track);
  bool IsPreferred(const Polished& rival, const Polished& holder) const;
  void Challenge(std::optional<Polished>& polished);
  FitResult Failure(const Track& best, std::string reason);
  FitResult Conclude();

  const FitProblem& problem_;
  Survey survey_;
  Flights flights_;
  Stretches stretches_;
  Motion shown_;
  std::vector<FitCurve> fine_curves_;
  int iterations_ = 0;
};

}  // namespace atwood::fit_internal

#endif  // ATWOOD_CORE_ANALYSIS_FIT_SEARCH_H_
