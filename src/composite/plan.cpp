#include "composite/plan.h"

#include <algorithm>
#include <tuple>

namespace weft::composite {

void Plan::make(const Pass& pass, int rank) {
  pass_ = &pass;
  rank_ = rank;
  const std::optional<int> place = pass.place_of(rank);
  takes_part = place.has_value();
  me_ = place.value_or(-1);
  drawn = takes_part ? pass.layer(me_).drawn : Rect{};
  std::apply([](auto&... list) { (list.clear(), ...); },
             std::tie(routes, parcels, merges, kept, inputs_, followers_, ready_, schedule_));
  open_inputs_ = 0;
  taken_ = 0;
  writers_.assign(pass.order.turns(), -1);

  if (takes_part) {
    pass.strategy.plan(me_, schedule_);
    pass.strategy.for_results(me_, [&](Region region) { kept.push_back(pass.turns_of(region)); });
  }
  for (std::span<const Transfer> rest = schedule_; !rest.empty();) {
    const std::span<const Transfer> round = first_round(rest);
    plan_round(round);
    rest = rest.subspan(round.size());
  }
  if (takes_part && pass.layer_count() == 1)
    for_parcel_turns(kept.front(), [&](Turns turns) {
      add_layers({0, 1}, -1, turns);
      finish_layers({0, 1}, turns);
    });
  for (const Tile& tile : pass.request->tiles) plan_gather(tile);
  sort_routes();

  ready_.reserve(merges.size());
  for (int i = 0; i < std::ssize(merges); ++i)
    if (merges[i].waiting == 0) ready_.push_back(i);
}

void Plan::plan_round(std::span<const Transfer> round) {
  arrivals_.clear();
  cuts_.clear();
  for (const Transfer& transfer : round) {
    const bool sends = transfer.direction == Transfer::Direction::send;
    const int peer = pass_->layer(transfer.peer).rank;
    const Turns turns = pass_->turns_of(transfer.region);
    if (turns.count() == 0) continue;
    const Holding holding = holding_of(transfer.layers, sends ? me_ : transfer.peer);
    const bool lent = holding == Holding::image && pass_->roster.near(rank_, peer) &&
                      pass_->roster.ranks[sends ? rank_ : peer].lends_image;
    const int route =
        add_route({sends, peer, transfer.round, turns, pass_->drawn_in(transfer.layers), holding,
                   lent ? Route::Way::lent : Route::Way::parcels});
    if (sends) continue;
    arrivals_.push_back({&transfer, route});
    cuts_.insert(cuts_.end(), {turns.begin, turns.end});
  }
  std::ranges::sort(cuts_);
  for (std::size_t i = 1; i < cuts_.size(); ++i)
    for_parcel_turns({cuts_[i - 1], cuts_[i]}, [&](Turns cell) { plan_cell(cell); });
}

// The same ranks send all rows of a cell. Each one's layers adjoin those taken so far.
void Plan::plan_cell(Turns turns) {
  Layers merged;
  int taken = 0;
  for (const auto& [transfer, route] : arrivals_) {
    if (turns.begin < routes[route].turns.begin || turns.begin >= routes[route].turns.end) continue;
    if (taken == 0) {
      merged = transfer->onto.count() > 0 ? transfer->onto : transfer->layers;
      if (transfer->onto.count() > 0) add_layers(merged, -1, turns);
    }
    add_layers(transfer->layers, route, turns);
    merged = {std::min(merged.begin, transfer->layers.begin),
              std::max(merged.end, transfer->layers.end)};
    if (++taken < most_sources - 1) continue;
    finish_layers(merged, turns);
    taken = 0;
  }
  if (taken > 0) finish_layers(merged, turns);
}

void Plan::finish_layers(Layers layers, Turns turns) {
  const auto& tiles = pass_->request->tiles;
  if (layers.count() < pass_->layer_count())
    add_merge(turns, pass_->drawn_in(layers), Holding::partial, false);
  else if (tiles.empty() || writes_result(rank_))
    add_merge(turns, pass_->area, Holding::result, false);
  else
    add_merge(turns, pass_->drawn, Holding::finished, false);
}

void Plan::plan_gather(const Tile& whole_tile) {
  const Tile tile{whole_tile.area.within(pass_->area), whole_tile.owner};
  if (tile.owner == rank_) {
    pass_->for_holders([&](int holder, Turns turns) { gather_from(holder, turns, tile); });
  } else {
    for (const Turns turns : kept) gather_from(rank_, turns, tile);
  }
}

void Plan::gather_from(int holder, Turns turns, const Tile& tile) {
  const bool delivered = writes_result(holder);
  const Rect rect = delivered ? tile.area : pass_->drawn.within(tile.area);
  const bool sends = tile.owner != rank_;
  int route = -1;
  if (holder != tile.owner)
    route = add_route({sends, sends ? tile.owner : holder, Route::gather, turns, rect,
                       Holding::finished, delivered ? Route::Way::delivered : Route::Way::parcels});
  if (sends || delivered) return;
  for_parcel_turns(turns, [&](Turns part) {
    add_input({-1, Holding::finished, rect, 0}, route, part);
    add_merge(part, tile.area, Holding::result, true);
  });
}

void Plan::sort_routes() {
  std::ranges::sort(routes, {}, [](const Route& route) {
    return std::tuple(route.outgoing, route.peer, route.round, route.first_parcel,
                      route.end_parcel);
  });
  for (int i = 0; i < std::ssize(routes); ++i)
    for (int parcel = routes[i].first_parcel; parcel < routes[i].end_parcel; ++parcel)
      parcels[parcel].route = i;
}

int Plan::add_route(Route route) {
  route.first_parcel = static_cast<int>(parcels.size());
  const auto add_parcel = [&](Turns turns) {
    if (!pass_->crosses(turns, route.drawn)) return;
    parcels.push_back({{}, -1, turns});
    if (route.outgoing) follow_writers(turns, false, static_cast<int>(parcels.size()) - 1);
  };
  if (route.way == Route::Way::parcels)
    for_parcel_turns(route.turns, add_parcel);
  else
    add_parcel(route.turns);
  route.end_parcel = static_cast<int>(parcels.size());
  routes.push_back(route);
  return static_cast<int>(routes.size()) - 1;
}

/// Layers that come by `route`, or with -1 that this rank holds.
void Plan::add_layers(Layers layers, int route, Turns turns) {
  if (route < 0)
    add_input({-1, holding_of(layers, me_), pass_->drawn_in(layers), layers.begin}, route, turns);
  else
    add_input({-1, routes[route].holding, routes[route].drawn, layers.begin}, route, turns);
}

void Plan::add_input(const Input& input, int route, Turns turns) {
  if (!pass_->crosses(turns, input.drawn)) return;
  inputs_.push_back(input);
  if (route < 0) return;
  const auto first = parcels.begin() + routes[route].first_parcel;
  const auto last = parcels.begin() + routes[route].end_parcel;
  const auto found = std::partition_point(
      first, last, [&](const Parcel& parcel) { return parcel.turns.end <= turns.begin; });
  inputs_.back().parcel = static_cast<int>(found - parcels.begin());
}

/// Takes the inputs added since the last merge.
void Plan::add_merge(Turns turns, const Rect& area, Holding target, bool gathers) {
  if (!pass_->crosses(turns, area)) return;
  const auto index = static_cast<int>(merges.size());
  const int first = std::exchange(open_inputs_, static_cast<int>(inputs_.size()));
  merges.push_back({{}, turns, area, target, gathers, first, open_inputs_});
  std::ranges::sort(inputs_.begin() + first, inputs_.end(), {}, &Input::first_layer);
  for (const Input& input : inputs(merges.back())) {
    if (input.parcel < 0) continue;
    ++parcels[input.parcel].waiting;
    follow(parcels[input.parcel], true, index);
  }
  const auto is_own = [](const Input& input) { return input.parcel < 0; };
  if (!gathers || std::ranges::any_of(inputs(merges.back()), is_own))
    follow_writers(turns, true, index);
  if (!gathers) std::fill(writers_.begin() + turns.begin, writers_.begin() + turns.end, index);
}

void Plan::follow(Task& leader, bool is_merge, int index) {
  followers_.push_back({is_merge, index, leader.first_follower});
  leader.first_follower = static_cast<int>(followers_.size()) - 1;
  ++(is_merge ? merges[index].waiting : parcels[index].waiting);
}

void Plan::follow_writers(Turns turns, bool is_merge, int index) {
  int last = -1;
  for (const int writer : std::span(writers_).subspan(turns.begin, turns.count()))
    if (std::exchange(last, writer) != writer && writer >= 0)
      follow(merges[writer], is_merge, index);
}

void Plan::complete(const Task& task) {
  for (int at = task.first_follower; at >= 0; at = followers_[at].next) {
    const auto [is_merge, index, next] = followers_[at];
    if (!is_merge)
      --parcels[index].waiting;
    else if (--merges[index].waiting == 0)
      ready_.push_back(index);
  }
}

const Merge* Plan::take_ready() {
  return taken_ < ready_.size() ? &merges[ready_[taken_++]] : nullptr;
}

template <class Visit>
void Plan::for_parcel_turns(Turns turns, const Visit& visit) const {
  const int size = pass_->parcel_turns;
  for (int begin = turns.begin; begin < turns.end; begin = (begin / size + 1) * size)
    visit(Turns{begin, std::min((begin / size + 1) * size, turns.end)});
}

Holding Plan::holding_of(Layers layers, int holder) const {
  return layers == Layers{holder, holder + 1} ? Holding::image : Holding::partial;
}

/// Whether the last merge of `rank` goes straight into the result.
bool Plan::writes_result(int rank) const {
  const auto& tiles = pass_->request->tiles;
  if (tiles.size() != 1) return false;
  const int owner = tiles.front().owner;
  return rank == owner || (pass_->summary->result.available() && pass_->roster.near(rank, owner));
}

}  // namespace weft::composite
