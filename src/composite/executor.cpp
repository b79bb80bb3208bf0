#include "composite/executor.h"

#include <algorithm>

namespace weft::composite {
namespace {

constexpr int slots_a_link = 4;

/// Room to grow, so that a moving camera does not cost new memory in every frame.
std::size_t with_headroom(std::size_t bytes) { return bytes + bytes / 2 + packed_alignment; }

}  // namespace

void Executor::begin(const Pass& pass, const Lent& image, const Raster& result) {
  pass_ = &pass;
  plan_.make(pass, context_.common.post.rank());
  lay_out_links();

  const std::size_t held_bytes = holdings_.measure(pass, plan_);
  std::size_t bytes = held_bytes;
  std::size_t pinned_bytes = 0;
  for (const Link& link : links_) {
    bytes += 2 * link.room * link.slots;
    if (link.staged) pinned_bytes += link.room * link.slots;
  }
  const bool to_share = std::ranges::any_of(links_, &Link::near);
  if (!workspace_ || workspace_->bytes() < bytes ||
      workspace_->address().gpu != context_.tools->gpu || (to_share && !workspace_for_sharing_)) {
    workspace_.reset();
    workspace_for_sharing_ |= to_share;
    workspace_ = context_.common.segments.lease(with_headroom(bytes), context_.tools->gpu,
                                                workspace_for_sharing_);
  }
  if (pinned_bytes > pinned_bytes_) {
    pinned_.reset(gpu::allocate_pinned(with_headroom(pinned_bytes)));
    pinned_bytes_ = with_headroom(pinned_bytes);
  }
  holdings_.place(context_, pass, plan_, *workspace_, image, result);
  place_slots(workspace_->data() + held_bytes, static_cast<std::byte*>(pinned_.get()));
  prepare_mirrors();

  received_.resize(plan_.parcels.size());
  open_links_ = links_.size();
  merges_left_ = plan_.merges.size();
  exchange_steps_left_ = 1 + std::ranges::count(plan_.merges, false, &Merge::gathers);
  for (const Route& route : plan_.routes)
    if (route.outgoing && route.round != Route::gather)
      exchange_steps_left_ += route.end_parcel - route.first_parcel;
  note_exchange_step();
}

void Executor::lay_out_links() {
  const CompositorOptions& options = context_.common.options;
  Post& post = context_.common.post;
  const bool gpu_aware = options.gpu_aware == Choice::automatic ? post.channel().traits().gpu_aware
                                                                : options.gpu_aware == Choice::on;
  links_.clear();
  sequence_.clear();
  int slots = 0;
  for (auto first = plan_.routes.cbegin(), last = first; first != plan_.routes.cend();
       first = last) {
    const bool near = pass_->roster.near(post.rank(), first->peer);
    Link link{first->outgoing, near, context_.on_gpu() && (near || !gpu_aware), first->peer};
    link.first_parcel = static_cast<int>(sequence_.size());
    for (;
         last != plan_.routes.cend() && last->peer == link.peer && last->outgoing == link.outgoing;
         ++last) {
      const Form form = pass_->request->form(last->holding);
      for (int i = last->first_parcel; i < last->end_parcel; ++i) {
        const Turns turns = plan_.parcels[i].turns;
        const std::size_t bytes =
            last->way == Route::Way::parcels ? pass_->packed_bytes(form, turns, last->drawn) : 0;
        if (!near && RowCodec::takes(form.pixel))
          context_.tools->codec.reserve(form.shape(last->drawn, turns.count()), bytes);
        link.room = std::max(link.room, Slot::room_for(bytes));
        sequence_.push_back(i);
      }
    }
    link.routes = {first, last};
    link.parcels = static_cast<int>(sequence_.size()) - link.first_parcel;
    link.slots = std::min(link.parcels, slots_a_link);
    link.first_slot = std::exchange(slots, slots + link.slots);
    if (link.parcels > 0) links_.push_back(link);
  }
  slots_.resize(slots);
}

void Executor::place_slots(std::byte* memory, std::byte* pinned) {
  for (const Link& link : links_)
    for (int i = 0; i < link.slots; ++i) {
      const auto take = [&](std::byte*& from) { return std::exchange(from, from + link.room); };
      slot_of(link, i) = {{.peer = link.peer, .tag = tag_},
                          link.room,
                          take(memory),
                          take(memory),
                          link.staged ? take(pinned) : nullptr};
    }
}

void Executor::prepare_mirrors() {
  route_mirrors_.assign(plan_.routes.size(), {});
  if (!context_.common.options.skip_unchanged || pass_->request->frame.merge == Operator::deep)
    return;
  for (const Link& link : links_)
    if (!link.near)
      mirrors_.prepare(context_, *pass_, link.routes,
                       std::span(route_mirrors_).subspan(link.routes.data() - plan_.routes.data()));
}

bool Executor::advance() {
  const auto visit = context_.common.post.channel().visit();
  if (!visit) return false;
  bool moved = false;
  for (Link& link : links_) {
    if (link.closed) continue;
    moved |= link.outgoing ? retire_sent(link) : retire_received(link);
    moved |= link.outgoing ? send_parcels(link) : receive_parcels(link);
    link.closed =
        link.retired == link.parcels && link.returned == link.loans && !link.receipt_under_way;
    open_links_ -= link.closed;
  }
  // Few at a time, to keep the links busy; but looking after many links takes time too.
  for (std::size_t done = 0; done <= open_links_ / 4; ++done) {
    const Merge* merge = plan_.take_ready();
    if (!merge) break;
    run(*merge);
    moved = true;
  }
  return moved;
}

bool Executor::send_parcels(Link& link) {
  Post& post = context_.common.post;
  if (link.started == link.parcels || link.started - link.retired == link.slots ||
      !post.may_send(link.peer))
    return false;
  const Parcel& parcel = plan_.parcels[parcel_of(link, link.started)];
  if (parcel.waiting > 0) return false;

  const Route& route = plan_.routes[parcel.route];
  const Shipment shipment = shipment_of(link, parcel);
  Slot& slot = slot_of(link, link.started++);
  write_letter(context_, shipment, own(route.holding, route.drawn),
               holdings_[route.holding].address, workspace_->address(), slot);
  slot.loan = slot.lends ? ++link.loans : 0;
  Traffic sent;
  post.send(slot.message, sent);

  CompositeStatistics& statistics = context_.statistics();
  context_.charge(sent, route.round == Route::gather ? statistics.gather : statistics.exchange);
  if (slot.lends || route.way == Route::Way::delivered)
    statistics.shared_bytes +=
        static_cast<std::int64_t>(pass_->packed_bytes(shipment.form, parcel.turns, route.drawn));
  if (route.round != Route::gather) note_exchange_step();
  return true;
}

bool Executor::retire_sent(Link& link) {
  Post& post = context_.common.post;
  const auto before = std::pair(link.retired, link.returned);
  while (link.returned < link.loans) {
    if (!std::exchange(link.receipt_under_way, true))
      post.receive(link.receipt = {link.peer, tag_ + 1,
                                   reinterpret_cast<std::byte*>(&link.count_in_receipt),
                                   sizeof link.count_in_receipt});
    if (!post.done(link.receipt)) break;
    link.receipt_under_way = false;
    link.returned = link.count_in_receipt;
  }
  for (; link.retired < link.started; ++link.retired) {
    Slot& slot = slot_of(link, link.retired);
    if (slot.loan > link.returned || !post.done(slot.message)) break;
  }
  return before != std::pair(link.retired, link.returned);
}

bool Executor::receive_parcels(Link& link) {
  Post& post = context_.common.post;
  for (; link.started < std::min(link.parcels, link.retired + link.slots); ++link.started) {
    Slot& slot = slot_of(link, link.started);
    expect_letter(context_, slot);
    post.receive(slot.message);
  }
  if (link.arrived == link.started || !post.done(slot_of(link, link.arrived).message)) return false;
  const int index = parcel_of(link, link.arrived);
  const Parcel& parcel = plan_.parcels[index];
  received_[index] =
      read_letter(context_, shipment_of(link, parcel), slot_of(link, link.arrived++));
  plan_.complete(parcel);
  return true;
}

bool Executor::retire_received(Link& link) {
  Post& post = context_.common.post;
  const int before = link.retired;
  while (link.retired < link.arrived && plan_.parcels[parcel_of(link, link.retired)].waiting == 0)
    link.loans += slot_of(link, link.retired++).lends;

  if (link.receipt_under_way) link.receipt_under_way = !post.done(link.receipt);
  if (link.receipt_under_way || link.returned == link.loans || !post.may_send(link.peer))
    return link.retired != before;
  link.count_in_receipt = link.returned = link.loans;
  link.receipt = {link.peer, tag_ + 1, reinterpret_cast<std::byte*>(&link.count_in_receipt),
                  sizeof link.count_in_receipt};
  Traffic sent;
  post.send(link.receipt, sent);
  context_.charge(sent, context_.statistics().exchange);
  link.receipt_under_way = !post.done(link.receipt);
  return true;
}

void Executor::run(const Merge& merge) {
  const Request& request = *pass_->request;
  const Form target = request.form(merge.target);
  MergeRows rows{{pass_->order, merge.turns},
                 merge.area,
                 holdings_[merge.target].raster,
                 target.pixel.color_bytes};
  for (const Input& input : plan_.inputs(merge))
    rows.sources[rows.source_count++] =
        input.parcel < 0 ? own(input.holding, input.drawn) : received_[input.parcel];
  {
    CompositeStatistics& statistics = context_.statistics();
    const Ledger::Work work(context_.ledger, merge.gathers ? statistics.gather : statistics.blend,
                            merge.gathers ? "unpack" : "blend");
    context_.kernels().merge(request.form(merge.gathers ? Holding::finished : Holding::partial),
                             target, request.frame.custom, rows);
    if (!merge.gathers)
      for (const Input& input : plan_.inputs(merge))
        statistics.blend.bytes += static_cast<std::int64_t>(
            pass_->packed_bytes(request.form(input.holding), merge.turns, input.drawn));
  }
  for (const Input& input : plan_.inputs(merge))
    if (input.parcel >= 0) --plan_.parcels[input.parcel].waiting;
  plan_.complete(merge);
  --merges_left_;
  if (!merge.gathers) note_exchange_step();
}

void Executor::note_exchange_step() {
  if (--exchange_steps_left_ == 0)
    context_.ledger.begin_stage(context_.statistics().gather, "gather");
}

Shipment Executor::shipment_of(const Link& link, const Parcel& parcel) const {
  const Route& route = plan_.routes[parcel.route];
  const Raster& mirror = route_mirrors_[parcel.route];
  return {route,
          {pass_->order, parcel.turns},
          pass_->request->form(route.holding),
          link.near,
          mirror.color ? &mirror : nullptr};
}

Source Executor::own(Holding holding, const Rect& drawn) const {
  const Form form = pass_->request->form(holding);
  return {holdings_[holding].raster, form.deep(), drawn, form.pixel};
}

void Executor::list_awaited(std::vector<int>& ranks) const {
  for (const Link& link : links_) {
    const bool has_to_act = !link.outgoing || link.retired < link.started;
    if (!link.closed && has_to_act) ranks.push_back(link.peer);
  }
}

}  // namespace weft::composite
