// Times weft's compositor beside IceT and a bare blend. See docs/performance.md.

#include <fmt/format.h>
#include <fnmatch.h>

#include <CLI/CLI.hpp>

#include "core/error.h"
#include "core/gpu.h"
#include "report.h"
#include "weft/mpi.h"
#include "weft/output_file.h"

namespace weft::bench {
namespace {

struct Request {
  std::vector<std::string> cases{"*-sparse-*", "*-dense-*"};
  std::vector<std::string> contenders{"icet", "one-pass", "weft", "weft-allocated"};
  std::string icet = "*";
  CompositorOptions options{.threads = 1};
  int frames = 40;
  bool statistics = false;
  bool json = false;
  std::string save;
};

struct Case {
  std::string name;
  std::function<Workload(Communicator&)> make;
};

std::vector<Case> all_cases() {
  std::vector<Case> cases;
  for (const auto& size : {std::pair{"1080p", Extent{1920, 1080}}, {"4k", {3840, 2160}}})
    for (const auto& merge : {std::pair{"depth", Operator::nearest}, {"over", Operator::over}}) {
      const auto add = [&](std::string_view images, auto make, auto kind) {
        cases.push_back(
            {fmt::format("{}-{}-{}", size.first, images, merge.first),
             [=](Communicator& ranks) { return make(ranks, size.second, merge.second, kind); }});
      };
      add("sparse", blobs, 0.4);
      add("dense", blobs, 1.0);
      add("orbit", rendered, Motion::orbit);
      add("inset", rendered, Motion::inset);
    }
  return cases;
}

bool matches(const std::string& pattern, const Case& known) {
  return fnmatch(pattern.c_str(), known.name.c_str(), 0) == 0;
}

void add_flags(CLI::App& app, Request& request) {
  const auto check_case = [](const std::string& pattern) {
    const auto match = [&](const Case& known) { return matches(pattern, known); };
    return std::ranges::any_of(all_cases(), match) ? "" : "no case matches " + pattern;
  };
  const auto use_messages = [&] {
    request.options.ranks_per_node = 1;
    request.options.shared_bytes = 0;
  };
  app.option_defaults()->always_capture_default();
  app.add_option("cases", request.cases,
                 "{1080p,4k}-{sparse,dense,orbit,inset}-{depth,over}, or wildcards")
      ->check(check_case);
  app.add_option("-c,--contenders", request.contenders, "Separated by commas")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->check(CLI::IsMember({"icet", "icet-gpu", "one-pass", "weft", "weft-allocated", "weft-coded",
                             "weft-uncoded", "weft-skipping", "weft-gpu"}));
  app.add_option("--frames", request.frames, "Timed frames")->check(CLI::Range(1, 100000));
  app.add_option("--icet", request.icet, "A wildcard for the settings of IceT to try");
  app.add_option("--schedule", request.options.schedule, "weft's")
      ->check(CLI::IsMember(compositor_names()));
  app.add_option("--threads", request.options.threads, "weft's, for each rank; IceT has one");
  app.add_flag_callback("--messages", use_messages, "weft shares no memory");
  app.add_flag("--statistics", request.statistics, "weft's phases, with a column for each rank");
  app.add_flag("--json", request.json, "A line of JSON for each result");
  app.add_option("--save", request.save, "A folder for the ranks' images, for time_python.py")
      ->check(CLI::ExistingDirectory);
}

std::vector<Entrant> entrants_for(const Request& request, const Workload& workload,
                                  Communicator& ranks) {
  std::vector<Entrant> entrants;
  for (const std::string& name : request.contenders) {
    const bool on_gpu = name.ends_with("-gpu");
    if (on_gpu) {
      if (const std::string why = gpu::why_unavailable(); !why.empty())
        fail("{} is unavailable: {}", name, why);
      gpu::select(ranks.rank_on_node());
    }
    if (name.starts_with("icet")) {
      const Memory memory = on_gpu ? Memory::gpu : Memory::host;
      std::ranges::move(best_of_icet(workload, memory, request.icet), std::back_inserter(entrants));
    } else if (name == "one-pass") {
      entrants.push_back({name, one_pass(workload)});
    } else {
      CompositorOptions options = request.options;
      options.skip_unchanged = name == "weft-skipping";
      if (name == "weft-coded" || options.skip_unchanged) options.coding = Choice::on;
      if (name == "weft-uncoded") options.coding = Choice::off;
      const Buffers on_host = name == "weft-allocated" ? Buffers::allocated : Buffers::callers;
      entrants.push_back(
          {name, weft_contender(workload, ranks, options, on_gpu ? Buffers::gpu : on_host)});
    }
  }
  return entrants;
}

/// The colours, then any depths.
void save(const Shot& shot, const std::string& path) {
  OutputFile file(path);
  file.write(std::as_bytes(std::span(shot.color)));
  file.write(std::as_bytes(std::span(shot.depth)));
  file.commit();
}

void run(const Request& request) {
  const std::unique_ptr<Communicator> ranks = mpi_ranks(MPI_COMM_WORLD);
  for (const Case& known : all_cases()) {
    const auto match = [&](const std::string& pattern) { return matches(pattern, known); };
    if (std::ranges::none_of(request.cases, match)) continue;
    const Workload workload = known.make(*ranks);
    if (!request.save.empty())
      save(workload.shots[0], fmt::format("{}/{}.{}", request.save, known.name, ranks->rank()));
    const std::vector<Entrant> entrants = entrants_for(request, workload, *ranks);
    const std::vector<Result> results = race(workload, entrants, request.frames);
    for (std::size_t i = 0; i < entrants.size(); ++i) {
      if (ranks->is_root()) print_result(known.name, entrants[i].name, results[i], request.json);
      if (request.statistics) print_statistics(*ranks, results[i]);
    }
    std::fflush(stdout);
  }
}

}  // namespace
}  // namespace weft::bench

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape)
  // Aborting at the throw ends all ranks. Unwinding would hang in the collective destructors.
  std::set_terminate([] {
    try {
      if (const std::exception_ptr error = std::current_exception()) std::rethrow_exception(error);
    } catch (const std::exception& error) {
      fmt::print(stderr, "bench_composite: {}\n", error.what());
    }
    MPI_Abort(MPI_COMM_WORLD, 1);
  });
  weft::bench::Request request;
  CLI::App app("Times weft's compositor beside IceT and a bare blend. Start it with mpirun.");
  weft::bench::add_flags(app, request);
  CLI11_PARSE(app, argc, argv);
  MPI_Init(&argc, &argv);
  weft::bench::run(request);
  MPI_Finalize();
}
