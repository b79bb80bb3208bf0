#include "composite/executor.h"

#include <algorithm>

#include "core/trace.h"

namespace weft::composite {
namespace {

/// Regions divide the rows that hold anything, not the frame, so that all get a share of the work.
Rect band(Region region, const Rect& all) {
  const auto row = [&](std::int64_t at) {
    return all.top + static_cast<int>(at * all.height() / Region::whole);
  };
  return all.within({all.left, row(region.begin), all.right, row(region.end)});
}

template <class Step, class Visit>
void for_rounds(const std::vector<Step>& steps, const Visit& visit) {
  for (auto first = steps.begin(); first != steps.end();) {
    const auto last = std::find_if(first, steps.end(),
                                   [&](const Step& step) { return step.round != first->round; });
    visit(std::span(first, last));
    first = last;
  }
}

}  // namespace

Rect drawn_by(std::span<const Participant> participants) {
  Rect all;
  for (const Participant& participant : participants) all = all.joined(participant.drawn);
  return all;
}

void Workspace::reserve(std::size_t needed, std::size_t usual) {
  if (needed > bytes_.size()) bytes_.ensure(Device::scalar, std::max(needed, usual));
}

void Executor::run(const Algorithm& algorithm, const Operator& merger,
                   std::span<const Participant> layers, const Canvas& canvas) {
  plan(algorithm, layers);
  reserve(canvas);
  ranks_.check_in();
  for_rounds(steps_, [&](std::span<const Step> round) {
    const bool gathering = round.front().round == gather_round;
    {
      const TraceSpan span(gathering ? "gather" : "exchange");
      exchange(round, canvas);
      if (gathering) return merge(round, merger, canvas);
    }
    const TraceSpan span("blend");
    merge(round, merger, canvas);
  });
}

void Executor::broadcast(const Rect& rect, const Canvas& canvas) {
  const std::size_t bytes = canvas.packed_bytes(rect);
  incoming_.reserve(bytes, canvas.packed_bytes(Rect::of(canvas.size)));
  if (ranks_.is_root()) canvas.pack(rect, incoming_.data());
  ranks_.broadcast({incoming_.data(), bytes});
  if (!ranks_.is_root()) canvas.unpack(rect, incoming_.data());
}

// Both ends of a message work out its rectangle for themselves, so no message needs a header.
void Executor::plan(const Algorithm& algorithm, std::span<const Participant> layers) {
  const Rect all = drawn_by(layers);
  const auto count = static_cast<int>(layers.size());
  const auto me = static_cast<int>(std::ranges::find(layers, ranks_.rank(), &Participant::rank) -
                                   layers.begin());
  schedule_.clear();
  if (me < count) algorithm.plan(count, me, schedule_);

  steps_.clear();
  for (const Transfer& transfer : schedule_) {
    const Rect rows = band(transfer.region, all);
    const Rect moved = drawn_by(layers.subspan(transfer.layers.begin, transfer.layers.count()));
    const Rect held = drawn_by(layers.subspan(transfer.onto.begin, transfer.onto.count()));
    steps_.push_back({transfer.round, transfer.direction == Transfer::Direction::send,
                      layers[transfer.peer].rank, moved.within(rows), held.within(rows),
                      moved.joined(held).within(rows),
                      transfer.layers.begin < transfer.onto.begin});
  }
  plan_gather(algorithm, layers, me);
}

void Executor::plan_gather(const Algorithm& algorithm, std::span<const Participant> layers,
                           int me) {
  const Rect all = drawn_by(layers);
  const auto count = static_cast<int>(layers.size());
  const auto add = [&](bool sends, int rank, int holder) {
    const Rect rows = band(algorithm.result(count, holder), all);
    if (!rows.empty()) steps_.push_back({gather_round, sends, rank, rows, {}, rows, false});
  };
  if (ranks_.is_root()) {
    for (int other = 0; other < count; ++other)
      if (other != me) add(false, layers[other].rank, other);
  } else if (me < count) {
    add(true, 0, me);
  }
}

void Executor::reserve(const Canvas& canvas) {
  const std::size_t frame = canvas.packed_bytes(Rect::of(canvas.size));
  for_rounds(steps_, [&](std::span<const Step> round) {
    std::size_t sent = 0;
    std::size_t received = 0;
    for (const Step& step : round)
      (step.sends ? sent : received) += canvas.packed_bytes(step.moved);
    outgoing_.reserve(sent, frame);
    incoming_.reserve(received, frame);
    sends_.reserve(round.size());
    receives_.reserve(round.size());
  });
}

void Executor::exchange(std::span<const Step> round, const Canvas& canvas) {
  sends_.clear();
  receives_.clear();
  std::byte* out = outgoing_.data();
  std::byte* in = incoming_.data();
  for (const Step& step : round) {
    if (step.moved.empty()) continue;
    const std::size_t bytes = canvas.packed_bytes(step.moved);
    if (step.sends) {
      canvas.pack(step.moved, out);
      sends_.push_back({step.rank, {out, bytes}});
      out += bytes;
    } else {
      receives_.push_back({step.rank, {in, bytes}});
      in += bytes;
    }
  }
  ranks_.exchange(sends_, receives_);
}

void Executor::merge(std::span<const Step> round, const Operator& merger, const Canvas& canvas) {
  const std::byte* packed = incoming_.data();
  for (const Step& step : round) {
    if (step.sends) continue;
    if (step.held.empty()) {
      canvas.clear_around(step.moved, step.covered);
      canvas.unpack(step.moved, packed);
    } else {
      canvas.clear_around(step.held, step.covered);
      merger.merge(fastest_cpu(), canvas.merge_job(step.moved, packed, step.in_front),
                   step.moved.height());
    }
    packed += canvas.packed_bytes(step.moved);
  }
}

}  // namespace weft::composite
