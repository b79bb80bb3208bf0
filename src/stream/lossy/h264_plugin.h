#pragma once

#include "stream/lossy_encoder.h"

/// What the H.264 plugin defines. It leaves `encoder` null if none of FFmpeg's works here.
extern "C" void weft_create_h264_encoder(std::unique_ptr<weft::stream::LossyEncoder>& encoder);
