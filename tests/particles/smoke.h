#pragma once

#include "flow/flows.h"

namespace weft::test {

/// Forty particles a step from a ball near the middle of a flow's cube.
inline Layer smoke(int lifetime = 20) {
  return {.type = LayerType::particles,
          .step = 0.05,
          .emitters = {{.shape = Seeds::Shape::sphere,
                        .count = 40,
                        .center = {0.3, 0.1, 0},
                        .radius = 0.3}},
          .lifetime = lifetime};
}

inline Layer smoke_from(const Triple& point, int lifetime = 20) {
  Layer layer = smoke(lifetime);
  layer.emitters = {{.shape = Seeds::Shape::points, .points = {point}}};
  return layer;
}

inline Vec3 along_x(const Vec3&) { return {1, 0, 0}; }

/// A hundred pixels for the cube's side.
inline Scene from_above(const DataSpec& data, const std::vector<Layer>& layers) {
  Scene scene = plain_scene(data, layers);
  scene.size = {100, 100};
  scene.camera = {.position = {{0, 0, 5}},
                  .look_at = {{0, 0, 0}},
                  .up = {{0, 1, 0}},
                  .orthographic = true,
                  .height = 2};
  return scene;
}

struct Placement {
  int ranks = 1;
  int advecting = 0;
  FieldPlacement field = FieldPlacement::partitioned;
  int steps_ahead = 1;

  [[nodiscard]] Scene of(Scene scene) const {
    for (Layer& layer : *scene.layers)
      if (layer.type == LayerType::particles) {
        layer.advecting_ranks = advecting;
        layer.field_placement = field;
        layer.steps_ahead = steps_ahead;
      }
    return scene;
  }
};

inline std::ostream& operator<<(std::ostream& out, const Placement& placement) {
  return out << placement.advecting << " of " << placement.ranks << " ranks advect, "
             << (placement.field == FieldPlacement::copied ? "copied, " : "partitioned, ")
             << placement.steps_ahead << " ahead";
}

inline const std::array placements{Placement{3}, Placement{3, 0, FieldPlacement::copied},
                                   Placement{3, 1, FieldPlacement::automatic, 3},
                                   Placement{4, 3, FieldPlacement::partitioned, 2},
                                   Placement{5, 2, FieldPlacement::copied, 8}};

inline Image image_of(const Picture& picture) {
  return {picture.width, picture.height, {picture.pixels.begin(), picture.pixels.end()}};
}

}  // namespace weft::test
