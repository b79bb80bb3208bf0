#pragma once

#include "serve/messages.h"

namespace weft::serve {

/// A scene whose layers have ids, by which several people can edit it at once.
struct Draft {
  Scene scene;
  std::vector<LayerId> ids;
  LayerId last_id = 0;

  /// Throws if there is no such layer.
  [[nodiscard]] std::size_t index_of(LayerId id) const;
  /// Gives every layer a new id.
  void set_layers(std::vector<Layer> layers);
};

/// If the edit sets a layer's `steps` to "now", puts `steps` in its place and returns true.
[[nodiscard]] bool fill_in_steps(message::Edit& edit, std::int64_t steps);

/// Throws if the result would be invalid, or would name data that is not `allowed`.
[[nodiscard]] Draft edited(Draft draft, const message::Edit& edit,
                           const std::vector<DataSpec>& allowed);

}  // namespace weft::serve
