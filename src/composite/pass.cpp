#include "composite/pass.h"

#include <algorithm>
#include <bit>
#include <numeric>

namespace weft::composite {
namespace {

// A parcel's bytes for each thread. It should stay in the cache from packing to blending, if it is
// packed at all, yet be worth a message.
constexpr std::int64_t cached_bytes = 256 << 10;
constexpr std::int64_t sent_bytes = 1 << 20;
constexpr std::int64_t lent_bytes = 2 << 20;
constexpr std::int64_t gpu_parcel_bytes = 8 << 20;
constexpr std::int64_t largest_parcel_bytes = 1 << 30;

/// Taller strips are read faster and coded better, and more of them give balance.
constexpr int tallest_strip = 32;
constexpr int strips_a_layer = 8;

/// Steps of this share of the whole are spread the most evenly, however many are taken.
constexpr double golden_section = 0.381966;

}  // namespace

void Pass::prepare(const Rect& rows, const CompositorOptions& options) {
  area = rows;
  const Algorithm* named = algorithm_named(options.schedule);
  const auto ranks = static_cast<int>(roster.ranks.size());
  drawn = summary->drawn.within(area);
  all_take_part = ranks > options.listed_ranks && !drawn.empty();
  if (all_take_part)
    strategy.reset(ranks);
  else
    list_layers(!named && !drawn.empty() && gains_by_nodes());
  const auto& tiles = request->tiles;
  const std::optional<int> owner = tiles.size() == 1 ? place_of(tiles.front().owner) : std::nullopt;
  const std::int64_t bytes_a_row = row_bytes();
  const double finished_bytes =
      1.0 * request->form(Holding::finished).pixel.bytes() * drawn.width() * drawn.height();
  strategy.choose(named,
                  {layer_count(), std::max(drawn.height(), 1),
                   static_cast<double>(bytes_a_row * drawn.height()), owner ? finished_bytes : 0},
                  owner);

  const std::int64_t bytes =
      options.progress == ProgressMode::steps ? largest_parcel_bytes : parcel_bytes();
  const auto parcel_rows = static_cast<int>(
      std::clamp<std::int64_t>(bytes / std::max<std::int64_t>(bytes_a_row, 1), 1, area.height()));
  choose_order(options.interlace && !tiles.empty(), parcel_rows);
  parcel_turns =
      (parcel_rows < area.height() ? std::max(parcel_rows / order.strip, 1) : order.strips) *
      order.strip;
}

Layer Pass::layer(int place) const {
  if (!all_take_part) return listed_[place];
  const int rank = request->order.rank_at(place);
  return {rank, roster.ranks[rank].drawn.within(area)};
}

std::optional<int> Pass::place_of(int rank) const {
  if (all_take_part) return request->order.place_of(rank);
  const auto found = std::ranges::find(listed_, rank, &Layer::rank);
  if (found == listed_.end()) return {};
  return static_cast<int>(found - listed_.begin());
}

Rect Pass::drawn_in(Layers layers) const {
  if (all_take_part && layers.count() > 1) return drawn;
  Rect all;
  for (int place = layers.begin; place < layers.end; ++place) all = all.joined(layer(place).drawn);
  return all;
}

std::int64_t Pass::parcel_bytes() const {
  if (summary->any_gpu) return gpu_parcel_bytes;
  bool near = !all_take_part;
  bool lent = true;
  for (int place = 0; near && place < layer_count(); ++place) {
    near = roster.near(listed_.front().rank, listed_[place].rank);
    lent = lent && roster.ranks[listed_[place].rank].lends_image;
  }
  return std::min(summary->most_threads, 32) * (!near  ? sent_bytes
                                                : lent ? lent_bytes
                                                       : cached_bytes);
}

// On a single node without shared memory, no link is cheaper than another.
bool Pass::gains_by_nodes() const {
  for (int rank = 0; rank < std::ssize(roster.ranks); ++rank)
    if (roster.ranks[rank].reaches_node || !roster.same_node(0, rank)) return true;
  return false;
}

void Pass::list_layers(bool by_node) {
  listed_.clear();
  strategy.reset(0);
  const auto add = [&](int rank, const Rect& rect) {
    strategy.add_participant(by_node && !listed_.empty() &&
                             roster.same_node(listed_.back().rank, rank));
    listed_.push_back({rank, rect});
  };
  for (int place = 0; !drawn.empty() && place < std::ssize(roster.ranks); ++place) {
    const int rank = request->order.rank_at(place);
    if (const Rect rect = roster.ranks[rank].drawn.within(area); !rect.empty()) add(rank, rect);
  }
  if (listed_.empty()) add(request->tiles.empty() ? 0 : request->tiles.front().owner, {});
  drawn = drawn_in({0, layer_count()});
}

std::int64_t Pass::row_bytes() const {
  const std::int64_t bytes = request->form(Holding::partial).pixel.bytes();
  if (fragments.empty() || drawn.empty()) return bytes * drawn.width();
  const auto rows = fragments.subspan(drawn.top, drawn.height());
  const auto count = static_cast<std::int64_t>(std::reduce(rows.begin(), rows.end()));
  return bytes * std::max<std::int64_t>(count / drawn.height(), drawn.width());
}

void Pass::choose_order(bool interlace, int parcel_rows) {
  const int height = area.height();
  if (!interlace) {
    order = {area.top, area.bottom, 1, height, 1};
    busy_ = drawn.empty() ? Turns{} : Turns{drawn.top - area.top, drawn.bottom - area.top};
    return;
  }
  const int wanted = std::min(drawn.height() / layer_count() / strips_a_layer, parcel_rows);
  const int strip =
      static_cast<int>(std::bit_floor<unsigned>(std::clamp(wanted, 1, tallest_strip)));
  const int strips = (height + strip - 1) / strip;
  int step = static_cast<int>(strips * golden_section) + 1;
  while (std::gcd(step, strips) != 1) ++step;
  order = {area.top, area.bottom, strip, strips, step};
  busy_ = {0, order.turns()};
}

Turns Pass::turns_of(Region region) const {
  const auto turn = [&](std::int64_t at) {
    if (at == 0 || at == Region::whole) return at == 0 ? 0 : order.turns();
    return busy_.begin + static_cast<int>(at * busy_.count() / Region::whole);
  };
  return {turn(region.begin), turn(region.end)};
}

std::int64_t Pass::place_of_turn(int turn) const {
  if (turn >= order.turns()) return Region::whole;
  if (turn >= busy_.end) return Region::whole - 1;
  return ((turn + 1 - busy_.begin) * Region::whole - 1) / busy_.count();
}

bool Pass::crosses(Turns turns, const Rect& rect) const {
  for (int turn = turns.begin; turn < turns.end; ++turn)
    if (Row{turn, order.row(turn)}.crosses(rect)) return true;
  return false;
}

std::size_t Pass::packed_bytes(const Form& form, Turns turns, const Rect& rect) const {
  const PackedShape shape = form.shape(rect, turns.count());
  if (!form.deep()) return shape.directory_bytes() + turns.count() * shape.row_bytes(rect.width());
  std::size_t bytes = shape.directory_bytes();
  for (int turn = turns.begin; turn < turns.end; ++turn)
    if (const Row row{turn, order.row(turn)}; row.crosses(rect))
      bytes += shape.row_bytes(fragments[row.y]);
  return bytes;
}

}  // namespace weft::composite
