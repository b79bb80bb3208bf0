#include "frame/dealer.h"

#include <algorithm>
#include <numeric>

#include "render/view.h"

namespace weft {
namespace {

// Borders fall between packets of rays, and between cache lines of the picture.
constexpr int tile_row_step = 4;
constexpr int tile_column_step = 16;
/// Rays in thinner strips would share too few voxels.
constexpr int strip_step = 16;
/// Surfaces and cells are culled again for each strip.
constexpr int strips_of_geometry = 4;
constexpr std::size_t most_tracks = 256;

/// A camera that turns about its up axis moves things along rows, so cuts between rows stay good
/// for longer. Bands are cut again only where they would get too thin.
int tiles_a_band(const Rect& window, int tiles) {
  constexpr int thinnest_band = 32;
  int columns = 1;
  for (int more = 2; more <= tiles && tiles / columns * thinnest_band > window.height(); ++more)
    if (tiles % more == 0 && window.width() / more >= window.height() / (tiles / columns))
      columns = more;
  return columns;
}

}  // namespace

Rect pixels_wanted(const Viewing& viewing) {
  if (std::max(viewing.size.width, viewing.size.height) > largest_frame_side) return {};
  const Rect all = Rect::of(viewing.size);
  return all.within(viewing.window.value_or(all));
}

std::vector<std::vector<Portion>> Dealer::deal(std::span<const Viewing> viewings,
                                               std::span<const Grain> grains) {
  if (tilings_.size() > most_tracks) tilings_.clear();
  const auto unplaced = static_cast<int>(
      std::ranges::count_if(viewings, [](const Viewing& viewing) { return !viewing.group; }));
  // Pictures that are too few for a whole turn share the groups out.
  const int last_turn = unplaced % groups_;
  const std::vector<int> by_pace =
      turns_.deal(turns_.length() > groups_ && unplaced > groups_ ? unplaced : 0);
  int turn = 0;
  std::vector<std::vector<Portion>> all;
  for (const Viewing& viewing : viewings) {
    int first = 0, end = groups_;
    if (viewing.group) {
      if (*viewing.group < 0 || *viewing.group >= groups_)
        fail_usage("there is no group {}: the last is {}", *viewing.group, groups_ - 1);
      first = *viewing.group;
      end = first + 1;
    } else if (!by_pace.empty()) {
      first = by_pace[turn++];
      end = first + 1;
    } else if (takes_turns()) {
      const int sharers = turn < unplaced - last_turn ? groups_ : last_turn;
      const Grouping teams{groups_, sharers};
      first = teams.leader_of(turn % groups_);
      end = teams.leader_of(turn++ % groups_ + 1);
    }
    const Rect wanted = pixels_wanted(viewing);
    if (end - first == 1 || wanted.empty())
      all.push_back({{first, {wanted}}});
    else if (needs_grain())
      all.push_back(interleaved(viewing, grains[all.size()]));
    else
      all.push_back(tiles_of(viewing, first, end - first));
  }
  return all;
}

std::vector<Portion> Dealer::tiles_of(const Viewing& viewing, int first_group, int groups) {
  const Rect wanted = pixels_wanted(viewing);
  const int columns = tiles_a_band(wanted, groups), bands = groups / columns;
  Tiling& tiling = tilings_[viewing.track];
  if (std::ssize(tiling.tiles) < bands) tiling.tiles.resize(bands);
  const std::vector<int> rows =
      tiling.bands.cut(wanted.top, wanted.bottom, bands, viewing.size.height, tile_row_step);
  std::vector<Portion> portions;
  for (int band = 0; band < bands; ++band) {
    const std::vector<int> edges = tiling.tiles[band].cut(wanted.left, wanted.right, columns,
                                                          viewing.size.width, tile_column_step);
    for (int tile = 0; tile < columns; ++tile)
      portions.push_back(
          {first_group++, {{edges[tile], rows[band], edges[tile + 1], rows[band + 1]}}});
  }
  return portions;
}

std::vector<Portion> Dealer::interleaved(const Viewing& viewing, const Grain& grain) const {
  const Rect wanted = pixels_wanted(viewing);
  std::vector<Portion> portions(groups_);
  for (int group = 0; group < groups_; ++group) portions[group].group = group;
  if (grain.samples > 0 && grain.samples % groups_ == 0) {
    const int each = grain.samples / groups_;
    for (int group = 0; group < groups_; ++group)
      portions[group] = {group, {wanted}, group * each, (group + 1) * each};
    return portions;
  }
  // Soundings need a few rows below each strip.
  const int steps = grain.only_bricks
                        ? (viewing.with_nearness ? 2 : 1)
                        : wanted.height() / (strips_of_geometry * groups_ * strip_step);
  const int rows = std::max(steps, 1) * strip_step;
  for (int strip = wanted.top / rows; strip * rows < wanted.bottom; ++strip)
    portions[strip % groups_].windows.push_back(
        wanted.within({wanted.left, strip * rows, wanted.right, (strip + 1) * rows}));
  return portions;
}

void Dealer::learn(const Viewing& viewing, std::span<const Portion> portions,
                   std::span<const double> times) {
  if (!balances_ || needs_grain()) return;
  const Rect wanted = pixels_wanted(viewing);
  if (portions.size() == 1) {
    if (decomposition_ == Decomposition::time && !viewing.group)
      turns_.note(portions[0].group, times[0] / wanted.width() / wanted.height());
    return;
  }
  Tiling& tiling = tilings_.at(viewing.track);
  const std::size_t columns = tiles_a_band(wanted, static_cast<int>(portions.size()));
  std::vector<int> rows{wanted.top};
  std::vector<double> band_times;
  for (std::size_t band = 0; band < portions.size() / columns; ++band) {
    std::vector<int> edges{wanted.left};
    for (const Portion& tile : portions.subspan(band * columns, columns))
      edges.push_back(tile.windows[0].right);
    const std::span tile_times = times.subspan(band * columns, columns);
    rows.push_back(portions[band * columns].windows[0].bottom);
    if (columns > 1 && rows[band] < rows[band + 1])
      tiling.tiles[band].learn(edges, viewing.size.width, tile_times);
    band_times.push_back(std::reduce(tile_times.begin(), tile_times.end()));
  }
  tiling.bands.learn(rows, viewing.size.height, band_times);
}

}  // namespace weft
