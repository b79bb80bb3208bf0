#pragma once

#include <mutex>
#include <string>

namespace weft::grids {

/// Held during every call to HDF5, netCDF or libcgns. None of them is thread-safe, and the last two
/// call the first. It also keeps HDF5 from printing errors.
///
/// These libraries trust some of a file's inner addresses. If one faults on them, nothing can be
/// saved, so the process ends with status 1 and a message that names `path`.
class Hdf5Turn {
 public:
  explicit Hdf5Turn(const std::string& path);
  ~Hdf5Turn();

  /// A plugin calls this first, with the mutex that all plugins share.
  static void go_by(std::recursive_mutex& mutex);

 private:
  std::lock_guard<std::recursive_mutex> lock_;
  const char* outer_path_;
};

}  // namespace weft::grids
