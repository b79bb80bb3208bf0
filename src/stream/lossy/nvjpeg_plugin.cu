#include <nvjpeg.h>

#include "core/buffer.h"
#include "core/error.h"
#include "core/gpu.h"
#include "io/picture/yuv.h"
#include "stream/lossy/gpu_jpeg.h"

namespace weft::stream {
namespace {

void check(nvjpegStatus_t status) {
  if (status != NVJPEG_STATUS_SUCCESS)
    fail("cannot encode a frame as JPEG: nvJPEG's status is {}", static_cast<int>(status));
}

template <class Handle>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, nvjpegStatus_t (*)(Handle)>;

/// All work is on the calling thread's stream. The frame has been drawn.
class NvJpeg : public GpuJpeg {
 public:
  explicit NvJpeg(int number) : gpu_(number) {
    gpu::use(gpu_);
    nvjpegHandle_t library = nullptr;
    check(nvjpegCreateSimple(&library));
    library_.reset(library);
    nvjpegEncoderState_t state = nullptr;
    check(nvjpegEncoderStateCreate(library, &state, gpu::stream()));
    state_.reset(state);
    nvjpegEncoderParams_t settings = nullptr;
    check(nvjpegEncoderParamsCreate(library, &settings, gpu::stream()));
    settings_.reset(settings);
    check(nvjpegEncoderParamsSetSamplingFactors(settings, NVJPEG_CSS_420, gpu::stream()));
  }

  void compress(const FrameView& frame, int quality, std::span<JpegTile> tiles) override {
    gpu::use(gpu_);
    check(nvjpegEncoderParamsSetQuality(settings_.get(), quality, gpu::stream()));
    const YuvPlanes planes = to_yuv(frame);
    for (JpegTile& tile : tiles) compress(planes, tile);
  }

 private:
  /// nvJPEG takes no pixels of four bytes.
  YuvPlanes to_yuv(const FrameView& frame) {
    const int stride = (frame.size.width + yuv_row_pixels - 1) / yuv_row_pixels * yuv_row_pixels;
    const std::size_t quarter = std::size_t(stride / 2) * ((frame.size.height + 1) / 2);
    yuv_.ensure(Device::cuda, 6 * quarter);
    std::uint8_t* start = yuv_.data();
    const YuvPlanes planes{start, start + 4 * quarter, start + 5 * quarter, stride, stride / 2};
    convert_to_yuv(Device::cuda, frame.color_on_gpu, frame.size, jpeg_matrix, planes);
    return planes;
  }

  void compress(const YuvPlanes& planes, JpegTile& tile) {
    const Rect& place = tile.place;
    const std::size_t luma_stride = planes.luma_stride, chroma_stride = planes.chroma_stride;
    const std::size_t luma = place.top * luma_stride + place.left;
    const std::size_t chroma = place.top / 2 * chroma_stride + place.left / 2;
    const nvjpegImage_t image{{planes.luma + luma, planes.blue + chroma, planes.red + chroma},
                              {luma_stride, chroma_stride, chroma_stride}};
    check(nvjpegEncodeYUV(library_.get(), state_.get(), settings_.get(), &image, NVJPEG_CSS_420,
                          place.width(), place.height(), gpu::stream()));
    std::size_t size = 0;
    check(
        nvjpegEncodeRetrieveBitstream(library_.get(), state_.get(), nullptr, &size, gpu::stream()));
    gpu::finish();
    tile.jpeg.resize(size);
    auto* to = reinterpret_cast<unsigned char*>(tile.jpeg.data());
    check(nvjpegEncodeRetrieveBitstream(library_.get(), state_.get(), to, &size, gpu::stream()));
    gpu::finish();
  }

  int gpu_;
  Owned<nvjpegHandle_t> library_{nullptr, nvjpegDestroy};
  Owned<nvjpegEncoderState_t> state_{nullptr, nvjpegEncoderStateDestroy};
  Owned<nvjpegEncoderParams_t> settings_{nullptr, nvjpegEncoderParamsDestroy};
  Buffer<std::uint8_t> yuv_;
};

}  // namespace
}  // namespace weft::stream

void weft_create_gpu_jpeg(const weft::Rgba8* pixels,
                          std::unique_ptr<weft::stream::GpuJpeg>& encoder) {
  cudaPointerAttributes place{};
  if (const cudaError_t status = cudaPointerGetAttributes(&place, pixels); status != cudaSuccess)
    weft::fail("cannot encode on the GPU: {}", cudaGetErrorString(status));
  encoder = std::make_unique<weft::stream::NvJpeg>(place.device);
}
