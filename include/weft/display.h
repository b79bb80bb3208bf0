#pragma once

// Tiled walls, CAVEs and stereo. See docs/displays.md. Nothing here is collective.

#include <array>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "weft/live.h"

namespace weft {

/// Places are in the room, in one unit of any size.
struct Screen {
  std::string name;  ///< Letters, digits, - and _, so it is safe in a URL and a file's name.
  /// The corners of the picture, inside the bezels, as a viewer sees them.
  Triple lower_left{}, lower_right{}, upper_left{};
  Extent size;

  bool operator==(const Screen&) const = default;
};

/// Of a head, in the room.
struct Pose {
  Triple position{};  ///< Midway between the eyes.
  /// A quaternion x, y, z, w that takes a head which looks along -z, with its right eye towards +x,
  /// to this one. Unset faces the front screen.
  std::optional<std::array<double, 4>> orientation;

  bool operator==(const Pose&) const = default;
};

enum class Eye { middle, left, right };

/// The left eye comes first. The `half` modes squeeze both into the size of one.
enum class Stereo {
  none,
  side_by_side,
  top_bottom,
  half_side_by_side,
  half_top_bottom,
  anaglyph,
  two_streams
};

/// In the order of Stereo.
inline constexpr std::array<std::string_view, 7> stereo_names{
    "none",     "side-by-side", "top-bottom", "half-side-by-side", "half-top-bottom",
    "anaglyph", "two-streams"};

/// Whether one eye's rows all come before the other's.
[[nodiscard]] constexpr bool stacks_eyes(Stereo stereo) {
  return stereo == Stereo::top_bottom || stereo == Stereo::half_top_bottom;
}

struct Display {
  std::vector<Screen> screens;
  Pose head;  ///< At rest. It fixes the room's scale in the scene, wherever a tracked head goes.
  double eye_distance = 0.064;
  Stereo stereo = Stereo::none;

  bool operator==(const Display&) const = default;
};

/// Throws an Error that names the first thing that is wrong.
void validate(const Display& display);

/// Throws unless a tracked head's numbers make sense. It may be behind a screen.
void validate(const Display& display, const Pose& head);

/// Reads and validates a display file.
[[nodiscard]] Display load_display(const std::string& path);

/// What one eye sees on one screen; the screen is an index. The camera need not be framed: frame
/// the result's camera for its whole(). An eye behind the screen is taken to be just in front of
/// it.
[[nodiscard]] Viewing viewing_of(const Display& display, const Camera& camera, const Pose& head,
                                 std::size_t screen, Eye eye);

/// Without a display: one of two parallel eyes that are `degrees` apart as seen from the camera's
/// target. What lies as far away as the target shows at the same pixel for both.
[[nodiscard]] Viewing seen_by(Eye eye, Viewing viewing, double degrees);

/// Some of a viewing's pixels as a picture of their own. Unlike a window, it needs memory for
/// those pixels only.
[[nodiscard]] Viewing part_of(Viewing viewing, const Rect& pixels);

/// A file or a stream of pictures.
struct Output {
  std::string name;  ///< The screen's; of two streams, with "-left" or "-right" after it.
  std::size_t screen = 0;
  std::vector<Eye> eyes;  ///< One, or the left and the right, for packed().
  Extent size;            ///< Once packed.
};

/// Screen by screen. Of the screens, only the names and sizes matter.
[[nodiscard]] std::vector<Output> outputs_of(const Display& display);

/// One picture, kept in `pixels`, from two of one size. For the modes whose outputs have two eyes.
/// Where stacks_eyes(), `right` may be empty, and `left` a strip of either eye.
[[nodiscard]] Picture packed(Stereo stereo, const Picture& left, const Picture& right,
                             std::vector<Rgba8>& pixels);

}  // namespace weft
