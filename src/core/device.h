#pragma once

#include <string_view>
#include <vector>

namespace weft {

/// Where kernels run. All but `cuda` work on host memory.
enum class Device { scalar, avx2, avx512, neon, cuda };

/// How many lanes a kernel's Float has on `device`.
constexpr int lane_count(Device device) {
  switch (device) {
    case Device::avx2: return 8;
    case Device::avx512: return 16;
    case Device::neon: return 4;
    default: return 1;
  }
}

[[nodiscard]] std::string_view name_of(Device device);

/// The CPU targets that this build has and this machine can run, slowest first.
[[nodiscard]] std::vector<Device> cpu_devices();
[[nodiscard]] Device fastest_cpu();

/// Starts nothing.
[[nodiscard]] bool has_nvidia_driver();

}  // namespace weft
