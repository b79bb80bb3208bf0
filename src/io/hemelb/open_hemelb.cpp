#include "io/hemelb/open_hemelb.h"

#include <cmath>

#include "io/hemelb/xdr.h"
#include "io/input_file.h"

namespace weft {
namespace {

bool has_hemelb_magic(const std::string& head) {
  return head.size() >= 4 && hemelb::XdrCursor(head, "").next() == hemelb::magic;
}

}  // namespace

bool looks_like_hemelb(const std::string& path) {
  return has_hemelb_magic(InputFile(path).head(4));
}

Source open_hemelb(const DataSpec& spec) {
  const std::string head = InputFile(spec.path).head(8);
  if (head.empty()) fail("{} is empty", spec.path);
  if (head.size() < 8) fail("{} is cut short: it ends within its header", spec.path);
  if (!has_hemelb_magic(head))
    fail("{} is not a HemeLB file: it does not start with 'hlb!'", spec.path);
  switch (hemelb::XdrCursor(std::string_view(head).substr(4), "").next()) {
    case hemelb::extracted_magic: return hemelb::open_extracted(spec);
    case hemelb::geometry_magic: return hemelb::open_geometry(spec);
    case hemelb::offsets_magic:
      fail("{} only says where HemeLB's ranks wrote\n  Name the .xtr file beside it.", spec.path);
    default:
      fail("{} is a HemeLB file, but neither extracted properties (.xtr) nor a geometry (.gmy)",
           spec.path);
  }
}

Affine hemelb::site_centres(const DataSpec& spec, double voxel_size, const Vec3& origin) {
  const Vec3 spacing = spec.spacing ? to_vec(*spec.spacing) : Vec3{1, 1, 1} * voxel_size;
  const Vec3 first = spec.origin ? to_vec(*spec.origin) : origin;
  for (int axis = 0; axis < 3; ++axis) {
    if (!(spacing[axis] > 1e-80 && spacing[axis] < 1e80))
      fail("{}: its voxel size cannot be {}\n  Give one with --spacing.", spec.path, spacing[axis]);
    if (!(std::abs(first[axis]) < 1e12 * spacing[axis]))
      fail("{}: its origin cannot be at {} with a voxel size of {}\n  Give one with --origin.",
           spec.path, first[axis], spacing[axis]);
  }
  return Affine::scaling(spacing, first);
}

}  // namespace weft
