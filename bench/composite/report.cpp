#include "report.h"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

namespace weft::bench {

void print_result(std::string_view case_name, const std::string& entrant, const Result& result,
                  bool json) {
  if (json) {
    const nlohmann::json line{
        {"case", case_name}, {"contender", entrant}, {"ms", result.ms}, {"bytes", result.bytes}};
    fmt::print("{}\n", line.dump());
  } else {
    fmt::print("{:<20} {:<46} {:8.2f} ms {:10.1f} kB\n", case_name, entrant, result.ms,
               result.bytes / 1000);
  }
}

void print_statistics(Communicator& ranks, const Result& result) {
  if (result.statistics.empty()) return;
  using Statistics = CompositeStatistics;
  const auto print_row = [&](std::string_view name, std::string_view unit, const auto& figure) {
    std::vector<double> frames;
    frames.reserve(result.statistics.size());
    for (const Statistics& frame : result.statistics) frames.push_back(figure(frame));
    const std::vector<double> medians = ranks.all_gather(median(frames));
    if (ranks.is_root() && std::ranges::max(medians) > 0)
      fmt::print("  {:<18} {:10.3f} {}\n", name, fmt::join(medians, " "), unit);
  };
  for (const auto& phase : {std::pair{"bounds", &Statistics::bounds},
                            {"agree", &Statistics::agree},
                            {"pack", &Statistics::pack},
                            {"code", &Statistics::code},
                            {"read back", &Statistics::read_back},
                            {"exchange", &Statistics::exchange},
                            {"blend", &Statistics::blend},
                            {"gather", &Statistics::gather}}) {
    print_row(phase.first, "ms", [&](const Statistics& s) { return (s.*phase.second).ms; });
    print_row(phase.first, "kB",
              [&](const Statistics& s) { return (s.*phase.second).bytes / 1e3; });
  }
  print_row("total", "ms", [](const Statistics& s) { return s.total_ms; });
  print_row("sent", "messages", [](const Statistics& s) { return s.messages; });
  for (const auto& count : {std::pair{"shared", &Statistics::shared_bytes},
                            {"saved by coding", &Statistics::saved_by_coding},
                            {"saved by skipping", &Statistics::saved_by_skipping_unchanged}})
    print_row(count.first, "kB", [&](const Statistics& s) { return s.*count.second / 1e3; });
}

}  // namespace weft::bench
