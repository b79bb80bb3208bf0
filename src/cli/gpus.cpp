#include "cli/gpus.h"

#include <algorithm>

#include "cli/flag_values.h"
#include "core/error.h"
#include "weft/gpus.h"
#include "weft/text.h"

namespace weft::cli {
namespace {

constexpr int most_gpus = 64;

}  // namespace

void set_gpus(Request& request, std::string_view text) {
  request.options.gpus.clear();
  request.all_gpus = lower_case(text) == "all";
  for (std::size_t start = 0; !request.all_gpus && start <= text.size();) {
    const std::size_t end = std::min(text.find(',', start), text.size());
    try {
      request.options.gpus.push_back(
          static_cast<int>(parse_integer(text.substr(start, end - start), 0, most_gpus - 1)));
    } catch (const Error&) {
      fail_usage("expected all, or GPUs' numbers from 0 to {} as in 0,1", most_gpus - 1);
    }
    start = end + 1;
  }
  if (std::ssize(request.options.gpus) > most_gpus)
    fail_usage("expected at most {} GPUs", most_gpus);
}

void set_gpu_memory(Request& request, std::string_view text) {
  const std::string size = lower_case(text);
  const std::size_t at = std::min(size.find_first_of("kmgt"), size.size());
  const std::string_view rest = std::string_view(size).substr(std::min(at + 1, size.size()));
  if (at == 0 || at == size.size() || !(rest.empty() || rest == "b" || rest == "ib"))
    fail_usage("expected a size with its unit, such as 512M or 1.5G");
  const auto unit = std::uint64_t{1024} << 10 * std::string_view("kmgt").find(size[at]);
  const std::string number = size.substr(0, size.find_last_not_of(' ', at - 1) + 1);
  const double bytes = parse_positive(number) * static_cast<double>(unit);
  request.options.gpu_memory = static_cast<std::uint64_t>(std::clamp(bytes, 1.0, 0x1p60));
}

void run_on_gpus(const Command& command, Communicator& ranks, Request request, Console& console) {
  Options& options = request.options;
  if (request.all_gpus && options.device != "auto" && options.device != "cuda")
    fail_usage("--gpus does not go with --device {}", options.device);
  if (request.all_gpus) options.device = "cuda";
  const int threads = ranks.size() > 1   ? 1
                      : request.all_gpus ? visible_gpus()
                                         : static_cast<int>(options.gpus.size());
  if (threads <= 1) return command.run(ranks, request, console);
  run_on_threads(threads, [&](Communicator& own) {
    Console silent(false);
    command.run(own, request, own.is_root() ? console : silent);
  });
}

}  // namespace weft::cli
