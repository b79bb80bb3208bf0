#pragma once

// The ways of compositing that are compared. They borrow their workload, and all calls but input()
// are collective over MPI_COMM_WORLD.

#include <memory>
#include <string>

#include "weft/compositor.h"
#include "workload.h"

namespace weft::bench {

class Contender {
 public:
  struct Input {
    void* color;
    float* depth;
    Memory memory = Memory::host;
  };
  struct Outcome {
    const Rgba8* picture;  ///< In rank 0's host memory, until the next frame.
    std::int64_t sent_bytes = 0;
    std::optional<CompositeStatistics> statistics;
  };

  virtual ~Contender() = default;
  /// Where a renderer would leave its image.
  [[nodiscard]] virtual Input input() = 0;
  /// The pixels of `shot` are in input() already.
  virtual Outcome composite(const Shot& shot) = 0;
};

struct Entrant {
  std::string name;
  std::unique_ptr<Contender> contender;
};

/// Each rank blends one band of all images, which lie in shared memory, into rank 0's picture.
[[nodiscard]] std::unique_ptr<Contender> one_pass(const Workload& workload);

enum class Buffers { callers, allocated, gpu };
[[nodiscard]] std::unique_ptr<Contender> weft_contender(const Workload& workload,
                                                        Communicator& ranks,
                                                        const CompositorOptions& options,
                                                        Buffers buffers);

/// Tries IceT's settings whose names match `wildcard`, and returns the fastest few and the one that
/// sends least. With Memory::gpu, each frame starts by reading the image back.
[[nodiscard]] std::vector<Entrant> best_of_icet(const Workload& workload, Memory memory,
                                                const std::string& wildcard);

}  // namespace weft::bench
