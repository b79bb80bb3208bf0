#include "core/gpu_cards.h"

#include <dlfcn.h>
#include <fmt/format.h>

namespace weft::gpu {
namespace {

/// The little of NVML that is needed. Its calls return 0 for success.
class Management {
 public:
  Management() {
    int (*start)() = nullptr;
    started_ = library_ && find("nvmlInit_v2", start) &&
               find("nvmlDeviceGetHandleByUUID", by_uuid_) &&
               find("nvmlDeviceGetMemoryInfo", memory_of_) && start() == 0;
  }

  [[nodiscard]] std::optional<std::uint64_t> free_bytes(const std::string& name) const {
    void* device = nullptr;
    Amounts memory{};
    if (!started_ || by_uuid_(name.c_str(), &device) != 0 || memory_of_(device, &memory) != 0)
      return std::nullopt;
    return memory.free;
  }

 private:
  struct Amounts {
    unsigned long long total, free, used;
  };

  template <class Function>
  bool find(const char* name, Function*& function) const {
    function = reinterpret_cast<Function*>(dlsym(library_, name));
    return function != nullptr;
  }

  void* library_ = dlopen("libnvidia-ml.so.1", RTLD_NOW);
  int (*by_uuid_)(const char*, void**) = nullptr;
  int (*memory_of_)(void*, Amounts*) = nullptr;
  bool started_ = false;
};

}  // namespace

std::string text_of(const Uuid& uuid) {
  std::string text;
  for (std::size_t i = 0; i < uuid.size(); ++i)
    text += fmt::format("{}{:02x}", i == 4 || i == 6 || i == 8 || i == 10 ? "-" : "", uuid[i]);
  return text;
}

std::optional<std::uint64_t> managed_free_bytes(const Uuid& uuid) {
  static const Management management;
  const auto whole_card = management.free_bytes("GPU-" + text_of(uuid));
  return whole_card ? whole_card : management.free_bytes("MIG-" + text_of(uuid));
}

}  // namespace weft::gpu
