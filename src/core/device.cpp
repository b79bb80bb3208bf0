#include "core/device.h"

#include <unistd.h>

#include <array>
#include <cstdlib>

namespace weft {

std::string_view name_of(Device device) {
  constexpr std::array<std::string_view, 5> names{"scalar", "avx2", "avx512", "neon", "cuda"};
  return names[static_cast<int>(device)];
}

std::vector<Device> cpu_devices() {
  std::vector<Device> devices{Device::scalar};
#ifdef WEFT_HAS_AVX2
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
      __builtin_cpu_supports("bmi2"))
    devices.push_back(Device::avx2);
#endif
#ifdef WEFT_HAS_AVX512
  if (__builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq") &&
      __builtin_cpu_supports("avx512vl"))
    devices.push_back(Device::avx512);
#endif
#ifdef WEFT_HAS_NEON
  devices.push_back(Device::neon);
#endif
  return devices;
}

Device fastest_cpu() {
  static const Device fastest = cpu_devices().back();
  return fastest;
}

bool has_nvidia_driver() {
#ifdef WEFT_SIMULATES_GPU
  if (std::getenv("WEFT_SIMULATED_GPUS")) return true;
#endif
  return access("/dev/nvidiactl", F_OK) == 0 || access("/dev/dxg", F_OK) == 0;
}

}  // namespace weft
