#include "io/plugin.h"

#include <dlfcn.h>
#include <link.h>

#include <array>
#include <climits>

#include "core/error.h"

namespace weft {

std::filesystem::path plugin_folder() {
  Dl_info info{};
  link_map* holder = nullptr;
  dladdr1(reinterpret_cast<void*>(&plugin_folder), &info, reinterpret_cast<void**>(&holder),
          RTLD_DL_LINKMAP);
  // Unlike the library's name, its origin is absolute even if the working folder has changed.
  std::array<char, PATH_MAX> origin{};
  if (holder && *holder->l_name && dlinfo(holder, RTLD_DI_ORIGIN, origin.data()) == 0)
    return std::filesystem::path(origin.data()) / "weft";
  // It is linked into a program in bin/, as the tests are.
  return std::filesystem::read_symlink("/proc/self/exe").parent_path().parent_path() / "lib/weft";
}

void* plugin_entry(const std::string& plugin, const char* function, const std::string& library,
                   const std::string& task) {
  const auto path = plugin_folder() / (plugin + ".so");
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
