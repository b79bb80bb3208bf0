#pragma once

#include "io/source.h"

namespace weft {

/// A generated flow round a knotted vortex, in the box from -1 to 1, on as many points as the path
/// asks for: "demo", "demo:N" or "demo:NXxNYxNZ".
[[nodiscard]] Source open_demo(const DataSpec& spec);

}  // namespace weft
