#include "core/integrate/stepper.h"

#include "core/integrate/adaptive_gauss.h"
#include "core/integrate/classic_stepper.h"
#include "core/integrate/gauss_stepper.h"

namespace atwood {

std::unique_ptr<Stepper> MakeStepper(const Plan& plan, Dynamics& dynamics) {
  if (plan.method == Method::kAuto) return std::make_unique<AdaptiveGauss>(plan, dynamics);
  if (plan.stages > 0) return std::make_unique<FixedGauss>(plan, dynamics);
  return std::make_unique<ClassicStepper>(plan, dynamics);
}

}  // namespace atwood
