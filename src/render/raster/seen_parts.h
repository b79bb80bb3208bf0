#pragma once

// What a view makes of a drawable's parts.

#include "render/raster/drawable.h"
#include "render/raster/frame_jobs.h"

namespace weft::raster {

[[nodiscard]] Lens lens_of(const View& view);

/// For Paint::radius. Lines and dots are never so thin that they could slip between samples.
[[nodiscard]] float scaled_radius(const Part& part, const View& view);

/// How far a part's fragments may lie from its elements, in pixels.
[[nodiscard]] float stroke_radius(const Part& part);

[[nodiscard]] Projection projection_of(const Part& part, const Drawable::State& drawable,
                                       const View& view);

/// The point of an element that pixel (x, y) shows, in the world, without snapping or bias.
[[nodiscard]] Vec3 point_shown(Device device, const Drawable::State& drawable,
                               const Elements& elements, std::size_t element, const View& view,
                               int x, int y);

}  // namespace weft::raster
