#pragma once

#include "core/vec.h"

namespace weft {

/// Which way a file's subject stands, by the conventions of its format.
struct Stance {
  Vec3 up{0, 0, 1};
  Vec3 front{0, -1, 0};
};

/// For formats whose y runs to the patient's front.
inline constexpr Stance facing_plus_y{.front = {0, 1, 0}};
/// For bare stacks of images, which are numbered from the top.
inline constexpr Stance first_slice_on_top{.up = {0, 0, -1}};

}  // namespace weft
