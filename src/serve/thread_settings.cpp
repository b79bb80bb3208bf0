#include "serve/thread_settings.h"

#include <dlfcn.h>

#include "core/device.h"

namespace weft::serve {
namespace {

/// Unlike the runtime's calls, these neither start the driver nor make a context.
struct CudaContexts {
  int (*get)(void**) = nullptr;
  int (*set)(void*) = nullptr;

  CudaContexts() {
    void* driver = has_nvidia_driver() ? dlopen("libcuda.so.1", RTLD_LAZY | RTLD_LOCAL) : nullptr;
    if (!driver) return;
    get = reinterpret_cast<decltype(get)>(dlsym(driver, "cuCtxGetCurrent"));
    set = reinterpret_cast<decltype(set)>(dlsym(driver, "cuCtxSetCurrent"));
  }
};

const CudaContexts& cuda_contexts() {
  static const CudaContexts contexts;
  return contexts;
}

}  // namespace

ThreadSettings::ThreadSettings() {
  std::fegetenv(&arithmetic_);
  std::fesetenv(FE_DFL_ENV);
  if (const CudaContexts& cuda = cuda_contexts(); cuda.get && cuda.get(&gpu_context_) != 0)
    gpu_context_ = nullptr;
}

ThreadSettings::ThreadSettings(const ThreadSettings* outer) : ThreadSettings() { outer->restore(); }

void ThreadSettings::restore() const {
  std::fesetenv(&arithmetic_);
  if (gpu_context_) cuda_contexts().set(gpu_context_);
}

}  // namespace weft::serve
