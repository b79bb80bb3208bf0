#pragma once

#include <string>
#include <vector>

#include "cli/request.h"

namespace weft::cli {

/// flow.png becomes flow_left.png. An empty suffix leaves it as it is.
[[nodiscard]] std::string with_suffix(const std::string& path, const std::string& suffix);

/// The files that an output stands for: flow.png itself, or flow_0000.png, flow_0001.png...
class ResultNames {
 public:
  /// A `count` of 0 leaves the name as it is.
  ResultNames(std::string output, std::size_t count) : output_(std::move(output)), count_(count) {}

  /// The number may be beyond the count.
  [[nodiscard]] std::string of(std::size_t number) const;
  [[nodiscard]] std::vector<std::string> known() const;

 private:
  std::string output_;
  std::size_t count_;
};

/// What to show while result `number` of `count` is made.
[[nodiscard]] std::string making(const std::string& path, std::size_t number, std::size_t count);

/// Throws if `results`, the saved scene or the trace would replace an input or one another, or if
/// the last two could not be written.
void check_outputs(const Request& request, const std::vector<std::string>& results);

/// Throws if loading the inputs has read `output`, as it does a mesh's texture.
void check_not_read(const std::string& output);

}  // namespace weft::cli
