#include "io/volume/box_reader.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

#include "core/parallel.h"
#include "io/volume/voxel_copy.h"

namespace weft {
namespace {

constexpr std::int64_t batch_bytes = 256 << 10;  // stays in a core's cache
constexpr std::int64_t widest_gap = 4096;        // the system reads whole pages anyway
constexpr std::int64_t task_bytes = 1 << 20;

/// A box as rows along x, numbered in the order of the file. Where each component is stored apart,
/// each has rows of its own.
class Rows {
 public:
  Rows(const StoredArray& array, std::int64_t time, const Box& box, std::byte* out)
      : out_(out),
        value_bytes_(size_of(array.type)),
        swap_(array.encoding != Encoding::text &&
              array.big_endian != (std::endian::native == std::endian::big)),
        voxels_(box.size().x),
        from_step_(array.stride(ArrayAxis::x)),
        to_step_(array.size(ArrayAxis::component) * value_bytes_),
        first_(time * array.stride(ArrayAxis::time) + box.low.x * from_step_ +
               box.low.y * array.stride(ArrayAxis::y) + box.low.z * array.stride(ArrayAxis::z)) {
    const Loop components{array.size(ArrayAxis::component), array.stride(ArrayAxis::component),
                          value_bytes_};
    const bool interleaved = components.from_step < from_step_;
    if (interleaved) inner_ = components;
    outer_ = {Loop{box.size().y, array.stride(ArrayAxis::y), voxels_ * to_step_},
              Loop{box.size().z, array.stride(ArrayAxis::z), box.size().y * voxels_ * to_step_},
              interleaved ? Loop{} : components};
    std::ranges::sort(outer_, {}, &Loop::from_step);
    span_ = (voxels_ - 1) * from_step_ + (inner_.count - 1) * inner_.from_step + value_bytes_;
    packed_ = from_step_ == to_step_ && inner_.count * value_bytes_ == to_step_;
  }

  [[nodiscard]] std::int64_t count() const {
    return outer_[0].count * outer_[1].count * outer_[2].count;
  }
  /// From a row's first byte in the file to its last.
  [[nodiscard]] std::int64_t span() const { return span_; }

  void copy(ArrayCursor& cursor, std::int64_t begin, std::int64_t end) const {
    std::vector<std::byte> batch;
    std::vector<Place> places;
    for (; begin < end; begin += std::ssize(places)) {
      next_batch(begin, end, places);
      const std::int64_t bytes = places.back().from + span_ - places.front().from;
      if (packed_ && bytes == std::ssize(places) * span_) {
        cursor.read(places.front().from, {places.front().to, static_cast<std::size_t>(bytes)});
        if (swap_) swap_bytes({places.front().to, static_cast<std::size_t>(bytes)}, value_bytes_);
        continue;
      }
      batch.resize(bytes);
      cursor.read(places.front().from, batch);
      if (swap_) swap_bytes(batch, value_bytes_);
      for (const Place& place : places) unpack(&batch[place.from - places.front().from], place.to);
    }
  }

 private:
  struct Loop {
    std::int64_t count = 1;
    std::int64_t from_step = 0;
    std::int64_t to_step = 0;
  };
  struct Place {
    std::int64_t from;
    std::byte* to;
  };

  [[nodiscard]] Place place_of(std::int64_t row) const {
    Place place{first_, out_};
    for (const Loop& loop : outer_) {
      if (loop.count == 1) continue;
      place.from += row % loop.count * loop.from_step;
      place.to += row % loop.count * loop.to_step;
      row /= loop.count;
    }
    return place;
  }

  /// The rows from `begin` on that one read should fetch.
  void next_batch(std::int64_t begin, std::int64_t end, std::vector<Place>& places) const {
    places.assign(1, place_of(begin));
    for (std::int64_t row = begin + 1; row < end; ++row) {
      const Place place = place_of(row);
      if (place.from - places.back().from - span_ > widest_gap ||
          place.from + span_ - places.front().from > batch_bytes)
        break;
      places.push_back(place);
    }
  }

  void unpack(const std::byte* from, std::byte* to) const {
    if (packed_) {
      std::memcpy(to, from, span_);
      return;
    }
    for (std::int64_t component = 0; component < inner_.count; ++component)
      copy_values(from + component * inner_.from_step, from_step_, to + component * value_bytes_,
                  to_step_, voxels_, value_bytes_);
  }

  std::byte* out_;
  int value_bytes_;
  bool swap_;
  std::int64_t voxels_;
  std::int64_t from_step_;
  std::int64_t to_step_;
  std::int64_t first_;
  Loop inner_;
  std::array<Loop, 3> outer_;
  std::int64_t span_ = 0;
  bool packed_ = false;
};

}  // namespace

void BoxReader::read(std::int64_t time, const Box& box, std::span<std::byte> out,
                     const Progress& progress) {
  const Rows rows(array_, time, box, out.data());
  const bool raw = array_.encoding == Encoding::raw;
  const bool sliced = array_.pieces.size() > 1 && piece_bytes_ <= array_.stride(ArrayAxis::z);
  const std::int64_t rows_a_task =
      raw || !sliced ? std::max<std::int64_t>(task_bytes / rows.span(), 1) : box.size().y;
  const std::int64_t tasks = (rows.count() + rows_a_task - 1) / rows_a_task;
  const auto copy = [&](ArrayCursor& cursor, std::int64_t begin, std::int64_t end) {
    rows.copy(cursor, begin * rows_a_task, std::min(end * rows_a_task, rows.count()));
  };

  if (raw || sliced) {
    in_stages(tasks, progress, [&](std::int64_t first, std::int64_t last) {
      parallel_for(last - first, 1, [&](std::int64_t begin, std::int64_t end) {
        ArrayCursor cursor(array_, piece_bytes_);
        copy(cursor, first + begin, first + end);
        cursor.verify();
      });
    });
    return;
  }

  // Taken, so that a cursor that has failed is not used again.
  auto cursor = resume_ ? std::move(resume_) : std::make_unique<ArrayCursor>(array_, piece_bytes_);
  in_stages(tasks, progress,
            [&](std::int64_t first, std::int64_t last) { copy(*cursor, first, last); });
  const Index3 points{array_.size(ArrayAxis::x), array_.size(ArrayAxis::y),
                      array_.size(ArrayAxis::z)};
  if (array_.pieces.size() > 1 || (box.high == points && !verified_)) {
    cursor->verify();
    verified_ = true;
  }
  if (array_.size(ArrayAxis::time) > 1) resume_ = std::move(cursor);
}

}  // namespace weft
