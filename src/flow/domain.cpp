#include "flow/domain.h"

#include "core/launch.h"

namespace weft::flow {
namespace {

NodeValues node_values(const Flow& flow, int first_component) {
  NodeValues values{.first = flow.first.values->as<float>() + first_component,
                    .stride = flow.first.values->info.components};
  if (!flow.next) return values;
  const double span = flow.next->time - flow.first.time;
  values.later = flow.next->values->as<float>() + first_component;
  values.weight = static_cast<float>((flow.release - flow.first.time) / span);
  values.weight_rate = static_cast<float>((flow.backward ? -1 : 1) / span);
  return values;
}

std::variant<GridSpace, CellSpace> space_of(const Flow& flow) {
  auto space = flow.first.domain->space();
  auto* cells = std::get_if<CellSpace>(&space);
  if (cells && flow.next && flow.next->domain != flow.first.domain)
    cells->later_nodes = std::get<CellSpace>(flow.next->domain->space()).nodes;
  return space;
}

Vector3<Vec3f> velocity_to_frame(const Flow& flow) {
  const Domain& domain = *flow.first.domain;
  const Vector3<Vec3> rows = domain.to_world().for_normals().axes;
  Vector3<Vec3f> map{};
  for (int axis = 0; axis < 3; ++axis)
    if (!domain.is_flat_along(axis))
      map[axis] = vector_cast<float>(flow.backward ? -rows[axis] : rows[axis]);
  return map;
}

}  // namespace

void advance(const Flow& flow, const Stepping& stepping, Particle* particles, std::size_t count,
             const Trails& trails) {
  const Device device = flow.first.domain->device();
  const auto total = static_cast<std::int64_t>(count);
  const int lanes = lane_count(device);
  std::visit(
      [&]<class Space>(const Space& space) {
        launch(device,
               AdvectJob<Space>{space, node_values(flow, 0), velocity_to_frame(flow), stepping,
                                particles, total, trails},
               (total + lanes - 1) / lanes, trails.vertices ? 1 : 256 / lanes);
      },
      space_of(flow));
}

void sample(const Flow& field, const Vertex* vertices, std::size_t count, float* samples) {
  const int components = field.first.values->info.components;
  const auto total = static_cast<std::int64_t>(count);
  for (int first = 0; first < components && total > 0; first += 3)
    std::visit(
        [&]<class Space>(const Space& space) {
          launch_lanes(field.first.domain->device(),
                       SampleJob<Space>{space, node_values(field, first), vertices, total,
                                        samples + first, std::min(components - first, 3)},
                       total);
        },
        space_of(field));
}

Buffer<float> values_at(const Flow& field, const Buffer<Vertex>& vertices) {
  Buffer<float> samples(field.first.domain->device(),
                        vertices.size() * field.first.values->info.components);
  sample(field, vertices.data(), vertices.size(), samples.data());
  return samples;
}

}  // namespace weft::flow
