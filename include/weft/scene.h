#pragma once

#include <array>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "weft/data_spec.h"

namespace weft {

using Rgb = std::array<double, 3>;  ///< Each from 0 to 1.
using Range = std::array<double, 2>;

/// Whatever is left unset is chosen so that the whole scene is in view.
struct Camera {
  std::optional<Triple> position;
  std::optional<Triple> look_at;
  std::optional<Triple> up;
  std::optional<Triple> from;  ///< Without a position: the direction from the target to the eye.
  double fov = 30;             ///< Vertical, in degrees.
  bool orthographic = false;
  std::optional<double> height;  ///< Of an orthographic view, in data units.
  double zoom = 1;
  /// Degrees that the camera is then turned about `up`, anticlockwise seen from above. If it is
  /// set, the scene is framed so that it stays in view at any angle.
  std::optional<double> azimuth;

  bool operator==(const Camera&) const = default;
};

struct ColorStop {
  double value;
  Rgb color;
  bool operator==(const ColorStop&) const = default;
};

struct OpacityStop {
  double value;
  double opacity;
  bool operator==(const OpacityStop&) const = default;
};

/// A box of a two-dimensional transfer function. Later boxes cover earlier ones.
struct TransferRegion {
  Range value;
  Range gradient;  ///< Gradient magnitude, in field units per data unit.
  Rgb color;
  double opacity;
  bool operator==(const TransferRegion&) const = default;
};

/// How a layer is coloured. With nothing set: a mesh's own colours, else a fitting field or colour.
struct Coloring {
  std::optional<Rgb> solid;
  std::string field;  ///< If the data has no such field, named_color() may know the name.
  bool by_rank = false;
  std::optional<int> component;  ///< Of a vector field; unset is the magnitude.
  std::string colormap;          ///< A name from colormap_names(), or empty.
  std::vector<ColorStop> stops;  ///< A colour map of one's own, in field values, ascending.
  std::optional<Range> range;    ///< Low below high.
  bool log = false;

  bool operator==(const Coloring&) const = default;
};

/// `automatic` is a volume for a three-dimensional grid, a surface for a mesh or a flat image, and
/// rays for a lattice of fluid sites.
enum class LayerType {
  automatic,
  surface,
  slice,
  isosurface,
  volume,
  clip,
  threshold,
  glyphs,
  streamlines,
  pathlines,
  particles,
  rays
};
enum class Representation { surface, wireframe, points };
enum class VolumeMode { blend, maximum };
/// What colours a ray through a lattice: a mean along it, a value at its first fluid site, or a
/// measure of the ray itself.
enum class RayQuantity { automatic, velocity, stress, pressure, wall_stress, length, distance };
enum class FlowDirection { forward, backward, both };
/// Whether each rank that advects particles holds a part of the field, or all of it.
enum class FieldPlacement { automatic, partitioned, copied };

/// Where lines or particles start. A shape uses only the members that name it.
struct Seeds {
  /// `automatic` is upstream of a body, or else across the flow.
  enum class Shape { automatic, points, line, plane, sphere, patch };
  Shape shape = Shape::automatic;
  std::optional<int> count;          ///< All but points. Unset is what fits.
  std::vector<Triple> points;        ///< Points.
  Triple from{}, to{};               ///< Line.
  Triple center{};                   ///< Plane, sphere.
  Triple u{}, v{};                   ///< Plane: from the centre to the middles of two edges.
  double radius = 0;                 ///< Sphere, which is filled.
  std::vector<std::string> patches;  ///< Patch: names or wildcards.

  bool operator==(const Seeds&) const = default;
};

/// The top three rows of a 4x4 matrix, row by row.
using Transform = std::array<double, 12>;
inline constexpr Transform identity_transform{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0};

inline constexpr Range all_values{-std::numeric_limits<double>::infinity(),
                                  std::numeric_limits<double>::infinity()};

/// One thing to draw. Positions and distances are in the layer's data space, before `transform`.
struct Layer {
  LayerType type = LayerType::automatic;
  std::optional<DataSpec> data;  ///< Unset is the scene's.
  bool visible = true;           ///< If not, it is neither drawn nor extracted.
  Transform transform = identity_transform;
  Coloring color;
  /// Unset: surfaces are lit, slices not, volumes if `opacities` is empty.
  std::optional<bool> shade;
  /// Of an isosurface, volume or threshold: empty is the first scalar field. Of glyphs and flow:
  /// empty is the first vector field. Here and in `color`, grad(p), vorticity(U) and Q(U) name
  /// derived fields.
  std::string field;
  double opacity = 1;  ///< For a volume, a factor on its curve.
  /// The zones, regions, blocks or clouds to draw: names or wildcards; empty is all cells.
  std::vector<std::string> zones;
  /// Show a cell field by its averages at the points, or flat in each cell. Unset is what fits.
  std::optional<bool> interpolate;

  // All but volumes.
  Representation representation = Representation::surface;
  bool edges = false;
  Rgb edge_color{0.1, 0.1, 0.12};
  double line_width = 1.5;  ///< Pixels.
  double point_size = 4;    ///< Pixels.

  std::vector<std::string> patches;  ///< Surface: names or wildcards; empty is all.
  std::optional<Triple> origin;      ///< Slice, clip, glyphs: unset is the middle of the data.
  Triple normal{0, 0, 1};            ///< A clip keeps the side that this points away from.
  std::vector<double> values;        ///< Isosurface: empty is one value from the histogram.
  Range between = all_values;        ///< Threshold: the cells kept, ends included; may be infinite.
  bool invert = false;               ///< Clip, threshold: keep the other part.

  // Glyphs.
  bool on_plane = false;  ///< On the plane of `origin` and `normal`, not throughout the data.
  int count = 1000;       ///< Roughly.
  double scale = 1;       ///< A factor on the length that fits their spacing.

  // Volumes.
  VolumeMode mode = VolumeMode::blend;
  std::vector<OpacityStop> opacities;           ///< Ascending; empty is derived from the histogram.
  std::vector<OpacityStop> gradient_opacities;  ///< A factor by gradient magnitude, ascending.
  std::vector<TransferRegion> regions;          ///< If any, these replace colour map and opacities.
  std::optional<double> unit_distance;          ///< The distance over which an opacity holds.
  /// The distance between samples. Of flow: the time of a step; unset is what fits the cells.
  std::optional<double> step;

  // Rays through a lattice, which also take `unit_distance`.
  RayQuantity show = RayQuantity::automatic;  ///< `color` may name the field that holds it.
  double fog = 0;  ///< From 0 to 1: how much of the lattice's far end fades away.

  // Streamlines and pathlines.
  Seeds seeds;
  std::optional<double> duration;  ///< Each way, in the field's time unit. Unset is what fits.
  std::optional<FlowDirection> direction;  ///< Unset is forward, or what fits automatic seeds.
  std::optional<double> radius;  ///< Of lit tubes. Unset or 0 is lines, unless `tubes` is set.
  bool tubes = false;            ///< Without a radius: tubes of one that fits the data.

  // Particles.
  std::vector<Seeds> emitters;  ///< Each emits its seeds at every step. Empty is one automatic.
  int lifetime = 150;           ///< Steps.
  std::optional<int> pool;      ///< The most particles alive at once. Unset is room for all.
  /// How many steps they have taken. Unset is one lifetime, and lets a LiveRenderer's move on.
  std::optional<int> steps;
  int advecting_ranks = 0;  ///< Ranks that only advect. With 0, those that draw do it.
  FieldPlacement field_placement = FieldPlacement::automatic;
  std::optional<int> steps_ahead;  ///< Steps in one message from advecting ranks.

  bool operator==(const Layer&) const = default;
};

struct TimeChoice {
  enum class Kind { last, first, all, value };
  Kind kind = Kind::last;
  double value = 0;  ///< The nearest time that the data has is taken.
  bool operator==(const TimeChoice&) const = default;
};

struct Scene {
  DataSpec data;  ///< The path may be empty if every layer has its own data.
  TimeChoice time;
  std::array<int, 2> size{1920, 1080};
  std::optional<int> samples;  ///< Anti-aliasing samples a pixel; unset is 1 with a volume, else 4.
  Rgb background{1, 1, 1};
  bool transparent = false;  ///< Leave the background out and keep alpha.
  bool annotations = true;
  Camera camera;
  /// Unset is one fitting layer: a volume for a grid, a surface for a mesh or a flat image.
  std::optional<std::vector<Layer>> layers;

  bool operator==(const Scene&) const = default;
};

/// Throws an Error that names the first value that is out of range or contradicts another.
void validate(const Scene& scene);

/// Reads and validates a scene file. Paths in it are taken relative to the file.
[[nodiscard]] Scene load_scene(const std::string& path);

/// Writes a scene file that load_scene() turns back into `scene`.
void save_scene(const Scene& scene, const std::string& path);

/// Reads and validates a scene file's text. Paths stay as they are.
[[nodiscard]] Scene scene_from_json(std::string_view text);

/// Validates, and writes what differs from the defaults. Paths stay as they are.
[[nodiscard]] std::string scene_to_json(const Scene& scene);

/// The scene's data and that of its layers, each once.
[[nodiscard]] std::vector<DataSpec> data_of(const Scene& scene);

/// Each may also be given with "_r" appended, which reverses it.
[[nodiscard]] std::vector<std::string> colormap_names();

/// The colour for a name such as "red", or for "#rgb" or "#rrggbb".
[[nodiscard]] std::optional<Rgb> named_color(std::string_view name);

/// Sets `from` and `up` for a standard view such as "+x", "top" or "iso". Throws for other names.
void set_standard_view(Camera& camera, std::string_view name);

}  // namespace weft
