#include "cli/outputs.h"

#include <filesystem>
#include <fstream>
#include <set>

#include "core/error.h"
#include "weft/input_files.h"
#include "weft/output_file.h"

namespace weft::cli {
namespace {

namespace fs = std::filesystem;

void check_json_output(const std::string& path) {
  std::error_code ignored;
  if (fs::is_fifo(path, ignored)) return;  // Opening it would end its reader's input.
  OutputFile::check_writable(path);
  // Any name will do for JSON, so this may be data, such as the voxels that an input's header
  // names.
  char first = '{';
  if (fs::is_regular_file(path, ignored) && fs::path(path).extension() != ".json")
    std::ifstream(path) >> first;
  if (first != '{')
    fail("will not replace {}, which holds something other than JSON\n  Choose another name.",
         path);
}

}  // namespace

std::string with_suffix(const std::string& path, const std::string& suffix) {
  if (suffix.empty()) return path;
  const std::string extension = fs::path(path).extension();
  return fmt::format("{}_{}{}", path.substr(0, path.size() - extension.size()), suffix, extension);
}

std::string ResultNames::of(std::size_t number) const {
  if (count_ == 0) return output_;
  const std::size_t digits = std::max<std::size_t>(std::to_string(count_ - 1).size(), 4);
  return with_suffix(output_, fmt::format("{:0{}}", number, digits));
}

std::vector<std::string> ResultNames::known() const {
  std::vector<std::string> paths(std::max<std::size_t>(count_, 1));
  for (std::size_t number = 0; number < paths.size(); ++number) paths[number] = of(number);
  return paths;
}

std::string making(const std::string& path, std::size_t number, std::size_t count) {
  return count > 1 ? fmt::format("making {}, {} of {}", path, number + 1, count) : "making " + path;
}

void check_outputs(const Request& request, const std::vector<std::string>& results) {
  std::vector<std::string> inputs{request.scene_file, request.display_file};
  for (const DataSpec& data : data_of(request.scene)) inputs.push_back(data.path);

  std::set<fs::path> taken;
  const auto claim = [&](const std::string& output) {
    std::error_code error;
    for (const std::string& input : inputs)
      if (fs::equivalent(output, input, error))
        fail_usage("will not write {}, which is an input\n  Choose another name.", output);
    const fs::path place = fs::weakly_canonical(fs::absolute(output), error);
    if (!error && !taken.insert(place).second) fail_usage("{} is named for two outputs", output);
  };
  for (const std::string& result : results) claim(result);
  for (const std::string& path : {request.saved_scene, request.trace}) {
    if (path.empty()) continue;
    claim(path);
    check_json_output(path);
  }
}

void check_not_read(const std::string& output) {
  if (was_opened(output))
    fail_usage("will not write {}, which an input refers to\n  Choose another name.", output);
}

}  // namespace weft::cli
