#pragma once

// An array in a VTK file, legacy or XML: where it lies, and how to read any part of it.

#include <functional>
#include <vector>

#include "io/mesh/text_cursor.h"
#include "io/source.h"
#include "io/vtk/decompressor.h"
#include "io/vtk/stored_bytes.h"

namespace weft {

/// Whoever makes one has checked that the file is large enough for it.
struct StoredValues {
  FieldInfo info;
  std::uint64_t count = 0;  ///< Of values: tuples times components.

  StoredBytes bytes;
  bool big_endian = false;
  bool packed_bits = false;  ///< Each becomes a uint8.
  bool text = false;
  bool unit_colors = false;  ///< Text from 0 to 1 that stands for uint8.
  Compression compression = Compression::none;

  // Text and compressed data come in blocks that decode on their own.
  std::uint64_t block_bytes = 0;            ///< Decoded; the last block may have fewer.
  std::vector<std::uint64_t> block_starts;  ///< In `bytes`, and then the end of the last.

  /// Before any bits are unpacked.
  [[nodiscard]] std::uint64_t decoded_bytes() const {
    return packed_bits ? (count + 7) / 8 : count * size_of(info.type);
  }
};

/// Passes up to `most` numbers, and makes them the count and the blocks of `values`.
void index_text(TextCursor& text, std::uint64_t most, StoredValues& values);

/// Reads an array's values, in the host's byte order. For one thread at a time.
class ValueCursor {
 public:
  ValueCursor(InputFile& file, const StoredValues& values)
      : file_(file), values_(values), decompressor_(decompressor_for(values.compression)) {}

  /// Fills `out` with the values from number `first` on.
  void read(std::uint64_t first, std::span<std::byte> out);

 private:
  void read_decoded(std::uint64_t position, std::span<std::byte> out);
  void decode_chunk_towards(std::uint64_t position);
  void parse_block(std::uint64_t block);
  void decompress_chunk(std::uint64_t block, bool ends_block);

  InputFile& file_;
  const StoredValues& values_;
  std::unique_ptr<Decompressor> decompressor_;
  std::vector<std::byte> chunk_;  // the decoded bytes from chunk_start_ on
  std::uint64_t chunk_start_ = 0;
  std::vector<std::byte> input_;
  std::span<std::byte> unused_input_;
  std::uint64_t next_input_ = 0;
};

/// Calls `work(cursor, task)` for tasks that read ever later parts of the array: on threads, unless
/// its blocks are so large that each would decode much of what the others do.
void read_in_tasks(InputFile& file, const StoredValues& values, std::int64_t tasks,
                   const Progress& progress,
                   const std::function<void(ValueCursor&, std::int64_t)>& work);

/// Calls `use(first, bytes)`, maybe on threads, for stretches that make up the whole array.
void read_stretches(InputFile& file, const StoredValues& values,
                    const std::function<void(std::uint64_t, std::span<const std::byte>)>& use);

}  // namespace weft
