#include "core/analysis/fit/minimizer.h"

#include <algorithm>
#include <cmath>
#include <deque>
#include <limits>
#include <utility>

#include "ceres/cost_function.h"
#include "ceres/iteration_callback.h"
#include "ceres/problem.h"
#include "ceres/solver.h"
#include "glog/logging.h"

namespace atwood::fit_internal {
namespace {

// Ceres's variables are steps from `origin`, in units of `scales`.
struct Variables {
  Variables(std::vector<double> from, std::vector<double> units)
      : origin(std::move(from)), scales(std::move(units)), steps(origin.size()) {}

  std::vector<double> At(const double* trial) const {
    std::vector<double> values = origin;
    for (int i = 0; i < values.size(); ++i) values[i] += scales[i] * trial[i];
    return values;
  }

  std::vector<double> origin, scales, steps;
};

// The rows of one segment: its compressed residuals, and then the jump to the next segment. Its
// variables are the unknowns, its state if it has one, and the next state if there is one.
class SegmentCost : public ceres::CostFunction {
 public:
  SegmentCost(const Objective& objective, Flights& flights, Segment segment, Eigen::MatrixXd block,
              const Variables& numbers, const Variables* state, const Variables* next)
      : objective_(objective),
        flights_(flights),
        numbers_(numbers),
        state_(state),
        next_(next),
        segment_(std::move(segment)),
        block_(std::move(block)) {
    set_num_residuals(block_.rows() + (next != nullptr ? next->origin.size() : 0));
    for (const Variables* variables : {&numbers, state, next}) {
      if (variables != nullptr) mutable_parameter_block_sizes()->push_back(variables->steps.size());
    }
  }

  // As they were last evaluated.
  const Segment& segment() const { return segment_; }
  const Eigen::MatrixXd& block() const { return block_; }

  // Most trial steps are taken, so the sensitivities are found at once, and kept until asked for.
  bool Evaluate(double const* const* steps, double* residuals, double** jacobians) const override {
    if (state_ != nullptr) segment_.state = state_->At(steps[1]);
    const std::shared_ptr<const Flight> before = segment_.flight;
    if (!flights_.Fly(numbers_.At(steps[0]), true, segment_)) return false;
    if (segment_.flight != before) {
      block_ = Compress(*segment_.flight, objective_.weights, flights_);
    }
    const int columns = block_.cols() - 1, jumps = num_residuals() - block_.rows();
    for (int i = 0; i <= columns; ++i) residuals[i] = -block_(i, columns);
    const int next_block = state_ != nullptr ? 2 : 1;
    if (next_ != nullptr) {
      const std::vector<double> next = next_->At(steps[next_block]);
      for (int i = 0; i < jumps; ++i) {
        residuals[columns + 1 + i] =
            objective_.jump_weights[i] * (segment_.flight->shot.end_state[i] - next[i]);
      }
    }
    if (jacobians == nullptr) return block_.allFinite();
    const std::vector<int>& unknowns = segment_.flight->unknowns;
    const int count = numbers_.steps.size(), own = unknowns.size();
    if (jacobians[0] != nullptr) {
      std::fill_n(jacobians[0], num_residuals() * count, 0.0);
      for (int j = 0; j < own; ++j) {
        Differentiate(numbers_, unknowns[j], j, unknowns[j], jacobians[0]);
      }
    }
    for (int j = 0; j < segment_.state.size() && jacobians[1] != nullptr; ++j) {
      Differentiate(*state_, j, own + j, count + j, jacobians[1]);
    }
    if (next_ != nullptr && jacobians[next_block] != nullptr) {
      std::fill_n(jacobians[next_block], num_residuals() * jumps, 0.0);
      for (int i = 0; i < jumps; ++i) {
        jacobians[next_block][(columns + 1 + i) * jumps + i] =
            -objective_.jump_weights[i] * next_->scales[i];
      }
    }
    return block_.allFinite();
  }

 private:
  // Fills one column of the Jacobian by `variables`, from that of the block and that of the shot.
  void Differentiate(const Variables& variables, int column, int in_block, int in_shot,
                     double* jacobian) const {
    const Flight& flight = *segment_.flight;
    const int size = variables.steps.size(), width = flight.numbers.size() + flight.state.size();
    for (int i = 0; i < num_residuals(); ++i) {
      const int jump = i - block_.rows();
      const double entry = jump < 0 ? block_(i, in_block)
                                    : objective_.jump_weights[jump] *
                                          flight.shot.end_sensitivities[jump * width + in_shot];
      jacobian[i * size + column] = entry * variables.scales[column];
    }
  }

  const Objective& objective_;
  Flights& flights_;
  const Variables& numbers_;
  const Variables *state_, *next_;
  mutable Segment segment_;
  mutable Eigen::MatrixXd block_;
};

class PriorCost : public ceres::CostFunction {
 public:
  PriorCost(const Objective& objective, const Variables& numbers)
      : objective_(objective), numbers_(numbers) {
    set_num_residuals(objective.prior.size());
    mutable_parameter_block_sizes()->push_back(numbers.steps.size());
  }

  bool Evaluate(double const* const* steps, double* residuals, double** jacobians) const override {
    const std::vector<double> numbers = numbers_.At(steps[0]);
    const int size = numbers.size();
    double* jacobian = jacobians != nullptr ? jacobians[0] : nullptr;
    if (jacobian != nullptr) std::fill_n(jacobian, size * size, 0.0);
    for (int j = 0; j < size; ++j) {
      residuals[j] = objective_.prior[j] * (numbers[j] - objective_.centre[j]);
      if (jacobian != nullptr) jacobian[j * size + j] = objective_.prior[j] * numbers_.scales[j];
    }
    return true;
  }

 private:
  const Objective& objective_;
  const Variables& numbers_;
};

class StepCallback : public ceres::IterationCallback {
 public:
  using Function = absl::FunctionRef<bool(const ceres::IterationSummary&)>;

  explicit StepCallback(Function go_on) : go_on_(go_on) {}
  ceres::CallbackReturnType operator()(const ceres::IterationSummary& step) override {
    return go_on_(step) ? ceres::SOLVER_CONTINUE : ceres::SOLVER_TERMINATE_SUCCESSFULLY;
  }

 private:
  Function go_on_;
};

// Ceres warns of a singular step whatever its options say. A program that has set glog up for
// itself is left to its own choice.
void SilenceGlog() {
  [[maybe_unused]] static const bool done = [] {
    if (!google::IsGoogleLoggingInitialized()) FLAGS_minloglevel = google::GLOG_FATAL;
    return true;
  }();
}

ceres::Solver::Options OptionsFor(const Descent& descent, const Motion& motion, double squares) {
  ceres::Solver::Options options;
  options.logging_type = ceres::SILENT;
  // SuiteSparse would start threads.
  options.sparse_linear_algebra_library_type = ceres::EIGEN_SPARSE;
  options.linear_solver_type = motion.segmented() ? ceres::SPARSE_NORMAL_CHOLESKY : ceres::DENSE_QR;
  options.max_num_iterations = descent.most_steps;
  options.initial_trust_region_radius = descent.radius;
  options.min_trust_region_radius = 1e-4;
  // An unknown that hardly matters yet must not take a huge step: at a radius of 1, a step of its
  // whole scale costs as much as could be gained.
  options.jacobi_scaling = false;
  options.min_lm_diagonal = std::clamp(squares, 1e-6, 1e60);
  options.max_lm_diagonal = std::numeric_limits<double>::max();
  options.function_tolerance = 1e-14;
  options.gradient_tolerance = options.parameter_tolerance = 0;
  return options;
}

// The change in each entry of a segment's state that moves its weighted predictions by 1.
std::vector<double> StateScales(const Eigen::MatrixXd& block, int unknowns) {
  std::vector<double> scales(block.cols() - 1 - unknowns);
  for (int i = 0; i < scales.size(); ++i) {
    const double norm = block.col(unknowns + i).norm();
    scales[i] = norm > 1e-6 ? 1 / norm : 1;
  }
  return scales;
}

}  // namespace

std::optional<Descended> Minimize(const Objective& objective, const Descent& descent,
                                  Flights& flights, absl::FunctionRef<void()> stepped,
                                  Motion& motion) {
  if (!flights.Fly(true, motion)) return std::nullopt;
  std::vector<Segment*> segments;
  std::vector<Eigen::MatrixXd> blocks;
  for (Chain& chain : motion.chains) {
    for (Segment& segment : chain) {
      segments.push_back(&segment);
      blocks.push_back(Compress(*segment.flight, objective.weights, flights));
    }
  }
  Linearization linear(motion, objective, blocks);
  if (!std::isfinite(linear.squares)) return std::nullopt;
  const auto converged = [&] {
    return linear.gain <= descent.gain + descent.share * linear.squares;
  };
  if (converged()) return Descended{Descended::End::kConverged, std::move(linear)};

  Variables numbers(motion.numbers, descent.scales);
  std::deque<Variables> states;
  for (int k = 0; k < segments.size(); ++k) {
    std::vector<double> scales = StateScales(blocks[k], segments[k]->flight->unknowns.size());
    for (double& scale : scales) scale *= std::sqrt(linear.squares);
    states.emplace_back(segments[k]->state, std::move(scales));
  }
  ceres::Problem problem;
  std::vector<const SegmentCost*> costs;
  costs.reserve(segments.size());
  for (int k = 0; k < segments.size(); ++k) {
    Variables* state = segments[k]->state.empty() ? nullptr : &states[k];
    const bool linked = k + 1 < segments.size() && segments[k + 1]->table == segments[k]->table;
    Variables* next = linked ? &states[k + 1] : nullptr;
    std::vector<double*> steps;
    for (Variables* variables : {&numbers, state, next}) {
      if (variables != nullptr) steps.push_back(variables->steps.data());
    }
    auto* cost = new SegmentCost(objective, flights, *segments[k], blocks[k], numbers, state, next);
    costs.push_back(cost);
    problem.AddResidualBlock(cost, nullptr, steps);
  }
  if (objective.numbers_fixed) {
    problem.SetParameterBlockConstant(numbers.steps.data());
  } else {
    problem.AddResidualBlock(new PriorCost(objective, numbers), nullptr, numbers.steps.data());
  }

  const int64_t size = blocks.back().cols() + segments.back()->state.size();
  const int64_t count = motion.numbers.size();
  const int64_t work_of_step =
      3000 + segments.size() * size * size * size + count * count * count / 3;
  int steps_tried = 0;
  const auto go_on = [&](const ceres::IterationSummary& step) {
    steps_tried = step.iteration;
    if (!flights.Spend(work_of_step)) return false;
    if (step.iteration == 0 || !step.step_is_successful) return true;
    for (int k = 0; k < segments.size(); ++k) {
      *segments[k] = costs[k]->segment();
      blocks[k] = costs[k]->block();
    }
    motion.numbers = segments[0]->flight->numbers;
    linear = Linearization(motion, objective, blocks);
    stepped();
    return !converged();
  };
  StepCallback callback(go_on);
  ceres::Solver::Options options = OptionsFor(descent, motion, linear.squares);
  options.callbacks.push_back(&callback);
  SilenceGlog();
  ceres::Solver::Summary summary;
  ceres::Solve(options, &problem, &summary);
  Descended::End end = Descended::End::kStalled;
  if (converged()) {
    end = Descended::End::kConverged;
  } else if (flights.stopped() || steps_tried >= descent.most_steps) {
    end = Descended::End::kUnfinished;
  }
  return Descended{end, std::move(linear)};
}

}  // namespace atwood::fit_internal
