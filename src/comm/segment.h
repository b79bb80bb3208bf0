#pragma once

// Memory that the other ranks of a node can read and write where it lies.

#include <cstddef>
#include <cstdint>
#include <map>

#include "core/gpu.h"

namespace weft {

/// Stands for the host where the number of a GPU is asked for.
inline constexpr int no_gpu = -1;

enum class Sharing { none, threads, processes };

/// All that another rank needs to reach a segment.
struct SegmentAddress {
  Sharing sharing = Sharing::none;
  int gpu = no_gpu;
  std::byte* start = nullptr;  ///< For its owner.
  std::size_t bytes = 0;
  int slot = 0;  ///< A later segment of the same slot means that this one has gone.
  std::uint64_t serial = 0;
  int process = 0;
  int descriptor = -1;
  std::uint64_t file_system = 0;
  std::uint64_t inode = 0;
  gpu::Handle handle{};
};

/// It starts on a multiple of 64 bytes and is followed by `buffer_padding`.
class Segment {
 public:
  /// If the system refuses to share the memory, it is private.
  Segment(std::size_t bytes, int gpu, Sharing sharing, int slot, std::uint64_t serial);
  Segment(const Segment&) = delete;
  Segment& operator=(const Segment&) = delete;
  ~Segment();

  [[nodiscard]] std::byte* data() const { return address_.start; }
  [[nodiscard]] std::size_t bytes() const { return address_.bytes; }
  [[nodiscard]] bool shared() const { return address_.sharing != Sharing::none; }
  [[nodiscard]] const SegmentAddress& address() const { return address_; }

  /// Whether a forked process has this very memory too, and would see it change if it were reused.
  [[nodiscard]] bool inherited() const;
  /// Frees the file descriptor by which other processes open it.
  void admit_no_more();

 private:
  bool map_new_file();

  SegmentAddress address_;
  bool mapped_ = false;
  unsigned forks_before_ = 0;
};

/// Other ranks' segments, as this rank sees them.
class ForeignSegments {
 public:
  ForeignSegments() = default;
  ForeignSegments(const ForeignSegments&) = delete;
  ForeignSegments& operator=(const ForeignSegments&) = delete;
  ~ForeignSegments();

  /// The segment's first byte, or null if it is out of reach.
  [[nodiscard]] std::byte* open(int rank, const SegmentAddress& address);

 private:
  struct Mapping {
    SegmentAddress address;
    std::byte* start = nullptr;
  };
  static void close(const Mapping& mapping);

  std::map<std::pair<int, int>, Mapping> mappings_;
};

}  // namespace weft
