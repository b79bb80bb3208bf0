#pragma once

#include <array>
#include <deque>
#include <memory>
#include <vector>

#include "frame/effort.h"
#include "frame/migration_judge.h"
#include "frame/migration_plan.h"
#include "frame/stage.h"

namespace weft {

/// Balances sort-last frames: between them, bricks and clusters migrate from ranks that took long
/// to those that did not. It keeps no stage's own layers alive. Calls are collective unless they
/// are const, or trials().
class Migrator {
 public:
  explicit Migrator(const Session& session)
      : session_(session), judge_(session.options.expected_frames) {}

  /// Before a frame of `home`: migrates if that is due. Returns the stage to draw in its place, if
  /// anything has moved. `idle` says that nobody waits for the frame. The time of a move is added
  /// to `milliseconds`.
  [[nodiscard]] std::unique_ptr<Stage> arrange(Stage& home, const Glance& glance, bool idle,
                                               double& milliseconds);
  /// After it.
  void observe(const Glance& glance, const Effort& mine);

  /// The views at rest, if drawing them again while idle may even out the load.
  [[nodiscard]] std::vector<Glance> trials(Stage& home);

 private:
  static constexpr std::array kinds{&Effort::surfaces, &Effort::bricks};

  /// Layers that migrate together.
  struct Lot {
    double Effort::*kind;
    std::vector<int> numbers;  ///< In the scene.
    std::vector<std::weak_ptr<const void>> homes;
    std::unique_ptr<Cargo> cargo;
    std::vector<BuiltLayer> moved;  ///< Empty while all are at home.
  };
  struct Sighting {
    Glance glance;
    Effort effort;  ///< Of this rank.
  };

  void take_stock(Stage& home);
  void follow_track(const Glance& glance);
  [[nodiscard]] bool is_at_rest(const Glance& glance) const;
  [[nodiscard]] bool is_due(const Glance& glance) const;
  /// This rank's mean in those sightings, without kinds of which nothing can move.
  [[nodiscard]] Effort mean_effort(std::size_t first, std::size_t end) const;
  /// Those of all ranks, in all sightings.
  [[nodiscard]] std::array<PassTimes, kinds.size()> times() const;
  [[nodiscard]] bool migrate(const Stage& home, const Glance& glance, bool idle);
  [[nodiscard]] double room() const;

  const Session& session_;
  MigrationJudge judge_;
  std::vector<Lot> lots_;
  std::deque<Sighting> sightings_;  // since the last move
  std::vector<Glance> resting_;     // the last of each track, the latest last
  bool is_stale_ = false;           // the sightings are of other layers
  bool had_moved_ = false;          // of those
  bool has_failed_ = false;
  bool is_untimed_ = false;  // since the last move
};

}  // namespace weft
