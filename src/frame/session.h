#pragma once

#include <string>

#include "core/device.h"
#include "core/trace.h"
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

/// Counts its lifetime as time spent reading.
class Loading {
 public:
  explicit Loading(Session& session) : session_(session), span_("load") {}
  Loading(const Loading&) = delete;
  Loading& operator=(const Loading&) = delete;
  ~Loading() { session_.load_ms += span_.milliseconds(); }

 private:
  Session& session_;
  TraceSpan span_;
};

}  // namespace weft
