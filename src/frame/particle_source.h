#pragma once

#include "flow/pool.h"
#include "frame/placed_layer.h"

namespace weft {

/// What a layer's particles come from and move through, at one time. It never changes, and needs no
/// open data.
struct ParticleSource {
  /// Particles stay in flight from one source to another of the same habitat.
  struct Habitat {
    DataSpec data;
    std::vector<std::string> zones;
    std::optional<std::uint64_t> faces_version;  ///< Of cells.
    Device device;
    int spare_ranks;
    int advecting_ranks;  ///< The last ones. With 0, all advect.
    bool is_copied;

    bool operator==(const Habitat&) const = default;
  };

  Habitat habitat;
  Layer layer;  ///< With its defaults chosen, and without its look.
  double time = 0;
  flow::Rules rules;
  Affine to_world;  ///< From the particles' positions.
  Bounds room;      ///< Around those.
  Bounds reach;     ///< Where they will mostly be, in the data's space.

  // On the ranks that advect.
  flow::Snapshot velocity;
  /// For each field that is carried; unset for the velocity.
  std::vector<std::optional<flow::Snapshot>> carried;
  flow::Emitters emitters;

  [[nodiscard]] bool is_advected_by(const Communicator& ranks) const {
    return habitat.advecting_ranks == 0 || ranks.rank() >= ranks.size() - habitat.advecting_ranks;
  }
  /// From where the steps before `steps` have to be taken. Earlier ones leave no trace, or, by
  /// way of a full pool, only a faint one.
  [[nodiscard]] std::int64_t first_step_for(std::int64_t steps) const;
};

/// That can be alive at once.
[[nodiscard]] double most_particles_of(const Layer& layer);

/// How many of the last ranks only advect the scene's particles. One is always left to draw.
[[nodiscard]] int spare_ranks_of(const Scene& scene, int ranks);

/// Writes the defaults that it chose into the layer. Collective.
[[nodiscard]] std::shared_ptr<const ParticleSource> particle_source(
    const Session& session, PlacedLayer& placed, std::span<const FieldChoice> carried);

/// This rank's particles as points on the host, with the `carried` fields and their ages.
/// Collective.
[[nodiscard]] Mesh particle_points(const Session& session, PlacedLayer& placed,
                                   std::span<const FieldChoice> carried);

}  // namespace weft
