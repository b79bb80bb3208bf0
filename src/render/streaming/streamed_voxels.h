#pragma once

#include <map>
#include <mutex>

#include "core/conveyor.h"
#include "data/grid.h"
#include "render/volume/march_jobs.h"

namespace weft {

/// The voxels of a Volume that stay on the host, and go to its device in parts. A part is a box of
/// points that starts on a corner of the skip map's blocks, so that all parts share one map.
/// Several threads may use it.
class StreamedVoxels {
 public:
  /// `field` is borrowed, and lies over `stored`. `distances` are the skip map's, or empty if all
  /// of its `blocks` show.
  StreamedVoxels(Device device, std::size_t piece_bytes, const Field& field, const Box& stored,
                 std::vector<float> distances, const Index3& blocks);

  [[nodiscard]] const Conveyor& conveyor() const { return conveyor_; }
  [[nodiscard]] std::size_t bytes() const { return field_.values.size(); }

  /// The least part that holds all it has of `points`, or one cell if it has none of them.
  [[nodiscard]] Box part_with(const Box& points) const;
  /// The indices within which a part has anything to show.
  [[nodiscard]] Bounds shown_in(const Box& part) const;
  [[nodiscard]] Conveyor::Piece piece_of(const Box& part) const;
  /// Narrows a view of the whole volume to a part, whose values lie at `values`.
  void narrow(VolumeView& view, const Box& part, const std::byte* values) const;

 private:
  [[nodiscard]] Residents::Name name_of(const Box& part) const;

  Conveyor conveyor_;
  const Field& field_;
  Box stored_;
  std::vector<float> distances_;
  Index3 blocks_;
  mutable std::mutex mutex_;
  mutable std::map<Residents::Name, Bounds> shown_;
};

}  // namespace weft
