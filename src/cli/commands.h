#pragma once

#include <string_view>
#include <vector>

#include "cli/console.h"
#include "cli/request.h"

namespace weft::cli {

struct Command {
  std::string_view name;
  std::string_view summary;
  std::string_view examples;
  std::vector<Section> sections;
  /// Collective.
  void (*run)(Communicator&, const Request&, Console&);
  bool needs_input = true;
};

[[nodiscard]] std::vector<Command> commands();

}  // namespace weft::cli
