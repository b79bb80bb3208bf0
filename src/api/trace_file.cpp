#include "api/tasks.h"
#include "core/error.h"
#include "weft/output_file.h"

namespace weft {

void write_trace(Communicator& ranks, const Trace& trace, Trace::Clock::time_point start,
                 const std::string& path) {
  using Microseconds = std::chrono::duration<double, std::micro>;
  std::string mine = fmt::format(
      R"({0}{{"ph":"M","name":"process_name","pid":{1},"tid":0,"args":{{"name":"rank {1}"}}}})",
      ranks.is_root() ? "" : ",\n", ranks.rank());
  for (const Trace::Event& event : trace.events)
    mine += fmt::format(
        ",\n"
        R"({{"ph":"X","name":"{}","pid":{},"tid":0,"ts":{:.1f},"dur":{:.1f}}})",
        event.name, ranks.rank(), Microseconds(event.begin - start).count(),
        Microseconds(event.end - event.begin).count());

  const std::vector<std::size_t> lengths = ranks.all_gather(mine.size());
  std::vector<std::string> all(ranks.is_root() ? lengths.size() : 0);
  std::vector<Communicator::Receive> receives;
  for (int rank = 0; rank < std::ssize(all); ++rank) {
    all[rank].resize(lengths[rank]);
    receives.push_back({rank, std::as_writable_bytes(std::span(all[rank]))});
  }
  ranks.check_in();
  ranks.exchange({{{0, std::as_bytes(std::span(mine))}}}, receives);
  if (!ranks.is_root()) return;

  OutputFile file(path);
  file.write("{\"traceEvents\":[\n");
  for (const std::string& events : all) file.write(events);
  file.write("\n]}\n");
  file.commit();
}

}  // namespace weft
