#include "io/plugin.h"

#include <dlfcn.h>

#include <filesystem>

#include "core/error.h"

namespace weft {

Source open_with_plugin(const std::string& plugin, const std::string& library,
                        const DataSpec& spec) {
  const auto prefix = std::filesystem::read_symlink("/proc/self/exe").parent_path().parent_path();
  const auto path = prefix / "lib/weft" / (plugin + ".so");
  if (!std::filesystem::exists(path))
    fail("cannot read {}: this weft was built without {}\n  Install it and build again.", spec.path,
         library);
  // Never closed: the source's code lives in it.
  void* handle = dlopen(path.c_str(), RTLD_LAZY | RTLD_LOCAL);
  void* entry = handle ? dlsym(handle, "weft_open_source") : nullptr;
  if (!entry) fail("cannot read {}: {}", spec.path, dlerror());
  Source source;
  reinterpret_cast<decltype(&weft_open_source)>(entry)(spec, source);
  return source;
}

}  // namespace weft
