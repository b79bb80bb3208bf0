#pragma once

#include "render/view.h"

namespace weft {

/// View::footprint(), but also empty for a box that passes the eye on one side of the view.
[[nodiscard]] Rect culled_footprint(const View& view, const Bounds& box, const Affine& to_world,
                                    double margin = 1);

}  // namespace weft
