#include "core/analysis/fit/fit.h"

#include <optional>
#include <utility>

#include "core/analysis/fit/coroutine.h"
#include "core/analysis/fit/search.h"
#include "core/analysis/fit/statistics/misreadings.h"

namespace atwood {

// Runs the search as a coroutine, which pauses whenever a slice's work is spent.
class Fit::Slices {
 public:
  explicit Slices(FitProblem problem) : problem_(std::move(problem)) {}

  // Once it is cancelled every shot fails, so the search soon returns by itself.
  ~Slices() {
    cancelled_ = true;
    if (coroutine_.started() && !coroutine_.finished()) coroutine_.Resume();
  }

  bool Advance(int64_t work) {
    work_left_ = work;
    if (!coroutine_.finished()) coroutine_.Resume();
    return !coroutine_.finished();
  }

  const FitProblem& problem() const { return problem_; }
  const std::optional<fit_internal::Search>& search() const { return search_; }
  const FitResult& result() const { return result_; }

 private:
  bool Spend(int64_t work) {
    work_left_ -= work;
    if (!cancelled_ && work_left_ <= 0) coroutine_.Pause();
    return !cancelled_;
  }

  void Run() {
    const auto spend = [this](int64_t work) { return Spend(work); };
    result_ = search_.emplace(problem_, spend).Run();
    if (cancelled_ || search_->FollowedChaos()) return;
    if (const std::optional<FitProblem> other = fit::InDegrees(problem_, result_)) {
      fit::CompareWithDegrees(problem_, fit_internal::Search(*other, spend).Run(), result_);
    }
  }

  FitProblem problem_;
  std::optional<fit_internal::Search> search_;
  FitResult result_;
  int64_t work_left_ = 0;
  bool cancelled_ = false;
  fit_internal::Coroutine coroutine_{[this] { Run(); }};
};

Fit::Fit(FitProblem problem) : slices_(std::make_unique<Slices>(std::move(problem))) {}

Fit::~Fit() = default;

const FitProblem& Fit::problem() const { return slices_->problem(); }

bool Fit::Advance(int64_t work) { return slices_->Advance(work); }

FitProgress Fit::progress() const {
  if (slices_->search()) return slices_->search()->progress();
  FitProgress progress;
  progress.values.reserve(problem().unknowns.size());
  for (const FitUnknown& unknown : problem().unknowns) progress.values.push_back(unknown.guess);
  return progress;
}

std::vector<FitCurve> Fit::Curves() const {
  if (slices_->search()) return slices_->search()->Curves();
  return std::vector<FitCurve>(problem().series.size());
}

const FitResult& Fit::result() const { return slices_->result(); }

}  // namespace atwood
