#pragma once

#include <cstddef>
#include <memory>
#include <span>

namespace weft {

enum class Compression { none, zlib, lz4, lzma };

/// The most that a compressed byte can decode to.
[[nodiscard]] double greatest_expansion(Compression compression);

/// Decodes the blocks of a VTK array, one after another.
class Decompressor {
 public:
  enum class State { going, finished, damaged };

  virtual ~Decompressor() = default;
  virtual void start_block() = 0;
  /// Drops what it has used from the front of `in`, and what it has filled from `out`. LZ4 needs
  /// the whole block at once.
  virtual State step(std::span<std::byte>& in, std::span<std::byte>& out) = 0;
};

[[nodiscard]] std::unique_ptr<Decompressor> decompressor_for(Compression compression);

}  // namespace weft
