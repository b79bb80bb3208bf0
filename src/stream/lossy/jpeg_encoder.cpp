// The format is in docs/streams.md.

#include <turbojpeg.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <optional>

#include "core/error.h"
#include "core/parallel.h"
#include "io/plugin.h"
#include "stream/lossy/gpu_jpeg.h"
#include "stream/lossy_encoder.h"

namespace weft::stream {
namespace {

/// Each tile costs 600 bytes of tables and a call in the browser, so they are few and wide.
constexpr int band_rows = 128;
/// JPEG's unit. Tiles on its grid replace all the ringing of what they cover.
constexpr int block = 16;

/// JPEG's quantisers in percent of its standard tables: those of quality 90 and 15.
constexpr double finest = 20, coarsest = 333;

int quality_of(double coarseness) {
  return static_cast<int>(std::lround(coarseness > 100 ? 5000 / coarseness : 100 - coarseness / 2));
}

/// The blocks of `band` around what differs from `shown`, which then takes those pixels.
Rect take_changes(const FrameView& frame, Rect band, std::span<Rgba8> shown) {
  Rect changed;
  for (int y = band.top; y < band.bottom; ++y) {
    const Rgba8* now = &frame.color[std::size_t(y) * band.right];
    Rgba8* before = &shown[std::size_t(y) * band.right];
    const auto end_of = [&](int x) { return std::min(x + block, band.right); };
    const auto same = [&](int x) {
      return std::memcmp(now + x, before + x, (end_of(x) - x) * sizeof(Rgba8)) == 0;
    };
    int left = 0, last = (band.right - 1) / block * block;
    while (left <= last && same(left)) left += block;
    if (left > last) continue;
    while (same(last)) last -= block;
    std::copy(now + left, now + end_of(last), before + left);
    const int top = y / block * block;
    changed = changed.joined({left, top, end_of(last), std::min(top + block, band.bottom)});
  }
  return changed;
}

void compress_on_cpu(const FrameView& frame, int quality, JpegTile& tile) {
  const Rect& place = tile.place;
  const std::unique_ptr<void, decltype(&tjDestroy)> encoder(tjInitCompress(), tjDestroy);
  unsigned long size = tjBufSize(place.width(), place.height(), TJSAMP_420);
  const auto room = std::make_unique_for_overwrite<std::byte[]>(size);
  auto* to = reinterpret_cast<unsigned char*>(room.get());
  const Rgba8& first = frame.color[std::size_t(place.top) * frame.size.width + place.left];
  if (tjCompress2(encoder.get(), &first.r, place.width(), frame.size.width * int{sizeof(Rgba8)},
                  place.height(), TJPF_RGBX, &to, &size, TJSAMP_420, quality,
                  TJFLAG_NOREALLOC | TJFLAG_ACCURATEDCT) != 0)
    fail("cannot encode a frame as JPEG: {}", tjGetErrorStr2(encoder.get()));
  tile.jpeg.assign(room.get(), room.get() + size);
}

/// Null if this build or this machine lacks nvJPEG.
std::unique_ptr<GpuJpeg> load_gpu_jpeg(const Rgba8* pixels) try {
  void* entry = plugin_entry("nvjpeg", "weft_create_gpu_jpeg", "nvJPEG", "encode on the GPU");
  std::unique_ptr<GpuJpeg> encoder;
  reinterpret_cast<decltype(&weft_create_gpu_jpeg)>(entry)(pixels, encoder);
  return encoder;
} catch (const Error&) {
  return nullptr;
}

class JpegEncoder : public LossyEncoder {
 public:
  void encode(const FrameView& frame, std::size_t budget, Bytes& out) override {
    Rgba8 fill{};
    if (frame.size != size_) {
      size_ = frame.size;
      fill = frame.color.front();  // Most often the background, which then needs no tiles.
      shown_.assign(size_.pixels(), fill);
      fill.a = 1;
    }
    append(fill, out);

    std::vector<JpegTile> tiles = changed_tiles(frame);
    if (tiles.empty()) return;
    if (frame.color_on_gpu && !gpu_) gpu_ = load_gpu_jpeg(frame.color_on_gpu);
    on_gpu_ = frame.color_on_gpu && *gpu_;
    fit(frame, static_cast<double>(std::max<std::size_t>(budget, 1)), tiles);
    for (const JpegTile& tile : tiles) {
      append(static_cast<std::uint16_t>(tile.place.left), out);
      append(static_cast<std::uint16_t>(tile.place.top), out);
      append(static_cast<std::uint32_t>(tile.jpeg.size()), out);
      out.insert(out.end(), tile.jpeg.begin(), tile.jpeg.end());
    }
  }

  [[nodiscard]] std::string name() const override {
    return on_gpu_ ? "JPEG (nvJPEG)" : "JPEG (libjpeg-turbo)";
  }

 private:
  std::vector<JpegTile> changed_tiles(const FrameView& frame) {
    std::vector<JpegTile> tiles((size_.height + band_rows - 1) / band_rows);
    parallel_for(std::ssize(tiles), 1, [&](std::int64_t begin, std::int64_t end) {
      for (auto i = static_cast<int>(begin); i < end; ++i) {
        const Rect band{0, i * band_rows, size_.width, (i + 1) * band_rows};
        tiles[i].place = take_changes(frame, band.within(Rect::of(size_)), shown_);
      }
    });
    std::erase_if(tiles, [](const JpegTile& tile) { return tile.place.empty(); });
    return tiles;
  }

  /// One frame's size sets the quality of the next. Only a bad miss is coded again.
  void fit(const FrameView& frame, double budget, std::vector<JpegTile>& tiles) {
    for (;;) {
      compress(frame, quality_of(coarseness_), tiles);
      double share = 0;
      for (const JpegTile& tile : tiles) share += static_cast<double>(tile.jpeg.size()) / budget;
      const bool again = share > 1.3 && coarseness_ < coarsest;
      // Sizes go roughly with the inverse root of the quantisers.
      coarseness_ = std::clamp(coarseness_ * std::max(share * share, 0.5), finest, coarsest);
      if (!again) return;
    }
  }

  void compress(const FrameView& frame, int quality, std::vector<JpegTile>& tiles) {
    if (on_gpu_) return (*gpu_)->compress(frame, quality, tiles);
    parallel_for(std::ssize(tiles), 1, [&](std::int64_t begin, std::int64_t end) {
      for (std::int64_t i = begin; i < end; ++i) compress_on_cpu(frame, quality, tiles[i]);
    });
  }

  Extent size_;
  std::vector<Rgba8> shown_;  ///< The pixels that the client's picture stands for.
  double coarseness_ = finest;
  std::optional<std::unique_ptr<GpuJpeg>> gpu_;  ///< Once it has been looked for.
  bool on_gpu_ = false;
};

}  // namespace

std::unique_ptr<LossyEncoder> jpeg_encoder() { return std::make_unique<JpegEncoder>(); }

}  // namespace weft::stream
