#pragma once

// The geometry of a display, in its room.

#include <optional>
#include <span>
#include <vector>

#include "core/geometry.h"
#include "weft/display.h"

namespace weft {

inline constexpr std::size_t most_screens = 256;

/// The sine of the angle by which measured corners may be off: half a degree.
inline constexpr double corner_tolerance = 0.0087;

/// A screen's picture, or a wall of them, made square.
struct Panel {
  Vec3 top_left;
  Vec3 right, up;  ///< Orthonormal.
  double width, height;

  [[nodiscard]] static Panel of(const Screen& screen);

  /// Towards the viewer.
  [[nodiscard]] Vec3 normal() const { return cross(right, up); }
  [[nodiscard]] Vec3 middle() const { return top_left + (right * width - up * height) * 0.5; }
  [[nodiscard]] double diagonal() const { return std::hypot(width, height); }
  /// Negative behind it.
  [[nodiscard]] double distance_to(const Vec3& point) const {
    return dot(point - top_left, normal());
  }
  /// An eye that is nearer sees nothing of it.
  [[nodiscard]] double least_distance() const { return 1e-3 * diagonal(); }
  /// A direction of the room in the terms of `right`, `up` and normal().
  [[nodiscard]] Vec3 local(const Vec3& way) const {
    return {dot(way, right), dot(way, up), dot(way, normal())};
  }
};

/// The wall that a camera looks at: the leading screen, and all that lie upright in its plane.
class Front {
 public:
  /// The screens are rectangles, and are borrowed.
  explicit Front(std::span<const Screen> screens);

  /// Around all of them.
  [[nodiscard]] const Panel& panel() const { return panel_; }
  /// Whether the display has no other screens.
  [[nodiscard]] bool is_all() const { return members_.size() == screens_.size(); }
  /// Of the leading screen.
  [[nodiscard]] double pixel_width() const { return pixel_width_; }

  /// The picture that annotations are laid out on: the whole wall with its bezels if it is a grid
  /// of like pixels, else the leading screen.
  [[nodiscard]] Extent sheet() const { return sheet_; }
  /// Where a screen's first pixel lies on that.
  [[nodiscard]] std::optional<std::array<int, 2>> place_of(std::size_t screen) const;

 private:
  [[nodiscard]] std::array<int, 2> offset_of(std::size_t screen) const;
  [[nodiscard]] bool is_grid() const;

  std::span<const Screen> screens_;
  std::size_t leader_;
  std::vector<std::size_t> members_;
  Panel panel_;
  double pixel_width_, pixel_height_;
  bool one_sheet_ = false;
  Extent sheet_;
};

/// Throws unless a screen is a rectangle with a safe name and a size within the limits.
void check_screen(const Screen& screen);

}  // namespace weft
