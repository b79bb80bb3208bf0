#pragma once

#include <array>
#include <memory>
#include <span>
#include <vector>

#include "comm/segment.h"
#include "frame/session.h"

namespace weft {

/// Rank 0's memory for the pictures of all groups. Groups on its node draw straight into it; the
/// others draw into a copy, and send what they have drawn.
///
/// It has two rooms, used in turn, so that groups draw into one while rank 0 still reads the other.
/// Calls are collective among all ranks.
class Gallery {
 public:
  /// Rows of bytes that one rank has written.
  struct Parcel {
    int rank;
    std::size_t start, row_bytes, stride, rows;
  };

  explicit Gallery(const Session& session) : session_(session) {}

  /// Null on ranks that lead no group. It waits for other ranks only if the room is resized.
  [[nodiscard]] std::byte* open(std::size_t bytes);
  /// Completes rank 0's room, which stays as it is until the call after the next. All ranks must
  /// have checked in since they wrote to it.
  void collect(std::span<const Parcel> parcels);
  /// Frees the memory.
  void close();

 private:
  struct Room {
    std::unique_ptr<Segment> own;
    std::byte* start = nullptr;
    std::size_t bytes = 0;
    std::vector<char> is_remote;  ///< For each rank: whether it cannot reach rank 0's.
    int little_used = 0;          ///< Times in a row.
  };

  void resize(Room& room, std::size_t bytes);

  const Session& session_;
  std::array<Room, 2> rooms_;
  int turn_ = 0;
  std::size_t used_ = 0;
  std::uint64_t serial_ = 0;
  std::unique_ptr<ForeignSegments> foreign_;
  Sharing sharing_ = Sharing::none;
  bool is_near_root_ = false;
  std::vector<std::byte> packed_;
};

}  // namespace weft
