#include "extract/cells/smoothing.h"

#include <algorithm>
#include <unordered_map>

#include "core/launch.h"
#include "data/vicinity.h"

namespace weft {
namespace {

constexpr std::int64_t vertices_a_task = 8192;

void add_up(Communicator& ranks, std::span<RimVertex> rim) {
  Bounds box;
  for (const RimVertex& mine : rim) box.include(vector_cast<double>(mine.position));
  const Vicinity vicinity(ranks, {&box, 1});
  std::unordered_map<std::uint64_t, NormalSum> totals(rim.size());
  std::vector<std::vector<RimVertex>> offered(vicinity.slots());
  for (const RimVertex& mine : rim) {
    totals[key_of(mine.position)] += mine.sum;
    vicinity.for_each_near(0, mine.position,
                           [&](std::size_t slot) { offered[slot].push_back(mine); });
  }
  for (const auto& theirs : vicinity.trade(std::move(offered)))
    for (const RimVertex& other : theirs) totals[key_of(other.position)] += other.sum;
  for (RimVertex& mine : rim) mine.sum = totals[key_of(mine.position)];
}

}  // namespace

void finish_normals(Communicator& ranks, Device device, std::vector<std::uint32_t> rim,
                    Buffer<SplitSum<NormalSum>> sums, Mesh& mesh) {
  std::vector<bool> seen(mesh.positions.size());
  std::erase_if(rim, [&](std::uint32_t vertex) { return seen[vertex] || !(seen[vertex] = true); });
  Buffer<RimVertex> shared(rim.size());
  for (std::size_t i = 0; i < rim.size(); ++i) shared[i].vertex = rim[i];
  const auto copy = [&](bool back) {
    shared.move_to(device);
    launch(device, CopyRimJob{shared.data(), mesh.positions.data(), sums.data(), back},
           std::ssize(shared), vertices_a_task);
  };
  copy(false);
  shared.move_to(Device::scalar);
  add_up(ranks, shared.span());
  copy(true);

  mesh.normals = Buffer<Vec3f>(device, mesh.positions.size());
  launch(device, FinishNormalsJob{sums.data(), mesh.normals.data()}, std::ssize(mesh.normals),
         vertices_a_task);
}

}  // namespace weft
