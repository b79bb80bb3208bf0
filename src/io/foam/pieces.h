#pragma once

#include <functional>
#include <memory>

#include "io/foam/step.h"

namespace weft::foam {

/// Gives the step of a time's number.
using Steps = std::function<std::shared_ptr<const Step>(std::size_t)>;

/// A share of a subdomain's cells or particles.
[[nodiscard]] std::unique_ptr<CellPiece> open_piece(Steps steps, const PieceShare& share,
                                                    std::size_t time);

}  // namespace weft::foam
