#include <mpi.h>

#include "contender.h"

namespace weft::bench {
namespace {

// Wider vectors than the machine's would be compared lane by lane.
#if defined(__AVX512BW__)
constexpr int vector_bytes = 64;
#elif defined(__AVX2__)
constexpr int vector_bytes = 32;
#else
constexpr int vector_bytes = 16;
#endif
using Colors [[gnu::vector_size(vector_bytes)]] = std::uint32_t;
using Channels [[gnu::vector_size(vector_bytes)]] = std::uint16_t;
using Depths [[gnu::vector_size(vector_bytes)]] = float;

Colors over(Colors front, Colors back) {
  const Colors clearness = ~front >> 24;
  const auto dimmed = [factor = Channels(clearness | clearness << 16)](Channels channels) {
    const Channels product = channels * factor + 128;
    return (product + (product >> 8)) >> 8;
  };
  return front + Colors(dimmed(Channels(back) & 255) | dimmed(Channels(back) >> 8) << 8);
}

class OnePass : public Contender {
 public:
  explicit OnePass(const Workload& workload)
      : has_depth_(workload.has_depth()),
        vectors_((workload.size.pixels() * 4 + vector_bytes - 1) / vector_bytes) {
    MPI_Comm_rank(MPI_COMM_WORLD, &rank_);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks_);
    // A rank's part holds its colours, its depths and, on rank 0, the picture.
    const std::size_t used = 3 * vectors_ * vector_bytes;
    void* base = nullptr;
    MPI_Win_allocate_shared(used + vector_bytes, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &base, &window_);
    for (int rank = 0; rank < ranks_; ++rank) {
      MPI_Aint size = 0;
      int unit = 0;
      MPI_Win_shared_query(window_, rank, &size, &unit, &base);
      std::size_t space = size;
      parts_.push_back(static_cast<Colors*>(std::align(vector_bytes, used, base, space)));
    }
  }
  ~OnePass() override { MPI_Win_free(&window_); }

  Input input() override {
    return {parts_[rank_], reinterpret_cast<float*>(parts_[rank_] + vectors_)};
  }

  Outcome composite(const Shot& shot) override {
    const std::int64_t begin = vectors_ * rank_ / ranks_, end = vectors_ * (rank_ + 1) / ranks_;
    Colors* picture = parts_[0] + 2 * vectors_;
    MPI_Win_fence(0, window_);
    if (has_depth_)
      keep_nearest(begin, end, picture);
    else
      blend(shot.order, begin, end, picture);
    MPI_Win_fence(0, window_);
    return {reinterpret_cast<const Rgba8*>(picture)};
  }

 private:
  void keep_nearest(std::int64_t begin, std::int64_t end, Colors* __restrict picture) const {
    for (std::int64_t i = begin; i < end; ++i) {
      Colors color{};
      Depths nearest = Depths{} + empty_depth;
      for (const Colors* part : parts_) {
        const auto depth = Depths(part[vectors_ + i]);
        color = depth < nearest ? part[i] : color;
        nearest = depth < nearest ? depth : nearest;
      }
      picture[i] = color;
    }
  }

  void blend(std::span<const int> order, std::int64_t begin, std::int64_t end,
             Colors* __restrict picture) const {
    for (std::int64_t i = begin; i < end; ++i) {
      Colors color = parts_[order[0]][i];
      for (const int rank : order.subspan(1)) color = over(color, parts_[rank][i]);
      picture[i] = color;
    }
  }

  bool has_depth_;
  std::int64_t vectors_;
  int rank_ = 0, ranks_ = 0;
  MPI_Win window_{};
  std::vector<Colors*> parts_;
};

}  // namespace

std::unique_ptr<Contender> one_pass(const Workload& workload) {
  return std::make_unique<OnePass>(workload);
}

}  // namespace weft::bench
