// Prints JSON for bench/scaling_study.py.

#include <iostream>

#include "core/error.h"
#include "trials.h"

namespace weft::bench {
namespace {

constexpr const char* usage = R"(Usage: [mpirun -n N] bench_scaling TRIAL
  link
  frames shared|messages SCHEDULE FRAMES WIDTH HEIGHT [WIDTH HEIGHT...]
  schedules RANKS
  transfers FRAMES WIDTH HEIGHT)";

nlohmann::json run_trial(Communicator& ranks, const std::vector<std::string>& words) {
  const auto is = [&](const char* trial, std::size_t least) {
    return words.size() >= least && words[0] == trial;
  };
  const auto number = [&](std::size_t i) { return std::max(std::stoi(words.at(i)), 1); };
  if (is("link", 1) && ranks.size() > 1) return time_link(ranks);
  if (is("schedules", 2)) return time_schedules(number(1));
  if (is("transfers", 4)) return time_transfers({number(2), number(3)}, number(1));
  if (!is("frames", 6)) fail_usage("{}", usage);
  CompositorOptions options{.schedule = words[2], .coding = Choice::off, .threads = 1};
  if (words[1] == "messages") options.ranks_per_node = 1, options.shared_bytes = 0;
  nlohmann::json sizes;
  for (std::size_t i = 4; i < words.size(); i += 2)
    sizes.push_back(time_frames(ranks, options, {number(i), number(i + 1)}, number(3)));
  return sizes;
}

}  // namespace
}  // namespace weft::bench

int main(int argc, char** argv) try {
  const auto ranks = weft::join_launched_ranks();
  ranks->together([&] {
    const nlohmann::json result = weft::bench::run_trial(*ranks, {argv + 1, argv + argc});
    if (ranks->is_root()) std::cout << result << '\n';
  });
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
