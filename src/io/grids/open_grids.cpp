#include "io/grids/open_grids.h"

#include <algorithm>
#include <cstdlib>

#include "io/input_file.h"
#include "io/plugin.h"
#include "io/volume/file_names.h"
#include "io/volume/header_text.h"
#include "weft/process.h"

namespace weft {
namespace {

grids::Hdf5Terms hdf5_terms;

Source open_on_hdf5(const std::string& plugin, const std::string& library,
                    const std::string& path) {
  const InputFile readable(path);
  void* entry = plugin_entry(plugin, "weft_open_grid", library, "read " + path);
  Source source;
  reinterpret_cast<decltype(&weft_open_grid)>(entry)(path, hdf5_terms, source);
  return source;
}

}  // namespace

void claim_process() {
  hdf5_terms.owns_process = true;
  // HDF5's file locks fail on many cluster file systems, and would shut out a running solver.
  setenv("HDF5_USE_FILE_LOCKING", "FALSE", 0);
}

Source open_vtkhdf(const DataSpec& spec) { return open_on_hdf5("vtkhdf", "HDF5", spec.path); }

Source open_exodus(const DataSpec& spec) {
  return open_on_hdf5("exodus", "netCDF or HDF5", spec.path);
}

Source open_cgns(const DataSpec& spec) {
  return open_on_hdf5("cgns", "libcgns or HDF5", spec.path);
}

bool is_numbered_exodus(const std::string& path) {
  std::string_view stem(path.data(), path.find_last_not_of(".0123456789") + 1);
  if (stem.ends_with("-s")) stem.remove_suffix(2);
  const auto ends_in = [&](std::string_view name) {
    return std::ranges::any_of(words_of(exodus_extensions), [&](std::string_view extension) {
      return has_extension(name, extension);
    });
  };
  // The 2 of .ex2 went with the numbers.
  return ends_in(stem) || ends_in(std::string_view(path).substr(0, stem.size() + 1));
}

}  // namespace weft
