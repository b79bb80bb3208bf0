#include "io/opened_files.h"

#include <algorithm>
#include <filesystem>
#include <mutex>
#include <set>

#include "weft/input_files.h"
#include "weft/text.h"

namespace weft {
namespace {

std::mutex opened_mutex;
std::set<std::string> opened;

}  // namespace

void remember_opened(const std::string& path) {
  const std::string name = lower_case(path);
  if (!name.ends_with(".png") && !name.ends_with(".jpg") && !name.ends_with(".jpeg")) return;
  const std::lock_guard lock(opened_mutex);
  opened.insert(path);
}

bool was_opened(const std::string& path) {
  const std::lock_guard lock(opened_mutex);
  return std::ranges::any_of(opened, [&](const std::string& other) {
    std::error_code ignored;
    return std::filesystem::equivalent(path, other, ignored);
  });
}

}  // namespace weft
