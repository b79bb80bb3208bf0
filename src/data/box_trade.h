#pragma once

#include <span>

#include "data/box.h"
#include "data/field.h"
#include "weft/communicator.h"

namespace weft {

/// Copies what two host arrays over boxes have in common. An element has so many bytes.
void copy_overlap(const std::byte* from, const Box& from_box, std::byte* to, const Box& to_box,
                  std::size_t element);

/// Collective. Each rank has a host field over its box of `held`, and gets the same field over its
/// box of `wanted`. The held boxes cover the wanted ones, and agree where they overlap.
[[nodiscard]] Field trade_boxes(Communicator& ranks, const Field& mine, std::span<const Box> held,
                                std::span<const Box> wanted);

}  // namespace weft
