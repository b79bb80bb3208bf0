#include "frame/gallery.h"

#include <algorithm>
#include <cstring>

#include "comm/channel.h"
#include "core/bytes.h"
#include "core/parallel.h"

namespace weft {
namespace {

/// A room four times as large as what so many uses need is given back.
constexpr int most_little_uses = 128;

bool has_gaps(const Gallery::Parcel& parcel) { return parcel.row_bytes != parcel.stride; }

void copy_parcel_rows(const Gallery::Parcel& parcel, std::byte* to, std::size_t to_stride,
                      const std::byte* from, std::size_t from_stride) {
  parallel_for(static_cast<std::int64_t>(parcel.rows), 64, [&](std::size_t first, std::size_t end) {
    for (std::size_t row = first; row < end; ++row)
      std::memcpy(to + row * to_stride, from + row * from_stride, parcel.row_bytes);
  });
}

}  // namespace

std::byte* Gallery::open(std::size_t bytes) {
  Room& room = rooms_[turn_];
  used_ = std::max<std::size_t>(bytes, 1);
  if (used_ > room.bytes || room.little_used > most_little_uses) resize(room, used_);
  return room.start;
}

void Gallery::resize(Room& room, std::size_t bytes) {
  Communicator& world = session_.all_ranks();
  // A rank that has failed meanwhile must find the others' rooms like its own.
  world.check_in();
  room = {};
  if (!foreign_) {
    const Channel::Traits traits = world.open_channel()->traits();
    const int pretended = session_.options.ranks_per_node;
    is_near_root_ = traits.node == 0 && (pretended <= 0 || world.rank() < pretended);
    if (session_.world) sharing_ = traits.one_process ? Sharing::threads : Sharing::processes;
    foreign_ = std::make_unique<ForeignSegments>();
  }
  Room fresh{.bytes = bytes};
  SegmentAddress address;
  if (world.is_root()) {
    fresh.own = std::make_unique<Segment>(bytes, no_gpu, sharing_, turn_, ++serial_);
    address = fresh.own->address();
  }
  world.broadcast(bytes_of(address));
  if (session_.ranks.is_root() && !world.is_root()) {
    if (is_near_root_ && address.sharing != Sharing::none) fresh.start = foreign_->open(0, address);
    if (!fresh.start) fresh.own = std::make_unique<Segment>(bytes, no_gpu, Sharing::none, 0, 0);
  }
  if (fresh.own) fresh.start = fresh.own->data();
  world.all_gather(static_cast<char>(fresh.own && !world.is_root()), fresh.is_remote);
  room = std::move(fresh);
}

void Gallery::collect(std::span<const Parcel> parcels) {
  Room& room = rooms_[std::exchange(turn_, 1 - turn_)];
  room.little_used = 4 * used_ <= room.bytes ? room.little_used + 1 : 0;
  const auto travels = [&](const Parcel& parcel) { return room.is_remote[parcel.rank] != 0; };
  if (std::ranges::none_of(parcels, travels)) return;

  const TraceSpan span("gather pictures");
  Communicator& world = session_.all_ranks();
  std::vector<Parcel> mine;
  std::size_t to_pack = 0;
  for (const Parcel& parcel : parcels) {
    if (!travels(parcel) || !(world.is_root() || parcel.rank == world.rank())) continue;
    mine.push_back(parcel);
    if (has_gaps(parcel)) to_pack += parcel.row_bytes * parcel.rows;
  }
  packed_.resize(std::max(to_pack, packed_.size()));
  std::vector<Communicator::Send> sends;
  std::vector<Communicator::Receive> receives;
  std::byte* next = packed_.data();
  for (const Parcel& parcel : mine) {
    std::span bytes(room.start + parcel.start, parcel.row_bytes * parcel.rows);
    if (has_gaps(parcel)) {
      if (!world.is_root())
        copy_parcel_rows(parcel, next, parcel.row_bytes, bytes.data(), parcel.stride);
      bytes = {std::exchange(next, next + bytes.size()), bytes.size()};
    }
    if (world.is_root())
      receives.push_back({parcel.rank, bytes});
    else
      sends.push_back({0, bytes});
  }
  world.check_in();
  world.exchange(sends, receives);
  for (std::size_t i = 0; i < receives.size(); ++i)
    if (const Parcel& parcel = mine[i]; has_gaps(parcel))
      copy_parcel_rows(parcel, room.start + parcel.start, parcel.stride, receives[i].bytes.data(),
                       parcel.row_bytes);
}

void Gallery::close() {
  rooms_ = {};
  foreign_ = nullptr;
  packed_ = {};
}

}  // namespace weft
