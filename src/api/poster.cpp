// Renderer::render() of one picture, in pieces if it is large.

#include "weft/poster.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>

#include "api/renderer_state.h"
#include "render/view.h"
#include "weft/display.h"

namespace weft {
namespace {

/// A picture with more pixels is drawn in pieces.
constexpr std::int64_t most_drawn_whole = 1 << 24;
/// Each piece places all clusters anew, and each of its pixels takes about 30 bytes.
constexpr int piece_pixels = 1 << 22;
/// At multiples of this, rays have the same neighbours as in the whole picture.
constexpr int piece_step = 16;

bool is_drawn_whole(Extent size) {
  return size.pixels() <= most_drawn_whole &&
         std::max(size.width, size.height) <= largest_frame_side;
}

void paste_piece(const Picture& piece, const Rect& place, Extent size, std::vector<Rgba8>& whole) {
  whole.resize(size.pixels());
  for (std::ptrdiff_t y = 0; y < piece.height; ++y)
    std::ranges::copy(piece.pixels.subspan(y * piece.width, piece.width),
                      &whole[(place.top + y) * size.width + place.left]);
}

}  // namespace

std::vector<Rect> pieces_of(Extent size) {
  if (is_drawn_whole(size)) return {Rect::of(size)};
  const int columns = (size.width + largest_frame_side - 1) / largest_frame_side;
  const int width = ((size.width + columns - 1) / columns + piece_step - 1) & -piece_step;
  const int height = std::min((piece_pixels / width) & -piece_step, largest_frame_side);
  std::vector<Rect> pieces;
  for (int top = 0; top < size.height; top += height)
    for (int left = 0; left < size.width; left += width)
      pieces.push_back(Rect::of(size).within({left, top, left + width, top + height}));
  return pieces;
}

Picture Renderer::render(const Scene& scene, std::size_t step) {
  const Extent size{scene.size[0], scene.size[1]};
  std::vector<Rgba8>& poster = state_->poster = std::vector<Rgba8>();
  if (!is_drawn_whole(size)) state_->run([&] { validate(scene); });
  const std::vector<Rect> pieces = pieces_of(size);

  const auto take = [&](std::size_t number) -> Take {
    if (pieces.size() == 1) return {scene, step};
    return {scene, step, [&, number](Viewing& viewing) {
              viewing = part_of(viewing, pieces[number]);
              viewing.track = number;
            }};
  };
  Picture picture;
  render(pieces.size(), take, [&](std::size_t number, const Picture& drawn) {
    if (pieces.size() > 1) paste_piece(drawn, pieces[number], size, poster);
    picture = pieces.size() > 1 ? Picture{size.width, size.height, poster} : drawn;
  });
  return picture;
}

}  // namespace weft
