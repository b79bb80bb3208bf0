#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace weft::gpu {

/// Names a GPU in every process, whatever number the scheduler has given it there.
using Uuid = std::array<std::uint8_t, 16>;

struct Card {
  Uuid uuid{};
  std::uint64_t free_bytes = 0;
  std::string name;
};

/// By their numbers in this process. Starts the driver, but takes no memory on any of them.
[[nodiscard]] std::vector<Card> visible_cards();

/// As nvidia-smi prints it after "GPU-".
[[nodiscard]] std::string text_of(const Uuid& uuid);

/// From the driver's management library, if that is there and knows the GPU. CUDA itself tells
/// only after it has put a context on the GPU, which takes time and hundreds of megabytes.
[[nodiscard]] std::optional<std::uint64_t> managed_free_bytes(const Uuid& uuid);

}  // namespace weft::gpu
