#include "core/error.h"
#include "io/volume/volume_readers.h"

namespace weft {

Source open_nifti(const DataSpec& spec) {
  fail("cannot read {}: this weft was built without libnifti\n  Install it and build again.",
       spec.path);
}

}  // namespace weft
