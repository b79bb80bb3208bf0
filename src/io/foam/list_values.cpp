#include <algorithm>
#include <cassert>
#include <limits>

#include "core/parallel.h"
#include "io/foam/list.h"
#include "io/foam/quick_text.h"
#include "io/mesh/arrays.h"

namespace weft::foam {
namespace {

/// Decodes lists of numbers or tuples to T.
template <class T>
struct NumberDecoder {
  const List& list;
  int width;
  std::uint64_t limit;  ///< Of labels.

  template <class Reader>
  void parse(Reader& reader, std::uint64_t items, T* out) const {
    for (; items > 0; --items) {
      if constexpr (std::is_integral_v<T>) {
        *out++ = static_cast<T>(reader.label(limit));
      } else if (width == 1 && !reader.accept('(')) {
        *out++ = static_cast<T>(reader.real());
      } else {  // a spherical tensor is a tuple of one
        if (width > 1) reader.expect('(');
        for (int i = 0; i < width; ++i) *out++ = static_cast<T>(reader.real());
        reader.expect(')');
      }
    }
  }

  template <class Stored>
  void convert(std::uint64_t offset, std::size_t count, T* out, Buffer<char>& scratch) const {
    const bool swapped = list.place.format.swapped;
    const bool as_stored = sizeof(Stored) == sizeof(T) && !swapped &&
                           std::is_integral_v<Stored> == std::is_integral_v<T>;
    if (!as_stored && scratch.size() < count * sizeof(Stored))
      scratch = Buffer<char>(count * sizeof(Stored));
    char* const bytes = as_stored ? reinterpret_cast<char*>(out) : scratch.data();
    list.place.file().copy(offset, count * sizeof(Stored), bytes);
    if (swapped)
      for (char* at = bytes; at < bytes + count * sizeof(Stored); at += sizeof(Stored))
        std::reverse(at, at + sizeof(Stored));
    const auto* const stored = reinterpret_cast<const Stored*>(bytes);
    if constexpr (std::is_integral_v<T>) check(std::span(stored, count), offset);
    if (!as_stored) std::copy_n(stored, count, out);
  }

  template <class Stored>
  void check(std::span<const Stored> labels, std::uint64_t offset) const {
    const auto last =
        static_cast<Stored>(std::min<std::int64_t>(limit - 1, std::numeric_limits<Stored>::max()));
    const auto is_bad = [last](Stored label) { return (label < 0) | (label > last); };
    int any_bad = 0;
    for (const Stored label : labels) any_bad |= is_bad(label);
    if (!any_bad) return;
    const std::size_t bad = std::ranges::find_if(labels, is_bad) - labels.begin();
    list.place.at(offset + bad * sizeof(Stored)).fail_beyond(labels[bad], limit);
  }

  void decode(std::size_t chunk, T* out, Buffer<char>& scratch) const {
    const std::uint64_t offset = list.chunks[chunk].offset;
    const std::uint64_t items =
        list.chunks[chunk + 1].items_before - list.chunks[chunk].items_before;
    if (list.form == List::Form::text)
      return parse_chunk(list, chunk, scratch, [&](auto& reader) { parse(reader, items, out); });
    const bool wide = list.number_bytes == 8;
    if (list.type.kind == ItemType::label)
      return wide ? convert<std::int64_t>(offset, items * width, out, scratch)
                  : convert<std::int32_t>(offset, items * width, out, scratch);
    if constexpr (std::is_floating_point_v<T>)
      return wide ? convert<double>(offset, items * width, out, scratch)
                  : convert<float>(offset, items * width, out, scratch);
  }

  void repeat(std::uint64_t items, T* out) const {
    Scanner value = list.place.at(list.chunks[0].offset);
    parse(value, 1, out);
    for (std::uint64_t i = width; i < items * width; ++i) out[i] = out[i - width];
  }

  void check_type() const {
    const bool fits = list.type.kind == ItemType::label ||
                      (list.type.kind == ItemType::scalar && std::is_floating_point_v<T>);
    if (list.form == List::Form::binary && (!fits || list.type.width != width))
      list.place.fail("this list's type is not that of the file's class");
  }

  void read(const Selection& wanted, T* out) const {
    if (wanted.size() == 0) return;
    assert(wanted.runs().back().end <= list.size);
    if (list.form == List::Form::repeated) return repeat(wanted.size(), out);
    check_type();
    const auto chunk_after = [&](std::uint64_t item) {
      return std::ranges::upper_bound(list.chunks, item, {}, &List::Chunk::items_before) -
             list.chunks.begin();
    };
    const std::int64_t first = chunk_after(wanted.runs().front().begin) - 1;
    const std::int64_t count = chunk_after(wanted.runs().back().end - 1) - first;
    parallel_for(count, 2, [&](std::int64_t begin, std::int64_t end) {
      Buffer<char> scratch;
      for (std::int64_t chunk = first + begin; chunk < first + end; ++chunk)
        read_from(chunk, wanted, out, scratch);
    });
  }

  void read_from(std::size_t chunk, const Selection& wanted, T* out, Buffer<char>& scratch) const {
    const std::uint64_t begin = list.chunks[chunk].items_before;
    const std::uint64_t end = list.chunks[chunk + 1].items_before;
    Buffer<T> all;
    for (const Selection::Run& run : wanted.runs_meeting(begin, end)) {
      const std::uint64_t from = std::max(run.begin, begin), to = std::min(run.end, end);
      T* const place = out + (run.before + from - run.begin) * width;
      if (from == begin && to == end) return decode(chunk, place, scratch);
      if (all.empty()) {
        all = Buffer<T>((end - begin) * width);
        decode(chunk, all.data(), scratch);
      }
      std::copy_n(&all[(from - begin) * width], (to - from) * width, place);
    }
  }
};

}  // namespace

std::int64_t label_at(const char* bytes, int size, bool swapped) {
  return size == 8 ? load_value<std::int64_t>(bytes, swapped)
                   : load_value<std::int32_t>(bytes, swapped);
}

double scalar_at(const char* bytes, int size, bool swapped) {
  return size == 8 ? load_value<double>(bytes, swapped) : load_value<float>(bytes, swapped);
}

template <class T>
void read_reals(const List& list, const Selection& wanted, int width, T* out) {
  NumberDecoder<T>{list, width, 0}.read(wanted, out);
}
template void read_reals(const List&, const Selection&, int, float*);
template void read_reals(const List&, const Selection&, int, double*);

template <class T>
Buffer<T> read_labels(const List& list, const Selection& wanted, std::uint64_t limit) {
  Buffer<T> labels(wanted.size());
  NumberDecoder<T>{list, 1, limit}.read(wanted, labels.data());
  return labels;
}
template Buffer<std::uint32_t> read_labels(const List&, const Selection&, std::uint64_t);
template Buffer<std::uint64_t> read_labels(const List&, const Selection&, std::uint64_t);

}  // namespace weft::foam
