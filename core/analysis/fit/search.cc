#include "core/analysis/fit/search.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "absl/strings/str_cat.h"
#include "core/analysis/fit/curves.h"
#include "core/analysis/fit/statistics/misreadings.h"
#include "core/integrate/run.h"

namespace atwood::fit_internal {
namespace {

constexpr int64_t kSecond = 1000 * kWorkPerMillisecond;
// No new start is tried after the first of these. The others end each phase, whatever it is doing.
constexpr int64_t kWorkForNewStarts = 2 * kSecond;
constexpr int64_t kWorkToExplore = 20 * kSecond;
constexpr int64_t kWorkToFollowLeniently = 8 * kSecond;
constexpr int64_t kWorkToPolish = 20 * kSecond;
// Chaotic motion can take one wrong turn, and follow the rows closely everywhere else.
constexpr double kCloseMisfitOfChaos = 0.002;
constexpr int kMostAttempts = 150, kFirstToInsist = 7;

// Errors of integration add up over many swings, and must stay well below the noise.
double ToleranceFor(const Survey& survey) {
  double tolerance = 1e-7;
  for (const TableSurvey& table : survey.tables) {
    const double swings = 1 + table.last_time / table.swing_time;
    for (const int s : table.series) {
      const SeriesSurvey& series = survey.series[s];
      if (series.amplitude == 0) continue;
      const double noise = 1 / (survey.noise_weights[series.offset] * series.amplitude);
      tolerance = std::min(tolerance, 1e-4 * noise / swings);
    }
  }
  return tolerance < 1e-13 ? 0 : tolerance;
}

void WarnNotNoise(const std::string& message, FitResult& result) {
  for (FitWarning& warning : result.warnings) {
    if (warning.kind != FitWarning::Kind::kNotNoise) continue;
    absl::StrAppend(&warning.message, " ", message);
    return;
  }
  result.warnings.push_back({FitWarning::Kind::kNotNoise, message});
}

// The search goes on through the model's stops, since the last rows may lie just beyond one.
void WarnOfStops(const Survey& survey, const Motion& motion, FitResult& result) {
  for (const Chain& chain : motion.chains) {
    for (const Segment& segment : chain) {
      const fit::Shot& shot = segment.flight->shot;
      const TableSurvey& table = survey.tables[segment.table];
      if (!shot.stop_time || *shot.stop_time > std::lerp(table.first_time, table.last_time, 0.98)) {
        continue;
      }
      WarnNotNoise(absl::StrCat("The measurements go on after the model ends: ", shot.stop_reason,
                                ". Its equations were used beyond that, where they may not hold."),
                   result);
      return;
    }
  }
}

bool HasImpactsOrFriction(const Model& model) {
  return !model.frictions.empty() || std::any_of(model.constraints.begin(), model.constraints.end(),
                                                 [](const Constraint& each) {
                                                   return each.kind == ConstraintKind::kInequality;
                                                 });
}

std::vector<double> Guesses(const FitProblem& problem) {
  std::vector<double> guesses(problem.unknowns.size());
  for (int j = 0; j < guesses.size(); ++j) guesses[j] = problem.unknowns[j].guess;
  return guesses;
}

// Between two sets of parameters, in units of their guesses.
double Distance(const Flights& flights, const std::vector<double>& a,
                const std::vector<double>& b) {
  const std::vector<double> scales = Scales(flights, Guesses(flights.problem()));
  double sum = 0;
  for (int j = 0; j < scales.size(); ++j) {
    if (!flights.problem().unknowns[j].table) sum += std::pow((a[j] - b[j]) / scales[j], 2);
  }
  return std::sqrt(sum);
}

bool IsBetter(const Track& a, const Track& b) {
  if (a.complete != b.complete) return a.complete;
  if (!a.complete && std::abs(a.share - b.share) > 0.1 * std::max(a.share, b.share)) {
    return a.share > b.share;
  }
  // Of two that are as good, such as aliases, the earlier started nearer to the user's guesses.
  return a.squares < 0.98 * b.squares;
}

}  // namespace

Search::Search(const FitProblem& problem, std::function<bool(int64_t)> spend)
    : problem_(problem),
      survey_(problem),
      flights_(problem, survey_, std::move(spend)),
      stretches_(flights_, [this](const Motion* motion) { Stepped(motion); }),
      shown_{FirstStart(flights_)} {
  flights_.set_tolerance(ToleranceFor(survey_));
}

void Search::Stepped(const Motion* motion) {
  ++iterations_;
  if (motion != nullptr) shown_ = *motion;
}

FitProgress Search::progress() const {
  size_t rows = 0;
  for (const Chain& chain : shown_.chains) {
    for (const Segment& segment : chain) {
      if (segment.flight != nullptr) rows += segment.flight->rows.size();
    }
  }
  return {iterations_, 1.0 * rows / survey_.stray.size(), shown_.numbers};
}

std::vector<FitCurve> Search::Curves() const {
  return fine_curves_.empty() ? CurvesAtRows(flights_, shown_) : fine_curves_;
}

// The first attempts take the user's word. Later ones take the best of a few random starts, which
// lie about the guesses or about the best values so far.
Attempt Search::NextAttempt(int number, const Track& best) {
  constexpr std::array<double, 5> kFirstStretches = {1, 0.5, 1, 2, 0.25};
  constexpr int kDraws = 6;
  Attempt attempt = {.start = FirstStart(flights_),
                     .first_stretch = kFirstStretches[number % kFirstStretches.size()],
                     .radius = number == 0 ? 1e4 : 3,
                     .detaches = number % 4 != 2,
                     .insists = number % 50 == kFirstToInsist};
  if (attempt.insists && best.share > 0) {
    attempt.start = best.motion.numbers;
    return attempt;
  }
  if (number == 2) attempt.start = Guesses(problem_);
  if (number <= 2) return attempt;
  const bool near_best = number % 3 == 0 && best.share > 0;
  const std::vector<double> centre = near_best ? best.motion.numbers : attempt.start;
  const double width = near_best ? 0.6 : std::min(0.6 + 0.1 * number, 2.0);
  Attempt trial = attempt;
  double least = INFINITY;
  for (int draw = 0; draw < kDraws; ++draw) {
    trial.start = DrawStart(flights_, centre, width, stretches_.random());
    const double squares = stretches_.FirstSquares(trial);
    if (draw > 0 && squares >= least) continue;
    least = squares;
    attempt.start = trial.start;
  }
  return attempt;
}

// Tries starts until one follows the rows closely, or several have followed them roughly.
Track Search::Explore() {
  constexpr int kEnoughAlike = 20;
  const bool doubtful = stretches_.NoiseIsLarge();
  const int enough = doubtful ? 10 : 4;
  flights_.set_work_limit(kWorkToExplore);
  Track best;
  int complete = 0, alike = 0;
  const auto reversed = [&](const Track& track) {
    return ReversedParameters(problem_, track.motion.numbers);
  };
  for (int number = 0; number < kMostAttempts && !flights_.stopped(); ++number) {
    if (complete > 0 ? flights_.work() > kWorkForNewStarts / 2
                     : number > kFirstToInsist && flights_.work() > kWorkForNewStarts) {
      break;
    }
    Track track = stretches_.Follow(NextAttempt(number, best));
    complete += track.complete ? 1 : 0;
    if (track.share > 1.2 * best.share) alike = 0;
    if (track.share > 0.8 * best.share && track.lengthened) ++alike;
    if (track.complete && !track.motion.segmented() && reversed(track) > 0) {
      PreferGuessedSigns(flights_, track.motion);
    }
    // Mirror solutions are equally good, and the user's signs choose among them.
    const bool mirrors = track.complete && best.complete && reversed(track) != reversed(best) &&
                         std::abs(track.squares - best.squares) < 0.02 * best.squares + 1e-3;
    if (number == 0 || (mirrors ? reversed(track) < reversed(best) : IsBetter(track, best))) {
      best = std::move(track);
    }
    // Many starts that lose the rows at one place show a fault of the model, not of the start.
    if (alike >= kEnoughAlike && number > kFirstToInsist) break;
    if (!best.complete) continue;
    const double close = best.motion.segmented() ? kCloseMisfitOfChaos : kCloseMisfit;
    if (complete >= (reversed(best) > 0 ? 10 : enough)) break;
    if (!doubtful && reversed(best) == 0 && stretches_.Follows(best.motion, close)) break;
  }
  if (best.complete && !best.motion.segmented() && !stretches_.Follows(best.motion, kCloseMisfit)) {
    return stretches_.Hop(std::move(best));
  }
  return best;
}

// No motion follows the rows closely, so the model lacks something. It may still be worth fitting.
Track Search::FollowLeniently(const Track& best) {
  flights_.set_work_limit(flights_.work() + kWorkToFollowLeniently);
  Track chosen = stretches_.FitWhole(best.motion.numbers, kLenientMisfit);
  if (chosen.complete && stretches_.Follows(chosen.motion, kCloseMisfit)) return chosen;
  const std::array<Attempt, 3> attempts = {{{best.motion.numbers, 2, 1e4, false},
                                            {FirstStart(flights_), 1, 3, false},
                                            {FirstStart(flights_), 3, 3, false, false}}};
  for (const Attempt& attempt : attempts) {
    Track track = stretches_.Follow(attempt);
    if (IsBetter(track, chosen)) chosen = std::move(track);
  }
  return chosen;
}

std::optional<Polished> Search::PolishTrack(Track& track) {
  flights_.set_work_limit(flights_.work() + kWorkToPolish);
  if (!track.motion.segmented()) {
    if (HasImpactsOrFriction(problem_.system->model())) track = stretches_.Hop(std::move(track));
    PreferGuessedSigns(flights_, track.motion);
  }
  return Polish(track.motion, stretches_, flights_,
                [this](const Motion* motion) { Stepped(motion); });
}

// The lower of two minima, unless they are as good but far apart: then that nearer to the guesses.
bool Search::IsPreferred(const Polished& rival, const Polished& holder) const {
  constexpr double kDecisive = 12;  // As a difference in χ².
  const std::vector<double> guesses = Guesses(problem_);
  const std::vector<double>& weights = holder.minimum.weights;
  const auto squares = [&](const Polished& polished) {
    double sum = 0;
    for (int i = 0; i < weights.size(); ++i) {
      sum += std::pow(weights[i] * polished.minimum.residuals[i], 2);
    }
    // Differences below this are those of the integration.
    for (const SeriesSurvey& series : survey_.series) {
      sum += weights.size() * std::pow(1e-6 * series.amplitude * weights[series.offset], 2);
    }
    return sum;
  };
  const double freedom = std::max(1.0 * weights.size() - guesses.size(), 1.0);
  const double gain = freedom * std::log(squares(holder) / squares(rival));
  const std::vector<double>&a = rival.minimum.numbers, &b = holder.minimum.numbers;
  if (Distance(flights_, a, b) < 0.05) return gain > 0.1;
  return gain >
         (Distance(flights_, a, guesses) < Distance(flights_, b, guesses) ? -kDecisive : kDecisive);
}

// Unless the minimum is beyond doubt, lets careful fits from the user's guesses compete with it.
void Search::Challenge(std::optional<Polished>& polished) {
  constexpr int kStartsForSparseRows = 10;
  constexpr int kFewRows = 150;
  if (!polished || polished->motion.segmented()) return;
  const std::vector<double> guesses = Guesses(problem_);
  const bool doubtful = stretches_.NoiseIsLarge();
  // Rows that are about a period apart look like a slow and smooth motion.
  const bool may_be_slow_alias = survey_.stray.size() < kFewRows &&
                                 Distance(flights_, polished->minimum.numbers, guesses) > 0.3;
  if (!doubtful && !may_be_slow_alias && stretches_.Follows(polished->motion, kCloseMisfit)) return;
  // Rows that are far apart seem much noisier than the fit shows them to be.
  const bool sparse =
      doubtful && std::ranges::any_of(survey_.series, [&](const SeriesSurvey& s) {
        return polished->minimum.weights[s.offset] > 1.5 * survey_.noise_weights[s.offset];
      });
  flights_.set_work_limit(flights_.work() +
                          (sparse ? kSecond : flights_.work() / 2 + kSecond / 50));
  stretches_.Sharpen();
  const auto compete = [&](Track track) {
    if (!track.complete || track.motion.segmented()) return;
    PreferGuessedSigns(flights_, track.motion);
    std::optional<Polished> rival =
        Polish(track.motion, stretches_, flights_, [this](const Motion*) { Stepped(nullptr); });
    if (rival && rival->settled && IsPreferred(*rival, *polished)) polished = std::move(rival);
  };
  for (int number = 0; number < (sparse ? kStartsForSparseRows : 1); ++number) {
    Attempt attempt = {.start = guesses, .first_stretch = 1.0 + number % 2};
    for (int j = 0; j < guesses.size() && number > 1; ++j) {
      attempt.start[j] *= std::exp(0.08 * number * stretches_.random().Bell());
    }
    compete(stretches_.Follow(attempt));
    if (number == 0) compete(stretches_.FitWhole(guesses, kLenientMisfit));
  }
}

FitResult Search::Failure(const Track& best, std::string reason) {
  flights_.set_work_limit(flights_.work() + kWorkToFollowLeniently);
  FitResult result = {.reason = std::move(reason)};
  result.values.resize(problem_.unknowns.size());
  result.residuals.resize(problem_.series.size());
  shown_ = stretches_.Whole(best.motion.numbers);
  if (!flights_.Fly(false, shown_)) {
    shown_ = best.motion;
    return result;
  }
  const std::vector<double> residuals = flights_.Residuals(shown_);
  for (int s = 0; s < problem_.series.size(); ++s) {
    SeriesResiduals& series = result.residuals[s];
    const auto first = residuals.begin() + survey_.series[s].offset;
    series.residuals.assign(first, first + problem_.series[s].measured.times.size());
    for (const double residual : series.residuals) series.rms += residual * residual;
    series.rms = std::sqrt(series.rms / series.residuals.size());
  }
  return result;
}

FitResult Search::Conclude() {
  Track best = Explore();
  std::optional<Polished> polished;
  if (best.complete) polished = PolishTrack(best);
  if (!polished) {
    if (Track lenient = FollowLeniently(best); lenient.complete) {
      best = std::move(lenient);
      polished = PolishTrack(best);
    }
  }
  Challenge(polished);
  if (!polished && !std::isfinite(best.squares)) {
    return Failure(best, absl::StrCat("The model cannot be run from the starting values, or from "
                                      "others near them: ",
                                      flights_.fault(), "."));
  }
  if (!polished) {
    return Failure(
        best,
        absl::StrCat("No values were found with which the motion follows the measurements. Check "
                     "the columns and their units, free whatever is not known (the initial values "
                     "too), or give closer starting values.",
                     fit::UnitHints(problem_)));
  }
  if (!polished->settled) {
    best.motion = std::move(polished->motion);
    return Failure(best,
                   "The search had not settled when its work was spent. Give closer starting "
                   "values, free fewer names, or fit a shorter stretch of time.");
  }
  flights_.set_work_limit(2 * flights_.work() + kSecond);
  LookAround(flights_, *polished);
  flights_.set_work_limit(flights_.work() + kWorkToPolish);
  shown_ = std::move(polished->motion);
  FitResult result = fit::Assess(problem_, polished->minimum);
  if (result.outcome == FitResult::Outcome::kFitted) {
    if (!polished->joined) {
      WarnNotNoise(
          "The motion is chaotic, and no one run of the model follows all the measurements. They "
          "were fitted in short pieces with small jumps between them, so the model lacks something "
          "and the standard errors are too small.",
          result);
    } else if (shown_.segmented() && !stretches_.Follows(shown_, kCloseMisfitOfChaos)) {
      WarnNotNoise(
          "The motion is chaotic, and in places it leaves the measurements by more than their "
          "noise. The model may lack something, or the search may have taken a wrong turn there, "
          "so the standard errors are too small.",
          result);
    }
    WarnOfStops(survey_, shown_, result);
  }
  shown_.numbers = std::move(polished->minimum.numbers);
  return result;
}

FitResult Search::Run() {
  FitResult result = Conclude();
  result.iterations = iterations_;
  fine_curves_ = CurvesBetweenRows(flights_, shown_);
  if (result.outcome == FitResult::Outcome::kFitted) {
    fit::WarnOfAliases(problem_, fine_curves_, result);
  } else {
    fit::ExplainSticking(problem_, result);
  }
  return result;
}

}  // namespace atwood::fit_internal
