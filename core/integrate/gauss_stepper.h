// Gauss-Legendre steps. The collocation polynomial of each step is kept: inside the step it
// sketches the motion, to order s, and beyond it it gives the first guess for the next.

#ifndef ATWOOD_CORE_INTEGRATE_GAUSS_STEPPER_H_
#define ATWOOD_CORE_INTEGRATE_GAUSS_STEPPER_H_

#include <vector>

#include "core/integrate/collocation.h"
#include "core/integrate/stepper.h"

namespace atwood {

// All but the choice of the step's size.
class GaussStepper : public Stepper {
 public:
  void Restart() override { last_size_ = 0; }
  void Sketch(const Step& step, const Lanes& fractions) override;
  StepResult StepPartway(const Step& step, double offset, State& state) override;

 protected:
  GaussStepper(Dynamics& dynamics, int stages, double tolerance, int max_iterations);

  // Solves a step of size `h`, and on success leaves its polynomial in `trial_`.
  StepResult Try(Step& step, double h);
  // Makes the step just tried the one that is kept.
  void Accept(const Step& step);
  // A measurement of the noise is trusted for a few tens of steps.
  bool noise_is_stale() const { return accepted_ % 32 == 0; }

  Dynamics& dynamics_;
  Collocation collocation_;
  Magnitudes magnitudes_;
  // For each component, its derivative over the step as coefficients of Legendre's polynomials.
  std::vector<Lanes> trial_;

 private:
  // The integrated Legendre polynomials at some fractions of a step, kept while those stay the
  // same.
  struct Basis {
    Lanes fractions = Lanes::All(-1);
    LaneMatrix values{};
  };

  // Loads the dynamics with the kept polynomial at `fractions` of its step.
  void Evaluate(const Lanes& fractions, Basis& basis, Width width);

  const Simd& full_;
  const Simd& half_;
  std::vector<Lanes> polynomial_;
  State origin_;
  double last_size_ = 0;  // 0 if there is no polynomial to extend.
  int64_t accepted_ = 0;
  Basis guess_basis_, sketch_basis_, partway_basis_;
  Magnitudes scratch_magnitudes_;
  std::vector<Lanes> scratch_;
};

// Steps of one size, which makes the method symplectic. Only the last step of a run may be shorter.
class FixedGauss : public GaussStepper {
 public:
  FixedGauss(const Plan& plan, Dynamics& dynamics);

  StepResult Attempt(Step& step, double remaining) override;

 private:
  const double size_;
};

}  // namespace atwood

#endif  // ATWOOD_CORE_INTEGRATE_GAUSS_STEPPER_H_
