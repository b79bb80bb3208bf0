#include "cli/commands.h"

#include <functional>

#include "cli/outputs.h"
#include "cli/reports.h"
#include "core/error.h"
#include "core/text.h"

namespace weft::cli {
namespace {

/// What every command does around its own work.
class Job {
 public:
  /// Refuses a bad output before any long work. `results` are the files that the work will write.
  Job(Communicator& ranks, const Request& request, Console& console,
      const std::vector<std::string>& results, std::size_t frames)
      : ranks_(ranks),
        request_(request),
        console_(console),
        renderer_(ranks, options(static_cast<int>(frames))) {
    if (ranks.is_root()) check_outputs(request, results);
    ranks.check_in();
  }

  Renderer* operator->() { return &renderer_; }

  void begin(std::string activity) {
    if (!request_.quiet) console_.begin(std::move(activity));
  }

  /// The scene and the trace are written last, so that failed work leaves no file.
  void finish() {
    if (ranks_.is_root() && !request_.saved_scene.empty())
      save_scene(request_.scene, request_.saved_scene);
    if (!request_.trace.empty()) renderer_.write_trace(request_.trace);
  }

 private:
  [[nodiscard]] Options options(int frames) const {
    Options options = request_.options;
    options.expected_frames = frames;
    options.trace = !request_.trace.empty();
    if (request_.quiet) return options;
    options.on_note = std::bind_front(&Console::say, &console_);
    options.on_progress = std::bind_front(&Console::progress, &console_);
    return options;
  }

  Communicator& ranks_;
  const Request& request_;
  Console& console_;
  Renderer renderer_;
};

/// One file, one for each time, or none if only the scene is to be saved.
std::vector<std::string> result_paths(Communicator& ranks, const Request& request,
                                      std::string_view example) {
  if (request.output.empty()) {
    if (request.saved_scene.empty())
      fail_usage("no output was given\n  Name one, as in -o {}.", example);
    return {};
  }
  const std::size_t steps = request.scene.time.kind == TimeChoice::Kind::all
                                ? Renderer(ranks).times(request.scene).size()
                                : 0;
  return steps == 0 ? std::vector{request.output} : numbered(request.output, steps);
}

/// Calls `write(job, path, step)` for each result, and prints its name.
template <class Write>
void write_results(Communicator& ranks, const Request& request, Console& console,
                   const std::vector<std::string>& paths, const Write& write) {
  Job job(ranks, request, console, paths, paths.size());
  // A scene that names no readable data is not worth saving.
  if (paths.empty()) std::ignore = job->times(request.scene);
  for (std::size_t step = 0; step < paths.size(); ++step) {
    job.begin(
        fmt::format("making {}{}", paths[step],
                    paths.size() > 1 ? fmt::format(", {} of {}", step + 1, paths.size()) : ""));
    write(job, paths[step], step);
    console.print(printable(paths[step]) + "\n");
  }
  job.finish();
}

void render(Communicator& ranks, const Request& request, Console& console) {
  const std::vector<std::string> paths = result_paths(ranks, request, "picture.png");
  if (ranks.is_root())
    for (const std::string& path : paths) check_picture_path(path, request.scene.transparent);
  write_results(ranks, request, console, paths,
                [&](Job& job, const std::string& path, std::size_t step) {
                  const Picture picture = job->render(request.scene, step);
                  if (!ranks.is_root()) return;
                  check_not_read(path);
                  write_picture(picture, path);
                });
}

void extract(Communicator& ranks, const Request& request, Console& console) {
  write_results(ranks, request, console, result_paths(ranks, request, "surface.vtp"),
                [&](Job& job, const std::string& path, std::size_t step) {
                  job->extract(request.scene, path, step);
                });
}

void info(Communicator& ranks, const Request& request, Console& console) {
  Job job(ranks, request, console, {}, 0);
  const TimeChoice time = request.scene.time;
  std::vector<Described> inputs;
  for (const DataSpec& data : data_of(request.scene)) {
    job.begin("describing " + data.path);
    inputs.push_back(
        {data.path, job->describe(data, time.kind == TimeChoice::Kind::all ? TimeChoice{} : time)});
  }
  job.finish();
  console.print(info_report(inputs, request.json));
}

void bench(Communicator& ranks, const Request& request, Console& console) {
  Job job(ranks, request, console, {}, request.frames + 1);
  job.begin("measuring");
  const Timings timings = job->benchmark(request.scene, request.frames);
  job.finish();
  console.print(bench_report(timings, request, ranks.size()));
}

/// Taken but not listed, so that one set of flags serves both a picture and its geometry.
Section hidden(const Section& section) { return {"", section.flags}; }

}  // namespace

std::vector<Command> commands() {
  return {{"info",
           "Describe data: its size, bounds, times, fields and their ranges",
           "  weft info head.nrrd\n"
           "  weft info scan.raw --dims 256x256x128 --type uint16 --json\n",
           {report_flags, time_flags, data_flags, run_flags},
           info},
          {"render",
           "Draw a picture; with no flags, a good one of whatever the input is",
           "  weft render head.nrrd -o head.png\n"
           "  weft render head.nrrd --iso 500 --opacity 0.3 --iso 1150 --color ivory -o bone.png\n"
           "  weft render demo --slice y --color velocity --component x --range -1,1 -o flow.png\n"
           "  weft render hull.ply --edges --camera -y --save-scene view.json -o hull.jpg\n"
           "  mpirun -n 8 weft render view.json --size 3840x2160 -o poster.png\n",
           {picture_flags, layer_flags, style_flags, view_flags, time_flags, data_flags, run_flags},
           render},
          {"extract",
           "Write the geometry and fields of surfaces, slices and isosurfaces",
           "  weft extract head.nrrd --iso 1150 -o skull.stl\n"
           "  mpirun -n 8 weft extract demo:512 --slice y=0 --slice z -o cuts.vtp\n",
           {geometry_flags, layer_flags, hidden(style_flags), hidden(view_flags), time_flags,
            data_flags, run_flags},
           extract},
          {"bench",
           "Time loading, extraction and frames, turning the camera 7 degrees a frame",
           "  weft bench head.nrrd\n"
           "  mpirun -n 8 weft bench view.json --frames 20 --json\n",
           {bench_flags, layer_flags, style_flags, view_flags, time_flags, data_flags, run_flags},
           bench}};
}

}  // namespace weft::cli
