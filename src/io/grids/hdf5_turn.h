#pragma once

#include <mutex>

namespace weft::grids {

/// Held during every call to HDF5, netCDF or libcgns. None of them is thread-safe, and the last two
/// call the first. It also keeps HDF5 from printing errors.
class Hdf5Turn {
 public:
  Hdf5Turn();

  /// A plugin calls this first, with the mutex that all plugins share.
  static void go_by(std::recursive_mutex& mutex);

 private:
  std::lock_guard<std::recursive_mutex> lock_;
};

}  // namespace weft::grids
