#include "composite/canvas.h"

#include <cstring>

#include "core/parallel.h"

namespace weft::composite {
namespace {

std::size_t area(const Rect& rect) { return Extent{rect.width(), rect.height()}.pixels(); }

/// Calls `visit(y)` on threads.
template <class Visit>
void for_rows(const Rect& rect, const Visit& visit) {
  parallel_for(rect.height(), row_grain(rect.width()), [&](std::int64_t begin, std::int64_t end) {
    for (std::int64_t row = begin; row < end; ++row) visit(rect.top + static_cast<int>(row));
  });
}

/// Calls `copy(pixels, offset in the packed rectangle, bytes)` for each row of each plane.
template <class Copy>
void for_packed_rows(const Canvas& canvas, const Rect& rect, const Copy& copy) {
  for_rows(rect, [&](int y) {
    std::size_t plane_offset = 0;
    for (std::size_t plane = 0; plane < canvas.formats.size(); ++plane) {
      const std::size_t row_bytes = canvas.formats[plane].pixel_bytes * rect.width();
      copy(canvas.at(plane, rect.left, y), plane_offset + row_bytes * (y - rect.top), row_bytes);
      plane_offset += row_bytes * rect.height();
    }
  });
}

}  // namespace

std::size_t Canvas::packed_bytes(const Rect& rect) const {
  std::size_t bytes = 0;
  for (const PlaneFormat& format : formats) bytes += format.pixel_bytes * area(rect);
  return bytes;
}

void Canvas::pack(const Rect& rect, std::byte* to) const {
  for_packed_rows(*this, rect, [&](const std::byte* pixels, std::size_t offset, std::size_t bytes) {
    std::memcpy(to + offset, pixels, bytes);
  });
}

void Canvas::unpack(const Rect& rect, const std::byte* from) const {
  for_packed_rows(*this, rect, [&](std::byte* pixels, std::size_t offset, std::size_t bytes) {
    std::memcpy(pixels, from + offset, bytes);
  });
}

void Canvas::clear_around(const Rect& kept, const Rect& rect) const {
  if (kept == rect) return;
  for_rows(rect, [&](int y) {
    const bool crosses = y >= kept.top && y < kept.bottom;
    const int gap_begin = crosses ? kept.left : rect.right;
    const int gap_end = crosses ? kept.right : rect.right;
    for (std::size_t plane = 0; plane < formats.size(); ++plane) {
      formats[plane].clear(at(plane, rect.left, y), gap_begin - rect.left);
      formats[plane].clear(at(plane, gap_end, y), rect.right - gap_end);
    }
  });
}

MergeRows Canvas::merge_job(const Rect& rect, const std::byte* packed, bool in_front) const {
  MergeRows job{.held_stride = size.width, .width = rect.width(), .received_in_front = in_front};
  for (std::size_t plane = 0; plane < formats.size(); ++plane) {
    job.held[plane] = at(plane, rect.left, rect.top);
    job.received[plane] = packed;
    packed += formats[plane].pixel_bytes * area(rect);
  }
  return job;
}

}  // namespace weft::composite
