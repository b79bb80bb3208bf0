#include "io/plugin.h"

#include <dlfcn.h>

#include <filesystem>

#include "core/error.h"

namespace weft {

void* plugin_entry(const std::string& plugin, const char* function, const std::string& library,
                   const std::string& task) {
  const auto prefix = std::filesystem::read_symlink("/proc/self/exe").parent_path().parent_path();
  const auto path = prefix / "lib/weft" / (plugin + ".so");
  if (!std::filesystem::exists(path))
    fail("cannot {}: this weft was built without {}\n  Install it and build again.", task, library);
  // Never closed: the code of what it makes lives in it.
  void* handle = dlopen(path.c_str(), RTLD_LAZY | RTLD_LOCAL);
  void* entry = handle ? dlsym(handle, function) : nullptr;
  if (!entry) fail("cannot {}: {}", task, dlerror());
  return entry;
}

Source open_with_plugin(const std::string& plugin, const std::string& library,
                        const DataSpec& spec) {
  void* entry = plugin_entry(plugin, "weft_open_source", library, "read " + spec.path);
  Source source;
  reinterpret_cast<decltype(&weft_open_source)>(entry)(spec, source);
  return source;
}

}  // namespace weft
