// libpng and libspng are tied to zlib, which takes as long as drawing the picture. So rows are
// filtered here and deflated by ISA-L, a band at a time to stay in the cache.

#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <memory>
#include <utility>
#include <vector>

#include "core/error.h"
#include "io/picture/encoders.h"

namespace weft {
namespace {

using Bytes = std::vector<std::uint8_t>;

void append_big_endian(Bytes& bytes, std::uint32_t value) {
  for (const int shift : {24, 16, 8, 0}) bytes.push_back(static_cast<std::uint8_t>(value >> shift));
}

void write_chunk(const ByteSink& write, std::string_view type, std::span<const std::uint8_t> data) {
  Bytes chunk;
  chunk.reserve(data.size() + 12);
  append_big_endian(chunk, static_cast<std::uint32_t>(data.size()));
  std::ranges::copy(type, std::back_inserter(chunk));
  chunk.insert(chunk.end(), data.begin(), data.end());
  append_big_endian(chunk, crc32_gzip_refl(0, chunk.data() + 4, chunk.size() - 4));
  write(std::as_bytes(std::span(chunk)));
}

void write_header(const ByteSink& write, Extent size, bool with_alpha) {
  constexpr std::uint8_t bit_depth = 8;
  const std::uint8_t color_type = with_alpha ? 6 : 2;
  Bytes header;
  append_big_endian(header, size.width);
  append_big_endian(header, size.height);
  for (const std::uint8_t byte : std::array<std::uint8_t, 5>{bit_depth, color_type, 0, 0, 0})
    header.push_back(byte);
  write(std::as_bytes(std::span(std::string_view("\x89PNG\r\n\x1a\n"))));
  write_chunk(write, "IHDR", header);
}

/// PNG's "Up" filter, which on rendered pictures comes within 3% of choosing the best for each row.
/// Writes up to one byte past the row's end.
void filter_row(const Rgba8* row, const Rgba8* above, int width, int channels, std::uint8_t* out) {
  using Pixel = std::uint8_t __attribute__((vector_size(4)));
  constexpr std::uint8_t up_filter = 2;
  *out++ = up_filter;
  for (int x = 0; x < width; ++x, out += channels) {
    Pixel here;
    Pixel there;
    std::memcpy(&here, row + x, sizeof here);
    std::memcpy(&there, above + x, sizeof there);
    here -= there;
    std::memcpy(out, &here, sizeof here);
  }
}

/// One zlib stream, written as IDAT chunks.
class Deflater {
 public:
  explicit Deflater(const ByteSink& write) : write_(write) {
    isal_deflate_init(stream_.get());
    stream_->gzip_flag = IGZIP_ZLIB;
    stream_->level = 2;
    stream_->level_buf = workspace_.data();
    stream_->level_buf_size = static_cast<std::uint32_t>(workspace_.size());
  }

  void add(std::span<std::uint8_t> bytes, bool last) {
    stream_->next_in = bytes.data();
    stream_->avail_in = static_cast<std::uint32_t>(bytes.size());
    stream_->end_of_stream = last;
    while (last ? stream_->internal_state.state != ZSTATE_END : stream_->avail_in > 0) {
      stream_->next_out = output_.data();
      stream_->avail_out = static_cast<std::uint32_t>(output_.size());
      const int status = isal_deflate(stream_.get());
      if (status != COMP_OK) fail("cannot encode the picture as PNG: ISA-L error {}", status);
      const std::size_t made = output_.size() - stream_->avail_out;
      if (made > 0) write_chunk(write_, "IDAT", std::span(output_).first(made));
    }
  }

 private:
  const ByteSink& write_;
  std::unique_ptr<isal_zstream> stream_ = std::make_unique<isal_zstream>();
  Bytes workspace_ = Bytes(ISAL_DEF_LVL2_DEFAULT);
  Bytes output_ = Bytes(std::size_t{1} << 16);
};

class PngEncoder final : public RowEncoder {
 public:
  PngEncoder(Extent size, bool with_alpha, ByteSink write)
      : write_(std::move(write)),
        channels_(with_alpha ? 4 : 3),
        rows_left_(size.height),
        above_(size.width) {
    write_header(write_, size, with_alpha);
  }

  void add(const Picture& rows) override {
    constexpr int band_rows = 32;
    const std::size_t width = rows.width;
    const std::size_t row_bytes = 1 + width * channels_;
    band_.resize(band_rows * row_bytes + 1);
    for (int top = 0; top < rows.height; top += band_rows) {
      const int count = std::min(band_rows, rows.height - top);
      for (int y = top; y < top + count; ++y) {
        const Rgba8* row = &rows.pixels[y * width];
        filter_row(row, y > 0 ? row - width : above_.data(), rows.width, channels_,
                   &band_[(y - top) * row_bytes]);
      }
      rows_left_ -= count;
      deflater_.add(std::span(band_).first(count * row_bytes), rows_left_ == 0);
    }
    std::ranges::copy(rows.pixels.last(width), above_.begin());
    if (rows_left_ == 0) write_chunk(write_, "IEND", {});
  }

 private:
  ByteSink write_;
  int channels_;
  int rows_left_;
  std::vector<Rgba8> above_;
  Bytes band_;
  Deflater deflater_{write_};
};

}  // namespace

std::unique_ptr<RowEncoder> png_encoder(Extent size, bool with_alpha, ByteSink write) {
  return std::make_unique<PngEncoder>(size, with_alpha, std::move(write));
}

}  // namespace weft
