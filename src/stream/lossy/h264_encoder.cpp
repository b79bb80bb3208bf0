#include "stream/lossy_encoder.h"

namespace weft::stream {

std::unique_ptr<LossyEncoder> h264_encoder() { return nullptr; }

}  // namespace weft::stream
