#include "core/analysis/fit/shots/variations.h"

#include <algorithm>
#include <cmath>
#include <memory>
#include <utility>

#include "core/integrate/gauss/gauss_tableau.h"
#include "core/kernel/simd.h"
#include "core/mechanics/dynamics/dynamics.h"

namespace atwood::shots_internal {
namespace {

// ∂f/∂y is kept as a full matrix, so beyond this whole runs are cheaper.
constexpr int kMostCoordinates = 6;
constexpr int kMostPasses = 40;
constexpr double kConverged = 1e-9;
// A component that stays below this share of the others of its kind may be all round-off, and then
// gives no size for a difference.
constexpr double kLeastComponent = 1e-4;
constexpr double kLargestError = 1e-4;
// A polynomial is off by about this share of its last coefficient.
constexpr double kTailShare = 0.125;

void AddProduct(const Lanes& a, const Lanes& b, Lanes& sum) {
#pragma GCC unroll 8
  for (int lane = 0; lane < kLanes; ++lane) sum[lane] += a[lane] * b[lane];
}

double Total(const Lanes& a) {
  return ((a[0] + a[4]) + (a[2] + a[6])) + ((a[1] + a[5]) + (a[3] + a[7]));
}

// Legendre's polynomials, by degree, at eight places in [-1, 1].
LaneMatrix LegendreAt(const Lanes& x) {
  LaneMatrix p;
  p[0] = Lanes::All(1);
  p[1] = x;
#pragma GCC unroll 8
  for (int k = 2; k < kLanes; ++k) {
#pragma GCC unroll 8
    for (int lane = 0; lane < kLanes; ++lane) {
      p[k][lane] = (2 - 1.0 / k) * x[lane] * p[k - 1][lane] - (1 - 1.0 / k) * p[k - 2][lane];
    }
  }
  return p;
}

// A "reading" is a component of f, or else a series, a coordinate or a rate. Each component of the
// state is measured in its own size, and each number in its step over Variation::kShare. After the
// variations comes one column more, whose growth shows how much the motion magnifies errors.
class Collocator {
 public:
  Collocator(const Program& program, const Stretch& stretch, const Motion& motion, const Path& path,
             absl::Span<Variation> variations)
      : program_(program),
        stretch_(stretch),
        motion_(motion),
        path_(path),
        variations_(variations),
        size_(2 * program.coordinates),
        series_(static_cast<int>(stretch.columns.size())),
        width_(static_cast<int>(variations.size()) + 1),
        readings_(2 * size_ + series_),
        dynamics_(program, path.start),
        columns_(width_),
        scales_(size_),
        state_(static_cast<size_t>(width_) * size_),
        last_(state_.size()),
        stages_(state_.size()),
        increments_(state_.size()),
        centre_(readings_),
        moved_(readings_),
        by_state_(static_cast<size_t>(size_) * readings_),
        by_number_(static_cast<size_t>(width_) * readings_),
        values_(width_),
        coefficients_(width_) {}

  // Each of these two returns false if nothing is to be had.
  bool Begin(absl::Span<const double> series_scales);
  bool Advance(size_t leg);
  void Conclude();

  int64_t TakeWork() { return std::exchange(work_, 0); }

 private:
  struct Column {
    std::unique_ptr<Dynamics> dynamics;  // Null if the parameters are the motion's own.
    double push = 0;                     // The integral of the size of ∂f/∂p.
    double response = 0, tail = 0;       // The largest value and last coefficient of any series.
  };

  // Writes the readings at the stages of `leg`, with one component moved, unless it is negative.
  void Read(Dynamics& dynamics, size_t leg, int component, std::vector<Lanes>& readings);
  void Linearise(size_t leg);
  // Writes the slope of a reading by each column, at the stages as they stand.
  void Chain(int reading, Lanes* slopes) const;
  bool Iterate();
  // Leaves in `coefficients_` the polynomial of a reading's slope by each number, and then its own.
  void Expand(int reading);
  bool WriteSeries(size_t leg);

  const Program& program_;
  const Stretch& stretch_;
  const Motion& motion_;
  const Path& path_;
  const absl::Span<Variation> variations_;
  const int size_, series_, width_, readings_;
  const GaussTableau& tableau_ = GaussTableauFor(kLanes);
  const Simd& simd_ = BestSimd();
  Dynamics dynamics_;
  std::vector<Column> columns_;
  absl::Span<const double> series_scales_;
  bool needs_columns_ = false;
  std::vector<double> scales_;
  std::vector<double> state_, last_;  // S, row by row; and its last stage one pass ago.
  std::vector<Lanes> stages_, increments_;
  std::vector<Lanes> centre_, moved_;
  // The slopes of the readings, in which those of f have been multiplied by the weights of the
  // step.
  std::vector<Lanes> by_state_, by_number_;
  std::vector<Lanes> values_, coefficients_;
  Lanes times_{};
  size_t next_time_ = 0;
  double growth_ = 1;
  int64_t work_ = 0;
};

bool Collocator::Begin(absl::Span<const double> series_scales) {
  series_scales_ = series_scales;
  const int n = program_.coordinates, drift = size_ + 2;
  for (const int column : stretch_.columns) {
    if (column == 0 || column == drift) return false;
    needs_columns_ = needs_columns_ || column > size_;
  }
  for (size_t i = 0; i < path_.stages.size(); i += size_) {
    for (int k = 0; k < size_; ++k) {
      const Lanes& stages = path_.stages[i + k];
      scales_[k] = std::max({scales_[k], std::abs(stages[0]), std::abs(stages[kLanes - 1])});
    }
  }
  for (const int first : {0, n}) {
    const auto [least, most] = std::ranges::minmax(absl::MakeConstSpan(scales_).subspan(first, n));
    if (!(least > kLeastComponent * most)) return false;
  }

  std::vector<double> phase(size_), y(dynamics_.size());
  for (int j = 0; j + 1 < width_; ++j) {
    const Start& start = variations_[j].start;
    std::unique_ptr<Dynamics>& own = columns_[j].dynamics;
    if (start.parameters != path_.start.parameters)
      own = std::make_unique<Dynamics>(program_, start);
    Dynamics& dynamics = own ? *own : dynamics_;
    if (!dynamics.one_pass()) return false;
    std::ranges::copy(start.rates, std::ranges::copy(start.positions, phase.begin()).out);
    dynamics.StateOf(start.time, phase, absl::MakeSpan(y));
    for (int i = 0; i < size_; ++i) {
      state_[i * width_ + j] =
          (y[i] - dynamics_.initial_state()[i]) / (Variation::kShare * scales_[i]);
    }
    variations_[j].slopes.resize(motion_.cells.size());
  }
  // Any direction will do that has no symmetry.
  for (int i = 0; i < size_; ++i) state_[i * width_ + width_ - 1] = std::cos(1 + 2 * i);
  return dynamics_.one_pass();
}

void Collocator::Read(Dynamics& dynamics, size_t leg, int component, std::vector<Lanes>& readings) {
  Machine& machine = dynamics.machine();
  const int64_t before = machine.work();
  const int switches = static_cast<int>(program_.switches.size()), n = program_.coordinates;
  for (int j = 0; j < switches && component < 0; ++j) {
    const SwitchMode& mode = path_.modes[leg * switches + j];
    if (mode != dynamics.switches().modes()[j]) dynamics.switches().SetMode(j, mode);
  }
  dynamics.time() = times_;
  const absl::Span<Lanes> state = dynamics.state();
  for (int i = 0; i < size_; ++i) state[i] = path_.stages[leg * size_ + i];
  if (component >= 0) {
    const double step = Variation::kShare * scales_[component];
    for (double& value : state[component]) value += step;
  }
  dynamics.Differentiate();
  for (int i = 0; i < size_; ++i) readings[i] = dynamics.derivative()[i];
  Lanes* const phase = &readings[size_ + series_];
  for (int i = 0; i < n; ++i) {
    phase[i] = state[i];
    phase[n + i] = dynamics.rates()[i];
  }
  const Lanes* const others = needs_columns_ ? dynamics.Observe(program_.columns).data() : nullptr;
  for (int s = 0; s < series_; ++s) {
    // A row has the time first, and the energy's drift after the energy.
    const int place = stretch_.columns[s] - 1;
    readings[size_ + s] = place < size_ ? phase[place] : others[std::max(place - size_ - 1, 0)];
  }
  work_ += machine.work() - before;
}

void Collocator::Linearise(size_t leg) {
  const auto [time, h] = path_.legs[leg];
  for (int lane = 0; lane < kLanes; ++lane) times_[lane] = time + h * tableau_.nodes[lane];
  Read(dynamics_, leg, -1, centre_);
  // The coordinates and rates are wanted only at the end.
  const int wanted = leg + 1 == path_.legs.size() ? readings_ : size_ + series_;
  const auto subtract = [&](Lanes* slopes) {
    for (int r = 0; r < wanted; ++r) {
      const Lanes weights = r < size_ ? tableau_.weights : Lanes::All(1);
      const double factor = (r < size_ ? h / scales_[r] : 1) * (1 / Variation::kShare);
      Lanes slope;
#pragma GCC unroll 8
      for (int lane = 0; lane < kLanes; ++lane) {
        slope[lane] = (moved_[r][lane] - centre_[r][lane]) * (factor * weights[lane]);
      }
      slopes[r] = slope;
    }
  };
  for (int k = 0; k < size_; ++k) {
    Read(dynamics_, leg, k, moved_);
    subtract(&by_state_[static_cast<size_t>(k) * readings_]);
  }
  for (int j = 0; j < width_; ++j) {
    if (!columns_[j].dynamics) continue;
    Read(*columns_[j].dynamics, leg, -1, moved_);
    Lanes* const slopes = &by_number_[static_cast<size_t>(j) * readings_];
    subtract(slopes);
    for (int i = 0; i < size_; ++i) columns_[j].push += std::abs(Total(slopes[i]));
  }
}

void Collocator::Chain(int reading, Lanes* slopes) const {
  const int n = program_.coordinates;
  for (int k = 0; k < n; ++k) {
    const Lanes by_coordinate = by_state_[k * readings_ + reading];
    const Lanes by_momentum = by_state_[(n + k) * readings_ + reading];
    for (int j = 0; j < width_; ++j) {
      Lanes sum = k == 0 ? by_number_[j * readings_ + reading] : slopes[j];
      AddProduct(by_coordinate, stages_[k * width_ + j], sum);
      AddProduct(by_momentum, stages_[(n + k) * width_ + j], sum);
      slopes[j] = sum;
    }
  }
}

// The momenta use the coordinates of the same pass, which halves the number of passes.
bool Collocator::Iterate() {
  const int count = width_ * size_, n = program_.coordinates;
  for (int i = 0; i < count; ++i) stages_[i] = Lanes::All(last_[i] = state_[i]);
  for (int pass = 0; pass < kMostPasses; ++pass) {
    for (const int first : {0, n}) {
      for (int i = first; i < first + n; ++i) Chain(i, &increments_[i * width_]);
      const int at = first * width_;
      simd_.extend(tableau_.mu, &increments_[at], &state_[at], &stages_[at], n * width_);
    }
    work_ += static_cast<int64_t>(count) * (size_ + 2);
    bool converged = true;
    for (int j = 0; j < width_ && converged; ++j) {
      double change = 0, size = 0;
      for (int i = j; i < count; i += width_) {
        const double value = stages_[i].back();
        change += std::abs(value - last_[i]);
        size += std::abs(value) + std::abs(state_[i]);
      }
      converged = change <= kConverged * size;
    }
    if (converged) return true;
    for (int i = 0; i < count; ++i) last_[i] = stages_[i].back();
  }
  return false;
}

void Collocator::Expand(int reading) {
  Chain(reading, values_.data());
  values_.back() = centre_[reading];
  simd_.transform(tableau_.to_legendre, values_.data(), coefficients_.data(), width_);
}

bool Collocator::WriteSeries(size_t leg) {
  const auto [start, h] = path_.legs[leg];
  const std::vector<double>& times = stretch_.times;
  const size_t first = next_time_;
  const bool is_last = leg + 1 == path_.legs.size();
  while (next_time_ < times.size() && (is_last || times[next_time_] <= start + h)) ++next_time_;
  for (int s = 0; s < series_ && first < next_time_; ++s) {
    Expand(size_ + s);
    const double inverse = 1 / series_scales_[s];
    for (int j = 0; j + 1 < width_; ++j) {
      columns_[j].tail = std::max(columns_[j].tail, std::abs(coefficients_[j].back()) * inverse);
    }
    for (size_t i = first; i < next_time_; i += kLanes) {
      const size_t rows = std::min<size_t>(kLanes, next_time_ - i), cell = i * series_ + s;
      Lanes places{};
      for (size_t r = 0; r < rows; ++r) places[r] = (times[i + r] - start) * (2 / h) - 1;
      simd_.transform(LegendreAt(places), coefficients_.data(), values_.data(), width_);
      for (size_t r = 0; r < rows; ++r) {
        // The steps suit the state, and an output may be less smooth than that.
        const double miss = values_.back()[r] - motion_.cells[cell + r * series_];
        if (!(std::abs(miss) * inverse <= kLargestError)) return false;
      }
      for (int j = 0; j + 1 < width_; ++j) {
        double* const slopes = &variations_[j].slopes[cell];
        double largest = 0;
        for (size_t r = 0; r < rows; ++r) {
          slopes[r * series_] = values_[j][r];
          largest = std::max(largest, std::abs(values_[j][r]));
        }
        columns_[j].response = std::max(columns_[j].response, largest * inverse);
      }
    }
  }
  work_ += static_cast<int64_t>(next_time_ - first) * series_ * width_;
  return true;
}

bool Collocator::Advance(size_t leg) {
  Linearise(leg);
  if (!Iterate() || !WriteSeries(leg)) return false;
  for (size_t i = 0; i < state_.size(); ++i) state_[i] += Total(increments_[i]);
  for (int i = 1; i <= size_; ++i) growth_ = std::max(growth_, std::abs(state_[i * width_ - 1]));
  return true;
}

void Collocator::Conclude() {
  for (int i = 0; i < size_; ++i) {
    Expand(size_ + series_ + i);
    for (int j = 0; j + 1 < width_; ++j) {
      variations_[j].slopes[stretch_.measured_cells() + i] = Total(coefficients_[j]);
    }
  }
  constexpr double kShare = Variation::kShare;
  const double walk = std::sqrt(static_cast<double>(path_.legs.size()));
  for (int j = 0; j + 1 < width_; ++j) {
    Variation& variation = variations_[j];
    const Column& column = columns_[j];
    bool is_finite = true;
    const double factor = kShare / variation.step;
    for (double& slope : variation.slopes) {
      slope *= factor;
      is_finite &= std::isfinite(slope);
    }
    // What a parameter does to f may cancel, as a mass does, and leave only the errors of that.
    const double forced =
        column.dynamics ? growth_ * (kShare * column.push + walk * kEpsilon / kShare) : 0;
    const double absolute = forced + kTailShare * column.tail;
    const double error = kShare * walk + (absolute > 0 ? absolute / column.response : 0);
    if (is_finite && error <= kLargestError) variation.error = error;
  }
}

}  // namespace

bool HasVariations(const System& system) {
  const Program& program = system.program();
  if (program.coordinates > kMostCoordinates || program.constrained() || program.has_jumps() ||
      program.solves_switches || !program.has_one_pass ||
      std::ranges::any_of(program.switches, &Switch::kicks)) {
    return false;
  }
  // Not every jump is a switch.
  std::vector<Expr> formulas = EachCoordinate(system.model(), &Coordinate::velocity);
  for (const auto* more : {&program.equations.momenta, &program.equations.momentum_rates}) {
    formulas.insert(formulas.end(), more->begin(), more->end());
  }
  return std::ranges::none_of(program.graph.Beneath(formulas), [&](Expr e) {
    return program.graph[e].op == Op::kSign || program.graph[e].op == Op::kAtan2;
  });
}

absl::Status Vary(const System& system, const Stretch& stretch, const Motion& motion,
                  const Path& path, absl::Span<const double> scales, fit::Spend spend,
                  absl::Span<Variation> variations) {
  constexpr size_t kLegsAtOnce = 64;
  if (!path.complete || path.legs.empty() || variations.empty()) return absl::OkStatus();
  Collocator collocator(system.program(), stretch, motion, path, variations);
  bool goes_on = collocator.Begin(scales);
  for (size_t leg = 0; goes_on && leg < path.legs.size();) {
    const size_t end = std::min(leg + kLegsAtOnce, path.legs.size());
    while (goes_on && leg < end) goes_on = collocator.Advance(leg++);
    if (!spend(collocator.TakeWork())) return absl::CancelledError("the run was abandoned");
  }
  if (goes_on) collocator.Conclude();
  return absl::OkStatus();
}

}  // namespace atwood::shots_internal
