#include <fstream>
#include <sstream>

#include "targets/command.h"

namespace weft::test {
namespace {

struct Inspection {
  int objects = 0;
  std::string leaks;
};

/// A function of an object for `target` is safe if it is private, or if its name holds the target's
/// namespace: then no other object can offer or ask for it by accident.
bool leaks(const std::string& symbol, char kind, const std::string& target) {
  if (symbol.starts_with("_GLOBAL__sub_I")) return true;
  const bool is_public_code = kind == 'T' || kind == 'W' || kind == 'i';
  return is_public_code && symbol != "__clang_call_terminate" &&
         !mentions(symbol, "weft::" + target + "::");
}

Inspection inspect(const std::string& list, const std::string& target) {
  Inspection found;
  std::ifstream objects(build_folder + "/tests/targets/" + list);
  for (std::string object; std::getline(objects, object);) {
    if (!object.ends_with("." + target + ".cpp.o")) continue;
    ++found.objects;
    const CommandResult listed = run_command({WEFT_NM, "--defined-only", "--demangle", object});
    EXPECT_TRUE(listed.succeeded) << listed.output;
    std::istringstream lines(listed.output);
    std::string address, symbol;
    for (char kind = 0; std::getline(lines >> address >> kind >> std::ws, symbol);)
      if (leaks(symbol, kind, target)) found.leaks.append(object).append(": " + symbol + "\n");
  }
  return found;
}

class KernelObjects : public testing::TestWithParam<std::string> {
  void SetUp() override {
#ifndef WEFT_HAS_AVX2
    GTEST_SKIP() << "this build has no target above its baseline";
#endif
  }
};
INSTANTIATE_TEST_SUITE_P(, KernelObjects, testing::Values("avx2", "avx512"),
                         [](const auto& target) { return target.param; });

TEST_P(KernelObjects, HoldNoCodeThatAnotherTargetCouldRun) {
  const Inspection found = inspect("objects.txt", GetParam());
  EXPECT_GT(found.objects, 0);
  EXPECT_EQ(found.leaks, "");
}

TEST_P(KernelObjects, AreCaughtWithSharedFunctionsOrStartUpCode) {
  const Inspection found = inspect("leaking_objects.txt", GetParam());
  EXPECT_TRUE(mentions(found.leaks, "weft::shared_helper(int)"));
  EXPECT_TRUE(mentions(found.leaks, "_GLOBAL__sub_I"));
}

}  // namespace
}  // namespace weft::test
