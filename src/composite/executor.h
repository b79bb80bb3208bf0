#pragma once

#include <memory>
#include <vector>

#include "composite/holdings.h"
#include "composite/letters.h"
#include "composite/mirrors.h"
#include "core/gpu.h"

namespace weft::composite {

/// Runs one rank's Plan without ever waiting.
///
/// The parcels to one rank go in a fixed order through a few slots, so they are still in the cache
/// when they are blended, and a fast sender cannot flood a slow receiver.
class Executor {
 public:
  /// It uses two tags.
  Executor(FrameContext& context, int first_tag) : context_(context), tag_(first_tag) {}

  void begin(const Pass& pass, const Lent& image, const Raster& result);
  /// Returns whether anything happened.
  bool advance();
  [[nodiscard]] bool finished() const { return open_links_ == 0 && merges_left_ == 0; }
  void list_awaited(std::vector<int>& ranks) const;

  /// The rows that this rank finishes.
  [[nodiscard]] std::span<const Turns> kept() const { return plan_.kept; }

 private:
  /// The parcels to, or from, one rank.
  struct Link {
    bool outgoing, near, staged;
    int peer;
    std::span<const Route> routes;
    int first_parcel, parcels;  ///< In `sequence_`.
    int first_slot, slots;
    std::size_t room;

    int started, arrived, retired;
    /// The receiver says how many of the messages that lend pixels it is done with.
    std::int64_t loans, returned, count_in_receipt;
    Message receipt;
    bool receipt_under_way, closed;
  };

  void lay_out_links();
  void place_slots(std::byte* memory, std::byte* pinned);
  void prepare_mirrors();

  bool send_parcels(Link& link);
  bool retire_sent(Link& link);
  bool receive_parcels(Link& link);
  bool retire_received(Link& link);
  void run(const Merge& merge);
  void note_exchange_step();

  [[nodiscard]] Slot& slot_of(const Link& link, int number) {
    return slots_[link.first_slot + number % link.slots];
  }
  [[nodiscard]] int parcel_of(const Link& link, int number) const {
    return sequence_[link.first_parcel + number];
  }
  [[nodiscard]] Shipment shipment_of(const Link& link, const Parcel& parcel) const;
  [[nodiscard]] Source own(Holding holding, const Rect& drawn) const;

  FrameContext& context_;
  int tag_;
  const Pass* pass_ = nullptr;
  Plan plan_;
  Holdings holdings_;
  Mirrors mirrors_;
  std::vector<Raster> route_mirrors_;

  std::vector<Link> links_;
  std::vector<int> sequence_;
  std::vector<Slot> slots_;
  std::vector<Source> received_;  ///< For each parcel.
  std::size_t open_links_ = 0;
  std::size_t merges_left_ = 0;
  std::size_t exchange_steps_left_ = 0;

  Lease workspace_;
  bool workspace_for_sharing_ = false;
  std::unique_ptr<void, decltype(&gpu::release_pinned)> pinned_{nullptr, gpu::release_pinned};
  std::size_t pinned_bytes_ = 0;
};

}  // namespace weft::composite
