#include "frame/device_choice.h"

#include <algorithm>

#include "core/error.h"
#include "core/gpu.h"
#include "core/names.h"
#include "core/parallel.h"
#include "frame/particle_source.h"
#include "frame/volume_look.h"

namespace weft {
namespace {

// Orders of magnitude are enough to choose by.
constexpr double gpu_start_seconds = 0.5;
constexpr double upload_bytes_per_second = 10e9;
constexpr double samples_per_core_second = 200e6;
constexpr double triangles_per_core_second = 100e6;
constexpr double voxels_per_core_second = 1e9;
constexpr double cells_per_core_second = 100e6;
constexpr double particles_per_core_second = 20e6;
constexpr double bytes_per_particle = 150;
constexpr double bytes_per_cell = 200;
constexpr double frame_bytes_per_pixel = 64;

}  // namespace

Workload workload_of(const Session& session, std::span<const PlacedLayer> layers,
                     double pixel_samples) {
  const double frames = session.options.expected_frames;
  const double share = 1.0 / session.ranks.size();
  Workload work{0, frame_bytes_per_pixel * std::min(pixel_samples, 3840.0 * 2160)};
  for (const PlacedLayer& placed : layers) {
    if (!placed.layer.visible) continue;
    if (placed.layer.type == LayerType::particles) {
      const double particles = share * most_particles_of(placed.layer);
      work.cpu_seconds +=
          (frames + placed.layer.lifetime / 2.0) * particles / particles_per_core_second;
      work.bytes += particles * bytes_per_particle;
    }
    if (placed.data.mesh) {
      const double triangles = static_cast<double>(placed.data.mesh->facts().primitives) * share;
      work.cpu_seconds += frames * triangles / triangles_per_core_second;
      work.bytes += 48 * triangles;
      continue;
    }
    if (placed.data.cells) {
      const auto cells = static_cast<double>(placed.data.cells->facts().cells);
      work.bytes += share * cells * bytes_per_cell;
      work.cpu_seconds += share * cells / cells_per_core_second;
      if (placed.layer.type == LayerType::volume || placed.layer.type == LayerType::rays)
        work.cpu_seconds +=
            frames * share * pixel_samples * std::cbrt(cells) / samples_per_core_second;
      continue;
    }
    const Grid& grid = placed.data.grid->header().grid;
    const double voxels = static_cast<double>(grid.point_box().count()) * share;
    int widest = 0;
    for (const FieldInfo& field : placed.data.fields())
      widest = std::max(widest, size_of(field.type));
    work.bytes += voxels * widest;
    if (placed.layer.type == LayerType::isosurface)
      work.cpu_seconds += voxels / voxels_per_core_second;
    if (placed.layer.type != LayerType::volume) continue;
    // A third of the pixels hit the volume, and go a quarter of its diagonal.
    const double steps = length(grid.bounds().extent()) / step_of(placed.layer, grid);
    work.cpu_seconds += frames * share * pixel_samples * steps / 12 / samples_per_core_second;
  }
  work.cpu_seconds /= thread_count();
  return work;
}

std::string why_not_worth_a_gpu(const Workload& work) {
  const double start = gpu_start_seconds + work.bytes / upload_bytes_per_second;
  if (work.cpu_seconds > start) return "";
  return fmt::format("the CPU should need about {:.1g} s, less than the {:.1g} s of starting it",
                     std::max(work.cpu_seconds, 0.01), start);
}

void use_named_device(Session& session) {
  const std::string& name = session.options.device;
  if (name == "auto" || name == "cpu") return;
  if (name == "cuda") {
    const std::string reason = gpu::why_unavailable();
    if (!reason.empty()) fail("cannot use CUDA: {}\n  Try --device cpu.", reason);
    gpu::select(session.ranks.rank_on_node());
    session.device = Device::cuda;
    return;
  }
  std::vector<std::string> known{"auto", "cpu", "cuda"};
  for (const Device device : cpu_devices()) {
    known.emplace_back(name_of(device));
    if (name != known.back()) continue;
    session.device = device;
    return;
  }
  fail_usage("there is no device '{}' here{}", name, suggest(name, known));
}

void bind_thread(const Session& session) {
  if (session.device == Device::cuda) gpu::select(session.ranks.rank_on_node());
}

std::string try_gpu(Session& session, const Workload& work) {
  Communicator& ranks = session.ranks;
  const auto on_any_rank = [&](bool condition) {
    return ranks.reduce(condition, Communicator::Reduction::max) > 0;
  };
  if (!on_any_rank(has_nvidia_driver())) return "";
  // The estimate is one number for all, so that all decide alike before any starts its GPU.
  std::string reason = why_not_worth_a_gpu(
      {ranks.reduce(work.cpu_seconds, Communicator::Reduction::max), work.bytes});
  if (reason.empty()) reason = gpu::why_unavailable();
  if (reason.empty()) {
    try {
      gpu::select(ranks.rank_on_node());
      if (work.bytes > static_cast<double>(gpu::free_bytes()))
        reason = "the data does not fit in its free memory";
    } catch (const Error& error) {
      reason = error.what();
    }
  }
  if (on_any_rank(!reason.empty())) return reason.empty() ? "another rank cannot use one" : reason;
  session.device = Device::cuda;
  return "";
}

}  // namespace weft
