#pragma once

#include <bitset>
#include <span>

namespace weft {

using CoreSet = std::bitset<1024>;

/// The cores that the calling thread may run on.
[[nodiscard]] CoreSet allowed_cores();

/// How many threads rank `me` of a node should use: each core is split among the ranks allowed on
/// it.
[[nodiscard]] int fair_share(std::span<const CoreSet> node, int me);

}  // namespace weft
