#pragma once

#include "frame/built_layer.h"

namespace weft {

/// Builds the layers of one plan after another, and keeps all that the next plan does not outdate:
/// a layer, its geometry, or the values that it was made from.
///
/// Calls are collective unless they are const. After a failure, begin() may be called again.
class Workshop {
 public:
  /// The numbers of layers that are built together: one, or all bricks that blend.
  using Job = std::vector<std::size_t>;
  /// Live layers are drawn by another thread while their successors are built. Those of the last
  /// finished plan are then kept until the next is finished.
  enum class Use { still, live };

  explicit Workshop(const Session& session) : session_(session) {}

  /// Checks the plan's names, and lets go of what it cannot use.
  void begin(Plan plan, Use use);
  [[nodiscard]] const Plan& plan() const { return plan_; }
  /// To be built in this order, before finish().
  [[nodiscard]] std::vector<Job> jobs() const;
  void build(const Job& job);
  void finish();

  /// Whether a job has to read or extract, and not just to change a look.
  [[nodiscard]] bool has_work(const Job& job) const;
  /// Whether a layer shows in the picture.
  [[nodiscard]] bool shows(std::size_t layer) const;
  /// Whether built() is the layer as the plan has it.
  [[nodiscard]] bool is_current(std::size_t layer) const;
  /// Perhaps with an earlier look, or empty.
  [[nodiscard]] const BuiltLayer& built(std::size_t layer) const { return pieces_[layer].built; }

  /// Builds the next job from `others` in place of its layers, without keeping anything.
  [[nodiscard]] std::vector<BuiltLayer> sketch(const Job& job,
                                               std::span<const PlacedLayer> others) const;

  // None is collective.
  void forget_all();
  /// Keeps the layers of the last finished plan. Only begin() may follow.
  void forget_unfinished() { pieces_.clear(); }
  void forget_what_has_times();
  /// Drops what was made from a solver's earlier values. Returns whether there are newer ones.
  [[nodiscard]] bool forget_outdated_values();

 private:
  /// All that a layer's geometry and values depend on.
  struct Recipe {
    Dataset data;
    std::optional<std::size_t> step;
    Layer layer;  ///< Without its look.
    std::vector<int> patches;
    std::optional<NamedChoice> shown;
    bool with_normals = false;
    bool operator==(const Recipe&) const = default;
  };

  /// What is kept of a layer.
  struct Piece {
    Recipe recipe;
    std::optional<Shape> shape;
    BuiltLayer built;
    // What else `built` depends on.
    Layer look;
    std::size_t number = 0;
    std::size_t plain_before = 0;
    Use use = Use::still;
  };

  [[nodiscard]] static Recipe recipe_of(const PlacedLayer& placed);
  [[nodiscard]] Piece best_piece(const PlacedLayer& placed, std::size_t number) const;
  [[nodiscard]] LoadedFields values_in_use(const Plan& plan) const;
  [[nodiscard]] bool has_work(std::size_t layer) const;
  void build_surface(std::size_t layer);
  void build_cell_volume(std::size_t layer);
  void build_rays(std::size_t layer);
  void build_bricks(const Job& job);
  void keep(std::size_t layer, BuiltLayer built);

  const Session& session_;
  Plan plan_;
  Use use_ = Use::still;
  std::vector<Piece> pieces_;  // for each of the plan's layers
  std::vector<Piece> last_finished_;
  LoadedFields loaded_;
  std::uint64_t held_edition_ = 0;
  std::size_t plain_layers_ = 0;  // among the jobs built so far
};

}  // namespace weft
