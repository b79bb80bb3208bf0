#include "cli/commands.h"

#include "cli/display_flags.h"
#include "cli/film.h"
#include "cli/job.h"
#include "cli/outputs.h"
#include "cli/plan.h"
#include "cli/probe.h"
#include "cli/reports.h"
#include "cli/serve.h"
#include "core/error.h"
#include "weft/movie.h"
#include "weft/text.h"

namespace weft::cli {
namespace {

/// Saves the scene and returns true, if that is all that was asked for.
bool only_saves_scene(Communicator& ranks, const Request& request, Console& console,
                      std::string_view example) {
  if (!request.output.empty()) return false;
  if (request.saved_scene.empty())
    fail_usage("no output was given\n  Name one, as in -o {}.", example);
  Job job(ranks, request, console, {}, 0);
  // A scene that names no readable data is not worth saving.
  std::ignore = job->times(request.scene);
  job.finish();
  return true;
}

void render(Communicator& ranks, const Request& request, Console& console) {
  if (request.frames && !request.orbit && !request.has_particles())
    fail_usage("--frames is the length of an orbit, or of a film of particles\n  Add --orbit.");
  if (request.frames_per_second && !is_movie_path(request.output))
    fail_usage("--fps is for a movie\n  Name one, as in -o flow.mp4.");
  if (request.idle_limit && !request.follow) fail_usage("--idle needs --follow");
  if (!only_saves_scene(ranks, request, console, "picture.png")) make_film(ranks, request, console);
}

void extract(Communicator& ranks, const Request& request, Console& console) {
  if (only_saves_scene(ranks, request, console, "surface.vtp")) return;
  const std::vector<std::string> paths =
      ResultNames(request.output, count_steps(ranks, request)).known();
  Job job(ranks, request, console, paths, paths.size());
  for (std::size_t step = 0; step < paths.size(); ++step) {
    job.begin(making(paths[step], step, paths.size()));
    job->extract(request.scene, paths[step], step);
    console.print(printable(paths[step]) + "\n");
  }
  job.finish();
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
  const int frames = request.frames.value_or(10);
  Job job(ranks, request, console, {}, frames + 1);
  job.begin("measuring");
  const Timings timings = job->benchmark(request.scene, frames);
  job.finish();
  console.print(bench_report(timings, request, frames, ranks.size()));
}

/// For commands that draw nothing, to which copies of the data would be a mere burden.
template <auto run>
void with_one_copy(Communicator& ranks, const Request& request, Console& console) {
  Request undivided = request;
  undivided.options.decomposition = "sort-last";
  undivided.options.groups = 0;
  run(ranks, undivided, console);
}

/// Taken but not listed, so that one set of flags serves both a picture and its geometry.
Section hidden(const Section& section) { return {"", section.flags}; }

}  // namespace

std::vector<Command> commands() {
  return {
      {"info",
       "Describe data: its size, bounds, times, fields and their ranges",
       "  weft info head.nrrd\n"
       "  weft info scan.raw --dims 256x256x128 --type uint16 --json\n",
       {report_flags, time_flags, data_flags, run_flags},
       with_one_copy<info>},
      {"render",
       "Draw a picture or a film; with no flags, a good picture of whatever the input is",
       "  weft render head.nrrd -o head.png\n"
       "  weft render head.nrrd --iso 500 --opacity 0.3 --iso 1150 --color ivory -o bone.png\n"
       "  weft render demo --slice y --color velocity --component x --range -1,1 -o flow.png\n"
       "  weft render hull.ply --edges --camera -y --save-scene view.json -o hull.jpg\n"
       "  mpirun -n 8 weft render view.json --size 3840x2160 -o poster.png\n"
       "  mpirun -n 8 weft render motorBike --surface 'motorBike*' --slice y=0 --color U -o a.png\n"
       "  weft render pitzDaily --slice z --color U --time all -o flow.mp4\n"
       "  weft render demo --display examples/displays/wall-3x2.json -o flow.png\n"
       "  weft render cavity --color p --follow --idle 600 -o run.mp4\n",
       {picture_flags, layer_flags, selection_flags, style_flags, view_flags, time_flags,
        film_flags, display_flags, head_flags, data_flags, run_flags},
       render},
      {"serve",
       "Show the data in a browser; prints a URL and the ssh command that reaches it",
       "  weft serve head.nrrd\n"
       "  mpirun -n 64 weft serve motorBike\n"
       "  weft serve view.json --listen 0.0.0.0 --tls-cert cert.pem --tls-key key.pem\n",
       {serve_flags, display_flags, layer_flags, selection_flags, style_flags, view_flags,
        time_flags, data_flags, run_flags},
       serve},
      {"extract",
       "Write the geometry and fields of surfaces, slices, isosurfaces and other layers",
       "  weft extract head.nrrd --iso 1150 -o skull.stl\n"
       "  mpirun -n 8 weft extract demo:512 --slice y=0 --slice z -o cuts.vtp\n",
       {geometry_flags, layer_flags, selection_flags, hidden(style_flags), hidden(view_flags),
        time_flags, data_flags, run_flags},
       with_one_copy<extract>},
      {"probe",
       "Print the values at points or along lines, as CSV",
       "  weft probe demo --point 0,0,0 --point 0.5,0,0\n"
       "  weft probe cavity --line 0.05,0,0.005:0.05,0.1,0.005 --field U -o profile.csv\n"
       "  mpirun -n 8 weft probe pitzDaily --point 0.1,0,0 --field 'p,Q(U)' --time all\n",
       {probe_flags, time_flags, data_flags, run_flags},
       with_one_copy<probe>},
      {"bench",
       "Time loading, extraction and frames, turning the camera 7 degrees a frame",
       "  weft bench head.nrrd\n"
       "  mpirun -n 8 weft bench view.json --frames 20 --json\n",
       {bench_flags, layer_flags, selection_flags, style_flags, view_flags, time_flags, data_flags,
        run_flags},
       bench},
      {"plan",
       "Predict how fast a larger machine would be, or how many ranks a frame rate takes",
       "  weft plan --ranks 65536 --size 3840x2160\n"
       "  weft plan --ranks 1024 --compositor binary-swap --network torus --json\n"
       "  weft plan view.json --fps 30 --scale-data 1000 --memory 4\n"
       "  weft plan --triangles 350e6 --memory 2 --ranks 8\n",
       {plan_flags, machine_flags, work_flags, layer_flags, selection_flags, style_flags,
        view_flags, time_flags, data_flags, run_flags},
       make_plan,
       false}};
}

}  // namespace weft::cli
