#include "render/deep/fragment_pool.h"

#include <numeric>

#include "core/gpu.h"
#include "core/launch.h"
#include "core/room.h"
#include "render/soundings.h"

namespace weft {

void FragmentPool::reset(const Rect& area, std::size_t room) {
  area_ = area;
  soundings_ = {};
  used_.fill_bytes(0);
  loose_.ensure(device_, room);
  turns_.ensure(device_, room);
  grouped_.ensure(device_, room);
}

void FragmentPool::sound_into(FragmentPool& soundings) {
  soundings.reset(sounded(area_), loose_.size());
  soundings_ = soundings.sink();
}

void FragmentPool::give(std::span<const LooseFragment> fragments) {
  if (fragments.empty()) return;
  const std::uint64_t before = given();
  const std::uint64_t after = before + fragments.size();
  if (after <= loose_.size())
    memory::copy(loose_.on_gpu(), loose_.data() + before, fragments.data(), fragments.size_bytes());
  memory::copy(used_.on_gpu(), used_.data(), &after, sizeof after);
}

std::vector<LooseFragment> FragmentPool::to_vector() const {
  std::vector<LooseFragment> fragments(given());
  memory::copy(loose_.on_gpu(), fragments.data(), loose_.data(), std::span(fragments).size_bytes());
  return fragments;
}

void FragmentPool::group(bool skips_clear) {
  const std::span starts(room_for(starts_, device_, pixels() + 1), pixels() + 1);
  memory::fill(starts_.on_gpu(), starts.data(), 0, starts.size_bytes());
  const auto count = static_cast<std::int64_t>(given());
  GroupFragmentsJob job{loose_.data(), area_, skips_clear, starts_.data(), turns_.data(), nullptr};
  launch(device_, job, count, 32768);
  if (starts_.on_gpu())
    gpu::exclusive_scan(starts.data(), starts.size());
  else
    std::exclusive_scan(starts.begin(), starts.end(), starts.begin(), 0U);
  job.grouped = grouped_.data();
  launch(device_, job, count, 32768);
}

Breaks FragmentPool::as_breaks() {
  if (given() == 0) return {};
  group(false);
  launch(device_, SortFragmentsJob{starts_.data(), grouped_.data()},
         static_cast<std::int64_t>(pixels()), 8192);
  return {starts_.data(), grouped_.data(), area_};
}

DeepImage FragmentPool::as_image() {
  const Memory memory = loose_.on_gpu() ? Memory::gpu : Memory::host;
  if (given() == 0) return {.memory = memory};
  group(true);
  return {.starts = {starts_.data(), pixels() + 1},
          .fragments = {grouped_.data(), starts_.fetch(pixels())},
          .memory = memory};
}

}  // namespace weft
