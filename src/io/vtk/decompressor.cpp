#include "io/vtk/decompressor.h"

#include <isa-l/igzip_lib.h>
#include <lz4.h>
#include <lzma.h>

#include <algorithm>
#include <climits>
#include <new>

namespace weft {
namespace {

/// ISA-L and liblzma name their buffers alike.
template <class Stream, class Run>
auto run_stream(Stream& stream, std::span<std::byte>& in, std::span<std::byte>& out, Run run) {
  stream.next_in = reinterpret_cast<std::uint8_t*>(in.data());
  stream.avail_in = in.size();
  stream.next_out = reinterpret_cast<std::uint8_t*>(out.data());
  stream.avail_out = out.size();
  const auto status = run(&stream);
  // After an error, ISA-L's counts may have wrapped below 0.
  in = in.last(std::min<std::size_t>(stream.avail_in, in.size()));
  out = out.last(std::min<std::size_t>(stream.avail_out, out.size()));
  return status;
}

class Zlib : public Decompressor {
 public:
  void start_block() override {
    isal_inflate_init(&stream_);
    stream_.crc_flag = ISAL_ZLIB;
  }
  State step(std::span<std::byte>& in, std::span<std::byte>& out) override {
    if (run_stream(stream_, in, out, isal_inflate) != ISAL_DECOMP_OK) return State::damaged;
    return stream_.block_state == ISAL_BLOCK_FINISH ? State::finished : State::going;
  }

 private:
  inflate_state stream_{};
};

class Lzma : public Decompressor {
 public:
  ~Lzma() override { lzma_end(&stream_); }

  void start_block() override {
    constexpr std::uint64_t most_memory = 128 << 20;  // twice what the highest preset needs
    if (lzma_stream_decoder(&stream_, most_memory, 0) != LZMA_OK) throw std::bad_alloc();
  }
  State step(std::span<std::byte>& in, std::span<std::byte>& out) override {
    const lzma_ret status = run_stream(
        stream_, in, out, [](lzma_stream* stream) { return lzma_code(stream, LZMA_RUN); });
    if (status == LZMA_STREAM_END) return State::finished;
    return status == LZMA_OK ? State::going : State::damaged;
  }

 private:
  lzma_stream stream_{};
};

class Lz4 : public Decompressor {
 public:
  void start_block() override {}
  State step(std::span<std::byte>& in, std::span<std::byte>& out) override {
    if (std::max(in.size(), out.size()) > INT_MAX) return State::damaged;
    const int filled = LZ4_decompress_safe(
        reinterpret_cast<const char*>(in.data()), reinterpret_cast<char*>(out.data()),
        static_cast<int>(in.size()), static_cast<int>(out.size()));
    if (filled < 0) return State::damaged;
    in = {};
    out = out.subspan(filled);
    return State::finished;
  }
};

}  // namespace

double greatest_expansion(Compression compression) {
  switch (compression) {
    case Compression::zlib: return 1032;
    case Compression::lz4: return 255;
    case Compression::lzma: return 7100;
    default: return 1;
  }
}

std::unique_ptr<Decompressor> decompressor_for(Compression compression) {
  switch (compression) {
    case Compression::zlib: return std::make_unique<Zlib>();
    case Compression::lz4: return std::make_unique<Lz4>();
    case Compression::lzma: return std::make_unique<Lzma>();
    default: return nullptr;
  }
}

}  // namespace weft
