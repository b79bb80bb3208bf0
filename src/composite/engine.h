#pragma once

#include "comm/assembly.h"
#include "composite/executor.h"
#include "composite/introductions.h"
#include "composite/ticket.h"

namespace weft::composite {

/// Takes one frame at a time through its stages, without ever waiting.
class Engine {
 public:
  static constexpr int tags = 3;

  Engine(RankContext& common, int number);

  /// The frame that it is working on, or null.
  [[nodiscard]] Ticket* ticket() const { return ticket_; }
  [[nodiscard]] Ledger& ledger() { return context_.ledger; }

  void begin(Ticket& ticket);
  /// Returns whether anything happened. If it throws, the engine cannot be used again.
  bool advance();
  /// Whether all that is left is to call end().
  [[nodiscard]] bool finished() const { return stage_ == Stage::finished; }
  void end();
  void list_awaited(std::vector<int>& ranks);

 private:
  enum class Stage { announcing, probing, counting, introducing, running, finished };

  void look_at(const PartialImage& image);
  void look_at_fragments();
  [[nodiscard]] Lent lend(const Raster& raster, const Rect& area, const PixelShape& pixel) const;

  void announce();
  void hear_announcements();
  void offer_probe();
  void try_probes();
  void add_up_fragments();
  void begin_passes();
  void begin_pass();
  void run_pass();
  void end_pass();
  void add_piece(const Rect& area);

  FrameContext context_;
  Assembly assembly_;
  Introductions introductions_;
  Executor executor_;
  Ticket* ticket_ = nullptr;
  Stage stage_ = Stage::finished;

  Lent image_{};
  Rect drawn_;
  Lease image_copy_;
  std::vector<std::uint32_t> own_fragments_;
  std::vector<std::uint64_t> fragments_;

  Lease probe_;
  bool reaches_node_ = false;

  Summary summary_{};
  Presence presence_{};
  /// Whether announcements carry every rank's presence. Those of many ranks only do until all know
  /// who shares memory with whom.
  bool lists_ranks_ = true;
  std::vector<Presence> presences_;
  Pass pass_{};
  Rect rest_;  ///< The rows that no pass has begun.
};

}  // namespace weft::composite
