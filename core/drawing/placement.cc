#include "core/drawing/placement.h"

#include <Eigen/Cholesky>
#include <Eigen/Core>
#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "core/drawing/frame_evaluator.h"

namespace atwood {
namespace {

using Eigen::MatrixXd;
using Eigen::VectorXd;

constexpr int64_t kWork = 20'000'000;
constexpr int kMostSteps = 80, kMostProjections = 12;
constexpr int kComponents = 3;  // Right, up, and along the line of sight.

// Levenberg and Marquardt's descent, with each step brought back onto the constraints. The
// evaluator gives the body's components, then the constraints, then the stops.
class Descent {
 public:
  Descent(FrameEvaluator evaluator, std::vector<bool> one_sided, const Values& values,
          VectorXd target)
      : evaluator_(std::move(evaluator)),
        one_sided_(std::move(one_sided)),
        gaps_(static_cast<int>(one_sided_.size())),
        n_(static_cast<int>(values.initial.size() / 2)),
        state_(StartingState(values)),
        target_(std::move(target)) {}

  std::vector<double> Run() {
    VectorXd q = Eigen::Map<VectorXd>(&state_[1], n_);
    const VectorXd most_excess = Excess(q).cwiseMax(0);
    double damping = 1;
    for (int i = 0; i < kMostSteps && work_ > 0 && damping < 1e8; ++i) {
      VectorXd next = q + Step(q, damping);
      const bool better = Project(next) && !(Excess(next).array() > most_excess.array()).any() &&
                          Miss(next).norm() < Miss(q).norm();
      if (better) q = next;
      damping = better ? std::max(damping / 3, 1e-4) : damping * 4;
    }
    return {q.begin(), q.end()};
  }

 private:
  VectorXd At(const VectorXd& q) {
    std::ranges::copy(q, state_.begin() + 1);
    work_ -= evaluator_.cost();
    const std::vector<double>& values = evaluator_.At(state_);
    return Eigen::Map<const VectorXd>(values.data(), static_cast<int>(values.size()));
  }

  MatrixXd Slopes(const VectorXd& q) {
    MatrixXd slopes(At(q).size(), n_);
    work_ -= int64_t{2} * n_ * (evaluator_.cost() + n_ * (n_ + gaps_) / 8);
    const std::vector<std::vector<double>> rows = SlopesAt(evaluator_, state_, n_);
    for (int j = 0; j < n_; ++j) std::ranges::copy(rows[j], slopes.col(j).begin());
    return slopes;
  }

  VectorXd Miss(const VectorXd& q) { return At(q).head(2) - target_; }

  // How far each stop holds, at the worst of some points so near that rounding could reach them.
  VectorXd Excess(const VectorXd& q) {
    constexpr double kMargin = 1e-4;
    const VectorXd worst = At(q * (1 + kMargin)).cwiseMax(At(q * (1 - kMargin)));
    return worst.tail(worst.size() - kComponents - gaps_);
  }

  // The shortest change that mends what is broken, to first order.
  VectorXd Mend(const MatrixXd& slopes, VectorXd gaps) const {
    MatrixXd rows = slopes.middleRows(kComponents, gaps_);
    for (int k = 0; k < gaps_; ++k) {
      const double norm = rows.row(k).norm();
      const double weight = norm > 0 && !(one_sided_[k] && gaps[k] > 0) ? 1 / norm : 0;
      rows.row(k) *= weight;
      gaps[k] *= weight;
    }
    // The last term lets constraints be redundant.
    const MatrixXd normal = rows * rows.transpose() + 1e-12 * MatrixXd::Identity(gaps_, gaps_);
    return -rows.transpose() * normal.ldlt().solve(gaps);
  }

  VectorXd Step(const VectorXd& q, double damping) {
    const MatrixXd slopes = Slopes(q), moves = slopes.topRows(2);
    MatrixXd normal = moves.transpose() * moves;
    // Each coordinate is held back in proportion to its effect, so that its unit does not matter.
    // An effect along the line of sight counts too, or a body would run off where none can see.
    VectorXd effects = slopes.topRows(kComponents).colwise().squaredNorm().transpose();
    effects.array() += 1e-6 * effects.sum();
    normal.diagonal() += damping * effects;
    for (int k = 0; k < gaps_; ++k) {
      const VectorXd normal_to_gap = slopes.row(kComponents + k).normalized();
      if (!one_sided_[k]) normal += 1e4 * effects.sum() * normal_to_gap * normal_to_gap.transpose();
    }
    return -normal.ldlt().solve(moves.transpose() * Miss(q));
  }

  bool Project(VectorXd& q) {
    if (gaps_ == 0) return true;
    for (int i = 0; i < kMostProjections; ++i) {
      const VectorXd change = Mend(Slopes(q), At(q).segment(kComponents, gaps_));
      q += change;
      if (change.norm() <= 1e-14 * q.norm()) return true;
    }
    return false;
  }

  FrameEvaluator evaluator_;
  const std::vector<bool> one_sided_;
  const int gaps_, n_;
  std::vector<double> state_;
  const VectorXd target_;
  int64_t work_ = kWork;
};

bool IsFinite(const Drag& drag) {
  const auto finite = [](const std::array<double, 3>& numbers) {
    return std::ranges::all_of(numbers, [](double number) { return std::isfinite(number); });
  };
  return std::ranges::all_of(
      std::array{std::array{drag.x, drag.y, 0.0}, drag.right, drag.up, drag.grip}, finite);
}

// The point that is held, along the three directions of the view.
std::vector<Expr> HeldPoint(const Shape& shape, const Drag& drag, Graph& g) {
  std::vector<Expr> formulas;
  const ViewVector &r = drag.right, &u = drag.up;
  const ViewVector sight = {r[1] * u[2] - r[2] * u[1], r[2] * u[0] - r[0] * u[2],
                            r[0] * u[1] - r[1] * u[0]};
  for (const ViewVector& way : {r, u, sight}) {
    const Components along = {g.Number(way[0]), g.Number(way[1]), g.Number(way[2])};
    Expr sum = g.Dot(shape.points[0].position, along);
    for (size_t k = 0; k < 3 && shape.solid; ++k) {
      sum = g.Add(sum, g.Mul(g.Number(drag.grip[k]), g.Dot(shape.solid->axes[k], along)));
    }
    formulas.push_back(sum);
  }
  return formulas;
}

// The z-x-z angles φ, θ and ψ of Euler parameters of any length. Half their sum and difference come
// straight from the parameters, so the rotation is right even where θ is 0 or π.
std::array<double, 3> EulerAngles(absl::Span<const double> e) {
  const double half_sum = std::atan2(e[3], e[0]), half_difference = std::atan2(e[2], e[1]);
  const auto wrapped = [](double angle) { return std::remainder(angle, 2 * std::numbers::pi); };
  return {wrapped(half_sum + half_difference),
          2 * std::atan2(std::hypot(e[1], e[2]), std::hypot(e[0], e[3])),
          wrapped(half_sum - half_difference)};
}

}  // namespace

Values StartFrom(const Model& model, Values values, absl::Span<const double> coordinates) {
  absl::flat_hash_map<std::string, double> angles;
  for (const Body& body : model.bodies) {
    if (!body.is_free()) continue;
    const auto e = coordinates.subspan(body.euler_parameters, kEulerParameters);
    const auto before =
        absl::MakeConstSpan(values.initial).subspan(body.euler_parameters, e.size());
    const bool is_turned = !std::ranges::equal(e, before, {}, {}, &Quantity::value);
    const std::array<double, 3> turned = EulerAngles(e);
    for (int k = 0; const char* name : {"_phi", "_theta", "_psi"}) {
      const auto given = std::ranges::find(values.stand_ins, body.name + name, &Quantity::name);
      angles[given->name] = is_turned ? turned[k++] : given->value;
    }
  }
  for (size_t i = 0; i < coordinates.size(); ++i) values.initial[i].value = coordinates[i];
  for (Quantity& given : values.stand_ins) {
    if (const auto angle = angles.find(given.name); angle != angles.end()) {
      given.value = angle->second;
    }
  }
  return values;
}

absl::StatusOr<std::vector<double>> PlaceBody(const Model& model, const Values& values,
                                              const Drag& drag) {
  if (!IsFinite(drag)) return BadInput({}, "the place must be finite");
  const std::string& shape = drag.shape;
  Drawing drawing = drawing_internal::Project(model, values).drawing;
  Graph& g = drawing.graph;
  const auto body = std::ranges::find_if(drawing.shapes, [&](const Shape& each) {
    return (IsBody(each.kind) || each.kind == ShapeKind::kPoint) && each.name == shape;
  });
  if (body == drawing.shapes.end()) {
    return BadInput({}, "the drawing has no body, block or point called " + Quoted(shape));
  }
  std::vector<Expr> formulas = HeldPoint(*body, drag, g);
  for (const Expr part : g.Beneath(formulas)) {
    if (g[part].op != Op::kSymbol) continue;
    const auto output = std::ranges::find(model.outputs, g.NameOf(part), &NamedFormula::name);
    if (output == model.outputs.end()) continue;
    if (g.Uses(output->formula, kRate | kAcceleration | kAuxiliary)) continue;
    formulas = g.Substitute(formulas, {{part, output->formula}});
  }
  if (g.exhausted()) return TooLarge(model);
  if (std::ranges::any_of(formulas, [&](Expr each) { return g.Uses(each, kAuxiliary); })) {
    return ToStatus({.cause = Quoted(shape) + " cannot be dragged, since more than the coordinates "
                                              "fix its place in the picture",
                     .fix = "drag another body, or use the sliders"},
                    absl::StatusCode::kFailedPrecondition);
  }
  std::vector<bool> one_sided;
  for (const Constraint& constraint : model.constraints) {
    if (constraint.kind == ConstraintKind::kVelocity) continue;
    formulas.push_back(constraint.function);
    one_sided.push_back(constraint.kind == ConstraintKind::kInequality);
  }
  for (const Stop& stop : model.stops) {
    if (!g.Uses(stop.excess, kRate | kAcceleration | kAuxiliary)) formulas.push_back(stop.excess);
  }
  return Descent(FrameEvaluator(model, values, g, formulas), one_sided, values,
                 Eigen::Vector2d(drag.x, drag.y))
      .Run();
}

}  // namespace atwood
