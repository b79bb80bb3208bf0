#include <algorithm>

#include "api/renderer_state.h"
#include "api/tasks.h"
#include "core/host_memory.h"
#include "frame/device_choice.h"
#include "weft/plan.h"

namespace weft::plan {

namespace {

Measured measure_with(Crew& crew, const Scene& scene, int frames) {
  using Reduction = Communicator::Reduction;
  Communicator& ranks = crew.session.ranks;
  Measured measured;

  // An empty scene shows what the frame itself takes, in time and in memory.
  Scene empty = scene;
  empty.layers.emplace();
  measured.drawing.fixed_ms = benchmark(crew, empty, frames).frame_ms;
  const double bytes_before = memory::resident().peak;
  const int sharers = static_cast<int>(ranks.reduce(ranks.rank_on_node() + 1, Reduction::max));
  measured.free_bytes = ranks.reduce(memory::available(sharers), Reduction::min);

  const Timings timings = benchmark(crew, scene, frames);
  measured.bytes = ranks.reduce(memory::resident().peak - bytes_before, Reduction::sum);
  double drawing_ms = 0;
  for (const std::vector<RankLoad>& frame : timings.loads)
    for (const RankLoad& load : frame) drawing_ms += load.render_ms / frames;
  measured.drawing.fast_ms = std::max(drawing_ms - measured.drawing.fixed_ms, 0.0);
  if (timings.triangles == 0) measured.growth = 1.0 / 3;

  Scene cut_out = scene;
  cut_out.transparent = true;
  Studio studio(crew.session);
  Stage& stage = studio.set_up(cut_out, 0);
  measured.samples = samples_of(stage, scene);
  const Extent size{scene.size[0], scene.size[1]};
  Artist artist(crew.session);
  const Picture picture =
      artist.draw({stage, cut_out, {studio.framed_camera(scene), size}}).picture;
  const auto drawn = std::ranges::count_if(picture.pixels, [](Rgba8 pixel) { return pixel.a > 0; });
  measured.images = {size,
                     ranks.reduce(1.0 * drawn / static_cast<double>(size.pixels()), Reduction::max),
                     2.0 / 3};
  return measured;
}

}  // namespace

Measured measure(Communicator& ranks, const Scene& scene, Options options, int frames) {
  options.decomposition = "sort-last";
  options.groups = 0;
  Crew crew(ranks, std::move(options));
  Measured measured;
  crew.run([&] {
    use_named_device(crew.session);
    measured = measure_with(crew, scene, frames);
  });
  return measured;
}

}  // namespace weft::plan
