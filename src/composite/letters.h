#pragma once

// Parcels as messages: how one is packed, coded and moved off the GPU, and the way back.

#include "composite/contexts.h"
#include "composite/lent.h"
#include "composite/plan.h"

namespace weft::composite {

/// The memory for one message at a time. Each of its buffers has room for a heading and a parcel.
struct Slot {
  Message message;
  std::size_t room;
  std::byte* packed;
  std::byte* coded;
  std::byte* pinned;  ///< If the pixels lie on a GPU, and the message must not.
  /// The message only says where the pixels lie, so they must stay until the receiver is done.
  bool lends;
  std::int64_t loan;  ///< How many messages of the link have lent pixels, up to this one.

  [[nodiscard]] static std::size_t room_for(std::size_t packed_bytes);
};

/// A parcel with all that its two ends know of it.
struct Shipment {
  const Route& route;
  Rows rows;
  Form form;
  bool near;
  const Raster* mirror;  ///< Null unless unchanged tiles are skipped.
};

/// Sets the data of the slot's message. `pixels` lie in the segment `home`, and the slot's buffers
/// in `workspace`.
void write_letter(FrameContext& context, const Shipment& shipment, const Source& pixels,
                  const SegmentAddress& home, const SegmentAddress& workspace, Slot& slot);

/// Sets the data of the slot's message, for receiving.
void expect_letter(const FrameContext& context, Slot& slot);

/// The pixels that a received message holds or points to.
[[nodiscard]] Source read_letter(FrameContext& context, const Shipment& shipment, Slot& slot);

}  // namespace weft::composite
