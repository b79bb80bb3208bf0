#pragma once

#include "io/source.h"

namespace weft {

/// By its first bytes, as extracted properties are often named .dat.
[[nodiscard]] bool looks_like_hemelb(const std::string& path);

/// Extracted properties (.xtr) or a geometry (.gmy), whatever the name says.
[[nodiscard]] Source open_hemelb(const DataSpec& spec);

namespace hemelb {

[[nodiscard]] std::unique_ptr<CellSource> open_extracted(const DataSpec& spec);
[[nodiscard]] std::unique_ptr<CellSource> open_geometry(const DataSpec& spec);

/// For CellHeader::lattice. What the spec gives replaces what the file says.
[[nodiscard]] Affine site_centres(const DataSpec& spec, double voxel_size, const Vec3& origin);

/// Where share `part` of `parts` begins among `count` things.
[[nodiscard]] inline std::uint64_t start_of_share(std::uint64_t count, int part, int parts) {
  return count / parts * part + count % parts * part / parts;
}

}  // namespace hemelb
}  // namespace weft
