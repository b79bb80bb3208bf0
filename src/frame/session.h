#pragma once

#include <string>

#include "core/device.h"
#include "io/source.h"
#include "weft/renderer.h"

namespace weft {

/// What all parts of one rank's renderer share.
struct Session {
  Communicator& ranks;
  Options options;
  Device device = fastest_cpu();
  double load_ms = 0;  ///< Spent reading data so far.

  void note(std::string_view text) const {
    if (ranks.is_root() && options.on_note) options.on_note(text);
  }
  void report(std::string_view task, double fraction) const {
    if (ranks.is_root() && options.on_progress) options.on_progress(task, fraction);
  }
};

}  // namespace weft
