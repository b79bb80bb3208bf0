#pragma once

namespace weft {

/// How fast ranks move and merge pixels, in seconds and in bytes a second. The defaults are those
/// of a 100 Gbit/s network and one core of a server.
struct Rates {
  double latency = 2e-6;
  double bandwidth = 12.5e9;  ///< Of a node's link, each way.
  double overhead = 1e-6;     ///< That sending a message, or receiving one, takes from a rank.
  double copying = 6e9;       ///< Into messages and out of them.
  double blending = 20e9;     ///< Of pixels that come from other ranks.
};

}  // namespace weft
