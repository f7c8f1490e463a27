#include "core/integrate/steppers/adaptive_gauss.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

namespace atwood::steppers_internal {
namespace {

// A step that needs more iterations is cheaper as two.
constexpr int kMaxAdaptiveIterations = 40;
constexpr double kFirstShare = 1e-3;
// A step that needs this many is taken for a sign of stiffness.
constexpr int kSlowIterations = 20;
constexpr double kDwindling = 1.0 / 64;
// Next to a corner, a component that has been at rest is judged by this share of the others' size.
constexpr double kBorrowedShare = 1e-3;
constexpr double kShareNearFlat = 0.01;
// Noise under both of these shares of a component affects neither the steps nor their iteration.
constexpr double kSlightInVariation = 1e-10, kSlightInSize = 1024 * kEpsilon;
constexpr double kSmallestStep = 1e-250;

// Going up and down again must not give the very same size. Its products with the method's
// coefficients would round alike each time, and that would add up in a periodic motion. So each
// change is off by this share of a rung: any that is far above a rounding and far below 1 will do.
constexpr double kDetuning = 1e-6;

// Logarithms of sizes are whole numbers of these parts of a rung. The next step cannot begin until
// its size is known, and integers give that sooner than doubles do.
constexpr int kPartsPerRung = 256;

// kPartsPerRung times the logarithm, give or take 0.05 in that, from the bits alone.
int RoughLog2(double x) {
  constexpr uint64_t kBitsPerPart = (uint64_t{1} << 52) / kPartsPerRung;
  constexpr int kOfOne = 1023 * kPartsPerRung - kPartsPerRung / 20;
  return static_cast<int>(std::bit_cast<uint64_t>(std::abs(x)) / kBitsPerPart) - kOfOne;
}

}  // namespace

AdaptiveGauss::AdaptiveGauss(const Plan& plan, Dynamics& dynamics, ConstraintSet* constraints)
    : GaussStepper(dynamics, constraints, kLanes, IterationToleranceFor(plan.tolerance),
                   kMaxAdaptiveIterations, AimFor(plan.tolerance)),
      aim_(AimFor(plan.tolerance)),
      time_scale_(plan.time_scale),
      longest_(BoundOnSteps(plan.step, dynamics.Observe(dynamics.program().drive_frequencies))),
      has_corners_(dynamics.program().has_corners),
      has_features_(!dynamics.program().sharp_features.empty()),
      step_judges_features_(JudgesFeatures(dynamics.program())),
      ladder_(Ladder().data()),
      size_(kFirstShare * plan.time_scale),
      series_(std::max(dynamics.size(), dynamics.program().features.results.size)),
      radau_(dynamics, IterationToleranceFor(plan.tolerance)) {}

const std::vector<GaussStepper::Extension>& AdaptiveGauss::Ladder() {
  static const auto& ladder = *[] {
    auto* extensions = new std::vector<Extension>;
    for (int rungs = kLowestRung; rungs <= kHighestRung; ++rungs) {
      const double height = rungs == 0 ? 0 : rungs + kDetuning;
      extensions->emplace_back(GaussTableauFor(kLanes), std::exp2(height / kRungsPerDoubling));
    }
    return extensions;
  }();
  return ladder;
}

std::array<double, 2> AdaptiveGauss::SharesOfLargest(const Step& step, double share) const {
  const int n = dynamics_.program().coordinates;
  std::array<double, 2> shares{};
  for (int i = 0; i < 2 * n; ++i) {
    // The accelerations of a steady motion are all noise, so the rates' own size counts too.
    const double size =
        std::abs(trial_(i, 0)) + std::abs(trial_(i, 1)) + (i < n ? 0 : std::abs(step.end.y[i]));
    shares[i / n] = std::max(shares[i / n], share * size);
  }
  return shares;
}

inline double AdaptiveGauss::Roughness(Step& step) {
  const bool was_whole = collocation_.was_whole();
  double roughness = was_whole ? collocation_.roughness() : collocation_.Roughness(Problem(step));
  // Noise does not shrink with the step, so it is ruled out before a second rejection in a row.
  // Under constraints a body at rest is all noise, so there it is ruled out before any.
  // Nor may it make the steps dwindle without ever being large enough to reject one.
  longest_since_measured_ = std::max(longest_since_measured_, size_);
  if (IsTimeToMeasure() || size_ < kDwindling * longest_since_measured_ ||
      ((rejected_ || constraints_ != nullptr) && roughness > kMaxRoughness)) {
    roughness = RoughnessAboveNoise(step);
  }
  double sharp_roughness = 0;
  if (HeedsFeatures(step) && was_whole && step_judges_features_) {
    sharp_roughness = collocation_.sharp_roughness();
  } else if (HeedsFeatures(step)) {
    collocation_.LoadStages(Problem(step));
    sharp_roughness = SharpRoughness(collocation_.tableau().to_legendre);
  }
  // A flat position magnifies round-off across the motion. Following that would lead into the pole.
  if (constraints_ != nullptr && roughness > 1 &&
      constraints_->NearFlat(step.start.time, step.start.y, size_)) {
    roughness = collocation_.Roughness(Problem(step), SharesOfLargest(step, aim_ * kShareNearFlat));
  }
  return has_features_ ? std::max(roughness, sharp_roughness) : roughness;
}

double AdaptiveGauss::RoughnessAboveNoise(Step& step) {
  collocation_.MeasureNoise(Problem(step));
  longest_since_measured_ = size_;
  const double roughness = collocation_.Roughness(Problem(step));
  bool matters = constraints_ != nullptr || has_corners_;
  for (int i = 0; i < dynamics_.size() && !matters; ++i) {
    const double variation = std::abs(trial_(i, 1)) + std::abs(trial_(i, 2));
    const double size = std::abs(step.start.y[i]) + std::abs(trial_(i, 0)) + variation;
    matters =
        step.size * noise_[i] > std::min(kSlightInVariation * variation, kSlightInSize * size);
  }
  // Noise that is kept would be too large if the motion then died away.
  if (!matters) std::ranges::fill(noise_, 0);
  return roughness;
}

inline bool AdaptiveGauss::IsTimeToMeasure() const {
  constexpr int kStepsWithoutNoise = 2048;
  // A step that needs so few passes is short for the motion, so noise may be what holds it back.
  constexpr int kFewPasses = 4;
  return noise_is_stale() &&
         (accepted_ % kStepsWithoutNoise == 0 || collocation_.last_iterations() <= kFewPasses ||
          std::ranges::any_of(noise_, [](double noise) { return noise > 0; }));
}

double AdaptiveGauss::SharpRoughness(const LaneMatrix& to_legendre) {
  const Program& program = dynamics_.program();
  BestSimd().transform(to_legendre, dynamics_.Observe(program.features).data(), series_.data(),
                       program.features.results.size);
  double roughness = 0;
  for (size_t k = 0; k < program.sharp_features.size(); ++k) {
    roughness = std::max(roughness, RoughnessOfFeature(program.sharp_features[k].kind, series_[k]));
  }
  return roughness;
}

void AdaptiveGauss::Climb(int rungs) {
  size_ *= ladder_[rungs - kLowestRung].ratio;
  rung_ += rungs;
}

StepResult AdaptiveGauss::Reject(const Step& step, int rungs) {
  Climb(rungs);
  // The work of a force that sets in at a corner begins at 0, and is judged by the energy instead.
  const absl::Span<double> sizes = collocation_.largest_so_far();
  if (const size_t work = size_t{2} * dynamics_.program().coordinates; sizes.size() > work) {
    step.start.LoadInto(dynamics_);
    const double kinetic = dynamics_.Observe(dynamics_.program().kinetic)[0][0];
    for (double& size : sizes.subspan(work)) size = std::max(size, kinetic);
  }
  rejected_ = true;
  std::ranges::fill(noise_, 0);
  // Closing in on a jump takes steps below the resolution of the clock, which the carry makes good.
  const double resolution = kEpsilon * step.start.time * (has_corners_ ? kEpsilon : 1);
  return size_ < std::max(resolution, kSmallestStep) ? StepResult::kVanished
                                                     : StepResult::kRejected;
}

void AdaptiveGauss::NoteSizes(const State& state) {
  const absl::Span<double> sizes = collocation_.largest_so_far();
  for (size_t i = 0; i < sizes.size(); ++i) sizes[i] = std::max(sizes[i], std::abs(state.y[i]));
  const int n = dynamics_.program().coordinates;
  for (int first = 0; first < 2 * n && has_corners_; first += n) {
    const absl::Span<double> of_one_kind = sizes.subspan(first, n);
    const double borrowed = kBorrowedShare * std::ranges::max(of_one_kind);
    for (double& size : of_one_kind) size = size > 0 ? size : borrowed;
  }
}

StepResult AdaptiveGauss::DoAttempt(Step& step, double /*remaining*/) {
  if (const double longest = LongestStep(longest_, time_scale_, step.start.time); size_ > longest)
      [[unlikely]] {
    size_ = longest;
    if (size_ == polynomial_.size) rung_ = 0;
  }
  if (!has_corners_ && size_ < kEpsilon * step.start.time) return StepResult::kVanished;
  if (stiff_ || ++strain_ >= patience_) {
    if (const std::optional<StepResult> result = AttemptStiff(step)) return *result;
  }
  const StepResult result = Try(step, size_, ladder_[std::max(rung_, kLowestRung) - kLowestRung]);
  if (result != StepResult::kTaken || collocation_.last_iterations() >= kSlowIterations) {
    strain_ += kStrainOfSlowStep;
  }
  if (result != StepResult::kTaken) return Reject(step, kLowestRung);
  const double roughness = Roughness(step);
  constexpr int kDoubling = kRungsPerDoubling * kPartsPerRung;
  const int ideal = std::min(-kRungsPerDoubling * RoughLog2(roughness) / kRoughnessOrder,
                             kHighestRung * kPartsPerRung);
  const auto rounded = [](int parts) {
    const unsigned above = std::max(parts - kLowestRung * kPartsPerRung + kPartsPerRung / 2, 0);
    return static_cast<int>(above / kPartsPerRung) + kLowestRung;
  };
  if (!(roughness <= kMaxRoughness)) {
    return Reject(step, rounded(ideal + static_cast<int>(kRetreat * kDoubling)));
  }

  Accept(step);
  if (has_corners_) NoteSizes(step.end);
  // Where the ideal size is falling, as on the way into a close approach, it is expected to go on.
  const int next = ideal + std::clamp(ideal - (last_ideal_ - rung_ * kPartsPerRung), -kDoubling, 0);
  last_ideal_ = ideal;
  rejected_ = last_was_stiff_ = false;
  rung_ = 0;
  Climb(rounded(next));
  return StepResult::kTaken;
}

// A shorter stiff step would need its own factors, and the polynomial is as good.
StepResult AdaptiveGauss::DoStepPartway(const Step& step, double offset, State& state) {
  if (!last_was_stiff_) return GaussStepper::DoStepPartway(step, offset, state);
  ReadDenseOutput(step, offset, state);
  return StepResult::kTaken;
}

bool AdaptiveGauss::InterpolateFinely(const Step& step, const Lanes& fractions) {
  if (refined_step_ != accepted_) {
    refined_step_ = accepted_;
    is_refined_ = collocation_.can_refine() && !last_was_stiff_ &&
                  collocation_.Refine(step.start, polynomial_, noise_);
  }
  if (is_refined_) collocation_.InterpolateFinely(step.start, polynomial_, fractions);
  return is_refined_;
}

StepHint AdaptiveGauss::hint() {
  const auto sizes =
      collocation_.largest_so_far().subspan(0, size_t{2} * dynamics_.program().coordinates);
  return {size_, {sizes.begin(), sizes.end()}};
}

void AdaptiveGauss::TakeHint(const StepHint& hint) {
  if (hint.step > 0) size_ = std::max(hint.step, kSmallestStep);
  if (has_corners_) std::ranges::copy(hint.magnitudes, collocation_.largest_so_far().begin());
}

void AdaptiveGauss::Visit(Archive& archive) {
  // Rejections cannot go on for this many, since the size would have vanished.
  constexpr int kDeepestRung = -100'000;
  GaussStepper::Visit(archive);
  archive.Number(size_, std::numeric_limits<double>::denorm_min());
  archive.Integer(rung_, kDeepestRung, kHighestRung);
  archive.Integer(last_ideal_, kDeepestRung * kPartsPerRung, kHighestRung * kPartsPerRung);
  archive.Flag(rejected_);
  archive.Number(longest_since_measured_, 0);
  archive.Flag(stiff_);
  archive.Flag(last_was_stiff_);
  archive.Integer(strain_, 0, kMostPatience + kStrainOfSlowStep);
  archive.Integer(patience_, kLeastPatience, kMostPatience);
  archive.Raw(collocation_.largest_so_far());
}

}  // namespace atwood::steppers_internal
