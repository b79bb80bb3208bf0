#pragma once

#include "frame/ensemble.h"

namespace weft {

/// Ensemble::draw_in_order() for one group. A GPU's picture is read back and delivered while the
/// next is drawn. If a picture fails, those before it are delivered.
void draw_overlapped(const Session& session, Artist& artist, std::size_t first, std::size_t end,
                     const Ensemble::Prepare& prepare, const Ensemble::Deliver& deliver);

}  // namespace weft
