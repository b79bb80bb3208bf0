#include "display/room.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "core/error.h"
#include "weft/text.h"

namespace weft {
namespace {

/// Keeps a sheet's coordinates, and its marks, far from overflowing.
constexpr double longest_sheet_side = 1 << 20;

/// The screen that is named so, else the first of those that face most as all do on the whole.
std::size_t leader_of(std::span<const Screen> screens) {
  if (screens.empty()) fail("a display needs at least one screen");
  Vec3 facing{0, 0, 0};
  double area = 0;
  for (std::size_t number = 0; number < screens.size(); ++number) {
    const std::string name = lower_case(screens[number].name);
    if (name == "front" || name.starts_with("front-")) return number;
    const Panel panel = Panel::of(screens[number]);
    facing = facing + panel.normal() * (panel.width * panel.height);
    area += panel.width * panel.height;
  }
  const auto agreement = [&](std::size_t number) {
    return dot(Panel::of(screens[number]).normal(), facing) / area;
  };
  std::size_t best = 0;
  for (std::size_t number = 1; number < screens.size(); ++number)
    if (agreement(number) > agreement(best) + 1e-4) best = number;
  return best;
}

bool lies_upright_in(const Panel& plane, const Panel& panel) {
  return length(panel.right - plane.right) < corner_tolerance &&
         length(panel.up - plane.up) < corner_tolerance &&
         std::abs(plane.distance_to(panel.middle())) <
             corner_tolerance * (panel.diagonal() + length(panel.middle() - plane.middle()));
}

}  // namespace

Panel Panel::of(const Screen& screen) {
  const Vec3 across = to_vec(screen.lower_right) - to_vec(screen.lower_left);
  const Vec3 side = to_vec(screen.upper_left) - to_vec(screen.lower_left);
  const Vec3 right = normalized(across);
  const Vec3 rise = side - right * dot(side, right);
  return {to_vec(screen.lower_left) + rise, right, normalized(rise), length(across), length(rise)};
}

Front::Front(std::span<const Screen> screens)
    : screens_(screens),
      leader_(leader_of(screens)),
      panel_(Panel::of(screens[leader_])),
      pixel_width_(panel_.width / screens[leader_].size.width),
      pixel_height_(panel_.height / screens[leader_].size.height),
      sheet_(screens[leader_].size) {
  Bounds all;
  for (std::size_t number = 0; number < screens.size(); ++number) {
    const Panel panel = Panel::of(screens[number]);
    if (!lies_upright_in(panel_, panel)) continue;
    members_.push_back(number);
    const Vec3 corner = panel_.local(panel.top_left - panel_.top_left);
    all.include(corner);
    all.include(corner + Vec3{panel.width, -panel.height, 0});
  }
  panel_.top_left = panel_.top_left + panel_.right * all.low.x + panel_.up * all.high.y;
  panel_.width = all.extent().x;
  panel_.height = all.extent().y;

  one_sheet_ = is_grid();
  if (!one_sheet_) return;
  for (const std::size_t number : members_) {
    const auto [left, top] = offset_of(number);
    sheet_ = {std::max(sheet_.width, left + screens[number].size.width),
              std::max(sheet_.height, top + screens[number].size.height)};
  }
}

std::array<int, 2> Front::offset_of(std::size_t screen) const {
  const Vec3 corner = panel_.local(Panel::of(screens_[screen]).top_left - panel_.top_left);
  return {static_cast<int>(std::lround(corner.x / pixel_width_)),
          static_cast<int>(std::lround(-corner.y / pixel_height_))};
}

// With a hole in the wall, or wide gaps, a legend could fall where no screen is.
bool Front::is_grid() const {
  const double columns = panel_.width / pixel_width_, rows = panel_.height / pixel_height_;
  if (std::max(columns, rows) > longest_sheet_side) return false;
  std::set<long> lefts, tops;
  double pixels = 0;
  for (const std::size_t number : members_) {
    const Panel panel = Panel::of(screens_[number]);
    const Extent size = screens_[number].size;
    if (std::abs(panel.width / size.width / pixel_width_ - 1) > corner_tolerance ||
        std::abs(panel.height / size.height / pixel_height_ - 1) > corner_tolerance)
      return false;
    const auto [left, top] = offset_of(number);
    lefts.insert(std::lround(static_cast<double>(left) / screens_[leader_].size.width));
    tops.insert(std::lround(static_cast<double>(top) / screens_[leader_].size.height));
    pixels += static_cast<double>(size.pixels());
  }
  return lefts.size() * tops.size() == members_.size() && pixels > 0.6 * columns * rows;
}

std::optional<std::array<int, 2>> Front::place_of(std::size_t screen) const {
  if (one_sheet_ && std::ranges::binary_search(members_, screen)) return offset_of(screen);
  if (screen == leader_) return std::array{0, 0};
  return std::nullopt;
}

}  // namespace weft
