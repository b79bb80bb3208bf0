#pragma once

#include "frame/ensemble.h"
#include "frame/particle_streams.h"
#include "frame/workshop.h"

namespace weft {

/// Turns scenes into pictures, building again only what a change of scene outdates. Calls are
/// collective in the session's group.
class Studio {
 public:
  explicit Studio(Session& session) : session_(session) {}

  [[nodiscard]] Library& library() { return library_; }
  [[nodiscard]] Ensemble& ensemble() { return ensemble_; }
  /// Of the scene last set up.
  [[nodiscard]] ParticleStreams& particles() { return particles_; }

  /// Those of all the scene's data. A whole series begins once the data has what its layers name.
  [[nodiscard]] std::vector<double> times(const Scene& scene);
  /// How many of the data's times come before times().
  [[nodiscard]] std::size_t steps_left_out(const Scene& scene);

  /// Opens the scene's data, and leaves its layers for the caller to build.
  Workshop& begin(const Scene& scene, std::size_t step, Workshop::Use use);
  /// Loads the scene's data and builds its layers.
  Stage& set_up(const Scene& scene, std::size_t step);
  /// For a whole series that is set up, starts reading `step`, if there is one.
  void read_ahead(const Scene& scene, std::size_t step);
  /// Looks for steps that have appeared since the files were opened. Returns times(), without a
  /// last one that is still being written. Collective among all ranks.
  [[nodiscard]] std::vector<double> refresh(const Scene& scene);
  /// From now on, the camera and the ranges stay as they are first chosen, at any time.
  void hold() { holding_ = true; }
  [[nodiscard]] bool is_holding() const { return holding_; }
  /// Whether later pictures would differ if a scene were not set up and framed now. Not collective.
  [[nodiscard]] bool leaves_a_trace(const Scene& scene) const;
  void forget_unfinished() { workshop_.forget_unfinished(); }
  /// Frees what only drawing needs.
  void put_away();

  /// For the scene last set up, or one that differs from it only in how it is viewed.
  [[nodiscard]] Camera framed_camera(const Scene& scene);

 private:
  /// What the layers are built from.
  struct Content {
    DataSpec data;
    std::optional<std::vector<Layer>> layers;
    std::optional<double> time;
    bool whole_series = false;
    bool operator==(const Content&) const = default;
  };

  /// What a camera is framed from, besides the stage.
  struct Framing {
    Camera camera;
    std::array<int, 2> size;
    bool annotations;
    bool operator==(const Framing&) const = default;
  };

  [[nodiscard]] static Framing framing_of(const Scene& scene);
  [[nodiscard]] bool in_film() const { return holding_ || content_.whole_series; }
  [[nodiscard]] Content content_of(const Scene& scene, std::size_t step);
  void consider_gpu(std::span<const PlacedLayer> layers, const Scene& scene);

  Session& session_;
  Library library_{session_};
  Workshop workshop_{session_};
  Content content_;
  ParticleStreams particles_{session_};
  std::unique_ptr<Stage> stage_;
  Artist artist_{session_};
  Ensemble ensemble_{session_, artist_};
  std::optional<std::pair<Framing, Camera>> framed_;
  std::optional<std::pair<Content, std::size_t>> left_out_;
  bool built_for_series_ = false;
  bool holding_ = false;
  bool explained_device_ = false;
};

}  // namespace weft
