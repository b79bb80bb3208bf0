#pragma once

#include <functional>
#include <mutex>
#include <optional>
#include <string>

#include "io/grids/spin_alarm.h"

namespace weft::grids {

/// What all plugins on HDF5 share.
struct Hdf5Terms {
  std::recursive_mutex mutex;
  bool owns_process = false;  ///< See claim_process().
};

/// Held during every call to HDF5, netCDF or libcgns. None of them is thread-safe, and the last two
/// call the first. It also keeps HDF5 from printing errors meanwhile.
///
/// These libraries trust some of a file's inner addresses. If one faults or loops on them, nothing
/// can be saved, so a process that is weft's own ends with status 1 and a message that names
/// `path`.
class Hdf5Turn {
 public:
  explicit Hdf5Turn(const std::string& path);
  ~Hdf5Turn();

  /// A plugin calls this first.
  static void go_by(Hdf5Terms& terms);

 private:
  std::lock_guard<std::recursive_mutex> lock_;
  const char* outer_path_;
  std::function<void()> restore_errors_;
  std::optional<SpinAlarm> alarm_;
};

}  // namespace weft::grids
