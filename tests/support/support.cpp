#include "support/support.h"

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <sstream>

#include "core/gpu.h"
#include "weft/error.h"

namespace weft::test {

std::string reference_data(const std::string& name) {
  const char* chosen = std::getenv("WEFT_TEST_DATA");
  const auto project = std::filesystem::read_symlink("/proc/self/exe").parent_path() / "../..";
  const std::filesystem::path folder = chosen ? chosen : project / "../shared/data";
  return exists(folder / "expected.json") ? canonical(folder) / name : "";
}

Scratch::Scratch() {
  std::string pattern = std::filesystem::temp_directory_path() / "weft-test-XXXXXX";
  if (!mkdtemp(pattern.data())) throw Error("cannot make " + pattern);
  folder_ = pattern;
}

Scratch::~Scratch() {
  std::error_code ignored;
  remove_all(folder_, ignored);
}

std::string Scratch::write(const std::string& name, std::string_view bytes) const {
  create_directories((folder_ / name).parent_path());
  std::ofstream(folder_ / name, std::ios::binary) << bytes;
  return path(name);
}

std::string read_file(const std::string& path) {
  std::ostringstream bytes;
  bytes << std::ifstream(path, std::ios::binary).rdbuf();
  return bytes.str();
}

std::string error_of(const std::function<void()>& work) {
  try {
    work();
  } catch (const Error& error) {
    return error.what();
  }
  return "no error";
}

testing::AssertionResult mentions(std::string_view text, std::string_view part) {
  if (text.find(part) != std::string_view::npos) return testing::AssertionSuccess();
  return testing::AssertionFailure() << '"' << text << "\" lacks \"" << part << '"';
}

void OnEachDevice::SetUp() {
  if (device() == Device::cuda) {
    const std::string reason = gpu::why_unavailable();
    if (!reason.empty()) GTEST_SKIP() << reason;
    gpu::select(0);
  } else if (std::ranges::count(cpu_devices(), device()) == 0) {
    GTEST_SKIP() << "this CPU lacks " << name_of(device());
  }
}

std::vector<Device> built_devices() {
  std::vector<Device> devices{Device::scalar};
#ifdef WEFT_HAS_AVX2
  devices.insert(devices.end(), {Device::avx2, Device::avx512});
#endif
#ifdef WEFT_HAS_NEON
  devices.push_back(Device::neon);
#endif
  devices.push_back(Device::cuda);
  return devices;
}

}  // namespace weft::test
