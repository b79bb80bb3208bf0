#pragma once

#include "data/mesh.h"
#include "flow/tracer.h"

namespace weft::flow {

/// What tracers left on this rank.
struct Traces {
  std::vector<Stretches> forward, backward;
};

/// A point field for the lines to have.
struct Column {
  enum class Source { velocity, time, carried };
  Source source;
  std::string name;
  int components;
};

/// Whole lines, on the host.
struct Polylines {
  Mesh mesh;  ///< Each line's vertices and segments follow each other. It has no normals.
  std::uint32_t first_seed = 0;
  std::vector<std::uint32_t> starts;  ///< Of each seed's vertices, and the end of the last.
};

/// Collective. Each rank gets the lines of an equal run of the seeds, in rank order. A line begins
/// at its seed, unless it has both ways: then it runs with the flow. One that never moved is its
/// seed twice if `keeps_empty`, and else has no vertices. The carried columns are the traces'
/// fields.
[[nodiscard]] Polylines join_lines(const Domain& domain, std::span<const Vec3> seeds, Traces traces,
                                   bool both_ways, std::span<const Column> columns,
                                   bool keeps_empty);

/// Closed tubes with normals and the lines' fields. The radius is in world units.
[[nodiscard]] Mesh tubes_around(const Polylines& lines, double radius);

}  // namespace weft::flow
