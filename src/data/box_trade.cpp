#include "data/box_trade.h"

#include <cstring>
#include <vector>

#include "core/parallel.h"

namespace weft {
namespace {

/// Whether `part` is one run of an array over `whole`.
bool is_run_of(const Box& part, const Box& whole) {
  return part.size().x == whole.size().x && part.size().y == whole.size().y;
}

}  // namespace

void copy_overlap(const std::byte* from, const Box& from_box, std::byte* to, const Box& to_box,
                  std::size_t element) {
  const Box box = from_box.within(to_box);
  parallel_for(box.size().z, 1, [&](std::int64_t begin, std::int64_t end) {
    for (Index3 row{box.low.x, 0, box.low.z + begin}; row.z < box.low.z + end; ++row.z)
      for (row.y = box.low.y; row.y < box.high.y; ++row.y)
        std::memcpy(to + to_box.offset(row) * element, from + from_box.offset(row) * element,
                    box.size().x * element);
  });
}

Field trade_boxes(Communicator& ranks, const Field& mine, std::span<const Box> held,
                  std::span<const Box> wanted) {
  const int me = ranks.rank();
  const std::size_t element = mine.info.bytes_per_element();
  const auto sent_by = [&](int from, int to) {
    const Box box = held[from].within(wanted[to]);
    return box.within(held[to]) == box ? Box{} : box;
  };
  Field result{mine.info, Buffer<std::byte>(wanted[me].count() * element)};
  std::vector<Buffer<std::byte>> packed;
  std::vector<std::pair<Box, Buffer<std::byte>>> parcels;
  std::vector<Communicator::Send> sends;
  std::vector<Communicator::Receive> receives;
  for (int rank = 0; rank < ranks.size(); ++rank) {
    if (const Box box = sent_by(me, rank); !box.empty()) {
      const std::size_t bytes = box.count() * element;
      const std::byte* values = mine.values.data() + held[me].offset(box.low) * element;
      if (!is_run_of(box, held[me])) {
        values = packed.emplace_back(bytes).data();
        copy_overlap(mine.values.data(), held[me], packed.back().data(), box, element);
      }
      sends.push_back({rank, {values, bytes}});
    }
    if (const Box box = sent_by(rank, me); !box.empty())
      receives.push_back(
          {rank,
           parcels.emplace_back(box, Buffer<std::byte>(box.count() * element)).second.span()});
  }
  ranks.check_in();
  ranks.exchange(sends, receives);
  copy_overlap(mine.values.data(), held[me], result.values.data(), wanted[me], element);
  for (const auto& [box, values] : parcels)
    copy_overlap(values.data(), box, result.values.data(), wanted[me], element);
  return result;
}

}  // namespace weft
