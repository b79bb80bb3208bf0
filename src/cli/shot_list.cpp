#include "cli/shot_list.h"

#include <algorithm>
#include <utility>

#include "core/error.h"
#include "weft/poster.h"

namespace weft::cli {
namespace {

constexpr int longest_scene_side = 32768;

/// Framing goes by the shape, so a wall that is larger than a scene may be is framed smaller.
std::array<int, 2> framing_size(Extent whole) {
  const int divisor = (std::max(whole.width, whole.height) - 1) / longest_scene_side + 1;
  return {std::max(whole.width / divisor, 1), std::max(whole.height / divisor, 1)};
}

}  // namespace

ShotList::ShotList(const Request& request) : request_(request) {
  const Screen plain{.size = {request.scene.size[0], request.scene.size[1]}};
  const Display display =
      request.display.value_or(Display{.screens = {plain}, .stereo = request.stereo});
  try {
    outputs_ = outputs_of(display);
  } catch (const Error& error) {
    fail_usage("--stereo: {}", error.what());
  }
  for (std::size_t number = 0; number < outputs_.size(); ++number) {
    const Output& output = outputs_[number];
    const Extent size = display.screens[output.screen].size;
    const auto before = std::ssize(pieces_);
    if (stacks_eyes(display.stereo))
      for (const Eye eye : output.eyes) add_strips(number, size, {eye});
    else
      add_strips(number, size, output.eyes);
    std::ranges::find_if(pieces_.begin() + before, pieces_.end(), &Piece::ends_strip)
        ->begins_output = true;
  }
}

void ShotList::add_strips(std::size_t output, Extent size, const std::vector<Eye>& eyes) {
  for (const Rect& pixels : pieces_of(size)) {
    for (int slot = 0; slot < std::ssize(eyes); ++slot)
      pieces_.push_back({output, eyes[slot], pixels, {size.width, pixels.height()}, slot});
    pieces_.back().ends_strip = pixels.right == size.width;
  }
}

Take ShotList::take(Scene scene, std::size_t step, std::size_t number) const {
  const Piece& piece = pieces_[number];
  if (!request_.display) {
    if (pieces_.size() == 1) return {std::move(scene), step};
    return {std::move(scene), step, [&, number](Viewing& viewing) {
              viewing = part_of(seen_by(piece.eye, viewing, request_.eye_angle), piece.pixels);
              viewing.track = number;
            }};
  }
  const Display& display = *request_.display;
  const Viewing seen =
      part_of(viewing_of(display, scene.camera, request_.head.value_or(display.head),
                         outputs_[piece.output].screen, piece.eye),
              piece.pixels);
  scene.camera = seen.camera;
  scene.size = framing_size(seen.whole());
  return {std::move(scene), step, [seen, number](Viewing& viewing) {
            viewing.size = seen.size;
            viewing.pane = seen.pane;
            viewing.pixel_scale = seen.pixel_scale;
            viewing.track = number;
          }};
}

}  // namespace weft::cli
