#include "core/host_memory.h"

#include <sys/resource.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <limits>

namespace weft::memory {
namespace {

/// Of a line such as "MemAvailable:  1024 kB".
double listed_bytes(const std::string& path, const std::string& key) {
  std::ifstream file(path);
  for (std::string line; std::getline(file, line);)
    if (line.starts_with(key)) return 1024 * std::strtod(line.c_str() + key.size(), nullptr);
  return 0;
}

double left_in_group(const std::string& limit_path, const std::string& use_path) {
  double limit = 0, use = 0;
  // Without a limit, the file is missing or says "max".
  if (!(std::ifstream(limit_path) >> limit)) return std::numeric_limits<double>::infinity();
  std::ifstream(use_path) >> use;
  return limit - use;
}

/// Each line is "number:controllers:path", with no controllers in version 2. Any group on the path
/// may have a limit.
double left_in_groups(const std::string& root) {
  double left = std::numeric_limits<double>::infinity();
  std::ifstream groups(root + "/proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    const bool is_unified = line.starts_with("0::");
    if (!is_unified && line.find(":memory:") == line.npos) continue;
    const std::string top = root + (is_unified ? "/sys/fs/cgroup" : "/sys/fs/cgroup/memory");
    const std::string path = line.substr(line.find(':', line.find(':') + 1) + 1) + "/";
    for (std::size_t end = path.find('/'); end != path.npos; end = path.find('/', end + 1)) {
      const std::string files = top + path.substr(0, end) + "/memory.";
      left = std::min(
          left, is_unified ? left_in_group(files + "max", files + "current")
                           : left_in_group(files + "limit_in_bytes", files + "usage_in_bytes"));
    }
  }
  return left;
}

}  // namespace

Use resident() {
  return {listed_bytes("/proc/self/status", "VmRSS:"), listed_bytes("/proc/self/status", "VmHWM:")};
}

double available(int sharers, const std::string& root) {
  double left =
      std::min(listed_bytes(root + "/proc/meminfo", "MemAvailable:"), left_in_groups(root)) /
      sharers;
  for (const auto& [resource, key] : {std::pair{RLIMIT_AS, "VmSize:"}, {RLIMIT_DATA, "VmData:"}})
    if (rlimit limit{}; getrlimit(resource, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY)
      left = std::min(left,
                      static_cast<double>(limit.rlim_cur) - listed_bytes("/proc/self/status", key));
  return std::max(left, 0.0);
}

}  // namespace weft::memory
