#include <turbojpeg.h>

#include <memory>

#include "core/error.h"
#include "io/picture/encoders.h"

namespace weft {

void encode_jpeg(const Picture& picture, const ByteSink& write) {
  // Colour is the data here, so it keeps its full resolution.
  constexpr int subsampling = TJSAMP_444;
  constexpr int quality = 95;

  const std::unique_ptr<void, decltype(&tjDestroy)> encoder(tjInitCompress(), tjDestroy);
  unsigned char* bytes = nullptr;
  unsigned long size = 0;
  const int status = tjCompress2(
      encoder.get(), reinterpret_cast<const unsigned char*>(picture.pixels.data()), picture.width,
      0, picture.height, TJPF_RGBX, &bytes, &size, subsampling, quality, TJFLAG_ACCURATEDCT);
  const std::unique_ptr<unsigned char, decltype(&tjFree)> owner(bytes, tjFree);
  if (status != 0) fail("cannot encode the picture as JPEG: {}", tjGetErrorStr2(encoder.get()));
  write(std::as_bytes(std::span(bytes, size)));
}

}  // namespace weft
