#pragma once

#include <functional>
#include <optional>
#include <span>

#include "frame/artist.h"
#include "frame/dealer.h"
#include "frame/gallery.h"

namespace weft {

/// Draws pictures with all groups of ranks, as the decomposition deals them out. Calls are
/// collective among all ranks, and so not for Crew::run().
class Ensemble {
 public:
  /// An *outline* is a picture's Viewing, but for its camera. This makes the whole of it in a group
  /// that draws some of the picture, and is collective there. Numbers ascend.
  using Prepare = std::function<Motif(std::size_t number)>;
  /// It is called in order, on all ranks.
  using Deliver = std::function<void(std::size_t number, Shot shot)>;

  Ensemble(const Session& session, Artist& artist);

  /// The Shots have no projection, and are valid until the next call. If a picture fails, those
  /// before it are delivered.
  void draw(std::span<const Viewing> outlines, const Prepare& prepare, const Deliver& deliver);

  /// The same for the numbers from `first` up to `end`, a few at a time. A Shot may lack its loads,
  /// and only the last is valid after it was delivered.
  void draw_in_order(std::size_t first, std::size_t end,
                     const std::function<Viewing(std::size_t)>& outline, const Prepare& prepare,
                     const Deliver& deliver);

  /// In a sequence, a group mostly draws one picture in so many; 0 if that varies.
  [[nodiscard]] int stride() const { return dealer_.stride(); }

  void put_away() { gallery_.close(); }

 private:
  struct Commission;
  /// How a portion went: the greatest values among its group's ranks.
  struct Report {
    double ms = 0, gave_nearness = 0, failed = 0;
  };

  [[nodiscard]] std::vector<Commission> commission(std::span<const Viewing> outlines,
                                                   const Prepare& prepare);
  [[nodiscard]] Report draw_portion(const Commission& commission, std::size_t portion,
                                    const Motif& motif, std::byte* room);
  void share_reports(std::span<Commission> commissions) const;
  void learn(const Commission& commission);
  void list_parcels(const Commission& commission, std::vector<Gallery::Parcel>& parcels) const;
  [[nodiscard]] Shot finish(const Commission& commission, std::byte* room) const;

  const Session& session_;
  Artist& artist_;
  Dealer dealer_;
  Gallery gallery_;
};

}  // namespace weft
