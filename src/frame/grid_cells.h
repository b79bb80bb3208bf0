#pragma once

#include "frame/session.h"

namespace weft {

/// A regular grid as cells of any shape, in one piece a rank. That takes over 100 bytes a cell.
[[nodiscard]] std::unique_ptr<CellSource> cells_of_grid(const DataSpec& spec,
                                                        std::vector<std::string> derived,
                                                        const Session& session);

}  // namespace weft
