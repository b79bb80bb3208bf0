#pragma once

#include <memory>
#include <optional>

#include "data/cell_mesh.h"
#include "image/partial_image.h"
#include "render/color_scale.h"
#include "render/lattice/block_bins.h"
#include "render/lattice/ray_image.h"

namespace weft {

/// A scalar for each of a rank's sites, on the device that casts.
struct SiteField {
  std::shared_ptr<const CellValues> field;  ///< Null for none.
  int component = magnitude;
};

/// How merged rays become colours. The same on all ranks.
struct RayStyle {
  Affine to_scene;       ///< From the lattice's space.
  double thickness = 1;  ///< SiteLattice's, in the scene.
  RayTint tint = RayTint::summed_color;
  ColorScale scale;  ///< For the other tints; distances are in the scene.
  bool shade = true;
  double fog = 0;
  double opacity = 1;
  std::optional<double> unit_distance;  ///< Over which the opacity holds, in the scene.
};

/// One rank's sites with all that rays take of them. Several threads may cast at once.
class RaySubject {
 public:
  RaySubject(Device device, std::shared_ptr<const SiteLattice> lattice, RayStyle style);

  // Each at most `most_ray_fields` times.
  /// Rays take this at their first site.
  void add_value(SiteField values);
  /// Rays sum this up. Sites whose value is not finite count for nothing.
  void add_color(const SiteField& values, const ColorScale& scale);

  [[nodiscard]] const SiteLattice& lattice() const { return *lattice_; }
  [[nodiscard]] const RayStyle& style() const { return style_; }

  /// Rays end at `opaque`, if there is one. `bins` is only room to work in.
  void cast(const View& view, const DepthImage* opaque, BlockBins& bins, RayImage& image) const;

 private:
  Device device_;
  std::shared_ptr<const SiteLattice> lattice_;
  RayStyle style_;
  Buffer<std::int32_t> slots_on_gpu_, normals_on_gpu_;
  std::vector<SiteField> values_;
  std::vector<Buffer<std::int32_t>> colors_;
};

/// Colours merged rays. `among_others` makes the fluid translucent, unless the style has a unit
/// distance, so that what lies in it shows.
void show_rays(Device device, const RayStyle& style, bool among_others, RayImage& rays,
               BlendImage& image);

}  // namespace weft
