#pragma once

// Advection in one rank's part of a field. A field that is copied whole to a rank is a Domain on a
// communicator of that rank alone.

#include <memory>
#include <optional>
#include <span>
#include <variant>
#include <vector>

#include "data/cell_parts.h"
#include "data/grid.h"
#include "data/partition.h"
#include "data/vicinity.h"
#include "flow/jobs.h"

namespace weft::flow {

/// This rank's part of the space that particles move in. It never changes.
class Domain {
 public:
  Domain(const Domain&) = delete;
  Domain& operator=(const Domain&) = delete;
  virtual ~Domain() = default;

  [[nodiscard]] Communicator& ranks() const { return ranks_; }
  [[nodiscard]] Device device() const { return device_; }
  /// From the positions of particles; the same on all ranks.
  [[nodiscard]] const Affine& to_world() const { return to_world_; }
  /// Whether the domain has no thickness along an axis of those. Nothing moves along that.
  [[nodiscard]] virtual bool is_flat_along(int axis) const = 0;

  /// Collective, with the same `points` on all ranks. Each that lies in the domain becomes a
  /// particle on one rank, with its index as the id.
  [[nodiscard]] virtual std::vector<Particle> place(std::span<const Vec3> points) const = 0;

  /// Collective; messages go only between neighbours. Takes the particles that are `leaving`, and
  /// returns those that arrive, `moving` again. `through` is ranks(), or another thread's
  /// duplicate.
  [[nodiscard]] virtual std::vector<Particle> hand_over(
      Communicator& through, std::span<const Particle> leaving) const = 0;

  /// A host field on this rank's points, as float32 on the nodes and on the device.
  [[nodiscard]] virtual std::shared_ptr<const Field> at_nodes(
      std::shared_ptr<const Field> at_points) const = 0;

  [[nodiscard]] virtual std::variant<GridSpace, CellSpace> space() const = 0;

 protected:
  Domain(Communicator& ranks, Device device, const Affine& to_world)
      : ranks_(ranks), device_(device), to_world_(to_world) {}

 private:
  Communicator& ranks_;
  Device device_;
  Affine to_world_;
};

/// Collective. Fields cover the brick's stored points.
[[nodiscard]] std::shared_ptr<const Domain> grid_domain(Communicator& ranks, Device device,
                                                        const Grid& grid,
                                                        const Partition& partition);

/// Collective. `mesh` is on the host, and is not kept. Particles move in its solid cells or, with a
/// `flat_axis`, in its polygons, which lie across that axis. `frame` is the domain's to_world().
/// Meshes with the same faces give domains that can take each other's particles.
[[nodiscard]] std::shared_ptr<const Domain> cell_domain(Communicator& ranks, Device device,
                                                        const CellMesh& mesh,
                                                        std::span<const CellPart> parts,
                                                        std::optional<int> flat_axis,
                                                        const Affine& frame);

/// A field at one time.
struct Snapshot {
  std::shared_ptr<const Domain> domain;
  std::shared_ptr<const Field> values;  ///< From Domain::at_nodes().
  double time = 0;
};

/// A field as particles meet it: steady, or linear in time between two snapshots and constant
/// beyond them. The mesh then moves likewise; both have the same faces and frame.
struct Flow {
  Snapshot first;
  std::optional<Snapshot> next;
  double release = 0;  ///< The data's time at a particle's time 0.
  bool backward = false;
};

/// Moves particles through a field of three components until each rests, is leaving or has ended.
/// They and the trails lie on the domain's device. Allocates nothing, and is not collective.
void advance(const Flow& flow, const Stepping& stepping, Particle* particles, std::size_t count,
             const Trails& trails = {});

/// The field's components at vertices that this rank recorded. All lies on the domain's device.
void sample(const Flow& field, const Vertex* vertices, std::size_t count, float* samples);
[[nodiscard]] Buffer<float> values_at(const Flow& field, const Buffer<Vertex>& vertices);

}  // namespace weft::flow
