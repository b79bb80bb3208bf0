#pragma once

// Predicts how fast larger machines would be; see docs/scaling.md.

#include <cstdint>
#include <optional>
#include <string>

#include "weft/rates.h"
#include "weft/renderer.h"

namespace weft::plan {

inline constexpr int most_ranks = 1 << 20;

/// With `free`, compositing takes no time.
enum class Network { fat_tree, torus, dragonfly, free };

/// `simgrid` replays every message, and so sees links being shared; `latency_bandwidth` works out
/// the busiest rank's time. `automatic` is SimGrid where that takes less than a minute.
enum class Engine { automatic, simgrid, latency_bandwidth };

struct Machine {
  Network network = Network::fat_tree;
  Rates rates;
  int ranks_per_node = 1;
};

/// What the ranks have drawn.
struct Images {
  Extent size{1920, 1080};
  double drawn = 1;  ///< The share of the finished picture's pixels that are not empty.
  /// A share x of the ranks together draw x to this power of those: 0 if each draws everywhere,
  /// 2/3 for bricks of a volume, 1 if none overlap.
  double spread = 0;
};

struct Compositing {
  std::string schedule;  ///< Never "auto".
  // Totals of the schedule, without the final gather. A message counts even if it has no row.
  int rounds = 0;
  std::int64_t messages = 0, bytes = 0;
  bool counted = true;  ///< If not, the totals are scaled up from a sample of the ranks.

  double exchange_ms = 0, gather_ms = 0;
  Engine engine = Engine::latency_bandwidth;
  std::string why_not_simgrid;  ///< If `automatic` did not take it.

  [[nodiscard]] double ms() const { return exchange_ms + gather_ms; }
};

/// One picture on `ranks` ranks, with one of compositor_names().
[[nodiscard]] Compositing compositing(int ranks, const std::string& schedule, const Images& images,
                                      const Machine& machine, Engine engine = Engine::automatic);

/// The work of drawing a frame.
struct Drawing {
  double fast_ms = 0;          ///< That one rank would take, if all the data fitted in its memory.
  double fixed_ms = 0;         ///< That no number of ranks shortens.
  double memories = 0;         ///< The size of the data, in units of one rank's memory.
  double slowdown = 40.0 / 7;  ///< Of what does not fit.

  /// For one of `ranks` that share the data.
  [[nodiscard]] double ms_on(int ranks) const;
  /// The most that `ranks` can gain over one, which they do when the data just fits.
  [[nodiscard]] double peak_gain(int ranks) const;
};

/// What `weft bench` finds for a scene on the ranks at hand.
struct Measured {
  Drawing drawing;        ///< Without `memories`.
  double bytes = 0;       ///< That the ranks hold.
  double free_bytes = 0;  ///< That one of them could hold.
  Images images;
  int samples = 1;  ///< Each is composited.
  /// The time grows as this power of the data: 1 with triangles, else 1/3, as the length of rays.
  double growth = 1;
};

/// Collective.
[[nodiscard]] Measured measure(Communicator& ranks, const Scene& scene, Options options,
                               int frames);

struct Forecast {
  int ranks = 1;
  std::string decomposition;  ///< One of decomposition_names().
  int groups = 1;
  double render_ms = 0, composite_ms = 0;

  [[nodiscard]] double frame_ms() const { return render_ms + composite_ms; }
};

/// The decomposition with the shortest frames on `ranks` ranks, by latency and bandwidth.
[[nodiscard]] Forecast best_on(int ranks, const Drawing& drawing, const Images& images, int samples,
                               const Machine& machine);

/// That of about the fewest ranks which draw a frame within `target_ms`, or else the fastest of
/// all.
[[nodiscard]] Forecast recommended(double target_ms, const Drawing& drawing, const Images& images,
                                   int samples, const Machine& machine);

}  // namespace weft::plan
