#include "io/grids/hdf5_turn.h"

#include <hdf5.h>

#include <atomic>

namespace weft::grids {
namespace {

std::atomic<std::recursive_mutex*> shared_mutex;

}  // namespace

Hdf5Turn::Hdf5Turn() : lock_(*shared_mutex) {
  // At exit, HDF5 would complain of what it leaked while reading a damaged file.
  H5dont_atexit();
  // Some builds keep this setting for each thread.
  H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
}

void Hdf5Turn::go_by(std::recursive_mutex& mutex) { shared_mutex = &mutex; }

}  // namespace weft::grids
