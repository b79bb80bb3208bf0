#pragma once

#include <cstdlib>
#include <string>
#include <vector>

#include "support/support.h"

namespace weft::test {

inline const std::string build_folder = WEFT_BUILD_FOLDER;

struct CommandResult {
  bool succeeded;
  std::string output;  ///< Both stdout and stderr.
};

inline CommandResult run_command(const std::vector<std::string>& words) {
  const Scratch scratch;
  std::string line;
  for (const std::string& word : words) line += "'" + word + "' ";
  const int status = std::system((line + ">'" + scratch.path("output") + "' 2>&1").c_str());
  return {status == 0, read_file(scratch.path("output"))};
}

}  // namespace weft::test
