// Draws rigid bodies as uniform solids.
//
// A solid's sizes follow from the mean squares s₁, s₂, s₃ of the distances of the body's mass from
// its centre along its axes: s₁ = (I₂ + I₃ - I₁)/2m, and so on. A box then has edges √(12 sᵢ).

#ifndef ATWOOD_CORE_DRAWING_SOLIDS_H_
#define ATWOOD_CORE_DRAWING_SOLIDS_H_

#include "core/model/values.h"

namespace atwood::drawing_internal {

// Gives each shape that has a `solid_choice` its `solid`. Whatever the choice leaves open is
// settled by the body's mass and moments of inertia at the start. One with neither mass nor inertia
// stays a plain body.
void SettleSolids(const Model& model, const Values& values, Drawing& drawing);

// Marks the bodies' named points, up to 256 in all. If the model has no `drawing`, a rod also joins
// each body's centre to its points and its origin, and an origin that is a hinge gets a pivot.
void AddBodyPoints(const Model& model, Drawing& drawing);

}  // namespace atwood::drawing_internal

#endif  // ATWOOD_CORE_DRAWING_SOLIDS_H_
