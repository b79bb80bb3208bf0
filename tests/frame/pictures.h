#pragma once

// Small scenes, and their pictures through the public interface.

#include <functional>

#include "core/geometry.h"
#include "support/support.h"
#include "weft/renderer.h"

namespace weft::test {

struct Image {
  int width = 0;
  int height = 0;
  std::vector<Rgba8> pixels;

  [[nodiscard]] Rgba8 at(int x, int y) const { return pixels[y * width + x]; }
  [[nodiscard]] Rgba8 centre() const { return at(width / 2, height / 2); }
  /// The share of the pixels that differ from the top left one.
  [[nodiscard]] double covered() const;
};

[[nodiscard]] Options options_for(Device device);
[[nodiscard]] Image render(const Scene& scene, Device device = fastest_cpu(), int ranks = 1,
                           const std::string& compositor = "auto");

/// Passes if at most `share` of the pixels differ by more than 2 in any channel.
[[nodiscard]] testing::AssertionResult same_picture(const Image& a, const Image& b,
                                                    double share = 1e-4);
[[nodiscard]] double psnr(const Image& a, const Image& b);

using Function = std::function<double(const Vec3& index)>;

/// Writes a raw file with unit spacing.
[[nodiscard]] DataSpec write_volume(const Scratch& scratch, const Index3& points,
                                    const Function& value, const std::string& type = "float32");

/// A smooth function from 0 to 100, with hills about ten cells wide.
[[nodiscard]] Function hills(unsigned seed);

/// Writes an OBJ file of triangles that cross each other, within a cube from 0 to `side`.
[[nodiscard]] DataSpec write_shards(const Scratch& scratch, int triangles, double side);

/// Writes a PLY file of triangles that each occur three times, far apart in the file and in other
/// colours, so that only their order decides what shows.
[[nodiscard]] DataSpec write_tied_faces(const Scratch& scratch);

/// Small, with one sample a pixel and no annotations.
[[nodiscard]] Scene plain_scene(const DataSpec& data, const std::vector<Layer>& layers);

/// Unlit, and from blue and clear at 45 to orange and dense at 100.
[[nodiscard]] Layer hazy_volume();

}  // namespace weft::test
