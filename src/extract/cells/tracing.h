#pragma once

#include <array>

#include "extract/cells/index_set.h"
#include "extract/cells/surface_jobs.h"
#include "extract/cells/surfaces.h"

namespace weft {

/// Traces the surface of one level, or a boundary, and later writes its part of a mesh.
class CutTrace {
 public:
  /// `tracing` is complete up to its `groups`.
  CutTrace(Device device, Tracing tracing);

  [[nodiscard]] std::uint32_t vertex_count() const { return vertex_count_; }
  /// Interpolates `from`, which has values for the cells' points, at this trace's vertices.
  void blend(const float* from, int components, float* to);
  /// Forms the loops, given the mesh's vertices. Returns how many triangles, lines and points.
  std::array<std::uint64_t, 3> chain(const Vec3f* vertices, std::uint32_t first_vertex);
  void fill(const std::array<PrimitiveOutput, 3>& outputs, std::uint8_t* edge_flags,
            SplitSum<NormalSum>* normal_sums);
  /// Of an isosurface, after chain(): the vertices on boundary faces, most of them twice.
  [[nodiscard]] std::vector<std::uint32_t> rim() const { return rim_.to_vector(); }

 private:
  void find_segments(Tracing tracing);
  void find_vertices();

  Device device_;
  Level level_;
  Groups groups_;
  Buffer<Crossing> ends_;
  Buffer<Seat> seats_;
  Buffer<std::uint32_t> firsts_, group_numbers_, group_starts_, rim_;
  IndexSet vertices_;
  std::uint32_t end_count_ = 0, vertex_count_ = 0, first_vertex_ = 0;
  std::uint64_t link_count_ = 0;
  Buffer<Link> links_;
  std::array<Buffer<std::uint32_t>, 3> primitive_starts_;
};

/// Puts traces into one mesh of exactly their size. With `smoothing`, it gets normals, and this is
/// collective.
[[nodiscard]] Mesh assemble(Device device, const ChosenCells& cells, std::span<CutTrace> traces,
                            Communicator* smoothing, CarriedValues carried);

}  // namespace weft
