#include "io/picture/yuv.h"

#include "core/launch.h"

namespace weft {

void convert_to_yuv(Device device, const Rgba8* pixels, Extent size, const YuvMatrix& matrix,
                    const YuvPlanes& planes) {
  const int item_width = 2 * lane_count(device);
  const int items_a_row = (size.width + item_width - 1) / item_width;
  launch(device, YuvJob{pixels, size, items_a_row, matrix, planes},
         std::int64_t{items_a_row} * ((size.height + 1) / 2), 65536 / item_width);
}

}  // namespace weft
