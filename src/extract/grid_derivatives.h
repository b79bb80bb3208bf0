#pragma once

#include "data/grid.h"
#include "extract/derivative.h"

namespace weft {

/// Differentiates a host field of one to three components over `known`, by central differences, and
/// one-sided ones at the ends of `known`. `to` is an array over `wanted`, which lies within that.
void differentiate(const Affine& to_world, const Field& field, const Box& known, Derivative kind,
                   const Box& wanted, float* to);

}  // namespace weft
