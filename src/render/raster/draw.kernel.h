#pragma once

// From elements to figures on a canvas, for CPU and GPU alike. A canvas has
//   clip                              the pixels that it takes;
//   draw(figure, pixels, live, tags)  to keep the figures' fragments where they are nearest;
//   postpones(pixels, tag)            to claim a large element for later.

#include "render/deep/fragments.kernel.h"
#include "render/raster/stroke.kernel.h"
#include "render/raster/wide_triangle.kernel.h"

namespace weft::WEFT_TARGET {

using raster::Visible;

WEFT_KERNEL Visible visible(float nearness, std::uint32_t tag) {
  return Visible{bit_cast<std::uint32_t>(nearness)} << 32 | tag;
}
WEFT_KERNEL float nearness_of(Visible pixel) {
  return bit_cast<float>(static_cast<std::uint32_t>(pixel >> 32));
}

/// Zero where the image is empty.
WEFT_KERNEL Float nearness_in(const raster::DepthLimit& limit, int width, Int x, Int y) {
  const Mask drawn = Rects{x, y, x + 1, y + 1}.within(limit.drawn).filled();
  if (!any(drawn)) return Float{};
  const auto depth = gather<Float>(limit.depth, drawn ? y * width + x : Int{});
  return drawn ? max(-depth, Float{}) : Float{};
}

/// A pixel's nearness before drawing.
WEFT_KERNEL Float cleared_nearness(const Pass& pass, Int x, Int y) {
  return nearness_in(pass.in_front, pass.lens.size.width, x, y);
}

WEFT_KERNEL LooseFragment unshaded(int x, int y, float nearness, std::uint32_t tag) {
  return loose(x, y, {-nearness, {}, bit_cast<std::int32_t>(tag)});
}

WEFT_KERNEL Uint tags_of(const Part& part, Int element) {
  return part.first_tag - to_uint(element);
}

template <class Canvas>
WEFT_KERNEL void draw_blocks(WideTriangle& triangle, const Rect& pixels, Uint tags,
                             Canvas& canvas) {
  constexpr int side = WideTriangle::block_side;
  for (int top = pixels.top & -side; top < pixels.bottom; top += side)
    for (int left = pixels.left & -side; left < pixels.right; left += side)
      if (const CutTriangle* block = triangle.in_block(left, top))
        canvas.draw(*block, Rects::of(pixels.within({left, top, left + side, top + side})),
                    lanes_below(1), tags);
}

/// Transforms the vertices again, so that narrow triangles need not keep them.
template <class Canvas>
WEFT_KERNEL_CALL void draw_wide_triangles(const Lens& lens, const Part& part, Int element,
                                          Mask live, Canvas& canvas) {
  const Vector3<Int> corners = corners_of(part.elements, element);
  Float3 view[3];
  Outline outline;
  WEFT_UNROLL
  for (int k = 0; k < 3; ++k) {
    view[k] = vertex_in_view(part, corners[k]);
    outline.corners[k] = snap(lens, part.projection, view[k]);
    live = live & is_finite(view[k]);
  }
  const Footprint around =
      footprint_of(lens, part.projection, lower(lower(view[0], view[1]), view[2]),
                   upper(upper(view[0], view[1]), view[2]), rounding_margin);
  const Rects snapped = outline.pixels().within(Rect::of(lens.size));

  for (unsigned rest = mask_bits(live); rest != 0; rest &= rest - 1) {
    const int i = first_set(rest);
    const Rect in_frame = mask_bits(outline.valid()) >> i & 1 ? snapped.at(i) : around.pixels.at(i);
    const Rect pixels = in_frame.within(canvas.clip);
    const Uint tags = spread(tags_of(part, element), i);
    if (pixels.empty() || canvas.postpones(pixels, lane(tags, 0))) continue;
    WideTriangle triangle;
    if (!triangle.set_up(lens, part.projection, view, outline, i, in_frame)) continue;
    // Above 1, the near plane must still be able to cut it.
    const float nearest = lane(around.nearest, i);
    triangle.limit_nearness(nearest < 1 ? nearest : 2, lane(around.farthest, i));
    draw_blocks(triangle, pixels, tags, canvas);
  }
}

/// Returns the lanes that it has left to draw_wide_triangles().
template <class Canvas>
WEFT_KERNEL Mask draw_narrow_triangles(const Lens& lens, const Part& part, Int element, Mask live,
                                       Canvas& canvas) {
  const Vector3<Int> corners = gather_triples<Int>(part.elements.indices, element);
  Outline outline;
  WEFT_UNROLL
  for (int k = 0; k < 3; ++k)
    outline.corners[k] = snap(lens, part.projection, vertex_in_view(part, corners[k]));
  const Rects pixels = outline.pixels().within(canvas.clip);
  const Mask wide = live & !outline.narrow() & (pixels.filled() | !outline.valid());
  Mask narrow = live & outline.narrow() & pixels.filled();
  if (any(narrow)) {
    const Triangle triangle = narrow_triangle(outline, part.projection, narrow);
    canvas.draw(triangle, pixels, narrow, tags_of(part, element));
  }
  return wide;
}

template <class Canvas>
WEFT_KERNEL_CALL void draw_strokes(const Lens& lens, const Part& part, Int element, Mask live,
                                   Canvas& canvas) {
  if (part.elements.shape == Shape::triangle_edge)
    live = live & ((edge_flags_of(part.elements, element / 3) >> element % 3 & 1) != 0);
  Segment segment;
  segment.set_up(lens, part, element);
  const Stroke stroke = segment.on_screen(lens, part);
  const Float3 end = stroke.start + stroke.run;
  const Rects pixels = pixels_between(lens, lower(stroke.start, end), upper(stroke.start, end),
                                      stroke.radius + rounding_margin)
                           .within(canvas.clip);
  canvas.draw(stroke, pixels, live & segment.visible & pixels.filled(), tags_of(part, element));
}

/// Every lane's element must exist, live or not.
template <class Canvas>
WEFT_KERNEL void draw_elements(const Lens& lens, const Part& part, Int element, Mask live,
                               Canvas& canvas) {
  if (part.elements.shape != Shape::triangle)
    return draw_strokes(lens, part, element, live, canvas);
  const Mask wide = draw_narrow_triangles(lens, part, element, live, canvas);
  if (any(wide)) draw_wide_triangles(lens, part, element, wide, canvas);
}

}  // namespace weft::WEFT_TARGET
