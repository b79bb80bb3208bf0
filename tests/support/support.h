#pragma once

#include <gtest/gtest.h>

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "core/device.h"

namespace weft::test {

/// The path of a reference file, such as "volumes/headsq.nrrd", or empty if the collection is
/// absent. It is looked for in $WEFT_TEST_DATA, else in ../shared/data beside the project.
[[nodiscard]] std::string reference_data(const std::string& name);

/// A folder that goes with this object.
class Scratch {
 public:
  Scratch();
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch();

  [[nodiscard]] std::string path(const std::string& name = "") const { return folder_ / name; }
  /// Returns the file's path.
  std::string write(const std::string& name, std::string_view bytes) const;

 private:
  std::filesystem::path folder_;
};

[[nodiscard]] std::string read_file(const std::string& path);

/// The text of the Error that `work` throws, or "no error".
[[nodiscard]] std::string error_of(const std::function<void()>& work);

/// Passes if `text` contains `part`.
[[nodiscard]] testing::AssertionResult mentions(std::string_view text, std::string_view part);

/// A test that runs on each device of this build, and is skipped where the machine lacks one:
///   using Slices = test::OnEachDevice;  WEFT_ON_EACH_DEVICE(Slices);  TEST_P(Slices, Name) {...}
class OnEachDevice : public testing::TestWithParam<Device> {
 protected:
  void SetUp() override;
  [[nodiscard]] static Device device() { return GetParam(); }
};

[[nodiscard]] std::vector<Device> built_devices();

}  // namespace weft::test

namespace weft {
inline void PrintTo(Device device, std::ostream* out) { *out << name_of(device); }
}  // namespace weft

#define WEFT_ON_EACH_DEVICE(Suite)                                                  \
  INSTANTIATE_TEST_SUITE_P(, Suite, testing::ValuesIn(weft::test::built_devices()), \
                           testing::PrintToStringParamName())

#define WEFT_SKIP_WITHOUT_REFERENCE_DATA() \
  if (weft::test::reference_data("expected.json").empty()) GTEST_SKIP() << "no reference data"
