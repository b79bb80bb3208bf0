#include <algorithm>
#include <limits>

#include "core/error.h"
#include "core/parallel.h"
#include "io/foam/list.h"
#include "io/foam/quick_text.h"

namespace weft::foam {
namespace {

/// Decodes lists of faces.
struct FaceDecoder {
  const List& list;
  std::uint64_t limit;

  [[nodiscard]] std::uint64_t faces_before(std::size_t chunk) const {
    return list.chunks[chunk].items_before;
  }
  [[nodiscard]] std::uint64_t corners_before(std::size_t chunk) const {
    return list.chunks[chunk].numbers_before - faces_before(chunk);
  }

  /// Before any memory is taken by these counts.
  void check_counts() const {
    for (std::size_t chunk = 0; chunk + 1 < list.chunks.size(); ++chunk) {
      const List::Chunk &here = list.chunks[chunk], &next = list.chunks[chunk + 1];
      if (next.numbers_before - here.numbers_before < next.items_before - here.items_before)
        list.place.at(here.offset).fail_expecting("faces such as 3(0 1 2)");
    }
  }

  /// `starts` counts from `corner`, the place in `points` where the chunk's first face goes.
  template <class Reader, class ReadPoint>
  void parse(Reader& reader, std::size_t chunk, std::uint32_t* starts, std::uint32_t* points,
             std::uint64_t corner, const ReadPoint& read_point) const {
    const std::uint64_t end = corner + corners_before(chunk + 1) - corners_before(chunk);
    for (auto faces = faces_before(chunk + 1) - faces_before(chunk); faces > 0; --faces) {
      *starts++ = static_cast<std::uint32_t>(corner);
      std::uint64_t size = reader.label(std::uint64_t{1} << 31);
      if (size < 3) reader.fail("a face needs 3 points or more");
      if (size > end - corner) reader.fail("this face has fewer points than it says");
      reader.expect('(');
      for (; size > 0; --size) points[corner++] = static_cast<std::uint32_t>(read_point(reader));
      reader.expect(')');
    }
    if (corner != end) reader.fail("the faces before this place are malformed");
  }

  void decode(std::size_t chunk, std::uint32_t* starts, std::uint32_t* points, std::uint64_t corner,
              Buffer<char>& scratch) const {
    if (list.form == List::Form::text)
      return parse_chunk(list, chunk, scratch, [&](auto& reader) {
        parse(reader, chunk, starts, points, corner,
              [limit = limit](auto& in) { return in.label(limit); });
      });
    Scanner reader = list.place.at(list.chunks[chunk].offset);
    parse(reader, chunk, starts, points, corner, [&](Scanner& in) {
      const std::int64_t point = label_at(in.rest().data(), list.number_bytes, in.format.swapped);
      if (static_cast<std::uint64_t>(point) >= limit) in.fail_beyond(point, limit);
      in.skip(list.number_bytes);
      return point;
    });
  }

  [[nodiscard]] Polygons room_for(std::uint64_t faces, std::uint64_t corners) const {
    check_corner_count(list.place, corners);
    Polygons polygons{Buffer<std::uint32_t>(faces + 1), Buffer<std::uint32_t>(corners)};
    polygons.starts[faces] = static_cast<std::uint32_t>(corners);
    return polygons;
  }

  [[nodiscard]] Polygons read_all() const {
    const std::size_t chunks = list.chunks.size() - 1;
    Polygons all = room_for(list.size, corners_before(chunks));
    parallel_for(chunks, 2, [&](std::int64_t begin, std::int64_t end) {
      Buffer<char> scratch;
      for (std::int64_t chunk = begin; chunk < end; ++chunk)
        decode(chunk, &all.starts[faces_before(chunk)], all.points.data(), corners_before(chunk),
               scratch);
    });
    return all;
  }

  /// Each face's size, then its points.
  [[nodiscard]] std::vector<std::uint32_t> wanted_in(std::size_t chunk,
                                                     const Selection& wanted) const {
    const std::uint64_t begin = faces_before(chunk), end = faces_before(chunk + 1);
    const auto runs = wanted.runs_meeting(begin, end);
    if (runs.empty()) return {};
    Polygons all = room_for(end - begin, corners_before(chunk + 1) - corners_before(chunk));
    Buffer<char> scratch;
    decode(chunk, all.starts.data(), all.points.data(), 0, scratch);
    std::vector<std::uint32_t> kept;
    for (const Selection::Run& run : runs)
      for (auto face = std::max(run.begin, begin); face < std::min(run.end, end); ++face) {
        const std::uint32_t from = all.starts[face - begin], to = all.starts[face - begin + 1];
        kept.push_back(to - from);
        kept.insert(kept.end(), all.points.data() + from, all.points.data() + to);
      }
    return kept;
  }

  [[nodiscard]] Polygons read_some(const Selection& wanted) const {
    std::vector<std::vector<std::uint32_t>> kept(list.chunks.size() - 1);
    parallel_for(kept.size(), 2, [&](std::int64_t begin, std::int64_t end) {
      for (std::int64_t chunk = begin; chunk < end; ++chunk) kept[chunk] = wanted_in(chunk, wanted);
    });
    std::uint64_t numbers = 0;
    for (const auto& faces : kept) numbers += faces.size();
    Polygons some = room_for(wanted.size(), numbers - wanted.size());
    std::uint32_t face = 0, corner = 0;
    for (const auto& faces : kept)
      for (std::size_t at = 0; at < faces.size(); at += 1 + faces[at]) {
        some.starts[face++] = corner;
        std::copy_n(&faces[at + 1], faces[at], &some.points[corner]);
        corner += faces[at];
      }
    return some;
  }
};

}  // namespace

void check_corner_count(const Scanner& place, std::uint64_t corners) {
  if (corners > std::numeric_limits<std::uint32_t>::max())
    place.fail(
        fmt::format("{} corners of faces are too many for one rank\n  Use more ranks.", corners));
}

Polygons read_polygons(const List& list, const Selection& wanted, std::uint64_t limit) {
  const FaceDecoder decoder{list, limit};
  decoder.check_counts();
  return wanted.size() == list.size ? decoder.read_all() : decoder.read_some(wanted);
}

}  // namespace weft::foam
