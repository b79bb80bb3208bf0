#pragma once

#include "frame/layer_paint.h"

namespace weft {

struct ParticleSource;

/// A FieldChoice that holds at any time: derived fields are numbered anew at each.
struct NamedChoice {
  std::string name;
  Association association;
  int component;
  bool as_point_scalars;

  bool operator==(const NamedChoice&) const = default;
};

[[nodiscard]] NamedChoice name_of(const Dataset& data, const FieldChoice& choice);

/// This rank's geometry of a layer that is not a volume. It serves any look.
struct Shape {
  std::shared_ptr<const Mesh> mesh;
  Layer chosen;  ///< With the defaults that the geometry was made with.
  std::optional<NamedChoice> carried;
  bool own_colors = false;
  std::shared_ptr<const ParticleSource> particles;  ///< If set, the mesh is empty.
  /// Where the colours of the carried vectors' length end by default, if that is below the longest.
  double telling_length = infinity;

  /// Whether it carries what `paint` needs.
  [[nodiscard]] bool takes(const Dataset& data, const LayerPaint& paint) const;
};

/// On the session's device, or on the host if it does not fit there. Collective.
[[nodiscard]] Shape shape_of(const Session& session, PlacedLayer placed, const LayerPaint& paint,
                             LoadedFields& loaded);

}  // namespace weft
