#pragma once

// A trial says in plain values all that the ranks do with one compositor.

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "weft/compositor.h"

namespace weft::test {

/// How an array lies in memory.
struct Spacing {
  int row_padding = 0, pixel_gap = 0;  ///< In units of the least alignment that is allowed.
  bool backwards = false;              ///< The row stride is negative.
};

enum class Into { compositor, own_image, other_arrays };

/// What one rank draws, and how it hands that over.
struct Part {
  Rect bounds;                ///< It draws nothing outside.
  bool has_arrays = true;     ///< False only if `bounds` is empty.
  bool tells_bounds = false;  ///< If so, garbage lies outside them.
  std::optional<Rect> area;
  Spacing color, depth;
  bool bottom_up = false;
  Memory memory = Memory::host;
  bool shared_image = false;
  Into into = Into::compositor;
  Spacing into_spacing;
  bool into_bottom_up = false;
};

enum class Cover { full, blob, speckles };

/// One frame.
struct Shot {
  Extent size;
  Operator merge = Operator::nearest;
  PixelFormat format = PixelFormat::rgba8;
  int custom_bytes = 3;  ///< A multiple of 3.
  std::vector<int> order;
  bool keep_depth = false;
  Destination destination = Destination::root;
  int root = 0;
  std::vector<Tile> tiles;

  int paint = 0;  ///< Seeds the pixels,
  Rect repainted;
  int repaint = 0;  ///< but for those of `repainted`, which this does.
  Cover cover = Cover::full;
  bool smooth = false;  ///< Patches of one colour, rather than noise.
  bool sorted = true;   ///< Of fragments.
  std::vector<Part> parts;

  [[nodiscard]] int ranks() const { return static_cast<int>(parts.size()); }
  [[nodiscard]] int color_bytes() const {
    return merge == Operator::custom ? custom_bytes : pixel_bytes(format);
  }
};

struct Trial {
  int seed = 0;
  std::vector<CompositorOptions> options;  ///< By rank.
  std::vector<Shot> shots;
  /// All frames are started first; each rank then finishes them in an order of its own.
  bool in_flight = false;
  /// The results are read only when all frames are done and the compositor has gone.
  bool read_late = false;
};

enum class Transport {
  shared_memory,
  messages,
  pretend_nodes,
  scarce_memory,
  shared_images,
  coded,
  unchanged_skipped,
  gpu,
  gpu_and_host
};

inline constexpr std::array all_operators{Operator::nearest, Operator::over, Operator::maximum,
                                          Operator::deep, Operator::custom};
inline constexpr std::array host_transports{Transport::shared_memory,    Transport::messages,
                                            Transport::pretend_nodes,    Transport::scarce_memory,
                                            Transport::shared_images,    Transport::coded,
                                            Transport::unchanged_skipped};

/// What random_trial() does not leave to chance.
struct Axes {
  std::string schedule;
  Operator merge;
  Transport transport;
  int ranks;
  std::optional<Extent> size;  ///< If given, every rank draws.
};

[[nodiscard]] Trial random_trial(int seed, const Axes& axes);

/// Every rank draws every pixel, into arrays without gaps, for rank 0.
[[nodiscard]] Shot plain_shot(int ranks, Extent size, Operator merge = Operator::nearest);
[[nodiscard]] Trial plain_trial(const CompositorOptions& options, std::vector<Shot> shots);

/// The defaults, but with a time limit that turns a hang into a failure before the test's own.
[[nodiscard]] CompositorOptions test_options();
/// The same, with all pixels going as messages that are not coded.
[[nodiscard]] CompositorOptions message_options();

}  // namespace weft::test
