#include "core/mechanics/constrained_start.h"

#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "core/mechanics/dynamics/constraint_set.h"
#include "core/mechanics/dynamics/contacts.h"
#include "core/numeric/row_basis.h"

namespace atwood::mechanics_internal {
namespace {

// A mismatch below this share of its terms is round-off, and is put right without a word.
constexpr double kRoundOffShare = 1e-12;
// While the start is still off by typing, only equalities this independent are known to be so.
constexpr double kPlainlyIndependent = 0.03;
// A step along the motion that moves the coordinates by this share tells a flat position, which
// ends, from redundancy, which does not.
constexpr double kNudge = 1e-5;

// How far the start is from one constraint, at the level of positions or of rates.
struct Mismatch {
  double value = 0;
  double scale = 0;  // Of its terms.
  double floor = 0;  // Below this it is round-off, whatever its terms.

  bool Within(double share) const { return std::abs(value) <= share * scale + floor; }
};

class ConstrainedStart {
 public:
  ConstrainedStart(const System& system, absl::Span<const double> symbols, Start& start)
      : model_(system.model()),
        program_(system.program()),
        symbols_(symbols),
        start_(start),
        n_(program_.coordinates),
        dynamics_(program_, start),
        set_(model_, dynamics_),
        y_(dynamics_.initial_state()) {}

  absl::Status Settle(const Matrix& mass_matrix) {
    set_.Linearise(start_.time, y_);
    for (int k = 0; k < set_.size(); ++k) ATWOOD_RETURN_IF_ERROR(Examine(k));
    ATWOOD_RETURN_IF_ERROR(CheckDetermined(mass_matrix));
    ATWOOD_RETURN_IF_ERROR(MoveOntoConstraints());
    ATWOOD_RETURN_IF_ERROR(CheckRedundant());
    ATWOOD_RETURN_IF_ERROR(CloseContacts());
    std::copy_n(y_.begin(), n_, start_.positions.begin());
    std::copy_n(y_.begin() + n_, n_, start_.rates.begin());
    for (int k = 0; k < set_.size(); ++k) start_.acting[k] = set_.acts(k) ? 1 : 0;
    if (!moved_onto_.empty()) {
      start_.notices.push_back(
          absl::StrCat("the start was slightly off ", QuotedList(moved_onto_),
                       absl::StrFormat(", by up to %.2g, and was moved onto it", largest_move_)));
    }
    return absl::OkStatus();
  }

 private:
  absl::Status Error(int k, const std::string& cause, std::string fix) const {
    return BadInput(set_[k].key.PlaceAt(), cause, std::move(fix));
  }
  std::string Named(int k) const { return "the constraint " + Quoted(set_[k].name); }
  bool IsInequality(int k) const { return set_[k].kind == ConstraintKind::kInequality; }

  // The largest of the terms that `formula` adds up.
  double LargestTerm(Expr formula) const {
    std::vector<Expr> terms;
    for (Node node = program_.graph[formula]; node.op == Op::kAdd || node.op == Op::kSub;
         node = program_.graph[formula]) {
      terms.push_back(node.b);
      formula = node.a;
    }
    terms.push_back(formula);
    double largest = 0;
    for (const Estimate& term : Evaluate(program_.graph, terms, symbols_)) {
      largest = std::max(largest, std::abs(term.value));
    }
    return largest;
  }

  // At the state last linearised.
  Mismatch MismatchOf(int k, int level) {
    double gradient = 0, state = 0, used_state = 0, largest_product = 0;
    for (int i = 0; i < n_; ++i) {
      const double component = y_[level * n_ + i];
      gradient = std::hypot(gradient, set_.gradient(k, i));
      state = std::max(state, std::abs(component));
      if (!program_.equations.constraints[k].gradient[i].is_zero())
        used_state = std::hypot(used_state, component);
      largest_product = std::max(largest_product, std::abs(set_.gradient(k, i) * component));
    }
    const double offset =
        Evaluate(program_.graph, program_.equations.constraints[k].offset, symbols_).value;
    const double floor = kRoundOffShare / 10 * gradient * std::max(state, 1.0);
    if (level == 1)
      return {set_.gap_rate(k), std::max(gradient * used_state, std::abs(offset)), floor};
    return {set_.gap(k),
            std::max({largest_product, LargestTerm(set_[k].left), LargestTerm(set_[k].right)}),
            floor};
  }

  absl::Status Examine(int k) {
    const double restitution = Evaluate(program_.graph, set_[k].restitution, symbols_).value;
    if (!(restitution >= 0 && restitution <= 1)) {
      return Error(k,
                   absl::StrCat("the restitution of ", Quoted(set_[k].name),
                                " must be from 0 to 1, not ", restitution),
                   "");
    }
    start_.restitutions.push_back(restitution);
    bool moves = false;
    for (int level = 0; level < 2; ++level) {
      const Mismatch mismatch = MismatchOf(k, level);
      // An open inequality may start where it has no gradient, as a slack string does at its pivot.
      if (IsInequality(k) && mismatch.value > 0 && !mismatch.Within(kRoundOffShare)) break;
      if (!std::isfinite(mismatch.value + mismatch.floor)) {
        return Error(k, Named(k) + " or its gradient is not a finite number at the start", "");
      }
      // An inequality may start with an impact.
      if (IsInequality(k) && level == 1 && !mismatch.Within(kTypingError)) break;
      if (!mismatch.Within(kTypingError)) return OffConstraint(k, level, mismatch.value);
      largest_move_ = std::max(largest_move_, std::abs(mismatch.value));
      moves = moves || !mismatch.Within(kRoundOffShare);
      if (IsInequality(k)) touching_[level].push_back(k);
    }
    if (moves) moved_onto_.push_back(set_[k].name);
    return absl::OkStatus();
  }

  absl::Status OffConstraint(int k, int level, double value) {
    const bool differentiated = level == 1 && set_[k].kind != ConstraintKind::kVelocity;
    const std::string mismatch =
        absl::StrFormat("its two sides %s %.3g",
                        differentiated ? "move apart at the rate" : "differ by", std::abs(value));
    if (!IsInequality(k)) {
      const std::vector<std::string> others = Parallel(k);
      if (!others.empty()) {
        return Error(k,
                     absl::StrCat(Named(k), " contradicts ", QuotedList(others), ": at the start ",
                                  mismatch),
                     "remove or correct one of them");
      }
    }
    return Error(
        k, absl::StrCat("the start breaks ", Named(k), ": ", mismatch),
        level == 0 ? "give initial values that satisfy it" : "give initial rates that satisfy it");
  }

  // The other equalities that constraint `k` depends on; none if it is independent of them.
  std::vector<std::string> Parallel(int k) {
    RowBasis basis(set_.size(), n_);
    for (int l = 0; l < set_.size(); ++l) {
      for (int i = 0; i < n_; ++i) basis.row(l)[i] = set_.gradient(l, i);
    }
    const double length = basis.Length(k);
    std::vector<std::string> names;
    for (int l = 0; l < set_.size() && basis.Length(k) > kDependent * length; ++l) {
      if (l == k || IsInequality(l)) continue;
      const double before = basis.Length(k);
      basis.Take(l);
      if (basis.Length(k) < before * (1 - kDependent)) names.push_back(set_[l].name);
    }
    return basis.Length(k) > kDependent * length ? std::vector<std::string>() : names;
  }

  // The motion is determined if every direction that the equalities allow has inertia.
  absl::Status CheckDetermined(Matrix stiffened) {
    double largest = 0;
    for (const double entry : stiffened.entries) largest = std::max(largest, std::abs(entry));
    std::vector<std::string> constraints;
    for (int k = 0; k < set_.size(); ++k) {
      constraints.push_back(set_[k].name);
      double square = 0;
      for (int i = 0; i < n_; ++i) square += std::pow(set_.gradient(k, i), 2);
      for (int i = 0; i < n_ && square > 0 && !IsInequality(k) && !start_.definite; ++i) {
        for (int j = 0; j < n_; ++j) {
          stiffened(i, j) +=
              (largest > 0 ? largest : 1) * set_.gradient(k, i) * set_.gradient(k, j) / square;
        }
      }
    }
    const std::vector<double> free = InertiaOf(stiffened).null_vector;
    if (free.empty()) return absl::OkStatus();
    std::vector<std::string> coordinates;
    for (int i = 0; i < n_; ++i) {
      if (free[i] != 0) coordinates.push_back(model_.coordinates[i].name);
    }
    return Error(0,
                 absl::StrCat("the motion is undetermined: the mass matrix is singular, and under ",
                              QuotedList(constraints),
                              coordinates.size() > 1 ? " a combination of " : " the coordinate ",
                              QuotedList(coordinates), " can move with no inertia"),
                 "give it a mass, or add an equality that fixes it");
  }

  absl::Status MoveOntoConstraints() {
    for (int level = 0; level < 2; ++level) {
      for (const double threshold : {kPlainlyIndependent, kDependent}) {
        set_.Linearise(start_.time, y_);
        set_.ChooseEqualities(threshold);
        for (int k = 0; k < set_.size(); ++k) {
          if (IsInequality(k)) set_.SetActing(k, std::ranges::count(touching_[level], k) > 0);
        }
        set_.RelaxDependent();
        std::vector<double> moved = y_;
        const bool done = level == 0 ? set_.ProjectPositions(start_.time, absl::MakeSpan(moved))
                                     : set_.ProjectRates(start_.time, absl::MakeSpan(moved));
        set_.RestoreDependent();
        if (done) y_ = moved;
      }
    }
    set_.Linearise(start_.time, y_);
    for (int k = 0; k < set_.size(); ++k) {
      if (IsInequality(k)) set_.SetActing(k, false);
      for (int level = 0; level < 2; ++level) {
        const Mismatch mismatch = MismatchOf(k, level);
        const bool excused = IsInequality(k) && (level == 1 || mismatch.value > 0);
        if (!excused && !mismatch.Within(kDependent / 100))
          return OffConstraint(k, level, mismatch.value);
      }
    }
    return absl::OkStatus();
  }

  // An equality that does not act must agree on the accelerations too, and have something to say.
  absl::Status CheckRedundant() {
    if (!set_.FirstRedundant()) return absl::OkStatus();
    Machine& machine = dynamics_.machine();
    machine.Run(program_.find_inertial_forces);
    dynamics_.Solve(Width::kHalf);
    for (int k = 0; k < set_.size(); ++k) {
      if (set_.acts(k) || IsInequality(k)) continue;
      double mismatch = machine[program_.right_side][n_ + k][0];
      double terms = std::abs(mismatch), gradient = 0, forces = 0;
      for (int i = 0; i < n_; ++i) {
        mismatch += set_.gradient(k, i) * machine[program_.solution][i][0];
        gradient += std::abs(set_.gradient(k, i));
        forces += std::abs(machine[program_.solution][i][0]) + y_[n_ + i] * y_[n_ + i];
      }
      if (gradient == 0 && !LeavesFlat(k)) {
        return Error(k, Named(k) + " leaves the motion undetermined, since its gradient is zero",
                     "write it without the power, as `r = l` for `(r - l)^2 = 0`");
      }
      if (gradient > 0 &&
          std::abs(mismatch) > 10 * kTypingError * terms + kDependent * gradient * forces) {
        return Error(k,
                     absl::StrCat(Named(k), " contradicts ", QuotedList(Parallel(k)),
                                  ": they need different accelerations"),
                     "remove or correct one of them");
      }
    }
    const auto acting = [&] { return std::ranges::count(dynamics_.acting(), Lanes::All(1)); };
    const auto before = acting();
    set_.Linearise(start_.time, Nudged());
    set_.ChooseEqualities(kDependent);
    start_.flat = acting() > before;
    return absl::OkStatus();
  }

  std::vector<double> Nudged() const {
    const auto positions = absl::MakeConstSpan(y_).first(n_),
               rates = absl::MakeConstSpan(y_).subspan(n_, n_);
    const double size = Norm(positions), speed = Norm(rates);
    std::vector<double> nudged = y_;
    for (int i = 0; i < n_ && speed > 0; ++i)
      nudged[i] += kNudge * (size > 0 ? size : 1) * rates[i] / speed;
    return nudged;
  }

  // Whether the gradient of constraint `k` grows from zero as the motion begins.
  bool LeavesFlat(int k) const {
    Dynamics dynamics(program_, start_);
    ConstraintSet set(model_, dynamics);
    set.Linearise(start_.time, Nudged());
    double gradient = 0;
    for (int i = 0; i < n_; ++i) gradient += std::abs(set.gradient(k, i));
    return gradient > kNudge / 100 && std::abs(set.gap(k)) < kNudge / 100 * gradient;
  }

  absl::Status CloseContacts() {
    Contacts contacts(set_, dynamics_, start_.restitutions);
    if (touching_[1].empty()) return absl::OkStatus();
    std::vector<std::string> names;
    for (const int k : touching_[1]) {
      set_.SetActing(k, true);
      names.push_back(set_[k].name);
    }
    const bool resolved = contacts.Resolve(start_.time, absl::MakeSpan(y_), {}, false);
    start_.overbraced = contacts.overbraced();
    if (resolved) return absl::OkStatus();
    return Error(touching_[1][0],
                 "the constraints contradict one another: no motion satisfies " + QuotedList(names),
                 "remove or correct one of them");
  }

  const Model& model_;
  const Program& program_;
  const absl::Span<const double> symbols_;
  Start& start_;
  const int n_;
  Dynamics dynamics_;
  ConstraintSet set_;
  std::vector<double> y_;
  std::vector<int> touching_[2];  // The inequalities with no gap, and those that also rest.
  std::vector<std::string> moved_onto_;
  double largest_move_ = 0;
};

}  // namespace

absl::Status SettleOnConstraints(const System& system, absl::Span<const double> symbols,
                                 const Matrix& mass_matrix, Start& start) {
  start.acting.assign(system.model().constraints.size(), 0);
  return ConstrainedStart(system, symbols, start).Settle(mass_matrix);
}

}  // namespace atwood::mechanics_internal
