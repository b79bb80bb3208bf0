#include "race.h"

#include <mpi.h>

#include <algorithm>
#include <numeric>

#include "core/buffer.h"
#include "core/error.h"
#include "core/gpu.h"

namespace weft::bench {
namespace {

/// Frames before the timed ones, at least: buffers grow and weft measures whether coding pays.
constexpr int warm_up_frames = 6;

template <class T>
void all_reduce(std::vector<T>& values, MPI_Datatype type, MPI_Op how) {
  MPI_Allreduce(MPI_IN_PLACE, values.data(), static_cast<int>(values.size()), type, how,
                MPI_COMM_WORLD);
}

/// Collective. For each pixel, by how much the channels of two correct pictures can differ.
std::vector<std::uint8_t> tolerances(const Shot& shot) {
  // IceT rounds down at each blend.
  if (shot.depth.empty()) return std::vector<std::uint8_t>(shot.color.size(), shot.order.size());
  // It also has no rule for equal depths.
  std::vector<float> nearest = shot.depth;
  all_reduce(nearest, MPI_FLOAT, MPI_MIN);
  std::vector<std::uint8_t> winners(nearest.size());
  for (std::size_t i = 0; i < nearest.size(); ++i)
    winners[i] = shot.depth[i] == nearest[i] && nearest[i] < empty_depth;
  all_reduce(winners, MPI_UINT8_T, MPI_SUM);
  for (std::uint8_t& count : winners) count = count > 1 ? 255 : 0;
  return winners;
}

int difference(Rgba8 a, Rgba8 b) {
  return std::max(
      {std::abs(a.r - b.r), std::abs(a.g - b.g), std::abs(a.b - b.b), std::abs(a.a - b.a)});
}

void compare(const Workload& workload, const Shot& shot, std::span<const Entrant> entrants,
             std::span<const Rgba8* const> pictures) {
  if (entrants.size() < 2) return;
  const std::vector<std::uint8_t> allowed = tolerances(shot);
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  if (rank != 0) return;
  for (std::size_t other = 1; other < entrants.size(); ++other)
    for (std::size_t i = 0; i < allowed.size(); ++i)
      if (const int by = difference(pictures[0][i], pictures[other][i]); by > allowed[i])
        fail("the pictures of {} and {} differ by {} at pixel {}, {}", entrants[0].name,
             entrants[other].name, by, i % workload.size.width, i / workload.size.width);
}

/// Writing the image anew leaves the caches as a renderer would, whoever ran before.
void draw(const Shot& shot, const Contender::Input& input) {
  const bool on_gpu = input.memory == Memory::gpu;
  memory::copy(on_gpu, input.color, shot.color.data(), std::span(shot.color).size_bytes());
  memory::copy(on_gpu, input.depth, shot.depth.data(), std::span(shot.depth).size_bytes());
  if (on_gpu) gpu::finish();
}

}  // namespace

double median(std::vector<double> values) {
  std::ranges::sort(values);
  return std::midpoint(values[(values.size() - 1) / 2], values[values.size() / 2]);
}

std::vector<Result> race(const Workload& workload, std::span<const Entrant> entrants, int frames) {
  const int shots = static_cast<int>(workload.shots.size());
  const int untimed = std::max(shots, warm_up_frames);
  std::vector<Result> results(entrants.size());
  std::vector<std::vector<double>> times(entrants.size());
  std::vector<const Rgba8*> pictures(entrants.size());

  for (int frame = 0; frame < untimed + frames; ++frame) {
    const Shot& shot = workload.shots[frame % shots];
    for (std::size_t i = 0; i < entrants.size(); ++i) {
      Contender& contender = *entrants[i].contender;
      draw(shot, contender.input());
      MPI_Barrier(MPI_COMM_WORLD);
      const double start = MPI_Wtime();
      const Contender::Outcome outcome = contender.composite(shot);
      const double ms = 1000 * (MPI_Wtime() - start);
      // A rank that is done must not take memory bandwidth from one that is not.
      MPI_Barrier(MPI_COMM_WORLD);
      pictures[i] = outcome.picture;
      if (frame < untimed) continue;
      times[i].push_back(ms);
      results[i].bytes += static_cast<double>(outcome.sent_bytes) / frames;
      if (outcome.statistics) results[i].statistics.push_back(*outcome.statistics);
    }
    if (frame < shots || frame == untimed + frames - 1) compare(workload, shot, entrants, pictures);
  }

  for (std::size_t i = 0; i < entrants.size(); ++i) {
    all_reduce(times[i], MPI_DOUBLE, MPI_MAX);
    results[i].ms = median(times[i]);
    MPI_Allreduce(MPI_IN_PLACE, &results[i].bytes, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
  }
  return results;
}

}  // namespace weft::bench
