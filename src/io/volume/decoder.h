#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>

#include "data/value_type.h"
#include "io/input_file.h"

namespace weft {

/// `deflate` is a gzip or a zlib stream; `text` is numbers written out.
enum class Encoding { raw, deflate, bzip2, text };

/// Decodes a file from front to back, in under a megabyte (bzip2: 4 MB).
class Decoder {
 public:
  virtual ~Decoder() = default;
  /// Returns how much of `out` it filled: less than all only at the end of the data, whose checksum
  /// has then been verified. Text is read in whole values.
  virtual std::size_t read(std::span<std::byte> out) = 0;
};

/// `encoding` is not raw. `file` outlives the result. Text becomes values of `type`.
[[nodiscard]] std::unique_ptr<Decoder> decoder_for(const InputFile& file, std::uint64_t offset,
                                                   Encoding encoding, ValueType type);

}  // namespace weft
