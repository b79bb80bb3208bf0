#include "scene/json_file.h"

#include <array>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <memory>

#include "core/error.h"

namespace weft {

std::string read_json_text(const std::string& path, std::string_view kind) {
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path.c_str(), "rb"),
                                                             std::fclose);
  std::string text;
  for (std::array<char, 4096> block{};
       file && !std::feof(file.get()) && !std::ferror(file.get());) {
    text.append(block.data(), std::fread(block.data(), 1, block.size(), file.get()));
    if (text.size() > most_json_megabytes << 20)
      fail("{}: larger than {} MB, the limit for a {} file", path, most_json_megabytes, kind);
  }
  if (!file || std::ferror(file.get())) fail("cannot read {}: {}", path, std::strerror(errno));
  return text;
}

void check_version(const JsonNode& root, int newest) {
  const auto node = root.find("version");
  if (!node) return;
  if (node->integer() < 1) node->fail("must be 1 or more");
  if (node->integer() > newest)
    node->fail(fmt::format("this weft reads version {}, not {}\n  The file needs a newer weft.",
                           newest, node->integer()));
}

}  // namespace weft
