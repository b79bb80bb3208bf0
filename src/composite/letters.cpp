#include "composite/letters.h"

#include "core/gpu.h"

namespace weft::composite {
namespace {

/// What a message starts with. The `bytes` that follow are what `kind` says.
struct alignas(packed_alignment) Heading {
  enum class Kind { nothing, packed, coded, loan } kind;
  std::size_t bytes;
};
using Kind = Heading::Kind;

struct Loan {
  Lent lent;
  bool packed;
};

std::byte* body_of(std::byte* buffer) { return buffer + sizeof(Heading); }

Source packed_source(const Shipment& shipment, std::byte* packed) {
  return {{.color = packed, .top = shipment.rows.turns.begin},
          true,
          shipment.route.drawn,
          shipment.form.pixel};
}

PackedShape shape_of(const Shipment& shipment) {
  return shipment.form.shape(shipment.route.drawn, shipment.rows.turns.count());
}

std::int64_t saving(std::size_t before, std::size_t after) {
  return static_cast<std::int64_t>(before) - static_cast<std::int64_t>(after);
}

void stage(FrameContext& context, std::byte* to, const std::byte* from, std::size_t bytes) {
  const Ledger::Work work(context.ledger, context.statistics().read_back, "read-back");
  gpu::copy(to, from, bytes);
  context.statistics().read_back.bytes += static_cast<std::int64_t>(bytes);
}

void seal(const Heading& heading, std::byte* buffer, bool on_gpu, Slot& slot) {
  memory::copy(on_gpu, buffer, &heading, sizeof heading);
  if (on_gpu) gpu::finish();
  slot.message.data = buffer;
  slot.message.bytes = sizeof heading + heading.bytes;
  slot.message.on_gpu = on_gpu;
  slot.lends = heading.kind == Kind::loan;
}

void lend(const Source& pixels, const SegmentAddress& home, Slot& slot) {
  std::byte* buffer = slot.pinned ? slot.pinned : slot.coded;
  const Loan loan{{home, pixels.raster}, pixels.packed};
  memory::copy(false, body_of(buffer), &loan, sizeof loan);
  seal({Kind::loan, sizeof loan}, buffer, false, slot);
}

/// Gives 0 bytes if there is nothing to send.
std::size_t pack(FrameContext& context, const Shipment& shipment, const Source& pixels,
                 std::byte* packed) {
  CompositeStatistics& statistics = context.statistics();
  const Ledger::Work work(context.ledger, statistics.pack, "pack");
  const auto [bytes, without_mirror] =
      context.kernels().pack(shipment.form, shipment.rows, pixels, shipment.mirror, packed);
  if (shipment.mirror)
    context.kernels().paste(shipment.rows, packed_source(shipment, packed), *shipment.mirror);
  const auto unless_empty = [directory = shape_of(shipment).directory_bytes()](std::size_t all) {
    return all > directory ? all : 0;
  };
  statistics.pack.bytes += static_cast<std::int64_t>(unless_empty(bytes));
  statistics.saved_by_skipping_unchanged +=
      saving(unless_empty(without_mirror), unless_empty(bytes));
  return unless_empty(bytes);
}

/// Gives 0 bytes if the code is no shorter.
std::size_t encode(FrameContext& context, const Shipment& shipment, std::size_t bytes,
                   const Slot& slot) {
  CompositeStatistics& statistics = context.statistics();
  const Ledger::Work work(context.ledger, statistics.code, "encode");
  const std::size_t coded = context.tools->codec.encode(shape_of(shipment), body_of(slot.packed),
                                                        bytes, body_of(slot.coded));
  statistics.code.bytes += static_cast<std::int64_t>(coded);
  if (coded > 0) statistics.saved_by_coding += saving(bytes, coded);
  return coded;
}

}  // namespace

std::size_t Slot::room_for(std::size_t packed_bytes) {
  return sizeof(Heading) + packed_aligned(std::max(packed_bytes, sizeof(Loan)));
}

void write_letter(FrameContext& context, const Shipment& shipment, const Source& pixels,
                  const SegmentAddress& home, const SegmentAddress& workspace, Slot& slot) {
  const auto can_lend = [&](const SegmentAddress& segment) {
    return shipment.near && segment.sharing != Sharing::none;
  };
  Heading heading{Kind::nothing, 0};
  std::byte* buffer = slot.packed;
  if (shipment.route.way != Route::Way::delivered) {
    if (can_lend(home)) return lend(pixels, home, slot);
    heading.bytes = pack(context, shipment, pixels, body_of(buffer));
  }
  if (heading.bytes > 0) {
    heading.kind = Kind::packed;
    if (can_lend(workspace)) return lend(packed_source(shipment, body_of(buffer)), workspace, slot);
    if (!shipment.near && context.judge.codes() && RowCodec::takes(shipment.form.pixel))
      if (const std::size_t coded = encode(context, shipment, heading.bytes, slot)) {
        heading = {Kind::coded, coded};
        buffer = slot.coded;
      }
    if (slot.pinned) stage(context, body_of(slot.pinned), body_of(buffer), heading.bytes);
  }
  seal(heading, slot.pinned ? slot.pinned : buffer, context.on_gpu() && !slot.pinned, slot);
}

void expect_letter(const FrameContext& context, Slot& slot) {
  slot.message.data = slot.pinned ? slot.pinned : slot.coded;
  slot.message.bytes = slot.room;
  slot.message.on_gpu = context.on_gpu() && !slot.pinned;
}

Source read_letter(FrameContext& context, const Shipment& shipment, Slot& slot) {
  Heading heading{};
  memory::copy(slot.message.on_gpu, &heading, slot.message.data, sizeof heading);
  context.statistics().received_bytes += static_cast<std::int64_t>(sizeof heading + heading.bytes);
  slot.lends = heading.kind == Kind::loan;
  const Rect drawn = shipment.route.drawn;
  if (slot.lends) {
    Loan loan{};
    memory::copy(false, &loan, body_of(slot.message.data), sizeof loan);
    return {loan.lent.borrow(shipment.route.peer, context.common.foreign), loan.packed, drawn,
            shipment.form.pixel};
  }

  Source pixels{.pixel = shipment.form.pixel};
  if (heading.kind != Kind::nothing) {
    std::byte* body = body_of(slot.coded);
    if (slot.pinned) stage(context, body, body_of(slot.pinned), heading.bytes);
    if (heading.kind == Kind::coded) {
      const Ledger::Work work(context.ledger, context.statistics().code, "decode");
      context.tools->codec.decode(shape_of(shipment), body, heading.bytes, body_of(slot.packed));
      body = body_of(slot.packed);
    }
    pixels = packed_source(shipment, body);
  }
  if (!shipment.mirror) return pixels;
  if (pixels.packed) {
    const Ledger::Work work(context.ledger, context.statistics().pack, "paste");
    context.kernels().paste(shipment.rows, pixels, *shipment.mirror);
  }
  return {*shipment.mirror, false, drawn, shipment.form.pixel};
}

}  // namespace weft::composite
