#pragma once

#include <atomic>
#include <optional>
#include <vector>

#include "core/gpu_transfers.h"
#include "core/residents.h"

namespace weft {
namespace gpu {
class Share;
}

/// Carries host data that is too large for a device through it, piece by piece. The next piece
/// travels while the last is drawn, and as many as fit stay for the next frame. Several threads may
/// use it.
class Conveyor {
 public:
  struct Piece {
    Residents::Name name;  ///< The same bytes always have the same name.
    std::size_t bytes;
    std::function<void(std::byte*)> pack;
  };

  /// One trip through some pieces, in their order, by the thread that makes it.
  class Trip {
   public:
    Trip(const Conveyor& conveyor, std::vector<Piece> pieces);

    /// The next piece, for the kernels that are launched until the next call.
    [[nodiscard]] const std::byte* next();

   private:
    [[nodiscard]] Residents::Bytes resident(std::size_t piece) const;
    void send(std::size_t piece);

    const Conveyor& conveyor_;
    std::vector<Piece> pieces_;
    std::size_t taken_ = 0;
    Residents::Bytes present_;
    std::optional<gpu::Upload> coming_;
    std::size_t coming_piece_ = 0;
  };

  /// A `piece_bytes` of 0 leaves it to the share that the calling thread drives.
  Conveyor(Device device, std::size_t piece_bytes);
  Conveyor(const Conveyor&) = delete;
  Conveyor& operator=(const Conveyor&) = delete;
  ~Conveyor();

  /// About how large pieces should be.
  [[nodiscard]] std::size_t piece_bytes() const { return piece_bytes_; }
  /// In all so far.
  [[nodiscard]] std::size_t carried_bytes() const { return carried_bytes_; }

 private:
  Device device_;
  std::shared_ptr<gpu::Share> share_;  // without one, nothing stays
  std::size_t piece_bytes_;
  mutable std::atomic<std::size_t> carried_bytes_ = 0;
};

}  // namespace weft
