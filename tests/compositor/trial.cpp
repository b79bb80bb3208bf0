#include "trial.h"

#include <algorithm>
#include <numeric>

#include "random.h"

namespace weft::test {
namespace {

Rect random_rect(Random& random, Extent size) {
  const auto [left, right] = std::minmax({random.below(size.width), random.below(size.width)});
  const auto [top, bottom] = std::minmax({random.below(size.height), random.below(size.height)});
  return {left, top, right + 1, bottom + 1};
}

Extent random_size(Random& random, int ranks) {
  constexpr int most_pixels_of_all_ranks = 450'000;
  for (;;) {
    const Extent any{random.between(2, 90), random.between(2, 70)};
    const Extent wide{random.between(1025, 2100), random.between(1, 9)};
    const auto size =
        random.pick<Extent>({{1, 1}, {3, 2}, {1, 37}, {61, 1}, {257, 129}, wide, any, any, any});
    if (size.pixels() * ranks <= most_pixels_of_all_ranks) return size;
  }
}

Spacing random_spacing(Random& random, bool may_have_gaps) {
  return {random.pick({0, 0, 1, 7}), may_have_gaps ? random.pick({0, 0, 0, 1, 4}) : 0,
          random.one_in(4)};
}

Part random_part(Random& random, const Shot& shot, Transport transport, bool draws) {
  const bool deep = shot.merge == Operator::deep;
  const bool on_gpu =
      transport == Transport::gpu || (transport == Transport::gpu_and_host && random.one_in(2));
  Part part;
  if (draws) part.bounds = random.one_in(2) ? Rect::of(shot.size) : random_rect(random, shot.size);
  part.has_arrays = draws || random.one_in(2);
  part.tells_bounds = random.one_in(2);
  part.bottom_up = random.one_in(3);
  part.memory = on_gpu && shot.merge != Operator::custom ? Memory::gpu : Memory::host;
  part.shared_image =
      transport == Transport::shared_images ? shot.paint % 2 || random.one_in(2) : random.one_in(8);
  part.into =
      random.pick({Into::compositor, Into::compositor, Into::own_image, Into::other_arrays});
  if (part.into == Into::own_image && (deep || !part.has_arrays)) part.into = Into::other_arrays;
  part.into_spacing = random_spacing(random, false);
  part.into_bottom_up = random.one_in(3);

  const bool is_output = part.into == Into::own_image;
  if (part.shared_image) {
    part.color.backwards = part.depth.backwards = random.one_in(4);
  } else {
    part.color = random_spacing(random, !is_output);
    part.depth = random_spacing(random, !is_output);
    if (!is_output && random.one_in(3))
      part.area = part.bounds.joined(random_rect(random, shot.size));
  }
  return part;
}

void choose_destination(Random& random, Shot& shot, int ranks) {
  shot.destination = random.pick(
      {Destination::root, Destination::root, Destination::distributed, Destination::tiles});
  if (shot.destination == Destination::root) shot.root = random.below(ranks);
  if (shot.destination != Destination::tiles) return;
  shot.tiles.resize(random.between(1, 6));
  int owner = random.below(ranks);
  for (Tile& tile : shot.tiles) {
    if (!random.one_in(3)) owner = random.below(ranks);
    tile = {random_rect(random, shot.size), owner};
  }
}

Shot random_shot(Random& random, const Axes& axes) {
  using enum PixelFormat;
  Shot shot;
  shot.size = axes.size ? *axes.size : random_size(random, axes.ranks);
  shot.merge = axes.merge;
  const bool blends = shot.merge == Operator::over || shot.merge == Operator::deep;
  shot.format = random.pick({rgba8, rgba8, rgba16, rgba32f, blends ? rgba16 : float32});
  shot.custom_bytes = random.pick({3, 12, shot.size.pixels() < 100 ? 1023 : 6});
  if (!random.one_in(3)) {
    shot.order.resize(axes.ranks);
    std::iota(shot.order.begin(), shot.order.end(), 0);
    random.shuffle(shot.order);
  }
  shot.keep_depth = shot.merge == Operator::nearest && random.one_in(2);
  choose_destination(random, shot, axes.ranks);
  shot.paint = random.below(1'000'000);
  shot.cover = random.pick({Cover::full, Cover::blob, Cover::speckles});
  shot.smooth = random.one_in(2);
  shot.sorted = random.one_in(2);

  const int percent_drawing = axes.size ? 100 : random.pick({100, 100, 100, 80, 80, 50, 20, 0});
  const bool root_is_empty = !axes.size && random.one_in(6);
  for (int rank = 0; rank < axes.ranks; ++rank) {
    const bool draws = random.below(100) < percent_drawing && !(root_is_empty && rank == shot.root);
    shot.parts.push_back(random_part(random, shot, axes.transport, draws));
  }
  return shot;
}

/// The frame after `shot`: the same, or changed a little, a lot, in size or in operator.
Shot following_shot(Random& random, Axes axes, Shot shot) {
  switch (random.below(8)) {
    case 0: return shot;
    case 1: shot.paint += 1; return shot;
    case 2: std::ranges::reverse(shot.order); return shot;
    case 3: std::ranges::reverse(shot.parts); return shot;
    case 4: return random_shot(random, axes);
    case 5:
      axes.size = shot.size;
      axes.merge = all_operators[random.below(all_operators.size())];
      return random_shot(random, axes);
    default:
      shot.repainted = random_rect(random, shot.size);
      shot.repaint = random.below(1'000'000);
      return shot;
  }
}

std::vector<CompositorOptions> random_options(Random& random, const Axes& axes, Extent size) {
  using enum Transport;
  const Transport transport = axes.transport;
  const bool needs_messages = transport == coded || transport == unchanged_skipped;
  CompositorOptions common = test_options();
  common.schedule = axes.schedule;
  if (transport == messages || (transport >= coded && random.one_in(2)))
    common.shared_bytes = 0;
  else if (transport == pretend_nodes || needs_messages ||
           (transport != shared_memory && random.one_in(3)))
    common.ranks_per_node = random.pick({1, 2, 3, 5});
  common.skip_unchanged = transport == unchanged_skipped || random.one_in(8);
  common.interlace = !random.one_in(3);
  common.progress = random.pick(
      {ProgressMode::calls, ProgressMode::calls, ProgressMode::steps, ProgressMode::thread});
  common.frames_at_once = random.pick({1, 1, 2, 3, 8});
  if (random.one_in(3)) common.fragment_budget = std::max<std::int64_t>(size.pixels(), 3000);
  common.gpu_aware = random.pick({Choice::on, Choice::off});
  if (random.one_in(3)) common.listed_ranks = 0;

  std::vector all(axes.ranks, common);
  for (CompositorOptions& mine : all) {
    mine.coding =
        transport == coded ? Choice::on : random.pick({Choice::automatic, Choice::on, Choice::off});
    mine.threads = axes.ranks > 8 ? random.below(2) : random.below(4);
    const auto image_bytes = static_cast<std::size_t>(size.pixels()) * 8;
    if (transport == scarce_memory)
      mine.shared_bytes = random.pick<std::size_t>(
          {0, 1, 4096, 1 << 16, 1 << 20, image_bytes, 3 * image_bytes, SIZE_MAX, SIZE_MAX});
  }
  return all;
}

}  // namespace

Trial random_trial(int seed, const Axes& axes) {
  Random random(seed);
  Trial trial{.seed = seed, .shots = {random_shot(random, axes)}};
  trial.options = random_options(random, axes, trial.shots[0].size);
  const int more =
      axes.transport == Transport::unchanged_skipped ? 4 : random.pick({0, 0, 0, 1, 2});
  for (int i = 0; i < (axes.size ? std::min(more, 1) : more); ++i)
    trial.shots.push_back(following_shot(random, axes, trial.shots.back()));
  trial.in_flight = random.one_in(3);
  trial.read_late = random.one_in(3);
  return trial;
}

Shot plain_shot(int ranks, Extent size, Operator merge) {
  return {.size = size, .merge = merge, .parts = std::vector(ranks, Part{Rect::of(size)})};
}

Trial plain_trial(const CompositorOptions& options, std::vector<Shot> shots) {
  const int ranks = shots[0].ranks();
  return {.options = std::vector(ranks, options), .shots = std::move(shots)};
}

CompositorOptions test_options() { return {.time_limit = 30}; }

CompositorOptions message_options() {
  CompositorOptions options = test_options();
  options.shared_bytes = 0;
  options.coding = Choice::off;
  return options;
}

}  // namespace weft::test
