#pragma once

#include "frame/placed_layer.h"

namespace weft {

enum class LineForm {
  drawn,      ///< Lines or tubes, as the layer says, on the session's device.
  extracted,  ///< The same on the host, with integration times.
  polylines,  ///< Lines with those, one for every seed, whose segments have its number.
};

/// This rank's share of a layer of streamlines or pathlines: whole lines, in the order of their
/// seeds. The `carried` fields come first, with all their components. Writes the defaults that it
/// chose into the layer. Collective.
[[nodiscard]] Mesh flow_lines(const Session& session, PlacedLayer& placed,
                              std::span<const FieldChoice> carried, LineForm form);

/// The highest speed worth a colour of its own, as a few fast places would leave the rest all in
/// one. Infinite unless `field` is the layer's own, and steady. Collective.
[[nodiscard]] double telling_speed(const Session& session, const PlacedLayer& placed,
                                   std::size_t field);

}  // namespace weft
