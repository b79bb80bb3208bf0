#pragma once

// Lists of numbers, tuples and faces, which are nearly all of a case's bytes. Passing over one only
// cuts it into chunks; threads then decode those that are asked for, straight into their places.

#include <cstdint>
#include <vector>

#include "core/buffer.h"
#include "io/foam/scanner.h"
#include "io/foam/selection.h"

namespace weft::foam {

/// What a list holds. Only binary data needs to be told before it is read.
struct ItemType {
  enum Kind { label, scalar, byte, face } kind = scalar;
  int width = 1;  ///< Numbers in an item.
};

struct List {
  enum class Form { text, binary, repeated };
  /// It ends where the next begins.
  struct Chunk {
    std::uint64_t offset = 0;
    std::uint64_t items_before = 0;
    std::uint64_t numbers_before = 0;  ///< Kept for faces, whose sizes count as numbers too.
  };

  Scanner place;  ///< Of its start.
  ItemType type;
  Form form = Form::text;
  int number_bytes = 0;  ///< Of binary data.
  std::uint64_t size = 0;
  std::vector<Chunk> chunks;  ///< And the end of the last. `repeated` has the one value's place.

  /// Fails unless there is one item for each of `count` `things`.
  void expect_size(std::uint64_t count, std::string_view things) const;
};

/// Passes over `N(...)`, `(...)` or `N{value}`. Only the last can have more items than bytes.
[[nodiscard]] List pass_list(Scanner& in, ItemType type);

/// Forgets all but the first `size` labels, so that the rest is never decoded.
void drop_tail(List& labels, std::uint64_t size);

/// Stores `width` numbers for each wanted item. T is float or double.
template <class T>
void read_reals(const List& list, const Selection& wanted, int width, T* out);

/// Each is below `limit`. T has 32 or 64 bits and no sign.
template <class T = std::uint32_t>
[[nodiscard]] Buffer<T> read_labels(const List& list, const Selection& wanted, std::uint64_t limit);

struct Polygons {
  Buffer<std::uint32_t> starts;  ///< Of each in `points`, and the end of the last.
  Buffer<std::uint32_t> points;
};

/// From a list of faces such as 4(a b c d), whose points are below `limit`.
[[nodiscard]] Polygons read_polygons(const List& list, const Selection& wanted,
                                     std::uint64_t limit);

/// Fails if 32 bits cannot count so many corners of the faces at `place`.
void check_corner_count(const Scanner& place, std::uint64_t corners);

/// One number of binary data.
[[nodiscard]] std::int64_t label_at(const char* bytes, int size, bool swapped);
[[nodiscard]] double scalar_at(const char* bytes, int size, bool swapped);

}  // namespace weft::foam
