#pragma once

// The C blocks as their C++ twins. What only C can get wrong throws here.

#include "weft/blocks.h"
#include "weft/weft_render.h"

namespace weft::c {

[[nodiscard]] Held from_c(const weft_grid& grid);
[[nodiscard]] Held from_c(const weft_cells& cells);
[[nodiscard]] Held from_c(const weft_sites& sites);

[[nodiscard]] weft_completeness to_c(Completeness completeness);

}  // namespace weft::c
