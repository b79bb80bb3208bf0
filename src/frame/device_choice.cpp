#include "frame/device_choice.h"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "core/error.h"
#include "core/gpu_backend.h"
#include "core/gpu_share.h"
#include "core/names.h"
#include "core/parallel.h"
#include "frame/gpu_assignment.h"
#include "frame/gpu_placement.h"
#include "frame/particle_source.h"
#include "frame/volume_look.h"
#include "weft/scene_keys.h"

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
constexpr double bytes_per_velocity = 24;

bool on_any_rank(Communicator& ranks, bool condition) {
  return ranks.reduce(condition, Communicator::Reduction::max) > 0;
}

/// The same verdict on all ranks.
std::string agreed_reason(Communicator& ranks, const std::string& reason, const char* of_another) {
  return on_any_rank(ranks, !reason.empty()) && reason.empty() ? of_another : reason;
}

std::string why_no_room(const Session& session, const Workload& work) {
  const auto room = static_cast<double>(session.gpu->limit());
  return agreed_reason(
      session.ranks,
      work.whole_bytes <= room
          ? ""
          : fmt::format("the frame and what cannot be streamed need about {}, and it has {}",
                        text_of_bytes(work.whole_bytes), text_of_bytes(room)),
      "another rank's has too little memory");
}

void announce_gpus(const Session& session) {
  if (!session.gpu->description().empty()) session.note(session.gpu->description());
}

/// For "auto". Returns why not, on all ranks or on none.
std::string start_if_it_pays(const Session& session, Workload work) {
  Communicator& ranks = session.ranks;
  // The estimate is one number for all, so that all decide alike before any starts its driver.
  work.cpu_seconds = ranks.reduce(work.cpu_seconds, Communicator::Reduction::max);
  const auto worth = [&](double room) {
    return agreed_reason(ranks, why_not_worth_a_gpu(work, room), "it would not pay on every rank");
  };
  std::string reason = worth(infinity);
  if (reason.empty()) reason = place_on_gpus(session, ranks);
  if (reason.empty()) reason = why_no_room(session, work);
  if (reason.empty()) reason = worth(static_cast<double>(session.gpu->limit()));
  if (!reason.empty()) return reason;
  try {
    session.gpu->start();
  } catch (const Error& error) {
    reason = error.what();
  }
  reason = agreed_reason(ranks, reason, "another rank cannot start one");
  if (reason.empty()) announce_gpus(session);
  return reason;
}

}  // namespace

Workload workload_of(const Session& session, std::span<const PlacedLayer> layers, double pixels,
                     int samples) {
  const double pixel_samples = pixels * samples;
  const double frames = session.options.expected_frames;
  const double share = 1.0 / session.ranks.size();
  Workload work{.whole_bytes = frame_bytes_per_pixel * std::min(pixels, 3840.0 * 2160),
                .passes = frames * samples};
  for (const PlacedLayer& placed : layers) {
    if (!placed.layer.visible) continue;
    if (placed.layer.type == LayerType::particles) {
      const double particles = share * most_particles_of(placed.layer);
      work.cpu_seconds +=
          (frames + placed.layer.lifetime / 2.0) * particles / particles_per_core_second;
      work.whole_bytes += particles * bytes_per_particle;
    }
    if (placed.data.mesh) {
      const double triangles = static_cast<double>(placed.data.mesh->facts().primitives) * share;
      work.cpu_seconds += frames * triangles / triangles_per_core_second;
      work.bytes += 48 * triangles;
      continue;
    }
    if (placed.data.cells) {
      const auto cells = static_cast<double>(placed.data.cells->facts().cells);
      work.whole_bytes += share * cells * bytes_per_cell;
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
    if (is_flow(placed.layer.type)) work.whole_bytes += voxels * bytes_per_velocity;
    if (placed.layer.type == LayerType::isosurface)
      work.cpu_seconds += voxels / voxels_per_core_second;
    if (placed.layer.type != LayerType::volume) continue;
    // A third of the pixels hit the volume, and go a quarter of its diagonal.
    const double steps = length(grid.bounds().extent()) / step_of(placed.layer, grid);
    work.cpu_seconds += frames * share * pixel_samples * steps / 12 / samples_per_core_second;
  }
  work.cpu_seconds /= thread_count();
  work.bytes += work.whole_bytes;
  return work;
}

std::string why_not_worth_a_gpu(const Workload& work, double room) {
  const double again = std::max(work.passes - 1, 0.0) * std::max(work.bytes - room, 0.0);
  const double start = gpu_start_seconds + (work.bytes + again) / upload_bytes_per_second;
  if (work.cpu_seconds > start) return "";
  return fmt::format("the CPU should need about {:.1g} s, less than the {:.1g} s of {}",
                     std::max(work.cpu_seconds, 0.01), start,
                     again > 0 ? "streaming the data through it" : "starting it");
}

void use_named_device(Session& session) {
  const std::string& name = session.options.device;
  if (!session.gpu) session.gpu = std::make_shared<gpu::Share>();
  if (!session.options.gpus.empty() && !may_use_gpu(session.options))
    fail_usage("GPUs were named, but the device is '{}'", name);
  if (name == "cuda" || !session.options.gpus.empty()) {
    const std::string reason = place_on_gpus(session, session.all_ranks());
    if (!reason.empty()) fail("cannot use CUDA: {}\n  Try --device cpu.", reason);
    const DeviceTurn turn(session);
    if (!session.gpu->started()) {
      session.gpu->start();
      announce_gpus(session);
    }
    session.device = Device::cuda;
    return bind_thread(session);
  }
  // Groups choose their devices apart, and could then not keep off each other's GPUs.
  if (name == "auto" && session.world && on_any_rank(*session.world, has_nvidia_driver()))
    std::ignore = place_on_gpus(session, *session.world);
  if (name == "auto" || name == "cpu") return;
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
  if (session.device == Device::cuda && session.gpu) gpu::drive(session.gpu);
}

DeviceTurn::DeviceTurn(const Session& session)
    : session_(session), callers_gpu_(gpu::backend::in_use()) {
  bind_thread(session);
}

DeviceTurn::~DeviceTurn() {
  try {
    if (!session_.gpu || gpu::driven() != session_.gpu) return;
    gpu::finish();
    if (callers_gpu_) gpu::use(*callers_gpu_);
    note_gpu_shortage(session_);
  } catch (const std::exception&) {
    return;  // If the GPU is lost, the next call says so.
  }
}

bool may_use_gpu(const Options& options) {
  return options.device == "auto" || options.device == "cuda";
}

std::string choose_device(Session& session, const Workload& work) {
  Communicator& ranks = session.ranks;
  if (!session.gpu) return "";
  if (on_any_rank(ranks, !session.gpu->started())) {
    if (!on_any_rank(ranks, has_nvidia_driver())) return "";
    if (std::string reason = start_if_it_pays(session, work); !reason.empty()) return reason;
  }
  std::string reason = why_no_room(session, work);
  session.device = reason.empty() ? Device::cuda : fastest_cpu();
  bind_thread(session);
  return reason;
}

}  // namespace weft
